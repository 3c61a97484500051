"""New rows as the training data had them: the same columns, types, units and level codes."""

import math
import re
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from cscbench.arrays import Floats
from cscbench.data import limits
from cscbench.data.dates import duration
from cscbench.data.names import bare_name
from cscbench.data.profiles import Profile
from cscbench.data.schema import Schema
from cscbench.data.table import CODED, Column, Table, counted, recode
from cscbench.data.tabular.field_numbers import parse
from cscbench.data.targets import ABSENT, PRESENT
from cscbench.errors import InputError, listed

_KNOWN_LEVELS = WeakKeyDictionary[Schema, dict[str, "_Levels"]]()


def conformed(
    table: Table, schema: Schema, answers: Collection[str] = (), said: set[str] | None = None
) -> Table:
    """With just the schema's columns, whose levels come before any new ones.

    ``answers`` are those that are no features. A column whose spelling is mended gets a note,
    unless it is among those ``said`` already, which it then joins.
    """
    said = set() if said is None else said
    _check_columns(table, schema, answers)
    _check_units(table, schema, said)
    columns, converted = list(schema.columns), {}
    for position, column in enumerate(schema.columns):
        if (own := table.positions.get(column.name)) is None:
            continue
        found = table.columns[own]
        if column.type in CODED and found.type != "date":
            if found != column or column.name in schema.unused_levels:
                columns[position], converted[position] = _as_levels(table, column, schema, said)
        elif column.type == "numeric" and found.type in CODED:
            converted[position] = _as_numbers(table, found)
        elif column.type != found.type:
            raise InputError(
                f"{table.path}: the column {column.name!r} is {found.type}, but the model learned "
                f"it as {column.type}. Declare it as in the training file."
            )
    return replace(table, columns=columns, values=table.under(columns, converted))


def joined(first: Table, second: Table) -> Table:
    """The conformed rows of ``second`` as test rows, sparse or dense as those of ``first`` are."""
    by_name = {column.name: column for column in first.columns + second.columns}
    columns = list(by_name.values())
    top, rows = first.under(columns, {}), second.under(columns, {})
    if sparse.issparse(top):
        values = sparse.vstack([top, sparse.csr_array(rows)], format="csr")
    else:
        cells = (len(first) + len(second)) * len(columns)
        limits.check(cells, limits.CELLS, "cells with the test file", first.path, "Use fewer rows.")
        values = np.vstack([top, rows.toarray() if sparse.issparse(rows) else rows])
    weights = None
    if first.weights is not None or second.weights is not None:
        parts = [np.ones(len(t)) if t.weights is None else t.weights for t in (first, second)]
        weights = np.concatenate(parts)
    return replace(
        first,
        columns=columns,
        values=values,
        lines=np.concatenate([first.lines, second.lines]),
        notes=first.notes + [f"{second.path}: {note}" for note in second.notes],
        weights=weights,
        labels=first.labels + tuple(name for name in by_name if name not in first.positions),
        test=second,
    )


def _check_columns(table: Table, schema: Schema, answers: Collection[str]) -> None:
    lacking = [name for name in schema.features if name not in table.positions]
    if table.open_ended:  # its unmentioned features and labels are zeros
        zeros = {name for name in answers if table.labels and parse(name, "point") is not None}
        lacking = [
            name for name in lacking if not re.fullmatch(r"x\d+", name) and name not in zeros
        ]
        if extra := len(table.positions.keys() - {*schema.file_columns, *table.labels}):
            table.notes.append(f"Left out {counted(extra, 'feature')} that training did not have.")
    if lacking:
        spare = [n for n in table.verbatim or table.positions if n not in schema.file_columns]
        folded = {name.casefold(): name for name in spare}
        near = get_close_matches(lacking[0].casefold(), folded, n=1)
        hint = f" If {folded[near[0]]!r} is {lacking[0]!r}, rename it." if near else ""
        raise InputError(
            f"{table.path}: it lacks the column{'s' * (len(lacking) > 1)} {listed(lacking)}, which "
            f"the model needs.{hint} Columns are matched by name, and a cell may be empty."
        )


