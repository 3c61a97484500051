"""A rival under measured costs: one untuned forest on all the actions' costs."""

from typing import ClassVar

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from cscbench.arrays import Estimator, Features, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class CostForest(MulticlassMethod):
    """Extra trees on each row's costs and their logarithms, both less their row's mean.

    It takes the action of least estimated cost. Costs must be times, or else not negative.

    Parameters
    ----------
    estimator : None
        It takes no learner.
    n_trees : int
        The size of the forest.
    """

    default_learner: ClassVar[None] = None

    n_trees: int = 100

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        costs = examples.given_costs
        forms = (each - each.mean(axis=1, keepdims=True) for each in (costs, np.log(costs + 0.01)))
        self.forest_ = ExtraTreesRegressor(
            self.n_trees, max_features=1 / 3, random_state=examples.seed
        )
        self.forest_.fit(examples.X, np.hstack([each / (each.std() or 1) for each in forms]))

    def _choose(self, X: Features) -> Ints:
        return np.asarray(self.forest_.predict(X)[:, : len(self.actions_)].argmin(axis=1))
