"""Methods whose extra or device is missing."""

import subprocess
import sys

import pytest

from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from tests.support import cli, cli_json, refusal


@pytest.fixture
def without_torch(monkeypatch, workdir):
    monkeypatch.setattr("cscbench.extras.find_spec", lambda name: None)


def test_without_torch_the_deep_methods_say_how_to_install_it(without_torch):
    [dnn] = [entry for entry in cli_json("list", "algos") if entry["name"] == "dnn"]
    assert not dnn["available"]
    assert "pip install torch" in dnn["description"]
    assert "pip install" in refusal("run", "--algo", "csdnn", "--cost", "random")
    assert "Skipped" in cli("reproduce", "chung2016", "--quick", "--jobs", "1").stdout


def test_without_torch_all_skips_the_deep_methods(without_torch):
    options = {"algo": "all", "cost": "random", "data": "iris", "repeats": 1}
    cells = cells_of(plan(Experiment.from_options(options)))
    reasons = [cell.skip_reason for cell in cells if cell.contender.entry.extra]
    assert len(reasons) == 8
    assert all("pip install" in reason for reason in reasons)


@pytest.mark.slow
def test_without_torch_a_deep_class_is_an_import_error():
    script = (
        "import importlib.util as u; real = u.find_spec\n"
        "u.find_spec = lambda name, *rest: None if name == 'torch' else real(name, *rest)\n"
        "from cscbench import *\nfrom cscbench import DNN"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ImportError: cscbench.DNN is unavailable" in result.stderr


def test_a_missing_gpu_is_one_message_before_any_cell(workdir, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("torch").cuda, "is_available", lambda: False)
    assert "no GPU" in refusal("run", "--algo", "dnn", "--cost", "random", "--device", "cuda")
