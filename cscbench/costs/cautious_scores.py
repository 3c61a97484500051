"""Scores of sets, partial vectors and orders, whose arrays ``predictions`` describes."""

import numpy as np

from cscbench.arrays import Array, Floats, Ints

UNDECIDED = -1
# Under 0/1 costs, a pair that holds the truth then costs 0.25: between 1 - u80 and 1 - u65.
CAUTION = 0.5


def set_costs(costs: Floats, sets: Array, exponent: float = CAUTION) -> Floats:
    """The power mean of each set's costs. An exponent of 1 is the mean; less rewards caution.

    The mean is taken of what each member costs above the row's minimum, so gains are allowed.

    >>> set_costs(np.array([[0, 1, 1], [0, 4, 9]]), np.array([[1, 1, 0], [0, 1, 1]], dtype=bool))
    array([0.25, 6.25])
    """
    if not 0 < exponent <= 1:
        raise ValueError(f"the exponent must be above 0 and at most 1, got {exponent!r}")
    sizes = _sizes(sets)
    least = costs.min(axis=-1, keepdims=True)
    means = (((costs - least) ** exponent * sets).sum(axis=-1) / sizes) ** (1 / exponent)
    # A single member costs exactly what a precise prediction of it does.
    return np.where(sizes == 1, (costs * sets).sum(axis=-1), least[..., 0] + means)


def set_scores(truth: Ints, sets: Array) -> dict[str, float]:
    """The scores that need no costs. ``truth`` holds positions among the actions."""
    sizes, covered = _sizes(sets), sets[np.arange(len(sets)), truth]
    scores = {
        "determinacy": sizes == 1,
        "set_size": sizes,
        "coverage": covered,
        "discounted_accuracy": covered / sizes,
        "u65": covered * (1.6 / sizes - 0.6 / sizes**2),
        "u80": covered * (2.2 / sizes - 1.2 / sizes**2),
    }
    return {name: float(values.mean()) for name, values in scores.items()}


def has_gaps(sets: Array) -> Array:
    """Whether each set leaves out a class between two that it holds.

    >>> has_gaps(np.array([[1, 0, 1], [0, 1, 1]], dtype=bool)).tolist()
    [True, False]
    """
    runs = sets[:, 0] + (sets[:, 1:] & ~sets[:, :-1]).sum(axis=1)
    return runs > 1


def partial_scores(truth: Array, partial: Array) -> dict[str, float]:
    """The share of the known labels that are decided, and the share of those that are right."""
    known = ~np.isnan(truth)
    decided = known & (partial != UNDECIDED)
    return _decisions(known.sum(), decided.sum(), (partial == truth).sum())


def order_scores(truth: Array, orders: Array) -> dict[str, float]:
    """The same, for the pairs of a relevant label and an irrelevant one: no other can be judged."""
    pairs = judged_pairs(truth)
    right, wrong = (pairs & orders).sum(), (pairs & orders.swapaxes(1, 2)).sum()
    return _decisions(pairs.sum(), right + wrong, right)


def judged_pairs(truth: Array) -> Array:
    """The order that label vectors imply: every label that is on before every one that is off."""
    return (truth == 1)[:, :, None] & (truth == 0)[:, None, :]


def _decisions(n_questions: int, n_decided: int, n_right: int) -> dict[str, float]:
    """A share of nothing is left out."""
    counts = {"completeness": (n_decided, n_questions), "correctness": (n_right, n_decided)}
    return {name: float(part / whole) for name, (part, whole) in counts.items() if whole}


def _sizes(sets: Array) -> Ints:
    sizes = sets.sum(axis=-1)
    if not sizes.all():
        raise ValueError("a predicted set is empty")
    return sizes
