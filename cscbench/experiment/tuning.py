"""Judge a grid's candidates on the training rows: by inner folds, or by rows that trees missed."""

import math
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from cscbench.arrays import Array, Estimator, Features, Floats, Ints, by_first_appearance
from cscbench.costs.decision_step import DecisionStep
from cscbench.costs.objective import MulticlassObjective, Objective
from cscbench.costs.predictions import KINDS
from cscbench.data.encoding import FeatureEncoder
from cscbench.experiment.cell import Trial
from cscbench.experiment.contender import LEARNER, Contender
from cscbench.experiment.estimating import FittedMethod
from cscbench.experiment.evidence import costly_mistake, enough_folds
from cscbench.experiment.splits import Parts
from cscbench.experiment.walk import Line, Loss, Walk
from cscbench.learners.sharing import NeedsFolds, SharedWork
from cscbench.methods.entry import MethodKind
from cscbench.methods.multiclass.base import MulticlassMethod

OnProgress = Callable[[float, float], None]  # the fits that are done, and all that may be needed
Setting = dict[str, Any]  # a value for each parameter that is tuned

SMALL = 2000  # up to this many training rows, a search leaves nothing out
_BLOCKS = 256


def no_progress(done: float, total: float) -> None:
    pass


@dataclass
class Progress:
    report: OnProgress
    done: int = 0

    def start_fit(self, left: int) -> None:
        """``left`` counts this fit too."""
        self.report(self.done, self.done + left)
        self.done += 1


class Fold(NamedTuple):
    X: Features
    y: Array | None
    given: dict[str, Any]  # to ``fit``
    rows: Ints
    X_validate: Features
    validated: Ints


class Tuned(NamedTuple):
    setting: Setting
    curve: list[dict[str, Any]]  # the candidates that were judged on the same rows as the winner
    regret: float  # the winner's, summed over those rows


