"""Delimited text or a worksheet as a typed table, whole or in pieces.

The first rows settle the layout, the columns' names, and which columns hold plain numbers. pandas
then reads the rows. A column in which it finds other than numbers is read again, as text.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import tee

import numpy as np
import pandas as pd

from cscbench.data import limits
from cscbench.data.schema import Schema
from cscbench.data.table import Style, Table
from cscbench.data.tabular.column_names import name_columns
from cscbench.data.tabular.column_types import ColumnReader
from cscbench.data.tabular.data_rows import RowFilter
from cscbench.data.tabular.delimited import Row, RowBatch
from cscbench.data.tabular.field_numbers import is_number
from cscbench.data.tabular.layout import Decorations, find_layout, first_rows
from cscbench.data.tabular.raw_column import RawColumn, spelt
from cscbench.data.text import parse_block
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

_SAMPLED_CELLS = 10_000
_MARKS = {"point": ".", "comma": ",", None: "\x01"}  # if it is unknown, only whole numbers parse


class TableReader:
    """It iterates ``blocks`` several times. With a ``schema``, they hold new rows."""

    def __init__(
        self,
        blocks: Iterable[RowBatch],
        path: str,
        options: ReadOptions,
        style: Style,
        notes: list[str],
        schema: Schema | None,
    ):
        self._blocks, self._path, self._notes = blocks, path, notes
        levels = schema.levels if schema else ()
        rows, again = tee(row for block in blocks for row in block.rows())
        decorations = Decorations(first_rows(rows), levels)
        head = first_rows(row for row in again if not decorations.include(row[1]))
        layout = find_layout(head, path, options, notes, style.separator, schema)
        self._width, self._filter = len(layout.names), RowFilter(layout, decorations, levels, path)

        sample = self._sample(layout.body, layout.names)
        has_header, row_width = bool(layout.header), len(layout.body[0][1])
        named = name_columns(sample, has_header, row_width, options, schema, notes)
        self._names = {column.position: column.name for column in named}
        self._margins = {c.position for c in sample if c.position not in self._names and c.is_empty}

        some = [column.head(max(20, _SAMPLED_CELLS // self._width)) for column in named]
        self._types = ColumnReader(some, options, replace(style, has_header=has_header), schema)
        self._plain = self._types.plain_columns(some)

    def whole(self) -> Table:
        return self._table(self._columns(None))

    def pieces(self) -> Iterator[Table]:
        """A table for each block. Together they are the whole one."""
        for block in self._data():
            if self._types.is_settled:  # a late row may show the decimal mark, or a date's order
                break
            self._types.survey(self._columns(block))
        self._filter.take_notes()
        for block in self._data():
            yield self._table(self._columns(block))

    def _data(self) -> Iterator[RowBatch]:
        return self._filter.data(self._blocks)

    def _sample(self, body: list[Row], names: list[str]) -> list[RawColumn]:
        rows = dict(row for block in self._filter.data([RowBatch.of(body)]) for row in block.rows())
        if not rows:
            raise InputError(f"{self._path}: there is a header, but no rows.")
        self._filter.take_notes()
        cells, index = np.array(list(rows.values()), object).T, pd.Index(rows, name="line")
        return [
            RawColumn(spelt(name), i, cells[i], index, self._path) for i, name in enumerate(names)
        ]

    def _columns(self, only: RowBatch | None) -> list[RawColumn]:
        """Of one block, or of all."""
        positions = {*self._names, *self._margins}
        columns = self._parsed([only] if only else self._data(), positions, self._plain)
        if others := {p for p in self._plain if not _are_finite_numbers(columns[p])}:
            columns |= self._parsed([only] if only else self._data(), others, {})
        for position in sorted(self._margins):
            _check_is_empty(columns[position])
        return [columns[position] for position in self._names]

    def _parsed(
        self, blocks: Iterable[RowBatch], positions: set[int], plain: Mapping[int, list[str]]
    ) -> dict[int, RawColumn]:
        """pandas types the ``plain`` columns, given their words for a gap. Others are text."""
        parts, cells = [], 0
        for block in blocks:
            cells += len(block.lines) * self._width
            limits.check(cells, limits.CELLS, "cells or more", self._path, "Use fewer rows.")
            part = parse_block(
                "\n".join(block.texts).encode(),
                sep=block.separator,
                names=range(self._width),
                usecols=positions,
                dtype=dict.fromkeys(positions - plain.keys(), object),
                na_values=plain,
                decimal=_MARKS[self._types.numbers.decimal],
                skipinitialspace=True,
            )
            parts.append(part.set_axis(pd.Index(block.lines, name="line")))
        frame = pd.concat(parts)
        return {
            p: RawColumn(self._names.get(p, ""), p, cells.values, frame.index, self._path)
            for p, cells in frame.items()
        }

    def _table(self, columns: list[RawColumn]) -> Table:
        notes = [*dict.fromkeys(self._notes), *self._filter.take_notes()]
        if padded := sorted({name for c in columns for name in _padded_in_several_ways(c)}):
            notes.append(
                f"{listed(padded)}: written with and without blanks around it, and read as one "
                "name. Rename one if they differ."
            )
        return self._types.table(columns, notes)


def _are_finite_numbers(column: RawColumn) -> bool:
    return not (column.is_text or np.isinf(column.cells).any())


def _check_is_empty(margin: RawColumn) -> None:
    if field := next(filter(None, margin.distinct), ""):
        line = margin.index[margin.fields().index(field)]
        raise InputError(
            f"{margin.path}, line {line}: {field[:40]!r} is in a column that has no name, and is "
            "empty in the first rows. Remove it, name its column, or quote a cell that holds the "
            "separator."
        )


def _padded_in_several_ways(column: RawColumn) -> list[str]:
    if not column.is_text or len(column.distinct) == len(written := column.values[1]):
        return []
    counts = Counter(str(field).strip() for field in written)
    return [name for name, n in counts.items() if n > 1 and name.strip("?") and not is_number(name)]
