"""predict and --test-data stop for a broken column, and decide odd rows. The data is synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.data.new_rows import OUTSIDE
from tests.support import cli

pytestmark = pytest.mark.usefixtures("workdir")

OPTIONS = {"algo": "abod", "cost": "zero-one", "tune": False, "target": "y"}


def applicants(n_rows=400, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "weight": random.normal(75, 12, n_rows).round(1),
            "amount": random.lognormal(6, 1.2, n_rows).round(2),
            "change": random.normal(0, 1, n_rows).round(3),
            "refund": (random.random(n_rows) < 0.3) * random.lognormal(3, 0.5, n_rows).round(2),
            "status": random.choice(["approved", "blocked"], n_rows),
            "grade": random.choice(["4.0", "A", "B", "C"], n_rows),
            "shop": [f"s{k}" for k in random.integers(600, size=n_rows)],
            "fax": np.where(random.random(n_rows) < 0.8, np.nan, random.random(n_rows)),
        }
    )
    risk = 2 * (frame["status"] == "blocked") + frame["change"] + random.normal(size=n_rows)
    return frame.assign(y=np.where(risk > 1, "bad", "ok"))


@pytest.fixture(scope="module")
def model():
    return cscbench.fit(data=applicants(), **OPTIONS)


BREAKS = [
    ("weight", lambda values: values * 2.2),
    ("weight", lambda values: values / 1000),
    ("weight", lambda values: values * 0),
    ("weight", lambda values: values.where(values.index % 3 > 0, values * 1000)),
    ("amount", lambda values: values * 100),
    ("amount", lambda values: values / 100),
    ("change", lambda values: values / 1000),
    ("refund", lambda values: values / 100),
    ("weight", lambda values: values * np.nan),
    ("status", lambda values: values.where(values.index % 10 == 0)),
    ("status", lambda values: values.replace("blocked", "BLK")),
    ("shop", lambda values: "new " + values),
]


@pytest.mark.parametrize(("name", "change"), BREAKS)
def test_a_broken_column_stops_predict_and_a_test_file(model, name, change):
    new = applicants(100, seed=1)
    new[name] = change(new[name])
    with pytest.raises(cscbench.InputError, match=f"--accept {name}$"):
        cscbench.predict(model, new)
    assert len(cscbench.predict(model, new, accept=name)) == 100
    with pytest.raises(cscbench.InputError, match=f"--accept {name}$"):
        cscbench.run(data=applicants(), test_data=new, **OPTIONS)


@pytest.mark.parametrize("n_rows", [1, 3, 10, 1000])
def test_rows_like_the_training_rows_are_decided(model, n_rows):
    for seed in range(1, 6):
        assert len(cscbench.predict(model, applicants(n_rows, seed))) == n_rows


def test_a_few_odd_rows_are_decided_and_those_far_out_are_marked(model):
    new = applicants(50, seed=1)
    assert OUTSIDE not in cscbench.predict(model, new)
    new.loc[3, ["weight", "change"]], new.loc[4, "weight"] = [75_000, -40], 0.075
    new.loc[5, "status"], new.loc[6, "weight"] = "BLK", np.nan
    marks = cscbench.predict(model, new)[OUTSIDE]
    assert marks[marks != ""].to_dict() == {3: "weight; change", 4: "weight"}
    for row in (3, 5, 6):
        assert len(cscbench.predict(model, new.loc[[row]])) == 1


def test_an_unseen_level_lies_midway_between_two_known_ones(model):
    new = pd.concat([applicants(1)] * 3).assign(status=["approved", "blocked", "BLK"])
    p = cscbench.predict(model, new, probabilities=True)["p_bad"].to_numpy()
    approved, blocked, unseen = np.log(p / (1 - p))
    assert blocked - approved > 1
    assert unseen == pytest.approx((approved + blocked) / 2, abs=1e-4)


def test_a_test_file_is_decided_as_predict_decides_it(model):
    new = applicants(200, seed=1)
    new.loc[:15, "status"] = "BLK"
    cells = cscbench.run(data=applicants(), test_data=new, baselines=False, jobs=1, **OPTIONS)
    wrong = cscbench.predict(model, new)["prediction"] != new["y"]
    assert cells["error"].item() == pytest.approx(wrong.mean())


def test_a_harmless_note_is_said_once_for_a_model(caplog):
    model = cscbench.fit(data=applicants(), out="m.model", **OPTIONS)
    for given in (model, "m.model"):
        caplog.clear()
        for grade in ("4", "4", "a"):
            cscbench.predict(given, applicants(1).assign(grade=grade))
        assert [m for m in caplog.messages if "grade" in m] == [
            "the data frame: In 'grade', read '4' as '4.0'."
        ]


def test_the_verdict_does_not_depend_on_the_pieces(model, monkeypatch):
    cscbench.save_model(model, "m.model")
    odd, broken = applicants(1000, seed=1), applicants(1000, seed=1)
    odd.loc[950:, "weight"] *= 1000
    broken.loc[600:, "weight"] *= 1000
    odd.to_csv("odd.csv", index=False)
    broken.to_csv("broken.csv", index=False)
    results = []
    for size in (10**6, 9000, 2000):
        monkeypatch.setattr("cscbench.data.text.PIECE_BYTES", size)
        decided = cli("predict", "m.model", "odd.csv")
        stopped = cli("predict", "m.model", "broken.csv", exit_code=2)
        cli("predict", "m.model", "broken.csv", "--out", "out.csv", exit_code=2)
        assert (stopped.stdout, Path("out.csv").exists()) == ("", False)
        marks = [line.rpartition(",")[2] for line in decided.stdout.splitlines()]
        results.append((marks, decided.stderr, stopped.stderr))
    assert results[0] == results[1] == results[2]
    assert results[0][0].count("weight") == 50


def test_a_model_of_format_1_knows_its_ranges():
    folder = Path(__file__).parents[1] / "fixtures" / "models" / "version-1"
    rows = pd.read_csv(folder / "synthetic-classes.csv", sep=";", dtype=str)[["zone", "picked"]]
    with pytest.raises(cscbench.InputError, match="'mass' is far outside"):
        cscbench.predict(folder / "multiclass-abod.model", rows.assign(mass=1e6, length=4))
