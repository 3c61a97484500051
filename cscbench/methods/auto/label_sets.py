"""From each label's probability to a distribution over label vectors, and on to a decision.

The distribution mixes two parts. The vectors seen in training carry what the labels have to do with
each other. Independent draws stand for the vectors not seen yet, and their share is that of the
training rows whose vector is unique (Good 1953). If every training row has a label, the mixture is
conditioned on there being one.
"""

import numpy as np
from scipy.special import expit, logit, softmax

from cscbench.arrays import Array, Floats
from cscbench.costs.cheapest import cheapest
from cscbench.costs.criteria import Criterion
from cscbench.methods.auto.blend import Blend
from cscbench.methods.multilabel.examples import LabelSets
from cscbench.methods.multilabel.inference import exact_rule, f1_rule, subset_rule

MAX_SEEN = 500  # the commonest training vectors
MAX_BLENDED_ROWS = 4000
N_LIKELIEST = 64  # of those, for one row
N_DRAWS = 256
MAX_PREDICTED = 64  # labels under F1, unless the vectors have over half as many
N_CANDIDATES = 32  # the likeliest vectors are tried where a criterion has no exact rule


class Scenarios:
    """``logits`` are out-of-fold ones for the rows ``estimated`` of ``Y``. All labels vary."""

    def __init__(
        self,
        logits: Floats,
        Y: Array,
        rng: np.random.Generator,
        estimated: Array | slice = slice(None),
    ) -> None:
        self.never_empty = bool(Y.any(axis=1).all())
        vectors, counts, codes = LabelSets.of(Y)
        self.vectors, self.counts = vectors[:MAX_SEEN], counts[:MAX_SEEN]
        codes = codes[estimated]
        known = np.flatnonzero((counts[codes] > 1) & (codes < MAX_SEEN))
        self.novelty = 1 - len(known) / (len(codes) + 1)
        rows = rng.permutation(known)[:MAX_BLENDED_ROWS]
        own = 1.0 * (codes[rows, None] == np.arange(len(self.counts)))
        evidence = self._evidence(logits[rows], self.counts - own)
        # The logits and the counts both hold the labels' frequencies, which should count once.
        by_chance = self.vectors @ logit(Y.mean(axis=0))
        self.blend = Blend(evidence, own, by_chance[None], exclusive=True)
        # Evenly spaced thresholds, so that each label is drawn as often as its probability says.
        spaced = np.tile((np.arange(N_DRAWS) + 0.5) / N_DRAWS, (Y.shape[1], 1))
        self.thresholds = rng.permuted(spaced, axis=1).T

    def of(self, logits: Floats) -> tuple[Array, Floats]:
        """For each row, (S, L) label vectors, which may repeat, and their S probabilities."""
        scores = self.blend.logits(self._evidence(logits, self.counts))
        likeliest = np.argsort(-scores, axis=1, kind="stable")[:, :N_LIKELIEST]
        of_seen = softmax(np.take_along_axis(scores, likeliest, axis=1), axis=1)
        draws = expit(logits)[:, None, :] > self.thresholds
        of_draws = np.full((len(logits), N_DRAWS), self.novelty / N_DRAWS)
        vectors = np.concatenate([self.vectors[likeliest], draws], axis=1)
        if not self.never_empty:
            return vectors, np.hstack([(1 - self.novelty) * of_seen, of_draws])
        # The vectors seen keep a share, for a row whose draws are all empty.
        weights = np.hstack([max(1 - self.novelty, 1e-12) * of_seen, of_draws * draws.any(axis=2)])
        return vectors, weights / weights.sum(axis=1, keepdims=True)

    def _evidence(self, logits: Floats, counts: Array) -> Floats:
        return np.array(np.broadcast_arrays(logits @ self.vectors.T, np.log(counts + 0.01)))


def decide(vectors: Array, probabilities: Floats, criterion: Criterion) -> Array:
    """Each row's label vector of least expected cost."""
    rule = exact_rule(criterion)
    if rule is f1_rule:
        return f1_rule(vectors, probabilities, max(MAX_PREDICTED, 2 * vectors.sum(axis=2).max()))
    if rule is not None and rule is not subset_rule:  # that one takes no repeated vectors
        return rule(vectors, probabilities)
    rows = zip(vectors, probabilities, strict=True)
    return np.array([_cheapest_candidate(*row, criterion) for row in rows])


def _cheapest_candidate(vectors: Array, probabilities: Floats, criterion: Criterion) -> Array:
    """The best of the likeliest vectors and, for each k, the k likeliest labels."""
    distinct, _, codes = LabelSets.of(vectors)
    weights = np.bincount(codes, probabilities)
    likeliest = distinct[np.argsort(-weights, kind="stable")[:N_CANDIDATES]]
    ranks = np.argsort(-weights @ distinct, kind="stable").argsort()
    prefixes = ranks < np.arange(distinct.any(axis=0).sum() + 1)[:, None]
    candidates = LabelSets.of(np.vstack([likeliest, prefixes])).vectors
    costs = criterion.pairwise(distinct, candidates)
    return candidates[cheapest(weights @ (costs - costs.min(axis=1, keepdims=True)))]
