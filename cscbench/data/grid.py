"""A small CSV, TSV or xlsx file as text fields, for readers that work out its layout themselves."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from cscbench.data import limits
from cscbench.data.tabular.delimited import Delimited, Row
from cscbench.data.tabular.field_numbers import Convention, is_number
from cscbench.data.tabular.sheets import is_workbook, sheet_rows
from cscbench.data.text import decode, read_bytes
from cscbench.errors import InputError
from cscbench.options import ReadOptions


@dataclass(frozen=True)
class Grid:
    """Stripped fields by line, without empty rows or empty outer columns. Rows may be ragged."""

    path: str
    rows: list[Row]
    separator: str | None  # None for a worksheet
    decimal: str | None = None  # for a field that the file leaves ambiguous

    def number(self, text: str) -> float | None:
        """A field's value under the file's decimal mark, or None if it is no number.

        Infinity is a number, for the caller to refuse. An ambiguous field raises InputError.
        """
        convention = self._convention
        try:
            return convention.number(text.strip())
        except InputError:
            if self.decimal is None:
                raise
            return Convention.given(self.decimal, self.path).number(text.strip())

    @cached_property
    def _convention(self) -> Convention:
        # The table's first row and column may hold class names, such as 1.1, which say nothing
        # about the numbers. They count only in a table that has no names.
        usual = self.separator != ";"
        filled = [list(filter(None, fields)) for _, fields in self.rows]
        widest = max(map(len, filled), default=0)
        table = [fields for fields in filled if len(fields) >= max(2, widest - 1)]
        nameless = all(len(fields) == widest and is_number(fields[0]) for fields in table)
        numbers = table if nameless else [fields[1:] for fields in table[1:]]
        return Convention.of((field.rstrip("% ") for field in chain(*numbers)), self.path, usual)


def read_grid(path: str | Path, decimal: str | None = None) -> Grid:
    content = read_bytes(Path(path), limits.SMALL_FILE_BYTES)
    if is_workbook(content):
        found = sheet_rows(content, str(path), ReadOptions(), 4 * limits.SMALL_FILE_BYTES, [])
        separator = None
    else:
        text = Delimited([decode(content, path, [])], str(path), [])
        found, separator = list(text.rows()), text.separator
    rows = [(number, [field.strip() for field in fields]) for number, fields in found]
    used = {index for _, fields in rows for index, field in enumerate(fields) if field}
    span = slice(min(used, default=0), max(used, default=0) + 1)
    return Grid(str(path), [(number, fields[span]) for number, fields in rows], separator, decimal)
