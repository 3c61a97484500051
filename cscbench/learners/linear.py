"""Linear learners, kept as their coefficients."""

import inspect
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, validate_data

from cscbench.arrays import Array, Estimator, Features, Floats, Ints, take_rows
from cscbench.learners.borrowed import Borrowed, checked_rows, highest, probabilities_of
from cscbench.learners.newton import Design, fit_logistic
from cscbench.learners.parameters import check_choice, check_number, check_switch
from cscbench.learners.scaling import Scaled
from cscbench.learners.sharing import SharedWork
from cscbench.learners.subproblem import Subproblem
from cscbench.steps import counted

# With three classes or more, L-BFGS is quicker than Newton's method beyond so many coefficients.
MOST_NEWTON_COEFFICIENTS = 300

_open: ContextVar["_Path | None"] = ContextVar("linear", default=None)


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


class _Path(SharedWork):
    """A search fits on one fold while C rises. So the latest rows and solutions are kept."""

    def __init__(self) -> None:
        self._scaled: tuple[Features, Floats, Scaled] | None = None
        self._solutions: dict[Hashable, tuple[float, Floats]] = {}

    def standardised(self, X: Features, weights: Floats) -> Scaled:
        last = self._scaled
        if last is None or last[0] is not X or not np.array_equal(last[1], weights):
            last = self._scaled = None  # before the next rows take as much memory
            last = self._scaled = X, weights, Scaled.standardised(X, weights)
        return last[2]

    def start(self, name: Hashable, C: float) -> Floats | None:
        earlier_C, solution = self._solutions.get(name, (np.inf, None))
        return solution if self.warm and earlier_C <= C else None

    def remember(self, name: Hashable, C: float, solution: Floats) -> Floats:
        if self.warm:
            self._solutions[name] = C, solution
        return solution


def _path() -> _Path:
    return _open.get() or _Path()


@contextmanager
def _opened() -> Iterator[_Path]:
    token = _open.set(path := _path())
    try:
        yield path
    finally:
        _open.reset(token)


