"""Rows to predict, from a file, the catalog or a data frame, read as the training data was."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.arrays import Features
from cscbench.data import catalog
from cscbench.data.conforming import conformed
from cscbench.data.dataset import NamedFrame, ReadOptions
from cscbench.data.files import read_table
from cscbench.data.loading import located
from cscbench.data.pieces import read_in_pieces
from cscbench.data.recipes import read_entry
from cscbench.data.schema import Schema
from cscbench.data.table import Column, Table
from cscbench.errors import InputError, unknown_name


@dataclass(frozen=True, eq=False)
class NewRows:
    source: str
    features: Features  # as ``Dataset.features`` were
    columns: Sequence[Column]  # with the levels that are new
    kept: dict[str, list[str]]  # columns that go with the predictions, such as an identifier
    notes: tuple[str, ...]
    inputs: Table  # the columns of a cost's formulas
    share_read: float = 1.0  # of the file, up to the last of these rows


def read_new_rows(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    keep: Sequence[str] | None = None,
    cost_inputs: Sequence[str] = (),
    whole: bool = False,
) -> Iterator[NewRows]:
    """A long file comes in pieces, unless it is wanted ``whole``.

    By default, keep what the model has no use for, and features that look like identifiers.
    """
    if not (hasattr(source, "columns") or isinstance(source, str | Path)):
        raise InputError(f"give a file or a data frame to predict, not {type(source).__name__}.")
    known = {column.name: column for column in schema.cost_inputs}
    others = [name for name in cost_inputs if name not in schema.features]
    wanted = schema.with_columns(known.get(name, Column(name, "numeric")) for name in others)
    entry = catalog.entries().get(source.lower()) if isinstance(source, str) else None
    if entry is not None and not Path(source).is_file():
        tables: Iterable[tuple[Table, float]] = [(read_entry(entry, others), 1.0)]
    else:
        source = located(source if isinstance(source, str | Path) else NamedFrame(source))
        verbatim = (*schema.identifiers, *others) if keep is None else tuple(keep)
        spelt = replace(wanted, identifiers=verbatim)
        if whole or isinstance(source, NamedFrame):
            tables = [(read_table(source, options, spelt), 1.0)]
        else:
            tables = read_in_pieces(source, options, spelt)
    for table, share in tables:
        rows = conformed(table, wanted, others)
        kept = _kept(table, schema, keep)
        positions = [rows.positions[name] for name in schema.features]
        features = rows.values[:, positions] if others else rows.values
        columns, notes = [rows.columns[p] for p in positions], tuple(dict.fromkeys(table.notes))
        inputs = rows.only(cost_inputs, rows.in_training)
        yield NewRows(table.path, features, columns, kept, notes, inputs, share)


def _kept(table: Table, schema: Schema, keep: Sequence[str] | None) -> dict[str, list[str]]:
    names = list(table.verbatim or table.positions)
    if keep is None:
        used = (schema.features.keys() | set(schema.answer_columns)) - set(schema.identifiers)
        keep = [] if table.open_ended else [name for name in names if name not in used]
    for name in keep:
        if name not in names:
            raise unknown_name("column", name, names, f"{table.path}: --keep")
    if not keep and (skipped := np.flatnonzero(np.diff(table.lines) > 1)).size:
        table.notes.append(
            f"No row starts on line {table.lines[skipped[0]] + 1}, so the predictions do not match "
            "the file line by line. --keep adds a column to tell the rows by."
        )
    return {name: _as_text(table, name) for name in keep}


def _as_text(table: Table, name: str) -> list[str]:
    """A column's fields as they were written, or as near to that as a typed file allows."""
    if name in table.verbatim:
        return table.verbatim[name]()
    levels, codes = table.as_levels(table.positions[name])
    if table.columns[table.positions[name]].type == "date":
        moments = (datetime(1970, 1, 1) + timedelta(seconds=float(level)) for level in levels)
        levels = [moment.isoformat().removesuffix("T00:00:00") for moment in moments]
    return ["" if math.isnan(code) else levels[int(code)] for code in codes]
