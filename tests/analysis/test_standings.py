"""One ranking over fixed data sets: by hand, and by simulation on synthetic losses."""

import numpy as np
import pytest
from scipy import stats

from cscbench.analysis import paired
from cscbench.analysis.protocols import ONE_TEST_SET, RESAMPLED
from cscbench.analysis.row_scores import N_BLOCKS, ORACLE_ROWS, RowScores, in_blocks
from cscbench.analysis.series import Series
from cscbench.analysis.standings import beaten, standings


def contest(costs, oracle=0.0, rows=None):
    """Of 75/25 splits or, with each entry's rows on each seed, of one test set."""
    n = len(costs["constant"])
    shared = {"split": np.arange(n), "split_key": np.arange(n), "constant_cost": costs["constant"]}
    same = {"status": "ok", "warning": "", "is_grouped": False, "n_train": 3, "n_test": 1}
    same |= {"oracle_cost": oracle, "fit_seconds": 1.0}
    same["split_kind"] = ONE_TEST_SET if rows else RESAMPLED
    shared = {name: np.full(n, value) for name, value in (same | shared).items()}
    found = {name: shared | {"test_cost": np.array(own, float)} for name, own in costs.items()}
    for name, seeds in (rows or {}).items():
        values = ({"cost": in_blocks(own, None), ORACLE_ROWS: np.zeros(N_BLOCKS)} for own in seeds)
        found[name]["row_scores"] = np.array([RowScores(v, np.arange(N_BLOCKS)) for v in values])
    return {name: Series(columns) for name, columns in found.items()}


def test_two_sets_by_hand():
    sets = {
        "small": contest({"constant": [12] * 3, "a": [3, 4, 5], "b": [6, 6, 9]}, oracle=2),
        "large": contest({"constant": [100] * 3, "a": [40, 50, 60], "b": [50, 70, 90]}),
    }
    found = standings(sets, "constant")
    assert list(found.table["gap"]) == pytest.approx([(0.2 + 0.5) / 2, (0.5 + 0.7) / 2, 1])
    # On both sets, b less a has a variance of 0.01 as a gap, and so has a itself.
    se = np.sqrt(2 * 0.01 * (1 / 3 + 1 / 3)) / 2
    assert found.p_values["a"]["b"] == pytest.approx(2 * stats.t.sf(0.25 / se, 4))
    assert found.table["high"]["a"] == pytest.approx(0.35 + stats.t.ppf(0.975, 4) * se)
    assert (found.leaders, found.winner, found.p_across) == (["a"], "a", None)


def test_entries_with_the_same_scores_count_as_one():
    costs = {"constant": [9, 9.1, 8.9], "a": [1, 1.2, 1.1], "b": [1, 1.2, 1.1]}
    found = standings({"set": contest(costs)}, "constant")
    assert (list(found.table.index), found.equals["b"], found.winner) == (
        ["a", "constant"],
        "a",
        "a",
    )
    assert beaten(contest(costs)) == {"constant"}


def test_a_lead_on_a_few_of_many_sets_wins_nothing():
    noise = np.array([0, 0.001, -0.001])
    sets = {
        str(k): contest(
            {"constant": [1] * 3, "a": (0.1 if k < 3 else 0.51) + noise, "b": [0.5] * 3}
        )
        for k in range(12)
    }
    found = standings(sets, "constant")
    assert (found.leaders, found.leaders_across, found.winner) == (["a"], ["a", "b"], None)


def test_blocks_keep_the_mean_and_about_the_variance_of_grouped_rows():
    rng = np.random.default_rng(0)
    groups = rng.integers(400, size=4000)
    ratios = []
    for _ in range(30):
        gaps = rng.normal(size=400)[groups] + rng.normal(size=4000)
        blocks = in_blocks(gaps, groups)
        assert blocks.mean() == pytest.approx(gaps.mean())
        whole = paired.over_rows(gaps[None], groups)
        ratios.append(paired.over_rows(blocks[None], np.arange(N_BLOCKS)).variance / whole.variance)
    assert np.mean(ratios) == pytest.approx(1, abs=0.1)


def simulated(rng, error_rates, n_rows, is_one_test_set):
    """Each entry errs on rows of its own, which overlapping splits test again and again."""
    stakes = np.where(rng.random(n_rows) < 0.2, 5.0, 1.0)
    rates = {"constant": 0.5, **error_rates}
    losses = {name: stakes * (rng.random(n_rows) < rate) for name, rate in rates.items()}
    if is_one_test_set:  # a seed changes a tenth of the decisions
        rows = {
            name: np.where(
                rng.random((3, n_rows)) < 0.1, stakes * (rng.random((3, n_rows)) < rates[name]), own
            )
            for name, own in losses.items()
        }
        return contest({name: own.mean(axis=1) for name, own in rows.items()}, rows=rows)
    tests = rng.random((10, n_rows)).argsort(axis=1)[:, : n_rows // 4]
    return contest({name: own[tests].mean(axis=1) for name, own in losses.items()})


def tracks(error_rates, n_tracks):
    rng = np.random.default_rng(0)
    kinds = [(300, False), (1000, False), (2000, False), (2000, True)]
    for _ in range(n_tracks):
        sets = {str(kind): simulated(rng, error_rates, *kind) for kind in kinds}
        yield standings(sets, "constant")


@pytest.mark.parametrize("n_tracks", [60, pytest.param(600, marks=pytest.mark.full)])
def test_equal_entries_seldom_have_a_winner_and_their_intervals_hold_the_truth(n_tracks):
    found = list(tracks({"a": 0.2, "b": 0.2}, n_tracks))
    slack = 2 * np.sqrt(0.05 * 0.95 / n_tracks)
    assert np.mean([one.winner is not None for one in found]) <= 0.05 + slack
    held = [one.table["low"]["a"] < 0.4 < one.table["high"]["a"] for one in found]
    assert np.mean(held) >= 0.95 - slack


def test_a_clear_lead_wins():
    assert {one.winner for one in tracks({"a": 0.2, "b": 0.1, "c": 0.2}, 5)} == {"b"}
