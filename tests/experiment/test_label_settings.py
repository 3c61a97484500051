"""Pooled criteria, each row's own prices and unknown labels, from a file to a table and a model."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import f1_score

import cscbench
from cscbench import InputError, as_criterion
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions

pytestmark = pytest.mark.slow

LABELS = ["late", "broken"]
PRICES = """\
kind: criterion
criterion: hamming
let: {refund: 0.5 * value}
false_positive: 5
false_negative: {late: 8, broken: refund}
"""


@pytest.fixture
def parcels(tmp_path, monkeypatch):
    """Synthetic."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 2)).round(3), columns=["a", "b"])
    frame["value"] = rng.choice([1, 400], 400)
    frame[LABELS] = 1 * (rng.random((400, 2)) < expit(1.5 * frame[["a", "b"]].to_numpy() - 1))
    frame.to_csv("parcels.csv", index=False)
    (tmp_path / "prices.yaml").write_text(PRICES)
    return frame


def run(**options):
    given = {"data": "parcels.csv", "labels": LABELS, "repeats": 1, "jobs": 1, "tune": False}
    return cscbench.run(**given | options).set_index("algo")


def vectors(algo, column="prediction"):
    rows = cscbench.export(what="predictions").query("algo == @algo")
    return rows["row"], np.array([[n in json.loads(t) for n in LABELS] for t in rows[column]])


def with_gaps(frame):
    gaps = frame.astype(dict.fromkeys(LABELS, "Int64"))
    gaps.loc[::3, "late"], gaps.loc[::4, "broken"] = pd.NA, pd.NA
    gaps.to_csv("parcels.csv", index=False)
    return gaps[LABELS].astype(float)


def test_macro_f1_is_a_cost_and_a_metric_and_skips_with_the_reason(parcels):
    cells = run(algo="br-threshold,cft,rakel", cost="macro-f1", tune=True)
    assert cells.loc["cft", "status"] == "skipped"
    assert "needs a cost for each example" in cells.loc["cft", "message"]
    assert (cells.drop("cft")["status"] == "ok").all()
    rows, predicted = vectors("br-threshold")
    expected = f1_score(parcels.loc[rows, LABELS], predicted, average="macro")
    assert 1 - cells.loc["br-threshold", "test_cost"] == pytest.approx(expected)
    shown = cscbench.compare().set_index("algo").loc["br-threshold"]
    assert (shown["metric"], shown["mean"]) == ("macro-f1", pytest.approx(expected))


def test_auto_is_tested_against_its_blind_pool_under_a_pooled_criterion(parcels):
    run(algo="auto", cost="micro-f1", repeats=2, param={"n_trees": 8})
    assert cscbench.compare().set_index("algo").loc["auto", "baseline"] == "blind-auto"


def test_any_method_is_scored_by_it_beside_multiclass_results(parcels):
    run(algo="cft", cost="f1")
    cscbench.run(algo="constant", cost="zero-one", data="iris", repeats=1, jobs=1)
    rows, predicted = vectors("cft")
    for average in ("macro", "micro"):
        means = cscbench.compare(metric=f"{average}-f1").set_index("algo")["mean"]
        expected = f1_score(parcels.loc[rows, LABELS], predicted, average=average)
        assert means["cft"] == pytest.approx(expected)


def test_each_row_pays_its_own_prices(parcels):
    cells = run(algo="br-threshold,pcc,cft", cost="prices.yaml")
    for algo in cells.index:
        rows, predicted = vectors(algo)
        truth, value = parcels.loc[rows, LABELS].to_numpy(), parcels.loc[rows, "value"]
        missed = (truth > predicted) * np.column_stack([np.full(len(rows), 8), value / 2])
        paid = (5 * (truth < predicted) + missed).mean()
        assert cells.loc[algo, "test_cost"] == pytest.approx(paid)
    assert cells.loc["pcc", "test_cost"] < 0.8 * cells.loc["cft", "test_cost"]
    assert "mean of the training rows' prices" in cells.loc["cft", "message"]


