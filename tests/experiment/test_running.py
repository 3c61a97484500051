"""Whole runs: what is computed, what is kept, and what may never change a score."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.learners.families import FAMILIES
from cscbench.runner import executor
from tests.experiment.processes import assert_same_results
from tests.support import cli, write_blobs

SMALL = {"cost": "random", "data": "iris", "repeats": 3, "jobs": 1}

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]


@pytest.fixture
def computed(monkeypatch):
    """The cells that are really evaluated, as (method, split)."""
    log, evaluate = [], executor.compute

    def logging_evaluate(cell):
        log.append((cell.contender.entry.name, cell.trial.split.index))
        return evaluate(cell)

    monkeypatch.setattr(executor, "compute", logging_evaluate)
    return log


def test_twins_and_constant_are_added_with_the_methods_learner():
    cells = cscbench.run(algo="soft-osr,abod", tune=False, param={"kernel": "rbf"}, **SMALL)
    assert set(zip(cells["algo"], cells["learner"], cells["variant"], strict=True)) == {
        ("constant", "none", ""),
        ("abod", "logistic", ""),
        ("plain", "logistic", ""),
        *((algo, "svm", "kernel=rbf") for algo in ("soft-osr", "osr", "ova")),
    }
    assert set(cscbench.run(algo="wap", baselines=False, **SMALL)["algo"]) == {"wap"}


def test_results_are_identical_for_any_jobs_and_any_order_of_methods():
    algos = ["csovo", "dse", "ft", "abod"]
    options = {**SMALL, "data": "iris,zoo", "repeats": 2}
    cscbench.run(algo=algos, store="serial", **options)
    cscbench.run(algo=algos[::-1], store="parallel", **{**options, "jobs": 2, "data": "zoo,iris"})
    assert_same_results("serial", "parallel")


def test_running_again_computes_only_what_is_missing(computed):
    cscbench.run(algo="csovo", **{**SMALL, "repeats": 2})
    computed.clear()
    assert len(cscbench.run(algo="csovo", **SMALL)) == 9
    assert sorted(computed) == [("constant", 2), ("csovo", 2), ("ovo", 2)]
    computed.clear()
    cscbench.run(algo="wap,csovo", **SMALL)
    assert computed == [("wap", 0), ("wap", 1), ("wap", 2)]
    cscbench.run(algo="wap,csovo", store="at-once", **SMALL)
    assert_same_results("results/runs.sqlite", "at-once")


def test_a_failing_cell_is_recorded_the_rest_go_on_and_it_is_retried(monkeypatch, computed):
    arguments = ["run", "--algo", "csovo", "--cost", "random", "--data", "iris", "--repeats", 2]
    with monkeypatch.context() as patch:
        patch.setattr(cscbench.CSOVO, "_fit", lambda *_: 1 / 0)
        assert "ZeroDivisionError" in cli(*arguments, "--jobs", 1, exit_code=1).stderr
    cells = cscbench.export().set_index("algo")
    assert cells["status"].tolist() == ["ok"] * 4 + ["failed"] * 2
    assert cells.loc["csovo", "test_cost"].isna().all()
    assert "csovo failed on 2 of 2 splits: ZeroDivisionError" in cli("compare").stdout
    computed.clear()
    cli(*arguments, "--jobs", 1)
    assert computed == [("csovo", 0), ("csovo", 1)]
    assert cscbench.export()["status"].tolist() == ["ok"] * 6


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"algo": "reject"}, "abod decides under any matrix"),
        ({"algo": "osr", "learner": "cart"}, "cart has no one-sided regressor"),
        ({"algo": "regression", "learner": "naive-bayes"}, "needs a regressor"),
        ({"algo": "br"}, "br is a multilabel method"),
        ({"algo": "csovo", "cost": "f1"}, "f1 is a multilabel cost, and iris is multiclass"),
    ],
)
def test_a_senseless_pairing_is_a_skip_with_its_reason(options, reason):
    cells = cscbench.run(**{**SMALL, **options})
    skipped = cells[cells["algo"] == options["algo"]]
    assert skipped["status"].tolist() == ["skipped"] * 3
    assert all(reason in message for message in skipped["message"])
    assert "was skipped" in cli("compare").stdout


def test_cost_columns_are_costs_and_never_features():
    noise = np.random.default_rng(0).random((200, 3))
    pd.DataFrame(noise, columns=["noise", "left", "right"]).to_csv("d.csv", index=False)
    cells = cscbench.run(
        algo="csovo,abod", data="d.csv", cost_columns="left,right", repeats=3, jobs=1
    )
    assert set(cells.loc[cells["algo"] == "abod", "status"]) == {"skipped"}
    assert cells.loc[cells["algo"] == "csovo", "error"].mean() > 0.35
    rows = cscbench.export(what="predictions")
    chosen = np.where(rows["prediction"] == "left", 1, 2)
    assert rows["paid"].to_numpy() == pytest.approx(noise[rows["row"], chosen])


def test_stored_predictions_and_matrices_give_back_every_score():
    cells = cscbench.run(algo="csovo", **SMALL).set_index(["algo", "split"])
    rows = cscbench.export(what="predictions").merge(cscbench.export(what="matrices"))
    rescored = rows.assign(wrong=rows["truth"] != rows["prediction"]).groupby(["algo", "split"])
    assert rescored["value"].mean().to_dict() == pytest.approx(cells["test_cost"].to_dict())
    assert rescored["wrong"].mean().to_dict() == pytest.approx(cells["error"].to_dict())
    splits = cscbench.export(what="splits").query("part == 'test'")
    tested = splits.groupby("split")["row"].agg(sorted).tolist()
    assert rescored["row"].agg(sorted).tolist() == tested * 3
    assert rows.groupby("split")["value"].max().nunique() == 3
    assert json.loads(cells["versions"].iloc[0])["numpy"] == np.__version__


def test_the_unit_of_cost_changes_no_split_draw_or_prediction():
    Path("big.yaml").write_text("kind: random\nscale: 16000")
    cells = cscbench.run(algo="csovo", **{**SMALL, "cost": "random,big.yaml"})
    big, plain = (cells[cells["cost"] == name] for name in ("big", "random"))
    assert big["test_cost"].tolist() == (8 * plain["test_cost"]).tolist()
    assert big["params"].tolist() == plain["params"].tolist()


@pytest.mark.parametrize("change", ["data", "cost", "learner"])
def test_an_edit_is_computed_anew_and_never_pooled_with_what_came_before(change, monkeypatch):
    spec = "kind: matrix\nrows: truth\nclasses: [low, mid, top]\nmatrix: [[0,1,2],[1,0,1],[{},1,0]]"
    Path("mine.yaml").write_text(spec.format(2))
    options = {**SMALL, "algo": "csovo", "cost": "mine.yaml", "data": write_blobs("d.csv")}
    cscbench.run(**options)
    if change == "data":
        write_blobs("d.csv", seed=1)
    elif change == "cost":
        Path("mine.yaml").write_text(spec.format(50))
    else:
        monkeypatch.setitem(FAMILIES, "svm", replace(FAMILIES["svm"], revision=99))
    latest = cscbench.run(**options).query("algo == 'csovo'")

    table = cscbench.compare().query("algo == 'csovo'")
    column = {"data": "dataset", "cost": "cost", "learner": "variant"}[change]
    assert table["n"].tolist() == table["n_paired"].tolist() == [3, 3]
    assert table["variant"].tolist() == table["baseline_variant"].tolist()
    [current] = table.loc[~table[column].str.contains("#"), "mean"]
    assert current == latest["test_cost"].mean()
    assert "never pooled" in " ".join(cli("compare").stdout.split())


def test_parameters_make_variants_and_equal_spellings_share_cells(computed):
    arguments = ["run", "--algo", "soft-csovo", "--cost", "random", "--data", "iris", "--jobs", 1]
    arguments += ["--repeats", 1, "--no-baselines", "--param", "alpha=0,0.5"]
    cli(*arguments, "--param", "C=4")
    cli(*arguments, "--param", "learner.C=4.0", "--param", "kernel=perceptron")
    assert len(computed) == 2
    cells = cscbench.export()
    assert cells["variant"].tolist() == ["C=4.0; alpha=0.0", "C=4.0; alpha=0.5"]
    assert json.loads(cells["params"][1]) == {"alpha": 0.5, "C": 4}


def test_an_experiment_file_is_its_flags_and_flags_override_it(computed):
    Path("study").mkdir()
    write_blobs("study/d.csv")
    Path("study/e.yaml").write_text(
        "data: d.csv\ncost: [absolute]\nclasses: [top, mid, low]\nrepeats: 5\ntest-size: 0.3\n"
        "no-baselines: true\nparam: {kernel: rbf}\n"
        "algo:\n- csovo\n- {name: abod, learner: cart, grid: {max_depth: [1, None]}}\n"
    )
    cli("run", "study/e.yaml", "--repeats", 2, "--jobs", 1)
    assert cscbench.export()["variant"].unique().tolist() == ["max_depth in 1,None", "kernel=rbf"]
    assert len(computed) == 4
    flags = "--data study/d.csv --cost absolute --classes top,mid,low --repeats 2 --test-size .3"
    cli("run", "--algo", "csovo", *flags.split(), "--no-baselines", "--param", "kernel=rbf")
    assert len(computed) == 4


def test_extra_actions_are_counted_and_count_as_errors():
    cells = cscbench.run(algo="reject,abod", **{**SMALL, "cost": "reject", "data": "glass"})
    rejecting = cells[cells["algo"].isin(["reject", "abod"])]
    assert (rejecting["share_reject"] > 0).all()
    mistakes = rejecting["error"] - rejecting["share_reject"]
    expected = mistakes + 0.2 * rejecting["share_reject"]
    assert rejecting["test_cost"].to_numpy() == pytest.approx(expected.to_numpy())
    assert "How often each action was taken on glass" in cli("compare").stdout


def test_a_multilabel_run_records_every_criterion_and_shows_the_score():
    labels = np.random.default_rng(0).integers(2, size=(2, 60))
    data = write_blobs("d.csv", p=labels[0], q=labels[1])
    cells = cscbench.run(algo="pcc", labels=["p", "q"], **{**SMALL, "cost": "f1", "data": data})
    assert cells["test_cost"].to_numpy() == pytest.approx(1 - cells["f1"].to_numpy())
    for metric, shown in ((None, "f1"), ("hamming", "hamming"), ("rank", "rank")):
        table = cscbench.compare(metric=metric).set_index("algo")
        assert table["mean"].to_dict() == pytest.approx(
            cells.groupby("algo")[shown].mean().to_dict()
        )
    assert "F1 score (higher is better)" in cli("compare").stdout
    rows = cscbench.export(what="predictions")
    assert [json.loads(names) for names in rows["truth"]] == [
        [name for name, on in zip("pq", labels[:, row], strict=True) if on] for row in rows["row"]
    ]


def test_a_python_function_serves_as_a_multilabel_cost():
    def misses(truth, predicted):
        return float(np.sum(truth > predicted))

    labels = np.random.default_rng(0).integers(2, size=(2, 60))
    data = write_blobs("d.csv", p=labels[0], q=labels[1])
    cells = cscbench.run(algo="cslp-abod", labels="p,q", **{**SMALL, "cost": misses, "data": data})
    assert set(cells["cost"]) == {"misses"}
    assert cells.groupby("algo")["test_cost"].max().to_dict()["cslp-abod"] == 0


def test_a_specs_cost_columns_are_no_features_under_the_runs_other_costs():
    noise = np.random.default_rng(0).random((200, 3))
    pd.DataFrame(noise, columns=["noise", "left", "right"]).to_csv("d.csv", index=False)
    Path("own.yaml").write_text("kind: columns\ncolumns: [left, right]")
    cells = cscbench.run(algo="ovo", **{**SMALL, "cost": "zero-one,own.yaml", "data": "d.csv"})
    assert set(cells["dataset"]) == {"d"}
    assert cells.groupby(["cost", "algo"])["error"].mean().min() > 0.35
    assert "own costs" in cli("inspect", "cost", "own.yaml", "--data", "d.csv").stdout


def test_an_edited_cost_gets_its_own_table_on_other_data_too():
    for scale, data in ((1, "iris"), (1000, "wine")):
        Path("mine.yaml").write_text(f"kind: random\nscale: {scale}")
        cscbench.run(algo="constant", **{**SMALL, "cost": "mine.yaml", "data": data})
    assert cli("compare").stdout.count("Cost: mine") == 2


def test_flags_add_to_a_files_parameters_and_replace_its_protocol():
    Path("e.yaml").write_text("algo: dse\ntest-size: 0.3\nparam: {sampling: yes, n_samples: 2}")
    cells = cscbench.run("e.yaml", param={"max_depth": 1}, folds=2, tune=False, **SMALL)
    assert cells["variant"].iloc[-1] == "max_depth=1; n_samples=2; sampling=True"
    assert cells["protocol"].iloc[-1].startswith("2-fold")
    cells = cscbench.run("e.yaml", param={"sampling": "no"}, tune=False, **SMALL)
    assert cells["variant"].iloc[-1] == "n_samples=2"


@pytest.mark.parametrize(
    "option",
    [
        {"learner": 3},
        {"param": "C=1"},
        {"target": ["a", "b"]},
        {"test_size": "0.3"},
        {"cost": 3},
        {"data": 3},
    ],
    ids=lambda option: next(iter(option)),
)
def test_a_python_value_of_the_wrong_type_is_bad_input(option):
    with pytest.raises(cscbench.InputError, match=f"{next(iter(option))} takes"):
        cscbench.run(algo="csovo", **{**SMALL, **option})


def test_an_iterator_of_files_is_not_used_up_by_its_check():
    write_blobs("d.csv")
    cells = cscbench.run(algo="constant", **{**SMALL, "data": Path().glob("*.csv")})
    assert set(cells["dataset"]) == {"d"}
