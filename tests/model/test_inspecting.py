"""What a model tells of itself, and above all its expected cost. Frames here are synthetic."""

import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import cscbench
from tests.model.test_explaining import loans, spec
from tests.support import cli
from tools.model_fixtures import FIXTURES

pytestmark = pytest.mark.usefixtures("workdir")


def expected(rows, cost="zero-one", algo="abod", **options):
    model = cscbench.fit(algo=algo, data=rows, cost=cost, **{"tune": False} | options)
    return cscbench.inspect_model(model)["expected_cost"]


def test_the_facts_in_words_and_as_json():
    loans().to_csv("loans.csv", index=False)
    cost = spec(unit="euro", uses={"lend": "amount"})
    options = f"--algo abod --data loans.csv --cost {cost} --drop amount --budget 9 --no-tune"
    cli("fit", *options.split(), "--out", "m")
    facts = json.loads(cli("inspect", "model", "m", "--format", "json").stdout)
    assert facts == cscbench.inspect_model("m")
    assert datetime.now(UTC) - datetime.fromisoformat(facts["fitted_at"]) < timedelta(hours=1)
    assert facts["class_shares"] == loans()["end"].value_counts(normalize=True).to_dict()
    assert [(c["name"], c["feature"], c["in_costs"]) for c in facts["columns"]] == [
        *((name, True, False) for name in ("income", "job", "debt")),
        ("amount", False, True),
    ]
    words = " ".join(cli("inspect", "model", "m").stdout.split())
    found = facts["expected_cost"]
    for fact in (
        "Method: abod (logistic).",
        "200 rows of loans",
        "Limits: budget 9.",
        f"{found['mean']:.3f} ± {found['se']:.3f} euro for each row",
        "on 50 rows that it never saw",
        "Training rows: it holds none.",
        "bad amount 14 0",
        "'lend' uses amount.",
    ):
        assert fact in words


@pytest.mark.parametrize(
    ("learner", "holds"),
    [("neighbours", True), pytest.param(GaussianNB(), None, marks=pytest.mark.slow)],
)
def test_whether_it_holds_training_rows(learner, holds):
    model = cscbench.fit(algo="abod", learner=learner, data=loans(), cost=spec(), tune=False)
    assert cscbench.inspect_model(model)["holds_training_rows"] is holds


@pytest.mark.parametrize("name", ["multiclass-abod.limits", "multilabel-pcc.sum"])
@pytest.mark.parametrize("version", [1, 2])
def test_an_old_model_says_what_it_does_not_know(version, name):
    words = cli("inspect", "model", FIXTURES / f"version-{version}" / f"{name}.model").stdout
    assert "Fitted: unknown" in words
    assert "Expected cost: unknown, since it was fitted before" in words
    assert ("Limits: capacity check=0.3." in words) == ("limits" in name)


@pytest.mark.parametrize(
    "options",
    [
        {"tune": True, "grid": {"C": [1e-3, 1e-1, 10]}},
        {"capacity": {"check": 0.05}, "class_shares": {"bad": 0.1}},
        {"max_miss": {"bad": 0.3}},
        {"time": "wave"},
        {"group": "wave"},
    ],
    ids=str,
)
def test_the_expected_cost_is_the_score_of_a_run(options):
    rows = loans(300).assign(wave=np.arange(300) % 20)
    options = {"tune": False, "target": "end"} | options
    own = {"repeats": 1, "test_size": 0.25, "validation_size": 0.15 if options["tune"] else None}
    cells = cscbench.run(
        algo="abod", data=rows, cost=spec(), baselines=False, jobs=1, **options, **own
    )
    found = expected(rows, spec(), **options)
    assert [found["mean"], found["rows"]] == cells.loc[0, ["test_cost", "n_test"]].tolist()


def test_the_error_is_that_of_a_mean_with_one_more_mistake():
    found = expected(loans(400))
    p, n = found["mean"], found["rows"]
    assert found["se"] ** 2 == pytest.approx(p * (1 - p) / (n - 1) + 1 / n**2)


def test_groups_are_not_recognised_and_count_as_one():
    """A client's rows are alike, and its class is random. So nothing beats guessing."""
    rng, client = np.random.default_rng(0), np.arange(1200) // 10
    rows = pd.DataFrame(rng.normal(size=(120, 3))[client] + rng.normal(0, 1e-3, (1200, 3)))
    rows = rows.add_prefix("x").assign(client=client, y=rng.choice(["a", "b"], 120)[client])
    found = expected(rows, algo="plain", learner="neighbours", group="client")
    assert found["which"] == "whole groups"
    assert found["mean"] == pytest.approx(0.5, abs=0.25)
    assert found["se"] == pytest.approx(0.5 / 30**0.5, rel=0.2)


def test_a_model_is_made_even_where_too_few_rows_are_left_to_test_it():
    rows = pd.DataFrame({"x": np.random.default_rng(0).normal(size=200), "y": ["a", "b"] * 100})
    options = {"algo": "abod", "data": rows, "cost": "zero-one", "tune": False}
    facts = cscbench.inspect_model(cscbench.fit(**options, max_miss={"a": 0.1}))
    assert facts["expected_cost"] is None
    assert "needs 29 held-out rows" in facts["why_no_expected_cost"]


def test_under_a_count_no_cost_holds_for_every_batch():
    assert expected(loans(), spec(), capacity={"check": 20}) is None


def test_the_second_fit_changes_no_decision_and_can_be_left_out():
    for name, size in (("tested", None), ("not", 0)):
        cscbench.fit(algo="abod", data=loans(), cost=spec(), test_size=size, out=name)
    assert cscbench.predict("tested", loans()).equals(cscbench.predict("not", loans()))
    assert (
        "unknown, since it was fitted with --test-size 0" in cli("inspect", "model", "not").stdout
    )


def test_a_cost_of_all_rows_together_has_an_error_too():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(400, 2)), columns=["x", "z"])
    rows[["a", "b"]] = 1 * (rows + rng.normal(size=(400, 2)) > 0).to_numpy()
    found = expected(rows, "micro-f1", "br", labels="a,b", learner="logistic")
    # 200 answers, of which a quarter are wrong: F1 has an error of about 0.035.
    assert found["se"] == pytest.approx(0.035, rel=0.25)


def test_progress_goes_on_through_both_fits():
    shares = []
    options = {"algo": "abod", "data": loans(), "cost": "zero-one", "grid": {"C": [0.1, 1]}}
    cscbench.fit(**options, on_progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert len(shares) == (2 + 1) + (2 * 5 + 1)
