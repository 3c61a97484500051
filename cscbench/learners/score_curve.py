"""Learn what one existing score says of the class, or of a cost, whatever its scale and direction.

The columns are the score, its logit, and any indicators, such as for a missing score. The curve
is linear in the score, in its logit or in its rank, or it is a natural spline of the rank. The
Hannan-Quinn criterion chooses among these. All are smooth, so that a limit finds no ties among rows
whose scores differ.
"""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.special import ndtri
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from cscbench.arrays import Array, Floats
from cscbench.learners.linear import LeastSquares, Logistic

_SCORE, _LOGIT = "score", "logit"
_SHAPES = (_SCORE, _LOGIT, 2, 3, 4, 5, 7)  # or the knots of a spline: two give a straight line
_C = 10.0  # it only keeps the fit finite where the score parts the classes
_SHRINKAGE = 0.2  # under that C, a grade of few rows stays near the others


class _Basis:
    """One shape's columns, uncorrelated and of variance 1 on the rows ``X``."""

    def __init__(self, shape: str | int, X: Floats) -> None:
        self.shape = shape
        self.scores, counts = np.unique(X[:, 0], return_counts=True)
        self.ranks = ndtri((counts.cumsum() - counts / 2) / len(X))
        columns = self._columns(X)
        self.centre = columns.mean(axis=0)
        _, sizes, axes = np.linalg.svd((columns - self.centre) / len(X) ** 0.5, full_matrices=False)
        self.size = int((sizes > 1e-6).sum())
        self.rotation = axes[: self.size].T / sizes[: self.size]

    def __call__(self, X: Floats) -> Floats:
        curve = (self._columns(X) - self.centre) @ self.rotation
        return np.column_stack([curve, _SHRINKAGE * X[:, 2:]])

    def _columns(self, X: Floats) -> Floats:
        if isinstance(self.shape, str):
            return X[:, [_SHAPES.index(self.shape)]]
        rank = np.interp(X[:, 0], self.scores, self.ranks)
        knots = ndtri(np.linspace(0.05, 0.95, self.shape))
        cubes = np.maximum(rank[:, None] - knots, 0) ** 3
        slopes = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
        return np.column_stack([rank, slopes[:, :-1] - slopes[:, -1:]])


class _Curve(BaseEstimator):
    def _choose(self, X: Floats, outputs: int, fit: Callable[[Floats], tuple[Any, float]]) -> Self:
        """``fit`` gives a model and its deviance."""
        price, found = 2 * max(np.log(np.log(len(X))), 1) * outputs, []
        for shape in _SHAPES:
            basis = _Basis(shape, X)
            model, deviance = fit(basis(X))
            found.append((deviance + price * basis.size, basis, model))
        _, self.basis_, self.model_ = min(found, key=lambda one: one[0])
        return self

    def predict(self, X: Floats) -> Array:
        return self.model_.predict(self.basis_(X))


class ScoreClassifier(ClassifierMixin, _Curve):
    def fit(self, X: Floats, y: Array, sample_weight: Floats | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)

        def fit(columns: Floats) -> tuple[Any, float]:
            model = Logistic(_C).fit(columns, y, sample_weight)
            chances = model.predict_proba(columns)[np.arange(len(y)), codes]
            losses = -np.log(np.maximum(chances, 1e-12))
            return model, 2 * len(y) * np.average(losses, weights=sample_weight)

        return self._choose(X, len(self.classes_) - 1, fit)

    def predict_proba(self, X: Floats) -> Floats:
        return self.model_.predict_proba(self.basis_(X))


class ScoreRegressor(RegressorMixin, _Curve):
    def fit(self, X: Floats, y: Floats, sample_weight: Floats | None = None) -> Self:
        def fit(columns: Floats) -> tuple[Any, float]:
            model = LeastSquares(_C).fit(columns, y, sample_weight)
            variance = np.average((model.predict(columns) - y) ** 2, weights=sample_weight)
            return model, len(y) * np.log(max(variance, 1e-300))

        return self._choose(X, 1, fit)
