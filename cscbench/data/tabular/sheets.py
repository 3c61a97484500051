"""An xlsx worksheet as rows of cells, written as a CSV export would write them."""

import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any

from cscbench.data import limits
from cscbench.data.table import number_name
from cscbench.data.tabular.delimited import Row
from cscbench.data.tabular.field_numbers import mark_of, split_unit
from cscbench.errors import InputError, listed, unknown_name
from cscbench.options import ReadOptions

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_ROW = 1_048_576  # Excel's own limit
_COULD_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheet_rows(
    content: bytes, path: str, options: ReadOptions, limit: int, notes: list[str]
) -> list[Row]:
    """The rows that are not empty, all of one length."""
    if content.startswith(_OLD_EXCEL):
        raise InputError(
            f"{path}: an old or password-protected Excel file. Save it as plain xlsx or CSV."
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles that it cannot keep
            rows = _read(content, path, options, limit, notes)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(
            f"{path}: not a readable xlsx workbook ({error}). Save it as xlsx or CSV; "
            "if it is a zip archive, unpack it."
        ) from None
    width = max((len(cells) for _, cells in rows), default=0)
    _check_cells(width * len(rows), path)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def _read(
    content: bytes, path: str, options: ReadOptions, limit: int, notes: list[str]
) -> list[Row]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.check(size, limit, "bytes once unpacked", path, "Save the sheet as CSV.")
    book = load_workbook(io.BytesIO(content), read_only=True)
    sheet = _choose_sheet(book.worksheets, path, options.sheet, notes)
    rows = list(_cells(sheet, path))
    if any(_is_formula(value) for _, values in rows for value in values):
        computed = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[sheet.title]
        rows = _with_results(rows, computed, path)
    _fill_merged(rows, sheet, path)
    size = sum(len(v) for _, values in rows for v in values if isinstance(v, str))
    limits.check(size, limit, "characters in its cells", path, "Save the sheet as CSV.")
    typed = {_text(v, None, False) for _, values in rows for v in values if isinstance(v, str)}
    pad = not options.decimal and any(mark_of(split_unit(text)[0]) == "comma" for text in typed)
    texts = [(number, [_text(v, options.decimal, pad) for v in values]) for number, values in rows]
    return [(number, cells) for number, cells in texts if any(cells)]


def _choose_sheet(sheets: list[Any], path: str, wanted: str | None, notes: list[str]) -> Any:
    by_title = {sheet.title: sheet for sheet in sheets}
    if wanted is not None:
        if wanted not in by_title:
            raise unknown_name("sheet", wanted, by_title, f"{path}: --sheet")
        return by_title[wanted]
    tables = [
        sheet for sheet in sheets if sheet.sheet_state == "visible" and _is_table(sheet, path)
    ]
    if len(tables) > 1:
        raise InputError(
            f"{path}: the sheets {listed(sheet.title for sheet in tables)} each hold a table. "
            "Keep one, or for a data file choose it with --sheet."
        )
    chosen = (tables or sheets)[0]
    if len(sheets) > 1:
        notes.append(f"Read the sheet {chosen.title!r}; --sheet names another.")
    return chosen


def _is_table(sheet: Any, path: str) -> bool:
    rows = islice(_cells(sheet, path), 100)
    return sum(len(values) - values.count(None) > 1 for _, values in rows) > 1


def _cells(sheet: Any, path: str) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # the stated ones can be too small, which would lose cells
    count = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        limits.check(number, _LAST_ROW, "rows or more", path, "Save the sheet as CSV.")
        _check_cells(count := count + len(values), path)
        filled = [index for index, value in enumerate(values) if value is not None]
        if filled:
            yield number, list(values[: filled[-1] + 1])


def _check_cells(count: int, path: str) -> None:
    remedy = "Clear stray cells far from the table, or save the sheet as CSV."
    limits.check(count, limits.SHEET_CELLS, "cells or more", path, remedy)


def _is_formula(value: object) -> bool:
    is_array_formula = type(value).__name__.endswith("Formula")
    return is_array_formula or (isinstance(value, str) and value.startswith("="))


def _with_results(rows: list[Any], computed: Any, path: str) -> list[Any]:
    """Replace formulas with the results that the spreadsheet program saved beside them."""
    computed.reset_dimensions()
    by_number = dict(rows)
    for number, results in enumerate(computed.iter_rows(), start=1):
        values = by_number.get(number, [])
        for index, (value, result) in enumerate(zip(values, results, strict=False)):
            if _is_formula(value) and result.value is None and result.data_type == "n":
                raise InputError(
                    f"{path}, cell {result.coordinate}: a formula with no saved result. "
                    "Open the workbook in a spreadsheet program and save it."
                )
            values[index] = result.value
    return rows


def _fill_merged(rows: list[Any], sheet: Any, path: str) -> None:
    """A cell that is merged with those below it holds for each of their rows."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:  # a read-only sheet has no other way to its merged cells
        areas = re.findall(rb'mergeCell ref="(\w+:\w+)"', source.read())
    by_number, count = dict(rows), 0
    for left, top, _, bottom in (range_boundaries(area.decode()) for area in areas):
        _check_cells(count := count + left * (bottom - top), path)
        if len(first := by_number.get(top, [])) >= left:
            for values in filter(None, map(by_number.get, range(top + 1, bottom + 1))):
                values += [None] * (left - len(values))
                values[left - 1] = first[left - 1]


def _text(value: object, decimal: str | None, pad: bool) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = number_name(value)
        # Beside text with decimal commas, a fourth decimal keeps 1.234 from being read as 1234.
        text += "0" if pad and _COULD_BE_THOUSANDS.fullmatch(text) else ""
        return text.replace(".", ",") if decimal == "comma" else text
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()
