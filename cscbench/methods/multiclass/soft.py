"""Soft cost-sensitive classification (Jan, Wang, Lin and Lin 2012).

Train any cost-sensitive method on (1 - alpha) c / max(c) + alpha (0/1 cost). Alpha 0 is the method
itself, and alpha 1 is cost-blind. In between, the error often falls at little or no extra cost.
"""

import numpy as np
from sklearn.base import clone

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_number
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.csovo import CSOVO
from cscbench.methods.multiclass.examples import Examples
from cscbench.methods.multiclass.filter_tree import FilterTree
from cscbench.methods.multiclass.osr import OSR


@estimator_class
class Soft(MulticlassMethod):
    """Soft cost-sensitive classification: train any method on a mix of the cost and the error.

    Parameters
    ----------
    estimator : multiclass method
        The method to soften, such as ``CSOVO()``. Its costs and seed are this one's.
    alpha : float
        The weight of the error, from 0 (the method itself) to 1 (cost-blind).

    Attributes
    ----------
    method_ : multiclass method
        The fitted method.

    References
    ----------
    .. [1] T.-K. Jan, D.-W. Wang, C.-H. Lin and H.-T. Lin. A simple methodology for soft
           cost-sensitive classification. KDD 2012.

    Examples
    --------
    >>> from cscbench import WAP
    >>> X, y, matrix = [[0]] * 4, [0, 0, 0, 1], [[0, 1], [9, 0]]
    >>> [Soft(WAP(), alpha=a, cost_matrix=matrix).fit(X, y).predict([[0]]) for a in (0, 0.9)]
    [array([1]), array([0])]
    """

    alpha: float = 0.5

    def _hard_method(self, learner: Estimator) -> MulticlassMethod:
        if not isinstance(learner, MulticlassMethod) or learner.cost_matrix is not None:
            raise ValueError(
                "write Soft(CSOVO(learner), cost_matrix=...): a method, then the costs"
            )
        return clone(learner)

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        check_number("alpha", self.alpha, 0, 1)
        method = self._hard_method(learner)
        method.classes = np.arange(examples.n_classes)
        method.actions = np.arange(examples.n_classes, examples.n_actions)
        method.random_state = examples.seed
        costs = soft_costs(examples.costs, examples.errors(), self.alpha)
        y = examples.y if examples.cheapest is None else None
        self.method_: MulticlassMethod = method.fit(examples.X, y, costs=costs)

    def _choose(self, X: Features) -> Ints:
        return self.method_.predict(X)


@estimator_class
class SoftOSR(Soft):
    """``OSR`` on a mix of the cost and the error: ``Soft(OSR(estimator))``.

    Parameters
    ----------
    estimator : estimator or None
        The base learner of ``OSR``.

    Notes
    -----
    In all soft methods, the maximum is over all training costs. A run chooses alpha from 0, 0.1,
    ..., 1 by validation cost, and the largest value wins a tie.

    References
    ----------
    .. [1] T.-K. Jan, D.-W. Wang, C.-H. Lin and H.-T. Lin. A simple methodology for soft
           cost-sensitive classification. KDD 2012.
    .. [2] H.-H. Tu and H.-T. Lin. One-sided support vector regression for multiclass cost-sensitive
           classification. ICML 2010.

    Examples
    --------
    >>> SoftOSR().fit([[0], [1]], costs=[[0, 4], [4, 0]]).predict([[0], [1]])
    array([0, 1])
    """

    learner_role = OSR.learner_role

    def _hard_method(self, learner: Estimator) -> MulticlassMethod:
        return OSR(learner)


@estimator_class
class SoftCSOVO(Soft):
    """``CSOVO`` on a mix of the cost and the error: ``Soft(CSOVO(estimator))``.

    Parameters
    ----------
    estimator : estimator or None
        The base learner of ``CSOVO``.

    References
    ----------
    .. [1] T.-K. Jan, D.-W. Wang, C.-H. Lin and H.-T. Lin. A simple methodology for soft
           cost-sensitive classification. KDD 2012.
    .. [2] H.-T. Lin. Reduction from cost-sensitive multiclass classification to one-versus-one
           binary classification. ACML 2014.

    Examples
    --------
    >>> SoftCSOVO(alpha=0, cost_matrix=[[0, 1], [9, 0]]).fit([[0]] * 4, [0, 0, 0, 1]).predict([[0]])
    array([1])
    """

    def _hard_method(self, learner: Estimator) -> MulticlassMethod:
        return CSOVO(learner)


@estimator_class
class SoftFilterTree(Soft):
    """``FilterTree`` on a mix of the cost and the error: ``Soft(FilterTree(estimator))``.

    Parameters
    ----------
    estimator : estimator or None
        The base learner of ``FilterTree``.

    References
    ----------
    .. [1] T.-K. Jan, D.-W. Wang, C.-H. Lin and H.-T. Lin. A simple methodology for soft
           cost-sensitive classification. KDD 2012.
    .. [2] A. Beygelzimer, J. Langford and P. Ravikumar. Error-correcting tournaments. ALT 2009.

    Examples
    --------
    >>> SoftFilterTree().fit([[0], [1]], costs=[[0, 4], [4, 0]]).predict([[0], [1]])
    array([0, 1])
    """

    def _hard_method(self, learner: Estimator) -> MulticlassMethod:
        return FilterTree(learner)


def soft_costs(costs: Floats, errors: Floats, alpha: float) -> Floats:
    """The mix; the maximum is over all examples, and an extra action counts as an error."""
    return (1 - alpha) * costs / (costs.max() or 1) + alpha * errors
