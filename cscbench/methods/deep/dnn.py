"""A softmax network: cost-blind, or followed by the Bayes decision."""

from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import column_or_1d
from torch import Tensor
from torch.nn.functional import cross_entropy

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs.arguments import normalised, positions
from cscbench.costs.decision_step import bayes_decision
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_number
from cscbench.methods.deep.base import DeepMulticlassMethod
from cscbench.methods.deep.intervals import certified_costs, margin_bounds
from cscbench.methods.multiclass.abod import ABOD
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class DNN(DeepMulticlassMethod):
    """A softmax network. It is cost-blind: trained on cross-entropy, and stopped by error.

    Parameters
    ----------
    epsilon : float
        How far each feature may move in ``certified_costs``. Training ignores it.

    Examples
    --------
    >>> DNN().fit([[-1], [1]], ["a", "b"]).predict([[0.8]]).tolist()
    ['b']
    """

    epsilon: float = 0.02

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        check_number("epsilon", self.epsilon)
        examples = examples.untied()
        X, y = examples.X, examples.y
        with self._training(X, y, examples.n_classes, examples.seed) as (network, trainer):
            labels = trainer.tensor(y)
            trainer.train(
                network,
                loss=lambda x, rows: cross_entropy(network(x), labels[rows]),
                costs=lambda x, rows: network(x).argmax(dim=1).cpu().numpy() != y[rows],
            )

    def _choose(self, X: Features) -> Ints:
        return self._outputs(X).argmax(axis=1)

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of ``classes_``."""
        logits = self._outputs(self._check_features(X, fitting=False))
        return softmax(logits, axis=1)[:, positions(self.classes_, self.table_.classes)]

    def certified_costs(self, X: Any, y: Any, costs: Any = None) -> Floats:
        """For each row, a cost that no move of at most ``epsilon`` in each feature can exceed."""
        X, y = self._check_features(X, fitting=False), column_or_1d(y)
        check_consistent_length(X, y)
        if self.architecture_.own_layers is not None:
            raise ValueError("only the built-in dense layers can be certified")
        if self.costs_per_example_ and costs is None:
            raise ValueError("this model was fitted on per-example costs, so pass costs= too")
        codes, epsilon = positions(y, self.table_.classes), check_number("epsilon", self.epsilon)
        labels = torch.from_numpy(codes)
        bounds = self._apply(X, lambda net, x, rows: margin_bounds(net, x, labels[rows], epsilon))
        of_classes = self.table_.per_example(codes, costs)[:, : len(self.classes_)]
        return certified_costs(bounds, of_classes, codes)

    def extra_metrics(self, X: Any, y: Any, costs: Any = None) -> dict[str, float]:
        """The mean certified cost, where there is one: a class new to the model has no logit."""
        if self.architecture_.own_layers is not None or not np.isin(y, self.classes_).all():
            return {}
        return {"certified_cost": float(self.certified_costs(X, y, costs).mean())}


@estimator_class
class ABODDNN(DeepMulticlassMethod, ABOD):
    """``ABOD`` on a softmax network, which is stopped by the cost of the Bayes decision.

    References
    ----------
    .. [1] Y.-A. Chung, H.-T. Lin and S.-W. Yang. Cost-aware pre-training for multiclass
           cost-sensitive deep learning. IJCAI 2016.

    Examples
    --------
    >>> model = ABODDNN(cost_matrix=[[0, 1], [9, 0]]).fit([[0], [0], [0]], ["a", "a", "b"])
    >>> model.predict([[0]]).tolist(), model.predict([[0]], cost_matrix=[[0, 1], [1, 0]]).tolist()
    (['b'], ['a'])
    """

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.matrix_, row_weights = examples.as_class_dependent()
        self.model_classes_ = examples.table.classes
        X, y, (matrix, _) = examples.X, examples.y, normalised(self.matrix_)
        with self._training(X, y, examples.n_classes, examples.seed) as (network, trainer):
            labels, weights = trainer.tensor(y), trainer.tensor(row_weights)

            def loss(x: Tensor, rows: Ints) -> Tensor:
                losses = cross_entropy(network(x), labels[rows], reduction="none")
                return (weights[rows] * losses).mean()

            def costs(x: Tensor, rows: Ints) -> Floats:
                probabilities = network(x).softmax(dim=1).cpu().numpy()
                return examples.costs[rows, bayes_decision(probabilities, matrix)]

            trainer.train(network, loss, costs)

    def _probabilities(self, X: Features, classes: Array) -> Floats:
        return softmax(self._outputs(X), axis=1)[:, positions(classes, self.model_classes_)]
