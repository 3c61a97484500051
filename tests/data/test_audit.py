"""The audit of a user's data. All data here is synthetic, but for the bundled sets."""

import html
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.data import catalog
from cscbench.data.audit.auditing import audited
from cscbench.data.dataset import NamedFrame
from cscbench.data.loading import load_dataset
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.splits import held_out, inner_parts
from cscbench.extras import shipped
from cscbench.options import ReadOptions
from tests.support import cli, cli_json

pytestmark = pytest.mark.usefixtures("workdir")

RUN = ["run", "--algo", "constant", "--cost", "zero-one", "--jobs", "1", "--dry-run"]


def noise(n_rows=300, width=4, levels=None, seed=0, share=0.5):
    """Nothing here can be predicted."""
    random = np.random.default_rng(seed)
    shape = n_rows, width
    X = random.integers(levels, size=shape) if levels else random.normal(size=shape).round(3)
    frame = pd.DataFrame(X).add_prefix("x")
    return frame.assign(y=np.where(random.random(n_rows) < share, "bad", "ok"))


def flipped(y, share, seed=1):
    is_bad = (y == "bad") ^ (np.random.default_rng(seed).random(len(y)) < share)
    return np.where(is_bad, "bad", "ok")


def by(values, seed=2):
    """A class for each value."""
    codes = pd.factorize(np.asarray(values))[0]
    return np.random.default_rng(seed).choice(["bad", "ok"], codes.max() + 1)[codes]


def audit(frame, test=None, **options):
    reading = ReadOptions(
        **({} if {"labels", "cost_columns"} & {*options} else {"target": "y"}), **options
    )
    dataset = load_dataset(NamedFrame(frame), reading, None if test is None else NamedFrame(test))
    return audited(dataset, reading.accept, is_given=test is not None)


def choices(frame, **options):
    return {one.column: one.option for one in audit(frame, **options).audit.findings}


def trials(frame, **options):
    options = {"algo": "constant", "cost": "zero-one", "target": "y", "repeats": 1} | options
    experiment = Experiment.from_options({"data": NamedFrame(frame), **options})
    return [cell.trial for cell in cells_of(plan(experiment))]


ROWS = np.arange(300)
SHUFFLED = np.random.default_rng(0).permutation(300)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", ROWS),
        ("n", 5000 - 10 * SHUFFLED),
        ("n", np.sort(np.random.default_rng(0).permutation(900)[:300])),  # rows were filtered out
        ("n", ROWS % 150),  # two files, one after the other
        ("CustomerID", SHUFFLED**3),
        ("mail", [f"p{row}@example.org" for row in ROWS]),
    ],
)
def test_an_identifier_is_left_out_as_if_dropped(name, values):
    frame = noise().assign(**{name: values})
    found = audit(frame)
    assert (found.audit.identifiers, found.audit.findings) == ((name,), ())
    assert found.fingerprint == audit(frame, drop=(name,)).fingerprint
    assert audit(frame, accept=(name,)).columns[-1].name == name


def test_whole_numbers_that_happen_to_differ_are_features():
    incomes = np.sort(np.random.default_rng(0).choice(10**6, 300, replace=False))
    assert not audit(noise().assign(income=incomes)).audit.identifiers


def test_copies_and_identifiers_do_not_hide_each_other():
    for frame in (
        pd.concat([noise()] * 2).assign(id=np.arange(600)),
        pd.concat([noise().assign(id=ROWS)] * 2),
    ):
        found = audit(frame).audit
        assert (found.identifiers, found.copies, found.findings) == (("id",), 300, ())


def oversampled(frame):
    return pd.concat([frame, frame[frame["y"] == "bad"].sample(250, replace=True, random_state=0)])


