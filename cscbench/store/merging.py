"""Copy the cells of several stores into one."""

import heapq
import os
import sqlite3
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cscbench.errors import InputError
from cscbench.inputs import seen_from
from cscbench.store.database import (
    add_details,
    check_integrity,
    insert,
    open_store,
    snapshot,
    transaction,
)
from cscbench.store.migrations import is_obsolete
from cscbench.store.origins import folder_of
from cscbench.store.outputs import OUTPUT_TABLES

_NAMED = ("datasets", "problems", "methods")  # the tables that have a last_run
# What the latest run says of a row of those: a table, its key, and the table that this refers to.
_ANNOTATIONS = {
    "labels": ("method", "methods"),
    "origins": ("dataset", "datasets"),
    "left_out_rows": ("dataset", "datasets"),
    "audits": ("dataset", "datasets"),
    "segment_columns": ("dataset", "datasets"),
}
_COPIED: tuple[str, ...] = (
    *_NAMED,
    *_ANNOTATIONS,
    "inputs",
    "splits",
    "draws",
    "trials",
    "cells",
    *OUTPUT_TABLES,
)
_COPIED += ("cost_inputs", "details", "row_groups", "training_rows")

Row = dict[str, Any]
# When it started, its options and versions, and how many such runs its store had before it.
Run = tuple[str, str, str, int]


@dataclass
class Merged:
    added: int = 0
    known: int = 0  # cells that were there already
    differing: int = 0  # those of the known that had finished with another score


def merge_stores(inputs: Sequence[str | Path], target: str | Path) -> Merged:
    """Add the inputs' cells to the target: all of them, or none if anything goes wrong."""
    histories = [_checked_history(path, Path(target).expanduser()) for path in inputs]
    merged = Merged()
    with open_store(target, writing=True) as into, transaction(into):
        numbers = _interleave_runs(into, histories)
        columns = {
            table: [name for _, name, *_ in into.execute(f"PRAGMA table_info({table})")]
            for table in _COPIED
        }
        for path in inputs:
            with closing(_contents(path, columns, numbers, folder_of(into))) as rows:
                for table, row in rows:
                    _add(into, table, row, merged)
    return merged


def _checked_history(path: str | Path, target: Path) -> list[Run]:
    if not Path(path).expanduser().exists():
        raise InputError(f"{path}: there is no such store. Check the name.")
    with open_store(path) as connection:
        if target.exists() and target.samefile(Path(path).expanduser()):
            raise InputError(
                f"{path} is both an input and the target. Leave it out of the inputs: the others "
                "are then added to it."
            )
        check_integrity(connection)
        return list(_runs(connection).values())


def _runs(connection: sqlite3.Connection) -> dict[int, Run]:
    runs, seen = {}, Counter[tuple[str, str, str]]()
    query = "SELECT id, started, options, versions FROM runs ORDER BY id"
    for number, started, options, versions in connection.execute(query):
        runs[number] = started, options, versions, seen[started, options, versions]
        seen[started, options, versions] += 1
    return runs


def _interleave_runs(into: sqlite3.Connection, histories: list[list[Run]]) -> dict[Run, int]:
    """Number all runs by when they started, keeping each store's own order.

    The highest number keeps a name that an edited file or a revised method has used twice, so
    the order in which stores are merged must not decide it.
    """
    own = _runs(into)
    in_order = dict.fromkeys(heapq.merge(own.values(), *histories, key=lambda run: run[0]))
    numbers = {run: number for number, run in enumerate(in_order, 1)}
    into.execute("DELETE FROM runs")
    for (started, options, versions, _), number in numbers.items():
        insert(into, "runs", id=number, started=started, options=options, versions=versions)
    into.execute("CREATE TEMP TABLE moves (old INTEGER PRIMARY KEY, new INTEGER)")
    for old, run in own.items():
        if old != numbers[run]:
            insert(into, "moves", old=old, new=numbers[run])
    for table, column in [("cells", "run"), *((table, "last_run") for table in _NAMED)]:
        into.execute(
            f"UPDATE {table} SET {column} = (SELECT new FROM moves WHERE old = {column}) "
            f"WHERE {column} IN (SELECT old FROM moves)"
        )
    return numbers


def _contents(
    path: str | Path, columns: dict[str, list[str]], numbers: dict[Run, int], target_folder: Path
) -> Generator[tuple[str, Row], None, None]:
    """A store's rows, with their runs renumbered. As a generator, it explains its own faults."""
    with open_store(path) as source, snapshot(source):
        runs = _runs(source)
        if not numbers.keys() >= set(runs.values()):
            raise InputError(f"{path}: a run has just started on it. Merge again.")
        folder = folder_of(source)
        for table in _COPIED:
            names, rows = columns[table], table
            if table in _ANNOTATIONS:
                key, subject = _ANNOTATIONS[table]
                latest = f"SELECT id, last_run FROM {subject}"
                names, rows = [*names, "last_run"], f"{table} JOIN ({latest}) ON id = {key}"
            for values in source.execute(f"SELECT {', '.join(names)} FROM {rows}"):
                row = dict(zip(names, values, strict=True))
                row |= {name: numbers[runs[row[name]]] for name in {"run", "last_run"} & set(row)}
                if "from_store" in row:
                    file = Path(os.path.normpath(folder / row["from_store"]))
                    row["from_store"] = seen_from(target_folder, file)
                if not is_obsolete(row):
                    yield table, row


def _add(into: sqlite3.Connection, table: str, row: Row, merged: Merged) -> None:
    if table == "cells":
        _add_cell(into, row, merged)
    elif table == "details":
        add_details(into, **row)
    elif table in _ANNOTATIONS:
        key, subject = _ANNOTATIONS[table]
        [(latest,)] = into.execute(f"SELECT last_run FROM {subject} WHERE id = ?", [row[key]])
        insert(into, table, "OR REPLACE" if row.pop("last_run") == latest else "OR IGNORE", **row)
    else:
        insert(into, table, **row)
        if table in _NAMED:
            renewal = f"UPDATE {table} SET last_run = max(last_run, :last_run) WHERE id = :id"
            into.execute(renewal, row)


def _add_cell(into: sqlite3.Connection, cell: Row, merged: Merged) -> None:
    """A finished cell is never replaced. Any other gives way to a finished or a later one."""
    query = "SELECT status, run, test_cost FROM cells WHERE key = ?"
    status, run, test_cost = into.execute(query, [cell["key"]]).fetchone() or (None, 0, None)
    if status != "ok" and (cell["status"] == "ok" or cell["run"] > run):
        insert(into, "cells", "OR REPLACE", **cell)
        merged.added += 1
    else:
        merged.known += 1
        merged.differing += cell["status"] == "ok" and cell["test_cost"] != test_cost
