"""Learners that scikit-learn fits. They keep only its numbers, and predict from those themselves.

So a saved model needs no scikit-learn class, and does not depend on that library's version.
"""

from copy import deepcopy
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from cscbench.arrays import Array, Estimator, Features, Floats


class Borrowed(BaseEstimator):
    """It has the parameters of ``original``, and holds only those that were set."""

    original: ClassVar[str]  # "module:Class", since prediction need not import it

    def __init__(self, **settings: Any) -> None:
        self.settings = settings

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        fitted = self.unfitted().fit(X, y, sample_weight=sample_weight)
        self.n_features_in_ = fitted.n_features_in_
        self._keep(fitted)
        return self

    def unfitted(self) -> Estimator:
        return resolve_name(self.original)(**self.settings)

    def _keep(self, fitted: Estimator) -> None:
        raise NotImplementedError

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return _defaults(self.original) | self.settings

    def set_params(self, **params: Any) -> Self:
        if not params.keys() <= _defaults(self.original).keys():
            self.unfitted().set_params(**params)  # for its message
        self.settings = self.settings | params
        return self

    def __sklearn_clone__(self) -> Self:
        return type(self)(**deepcopy(self.settings))

    def __sklearn_tags__(self) -> Any:
        return self.unfitted().__sklearn_tags__()

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({settings})"


def import_originals() -> None:
    """Fits import these as they need them, since ``predict`` starts sooner without them."""
    for name in ("calibration", "cluster", "ensemble", "linear_model", "naive_bayes", "svm"):
        import_module(f"sklearn.{name}")


@cache
def _defaults(original: str) -> dict[str, Any]:
    return resolve_name(original)().get_params(deep=False)


def checked_rows(learner: Estimator, X: Any, may_have_gaps: bool = False) -> Features:
    """Rows for a fitted learner. The general check would outlast many a prediction."""
    is_array = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2
    if is_array and X.shape[1] == vars(learner).get("n_features_in_") and np.isfinite(X).all():
        return X
    check_is_fitted(learner)
    finite = "allow-nan" if may_have_gaps else True
    return validate_data(learner, X, reset=False, accept_sparse="csr", ensure_all_finite=finite)


def highest(classes: Array, scores: Floats) -> Array:
    """The class of the highest score. A single score is the margin of the second class."""
    return classes[1 * (scores > 0) if scores.ndim == 1 else scores.argmax(axis=1)]


def probabilities_of(scores: Floats) -> Floats:
    """From log odds: one for each class, or just that of the second."""
    if scores.ndim == 1:
        second = expit(scores)
        return np.column_stack([1 - second, second])
    return softmax(scores, axis=1)
