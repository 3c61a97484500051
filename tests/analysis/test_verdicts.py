"""The default test for each kind of split, by hand and by simulation. All data is synthetic."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cscbench
from cscbench.analysis import paired
from cscbench.experiment import BACKTESTS
from tests.support import cli, cli_json, made_up_cells
from tools import false_markers

QUICK = {"tune": False, "jobs": 1}
# The form of each study that is quick enough for every run, and the one of the manual.
SIZES = [200, pytest.param(2000, marks=pytest.mark.full)]


def at_most(share, n_sets):
    """The full form keeps the bound itself. The small one allows for its own sampling error."""
    return share if n_sets == 2000 else stats.binom.ppf(0.99, n_sets, share) / n_sets


@pytest.mark.slow
@pytest.mark.parametrize("n_sets", SIZES)
@pytest.mark.parametrize("name", false_markers.STUDIES)
def test_equal_methods_are_seldom_marked_and_a_better_one_is_found(name, n_sets):
    study, bound = false_markers.STUDIES[name], 0.1 if "correlation" in name else 0.07
    if "folds" in name:  # it has five times the fits
        n_sets //= 5
    assert false_markers.marked(study, n_sets, False)["corrected-t"] <= at_most(bound, n_sets)
    assert false_markers.marked(study, 40, True)["corrected-t"] > 2 * bound


@pytest.mark.slow
@pytest.mark.parametrize("n_sets", SIZES)
@pytest.mark.parametrize("name", false_markers.HEADLINES)
def test_the_best_of_ten_equal_methods_seldom_has_a_sure_saving(name, n_sets):
    split = false_markers.HEADLINES[name]
    assert false_markers.sure_savings(split, n_sets // 2, False) <= at_most(0.05, n_sets)
    assert false_markers.sure_savings(split, 20, True) > 0.5


def backtest(gaps):
    fields = {"protocol": f"{BACKTESTS} {len(gaps)} periods"}
    fields["trial"] = [str(hash) for hash in np.random.default_rng(0).permutation(len(gaps))]
    pair = (
        made_up_cells("ovo", 10 + np.arange(len(gaps)), **fields),
        made_up_cells("csovo", 10 + np.arange(len(gaps)) + gaps, **fields),
    )
    return cscbench.compare(pd.concat(pair, ignore_index=True))


def test_periods_are_tested_in_their_order_with_the_variance_of_their_correlation():
    gaps = np.array([1.0, 2, 3, 4, 5, 6, 7, 8, 9, 11])
    centred = gaps - gaps.mean()
    correlation = centred[1:] @ centred[:-1] / (centred @ centred)
    assert correlation > paired.LEAST_CORRELATION
    of_mean = (10 + 2 * sum((10 - lag) * correlation**lag for lag in range(1, 10))) / 100
    se = np.sqrt(centred @ centred / (10 - 10 * of_mean) * of_mean)
    row = backtest(gaps).iloc[1]
    assert row["p"] == pytest.approx(2 * stats.t.sf(gaps.mean() / se, 9))
    assert [row["low"], row["high"]] == pytest.approx(stats.t.interval(0.95, 9, gaps.mean(), se))


def test_four_periods_give_no_verdict():
    table = backtest(np.array([-5, -5.1, -4.9, -5]))
    assert table[["marker", "p", "p_corrected"]].isna().all(axis=None)
    assert "too few periods" in cscbench.render(table)


def test_rows_give_the_paired_t_test_and_repeats_add_their_variance():
    random = np.random.default_rng(0)
    gaps, rows = random.choice([-1.0, 1.0], (1, 300), p=[0.45, 0.55]), np.arange(300)
    once = paired.over_rows(gaps, rows)
    assert once.mean / np.sqrt(once.variance) == pytest.approx(stats.ttest_1samp(gaps[0], 0)[0])
    assert 250 < once.degrees <= 299
    assert paired.over_rows(gaps.repeat(3, axis=0), rows) == pytest.approx(once)
    seeds = paired.over_rows(gaps + np.array([[-1], [0], [1]]), rows)
    assert seeds.variance == pytest.approx(once.variance + 1 / 3)


def write_patients(name, n_patients, seed):
    """Each patient's ten rows are nearly the same."""
    random = np.random.default_rng(seed)
    patient = np.repeat(np.arange(n_patients), 10)
    is_ill = random.random(n_patients) < 0.4
    signal = (1.5 * is_ill + random.normal(size=n_patients))[patient]
    columns = {"x": signal + random.normal(0, 0.1, len(patient)), "patient": patient + 1000 * seed}
    pd.DataFrame(columns | {"state": np.where(is_ill, "ill", "well")[patient]}).to_csv(
        name, index=False
    )


