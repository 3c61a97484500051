"""The approximate Bayes-optimal decision (Domingos 1999).

Estimate q(x, y) ~ P(y | x), and predict the k that minimises sum over y of q(x, y) C(y, k). With
two classes this is Elkan's (2001) threshold.
"""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.frozen import FrozenEstimator

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs.arguments import costs_of, positions
from cscbench.costs.decision_step import Estimates, bayes_decision
from cscbench.costs.named_matrix import is_named
from cscbench.learners.calibration import with_probabilities
from cscbench.learners.declaration import estimator_class
from cscbench.learners.single import Renumbered, class_probabilities, fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class ABOD(MulticlassMethod):
    """The approximate Bayes-optimal decision: the action of least expected cost.

    The learner estimates the classes' probabilities, and is calibrated if it has no
    ``predict_proba``. Costs must be class-dependent. Training does not depend on them, so
    ``predict`` can take new ones, also an (N, K, A) array with a matrix for each row. A learner in
    scikit-learn's ``FrozenEstimator`` is used as it is.

    Attributes
    ----------
    matrix_ : ndarray of shape (K, A)
        The costs that ``predict`` uses unless it is given others.

    Notes
    -----
    Calibration is Platt scaling on five folds.

    References
    ----------
    .. [1] P. Domingos. MetaCost: a general method for making classifiers cost-sensitive. KDD 1999.
    .. [2] C. Elkan. The foundations of cost-sensitive learning. IJCAI 2001.

    Examples
    --------
    >>> model = ABOD(cost_matrix=[[0, 1], [9, 0]]).fit([[0], [0], [0]], ["a", "a", "b"])
    >>> model.predict([[0]]).tolist()
    ['b']
    >>> model.predict([[0]], cost_matrix=[[0, 9, 1], [9, 0, 1]], actions=["ask"]).tolist()
    ['ask']
    """

    takes_frozen: ClassVar[bool] = True

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.matrix_, weights = examples.as_class_dependent()
        self.model_classes_ = examples.table.classes
        if isinstance(learner, FrozenEstimator):
            self.model_ = _as_it_is(learner, examples.table.classes, weights)
            return
        labels = Subproblem(("labels",), examples.y, weights)
        self.model_ = fit_one(with_probabilities(learner), examples.X, labels, examples.seed)

    def _probabilities(self, X: Features, classes: Array) -> Floats:
        probabilities = class_probabilities(self.model_, X, len(self.model_classes_))
        return probabilities[:, positions(classes, self.model_classes_)]

    def _choose(self, X: Features) -> Ints:
        return self._decide(X, self.matrix_)

    def _decide(self, X: Features, matrix: Floats) -> Ints:
        """A tie goes to the first class, as in a run: a data frame's own order has no say."""
        classes, order = self.table_.classes, np.arange(matrix.shape[-1])
        if self.classes is None and is_named(self.cost_matrix):
            order[: len(classes)] = classes.argsort()
        return order[bayes_decision(self._probabilities(X, classes), matrix[..., order])]

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of ``classes_``. The prediction is the cheapest, not the likeliest."""
        return self._probabilities(self._check_features(X, fitting=False), self.classes_)

    def predict_costs(self, X: Any, cost_matrix: Any = None, actions: Any = None) -> Floats:
        """The expected cost of each column of the fitted matrix, or of a new one."""
        X = self._check_features(X, fitting=False)
        matrix, _ = self._matrix_and_actions(cost_matrix, actions)
        return Estimates(matrix, self._probabilities(X, self.table_.classes)).expected

    def predict(self, X: Any, cost_matrix: Any = None, actions: Any = None) -> Array:
        """The cheapest action, under the fitted matrix or a new one with the same rows."""
        X = self._check_features(X, fitting=False)
        matrix, names = self._matrix_and_actions(cost_matrix, actions)
        return names[self._decide(X, matrix)]

    def set_params(self, **params: Any) -> Self:
        """New costs take effect at once. If they are for other classes, it must be fitted again."""
        super().set_params(**params)
        if hasattr(self, "n_features_in_") and params.keys() & {
            "cost_matrix",
            "classes",
            "actions",
        }:
            try:
                table = costs_of(self.cost_matrix, self.classes, self.actions, self.table_.classes)
                positions(self.classes_, table.classes)
                positions(table.classes, self.classes_)
                self.matrix_ = table.per_example(np.arange(len(table.classes)))
                self._keep(table, costs_per_example=False)
            except ValueError:
                del self.n_features_in_
        return self

    def _matrix_and_actions(self, cost_matrix: Any, actions: Any) -> tuple[Floats, Array]:
        if cost_matrix is None and actions is None:
            return self.matrix_, self.actions_
        if isinstance(cost_matrix, np.ndarray | list) and np.ndim(cost_matrix) == 3:
            _, names = self._matrix_and_actions(cost_matrix[0], actions)
            return np.asarray_chkfinite(cost_matrix, dtype=float), names
        table = costs_of(cost_matrix, self.table_.classes, actions, self.classes_)
        return table.per_example(np.arange(len(table.classes))), table.actions


def _as_it_is(frozen: Estimator, classes: Array, weights: Floats) -> Estimator:
    if not hasattr(frozen, "predict_proba"):
        raise ValueError(
            "the frozen model has no predict_proba. Freeze a fitted "
            "CalibratedClassifierCV(FrozenEstimator(model)) in its place."
        )
    if not np.allclose(weights, 1):
        raise ValueError("a frozen model cannot learn costs=. Give predict a matrix for each row.")
    return Renumbered(frozen, positions(np.asarray(frozen.classes_), classes))
