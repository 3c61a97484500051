"""A long file is read in pieces and decided in blocks, with the same result. It is synthetic."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.api.models import predicted_pieces
from cscbench.data import text
from cscbench.model import predicting
from tests.support import cli, refusal
from tests.tutorials import EXAMPLES

JOB = {"cost": EXAMPLES / "decisions/costs.yaml", "drop": "today", "tune": False}
JOB["accept"] = "day"
ROWS = pd.read_csv(EXAMPLES / "decisions/synthetic-payments.csv")[:600].assign(
    amount=lambda f: f["amount"] + 0.25
)
NEW = ROWS.drop(columns="outcome").assign(note=np.resize(["plain", 'a "long",\nnote', "é"], 600))

pytestmark = pytest.mark.usefixtures("workdir")


@pytest.fixture(scope="module")
def model():
    return cscbench.fit(algo="abod", data=ROWS, **JOB)


@pytest.fixture
def shorten(monkeypatch):
    def shorten():
        monkeypatch.setattr(text, "PIECE_BYTES", 3000)
        monkeypatch.setattr(predicting, "_CELLS_AT_ONCE", 1)
        monkeypatch.setattr(predicting, "_FEWEST_ROWS", 17)

    return shorten


@pytest.mark.parametrize(
    "content",
    [
        NEW.to_csv(index=False).encode(),
        NEW.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
        NEW.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
        gzip.compress(NEW.to_csv(index=False, sep="\t").encode()),
        f"Payments\n\n{NEW.to_csv(index=False)}Total,1,,,,,,\n".encode(),
        f"sep=;\n{NEW.to_csv(index=False, sep=';', quoting=1)}".encode(),
    ],
    ids=["plain", "windows", "european", "gzip", "title and total", "quoted"],
)
def test_pieces_give_what_the_whole_file_gives(model, content, shorten):
    Path("new.csv").write_bytes(content)
    whole = cscbench.predict(model, "new.csv", probabilities=True)
    shorten()
    assert len(whole) == 600
    assert len([*predicted_pieces(model, "new.csv")]) > 5
    pd.testing.assert_frame_equal(cscbench.predict(model, "new.csv", probabilities=True), whole)


@pytest.mark.parametrize(
    ("algo", "options"),
    [
        ("abod", {"capacity": "check=0.02"}),
        ("abod", {"class_shares": "estimate"}),
        ("regression", {"capacity": "check=0.02"}),
        ("csovo", {}),
    ],
    ids=str,
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_limits_still_hold_for_the_file_as_one_batch(algo, options, encoding, shorten):
    # A share can be estimated only with a feature that tells the classes apart.
    score = np.random.default_rng(0).normal(3 * (ROWS["outcome"] == "fraud"))
    NEW.assign(score=score).to_csv("new.csv", index=False, encoding=encoding)
    rows = ROWS.assign(score=score)[["score", *ROWS]]
    cscbench.fit(algo=algo, data=rows, out="m.model", **JOB, **options)
    whole = cscbench.predict("m.model", "new.csv")
    shorten()
    cli("predict", "m.model", "new.csv", "--out", "out.csv")
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), whole, check_dtype=False)


@pytest.mark.parametrize("fault", ["many", "1\0", '"5,5"'])
def test_a_late_fault_names_its_own_line_and_leaves_no_file(model, fault, shorten):
    lines = ROWS.to_csv(index=False).splitlines()
    day, _, rest = lines[499].split(",", 2)
    Path("new.csv").write_text("\n".join([*lines[:499], f"{day},{fault},{rest}", *lines[500:]]))
    cscbench.save_model(model, "m.model")
    shorten()
    assert "line 500" in refusal("predict", "m.model", "new.csv", "--out", "out.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["m.model", "new.csv"]
    ROWS.to_csv("new.csv", index=False)
    assert "is an input" in refusal("predict", "m.model", "new.csv", "--out", "new.csv")


def test_a_note_comes_once_for_all_pieces(model, shorten, caplog):
    ROWS.replace("phone", "post").to_csv("new.csv", index=False)
    shorten()
    cscbench.predict(model, "new.csv", accept="channel")
    [note] = [message for message in caplog.messages if "'post'" in message]
    assert f"in {(ROWS['channel'] == 'phone').sum()} of 600 rows" in note
