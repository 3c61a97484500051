"""Store each small model that the fixtures lack, with its predictions.

    python -m tools.model_fixtures

Those that exist are never written again: they stand for the models that users have. A new tag, or
a new version of one, needs a new name in ``VARIANTS``.
"""

import json
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from scipy.spatial.distance import hamming

from cscbench.api.models import fit, load_model, predict, save_model
from cscbench.costs.criteria import PricedHamming
from cscbench.experiment.contender import Contender
from cscbench.experiment.plugins.learners import find_learner
from cscbench.learners.families import FAMILIES
from cscbench.methods.auto import recipe
from cscbench.methods.entry import MethodEntry
from cscbench.methods.registry import ENTRIES, find
from cscbench.model.archive import FORMAT_VERSION, unpack
from cscbench.model.model import Model
from cscbench.model.parts import DOCUMENT
from cscbench.report.text import as_csv

FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures" / "models"
FOLDER = FIXTURES / "version-1"  # it also has the rows, costs and plug-ins of all versions
LATEST = FIXTURES / f"version-{FORMAT_VERSION}"
TAGGED = [FIXTURES / f"version-{number}" for number in range(2, FORMAT_VERSION + 1)]
NEW_ROWS = FOLDER / "synthetic-new.csv"
_SMALL = {
    **{"n_models": 3, "n_chains": 2, "n_bits": 6, "n_samples": 8, "max_passes": 2},
    **{"n_estimators": 2, "n_trees": 5, "width": 12, "max_epochs": 10, "learning_rate": 0.1},
    **{"n_rounds": 3, "iterations": 3},
}
_PER_EXAMPLE = {"cost": None, "cost_columns": "mass,length", "drop": "id,grade"}
_SPARSE = {"data": "synthetic-sparse.svm", "cost": "absolute", "drop": None, "nominal": None}
_SOLVERS = _SPARSE | {"data": "synthetic-solvers.csv", "cost": None, "cost_columns": "x,y,z"}
_PLUGIN = "./plugin.py:NearCosts"
_WORDS = _SPARSE | {"data": "synthetic-words.csv", "cost": "zero-one"}
# With one model of each method, these hold every tag.
VARIANTS: dict[str, dict[str, Any]] = {
    "multiclass-abod.libsvm": {"learner": "libsvm"},
    "multiclass-abod.gbdt": {"learner": "gbdt"},
    "multiclass-abod.gbdt-native": _WORDS | {"learner": "gbdt", "data": "synthetic-depots.csv"},
    "multiclass-abod.catboost": _WORDS | {"learner": "catboost", "data": "synthetic-depots.csv"},
    "multiclass-abod.plugin": {"learner": "./learner.py:Bayes"},
    "multiclass-abod.limits": {"cost": "decisions.yaml", "capacity": "check=0.3"},
    "multiclass-abod.tested": {"cost": "decisions.yaml", "capacity": "check=0.3", "test_size": 0.3},
    "multiclass-abod.forest": {"learner": "forest"},
    "multiclass-abod.forest-sparse": _SPARSE | {"learner": "forest"},
    "multiclass-abod.words": _WORDS,  # as wide categories
    "multiclass-abod.text": _WORDS | {"data": "synthetic-notes.csv", "text": "note"},
    **{f"multiclass-abod.{n}": {"learner": n} for n in ("ridge", "naive-bayes", "svm")},
    **{f"multiclass-regression.{n}": {"learner": n} for n in ("gbdt", "cart", "logistic")},
    "multiclass-threshold.gbdt": {"learner": "gbdt"},
    "multiclass-plain.libsvm-rbf": {"learner": "libsvm", "param": {"kernel": "rbf"}},
    "multiclass-plain.nystroem": {"learner": "nystroem"},
    "multiclass-osr.nystroem": {"learner": "nystroem"},
    "multilabel-clems.shared": {},
    "multiclass-osr.libsvm": {"learner": "libsvm"},
    "multiclass-auto.per-example": _PER_EXAMPLE,
    "multiclass-auto.sparse": _SPARSE,
    "multiclass-auto.second": _SOLVERS,
    "multiclass-auto.many-rows": _SOLVERS,
    "multiclass-auto.pairs": _SOLVERS,
    "multiclass-auto.many-rows-bagged": _SOLVERS,
    "multilabel-auto.second": {},
    "multiclass-constant.plugin": {"algo": _PLUGIN},
    "multiclass-abod.neighbours": {"learner": "neighbours"},
    "multilabel-credal-br.neighbours": {},
    "multilabel-auto.macro-f1": {"cost": "macro-f1"},
    "multiclass-abod.standardised": {},
    "multiclass-regression.standardised": {"learner": "logistic"},
    "multilabel-pcc.cart": {"learner": "cart"},
    "multilabel-pcc.function": {"cost": hamming},
    "multilabel-pcc.priced": {"cost": PricedHamming(1, [2, 3, 4])},
    "multilabel-pcc.sum": {"cost": {"f1": 1, "hamming": 5}},
    **{f"multilabel-pcc.{n}": {"cost": n} for n in ("accuracy", "hamming", "rank", "subset")},
}

