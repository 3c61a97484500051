"""What is usual in each feature, so that new rows can be told from broken ones.

A model keeps these, so they hold shares and rounded bounds, and never a row's own value.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cscbench.arrays import Features, Floats
from cscbench.data.table import Column

_FEWEST_VALUES = 10  # with fewer, a range says little


@dataclass(frozen=True)
class Profile:
    missing: float = 0.0  # the share of rows
    unseen: float = 0.0  # the share of rows whose level no other row has (Good and Turing)
    range: Sequence[float] | None = None  # low and high
    sizes: Sequence[float] | None = None  # nearly all values but 0 are within these, sign aside
    has_zeros: bool = True


def profiles_of(X: Features, columns: Sequence[Column]) -> dict[str, Profile]:
    """A column that never varies has none, since no model uses it."""
    profiles = {}
    for position, stored in _stored_values(X):
        column, known = columns[position], stored[~np.isnan(stored)]
        n_missing, n_omitted = len(stored) - len(known), X.shape[0] - len(stored)
        missing = round(n_missing / X.shape[0], 3)
        if column.type in ("numeric", "date"):
            known = np.append(known, 0.0) if n_omitted else known
            if len(known) and known.min() < known.max():
                profiles[column.name] = _of_numbers(column, known, n_omitted, missing)
        elif len(known):
            counts = np.bincount(known.astype(np.intp))
            counts[0] += n_omitted
            if n_missing or np.count_nonzero(counts) > 1:
                unseen = round(float((counts == 1).sum() / counts.sum()), 3)
                profiles[column.name] = Profile(missing, unseen)
    return profiles


def rounded_range(low: float, high: float) -> tuple[float, float]:
    """Outwards, to two digits of its width. A bound near 0 keeps two digits of its own.

    >>> rounded_range(0.0234, 87.31), rounded_range(2015.0, 2024.0)
    ((0.023, 88.0), (2015.0, 2024.0))
    """
    width = high / 2 - low / 2  # the whole of it could overflow
    return _down(low, min(2 * width, abs(low))), -_down(-high, min(2 * width, abs(high)))


def _down(value: float, scale: float) -> float:
    if not 1e-300 < scale < 1e300:
        return float(value)
    digits = 1 - math.floor(math.log10(scale))
    return round(math.floor(value * 10.0**digits + 1e-9) / 10.0**digits, digits)


def _of_numbers(column: Column, known: Floats, n_omitted: int, missing: float) -> Profile:
    sizes = np.abs(known[known != 0])
    if len(sizes) < _FEWEST_VALUES:
        return Profile(missing)
    bounds = rounded_range(float(known.min()), float(known.max()))
    if column.type == "date":
        return Profile(missing, range=bounds)
    small, middle, large = np.quantile(sizes, [0.01, 0.5, 0.99]).tolist()
    usual = rounded_range(min(small, middle / 3), max(large, min(middle, 1e300) * 3))
    has_zeros = len(known) + n_omitted > 1.01 * len(sizes)
    return Profile(missing, range=bounds, sizes=usual, has_zeros=has_zeros)


def _stored_values(X: Features) -> Iterator[tuple[int, Floats]]:
    if not sparse.issparse(X):
        yield from enumerate(X.T)
        return
    by_column = X.tocsc()
    for position in np.flatnonzero(np.diff(by_column.indptr) >= _FEWEST_VALUES).tolist():
        yield position, by_column.data[by_column.indptr[position] : by_column.indptr[position + 1]]
