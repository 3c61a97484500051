"""Outcomes that arrive in a file of their own. All data here is synthetic, but for the contests."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cscbench.data.dataset import NamedFrame
from cscbench.data.loading import load_dataset
from cscbench.data.outcomes import Outcomes
from cscbench.data.withheld import withheld_by
from cscbench.errors import InputError
from cscbench.options import ReadOptions

pytestmark = pytest.mark.usefixtures("workdir")
TRAINING = "id,x,y\n" + "".join(f"{9000 + k},{k % 7},{'ab'[k % 2]}\n" for k in range(12))


def joined(keys, outcomes, header="id,x", **options):
    """Each test row's class, or None."""
    Path("train.csv").write_text(TRAINING)
    Path("test.csv").write_text(header + "\n" + "".join(f"{key},1\n" for key in keys))
    Path("later.csv").write_text(outcomes)
    data = load_dataset(
        "train.csv", ReadOptions(**options), "test.csv", Outcomes.of("later.csv", "id")
    )
    assert [column.name for column in data.columns] == ["x"]
    found = {data.file_rows[row] - 12: data.classes[data.y[row]] for row in data.test_rows}
    return [found.get(row) for row in range(len(keys))], data.notes


def test_outcomes_come_in_any_order_and_the_rest_are_counted():
    found, notes = joined([1, 2, 3, 4], "y,id\nb,4\na,77\na,1\n,2\n")
    assert found == ["a", None, None, "b"]
    assert any("2 rows with no class" in note for note in notes)
    assert any("1 row of other keys" in note for note in notes)


@pytest.mark.parametrize(
    ("own", "theirs"),
    [
        *[("007", "7"), ("7", "7.0"), (" 7 ", "7"), ("ab 7", "AB  7"), ("7", "'7")],
        *[("12345", '"12,345"'), ("100000", "1e+05"), ("12345678901234567891",) * 2],
    ],
)
def test_keys_match_as_people_save_them(own, theirs):
    assert joined([own, 12345678901234567890], f"id,y\n{theirs},b\n")[0] == ["b", None]


def test_keys_that_both_files_tell_apart_stay_apart():
    assert joined(["007", "7", "aB", "Ab"], "id,y\n7,a\n007,b\nAb,a\naB,b\n")[0] == [*"baba"]


def test_the_outcome_may_be_named_in_another_case_or_be_the_only_other_column():
    assert joined([1, 2], "ID,day,Y\n2,5,a\n01,6,b\n")[0] == ["b", "a"]
    assert joined([1, 2], "id;result\n2;a\n1;B\n")[0] == ["b", "a"]


@pytest.mark.parametrize(
    ("keys", "outcomes", "message"),
    [
        ([1, 2], "id,y\n1,a\n2,b\n1,a\n", "later.csv, line 4: the key '1' is also in line 2"),
        ([1, 1], "id,y\n1,a\n", "test.csv, line 3: the key '1' is also in line 2"),
        ([7, 2], "id,y\n7,a\n007,b\n", "line 3: the key '007' is also in line 2, as '7'"),
        ([1, 2], "id,y\n1,a\n,b\n", "later.csv, line 3: the key 'id' is empty"),
        ([1, 2], "id,y\n5,a\n6,b\n", "no 'id' of test.csv, such as '1', '2', is in later.csv"),
        ([1, 2], "id,y\n1,a\n1.23457E+15,b\n", "has lost its last digits"),
        ([1, 2], "key,y\n1,a\n2,b\n", "later.csv: --key: unknown column 'id'"),
        ([1, 2], "id,day\n1,3\n2,4\n", "later.csv lacks the outcome 'y'"),
        ([1, 2], "id,y\n1,a\n#N/A,b\n", "line 3: the key is '#N/A'"),
        ([1, 2], "id,day,result\n1,3,a\n2,4,b\n", "later.csv lacks the outcome 'y'"),
    ],
)
def test_what_cannot_be_joined_is_refused(keys, outcomes, message):
    with pytest.raises(InputError, match=message.replace("+", r"\+")):
        joined(keys, outcomes)


def test_outcomes_in_both_files_must_agree():
    assert joined([",1", "b,2"], "id,y\n1,a\n2,b\n", "y,id,x")[0] == ["a", "b"]
    with pytest.raises(InputError, match="line 3: 'y' is 'a' here, but not in later"):
        joined([",1", "a,2"], "id,y\n1,a\n2,b\n", "y,id,x")


def test_labels_and_cost_columns_arrive_too():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.random(30), "u": rng.integers(0, 2, 30)}).rename_axis("id")
    rows["v"] = 1 - rows["u"]
    later = Outcomes(NamedFrame(rows[:19:-1][1:][["v", "u"]]), "id")
    for role, field in (("labels", "y"), ("cost_columns", "costs")):
        options = ReadOptions(**{role: ("u", "v")})
        data = load_dataset(NamedFrame(rows[:20]), options, NamedFrame(rows[20:][["x"]]), later)
        assert np.array_equal(getattr(data, field), rows[["u", "v"]][:29])


@pytest.mark.full
@pytest.mark.parametrize(
    ("files", "key", "target"),
    [
        (("dmc2007_train.csv", "dmc2007_class.csv", "dmc2007_realclass.txt"), "ID", "COUPON"),
        (
            ("dmc2010_train.txt", "dmc2010_class.txt", "dmc2010_real.txt"),
            "customernumber",
            "target90",
        ),
    ],
)
def test_a_contests_labels_are_joined_as_pandas_joins_them(files, key, target, mirror):
    folder = mirror / "real-costs" / files[0][:7]
    train, test, real = (folder / f"{name}.gz" for name in files)
    unread = ("delivpostcode",) if target == "target90" else ()
    options = ReadOptions(target=target, missing=("0000-00-00", "??"), drop=unread)
    data = load_dataset(train, options, test, Outcomes(real, key))
    with gzip.open(real, "rt") as file:
        labels = pd.read_csv(file, sep="[;\t]", dtype=str, engine="python").set_index(key)[target]
    expected = labels[pd.read_csv(test, sep=";", dtype=str)[key]]
    assert np.array(data.classes)[data.y[data.test_rows]].tolist() == expected.tolist()


def test_outcomes_that_are_missing_at_random_are_not_withheld():
    rng = np.random.default_rng(0)
    draws = [
        (rng.choice([*"abc"], n, p=[0.8, 0.15, 0.05]), rng.random(n) < 0.7) for n in [30, 300] * 100
    ]
    assert sum(withheld_by(*draw) is not None for draw in draws) <= 2


@pytest.mark.parametrize(("declined", "waiting"), [(1, 0), (30, 0), (30, 20)])
def test_outcomes_that_one_action_never_has_are_withheld(declined, waiting):
    decisions = np.where(np.arange(100) < declined, "decline", "approve")
    found = withheld_by(decisions, np.arange(100) >= declined + waiting)
    assert (found.actions, found.rows.tolist()) == (("decline",), list(range(declined)))
