"""Which cells a run takes, in what order, with how many workers, and what it shows meanwhile."""

import gc
import os
import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cscbench
from cscbench.experiment import plan as planning
from cscbench.experiment import splits
from cscbench.experiment.cell import Cell, Trial
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.runner import executor, memory, running
from cscbench.runner.executor import InProcessExecutor
from cscbench.runner.running import preview, run_experiment
from cscbench.store import database
from tests.experiment.processes import count_cells, query
from tests.support import cli, refusal

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

QUICK = {"algo": "abod", "learner": "cart", "tune": False, "cost": "random", "data": "iris"}
RUN = "run --algo abod,br --learner cart --no-tune --cost random --data iris --jobs 1"


def study(**options):
    return Experiment.from_options({**QUICK, "jobs": 1, "repeats": 2, "store": "s", **options})


@pytest.fixture
def handed_out(monkeypatch):
    """The cells in the order in which a run with any number of jobs submits them."""
    cells = []

    class Recording(InProcessExecutor):
        def submit(self, cell):
            cells.append(cell)
            super().submit(cell)

    monkeypatch.setattr(running, "open_executor", lambda *_: Recording())
    return cells


def test_shards_are_a_balanced_partition_that_a_larger_study_keeps():
    small = {"algo": "abod,dse", "data": "iris,wine", "repeats": 7}
    shards = [preview(study(**small, shard=f"{i}/3"))[0] for i in (1, 2, 3)]
    keys = [key for shard in shards for key in shard.keys]
    assert sorted(keys) == sorted(cell.key for cell in cells_of(plan(study(**small))))
    assert {len(method.missing) for shard in shards for method in shard.methods} == {2, 3}
    larger = preview(study(algo="wap,dse,abod", data="zoo,wine,iris", repeats=9, shard="2/3"))[0]
    assert set(larger.keys) & set(keys) == set(shards[1].keys)


@pytest.mark.parametrize(
    "flag",
    [
        *(f"--shard={text}" for text in ("0/2", "3/2", "2", "1/0", "a/b", "")),
        *(f"--timeout={text}" for text in ("0", "-1", "nan", "inf")),
        *(f"--scheduler={text}" for text in ("", "head-node", "tcp://")),
    ],
)
def test_a_bad_value_is_refused_by_name(flag):
    assert flag.partition("=")[0] in refusal(*RUN.split(), flag)
    assert not Path("results").exists()


def test_a_dry_run_counts_and_writes_nothing():
    def counted(repeats):
        return cli(*RUN.split(), "--repeats", repeats, "--store", "a/s", "--dry-run").stdout

    assert counted(2).startswith("8 cells for a/s: 6 new, 0 cached, 2 skipped.")
    assert list(Path().iterdir()) == []
    cli(*RUN.split(), "--repeats", 2, "--store", "a/s")
    query("a/s", "UPDATE cells SET status = 'failed' WHERE key = (SELECT min(key) FROM outputs)")
    before = Path("a/s").read_bytes()
    assert "12 cells for a/s: 4 new, 5 cached, 3 skipped. Of the new ones, 1 failed" in counted(3)
    assert Path("a/s").read_bytes() == before


def test_a_finished_study_resumes_with_one_split_drawn_and_the_same_report(monkeypatch):
    first = cli(*RUN.split(), "--repeats", 6, "--store", "s")
    drawn = []
    monkeypatch.setattr(planning, "Trial", lambda *parts: drawn.append(parts) or Trial(*parts))
    again = cli(*RUN.split(), "--repeats", 6, "--store", "s")
    assert again.stdout == first.stdout.replace("18 new, 0 cached", "0 new, 18 cached")
    assert "br is a multilabel method" in again.stderr
    assert len(drawn) == 1
    assert run_experiment(study(repeats=4)).keys == [
        cell.key for cell in cells_of(plan(study(repeats=4)))
    ]


def test_stored_splits_are_not_trusted_once_the_splitter_draws_others(monkeypatch):
    run_experiment(study())
    make = splits.make_splits
    monkeypatch.setattr(
        splits, "make_splits", lambda *args: (replace(s, test=s.test[1:]) for s in make(*args))
    )
    assert run_experiment(study()).cached == 0
    assert run_experiment(study()).cached == 6


def test_some_cells_of_a_plan_run_alone():
    cells = cells_of(plan(study(repeats=4)))[4::3]
    tally = run_experiment(study(repeats=4), only={cell.key for cell in cells})
    stored = [key for (key,) in query("s", "SELECT key FROM cells")]
    assert sorted(tally.keys) == sorted(stored) == sorted(cell.key for cell in cells)


def test_each_method_runs_once_and_then_the_longest_go_first(handed_out):
    def order(**options):
        handed_out.clear()
        run_experiment(study(data="iris,glass", jobs=2, **options))
        return [(c.contender.entry.name, c.trial.problem.dataset.name) for c in handed_out]

    firsts = order(repeats=2)[:6]
    assert firsts[:3] == [("abod", "glass"), ("abod", "iris"), ("plain", "glass")]
    assert len(set(firsts)) == 6
    constant = "SELECT id FROM methods WHERE algo = 'constant'"
    query("s", f"UPDATE cells SET fit_seconds = 1000 WHERE method IN ({constant})")
    assert [algo for algo, _ in order(repeats=4)[:8]] == ["abod"] * 4 + ["constant"] * 4


