"""The quick way to read one new row of plain values. ``frames.py`` reads all the others."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from cscbench.data.schema import Schema
from cscbench.data.table import CODED, Column, Style, Table
from cscbench.data.tabular.field_numbers import SHEET_ERRORS, numbers_among
from cscbench.data.tabular.raw_column import spelt

_NUMBERS = (int, float, np.int64, np.float64)
_PLAIN = (*_NUMBERS, str, bool, type(None))


def read_plain_row(row: Mapping[Any, Any], path: str, style: Style, schema: Schema) -> Table | None:
    """None unless the general reader would surely take each value as it is."""
    if not (
        schema.style.has_header
        and all(type(name) is str and name == spelt(name) for name in row)
        and all(type(value) in _PLAIN for value in row.values())
        and schema.features.keys() <= row.keys()
    ):
        return None
    gap_words, gap_numbers = (
        {"", "?", *schema.style.missing},
        numbers_among(schema.style.missing, None),
    )
    columns, fields = [], []
    for column in schema.columns:
        value = row[column.name]
        if column.type == "numeric" and _is_missing(value):
            field = math.nan
        elif column.type == "numeric" and type(value) in _NUMBERS and abs(value) < 2**63:
            field = float(value)
            if field in gap_numbers:
                return None
        elif column.type in CODED and not gap_numbers:
            text = _as_text(value)
            if text in gap_words or text.casefold() in SHEET_ERRORS:
                return None
            if text not in column.levels:
                column = Column(column.name, "nominal", (text,))
            field = column.levels.index(text)
        else:
            return None
        columns.append(column)
        fields.append(field)
    verbatim = {name: partial(_as_fields, value) for name, value in row.items()}
    values, lines = np.array([fields], float), np.arange(1)
    return Table(path, columns, values, lines, [], "row", style=style, verbatim=verbatim)


def _is_missing(value: Any) -> bool:
    return value is None or value != value


def _as_text(value: Any) -> str:
    return "" if _is_missing(value) else spelt(value)


def _as_fields(value: Any) -> list[str]:
    return [_as_text(value)]