@pytest.mark.parametrize("role", ["drop", "group"])
def test_one_test_set_is_tested_over_its_rows_or_groups(workdir, role):
    write_patients("train.csv", 60, 0)
    write_patients("test.csv", 30, 1)
    data = {"data": "train.csv", "test_data": "test.csv", role: "patient"}
    cells = cscbench.run(algo="abod", cost="zero-one", **data, **QUICK)
    paid = cscbench.export(what="predictions").groupby("algo")["paid"].agg(np.array)
    gaps = (paid["abod"] - paid["constant"]).reshape(-1, 10 if role == "group" else 1).mean(axis=1)

    for metric, scale in (("cost", 1), ("error", 1), ("savings", -1 / paid["constant"].mean())):
        row = cscbench.compare(cells, baseline="constant", metric=metric).iloc[-1]
        assert (row["algo"], row["paired_over"]) == ("abod", {"drop": "rows"}.get(role, "groups"))
        reach, se = (row["high"] - row["low"]) / 2, abs(scale) * stats.sem(gaps)
        assert 1.96 * se < reach < 2.3 * se
        assert row["diff"] == pytest.approx(scale * gaps.mean())
    cli("export", "--out", "cells.csv")
    without_rows = cscbench.compare(pd.read_csv("cells.csv"), baseline="constant")
    assert without_rows["marker"].isna().all()
    assert "a CSV file or a copied score" in " ".join(cscbench.render(without_rows).split())


