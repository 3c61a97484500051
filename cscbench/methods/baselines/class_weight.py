"""One weight for each class (Ting 2002)."""

import numpy as np

from cscbench.arrays import Estimator, Features, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_switch
from cscbench.learners.single import fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class ClassWeight(MulticlassMethod):
    """The base learner, with each class weighted by the mean cost of its mistakes.

    With more than two classes, it cannot tell one mistake of a class from another.

    Parameters
    ----------
    balanced : bool
        Ignore the costs, and give every class the same total weight, as scikit-learn's
        ``class_weight="balanced"`` does.

    Attributes
    ----------
    weights_ : ndarray of shape (K,)
        In the order of the costs' rows. Their mean over the training rows is 1.

    References
    ----------
    .. [1] K. M. Ting. An instance-weighting method to induce cost-sensitive trees. IEEE
           Transactions on Knowledge and Data Engineering, 2002.

    Examples
    --------
    >>> ClassWeight(cost_matrix=[[0, 1], [9, 0]]).fit([[0]] * 4, [0, 0, 0, 1]).weights_.round(2)
    array([0.33, 3.  ])
    """

    balanced: bool = False

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        (rows, y), n_classes = examples.labelled(), examples.n_classes
        stakes = examples.costs[slice(None) if rows is None else rows, :n_classes].sum(axis=1)
        counts = np.maximum(np.bincount(y, minlength=n_classes), 1)
        is_balanced = check_switch("balanced", self.balanced) or not stakes.any()
        weights = (1 if is_balanced else np.bincount(y, stakes, n_classes)) / counts
        self.weights_ = weights / weights[y].mean()
        labels = Subproblem(("labels",), y, self.weights_[y], rows)
        self.model_ = fit_one(learner, examples.X, labels, examples.seed)

    def _choose(self, X: Features) -> Ints:
        return self.model_.predict(X)
