"""The command that the store gives for a run computes the very same cells."""

import shlex
from pathlib import Path

import pytest

import cscbench
from cscbench.options import DEFAULT_STORE
from cscbench.store.runs import read_runs
from tests.support import cli, write_blobs

QUICK = {"repeats": 1, "jobs": 1, "learner": "cart"}


@pytest.mark.parametrize(
    "options",
    [
        {"algo": "abod,ft", "cost": "random", "folds": 2, "seed": 3, "tune": False},
        {"algo": "ft", "cost": "absolute", "classes": ["top", "a, b", "$x'"], "drop": "a"}
        | {"param": {"max_depth": [None, 2]}, "grid": {"min_samples_leaf": [1, 3]}}
        | {"baselines": False, "stratify": False, "validation_size": 0.2, "refit": False},
        {"cost": "zero-one", "tune": False, "test_size": 0.5}
        | {"algo": ["ovo", {"name": "ft", "label": "no: 1", "param": {"max_depth": [None, 2]}}]},
    ],
)
def test_the_command_finds_every_cell_cached(options, workdir):
    data = write_blobs("it's a, b.csv", ["top", "a, b", "$x'"])
    cells = cscbench.run(data=data, **options, **QUICK)
    [run] = read_runs(DEFAULT_STORE, cells)
    for name, text in run.files.items():
        Path(name).write_text(text, encoding="utf-8")
    printed = cli(*shlex.split(run.command)[1:], "--jobs", 1).stdout
    assert printed.startswith(f"{len(cells)} cells")
    assert f"0 new, {len(cells)} cached" in printed


def test_only_the_runs_behind_these_cells_are_listed(workdir):
    options = {"cost": "zero-one", "data": "iris", "tune": False, "baselines": False, **QUICK}
    for algo in ("ovo", "ovo", "ova"):
        cells = cscbench.run(algo=algo, **options)
    assert len(read_runs(DEFAULT_STORE, cscbench.export())) == 2
    [run] = read_runs(DEFAULT_STORE, cells)
    assert run.command == (
        "cscbench run --algo ova --data iris --cost zero-one --learner cart --no-baselines "
        "--no-tune --repeats 1"
    )


def test_a_python_cost_is_left_to_the_user(workdir):
    data = write_blobs("sets.csv", p=[0, 1] * 30, q=[0, 0, 0, 1] * 15)
    cells = cscbench.run(
        algo="constant", data=data, labels="p,q", cost=lambda y, p: float((y != p).any()), **QUICK
    )
    [run] = read_runs(DEFAULT_STORE, cells)
    assert run.needs_python
    assert "--cost YOUR_COST" in run.command


def test_a_version_1_store():
    store = Path(__file__).parents[1] / "fixtures" / "version-1" / "runs.sqlite"
    runs = read_runs(store, cscbench.export(store))
    assert runs
    assert all(run.command.startswith("cscbench run ") and run.versions for run in runs)
