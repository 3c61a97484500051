"""A model keeps what it needs to predict, and no result is more public than its inputs."""

import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import cscbench
from cscbench.inputs import note_inputs, noting_inputs
from cscbench.model.archive import read_array
from cscbench.writing import write_file
from tests.support import cli, write_blobs

has_modes = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")
DATA = ["--data", "rows.csv", "--cost", "zero-one", "--no-tune"]


@pytest.fixture(autouse=True)
def usual_umask(workdir):
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode_of(name):
    return Path(name).stat().st_mode & 0o777


def write_staff():
    """Synthetic people, of whom one is alone in a class."""
    rng = np.random.default_rng(0)
    staff = pd.DataFrame({"email": [f"person{n}@example.org" for n in range(200)]})
    staff["salary"], staff["bonus"] = rng.uniform(2e4, 9e4, (2, 200)).round(2)
    staff["grade"] = ["chief", *rng.choice(["high", "low"], 199)]
    staff.to_csv("rows.csv", index=False)
    return staff


@pytest.mark.parametrize("learner", ["logistic", "ridge", "gbdt"])
def test_a_model_holds_no_address_and_no_salary(learner):
    staff = write_staff()
    few = ["--param", "max_iter=2"] if learner == "gbdt" else []
    said = cli("fit", "--algo", "plain", "--learner", learner, *DATA, *few, "--out", "m").stderr
    assert "training rows" not in said
    with zipfile.ZipFile("m") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert not any(b"example.org" in content for content in members.values())
    arrays = [read_array(content) for name, content in members.items() if name.endswith(".npy")]
    numbers = np.concatenate([one.ravel() for one in arrays if one.dtype.kind == "f"])
    assert not np.isin(numbers, staff[["salary", "bonus"]]).any()


@pytest.mark.parametrize(
    ("algo", "learner"),
    [
        ("csovo", "svm"),
        ("plain", "libsvm"),
        ("plain", "neighbours"),
        ("plain", "nystroem"),
        ("plain", "naive-bayes"),
    ],
)
def test_fit_says_when_a_model_holds_training_rows(algo, learner):
    write_staff()
    said = cli("fit", "--algo", algo, "--learner", learner, *DATA, "--out", "m").stderr
    assert "m holds training rows" in said


def test_fit_says_when_a_model_holds_many_names():
    write_staff()
    said = cli(
        "fit", "--algo", "plain", "--learner", "ridge", *DATA, "--accept", "email", "--out", "m"
    ).stderr
    assert "m holds the values or words of 'email'" in said


def test_fit_says_how_long_a_users_estimator_lasts(caplog):
    options = {"data": write_blobs("rows.csv"), "cost": "zero-one", "algo": "abod", "out": "m"}
    cscbench.fit(**options, learner="naive-bayes", tune=False)
    assert "holds" not in caplog.text
    cscbench.fit(**options, learner=GaussianNB())
    assert "as long as that object's library can read it" in caplog.text


@has_modes
@pytest.mark.parametrize(("given", "made"), [(0o600, 0o600), (0o440, 0o640), (0o666, 0o644)])
def test_results_are_as_private_as_the_data(given, made):
    Path(write_blobs("rows.csv")).chmod(given)
    cli("fit", "--algo", "abod", *DATA, "--out", "m")
    cli("predict", "m", "rows.csv", "--out", "p.csv")
    cli("run", "--algo", "constant", *DATA, "--repeats", "1", "--jobs", "1", "--store", "s")
    Path("rows.csv").unlink()
    cli("export", "--store", "s", "--out", "e.csv")
    cli("merge", "s", "--store", "merged")
    cscbench.save_model(cscbench.load_model("m"), "copy")
    names = ["m", "p.csv", "s", "e.csv", "merged", "copy"]
    assert {name: mode_of(name) for name in names} == dict.fromkeys(names, made)


@has_modes
def test_files_that_exist_are_closed_too():
    write_blobs("rows.csv")
    run = ["run", "--algo", "constant", *DATA, "--jobs", "1", "--store", "s", "--repeats"]
    cli(*run, "1")
    cli("fit", "--algo", "abod", *DATA, "--out", "m")
    Path("rows.csv").chmod(0o600)
    assert "s is now closed" in cli(*run, "2").stderr
    cscbench.save_model(
        cscbench.fit(algo="abod", data="rows.csv", cost="zero-one", tune=False), "m"
    )
    assert mode_of("s") == mode_of("m") == 0o600


@has_modes
def test_a_draft_is_private_from_its_first_byte():
    def parts():
        [draft] = Path().glob(".*.part")
        yield oct(mode_of(draft)).encode()

    Path(write_blobs("rows.csv")).chmod(0o600)
    with noting_inputs():
        note_inputs("rows.csv")
        write_file(parts(), Path("out"))
    assert Path("out").read_text() == "0o600"


WRITES_FOR_EVER = """
import pathlib, time
from cscbench.cli.terminal import emit

def parts():
    print(flush=True)
    while True:
        yield "row"
        time.sleep(0.01)

emit(parts(), pathlib.Path("out.csv"))
"""


@has_modes
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_file_and_no_draft(name):
    Path("out.csv").write_text("old")
    number = getattr(signal, name)
    script = f"import signal; signal.signal(signal.{name}, signal.SIG_DFL){WRITES_FOR_EVER}"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        drafts = [*Path().glob(".*.part")]
        writer.send_signal(number)
    assert len(drafts) == 1
    assert writer.returncode == -number
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.csv": "old"}
