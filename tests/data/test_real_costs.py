"""ASlib's format, given folds, and the real-cost sets against their published figures."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.costs.binding import bind
from cscbench.costs.loading import load_cost
from cscbench.data import catalog
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions
from tests.support import cli, refusal, write_blobs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

RUNS = """d,1,x,9,ok d,1,y,1,ok c,1,x,10,timeout c,1,y,8,ok b,1,x,2,ok b,1,y,?,crash
a,1,x,1,ok a,2,x,10,memout a,3,x,3,ok a,1,y,5,ok"""


def scenario(kind="runtime", maximize="false", runs=RUNS):
    """Synthetic. No two files have their rows in the same order."""

    def arff(attributes, rows):
        head = ["instance_id string", "repetition numeric", *attributes]
        lines = ["@relation r", *(f"@attribute {one}" for one in head), "@data", *rows.split()]
        return "\n".join(lines)

    folder = Path("toy")
    folder.mkdir()
    (folder / "description.txt").write_text(
        f"performance_measures: [score]\nmaximize:\n- {maximize}\nperformance_type: {kind}\n"
        "algorithm_cutoff_time: 10\nfeatures_cutoff_time: '?'\n"
    )
    status = "runstatus {ok, timeout, memout, crash}"
    (folder / "algorithm_runs.arff").write_text(
        arff(["algorithm string", "score numeric", status], runs)
    )
    (folder / "feature_values.arff").write_text(
        arff(["size numeric"], "a,1,1 b,1,? c,1,3 d,1,4 d,2,6")
    )
    (folder / "cv.arff.gz").write_bytes(
        gzip.compress(arff(["fold numeric"], "c,1,2 a,1,1 b,1,2 d,1,1 a,2,2").encode())
    )
    steps = ["one numeric", "two numeric"]
    (folder / "feature_costs.arff").write_text(arff(steps, "d,1,1,1 c,1,?,? b,1,0.5,? a,1,0,1"))
    return "toy"


def test_a_hand_worked_scenario():
    data = load_dataset(scenario())
    assert (data.name, data.classes, [c.name for c in data.columns]) == (
        "toy",
        ("x", "y"),
        ["size"],
    )
    assert np.array_equal(data.features.ravel(), [1, np.nan, 3, 5], equal_nan=True)
    assert data.featureless_costs.tolist() == [[104 / 3, 5], [2, 100], [100, 8], [9, 1]]
    assert data.costs.tolist() == [
        [106 / 3, 6],
        [2.5, 100],
        [100, 8],
        [100, 3],
    ]  # 9 + 2 is too late
    assert data.folds.tolist() == [1, 2, 2, 1]


def test_a_maximised_measure_is_a_gain_and_has_no_cutoff():
    data = load_dataset(scenario("solution_quality", "true"))
    assert data.costs.tolist() == [[-14 / 3, -5], [-2, -1], [-10, -8], [-9, -1]]
    assert data.featureless_costs is None


def test_a_missing_run_is_refused():
    folder = scenario(runs=RUNS.replace("d,1,y,1,ok", ""))
    assert "the instance 'd' has no score for 'y'" in refusal("inspect", "data", folder)


def edit(name, old, new):
    path = Path("toy", name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_finished_run_past_the_cutoff_costs_everyone_the_same():
    data = load_dataset(scenario(runs=RUNS.replace("d,1,x,9,", "d,1,x,10.5,")))
    assert data.costs[3, 0] == data.featureless_costs[3, 0] == 100


def test_without_a_cutoff_a_failed_run_costs_ten_of_the_longest():
    scenario(runs=RUNS.replace("d,1,x,9,", "d,1,x,20,"))
    edit("description.txt", "time: 10", "time: '?'")
    assert load_dataset("toy").costs[1:].tolist() == [[2.5, 200.5], [200, 8], [22, 3]]


def test_declared_types_never_become_codes():
    expected = load_dataset(scenario()).costs
    edit("algorithm_runs.arff", "score numeric", "score string")
    edit("feature_costs.arff", "one numeric", "one {1,0.5,0}")
    edit("feature_values.arff", "size numeric", "size string")
    data = load_dataset("toy")
    assert (data.costs.tolist(), data.features[3, 0]) == (expected.tolist(), 5)
    edit("feature_values.arff", "size string", "size {6,4,3,1}")
    data = load_dataset("toy")
    assert (data.columns[0].type, data.columns[0].levels[int(data.features[3, 0])]) == (
        "nominal",
        "4",
    )


@pytest.mark.parametrize(
    ("default", "features", "cost_of_y"),
    [("one", ["size"], [0, 100, 8, 2]), ("two", ["size", "depth"], [1, 100, 8, 2])],
)
def test_default_steps_and_presolved_instances(default, features, cost_of_y):
    scenario()
    steps = "{one: {provides: [size]}, two: {requires: [one], provides: [depth]}}"
    edit(
        "description.txt", "maximize", f"feature_steps: {steps}\ndefault_steps: {default}\nmaximize"
    )
    head = "@relation r\n@attribute instance_id string\n@attribute repetition numeric\n"
    Path("toy/feature_values.arff").write_text(
        f"{head}@attribute size real\n@attribute depth real\n@data\n"
        "a,1,1,1\nb,1,2,2\nc,1,3,3\nd,1,4,4"
    )
    Path("toy/feature_runstatus.arff").write_text(
        f"{head}@attribute one string\n@attribute two string\n@data\n"
        "a,1,presolved,unknown\nb,1,ok,ok\nc,1,ok,crash\nd,1,ok,presolved"
    )
    data = load_dataset("toy")
    assert ([c.name for c in data.columns], data.costs[:, 1].tolist()) == (features, cost_of_y)
    assert data.featureless_costs[:, 1].tolist() == [5, 100, 8, 1]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("description.txt", "\n- false", " []", "'maximize:' is empty"),
        ("description.txt", "time: 10", "time: 0", "the cutoff must be above 0"),
        ("description.txt", "time: 10", "time:", "a value is missing"),
        ("description.txt", "time: 10", "time: ?", "Write '?' in quotes"),
        ("description.txt", "type: runtime", "type: time", "unknown type 'time'"),
        ("algorithm_runs.arff", "d,1,x,9", "d,1,x,-9", "line 8: score is a time below 0"),
        ("algorithm_runs.arff", "d,1,x,9", "d,1,?,9", "line 8: algorithm is missing"),
        ("feature_costs.arff", "d,1,1,1\n", "", "'d' has no row"),
        (
            "algorithm_runs.arff",
            "@data",
            "@data" + "".join(f"\ni{k},1,s{k},1,ok" for k in range(1500)),
            "1,502 algorithms",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_scenario_gets_a_message(name, old, new, message):
    scenario()
    edit(name, old, new)
    assert message in refusal("inspect", "data", "toy")


def test_folds_need_their_column():
    scenario()
    Path("toy/cv.arff.gz").write_bytes(gzip.compress(Path("toy/feature_values.arff").read_bytes()))
    assert "unknown column 'fold'" in refusal("inspect", "data", "toy")


def test_only_selectors_pay_for_features_and_the_gap_is_by_hand():
    cells = cscbench.run(algo="csovo", data=scenario(), folds="given", tune=False, jobs=1)
    # On b and c, x costs 51 and y 54; on a and d, 131/6 and 3. The oracle pays 3, and 5.
    best = [131 / 6, 54]
    assert cells.query("algo == 'constant'")["test_cost"].tolist() == pytest.approx(best)
    own = cells.query("algo == 'csovo'")
    assert own["gap"].tolist() == pytest.approx((own["test_cost"] - [3, 5]) / [113 / 6, 49])
    assert own["savings"].tolist() == pytest.approx(1 - own["test_cost"] / best)
    paid = cscbench.export(what="predictions").query("algo == 'csovo'")
    costs = load_dataset("toy").costs
    assert paid["paid"].tolist() == costs[paid["row"], 1 * (paid["prediction"] == "y")].tolist()
    assert "Gap from the oracle" in cli("compare", "--metric", "gap").stdout
    cli("report")
    cli("fit", "--algo", "csovo", "--data", "toy", "--out", "m")
    assert cscbench.predict("m", "toy")["instance_id"].tolist() == list("abcd")


@pytest.mark.parametrize(
    ("matrix", "savings", "gap"),
    [
        ([[0, 1], [9, 0]], True, True),
        ([[-5, 0], [1, 0]], False, True),
        ([[1, 2], [1, 2]], True, False),
    ],
)
def test_a_divisor_that_is_not_positive_gives_no_score(matrix, savings, gap):
    matrix = np.array(matrix)
    cells = cscbench.run(
        algo="abod", data=write_blobs("d.csv", ["a", "b"]), cost=matrix, repeats=2, jobs=1
    )
    for metric, is_defined in {"savings": savings, "gap": gap}.items():
        assert cells[metric].notna().tolist() == [is_defined] * 6
        if not is_defined:
            assert "`constant`" in refusal("compare", "--metric", metric)


@pytest.mark.parametrize(
    ("values", "tested"),
    [([2, 0, 1], [[1], [2], [0]]), (["Train", "test", "valid"], [[1]]), ([-1, 7, 3], [[2], [1]])],
)
def test_a_column_gives_the_folds_and_is_no_feature(values, tested):
    write_blobs("d.csv", part=np.repeat(values, 20))
    cli(
        "run",
        "--algo",
        "constant",
        "--data",
        "d.csv",
        "--cost",
        "zero-one",
        "--fold-column",
        "part",
    )
    rows = cscbench.export(what="splits").query("part == 'test'")
    assert [[*own.unique()] for _, own in (rows["row"] // 20).groupby(rows["split"])] == tested
    assert len(load_dataset("d.csv", ReadOptions(fold_column="part")).columns) == 2


def test_a_model_learns_from_all_folds():
    data = write_blobs("d.csv", part=np.arange(60) % 3)
    model = cscbench.fit(algo="abod", data=data, cost="zero-one", fold_column="part")
    assert (model.card.rows, [*model.schema.features]) == (60, ["a", "b"])


def test_a_name_that_no_file_could_have_is_bad_input():
    cli("fit", "--algo", "abod", "--data", "iris", "--cost", "reject", "--no-tune", "--out", "m")
    for command in (["inspect", "data"], ["predict", "m"]):
        assert "cannot read" in refusal(*command, "a" * 400 + ".csv")


def test_edited_folds_are_never_pooled_with_the_earlier_ones():
    for part in (np.arange(60) % 2, np.arange(60) // 30):
        data = write_blobs("d.csv", part=part)
        cscbench.run(algo="constant", data=data, cost="zero-one", fold_column="part", jobs=1)
    assert cscbench.compare()["n"].tolist() == [2, 2]


def test_repeats_of_a_test_part_vary_the_seed_and_are_tested_over_its_rows():
    data = write_blobs("d.csv", part=np.where(np.arange(60) % 2, "train", "test"))
    options = {"data": data, "cost": "zero-one", "fold_column": "part", "jobs": 1}
    cscbench.run(algo="abod", learner="forest", tune=False, repeats=3, **options)
    table = cscbench.compare(baseline="constant").set_index("algo")
    assert table.loc["abod", ["n", "paired_over"]].tolist() == [3, "rows"]
    assert "standard error over seeds" in cscbench.render(table.reset_index())
    assert "Nadeau" not in cscbench.cite()
    cscbench.run(algo="abod", learner="forest", tune=False, repeats=2, **options)
    assert set(cscbench.compare(last=True)["n"]) == {2}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--folds given", "no folds of its own"),
        ("--folds some", "number or 'given'"),
        ("--fold-column part --folds 3", "different protocols"),
        ("--fold-column part --test-size 0.5", "different protocols"),
        ("--fold-column part --repeats 3", "the same each time"),
        ("--fold-column one", "must part the rows"),
        ("--fold-column part --group team", "part a --group"),
    ],
)
def test_refusals(flags, message):
    write_blobs("d.csv", part=np.arange(60) % 2, one=1, team=np.arange(60) // 6)
    run = "run --algo constant --data d.csv --cost zero-one"
    assert message in refusal(*run.split(), *flags.split())


def test_an_experiment_file_takes_both_kinds_of_folds():
    for folds, count in (("given", 2), (4, 4)):
        Path("e.yaml").write_text(f"{{algo: constant, data: toy, folds: {folds}, repeats: 1}}")
        assert Path("toy").exists() or scenario()
        assert len(cscbench.run("e.yaml", jobs=1)) == count


@pytest.mark.parametrize(
    "name", sorted({*catalog.suites()["aslib"]} - {"gluhack-2018"})
)  # not published
def test_the_oracle_and_the_single_best_solver_are_the_published_ones(name, shared, mirror):
    published = pd.read_csv(shared / "published/aslib-llama.csv")
    own = published[published["scenario"].str.lower() == name].set_index("model")["par10"]
    data = load_dataset(name)
    costs = data.costs if data.featureless_costs is None else data.featureless_costs
    assert np.unique(data.folds).tolist() == list(range(1, 11))
    assert costs.min(axis=1).mean() == pytest.approx(own["vbs"], abs=0.002)
    assert costs.mean(axis=0).min() == pytest.approx(own["singleBestByPar"], abs=0.002)


@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("bank-marketing", 59_507),
        ("credit-kaggle", 83_740_181),
        ("credit-pakdd", 3_117_960),
        ("churn-tv", 564_086),  # the thesis has 31 more rows, and 580,884
    ],
)
def test_always_saying_no_costs_what_the_thesis_says(name, total, mirror):
    spec = load_cost(name)
    data = load_dataset(name, spec.reading(ReadOptions()))
    objective = bind(spec, data)
    assert objective.action_costs(data.own_rows)[:, 0].sum() == pytest.approx(total, rel=0.001)
    if name.startswith("credit"):
        constants, loans = spec.formulas.constants, objective.by_row[:, 1, 0] / 0.75
        assert constants["mean_loan"] == pytest.approx(loans.mean(), rel=1e-5)
        assert constants["defaults"] == pytest.approx(data.y.mean(), rel=1e-4)


def test_a_credit_cost_by_hand(mirror):
    def value(payment, rate):
        return payment * (1 - (1 + rate) ** -24) / rate

    def payment(loan, r=0.0479 / 12):
        return loan * r * (1 + r) ** 24 / ((1 + r) ** 24 - 1)

    def gain(loan):
        return value(payment(loan), 0.0294 / 12) - loan

    mean, p = map(load_cost("credit-kaggle").formulas.constants.get, ("mean_loan", "defaults"))
    rows = pd.DataFrame({"MonthlyIncome": [2000, 2000, 90_000], "DebtRatio": [0.1, 0.95, 0]})
    loans = np.array([6000, value(2000 * 0.05, 0.0479 / 12), 25_000])
    found = cscbench.decide([[1, 0]] * 3, "credit-kaggle", rows, classes=[0, 1])["cost_1"]
    assert found.to_numpy() == pytest.approx(gain(loans) - (1 - p) * gain(mean) + 0.75 * p * mean)


@pytest.mark.parametrize(("name", "sizes"), [("usps", [7291, 2007]), ("birds", [322, 323])])
def test_a_set_has_its_own_test_part(name, sizes, mirror):
    assert np.bincount(load_dataset(name).folds + 1).tolist() == sizes


@pytest.mark.full
def test_kdd99_has_the_published_class_shares(mirror):
    data = load_dataset("kdd99")
    shares = [100 * np.bincount(data.y[data.folds == k]) / (data.folds == k).sum() for k in (-1, 0)]
    assert data.classes == ("normal", "probe", "dos", "u2r", "r2l")
    assert shares[0] == pytest.approx([19.69, 0.83, 79.24, 0.01, 0.23], abs=0.006)
    assert shares[1] == pytest.approx([19.48, 1.34, 73.90, 0.07, 5.20], abs=0.006)


@pytest.mark.parametrize(("algo", "message"), [("csovo", "plug-in"), ("constant", "First run")])
def test_imported_predictions_never_escape_the_features_cost(algo, message):
    cscbench.run(algo=algo, data=scenario(), folds="given", tune=False, jobs=1)
    theirs = cscbench.export(what="predictions").query("algo == 'constant'")
    with pytest.raises(cscbench.InputError, match=message):
        cscbench.import_predictions(theirs, "theirs")


@pytest.mark.parametrize(
    ("name", "files", "separator"),
    [
        ("dmc2007", ("class.csv", "realclass.txt"), "\t"),
        ("dmc2010", ("class.txt", "real.txt"), ";"),
    ],
)
def test_a_contests_labels_are_joined_by_key(name, files, separator, mirror):
    test, labels = (mirror / f"real-costs/{name}/{name}_{file}.gz" for file in files)
    keys = pd.read_csv(test, sep=";", usecols=[0])
    expected = keys.merge(pd.read_csv(labels, sep=separator), how="left").iloc[:, -1].astype(str)
    data = load_dataset(name)
    assert [data.classes[k] for k in data.y[data.folds == 0]] == expected.tolist()


@pytest.mark.parametrize(
    ("name", "cost", "rows", "total"),
    [("dmc2010", "dmc2010", 32_427, -8_548.5), ("coil2000", "zero-one", 4000, 238)],
)
def test_the_best_constant_on_a_whole_official_test_set(name, cost, rows, total, mirror):
    cells = cscbench.run(algo="constant", data=name, cost=cost, folds="given")
    assert cells.test_cost.item() * rows == pytest.approx(total)


def test_the_services_have_their_published_accuracies(mirror):
    data = load_dataset("rafdb")
    accuracies = dict(zip(data.classes, 1 - data.costs.mean(axis=0), strict=True))
    published = {"free": 0.6, "facepp": 0.6117, "microsoft": 0.7169, "google": 0.6564}
    assert accuracies == pytest.approx(published, abs=5e-5)
