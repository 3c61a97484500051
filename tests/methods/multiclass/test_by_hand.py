"""Cases small enough to work out on paper."""

import math

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import NotFittedError
from sklearn.svm import LinearSVC

from cscbench import (
    ABOD,
    CSOVO,
    DSE,
    OSR,
    OVO,
    SECOC,
    WAP,
    AllPairFilterTree,
    Constant,
    Costing,
    DivideAndConquerTree,
    FilterTree,
    KernelSVC,
    MetaCost,
    Reject,
    Soft,
    SoftCSOVO,
    SoftFilterTree,
    SoftOSR,
    Unsuitable,
)
from cscbench.methods.multiclass.secoc import hadamard_subsets
from cscbench.methods.multiclass.soft import soft_costs
from cscbench.methods.multiclass.wap import wap_values
from tests.support import Memoriser, blobs, distinct_rows


@pytest.fixture
def spy():
    """A memorising learner that logs what it is given."""

    class Spy(Memoriser):
        fits, rows_asked = [], []

        def fit(self, X, y, sample_weight=None):
            weights = np.ones(len(y)) if sample_weight is None else sample_weight
            self.fits.append((X[:, 0].tolist(), y.tolist(), weights))
            return super().fit(X, y, sample_weight)

        def predict(self, X):
            self.rows_asked.extend(X[:, 0].astype(int))
            return super().predict(X)

    return Spy()


def test_wap_values():
    values = wap_values(np.array([[1.0, 0, 1, 2], [0, 1, 4, 5]]))
    assert values == pytest.approx(np.array([[1, 0, 1, 4 / 3], [0, 1, 2.5, 17 / 6]]))


def test_csovo_states_the_papers_subproblems(spy):
    # The non-zero costs have mean 2, by which all weights are divided.
    CSOVO(spy).fit(distinct_rows(3), costs=[[0, 1, 4], [1, 0, 1], [3, 2, 0]])
    assert [(rows, y, list(2 * w)) for rows, y, w in spy.fits] == [
        ([0, 1, 2], [False, True, True], [1, 1, 1]),
        ([0, 2], [False, True], [4, 3]),
        ([0, 1, 2], [False, False, True], [3, 1, 2]),
    ]


def test_dse_expands_an_example_into_weighted_copies(spy):
    DSE(spy).fit([[7]], costs=[[1, 0, 1, 2]])
    [(rows, labels, weights)] = spy.fits
    assert (rows, labels) == ([7, 7, 7], [0, 1, 2])
    assert weights / weights[0] == pytest.approx([1, 2, 1])


def test_dse_by_sampling_passes_no_weights_and_still_hedges(spy):
    costs = np.tile([[0, 1, 9], [9, 1, 0]], (100, 1))
    model = DSE(spy, sampling=True, n_samples=9).fit(np.zeros((200, 1)), costs=costs)
    assert len(spy.fits) == 9
    assert all((weights == 1).all() for _, _, weights in spy.fits)
    assert model.predict([[0]]) == [1]


def test_secoc_labels_and_weights(spy):
    # Subset {0} costs 0, 4 and 2 of the totals 4, 4 and 4; the thresholds are 1/4 and 3/4.
    costs = np.array([[0, 4, 0, 0], [4, 0, 0, 0], [2, 2, 0, 0]])
    SECOC(spy, n_thresholds=2).fit(distinct_rows(3), costs=costs)
    (_, low_labels, low_gaps), (_, high_labels, high_gaps) = spy.fits[:2]
    assert (low_labels, high_labels) == ([False, True, True], [False, True, False])
    assert 3 * np.array([low_gaps, high_gaps]) == pytest.approx(np.array([[1, 3, 1], [3, 1, 1]]))


@pytest.mark.parametrize("n_actions", [2, 3, 4, 5, 8, 11])
def test_hadamard_subsets_part_any_two_actions_half_the_time(n_actions):
    subsets = hadamard_subsets(n_actions).astype(int)
    order = 2 ** math.ceil(math.log2(n_actions))
    agreements = subsets.T @ subsets + (1 - subsets.T) @ (1 - subsets)
    assert np.array_equal(agreements, order / 2 * (1 + np.eye(n_actions)))


