"""The perceptron kernel on a few hundred landmark rows (Williams and Seeger 2001), for large data.

    f(x) = b - sum_j beta_j ||x - landmark_j||,    sum_j beta_j = 0

The losses are the SVM's, squared, and the penalty is the kernel's own norm of f. Time and memory
grow in step with the rows.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.learners.parameters import check_count, check_number
from cscbench.learners.sharing import SharedWork
from cscbench.learners.squared_loss import Terms, minimise
from cscbench.learners.subproblem import Subproblem
from cscbench.steps import counted

_ROWS_AT_ONCE = 1024
_TERMS_AT_ONCE = 2**24  # rows times the subproblems that are solved together

_open: ContextVar["_Latest | None"] = ContextVar("nystroem", default=None)


@dataclass
class Expansions:
    landmarks: Features
    coefficients: Floats  # a row per model, intercept last

    def scores(self, X: Features, members: Ints) -> Floats:
        chosen = self.coefficients[members]
        blocks = (block @ chosen[:, :-1].T for _, block in _kernel_blocks(X, self.landmarks))
        return np.concatenate([*blocks]) + chosen[:, -1]


class Basis:
    """The rows as coordinates, in which the penalty is the squared length."""

    def __init__(self, X: Features, count: int) -> None:
        from sklearn.metrics import euclidean_distances

        drawn = np.random.default_rng(0).permutation(X.shape[0])[:count]
        self.X, self.count, self.landmarks = X, count, X[np.sort(drawn)]
        among = -euclidean_distances(self.landmarks)
        self._means = among.mean(axis=0)
        centred = among - self._means - self._means[:, None] + self._means.mean()
        sizes, axes = np.linalg.eigh(centred)
        is_kept = sizes > max(1e-6 * sizes[-1], 1e-12)
        self._whitening = axes[:, is_kept] / np.sqrt(sizes[is_kept])
        self.coordinates = np.empty((X.shape[0], is_kept.sum()), np.float32)
        single = self._whitening.astype(np.float32)
        for rows, block in _kernel_blocks(X, self.landmarks):
            block -= self._means
            block -= block.mean(axis=1, keepdims=True)  # for precision alone
            self.coordinates[rows] = block.astype(np.float32) @ single
        self.solutions: dict[Any, Floats] = {}

    def expansions(self, solutions: Floats) -> Expansions:
        betas = solutions[:, :-1] @ self._whitening.T
        intercepts = solutions[:, -1] - betas @ self._means
        return Expansions(self.landmarks, np.column_stack([betas, intercepts]))


class _Latest(SharedWork):
    """One basis is kept, since a search fits on one fold until it has tried every C."""

    basis: Basis | None = None


@contextmanager
def _opened() -> Iterator[_Latest]:
    token = _open.set(latest := _open.get() or _Latest())
    try:
        yield latest
    finally:
        _open.reset(token)


class _Nystroem(BaseEstimator):
    def __init__(self, C: float = 1.0, n_landmarks: int = 512) -> None:
        self.C = C
        self.n_landmarks = n_landmarks

    def share_work(self, X: Features) -> AbstractContextManager[SharedWork]:
        return _opened()

    def fit_batch(self, X: Features, subproblems: Sequence[Subproblem]) -> Expansions:
        C = check_number("C", self.C, closed="neither")
        count, work = check_count("n_landmarks", self.n_landmarks, 2), _open.get() or _Latest()
        if work.basis is None or work.basis.X is not X or work.basis.count != count:
            work.basis = None  # before the next one takes as much memory
            work.basis = Basis(X, count)
        basis, solutions = work.basis, list[Floats]()
        at_once = max(1, _TERMS_AT_ONCE // max(X.shape[0], count**2))
        for part in counted([*gen_batches(len(subproblems), at_once)], "batch"):
            group = subproblems[part]
            starts = [basis.solutions.get(each.id) if work.warm else None for each in group]
            terms = [self._terms(each, C) for each in group]
            solutions += [*minimise(basis.coordinates, terms, starts)]
        if work.warm:
            basis.solutions |= zip((each.id for each in subproblems), solutions, strict=True)
        return basis.expansions(np.array(solutions))

    def _terms(self, problem: Subproblem, C: float) -> Terms:
        raise NotImplementedError

    def _fit(self, X: Features, targets: Sequence[Array], weights: Any, sides: Any = None) -> Self:
        rows = np.arange(X.shape[0])
        weights = np.ones(len(rows)) if weights is None else np.asarray(weights, dtype=float)
        problems = [Subproblem((k,), each, weights, rows, sides) for k, each in enumerate(targets)]
        self.expansions_ = self.fit_batch(X, problems)
        return self

    def _scores(self, X: Features) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, accept_sparse="csr", dtype=np.float64)
        scores = self.expansions_.scores(X, np.arange(len(self.expansions_.coefficients)))
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class NystroemClassifier(ClassifierMixin, _Nystroem):
    """The squared hinge loss. Of many classes, each is told from all the others."""

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        self.classes_ = np.unique(y)
        told = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        return self._fit(X, [y == label for label in told], sample_weight)

    def decision_function(self, X: Features) -> Floats:
        return self._scores(X)

    def predict(self, X: Features) -> Array:
        scores = self._scores(X)
        return self.classes_[1 * (scores > 0) if scores.ndim == 1 else scores.argmax(axis=1)]

    def as_regressor(self) -> "NystroemRegressor":
        return NystroemRegressor(self.C, self.n_landmarks)

    def _terms(self, problem: Subproblem, C: float) -> Terms:
        signs = 2.0 * problem.targets - 1
        return Terms.of(problem, C, signs, -signs)


class NystroemRegressor(RegressorMixin, _Nystroem):
    """The squared error or, with ``sides``, only that of one side."""

    def fit(
        self, X: Features, y: Floats, sample_weight: Floats | None = None, sides: Ints | None = None
    ) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, y_numeric=True)
        return self._fit(X, [y], sample_weight, sides)

    def predict(self, X: Features) -> Floats:
        return self._scores(X)

    def _terms(self, problem: Subproblem, C: float) -> Terms:
        sides = np.zeros(len(problem.targets)) if problem.sides is None else problem.sides
        return Terms.of(problem, C, problem.targets, sides)


def _kernel_blocks(X: Features, landmarks: Features) -> Iterator[tuple[slice, Floats]]:
    from sklearn.metrics import euclidean_distances

    squares = (landmarks.power(2) if sparse.issparse(landmarks) else landmarks**2).sum(axis=1)
    for rows in gen_batches(X.shape[0], _ROWS_AT_ONCE):
        block = euclidean_distances(X[rows], landmarks, Y_norm_squared=np.ravel(squares))
        yield rows, np.negative(block, out=block)
