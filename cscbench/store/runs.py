"""The runs that filled a store, and the commands that repeat them."""

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from cscbench.costs.limits import with_one_as_all
from cscbench.errors import InputError
from cscbench.experiment import IMPORTED
from cscbench.experiment.experiment import Experiment, as_flags
from cscbench.options import LIMITS, RUN, SPLITS
from cscbench.store.database import open_store
from cscbench.store.migrations import without_importance

_RUNS = "SELECT id, started, options, versions FROM runs ORDER BY started, id"
_WORK = "SELECT DISTINCT c.run, c.trial, m.algo FROM cells c JOIN methods m ON m.id = c.method"
_CELLS = "SELECT c.key, c.trial, m.learner FROM cells c JOIN methods m ON m.id = c.method"
_OF_RUN = """
SELECT c.key, t.split_index, d.name, m.algo, t.protocol FROM cells c
JOIN trials t ON t.id = c.trial JOIN problems p ON p.id = t.problem
JOIN datasets d ON d.id = p.dataset JOIN methods m ON m.id = c.method
WHERE p.last_run = ? AND m.last_run = ?
ORDER BY m.position, m.learner, m.variant, t.split_index
"""
IMPORT = "import"  # among the options of a run that imported this file
SCORING = "score"  # and of one that scored these models; it also has its "keys" and "flags"
_PROTOCOL_OPTIONS = {name for name, option in RUN.items() if option.group in (SPLITS, LIMITS)}
_PROTOCOL_OPTIONS |= {"repeats", "tune", "validation_size", "refit"}
_NO_PART_OF_A_SCORE = {"store", "jobs", "timeout", "scheduler", "shard"}


@dataclass(frozen=True)
class StoredRun:
    started: str
    versions: dict[str, str]
    command: str
    files: dict[str, str]  # an experiment file that the command reads, if flags cannot say it all
    needs_python: bool  # it was given a Python object, which no command can name


def keys_of_last_run(store: str | Path) -> list[str]:
    """Those that it computed or found, with the data sets and the methods in its own order."""
    with open_store(store) as connection:
        runs = [(number, json.loads(text)) for number, _, text, _ in connection.execute(_RUNS)]
        if not (runs := [run for run in runs if IMPORT not in run[1]]):
            raise InputError(f"{store} has no run yet. Run `cscbench run` first.")
        number, stored = max(runs, key=lambda run: run[0])
        if SCORING in stored:
            return stored["keys"]
        options = {n: v for n, v in (stored | stored["reading"]).items() if n in _PROTOCOL_OPTIONS}
        options["capacity"] = with_one_as_all(options.get("capacity"))
        experiment = Experiment.from_options({**options, "algo": "all"})
        protocol = experiment.protocol
        n_splits = (experiment.repeats or protocol.default_repeats) * (protocol.folds or 1)
        rows = connection.execute(_OF_RUN, [number, number]).fetchall()
    rows = [row for row in rows if without_importance(row[4]) == protocol.label]
    names = [choice["name"] for choice in stored["algo"]]

    def place(algo: str) -> int:  # a plug-in's name lacks its folder and suffix
        typed = (re.sub(r".*[/\\]|\.py(?=:)", "", str(name)) for name in names)
        return next((k for k, name in enumerate(typed) if name == algo), len(names))

    has_own_count = protocol.given_folds and not protocol.is_reseeded  # the data says how many
    kept = [row for row in rows if row[1] < n_splits or has_own_count]
    return [key for key, *_ in sorted(kept, key=lambda row: (row[2], place(row[3])))]


def with_imported(store: str | Path, keys: Sequence[str]) -> list[str]:
    """Those of the keys that the store has, and then those of predictions imported beside them."""
    with open_store(store) as connection:
        cells = {key: (trial, learner) for key, trial, learner in connection.execute(_CELLS)}
    known = [key for key in keys if key in cells]
    trials = {cells[key][0] for key in known}
    return known + [k for k, (trial, kind) in cells.items() if kind == IMPORTED and trial in trials]


def read_runs(store: str | Path, cells: pd.DataFrame) -> list[StoredRun]:
    """The runs that computed any of these cells. One that was resumed counts once."""
    wanted = set(zip(cells["trial"], cells["algo"], strict=True))
    with open_store(store) as connection:
        needed = {run for run, *work in connection.execute(_WORK) if tuple(work) in wanted}
        rows = [row for row in connection.execute(_RUNS) if row[0] in needed]
    runs: dict[tuple[str, str], StoredRun] = {}
    for _, started, stored, versions in rows:
        if IMPORT in (options := json.loads(stored)):
            command = shlex.join(["cscbench", IMPORT, options.pop(IMPORT), *as_flags(options)])
            runs[command, ""] = StoredRun(started, json.loads(versions), command, {}, False)
            continue
        if SCORING in options:
            command = shlex.join(["cscbench", SCORING, *options[SCORING], *options["flags"]])
            runs[command, ""] = StoredRun(
                started, json.loads(versions), command, {}, "'<" in command
            )
            continue
        options = _chosen(options)
        run = _run(started, json.loads(versions), options, f"run-{len(runs) + 1}.yaml")
        runs.setdefault((json.dumps(options), versions), run)
    return list(runs.values())


def _chosen(stored: dict[str, Any]) -> dict[str, Any]:
    """The options that are not the default, as an experiment file would give them."""
    options = {**stored, **stored["reading"], "capacity": with_one_as_all(stored.get("capacity"))}
    options["algo"] = [
        own if len(own := {key: v for key, v in choice.items() if v}) > 1 else choice["name"]
        for choice in options["algo"]
    ]
    return {
        name.replace("_", "-"): value
        for name, value in options.items()
        if name in RUN.keys() - _NO_PART_OF_A_SCORE and value not in ([], {}, RUN[name].default)
    }


def _run(started: str, versions: dict[str, str], options: dict[str, Any], file: str) -> StoredRun:
    # The store keeps an object as its fields or its repr.
    named = [c for c in options.get("cost", []) if isinstance(c, str) and not c.startswith("<")]
    needs_python = named != options.get("cost", [])
    options = {**options, "cost": named + ["YOUR_COST"] * needs_python}
    needs_python |= '"<' in json.dumps(options)
    files = {}
    if any(isinstance(choice, dict) for choice in options["algo"]):
        methods = {"algo": _as_typed(options.pop("algo"))}
        files[file] = yaml.safe_dump(
            methods, sort_keys=False, default_flow_style=None, allow_unicode=True
        )
    return StoredRun(
        started,
        versions,
        shlex.join(["cscbench", "run", *files, *as_flags(options)]),
        files,
        needs_python,
    )


def _as_typed(value: Any) -> Any:
    """None in words, since an experiment file takes YAML's null for a value left out."""
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return "none" if value is None else value
