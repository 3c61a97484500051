"""A network that descends a locally learned surrogate loss (Hsieh, Lin and Lin 2018).

A criterion such as F1 has no gradient. So each step perturbs the current scores, prices the
predictions that they would give, fits a plane to those prices, and descends along it.
Where the empty vector can never pay, a row with no positive score gets its best label.
"""

import numpy as np
from torch.nn.functional import binary_cross_entropy_with_logits as logistic_loss

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_number
from cscbench.methods.deep.base import DeepMultilabelMethod
from cscbench.methods.deep.losses import LocalSurrogateLoss
from cscbench.methods.deep.networks import log_odds
from cscbench.methods.deep.scaled_criterion import ScaledCriterion
from cscbench.methods.multilabel.examples import Examples


@estimator_class
class SurrogateDNN(DeepMultilabelMethod):
    """A network that descends a local, linear surrogate of the criterion.

    It takes any criterion, and can predict label vectors that it never saw.

    Parameters
    ----------
    n_pairs : int
        The opposite pairs of perturbations for each row.
    radius : float
        Their standard deviation.
    pretraining_share : float
        The share of ``max_epochs`` spent first on the logistic loss. A local surrogate sees no
        reason to raise a score that is already far too low.

    Notes
    -----
    The perturbations are normal draws on the logits, and each row has its own plane. Macro and
    micro F1 are computed on each mini-batch.

    References
    ----------
    .. [1] C.-Y. Hsieh, Y.-A. Lin and H.-T. Lin. A deep model with local surrogate loss for general
           cost-sensitive multi-label learning. AAAI 2018.

    Examples
    --------
    >>> SurrogateDNN(criterion="f1").fit([[-1], [1]], [[1, 0, 0], [0, 1, 1]]).predict([[0.8]])
    array([[0, 1, 1]])
    """

    n_pairs: int = 8
    radius: float = 2.0
    pretraining_share: float = 0.25

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        share = check_number("pretraining_share", self.pretraining_share, 0, 1, "left")
        X, Y, criterion = examples.X, examples.Y, ScaledCriterion(examples.criterion, examples.Y)
        self.needs_a_label_ = examples.empty_never_pays
        surrogate = LocalSurrogateLoss(
            examples.criterion, self.n_pairs, self.radius, criterion.unit
        )
        with self._training(X, None, Y.shape[1], examples.seed) as (network, trainer):
            labels = trainer.tensor(Y)
            network.start_at(log_odds(labels))
            trainer.pretrain(
                network,
                loss=lambda x, rows: logistic_loss(network(x), labels[rows]),
                n_epochs=int(share * self.max_epochs),
            )
            trainer.train(
                network,
                loss=lambda x, rows: surrogate(network(x), labels[rows]),
                costs=lambda x, rows: criterion.paid(
                    Y[rows], self._labels(network(x).cpu().numpy())
                ),
            )

    def _predict(self, X: Features) -> Array:
        return self._labels(self._outputs(X))

    def _labels(self, scores: Floats) -> Array:
        labels = scores > 0
        if self.needs_a_label_:
            labels[np.arange(len(scores)), scores.argmax(axis=1)] = True
        return labels


@estimator_class
class BlindSurrogateDNN(SurrogateDNN):
    """The cost-blind twin of ``SurrogateDNN``: trained for the Hamming loss, whatever the cost.

    References
    ----------
    .. [1] C.-Y. Hsieh, Y.-A. Lin and H.-T. Lin. A deep model with local surrogate loss for general
           cost-sensitive multi-label learning. AAAI 2018.

    Examples
    --------
    >>> BlindSurrogateDNN().fit([[-1], [1]], [[1, 0, 0], [0, 1, 1]]).predict([[0.8]])
    array([[0, 1, 1]])
    """

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        super()._fit(learner, examples.without_costs())
