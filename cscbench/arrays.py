"""Array types, and one way to number values, that several packages share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]

# A dense array, a scipy CSR array, or a data frame on its way to a learner that is not ours.
Features: TypeAlias = Any
# Anything with scikit-learn's estimator interface.
Estimator: TypeAlias = Any


def take_rows(X: Features, rows: Any) -> Features:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def by_first_appearance(values: Array) -> Ints:
    """Number values in the order in which they first occur, whatever they are called.

    >>> by_first_appearance(np.array([7, 2, 7, 5]))
    array([0, 1, 0, 2])
    """
    _, first_rows, codes = np.unique(values, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[codes]


def are_cheapest(costs: Floats) -> Array:
    """Booleans: the one or more columns of each row that have its lowest cost."""
    return costs == costs.min(axis=1, keepdims=True)


def one_cheapest(costs: Floats) -> Ints:
    """Each row's cheapest column. A tie is settled by a fair draw, which is the same whatever the
    columns' order or unit.

    >>> costs = np.array([[0, 1]] + [[5, 5]] * 1000)
    >>> np.bincount(one_cheapest(costs)), np.bincount(one_cheapest(costs[:, ::-1]))
    (array([475, 526]), array([526, 475]))
    """
    # These bytes sort as the numbers do, so the first row in which two columns differ orders them.
    regrets = (costs - costs.min(axis=1, keepdims=True)).astype(">f8")
    order = np.array(sorted(range(costs.shape[1]), key=lambda k: regrets[:, k].tobytes()))
    so_far = are_cheapest(costs)[:, order].cumsum(axis=1)
    draws = np.random.default_rng(0).random(len(costs)) * so_far[:, -1]
    return order[(so_far > draws[:, None]).argmax(axis=1)]


def rewards_mistakes(costs: Floats, right: Ints) -> bool:
    """Whether each row's ``right`` column is the dearest more often than it is the cheapest."""
    own = costs[np.arange(len(costs)), right]
    return bool((own == costs.max(axis=1)).sum() > (own == costs.min(axis=1)).sum())
