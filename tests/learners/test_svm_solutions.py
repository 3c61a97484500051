"""The solver finds the optimum: against hand-worked cases, LIBSVM and the KKT conditions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR

from cscbench.data.encoding import FeatureEncoder
from cscbench.data.loading import load_dataset
from cscbench.learners.svm import KernelSVC, KernelSVR, OneSidedSVR

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

KERNELS = {
    "perceptron": lambda A, B: -cdist(A, B),
    "rbf": lambda A, B: np.exp(-cdist(A, B, "sqeuclidean") / A.shape[1]),
    "linear": lambda A, B: A @ B.T,
}
each_kernel = pytest.mark.parametrize("kernel", KERNELS)


def synthetic(n=200):
    X, y = make_classification(n + 50, 6, flip_y=0.1, random_state=0)
    return X[:n], y[:n], np.random.default_rng(0).exponential(size=n), X[n:]


def coefficients(model, X):
    """The dual coefficient of each row of X, whose rows must be distinct."""
    machines = model.machines_
    rows = cdist(machines.vectors, X).argmin(axis=1)
    return np.bincount(rows[machines.support], machines.coef, len(X))


def peer_coefficients(peer, X):
    return np.bincount(peer.support_, peer.dual_coef_[0], len(X))


def dual_objective(coef, gram, targets, epsilon=0.0):
    return targets @ coef - epsilon * np.abs(coef).sum() - coef @ gram @ coef / 2


def duality_gap(model, outputs, targets, sides, bounds):
    """Primal less dual objective of a classifier, as a share of the primal; zero at the optimum."""
    machines = model.machines_
    coef = np.bincount(machines.support, machines.coef)
    norm = coef @ KERNELS[model.kernel](machines.vectors, machines.vectors) @ coef
    primal = norm / 2 + bounds @ np.maximum(sides * (outputs - targets), 0)
    return (primal - (np.abs(machines.coef).sum() - norm / 2)) / primal


def test_two_points_by_hand():
    # With coefficients -a and a, the dual is 2a - 4a^2, so a = 1/4 unless C is smaller.
    X, probes = [[0.0], [4.0]], [[-3.0], [0.0], [1.0], [4.0]]
    free, bounded = KernelSVC(C=1).fit(X, [0, 1]), KernelSVC(C=1 / 8).fit(X, [0, 1])
    assert free.decision_function(probes) == pytest.approx([-1, -1, -0.5, 1])
    assert bounded.decision_function(probes) == pytest.approx([-0.5, -0.5, -0.25, 0.5])


@each_kernel
@pytest.mark.parametrize("C", [2**-7, 1, 32])
@pytest.mark.parametrize(("tol", "close"), [(1e-3, 2e-2), (1e-7, 1e-3)])
def test_classifier_agrees_with_libsvm(kernel, C, tol, close):
    X, y, weights, X_new = synthetic()
    gram = KERNELS[kernel](X, X)
    ours = KernelSVC(C, kernel=kernel, tol=tol).fit(X, y, weights)
    peer = SVC(C=C, kernel="precomputed", tol=1e-7).fit(gram, y, weights)
    assert dual_objective(coefficients(ours, X), gram, 2 * y - 1) == pytest.approx(
        dual_objective(peer_coefficients(peer, X), gram, 2 * y - 1), rel=1e-5
    )
    expected = peer.decision_function(KERNELS[kernel](X_new, X))
    assert ours.decision_function(X_new) == pytest.approx(expected, abs=close)


@each_kernel
@pytest.mark.parametrize(("C", "epsilon"), [(2**-7, 0.1), (1, 0), (1, 0.5), (32, 0.1)])
def test_regressor_agrees_with_libsvm(kernel, C, epsilon):
    X, y, weights, X_new = synthetic()
    gram, targets = KERNELS[kernel](X, X), y + np.sin(X[:, 0])
    ours = KernelSVR(C, epsilon=epsilon, kernel=kernel, tol=1e-6).fit(X, targets, weights)
    peer = SVR(C=C, epsilon=epsilon, kernel="precomputed", tol=1e-6).fit(gram, targets, weights)
    assert dual_objective(coefficients(ours, X), gram, targets, epsilon) == pytest.approx(
        dual_objective(peer_coefficients(peer, X), gram, targets, epsilon), rel=1e-5
    )
    assert ours.predict(X_new) == pytest.approx(peer.predict(KERNELS[kernel](X_new, X)), abs=1e-3)


@each_kernel
@pytest.mark.parametrize("C", [2**-7, 1, 32])
def test_one_sided_regression_is_svr_with_one_wall_out_of_reach(kernel, C):
    X, y, weights, X_new = synthetic()
    gram, targets, sides, wide = KERNELS[kernel](X, X), y * np.abs(X[:, 0]), 1 - 2 * y, 1000
    ours = OneSidedSVR(C, kernel=kernel, tol=1e-6).fit(X, targets, sides, weights)
    peer = SVR(C=C, epsilon=wide, kernel="precomputed", tol=1e-6)
    peer.fit(gram, targets - sides * wide, weights)
    assert dual_objective(coefficients(ours, X), gram, targets) == pytest.approx(
        dual_objective(peer_coefficients(peer, X), gram, targets), rel=1e-5
    )
    assert ours.predict(X_new) == pytest.approx(peer.predict(KERNELS[kernel](X_new, X)), abs=1e-3)


@pytest.mark.parametrize(("side", "constant"), [(1, 2), (-1, 7)])
def test_one_side_only_gives_the_nearest_constant_without_loss(side, constant):
    model = OneSidedSVR().fit([[0], [1], [2]], [3, 2, 7], sides=[side] * 3)
    assert model.predict([[0], [9]]).tolist() == [constant, constant]


@each_kernel
def test_many_classes_vote_as_in_libsvm(kernel):
    X, y = load_wine(return_X_y=True)
    X, probes = scale(X), np.random.default_rng(0).normal(size=(300, 13))
    ours = KernelSVC(kernel=kernel, tol=1e-7).fit(X, y)
    peer = SVC(kernel=KERNELS[kernel], tol=1e-7).fit(X, y)
    assert ours.predict(probes).tolist() == peer.predict(probes).tolist()


def test_more_free_vectors_than_a_compact_working_set_holds():
    X, y = make_classification(3000, 10, flip_y=0.8, random_state=0)
    gram = KERNELS["perceptron"](X, X)
    ours, peer = KernelSVC(C=8).fit(X, y), SVC(C=8, kernel="precomputed").fit(gram, y)
    assert len(ours.machines_.coef) > 2048
    assert ours.n_iter_ < 3 * peer.n_iter_  # small working sets would zigzag
    assert ours.decision_function(X) == pytest.approx(peer.decision_function(gram), abs=3e-3)


@given(
    seed=st.integers(0, 2**32 - 1),
    n=st.integers(2, 60),
    kernel=st.sampled_from(list(KERNELS)),
    powers=st.lists(st.integers(-7, 5), min_size=1, max_size=4),
)
def test_kkt_conditions_hold_from_any_start(seed, n, kernel, powers):
    rng = np.random.default_rng(seed)
    pool, targets, sides = rng.normal(size=(n, 3)), rng.normal(size=n), rng.choice([-1, 1], n)
    with OneSidedSVR().share_work(pool) as shared, shared.warm_starts():
        for power in powers:  # the rows, the weights and C all change between fits
            weights = 10 ** rng.uniform(-3, 1, n) * (rng.random(n) < 0.8)
            weights[0] = 1
            model = OneSidedSVR(2.0**power, kernel=kernel).fit(pool, targets, sides, weights)
            coef, bounds = coefficients(model, pool), model.C * weights
            outputs = KERNELS[kernel](pool, pool) @ coef
            outputs += np.mean(model.predict(pool) - outputs)
            alpha, excess = -sides * coef, sides * (outputs - targets)
            assert model.predict(pool) == pytest.approx(outputs, abs=5e-4)
            assert abs(coef.sum()) < 1e-9 * bounds.sum()
            assert np.all((alpha >= 0) & (alpha <= bounds))
            assert np.all(excess[alpha < bounds] < 1.5e-3)
            assert np.all(excess[alpha > 0] > -1.5e-3)


@each_kernel
def test_conflicting_duplicates_side_with_the_heavier(kernel):
    X, y, weights = [[0], [0], [0], [1], [1]], [0, 0, 1, 0, 1], [1, 1, 1.5, 1, 3]
    model = KernelSVC(2**13, kernel=kernel).fit(X, y, weights)
    assert model.decision_function([[0], [1]]) == pytest.approx([-1, 1], abs=1e-3)


def test_duplicates_with_different_targets_give_their_median():
    model = KernelSVR(2**13, epsilon=0).fit([[0]] * 3 + [[1]] * 3, [1, 9, 2, 5, 4, 5])
    assert model.predict([[0], [1]]) == pytest.approx([2, 5], abs=1e-3)


def real(name):
    data = load_dataset(name)
    return FeatureEncoder(data.columns).fit_transform(data.features), data.y


@pytest.mark.parametrize("C", [2**-7, 1, 2**13])
def test_era_converges_despite_conflicting_duplicates(mirror, C):
    X, y = real("era")
    assert len(np.unique(X, axis=0)) == 44
    signs = np.where(y > np.median(y), 1, -1)
    model = KernelSVC(C, tol=1e-6).fit(X, signs)
    gap = duality_gap(model, model.decision_function(X), signs, -signs, np.full(len(y), C))
    assert abs(gap) < 1e-5


@pytest.mark.parametrize("C", [2**-7, 1, 2**13])
def test_page_blocks_converges_with_weights_over_six_orders_of_magnitude(mirror, C):
    X, y = real("page-blocks")
    rare = y != np.bincount(y).argmax()
    weights = 10 ** np.random.default_rng(0).uniform(-3, 3, len(y))
    gram = KERNELS["perceptron"](X, X)
    ours = KernelSVC(C).fit(X, rare, weights)
    peer = SVC(C=C, kernel="precomputed").fit(gram, rare, weights)
    assert ours.decision_function(X) == pytest.approx(peer.decision_function(gram), abs=5e-3)


@pytest.mark.parametrize("limits", [{"max_iter": 5}, {"tol": 1e-300, "max_iter": 20_000}])
def test_stopping_short_is_reported(limits):
    X, y, weights, _ = synthetic()
    with pytest.warns(ConvergenceWarning, match="raise tol or max_iter"):
        model = KernelSVC(**limits).fit(X, y, weights)
    assert 0 < model.n_iter_[0] <= limits["max_iter"]
    assert np.isfinite(model.decision_function(X)).all()