@pytest.mark.parametrize("n_classes", [3, 10, 16, 26])
def test_secocs_default_thresholds_resolve_zero_one_costs(n_classes):
    X, y = distinct_rows(n_classes), np.arange(n_classes)
    assert np.array_equal(SECOC(Memoriser()).fit(X, y).predict(X), y)


def test_a_tied_vote_goes_to_the_first_class():
    class Circle(ClassifierMixin, BaseEstimator):
        """0 beats 1, 1 beats 2, and 2 beats 0."""

        def fit(self, X, y):
            self.second_wins_ = set(X[:, 0]) == {0, 2}
            return self

        def predict(self, X):
            return np.full(len(X), self.second_wins_)

    assert OVO(Circle()).fit([[0], [1], [2]], list("abc")).predict([[0]]) == ["a"]
    assert CSOVO(Circle()).fit([[0], [1], [2]], list("abc")).predict([[0]]) == ["a"]


def test_the_filter_tree_allows_for_mistakes_below_and_the_plain_tree_does_not():
    # On one point, classes a and b (3 rows each) share a subtree against c (4 rows). The lower
    # classifier must fail a or b. The plain tree ignores that, and sends 6 against 4 to the left.
    X = np.zeros((10, 1))
    a, b, c = FilterTree(Memoriser()).fit(X, np.arange(10) % 3).leaves_
    y = np.repeat([a, b, c], [3, 3, 4])
    assert FilterTree(Memoriser()).fit(X, y).predict([[0]]) == [c]
    assert DivideAndConquerTree(Memoriser()).fit(X, y).predict([[0]])[0] in (a, b)


@pytest.mark.parametrize("n_classes", [2, 5, 16, 23])
@pytest.mark.parametrize("method", [FilterTree, DivideAndConquerTree])
def test_trees_ask_log_k_classifiers_per_example(spy, method, n_classes):
    X, y = distinct_rows(n_classes), np.arange(n_classes)
    model = method(spy).fit(X, y)
    spy.rows_asked.clear()
    assert np.array_equal(model.predict(X), y)
    assert len(spy.fits) == n_classes - 1
    assert np.bincount(spy.rows_asked).max() == math.ceil(math.log2(n_classes))


def test_the_leaf_order_follows_the_seed():
    X, y = distinct_rows(8), np.arange(8)
    orders = [FilterTree(Memoriser(), random_state=s).fit(X, y).leaves_ for s in (1, 1, 2)]
    assert orders[0] == orders[1] != orders[2]


def test_apft_trains_a_pair_only_on_the_examples_for_which_it_meets(spy):
    X = distinct_rows(4)
    a, b, c = AllPairFilterTree(Memoriser()).fit(X, [0, 1, 2, 2]).leaves_
    costs = np.zeros((4, 3))
    costs[:, [a, b, c]] = [[0, 5, 1], [1, 5, 0], [5, 0, 1], [5, 1, 0]]
    model = AllPairFilterTree(spy).fit(X, costs=costs)
    assert sorted(rows for rows, _, _ in spy.fits) == [[0, 1], [0, 1, 2, 3], [2, 3]]
    spy.rows_asked.clear()
    assert model.predict(X).tolist() == [a, c, b, c]
    assert np.bincount(spy.rows_asked).tolist() == [2, 2, 2, 2]


def test_apft_gives_a_pair_that_never_met_to_the_lower_total_cost():
    X = distinct_rows(2)
    a, b, c, d = AllPairFilterTree(Memoriser()).fit(distinct_rows(4), range(4)).leaves_
    costs = np.zeros((2, 4))
    # In training a meets d, and b meets c. On a new row, the learner lets a meet c.
    costs[:, [a, b, c, d]] = [[0, 1, 2, 1], [9, 1, 0, 1]]
    assert AllPairFilterTree(Memoriser()).fit(X, costs=costs).predict([[5]]) == [c]
    costs[:, c] += 20 * np.array([1, 0])
    assert AllPairFilterTree(Memoriser()).fit(X, costs=costs).predict([[5]]) == [a]


