"""An existing score as a baseline. All data here is synthetic, so the best use of it is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import cscbench
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.splits import Split
from tests.support import cli, refusal

pytestmark = pytest.mark.usefixtures("workdir")

COST = pd.DataFrame([[0, 1], [4, 0]], ["good", "bad"], ["good", "bad"])
OPTIONS = {"cost": COST, "target": "outcome", "incumbent": "old", "jobs": 1, "tune": False}
ALONE = OPTIONS | {"algo": "constant", "repeats": 1, "drop": "old,today"}


def loans(n=2000, risk=lambda a: 1.5 * a):
    """The old score knows ``a``. Today's rule uses it with too high a cut."""
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, n)).round(5)
    outcome = np.where(random.random(n) < expit(risk(a) + b - 1.5), "bad", "good")
    today = np.where(a > 1.5, "bad", "good")
    return pd.DataFrame({"a": a, "b": b, "old": a, "today": today, "outcome": outcome})


def decisions(rows, store, **options):
    cscbench.run(data=rows, store=store, **ALONE | options)
    found = cscbench.export(store, "predictions").query("algo == 'incumbent'")
    return found.set_index("row")["prediction"] == "bad"


def cheapest(a, risk):
    b = np.random.default_rng(1).normal(size=2000)
    return expit(risk(a.to_numpy())[:, None] + b - 1.5).mean(axis=1) > 1 / 5


FORMS = {
    "points, of which more is better": lambda a: 600 - 50 * a,
    "a skewed amount": lambda a: np.exp(4 * a),
    "a probability that is too sure": lambda a: expit(4 * a + 2),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_decides_nearly_as_the_true_chances_do_whatever_its_scale(form):
    rows = loans()
    found = decisions(rows.assign(old=FORMS[form](rows["a"])), "s.sqlite")
    assert (found == cheapest(rows["a"][found.index], lambda a: 1.5 * a)).mean() > 0.95


@pytest.mark.full
def test_it_learns_a_risk_at_both_ends_grades_and_what_a_missing_score_means():
    rows = loans(risk=lambda a: 1.5 * a**2 - 1.5)
    found = decisions(rows, "ends.sqlite")
    assert (found == cheapest(rows["a"][found.index], lambda a: 1.5 * a**2 - 1.5)).mean() > 0.9

    rows = loans()
    grades = pd.cut(rows["a"], [-9, -1, 0.5, 9], labels=["B", "C", "A"]).astype(str)
    found = decisions(rows.assign(old=grades), "grades.sqlite").groupby(grades).mean()
    assert [found["B"], found["A"]] == [0, 1]

    found = decisions(rows.assign(old=rows["a"].mask(rows["a"] < -1)), "missing.sqlite")
    assert not found[rows["a"][found.index] < -1].any()


def test_a_capacity_goes_to_the_highest_scores():
    rows = loans(800)
    found = decisions(rows, "s.sqlite", capacity={"bad": 0.05})
    assert set(found.index[found]) == set(rows["a"][found.index].nlargest(10).index)


def test_under_cost_columns_it_estimates_each_cost():
    rows = loans(400).drop(columns="outcome")
    rows = rows.assign(good=rows["a"] + rows["b"], bad=0.5)
    found = decisions(rows, "s.sqlite", cost=None, target=None, cost_columns="good,bad")
    assert (found == (rows["a"][found.index] > 0.5)).mean() > 0.9


@pytest.mark.parametrize("limits", [{}, {"capacity": "bad=40"}, {"max_miss": "bad=0.1"}])
def test_with_no_training_rows_no_row_learns_from_its_own_outcome(limits):
    def declined(rows):
        options = ALONE | {"data": rows, "stratify": False} | limits
        *_, cell = cells_of(plan(Experiment.from_options(options)))
        split = Split(0, np.arange(0), np.arange(len(rows)), 0, 0)
        outcome = evaluate(replace(cell, trial=replace(cell.trial, split=split)))
        assert outcome.status == "ok", outcome.message
        return outcome.predictions["action"] == cell.trial.objective.actions.index("bad")

    rows = loans(800)
    if not limits:  # the first row has a grade of its own, which could be learnt by heart
        rows["old"] = ["own", *np.where(rows["a"][1:] > 0.5, "high", "low")]
        outcomes = (rows["outcome"].mask(rows.index == 0, one) for one in ("good", "bad"))
        assert len({declined(rows.assign(outcome=one))[0] for one in outcomes}) == 1
    elif "capacity" in limits:
        found = declined(rows)
        assert found.sum() == 40
        assert rows["a"][found].min() > rows["a"].quantile(0.9)
    else:
        assert declined(rows)[rows["outcome"] == "bad"].mean() >= 0.9


@pytest.mark.full
def test_the_table_and_the_report_say_how_much_needs_no_new_model():
    options = OPTIONS | {"algo": "abod", "learner": "logistic", "repeats": 3, "policy": "today"}
    before = cscbench.run(data=loans(), **options | {"incumbent": None})
    cells = cscbench.run(data=loans(), **options)
    assert set(before["key"]) < set(cells["key"])  # it is a feature, so nothing else trains again
    means = cscbench.compare(cells).set_index("algo")["mean"]
    share = (means["policy"] - means["incumbent"]) / (means["policy"] - means["abod"])
    assert 0.2 < share < 0.9
    assert f"over policy, {share:.0%} needs no new model" in cli("compare").stdout
    assert f"Of that, {share:.0%} needs no new model.</h2>" in cscbench.report_page()
    without = cscbench.compare(cells[cells["algo"] != "policy"])
    assert set(without["baseline"].dropna()) == {"incumbent"}


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("outcome", "which is the answer"),
        ("odl", "unknown column 'odl'"),
        ("name", "at most 50 grades"),
        ("none", "which is empty"),
    ],
)
def test_a_column_that_is_no_score_is_refused(column, message):
    rows = loans(200).assign(name=[f"n{k}" for k in range(200)], none=np.nan)
    rows.to_csv("loans.csv", index=False)
    flags = "--algo", "abod", "--cost", "zero-one", "--data", "loans.csv", "--target", "outcome"
    assert message in refusal("run", *flags, "--incumbent", column)
