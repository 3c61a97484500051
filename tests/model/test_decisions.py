"""What ``fit`` learns and ``predict`` writes, against the runner and against arithmetic."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cscbench
from cscbench.api.models import fit, predict
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions
from tests.support import cli, cli_csv, refusal, write_blobs
from tools.model_fixtures import FOLDER, NEW_ROWS

# In another order than the data's, with a gain and an extra action.
SHEET = "truth \\ prediction,top,ask,low,mid\ntop,-500,900,8000,3000\nlow,4000,900,0,1000\nmid,2000,900,1500,0\n"  # noqa: E501
MATRIX = pd.read_csv(io.StringIO(SHEET), index_col=0).loc[["low", "mid", "top"]]
COSTS = [f"cost_{action}" for action in MATRIX.columns]
LABELS = {"labels": "heavy,long,late", "drop": "id", "data": FOLDER / "synthetic-labels.csv"}
LABELS["accept"] = "mass,length,picked"  # the labels are made from them


@pytest.fixture(autouse=True)
def files(workdir):
    write_blobs("old.csv", colour=["red", "blue", "green", "red"] * 15)
    write_blobs("new.csv", seed=1, colour=["red", "pink", "", "blue", "green"] * 12)
    Path("costs.csv").write_text(SHEET)


def fitted(algo, cost="costs.csv", **options):
    return fit(algo=algo, cost=cost, **{"data": "old.csv", "tune": False} | options)


def encoded(name):
    """The two numeric columns, scaled as the docs say."""
    old, rows = (pd.read_csv(path)[["a", "b"]] for path in ("old.csv", name))
    return 2 * (rows - old.min()) / (old.max() - old.min()) - 1


@pytest.mark.parametrize(("algo", "cost"), [("osr", "costs.csv"), ("abod", "random")])
def test_fit_and_predict_are_a_run_with_a_given_test_set(algo, cost):
    options = {"algo": algo, "data": "old.csv", "cost": cost, "seed": 3}
    [cell] = cscbench.run(**options, test_data="new.csv", baselines=False, jobs=1).itertuples()
    model = fit(**options)
    assert model.card.rows == 60
    assert model.card.params == json.loads(cell.params)
    expected = cscbench.export(what="predictions")["prediction"].tolist()
    assert predict(model, "new.csv")["prediction"].tolist() == expected


def test_a_saved_model_of_sparse_data_predicts_as_a_run_does():
    for name in ("old", "new"):
        rows = pd.read_csv(f"{name}.csv")
        dump_svmlight_file(
            rows[["a", "b"]].clip(0), rows.index % 3, f"{name}.svm", zero_based=False
        )
    options = {"algo": "csovo", "data": "old.svm", "cost": "absolute", "tune": False}
    cscbench.run(**options, test_data="new.svm", baselines=False, jobs=1)
    fit(**options, out="m")
    expected = cscbench.export(what="predictions")["prediction"].tolist()
    assert predict("m", "new.svm")["prediction"].tolist() == expected


def test_expected_costs_are_probabilities_times_the_users_matrix():
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=2000))
    peer.fit(encoded("old.csv"), pd.read_csv("old.csv")["grade"])
    expected = peer.predict_proba(encoded("new.csv")) @ MATRIX
    found = predict(fitted("abod", drop="colour"), "new.csv")
    assert list(found) == ["colour", "prediction", "cost_low", "cost_mid", "cost_top", "cost_ask"]
    np.testing.assert_allclose(found[COSTS], expected, rtol=1e-3)
    assert found["prediction"].tolist() == expected.idxmin(axis=1).tolist()
    assert set(found["prediction"]) == {"low", "mid", "top", "ask"}


def test_a_regressors_costs_include_the_gains_that_training_takes_off(caplog):
    costs = MATRIX.loc[pd.read_csv("old.csv")["grade"]]
    expected = Ridge().fit(encoded("old.csv"), costs).predict(encoded("new.csv"))
    found = predict(fitted("regression", learner="ridge", drop="colour"), "new.csv")
    np.testing.assert_allclose(found[COSTS], expected, atol=1e-4)
    assert "a regression's estimates" in caplog.text


def test_per_example_costs_are_estimated_and_not_needed_in_new_rows():
    old = pd.read_csv("old.csv")[["a", "b"]]
    costs = pd.DataFrame({"van": 50 + 3 * old["a"], "rail": 48 - old["b"]})
    old.join(costs).to_csv("trips.csv", index=False)
    model = fitted("regression", None, data="trips.csv", cost_columns="van,rail", learner="ridge")
    expected = Ridge().fit(encoded("old.csv"), costs).predict(encoded("new.csv"))
    np.testing.assert_allclose(predict(model, "new.csv")[["cost_van", "cost_rail"]], expected)
    assert list(predict(model, "trips.csv")) == ["prediction", "cost_van", "cost_rail"]


@pytest.mark.parametrize("algo", ["abod", "set-bayes", "ncc"])
def test_new_costs_decide_as_fitting_for_them_would(algo):
    model = fitted(algo, "zero-one")
    before, found = predict(model, "new.csv"), predict(model, "new.csv", cost="costs.csv")
    pd.testing.assert_frame_equal(found, predict(fitted(algo), "new.csv"))
    assert not found["prediction"].equals(before["prediction"])
    pd.testing.assert_frame_equal(predict(model, "new.csv"), before)


def test_new_costs_keep_the_weights_of_the_classes():
    rows = "".join(f"{x},{'ab'[x % 2]},{{{1 + 4 * (x % 2) + x % 3}}}\n" for x in range(20))
    Path("w.arff").write_text(
        f"@relation w\n@attribute x real\n@attribute y {{a,b}}\n@data\n{rows}"
    )
    model = fitted("abod", "zero-one", data="w.arff", accept="x")
    pd.testing.assert_frame_equal(
        predict(model, "w.arff", cost="zero-one"), predict(model, "w.arff")
    )


@pytest.mark.parametrize("algo", ["pcc", "cslp-abod"])
def test_a_new_criterion_decides_as_fitting_for_it_would(algo):
    model, rows = fitted(algo, "subset", **LABELS), LABELS["data"]
    before, found = predict(model, rows), predict(model, rows, cost="rank")
    pd.testing.assert_frame_equal(found, predict(fitted(algo, "rank", **LABELS), rows))
    assert not found.equals(before)
    pd.testing.assert_frame_equal(predict(model, rows), before)


def test_new_costs_that_cannot_be_used():
    fitted("csovo", out="csovo.model")
    fitted("abod", out="abod.model")
    assert "such as abod" in refusal("predict", "csovo.model", "new.csv", "--cost", "zero-one")
    for cost, fault in [("random", "fixed matrix"), ("f1", "multilabel"), ("bird-flu", "'low'")]:
        assert fault in refusal("predict", "abod.model", "new.csv", "--cost", cost)


def test_labels_are_listed_and_have_a_column_each():
    found = predict(fitted("br", "f1", **LABELS), NEW_ROWS)
    assert list(found) == ["id", "prediction", "heavy", "long", "late", "outside_training_range"]
    on = found[["heavy", "long", "late"]].astype(bool)
    assert found["prediction"].tolist() == ["|".join(on.columns[row]) for row in on.to_numpy()]
    assert found["prediction"].nunique() > 2


def test_cautious_answers_are_the_estimators():
    def names(cell):
        return set(cell.split("|")) - {""}

    model = fitted("ncc")
    sets = model.estimator.predict_set(model.encoder.transform(load_dataset("old.csv").features))
    actions = np.array(["low", "mid", "top", "ask"])
    assert list(map(names, predict(model, "old.csv")["set"])) == [set(actions[s]) for s in sets]

    labels = np.array(["heavy", "long", "late"])
    rows = load_dataset(
        LABELS["data"], ReadOptions.from_options({"labels": labels, "drop": "id"})
    ).features
    model = fitted("credal-br", "hamming", **LABELS)
    partial = model.estimator.predict_partial(model.encoder.transform(rows))
    found = predict(model, LABELS["data"])
    for column, value in (("sure", 1), ("undecided", -1)):
        assert list(map(names, found[column])) == [set(labels[row == value]) for row in partial]
        assert found[column].any()
    model = fitted("credal-rank", "rank", **LABELS)
    orders = model.estimator.predict_order(model.encoder.transform(rows))
    found = predict(model, LABELS["data"])["below_heavy"]
    assert list(map(names, found)) == [set(labels[order[0]]) for order in orders]
    assert found.any()


def test_text_that_a_spreadsheet_would_evaluate_stays_text():
    write_blobs("odd.csv", names=("=1+1", "@b"), prediction=["-x", "+y"] * 20)
    cli(
        "fit",
        "--algo",
        "abod",
        "--data",
        "odd.csv",
        "--cost",
        "zero-one",
        "--drop",
        "prediction",
        "--out",
        "m",
    )
    found = cli_csv("predict", "m", "odd.csv")
    assert list(found) == ["input_prediction", "prediction", "cost_=1+1", "cost_@b"]
    assert set(found["prediction"]) == {"'=1+1", "'@b"}
    assert set(found["input_prediction"]) == {"'-x", "'+y"}


def test_a_data_frame_is_read_as_its_file_is():
    model, frame = fitted("abod"), pd.read_csv("new.csv").rename(index=lambda row: f"r{row}")
    expected = predict(model, "new.csv").set_axis(frame.index)
    pd.testing.assert_frame_equal(predict(model, frame.iloc[:, ::-1]), expected)


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (["--algo", "abod,osr"], "a model has one --algo"),
        (["--algo", "abod", "--cost", "zero-one"], "a model has one --cost"),
        (["--algo", "abod", "--param", "C=1,2"], "--grid tunes over several"),
        (["--algo", "br"], "br is a multilabel method"),
        (["--algo", "reject"], "reject needs 0/1 costs"),
        (["--algo", "metacost", "--param", "n_models=0"], "n_models == 0, must be"),
    ],
)
def test_what_cannot_be_fitted(flags, fault):
    assert fault in refusal("fit", "--data", "old.csv", "--cost", "costs.csv", "--out", "m", *flags)
    assert not Path("m").exists()
