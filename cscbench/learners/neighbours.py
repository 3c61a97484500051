"""Nearest neighbours, whose counts also give the bounds of the imprecise Dirichlet model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.learners.subproblem import Subproblem

PRIOR = 0.5  # rows of each class, so that no probability is 0
_DISTANCES_AT_ONCE = 2**22


@dataclass
class Neighbourhoods:
    """Several questions about one set of rows, which share the distances."""

    X: Features
    n_neighbors: int | None
    yes: Floats  # (rows, questions): each row's weight for that answer; 0 in both if it has none
    no: Floats

    def counts(self, X: Features, members: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """(N, M) weights of yes and of no, among the nearest rows that answer each question."""
        yes, no = self.yes[:, members], self.no[:, members]
        answering, alike = np.unique(yes + no > 0, axis=1, return_inverse=True)
        counts = np.zeros((2, X.shape[0], yes.shape[1]))
        for block, distances in squared_distances(X, self.X):
            for group, rows in enumerate(answering.T):
                near, asked = (
                    1.0 * nearest(distances[:, rows], self.n_neighbors),
                    alike.ravel() == group,
                )
                counts[:, block, asked] = [near @ side[np.ix_(rows, asked)] for side in (yes, no)]
        return counts[0], counts[1]

    def scores(self, X: Features, members: Ints) -> Floats:
        yes, no = self.counts(X, members)
        return np.log((yes + PRIOR) / (no + PRIOR))


@estimator_class
class Neighbours(ClassifierMixin, BaseEstimator):
    """A vote of the ``n_neighbors`` nearest rows, and of any that are as near as the last of them.

    Parameters
    ----------
    n_neighbors : int or None
        None means the square root of the number of rows.

    Attributes
    ----------
    X_ : array of shape (N, features)
        The training rows.
    classes_ : ndarray of shape (K,)
        The classes, sorted.

    Examples
    --------
    >>> Neighbours(2).fit([[0], [1], [5], [6]], ["a", "a", "b", "b"]).predict([[2]]).tolist()
    ['a']
    """

    n_neighbors: int | None = field(default=None, kw_only=False)

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        self.X_ = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        self.classes_, codes = np.unique(y, return_inverse=True)
        weights = np.ones(len(codes)) if sample_weight is None else np.asarray(sample_weight)
        self.votes_ = np.eye(len(self.classes_))[codes] * weights[:, None]
        return self

    def fit_batch(self, X: Features, subproblems: Sequence[Subproblem]) -> Neighbourhoods:
        yes, no = np.zeros((2, X.shape[0], len(subproblems)))
        for column, problem in enumerate(subproblems):
            for side, is_on in ((yes, problem.targets), (no, ~problem.targets)):
                np.add.at(side[:, column], problem.rows, is_on * problem.weights)  # type: ignore[arg-type]
        return Neighbourhoods(X, self.n_neighbors, yes, no)

    def predict_proba(self, X: Features) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        blocks = squared_distances(X, self.X_)
        votes = PRIOR + np.vstack([nearest(d, self.n_neighbors) @ self.votes_ for _, d in blocks])
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Features) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def squared_distances(X: Features, known: Features) -> Iterator[tuple[slice, Floats]]:
    """From some rows of ``X`` at a time, to all the known rows."""
    from sklearn.metrics.pairwise import euclidean_distances

    for block in gen_batches(X.shape[0], max(_DISTANCES_AT_ONCE // known.shape[0], 1)):
        yield block, euclidean_distances(X[block], known, squared=True)


def nearest(distances: Floats, n_neighbors: int | None) -> Array:
    """Ties are all kept, so that neither rounding nor the order of the rows chooses among them.

    >>> nearest(np.array([[1.0, 4, 4, 9]]), 2).tolist()
    [[True, True, True, False]]
    """
    n_rows = distances.shape[1]
    count = round(sqrt(n_rows)) if n_neighbors is None else check_count("n_neighbors", n_neighbors)
    if count >= n_rows:
        return np.ones(distances.shape, dtype=bool)
    radius = np.partition(distances, count - 1, axis=1)[:, [count - 1]]
    return distances <= radius + 1e-9 * (1 + radius)
