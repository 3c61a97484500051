"""What is usual in each feature, so that new rows can be told from broken ones.

A model keeps these, so they hold shares and rounded bounds, and never a row's own value.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from cscbench.arrays import Features, Floats, Ints
from cscbench.data.table import Column

_FEWEST_VALUES = 10  # with fewer, a range says little
_MOST_LEVELS, _ROWS_FOR_MARKS = 20, 20_000


@dataclass(frozen=True)
class Profile:
    missing: float = 0.0  # the share of rows
    unseen: float = 0.0  # the share of rows whose level no other row has (Good and Turing)
    range: Sequence[float] | None = None  # low and high
    sizes: Sequence[float] | None = None  # nearly all values but 0 are within these, sign aside
    has_zeros: bool = True
    # To tell whether it has moved: how many rows are at or below each mark, or have it as the code
    # of their level. A mark is rounded, and has at least ten rows on each side.
    marks: Sequence[float] = ()
    counts: Sequence[int] = ()
    known: int | None = None  # the rows that have a value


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


def with_counts(
    profiles: Mapping[str, Profile], X: Features, columns: Sequence[Column]
) -> dict[str, Profile]:
    """Dates have no marks, since later rows always have later ones."""
    counted = dict(profiles)
    for position, stored in _stored_values(X):
        if (column := columns[position]).name not in profiles:
            continue
        known, n_omitted = stored[~np.isnan(stored)], X.shape[0] - len(stored)
        marks = _marks(column, known, n_omitted)
        counts, n_known = count_at(marks, column, known, n_omitted), len(known) + n_omitted
        kept = np.flatnonzero(np.minimum(counts, n_known - counts) >= _FEWEST_VALUES)
        counted[column.name] = replace(
            profiles[column.name],
            marks=marks[kept].tolist(),
            counts=counts[kept].tolist(),
            known=n_known,
        )
    return counted


def count_at(marks: Floats, column: Column, known: Floats, n_zeros: int = 0) -> Ints:
    """As ``Profile.counts``, of these values and of so many zeros besides."""
    fits = np.less_equal if column.type == "numeric" else np.equal
    return np.array([fits(known, mark).sum() + n_zeros * fits(0, mark) for mark in marks], int)


def _marks(column: Column, known: Floats, n_omitted: int) -> Floats:
    if column.type in ("date", "words"):
        return np.empty(0)
    if column.type != "numeric":
        counts = np.bincount(known.astype(np.intp))
        counts[0] += n_omitted
        return np.sort(np.argsort(-counts, kind="stable")[:_MOST_LEVELS]).astype(float)
    step = 1 + (len(known) + n_omitted) // _ROWS_FOR_MARKS
    values = np.sort(np.append(known[::step], np.zeros(-(-n_omitted // step))))
    tenths = values[np.arange(1, 10) * len(values) // 10]
    # If most rows have the highest value, only a mark below it parts them.
    tenths = np.where(
        tenths == values[-1], values[max(values.searchsorted(values[-1]) - 1, 0)], tenths
    )
    width = float(tenths[-1] / 2 - tenths[0] / 2) or math.inf
    return np.unique([_down(value, min(width, abs(value))) for value in tenths.tolist()])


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
