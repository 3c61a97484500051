"""What `score` finds of a model, in simulation. All data here is synthetic."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import cscbench
from cscbench.model.drift import differ

pytestmark = pytest.mark.usefixtures("workdir")
COSTS = pd.DataFrame([[0, 1], [5, 0]], ["good", "bad"], ["good", "bad"])


def cases(rng, n, share=0.25, per_client=1):
    """A client's rows have one class, and are much alike."""
    clients = np.arange(n) // per_client
    is_bad = (rng.random(n) < share)[clients]

    def noise():
        return rng.normal(size=n)[clients] + (per_client > 1) * 0.2 * rng.normal(size=n)

    columns = {
        "x": noise() + 1.2 * is_bad,
        "income": np.exp(10 + 0.5 * noise() - 0.3 * is_bad).round(2),
        "count": rng.poisson(1, n)[clients],
        "gappy": np.where(rng.random(n) < 0.1, np.nan, noise()),
        "shop": rng.choice([*"abcde"], n, p=[0.5, 0.3, 0.1, 0.07, 0.03])[clients],
    }
    columns |= {"client": clients} if per_client > 1 else {}
    return pd.DataFrame(columns).assign(y=np.where(is_bad, "bad", "good"))


def fit(rows, **options):
    options = {"algo": "abod", "cost": COSTS, "tune": False} | options
    return cscbench.fit(data=rows, group="client" if "client" in rows else None, **options)


def checked(model, rows, **options):
    Path("s.sqlite").unlink(missing_ok=True)
    found = cscbench.checks(cscbench.score(model, data=rows, store="s.sqlite", **options))
    alarms = found[found["alarm"]]
    return (
        found["name"].iloc[-1],
        [*alarms["check"] + " " + alarms["name"].str.split(" ").str[0].fillna("")],
        found,
    )


@pytest.fixture(scope="module")
def model():
    return fit(cases(np.random.default_rng(0), 2000))


def test_a_fall_in_defaults_is_plain_to_see_and_the_remedy_works(model):
    rows = cases(np.random.default_rng(1), 1500, share=0.036)
    advice, alarms, found = checked(model, rows)
    assert (advice, alarms[0]) == ("correct the shares", "share bad")
    [share] = found.query("check == 'share'").itertuples()
    predicted = cscbench.predict(model, rows, probabilities=True)["p_bad"].mean()
    assert [share.expected, share.found] == pytest.approx([predicted, (rows["y"] == "bad").mean()])
    assert f"where the model predicted {predicted:.0%}" in found["text"].iloc[-1]
    assert "new fit" not in found["text"].iloc[-1]
    advice, _, after = checked(model, rows, class_shares=found["text"].iloc[-1].split()[-1])
    assert advice == "keep it"
    assert after["found"].iloc[0] < 0.7 * found["found"].iloc[0]


def test_the_advice_says_when_new_shares_will_not_be_enough(model):
    rows = cases(np.random.default_rng(1), 3000, share=0.08)
    rows["x"] += 0.35
    model = replace(model, card=replace(model.card, held_out=None))  # a rise in cost comes first
    advice, _, found = checked(model, rows)
    assert advice == "correct the shares"
    assert "plan a new fit too" in (text := found["text"].iloc[-1])
    assert checked(model, rows, class_shares=text.split()[-1])[0] == "fit again"


@pytest.mark.parametrize(
    ("column", "change", "expected"),
    [
        ("x", lambda rows: rows["x"] + 0.8, "fit again"),
        ("count", lambda rows: rows["count"] + 1, "keep it"),
        ("shop", lambda rows: rows["shop"].replace("b", "a"), "keep it"),
        ("gappy", lambda rows: rows["gappy"].mask(rows.index % 4 == 0), "keep it"),
    ],
)
def test_a_column_that_has_moved_is_named_and_matters_if_the_outcomes_say_so(
    model, column, change, expected
):
    advice, alarms, _ = checked(
        model, cases(np.random.default_rng(2), 800).assign(**{column: change})
    )
    assert [alarm for alarm in alarms if alarm.startswith("column")] == [f"column {column}"]
    assert advice == expected


def test_a_model_that_no_longer_fits_must_be_fitted_again(model):
    rng = np.random.default_rng(3)
    rows = cases(rng, 800)
    assert checked(model, rows)[:2] == ("keep it", [])
    assert checked(model, rows.assign(y=rng.permutation(rows["y"])))[:2] == ("fit again", ["cost "])


def test_a_model_of_an_earlier_format_gives_what_it_can(model):
    profiles = {
        n: replace(p, marks=(), counts=(), known=None) for n, p in model.schema.profiles.items()
    }
    schema = replace(model.schema, training=None, profiles=profiles)
    old = replace(model, schema=schema, card=replace(model.card, held_out=None))
    advice, alarms, found = checked(old, cases(np.random.default_rng(1), 500, share=0.05))
    assert (advice, alarms) == ("correct the shares", ["share bad"])
    assert "from an earlier cscbench" in found["text"].iloc[-2]


def test_the_counts_hold_no_value_of_a_row():
    rows = cases(np.random.default_rng(0), 400)
    fit(rows, out="m")
    with zipfile.ZipFile("m") as archive:
        schema = json.loads(archive.read("cscbench-model.json"))["schema"]
    assert len(schema["training"]["sketch"]["sums"]) == len(rows) // 16
    for name in ("x", "income", "gappy"):
        profile = schema["profiles"][name]
        assert profile["counts"] == [(rows[name] <= mark).sum() for mark in profile["marks"]]
        assert len(profile["marks"]) > 5
        assert not rows[name].isin(profile["marks"]).any()


def test_two_shares_are_compared_by_fishers_test():
    expected = 2 * fisher_exact([[30, 170], [14, 36]], alternative="less").pvalue
    assert differ(0.15, 200, 0.28, 50) == pytest.approx(expected)


@pytest.mark.full
def test_at_most_one_unchanged_batch_in_twenty_raises_an_alarm():
    rng, alarms = np.random.default_rng(4), []
    for n_training, per_client in [(100, 1), (2000, 1), (600, 6)] * 10:
        model = fit(cases(rng, n_training, per_client=per_client))
        for n_rows in (30, 300, 3000):
            rows = cases(rng, n_rows, per_client=per_client)
            advice, found, _ = checked(model, rows, accept=list(model.schema.features))
            alarms.append(bool(found) or advice != "keep it")
    assert np.mean(alarms) <= 0.05


def test_a_broken_cap_on_misses_is_shown_although_nothing_else_does_harm():
    rng = np.random.default_rng(3)
    model, rows = fit(cases(rng, 2000), max_miss="bad=0.05"), cases(rng, 400)
    cells = cscbench.score(model, data=rows).set_index("algo")
    assert cells.loc["constant", "test_cost"] == pytest.approx((rows["y"] == "good").mean())
    for shift, expected in (0, "keep it"), (1, "fit again"):
        moved = rows.assign(x=rows["x"] - shift * (rows["y"] == "bad"))
        advice, alarms, found = checked(model, moved)
        missed = cscbench.predict(model, moved)["prediction"][rows["y"] == "bad"] == "good"
        [miss] = found.query("check == 'miss'").itertuples()
        assert [miss.expected, miss.found, miss.rows] == [0.05, missed.mean(), len(missed)]
        assert (advice, "miss bad" in alarms) == (expected, bool(shift))
    assert "beyond its --max-miss bad=0.05" in found["text"].iloc[-1]
