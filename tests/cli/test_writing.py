"""No command replaces what a user cannot make again, or leaves half a file."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import cli, refusal, write_blobs

pytestmark = pytest.mark.slow

STUDY = "--algo abod --learner naive-bayes --no-tune --data d.csv --cost costs.yaml"
RUN = ["run", *STUDY.split(), "--repeats", "2", "--jobs", "1"]
STORE = "results/runs.sqlite"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_blobs("d.csv")
        write_blobs("new.csv", seed=1)
        Path("costs.yaml").write_text("kind: random\n")
        cli(*RUN)
        cli("fit", *STUDY.split(), "--out", "m.model")
    return folder


@pytest.fixture(autouse=True)
def study(made, workdir):
    """A copy, so the inputs are known by more than their absolute paths."""
    shutil.copytree(made, workdir, dirs_exist_ok=True)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def in_shell(line):
    command = ["bash", "-o", "pipefail", "-c", line.replace("cscbench", '"$0" -m cscbench')]
    return subprocess.run([*command, sys.executable], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "command", ["export", "compare", "report", "sensitivity --draws 10", "predict m.model new.csv"]
)
@pytest.mark.parametrize("out", ["d.csv", "./costs.yaml", "m.model", STORE])
def test_an_input_a_model_and_a_store_are_kept(command, out):
    before = files()
    assert "Give --out another name" in refusal(*command.split(), "--out", out)
    assert files() == before


def test_a_merged_store_knows_the_inputs_of_its_parts():
    cli("merge", STORE, "--out", "all.sqlite")
    assert "is an input" in refusal("export", "--store", "all.sqlite", "--out", "d.csv")


def test_an_earlier_result_is_replaced():
    assert "Wrote" in cli("export", "--out", "cells.csv").stderr
    assert "Replaced" in cli("compare", "--format", "csv", "--out", "cells.csv").stderr
    assert "marker" in Path("cells.csv").read_text()


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    cli("export", "--out", "cells.csv")
    before = files()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in refusal("compare", "--out", "cells.csv")
    assert files() == before


@pytest.mark.parametrize("lost", [1, 100, 2000, 4096])
@pytest.mark.parametrize(
    "command", [["compare"], ["export"], ["status"], RUN, ["merge", STORE, "--out", "all.sqlite"]]
)
def test_a_store_that_is_cut_short_is_refused(command, lost):
    Path(STORE).write_bytes(Path(STORE).read_bytes()[:-lost])
    before = files()
    assert "runs.sqlite" in refusal(*command)
    assert files() == before


@linux_only
def test_a_full_disk_under_stdout_gets_one_message():
    result = in_shell("cscbench export > /dev/full")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "No space left" in result.stderr


@linux_only
def test_a_run_ends_well_when_its_reader_has_left():
    assert in_shell(f"cscbench {' '.join(RUN)} --seed 1 2>&1 | head -1").returncode == 0
    assert "seed 1" in cli("compare").stdout
