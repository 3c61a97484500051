"""cslogit and csboost, against finite differences, brute force and the Bayes decision."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, softmax

import cscbench
from cscbench import ABOD, CSBoost, CSLogit
from cscbench.errors import Unsuitable
from cscbench.learners.families import family
from cscbench.learners.linear import Logistic
from cscbench.methods.multiclass.direct import _weighted_log_loss, expected_cost

each_method = pytest.mark.parametrize("method", [CSLogit, CSBoost])


@pytest.mark.parametrize("loss", [expected_cost, _weighted_log_loss])
def test_the_gradients_are_the_finite_differences(loss):
    costs, scores = np.random.default_rng(0).exponential(size=(2, 5, 4))
    slopes = approx_fprime(scores.ravel(), lambda flat: loss(costs, flat.reshape(5, 4))[0])
    assert loss(costs, scores)[1].ravel() == pytest.approx(slopes, abs=1e-5)


def test_no_point_of_a_grid_has_a_lower_objective():
    random = np.random.default_rng(0)
    x = random.normal(size=200)
    is_bad = random.random(200) < expit(2 * x - 1)
    costs = np.column_stack([is_bad * random.exponential(3, 200), 1.0 * ~is_bad])
    costs /= costs[costs > 0].mean()

    def objective(slope, intercept):
        second = expit(slope * x + intercept)
        return ((1 - second) * costs[:, 0] + second * costs[:, 1]).sum() + abs(slope)

    model = CSLogit(Logistic(standardise=False)).fit(x[:, None], costs=costs)
    found = objective(np.diff(model.coef_[:, 0])[0], np.diff(model.intercept_)[0])
    axis = np.linspace(-10, 10, 81)
    assert found <= min(objective(*point) for point in product(axis, axis)) + 1e-4


def test_the_lasso_leaves_out_a_feature_that_says_nothing():
    X = np.array([*product([0, 1], [0, 1])] * 50)
    model = CSLogit().fit(X, X[:, 0])
    assert (model.coef_ != 0).any(axis=0).tolist() == [True, False]


@each_method
def test_it_nears_the_best_of_four_actions_whose_costs_are_linear_and_noisy(method):
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 2))
    expected = X @ [[1, -1, 0, 0], [0, 0, 1, -1]]
    model = method().fit(X[:2000], costs=(expected + random.normal(size=(3000, 4)))[:2000])
    regrets = expected[2000:] - expected[2000:].min(axis=1, keepdims=True)
    assert regrets[np.arange(1000), model.predict(X[2000:])].mean() < 0.05 * regrets.mean()


def test_csboost_nears_the_bayes_decision_with_three_classes_and_a_fourth_action():
    """That action's region is a star, which no linear scores can give."""
    random = np.random.default_rng(0)
    X = random.normal(size=(4000, 2))
    truth = softmax(X @ [[2, -2, 0], [-1, -1, 2]], axis=1)
    y = (truth.cumsum(axis=1) < random.random((4000, 1))).sum(axis=1)
    matrix = np.array([[0, 4, 9, 1], [4, 0, 4, 1], [9, 4, 0, 1]])
    model = CSBoost(cost_matrix=matrix, actions=[3]).fit(X[:3000], y[:3000])
    expected, rows = truth[3000:] @ matrix, np.arange(1000)
    best, blind = expected.min(axis=1).mean(), expected[rows, truth[3000:].argmax(axis=1)].mean()
    assert expected[rows, model.predict(X[3000:])].mean() - best < 0.2 * (blind - best)
    assert model.predict_chances(X).argmax(axis=1).tolist() == model.predict(X).tolist()


def test_cslogit_beats_probabilities_where_a_linear_model_is_wrong():
    """The share of the second class falls and then rises, so a logistic curve is nearly flat."""
    x = np.repeat([-3.0, 0, 1], [600, 200, 200])[:, None]
    y = np.concatenate([np.arange(600) < 240, np.arange(200) < 20, np.arange(200) < 140])
    direct, by_probabilities = (method().fit(x, y) for method in (CSLogit, ABOD))
    assert direct.predict([[-3], [0], [1]]).tolist() == [False, False, True]
    assert direct.score(x, y) > by_probabilities.score(x, y)


@each_method
def test_another_learner_is_refused(method):
    with pytest.raises(Unsuitable, match="only the learner"):
        method(family("cart").make("classifier")).fit([[0], [1]], [0, 1])


@pytest.mark.usefixtures("workdir")
def test_a_run_has_their_twins_and_metrics():
    options = {"cost": "german-credit", "repeats": 1, "tune": False, "jobs": 1}
    cells = cscbench.run(algo="cslogit,csboost", **options).set_index(["algo", "learner"])
    for algo, learner in (("cslogit", "logistic"), ("csboost", "gbdt")):
        own, twin = cells.loc[algo, learner], cells.loc["plain", learner]
        assert own["expected_cost"] < twin["expected_cost"]
        assert own["auc"] > 0.7
