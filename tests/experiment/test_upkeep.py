"""``status``, ``forget`` and ``merge``."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import cscbench
from cscbench.cli import main
from cscbench.experiment.experiment import Experiment
from cscbench.runner.running import run_experiment
from cscbench.store.forgetting import forget_cells
from cscbench.store.merging import merge_stores
from tests.experiment.processes import assert_same_results, assert_whole, count_cells, query
from tests.support import cli, cli_json, refusal, write_blobs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

QUICK = {"algo": "abod", "learner": "cart", "tune": False, "cost": "random", "data": "iris"}
QUICK |= {"repeats": 3, "jobs": 1}
SEVERAL = [{"name": "abod", "label": "mine"}, "ncc", "br"]
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1" / "runs.sqlite"


def run(store, day=None, **options):
    cells = cscbench.run(**{**QUICK, **options}, store=store)
    if day:
        latest = "id = (SELECT max(id) FROM runs)"
        query(store, f"UPDATE runs SET started = '2030-01-{day:02}T00:00:00+00:00' WHERE {latest}")
    return cells


def fill_every_table(store):
    data = write_blobs("d.csv", turn=[7 * k % 20 for k in range(60)])
    matrix = "[[0, 1, abs(a)], [1, 0, 1], [1, 1, 0]]"
    spec = f"{{kind: matrix, rows: truth, classes: [low, mid, top], matrix: {matrix}}}"
    Path("by-row.yaml").write_text(spec)
    run(store, algo=SEVERAL, data=data, baselines=False, group="turn")
    run(store, algo=SEVERAL[:1], data=data, baselines=False, cost="by-row.yaml")
    run(store, algo=SEVERAL[:1], data=data, baselines=False, time="turn")


def run_with_failures(store, monkeypatch, message="no luck"):
    def fail(*_):
        raise ValueError(message)

    with monkeypatch.context() as patch:
        patch.setattr(cscbench.ABOD, "_fit", fail)
        run(store, algo="abod,br")


def tables(store):
    names = query(store, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: set(query(store, f"SELECT * FROM {name}")) for (name,) in names}


def test_status_counts_cells_and_shows_each_error_once(monkeypatch):
    run("s", data="wine", cost="zero-one", repeats=1)
    run_with_failures("s", monkeypatch, "no \x1b[31mluck")
    text = cli("status", "--store", "s").stdout
    assert text.startswith("15 cells in s: 9 ok, 3 failed, 3 skipped;")
    assert "Failed: ValueError: no  [31mluck\n- abod on iris under random, splits 0-2" in text
    assert "Skipped: br is a multilabel method" in text
    summary = cli_json("status", "--store", "s", "--data", "iris")
    assert [(b["dataset"], b["methods"], b["splits"]) for b in summary["blocks"]] == [
        ("iris", 4, 3)
    ]
    assert [(f["algo"], f["splits"]) for f in summary["failures"]] == [("abod", [0, 1, 2])]


@pytest.mark.parametrize(("answer", "exit_code", "left"), [("y\n", 0, 6), ("\n", 1, 9), ("", 2, 9)])
def test_forget_asks_first(answer, exit_code, left):
    run("s")
    result = CliRunner().invoke(main, ["forget", "--store", "s", "--algo", "abod"], input=answer)
    assert "Forget 3 cells?" in result.stderr
    assert (result.exit_code, count_cells("s")) == (exit_code, left)


@pytest.mark.parametrize(
    "flags", [[], ["--algo", "abdo"], ["--algo", "", "--cost", "random"], ["--data", ","]]
)
def test_forget_never_takes_a_slip_for_everything(flags):
    run("s")
    refusal("forget", "--store", "s", "--yes", *flags)
    assert count_cells("s") == 9


@pytest.mark.parametrize("protocol", ["seed 1", "5% holdout"])
def test_forget_takes_no_part_of_a_number_for_the_number(protocol):
    kept = run("s", seed=10, repeats=1)
    run("s", seed=1, test_size=0.05, repeats=1)
    assert "Forgot 3 " in cli("forget", "--store", "s", "--protocol", protocol, "--yes").stdout
    pd.testing.assert_frame_equal(cscbench.export("s"), kept)


def test_forget_by_status_spares_a_cell_that_has_finished_since(monkeypatch):
    run_with_failures("s", monkeypatch)
    failed = query("s", "SELECT key, status FROM cells WHERE status = 'failed'")
    assert "Forgot 3 " in cli("forget", "--store", "s", "--status", "failed", "--yes").stdout
    assert set(cscbench.export("s")["status"]) == {"ok", "skipped"}
    run("s")
    assert forget_cells("s", failed) == 0


def test_forget_leaves_no_trace_but_the_runs_and_their_inputs():
    run("s", algo="dse", data="wine")
    before = tables("s")
    fill_every_table("s")
    assert [name for name, rows in tables("s").items() if not rows > before[name]] == []
    cli("forget", "--store", "s", "--data", "d", "--yes")
    kept = dict.fromkeys(["runs", "inputs"])
    assert tables("s") | kept == before | kept


def test_forgetting_the_holder_of_a_name_gives_it_back_to_the_earlier_one():
    earlier = run("s", data=write_blobs("d.csv"))
    run("s", data=write_blobs("d.csv", seed=1))
    cli("forget", "--store", "s", "--data", "d", "--yes")
    pd.testing.assert_frame_equal(cscbench.export("s"), earlier)


def test_forget_and_merge_during_a_run_leave_it_whole():
    def interfere(tally):
        if tally.statuses.total() == 2:
            forget_cells("s", query("s", "SELECT key, status FROM cells"))
            merge_stores([VERSION_1], "s")

    run_experiment(Experiment.from_options({**QUICK, "data": "wine", "store": "s"}), interfere)
    assert_whole("s")
    assert (cscbench.export("s")["dataset"] == "wine").sum() == 7
    ours = "SELECT count(*) FROM cells JOIN runs ON id = run WHERE options LIKE '%\"wine\"%'"
    assert query("s", ours) == [(7,)]


def test_merged_shards_are_the_whole_study():
    for number in (1, 2):
        run(f"part{number}", algo=SEVERAL, shard=f"{number}/2")
    before = [Path(part).read_bytes() for part in ("part1", "part2")]
    assert "18 new, 0 already" in cli("merge", "part2", "part1", "--store", "all").stdout
    assert [Path(part).read_bytes() for part in ("part1", "part2")] == before
    run("whole", algo=SEVERAL)
    assert_whole("all")
    assert_same_results("all", "whole")
    assert "mine" in set(cscbench.export("all")["label"])
    merged = tables("all")
    assert "0 new, 18 already" in cli("merge", "part1", "part2", "--store", "all").stdout
    assert tables("all") == merged


def test_stores_of_different_data_merge_under_one_cost():
    for data in ("iris", "wine"):
        run(data + ".sqlite", data=data, repeats=1)
    cli("merge", "iris.sqlite", "wine.sqlite", "--store", "m")
    assert set(cscbench.export("m")["cost"]) == {"random"}


def test_merge_copies_every_table():
    fill_every_table("s")
    cli("merge", "s", "--out", "copy")
    assert all(tables("s").values())
    assert tables("copy") == tables("s")


def test_a_store_of_version_1_can_be_merged_and_forgotten_from():
    old = Path(shutil.copy(VERSION_1, "old"))
    cli("merge", old, "--store", "new")
    cli("status", "--store", old)
    assert old.read_bytes() == VERSION_1.read_bytes()
    pd.testing.assert_frame_equal(cscbench.export("new"), cscbench.export(old))
    cli("forget", "--store", old, "--data", "yeast", "--yes")
    assert set(cscbench.export(old)["dataset"]) == {"iris"}
    assert_whole(old)


@pytest.mark.parametrize(
    "arguments", ["a b --store m", "b a --store m", "a --store b", "b --store a"]
)
def test_the_latest_run_keeps_a_name_and_a_label_however_stores_are_merged(arguments):
    def labelled(label):
        return {"algo": [{"name": "abod", "label": label}], "repeats": 1}

    run("b", day=1, data=write_blobs("d.csv", seed=1), **labelled("first"))
    run("b", day=2, data=write_blobs("d.csv", seed=2), **labelled("second"))
    latest = run("a", day=3, data=write_blobs("d.csv", seed=3), **labelled("third"))
    cli("merge", *arguments.split())
    cells = cscbench.export(arguments[-1])
    assert cells["dataset"].nunique() == 3
    assert cells.query("dataset == 'd'")["trial"].tolist() == latest["trial"].tolist()
    assert set(cells["label"]) == {"", "third"}
    assert_whole(arguments[-1])


@pytest.mark.parametrize("inputs", [("good", "bad"), ("bad", "good")])
def test_a_finished_cell_beats_a_later_failure(inputs, monkeypatch):
    run("good", day=1)
    run_with_failures("bad", monkeypatch)
    query("bad", "UPDATE runs SET started = '2031'")
    cli("merge", *inputs, "--store", "m")
    assert "failed" not in set(cscbench.export("m")["status"])
    assert_whole("m")


def test_merge_reports_scores_that_differ_and_refuses_bad_inputs():
    run("a")
    shutil.copy("a", "b")
    query("b", "UPDATE cells SET test_cost = -1 WHERE rowid = 1")
    assert "different scores: 1." in cli("merge", "a", "b", "--store", "m").stderr
    assert_same_results("m", "a")
    assert "both an input and the target" in refusal("merge", "a", "b", "--store", "./a")
    assert "no such store" in refusal("merge", "a", "missing", "--store", "new")
    assert not Path("new").exists()
