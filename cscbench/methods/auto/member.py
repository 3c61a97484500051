"""What the pool asks of a member."""

from copy import copy
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from cscbench.arrays import Floats
from cscbench.methods.auto.folds import INDEPENDENT, Folds
from cscbench.methods.auto.views import View

BLOCK_CELLS = 4_000_000  # how large a block of distances may be
REFITS = 4


class Member:
    """Estimates an (N, T) array of targets from dense, scaled features."""

    # How far below 0 its estimates of a probability stray.
    softness: ClassVar[float] = 0.05

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        """Fit, and estimate each row's targets from the rows that ``folds`` allows."""
        raise NotImplementedError

    def predict(self, X: Floats) -> Floats:
        raise NotImplementedError

    def evidence(self, estimates: Floats) -> Floats:
        """Estimates of 0/1 targets on the scale of a log probability, which has a floor."""
        positive = self.softness * softplus(estimates / self.softness)
        return np.log(positive + self.softness / 10)


class LeavesOneOut(Member):
    """Its fit brings each row's leave-one-out estimate. Related rows need refits."""

    seed: int

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        self._tune(X, targets, folds)
        estimates = self._fit(X, targets)
        if folds.are_related:
            rng = np.random.default_rng(self.seed)
            for fit, held in folds.parts(targets.argmax(axis=1), REFITS, rng):
                (refit := copy(self))._fit(X[fit], targets[fit])
                estimates[held] = refit.predict(X[held])
        return estimates

    def _tune(self, X: Floats, targets: Floats, folds: Folds) -> None:
        pass

    def _fit(self, X: Floats, targets: Floats) -> Floats:
        raise NotImplementedError


class KeepsRows(LeavesOneOut):
    """Such members share one array of the training rows, and a model file holds only that."""

    view: View
    X: Floats

    @cached_property
    def points(self) -> Floats:
        return self._placed()

    def _placed(self) -> Floats:
        return self.view.transform(self.X)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "points"}


def tempered(log_scores: Floats) -> Floats:
    """A model that is far too sure of itself does less harm if large gaps count by their log."""
    return -3 * np.log1p((log_scores.max(axis=1, keepdims=True) - log_scores) / 3)


def softplus(values: Floats) -> Floats:
    """log(1 + exp(x)), several times faster than by ``np.logaddexp``."""
    return np.maximum(values, 0) + np.log1p(np.exp(-np.minimum(np.abs(values), 100)))


def squared_distances(A: Floats, B: Floats) -> Floats:
    """scikit-learn's checks would take most of the time for one row.

    >>> squared_distances(np.array([[0.0, 0]]), np.array([[3.0, 4], [0, 1]]))
    array([[25.,  1.]])
    """
    squares = -2 * (A @ B.T)
    squares += np.einsum("ij,ij->i", A, A)[:, None]
    squares += np.einsum("ij,ij->i", B, B)
    if A is B:
        np.fill_diagonal(squares, 0)
    return np.maximum(squares, 0, out=squares)


def blocks(n_rows: int, cells_per_row: int) -> list[slice]:
    size = max(1, BLOCK_CELLS // max(1, cells_per_row))
    return [slice(start, start + size) for start in range(0, n_rows, size)]
