"""The meaning of a cost is never guessed: its direction, its sign, and the order of classes."""

from pathlib import Path

import pandas as pd
import pytest

import cscbench
from cscbench import InputError
from cscbench.costs.binding import bind
from cscbench.costs.loading import load_cost
from cscbench.data.dataset import NamedFrame
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions

pytestmark = pytest.mark.usefixtures("workdir")

HEAD = "kind: matrix\nrows: truth\nclasses: [ok, bad]\n"
GAINS, AS_COSTS = ",ok,bad\nok,3,0\nbad,-1,4\n", [[-3, 0], [1, -4]]
ORDERS = pd.DataFrame({"amount": [10, 30, 20, 40], "status": ["ok", "bad"] * 2})


def read(text, name="c.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return load_cost(name)


def bound(spec, source=ORDERS, test=None, **options):
    source = NamedFrame(source) if isinstance(source, pd.DataFrame) else source
    return bind(spec, load_dataset(source, spec.reading(ReadOptions(**options)), test))


@pytest.mark.parametrize(
    "text",
    [
        ",ok,bad\nok,0,5\nbad,1,0",
        "class,ok,bad\nok,0,5\nbad,1,0",
        ",bad,ok\nok,5,0\nbad,0,1",
        '"ok" "bad"\n"ok" 0 5\n"bad" 1 0',
        "Our costs\n,pass,check\nok,0,2\nbad,30,2",
    ],
)
def test_a_sheet_must_say_what_a_row_is(text):
    with pytest.raises(InputError, match=r"Write 'truth \\ prediction' or"):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",bad,ok\nok,5,0\nbad,1,5", [[0, 5], [5, 1]]),
        (",ok,bad,ask\nok,0,5,1\nbad,9,0,2", [[0, 5, 1], [9, 0, 2]]),
        (",ok,bad\nok,0,9\nask,1,2\nbad,5,0", [[0, 5, 1], [9, 0, 2]]),
    ],
    ids=["symmetric", "a column of an action", "a row of an action"],
)
def test_a_sheet_with_one_possible_reading_need_not(text, expected):
    assert read(text).matrix.tolist() == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", "truth \\ prediction" + GAINS),
        ("c.csv", "Cost matrix\ntruth \\ prediction" + GAINS),
        ("c.csv", "truth,a,b,c\na,1,0,0\nb,0,1,0\nc,2,0,1"),
        ("c.csv", "truth,ok,bad\nok,0,0\nbad,0,9"),
        ("c.csv", "truth,ok,bad,ask\nok,0,-1,1\nbad,-5,0,1"),
        ("c.cost", "[3 0; -1 4]"),
        ("c.yaml", HEAD + "matrix: [[3, 0], [-1, 4]]"),
        ("c.yaml", HEAD + "matrix: [[0.1 * amount, 0], [-amount, 0]]"),
        (
            "c.yaml",
            HEAD.replace("matrix", "experts")
            + "experts: {ann: [[0, 9], [9, 0]], bob: [[3, 0], [-1, 4]]}",
        ),
    ],
)
def test_right_answers_that_cost_the_most_are_refused(name, text):
    with pytest.raises(InputError, match=r"Are these gains\? If so, add 'entries: gains'"):
        bound(read(text, name))


def test_so_they_are_in_python():
    with pytest.raises(InputError, match="minus sign"):
        cscbench.decide([[0.5, 0.5]], [[3, 0], [-1, 4]])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", "truth \\ prediction (gains)" + GAINS),
        ("c.csv", "Profit: actual / predicted" + GAINS),
        ("c.csv", "Payoff matrix (EUR)\ntruth" + GAINS),
        ("c.csv", "prediction \\ truth [gain],ok,bad\nok,3,-1\nbad,0,4"),
        ("c.csv", "truth,prediction,gain\nok,ok,3\nok,bad,0\nbad,ok,-1\nbad,bad,4"),
        ("c.yaml", HEAD + "entries: gains\nmatrix: [[3, 0], [-1, 4]]"),
        ("c.yaml", HEAD + "entries: gains\nmatrix: [[1 + 2, 0], [2 - 3, 4]]"),
    ],
)
def test_gains_are_the_same_cost_with_the_other_sign(name, text):
    spec = read(text, name)
    assert spec.matrix.tolist() == AS_COSTS
    assert spec.fingerprint == read(HEAD + f"matrix: {AS_COSTS}", "same.yaml").fingerprint
    if name == "c.csv" and text.count("\n") < 5 and "Payoff" not in text:
        frame = pd.read_csv(name, index_col=None if "prediction,gain" in text else 0)
        assert bound(load_cost(frame)).costs.matrix.tolist() == bound(spec).costs.matrix.tolist()


