"""Pick the cheapest action, in a way that rounding cannot sway."""

import numpy as np

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.arguments import TOLERANCE


def cheapest(costs: Floats) -> Ints:
    """Each row's cheapest column. Costs that differ only by rounding tie, and the first wins.

    >>> cheapest(np.array([[0.1 + 0.2, 0.3, 1.0], [2.0, 1.0, 3.0]]))
    array([0, 1])
    """
    return is_cheapest(costs).argmax(axis=-1)


def is_cheapest(costs: Floats) -> Array:
    lowest = costs.min(axis=-1, keepdims=True)
    return costs <= lowest + TOLERANCE * np.abs(lowest)
