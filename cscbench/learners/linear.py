"""Linear learners, kept as their coefficients."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.learners.borrowed import Borrowed, checked_rows, highest, probabilities_of
from cscbench.learners.newton import Design, fit_logistic
from cscbench.learners.parameters import check_number
from cscbench.learners.subproblem import Subproblem


class _Linear:
    def _keep(self, fitted: Estimator) -> None:
        self.n_features_in_ = fitted.n_features_in_
        self.coef_, self.intercept_ = fitted.coef_, fitted.intercept_

    def _scores(self, X: Features) -> Floats:
        return checked_rows(self, X) @ self.coef_.T + self.intercept_


class _LinearClassifier(_Linear):
    def _keep(self, fitted: Estimator) -> None:
        super()._keep(fitted)
        self.classes_ = fitted.classes_

    def decision_function(self, X: Features) -> Floats:
        scores = self._scores(X)
        return scores.ravel() if len(self.classes_) <= 2 else scores

    def predict(self, X: Features) -> Array:
        scores = self.decision_function(X)
        return highest(self.classes_, scores)


class _LinearRegressor(_Linear):
    def predict(self, X: Features) -> Floats:
        return self._scores(X)


class RidgeClassifier(_LinearClassifier, Borrowed, ClassifierMixin):
    original = "sklearn.linear_model:RidgeClassifier"


class RidgeRegressor(_LinearRegressor, Borrowed, RegressorMixin):
    original = "sklearn.linear_model:Ridge"


class _WithC(BaseEstimator):
    """Minimises ||w||^2 / 2 + C * (the weighted sum of the losses), as the SVM does."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass
class Hyperplanes:
    coefficients: Floats  # a row per model, intercept last

    def scores(self, X: Features, members: Ints) -> Floats:
        chosen = self.coefficients[members]
        return X @ chosen[:, :-1].T + chosen[:, -1]


class Logistic(_LinearClassifier, ClassifierMixin, _WithC):
    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        from sklearn.linear_model import LogisticRegression

        # scikit-learn 1.10 replaces C by alpha = 1 / C.
        takes_alpha = "alpha" in inspect.signature(LogisticRegression).parameters
        penalty = {"alpha": 1 / self.C} if takes_alpha else {"C": self.C}
        self._keep(LogisticRegression(**penalty, max_iter=2000).fit(X, y, sample_weight))
        return self

    def fit_batch(self, X: Features, subproblems: Sequence[Subproblem]) -> Hyperplanes:
        return Hyperplanes(np.array([self.log_odds(X, problem) for problem in subproblems]))

    def log_odds(
        self,
        X: Features,
        problem: Subproblem,
        extra: Array | None = None,
        start: Floats | None = None,
    ) -> Floats:
        """The coefficients of [X[rows], extra, 1] for a cleaned two-class problem."""
        check_number("C", self.C, closed="neither")
        assert problem.rows is not None
        assert problem.weights is not None
        design = Design(X, problem.rows, extra)
        return fit_logistic(design, problem.targets, float(self.C) * problem.weights, start)

    def predict_proba(self, X: Features) -> Floats:
        return probabilities_of(self.decision_function(X))

    def as_regressor(self) -> "LeastSquares":
        return LeastSquares(self.C)


class LeastSquares(_LinearRegressor, RegressorMixin, _WithC):
    """Ridge regression, with half the squared error as its loss."""

    def fit(self, X: Features, y: Floats, sample_weight: Floats | None = None) -> Self:
        from sklearn.linear_model import Ridge

        self._keep(Ridge(alpha=1 / self.C).fit(X, y, sample_weight))
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