def test_metacost_relabels_by_expected_cost(spy):
    # P(1) is 0.1 at x = 0 and 0.4 at x = 1; the threshold is 1 / (1 + 3).
    X = np.repeat([[0.0], [1.0]], 100, axis=0)
    y = np.repeat([0, 1, 0, 1], [90, 10, 60, 40])
    MetaCost(spy, cost_matrix=[[0, 1], [3, 0]]).fit(X, y)
    *bootstraps, (_, final_labels, _) = spy.fits
    assert len({tuple(rows) for rows, _, _ in bootstraps}) == 50
    assert {len(rows) for rows, _, _ in bootstraps} == {200}
    assert final_labels == [0] * 100 + [1] * 100


def test_costing_keeps_examples_in_proportion_to_their_stakes(spy):
    y = np.arange(3000) % 3
    Costing(spy, cost_matrix=[[0, 6, 10], [4, 0, 0], [4, 4, 0]]).fit(np.zeros((3000, 1)), y)
    kept = np.mean([np.bincount(labels) for _, labels, _ in spy.fits], axis=0)
    assert kept == pytest.approx([1000, 250, 500], rel=0.03)


def test_abod_takes_new_costs_without_refitting(spy):
    model = ABOD(spy).fit(np.zeros((10, 1)), ["well"] * 9 + ["ill"])
    dear = [[0, 100], [1, 0]]
    assert model.predict([[0]]) == ["well"]
    assert model.predict([[0]], cost_matrix=dear) == ["ill"]
    assert model.predict_costs([[0]], cost_matrix=dear) == pytest.approx(np.array([[0.9, 10]]))
    model.set_params(cost_matrix=[[0, 100, 0.5], [1, 0, 0.5]], actions=["test"])
    assert model.predict([[0]]) == ["test"]
    assert len(spy.fits) == 1


@pytest.mark.parametrize("learner", [LinearSVC(), KernelSVC()], ids=repr)
def test_abod_calibrates_scores_even_with_a_class_of_one_row(learner):
    X, y = blobs(2, per_class=200, spread=2)
    X_new, y_new = blobs(2, per_class=2000, spread=2, seed=1)
    model = ABOD(learner).fit(np.vstack([X, [[0, 9]]]), np.append(y, 2))
    probabilities = model.predict_proba(X_new)
    confident = probabilities[:, 1] > 0.7
    assert probabilities[confident, 1].mean() == pytest.approx(y_new[confident].mean(), abs=0.07)


@pytest.mark.parametrize("method", [ABOD, MetaCost, Reject])
def test_rows_that_differ_by_a_factor_are_weighted(method):
    # Both classes are as common at both points, but at each point one of them weighs 9 times more.
    X, y = np.tile([[0.0], [0], [1], [1]], (20, 1)), np.tile([0, 1], 40)
    costs = np.array([[0, 1, 0.3], [1, 0, 0.3]])[y] * np.tile([[9], [1], [1], [9]], (20, 1))
    model = method(Memoriser(), actions=[-1]).fit(X, y, costs=costs)
    assert model.predict([[0], [1]]).tolist() == [0, 1]


@pytest.mark.parametrize("method", [ABOD, MetaCost])
def test_weights_by_sampling_leave_probabilities_as_they_are(method):
    X, y = blobs(2, per_class=100, spread=2.5)
    costs = np.array([[0.0, 1], [10, 0]])[y]
    plain, weighted = (
        method(LinearDiscriminantAnalysis()).fit(X, y, costs=costs * weights).predict(X)
        for weights in (1, np.linspace(1, 1.0001, len(y))[:, None])
    )
    assert plain.mean() > 0.7
    assert (plain == weighted).mean() > 0.97


def test_metacost_averages_all_its_models():
    # A bootstrap sample lacks a given row about 37% of the time, and its model then says 1/2.
    # So only the mean, near 0.82, always passes the threshold of 0.6.
    X, y = distinct_rows(40), np.arange(40) % 2
    model = MetaCost(Memoriser(), cost_matrix=[[0, 3], [2, 0]]).fit(X, y)
    assert np.array_equal(model.relabelled_, y)


