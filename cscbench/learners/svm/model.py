"""Fitted kernel machines."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from cscbench.arrays import Features, Floats, Ints
from cscbench.learners.svm.rows import canonical
from cscbench.learners.svm.workspace import known_scores

if TYPE_CHECKING:
    from cscbench.learners.svm.engine import Solution

_BLOCK = 2**20  # kernel values held at once while predicting


@dataclass(eq=False)
class Machines:
    """Kernel machines over one set of support vectors.

    Machine ``m`` owns the entries ``starts[m]:starts[m + 1]`` of ``coef``, and ``support`` gives
    the row of ``vectors`` that each entry weighs.
    """

    kernel: str
    gamma: float
    vectors: Features
    starts: Ints
    support: Ints
    coef: Floats
    intercepts: Floats
    steps: Ints

    @classmethod
    def of(
        cls, solutions: Sequence["Solution"], points: Features, kernel: str, gamma: float
    ) -> Self:
        support = np.concatenate([solution.support for solution in solutions])
        used = np.zeros(points.shape[0], dtype=bool)
        used[support] = True
        return cls(
            kernel,
            gamma,
            vectors=points[used.nonzero()[0]],
            starts=np.array([0, *accumulate(len(solution.coef) for solution in solutions)]),
            support=(used.cumsum() - 1)[support],
            coef=np.concatenate([solution.coef for solution in solutions]),
            intercepts=np.array([solution.intercept for solution in solutions]),
            steps=np.array([solution.steps for solution in solutions]),
        )

    def scores(self, X: Features, members: Ints) -> Floats:
        """The output of each of the machines ``members``, with shape (N, len(members))."""
        X = canonical(X)
        scores = known_scores(self, X, members)
        if scores is None:
            scores = self._expand(X, members)
        return scores + self.intercepts[members]

    def check_arrays(self) -> None:
        """Compiled code reads them, and checks no index."""
        count = len(self.intercepts)
        if not (
            self.vectors.ndim == 2
            and self.starts.shape == (count + 1,)
            and self.support.shape == self.coef.shape == (self.starts[-1],)
            and self.starts[0] == 0
            and (self.starts[1:] >= self.starts[:-1]).all()
            and ((self.support >= 0) & (self.support < self.vectors.shape[0])).all()
        ):
            raise ValueError("the arrays of its kernel machines do not fit together")

    def _expand(self, X: Features, members: Ints) -> Floats:
        from cscbench.learners.svm.gram import as_matrix, fill_rows, kernel_on

        if X.shape[1] != self.vectors.shape[1]:
            raise ValueError(f"the rows have {X.shape[1]} features, not {self.vectors.shape[1]}")
        shape = (len(self.intercepts), self.vectors.shape[0])
        coef = sparse.csr_array((self.coef, self.support, self.starts), shape)
        vectors = self.vectors
        if not np.array_equal(members, range(shape[0])):
            used = np.unique((coef := coef[members]).indices)
            coef, vectors = coef[:, used], vectors[used]
        if sparse.issparse(X) and not sparse.issparse(vectors):
            vectors = sparse.csr_array(vectors)
        elif sparse.issparse(vectors):
            X = sparse.csr_array(X)
        kernel, queries = kernel_on(vectors, self.kernel, self.gamma), as_matrix(X)
        scores = np.empty((X.shape[0], len(members)))
        height = max(1, _BLOCK // max(1, coef.shape[1]))
        for first in range(0, len(scores), height):
            block = np.empty((min(height, len(scores) - first), coef.shape[1]), np.float32)
            fill_rows(kernel, queries, first, block)
            scores[first : first + height] = (coef @ block.T).T
        return scores
