"""The methods that predict sets, against hand-worked cases, brute force and a peer."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier

from cscbench import ABOD, NBC, NCC, Contaminated, CredalOrdinal, RankInterval, SetBayes
from cscbench.costs.cautious_scores import has_gaps
from cscbench.costs.matrices import distances, zero_one
from cscbench.errors import InputError, Unsuitable
from cscbench.learners.binned_bayes import BinnedBayes
from cscbench.learners.linear import Logistic
from cscbench.methods.credal.base import RULES
from cscbench.methods.credal.entries import ENTRIES
from cscbench.methods.credal.set_search import by_enumeration, by_local_search
from cscbench.methods.registry import find
from tests.methods.credal.random_sets import seeds
from tests.support import blobs

SET_VALUED = [entry for entry in ENTRIES if entry.cautious == "set"]
CREDAL = [entry for entry in SET_VALUED if hasattr(entry.load(), "predict_credal_set")]
(X, y), (X_new, _) = blobs(4, per_class=25, spread=1.5), blobs(4, spread=2, seed=1)
UNEVEN = np.random.default_rng(0).uniform(1, 3, (4, 4)) * zero_one(4)
WITH_ASKING = np.column_stack([UNEVEN, np.full(4, 0.7)])


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.name)


def with_frequencies(method, counts, **params):
    labels = np.repeat(np.arange(len(counts)), counts)
    model = method(DummyClassifier(), classes=range(len(counts)), **params)
    return model.fit(np.zeros((len(labels), 1)), labels)


def test_binned_bayes_equals_scikit_learns_on_the_same_bins():
    bins = X.argsort(axis=0).argsort(axis=0) // 20
    peer = CategoricalNB(alpha=0.1).fit(bins, y).predict_proba(bins)
    for form in (np.asarray, sparse.csr_array):
        assert BinnedBayes(n_bins=5).fit(form(X), y).predict_proba(form(X)) == pytest.approx(peer)


def test_binned_bayes_counts_a_weight_as_repeated_rows():
    repeats = np.arange(len(y)) % 3 + 1
    repeated = BinnedBayes().fit(X.repeat(repeats, axis=0), y.repeat(repeats))
    weighted = BinnedBayes().fit(X, y, sample_weight=repeats)
    assert weighted.predict_proba(X_new) == pytest.approx(repeated.predict_proba(X_new))


@pytest.mark.parametrize("form", [np.asarray, lambda marks: 2 * marks - 1, sparse.csr_array])
def test_the_indicators_of_a_nominal_column_are_one_feature(form):
    rng = np.random.default_rng(0)
    levels = rng.integers([2, 9, 3], size=(len(y), 3))
    # The last column has a level, in the middle, that these rows lack.
    marks = np.c_[levels[:, 0], np.eye(9)[levels[:, 1]], np.eye(4)[[0, 2, 3]][levels[:, 2]]]
    peer = CategoricalNB(alpha=0.1).fit(levels, y).predict_proba(levels)
    assert BinnedBayes().fit(form(marks), y).predict_proba(form(marks)) == pytest.approx(peer)


def test_ncc_by_hand_on_a_nominal_column_where_a_new_level_brings_doubt():
    model = NCC(smoothing=1e-12).fit(np.eye(3)[[0, 0, 0, 1, 0, 2]], list("aaaabb"))
    lower, upper = model.predict_credal_set([[1, 0, 0], [0, 0, 0]]).probability_bounds()
    assert [*lower[:, 0], *upper[:, 0]] == pytest.approx([4 / 7, 0, 20 / 23, 1])


def test_ncc_still_answers_well_where_many_features_leave_every_class_possible():
    rng, labels = np.random.default_rng(0), np.repeat([1, 2, 3], 6)
    centres = rng.normal(size=(4, 400))
    train, test = (centres[labels] + rng.normal(size=(18, 400)) for _ in range(2))
    model = NCC(classes=[0, 1, 2, 3]).fit(train, labels)
    assert model.predict_set(test).tolist() == [[False, True, True, True]] * 18
    assert np.array_equal(model.predict(test), labels)


def test_ncc_by_hand_where_a_constant_feature_adds_no_doubt():
    features, labels = np.c_[[0, 0, 0, 1, 0, 1], np.ones(6)], list("aaaabb")
    sets = NCC(smoothing=1e-12).fit(features, labels).predict_credal_set([[0, 1]])
    # P(0 | a) is in [3/6, 5/6] and P(0 | b) in [1/4, 3/4]; the priors are 2/3 and 1/3.
    lower, upper = sets.probability_bounds()
    assert [lower[0, 0], upper[0, 0]] == pytest.approx([4 / 7, 20 / 23])


def test_ncc_equals_enumeration_of_every_extreme_model():
    rng = np.random.default_rng(0)
    features, labels = rng.integers(2, size=(40, 2)), rng.integers(3, size=40)
    sizes, query = np.bincount(labels), np.array([1, 0])
    counts = np.array([(features[labels == k] == query).sum(axis=0) for k in range(3)]) + 0.1
    unseen = np.reshape(list(product([0, 2], repeat=6)), (-1, 3, 2))
    joints = sizes * ((counts + unseen) / (sizes[:, None] + 0.2 + 2)).prod(axis=2)
    expected = joints / joints.sum(axis=1, keepdims=True) @ WITH_ASKING[:3]
    model = NCC(cost_matrix=WITH_ASKING[:3], actions=[7, 8]).fit(features, labels)
    assert model.predict_costs([query])[0] == pytest.approx(expected.max(axis=0))
    dominated = (expected[:, :, None] > expected[:, None, :]).all(axis=0).any(axis=1)
    assert model.predict_set([query])[0].tolist() == (~dominated).tolist()


@each(CREDAL)
def test_the_twin_lies_inside_and_is_what_remains_without_doubt(entry):
    twin = find(entry.twin, "multiclass").load()(cost_matrix=UNEVEN).fit(X, y)
    model = entry.load()(cost_matrix=UNEVEN, rule="e-admissibility").fit(X, y)
    assert model.predict_set(X_new[:20])[np.arange(20), twin.predict(X_new[:20])].all()
    assert (twin.predict_costs(X_new) <= model.predict_costs(X_new) + 1e-9).all()
    no_doubt = {"s": 0, "epsilon": 0, "n_models": 1}
    model.set_params(**{k: v for k, v in no_doubt.items() if k in model.get_params()})
    # With two classes, the ordinal estimates cannot cross.
    model, twin = (m.set_params(cost_matrix=UNEVEN[:2, :2]).fit(X, y % 2) for m in (model, twin))
    assert np.array_equal(model.predict_set(X_new), np.eye(2)[twin.predict(X_new)])
    assert np.array_equal(model.predict(X_new), twin.predict(X_new))


@each(SET_VALUED)
def test_a_new_matrix_needs_no_refit(entry):
    costs = {"cost_matrix": WITH_ASKING, "actions": [9]}
    blind, fitted = entry.load()().fit(X, y), entry.load()(**costs).fit(X, y)
    for name in ("predict", "predict_set", "predict_costs"):
        assert np.array_equal(getattr(blind, name)(X_new, **costs), getattr(fitted, name)(X_new))
    sets = blind.set_params(**costs).predict_set(X_new)
    assert np.array_equal(sets, fitted.predict_set(X_new))
    assert (sets.dtype, sets.shape) == (bool, (len(X_new), 5))
    assert sets.any(axis=1).all()
    assert (sets.sum(axis=1) > 1).any()


@each(SET_VALUED)
def test_columns_follow_the_classes_as_given_and_costs_have_no_unit_or_origin(entry):
    names, moved = np.array(["d", "a", "c", "b"]), 1e-9 * (UNEVEN + np.c_[[5, -20, 0, 1]])
    by_name = entry.load()(cost_matrix=moved, classes=names).fit(X, names[y])
    expected = entry.load()(cost_matrix=UNEVEN).fit(X, y).predict_set(X_new)
    assert np.array_equal(by_name.predict_set(X_new), expected)


@each(SET_VALUED)
def test_classes_may_be_reordered_unless_the_model_rests_on_their_order(entry):
    model = entry.load()().fit(X, y)
    before = model.predict_set(X_new)
    model.set_params(classes=[3, 2, 1, 0])
    if isinstance(model, CredalOrdinal):
        with pytest.raises(ValueError, match="not fitted"):
            model.predict_set(X_new)
    else:
        assert np.array_equal(model.predict_set(X_new), before[:, ::-1])


@each(SET_VALUED)
def test_the_only_class_seen_is_the_whole_set(entry):
    model = entry.load()(classes=[0, 1, 2]).fit(X, np.ones(len(X), dtype=int))
    assert model.predict_set(X_new[:1]).tolist() == [[False, True, False]]


@each(SET_VALUED)
def test_bad_parameters_are_refused_by_name(entry):
    for name in set(entry.load()().get_params()) - set(ABOD().get_params()):
        with pytest.raises(ValueError, match=name):
            entry.load()(**{name: -1}).fit(X, y)


def test_the_rules_of_a_method_are_nested():
    model = NCC(cost_matrix=WITH_ASKING, actions=[9]).fit(X, y)
    sets = {rule: model.set_params(rule=rule).predict_set(X_new[:20]) for rule in RULES}
    assert np.array_equal(model.actions_[sets["minimax"].argmax(axis=1)], model.predict(X_new[:20]))
    assert (sets["minimax"] | sets["e-admissibility"] <= sets["maximality"]).all()
    assert (sets["maximality"] <= sets["interval-dominance"]).all()
    assert not sets["median"][:, 4].any()


def test_ncc_grows_bolder_with_data():
    sizes = [
        NCC().fit(*blobs(4, per_class, spread=1.5)).predict_set(X_new).sum(axis=1).mean()
        for per_class in (5, 50, 5000)
    ]
    assert sizes[0] > sizes[1] > sizes[2] < 1.1


def test_a_learner_that_cannot_serve_is_refused():
    with pytest.raises(InputError, match="takes no learner"):
        NBC(Logistic()).fit(X, y)
    with pytest.raises(Unsuitable, match="binned-bayes"):
        CredalOrdinal(Logistic(), widening="dirichlet").fit(X, y)


def test_contamination_by_hand():
    model = with_frequencies(Contaminated, [2, 3, 5], epsilon=0.2)
    # A class stays if 0.8 times its distance from the likeliest is at most 0.2.
    assert model.predict_set([[0]]).tolist() == [[False, True, True]]


def test_credal_ordinal_by_hand():
    # P(y <= k) is 0.1, 0.45 and 0.7, so the bounds are [.08, .28], [.36, .56] and [.56, .76].
    model = with_frequencies(CredalOrdinal, [2, 7, 5, 6], epsilon=0.2)
    assert model.predict_set([[0]]).tolist() == [[False, True, True, False]]


@pytest.mark.parametrize(
    ("learner", "widening"),
    [(None, "auto"), (Logistic(), "auto"), (KNeighborsClassifier(), "ensemble")],
)
def test_credal_ordinal_gives_the_runs_that_are_maximal_under_the_absolute_cost(learner, widening):
    absolute = distances(np.arange(4.0), 1)
    model = CredalOrdinal(learner, cost_matrix=absolute, widening=widening, n_models=2).fit(X, y)
    runs = model.predict_set(X_new)
    assert not has_gaps(runs).any()
    assert runs[np.arange(len(runs)), model.predict(X_new)].all()
    assert np.array_equal(runs, model.set_params(rule="maximality").predict_set(X_new))


@pytest.mark.parametrize(
    ("beta", "expected"), [(0, [0, 1, 0, 0]), (1, [0, 1, 1, 0]), (3, [1, 1, 1, 1])]
)
def test_rank_interval_by_hand(beta, expected):
    # The best runs of 1 to 4 ranks hold 0.4, 0.75, 0.9 and 1. With beta = 3, they are worth 0.4,
    # 0.68, 0.75 and 0.77; with beta = 1, they are worth 0.4, 0.5, 0.45 and 0.4.
    model = with_frequencies(RankInterval, [3, 8, 7, 2], beta=beta)
    assert model.predict_set([[0]]).tolist() == [expected]


@pytest.mark.parametrize("method", [CredalOrdinal, RankInterval])
def test_costs_that_contradict_the_order_of_the_classes_bring_a_remark(method):
    for matrix in (zero_one(4), distances(np.array([1.0, 2, 5, 6]), 2)):
        assert method(cost_matrix=matrix).fit(X, y).caveat_ is None
    shuffled = distances(np.array([1.0, 3, 2, 4]), 1)
    assert "--classes" in method(cost_matrix=shuffled).fit(X, y).caveat_


@given(seed=seeds)
def test_set_bayes_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    counts, costs = rng.integers(1, 9, 3), rng.uniform(0, 9, (3, 5)) * (1 - np.eye(3, 5))
    subsets = [list(s) for size in range(1, 6) for s in combinations(range(5), size)]
    best = min(subsets, key=lambda s: counts @ np.sqrt(costs[:, s]).mean(axis=1) ** 2)
    model = with_frequencies(SetBayes, counts, cost_matrix=costs, actions=[3, 4])
    assert np.flatnonzero(model.predict_set([[0]])).tolist() == best


def test_the_plain_mean_never_prefers_a_set():
    model = SetBayes(cost_matrix=UNEVEN, exponent=1).fit(X, y)
    assert np.array_equal(model.predict_set(X_new), np.eye(4)[model.predict(X_new)])


@pytest.mark.parametrize(
    ("costs", "least_share"),
    [
        (zero_one(10), 1),
        (distances(np.arange(10.0), 1), 0.9),
        (np.random.default_rng(0).random((10, 10)) * zero_one(10), 0.9),
    ],
    ids=["zero-one", "absolute", "random"],
)
def test_the_local_search_mostly_finds_the_best_set(costs, least_share):
    probabilities = np.random.default_rng(0).dirichlet(np.full(10, 0.3), 200)
    found = [by_local_search(row, costs, 0.5) for row in probabilities]
    assert (found == by_enumeration(probabilities, costs, 0.5)).all(axis=1).mean() >= least_share


def test_set_bayes_says_when_it_searches():
    model = with_frequencies(SetBayes, [40, 40] + [1] * 18)
    assert np.flatnonzero(model.predict_set([[0]])).tolist() == [0, 1]
    assert "local search" in model.caveat_
