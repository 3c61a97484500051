"""Which rows hold data, as against comments, rules, repeated headers and a final total."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import compress, filterfalse

import numpy as np

from cscbench.arrays import Array
from cscbench.data.table import counted
from cscbench.data.tabular.delimited import Row, RowBatch, row_text
from cscbench.data.tabular.field_numbers import is_number, parse, split_unit
from cscbench.data.tabular.header_evidence import is_blank, is_numeric
from cscbench.data.tabular.layout import Decorations, Layout, reach
from cscbench.errors import InputError

_TOTAL = re.compile(r"(?i:(?:grand |sub)?totals?|sum|summe|gesamt) ?:?")


class RowFilter:
    """It judges a row by that row and the layout alone, so pieces of any size give the same."""

    def __init__(
        self, layout: Layout, decorations: Decorations, levels: Collection[str], path: str
    ):
        self._layout, self._decorations = layout, decorations
        self._levels, self._path = levels, path
        self._width = len(layout.names)
        # A short header of numbers, such as pandas' 0, 1, 2, may equal a row of data.
        is_like_data = self._width < 5 and all(map(is_number, layout.header))
        self._header = [] if is_like_data else layout.header[: reach(layout.header)]
        self._skipped: dict[str, set[int]] = {}

    def data(self, blocks: Iterable[RowBatch]) -> Iterator[RowBatch]:
        """Rows of exactly the header's length, in blocks of which none is empty."""
        last = None
        for block in map(self._data_of, blocks):
            if block.texts:
                if last:
                    yield last
                last = block
        if last and self._is_total(int(last.lines[-1]), [f.strip() for f in last.fields(-1)]):
            self._skipped["a total"] = {int(last.lines[-1])}
            last = _only(last, last.lines < last.lines[-1])
        if last and last.texts:
            yield last

    def take_notes(self) -> list[str]:
        """On the lines that were skipped since the last call."""
        notes = []
        for what, lines in self._skipped.items():
            more = f" and {counted(len(lines) - 1, 'other line')}" if len(lines) > 1 else ""
            notes.append(f"Skipped line {min(lines)}{more}, holding {what}.")
        self._skipped = {}
        return notes

    def _data_of(self, block: RowBatch) -> RowBatch:
        looks_odd = map(bool, map(self._odd_start(block.separator).match, block.texts))
        is_data = ~np.fromiter(looks_odd, bool, len(block.texts))
        is_data &= (block.widths == self._width) & (block.lines >= self._layout.first_line)
        texts = list(block.texts)
        for row in filterfalse(block.is_bare, np.flatnonzero(~is_data).tolist()):
            fields = block.fields(row)
            is_data[row] = self._is_data(int(block.lines[row]), fields)
            if is_data[row] and len(fields) != self._width:  # only empty fields come or go
                texts[row] = row_text((fields + [""] * self._width)[: self._width], block.separator)
        return _only(replace(block, texts=texts), is_data)

    def _odd_start(self, separator: str) -> re.Pattern[str]:
        """It fits every row that could be empty, a rule, a comment or the header."""
        gap = rf'[\s"{re.escape(separator)}]'
        names = [re.escape(name).replace('"', '"+') for name in filter(None, self._header)]
        starts = [rf"(?:{gap}|[-=_*+:|])*+\Z", "[#%`]|//", f"{gap}*+".join(names[:3])]
        return re.compile(rf"{gap}*+(?:{'|'.join(filter(None, starts))})")

    def _is_data(self, line: int, fields: list[str]) -> bool:
        cells = [field.strip() for field in fields[: reach(fields)]]
        needed = reach(self._layout.names) or self._width
        is_ragged = len(fields) < needed or len(cells) > self._width
        if cells and self._decorations.include(fields):
            what = "a comment or a rule"
        elif not cells or line < self._layout.first_line:
            return False
        elif cells == self._header:
            what = "the header again"
        elif not is_ragged:
            return True
        elif cells[0].startswith("#") and not self._layout.starts_with_hash:
            what = "a comment"
        else:
            raise self._wrong_width(line, fields, needed)
        self._skipped.setdefault(what, set()).add(line)
        return False

    def _is_total(self, line: int, fields: list[str]) -> bool:
        """A merchant may be called Total, so the row must also differ from the first rows."""
        place, word = next((i, field) for i, field in enumerate(fields) if field)
        if not _TOTAL.fullmatch(word) or word in self._levels:
            return False
        above = [row for row in self._layout.body if row[0] < line]
        if word in (column := _column(above, place)) or not column:
            return False
        if all(is_numeric(field) for field in column if not is_blank(field)):
            return True
        others = [(f, _column(above, i)) for i, f in enumerate(fields) if i != place]
        return any(_is_no_value(field, column) for field, column in others)

    def _wrong_width(self, line: int, fields: list[str], width: int) -> InputError:
        count, remedy = len(fields), "Keep the separators around an empty cell"
        if count >= width:
            count, remedy = (
                reach(fields),
                "Quote a cell that holds the separator or a decimal comma",
            )
        return InputError(
            f"{self._path}, line {line}: {counted(count, 'cell')}, but the table has {width} "
            f"columns. {remedy}, remove a line that is not data, or check --separator and --header."
        )


def _only(block: RowBatch, is_kept: Array) -> RowBatch:
    texts = list(compress(block.texts, is_kept.tolist()))
    return RowBatch(block.lines[is_kept], texts, block.widths[is_kept], block.separator)


def _column(rows: list[Row], position: int) -> list[str]:
    return [fields[position] for _, fields in rows if position < len(fields)]


def _is_no_value(field: str, column: list[str]) -> bool:
    """It is empty under a full column, or it is as large as the column's sum."""
    if not field:
        return all(column)
    for mark in ("point", "comma"):
        total, *numbers = (parse(split_unit(text)[0], mark) for text in (field, *column))
        parts = [number for number in numbers if number]
        if total is not None and len(parts) > max(1, sum(map(bool, column)) / 2):
            is_sum = np.isclose(total, sum(parts), rtol=1e-3)
            return bool(is_sum or (min(parts) > 0 and total > sum(parts)))
    return False
