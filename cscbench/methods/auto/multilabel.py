"""The cheapest label vector, under a distribution that a pool of learners estimates."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs.criteria import POOLED, as_criterion
from cscbench.learners.declaration import estimator_class
from cscbench.methods.auto.blend import Blend
from cscbench.methods.auto.label_sets import N_DRAWS, N_LIKELIEST, Scenarios, decide
from cscbench.methods.auto.member import blocks
from cscbench.methods.auto.pooled import N_TREES, Pooled
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples
from cscbench.methods.multilabel.thresholds import Thresholded, best_thresholds


class LabelPool(Pooled):
    """Each label's probability, with no regard to the criterion."""

    def fit(self, X: Any, Y: Any, groups: Any = None, times: Any = None) -> Self:
        """The pool is weighed on other ``groups``, or later ``times``, than it has learnt from."""
        return self._fit_with(groups, times, X, Y)

    def _fit_pool(self, examples: Examples) -> tuple[Ints, Array | slice, Floats]:
        """The rows that were used, those of them that were estimated, and their logits."""
        strata = np.zeros(len(examples.Y), dtype=int)
        rows, X, recipe = self._prepare(examples.X, strata, examples.n_labels, examples.seed)
        Y, estimated = examples.Y[rows], recipe.folds.estimated
        self.always_: Array = np.asarray(Y.all(axis=0))
        self.varying_ = np.flatnonzero(Y.any(axis=0) & ~self.always_)
        if not len(self.varying_):
            return rows, estimated, np.empty(0)
        Y = Y[:, self.varying_]
        self.members_, estimates = recipe.fit("labels", X, 1.0 * Y)
        evidence = self._evidence(estimates)
        patterns = np.vstack([np.eye(Y.shape[1]), np.ones(Y.shape[1]), logit(Y.mean(axis=0))])
        self.blend_ = Blend(evidence, 1.0 * Y[estimated], patterns, exclusive=False)
        return rows, estimated, self.blend_.logits(evidence)

    def _logits(self, X: Features) -> Floats:
        """Of the labels that vary."""
        scaled = self.scaling_.transform(X)
        return self.blend_.logits(self._evidence([m.predict(scaled) for m in self.members_]))

    def _scores(self, logits: Floats) -> Floats:
        """A probability for every label, without the cost of drawing vectors."""
        scores = np.tile(1.0 * self.always_, (len(logits), 1))
        scores[:, self.varying_] = expit(logits)
        return scores

    def _evidence(self, estimates: list[Floats]) -> Floats:
        pairs = zip(self.members_, estimates, strict=True)
        return np.array([member.evidence(e) - member.evidence(1 - e) for member, e in pairs])


@estimator_class
class MultilabelAuto(LabelPool, Thresholded, MultilabelMethod):
    """A pool of learners that estimates the labels' distribution, and takes the cheapest vector.

    It is for those who only want the lowest cost, and needs no tuning. Training does not depend on
    the criterion.

    Parameters
    ----------
    estimator : None
        It takes no learner.
    n_trees : int
        The size of the pool's forest.
    time_budget : float or None
        CPU seconds for ``fit``, spent by an estimate so that results repeat. None means no limit
        up to 25,000 rows, and from there about six times what plain boosting takes.

    Examples
    --------
    >>> X, Y = [[0]] * 30, [[1, 0, 0], [0, 1, 0], [0, 0, 1]] * 10
    >>> model = MultilabelAuto(criterion="f1").fit(X, Y)
    >>> model.predict([[0]]), model.under_criterion("hamming").predict([[0]])
    (array([[1, 1, 1]]), array([[0, 0, 0]]))
    """

    n_trees: int = N_TREES
    time_budget: float | None = None

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        rows, estimated, logits = self._fit_pool(examples)
        if len(self.varying_):
            Y = examples.Y[rows]
            rng = examples.rng("scenarios")
            self.scenarios_ = Scenarios(logits, Y[:, self.varying_], rng, estimated)
            scores, truth = self._scores(logits), Y[estimated]
            self.thresholds_ = {n: best_thresholds(scores, truth, f1) for n, f1 in POOLED.items()}

    def _predict(self, X: Features) -> Array:
        criterion = as_criterion(self.criterion)
        if criterion.is_pooled and len(self.varying_):
            return self._scores(self._logits(X)) > self._thresholds(criterion)
        if criterion.is_pooled:
            return np.tile(self.always_, (X.shape[0], 1))
        return np.vstack([decide(*block, criterion) for block in self._distributions(X)])

    def predict_proba(self, X: Any) -> Floats:
        """(N, L): each label's probability, under the distribution that decisions rest on."""
        distributions = self._distributions(self._check_features(X, fitting=False))
        shares = np.vstack([np.einsum("nsl,ns->nl", *block) for block in distributions])
        return shares.clip(0, 1)

    def _distributions(self, X: Features) -> Iterator[tuple[Array, Floats]]:
        """For some rows at a time, (N, S, L) label vectors and their (N, S) probabilities."""
        n_rows, n_labels = X.shape[0], len(self.always_)
        if not len(self.varying_):
            yield np.tile(self.always_, (n_rows, 1, 1)), np.ones((n_rows, 1))
            return
        logits = self._logits(X)
        for block in blocks(n_rows, (n_labels + 8) * (n_labels + N_DRAWS + N_LIKELIEST)):
            varying, probabilities = self.scenarios_.of(logits[block])
            vectors = np.tile(self.always_, (*probabilities.shape, 1))
            vectors[..., self.varying_] = varying
            yield vectors, probabilities
