"""A data frame from Python, or from a Parquet file, as a typed table."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Array
from cscbench.data import limits
from cscbench.data.schema import Schema
from cscbench.data.table import ClassType, Style, Table, first_repeat, number_name
from cscbench.data.tabular.column_names import name_columns, named_columns
from cscbench.data.tabular.column_types import ColumnReader
from cscbench.data.tabular.plain_row import read_plain_row
from cscbench.data.tabular.raw_column import RawColumn, spelt
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

_GAPS_TO_PANDAS = {"NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan", "<NA>"}


def read_rows(
    rows: Any, path: str, options: ReadOptions, style: Style, schema: Schema | None
) -> Table:
    """A frame, or one new row as a dictionary."""
    if schema is not None and options == ReadOptions(missing=schema.style.missing):
        row = rows if isinstance(rows, Mapping) else _only_row(rows)
        if row and (table := read_plain_row(row, path, style, schema)):
            return table
    frame = _as_frame(rows) if isinstance(rows, Mapping) else rows
    return read_frame(frame, path, options, style, schema)


def _only_row(frame: pd.DataFrame) -> dict[Any, Any] | None:
    if len(frame) != 1:
        return None
    row = dict(zip(frame.columns.tolist(), frame.to_numpy(object)[0].tolist(), strict=True))
    return row if len(row) == frame.shape[1] else None


def _as_frame(row: Mapping[Any, Any]) -> pd.DataFrame:
    for name, value in row.items():
        if pd.api.types.is_list_like(value):
            raise InputError(
                f"a dictionary is one row, and its {name!r} has several values. For several rows, "
                "give a data frame."
            )
    return pd.DataFrame([row])


def read_frame(
    frame: pd.DataFrame, path: str, options: ReadOptions, style: Style, schema: Schema | None
) -> Table:
    """Its text is read as in a CSV file. Its index is a column only if that is asked for."""
    frame = with_index(frame, {*named_columns(options), *(schema.features if schema else ())})
    names = [spelt(name) for name in frame.columns]
    if frame.empty:
        raise InputError(f"{path} is empty.")
    if (repeat := first_repeat(names)) is not None:
        raise InputError(f"{path} has two columns named {repeat!r}. Rename one.")
    limits.check(frame.size, limits.CELLS, "cells", path, "Use fewer rows.")
    index = pd.RangeIndex(len(frame), name="row")
    columns = [
        RawColumn(names[position], position, _of_one_kind(cells), index, path)
        for position, (_, cells) in enumerate(frame.items())
    ]
    notes: list[str] = []
    if schema is None or not schema.style.has_header:
        columns = name_columns(columns, True, len(columns), options, schema, notes)
    if schema is not None and schema.style.separator:
        _refuse_lost_levels([c for c in columns if c.name not in options.accept], schema)
    reader = ColumnReader(columns, options, style, schema)
    table = reader.table(columns, notes)
    if target := next((c for c in columns if c.name == reader.class_column), None):
        table.style = replace(table.style, class_type=_class_type(target))
        if getattr(target.cells.dtype, "ordered", False):
            table.class_order = tuple(map(spelt, target.cells.cat.categories.tolist()))
    return table


def as_given(names: Array, class_type: ClassType) -> Any:
    """Predictions as the target had them. An action that is no class keeps its name."""
    values = class_type["values"]
    given = [values.get(name, name) for name in names]
    dtype = class_type["dtype"] if values.keys() >= set(names) else "object"
    if dtype == "object":
        return pd.Series(given, dtype=object)  # an array of text would be taken as strings
    if dtype == "category":
        dtype = pd.CategoricalDtype(class_type["categories"], class_type["ordered"])
    return pd.array(given, dtype)


def with_index(frame: pd.DataFrame, wanted: Collection[str | None]) -> pd.DataFrame:
    """With the ``wanted`` levels of its index as its first columns."""
    names = [name for name in frame.index.names if name is not None and name not in frame]
    levels = [name for name in names if spelt(name) in wanted]
    return frame.reset_index(levels) if levels else frame


def _class_type(column: RawColumn) -> ClassType | None:
    dtype, values = column.cells.dtype, column.values[1]
    categories = dtype.categories.tolist() if isinstance(dtype, pd.CategoricalDtype) else []
    if len(values) > limits.CLASSES or not all(
        isinstance(value, str | int | float) for value in (*values, *categories)
    ):
        return None
    by_name = {spelt(value): value for value in values}
    # Text such as 1.0 gives the class 1.
    by_name = {_as_class(name): value for name, value in by_name.items()} | by_name
    is_ordered = bool(getattr(dtype, "ordered", False))
    return {"dtype": dtype.name, "values": by_name, "categories": categories, "ordered": is_ordered}


def _as_class(name: str) -> str:
    try:
        return number_name(float(name))
    except ValueError:
        return name


def _of_one_kind(cells: pd.Series) -> pd.Series:
    """Python objects as a type of pandas where they share one, and otherwise as text."""
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    if cells.dtype.kind != "O" or isinstance(cells.dtype, pd.CategoricalDtype | pd.StringDtype):
        return cells
    cells = cells.astype(object)
    kind = pd.api.types.infer_dtype(cells)
    if kind in ("time", "timedelta"):
        return pd.to_timedelta(cells.map(_as_duration, na_action="ignore"))
    if kind in ("floating", "mixed-integer-float", "decimal"):
        return pd.to_numeric(cells).astype(float)
    if kind in ("string", "integer", "boolean"):
        return cells
    return cells.map(_as_text, na_action="ignore")


def _as_duration(value: time | timedelta) -> Any:
    return value.replace(tzinfo=None).isoformat() if isinstance(value, time) else value


def _as_text(value: object) -> str:
    """A list keeps its order, since it may be a vector of 0 and 1."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=spelt)
    elif isinstance(value, np.ndarray):
        value = np.ravel(value).tolist()
    if not isinstance(value, list | tuple):
        return spelt(value)
    return "[" + ", ".join(repr(spelt(v)) if isinstance(v, str) else spelt(v) for v in value) + "]"


def _refuse_lost_levels(columns: list[RawColumn], schema: Schema) -> None:
    for column in columns:
        known = schema.features.get(column.name)
        lost = _GAPS_TO_PANDAS.intersection(known.levels if known else ())
        if lost and "" in column.distinct and lost.isdisjoint(column.distinct):
            raise InputError(
                f"{column.where('')}: it is missing, but pandas reads the model's category "
                f"{listed(sorted(lost))} as missing. Read the rows with keep_default_na=False, or "
                f"give their file. If these cells are missing, pass accept={column.name!r}."
            )
