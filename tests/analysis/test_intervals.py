"""The intervals of segments, on synthetic loans whose true means are known."""

import numpy as np
import pytest
from scipy import stats

from cscbench.analysis.intervals import Measured, Sample
from cscbench.analysis.protocols import ONE_TEST_SET, RESAMPLED
from cscbench.analysis.series import Series


def sample_of(tested, groups, weights=None):
    """``tested`` has each split's rows."""
    n = len(tested)
    kind = ONE_TEST_SET if n == 1 else RESAMPLED
    columns = {"split_kind": kind, "is_grouped": False, "n_test": 1, "n_train": 3}
    series = Series({name: np.full(n, value) for name, value in columns.items()})
    rows, places = np.concatenate(tested), np.repeat(np.arange(n), list(map(len, tested)))
    weights = np.ones(len(rows)) if weights is None else weights[rows]
    return Sample(series, places, rows, groups[rows], weights), rows


@pytest.mark.parametrize(("k", "n"), [(0, 20), (1, 20), (7, 30), (3, 400), (400, 400)])
def test_a_share_has_clopper_and_pearsons_interval(k, n):
    sample, rows = sample_of([np.arange(n)], np.arange(n))
    found = sample.interval(Measured(1.0 * (rows < k), np.zeros(n), np.ones(n)), 0.05)
    low, high = stats.binomtest(k, n).proportion_ci()
    assert found == pytest.approx((k / n, low, high), abs=0.08 * (high - low))


def test_a_row_that_is_tested_again_is_still_one_row():
    values, rows = np.random.default_rng(0).lognormal(size=40), np.arange(40)
    found = []
    for tested in ([rows], [rows] * 20):
        sample, own = sample_of(tested, rows)
        found.append(sample.interval(Measured(values[own], 0 * own, values[own]), 0.05))
    assert found[1] == pytest.approx(found[0])


def test_few_rows_or_groups_have_no_interval():
    for groups in (np.arange(9), np.arange(900) % 9):
        sample, rows = sample_of([np.arange(len(groups))], groups)
        found = sample.interval(Measured(rows % 2, 0 * rows, 0 * rows + 1), 0.05)
        assert np.isnan(found[1:]).all()


def coverage(draws, n, rate, tail=1.0, per_group=1, splits=1, weighted=False):
    """Of the intervals of approving everyone: its cost, and its difference from declining."""
    random, covered = np.random.default_rng(0), []
    groups, size = np.arange(n) // per_group, np.exp(tail**2 / 2)
    for _ in range(draws):
        chances = rate if per_group == 1 else random.beta(2 * rate, 2 - 2 * rate, n)[groups]
        amounts, defaults = random.lognormal(0, tail, n), random.random(n) < chances
        tested = [np.flatnonzero(random.random(n) < 0.25) for _ in range(splits)]
        weights = random.lognormal(size=n) if weighted else None
        sample, rows = sample_of(tested if splits > 1 else [np.arange(n)], groups, weights)
        lost, stakes = (amounts * defaults)[rows], amounts[rows]
        cost = sample.interval(Measured(lost, 0 * stakes, stakes), 0.05)
        gaps = np.where(lost > 0, lost, -0.1 * stakes)
        gap = sample.interval(Measured(gaps, -0.1 * stakes, stakes), 0.05, is_difference=True)
        truths = size * rate, size * (rate - 0.1 * (1 - rate))
        pairs = zip((cost, gap), truths, strict=True)
        covered.append([one.low <= truth <= one.high for one, truth in pairs])
    return np.mean(covered, axis=0)


CASES = [
    {"n": 20, "rate": 0.04},
    {"n": 200, "rate": 0.04},
    {"n": 1000, "rate": 0.3, "tail": 2.0},
    {"n": 1000, "rate": 0.3, "tail": 0.3},
    {"n": 200, "rate": 0.1, "splits": 20},
    {"n": 600, "rate": 0.1, "per_group": 20},
    {"n": 200, "rate": 0.1, "weighted": True},
]


@pytest.mark.parametrize("case", CASES, ids=str)
@pytest.mark.parametrize("draws", [80, pytest.param(1000, marks=pytest.mark.full)])
def test_intervals_cover_the_true_mean(case, draws):
    assert (coverage(draws, **case) >= 0.95 - 2.5 * np.sqrt(0.05 * 0.95 / draws)).all()


def test_intervals_of_many_plain_rows_are_not_needlessly_wide():
    values = np.random.default_rng(0).gamma(4, size=2000)
    sample, _ = sample_of([np.arange(2000)], np.arange(2000))
    found = sample.interval(Measured(values, 0 * values, 2 * values), 0.05)
    assert found.high - found.low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.05)
