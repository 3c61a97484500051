"""Read a store as data frames."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cscbench.costs.predictions import KIND_OF_TASK, KINDS
from cscbench.hashing import digest
from cscbench.store.database import check_integrity, open_store
from cscbench.store.identity import tag_earlier_versions
from cscbench.store.outputs import Outputs

SCORES = ["test_cost", "error", "fit_seconds", "predict_seconds"]
_FIRST = ["dataset", "cost", "algo", "learner", "split", "status", *SCORES]
_SECOND = ["variant", "protocol", "seed", "params"]
_LAST = ["message", "n_train", "n_test", "trial", "twin", "learner_setup", "judged_on_error"]
_LAST += ["headline", "cost_note", "synthetic", "source", "versions", "label", "predicts"]
_LAST += ["warning", "data_tag", "method_tag", "has_error_rate", "split_key", "audit", "key"]

_CELLS = """
SELECT d.name AS dataset, p.cost, m.algo, m.learner, t.split_index AS split, c.status,
       c.test_cost, c.error, c.fit_seconds, c.predict_seconds, m.variant, t.protocol, t.seed,
       c.params, c.metrics, c.message, s.n_train, s.n_test, c.trial, m.twin, m.judged_on_error,
       p.headline, p.cost_note, d.synthetic, d.source, r.versions, c.key,
       d.id AS dataset_id, d.last_run AS dataset_run, p.cost_id, p.last_run AS cost_run,
       m.id AS variant_id, m.last_run AS variant_run, m.definition, d.task,
       t.protocol_revision, t.split AS split_id, t.draw AS draw_id,
       coalesce(l.label, '') AS label, coalesce(o.prediction_kind, '') AS predicts,
       coalesce(f.path, '') AS origin, coalesce(i.columns, '[]') AS cost_inputs,
       coalesce(a.facts, '{}') AS audit,
       t.draw IN (
           SELECT id FROM draws WHERE json_extract(definition, '$.answers') IS NULL
       ) AS has_error_rate,
       c.status = 'ok' AND c.key IN (SELECT key FROM outputs) AS has_predictions
FROM cells c
JOIN trials t ON t.id = c.trial
JOIN problems p ON p.id = t.problem
JOIN datasets d ON d.id = p.dataset
JOIN methods m ON m.id = c.method
JOIN splits s ON s.id = t.split
JOIN runs r ON r.id = c.run
LEFT JOIN origins f ON f.dataset = d.id
LEFT JOIN audits a ON a.dataset = d.id
LEFT JOIN cost_inputs i ON i.dataset = d.id
LEFT JOIN labels l ON l.method = m.id
LEFT JOIN cautious_outputs o ON o.key = c.key
ORDER BY d.name, d.id, p.cost, p.cost_id, t.protocol, m.position, m.learner, m.variant, m.id,
         t.split_index
