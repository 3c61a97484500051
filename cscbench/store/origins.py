"""The files that a store's results were made from."""

import sqlite3
from pathlib import Path

from cscbench.inputs import as_files, seen_from
from cscbench.store.database import insert, open_store
from cscbench.store.migrations import typed_inputs


def save_origin(connection: sqlite3.Connection, dataset: str, file: Path) -> None:
    """Earlier versions follow the file, if it has moved together with the store."""
    place = _place(connection, file)
    connection.execute(
        "UPDATE origins SET path = :path, from_store = :from_store "
        "WHERE path = :path OR from_store = :from_store",
        place,
    )
    insert(connection, "origins", "OR REPLACE", dataset=dataset, **place)


def save_input(connection: sqlite3.Connection, file: Path) -> None:
    insert(connection, "inputs", **_place(connection, file))


def read_inputs(store: str | Path) -> list[Path]:
    """The store, and where its inputs may be."""
    with open_store(store) as connection:
        folder = folder_of(connection)
        places = connection.execute("SELECT path, from_store FROM inputs").fetchall()
        typed = typed_inputs(connection)
    exact = [folder / path for place in places for path in place]
    return [Path(store).expanduser(), *exact, *as_files(typed, folder, folder.parent)]


def folder_of(connection: sqlite3.Connection) -> Path:
    return Path(connection.execute("PRAGMA database_list").fetchone()[2]).resolve().parent


def _place(connection: sqlite3.Connection, file: Path) -> dict[str, str]:
    return {"path": file.as_posix(), "from_store": seen_from(folder_of(connection), file)}
