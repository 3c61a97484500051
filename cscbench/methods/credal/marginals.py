"""Multilabel decisions from bounds on each label's probability (Destercke 2015).

Under the Hamming and the ranking cost, the difference between two answers' expected costs depends
on the marginal probabilities alone. So 2 L bounds give an outer approximation of the maximal
answers, of which there could be 2^L or L!.
"""

from itertools import permutations
from typing import Any, Self

import numpy as np
from scipy.special import expit

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.arguments import TOLERANCE
from cscbench.costs.cautious_scores import UNDECIDED
from cscbench.errors import InputError
from cscbench.methods.credal.sets import CredalSet
from cscbench.methods.credal.sets.checks import numbers, ordered, probabilities
from cscbench.methods.multilabel.chain import all_vectors

# The most labels for which all vectors, and all rankings, are compared.
MOST_FOR_VECTORS = 10
MOST_FOR_RANKINGS = 6


class MarginalBounds:
    """Bounds on P(label = 1), each (N, L), or (L,) for N = 1. Results always have the axis of N.

    >>> bounds = MarginalBounds([0.6, 0.4, 0.1], [0.9, 0.7, 0.3])
    >>> bounds.partial_vectors()
    array([[ 1, -1,  0]])
    >>> np.argwhere(bounds.interval_orders()[0]).tolist()
    [[0, 2], [1, 2]]
    """

    def __init__(self, lower: Any, upper: Any) -> None:
        self.lower, self.upper = ordered(
            probabilities("lower", lower), probabilities("upper", upper)
        )
        self.members: Floats | None = None
        # The bounds on a scale that keeps their order, with 0 for a probability of 1/2.
        self._centred = self.lower - 0.5, self.upper - 0.5

    @classmethod
    def of_log_odds(cls, lower: Any, upper: Any) -> Self:
        """From bounds on log(p / (1 - p)), which tell apart probabilities very near to 0 or 1."""
        low, high = ordered(
            numbers("lower", lower, dimensions=(1, 2), finite=False),
            numbers("upper", upper, dimensions=(1, 2), finite=False),
        )
        bounds, both = cls(expit(low), expit(high)), np.stack([low, high])
        certain = 1 + np.abs(both).max(initial=0, where=np.isfinite(both))
        bounds._centred = low.clip(-certain, certain), high.clip(-certain, certain)
        return bounds

    @classmethod
    def of_members(cls, members: Any) -> Self:
        """From an ensemble's (N, M, L) estimates, whose mixtures are all that is possible."""
        given = probabilities("members", members, dimensions=(3,))
        bounds = cls(given.min(axis=1), given.max(axis=1))
        bounds.members = given
        return bounds

    @classmethod
    def of_joint(cls, joint: CredalSet) -> Self:
        """The bounds alone, of a credal set whose classes are the vectors, counting in binary."""
        n_labels = joint.n_classes.bit_length() - 1
        if joint.n_classes != 2**n_labels:
            raise InputError(f"a set over label vectors has 2^L classes, not {joint.n_classes}.")
        labels = all_vectors(n_labels)
        return cls(joint.lower_expectation(labels), joint.upper_expectation(labels))

    def partial_vectors(self) -> Ints:
        """1 or 0 where the bounds are on one side of 1/2, and otherwise ``UNDECIDED``, or -1."""
        on, off = 2 * self.lower - 1 > TOLERANCE, 1 - 2 * self.upper > TOLERANCE
        return np.select([on, off], [1, 0], UNDECIDED)

    def interval_orders(self) -> Array:
        """(N, L, L): label i comes before label j if its lower bound is above j's upper bound."""
        low, high = self._centred
        return low[:, :, None] - high[:, None, :] > TOLERANCE

    def minimax_vectors(self) -> Array:
        """The vector whose highest expected Hamming cost within the bounds is least."""
        return np.add(*self._centred) > TOLERANCE

    def maximal_vectors(self) -> tuple[Ints, Array]:
        """All (2^L, L) vectors, and (N, 2^L) booleans: which are maximal under the Hamming cost."""
        vectors = all_vectors(self._n_labels_up_to(MOST_FOR_VECTORS, "vectors")).astype(int)
        return vectors, self._maximal(1 - 2 * vectors, vectors.sum(axis=1), self.lower, self.upper)

    def maximal_rankings(self) -> tuple[Ints, Array]:
        """All (L!, L) rankings, best label first, and which are maximal under the ranking cost."""
        labels = range(self._n_labels_up_to(MOST_FOR_RANKINGS, "rankings"))
        rankings = np.array(list(permutations(labels)))
        # A ranking costs the sum of the relevant labels' places, less a term that none can change.
        # Which are maximal within independent bounds depends on the order of those bounds alone.
        places = rankings.argsort(axis=1)
        return rankings, self._maximal(places, np.zeros(len(rankings)), *self._centred)

    def _maximal(self, slopes: Array, constants: Array, lower: Floats, upper: Floats) -> Array:
        """Among answers that cost ``constants + slopes @ y``."""
        slopes = slopes.astype(float)
        kept = np.ones((len(self.lower), len(slopes)), dtype=bool)
        for row, alive in enumerate(kept):
            # Dominance is transitive, so only survivors need be rivals. Strong ones go first.
            midway = constants + slopes @ (lower[row] + upper[row]) / 2
            for rival in midway.argsort():
                if alive[rival]:
                    excess = self._least(row, slopes[alive] - slopes[rival], lower, upper)
                    alive[alive.copy()] = (
                        excess + (constants[alive] - constants[rival]) <= TOLERANCE
                    )
        return kept

    def _least(self, row: int, slopes: Floats, lower: Floats, upper: Floats) -> Floats:
        if self.members is not None:
            return (self.members[row] @ slopes.T).min(axis=0)
        return np.maximum(slopes, 0) @ lower[row] + np.minimum(slopes, 0) @ upper[row]

    def _n_labels_up_to(self, most: int, answers: str) -> int:
        n_labels = self.lower.shape[1]
        if n_labels > most:
            raise InputError(
                f"the exact maximal {answers} are found for up to {most} labels, and there are "
                f"{n_labels}. Use the outer approximation, which holds them all."
            )
        return n_labels
