"""Budgets and counts, in `run`, `fit`, `predict` and `import`. All data is synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench import InputError, Unsuitable
from cscbench.analysis.plain_constants import plain_constants
from cscbench.analysis.protocols import with_protocol_columns
from cscbench.api.models import predicted_pieces
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.training import train
from cscbench.store.reading import open_results
from tests.support import cli

STORE = "results/runs.sqlite"
SPEC = """
kind: matrix
rows: truth
classes: [repaid, default]
actions: [decline, approve]
matrix: [[0, -100], [0, 300]]
uses: {approve: amount}
"""
USUAL = {"algo": "abod", "cost": "loans.yaml", "target": "y", "drop": "amount", "tune": False}
ONE_CELL = {"repeats": 1, "baselines": False}


@pytest.fixture(autouse=True)
def _spec(workdir):
    Path("loans.yaml").write_text(SPEC, encoding="utf-8")


def loans(n, seed=0):
    random = np.random.default_rng(seed)
    is_bad = random.random(n) < 0.15
    columns = {"x": random.normal(1.5 * is_bad), "amount": random.uniform(100, 1900, n).round(2)}
    return pd.DataFrame(columns | {"y": np.where(is_bad, "default", "repaid")})


def fit(rows, **options):
    return cscbench.fit(**USUAL | {"data": rows} | options)


def run(rows, **options):
    return cscbench.run(**USUAL | {"data": rows, "repeats": 2, "jobs": 1} | options)


def lent(decided, rows):
    return rows["amount"].to_numpy()[decided["prediction"] == "approve"].sum()


def test_every_method_and_baseline_keeps_the_budget_and_so_must_an_import():
    rows = loans(400)
    done = run(rows, algo="abod,regression,csovo", learner="logistic", budget=300)
    assert "--budget needs expected costs" in done.query("algo == 'csovo'")["message"].iloc[0]
    decided = cscbench.export(STORE, "predictions")
    for _, own in decided.groupby(["algo", "split"]):
        assert 28_000 < lent(own, rows.loc[own["row"]]) <= 30_000
    assert set(decided["algo"]) == {"abod", "plain", "ova", "regression", "constant"}
    with open_results(STORE) as (cells, outputs):
        [everyone] = plain_constants(with_protocol_columns(cells), outputs).values()
        assert set(everyone.columns["variant"]) == {"decline"}  # approving all would pay more

    own = decided.query("algo == 'abod'")[["dataset", "split", "row", "prediction"]]
    with pytest.raises(InputError, match="on 100 rows, where the budget allows 30000"):
        cscbench.import_predictions(own.assign(prediction="approve"), "theirs")
    assert cscbench.import_predictions(own, "theirs") == 2


def test_each_point_of_the_curve_is_what_that_budget_would_cost():
    rows = loans(400)
    run(rows, budget=300, repeats=1, baselines=False)
    with open_results(STORE) as (cells, outputs):
        budgets, costs = outputs.details(cells["key"].item())["budget"]
    for budget, cost in [(0, costs[0]), (budgets[5], costs[5]), (None, costs[-1])]:
        again = run(rows, budget=budget, repeats=1, baselines=False, store="other.sqlite")
        assert again["test_cost"].item() == pytest.approx(cost)
    cli("plot", "budget", "--out", "budget.svg")
    assert "Budget per case" in Path("budget.svg").read_text(encoding="utf-8")


def test_tuning_keeps_a_budget_and_takes_a_count_as_a_share_of_the_test_rows():
    def losses(**limits):
        options = USUAL | {"tune": True, "grid": {"C": [0.001, 1]}, "data": loans(400)}
        [cell] = cells_of(plan(Experiment.from_options(options | limits | ONE_CELL)))
        return [point["loss"] for point in train(cell.trial, cell.contender).curve]

    assert losses(budget=0) == [0, 0]
    assert losses(capacity="approve=20") == losses(capacity="approve=0.2") != losses()


def test_a_count_is_of_each_test_part_and_of_each_file():
    rows = loans(400)
    run(rows, capacity="approve=30")
    decided = cscbench.export(STORE, "predictions")
    approved = (decided["prediction"] == "approve").groupby([decided["algo"], decided["split"]])
    assert set(approved.sum()) == {30}
    own = decided.query("algo == 'abod'")[["dataset", "split", "row", "prediction"]]
    with pytest.raises(InputError, match="beyond the capacity approve=30 rows"):
        cscbench.import_predictions(own.assign(prediction="approve"), "theirs")

    fit(rows, capacity="approve=30", out="loans.model")
    for n in (60, 300):
        assert (cscbench.predict("loans.model", rows[:n])["prediction"] == "approve").sum() == 30
    with pytest.raises(InputError, match="A count or a total has no price"):
        cscbench.predict("loans.model", rows, one_at_a_time=True)


def test_a_total_holds_for_a_whole_long_file_and_needs_no_budget_in_training(monkeypatch):
    monkeypatch.setattr("cscbench.data.text.PIECE_BYTES", 20_000)
    fit(loans(300), out="loans.model")
    (new := loans(2000, seed=1)).to_csv("new.csv", index=False)
    assert len(list(predicted_pieces("loans.model", "new.csv"))) > 1
    cli("predict", "loans.model", "new.csv", "--budget-total", 400_000, "--out", "d.csv")
    assert 399_800 < lent(pd.read_csv("d.csv"), new) <= 400_000
    assert len(cscbench.predict("loans.model", new[["x"]])) == 2000  # with no budget, no amount
    with pytest.raises(InputError, match="amount"):
        cscbench.predict("loans.model", new[["x"]], budget_total=5)


def test_a_model_with_no_uses_takes_them_from_a_new_spec():
    Path("plain.yaml").write_text(SPEC.partition("uses")[0], encoding="utf-8")
    model = fit(rows := loans(300), cost="plain.yaml")
    with pytest.raises(InputError, match="says what each action uses"):
        cscbench.predict(model, rows, budget=100)
    assert 29_000 < lent(cscbench.predict(model, rows, budget=100, cost="loans.yaml"), rows) <= 3e4


def test_single_requests_keep_the_budget_on_average_by_its_price(caplog):
    fit(loans(3000), budget=400, out="loans.model")
    new = loans(3000, seed=1)
    alone = cscbench.predict("loans.model", new, one_at_a_time=True)
    assert lent(alone, new) / len(new) == pytest.approx(400, rel=0.1)
    request = new[(alone["prediction"] == "approve") & (new["amount"] > 400)].iloc[0].to_dict()
    decided = cscbench.predict("loans.model", request, one_at_a_time=True)
    assert decided["prediction"].item() == "approve"
    assert cscbench.predict("loans.model", request)["prediction"].item() == "decline"
    assert "--one-at-a-time decides each row" in caplog.text
    with pytest.raises(InputError, match="A count or a total has no price"):
        cscbench.predict("loans.model", request, one_at_a_time=True, budget_total=500)


def test_a_budget_below_the_least_use_is_skipped_by_run_and_stops_fit():
    Path("loans.yaml").write_text(SPEC.replace("uses: {", "uses: {decline: 2, "), encoding="utf-8")
    done = run(loans(200), budget=1.5)
    assert set(done["status"]) == {"skipped"}
    assert done["message"].str.endswith("It would take --budget 2").all()
    with pytest.raises(Unsuitable, match="It would take --budget 2"):
        fit(loans(200), budget=1.5)


@pytest.mark.parametrize("use", ["where(y == 'default', amount, 0)", "lost"])
def test_a_use_may_not_name_the_answer(use):
    spec = SPEC.replace("amount}", f'"{use}"}}') + "let: {lost: y == 'default'}\n"
    Path("loans.yaml").write_text(spec, encoding="utf-8")
    with pytest.raises(InputError, match="uses 'y', which is the answer"):
        run(loans(200), budget=300)


@pytest.mark.parametrize("entry", ["amount", "300"])
def test_a_dropped_column_that_gives_the_answer_may_not_return_in_a_formula(entry):
    rows = loans(300)
    rows["lost"] = rows["amount"] * (rows["y"] == "default")
    Path("loans.yaml").write_text(SPEC.replace(entry, "lost"), encoding="utf-8")
    with pytest.raises(InputError, match=r"'lost' .* take it out of the spec"):
        run(rows, drop="amount,lost", budget=300)
    assert set(run(rows, drop="amount,lost", accept="lost", repeats=1)["status"]) == {"ok"}


def test_with_cost_columns_a_budget_routes():
    """The paid service is always right, and the free one only where x is above 0."""
    x = np.random.default_rng(0).uniform(-1, 1, 400)
    wrong = np.column_stack([x < 0, x > 1]).astype(int)
    rows = pd.DataFrame(wrong, columns=["free", "paid"]).assign(x=x)
    spec = "kind: columns\ncolumns: [free, paid]\nuses: {free: 0.5, paid: 10.5}"
    Path("services.yaml").write_text(spec, encoding="utf-8")
    options = {"algo": "regression", "learner": "ridge", "cost": "services.yaml", "tune": False}
    decided = cscbench.predict(cscbench.fit(data=rows, **options), rows[["x"]], budget=2.5)
    assert (decided["prediction"] == "paid").tolist() == (x <= np.sort(x)[79]).tolist()
    Path("services.yaml").write_text(spec.replace("10.5", "10 * paid"), encoding="utf-8")
    with pytest.raises(InputError, match="uses 'paid', which is the answer"):
        cscbench.fit(data=rows, **options)
