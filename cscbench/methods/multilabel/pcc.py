"""Probabilistic classifier chains (Dembczynski, Cheng and Hüllermeier 2010).

Estimate q(y | x) by a chain, stand in for it with representative label vectors, and predict the
vector of least expected cost by the criterion's inference rule. The representatives come from beam
search for the subset 0/1 loss, and from sampling along the chain for every other criterion.
If every training row has a label, q is conditioned on there being one. Macro and micro F1
take thresholds on q's marginals instead.
"""

from functools import partial
from math import ceil
from typing import Any

import numpy as np
from scipy.special import logsumexp

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs.criteria import as_criterion
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.methods.multilabel.chain import all_vectors, fit_chain, label_order
from cscbench.methods.multilabel.examples import Examples
from cscbench.methods.multilabel.inference import (
    Rule,
    cheapest_listed,
    exact_rule,
    marginals_of,
    subset_rule,
)
from cscbench.methods.multilabel.thresholds import FromMarginals
from cscbench.steps import counted

_BITS_AT_ONCE = 2**22  # of representative vectors, when predicting


@estimator_class
class _ProbabilisticChains(FromMarginals):
    """The distribution is the mean of the chains' distributions.

    Parameters
    ----------
    beam_width : int
        How many prefixes the search keeps, under the subset 0/1 loss.
    n_samples : int
        The samples for each row, under other criteria. If there are no more label vectors than
        this, their exact probabilities are used instead.

    Attributes
    ----------
    chains_ : list of Chain
        The fitted chains.
    """

    beam_width: int = 16
    n_samples: int = 500

    def _orders(self, examples: Examples) -> list[Ints]:
        raise NotImplementedError

    def _fit_model(self, learner: Estimator, examples: Examples) -> None:
        check_count("beam_width", self.beam_width)
        n_samples = check_count("n_samples", self.n_samples)
        orders, rng = self._orders(examples), examples.rng("q")
        numbered = enumerate(counted(orders, "chain"))
        self.chains_ = [fit_chain(learner, examples, order, n) for n, order in numbered]
        if examples.never_empty:
            self.chains_ = [chain.conditioned(examples.Y) for chain in self.chains_]
        # Every row gets the same draws, so that its prediction does not depend on the other rows.
        shape = (ceil(n_samples / len(orders)), examples.n_labels)
        self.draws_ = [_stratified_uniforms(shape, rng) for _ in orders]

    @property
    def caveat_(self) -> str:
        """Why the predictions are approximate. It exists only if they are."""
        if not hasattr(self, "chains_") or self._lists_every_vector:
            raise AttributeError("caveat_")
        if (criterion := as_criterion(self.criterion)).is_pooled or exact_rule(criterion):
            raise AttributeError("caveat_")
        return (
            f"no exact inference rule for {criterion.name}: with more than "
            f"{int(np.log2(self.n_samples))} labels it is approximate, and predicts the cheapest "
            f"of {self.n_samples:,} sampled label vectors"
        )

    @property
    def _lists_every_vector(self) -> bool:
        return bool(2 ** len(self.classes_) <= self.n_samples)

    def _predict(self, X: Features) -> Array:
        if (criterion := as_criterion(self.criterion)).is_pooled:
            return self._marginals(X) > self._thresholds(criterion)
        return self._apply(
            exact_rule(criterion) or partial(cheapest_listed, criterion=criterion), X
        )

    def _marginals(self, X: Features) -> Floats:
        return self._apply(marginals_of, X)

    def _apply(self, rule: Rule, X: Features) -> Array:
        n_labels = len(self.classes_)
        if rule is subset_rule:
            represent, per_row = self._beams, self.beam_width * len(self.chains_)
        elif self._lists_every_vector:
            represent, per_row = self._every_vector, 2**n_labels
        else:
            represent, per_row = self._samples, max(self.n_samples, n_labels)
        size = max(_BITS_AT_ONCE // (per_row * n_labels), 1)
        batches = (X[start : start + size] for start in range(0, X.shape[0], size))
        return np.concatenate([rule(*represent(batch)) for batch in batches])

    def _beams(self, X: Features) -> tuple[Array, Floats]:
        vectors = np.concatenate([chain.beam(X, self.beam_width) for chain in self.chains_], axis=1)
        log_q = logsumexp([chain.log_probability(X, vectors) for chain in self.chains_], axis=0)
        return vectors, np.exp(log_q - log_q.max(axis=1, keepdims=True))

    def _every_vector(self, X: Features) -> tuple[Array, Floats]:
        q = np.mean([chain.joint(X) for chain in self.chains_], axis=0)
        return all_vectors(len(self.classes_))[None], q

    def _samples(self, X: Features) -> tuple[Array, Floats]:
        pairs = zip(self.chains_, self.draws_, strict=True)
        vectors = np.concatenate([chain.sample(X, draws) for chain, draws in pairs], axis=1)
        return vectors, np.full(vectors.shape[:2], 1 / vectors.shape[1])


@estimator_class
class PCC(_ProbabilisticChains):
    """The probabilistic classifier chain: the label vector of least expected cost under a chain.

    A learner without ``predict_proba`` is calibrated. Training does not depend on the criterion, so
    a fitted model can take a new one.

    Parameters
    ----------
    order : None, "random" or array-like
        The order of the labels in the chain. None is the order of Y's columns.

    Notes
    -----
    The inference rule depends on the criterion. For the subset 0/1 loss, it is the likeliest vector
    of a beam search. For the Hamming loss, it is the labels whose marginal probability is above
    1/2, or above the threshold that their prices give. For the rank loss, it is those above the
    mean marginal. For F1, it is the exact F-measure maximiser. For any other criterion, it is the
    cheapest of the sampled vectors. That is approximate, and ``caveat_`` says so.

    The samples come from one Latin hypercube for all rows, so a row's prediction does not depend on
    the other rows. With a beam of 1 the subset rule gives ``ClassifierChain``, unless the chain is
    conditioned or the learner is calibrated.

    References
    ----------
    .. [1] K. Dembczyński, W. Cheng and E. Hüllermeier. Bayes optimal multilabel classification via
           probabilistic classifier chains. ICML 2010.
    .. [2] K. Dembczyński, W. Waegeman, W. Cheng and E. Hüllermeier. An exact algorithm for
           F-measure maximization. NIPS 2011.

    Examples
    --------
    >>> X, Y = [[0]] * 5, [[1, 0], [1, 0], [0, 1], [0, 0], [0, 0]]
    >>> model = PCC(criterion="hamming").fit(X, Y)
    >>> model.predict([[0]]), model.set_params(criterion="rank").predict([[0]])
    (array([[0, 0]]), array([[1, 0]]))
    """

    order: Any = None

    def _orders(self, examples: Examples) -> list[Ints]:
        return [label_order(self.order, examples)]


@estimator_class
class EPCC(_ProbabilisticChains):
    """An ensemble of probabilistic classifier chains: ``PCC`` on their mean distribution.

    Parameters
    ----------
    n_chains : int
        The chains have random orders, share the samples equally, and each has a beam of its own.

    References
    ----------
    .. [1] K. Dembczyński, W. Cheng and E. Hüllermeier. Bayes optimal multilabel classification via
           probabilistic classifier chains. ICML 2010.

    Examples
    --------
    >>> EPCC().fit([[0], [9]] * 9, [[1, 0], [0, 1]] * 9).predict([[8]])
    array([[0, 1]])
    """

    n_chains: int = 10

    def _orders(self, examples: Examples) -> list[Ints]:
        rng, n_chains = examples.rng("order"), check_count("n_chains", self.n_chains)
        return [rng.permutation(examples.n_labels) for _ in range(n_chains)]


def _stratified_uniforms(shape: tuple[int, int], rng: np.random.Generator) -> Floats:
    """A Latin hypercube: each row is uniform, and each column covers (0, 1) evenly."""
    strata = rng.permuted(np.broadcast_to(np.arange(shape[0])[:, None], shape), axis=0)
    return (strata + rng.random(shape)) / shape[0]
