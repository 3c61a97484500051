"""All that stores of earlier formats, and their exports, need in order to be read today.

Each format only adds tables, which ``schema-N.sql`` lists.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Ints
from cscbench.costs.predictions import label_scores
from cscbench.errors import InputError

FORMAT_VERSION = 6

_LATER_SPLITS = """
SELECT DISTINCT later.split FROM trials own
JOIN problems ON problems.id = own.problem
JOIN trials later ON later.problem = own.problem AND later.protocol = own.protocol
WHERE problems.dataset = ? AND own.split = ? AND later.split_index > own.split_index
"""


def version_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def upgrade(connection: sqlite3.Connection) -> None:
    """Call it inside a transaction."""
    for statement in _missing_tables(connection):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def stand_in(connection: sqlite3.Connection) -> None:
    """Let an older store be read as a current one, and leave its file as it is."""
    for statement in _missing_tables(connection):
        connection.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))


def _missing_tables(connection: sqlite3.Connection) -> Iterator[str]:
    for version in range(version_of(connection) + 1, FORMAT_VERSION + 1):
        schema = Path(__file__).with_name(f"schema-{version}.sql")
        yield from schema.read_text(encoding="utf-8").split(";\n")


def is_obsolete(row: Mapping[str, Any]) -> bool:
    """Format 2 wrote an empty label for each method of a run without labels."""
    return row.get("label") == ""


def typed_inputs(connection: sqlite3.Connection) -> set[str]:
    """Before format 3, a store knew its input files only from its runs' options."""
    runs = [json.loads(text) for (text,) in connection.execute("SELECT options FROM runs")]
    typed = set()
    for run in (run for run in runs if "data" in run):  # an import has none
        typed |= {*map(str, run["data"] + run["cost"]), *run["learner"], run["test_data"] or ""}
        typed |= {name for one in run["algo"] for name in (one["name"], *one["learner"])}
    return typed


def without_importance(protocol: str) -> str:
    """Version 0.2 made --importance a part of the protocol's label."""
    return protocol.replace(", with importance", "")


def whole_paths(paths: Sequence[str], names: Iterable[str]) -> Iterator[str]:
    """Before format 3, a store kept its data sets' paths only as they were typed.

    A relative one is taken for an absolute one that ends with it.
    """
    absolute = sorted({path for path in paths if re.match(r"/|[A-Za-z]:/", path)})
    for path, name in zip(paths, names, strict=True):
        tail = "/" + re.sub(r"^(\.\./|~/)+", "", path)
        candidates = [] if path == name else absolute  # the catalog's name is no path
        yield next((known for known in candidates if known.endswith(tail)), path)


def past_of_backtest(
    connection: sqlite3.Connection,
    dataset: str,
    split: str,
    others: Ints,
    test_rows: Callable[[str], Ints],
) -> Ints:
    """Format 4 kept no training rows. They are the ``others`` that no later period tests."""
    later = connection.execute(_LATER_SPLITS, [dataset, split]).fetchall()
    past = np.setdiff1d(others, [row for (one,) in later for row in test_rows(one)])
    [(n_train,)] = connection.execute("SELECT n_train FROM splits WHERE id = ?", [split])
    if len(past) != n_train:
        raise InputError(
            "this store lacks some periods of a backtest, so its training rows are not known. "
            "Finish that run first."
        )
    return past


def missing_label_scores(cells: pd.DataFrame, outputs: Any) -> dict[str, dict[str, float]]:
    """Version 0.1 stored no macro or micro F1, but it stored the predictions."""
    earlier = cells[cells["has_predictions"] & (cells["task"] == "multilabel")]
    scores = {}
    for cell in earlier.itertuples():
        if '"micro_f1"' not in cell.metrics:
            truth = outputs.data(cell.dataset_id).truth[outputs.test_rows(cell.split_id)]
            scores[cell.key] = label_scores(truth, outputs.predictions(cell.key)[0])
    return scores


def with_tags(cells: pd.DataFrame) -> pd.DataFrame:
    """Version 0.1 exported the tag of an earlier version only as the end of its name."""
    if "method_tag" in cells:
        return cells
    names = cells.reindex(columns=["variant", "dataset", "source"]).astype(object)
    names = names.fillna("").astype(str)
    methods = names["variant"].str.extract(r"(?:^|; )(#\d+)$")[0]
    data = names["dataset"].str.extract(r"(#[0-9a-f]+)$")[0].fillna("")
    # A file's own name may end as a tag does.
    tags = ["" if t in s else t for t, s in zip(data, names["source"], strict=True)]
    return cells.assign(method_tag=methods.fillna(""), data_tag=tags)
