"""Every method, and every learner, predicts in a new process what it did before it was saved."""

import json
import subprocess
import sys

import pytest

from cscbench.api.models import predict, save_model
from cscbench.costs.criteria import PricedHamming
from cscbench.methods.registry import ENTRIES, find
from cscbench.model import tags
from cscbench.report.text import as_csv
from tests.methods.quick import LEARNERS
from tools.model_fixtures import FOLDER, NEW_ROWS, name_of, parts_in, small_model, tagged_models

pytestmark = pytest.mark.slow

IN_A_NEW_PROCESS = """
import json, pathlib, sys
from cscbench.api.models import predict
from cscbench.report.text import as_csv

found = {}
for path in pathlib.Path(sys.argv[1]).glob("*.model"):
    try:
        found[path.stem] = as_csv(predict(path, sys.argv[2]))
    except Exception as error:
        found[path.stem] = repr(error)
print(json.dumps(found))
"""


def check_attributes_are_those_of_the_fixtures(folder):
    """Stored models would lack a new attribute: raise the part's version, and add an upgrade."""
    new = set().union(*map(parts_in, folder.glob("*.model")))
    stored = set().union(*map(parts_in, tagged_models()))
    assert new - stored == set()


def check_round_trips(cases, folder):
    """A type that is refused as untrusted needs a line in cscbench/model/tags.py."""
    header, *new = NEW_ROWS.read_text().splitlines()
    old = (FOLDER / "synthetic-classes.csv").read_text().splitlines()[1:]
    rows = folder / "rows.csv"
    rows.write_text("\n".join([header, *new, *(line.rpartition(";")[0] for line in old)]))
    before = {}
    for name, (entry, options) in cases.items():
        if not entry.unavailable:
            save_model(model := small_model(entry, **options), folder / f"{name}.model")
            before[name] = as_csv(predict(model, rows))
            assert before[name].count("\n") == 1 + 39
    check_attributes_are_those_of_the_fixtures(folder)
    command = [sys.executable, "-c", IN_A_NEW_PROCESS, folder, rows]
    after = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert {name: after[name] for name in before if after[name] != before[name]} == {}


def test_every_method(tmp_path):
    check_round_trips({name_of(entry): (entry, {}) for entry in ENTRIES}, tmp_path)


@pytest.mark.full
def test_every_learner_and_kind_of_cost(tmp_path):
    cases = {"auto-mostly-zeros": (find("auto", "multiclass"), {"drop": None})}
    for name, family in LEARNERS.items():
        regression = "osr" if name.endswith("svm") else "regression"
        for algo in ["abod", "csovo", regression] if family.regressor else ["abod", "csovo"]:
            cases[f"{algo}-{name}"] = (find(algo, "multiclass"), {"learner": name})
        cases[f"pcc-{name}"] = (find("pcc", "multilabel"), {"learner": name})
    per_example = {"cost": None, "cost_columns": "mass,length", "drop": "id,grade"}
    for algo in ("auto", "osr", "aosr-dnn"):
        cases[f"{algo}-per-example"] = (find(algo, "multiclass"), per_example)
    for cost in ({"f1": 1, "hamming": 5}, PricedHamming(1, [2, 3, 4])):
        cases[f"pcc-{type(cost).__name__}"] = (find("pcc", "multilabel"), {"cost": cost})
    check_round_trips(cases, tmp_path)


def test_every_tag_names_a_class():
    lacks_torch = find("dnn", "multiclass").unavailable
    for tag, part in tags.PARTS.items():
        if not (lacks_torch and ".deep." in part.path):
            cls = tags.class_of(tag)
            assert f"{cls.__module__}:{cls.__name__}" == part.path