def test_gains_by_row_and_by_expert():
    spec = read(HEAD + "entries: gains\nmatrix: [[0.5 * amount, 0], [1 - amount, 0]]", "c.yaml")
    assert bound(spec).by_row[0].tolist() == [[0, 9], [0, -5]]  # bad comes first in the data
    Path("ann.csv").write_text(GAINS)
    Path("bob.csv").write_text("truth (costs),ok,bad\nok,0,3\nbad,7,0")
    experts = "entries: gains\nexperts: {ann: ann.csv, bob: bob.csv, cy: [[0, -3], [-1, 1]]}"
    spec = read(HEAD.replace("matrix", "experts") + experts, "c.yaml")
    assert (3 * spec.matrix).ravel() == pytest.approx([-3, 6, 9, -5])


def test_what_a_sheet_says_of_its_entries_is_checked():
    assert read("truth (costs)" + GAINS).matrix.tolist() == [[3, 0], [-1, 4]]
    assert read("Lost profit\ntruth,ok,bad\nok,0,1\nbad,5,0").matrix.tolist() == [[0, 1], [5, 0]]
    with pytest.raises(InputError, match="the right answers gain the least"):
        read("truth (gains),ok,bad\nok,0,1\nbad,5,0")
    with pytest.raises(InputError, match=r"Add '\(gains\)' or '\(costs\)'"):
        read("Our profit on each order\ntruth,ship,hold\nok,9,0\nbad,-30,0")


def test_cost_columns_may_be_gains():
    rows = pd.DataFrame({"x": range(4), "a": [5, 0, 7, 1], "b": [1, 2, 0, 3], "won": [*"abab"]})
    spec = read("kind: columns\ncolumns: [a, b]\nentries: gains", "c.yaml")
    for options in (ReadOptions(target="won"), ReadOptions(drop=("won",))):
        data = load_dataset(NamedFrame(rows), spec.reading(options))
        assert (data.costs[0].tolist(), data.y.tolist()) == ([-5, -1], [0, 1, 0, 1])
    with pytest.raises(InputError, match="If these are gains"):
        load_dataset(NamedFrame(rows), ReadOptions(target="won", cost_columns=("a", "b")))


def levels(*names):
    return pd.DataFrame({"x": range(2 * len(names)), "y": names * 2})


@pytest.mark.parametrize("cost", ["absolute", "squared"])
def test_a_distance_between_words_needs_their_order(cost):
    spec, words = load_cost(cost), levels("low", "medium", "high")
    Path("sorted.arff").write_text(
        "@relation r\n@attribute x real\n@attribute y {high,low,medium}\n@data\n"
        + words.to_csv(header=False, index=False)
    )
    for source, test in [
        (words, None),
        (words.astype({"y": "category"}), None),
        (levels("5-9", "10-19", "20+"), None),
        (levels("low", "medium"), NamedFrame(words)),
        ("sorted.arff", None),
        ("iris", None),
    ]:
        with pytest.raises(InputError, match="from the lowest to the highest in --classes"):
            bound(spec, source, test)
    assert bound(spec, words, classes=("low", "medium", "high")).costs.matrix[1].tolist() == [
        1,
        0,
        1,
    ]
    assert bound(spec, levels("yes", "no")).costs.matrix.tolist() == [[0, 1], [1, 0]]


def test_a_number_that_only_the_test_file_has_takes_its_own_rank():
    spec = read("kind: absolute\ndistance: rank", "c.yaml")
    costs = bound(spec, levels(1, 9), NamedFrame(levels(1, 5, 9))).costs
    assert dict(zip(costs.actions, costs.matrix[0], strict=True)) == {"1": 0, "5": 1, "9": 2}


def test_a_weka_matrix_is_not_matched_to_the_alphabet():
    ORDERS.to_csv("orders.csv", index=False)  # Weka would put ok first, and sorting puts it last
    spec = read("[0 1; 5 0]", "c.cost")
    with pytest.raises(InputError, match="List them in --classes"):
        bound(spec, "orders.csv")
    assert bound(spec, "orders.csv", classes=("ok", "bad")).costs.matrix[1, 0] == 5
    assert bound(read("[0 1; 1 0]", "c.cost"), "orders.csv").costs.matrix[1, 0] == 1


def test_cents_are_not_averaged_with_euros():
    experts = HEAD.replace("matrix", "experts")
    experts += "experts: {ann: [[0, 1], [5, 0]], bob: [[0, 100], [400, 0]]}\n"
    with pytest.raises(InputError, match=r"scales differ.*name it under 'unit:'"):
        bound(read(experts, "c.yaml"))
    for remedy in ("unit: EUR", "weights: [100, 1]"):
        bound(read(experts + remedy, "c.yaml"))
