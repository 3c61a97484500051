"""How good probabilities are, apart from the decisions that are made from them."""

import numpy as np

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.limits import Limits
from cscbench.costs.objective import MulticlassObjective


def metrics_of_probabilities(
    probabilities: Floats, objective: MulticlassObjective, rows: Ints, limits: Limits
) -> dict[str, float]:
    """The expected cost is that of drawing a class by them, and taking its right action. Such
    draws keep no limit, so it is left out where there is one."""
    metrics = _of_classes(probabilities, objective, rows)
    if not (limits.shares_out or limits.max_miss):
        costs = objective.action_costs(rows)[:, objective.costs.right_actions]
        metrics["expected_cost"] = float((probabilities * costs).sum(axis=1).mean())
    return metrics


def metrics_of_chances(
    chances: Floats, objective: MulticlassObjective, rows: Ints
) -> dict[str, float]:
    """Of (N, A) chances of the actions. They score the classes too, if each has its own action."""
    metrics, right = {}, objective.costs.right_actions
    if sorted(right) == list(range(chances.shape[1])):
        metrics = _of_classes(chances[:, right], objective, rows)
    expected = (chances * objective.action_costs(rows)).sum(axis=1).mean()
    return metrics | {"expected_cost": float(expected)}


def _of_classes(scores: Floats, objective: MulticlassObjective, rows: Ints) -> dict[str, float]:
    if objective.dataset.class_is_cheapest:  # no row has a true class
        return {}
    y, sizes = objective.dataset.y[rows], objective.sizes(rows)
    found = {"auc": auc(scores, y, sizes), "brier": brier_score(scores, y, sizes)}
    return {name: value for name, value in found.items() if value is not None}


def brier_score(probabilities: Floats, y: Ints, sizes: Floats | None = None) -> float:
    """The mean squared error, summed over the classes. With two, it is that of one class.

    >>> brier_score(np.array([[0.5, 0.5], [0, 1]]), np.array([0, 1]))
    0.125
    """
    errors = probabilities - (y[:, None] == np.arange(probabilities.shape[1]))
    if probabilities.shape[1] == 2:
        errors = errors[:, 1:]
    return float(np.average(np.square(errors).sum(axis=1), weights=sizes))


def auc(probabilities: Floats, y: Ints, sizes: Floats | None = None) -> float | None:
    """The area under the ROC curve of each class against the rest, averaged over the classes that
    these rows have. None if they have only one.

    >>> auc(np.array([[0.9, 0.1], [0.5, 0.5], [0.5, 0.5]]), np.array([0, 0, 1]))
    0.75
    """
    sizes = np.ones(len(y)) if sizes is None else sizes
    present = np.flatnonzero(np.bincount(y, sizes))
    if len(present) < 2:
        return None
    if probabilities.shape[1] == 2:  # 1 - p would round small probabilities to ties
        present = present[1:]
    return float(np.mean([_area(probabilities[:, k], y == k, sizes) for k in present]))


def _area(scores: Floats, is_positive: Array, sizes: Floats) -> float:
    """The share of pairs in which the positive row scores higher. A tie counts half."""
    levels = np.unique_inverse(scores).inverse_indices
    positive, negative = (np.bincount(levels, sizes * side) for side in (is_positive, ~is_positive))
    return float(positive @ (negative.cumsum() - negative / 2) / (positive.sum() * negative.sum()))
