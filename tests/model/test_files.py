"""A model file that is damaged, foreign, from elsewhere or in the way gets one clear message."""

import json
import os
import pickle
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression

from cscbench.api.models import fit, load_model, save_model
from cscbench.errors import InputError
from cscbench.experiment.plugins.learners import LearnerMaker
from cscbench.model.archive import MANIFEST
from cscbench.model.trust import untrusted
from tests.support import cli, refusal, write_blobs

FIT = ["fit", "--algo", "abod", "--data", "rows.csv", "--cost", "zero-one", "--no-tune"]
PREDICT = ["predict", "m.model", "rows.csv"]


@pytest.fixture
def saved(workdir):
    write_blobs("rows.csv")
    cli(*FIT, "--out", "m.model")
    return workdir / "m.model"


@pytest.fixture
def saved_with_own_learner(workdir):
    options = {"algo": "abod", "data": write_blobs("rows.csv"), "cost": "zero-one"}
    fit(**options, learner=LogisticRegression(), out="m.model")
    return workdir / "m.model"


def rewrite(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members[member].decode())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def edit_manifest(path, **fields):
    rewrite(path, MANIFEST, lambda text: json.dumps(json.loads(text) | fields))


def test_the_file_holds_json_and_plain_arrays(saved):
    with zipfile.ZipFile(saved) as archive:
        manifest, *others = archive.namelist()
        card = json.loads(archive.read(manifest))["card"]
        assert json.loads(archive.read(manifest))["format_version"] == 3
        for name in set(others) - {"parts.json"}:
            assert np.load(archive.open(name), allow_pickle=False).dtype != object
    assert card["classes"] == ["low", "mid", "top"]
    assert card["cost_definition"]["matrix"] == (1 - np.eye(3)).tolist()


def test_a_truncated_or_damaged_file(saved):
    whole = saved.read_bytes()
    flipped = whole[:3000] + bytes([whole[3000] ^ 0xFF] * 90) + whole[3090:]
    for content in [*(whole[:size] for size in (0, 3, 40, len(whole) // 2, -1)), flipped]:
        saved.write_bytes(content)
        assert "cut short or damaged. Copy it again" in refusal(*PREDICT)
    cli(*FIT, "--out", saved)
    cli(*PREDICT)


def test_a_foreign_file(saved):
    saved.write_bytes(pickle.dumps({"a": 1}))
    assert "a pickle, which is never opened" in refusal(*PREDICT)
    skops.io.dump([1], saved)
    assert "not a cscbench model" in refusal(*PREDICT)
    assert "cscbench predict MODEL FILE" in refusal("predict", "rows.csv", "m.model")
    assert "`cscbench fit` makes one" in refusal("predict", "none.model", "rows.csv")


def test_a_newer_format(saved):
    edit_manifest(saved, format_version=4, card="laid out anew")
    assert "Upgrade cscbench" in refusal(*PREDICT)


def test_an_unknown_key_among_the_plug_ins(saved):
    with zipfile.ZipFile(saved) as archive:
        card = json.loads(archive.read(MANIFEST))["card"]
    edit_manifest(saved, card=card | {"plugins": {"stranger": "1"}})
    assert "damaged" in refusal(*PREDICT)


def test_a_model_of_our_own_parts_minds_no_library_version(saved):
    edit_manifest(saved, versions={"scikit-learn": "0.9"})
    assert cli(*PREDICT).stderr == ""


def test_another_library_version_is_mentioned_if_the_answers_hold(saved_with_own_learner):
    expected = cli(*PREDICT).stdout
    edit_manifest(saved_with_own_learner, versions={"scikit-learn": "0.9"})
    result = cli(*PREDICT)
    assert result.stdout == expected
    assert "made with scikit-learn 0.9 (now " in result.stderr
    assert "To renew it: cscbench fit --algo abod --data rows.csv" in result.stderr


def test_another_library_version_is_refused_if_the_state_is_outdated(saved):
    edit_manifest(saved, versions={"scikit-learn": "0.9"})
    rewrite(saved, "parts.json", lambda text: text.replace('"coef_"', '"weights_"'))
    message = refusal(*PREDICT)
    assert "no longer runs" in message
    assert "Go back with `pip install scikit-learn==0.9`, or fit it again: cscbench" in message
    cli(*message.partition("again: cscbench ")[2].split())
    assert "made with" not in cli(*PREDICT).stderr


def test_a_library_that_silently_answers_otherwise_is_noticed(saved_with_own_learner, monkeypatch):
    scores = LogisticRegression.decision_function
    monkeypatch.setattr(LogisticRegression, "decision_function", lambda *a: 1.01 * scores(*a))
    assert "no longer gives the answers that were saved with it" in refusal(*PREDICT)


def test_an_unknown_type_is_refused_before_its_module_is_imported(
    saved_with_own_learner, workdir, monkeypatch
):
    Path("stranger.py").write_text("from sklearn.linear_model import LogisticRegression\n")
    monkeypatch.syspath_prepend(workdir)
    rewrite(
        saved_with_own_learner,
        "parts.json",
        lambda text: text.replace(LogisticRegression.__module__, "stranger"),
    )
    assert "does not trust: 'stranger.LogisticRegression'" in refusal(*PREDICT)
    assert "stranger" not in sys.modules
    cli(*PREDICT, "--trust", "stranger.LogisticRegression")
    del sys.modules["stranger"]


def test_nothing_but_a_model_is_replaced(saved):
    shutil.copy("rows.csv", "other.csv")
    Path("link.csv").symlink_to("rows.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "is an input" in refusal(*FIT, "--out", "link.csv")
    assert "is not a model" in refusal(*FIT, "--out", "other.csv")
    assert "is not a model" in refusal(*FIT, "--out", ".")
    assert "cannot write" in refusal(*FIT, "--out", "other.csv/m.model")
    assert "is an input" in refusal(*PREDICT, "--out", "./rows.csv")
    assert "is a model" in refusal(*PREDICT, "--out", "m.model")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert "is a model" in refusal(*PREDICT, "--out", shutil.copy(saved, "second.model"))


def test_predictions_do_not_replace_an_experts_sheet(saved):
    sheet = "truth \\ prediction,low,mid,top\nlow,0,1,2\nmid,1,0,1\ntop,2,1,0\n"
    Path("first.csv").write_text(sheet)
    Path("panel.yaml").write_text("kind: experts\nexperts: {first: first.csv}\n")
    cli(*PREDICT, "--cost", "panel.yaml", "--out", "decisions.csv")
    assert "is an input" in refusal(*PREDICT, "--cost", "panel.yaml", "--out", "first.csv")
    assert Path("first.csv").read_text() == sheet


@pytest.mark.parametrize("fault", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_model_and_no_litter(saved, monkeypatch, fault):
    def fail(_):
        raise fault

    before, model = saved.read_bytes(), load_model(saved)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save_model(model, saved)
    assert saved.read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["m.model", "rows.csv"]


def test_a_model_that_would_not_open_is_not_written(saved):
    model = load_model(saved)
    model.estimator.hook_ = lambda: None
    with pytest.raises(InputError, match="cannot be saved"):
        save_model(model, "other.model")
    assert not Path("other.model").exists()


def test_naming_one_of_our_classes_as_a_plugin_trusts_no_other():
    loader = f"{LearnerMaker.__module__}.LearnerMaker"
    assert untrusted([loader], {"cscbench": sys.modules["cscbench"]}) == [loader]
