"""Sets from one distribution: the rivals that need no credal set. ``predict`` is ABOD's."""

from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator
from cscbench.costs.cautious_scores import CAUTION
from cscbench.costs.cheapest import cheapest
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_number
from cscbench.methods.credal.base import among_actions
from cscbench.methods.credal.ordinal import doubt_about_order
from cscbench.methods.credal.set_search import MOST_ENUMERATED, cheapest_sets
from cscbench.methods.multiclass.abod import ABOD
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class SetBayes(ABOD):
    """The set of actions of least expected cost, from one distribution.

    A set costs the power mean of its members' costs.

    Parameters
    ----------
    exponent : float
        Of that mean. 1 is the plain mean, which never prefers a set; less rewards caution.

    Notes
    -----
    It tries every set of up to 16 actions. Beyond that it searches locally, and says so. That
    search is exact under 0/1 costs.

    Examples
    --------
    >>> SetBayes().fit([[0], [4]] * 9, ["a", "b"] * 9).predict_set([[0], [2]]).tolist()
    [[True, False], [True, True]]
    """

    exponent: float = CAUTION

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self._checked_exponent()
        super()._fit(learner, examples)
        searched = f"with over {MOST_ENUMERATED} actions, sets come from a local search"
        self.caveat_ = searched if examples.n_actions > MOST_ENUMERATED else None

    def predict_set(self, X: Any, cost_matrix: Any = None, actions: Any = None) -> Array:
        """Booleans, with a column for each of ``actions_``, or for each column of a new matrix."""
        X = self._check_features(X, fitting=False)
        matrix, _ = self._matrix_and_actions(cost_matrix, actions)
        probabilities = self._probabilities(X, self.table_.classes)
        return cheapest_sets(probabilities, matrix, self._checked_exponent())

    def _checked_exponent(self) -> float:
        return check_number("exponent", self.exponent, 0, 1, "right")


@estimator_class
class RankInterval(ABOD):
    """The run of ranks I that maximises P(I) (1 + beta^2) / (beta^2 + |I|).

    That is the expected F-measure of the set. Costs play no part in it.

    Parameters
    ----------
    beta : float
        A larger one gives wider sets.

    Notes
    -----
    Of tied runs it takes the shortest. The run ignores the costs, so ``predict`` can lie outside
    it.

    References
    ----------
    .. [1] J. Alonso, J. J. del Coz, J. Díez, O. Luaces and A. Bahamonde. Learning to predict one or
           more ranks in ordinal regression tasks. ECML PKDD 2008.

    Examples
    --------
    >>> RankInterval().fit([[0], [4]] * 9, [1, 2] * 9).predict_set([[0], [2]]).tolist()
    [[True, False], [True, True]]
    """

    beta: float = 1.0

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        check_number("beta", self.beta, 0)
        super()._fit(learner, examples)
        self.caveat_ = doubt_about_order(self.matrix_)

    def predict_set(self, X: Any, cost_matrix: Any = None, actions: Any = None) -> Array:
        """Booleans, with a column for each action. Of tied runs, the shortest wins."""
        X = self._check_features(X, fitting=False)
        matrix, _ = self._matrix_and_actions(cost_matrix, actions)
        runs, beta = _runs(len(matrix)), check_number("beta", self.beta, 0)
        worth = runs.T * (1 + beta**2) / (beta**2 + runs.sum(axis=1))
        best = cheapest(-self._probabilities(X, self.table_.classes) @ worth)
        return among_actions(runs[best], matrix.shape[1])


def _runs(n_classes: int) -> Array:
    ranks = np.arange(n_classes)
    spans = [(first, first + more) for more in ranks for first in ranks[: n_classes - more]]
    return np.array([(first <= ranks) & (ranks <= last) for first, last in spans])
