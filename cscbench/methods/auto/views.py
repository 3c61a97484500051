"""Ways to place rows in space, so that the pool's members disagree on which rows are near."""

from typing import Protocol

import numpy as np
from scipy import sparse
from sklearn.preprocessing import MaxAbsScaler, StandardScaler, normalize

from cscbench.arrays import Features, Floats, Ints

MAX_CELLS = 30_000_000  # of the dense copy of the features
MIN_COLUMNS, MAX_COLUMNS = 200, 5000
MAX_RANKED_COLUMNS, MAX_RANKS = 300, 2000
MAX_SCALING_ROWS = 100_000
_FARTHEST = 1000.0  # in units of a column's spread


class Scaling:
    """Dense columns of like spread about a median of 0. Of too many, the most varied are kept."""

    def __init__(self, X: Features) -> None:
        self.precision = "float32"  # as the trees have it, and the training rows' file is smaller
        largest = MaxAbsScaler().fit(X).max_abs_
        units = np.where(largest > 1e-300, largest, 1.0)
        variances = StandardScaler(with_mean=False).fit(X @ sparse.diags_array(1 / units)).var_
        count = np.clip(np.count_nonzero(variances > 1e-24), 1, self.width_for(*X.shape))
        self.columns = np.sort(np.argsort(-variances, kind="stable")[:count])
        self.units = units[self.columns]
        kept = self._kept(X)
        self.medians = np.median(kept[:: 1 + len(kept) // MAX_SCALING_ROWS], axis=0)
        # By its standard deviation alone, one rare word would outweigh all the common ones.
        spreads = np.maximum(kept.std(axis=0), np.ptp(kept, axis=0) / 6)
        self.spreads = np.where(spreads > 1e-12, spreads, np.inf)

    @staticmethod
    def width_for(n_rows: int, n_columns: int) -> int:
        return min(n_columns, int(np.clip(MAX_CELLS // n_rows, MIN_COLUMNS, MAX_COLUMNS)))

    def transform(self, X: Features) -> Floats:
        scaled = (self._kept(X) - self.medians) / self.spreads
        return (
            np.clip(scaled, -_FARTHEST, _FARTHEST, out=scaled).astype(self.precision).astype(float)
        )

    def _kept(self, X: Features) -> Floats:
        kept = X[:, self.columns]
        return np.ascontiguousarray(kept.toarray() if sparse.issparse(kept) else kept) / self.units


class View(Protocol):
    def transform(self, X: Floats) -> Floats: ...


class Weighted:
    """A column's share of a squared distance is its relevance."""

    def __init__(self, relevance: Floats) -> None:
        self.weights = np.sqrt(relevance)

    def transform(self, X: Floats) -> Floats:
        return X * self.weights


class Ranks:
    """The most relevant columns as ranks, which no long tail can squash together."""

    def __init__(self, X: Floats, relevance: Floats) -> None:
        self.columns = np.argsort(-relevance, kind="stable")[:MAX_RANKED_COLUMNS]
        self.sorted = np.sort(X[:, self.columns].T, axis=1)[:, :: 1 + len(X) // MAX_RANKS].copy()
        self.weights = relevance[self.columns] ** 0.75 / self.sorted.shape[1]

    def transform(self, X: Floats) -> Floats:
        ranks = [
            known.searchsorted(values, "left") + known.searchsorted(values, "right")
            for known, values in zip(self.sorted, X[:, self.columns].T, strict=True)
        ]
        return np.column_stack(ranks) * self.weights


class Whitened:
    """Shrinks the directions in which the rows of one class vary."""

    def __init__(self, X: Floats, y: Ints) -> None:
        residuals = X - class_means(X, y, y.max() + 1)[y]
        variances, axes = np.linalg.eigh(residuals.T @ residuals / len(X))
        self.axes = axes / np.sqrt(np.abs(variances) + 0.05 * variances.mean() + 1e-6)

    def transform(self, X: Floats) -> Floats:
        return X @ self.axes


class UnitLength:
    """Directions alone, as texts of different lengths need."""

    def transform(self, X: Floats) -> Floats:
        return normalize(X)


def class_means(X: Floats, y: Ints, n_classes: int) -> Floats:
    """A row for each class. One without examples gets the mean of all.

    >>> class_means(np.array([[0.0], [2.0], [7.0]]), np.array([0, 0, 2]), 3).ravel()
    array([1., 3., 7.])
    """
    return np.array([(X[y == k] if k in y else X).mean(axis=0) for k in range(n_classes)])
