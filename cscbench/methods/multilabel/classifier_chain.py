"""Classifier chains (Read, Pfahringer, Holmes and Frank 2009).

Each label's classifier also sees the labels before it: the true ones in training, and its
predecessors' decisions when predicting.
"""

from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Features
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.chain import fit_chain, label_order
from cscbench.methods.multilabel.examples import Examples
from cscbench.steps import counted


@estimator_class
class ClassifierChain(MultilabelMethod):
    """A classifier chain: each label's classifier also sees the labels before it. It is cost-blind.

    Parameters
    ----------
    order : None, "random" or array-like
        The order of the labels in the chain. None is the order of Y's columns.

    Attributes
    ----------
    chain_ : Chain
        The classifiers, and their order.

    References
    ----------
    .. [1] J. Read, B. Pfahringer, G. Holmes and E. Frank. Classifier chains for multi-label
           classification. ECML PKDD 2009.

    Examples
    --------
    >>> ClassifierChain().fit([[0], [9]], [[1, 0], [0, 1]]).predict([[8]])
    array([[0, 1]])
    """

    order: Any = None

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.chain_ = fit_chain(learner, examples, label_order(self.order, examples))

    def _predict(self, X: Features) -> Array:
        return self.chain_.predict(X)


@estimator_class
class ECC(MultilabelMethod):
    """An ensemble of classifier chains, each with a random order and a bootstrap sample.

    It is cost-blind.

    Parameters
    ----------
    n_chains : int
        A label is predicted if more than half of these predict it.

    Attributes
    ----------
    chains_ : list of Chain
        The fitted chains.

    Notes
    -----
    A label is predicted if more than half of the chains predict it.

    References
    ----------
    .. [1] J. Read, B. Pfahringer, G. Holmes and E. Frank. Classifier chains for multi-label
           classification. ECML PKDD 2009.

    Examples
    --------
    >>> ECC().fit([[0], [9]] * 9, [[1, 0], [0, 1]] * 9).predict([[8]])
    array([[0, 1]])
    """

    n_chains: int = 10

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        n_rows, n_labels = examples.Y.shape
        orders, samples = examples.rng("order"), examples.rng("bootstrap")
        self.chains_ = []
        for number in counted(range(check_count("n_chains", self.n_chains)), "chain"):
            order, rows = orders.permutation(n_labels), samples.choice(np.arange(n_rows), n_rows)
            self.chains_.append(fit_chain(learner, examples, order, number, rows))

    def _predict(self, X: Features) -> Array:
        return np.mean([chain.predict(X) for chain in self.chains_], axis=0) > 0.5
