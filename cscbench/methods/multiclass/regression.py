"""Per-class regression: estimate each action's cost, and take the cheapest.

With estimates r and a cheapest cost of 0, the cost paid is at most sum |r[k] - c[k]|, and at most
sqrt(2 sum (r[k] - c[k])^2).
"""

from typing import Any, ClassVar

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_regressors
from cscbench.learners.roles import Role
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class PerClassRegression(MulticlassMethod):
    """Per-class regression: estimate each action's cost, and take the cheapest.

    Parameters
    ----------
    estimator : regressor or None
        The base learner. None means the method's own.

    Attributes
    ----------
    regressors_ : Regressors
        One for each action.

    Notes
    -----
    The SVM estimates something like the median cost, and the other learners the mean.

    References
    ----------
    .. [1] H.-H. Tu and H.-T. Lin. One-sided support vector regression for multiclass cost-sensitive
           classification. ICML 2010.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> model = PerClassRegression(LinearRegression()).fit([[0], [4]], costs=[[0, 8], [4, 0]])
    >>> model.predict_costs([[1]]).round(6)
    array([[1., 6.]])
    """

    learner_role: ClassVar[Role] = "regressor"
    estimates_regrets: ClassVar[bool] = True  # its costs are less each row's lowest

    def _subproblem(self, k: int, costs: Floats) -> Subproblem:
        return Subproblem(("cost", k), costs)

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        subproblems = (self._subproblem(k, costs) for k, costs in enumerate(examples.costs.T))
        X, count = examples.X, examples.n_actions
        self.regressors_ = fit_regressors(learner, X, subproblems, examples.seed, count)
        self.unit_ = examples.unit

    def _choose(self, X: Features) -> Ints:
        return self.regressors_.predict(X).argmin(axis=1)

    def predict_costs(self, X: Any) -> Floats:
        """(N, A) estimates of how much more each action costs than the cheapest."""
        X = self._check_features(X, fitting=False)
        return self.regressors_.predict(X) * self.unit_