def test_one_job_completes_one_split_at_a_time_and_named_methods_first(handed_out):
    run_experiment(study(algo="abod,dse", repeats=3))
    order = [f"{cell.contender.entry.name} {cell.trial.split.index}" for cell in handed_out]
    assert order[:4] == ["abod 0", "dse 0", "plain 0", "constant 0"]
    assert order[4:8] == ["abod 1", "dse 1", "abod 2", "dse 2"]
    assert order[8:] == ["plain 1", "constant 1", "plain 2", "constant 2"]


def test_in_process_each_cell_is_on_disk_before_the_next_starts(monkeypatch):
    def evaluate(cell, evaluate=executor.compute):
        stored.append(count_cells("s"))
        return evaluate(cell)

    stored = []
    monkeypatch.setattr(executor, "compute", evaluate)
    run_experiment(study(algo="constant", repeats=6))
    assert stored == [0, 1, 2, 3, 4, 5]


def test_splits_are_drawn_once_while_they_fit_in_a_fixed_room(monkeypatch, handed_out):
    def make_splits(dataset, *how, make=splits.make_splits):
        drawn[dataset.name] += 1
        return make(dataset, *how)

    drawn, experiment = Counter(), study(data="iris,wine", jobs=2)
    expected = sorted(cell.key for cell in cells_of(plan(experiment)))
    monkeypatch.setattr(splits, "make_splits", make_splits)
    monkeypatch.setattr(splits, "MOST_BYTES", 5000)  # for one of the two data sets
    run_experiment(experiment)
    assert drawn == {"iris": 1, "wine": 6}  # to find the cells, for the first ones, and by method
    assert sorted(cell.key for cell in handed_out) == expected


def test_a_run_holds_only_the_cells_in_hand():
    def count(tally):
        if tally.statuses.total() in (0, 79):
            gc.collect()
            alive.append(sum(type(value) in (Cell, Trial) for value in gc.get_objects()))

    alive = []
    gc.collect()
    others = sum(type(value) in (Cell, Trial) for value in gc.get_objects())
    run_experiment(study(algo="constant", repeats=80), count)
    assert max(alive) - others <= 40


@pytest.mark.parametrize(
    ("options", "gigabytes", "jobs"),
    [
        ({"learner": "svm"}, 100, 16),
        ({"learner": "svm"}, 6, 4),  # 15,000 squared, times 4 bytes, is 0.9 GB each
        ({"learner": "svm", "param": {"memory_mb": 100}}, 6, 13),
        ({"learner": "libsvm"}, 3, 1),
        ({"learner": "cart"}, 6, 16),
    ],
)
def test_default_jobs_leave_room_for_the_kernel_matrices(monkeypatch, options, gigabytes, jobs):
    monkeypatch.setattr(memory, "cpu_count", lambda: 16)
    monkeypatch.setattr(memory, "available_bytes", lambda: gigabytes * 1e9)
    [method] = preview(study(algo="csovo", baselines=False, **options))[0].methods
    problem = method.block.problem
    large = replace(problem.dataset, features=np.zeros((20_000, 4)), y=np.zeros(20_000, int))
    method.block = replace(method.block, problem=replace(problem, dataset=large))
    assert memory.default_jobs([method]) == jobs


@pytest.mark.parametrize(
    ("groups", "limits", "expected"),
    [
        ("0::/", {"memory.max": "max"}, 8.192e9),
        ("0::/job/step", {"job/memory.max": 2 * 10**9, "job/step/memory.max": "max"}, 1.7e9),
        ("5:cpu:/a\n4:memory:/job", {"memory/job/memory.limit_in_bytes": 10**9}, 0.7e9),
    ],
)
def test_free_memory_heeds_the_limits_of_containers_and_jobs(tmp_path, groups, limits, expected):
    files = {"proc/meminfo": "MemFree: 1 kB\nMemAvailable:  8000000 kB", "proc/self/cgroup": groups}
    for name, text in (files | {f"sys/fs/cgroup/{n}": v for n, v in limits.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.available_bytes(tmp_path) == expected


def test_a_store_that_stays_locked_is_one_message(monkeypatch):
    run_experiment(study())
    monkeypatch.setattr(database, "SECONDS_TO_WAIT_FOR_A_LOCK", 0.2)
    with closing(sqlite3.connect("s", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(cscbench.InputError, match="Another program holds it"):
            run_experiment(study())


def test_a_run_of_only_skips_says_so_and_leaves_no_empty_table():
    said = cli("run", "--algo", "csovo", "--cost", "f1", "--store", "s").stderr
    assert re.search("Nothing was trained.*'cslp-csovo'.*'clems'", said)
    assert "skipped" in cli("compare", "--store", "s").stdout
    assert "Nothing was trained" not in cli(*RUN.split(), "--repeats", 2, "--store", "s").stderr
    assert "Cost: f1" not in cli("compare", "--store", "s").stdout


@pytest.mark.full
def test_the_first_run_says_that_it_compiles_and_the_second_does_not(tmp_path):
    def run(store):
        command = "run --algo csovo --cost random --data iris --no-tune --repeats 2 --jobs 2"
        arguments = [sys.executable, "-m", "cscbench", *command.split(), "--store", store]
        cache = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.run(
            arguments, env=cache, capture_output=True, text=True, check=True
        ).stderr

    assert run("a").count("Compiling the SVM") == 1
    assert "Compiling" not in run("b")
