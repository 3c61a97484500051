"""Find the set of actions whose expected cost is least, under one distribution for each row."""

import numpy as np

from cscbench.arrays import Array, Floats
from cscbench.costs.cautious_scores import set_costs
from cscbench.costs.cheapest import cheapest
from cscbench.methods.multilabel.chain import all_vectors

MOST_ENUMERATED = 16
_CELLS_AT_ONCE = 2**22


def cheapest_sets(probabilities: Floats, matrix: Floats, exponent: float) -> Array:
    """(N, A) booleans. Of tied sets, the smallest wins."""
    regrets = matrix - matrix.min(axis=1, keepdims=True)
    if matrix.shape[1] <= MOST_ENUMERATED:
        return by_enumeration(probabilities, regrets, exponent)
    return np.array([by_local_search(row, regrets, exponent) for row in probabilities])


def by_enumeration(probabilities: Floats, regrets: Floats, exponent: float) -> Array:
    sets = all_vectors(regrets.shape[1])[:0:-1]
    sets = sets[sets.sum(axis=1).argsort(kind="stable")]
    costs = np.array([set_costs(row, sets, exponent) for row in regrets])
    step = _CELLS_AT_ONCE // len(sets)
    parts = np.split(probabilities, range(step, len(probabilities), step))
    return sets[np.concatenate([cheapest(part @ costs) for part in parts])]


def by_local_search(probabilities: Floats, regrets: Floats, exponent: float) -> Array:
    """Start from the best "m cheapest actions", then add, drop or swap one while that pays.

    The start is already optimal under 0/1 costs.
    """
    powers, single = regrets**exponent, np.eye(regrets.shape[1], dtype=bool)

    def best_of(sets: Array) -> Array:
        # This is set_costs as a product of matrices, since each row's least regret is 0.
        means = powers @ sets.T / sets.sum(axis=1)
        return sets[cheapest(probabilities @ means ** (1 / exponent))]

    order = (probabilities @ regrets).argsort(kind="stable")
    current = best_of(np.logical_or.accumulate(single[order]))
    while True:
        swaps = (single[current][:, None] | single[~current]).reshape(-1, len(current))
        neighbours = np.vstack([current, current ^ single, current ^ swaps])
        best = best_of(neighbours[neighbours.any(axis=1)])
        if np.array_equal(best, current):
            return current
        current = best