"""


@contextmanager
def open_results(
    store: str | Path, keys: Collection[str] | None = None
) -> Iterator[tuple[pd.DataFrame, Outputs]]:
    """One row per cell, of all or of those with these keys, and the arrays that it refers to."""
    with open_store(store) as connection:
        yield _cell_frame(connection, keys), Outputs(connection)


def has_segment_columns(store: str | Path) -> bool:
    with open_store(store) as connection:
        return connection.execute("SELECT 1 FROM segment_columns").fetchone() is not None


def as_exported(cells: pd.DataFrame, more_metrics: Mapping[str, dict[str, float]]) -> pd.DataFrame:
    """The public columns, with one for each metric. ``more_metrics`` is by key."""
    scores = zip(cells["key"], cells["metrics"], strict=True)
    rows = [json.loads(text) | more_metrics.get(key, {}) for key, text in scores]
    # A plug-in's own metric may not pass for one of our columns.
    renamed = {name: f"own_{name}" for name in _FIRST + _SECOND + _LAST}
    metrics = pd.DataFrame(rows, index=cells.index).rename(columns=renamed)
    return pd.concat([cells[_FIRST + _SECOND], metrics, cells[_LAST]], axis=1)


def read_predictions(store: str | Path) -> pd.DataFrame:
    """One row per finished cell and test example. A label vector is a JSON list of names."""
    names = ["dataset", "cost", "algo", "learner", "split", "variant", "protocol", "seed"]
    blocks = []
    with open_results(store) as (cells, outputs):
        for cell in _finished(cells[cells["has_predictions"]], ["key"]):
            data, rows = outputs.data(cell["dataset_id"]), outputs.test_rows(cell["split_id"])
            actions = outputs.cost_definition(cell["draw_id"]).get("actions", data.classes)
            predictions, losses = outputs.predictions(cell["key"])
            kind = KINDS[KIND_OF_TASK[cell["task"]]]
            columns = {
                "row": outputs.file_rows(cell["dataset_id"])[rows],
                "truth": kind.as_texts(data.truth[rows], data.classes),
                "prediction": kind.as_texts(predictions, actions),
                "paid": losses,
            }
            if cell["predicts"]:
                further = outputs.further_predictions(cell["key"])
                columns["cautious_prediction"] = KINDS[cell["predicts"]].as_texts(further, actions)
            blocks.append(pd.DataFrame({**{name: cell[name] for name in names}, **columns}))
    return _joined(blocks, [*names, "row", "truth", "prediction", "paid"])


def read_splits(store: str | Path) -> pd.DataFrame:
    """One row per split and example that it used, saying on which side it fell."""
    names = ["dataset", "protocol", "seed", "split"]
    blocks = []
    with open_results(store) as (cells, outputs):
        # One file, read in another way under each cost, is split in another way too.
        has_namesake = cells.groupby("dataset")["dataset_id"].transform("nunique") > 1
        cells.loc[has_namesake, "dataset"] += " under " + cells["cost"]
        for cell in _finished(cells, names):
            dataset, split = cell["dataset_id"], cell["split_id"]
            test_rows = outputs.test_rows(split)
            rows = np.union1d(outputs.training_rows(dataset, split), test_rows)
            part = np.where(np.isin(rows, test_rows), "test", "train")
            parts = {"row": outputs.file_rows(dataset)[rows], "part": part}
            blocks.append(pd.DataFrame({**{name: cell[name] for name in names}, **parts}))
    return _joined(blocks, [*names, "row", "part"])


def read_matrices(store: str | Path) -> pd.DataFrame:
    """One row per split and entry of the cost matrix that it used."""
    names = ["dataset", "cost", "protocol", "seed", "split"]
    entries = []
    with open_results(store) as (cells, outputs):
        for cell in _finished(cells, ["trial"]):
            classes = outputs.data(cell["dataset_id"]).classes
            definition = outputs.cost_definition(cell["draw_id"])
            for truth, row in zip(classes, definition.get("matrix") or [], strict=False):
                for action, value in zip(definition["actions"], row, strict=True):
                    entries.append([*(cell[name] for name in names), truth, action, value])
    return pd.DataFrame(entries, columns=[*names, "truth", "prediction", "value"])


def _cell_frame(
    connection: sqlite3.Connection, keys: Collection[str] | None = None
) -> pd.DataFrame:
    cursor = connection.execute(_CELLS)
    cells = pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])
    if keys is not None:
        cells = cells[cells["key"].isin(keys)].reset_index(drop=True)
    cells = cells.astype({**dict.fromkeys(SCORES, float), "synthetic": bool})
    cells = cells.astype({"judged_on_error": bool, "has_predictions": bool, "has_error_rate": bool})
    setups = {text: _learner_setup(json.loads(text)) for text in cells["definition"].unique()}
    cells["learner_setup"] = cells["definition"].map(setups)
    # A trial less its tuning: cells that share it are paired.
    shared = ["dataset_id", "cost_id", "split_id", "draw_id", "split"]
    trials = cells.drop_duplicates("trial").set_index("trial")[shared]
    keys = {trial: digest(*parts)[:16] for trial, *parts in trials.itertuples()}
    cells["split_key"] = cells["trial"].map(keys)
    cells["data_tag"] = cells["method_tag"] = ""
    if not cells.empty:
        tag_earlier_versions(cells)
    return cells


def _learner_setup(method: dict[str, Any]) -> str:
    """A hash that two methods share if their learners have the same parameters and grid."""
    settings = {**dict(method["grid"]), **method["fixed"]}
    own = {name: value for name, value in settings.items() if name.startswith("estimator__")}
    return digest(method["learner"], own)[:12]


def _finished(cells: pd.DataFrame, distinct: list[str]) -> Iterator[dict[str, Any]]:
    yield from cells[cells["status"] == "ok"].drop_duplicates(distinct).to_dict("records")


def _joined(blocks: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(blocks, ignore_index=True) if blocks else pd.DataFrame(columns=columns)


def read_checked_cells(store: str | Path) -> pd.DataFrame:
    """All cells with their keys, once every page of the store has proved readable."""
    with open_store(store) as connection:
        check_integrity(connection)
        return _cell_frame(connection)
