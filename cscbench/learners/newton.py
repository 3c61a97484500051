"""Two-class logistic regression by Newton's method, for reductions that need thousands of fits.

    minimise  ||w||^2 / 2 + sum_i price_i log(1 + exp(-sign_i (w . z_i + b)))

The optimum is scikit-learn's. A row z_i is a row of X followed by extra columns, and a row of X
that many examples share is stored, and multiplied, once.
"""

import warnings
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from cscbench.arrays import Array, Features, Floats, Ints

TOLERANCE = 1e-8  # stop when a step promises less than this share of the objective
MAX_STEPS = 200
MAX_FACTORED_WIDTH = 500  # wider Hessians are never formed
# A factored Hessian is kept for as long as each step cuts the promised gain by this ratio.
_GOOD_PROGRESS = 0.05
_DENSE_SHARE = 0.1


class Design:
    """The matrix [X[rows], extra, 1], which is never built."""

    def __init__(self, X: Features, rows: Ints, extra: Array | None = None) -> None:
        used = np.bincount(rows, minlength=X.shape[0]) > 0
        if 2 * used.sum() < len(used):
            X, rows = X[used.nonzero()[0]], (used.cumsum() - 1)[rows]
        extra = np.empty((len(rows), 0), dtype=bool) if extra is None else extra
        tail = np.column_stack([extra, np.ones(len(rows), dtype=bool)])
        self.width = X.shape[1] + tail.shape[1]
        keep_sparse = sparse.issparse(X) and self.width > MAX_FACTORED_WIDTH
        self.X, self.rows = X, rows
        self.tail: Features = (sparse.csr_array(tail) if keep_sparse else tail).astype(float)
        self._X_t, self._tail_t = self.X.T, self.tail.T

    def times(self, coefficients: Floats) -> Floats:
        split = self.X.shape[1]
        return (self.X @ coefficients[:split])[self.rows] + self.tail @ coefficients[split:]

    def transposed_times(self, values: Floats) -> Floats:
        return np.concatenate([self._X_t @ self._by_row(values), self._tail_t @ values])

    def gram(self, weights: Floats) -> Floats:
        """Z' diag(weights) Z."""
        n_rows, n_examples = self.X.shape[0], len(self.rows)
        adder = sparse.csc_array(
            (weights, self.rows, np.arange(n_examples + 1)), shape=(n_rows, n_examples)
        )
        corner = self._X_t @ (adder @ self.tail)
        head = self._head_gram(self._by_row(weights))
        return np.block([[head, corner], [corner.T, _weighted_gram(self.tail, weights)]])

    def _head_gram(self, weights: Floats) -> Floats:
        if not sparse.issparse(self.X):
            return _weighted_gram(self.X, weights)
        places, full, rest = self._by_density
        corner = rest.T @ (full * weights[:, None])
        blocks = [
            [_weighted_gram(full, weights), corner.T],
            [corner, _weighted_gram(rest, weights)],
        ]
        return np.block(blocks)[np.ix_(places, places)]

    @cached_property
    def _by_density(self) -> tuple[Ints, Floats, Features]:
        """A few well-filled columns take most of a sparse product's time. They are made dense."""
        X = sparse.csr_array(self.X)
        is_full = np.bincount(X.indices, minlength=X.shape[1]) > _DENSE_SHARE * X.shape[0]
        places = np.argsort(~is_full, kind="stable").argsort()
        return places, X[:, is_full].toarray(), X[:, ~is_full]

    def gram_diagonal(self, weights: Floats) -> Floats:
        head, tail = self._squares
        return np.concatenate([head @ self._by_row(weights), tail @ weights])

    @cached_property
    def _squares(self) -> tuple[Features, Features]:
        return _squared(self._X_t), _squared(self._tail_t)

    def _by_row(self, values: Floats) -> Array:
        return np.bincount(self.rows, values, minlength=self.X.shape[0])