def test_costing_votes_over_all_its_samples_on_the_cheapest_labels():
    # A sample keeps a row of stake 3 three times in four, and otherwise the learner says 0.
    X, costs = distinct_rows(80), np.tile([[0, 4], [3, 0]], (40, 1))
    model = Costing(Memoriser(), classes=[0, 1]).fit(X, np.zeros(80, dtype=int), costs=costs)
    assert np.array_equal(model.predict(X), costs.argmin(axis=1))


def test_reject_declines_when_two_classes_say_yes():
    class Eager(Memoriser):
        def predict_proba(self, X):
            return np.tile([0.1, 0.9], (len(X), 1))

    model = Reject(Eager(), cost_matrix=[[0, 1, 0.2], [1, 0, 0.2]], actions=["reject"])
    assert model.fit([[0], [1]], ["a", "b"]).predict([[0]]) == ["reject"]


def test_abod_follows_a_new_order_of_classes_and_forgets_costs_that_cannot_apply():
    model = ABOD(Memoriser(), cost_matrix=[[0, 1], [100, 0]], classes=["well", "ill"])
    model.fit(np.zeros((10, 1)), ["well"] * 9 + ["ill"])
    model.set_params(cost_matrix=[[0, 100], [1, 0]], classes=["ill", "well"])
    assert model.predict([[0]]) == ["ill"]
    assert model.set_params(cost_matrix=None).predict([[0]]) == ["well"]
    with pytest.raises(NotFittedError):
        model.set_params(cost_matrix=np.ones((3, 3))).predict([[0]])


def test_osr_uses_a_stated_constant_where_only_one_side_occurs():
    model = OSR().fit(distinct_rows(3), costs=[[0, 2, 5], [0, 4, 1], [0, 3, 6]])
    assert model.predict_costs([[1]]) == pytest.approx(np.array([[0, 4, 6]]))


def test_soft_costs():
    mixed = soft_costs(np.array([[0.0, 2, 8], [4, 0, 1]]), 1 - np.eye(2, 3), alpha=0.2)
    assert mixed == pytest.approx(np.array([[0, 0.4, 1], [0.6, 0, 0.3]]))


@pytest.mark.parametrize(
    ("softened", "method"), [(SoftCSOVO, CSOVO), (SoftOSR, OSR), (SoftFilterTree, FilterTree)]
)
@pytest.mark.parametrize("seed", [0, 3])
def test_soft_runs_from_the_method_to_its_cost_blind_form(softened, method, seed):
    (X, y), (X_new, _) = blobs(spread=1.5), blobs(per_class=300, spread=2, seed=1)
    matrix = [[0, 8, 64], [16, 0, 8], [32, 4, 0]]
    hard = method(cost_matrix=matrix, random_state=seed).fit(X, y).predict(X_new)
    blind = method(random_state=seed).fit(X, y).predict(X_new)
    assert not np.array_equal(hard, blind)
    for alpha, expected in ((0, hard), (1, blind)):
        soft = softened(alpha=alpha, cost_matrix=matrix, random_state=seed)
        assert np.array_equal(soft.fit(X, y).predict(X_new), expected)


def test_one_soft_wrapper_serves_any_method():
    X, y = np.zeros((4, 1)), [0, 0, 0, 1]
    for method in (WAP, DSE, ABOD, FilterTree):
        models = [Soft(method(Memoriser()), alpha=a, cost_matrix=[[0, 1], [9, 0]]) for a in (0, 1)]
        assert [model.fit(X, y).predict([[0]])[0] for model in models] == [1, 0]


@pytest.mark.parametrize(
    "matrix",
    [[[0, 1], [1, 0]], [[0, 1, 0.5], [1, 0, 0.5]], [[0, 1, 0.1], [1, 0, 0.3]]],
    ids=["no reject action", "too dear", "uneven"],
)
def test_reject_declines_other_matrices_and_points_to_abod(matrix):
    model = Reject(cost_matrix=matrix, actions=["reject"][: len(matrix[0]) - 2])
    with pytest.raises(Unsuitable, match="abod"):
        model.fit([[0], [1]], ["a", "b"])


def test_constant_is_the_cheapest_guess_not_the_commonest():
    matrix = [[0, 1, 4], [1, 0, 1], [4, 1, 0]]
    assert Constant(cost_matrix=matrix).fit([[0]] * 5, [0, 0, 1, 2, 2]).predict([[3]]) == [1]
