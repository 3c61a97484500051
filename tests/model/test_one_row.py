"""One row gives the same answer as a dictionary, as a frame, and by the general reader."""

import logging
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.data.tabular import frames
from cscbench.errors import InputError

USUAL = {"id": "r7", "mass": 2.5, "count": 3, "colour": "red", "zone": 1, "ripe": True}
OTHERS = [None, np.nan, np.inf, 10**30, -999, 0, 1.0, np.float64(2), np.int64(2), True, "", "?"]
OTHERS += ["NA", "#N/A", "2", "2,5", "red", " RED ", "'red'", "new", pd.NA, pd.Timestamp(0)]


@pytest.fixture(scope="module", params=[None, pytest.param("-999", marks=pytest.mark.full)])
def model(request):
    rng = np.random.default_rng(0)
    synthetic = {"mass": rng.normal(3, 1, 80), "count": rng.integers(9, size=80)}
    synthetic |= {"colour": rng.choice(["red", "blue", "NA"], 80), "zone": rng.integers(3, size=80)}
    synthetic |= {"ripe": rng.random(80) < 0.5, "grade": rng.integers(2, size=80)}
    options = {"nominal": "zone", "missing": request.param, "tune": False}
    return cscbench.fit(algo="abod", data=pd.DataFrame(synthetic), cost="zero-one", **options)


def outcome(model, rows, caplog):
    caplog.clear()
    try:
        with caplog.at_level(logging.WARNING):  # a copy has said no note yet
            return cscbench.predict(replace(model), rows).to_csv(), caplog.messages
    except InputError as refusal:
        return str(refusal), []


@pytest.mark.parametrize("name", ["id", "mass", "colour", "zone", "ripe"])
def test_the_quick_way_agrees_with_the_general_reader(model, name, caplog, monkeypatch):
    rows = [USUAL, *(USUAL | {name: value} for value in OTHERS)]
    rows.append({other: value for other, value in USUAL.items() if other != name})
    quick = [[outcome(model, form, caplog) for form in (row, pd.DataFrame([row]))] for row in rows]
    monkeypatch.setattr(frames, "read_plain_row", lambda *_: None)
    assert quick == [[outcome(model, pd.DataFrame([row]), caplog)] * 2 for row in rows]


@pytest.mark.parametrize("model", [None], indirect=True)
def test_a_usual_row_takes_the_quick_way(model, monkeypatch):
    monkeypatch.setattr(frames, "read_frame", None)
    found = cscbench.predict(model, pd.DataFrame([USUAL], index=["mine"]))
    assert found.index.tolist() == ["mine"]
    assert found["prediction"].dtype == np.int64
    assert cscbench.predict(model, USUAL).values.tolist() == found.values.tolist()


def test_a_dictionary_of_columns_is_refused(model):
    with pytest.raises(InputError, match="a dictionary is one row, and its 'mass'"):
        cscbench.predict(model, USUAL | {"mass": [1, 2]})


@pytest.mark.slow
def test_predict_imports_nothing_that_only_fitting_needs(tmp_path):
    for learner in ("logistic", "forest"):
        options = {"algo": "abod", "data": "iris", "cost": "zero-one", "tune": False}
        cscbench.fit(**options, learner=learner, out=tmp_path / learner)
    script = f"""
import pathlib, sys, cscbench
row = dict(petallength=1.4, petalwidth=0.2, sepallength=5, sepalwidth=3.4)
for path in pathlib.Path({str(tmp_path)!r}).iterdir():
    cscbench.predict(path, row)
print(*sys.modules)"""
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {f"sklearn.{name}" for name in ("ensemble", "linear_model", "metrics", "svm", "tree")}
    assert not (heavy | {"numba", "skops", "sklearn.model_selection"}) & set(imported)