@pytest.mark.parametrize(
    "frame",
    [
        pd.concat([noise()] * 2),
        pd.concat([noise(), noise()[:5]]),
        pd.concat([noise(width=1)] * 3),
        pd.concat([noise(width=4, levels=3)] * 2),
        pd.concat([noise(), noise().assign(y=lambda f: flipped(f["y"], 0.2))]),  # two raters
        noise(width=2).sample(300, replace=True, random_state=0),
        noise(width=8, levels=3).sample(300, replace=True, random_state=0),
        oversampled(noise(share=0.08)),
        oversampled(noise(width=2, share=0.08)),
    ],
)
def test_copies_are_found(frame):
    found, origins = audit(frame), frame.index.to_numpy()
    assert not found.audit.findings
    if "x1" in frame and frame["x0"].nunique() > 3:  # or else equal rows may change places
        assert (pd.Series(found.groups).groupby(origins).nunique() == 1).all()
    assert found.audit.copies >= len(origins) - len(set(origins))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("width", "levels"), [(1, None), (1, 5), (4, 3), (6, 4), (12, 2)])
def test_chance_is_no_finding(width, levels, seed):
    frame = noise(800, width, levels, seed)
    frame["y"] = np.where(frame["x0"] > frame["x0"].mean(), frame["y"], "ok")
    found = audit(frame)
    assert (found.groups, found.audit.identifiers, found.audit.findings) == (None, (), ())


def test_beside_many_copies_a_pair_with_a_missing_value_is_one_too():
    frame = noise(width=4)
    frame.loc[:4, ["x2", "x3"]] = np.nan
    assert audit(pd.concat([frame, frame[:60]])).audit.copies == 60
    assert audit(pd.concat([frame, frame[:2]])).audit.copies == 0


def test_coarse_rows_are_no_copies_even_beside_some():
    frame = pd.concat([noise(), noise(100, levels=3), noise()[:10]])
    assert audit(frame).audit.copies == 10


def test_blank_rows_are_no_copies():
    frame = noise(width=8)
    frame.iloc[:100, :8], frame.iloc[:100, 8] = 0, "ok"
    assert audit(frame).groups is None


@pytest.mark.parametrize("options", [{}, {"folds": 3}, {"group": "site"}, {"time": "site"}])
def test_copies_stay_on_one_side_of_every_split_and_fold(options):
    frame = pd.concat([noise(), noise()[:10]])
    if options.keys() & {"group", "time"}:
        frame["site"] = np.random.default_rng(0).integers(100, size=len(frame))
    origins = frame.index.to_numpy()
    for trial in trials(frame, **options):
        dataset, split, protocol = trial.problem.dataset, trial.split, trial.protocol
        assert not set(origins[split.train]) & set(origins[split.test])
        inner = [*inner_parts(dataset, split, protocol), held_out(dataset, split, protocol, 0.3)]
        for fit, validate in inner:
            assert not set(origins[split.train[fit]]) & set(origins[split.train[validate]])


def test_copies_are_still_stratified():
    frame = pd.concat([noise().assign(y=np.where(ROWS < 20, "bad", "ok"))] * 2)
    for trial in trials(frame, repeats=5):
        assert (frame["y"].to_numpy()[trial.split.test] == "bad").sum() == 10


def test_a_given_test_row_with_a_copy_in_training_is_not_tested():
    train, test = noise(), pd.concat([noise(100, seed=1), noise()[:20]])
    [by_file] = trials(train, test_data=NamedFrame(test))
    parts = pd.concat([train.assign(part="train"), test.assign(part="test")])
    [by_column] = trials(parts, fold_column="part")
    assert by_file.split.test.tolist() == by_column.split.test.tolist() == list(range(300, 400))


@pytest.mark.parametrize("levels", [None, 3])
@pytest.mark.parametrize("rows", [ROWS, SHUFFLED, ROWS[:100]])
def test_the_training_file_is_no_test_file(rows, levels):
    frame = noise(levels=levels)
    [finding] = audit(frame, frame.iloc[rows]).audit.findings
    assert "test rows are the training rows" in finding.text
    assert not audit(frame, noise(100, levels=levels, seed=1)).audit.findings


def test_a_test_file_needs_no_identifier_and_may_share_no_group():
    train, test = noise().assign(id=ROWS, site=ROWS % 7), noise(50, seed=1).assign(site=3)
    assert audit(train, test).audit.identifiers == ("id",)
    assert choices(train, test=test, group="site") == {"site": "accept"}
    assert choices(train, test=test, time="site") == {"site": "accept"}
    assert not choices(train, test=test.assign(site=6), time="site")


