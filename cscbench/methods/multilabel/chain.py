"""A chain of classifiers, and the distribution that it defines over label vectors:

q(y | x) = q_1(y_1 | x) q_2(y_2 | x, y_1) ... q_L(y_L | x, y_1, ..., y_L-1)

A fitted chain gives the empty vector much probability, even if no training row is empty. It can
therefore be conditioned on a label: q(y | x) / (1 - q(empty | x)) for every other vector.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.errors import InputError
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multilabel.examples import Examples
from cscbench.methods.multilabel.links import Answers, Link, fit_link
from cscbench.methods.multilabel.walking import walk
from cscbench.steps import counted

_NEXT_TO_NOTHING = 1e-200


@dataclass
class Chain:
    """Label vectors go in and out in the order of Y's columns, whatever the chain's own."""

    order: Ints  # the column that each link predicts
    links: list[Link]
    # If it is conditioned on a label: how many training rows have their first 1 at each link.
    first_counts: Ints | None = None

    def conditioned(self, Y: Array) -> "Chain":
        """The chain given that some label is on, as it is in every row of ``Y``."""
        firsts = Y[:, self.order].argmax(axis=1)
        return replace(self, first_counts=np.bincount(firsts, minlength=len(self.links)))

    def predict(self, X: Features) -> Array:
        """(N, L): each link decides, given the decisions before it."""
        return self._walk(self._answers(X), np.arange(X.shape[0]))

    def margins_alone(self, X: Features) -> Floats:
        """(N, L): each link's confidence in a 1 when all the labels before it are 0."""
        pairs = zip(self._answers(X), self._all_zero(X.shape[0]), strict=True)
        margins = np.column_stack([link.margins(*asked) for link, asked in pairs])
        return margins[:, self.order.argsort()]

    def sample(self, X: Features, draws: Floats) -> Array:
        """(N, S, L) samples from q, one for each row of the (S, L) uniform ``draws``."""
        answers, rows = self._answers(X), np.repeat(np.arange(X.shape[0]), len(draws))
        firsts = None
        if (openings := self._openings(answers, X.shape[0])) is not None:
            firsts = (openings[:, None] > draws).argmax(axis=2).ravel()
        return self._walk(answers, rows, draws, firsts).reshape(X.shape[0], *draws.shape)

    def beam(self, X: Features, width: int) -> Array:
        """(N, B, L): the vectors left by keeping the ``width`` likeliest prefixes at each link."""
        n_rows = X.shape[0]
        paths, log_q = np.empty((n_rows, 1, 0), dtype=bool), np.zeros((n_rows, 1))
        for step in self._steps(X):
            # Child 2 b + bit extends path b, so that a tie goes to the 0.
            children = (log_q[..., None] + step(paths)).reshape(n_rows, -1)
            kept = np.argsort(-children, axis=1, kind="stable")[:, :width]
            parents = paths[np.arange(n_rows)[:, None], kept // 2]
            paths = np.concatenate([parents, kept[..., None] % 2 == 1], axis=2)
            log_q = np.take_along_axis(children, kept, axis=1)
        return paths[..., self.order.argsort()]

    def log_probability(self, X: Features, vectors: Array) -> Floats:
        """(N, M) values of log q, for (N, M, L) vectors."""
        paths, log_q = vectors[..., self.order], np.zeros(vectors.shape[:2])
        for position, step in enumerate(self._steps(X)):
            both = step(paths[..., :position])
            log_q += np.where(paths[..., position], both[..., 1], both[..., 0])
        return log_q

    def joint(self, X: Features) -> Floats:
        """(N, 2^L) values of q, for the rows of ``all_vectors``."""
        n_rows, n_labels = X.shape[0], len(self.links)
        log_q = np.zeros((n_rows, 1))
        for position, step in enumerate(self._steps(X)):
            prefixes = np.broadcast_to(all_vectors(position), (n_rows, 2**position, position))
            log_q = (log_q[..., None] + step(prefixes)).reshape(n_rows, -1)
        as_numbers = all_vectors(n_labels)[:, self.order] @ 2 ** np.arange(n_labels)[::-1]
        return np.exp(log_q[:, as_numbers])

    def _answers(self, X: Features) -> list[Answers]:
        return [link.on(X) for link in self.links]

    def _steps(self, X: Features) -> Iterator[partial[Floats]]:
        """For each link, ``_log_probabilities`` as a function of the prefixes."""
        answers = self._answers(X)
        openings = self._openings(answers, X.shape[0])
        for position, link in enumerate(answers):
            opening = None if openings is None else openings[:, [position]]
            yield partial(_log_probabilities, link, opening)

    def _openings(self, answers: list[Answers], n_rows: int) -> Floats | None:
        """(N, L): each link's probability of a 1 after only zeros, given that a 1 must come.

        Conditioning changes no other probability along the chain.
        """
        if self.first_counts is None:
            return None
        pairs = zip(answers, self._all_zero(n_rows), strict=True)
        first = np.column_stack([link.probabilities(*asked) for link, asked in pairs])
        first[:, 1:] *= (1 - first[:, :-1]).cumprod(axis=1)
        first += _NEXT_TO_NOTHING * self.first_counts  # trees can be sure that there is no label
        here_or_later = first[:, ::-1].cumsum(axis=1)[:, ::-1]
        return np.divide(first, here_or_later, out=np.zeros_like(first), where=first > 0)

    def _all_zero(self, n_rows: int) -> Iterator[tuple[Ints, Array]]:
        """For each link, every row with a prefix of zeros."""
        for position in range(len(self.links)):
            yield np.arange(n_rows), np.zeros((n_rows, position), dtype=bool)

    def _walk(
        self,
        answers: list[Answers],
        rows: Ints,
        draws: Floats | None = None,
        firsts: Ints | None = None,
    ) -> Array:
        nothing = np.empty((len(rows), 0), dtype=bool)
        return walk(answers, rows, nothing, draws, firsts)[:, self.order.argsort()]


def fit_chain(
    learner: Estimator, examples: Examples, order: Ints, number: int = 0, rows: Ints | None = None
) -> Chain:
    """Train each link on the true labels before it. ``number`` tells an ensemble's chains apart."""
    paths = (examples.Y if rows is None else examples.Y[rows])[:, order]
    links = []
    for position, bits in enumerate(counted(paths.T, "label")):
        problem = Subproblem(("chain", number, position), bits, rows=rows)
        links.append(fit_link(learner, examples.X, problem, paths[:, :position], examples.seed))
    return Chain(order, links)


def label_order(order: Any, examples: Examples) -> Ints:
    """Read ``order=``: None for the columns' order, ``"random"``, or a permutation of them."""
    columns = np.arange(examples.n_labels)
    if order is None:
        return columns
    if isinstance(order, str) and order == "random":
        return examples.rng("order").permutation(columns)
    given = np.asarray(order)
    if given.ndim != 1 or given.dtype.kind not in "iu" or sorted(given) != list(columns):
        raise InputError(
            f"order must be None, 'random', or each of 0 to {columns[-1]} once; got {order!r}"
        )
    return given.astype(np.intp)


def all_vectors(n_labels: int) -> Array:
    """The 2^L label vectors, counting in binary.

    >>> all_vectors(2).astype(int).tolist()
    [[0, 0], [0, 1], [1, 0], [1, 1]]
    """
    return np.arange(2**n_labels)[:, None] >> np.arange(n_labels)[::-1] & 1 == 1


def _log_probabilities(link: Answers, opening: Floats | None, prefixes: Array) -> Floats:
    """(N, M, 2): of a 0 and of a 1, after each of a row's M prefixes."""
    n_rows, per_row, length = prefixes.shape
    rows = np.repeat(np.arange(n_rows), per_row)
    of_one = link.probabilities(rows, prefixes.reshape(len(rows), length)).reshape(n_rows, per_row)
    if opening is not None:
        of_one = np.where(prefixes.any(axis=2), of_one, opening)
    with np.errstate(divide="ignore"):
        return np.log(np.stack([1 - of_one, of_one], axis=2))
