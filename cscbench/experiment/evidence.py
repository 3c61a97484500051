"""When some of a trial's training rows can speak for all of them, and what is at stake there."""

import math
from collections.abc import Sequence

import numpy as np

from cscbench.arrays import Floats, Ints
from cscbench.costs.objective import MulticlassObjective
from cscbench.experiment.cell import Trial

ENOUGH_ROWS = 400
ENOUGH_OF_A_CLASS = 20  # rows or, if there are any, groups
COSTLY = 0.02  # a class with this share of all that is at stake


def is_enough(trial: Trial, rows: Ints) -> bool:
    """Whether these training rows are many, and lack no costly class."""
    data = trial.problem.dataset
    parts = [rows, *(rows[data.y[rows] == label] for label in _costly_classes(trial))]
    counts = (len(own if data.groups is None else np.unique(data.groups[own])) for own in parts)
    return len(rows) >= ENOUGH_ROWS and min(counts) >= ENOUGH_OF_A_CLASS


def enough_folds(trial: Trial, validated: Sequence[Ints]) -> float:
    """How many of the folds with these validation rows it takes. It may be infinite."""
    has_periods = trial.problem.dataset.times is not None  # one does not speak for the others
    for count in range(len(validated) if has_periods else 1, len(validated) + 1):
        if is_enough(trial, np.concatenate(validated[:count])):
            return count
    return math.inf


def costly_mistake(trial: Trial) -> float:
    """The mean regret of a wrong action, where each counts by its regret."""
    regrets = _regrets(trial)
    return 0.0 if regrets is None else float((regrets**2).sum() / (regrets.sum() or 1))


def _costly_classes(trial: Trial) -> list[int]:
    """Those with a say in all that is at stake, or in what the best fixed action loses."""
    if (regrets := _regrets(trial)) is None:
        return []
    y = trial.problem.dataset.y[trial.split.train]
    stakes = regrets.max(axis=1), regrets[:, regrets.sum(axis=0).argmin()]
    has_say = [np.bincount(y, amounts) > COSTLY * amounts.sum() for amounts in stakes]
    return np.flatnonzero(np.any(has_say, axis=0)).tolist()


def _regrets(trial: Trial) -> Floats | None:
    """Of each action on each training row. Multilabel data has no list of actions."""
    if not isinstance(trial.objective, MulticlassObjective):
        return None
    costs = trial.objective.action_costs(trial.split.train)
    return costs - costs.min(axis=1, keepdims=True)
