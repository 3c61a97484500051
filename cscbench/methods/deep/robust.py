"""Cost-sensitive certified robustness (Zhang and Evans 2019).

An adversary may move each feature by epsilon. Training lowers an upper bound on every wrong
class's lead within that ball, and works hardest on the costly mistakes. The paper's bound is from
a convex relaxation; ours is the interval bound, which is looser and much cheaper.
"""

from typing import ClassVar

from torch import Tensor

from cscbench.arrays import Estimator, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_number
from cscbench.methods.deep.dnn import DNN
from cscbench.methods.deep.intervals import certified_costs, extra_costs, margin_bounds
from cscbench.methods.deep.losses import RobustCostLoss
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class RobustDNN(DNN):
    """A network that is trained for a low certified cost under an adversary.

    It predicts the likeliest class, and is stopped by the certified cost.

    Parameters
    ----------
    estimator : None
        It takes no layers of your own.
    epsilon : float
        How far each feature may move.
    alpha : float
        The weight of the robust term beside the cross-entropy.

    Notes
    -----
    Class means are taken within a batch. At the default alpha, the costs shape the margins and
    hardly the predictions, so this is no way to a low ordinary cost. It never takes an extra
    action.

    References
    ----------
    .. [1] X. Zhang and D. Evans. Cost-sensitive robustness against adversarial examples. ICLR 2019.

    Examples
    --------
    >>> X, y = [[-1], [1]], ["a", "b"]
    >>> RobustDNN(epsilon=0.5).fit(X, y).certified_costs([[-1], [0]], ["a", "a"])
    array([0., 1.])
    """

    takes_own_layers: ClassVar[bool] = False

    alpha: float = 0.02

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        epsilon, robust = check_number("epsilon", self.epsilon), RobustCostLoss(self.alpha)
        examples = examples.untied()
        X, y = examples.X, examples.y
        mistakes = extra_costs(examples.costs[:, : examples.n_classes], y)
        with self._training(X, y, examples.n_classes, examples.seed) as (network, trainer):
            labels, prices = trainer.tensor(y), trainer.tensor(mistakes)

            def loss(x: Tensor, rows: Ints) -> Tensor:
                bounds = margin_bounds(network, x, labels[rows], epsilon)
                return robust(network(x), bounds, labels[rows], prices[rows])

            def costs(x: Tensor, rows: Ints) -> Floats:
                bounds = margin_bounds(network, x, labels[rows], epsilon)
                return certified_costs(bounds.cpu().numpy(), mistakes[rows], y[rows])

            trainer.train(network, loss, costs)


@estimator_class
class BlindRobustDNN(RobustDNN):
    """The cost-blind twin of ``RobustDNN``: trained under 0/1 costs, certified under the real.

    References
    ----------
    .. [1] X. Zhang and D. Evans. Cost-sensitive robustness against adversarial examples. ICLR 2019.

    Examples
    --------
    >>> BlindRobustDNN().fit([[-1], [1]], ["a", "b"]).predict([[0.8]]).tolist()
    ['b']
    """

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        super()._fit(learner, examples.without_costs())
