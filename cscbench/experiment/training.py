"""Train one contender on one split: encode, tune, refit. It is given no test row."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Ints
from cscbench.costs.class_shares import fit_calibration
from cscbench.costs.decision_step import DecisionStep, Estimates
from cscbench.costs.limits import Limits
from cscbench.costs.objective import MulticlassObjective
from cscbench.data.dataset import Dataset
from cscbench.data.encoding import FeatureEncoder
from cscbench.errors import Unsuitable, as_note
from cscbench.experiment.cell import Trial
from cscbench.experiment.contender import Contender
from cscbench.experiment.estimating import FittedMethod, step_for
from cscbench.experiment.features import encoded
from cscbench.experiment.race import unless_beaten
from cscbench.experiment.splits import held_out, inner_parts, with_share_of_rows
from cscbench.experiment.sweeps import with_hidden_labels
from cscbench.experiment.tuning import (
    OnProgress,
    Progress,
    Search,
    Setting,
    no_progress,
    predictions,
)
from cscbench.learners.sharing import share_work
from cscbench.methods.entry import MethodKind
from cscbench.steps import counting

MOST_WARNINGS = 3
HELD_OUT = 1 / 3  # of the training rows, to set the threshold for a cap on misses
FEWEST_COMPLETE = 10
_COMPLETE_ONLY = "it learns only from the rows whose labels are all known"


@dataclass(frozen=True)
class Trained:
    encoder: FeatureEncoder
    model: Estimator
    params: dict[str, Any]  # the fixed and the chosen ones
    curve: list[dict[str, Any]]
    kind: MethodKind
    step: DecisionStep | None  # None for a multilabel task
    learner: str  # the one that was used

    @property
    def method(self) -> FittedMethod:
        assert self.step is not None
        return FittedMethod(self.model, self.kind, self.step)

    def predict(self, X: Features, objective: Any, rows: Ints) -> Array:
        return predictions(self.model, self.kind, self.step, X, objective, rows)


def train(
    trial: Trial,
    contender: Contender,
    with_prices: bool = False,
    on_progress: OnProgress = no_progress,
) -> Trained:
    """``with_prices`` also learns what any capacity is worth."""
    trial = _as_given(trial, contender)
    dataset, split, limits = trial.problem.dataset, trial.split, trial.protocol.limits
    objective, rows, held = trial.objective, split.train, split.train[:0]
    assert objective is not None
    if limits.max_miss:
        rows, held = (split.train[p] for p in held_out(dataset, split, trial.protocol, HELD_OUT))
        objective = _settled_on(objective, rows)  # held-out rows have no say in their own scores
    # Methods train on the rows as they are, and are validated under any given class shares.
    for_fitting, step = objective.weighted_to(Limits(), rows), None
    objective, kind = objective.weighted_to(limits, rows), contender.entry.kind
    trial = replace(trial, split=replace(split, train=rows), objective=objective)
    if isinstance(for_fitting, MulticlassObjective):
        step = step_for(for_fitting, limits, rows)
        step.check_held_out(dataset.y[held], _groups(dataset, held), HELD_OUT)
        # Probabilities are priced by each row's own matrix later, so they need only the mean.
        needs_mean = FittedMethod(contender.entry.load(), kind, step).gives_probabilities
        if needs_mean or "per-example" not in contender.entry.costs:
            for_fitting = for_fitting.averaged()

    def searching(own: Contender) -> Search:
        shared = {**for_fitting.estimator_params(), "random_state": split.training_seed}
        encoder, X, layout = encoded(dataset, rows, own)
        return Search(trial, own, for_fitting, step, encoder, X, shared | layout, progress)

    with counting("fit", may_end_early=contender.ladder is not None, also=on_progress) as count:
        progress = Progress(count)
        if contender.stand_in is None:
            return _trained(searching(contender), held, with_prices)
        with suppress(Unsuitable):  # such as too many rows; any other reason will come up again
            if exact := unless_beaten(contender, searching):
                return _trained(exact, held, with_prices)
        return _trained(searching(contender.with_stand_in), held, with_prices)


def _trained(search: Search, held: Ints, with_prices: bool) -> Trained:
    trial, contender, step = search.trial, search.contender, search.step
    dataset, protocol, kind = trial.problem.dataset, trial.protocol, contender.entry.kind
    limits, grid = protocol.limits, contender.grid if protocol.tune else {}
    setting = {name: values[0] for name, values in grid.items()}
    curve: list[dict[str, Any]] = []
    with share_work(search.make(setting).estimator, search.X) as work:
        search = replace(search, work=work)
        if any(len(values) > 1 for values in grid.values()):
            setting, curve, _ = search.tune(inner_parts(dataset, trial.split, protocol))
        model = search.make(setting)
        part = None if protocol.refit else inner_parts(dataset, trial.split, protocol)[0]
        search.progress.start_fit(1)
        fold = search.fold(model, part)
        model.fit(fold.X, fold.y, **fold.given)
        if step and limits.max_miss:
            objective = trial.objective
            assert isinstance(objective, MulticlassObjective)
            X_held = search.encoder.transform(dataset.features[held])
            estimates = FittedMethod(model, kind, step).estimates_for(X_held, objective, held)
            step = step.with_threshold(estimates, dataset.y[held], _groups(dataset, held))
        if step and (limits.estimates_shares or (limits.shares_out and with_prices)):
            step = _from_folds(FittedMethod(model, kind, step), search, setting)
    params = contender.as_shown({**contender.fixed, **setting})
    return Trained(search.encoder, model, params, curve, kind, step, contender.learner)


def _as_given(trial: Trial, contender: Contender) -> Trial:
    """With only the training rows and labels that this contender may see, and can use."""
    dataset, split, objective = trial.problem.dataset, trial.split, trial.objective
    if contender.train_size < 1:
        split = with_share_of_rows(split, dataset, contender.train_size)
    if share := contender.hide_labels:
        dataset = with_hidden_labels(dataset, split.train, share, split.training_seed)
        objective = replace(objective, dataset=dataset)  # type: ignore[type-var]
    is_partial = dataset.y.dtype.kind == "f" and not contender.entry.partial_labels
    if is_partial and (unknown := np.isnan(dataset.y[split.train]).any(axis=1)).any():
        if (~unknown).sum() < FEWEST_COMPLETE:
            raise Unsuitable(f"{_COMPLETE_ONLY}, and there are fewer than {FEWEST_COMPLETE}")
        warnings.warn(_COMPLETE_ONLY, stacklevel=1)
        split = replace(split, train=split.train[~unknown])
    if split is trial.split and not share:
        return trial
    problem = replace(trial.problem, dataset=dataset)
    return replace(
        trial, problem=problem, split=split, objective=_settled_on(objective, split.train)
    )


def _settled_on(objective: Any, rows: Ints) -> Any:
    """Each class's right decision must stay the one that the test rows are judged by."""
    if isinstance(objective, MulticlassObjective) and not objective.costs.actions_are_classes:
        return objective
    return objective.trained_on(rows)