@dataclass(frozen=True)
class Search:
    trial: Trial
    contender: Contender
    for_fitting: Objective  # the costs in a form that the method can train on
    step: DecisionStep | None  # None for a multilabel task
    encoder: FeatureEncoder
    X: Features  # of the training rows
    shared: Mapping[str, Any]  # the parameters that all candidates have
    progress: Progress
    work: SharedWork = field(default_factory=SharedWork)

    def make(self, setting: Setting) -> Estimator:
        return self.contender.make(**self.shared, **setting)

    def tune(self, parts: list[Parts]) -> Tuned:
        data, protocol = self.trial.problem.dataset, self.trial.protocol
        rows_are_alike = data.groups is None and data.times is None
        only_learners_differ = all(name.startswith(LEARNER) for name in self.contender.grid)
        # The papers' forests are judged on one holdout, with each depth grown on its own.
        is_apart = self.work.largest_first and protocol.validation_size is not None
        with nullcontext() if is_apart else self.work.warm_starts():
            if only_learners_differ and rows_are_alike and protocol.validation_size is None:
                with suppress(NeedsFolds), self.work.leaving_out():
                    return self._walked([None])
            return self._walked([*parts])

    def fold(self, model: Estimator, part: Parts | None) -> Fold:
        """With no part, the training rows stand in for validation rows."""
        rows = self.trial.split.train
        X, X_validate, validated = self.X, self.X, rows
        if part is not None:
            X, X_validate, rows, validated = X[part[0]], X[part[1]], rows[part[0]], rows[part[1]]
        y, given = self.labels(model, rows), self.fit_params(model, rows)
        return Fold(X, y, given, rows, X_validate, validated)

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

    def _walked(self, parts: list[Parts | None]) -> Tuned:
        settings, lines = self._lines()
        enough, mistake, rough = self._shortcuts(parts)
        candidate = cache(lambda index: self.make(rough | settings[index]))
        # Learners know a fold by its array. A fold or a fitted model can be large, so one is kept.
        fold = lru_cache(1)(lambda index: self.fold(candidate(0), parts[index]))

        def judge(index: int, number: int) -> Loss:
            own = fold(number)
            model = copy(candidate(index)).fit(own.X, own.y, **own.given)
            with self.work.validating() if parts[number] is None else nullcontext():
                losses = self._losses(model, own.X_validate, own.validated)
            in_training = math.nan
            if number == 0 and enough <= len(parts):
                some = slice(None, None, max(len(own.rows) // len(own.validated), 1))
                paid = self._losses(model, own.X[some], own.rows[some])
                in_training = float(self._regrets(paid, own.rows[some]).sum())
            return Loss(float(losses.sum()), self._in_blocks(losses, own.validated), in_training)

        walk = Walk(lines, len(parts), judge, self._start_fit, enough, mistake)
        best = walk.run()
        used = parts[: walk.folds_used]
        n_rows = sum(len(self.trial.split.train if part is None else part[1]) for part in used)
        curve = [
            {
                "params": self.contender.as_shown(settings[index]),
                "loss": walk.total(index) / n_rows,
                "folds": len(used),
            }
            for index in walk.in_play
        ]
        return Tuned(settings[best], curve, float(walk.blocks(best).sum()))

    def _start_fit(self, left: int) -> None:
        self.progress.start_fit(left + 1)  # the final fit is still to come

    def _lines(self) -> tuple[list[Setting], list[Line]]:
        """With a ladder, a line for each setting of the other parameters. Else there is one."""
        grid, ladder = self.contender.grid, self.contender.ladder
        if ladder is None:
            settings = _settings(grid)
            order = range(len(settings))[:: -1 if self.work.largest_first else 1]
            return settings, [Line(order, 0, len(order))]
        name = LEARNER + ladder.parameter
        values = grid.pop(name)
        rungs = (*ladder.before, *values, *ladder.after)
        settings = _settings({**grid, name: rungs})
        start, stop = len(ladder.before), len(ladder.before) + len(values)
        firsts = range(0, len(settings), len(rungs))
        return settings, [Line(range(first, first + len(rungs)), start, stop) for first in firsts]

    def _shortcuts(self, parts: list[Parts | None]) -> tuple[float, float, Setting]:
        """A walk's ``enough_folds`` and ``mistake``, and the settings of its fits."""
        contender, rows = self.contender, self.trial.split.train
        if contender.ladder is None or len(rows) <= SMALL:
            return math.inf, 0.0, {}
        validated = [rows if part is None else rows[part[1]] for part in parts]
        mistake = 0.0 if contender.entry.cost_blind else costly_mistake(self.trial)
        rough = {LEARNER + name: value for name, value in contender.ladder.rough.items()}
        rough = {name: value for name, value in rough.items() if name not in contender.fixed}
        if contender.role != "classifier":  # a rough fit would miss the small costs
            rough = {}
        return enough_folds(self.trial, validated), mistake, rough

    def _losses(self, model: Estimator, X: Features, rows: Ints) -> Floats:
        objective, step, kind = self.trial.objective, self.step, self.contender.entry.kind
        assert objective is not None
        if step and step.limits:
            step = step.for_tuning(len(self.trial.split.test))
        judge = objective.blind_losses if kind == "cost-blind" else objective.losses
        return judge(rows, predictions(model, kind, step, X, objective, rows))

    def _regrets(self, losses: Floats, rows: Ints) -> Floats:
        objective = self.trial.objective
        if self.contender.entry.cost_blind or not isinstance(objective, MulticlassObjective):
            return losses
        return losses - objective.action_costs(rows).min(axis=1)

    def _in_blocks(self, losses: Floats, rows: Ints) -> Floats:
        """A group lies in one block. Only a ladder's search looks at them."""
        if self.contender.ladder is None:
            return np.empty(0)
        groups = self.trial.problem.dataset.groups
        units = np.arange(len(rows)) if groups is None else by_first_appearance(groups[rows])
        return np.bincount(units % _BLOCKS, self._regrets(losses, rows)).astype(float)


def _settings(grid: Mapping[str, tuple[Any, ...]]) -> list[Setting]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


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
