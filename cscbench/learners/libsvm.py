"""scikit-learn's LIBSVM with our kernels: the reference that ``svm`` is tested against."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.errors import Unsuitable, unknown_name
from cscbench.learners.svm.machine import KERNELS

# The whole Gram matrix is held in double precision: 3.2 GB at this size.
MAX_ROWS = 20_000


class _Precomputed(BaseEstimator):
    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: str = "perceptron",
        gamma: float | None = None,
        tol: float = 1e-3,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.tol = tol

    def _machine(self) -> Estimator:
        raise NotImplementedError

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        if sample_weight is not None:
            kept = np.flatnonzero(sample_weight)
            X, y, sample_weight = X[kept], y[kept], sample_weight[kept]
        if X.shape[0] > MAX_ROWS:
            raise Unsuitable(
                f"libsvm takes at most {MAX_ROWS:,} rows; try --learner svm or nystroem"
            )
        self._keep(self._machine().fit(self._gram(X, X), y, sample_weight=sample_weight), X)
        return self

    def _keep(self, machine: Estimator, X: Features) -> None:
        self.vectors_ = X[machine.support_]
        self.coef_, self.intercept_ = machine.dual_coef_, machine.intercept_

    def _gram(self, X: Features, rows: Features) -> Floats:
        from sklearn.metrics.pairwise import euclidean_distances, linear_kernel, rbf_kernel

        if not rows.shape[0]:  # all targets lie within the tube
            return np.zeros((X.shape[0], 0))
        if self.kernel == "perceptron":
            return -euclidean_distances(X, rows)
        if self.kernel == "rbf":
            return rbf_kernel(X, rows, gamma=self.gamma)
        if self.kernel == "linear":
            return linear_kernel(X, rows)
        raise unknown_name("kernel", self.kernel, KERNELS)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class LibSVC(ClassifierMixin, _Precomputed):
    def _machine(self) -> Estimator:
        from sklearn.svm import SVC

        return SVC(C=self.C, kernel="precomputed", tol=self.tol)

    def _keep(self, machine: Estimator, X: Features) -> None:
        super()._keep(machine, X)
        self.classes_, self.n_support_ = machine.classes_, machine.n_support_

    def decision_function(self, X: Features) -> Floats:
        """With more than two classes, each one's votes, and a fraction for its margins."""
        margins = self._margins(X)
        if len(self.classes_) == 2:
            return -margins[:, 0]
        sums = self._by_class(margins, -margins)
        return self._by_class(margins >= 0, margins < 0) + sums / (3 * (np.abs(sums) + 1))

    def predict(self, X: Features) -> Array:
        margins = self._margins(X)
        return self.classes_[self._by_class(margins > 0, margins <= 0).argmax(axis=1)]

    def _margins(self, X: Features) -> Floats:
        """For each pair of classes, that of the first. LIBSVM keeps the vectors class by class."""
        gram, ends = self._gram(X, self.vectors_), np.cumsum(self.n_support_)[:-1]
        blocks = zip(np.hsplit(gram, ends), np.hsplit(self.coef_, ends), strict=True)
        sums = [values @ coef.T for values, coef in blocks]
        pairs = combinations(range(len(sums)), 2)
        margins = np.column_stack([sums[a][:, b - 1] + sums[b][:, a] for a, b in pairs])
        # Of two classes, scikit-learn scores the second.
        return (-1 if len(sums) == 2 else 1) * (margins + self.intercept_)

    def _by_class(self, for_first: Array, for_second: Array) -> Floats:
        totals = np.zeros((len(for_first), len(self.classes_)))
        for pair, (a, b) in enumerate(combinations(range(len(self.classes_)), 2)):
            totals[:, a] += for_first[:, pair]
            totals[:, b] += for_second[:, pair]
        return totals

    def as_regressor(self) -> "LibSVR":
        return LibSVR(**self.get_params())


class LibSVR(RegressorMixin, _Precomputed):
    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: str = "perceptron",
        gamma: float | None = None,
        tol: float = 1e-3,
        epsilon: float = 0.1,
    ) -> None:
        super().__init__(C, kernel=kernel, gamma=gamma, tol=tol)
        self.epsilon = epsilon

    def _machine(self) -> Estimator:
        from sklearn.svm import SVR

        return SVR(C=self.C, kernel="precomputed", tol=self.tol, epsilon=self.epsilon)

    def predict(self, X: Features) -> Floats:
        return self._gram(X, self.vectors_) @ self.coef_[0] + self.intercept_


class WideTube(RegressorMixin, BaseEstimator):
    """One-sided regression from any epsilon-insensitive SVR.

    The tube is made so wide that only one of its walls is ever touched, and each target is moved so
    that this wall lies on it.
    """

    def __init__(self, estimator: Estimator) -> None:
        self.estimator = estimator

    def fit(self, X: Features, y: Floats, sides: Ints, sample_weight: Floats | None = None) -> Self:
        width = 1000 * max(1.0, float(np.ptp(y)))
        self.estimator_ = clone(self.estimator).set_params(epsilon=width)
        self.estimator_.fit(X, y - sides * width, sample_weight=sample_weight)
        return self

    def predict(self, X: Features) -> Floats:
        return self.estimator_.predict(X)
