"""The decision rules: known cases, their definitions, and the theorems that relate them."""

from decimal import Decimal, localcontext
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from cscbench.costs.cautious_scores import has_gaps
from cscbench.costs.matrices import distances, zero_one
from cscbench.errors import InputError
from cscbench.methods.credal.rules import (
    e_admissibility,
    interval_dominance,
    maximality,
    minimax,
    sign_preference,
)
from cscbench.methods.credal.sets import DensityRatio, LinearVacuous, ProbabilityIntervals
from tests.methods.credal.random_sets import (
    KINDS,
    is_cheapest_somewhere,
    lower_by_lp,
    random_problem,
    seeds,
)

SET_RULES = (e_admissibility, maximality, interval_dominance)
each_kind = pytest.mark.parametrize("kind", KINDS)
closed_forms = pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "constraints"])
fewer = settings(max_examples=min(settings().max_examples // 4, 30))  # for tests with many LPs


def kept(marks):
    return np.flatnonzero(marks).tolist()


def test_the_talks_gap_is_e_admissibilitys_and_ordinal_costs_close_it():
    either_end = ProbabilityIntervals([0.25, 0.3, 0.25], [0.45, 0.3, 0.45])
    assert kept(e_admissibility(either_end, zero_one(3))) == [0, 2]
    assert kept(maximality(either_end, zero_one(3))) == [0, 1, 2]
    for power in (1, 2):
        assert kept(maximality(either_end, distances(np.arange(3.0), power))) == [1]


def test_known_maximal_classes():
    intervals = ProbabilityIntervals([0.4, 0.2, 0.1], [0.7, 0.5, 0.2])
    assert kept(maximality(intervals, zero_one(3))) == [0, 1]


def test_an_action_that_is_no_class_can_be_minimax_without_being_e_admissible():
    either = ProbabilityIntervals([0.2, 0.2], [0.8, 0.8])
    costs = zero_one(2, reject=0.6)
    assert minimax(either, costs) == 2
    assert kept(maximality(either, costs)) == [0, 1, 2]
    assert kept(e_admissibility(either, costs)) == [0, 1]


@each_kind
@fewer
@given(seed=seeds)
def test_each_rule_meets_its_definition(kind, seed):
    credal_set, account, costs = random_problem(kind, seed, width=0.5)
    actions = costs.T
    lower = np.array([lower_by_lp(account, a) for a in actions])
    upper = np.array([-lower_by_lp(account, -a) for a in actions])
    maximal = [all(lower_by_lp(account, a - b) < 1e-8 for b in actions) for a in actions]
    admissible = [is_cheapest_somewhere(account, costs, a) for a in range(len(actions))]
    assert maximality(credal_set, costs).tolist() == maximal
    assert e_admissibility(credal_set, costs).tolist() == admissible
    assert np.array_equal(interval_dominance(credal_set, costs), lower < upper.min() + 1e-8)
    assert upper[minimax(credal_set, costs)] == pytest.approx(upper.min())


@closed_forms
@given(seed=seeds)
def test_the_rules_are_nested_whatever_the_unit(kind, seed):
    credal_set, _, costs = random_problem(kind, seed, width=0.5)
    admissible, maximal, undominated = (rule(credal_set, costs) for rule in SET_RULES)
    assert admissible.any()
    assert (admissible <= maximal).all()
    assert (maximal <= undominated).all()
    assert maximal[minimax(credal_set, costs)]
    for unit in (1e-12, 1e12):
        assert np.array_equal(maximality(credal_set, unit * costs), maximal)


@each_kind
@fewer
@given(seed=seeds)
def test_a_one_point_set_gives_the_bayes_decision_and_keeps_its_ties(kind, seed):
    point, _, costs = random_problem(kind, seed, width=0)
    costs = np.hstack([costs, costs])
    expected = point.probability_bounds()[0] @ costs
    bayes = kept(expected < expected.min() + 1e-8)
    assert [kept(rule(point, costs)) for rule in SET_RULES] == [bayes] * 3
    assert minimax(point, costs) == bayes[0]


@closed_forms
@given(seed=seeds)
def test_ordinal_costs_give_the_runs_around_the_medians_and_the_means(kind, seed):
    credal_set, _, _ = random_problem(kind, seed)
    ranks = np.arange(credal_set.n_classes, dtype=float)
    assert np.array_equal(maximality(credal_set, distances(ranks, 1)), sign_preference(credal_set))
    low, high = credal_set.lower_expectation(ranks), credal_set.upper_expectation(ranks)
    near_the_means = (low - 0.5 <= ranks) & (ranks <= high + 0.5)
    assert np.array_equal(maximality(credal_set, distances(ranks, 2)), near_the_means)
    uneven = np.random.default_rng(seed).random(len(ranks)).cumsum()
    answers = [maximality(credal_set, distances(uneven, power)) for power in (1, 2)]
    assert not has_gaps(np.array(answers)).any()


@closed_forms
@given(seed=seeds)
def test_the_medians_are_what_sign_preference_keeps_under_any_v_shaped_cost(kind, seed):
    credal_set, _, _ = random_problem(kind, seed)
    ranks = np.arange(credal_set.n_classes)
    slopes = np.random.default_rng(seed).exponential(size=(len(ranks),) * 2).cumsum(axis=1)
    costs = np.take_along_axis(slopes, distances(ranks, 1), axis=1)
    wins = [credal_set.lower_expectation(np.sign(costs - rival[:, None])) for rival in costs.T]
    assert np.array_equal(sign_preference(credal_set), np.max(wins, axis=0) < 1e-9)


def test_under_expected_cost_the_medians_are_no_answer_to_every_v_shape():
    point = LinearVacuous([0.6, 0, 0.4], 0)
    assert kept(sign_preference(point)) == [0]
    assert kept(maximality(point, distances(np.arange(3.0), 2))) == [1]


def test_a_median_on_the_boundary_is_kept():
    assert kept(sign_preference(LinearVacuous([0.1, 0.4, 0, 0.3, 0.2], 0))) == [1, 2, 3]


def test_one_huge_cost_does_not_blur_the_small_ones():
    costs = [[0, 1, 1], [1, 0, 1], [1, 1e15, 0]]
    point = LinearVacuous([0.5, 0.01, 0.49], 0)
    assert [kept(rule(point, costs)) for rule in SET_RULES] == [[0]] * 3


def test_e_admissibility_copes_with_weights_of_any_size():
    rng = np.random.default_rng(0)
    lower = rng.normal(0, 30, (30, 5))
    upper = lower + rng.exponential(60, lower.shape)
    # Under 0/1 costs, a class is the likeliest somewhere if its upper weight beats all the lower.
    expected = upper >= lower.max(axis=1, keepdims=True)
    assert np.array_equal(e_admissibility(DensityRatio(lower, upper), zero_one(5)), expected)


@pytest.mark.parametrize("doubt", [50, 5000])
def test_one_vast_upper_weight_hides_no_dominance_among_the_others(doubt):
    # Class 2 surely outweighs classes 0 and 1, and 0 is impossible. Class 3 is all doubt.
    weights = DensityRatio([-np.inf, -3, 0, -doubt], [-np.inf, -1, 1, doubt])
    assert kept(maximality(weights, zero_one(4))) == [2, 3]
    assert kept(e_admissibility(weights, zero_one(4))) == [2, 3]


@pytest.mark.parametrize("scale", [1, 60, 500])
def test_rules_on_weights_of_any_size_equal_decimal_arithmetic_on_the_corners(scale):
    rng = np.random.default_rng(scale)
    lower = rng.normal(0, scale / 20, (25, 4))
    upper = lower + rng.exponential(scale, lower.shape)
    for costs in (
        zero_one(4),
        distances(np.arange(4), 1),
        rng.integers(1, 4, (4, 4)) * zero_one(4),
    ):
        sets, whole = DensityRatio(lower, upper), costs.astype(int).astype(object)
        for row, choice, maximal in zip(
            np.stack([lower, upper], axis=-1),
            minimax(sets, costs),
            maximality(sets, costs),
            strict=True,
        ):
            ends = [[Decimal(end).exp() for end in both] for both in row]
            with localcontext(prec=2500):
                expected = np.array([np.dot(w, whole) / sum(w) for w in product(*ends)])
            dominated = (expected[:, :, None] > expected[:, None, :]).all(axis=0).any(axis=1)
            assert maximal.tolist() == (~dominated).tolist()
            assert maximal[choice]
            worst = expected.max(axis=0)
            assert worst[choice] - worst.min() < 1e-8
            if costs.max() == 1:
                assert choice == worst.argmin()


def test_a_transposed_matrix_is_refused():
    with pytest.raises(InputError, match="Transpose"):
        maximality(LinearVacuous([0.5, 0.5], 0.1), zero_one(2, reject=0.3).T)
