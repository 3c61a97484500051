"""The solver under the chains reaches scikit-learn's optimum."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from cscbench.learners import newton
from cscbench.learners.linear import Logistic
from cscbench.learners.subproblem import Subproblem

pytestmark = pytest.mark.filterwarnings("error")


def problem(n_examples):
    rng = np.random.default_rng(0)
    X = rng.normal(1, 1, (60, 12)) * (rng.random((60, 12)) < 0.5)
    rows, extra = rng.integers(60, size=n_examples), rng.random((n_examples, 3)) < 0.3
    targets = X[rows, 0] + extra[:, 0] + rng.normal(size=n_examples) > 1
    return X, Subproblem(("test",), targets, rng.exponential(size=n_examples), rows), extra


def objective(coefficients, Z, task, C):
    margins = np.where(task.targets, 1, -1) * (Z @ coefficients[:-1] + coefficients[-1])
    return coefficients[:-1] @ coefficients[:-1] / 2 + C * task.weights @ np.logaddexp(0, -margins)


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("n_examples", [15, 200])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("widest", [0, 500], ids=["iterative", "factored"])
def test_the_optimum_is_scikit_learns(C, n_examples, form, widest, monkeypatch):
    monkeypatch.setattr(newton, "MAX_FACTORED_WIDTH", widest)
    X, task, extra = problem(n_examples)
    Z = np.hstack([X[task.rows], extra])
    peer = LogisticRegression(tol=1e-10, solver="newton-cholesky")
    peer.fit(Z, task.targets, C * task.weights)  # scikit-learn 1.10 renames C
    expected = np.append(peer.coef_, peer.intercept_)
    for start in (None, expected + 0.05, np.full(16, 1e3)):
        found = Logistic(C, standardise=False).log_odds(form(X), task, extra, start)
        assert objective(found, Z, task, C) == pytest.approx(objective(expected, Z, task, C), 1e-7)
        np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("scale", [1e-6, 1e4, 1e9])
def test_unscaled_and_repeated_features_are_solved(scale):
    X, task, _ = problem(200)
    X = np.hstack([X, X]) * scale
    batch = Logistic(standardise=False).fit_batch(X, [task])
    residuals = task.weights * (task.targets - expit(batch.scores(X[task.rows], [0])[:, 0]))
    slopes = batch.coefficients[0, :-1]
    assert abs(residuals.sum()) < 1e-3
    np.testing.assert_allclose(slopes / scale, residuals @ X[task.rows] / scale, atol=1e-2)
