"""Minimise the average expected cost directly (Höppner, Baesens, Verbeke and Verdonck 2022).

A model gives each action a score, and the softmax of the scores is the chance of taking it. A row's
loss is the cost that it expects under these chances. The paper has two classes and one score.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax, softmax
from sklearn.base import clone

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.errors import Unsuitable
from cscbench.learners.boosting import BoostingClassifier
from cscbench.learners.declaration import estimator_class
from cscbench.learners.internals import boosting_loss
from cscbench.learners.linear import Logistic
from cscbench.learners.parameters import check_count, check_number
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples

# From (N, A) scores: the sum of the rows' losses, and its (N, A) gradient. Arrays are stored by
# column, since sums over a few actions are then several times faster.
Loss = Callable[[Floats], tuple[float, Floats]]
_STEPS_TO_START, _MOST_STEPS = 40, 200  # of L-BFGS-B


def expected_cost(costs: Floats, scores: Floats) -> tuple[float, Floats]:
    """
    >>> expected_cost(np.array([[0.0, 4.0]]), np.zeros((1, 2)))
    (2.0, array([[-1.,  1.]]))
    """
    chances = softmax(scores, axis=1)
    expected = np.einsum("ia,ia->i", chances, costs)
    return float(expected.sum()), chances * (costs - expected[:, None])


def _weighted_log_loss(costs: Floats, scores: Floats) -> tuple[float, Floats]:
    """It is convex, and with unlimited data its highest score is the cheapest action's."""
    savings, logs = costs.max(axis=1, keepdims=True) - costs, log_softmax(scores, axis=1)
    gradient = np.exp(logs) * savings.sum(axis=1, keepdims=True) - savings
    return -float((savings * logs).sum()), gradient


class _Direct(MulticlassMethod):
    learner_sees_classes: ClassVar[bool] = False

    def _scores(self, X: Features) -> Floats:
        raise NotImplementedError

    def _choose(self, X: Features) -> Ints:
        return self._scores(X).argmax(axis=1)

    def predict_chances(self, X: Any) -> Floats:
        """(N, A) chances of the actions. They lean towards 0 and 1, and are no probabilities of
        the classes."""
        return softmax(self._scores(self._check_features(X, fitting=False)), axis=1)


@estimator_class
class CSLogit(_Direct):
    """A linear model that minimises the average expected cost, with a lasso penalty.

    Parameters
    ----------
    estimator : estimator or None
        The learner logistic, whose loss and penalty are replaced. The sum of the expected costs
        counts C times as much as the sum of the coefficients' sizes.

    Attributes
    ----------
    coef_ : ndarray of shape (A, n_features)
        The coefficients of each action's score, in the features' own units.
    intercept_ : ndarray of shape (A,)
        The scores at zero.

    Notes
    -----
    The expected cost is not convex. The search starts from logistic regression, as in the paper,
    but weighted by the costs. It takes the action with the highest score, and so does not see a
    new row's own costs. The paper puts a threshold from those costs on the score.

    References
    ----------
    .. [1] S. Höppner, B. Baesens, W. Verbeke and T. Verdonck. Instance-dependent cost-sensitive
           learning for detecting transfer fraud. EJOR 297(1), 2022.

    Examples
    --------
    >>> model = CSLogit().fit([[0], [1]] * 50, costs=[[0, 1], [0, 1], [0, 1], [9, 0]] * 25)
    >>> model.predict([[0], [1]]).tolist()
    [0, 1]
    """

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        if not isinstance(learner, Logistic):
            raise Unsuitable("cslogit takes only the learner logistic, whose loss it replaces")
        X, (n_rows, width) = examples.X, examples.X.shape
        alpha = 1 / (check_number("C", learner.C, closed="neither") * n_rows)
        scaled, weights = learner.scaled(X), np.zeros((examples.n_actions, width + 1))
        costs = np.asfortranarray(examples.costs)
        for loss, steps in ((_weighted_log_loss, _STEPS_TO_START), (expected_cost, _MOST_STEPS)):
            weights = _lasso(partial(loss, costs), scaled.compact, alpha, weights, steps)
        weights = scaled.in_own_units(weights)
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]

    def _scores(self, X: Features) -> Floats:
        return np.asarray(X @ self.coef_.T) + self.intercept_


