"""Delimited text or a worksheet as a typed table.

A sample settles the layout and which columns hold plain numbers. pandas then reads all rows in one
pass. Only a column in which it finds something else is read again, as text.
"""

import csv
import io
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from cscbench.data import limits
from cscbench.data.dataset import ReadOptions
from cscbench.data.schema import Schema
from cscbench.data.table import Style, Table
from cscbench.data.tabular.column_names import name_columns
from cscbench.data.tabular.column_types import ColumnReader
from cscbench.data.tabular.data_rows import RowFilter, first_rows
from cscbench.data.tabular.delimited import Delimited, Row
from cscbench.data.tabular.field_numbers import is_number
from cscbench.data.tabular.known_layout import layout_like
from cscbench.data.tabular.layout import find_layout, reach
from cscbench.data.tabular.raw_column import RawColumn, spelt
from cscbench.data.tabular.regular_lines import Block, RegularLines
from cscbench.data.text import parse_block
from cscbench.errors import InputError, listed

FEW_ROWS = 300  # fewer are read as text at once
BATCH_SIZE = 8 * limits.MIB
_SAMPLED_CELLS = 10_000
_MARKS = {"point": ".", "comma": ",", None: "\x01"}  # if it is unknown, only whole numbers parse


def read_rows(
    source: Delimited | list[Row],
    path: str,
    options: ReadOptions,
    style: Style,
    notes: list[str],
    schema: Schema | None,
) -> Table:
    """With a ``schema``, these are new rows, and only its columns are typed."""
    rows = source.rows if isinstance(source, Delimited) else lambda regular=None: iter(source)
    sieve = RowFilter(first_rows(rows()), schema.levels if schema else (), path)
    head = first_rows(row for row in rows() if not sieve.is_decoration(row[1]))
    sample = [(line, [field.strip() for field in fields]) for line, fields in head]
    if not sample:
        raise InputError(f"{path}: the file is empty.")
    find = partial(layout_like, schema) if schema else find_layout
    layout = find(sample, path, options, notes, style.separator)
    if not (body := head[layout.first_row :]):
        raise InputError(f"{path}: there is a header, but no rows.")
    first_line, row_width = body[0][0], len(body[0][1])
    names = layout.names or [""] * max(reach(row) for _, row in body if len(row) == row_width)
    style = replace(style, has_header=layout.names is not None)
    regular = RegularLines(first_line, names, style.separator or ",")

    def read(**how: Any) -> list[RawColumn]:
        data = sieve.data(rows(regular), first_line, names, notes)
        mark = style.separator if style.separator and style.separator.isascii() else "\t"
        return _parsed(_batches(data, len(names), mark), names, path, mark, **how)

    def reader_of(columns: list[RawColumn], notes: list[str]) -> ColumnReader:
        named = name_columns(columns, style.has_header, row_width, options, schema, notes)
        return ColumnReader(named, options, style, schema)

    if next(islice(rows(), min(len(head) + 1, FEW_ROWS), None), None) is None:
        columns = _as_text(sieve.data(rows(), first_line, names, notes), names, path)
    else:
        some = body[: max(20, _SAMPLED_CELLS // len(names))]
        columns = []
        with suppress(InputError):  # reading all as text shows whether it is a fault, and where
            sampled = _as_text(sieve.data(some, first_line, names, []), names, path)
            columns = _quickly(sampled, read, reader_of)
    if not (columns := columns or read()):
        raise InputError(f"{path}: there is a header, but no rows.")
    if padded := sorted({name for column in columns for name in _padded_in_several_ways(column)}):
        notes.append(
            f"{listed(padded)}: written with and without blanks around it, and read as one name. "
            "Rename one if they differ."
        )
    return reader_of(columns, notes).table(notes, has_times=style.separator is None)


def _quickly(
    sample: list[RawColumn],
    read: Callable[..., list[RawColumn]],
    reader_of: Callable[[list[RawColumn], list[str]], ColumnReader],
) -> list[RawColumn]:
    """All the rows, with plain numbers parsed, unless they show that the sample misled."""
    if not sample:
        return []
    guess = reader_of(sample, [])
    plain = {column.position: gaps for column, gaps in guess.plain_columns().items()}
    columns = read(plain=plain, decimal=guess.decimal)
    for position in plain:
        columns[position].sample = sample[position].distinct
    if unparsed := [position for position in plain if not guess.is_parsed(columns[position])]:
        for column in read(only=unparsed):
            columns[column.position] = column
    if not all(column.name for column in columns):  # naming them depends on every row
        renamed = [copy(column) for column in columns]
        reader_of(renamed, [])
        return columns if [c.name for c in renamed] == [c.name for c in sample] else []
    return columns


def _as_text(rows: Iterable[Any], names: list[str], path: str) -> list[RawColumn]:
    by_line = dict(rows)
    cells, index = np.array(list(by_line.values()), object).T, pd.Index(by_line, name="line")
    return [RawColumn(spelt(names[i]), i, column, index, path) for i, column in enumerate(cells)]


def _batches(rows: Iterable[Any], width: int, separator: str) -> Iterator[Block]:
    """Rows that needed care are written again, in a form that pandas cannot misread."""
    size = BATCH_SIZE * (1 + width // 200)  # pandas spends time on each column of each batch
    lines, content, is_padded = array("q"), io.BytesIO(), False
    text = io.TextIOWrapper(content, "utf-8", newline="", write_through=True)
    writer = csv.writer(text, "unix", delimiter=separator)
    for row in rows:
        if isinstance(row, Block):
            lines.extend(row.lines)
            content.write(row.content)
            is_padded |= row.is_padded
        else:
            lines.append(row[0])
            writer.writerow(row[1])
        if content.tell() > size:
            yield Block(lines, content.getvalue(), is_padded)
            lines, is_padded = array("q"), False
            content.truncate(content.seek(0))
    if lines:
        yield Block(lines, content.getvalue(), is_padded)


def _parsed(
    blocks: Iterable[Block],
    names: list[str],
    path: str,
    separator: str,
    plain: Mapping[int, list[str]] | None = None,
    decimal: str | None = None,
    only: list[int] | None = None,
) -> list[RawColumn]:
    """``plain`` columns, given with their words for a gap, are left to pandas. Others are text."""
    how: dict[str, Any] = {"names": range(len(names)), "usecols": only, "na_values": plain}
    how |= {"decimal": _MARKS[decimal], "skip_blank_lines": False}
    parts, count, forced = [], 0, dict[int, type]()
    for lines, content, is_padded in blocks:
        count += len(lines) * len(names)
        limits.check(count, limits.CELLS, "cells or more", path, "Use fewer rows.")
        parse = partial(parse_block, content, sep=separator, skipinitialspace=is_padded, **how)
        part = parse(dtype=forced or None)
        # pandas is much quicker at text that it finds by itself, so it is told only where it errs.
        first = part.iloc[0].drop(list(plain or ()))
        if misread := [position for position, cell in first.items() if not isinstance(cell, str)]:
            forced |= dict.fromkeys(misread, str)
            part = parse(dtype=forced)
        parts.append(part.set_axis(pd.Index(np.asarray(lines), name="line")))
    frame = pd.concat(parts) if parts else pd.DataFrame()
    return [
        RawColumn(spelt(names[position]), position, cells.values, frame.index, path)
        for position, cells in frame.items()
    ]


def _padded_in_several_ways(column: RawColumn) -> list[str]:
    if not column.is_text or len(column.distinct) == len(written := column.values[1]):
        return []
    counts = Counter(str(field).strip() for field in written)
    return [name for name, n in counts.items() if n > 1 and name.strip("?") and not is_number(name)]
