"""What PLST, CPLST and FaIE share: linear codes for labels of +-1, and ridge's hat matrix."""

from math import ceil
from numbers import Integral, Real
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from sklearn.utils import check_array

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.errors import InputError, Unsuitable
from cscbench.learners.declaration import estimator_class
from cscbench.learners.linear import LeastSquares, RidgeRegressor
from cscbench.learners.roles import Role
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples
from cscbench.methods.multilabel.regressor import fit_points

# The hat matrix is factored through a dense square of side min(rows, features).
MAX_HAT_SIDE = 10_000


class Encoding(NamedTuple):
    codes: Floats  # (N, M)
    decoder: Floats  # (M, L)
    offset: Floats  # (L,); the labels are near codes @ decoder + offset


@estimator_class
class LinearEmbedding(MultilabelMethod):
    """Regress onto the codes, decode linearly, and predict the labels that come out positive.

    Parameters
    ----------
    estimator : regressor or None
        The base learner. None means the method's own.
    n_components : int or float
        The length of a code: a whole number, or a share of the labels such as 0.5.

    Attributes
    ----------
    decoder_ : ndarray
        The matrix that turns a code into the labels' scores.
    """

    learner_role: ClassVar[Role] = "regressor"

    n_components: float = 0.5

    def _encode(self, learner: Estimator, X: Features, signs: Floats, size: int) -> Encoding:
        raise NotImplementedError

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        signs, size = np.where(examples.Y, 1.0, -1.0), self._size(examples.n_labels)
        codes, self.decoder_, self.offset_ = self._encode(learner, examples.X, signs, size)
        # A label that never varies stays as it is, however far the regressor extrapolates.
        fixed = (signs == signs[0]).all(axis=0)
        self.decoder_[:, fixed], self.offset_[fixed] = 0, signs[0, fixed]
        self.regressor_ = fit_points(learner, examples.X, codes, examples.seed)

    def _predict(self, X: Features) -> Array:
        return self.regressor_.predict(X) @ self.decoder_ + self.offset_ > 0

    def _size(self, n_labels: int) -> int:
        given = self.n_components
        if isinstance(given, Integral) and int(given) >= 1:
            return min(int(given), n_labels)
        if isinstance(given, Real) and 0 < float(given) <= 1:
            return ceil(round(float(given) * n_labels, 9))
        raise InputError(
            f"n_components must be a positive whole number, or a share in (0, 1]; got {given!r}"
        )


def top_eigenvectors(matrix: Floats, count: int) -> Floats:
    """Columns for a symmetric matrix's largest eigenvalues, largest first, with settled signs."""
    vectors = eigh(matrix, subset_by_index=(len(matrix) - count, len(matrix) - 1))[1][:, ::-1]
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])


def hat_factor(learner: Estimator, X: Features) -> Floats:
    """F such that H = F F' maps targets to the fitted values of ridge with an intercept."""
    if hasattr(X, "iloc"):
        X = check_array(X, dtype=float)
    if isinstance(learner, LeastSquares):
        X = learner.scaled(X).rows
    n_rows, n_features = X.shape
    if min(X.shape) > MAX_HAT_SIDE:
        raise Unsuitable(
            f"the hat matrix needs at most {MAX_HAT_SIDE:,} rows or features; try plst"
        )
    if not sparse.issparse(X):
        X = X - X.mean(axis=0)
    mean = np.asarray(X.mean(axis=0)).ravel()  # sparse features are centred in the products
    if n_features < n_rows:
        values, vectors = _spectrum(_dense(X.T @ X) - n_rows * np.outer(mean, mean))
        directions = X @ vectors - mean @ vectors
    else:
        shift = X @ mean
        values, vectors = _spectrum(_dense(X @ X.T) - shift - shift[:, None] + mean @ mean)
        directions = vectors * np.sqrt(values)
    directions /= np.sqrt(values + _penalty(learner))
    return np.column_stack([directions, np.full(n_rows, n_rows**-0.5)])


def _penalty(learner: Estimator) -> float:
    """The learner's own, if it is a form of ridge regression."""
    from sklearn.linear_model import LinearRegression, Ridge

    if isinstance(learner, Ridge | RidgeRegressor):
        return float(learner.get_params()["alpha"])
    if isinstance(learner, LeastSquares):
        return 1 / learner.C
    return 0.0 if isinstance(learner, LinearRegression) else 1.0


def _spectrum(gram: Floats) -> tuple[Floats, Floats]:
    values, vectors = eigh(gram, driver="evd")
    kept = values > max(values[-1], 0) * len(values) * np.finfo(float).eps
    return values[kept], vectors[:, kept]


def _dense(matrix: Features) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix
