"""The rules of the quick search, on made-up losses."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from cscbench.experiment.walk import Gap, Line, Loss, Walk

FALLING = [0.8**k for k in range(12)]  # in training


def walked(curve, training=FALLING, noise=0.0, start=0, stop=None, enough=1, mistake=0):
    """``curve`` has each candidate's mean loss, or one such list for each of five folds."""
    curves, fits, left = np.broadcast_to(curve, (5, np.shape(curve)[-1])), [], []

    def judge(candidate, fold):
        fits.append((candidate, fold))
        jitter = np.random.default_rng([candidate, fold]).normal(0, noise, 100)
        blocks = curves[fold, candidate] + jitter - jitter.mean()
        return Loss(blocks.sum(), blocks, training[candidate])

    line = Line(range(curves.shape[1]), start, stop or curves.shape[1])
    walk = Walk([line], 5, judge, left.append, enough, mistake)
    best = walk.run()
    assert len(set(fits)) == len(fits)
    assert min(left) >= 1
    assert {(one, k) for one in walk.in_play for k in range(walk.folds_used)} <= set(fits)
    return best, fits


def test_with_too_few_rows_every_candidate_meets_every_fold_in_order():
    best, fits = walked([3, 1, 2, 5], enough=math.inf)
    assert (best, fits) == (1, [(one, fold) for fold in range(5) for one in range(4)])


def test_a_clear_turn_ends_the_walk_on_one_fold():
    assert walked([3, 2, 1, 1.2, 0, 0], noise=0.1) == (2, [(0, 0), (1, 0), (2, 0), (3, 0)])


def test_nothing_is_left_out_until_enough_folds_are_seen():
    _, fits = walked([3, 2, 1, 1.2, 2, 3], noise=0.1, enough=3)
    assert [sum(fold == k for _, fold in fits) for k in range(5)] == [6, 6, 4, 0, 0]


@pytest.mark.parametrize("plateau", [[1, 1, 1, 1], [1, 1.001, 0.999, 1.002], [1, 1.05, 1.1, 1.04]])
def test_a_level_or_rising_start_is_no_turn_while_the_models_are_stiff(plateau):
    assert walked([*plateau, 0.5, 0.6], training=[1, 0.99, 0.97, 0.96, 0.4, 0.2])[0] == 4


@pytest.mark.parametrize("start", [[1, 1, 1.015], [2, 1, 1.005]])
def test_nor_is_a_slight_rise_where_training_rows_are_learned_by_heart(start):
    assert walked([*start, 0.7, 0.9])[0] == 3


def test_a_rise_within_the_noise_is_no_turn():
    assert walked([3, 1, 1.05, 0.5, 2], noise=1)[0] == 3


def test_a_close_choice_gets_more_folds_than_a_clear_one():
    def folds(curve):
        return 1 + max(fold for _, fold in walked(curve, noise=1)[1])

    assert (folds([2, 1, 2]), folds([2, 1, 1.001])) == (1, 5)


def test_a_small_lead_is_not_trusted_where_one_mistake_could_undo_it():
    first, later = [1, 0.98, 4], [1, 1.2, 4]
    assert walked([first, *[later] * 4], mistake=0.1)[0] == 1
    assert walked([first, *[later] * 4], mistake=25)[0] == 0


def test_nor_is_a_tie():
    assert walked([[2, 1, 1], *[[2, 1, 0.9]] * 4], mistake=25)[0] == 2


def test_a_turn_that_later_folds_deny_is_taken_back():
    first, later = [1.01, 1, 1.4, 0.1, 9], [1.5, 1, 0.2, 0.1, 9]
    assert walked([first, *[later] * 4], noise=1)[0] == 3


@pytest.mark.parametrize("enough", [1, math.inf])
def test_an_edge_that_wins_is_passed_for_as_long_as_it_wins(enough):
    best, fits = walked([9, 8, 7, 6, 5, 4, 6, 0], start=1, stop=4, enough=enough)
    assert (best, {one for one, _ in fits}) == (5, {1, 2, 3, 4, 5, 6})
    assert walked([0, 2, 1, 2, 3, 4], start=3, enough=enough)[0] == 2
    assert walked([4, 3, 2, 1], stop=2, enough=enough)[0] == 3


def test_an_edge_that_only_ties_is_not_passed():
    best, fits = walked([0, 1, 1, 1, 0], start=1, stop=4)
    assert (best, {one for one, _ in fits}) == (1, {1, 2, 3})


@pytest.mark.parametrize("size", [0, 0.7, 5])
def test_the_risk_is_the_expected_loss_under_a_normal_error(size):
    expected, _ = integrate.quad(lambda gap: -gap * stats.norm.pdf(gap, size, 2), -np.inf, 0)
    assert Gap(size, 2, 1).risk == pytest.approx(expected)
