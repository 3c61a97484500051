"""Shapley values of one row's columns, against a few background rows.

A mixed row takes some columns from the row, and the others from one background row. With few
columns, all mixed rows are tried. With more, each background row is turned into the row one column
at a time, in a random order and in its reverse (Štrumbelj and Kononenko 2014; Mitchell and others
2022). That is exact where columns interact only in pairs, and each walk's steps sum to the whole.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.special import comb

from cscbench.arrays import Array, Floats, Ints

MOST_EXACT = 6  # columns
# From each mixed row's background row (M,), and the columns that are the row's own (M, D): (M, A).
Value = Callable[[Ints, Array], Floats]


def shapley_values(value: Value, differs: Array, at_once: int) -> tuple[Floats, Floats]:
    """The background's mean value (A,), and each column's effect (D, A).

    ``differs`` (B, D) tells where each background row is unlike the row. ``value`` is asked about
    ``at_once`` mixed rows at most.

    >>> product = lambda origins, own: np.where(own, [2.0, 5.0], 1).prod(axis=1, keepdims=True)
    >>> base, effects = shapley_values(product, np.ones((1, 2), bool), 100)
    >>> base.tolist(), effects.tolist()
    ([1.0], [[3.0], [6.0]])
    """
    solve = _exact if differs.shape[1] <= MOST_EXACT else _sampled
    return solve(value, differs, at_once)


def _exact(value: Value, differs: Array, at_once: int) -> tuple[Floats, Floats]:
    """A set of columns is the bits of a number."""
    n_rows, n_columns = differs.shape
    bits, sets = 2 ** np.arange(n_columns), np.arange(2**n_columns)
    # Sets that differ only where the two rows agree give one mixed row.
    mixed = len(sets) * np.arange(n_rows)[:, None] + (sets & (differs @ bits)[:, None])
    distinct, places = np.unique(mixed, return_inverse=True)
    found = [
        value(part // len(sets), part[:, None] & bits > 0) for part in _parts(distinct, at_once)
    ]
    values = np.concatenate(found)[places.reshape(mixed.shape)].mean(axis=0)
    effects = np.zeros((n_columns, values.shape[1]))
    for column, bit in enumerate(bits):
        without = sets[sets & bit == 0]
        weights = 1 / (n_columns * comb(n_columns - 1, np.bitwise_count(without).astype(int)))
        effects[column] = weights @ (values[without | bit] - values[without])
    return values[0], effects


def _sampled(value: Value, differs: Array, at_once: int) -> tuple[Floats, Floats]:
    n_rows, n_columns = differs.shape
    orders, ranks = _orders(n_rows, n_columns)
    origins = np.arange(len(orders)) % n_rows
    # A walk starts at its background row, and takes only the steps that change something.
    changes = differs[origins[:, None], orders]
    walks, steps = np.nonzero(np.column_stack([np.ones(len(orders), bool), changes]))
    found = [
        value(origins[walks[part]], ranks[walks[part]] < steps[part, None])
        for part in _parts(np.arange(len(walks)), at_once)
    ]
    values, taken = np.concatenate(found), np.flatnonzero(steps)
    effects = np.zeros((n_columns, values.shape[1]))
    np.add.at(effects, orders[walks[taken], steps[taken] - 1], values[taken] - values[taken - 1])
    return values[steps == 0].mean(axis=0), effects / len(orders)


@lru_cache(maxsize=64)
def _orders(n_rows: int, n_columns: int) -> tuple[Ints, Ints]:
    """The same for every row, so that none depends on those before it. And each column's turn."""
    forward = np.random.default_rng(0).random((n_rows, n_columns)).argsort(axis=1)
    orders = np.vstack([forward, forward[:, ::-1]])
    return orders, orders.argsort(axis=1)


def _parts(numbers: Ints, size: int) -> list[Ints]:
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]
