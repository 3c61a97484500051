"""Open a store, making sure first that it is one, and that we know its format."""

import io
import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.arrays import Array
from cscbench.errors import InputError
from cscbench.store import migrations
from cscbench.store.migrations import FORMAT_VERSION
from cscbench.writing import create, make_private

log = logging.getLogger("cscbench")

APPLICATION_ID = int.from_bytes(b"cscb")
SECONDS_TO_WAIT_FOR_A_LOCK = 60


class _Connection(sqlite3.Connection):
    """It waits for a lock in short turns, since Ctrl-C cannot end a wait inside SQLite."""

    def execute(self, statement: str, values: Any = (), /) -> sqlite3.Cursor:
        deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_A_LOCK
        while True:
            try:
                return super().execute(statement, values)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.001)


@contextmanager
def open_store(path: str | Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection in autocommit mode. A file that is not a store is left untouched."""
    path = Path(path).expanduser()
    if not writing and not path.exists():
        raise InputError(
            f"{path}: there is no store here. Run `cscbench run` first, or name one with --store."
        )
    if path.is_dir():
        raise InputError(
            f"{path} is a folder. Give --store a file, such as {path / 'runs.sqlite'}."
        )
    try:
        # SQLite would take a file of one byte for an empty database, and write over it.
        if path.exists() and path.stat().st_size == 1:
            raise _not_a_store(path)
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                create(path.resolve())
        # Readers too open it writable if they can, to roll back what a killed run left half done.
        connection = sqlite3.connect(path, timeout=0.1, isolation_level=None, factory=_Connection)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{path}: cannot open the store ({error}). Check --store.") from None
    with closing(connection):
        try:
            # A blank file is a store that a run is just making, or was killed while making.
            version = 0 if _is_blank(connection) else _checked_version(connection, path)
            _check_length(connection, path)
            if writing:
                check_integrity(connection)
                _keep_private(path)
            if version < FORMAT_VERSION:
                (_upgrade if writing else migrations.stand_in)(connection)
            yield connection
        except sqlite3.DatabaseError as error:
            raise _explained(error, path) from None


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        connection.rollback()  # does nothing after a commit


@contextmanager
def snapshot(connection: sqlite3.Connection) -> Iterator[None]:
    """Read several tables as of one moment. A run on the same store waits meanwhile."""
    connection.execute("BEGIN")
    try:
        yield
    finally:
        connection.rollback()


def insert(
    connection: sqlite3.Connection, table: str, on_conflict: str = "OR IGNORE", /, **row: Any
) -> None:
    slots = ", ".join("?" * len(row))
    statement = f"INSERT {on_conflict} INTO {table} ({', '.join(row)}) VALUES ({slots})"
    connection.execute(statement, tuple(row.values()))


def add_details(connection: sqlite3.Connection, key: str, details: str) -> None:
    """A cell keeps the details that it has, and gains the others. Both are JSON."""
    for (known,) in connection.execute("SELECT details FROM details WHERE key = ?", [key]):
        details = json.dumps(json.loads(details) | json.loads(known))
    insert(connection, "details", "OR REPLACE", key=key, details=details)


def check_integrity(connection: sqlite3.Connection) -> None:
    """Read every page, so that damage is found before anything is written on top of it."""
    [(verdict,)] = connection.execute("PRAGMA quick_check(1)").fetchall()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def pack(array: Array | None) -> bytes | None:
    if array is None:
        return None
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getvalue())


def unpack(blob: bytes) -> Array:
    try:
        return np.load(io.BytesIO(zlib.decompress(blob)), allow_pickle=False)
    except (zlib.error, ValueError) as error:
        raise sqlite3.DatabaseError(f"unreadable array: {error}") from None


def _keep_private(path: Path) -> None:
    try:
        if make_private(path):
            log.warning("%s is now closed to those who may not read its new inputs.", path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name another with --store.") from None


def _is_blank(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA schema_version").fetchone()[0] == 0


def _check_length(connection: sqlite3.Connection, path: Path) -> None:
    """SQLite reads the missing end of its last page as zeros, and so loses rows in silence."""
    with snapshot(connection):
        [(pages,)] = connection.execute("PRAGMA page_count")
        [(page_size,)] = connection.execute("PRAGMA page_size")
        if pages and path.stat().st_size < pages * page_size:
            raise sqlite3.DatabaseError("the file is cut short")


def _upgrade(connection: sqlite3.Connection) -> None:
    with transaction(connection):  # another run may have been quicker, and nothing is missing
        migrations.upgrade(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _checked_version(connection: sqlite3.Connection, path: Path) -> int:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _not_a_store(path)
    version = migrations.version_of(connection)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: this store has format version {version}, and this cscbench reads up to "
            f"{FORMAT_VERSION}. Upgrade cscbench."
        )
    return version


def _not_a_store(path: Path) -> InputError:
    return InputError(f"{path} is not a cscbench store. Name another file with --store.")


def _code(error: sqlite3.DatabaseError) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explained(error: sqlite3.DatabaseError, path: Path) -> InputError:
    code = _code(error)
    if code == sqlite3.SQLITE_NOTADB:
        return _not_a_store(path)
    remedies = {
        sqlite3.SQLITE_READONLY: "Make it writable, or name another with --store.",
        sqlite3.SQLITE_CANTOPEN: "Check that its folder is writable.",
        sqlite3.SQLITE_FULL: "Free some space and run again: finished cells are kept.",
        sqlite3.SQLITE_IOERR: "Is the disk full? Check it and run again: finished cells are kept.",
        sqlite3.SQLITE_BUSY: "Another program holds it. Try again when that has finished.",
    }
    remedy = remedies.get(code, "It seems damaged. Restore a copy, or name another with --store.")
    return InputError(f"{path}: cannot use the store ({error}). {remedy}")