def opening():
    markup = cscbench.report_page().partition("<nav")[0].partition("<main>")[2]
    assert markup.count("<h2>") == 1
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def write_payments(frauds, decline=5, seed=0):
    """A feature gives the frauds away, but for a little noise."""
    random = np.random.default_rng(seed)
    columns = {"risk": (3 * frauds + random.normal(size=len(frauds))).round(3)}
    columns |= {"day": np.arange(len(frauds)) // 10, "outcome": np.where(frauds, "fraud", "fine")}
    pd.DataFrame(columns).to_csv("payments.csv", index=False)
    spec = {"kind": "matrix", "rows": "truth", "classes": ["fine", "fraud"]}
    spec |= {"actions": ["approve", "decline"], "matrix": [[0, decline], [100, 0]]}
    Path("costs.yaml").write_text(json.dumps(spec))
    return {"algo": "abod", "data": "payments.csv", "cost": "costs.yaml", "accept": "risk"} | QUICK


@pytest.mark.slow
@pytest.mark.parametrize("decline", [1, 50])
def test_four_frauds_give_no_sure_saving(workdir, decline):
    study = write_payments(np.arange(800) % 200 == 7, decline)
    frame = pd.read_csv("payments.csv")
    frame.assign(risk=frame["risk"] + 9 * (frame["outcome"] == "fraud")).to_csv(
        "payments.csv", index=False
    )
    cscbench.run(**study, drop="day", learner="naive-bayes")
    assert cscbench.compare(baseline="constant")["marker"].isna().all()
    assert re.search(r"saves \S+ per case over “approve” for everyone, but this may be", opening())
    assert "only 4 rows of the costly class 'fraud'" in opening()


@pytest.mark.slow
def test_a_plain_constant_counts_where_the_learned_one_is_out_of_date(workdir):
    random = np.random.default_rng(0)
    frauds = random.random(1200) < np.where(np.arange(1200) < 200, 0.6, 0.02)
    cscbench.run(**write_payments(frauds), time="day")
    means = cscbench.compare().set_index("algo")["mean"]
    approving = 100 * frauds[200:].mean()
    assert approving < means["constant"] / 2
    text = opening()
    saving = float(re.search(r"saves (\S+) per case over “approve” for everyone", text)[1])
    assert saving == pytest.approx(approving - means.drop("constant").min(), rel=0.01)
    assert "wrong" not in text
    assert not re.search(r">error<|Cost against error", cscbench.report_page())


@pytest.mark.slow
def test_a_constant_that_breaks_a_limit_is_not_the_one_to_beat(workdir):
    study = write_payments(np.random.default_rng(0).random(900) < 0.2, decline=50)
    cscbench.run(**study, drop="day", repeats=2, max_miss="fraud=0.2")
    text = opening()
    assert "per case over the best constant guess" in text
    assert "Against “approve” for everyone, which ignores the cap on misses" in text


@pytest.mark.slow
@pytest.mark.parametrize("splits", [{"repeats": 6}, {"time": "day"}, {"test_data": "later.csv"}])
def test_the_table_the_json_and_the_report_agree(workdir, splits):
    frauds = np.random.default_rng(0).random(600) < 0.1
    write_payments(frauds, seed=1)
    Path("payments.csv").rename("later.csv")
    cscbench.run(
        **write_payments(frauds), **({} if "time" in splits else {"drop": "day"}), **splits
    )
    rows = {row["algo"]: row for row in cli_json("compare")["comparisons"]}
    abod, text = rows["abod"], opening()
    assert (abod["marker"] == "≈") == (abod["p"] >= 0.05) == (abod["low"] < 0 < abod["high"])
    assert re.search(rf"abod .*\d {abod['marker']} +plain", cli("compare").stdout)
    assert {"○": "is better than plain", "≈": "cannot be told apart from plain"}[
        abod["marker"]
    ] in text
    # The report chooses between two methods, so its level is half of the table's.
    stricter = cscbench.compare(baseline="constant", alpha=0.025).set_index("algo").loc["abod"]
    assert ("may be chance" in text) == (stricter["marker"] != "○")
    low, high = map(float, re.search(r"95% interval: (\S+) to ([-\d.]+)", text).groups())
    assert [low, high] == pytest.approx([-stricter["high"], -stricter["low"]], rel=0.01)


def test_a_method_is_tested_over_all_the_data_sets():
    gaps = [1, 2, 3, -0.5, 4, 5, 6]
    series = [
        made_up_cells(algo, costs, dataset=f"set {k}")
        for k, gap in enumerate(gaps)
        for algo, costs in (("ovo", [10, 30, 20]), ("csovo", np.array([30, 10, 20]) - gap))
    ]
    cells = pd.concat(series, ignore_index=True)
    table, p = cscbench.compare(cells), stats.wilcoxon(gaps).pvalue
    assert set(table["marker"].dropna()) == {"≈"}
    assert f"csovo vs ovo over all 7 data sets: ○ (Wilcoxon, p = {p:.2g})" in cscbench.render(table)
    [overall] = json.loads(cscbench.render(table, "json"))["over_data_sets"]
    [ranking] = cscbench.rank(cells)
    assert overall["p"] == pytest.approx(p) == ranking.p_wilcoxon.loc["csovo", "ovo"]
    assert "ovo vs csovo over all 7 data sets: ×" in cscbench.render(
        cscbench.compare(cells, ours="ovo")
    )
    assert "needs 6 of them" in cscbench.render(cscbench.compare(cells[:30]))


@pytest.mark.slow
def test_tuned_and_untuned_cells_share_a_table(workdir):
    study = {"cost": "random", "data": "iris,wine", "repeats": 3, "jobs": 1}
    cscbench.run(algo="csovo", grid={"C": [1, 64]}, **study)
    cscbench.run(algo="abod", tune=False, **study)
    table = cscbench.compare(baseline="csovo", metric="gap")
    assert set(table["protocol"]) == {"25% holdout, 5-fold tuning unless stated, seed 0"}
    on_iris = table[table["dataset"] == "iris"].set_index("algo")
    assert sorted(on_iris.index) == ["abod", "constant", "csovo", "ovo", "plain"]
    assert list(on_iris.loc["abod", ["variant", "n_paired"]]) == ["no tuning", 3]
    assert on_iris.loc["constant", "variant"] == ""
    [ranking] = cscbench.rank(only="abod,csovo")
    assert len(ranking.keys) == 2
    assert set(cscbench.compare(protocol="no tuning")["algo"]) == {"abod", "plain", "constant"}
    assert len(cscbench.compare(protocol=table["protocol"].iloc[0])) == len(table)
    assert len(cscbench.sensitivity().methods) == 10
    assert set(cscbench.sensitivity(last=True).methods["algo"]) == {"abod", "plain", "constant"}
    assert cscbench.report_page().count('class="finding"') == 1

    means = cscbench.export().groupby(["dataset", "algo"])[["test_cost", "oracle_cost"]].mean()
    regrets = (means["test_cost"] - means["oracle_cost"]).unstack()
    gaps, pooled = regrets["abod"] / regrets["constant"], cscbench.compare(metric="pooled-gap")
    assert list(pooled.query("algo == 'abod'")["mean"]) == pytest.approx(list(gaps))
    text = " ".join(cscbench.render(pooled).split())
    printed = re.search(r"Mean over 2 data sets:.*?abod \(no tuning\) ([\d.]+\d)", text)
    assert float(printed[1]) == pytest.approx(gaps.mean(), rel=0.01)


def test_other_reading_options_keep_their_own_table(workdir):
    study = {"algo": "abod", "cost": "random", "data": "iris", "repeats": 2, "jobs": 1}
    first = cli_json("inspect", "data", "iris")["columns"][0]["name"]
    cscbench.run(**study, grid={"C": [1, 64]})
    cscbench.run(**study, tune=False, drop=first)
    assert cscbench.compare()["protocol"].nunique() == 2
