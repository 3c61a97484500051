"""Costing (Zadrozny, Langford and Abe 2003).

Keep each example with a probability proportional to what is at stake on it, train an ordinary
classifier on the sample, and let several such classifiers vote. The paper has two classes, where
the stake is the cost of the one mistake. With more, we take the mean cost of the other actions.
"""

import numpy as np

from cscbench.arrays import Estimator, Features, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.learners.single import fit_by_sampling
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples, each_right_choice
from cscbench.methods.multiclass.knockout import cost_of


@estimator_class
class Costing(MulticlassMethod):
    """Costing: a vote of classifiers, each on a sample drawn in proportion to the costs.

    Parameters
    ----------
    n_samples : int
        The number of samples, and so of classifiers.

    Attributes
    ----------
    model_ : estimator
        The fitted learner.

    Notes
    -----
    It never learns an action that is the cheapest for no example. A sample of fewer than 20 rows is
    filled up by further passes.

    References
    ----------
    .. [1] B. Zadrozny, J. Langford and N. Abe. Cost-sensitive learning by cost-proportionate
           example weighting. ICDM 2003.

    Examples
    --------
    >>> Costing(cost_matrix=[[0, 1], [20, 0]]).fit([[0]] * 4, [0, 0, 0, 1]).predict([[0]])
    array([1])
    """

    n_samples: int = 50

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        n_samples = check_count("n_samples", self.n_samples)
        costs, y = examples.costs, examples.y
        # Costs that favour another action over the true class overrule the label.
        is_upheld = cost_of(costs, y)[:, None] == 0
        rows, labels = each_right_choice(np.where(is_upheld, examples.errors(), costs) == 0)
        stakes = costs.sum(axis=1) / (examples.n_actions - 1)
        weighted = Subproblem(("costing",), labels, stakes[rows], rows)
        self.model_ = fit_by_sampling(learner, examples.X, weighted, examples.seed, n_samples)

    def _choose(self, X: Features) -> Ints:
        return self.model_.predict(X)
