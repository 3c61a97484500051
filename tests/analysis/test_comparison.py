"""Statistics, against scipy and by hand."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cscbench
from cscbench.report.formats import FORMATS, render
from tests.support import cli, cli_csv, cli_json, made_up_cells


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "runs.sqlite"
    options = (
        "--algo csovo,abod --cost random --data glass,iris,zoo --repeats 14 --no-tune --jobs 1"
    )
    cli("run", *options.split(), "--store", path)
    return path


def exact_wilcoxon(gaps):
    """By brute force: every pattern of signs."""
    gaps = gaps.round(9)[gaps.round(9) != 0]
    ranks = stats.rankdata(np.abs(gaps))
    sums = np.array(list(product([-1, 1], repeat=len(gaps)))) @ ranks
    return np.mean(np.abs(sums) >= abs(np.sign(gaps) @ ranks))


@pytest.mark.parametrize("test", ["paired-t", "corrected-t", "wilcoxon"])
@pytest.mark.parametrize(
    ("flags", "column"),
    [([], "test_cost"), (["--baseline", "constant", "--metric", "error"], "error")],
)
def test_markers_and_p_values_agree_with_scipy_on_the_exported_scores(store, test, flags, column):
    cells = cli_csv("export", "--store", store)
    scores = cells.groupby(["dataset", "algo"])[column].agg(list)
    rows = cli_json("compare", "--store", store, "--test", test, *flags)["comparisons"]
    tested = [row for row in rows if row["baseline"]]
    assert len(tested) == (12 if flags else 6)
    for row in tested:
        mine, theirs = (np.array(scores[row["dataset"], row[key]]) for key in ("algo", "baseline"))
        gaps, cell = mine - theirs, cells[cells["dataset"] == row["dataset"]].iloc[0]
        spread = gaps.var(ddof=1) * (1 / 14 + cell["n_test"] / cell["n_train"])
        p = {
            "paired-t": stats.ttest_rel(mine, theirs).pvalue,
            "corrected-t": 2 * stats.t.sf(abs(gaps.mean()) / np.sqrt(spread), 13),
            "wilcoxon": exact_wilcoxon(gaps),
        }
        expected = [14, mine.mean(), stats.sem(mine), theirs.mean(), gaps.mean()]
        assert [row[k] for k in ("n", "mean", "se", "baseline_mean", "diff")] == pytest.approx(
            expected
        )
        assert [row["p"], row["p_corrected"]] == pytest.approx(
            [p[test], p["corrected-t"]], rel=1e-9, abs=0
        )
        assert row["marker"] == ("≈" if p[test] >= 0.05 else "○" if gaps.mean() < 0 else "×")
    ordered = sorted(tested, key=lambda row: row["p_corrected"])
    steps = [(len(tested) - rank) * row["p_corrected"] for rank, row in enumerate(ordered)]
    holm = [min(1, max(steps[: rank + 1])) for rank in range(len(steps))]
    assert [row["p_holm"] for row in ordered] == pytest.approx(holm)


def test_the_contracts_columns_and_keys_come_first(store):
    header = cli("export", "--store", store).stdout.splitlines()[0]
    assert header.startswith(
        "dataset,cost,algo,learner,split,status,test_cost,error,fit_seconds,predict_seconds,"
        "variant,protocol,seed,params"
    )
    keys = "dataset cost algo learner variant protocol baseline metric n mean se baseline_mean"
    keys += " diff p p_corrected p_holm marker"
    assert list(cli_json("compare", "--store", store)["comparisons"][0])[:17] == keys.split()


def test_an_exported_file_compares_like_its_store(store, tmp_path):
    cli("export", "--store", store, "--out", tmp_path / "cells.csv")
    from_file = cscbench.compare(pd.read_csv(tmp_path / "cells.csv"))
    assert render(from_file) == cli("compare", "--store", store).stdout


def compared(*series, **options):
    """The comparison by method, once every format has shown it without a NaN."""
    table = cscbench.compare(pd.concat(series, ignore_index=True), **options)
    for name in FORMATS:
        for layout in ("long", "wide"):
            assert "nan" not in render(table, name, layout).lower()
    rows = json.loads(render(table, "json"))["comparisons"]
    return {row["algo"]: row for row in rows}, " ".join(render(table).split())


def test_one_repeat_gives_a_mean_and_no_test():
    rows, text = compared(made_up_cells("ovo", [2]), made_up_cells("csovo", [1]))
    csovo = [rows["csovo"][key] for key in ("mean", "diff", "se", "p", "p_holm", "marker")]
    assert csovo == [1, -1, None, None, None, None]
    assert "No mark" in text


@pytest.mark.parametrize("test", ["paired-t", "corrected-t", "wilcoxon"])
def test_identical_scores_tie_even_if_rounded_differently(test):
    scores = np.array([0.3, 0.6, 0.9, 1.2] * 5)
    pair = made_up_cells("ovo", scores), made_up_cells("csovo", np.nextafter(scores, 0))
    row = compared(*pair, test=test)[0]["csovo"]
    assert (row["p"], row["p_corrected"], row["marker"]) == (1, 1, "≈")


def test_the_same_two_scores_repeated_are_no_evidence():
    rows, _ = compared(made_up_cells("ovo", [2] * 20), made_up_cells("csovo", [1] * 20))
    assert (rows["csovo"]["p"], rows["csovo"]["marker"]) == (None, None)


def test_only_cells_that_share_split_and_draw_are_paired():
    ovo = made_up_cells("ovo", [10, None, 30, 44, 500])
    ovo.loc[4, "trial"] = "another draw"
    rows, text = compared(ovo, made_up_cells("csovo", [9, 0, 27, 40, 4]).iloc[::-1])
    row = rows["csovo"]
    assert (row["n"], row["mean"], row["n_paired"], row["baseline_mean"]) == (5, 16, 3, 28)
    plain = stats.ttest_rel([9, 27, 40], [10, 30, 44]).statistic  # the overlap doubles the variance
    assert row["p"] == pytest.approx(2 * stats.t.sf(abs(plain) / np.sqrt(2), 2))
    assert "ovo failed on 1 of 5 splits" in text
    assert "csovo is tested on the 3 splits that ovo shares" in text


def test_a_method_that_always_failed_is_shown_and_is_nobodys_baseline():
    rows, text = compared(made_up_cells("ovo", [None, None]), made_up_cells("csovo", [1, 2]))
    assert list(rows) == ["csovo"]
    assert rows["csovo"]["baseline"] is None
    assert "ovo svm 0 failed" in text


def test_other_protocols_get_their_own_table_and_their_own_adjustment():
    first = [made_up_cells("ovo", [2, 4, 7]), made_up_cells("csovo", [1, 2, 3])]
    second = [cells.assign(protocol="other") for cells in first]
    table = cscbench.compare(pd.concat(first + second, ignore_index=True))
    assert table["n"].tolist() == [3] * 4
    assert table["p_holm"].equals(table["p_corrected"])
    assert render(table).count("Protocol:") == 2


def test_the_baseline_is_the_twin_with_the_same_learner_and_parameters():
    twins = [
        made_up_cells("ovo", [1, 2], learner="cart"),
        made_up_cells("ovo", [3, 4]),
        made_up_cells("ovo", [5, 6], variant="C=1.0"),
    ]
    for fields, mean in (({"learner": "cart"}, 1.5), ({}, 3.5), ({"variant": "C=1.0; a=2"}, 5.5)):
        row = compared(*twins, made_up_cells("csovo", [0, 0.5], **fields))[0]["csovo"]
        assert (row["baseline_mean"], row["learners_differ"]) == (mean, False)
    rows, text = compared(*twins, made_up_cells("csovo", [0, 0.5]), baseline="ovo/cart")
    assert rows["csovo"]["learners_differ"]
    assert "ovo†" in text


def test_a_higher_score_is_better():
    cc = made_up_cells("cc", [0.5, 0.4, 0.3], f1=[0.5, 0.6, 0.7], headline="f1")
    pcc = made_up_cells("pcc", [0.3, 0.21, 0.1], f1=[0.7, 0.79, 0.9], headline="f1", twin="cc")
    for metric, sign in ((None, 1), ("cost", -1)):
        row = compared(cc, pcc, metric=metric)[0]["pcc"]
        assert (row["marker"], np.sign(row["diff"]), row["survives"]) == ("○", sign, True)


def test_wilcoxons_marker_follows_the_ranks_when_one_outlier_turns_the_mean():
    pair = made_up_cells("ovo", np.arange(20) + 2), made_up_cells("csovo", [*range(19), 900])
    row = compared(*pair, test="wilcoxon")[0]["csovo"]
    assert (row["diff"] > 0, row["marker"], row["survives"]) == (True, "○", False)


def test_wilcoxons_p_is_exact_for_few_differences_among_many_ties():
    pair = made_up_cells("ovo", range(1, 21)), made_up_cells("csovo", [0] * 4 + [*range(5, 21)])
    row = compared(*pair, test="wilcoxon")[0]["csovo"]
    assert (row["p"], row["marker"]) == (2 / 2**4, "≈")


def test_rounding_does_not_break_wilcoxons_ties():
    errors = np.random.default_rng(1).integers(9, size=(2, 20))

    def p(n_rows):
        pair = made_up_cells("ovo", errors[0] / n_rows), made_up_cells("csovo", errors[1] / n_rows)
        return compared(*pair, test="wilcoxon")[0]["csovo"]["p"]

    assert p(38) == p(1)


def test_soft_methods_are_marked_on_error_too():
    osr = made_up_cells("osr", [1, 3, 2], error=[0.8, 0.9, 0.7])
    soft = made_up_cells("soft-osr", [2, 2, 2.1], error=[0.2, 0.31, 0.1], twin="osr")
    rows, text = compared(osr, soft.assign(judged_on_error=True))
    assert (rows["soft-osr"]["marker"], rows["soft-osr"]["error_marker"]) == ("≈", "○")
    assert "soft-osr vs osr: win/tie/loss 0/1/0" in text
    assert "soft-osr vs osr on error: win/tie/loss 1/0/0" in text


def test_a_twin_is_found_by_its_learners_parameters_however_they_are_spelt(workdir):
    options = {"learner": "ridge", "cost": "random", "data": "iris", "repeats": 2, "tune": False}
    cscbench.run(algo="soft-csovo", param={"learner.alpha": [0.01, 1000]}, jobs=1, **options)
    soft = cscbench.compare().query("algo == 'soft-csovo'")
    assert soft["baseline_variant"].tolist() == ["alpha=0.01", "alpha=1000.0"]
    assert not soft["learners_differ"].any()
    cscbench.run(algo="wap", baselines=False, jobs=1, **options)
    assert "explain the difference: ovo/ridge (alpha=0.01)" in " ".join(
        cli("compare").stdout.split()
    )


def test_frames_from_unlike_runs_are_not_pooled():
    cells = made_up_cells("ovo", [1, 2])
    assert compared(cells, cells)[0]["ovo"]["n"] == 2
    with pytest.raises(cscbench.InputError, match="must not be pooled"):
        compared(cells, cells.assign(trial=["x", "y"]))


def test_a_skipped_twin_gives_way_to_its_own():
    cells = [
        made_up_cells("mine", [1, 2], twin="csovo"),
        made_up_cells("csovo", [None, None], status="skipped"),
        made_up_cells("ovo", [3, 5]),
    ]
    assert cscbench.compare(pd.concat(cells)).set_index("algo").loc["mine", "baseline"] == "ovo"