class _WithC(BaseEstimator):
    """Minimises ||w||^2 / 2 + C * (the weighted sum of the losses), as the SVM does.

    With ``standardise``, w is that of the standardised columns. ``coef_`` is in the data's units.
    """

    def __init__(self, C: float = 1.0, standardise: bool = True) -> None:
        self.C = C
        self.standardise = standardise

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        raise NotImplementedError

    def share_work(self, X: Features) -> AbstractContextManager[SharedWork]:
        return _opened()

    def scaled(self, X: Features, weights: Floats | None = None) -> Scaled:
        """The rows as the penalty sees them."""
        if not check_switch("standardise", self.standardise):
            return Scaled.as_given(X)
        return _path().standardised(X, np.ones(X.shape[0]) if weights is None else weights)

    def fit_subproblem(self, X: Features, problem: Subproblem) -> Self:
        """If it has all the rows they are not copied, so that their scaling is found again."""
        assert problem.rows is not None
        assert problem.weights is not None
        if not np.array_equal(problem.rows, np.arange(X.shape[0])):
            X = take_rows(X, problem.rows)
        is_weighted = (problem.weights != 1).any()
        return self.fit(X, problem.targets, problem.weights if is_weighted else None)

    def _checked(self, X: Any, y: Any, weights: Any, **checks: Any) -> tuple[Features, Array, Any]:
        check_number("C", self.C, closed="neither")
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, **checks)
        if weights is not None:
            weights = check_array(weights, ensure_2d=False, dtype=float, ensure_non_negative=True)
            check_consistent_length(y, weights)
            if weights.ndim > 1 or not weights.any():
                raise ValueError("sample_weight must be one number for each row, not all zero")
        return X, y, weights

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
    """``solver="lbfgs"`` makes ``fit`` use scikit-learn's default solver, whatever the data.

    The two-class subproblems of a reduction are always solved by Newton's method.
    """

    def __init__(self, C: float = 1.0, standardise: bool = True, solver: str = "auto") -> None:
        super().__init__(C, standardise)
        self.solver = solver

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        X, y, weights = self._checked(X, y, sample_weight)
        check_classification_targets(y)
        check_choice("solver", self.solver, ("auto", "lbfgs"))
        self.classes_, codes = np.unique(y, return_inverse=True)
        if np.count_nonzero(np.bincount(codes, weights)) < 2:
            raise ValueError("logistic regression needs two classes, and has only one class")
        if len(self.classes_) == 2 and self.solver == "auto":
            weights = np.ones(len(y)) if weights is None else weights
            problem = Subproblem(("classes",), codes == 1, weights, np.arange(len(y)))
            solution = self._solved(self.scaled(X, weights), problem)[None]
        else:
            solution = self._by_scikit_learn(X, codes, weights)
        self.coef_, self.intercept_ = solution[:, :-1].copy(), solution[:, -1].copy()
        return self

    def fit_batch(self, X: Features, subproblems: Sequence[Subproblem]) -> Hyperplanes:
        # One scale serves them all, since a model also answers for rows that it did not see.
        scaled = self.scaled(X, _mean_weights(subproblems, X.shape[0]))
        solutions = [self._solved(scaled, each) for each in counted(subproblems, "model")]
        return Hyperplanes(np.array(solutions))

    def log_odds(
        self, X: Features, problem: Subproblem, extra: Array | None, start: Floats | None = None
    ) -> Floats:
        """The coefficients of [X[rows], extra, 1] for a cleaned two-class problem."""
        # A chain's links weigh the same rows in many ways, and share one scale.
        return self._by_newton(self.scaled(X), problem, extra, start)

    def _solved(self, scaled: Scaled, problem: Subproblem) -> Floats:
        path, name = _path(), (problem.id, len(scaled.spreads))
        solution = self._by_newton(scaled, problem, None, path.start(name, self.C))
        return path.remember(name, self.C, solution)

    def _by_newton(
        self,
        scaled: Scaled,
        problem: Subproblem,
        extra: Array | None,
        start: Floats | None,
    ) -> Floats:
        assert problem.rows is not None
        assert problem.weights is not None
        prices = check_number("C", self.C, closed="neither") * problem.weights
        if start is not None:
            start = scaled.in_scaled_units(start)
        design = Design(scaled.compact, problem.rows, extra)
        return scaled.in_own_units(fit_logistic(design, problem.targets, prices, start))

    def _by_scikit_learn(self, X: Features, codes: Ints, weights: Floats | None) -> Floats:
        from sklearn.linear_model import LogisticRegression

        # scikit-learn 1.10 replaces C by alpha = 1 / C.
        takes_alpha = "alpha" in inspect.signature(LogisticRegression).parameters
        penalty = {"alpha": 1 / self.C} if takes_alpha else {"C": self.C}
        model = LogisticRegression(**penalty, max_iter=2000)
        scaled, path = self.scaled(X, weights), _path()
        shape = len(self.classes_), X.shape[1] + 1
        if self.solver == "auto" and np.prod(shape) <= MOST_NEWTON_COEFFICIENTS:
            # L-BFGS stops too early for its start not to matter, so only this one starts warm.
            model.set_params(solver="newton-cholesky", tol=1e-8, warm_start=True)
            if (start := path.start(shape, self.C)) is not None:
                start = scaled.in_scaled_units(start)
                model.coef_, model.intercept_ = start[:, :-1], start[:, -1]
        model.fit(scaled.rows, codes, weights)
        solution = scaled.in_own_units(np.column_stack([model.coef_, model.intercept_]))
        return path.remember(shape, self.C, solution)

    def predict_proba(self, X: Features) -> Floats:
        return probabilities_of(self.decision_function(X))

    def as_regressor(self) -> "LeastSquares":
        return LeastSquares(self.C, self.standardise)


def _mean_weights(subproblems: Sequence[Subproblem], n_rows: int) -> Floats:
    total = np.zeros(n_rows)
    for problem in subproblems:
        assert problem.rows is not None
        total += np.bincount(problem.rows, problem.weights, n_rows)
    return total / len(subproblems)


class LeastSquares(_LinearRegressor, RegressorMixin, _WithC):
    """Ridge regression, with half the squared error as its loss."""

    def fit(self, X: Features, y: Floats, sample_weight: Floats | None = None) -> Self:
        from sklearn.linear_model import Ridge

        X, y, weights = self._checked(X, y, sample_weight, multi_output=True, y_numeric=True)
        scaled = self.scaled(X, weights)
        fitted = Ridge(alpha=1 / self.C).fit(scaled.rows, y, weights)
        self.coef_ = fitted.coef_ / scaled.spreads
        self.intercept_ = fitted.intercept_ - self.coef_ @ scaled.shifts
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
