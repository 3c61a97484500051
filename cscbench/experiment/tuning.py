"""Judge a grid's candidates on the training rows: by inner folds, or by rows that trees missed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs.decision_step import DecisionStep
from cscbench.costs.objective import Objective
from cscbench.costs.predictions import KINDS
from cscbench.experiment.cell import Trial
from cscbench.experiment.estimating import FittedMethod
from cscbench.experiment.splits import Parts, inner_parts
from cscbench.learners.sharing import NeedsFolds, SharedWork
from cscbench.methods.entry import MethodKind
from cscbench.methods.multiclass.base import MulticlassMethod

InnerFit = tuple[int, Estimator, Features, Ints]  # a candidate, its fit, and validation rows
OnProgress = Callable[[float, float], None]  # the fits that are done, and all of them


def no_progress(done: float, total: float) -> None:
    pass


@dataclass(frozen=True)
class Search:
    trial: Trial
    for_fitting: Objective  # the costs in a form that the method can train on
    step: DecisionStep | None  # None for a multilabel task
    kind: MethodKind
    X: Features  # of the training rows
    work: SharedWork
    on_progress: OnProgress

    def losses(self, candidates: list[Estimator], only_learners_differ: bool) -> Floats:
        """Each candidate's mean loss over all validation rows."""
        data, protocol = self.trial.problem.dataset, self.trial.protocol
        ordered = dict([*enumerate(candidates)][:: -1 if self.work.largest_first else 1])
        rows_are_alike = data.groups is None and data.times is None
        # The papers' forests are judged on one holdout, with each depth grown on its own.
        is_apart = self.work.largest_first and protocol.validation_size is not None
        with nullcontext() if is_apart else self.work.warm_starts():
            if only_learners_differ and rows_are_alike and protocol.validation_size is None:
                with suppress(NeedsFolds), self.work.leaving_out():
                    return self._left_out_losses(ordered)
            parts, totals = inner_parts(data, self.trial.split, protocol), np.zeros(len(ordered))
            for index, model, X, rows in self.fits(ordered, parts):
                totals[index] += self._loss(model, X, rows)
                del model
        return totals / sum(len(validate) for _, validate in parts)

    def fits(self, candidates: Mapping[int, Estimator], parts: list[Parts]) -> Iterator[InnerFit]:
        """A fitted model can be large, so only one is alive at a time."""
        rows, X, first = self.trial.split.train, self.X, next(iter(candidates.values()))
        for part, (fit, validate) in enumerate(parts):
            X_fit, y_fit, X_validate = X[fit], self.labels(first, rows[fit]), X[validate]
            given = self.fit_params(first, rows[fit])
            for done, (index, candidate) in enumerate(candidates.items(), part * len(candidates)):
                self.on_progress(done, len(parts) * len(candidates) + 1)
                yield index, copy(candidate).fit(X_fit, y_fit, **given), X_validate, rows[validate]
        self.on_progress(len(parts) * len(candidates), len(parts) * len(candidates) + 1)

    def labels(self, model: Estimator, rows: Ints) -> Array | None:
        """None where costs tie and the method can take its labels from them, to see the ties."""
        data = self.trial.problem.dataset
        has_ties = data.right_choices is not None and isinstance(model, MulticlassMethod)
        return None if has_ties and self.for_fitting.kind == "per-example" else data.y[rows]

    def fit_params(self, model: Estimator, rows: Ints) -> dict[str, Any]:
        """The costs and, for a method that leaves rows out itself, which rows are related."""
        data, given = self.trial.problem.dataset, self.for_fitting.fit_params(rows)
        for name, values in (("groups", data.groups), ("times", data.times)):
            if values is not None and has_fit_parameter(model, name):
                given[name] = values[rows]
        return given

    def _left_out_losses(self, candidates: Mapping[int, Estimator]) -> Floats:
        rows, totals = self.trial.split.train, np.zeros(len(candidates))
        y, given = self.labels(candidates[0], rows), self.fit_params(candidates[0], rows)
        for done, (index, candidate) in enumerate(candidates.items()):
            self.on_progress(done, len(candidates) + 1)
            model = copy(candidate).fit(self.X, y, **given)
            with self.work.validating():
                totals[index] = self._loss(model, self.X, rows)
        return totals / len(rows)

    def _loss(self, model: Estimator, X: Features, rows: Ints) -> float:
        objective, step = self.trial.objective, self.step
        assert objective is not None
        if step and step.limits:  # these rows have the training shares, and there is no threshold
            step = replace(step, limits=replace(step.limits, estimates_shares=False, max_miss={}))
        judge = objective.blind_losses if self.kind == "cost-blind" else objective.losses
        return float(judge(rows, predictions(model, self.kind, step, X, objective, rows)).sum())


def predictions(
    model: Estimator,
    kind: MethodKind,
    step: DecisionStep | None,
    X: Features,
    objective: Any,
    rows: Ints,
) -> Array:
    """Actions or label vectors, for the encoded features of these rows."""
    if step is not None:
        return FittedMethod(model, kind, step).decide(X, objective, rows)
    if decides_by_marginals(model) and (prices := objective.prices(rows)):
        return prices.decide(model.predict_proba(X)).astype(int)
    return KINDS["label vector"].predict(model, X, objective)


def decides_by_marginals(model: Estimator) -> bool:
    """Whether a multilabel method can take each row's own prices."""
    return hasattr(model, "under_criterion") and hasattr(model, "predict_proba")
