"""Ranks across data sets, the best as a baseline, filters and the error ceiling."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import cscbench
from cscbench.analysis import paired, ranks
from tests.support import made_up_cells

NOISE = np.array([-0.01, 0.0, 0.01])


def cells_with(means, **fields):
    """Synthetic cells whose means are these: a row for each data set."""
    series = [
        made_up_cells(f"m{j}", mean + NOISE * (j + 1), dataset=f"set{i:02}", **fields)
        for i, row in enumerate(means)
        for j, mean in enumerate(row)
    ]
    return pd.concat(series, ignore_index=True)


def random_means(n_sets, n_methods):
    return np.random.default_rng(0).normal(10, 1, (n_sets, n_methods)) + np.arange(n_methods)


@given(arrays(float, st.tuples(st.integers(2, 8), st.integers(3, 6)), elements=st.integers(0, 3)))
def test_ranks_and_friedman_agree_with_scipy_under_ties(scores):
    ranked = ranks.ranks_of(scores)
    assert np.array_equal(ranked, stats.rankdata(scores, axis=1))
    if np.ptp(scores, axis=1).any():
        assert ranks.friedman(ranked) == pytest.approx(stats.friedmanchisquare(*scores.T), abs=1e-6)
    else:
        assert ranks.friedman(ranked) == (0, 1)


def test_pairs_agree_with_scipy_and_groups_hold_no_pair_that_differs():
    means = random_means(15, 5)
    [ranking] = cscbench.rank(cells_with(means))
    pairs = list(combinations(range(5), 2))
    plain = np.array([stats.wilcoxon(means[:, i], means[:, j]).pvalue for i, j in pairs])
    names = [(f"m{i}", f"m{j}") for i, j in pairs]
    assert [ranking.p_wilcoxon.loc[pair] for pair in names] == pytest.approx(plain)
    assert ranking.p_holm.loc[names[plain.argmin()]] == pytest.approx(10 * plain.min())
    assert len(ranking.groups) > 1
    for group in ranking.groups:
        assert (ranking.p_holm.loc[group, group] >= 0.05).all(axis=None)


@given(arrays(float, st.integers(2, 7), elements=st.integers(-3, 3)).filter(np.any))
def test_wilcoxon_agrees_with_scipy_under_ties_and_zeros(gaps):
    assert paired.wilcoxon(gaps).p == pytest.approx(stats.wilcoxon(gaps).pvalue)


def test_it_agrees_with_autorank():
    autorank = pytest.importorskip("autorank")
    means = np.exp(random_means(12, 4))
    frame = pd.DataFrame(means, columns=[f"m{j}" for j in range(4)])
    theirs = autorank.autorank(frame, order="ascending", force_mode="nonparametric")
    [ours] = cscbench.rank(cells_with(means))
    assert ours.mean_ranks.to_dict() == pytest.approx(theirs.rankdf["meanrank"].to_dict())
    assert ours.friedman_p == pytest.approx(theirs.pvalue)


def test_a_higher_score_ranks_first():
    cells = cells_with([[0.2, 0.6], [0.3, 0.5]], headline="f1")
    [ranking] = cscbench.rank(cells.assign(f1=cells["test_cost"]))
    assert ranking.mean_ranks.to_dict() == {"m1": 1, "m0": 2}
    assert ranking.tallies["m1", "m0"] == (2, 0, 0)


def test_a_failed_method_and_few_data_sets_are_survived_and_named():
    means = random_means(3, 4)
    means[1, 0] = np.nan
    cells = cells_with(means)
    [ranking] = cscbench.rank(cells)
    assert (ranking.methods_left_out, ranking.data_left_out) == (["m0"], [])
    assert ranking.friedman_p == pytest.approx(stats.friedmanchisquare(*means[:, 1:].T).pvalue)
    text = " ".join(cscbench.render(cscbench.compare(cells), rankings=[ranking]).split())
    assert "missing cells: m0." in text
    assert "needs 7 data sets" in text
    assert cscbench.rank(cells, data="set00") == []


def test_ranks_use_only_the_splits_that_all_share():
    series = [
        made_up_cells(algo, costs, dataset=name)
        for name in "ab"
        for algo, costs in (("all", [1, 1, 90]), ("lucky", [2, 2]))
    ]
    cells = pd.concat(series, ignore_index=True)
    assert cscbench.rank(cells)[0].mean_ranks.to_dict() == {"all": 1, "lucky": 2}
    assert set(cscbench.compare(cells, baseline="best")["baseline"].dropna()) == {"all"}


def test_the_best_is_found_on_each_data_set():
    table = cscbench.compare(cells_with([[1, 2, 3], [5, 4, 6]]), baseline="best")
    assert table["baseline"].fillna("").tolist() == ["", "m0", "m0", "m1", "", "m1"]
    assert "m2 vs best: win/tie/loss 0/0/2" in cscbench.render(table)


@pytest.mark.parametrize(
    ("ceiling", "expected"), [(0.9, ("m0", True)), (0.3, ("m1", True)), (0.05, ("m2", False))]
)
def test_the_cheapest_within_an_error_ceiling(ceiling, expected):
    cells = cells_with([[1, 2, 3]])
    cells["error"] = cells["algo"].map({"m0": 0.86, "m1": 0.3, "m2": 0.1})
    choices = cscbench.cheapest(cells, max_error=ceiling)
    assert tuple(choices.loc[0, ["algo", "met"]]) == expected
    text = cscbench.render(cscbench.compare(cells), choices=choices)
    assert ("the lowest error is m2's, 0.100" in text) != expected[1]


def test_filters_keep_the_baselines_and_refuse_unknown_names():
    series = [
        made_up_cells(algo, [1, 2], dataset=name)
        for name in ("iris", "a,b")
        for algo in ("constant", "ovo", "csovo", "osr", "wap")
    ]
    cells = pd.concat(series, ignore_index=True)
    table = cscbench.compare(cells, algo="csovo", data="a\\,b", baseline="wap")
    assert table["algo"].tolist() == ["constant", "ovo", "csovo", "wap"]
    assert set(table["dataset"]) == {"a,b"}
    for name in ("data", "algo", "cost", "learner", "protocol"):
        with pytest.raises(cscbench.InputError, match="nothing"):
            cscbench.compare(cells, **{name: "nothing"})


@pytest.mark.parametrize("layout", ["long", "wide"])
@pytest.mark.parametrize("variant", ["", "alpha=0.25; kernel=rbf; max_depth=12; n_estimators=500"])
def test_twenty_methods_fit_eighty_columns_and_lose_no_score(layout, variant):
    cells = cells_with(random_means(3, 20), variant=variant, learner="binned-bayes")
    cells["test_cost"] *= 50
    table = cscbench.compare(cells, baseline="best")
    text = cscbench.render(table, layout=layout, rankings=cscbench.rank(cells))
    assert max(map(len, text.splitlines())) <= 80
    assert all(f" {mean:.1f} ± " in text for mean in table["mean"])


def test_an_edited_data_file_counts_once():
    cells = cells_with([[1, 2], [1, 2], [2, 1], [2, 1]])
    names = {"set00": "a", "set01": "a#1f", "set02": "other/a", "set03": "b"}
    cells["source"] = cells["dataset"].replace({"set01": "set00"})
    cells["dataset"] = cells["dataset"].map(names)
    [ranking] = cscbench.rank(cells)
    assert ranking.mean_ranks.to_dict() == pytest.approx({"m1": 4 / 3, "m0": 5 / 3})
    assert (ranking.earlier_data, ranking.data_left_out) == (["a#1f"], [])
    assert "earlier versions" in cscbench.render(cscbench.compare(cells), rankings=[ranking])


def test_orders_and_vectors_are_not_ranked_together():
    cells = cells_with([[0.5, 0.6, 0.8, 0.9]] * 2, hamming=0.5)
    cells["predicts"] = np.where(cells["algo"] < "m2", "partial vector", "order")
    cells["correctness"] = cells["test_cost"]
    found = cscbench.rank(cells, metric="correctness")
    assert [list(ranking.keys) for ranking in found] == [["m1", "m0"], ["m3", "m2"]]
    table = cscbench.compare(cells, baseline="best", metric="correctness")
    assert set(table["baseline"].dropna()) == {"m1"}


def test_an_earlier_version_of_a_baseline_enters_no_tally():
    cells = cells_with([[1, 2], [2, 1]])
    cells.loc[(cells["algo"] == "m0") & (cells["dataset"] == "set01"), "variant"] = "#1"
    text = cscbench.render(cscbench.compare(cells, baseline="m0"))
    assert [line for line in text.splitlines() if "win/" in line] == [
        "m1 vs m0: win/tie/loss 0/0/1"
    ]


def test_a_label_of_two_methods_is_no_baseline():
    cells = cells_with([[1, 2, 3]])
    cells["label"] = cells["algo"].map({"m0": "tuned", "m1": "tuned", "m2": ""})
    with pytest.raises(cscbench.InputError, match="label of 'm0', 'm1'"):
        cscbench.compare(cells, baseline="tuned")
