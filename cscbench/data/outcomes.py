"""Test rows with their answers, which are in the same file or have arrived in another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from cscbench.arrays import Ints
from cscbench.data.conforming import conformed, respellings
from cscbench.data.dataset import NamedFrame
from cscbench.data.files import read_table
from cscbench.data.keys import matching_rows
from cscbench.data.schema import Schema
from cscbench.data.table import Column, Table, counted
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions


@dataclass(frozen=True)
class Outcomes:
    source: Path | NamedFrame
    key: str

    @classmethod
    def of(cls, source: str | Path | NamedFrame | None, key: str | None) -> "Outcomes | None":
        if source is None:
            return None
        if key is None:
            raise InputError("--outcomes needs --key, the column that names a row in both files.")
        return cls(Path(source).expanduser() if isinstance(source, str) else source, key)


def with_key(options: ReadOptions, key: str | None) -> ReadOptions:
    """So that the key is read as it is written, and is no feature."""
    if key is None or key in options.drop:
        return options
    return replace(options, drop=(*options.drop, key))


def with_outcomes(
    table: Table, outcomes: Outcomes, options: ReadOptions, schema: Schema, answers: Sequence[str]
) -> Table:
    """``table`` with the ``answers`` of ``schema``, which are missing where a row has none yet."""
    key, wanted = outcomes.key, [schema.features[name] for name in answers]
    if key in answers:
        raise InputError(f"--key {key} is the outcome. Name the column that tells the rows apart.")
    later = _read(outcomes, options, schema, wanted)
    rows = matching_rows(table, later, key)
    used = np.zeros(len(later), dtype=bool)
    used[rows[rows >= 0]] = True
    if not used.all():
        later.notes.append(f"Left out {counted(int((~used).sum()), 'row')} of other keys.")
    later = conformed(later, replace(schema, columns=tuple(wanted)), answers)
    known = later.only(answers, np.ones(len(later), dtype=bool))
    fields = np.where(rows[:, None] < 0, np.nan, known.values[rows])
    _check_they_agree(table, later, rows, schema, answers)

    kept = [column for column in table.columns if column.name not in answers]
    parts = [table.under(kept, {}) if kept else np.empty((len(table), 0)), fields]
    is_sparse = sparse.issparse(parts[0])
    values = sparse.hstack(parts, format="csr") if is_sparse else np.hstack(parts)
    table.notes.extend(f"{later.path}: {note}" for note in later.notes)
    style = replace(table.style, units={**table.style.units, **later.style.units})
    return replace(table, columns=[*kept, *known.columns], values=values, style=style)


def _read(outcomes: Outcomes, options: ReadOptions, schema: Schema, wanted: list[Column]) -> Table:
    """The flags for a file's layout are the data's, and this file has a layout of its own."""
    options = replace(options, separator=None, header=None, sheet=None)
    options = with_key(options, key := outcomes.key)
    style = replace(schema.style, has_header=True, separator=None)

    def read(spelt: Mapping[str, str]) -> Table:
        """``spelt`` has the file's own names for some columns."""
        columns = [Column(key, "nominal"), *wanted]
        columns = [replace(c, name=spelt.get(c.name, c.name)) for c in columns]
        names = tuple(column.name for column in columns)
        own = Schema(tuple(columns), {}, names[:1], names, (), style)
        table = read_table(outcomes.source, options, own)
        ours = {theirs: name for name, theirs in spelt.items()}
        table.notes.extend(f"Read {theirs!r} as {name!r}." for theirs, name in ours.items())
        return table.renamed(ours)

    table, names = read({}), [key, *(column.name for column in wanted)]
    found = table.names
    spelt = respellings((name for name in names if name not in found), found)
    others = [name for name in found if name != spelt.get(key, key)]
    if not (lacking := [name for name in names[1:] if spelt.get(name, name) not in found]):
        return read(spelt) if spelt else table
    if len(others) == len(wanted) == 1 and wanted[0].type == "nominal":
        only = read(spelt | {lacking[0]: others[0]})
        classes, values = wanted[0].levels, set(only.as_text(lacking[0]))
        if not classes or values.intersection(classes) or respellings(values, classes):
            return only
    raise InputError(
        f"{table.path} lacks the outcome {listed(lacking)}. It has {listed(found)}: name the "
        "outcome as in the training data."
    )


def _check_they_agree(
    table: Table, later: Table, rows: Ints, schema: Schema, answers: Sequence[str]
) -> None:
    """The data may have the outcome's column too, empty or filled in."""
    for name in filter(table.positions.__contains__, answers):
        only = replace(schema, columns=(schema.features[name],))
        own, theirs = (
            replace(one, verbatim={}).as_text(name)
            for one in (conformed(table, only, answers), later)
        )
        for row, given in enumerate(own):
            if given and given != (theirs[rows[row]] if rows[row] >= 0 else ""):
                raise InputError(
                    f"{table.where(row)}: {name!r} is {given!r} here, but not in {later.path}. "
                    "Keep the outcomes in one of the files."
                )