def _check_units(table: Table, schema: Schema, said: set[str]) -> None:
    for position, column in enumerate(table.columns):
        unit, usual = table.style.units.get(column.name), schema.style.units.get(column.name)
        if unit != usual and unit and (usual or unit in ("%", "s")):
            raise InputError(
                f"{table.path}: the column {column.name!r} is in {unit}, but the model learned it "
                f"{f'in {usual}' if usual else 'as plain numbers'}. Convert it."
            )
        if usual != "%" or unit or np.isnan(sizes := np.abs(table.fields(position))).all():
            continue
        profile = schema.profiles.get(column.name, Profile())
        if np.nanmax(sizes) > max(1, 2 * np.abs(profile.range or 0).max()):
            raise InputError(
                f"{table.path}: the column {column.name!r} has no % signs, but the model learned "
                f"it in %, so {np.nanmax(sizes):g} would be {100 * np.nanmax(sizes):g}%. "
                "Add the signs."
            )
        if column.name not in said:
            said.add(column.name)
            table.notes.append(f"{column.name!r} has no % signs here, so 0.5 is read as 50%.")


def _as_numbers(table: Table, column: Column) -> Floats:
    numbers = [parse(level, "point") for level in column.levels]
    codes = table.fields(table.positions[column.name])
    values = recode(codes, [math.inf if number is None else number for number in numbers])
    if np.isinf(values).any():
        row = int(np.isinf(values).argmax())
        raise InputError(
            f"{table.where(row)}: {column.levels[int(codes[row])][:40]!r} is not a number, and the "
            f"model learned {column.name!r} as numbers. Correct it."
        )
    return values


def _as_levels(
    table: Table, column: Column, schema: Schema, said: set[str]
) -> tuple[Column, Floats]:
    found, fields = table.as_levels(table.positions[column.name])
    known = _KNOWN_LEVELS.setdefault(schema, {})
    if column.name not in known:
        known[column.name] = _Levels(column.levels, schema.unused_levels.get(column.name, ()))
    levels = known[column.name]
    present = (found[int(code)] for code in np.unique(fields[~np.isnan(fields)]))
    respelt = {} if column.type == "words" else levels.respellings(present)
    if respelt and column.name not in said:
        said.add(column.name)
        pairs = [f"{new!r} as {old!r}" for new, old in sorted(respelt.items())]
        table.notes.append(
            f"In {column.name!r}, read {', '.join(pairs[:5])}{' and so on' * (len(pairs) > 5)}."
        )
    found = [respelt.get(level, level) for level in found]
    new = dict.fromkeys(level for level in found if level not in levels.codes)
    codes = ChainMap(
        levels.codes, {name: code for code, name in enumerate(new, len(column.levels))}
    )
    return replace(column, levels=(*column.levels, *new)), recode(
        fields, map(codes.__getitem__, found)
    )


def respellings(new: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    return _Levels(list(known), ()).respellings(new)


class _Levels:
    """The look-ups for one training column. It may have a million levels, so they are made once."""

    def __init__(self, levels: Sequence[str], unused: Collection[str]):
        self.codes = {level: code for code, level in enumerate(levels)}
        self._seen = self.codes.keys() - unused

    def respellings(self, levels: Iterable[str]) -> dict[str, str]:
        """Spreadsheets and data frames turn 01 into 1 or 1.0, and true into TRUE or 1."""
        matches = (
            (level, self._by_essence.get(_essence(level)) or self._by_truth.get(_truth(level)))
            for level in levels
            if level not in self.codes
        )
        return {level: match for level, match in matches if match}

    @cached_property
    def _by_essence(self) -> dict[object, str | None]:
        return _by_key(self._seen, _essence)

    @cached_property
    def _by_truth(self) -> dict[object, str | None]:
        by_truth = _by_key(self._seen, _truth)
        return by_truth if by_truth.keys() == {True, False} else {}


def _by_key(levels: Iterable[str], key: Callable[[str], object]) -> dict[object, str | None]:
    """None for a key that several levels have."""
    found: dict[object, str | None] = {}
    for level in levels:
        own = key(level)
        found[own] = None if own in found else level
    return found


def _essence(level: str) -> object:
    number = parse(level, "point") if len(level) < 16 and "," not in level else None
    if number is None and (seconds := duration(level)) is not None:
        return "seconds", seconds
    return bare_name(level) if number is None else number


def _truth(level: str) -> bool | None:
    return level.casefold() in PRESENT if level.casefold() in PRESENT | ABSENT - {"-1"} else None
