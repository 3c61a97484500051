"""Data space expansion (Abe, Zadrozny and Langford 2004).

Replace each example by one copy per action l, labelled l and weighted u[l] = max(c) - c[l]. For any
classifier, the weighted error on the copies is the cost plus a constant, and these are the smallest
non-negative weights for which that holds.
"""

import numpy as np

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count, check_switch
from cscbench.learners.single import fit_by_sampling, fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class DSE(MulticlassMethod):
    """Data space expansion: each example is copied for each action, weighted by what that saves.

    Parameters
    ----------
    sampling : bool
        Vote over rejection samples, in place of giving the learner weights.
    n_samples : int
        The number of those samples.

    Attributes
    ----------
    model_ : estimator
        The fitted learner.

    Notes
    -----
    By default the copies are weighted, and a learner counts each copy as a row.

    References
    ----------
    .. [1] N. Abe, B. Zadrozny and J. Langford. An iterative method for multi-class cost-sensitive
           learning. KDD 2004.

    Examples
    --------
    >>> DSE().fit([[0], [0]], costs=[[0, 1, 4], [4, 1, 0]]).predict([[0]])
    array([1])
    """

    sampling: bool = False
    n_samples: int = 50

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        weights = expansion_weights(examples.costs)
        rows, labels = np.nonzero(weights)
        copies = Subproblem(("expanded",), labels, weights[rows, labels], rows)
        n_samples = check_count("n_samples", self.n_samples)
        if check_switch("sampling", self.sampling):
            self.model_ = fit_by_sampling(learner, examples.X, copies, examples.seed, n_samples)
        else:
            self.model_ = fit_one(learner, examples.X, copies, examples.seed)

    def _choose(self, X: Features) -> Ints:
        return self.model_.predict(X)


def expansion_weights(costs: Floats) -> Floats:
    """
    >>> expansion_weights(np.array([[1, 0, 1, 2]]))
    array([[1, 2, 1, 0]])
    """
    return costs.max(axis=1, keepdims=True) - costs