def _lasso(loss: Loss, X: Features, alpha: float, start: Floats, steps: int) -> Floats:
    """Minimise the mean loss and the penalty. Each weight is the difference of two that are not
    negative, which makes the penalty smooth. The last column, of intercepts, has none."""
    penalties = np.append(np.full(X.shape[1], alpha), 0)

    def objective(flat: Floats) -> tuple[float, Floats]:
        above, below = flat.reshape(2, *start.shape)
        weights = above - below
        total, by_row = loss((weights[:, :-1] @ X.T + weights[:, -1:]).T)
        gradient = np.column_stack([by_row.T @ X, by_row.sum(axis=0)]) / X.shape[0]
        value = total / X.shape[0] + ((above + below) @ penalties).sum()
        return value, np.ravel([penalties + gradient, penalties - gradient])

    parts = np.maximum([start, -start], 0).ravel()
    options = {"maxiter": steps, "ftol": 1e-7}
    found = minimize(
        objective, parts, jac=True, method="L-BFGS-B", bounds=Bounds(0), options=options
    )
    above, below = found.x.reshape(2, *start.shape)
    return above - below


@estimator_class
class CSBoost(_Direct):
    """Gradient boosting that minimises the average expected cost.

    Parameters
    ----------
    estimator : estimator or None
        The learner gbdt, whose loss is replaced.
    n_rounds : int
        The number of rounds. Each adds a tree for every action, or one tree if there are two.

    Attributes
    ----------
    trees_ : Trees
        Their sums are the scores.

    Notes
    -----
    The second derivative is 0 where a chance is one half, so Newton's step has no bound there. The
    size of the gradient, which is never smaller, takes its place. Like ``CSLogit``, it does not see
    a new row's own costs.

    References
    ----------
    .. [1] S. Höppner, B. Baesens, W. Verbeke and T. Verdonck. Instance-dependent cost-sensitive
           learning for detecting transfer fraud. EJOR 297(1), 2022.

    Examples
    --------
    >>> model = CSBoost().fit([[0], [1]] * 10, costs=[[0, 1], [0, 1], [0, 1], [9, 0]] * 5)
    >>> model.predict([[0], [1]]).tolist()
    [0, 1]
    """

    n_rounds: int = 100

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        if not isinstance(learner, BoostingClassifier):
            raise Unsuitable("csboost takes only the learner gbdt, whose loss it replaces")
        # The loss holds the costs. Labels only tell the learner how many scores to make.
        count = max(examples.n_actions, 2)
        rows = np.arange(max(len(examples.y), count))
        labels, rows = rows % count, rows % len(examples.y)
        costs = np.asfortranarray(examples.costs[rows][:, np.arange(count) % examples.n_actions])

        def derivatives(raw: Floats) -> tuple[Floats, Floats]:
            raw = raw.reshape(len(raw), -1)
            gradient = expected_cost(costs, _by_action(raw))[1][:, -raw.shape[1] :]
            return gradient, np.abs(gradient)

        model = clone(learner).set_params(
            loss=boosting_loss(derivatives, count),
            max_iter=check_count("n_rounds", self.n_rounds),
            early_stopping=False,
            random_state=examples.seed,
        )
        self.trees_ = model.fit(examples.X[rows], labels).trees_

    def _scores(self, X: Features) -> Floats:
        return _by_action(self.trees_.predict(X))[:, : len(self.actions_)]


def _by_action(raw: Floats) -> Floats:
    """A single score is the second action's, against 0."""
    return np.vstack([np.zeros(len(raw)), raw.T]).T if raw.shape[1] == 1 else raw
