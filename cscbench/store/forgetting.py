"""Remove cells from a store, with whatever only they used."""

from collections.abc import Iterable
from pathlib import Path

from cscbench.store.database import open_store, transaction
from cscbench.store.outputs import OUTPUT_TABLES

# A table, its key, and who may refer to it, each after its users. Runs stay: they keep the order
# that tells the current holder of a name from earlier ones.
_SHARED = [
    *((table, "key", "SELECT key FROM cells") for table in (*OUTPUT_TABLES, "details")),
    ("labels", "method", "SELECT method FROM cells"),
    ("methods", "id", "SELECT method FROM cells"),
    ("trials", "id", "SELECT trial FROM cells"),
    ("training_rows", "split", "SELECT split FROM trials"),
    ("splits", "id", "SELECT split FROM trials"),
    ("draws", "id", "SELECT draw FROM trials"),
    ("problems", "id", "SELECT problem FROM trials"),
    ("origins", "dataset", "SELECT dataset FROM problems"),
    ("cost_inputs", "dataset", "SELECT dataset FROM problems"),
    ("row_groups", "dataset", "SELECT dataset FROM problems"),
    ("left_out_rows", "dataset", "SELECT dataset FROM problems"),
    ("audits", "dataset", "SELECT dataset FROM problems"),
    ("segment_columns", "dataset", "SELECT dataset FROM problems"),
    ("datasets", "id", "SELECT dataset FROM problems"),
]


def forget_cells(store: str | Path, cells: Iterable[tuple[str, str]]) -> int:
    """Remove cells, given by key and status, and count them.

    One whose status has changed since it was chosen stays: a run may just have finished it.
    """
    removal = "DELETE FROM cells WHERE key = ? AND status = ?"
    with open_store(store, writing=True) as connection, transaction(connection):
        n_removed = sum(connection.execute(removal, cell).rowcount for cell in cells)
        for table, key, users in _SHARED:
            connection.execute(f"DELETE FROM {table} WHERE {key} NOT IN ({users})")
    return n_removed
