"""A rare class is tested as often as its share says, and a table tells when that is too seldom."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.data.loading import load_dataset
from cscbench.experiment.protocol import Protocol
from cscbench.experiment.splits import make_splits
from tests.support import cli

FLU = """kind: matrix
rows: truth
classes: [bird flu, cold, healthy]
matrix: [[0, 1000, 100000], [100, 0, 3000], [100, 30, 0]]
"""


def run_on_patients(n_rare, *flags):
    """Synthetic patients, with a feature that tells only who has a cold."""
    state = np.repeat(["bird flu", "cold", "healthy"], [n_rare, 199, 199])
    noise = np.random.default_rng(0).normal(size=len(state))
    pd.DataFrame({"x": noise + 20 * (state == "cold"), "state": state}).to_csv("p.csv", index=False)
    Path("flu.yaml").write_text(FLU)
    options = "--algo abod --learner logistic --no-tune --jobs 1 --data p.csv --cost flu.yaml"
    cli("run", *options.split(), *flags)


@pytest.mark.parametrize("sizes", [(2, 199, 199), (1, 1, 1, 37), (3, 3, 3, 3, 3)])
@pytest.mark.parametrize("share", [0.1, 0.25])
def test_every_row_has_the_same_chance_to_be_tested(sizes, share):
    y, repeats = np.repeat(np.arange(len(sizes)), sizes), 600
    dataset = replace(load_dataset("iris"), y=y, features=np.zeros((len(y), 4)))
    tests = [split.test for split in make_splits(dataset, Protocol(test_size=share), repeats)]
    counts = np.array([np.bincount(y[rows], minlength=len(sizes)) for rows in tests])
    expected = np.array(sizes) * len(tests[0]) / len(y)
    assert (np.abs(counts - expected) < 1).all()
    # A count is one of two neighbours, so its standard deviation is at most a half.
    assert counts.mean(axis=0) == pytest.approx(expected, abs=4 * 0.5 / np.sqrt(repeats))


@pytest.mark.slow
def test_two_costly_rows_are_tested_and_said_to_be_too_few(workdir):
    run_on_patients(2)
    cost = cscbench.compare().set_index("algo")["mean"]
    assert cost["plain"] > 10 * cost["abod"]
    warning = "only 2 rows of the costly class 'bird flu', too few to judge"
    assert warning in cli("compare").stdout
    cli("report", "--out", "r.html")
    assert "too few to judge" in Path("r.html").read_text("utf-8").partition("<table")[0]


def test_enough_rows_get_no_warning(workdir):
    run_on_patients(12, "--folds", 2, "--repeats", 1)
    assert set(cscbench.compare()["warning"]) == {""}


def test_splits_of_the_earlier_kind_are_never_pooled_with_new_ones(workdir):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/version-2", ".", dirs_exist_ok=True)
    study = {"data": "iris", "cost": "random", "algo": "csovo"}
    [before] = cscbench.compare("runs.sqlite", **study).query("algo == 'csovo'")["mean"]
    cscbench.run(**study, test_size=0.2, seed=7, repeats=4, store="runs.sqlite", jobs=1)
    table = cscbench.compare("runs.sqlite", **study).query("algo == 'csovo'").set_index("protocol")
    label = "20% holdout, 5-fold tuning, seed 7"
    assert table["n"].to_dict() == {label: 4, f"{label}#1": 3}
    assert table.loc[f"{label}#1", "mean"] == before