def fit_logistic(design: Design, targets: Array, prices: Floats, start: Floats | None) -> Floats:
    """The optimal coefficients, intercept last. Both classes must have a positive price."""
    signs = np.where(targets, 1.0, -1.0)
    penalised = np.append(np.ones(design.width - 1), 0.0)

    def objective(coefficients: Floats, margins: Floats) -> float:
        losses = np.log1p(np.exp(-np.abs(margins))) + np.maximum(-signs * margins, 0)
        return float(coefficients[:-1] @ coefficients[:-1] / 2 + prices @ losses)

    coefficients, margins, value = _better_start(design, signs, prices, start, objective)
    solve, gain, last_gain = None, np.inf, np.inf
    for _ in range(MAX_STEPS):
        misfit = expit(-signs * margins)
        gradient = penalised * coefficients - design.transposed_times(prices * signs * misfit)
        curvature = prices * np.maximum(misfit * (1 - misfit), 1e-12)
        if solve is None or gain >= _GOOD_PROGRESS * last_gain:
            solve = _factored(design, curvature, penalised)
        step = -(solve or _iterative(design, curvature, penalised))(gradient)
        last_gain, gain = gain, float(-gradient @ step)
        if gain <= TOLERANCE * value:
            return coefficients + step

        shift, length = design.times(step), 1.0
        while (
            trial := objective(coefficients + length * step, margins + length * shift)
        ) > value - 1e-4 * length * gain and length > 1e-12:
            length /= 2
        coefficients, margins, value = coefficients + length * step, margins + length * shift, trial
    warnings.warn(
        "logistic regression stopped short of its optimum. Scale the features, or lower C.",
        ConvergenceWarning,
        stacklevel=2,
    )
    return coefficients


def _better_start(
    design: Design,
    signs: Floats,
    prices: Floats,
    start: Floats | None,
    objective: Callable[[Floats, Floats], float],
) -> tuple[Floats, Floats, float]:
    """The given start or the best constant model, with its margins and its objective."""
    constant = np.zeros(design.width)
    constant[-1] = np.log(prices[signs > 0].sum() / prices[signs < 0].sum())
    starts = [(constant, np.full(len(signs), constant[-1]))]
    if start is not None and np.isfinite(start).all():
        starts.append((start, design.times(start)))
    return min(((*pair, objective(*pair)) for pair in starts), key=lambda triple: triple[2])


def _factored(
    design: Design, curvature: Floats, penalised: Floats
) -> Callable[[Floats], Floats] | None:
    """Division by the Hessian; None if that is too wide, or singular to working precision."""
    if design.width > MAX_FACTORED_WIDTH:
        return None
    hessian = design.gram(curvature)
    hessian[np.diag_indices_from(hessian)] += penalised
    try:
        factor = cho_factor(hessian.T, lower=True, overwrite_a=True, check_finite=False)
    except LinAlgError:
        return None
    return lambda gradient: cho_solve(factor, gradient, check_finite=False)


def _iterative(design: Design, curvature: Floats, penalised: Floats) -> Callable[[Floats], Floats]:
    """Rough division by the Hessian, by preconditioned conjugate gradients."""

    def hessian_times(vector: Floats) -> Floats:
        return penalised * vector + design.transposed_times(curvature * design.times(vector))

    # The preconditioner centres and scales the columns, which parts them from the intercept.
    total = curvature.sum()
    means = penalised * design.transposed_times(curvature) / total
    diagonal = penalised + np.maximum(design.gram_diagonal(curvature) - total * means**2, 0)

    def precondition(vector: Floats) -> Floats:
        scaled = (vector - means * vector[-1]) / diagonal
        scaled[-1] -= means @ scaled
        return scaled

    shape = (design.width, design.width)
    hessian = LinearOperator(shape, hessian_times, dtype=float)
    scaling = LinearOperator(shape, precondition, dtype=float)
    return lambda gradient: cg(hessian, gradient, rtol=0.1, maxiter=500, M=scaling)[0]


def _weighted_gram(matrix: Features, weights: Floats) -> Floats:
    if sparse.issparse(matrix):
        return (matrix.T @ (sparse.diags_array(weights) @ matrix)).toarray()
    scaled = matrix * np.sqrt(weights)[:, None]
    return scaled.T @ scaled


def _squared(matrix: Features) -> Features:
    return matrix.power(2) if sparse.issparse(matrix) else np.square(matrix)
