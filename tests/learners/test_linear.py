"""The scale that the linear learners' penalty sees, and their solvers."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

from cscbench import CSOVO
from cscbench.learners import linear, scaling
from cscbench.learners.linear import LeastSquares, Logistic
from cscbench.learners.scaling import Scaled
from cscbench.learners.subproblem import Subproblem

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 3)) * [1, 50, 0.01] + [3, -100, 0]
SIGNAL = StandardScaler().fit_transform(X) @ [1, -1, 1] + RNG.normal(size=600)
WEIGHTS = RNG.integers(0, 4, 600).astype(float)
MIXED = np.column_stack(
    [
        X,
        np.where(RNG.random(600) < 0.02, 1, -1),  # a rare indicator, as a run encodes it
        RNG.random(600) * (RNG.random(600) < 0.1),  # a word's weights
        RNG.poisson(0.3, 600),
        np.full(600, 0.1),
    ]
)
each_model = pytest.mark.parametrize(
    ("kind", "y"),
    [(Logistic, SIGNAL > 0), (Logistic, np.digitize(SIGNAL, [-1, 1])), (LeastSquares, SIGNAL)],
    ids=["two classes", "three classes", "numbers"],
)


def scores(model, rows):
    return getattr(model, "decision_function", model.predict)(rows)


@each_model
def test_it_is_scikit_learns_model_of_the_standardised_columns(kind, y):
    Z = StandardScaler().fit(X, sample_weight=WEIGHTS).transform(X)
    peer = Ridge() if kind is LeastSquares else LogisticRegression(tol=1e-10, solver="newton-cg")
    peer.fit(Z, y, 0.01 * WEIGHTS)  # scikit-learn 1.10 renames C
    np.testing.assert_allclose(scores(kind(0.01).fit(X, y, WEIGHTS), X), scores(peer, Z), atol=1e-4)


@each_model
def test_units_change_no_prediction(kind, y):
    other = X * [1e-9, 1e6, 86400] + [0, 0, 1.7e9]
    ours, theirs = (scores(kind(0.01).fit(rows, y), rows) for rows in (X, other))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@each_model
def test_a_weight_is_a_count_of_rows(kind, y):
    rows, wild = np.repeat(np.arange(600), WEIGHTS.astype(int)), MIXED.copy()
    wild[WEIGHTS == 0] = 1e3
    weighted, repeated = kind(0.01).fit(wild, y, WEIGHTS), kind(0.01).fit(MIXED[rows], y[rows])
    np.testing.assert_allclose(scores(weighted, MIXED), scores(repeated, MIXED), atol=1e-6)


@each_model
def test_sparse_rows_give_the_same_model_and_are_not_changed(kind, y):
    rows = sparse.csr_array(MIXED)
    ours, theirs = (scores(kind(0.01).fit(form, y), MIXED) for form in (rows, MIXED))
    np.testing.assert_allclose(ours, theirs, atol=2e-3)
    np.testing.assert_array_equal(rows.toarray(), MIXED)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_rare_and_constant_columns_are_not_blown_up(form):
    noisy = np.column_stack([MIXED, np.where(SIGNAL > 0, 0.1 + 0.2, 0.3)])
    spreads = Scaled.standardised(form(noisy), np.ones(600)).spreads
    np.testing.assert_allclose(spreads[3:], [2, 1, MIXED[:, 5].std(), 1, 1])


def test_a_heavy_tail_is_stretched_only_as_far_as_the_rows_allow():
    tail = np.append(np.arange(99) / 99, 1000)[:, None]
    for width, spread in [(1, tail.std()), (5, 250), (10, 500), (50, 500)]:
        found = Scaled.standardised(np.tile(tail, width), np.ones(100)).spreads
        np.testing.assert_allclose(found, spread)


def test_a_heavy_tail_is_not_squeezed_into_a_point():
    amounts = np.exp(2 * np.random.default_rng(1).normal(size=(4000, 1)))
    chances = expit(amounts[:, 0] - 1.5)
    y, squeezed = np.random.default_rng(2).random(4000) < chances, 2 * amounts / amounts.max() - 1
    ours, plain = (
        log_loss(y, Logistic(10, standardise).fit(squeezed, y).predict_proba(squeezed))
        for standardise in (True, False)
    )
    assert ours < 1.03 * log_loss(y, chances) < 0.85 * plain


def test_many_indicators_are_solved_as_a_sparse_matrix(monkeypatch):
    levels = np.random.default_rng(1).integers(40, size=600)
    rows = np.column_stack([2 * np.eye(40)[levels] - 1, X])
    dense = Logistic().fit(rows, SIGNAL > 0)
    monkeypatch.setattr(scaling, "_SPARSE_CELLS", 0)
    assert Scaled.standardised(np.asfortranarray(rows), np.ones(600)).compact.nnz == 4 * 600
    found = Logistic().fit(np.asfortranarray(rows), SIGNAL > 0)
    np.testing.assert_allclose(scores(found, rows), scores(dense, rows), atol=1e-9)


def test_subproblems_share_the_scale_of_all_their_rows():
    """Within its own rows the column hardly varies, and other rows would get wild scores."""
    column = np.where(np.arange(600) < 300, 1e-6 * SIGNAL, 5 + SIGNAL)[:, None]
    halves = [
        Subproblem((half,), SIGNAL[rows] > 0, np.ones(300), rows)
        for half, rows in enumerate(np.split(np.arange(600), 2))
    ]
    assert np.abs(Logistic().fit_batch(column, halves).scores(column, [0])).max() < 1


@pytest.mark.parametrize("y", [SIGNAL > 0, np.digitize(SIGNAL, [-1, 1])], ids=["two", "three"])
def test_a_warm_start_changes_no_model(y):
    with Logistic().share_work(MIXED) as work, work.warm_starts():
        warm = [Logistic(C).fit(MIXED, y) for C in (0.01, 1, 100)][-1]
        pairs = [CSOVO(Logistic(C)).fit(MIXED, y) for C in (0.01, 1, 100)][-1]
    np.testing.assert_allclose(warm.coef_, Logistic(100).fit(MIXED, y).coef_, atol=1e-3, rtol=1e-4)
    assert (pairs.predict(MIXED) == CSOVO(Logistic(100)).fit(MIXED, y).predict(MIXED)).all()


def test_many_coefficients_give_nearly_the_same_model(monkeypatch):
    y = np.digitize(SIGNAL, [-1, 1])
    exact = Logistic().fit(MIXED, y).predict_proba(MIXED)
    monkeypatch.setattr(linear, "MOST_NEWTON_COEFFICIENTS", 0)
    np.testing.assert_allclose(Logistic().fit(MIXED, y).predict_proba(MIXED), exact, atol=0.02)


@pytest.mark.parametrize(
    ("settings", "weights", "message"),
    [
        ({"solver": "sag"}, None, "solver 'sag'"),
        ({"C": 0}, None, "C == 0"),
        ({"standardise": "no"}, None, "standardise"),
        ({}, -WEIGHTS, "Negative"),
        ({}, 0 * WEIGHTS, "not all zero"),
        ({}, 1.0 * (SIGNAL > 0), "only one class"),
    ],
)
def test_bad_input_is_refused(settings, weights, message):
    with pytest.raises(ValueError, match=message):
        Logistic(**settings).fit(X, SIGNAL > 0, weights)
