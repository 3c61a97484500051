"""Rows to predict, from a file, the catalog or a data frame, read as the training data was."""

import pickle
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.arrays import Features
from cscbench.data import catalog
from cscbench.data.conforming import conformed
from cscbench.data.dataset import NamedFrame
from cscbench.data.files import read_in_pieces, read_table, with_options
from cscbench.data.findings import stop_for
from cscbench.data.loading import located
from cscbench.data.recipes import read_entry
from cscbench.data.schema import Schema
from cscbench.data.screening import Screening
from cscbench.data.table import Column, Table
from cscbench.errors import InputError, unknown_name
from cscbench.options import ReadOptions

OUTSIDE = "outside_training_range"


@dataclass(frozen=True, eq=False)
class NewRows:
    source: str
    features: Features  # as ``Dataset.features`` were
    columns: Sequence[Column]  # with the levels that are new
    kept: dict[str, list[str]]  # columns that go with the predictions, such as an identifier
    notes: tuple[str, ...]  # on the whole file, with its first piece
    inputs: Table  # the columns of a cost's formulas
    share_read: float = 1.0  # of the file, up to the last of these rows
    # For each row, the columns that are far out of range. None if no row of the file has any.
    outside: list[str] | None = None


def read_new_rows(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    keep: Sequence[str] | None = None,
    cost_inputs: Sequence[str] = (),
    whole: bool = False,
    said: set[str] | None = None,
) -> Iterator[NewRows]:
    """A long file comes in pieces, unless it is wanted ``whole``. All are checked before any comes.

    By default, keep what the model has no use for, and features that look like identifiers.
    ``said`` remembers the harmless notes, so that a later call with it does not repeat them.
    """
    remembered, said = said, set(said or ())  # a call that stops has said nothing
    for name in options.accept:
        if name not in (known := {*schema.file_columns, *schema.features}):
            raise unknown_name("column", name, known, "--accept")
    screening, notes, any_outside = Screening(schema), dict[str, str](), False
    with _Spool() as spool:
        for rows in _read(source, schema, options, keep, cost_inputs, whole, said):
            features, outside = screening.add(rows.features, rows.columns, _place_in(rows.inputs))
            marks = [""] * features.shape[0]
            for row, names in outside.items():
                marks[row], any_outside = "; ".join(names), True
            _gather(notes, rows, is_piece=bool(spool.count) or rows.share_read < 1, said=said)
            # A piece waits with only its new levels, since the known ones may be a million.
            columns = [
                replace(own, levels=own.levels[len(known.levels) :]) if known.levels else own
                for own, known in zip(rows.columns, schema.columns, strict=True)
            ]
            spool.add(replace(rows, features=features, columns=columns, outside=marks))
        findings, odd = screening.verdict(options.accept)
        if findings:
            heading = f"{rows.source}: these rows are unlike the training rows, so none is decided."
            raise stop_for(heading, findings, options)
        if remembered is not None:
            remembered |= said
        for number, rows in enumerate(spool.pieces()):
            shown = (*notes.values(), *odd) if number == 0 else ()
            columns = [
                replace(own, levels=known.levels + own.levels) if known.levels else own
                for own, known in zip(rows.columns, schema.columns, strict=True)
            ]
            marked = rows.outside if any_outside else None
            yield replace(rows, columns=columns, notes=shown, outside=marked)


class _Spool(ExitStack):
    """Holds pieces until the last is read: that one in memory, and the others in a private file."""

    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self._last: list[NewRows] = []

    def add(self, rows: NewRows) -> None:
        try:
            if self.count == 1:
                self._file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            if self._last:
                pickle.dump(self._last.pop(), self._file)
                self._file.flush()
        except OSError as error:
            raise InputError(
                f"{rows.source}: cannot hold its rows in a temporary file ({error.strerror}). Free "
                "some space, or name another folder in TMPDIR."
            ) from None
        self.count, self._last = self.count + 1, [rows]

    def pieces(self) -> Iterator[NewRows]:
        if self.count > 1:
            self._file.seek(0)
        return chain((pickle.load(self._file) for _ in range(self.count - 1)), self._last)


def _place_in(table: Table) -> Callable[[int], str]:
    return lambda row: f"{table.row_word} {table.lines[row]}"


def _gather(notes: dict[str, str], rows: NewRows, is_piece: bool, said: set[str]) -> None:
    """One note of each kind. One with no count or line is on spelling, and is said only once."""
    for note in rows.notes:
        kind = re.sub(r"\(first: .*|(?<= )\d[\d,]*( rows?)?(?=[ :,.])", "", note)
        if kind != note and is_piece:
            lines = rows.inputs.lines
            notes.setdefault(kind, f"lines {lines[0]} to {lines[-1]}: {note}")
        elif note not in said:
            notes.setdefault(kind, note)
        if kind == note:
            said.add(note)


def _read(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    keep: Sequence[str] | None,
    cost_inputs: Sequence[str],
    whole: bool,
    said: set[str],
) -> Iterator[NewRows]:
    if not (hasattr(source, "columns") or isinstance(source, str | Path | Mapping)):
        raise InputError(
            f"give a file, a data frame or a dictionary to predict, not {type(source).__name__}."
        )
    known = {column.name: column for column in schema.cost_inputs}
    others = [name for name in cost_inputs if name not in schema.features]
    more = [known.get(name, Column(name, "numeric")) for name in others]
    wanted = schema.with_columns(more) if more else schema
    entry = catalog.entries().get(source.lower()) if isinstance(source, str) else None
    if entry is not None and not Path(source).is_file():
        gaps = replace(options, missing=(*options.missing, *schema.style.missing))
        tables: Iterable[tuple[Table, float]] = [
            (with_options(read_entry(entry, others), gaps), 1.0)
        ]
    else:
        source = located(source if isinstance(source, str | Path) else NamedFrame(source))
        verbatim = (*schema.identifiers, *others) if keep is None else tuple(keep)
        spelt = wanted if verbatim == wanted.identifiers else replace(wanted, identifiers=verbatim)
        if whole or isinstance(source, NamedFrame):
            tables = [(read_table(source, options, spelt), 1.0)]
        else:
            tables = read_in_pieces(source, options, spelt)
    for table, share in tables:
        rows = conformed(table, wanted, others, said)
        kept = _kept(table, schema, keep)
        positions = [rows.positions[name] for name in schema.features]
        features = rows.values[:, positions] if others else rows.values
        columns, notes = [rows.columns[p] for p in positions], tuple(dict.fromkeys(table.notes))
        inputs = rows.only(cost_inputs, rows.in_training)
        yield NewRows(table.path, features, columns, kept, notes, inputs, share)


def _kept(table: Table, schema: Schema, keep: Sequence[str] | None) -> dict[str, list[str]]:
    names = table.names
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
    return {name: table.as_text(name) for name in keep}
