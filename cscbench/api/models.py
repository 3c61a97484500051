"""``fit`` and ``predict`` in Python: those commands, with models and data frames."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from cscbench.costs.limits import Limits
from cscbench.costs.loading import load_with_notes
from cscbench.costs.spec import CostSpec
from cscbench.data.new_rows import OUTSIDE, NewRows, read_new_rows
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.objects import as_text, with_named_objects
from cscbench.experiment.tuning import OnProgress, no_progress
from cscbench.frames import as_pandas
from cscbench.inputs import as_files, note_inputs, noting_inputs
from cscbench.model import storage
from cscbench.model.explaining import Explainer
from cscbench.model.fitting import fit_model
from cscbench.model.model import Card, Model
from cscbench.model.predicting import Predictions, Predictor, as_frame, with_columns
from cscbench.model.summary import summarise
from cscbench.model.trust import Trust
from cscbench.option_types import as_list, checked, given, takes
from cscbench.options import FIT, PREDICT, PredictOptions
from cscbench.writing import check_destination

log = logging.getLogger("cscbench")
_SYNTHETIC = "This model was fitted on synthetic data."
# The harmless notes that each model, or each version of a model's file, has given.
_SAID_BY_MODEL = WeakKeyDictionary[Model, set[str]]()
_SAID_BY_FILE: dict[tuple[Path, int], set[str]] = {}


@takes(FIT)
@noting_inputs()
def fit(
    *, out: str | Path | None = None, on_progress: OnProgress = no_progress, **options: Any
) -> Model:
    """Tune and train one method on all rows, and save the model if ``out`` is given.

    The options are the flags of ``cscbench fit``, written as for ``cscbench.run``.
    ``on_progress(done, total)`` is told how much of the work is done.

    >>> fit(algo="abod", data="credit-g", cost="german-credit", param={"C": 1})
    <Model: abod (logistic, C=1.0), fitted on 1,000 rows of credit-g under german-credit>
    """
    options = with_named_objects(given(options, FIT))
    experiment = Experiment.from_options({**options, "baselines": False, "repeats": 1})
    if out is not None:
        named = [*experiment.data, *experiment.cost, *experiment.learner]
        note_inputs(*as_files(map(as_text, named + [choice.name for choice in experiment.algo])))
        check_destination(_path(out), "model")
    model = fit_model(experiment, checked(options, FIT), on_progress)
    if out is not None:
        save_model(model, out)
    return model


def save_model(model: Model, path: str | Path) -> None:
    """Write a model atomically. No file is replaced, unless it is a model too."""
    if not isinstance(model, Model):
        raise InputError(
            f"save_model takes what cscbench.fit returns, not a {type(model).__name__}. Save an "
            "estimator as any other of scikit-learn's, with pickle or joblib."
        )
    storage.save(model, _path(path))


def load_model(
    path: str | Path,
    *,
    algo: str | None = None,
    learner: str | None = None,
    trust: str | Iterable[str] = (),
) -> Model:
    """Open a model. ``algo`` and ``learner`` name its plug-ins, and ``trust`` any further types."""
    return storage.load(_path(path), Trust(algo, learner, as_list(trust)))


def inspect_model(
    model: Model | str | Path,
    *,
    algo: str | None = None,
    learner: str | None = None,
    trust: str | Iterable[str] = (),
) -> dict[str, Any]:
    """What ``cscbench inspect model --format json`` gives. The options are ``load_model``'s.

    >>> facts = inspect_model(fit(algo="abod", data="iris", cost="reject", tune=False))
    >>> facts["expected_cost"]["rows"], facts["holds_training_rows"]
    (38, False)
    """
    return summarise(_opened(model, "inspect_model", algo, learner, trust))


@takes(PREDICT)
def predict(model: Model | str | Path, data: Any, **options: Any) -> pd.DataFrame:
    """One row for each row of ``data``, which is a file, a catalog name or a data frame.

    A dictionary is one row. The options are the flags of ``cscbench predict``.
    """
    data = as_pandas(data)
    frames = [frame for frame, _ in predicted_pieces(model, data, **options)]
    frame = frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=True)
    if isinstance(data, pd.DataFrame):
        frame.index = data.index
    return frame


def predicted_pieces(
    model: Model | str | Path, data: Any, **options: Any
) -> Iterator[tuple[pd.DataFrame, float]]:
    """The rows of ``predict`` in pieces, each with the share of the file that is then done."""
    wanted = PredictOptions.from_options(options)
    predicting, explainer, done = Predicting(model, wanted), None, 0.0
    card, class_type = predicting.model.card, predicting.model.schema.style.class_type
    if wanted.explain:
        explainer = Explainer(predicting.model, predicting.predictor.method, wanted.explain)
    for rows, predictions in predicting.pieces(data):
        frame = as_frame(predictions, rows.kept, card.classes, class_type)
        last = {} if rows.outside is None else {OUTSIDE: rows.outside}
        if explainer is None:
            yield with_columns(frame, last), rows.share_read
            continue
        with _naming_failures(card, rows):
            for part, columns in explainer.explain(rows, predictions):
                columns |= {name: values[part] for name, values in last.items()}
                share = done + (rows.share_read - done) * part.stop / len(frame)
                yield with_columns(frame[part].reset_index(drop=True), columns), share
        done = rows.share_read


class Predicting:
    """An opened model under the options of ``predict``."""

    def __init__(self, model: Model | str | Path, wanted: PredictOptions) -> None:
        self.model = _opened(model, "predict", wanted.algo, wanted.learner, wanted.trust)
        if isinstance(model, Model):
            self._said = _SAID_BY_MODEL.setdefault(model, set())
        else:
            path = _path(model)
            self._said = _SAID_BY_FILE.setdefault((path.resolve(), path.stat().st_mtime_ns), set())
        self._wanted = wanted
        self.predictor = Predictor(
            self.model,
            spec_of(wanted),
            limits_of(wanted),
            wanted.one_at_a_time,
            wanted.probabilities,
        )

    def pieces(self, data: Any) -> Iterator[tuple[NewRows, Predictions]]:
        """The rows of ``data`` as they were read and checked, with their decisions."""
        card, wanted, said = self.model.card, self._wanted, self._said
        inputs, whole = self.predictor.cost_inputs, self.predictor.needs_all_rows
        has_warned = False
        for rows in read_new_rows(
            data, self.model.schema, wanted.reading, wanted.keep, inputs, whole, said
        ):
            for note in rows.notes:
                log.warning("%s: %s", rows.source, note)
            with _naming_failures(card, rows):
                predictions = self.predictor.predict(rows.features, rows.columns, rows)
            if predictions.caveat and not has_warned:
                has_warned = True
                log.warning("%s: %s", card.algo, predictions.caveat)
            if card.synthetic and _SYNTHETIC not in said:
                said.add(_SYNTHETIC)
                log.warning(_SYNTHETIC)
            yield rows, predictions


def spec_of(wanted: PredictOptions) -> CostSpec | None:
    return None if wanted.cost is None else load_with_notes(wanted.cost, wanted.reading.decimal)


def limits_of(wanted: PredictOptions) -> Limits:
    return Limits.of(wanted.capacity, None, wanted.class_shares, wanted.budget, wanted.budget_total)


@contextmanager
def _naming_failures(card: Card, rows: NewRows) -> Iterator[None]:
    try:
        yield
    except (InputError, Unsuitable):
        raise
    except Exception as error:
        raise InputError(
            f"{card.algo} failed on {rows.source}: {type(error).__name__}: {error}"
        ) from error


def _opened(
    model: Any, function: str, algo: str | None, learner: str | None, trust: str | Iterable[str]
) -> Model:
    if isinstance(model, Model):
        return model
    if not isinstance(model, str | PathLike):
        raise InputError(
            f"{function} takes what cscbench.fit returns, or its file, not a "
            f"{type(model).__name__}. An estimator has methods of its own."
        )
    return load_model(Path(model), algo=algo, learner=learner, trust=trust)


def _path(path: str | Path) -> Path:
    return Path(path).expanduser()