def test_a_saved_model_decides_by_the_new_rows_prices(parcels):
    options = {"data": "parcels.csv", "labels": LABELS, "drop": "value", "tune": False}
    cscbench.save_model(cscbench.fit(algo="pcc", cost="prices.yaml", **options), "parcels.model")
    new = pd.DataFrame({"a": [0, 0], "b": [0, 0], "value": [1, 400]})
    assert cscbench.predict("parcels.model", new)["broken"].tolist() == [0, 1]
    model = cscbench.fit(algo="br-threshold", cost="hamming", **options)
    assert cscbench.predict(model, new, cost="prices.yaml")["broken"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("price", "message"),
    [
        ("value - 2", r"line \d+: the false_negative price of 'broken' .* is -1"),
        ("valeu", "unknown name 'valeu'. Did you mean 'value'"),
        ("3 * late", "which is the answer"),
    ],
)
def test_a_wrong_formula_is_refused(parcels, tmp_path, price, message):
    (tmp_path / "prices.yaml").write_text(PRICES.replace("broken: refund", f"broken: {price}"))
    with pytest.raises(InputError, match=message):
        run(algo="br", cost="prices.yaml")


def test_scores_count_the_known_labels():
    truth, predicted = [[1, np.nan, 0], [np.nan, 1, 1]], [[1, 1, 1], [1, 0, 1]]
    by_hand = {"hamming": 1 / 2, "subset": 1, "f1": 1 / 3, "micro-f1": 1 / 3, "macro-f1": 4 / 9}
    for name, cost in by_hand.items():
        assert as_criterion(name).losses(truth, predicted).mean() == pytest.approx(cost)


def test_rows_with_unknown_labels_are_kept_only_when_asked(parcels):
    truth = with_gaps(parcels)
    strict = load_dataset("parcels.csv", ReadOptions(labels=tuple(LABELS)))
    assert len(strict) == truth.notna().all(axis=1).sum()
    assert "--partial-labels keeps" in " ".join(strict.notes)
    kept = load_dataset("parcels.csv", ReadOptions(labels=tuple(LABELS), partial_labels=True))
    np.testing.assert_array_equal(kept.y, truth.dropna(how="all"))


def test_a_run_with_unknown_labels(parcels):
    truth = with_gaps(parcels).to_numpy()
    cells = run(algo="credal-br,pcc", cost="hamming", partial_labels=True, tune=True)
    assert (cells["status"] == "ok").all()
    assert "only from the rows whose labels are all known" in cells.loc["pcc", "message"]
    rows, predicted = vectors("pcc")
    expected = np.nanmean(np.abs(truth[rows] - predicted), axis=1).mean()
    assert cells.loc["pcc", "test_cost"] == pytest.approx(expected)
    assert cells.loc["credal-br", "n_hesitant"] + cells.loc["credal-br", "n_sure"] == (
        np.isfinite(truth[rows]).sum()
    )
    assert cscbench.export(what="predictions")["truth"].str.contains('"*"', regex=False).any()


def test_a_label_is_learnt_from_the_rows_where_it_is_known(parcels):
    X, Y = parcels[["a", "b"]].to_numpy(), with_gaps(parcels).to_numpy()
    together = cscbench.BinaryRelevance().fit(X, Y).predict(X)
    for label, known in enumerate(np.isfinite(Y).T):
        alone = cscbench.BinaryRelevance().fit(X[known], Y[known][:, [label]])
        assert (together[:, [label]] == alone.predict(X)).all()
    with pytest.raises(InputError, match="needs every label of a row"):
        cscbench.PCC().fit(X, Y)


def test_hiding_labels_leaves_the_splits_and_the_test_labels_alone(parcels):
    cells = run(algo="credal-br", cost="hamming", hide_labels="0,0.2,0.5")
    own = cells.loc["credal-br"].set_index("variant")
    assert cells["trial"].nunique() == 1
    assert (own["n_hesitant"] + own["n_sure"] == 200).all()
    assert own.loc[["", "hide_labels=0.2", "hide_labels=0.5"], "completeness"].diff().max() < 0
    points = cscbench.curve("parameter", along="hide_labels", metric="completeness")
    assert sorted(points.query("method.str.startswith('credal')")["value"]) == [0, 0.2, 0.5]
    with pytest.raises(InputError, match="is for multilabel data"):
        cscbench.run(algo="abod", cost="zero-one", data="iris", hide_labels=0.2)