# What these have in format 1, others have in the later formats.
_FORMAT_1_ONLY = {
    *(f"multilabel-pcc.{name}" for name in ("accuracy", "hamming", "rank", "subset")),
    *(f"multiclass-abod.{name}" for name in ("libsvm", "forest")),
    *("multiclass-auto.per-example", "multiclass-threshold.gbdt"),
    *("multilabel-auto.second", "multilabel-clems.shared"),
}


def name_of(entry: MethodEntry) -> str:
    return f"{entry.task}-{entry.name}"


def small_model(entry: MethodEntry, learner: str | None = None, **overrides: Any) -> Model:
    """Untuned, on 30 synthetic rows with numbers, codes and dates."""
    learner = learner or entry.learner
    with chdir(FOLDER):
        contender = Contender(entry, find_learner(learner) if learner else None)
    known = {contender.short_name(name) for name in contender.defaults}
    options: dict[str, Any] = {"data": "synthetic-classes.csv", "cost": "costs.csv"}
    if entry.task == "multilabel":
        options = {"data": "synthetic-labels.csv", "cost": "f1", "labels": "heavy,long,late"}
    elif entry.ordinal:
        options["classes"] = "low,mid,top"
    elif entry.name == "reject":
        options["cost"] = "reject"
    elif entry.name == "threshold":
        options = {"data": "synthetic-labels.csv", "cost": "random", "target": "late"}
    options["param"] = {name: value for name, value in _SMALL.items() if name in known}
    options["param"] |= {"max_iter": 2} if learner == "gbdt" else {}
    options |= {"algo": entry.name, "learner": learner, "drop": "id", "nominal": "zone"}
    options["test_size"] = 0
    if "data" not in overrides:
        options["accept"] = "mass,length,picked"  # the answers are made from them
    options["drop"] += ",heavy,long" * ("target" in options)
    with chdir(FOLDER):  # this folder's path must not get into the file
        return replace(fit(tune=False, **options | overrides), inputs=())


def entry_named(name: str) -> MethodEntry:
    task, _, algo = name.partition(".")[0].partition("-")
    return find(algo, task)


def unavailable(name: str) -> str | None:
    """Why this installation can neither make nor use a fixture, if it cannot."""
    learner = FAMILIES.get(VARIANTS.get(name, {}).get("learner"))
    return entry_named(name).unavailable or (learner and learner.unavailable)


def stored_predictions(path: Path) -> tuple[Model, str]:
    """A fixture, opened as its user would open it, and its predictions for the new rows."""
    options = VARIANTS.get(path.stem, {})
    with chdir(FOLDER):
        named = {role: options.get(role) for role in ("algo", "learner")}
        model = load_model(path, **named, trust="scipy.spatial.distance.hamming")
        return model, as_csv(predict(model, options.get("data", NEW_ROWS.name)))


def parts_in(path: Path) -> set[tuple[str, int, str]]:
    """The tag, the version and the name of each attribute, in a model that has tags."""
    found = set()

    def note(form: dict[str, Any]) -> dict[str, Any]:
        if "tag" in form and "version" in form:
            found.update((form["tag"], form["version"], name) for name in ["", *form["state"]])
        return form

    json.loads(unpack(path)[1][DOCUMENT], object_hook=note)
    return found


def tagged_models() -> list[Path]:
    """Those that name their parts by tags, as all do since format 2."""
    return [path for folder in TAGGED for path in folder.glob("*.model")]


def main() -> None:
    LATEST.mkdir(exist_ok=True)
    stored = {path.stem for path in tagged_models()}
    for name in [*map(name_of, ENTRIES), *(n for n in VARIANTS if n not in _FORMAT_1_ONLY)]:
        if name in stored:
            continue
        path = LATEST / f"{name}.model"
        if reason := unavailable(name):
            print(f"Left out {path.name}: {reason}")
        else:
            # So that 30 rows get auto's members for large data.
            with patch.object(recipe, "MANY_ROWS", 10 if "many-rows" in name else recipe.MANY_ROWS):
                save_model(small_model(entry_named(name), **VARIANTS.get(name, {})), path)
            path.with_suffix(".csv").write_text(stored_predictions(path)[1], encoding="utf-8")
            print(f"Wrote {path.name}")


if __name__ == "__main__":
    main()
