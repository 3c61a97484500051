"""Cautious predictions, from their scores to the store and the tables."""

import json

import numpy as np
import pytest

import cscbench
from cscbench.costs import cautious_scores as caution
from cscbench.costs.predictions import KINDS

TRUTH = np.array([0, 0, 1, 2])
SETS = np.array([[1, 0, 0], [1, 0, 1], [1, 0, 1], [1, 1, 1]], dtype=bool)


def test_set_scores_by_hand():
    assert caution.set_scores(TRUTH, SETS) == pytest.approx(
        {
            **{"determinacy": 1 / 4, "set_size": 2, "coverage": 3 / 4},
            "discounted_accuracy": (1 + 1 / 2 + 1 / 3) / 4,
            "u65": (1 + 0.65 + 1.6 / 3 - 0.6 / 9) / 4,
            "u80": (1 + 0.8 + 2.2 / 3 - 1.2 / 9) / 4,
        }
    )


def test_a_gain_shifts_the_cost_of_a_set_and_the_plain_mean_is_exponent_one():
    costs = np.tile([0.0, 4, 16], (4, 1))
    assert caution.set_costs(costs - 10, SETS).tolist() == [-10, -6, -6, -6]
    assert caution.set_costs(costs, SETS, 1) == pytest.approx([0, 8, 8, 20 / 3])


def test_partial_vectors_and_orders_by_hand():
    truth, twin = np.array([[1, 0, 0]]), np.array([[1, 1, 0]])
    partial = np.array([[1, -1, 1]])
    assert caution.partial_scores(truth, partial) == {"completeness": 2 / 3, "correctness": 0.5}
    order = np.array([[[0, 0, 1], [0, 0, 1], [0, 0, 0]]], dtype=bool)
    assert caution.order_scores(truth, order) == {"completeness": 0.5, "correctness": 1}
    abstains, amounts = KINDS["order"].abstentions(order, truth, twin, np.zeros(1))
    assert (abstains.tolist(), amounts["twin_right"].tolist()) == ([True, False], [0.5, 1])


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("caution") / "runs.sqlite"
    cscbench.run(algo="ncc", cost="absolute", data="esl", repeats=3, tune=False, jobs=1, store=path)
    return path


def test_the_table_follows_from_the_exported_predictions(store):
    rows = cscbench.export(store, "predictions").set_index(["algo", "split", "row"])
    ncc, twin = rows.loc["ncc"], rows.loc["nbc"]
    sets = ncc["cautious_prediction"].map(json.loads)
    sizes = sets.map(len)
    covered = np.array(
        [truth in members for truth, members in zip(ncc["truth"], sets, strict=True)]
    )
    right = twin["truth"] == twin["prediction"]
    expected = {
        "set_size": sizes.mean(),
        "u80": (covered * (2.2 / sizes - 1.2 / sizes**2)).mean(),
        "coverage_hesitant": covered[sizes > 1].mean(),
        "twin_accuracy_hesitant": right[sizes > 1].mean(),
        "twin_cost_sure": twin["paid"][sizes == 1].mean(),
    }
    table = cscbench.compare(store).set_index("algo")
    assert table.loc["ncc", list(expected)].to_dict() == pytest.approx(expected)
    assert table.loc["nbc", ["u65", "set_size"]].tolist() == pytest.approx([right.mean(), 1])


def test_both_kinds_share_a_table_and_its_markers(store):
    table = cscbench.compare(store, metric="set-size").set_index("algo")
    assert table.loc["ncc", ["baseline", "baseline_mean", "marker"]].tolist() == ["nbc", 1, "×"]
    text = cscbench.render(cscbench.compare(store))
    assert "Predicted sets" in text
    assert "Twins: nbc for ncc." in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("names", "classes", "is_skipped"),
    [("low mid high", None, True), ("low mid high", "low,mid,high", False), ("1 2 3", None, False)],
)
def test_an_order_that_only_the_alphabet_gave_brings_a_skip(tmp_path, names, classes, is_skipped):
    data, path = tmp_path / "grades.csv", tmp_path / "runs.sqlite"
    data.write_text("x,grade\n" + "".join(f"{i},{names.split()[i // 8]}\n" for i in range(24)))
    options = {"cost": "zero-one", "repeats": 1, "tune": False, "jobs": 1, "classes": classes}
    options["accept"] = "x"
    cscbench.run(algo="credal-ordinal,rank-interval", data=data, store=path, **options)
    skipped = set(cscbench.export(path).query("status == 'skipped'")["algo"])
    ordinal = {"credal-ordinal", "ordinal-bayes", "rank-interval"}
    assert skipped == (ordinal if is_skipped else set())


def test_a_method_that_lacks_a_metric_is_shown_as_such(store):
    cells = cscbench.export(store)
    cells["certified_cost"] = cells["test_cost"].where(cells["algo"] != "constant")
    table = cscbench.compare(cells, metric="certified_cost").set_index("algo")
    assert table["n"].to_dict() == {"constant": 0, "nbc": 3, "ncc": 3}
    assert table.loc["constant", "message"] == "it has no certified_cost"
