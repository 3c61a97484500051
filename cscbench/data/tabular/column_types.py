"""What the columns of a frame hold: numbers, dates, durations or categories."""

import math
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from cscbench.arrays import Floats
from cscbench.data.dataset import ReadOptions
from cscbench.data.dates import duration
from cscbench.data.label_sets import holds_sets
from cscbench.data.schema import Schema
from cscbench.data.table import Column, ColumnType, Style, Table, in_natural_order, number_name
from cscbench.data.tabular.field_dates import looks_like_date, read_dates
from cscbench.data.tabular.field_numbers import (
    CURRENCY_SIGNS,
    MISSING_WORDS,
    SHEET_ERRORS,
    Convention,
    is_infinite,
    is_number,
    parse,
    split_unit,
    telling_field,
)
from cscbench.data.tabular.raw_column import RawColumn
from cscbench.data.targets import are_classes
from cscbench.errors import InputError, listed

_NOT_PLAIN = re.compile(r"[^0-9eE+\-.,]")
_CODE = re.compile(r"0\d+|\d{16,}")
_WHOLE = re.compile(r"[-+\N{MINUS SIGN}\N{EN DASH}]?\d+([.,]0*)?|-?\d([.,]\d+)?[eE][-+]\d+")
_FEW = 10


class ColumnReader:
    """Types the columns of one table. With a ``schema``, only its own, and as it has them."""

    def __init__(
        self, columns: list[RawColumn], options: ReadOptions, style: Style, schema: Schema | None
    ):
        self._all, self._options, self._style = columns, options, style
        self._usual = schema.style if schema else None
        self._known = schema.features if schema else {}
        self._columns = [column for column in columns if not schema or column.name in self._known]
        self._kept = schema.identifiers if schema else ()
        self._date_formats: dict[str, list[str]] = {}
        self._units: dict[str, str] = {}
        self._blanks = {"", "?", *options.missing}
        numbers = (parse(word, options.decimal or "point") for word in options.missing)
        self._missing_numbers = [number for number in numbers if number is not None]
        self._columns_by_note: dict[str, list[str]] = defaultdict(list)

        aside = {*options.drop, *options.text, options.group}
        self._types: dict[str | None, ColumnType] = dict.fromkeys(
            {*aside, *options.nominal}, "nominal"
        )
        for name in {*options.cost_inputs} & {*options.drop} - {*options.nominal}:
            del self._types[name]  # a formula needs its numbers
        aside |= {options.time, options.policy}
        self._types[options.policy] = "nominal"
        self._types |= {name: column.type for name, column in self._known.items()}
        target = options.target
        if target is None and not (options.labels or options.cost_columns or schema):
            target = next((c.name for c in reversed(columns) if c.name not in aside), None)
        self.class_column = target if options.bins is None else None
        self._convention = self._find_convention(columns[0].path)

    def _find_convention(self, path: str) -> Convention:
        usual, separator = self._usual, self._style.separator
        # Whether 1.234 may be read with a decimal point, if nothing else shows the mark.
        was_comma = usual is not None and usual.decimal == "comma"
        point_is_usual = separator in (None, ",") if was_comma else separator != ";"
        self.decimal = self._options.decimal  # as given, or as the numbers show
        if self.decimal is None:
            numeric = (c for c in self._columns if self._may_be_numeric(c))
            shown = Convention.of(map(_telling_field, numeric), path, point_is_usual)
            self.decimal = shown.decimal
        # The training file's mark holds for the same kind of file. Worksheets have points.
        is_alike = usual is not None and separator and separator == usual.separator
        mark = self.decimal or (usual.decimal if usual and is_alike else None)
        return Convention.given(mark, path) if mark else Convention(path, None, point_is_usual)

    def table(self, notes: list[str], has_times: bool = False) -> Table:
        """``has_times`` is for a worksheet, where 1:30:00 is known to be a time."""
        path, index = self._all[0].path, self._all[0].index
        values, typed = np.empty((len(index), len(self._columns)), order="F"), []
        for position, raw in enumerate(self._columns):
            column, values[:, position] = self._declared(raw) or self._read(raw, has_times)
            typed.append(column)
        notes = notes + [n.replace("{}", listed(c), 1) for n, c in self._columns_by_note.items()]
        mark = self._convention.decimal
        if mark == "comma" and self._options.decimal is None:
            notes.append("The decimal mark is a comma; --decimal names another.")
        style = replace(
            self._style, decimal=mark, date_formats=self._date_formats, units=self._units
        )
        verbatim = {column.name: column.fields for column in self._all if self._usual}
        return Table(
            path, typed, values, index.to_numpy(), notes, index.name, style=style, verbatim=verbatim
        )

    def plain_columns(self) -> dict[RawColumn, list[str]]:
        """Those of a sample that pandas may parse, each with its words for a missing value."""
        plain = {}
        for column in filter(self._may_be_numeric, self._columns):
            gaps = self._blanks | {f for f in column.distinct if f.casefold() in MISSING_WORDS}
            values = [field for field in column.distinct if field not in gaps]
            if values and column.name not in self._kept and self._plain_numbers(values):
                plain[column] = [word for word in gaps if not is_number(word)]
        return plain

    def is_parsed(self, column: RawColumn) -> bool:
        """Whether pandas' numbers can stand, with no need to see how they were written."""
        if column.is_text:
            return False
        is_named_missing = any(number in column.cells for number in self._missing_numbers)
        return not (is_named_missing or np.isinf(column.cells).any())

    def _may_be_numeric(self, column: RawColumn) -> bool:
        is_numeric = self._types.get(column.name, "numeric") == "numeric"
        return is_numeric and column.name != self.class_column and not self._has_sets(column)

    def _has_sets(self, column: RawColumn) -> bool:
        if self._options.labels != (column.name,):
            return False
        known = self._known.get(column.name)
        return holds_sets(known.levels if known else column.distinct)

    def _note(self, column: RawColumn, note: str) -> None:
        self._columns_by_note[note].append(column.name)

    def _declared(self, column: RawColumn) -> tuple[Column, Floats] | None:
        """A column that the frame holds as numbers, dates or durations, and that is wanted so."""
        cells, kind = column.cells, column.cells.dtype.kind
        found: ColumnType = "date" if kind == "M" else "numeric"
        is_wanted = self._types.get(column.name, found) == found
        if column.is_text or column.name == self.class_column or not is_wanted:
            return None
        if kind == "M":
            since = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
            return Column(column.name, found), np.asarray(since.dt.total_seconds(), dtype=float)
        if kind == "m":
            self._units[column.name], cells = "s", cells.dt.total_seconds()
        if np.isinf(numbers := np.asarray(cells, dtype=float)).any():
            return None
        if self._missing_numbers and not self._usual:  # a schema knows its own, by column
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        self._note_gaps(column, {f for f in column.sample if f.casefold() in MISSING_WORDS})
        return self._numeric(column, numbers)

    def _read(self, column: RawColumn, has_times: bool) -> tuple[Column, Floats]:
        wanted, is_class = self._types.get(column.name), column.name == self.class_column
        is_categorical = isinstance(column.cells.dtype, pd.CategoricalDtype)
        is_number_by_role = column.name in (self._options.target, *self._options.cost_columns)
        if wanted not in (None, "numeric", "date") or self._has_sets(column):
            return self._categories(column)
        if not wanted and is_categorical and not (is_class or is_number_by_role):
            return self._categories(column)
        filled = [field for field in column.distinct if field not in self._blanks]
        parsed = None if wanted == "date" else self._plain_numbers(filled)
        if parsed is None:
            missing = MISSING_WORDS - {"none", "-"} if is_class else MISSING_WORDS
            values = [field for field in filled if field.casefold() not in missing]
            if wanted == "date" or (not wanted and not is_class and self._are_dates(values)):
                return Column(column.name, "date"), self._by_row(
                    column, self._dates(column, values)
                )
            parsed = None if is_class else self._durations(column, values, has_times)
        if parsed is None:
            only_such_words = not values and (is_class or len(filled) > 1)
            if not wanted and (only_such_words or not self._are_numbers(column, values)):
                return self._categories(column)
            parsed = self._numbers(column, values)
        numbers = self._by_row(column, parsed)
        if not wanted and is_class and self._are_names(parsed, numbers):
            return self._categories(column)
        if currency := _one_currency(column):
            self._units[column.name] = currency
        return self._numeric(column, numbers)

    def _numeric(self, column: RawColumn, numbers: Floats) -> tuple[Column, Floats]:
        if not self._usual and np.isnan(numbers).all():
            self._note(column, "Empty columns: {}.")
        return Column(column.name, "numeric"), numbers

    def _plain_numbers(self, values: list[str]) -> dict[str, float] | None:
        """The quick way, for nothing but numbers as programs write them."""
        mark, usual, text = (
            self._convention.decimal,
            self._convention.point_is_usual,
            "".join(values),
        )
        doubtful = "." if mark == "comma" else "," if mark == "point" or usual else ".,"
        if not (_NOT_PLAIN.search(text) or any(sign in text for sign in doubtful)):
            with suppress(ValueError):
                numbers = {value: float(value.replace(",", ".")) for value in values}
                return numbers if all(map(math.isfinite, numbers.values())) else None
        return None

    def _are_dates(self, values: list[str]) -> bool:
        dates = [looks_like_date(value, self._options.date_format) for value in values[:100]]
        return sum(dates) > len(dates) / 2

    def _dates(self, column: RawColumn, values: list[str]) -> dict[str, float]:
        usual = self._usual.date_formats.get(column.name, ()) if self._usual else ()
        start, remedy = self._style.century_start, self._other_remedy(column)
        dates, formats = read_dates(
            values, self._options.date_format, start, column.where, usual, remedy
        )
        self._date_formats[column.name] = formats
        if values and "%y" in formats[0]:
            self._note(
                column,
                f"Two-digit years in {{}} are read as within the 100 years from {start}. "
                "Write four digits if any is outside them.",
            )
        return dates

    def _durations(
        self, column: RawColumn, values: list[str], has_times: bool
    ) -> dict[str, float] | None:
        """In a text file, 1:30:00 alone may as well be a category."""
        is_timed = self._usual is not None and self._usual.units.get(column.name) == "s"
        if not values or duration(values[0]) is None:
            return None
        if not (has_times or is_timed or any("day" in value for value in values)):
            return None
        seconds = {value: found for value in values if (found := duration(value)) is not None}
        if len(seconds) < len(values):
            return None
        self._units[column.name] = "s"
        self._note(column, "Times and durations are read as seconds: {}.")
        return seconds

    def _are_numbers(self, column: RawColumn, values: list[str]) -> bool:
        """Whether the column is meant as numbers, so that a field which is none is a fault."""
        if column.name in self._options.cost_columns:
            return True
        if sum(any(map(str.isdigit, v)) or is_infinite(v) for v in values) < len(values) / 2:
            return False
        others = [value for value in values if not (is_number(value) or is_infinite(value))]
        if not others:
            return True
        split = {value: split_unit(value) for value in others}
        units = {value: unit for value, (bare, unit) in split.items() if unit and is_number(bare)}
        words = set(others) - units.keys()
        numeric = [value for value in values if value not in words]
        if len(numeric) < len(values) / 2 or len(set(units.values())) > _FEW:
            return False  # many different endings make codes, such as 12ab
        if column.name == self.class_column:
            verdict = len(values) > 5 * _FEW
        else:
            one_unit = len(units) == len(values) > 2 and len(set(units.values())) == 1
            measured = len(numeric) > _FEW or any("." in field or "," in field for field in numeric)
            # A few whole numbers beside a word that recurs, as in 2, 4, more, are categories.
            one_slip = len(others) == 1 and column.fields().count(others[0]) == 1
            verdict = one_unit or measured or one_slip
        if not verdict and len(others) < len(values):
            self._note(
                column,
                "Read as categories, since they have words among numbers: {}. "
                "--missing names a word that means a missing cell.",
            )
        return verdict

    def _numbers(self, column: RawColumn, values: list[str]) -> dict[str, float]:
        convention = self._convention
        if column.name == self.class_column and self._options.decimal is None:
            # Class names such as 1.1 need not follow the file's decimal mark.
            own = Convention.of([_telling_field(column)], column.path, convention.point_is_usual)
            convention = convention if own.decimal is None else own
        split = [split_unit(value) for value in values]
        units = {unit for _, unit in split}
        is_cost = column.name in self._options.cost_columns  # compared across columns: keep units
        unit = units.pop() if len(units) == 1 and not is_cost else ""
        if unit:
            self._units[column.name] = unit
            self._note(column, f"Read as numbers with the unit {unit!r}: {{}}.")
        parsed = {}
        for value, (bare, _) in zip(values, split, strict=True):
            number = convention.number(bare if unit else value, partial(column.where, value))
            if number is None or math.isinf(number):
                raise self._not_a_number(column, value, convention)
            parsed[value] = number / 100 if unit == "%" else number
        return parsed

    def _not_a_number(self, column: RawColumn, field: str, convention: Convention) -> InputError:
        if is_number(field) and convention.number(field) is None:
            fault = f"is not written with the file's decimal {convention.decimal}. Correct it"
        else:
            fault = "is not a finite number. Correct it, or name it in --missing as a missing value"
        remedy = self._other_remedy(column)
        return InputError(f"{column.where(field)}: {field[:40]!r} {fault}{remedy}.")

    def _other_remedy(self, column: RawColumn) -> str:
        may_be_nominal = not self._usual and column.name not in self._options.cost_columns
        return "; --nominal reads a column as categories" if may_be_nominal else ""

    def _by_row(self, column: RawColumn, known: dict[str, float]) -> Floats:
        self._note_gaps(column, {field for field in column.distinct if field not in known})
        return np.array([known.get(field, math.nan) for field in column.distinct])[column.codes]

    def _note_gaps(self, column: RawColumn, words: set[str]) -> None:
        for word in sorted(words - self._blanks):
            self._note(column, f"In {{}}, {word!r} is read as missing.")

    def _are_names(self, parsed: dict[str, float], numbers: Floats) -> bool:
        """Classes such as 007, 1.10 or 2- would be changed, or merged, if read as numbers."""
        if not (self._options.classes or are_classes(numbers)):
            return False
        return not all(self._is_plain(field, number) for field, number in parsed.items())

    def _is_plain(self, field: str, number: float) -> bool:
        if number % 1 == 0:
            return bool(_WHOLE.fullmatch(field)) and not _CODE.fullmatch(field)
        with_comma = number_name(number).replace(".", ",")
        return self._convention.decimal != "point" and field == with_comma

    def _categories(self, column: RawColumn) -> tuple[Column, Floats]:
        blanks = self._blanks - {""} if self._has_sets(column) else self._blanks  # the empty set
        filled = (field for field in column.distinct if field not in blanks)
        levels = in_natural_order(field for field in filled if field.casefold() not in SHEET_ERRORS)
        codes = {level: float(code) for code, level in enumerate(levels)}
        is_prose = len(levels) > max(2 * _FEW, len(column.cells) / 2)
        is_asked = column.name in (*self._options.nominal, self.class_column)
        kind: ColumnType = "text" if is_prose and not is_asked else "nominal"
        return Column(column.name, kind, tuple(levels)), self._by_row(column, codes)


def _telling_field(column: RawColumn) -> str:
    if column.is_text:
        return telling_field(column.distinct, column.codes)
    return telling_field(column.sample, range(len(column.sample)))


def _one_currency(column: RawColumn) -> str:
    text = "".join(column.distinct)
    signs = sorted((sign for sign in CURRENCY_SIGNS if sign in text), key=text.index)
    if len(signs) > 1:
        field = next(field for field in column.distinct if signs[1] in field)
        raise InputError(
            f"{column.where(field)}: {field[:40]!r} follows amounts in {signs[0]}. Use one "
            "currency; --nominal reads a column as categories."
        )
    return "".join(signs)
