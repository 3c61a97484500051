"""``fit`` and ``predict`` in Python: those commands, with models and data frames."""

import logging
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from cscbench.costs.limits import Limits
from cscbench.costs.loading import load_cost
from cscbench.data.new_rows import OUTSIDE, read_new_rows
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.objects import as_text, with_named_objects
from cscbench.experiment.tuning import OnProgress, no_progress
from cscbench.frames import as_pandas
from cscbench.inputs import as_files, note_inputs, noting_inputs
from cscbench.model import storage
from cscbench.model.fitting import fit_model
from cscbench.model.model import Model
from cscbench.model.predicting import Predictor, as_frame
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
    ``on_progress(done, total)`` is told of the fits.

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
    if not isinstance(model, Model | str | PathLike):
        raise InputError(
            f"predict takes what cscbench.fit returns, or its file, not a {type(model).__name__}. "
            "An estimator has a predict method of its own."
        )
    if isinstance(model, Model):
        said = _SAID_BY_MODEL.setdefault(model, set())
    else:
        path = _path(model)
        model = load_model(path, algo=wanted.algo, learner=wanted.learner, trust=wanted.trust)
        said = _SAID_BY_FILE.setdefault((path.resolve(), path.stat().st_mtime_ns), set())
    spec = None if wanted.cost is None else load_cost(wanted.cost, wanted.reading.decimal)
    limits = Limits.of(
        wanted.capacity, None, wanted.class_shares, wanted.budget, wanted.budget_total
    )
    predictor = Predictor(model, spec, limits, wanted.one_at_a_time, wanted.probabilities)

    for note in spec.notes if spec else ():
        log.warning("%s", note)
    inputs, whole = predictor.cost_inputs, predictor.needs_all_rows
    pieces = read_new_rows(data, model.schema, wanted.reading, wanted.keep, inputs, whole, said)
    has_warned = False
    for rows in pieces:
        for note in rows.notes:
            log.warning("%s: %s", rows.source, note)
        try:
            predictions = predictor.predict(rows.features, rows.columns, rows)
        except (InputError, Unsuitable):
            raise
        except Exception as error:
            raise InputError(
                f"{model.card.algo} failed on {rows.source}: {type(error).__name__}: {error}"
            ) from error
        if predictions.caveat and not has_warned:
            has_warned = True
            log.warning("%s: %s", model.card.algo, predictions.caveat)
        if model.card.synthetic and _SYNTHETIC not in said:
            said.add(_SYNTHETIC)
            log.warning(_SYNTHETIC)
        frame = as_frame(predictions, rows.kept, model.card.classes, model.schema.style.class_type)
        if rows.outside is not None:
            frame = frame.rename(columns={OUTSIDE: f"input_{OUTSIDE}"})
            frame[OUTSIDE] = rows.outside
        yield frame, rows.share_read


def _path(path: str | Path) -> Path:
    return Path(path).expanduser()
