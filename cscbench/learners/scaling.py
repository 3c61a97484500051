"""The scale on which a linear model's penalty sees each column.

The model learns on scaled columns, and its coefficients are then turned back into the data's own
units. So neither prediction nor a saved model needs a scaler.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from cscbench.arrays import Features, Floats

# With fewer rows for each column than this, stretching a heavy tail overfits.
ROWS_PER_COLUMN = 10
_ROUNDING = 1e-9
# Sparse products are the quicker ones below this share of non-zero values, and above this size.
_SPARSE_SHARE, _SPARSE_CELLS = 0.15, 10**6


@dataclass(frozen=True)
class Scaled:
    """Training rows, in which each value x has become (x - shift) / spread."""

    rows: Features
    shifts: Floats
    spreads: Floats

    @classmethod
    def as_given(cls, X: Features) -> Self:
        return cls(X, np.zeros(X.shape[1]), np.ones(X.shape[1]))

    @classmethod
    def standardised(cls, X: Features, weights: Floats) -> Self:
        """As if each row were there as often as its weight says.

        By its standard deviation, a rare indicator or word would outweigh the common ones. So an
        indicator spans 1, and a column within [-1, 1] that is mostly 0 stays as it is, as does one
        within [0, 1] in a sparse matrix. With few rows, a column is stretched little or not at all
        beyond a span of 2.

        >>> X = np.tile([[0, 7, 5, 0], [20, 7, 5, 0], [20, 7, 5, 0], [40, 9, 5, 0.5]], (50, 1))
        >>> Scaled.standardised(X, np.ones(200)).spreads.round(1).tolist()
        [14.1, 2.0, 1.0, 1.0]
        """
        if sparse.issparse(X):
            X = sparse.csr_array(X, dtype=float, copy=True)
            X.sum_duplicates()
        else:
            X = np.array(X, dtype=float)
        kept = weights > 0
        shifts, spreads = _standard_scale(X if kept.all() else X[kept], weights[kept])
        if sparse.issparse(X):
            shifts[np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]] = 0
            X.data -= shifts[X.indices]
            X.eliminate_zeros()
            X.data /= spreads[X.indices]
        else:
            X -= shifts
            X /= spreads
        return cls(X, shifts, spreads)

    @cached_property
    def compact(self) -> Features:
        """The rows, as a sparse matrix if they are many and mostly indicators."""
        rows = self.rows
        if sparse.issparse(rows) or rows.size < _SPARSE_CELLS:
            return rows
        if np.count_nonzero(is_set := rows != 0) > _SPARSE_SHARE * rows.size:
            return rows
        places, ends = np.flatnonzero(is_set), np.append(0, is_set.sum(axis=1).cumsum())
        return sparse.csr_array((rows.ravel()[places], places % rows.shape[1], ends), rows.shape)

    def in_own_units(self, scaled: Floats) -> Floats:
        """Coefficients for the rows as they were. Further columns may precede the intercept."""
        own, width = scaled.copy(), len(self.spreads)
        own[..., :width] /= self.spreads
        own[..., -1] -= own[..., :width] @ self.shifts
        return own

    def in_scaled_units(self, own: Floats) -> Floats:
        scaled, width = own.copy(), len(self.spreads)
        scaled[..., -1] += own[..., :width] @ self.shifts
        scaled[..., :width] *= self.spreads
        return scaled


def _standard_scale(X: Features, weights: Floats) -> tuple[Floats, Floats]:
    low, high, mean, deviation, nonzero = _statistics(X, weights / weights.sum())
    span = high - low
    stretch = max(weights.sum() / (ROWS_PER_COLUMN * X.shape[1]), 1)
    spreads = np.maximum(deviation, span / 2 / stretch)
    # Only a column of two values varies as much as this (Bhatia and Davis 2000).
    widest = np.sqrt(np.abs(mean - low)) * np.sqrt(np.abs(high - mean))
    has_two_values = deviation >= (1 - _ROUNDING) * widest
    spreads[has_two_values] = span[has_two_values]
    # The intercept is free, so a shift changes no model. This one makes as many zeros as it can.
    shifts = np.where(has_two_values, np.where(mean - low < high - mean, low, high), mean)
    is_sparse = (nonzero < 0.5 - _ROUNDING) & (low >= -1) & (high <= 1)
    if sparse.issparse(X):  # a word that every text has so far can still be absent from the next
        is_sparse |= (low >= 0) & (high <= 1)
    shifts[is_sparse], spreads[is_sparse] = 0, 1
    # What rounding has made of a constant is not blown up.
    spreads[span <= 8 * np.spacing(np.abs(high))] = 1
    return shifts, spreads


def _statistics(X: Features, shares: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Each column's lowest, highest, mean, standard deviation and share of non-zero values."""
    if not sparse.issparse(X):
        mean = shares @ X
        squares = X - mean
        squares *= squares
        nonzero = np.einsum("i,ij->j", shares, X != 0)
        return X.min(axis=0), X.max(axis=0), mean, np.sqrt(shares @ squares), nonzero
    X = sparse.csc_array(X)
    low, high = (ends.toarray().ravel() for ends in (X.min(axis=0), X.max(axis=0)))

    def average(values: Floats) -> Floats:
        return sparse.csc_array((values, X.indices, X.indptr), X.shape).T @ shares

    counts, mean = np.diff(X.indptr), average(X.data)
    omitted = np.where(counts < X.shape[0], np.maximum(1 - average(np.ones(X.nnz)), 0), 0)
    variance = average(np.square(X.data - np.repeat(mean, counts))) + omitted * mean**2
    return low, high, mean, np.sqrt(variance), average(1.0 * (X.data != 0))