@pytest.mark.parametrize("mistaken", [0, 0.08])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ward", [f"w{row % 30}" for row in ROWS]),
        ("ward", [f"w{row % 150}" for row in ROWS]),
        ("ward", SHUFFLED % 50),
        ("patient", (SHUFFLED % 10) ** 5),
    ],
)
def test_recurring_values_that_fix_the_class(name, values, mistaken):
    frame = noise().assign(**{name: values}, y=flipped(by(values), mistaken))
    assert choices(frame) == {name: "group"}
    assert not choices(frame, group=name)
    assert not choices(frame, accept=(name,))
    assert not choices(frame.assign(y=noise()["y"]))


def test_one_group_settles_the_columns_within_it_but_not_those_above():
    frame = noise().assign(site=[f"s{row % 30}" for row in ROWS], y=by(ROWS % 30))
    frame = frame.assign(bed=[f"b{row % 90}" for row in ROWS], height=np.sin(ROWS % 30))
    assert choices(frame) == {"site": "group"}
    assert "site" in choices(frame, group="bed")


DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(ROWS, "D")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sent", DAYS),
        ("sent", DAYS.strftime("%Y%m%d").astype(int)),
        ("sent", DAYS.strftime("%Y-%m")),
        ("day", ROWS),
        ("created_at", 7 + ROWS**2),
        ("seen", 1_700_000_000 + ROWS**2),
        ("seen", 1e3 * (1_700_000_000 + ROWS**2)),
    ],
)
def test_a_time_that_orders_the_rows_or_the_classes(name, values):
    frame = noise().assign(**{name: values})
    assert choices(frame) == choices(frame[::-1]) == {name: "time"}
    assert choices(frame.iloc[np.r_[1:300, 0]]) == {name: "time"} or frame[name].nunique() < 50
    assert not choices(frame, time=name)
    assert not choices(frame.iloc[SHUFFLED])
    clustered = frame.assign(y=flipped(by(ROWS // 45), 0.15))
    assert choices(clustered.iloc[SHUFFLED]) == {name: "time"}


@pytest.mark.parametrize(("share", "mistaken"), [(0.5, 0), (0.5, 0.02), (0.04, 0)])
@pytest.mark.parametrize(
    "leak",
    [
        lambda bad, x: bad * 30 + x,
        lambda bad, x: np.where(bad, 5, np.sign(x) * 20 + 5) + x / 9,  # a range in the middle
        lambda bad, x: np.where(bad, x, np.nan),
        lambda bad, x: np.where(bad, np.abs(x) + 1, 0),
        lambda bad, x: np.where(bad, "written off", np.where(x > 0, "open", "paid")),
    ],
)
def test_one_feature_that_gives_the_class(leak, share, mistaken):
    frame = noise(share=share)
    frame["late"] = leak(flipped(frame["y"], mistaken) == "bad", noise(seed=5)["x0"])
    assert choices(frame) == {"late": "drop"}
    assert not choices(frame, accept=("late",))


def test_a_counter_along_which_the_classes_cluster():
    frame = noise().assign(ticket=ROWS**3, y=by(ROWS // 10))
    assert choices(frame) == {"ticket": "time"}


def test_a_date_that_only_one_class_has_gives_it():
    frame = noise().assign(closed=lambda f: pd.Series(DAYS).where(f["y"] == "bad"))
    [finding] = audit(frame).audit.findings
    assert "alone gives the class" in finding.text


def test_a_lone_feature_may_give_the_class():
    frame = noise(width=1).assign(y=lambda f: f["x0"] > 0)
    assert "alone gives the class" in audit(frame).notes[-1]
    assert not choices(frame)


def test_one_feature_that_gives_the_cheapest_choice_or_a_label():
    frame = noise(levels=3).drop(columns="y").assign(size=noise(seed=1)["x0"])
    options = {"cost_columns": ("x0", "x1")}
    assert not choices(frame, **options)
    assert choices(frame.assign(gap=frame["x0"] - frame["x1"]), **options) == {"gap": "drop"}
    assert choices(frame.assign(won=frame["x0"] < frame["x1"]), **options) == {"won": "drop"}
    labelled = noise(levels=2).assign(size=noise(seed=1)["x0"])
    labelled["spent"] = labelled["x1"] * (1 + labelled["size"].abs())
    assert choices(labelled, labels=("x0", "x1", "x2")) == {"spent": "drop"}


@pytest.mark.parametrize(
    ("classes", "stops"), [(["cat", "Cat"], True), (["cat", "NA"], True), (["hid", "hId"], False)]
)
def test_classes_that_may_be_slips(classes, stops):
    frame = noise().assign(y=np.resize([*classes, "dog"], 300))
    assert choices(frame) == ({"y": "accept"} if stops else {})
    assert not choices(frame, accept=("y",))


def test_all_findings_come_in_one_message_whose_command_goes_on():
    ward = SHUFFLED % 30
    frame = noise().assign(id=ROWS, sent=DAYS, ward=[f"w{k}" for k in ward], y=by(ward))
    frame.assign(**{"days late": 9 * (frame["y"] == "bad") + frame["x0"]}).to_csv(
        "d.csv", index=False
    )
    flags = ["--target", "y", "--drop", "x3"]
    message = cli(*RUN, "--data", "d.csv", *flags, exit_code=2).stderr
    assert "Left out as an identifier: 'id'" in message
    program, *command = shlex.split(message.partition("To go on: ")[2])
    assert program == "cscbench"
    assert command[-4:] == ["--drop", "x3,sent,days late", "--group", "ward"]
    cli(*command)
    found = cli_json("inspect", "data", "d.csv", *flags)
    assert [one["column"] for one in found["findings"]] == ["sent", "ward", "days late"]
    with pytest.raises(cscbench.InputError, match=r"'sent', 'ward', 'days late'"):
        cscbench.fit(algo="abod", cost="zero-one", data="d.csv", target="y")
    noise().to_csv("e.csv", index=False)
    with_another = cli(*RUN, "--data", "d.csv,e.csv", *flags, exit_code=2).stderr
    assert "Run it on its own" in with_another
    assert "To go on" not in with_another
    noise().assign(sent=DAYS).to_csv("e.csv", index=False)
    with_folds = cli(*RUN, "--data", "e.csv", "--target", "y", "--folds", 3, exit_code=2).stderr
    assert with_folds.endswith("--folds 3 --drop sent\n")
    misspelt = cli(*RUN, "--data", "d.csv", *flags, "--accept", "wart", exit_code=2).stderr
    assert "Did you mean 'ward'?" in misspelt


@pytest.mark.slow
def test_the_report_says_what_the_audit_did():
    frame = noise().assign(id=ROWS, late=lambda f: f["y"] == "bad")
    options = {"algo": "abod", "cost": "zero-one", "target": "y", "accept": "late", "tune": False}
    cscbench.run(data=pd.concat([frame] * 2), repeats=2, jobs=1, **options)
    cli("report", "--out", "r.html")
    opening = html.unescape(Path("r.html").read_text("utf-8")).partition("<table")[0]
    assert "Used with --accept, and so not checked for leaks: 'late'." in opening
    assert "Left out as an identifier: 'id'." in opening
    assert "300 rows repeated an earlier one" in opening


def test_samples_of_iris_are_easy_and_no_leak():
    iris = load_dataset("iris")
    frame = pd.DataFrame(iris.features).add_prefix("x").assign(y=iris.y)
    assert not any(choices(frame.sample(110, random_state=seed)) for seed in range(20))


@pytest.mark.parametrize("name", catalog.suites()["bundled"])
def test_bundled_files_run_by_path_and_keep_their_splits_by_name(name):
    entry = catalog.entries()[name]
    by_path = audited(load_dataset(Path(shipped("datasets"), entry.files[0].path), entry.options))
    assert not by_path.audit.findings
    assert bool(by_path.audit.copies) == entry.splits_copies
    dataset = load_dataset(name)
    assert audited(dataset).fingerprint == dataset.fingerprint


@pytest.mark.full
def test_the_catalog_declares_all_that_the_audit_finds(mirror):
    for name in catalog.entries().keys() - {"kdd99"}:
        dataset = load_dataset(name)
        found = audited(dataset)
        assert (found.fingerprint, found.audit.findings) == (dataset.fingerprint, ()), name