def _groups(dataset: Dataset, rows: Ints) -> Ints | None:
    return None if dataset.groups is None else dataset.groups[rows]


def _from_folds(method: FittedMethod, search: Search, setting: Setting) -> DecisionStep:
    """Calibrate, or price the capacities, on rows that their model has not seen."""
    trial, step = search.trial, method.step
    data, objective = trial.problem.dataset, trial.objective
    assert isinstance(objective, MulticlassObjective)
    if step.limits.estimates_shares and not method.gives_probabilities:
        return step
    # Folds in time order train on far fewer rows, and would speak for a weaker model.
    folds = inner_parts(replace(data, times=None), trial.split, trial.protocol)
    parts, seen = [], []
    for done, part in enumerate(folds):
        search.progress.start_fit(len(folds) - done)
        fold = search.fold(model := search.make(setting), part)
        unseen = replace(method, model=model.fit(fold.X, fold.y, **fold.given))
        parts.append(unseen.estimates_for(fold.X_validate, objective, fold.validated))
        seen.append(fold.validated)
    estimates = Estimates.joined(parts)
    if not step.limits.estimates_shares:
        in_sample = method.estimates_for(search.X, objective, trial.split.train)
        return step.with_prices(estimates, in_sample)
    assert estimates.probabilities is not None
    y = data.y[np.concatenate(seen)]
    calibration = fit_calibration(estimates.probabilities, y, step.training_shares)
    return replace(step, calibration=calibration, training_rows=len(y))


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """The list is filled on leaving: what was put in it comes first, then the warnings."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)  # includes ConvergenceWarning
        yield messages
    messages += [as_note(warning.message) for warning in caught]
    messages[:] = list(dict.fromkeys(filter(None, messages)))[:MOST_WARNINGS]
