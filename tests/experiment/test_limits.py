"""A limit is kept or refused, by `run`, `fit`, `predict` and `import`. All data is synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench import InputError, Unsuitable

COSTS = {"fine": {"pass": 0, "check": 1}, "fraud": {"pass": 10, "check": 1}}
STORE = "results/runs.sqlite"

pytestmark = pytest.mark.usefixtures("workdir")


def payments(n, share=0.3, seed=0):
    random = np.random.default_rng(seed)
    is_fraud = random.random(n) < share
    return pd.DataFrame(
        {"x": random.normal(1.5 * is_fraud), "y": np.where(is_fraud, "fraud", "fine")}
    )


def fit(data, **options):
    return cscbench.fit(**{"algo": "abod", "cost": COSTS, "tune": False, "data": data} | options)


def run(data, **options):
    usual = {"algo": "abod", "cost": COSTS, "tune": False, "repeats": 1, "jobs": 1}
    return cscbench.run(**usual | {"data": data} | options).set_index("algo")


def decisions(store=STORE):
    return cscbench.export(store, "predictions").query("algo == 'abod'")


def write_weighted(name, rows, weights):
    lines = [f"{x},{y},{{{w}}}" for x, y, w in zip(rows["x"], rows["y"], weights, strict=True)]
    head = ["@relation w", "@attribute x real", "@attribute y {fine,fraud}", "@data"]
    Path(name).write_text("\n".join(head + lines))


@pytest.mark.parametrize("by_class", [True, False])
@pytest.mark.parametrize("cost", [COSTS, {"fine": {"fraud": 1}, "fraud": {"fine": 2}}])
def test_weights_count_with_a_capacity_as_they_do_without(cost, by_class):
    rows = payments(300, 0.1)
    weights = np.where(rows["y"] == "fraud", 3, 1) * (1 if by_class else 1 + rows.index % 3)
    write_weighted("w.arff", rows, weights)
    action = "check" if cost is COSTS else "fraud"
    free, slack, unweighted = (
        cscbench.predict(fit(data, cost=cost, **limits), rows)
        for data, limits in [("w.arff", {}), ("w.arff", {"capacity": {action: 0.9}}), (rows, {})]
    )
    pd.testing.assert_frame_equal(free, slack)
    assert (free["prediction"] == action).sum() > 1.3 * (unweighted["prediction"] == action).sum()


@pytest.mark.parametrize("by_class", [True, False])
def test_a_rows_weight_wins_it_a_place_unless_it_would_tell_the_class(by_class):
    for name, seed in (("old.arff", 0), ("new.arff", 1)):
        rows = payments(200, seed=seed)
        is_heavy = rows["y"] == "fraud" if by_class else rows.index % 2 == 1
        write_weighted(name, rows, np.where(is_heavy, 50, 1))
    run("old.arff", test_data="new.arff", capacity="check=0.2", baselines=False)
    predicted = cscbench.predict(fit("old.arff", capacity="check=0.2"), "new.arff")["prediction"]
    assert predicted.tolist() == decisions()["prediction"].tolist()
    is_checked = predicted == "check"
    assert is_checked.equals(rows["x"].rank(ascending=False) <= 40) == by_class
    assert is_heavy[is_checked].all() != by_class


def test_a_capacity_too_small_for_the_cap_skips_the_cell_and_refuses_the_fit():
    limits, rows = {"max_miss": "fraud=0.1", "capacity": "check=0.05"}, payments(900)
    cell = run(rows, baselines=False, **limits).loc["abod"]
    assert cell["status"] == "skipped"
    assert "It would take --capacity check=0." in cell["message"]
    with pytest.raises(Unsuitable, match=r"It would take --capacity check=0."):
        fit(rows, out="m.model", **limits)
    assert not Path("m.model").exists()
    with pytest.raises(Unsuitable, match="It would take"):
        cscbench.predict(fit(rows, max_miss="fraud=0.1"), rows, capacity="check=0.05")


def test_a_cap_on_misses_counts_groups():
    rows = payments(60).loc[np.repeat(range(60), 10)].rename_axis("patient").reset_index()
    rows["x"] += np.random.default_rng(0).normal(0, 0.1, 600)
    with pytest.raises(Unsuitable, match="needs 29 held-out groups"):
        fit(rows, group="patient", max_miss="fraud=0.1")


def test_import_refuses_decisions_that_break_the_tables_limits():
    run(payments(900), capacity="check=0.9", max_miss="fraud=0.2", baselines=False)
    own = decisions()[["dataset", "split", "row", "prediction"]]
    with pytest.raises(InputError, match=r"'check' to 100.0% .* capacity check=0.9"):
        cscbench.import_predictions(own.assign(prediction="check"), "theirs")
    with pytest.raises(InputError, match=r"miss (\d+) of the \1 .* max miss fraud=0.2"):
        cscbench.import_predictions(own.assign(prediction="pass"), "theirs")
    assert cscbench.import_predictions(own, "theirs") == 1


def test_given_shares_weight_the_test_rows_in_scores_and_capacities():
    done = run(payments(2000, 0.5), class_shares="fraud=0.05", capacity="check=0.04")
    rates = (decisions()["prediction"] == "check").groupby(decisions()["truth"]).mean()
    checked = 0.95 * rates["fine"] + 0.05 * rates["fraud"]
    assert 0.035 < checked <= 0.04
    assert done.loc["abod", "test_cost"] == pytest.approx(checked + 0.5 * (1 - rates["fraud"]))
    assert done.loc["constant", "test_cost"] == pytest.approx(0.5)
    cscbench.import_predictions(decisions()[["dataset", "split", "row", "prediction"]], "theirs")
    costs = cscbench.export(STORE).set_index("algo")["test_cost"]
    assert costs["theirs"] == costs["abod"]


@pytest.mark.slow
def test_estimated_shares_rest_on_calibrated_probabilities():
    old, new, options = payments(3000, 0.5), payments(6000, 0.15, seed=1), {"learner": "gbdt"}
    model = fit(old, class_shares="estimate", **options)
    found = cscbench.predict(model, new, probabilities=True)
    assert found["p_fraud"].mean() == pytest.approx(0.15, abs=0.05)
    with pytest.raises(Unsuitable, match=r"cannot tell the share of .* from 9 rows"):
        cscbench.predict(model, new[new["y"] == "fine"][:9])
    with pytest.raises(InputError, match="Fit the model again"):
        cscbench.predict(fit(old[:99], **options), new, class_shares="estimate")


@pytest.mark.parametrize("learner", ["logistic", "cart"])
def test_rows_that_tie_share_the_capacity_one_at_a_time(learner):
    """`logistic` sees two values of the feature, and a full tree gives only 0 and 1."""
    old, new = payments(2000), payments(2000, seed=1)
    if learner == "logistic":
        old, new = (rows.assign(x=1 * (rows["x"] > 1)) for rows in (old, new))
    model = fit(old, learner=learner, capacity="check=0.1")
    is_checked = cscbench.predict(model, new, one_at_a_time=True)["prediction"] == "check"
    assert is_checked.mean() == pytest.approx(0.1, abs=0.025)
    assert new["x"][is_checked].mean() > 0.9


def test_a_capacity_of_all_rows_or_none_has_a_price_too():
    rows = payments(100)
    free = cscbench.predict(fit(rows), rows)["prediction"].tolist()
    for share, expected in ((1.0, free), (0, ["pass"] * 100)):
        decided = cscbench.predict(fit(rows, capacity={"check": share}), rows, one_at_a_time=True)
        assert decided["prediction"].tolist() == expected
