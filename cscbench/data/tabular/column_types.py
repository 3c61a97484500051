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
from cscbench.data.dates import check_zones, duration
from cscbench.data.label_sets import holds_sets
from cscbench.data.schema import Schema
from cscbench.data.table import Column, ColumnType, Style, Table, in_natural_order, number_name
from cscbench.data.tabular.field_dates import (
    DateReader,
    check_one_century,
    end_in_years,
    gives_numbers,
    looks_like_date,
)
from cscbench.data.tabular.field_numbers import (
    CURRENCY_SIGNS,
    MISSING_WORDS,
    SHEET_ERRORS,
    Convention,
    is_infinite,
    is_number,
    numbers_among,
    parse,
    split_unit,
    telling_field,
)
from cscbench.data.tabular.raw_column import RawColumn
from cscbench.data.targets import are_classes
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

_NOT_PLAIN = re.compile(r"[^0-9eE+\-.,]")
_CODE = re.compile(r"0\d+|\d{16,}")
_WHOLE = re.compile(r"[-+\N{MINUS SIGN}\N{EN DASH}]?\d+([.,]0*)?|-?\d([.,]\d+)?[eE][-+]\d+")
_FEW = 10
# Other kinds of space, and the full-width letters of East Asian keyboards.
_PLAIN_FORMS = {0xA0: " ", 0x202F: " ", 0x3000: " ", 0x200B: ""} | {
    0xFEE0 + code: chr(code) for code in range(0x21, 0x7F)
}


class ColumnReader:
    """Types the columns of one table. With a ``schema``, only its own, and as it has them.

    It keeps what each piece of the table has shown, starting with the ``first`` rows.
    """

    def __init__(
        self, first: list[RawColumn], options: ReadOptions, style: Style, schema: Schema | None
    ):
        self._options, self._style, self._path = options, style, first[0].path
        self._usual = schema.style if schema else None
        self._known = schema.features if schema else {}
        self._kept = schema.identifiers if schema else ()
        self._blanks = {"", "?", *options.missing}
        self._missing_numbers = numbers_among(options.missing, options.decimal)
        self._date_readers: dict[str, DateReader] = {}
        self._gaps: dict[str, set[str]] = {}  # the words for them that pandas was told
        self._zoned: dict[str, bool] = {}
        self._units: dict[str, str] = {}
        self._currencies: dict[str, str] = {}
        self._columns_by_note: dict[str, dict[str, None]] = defaultdict(dict)

        aside = {*options.drop, *options.text, options.group, options.policy}
        measured = {*options.cost_inputs, options.time} & {*options.drop}
        self._types: dict[str | None, ColumnType] = dict.fromkeys(
            {*options.nominal, options.policy, *(aside - measured)}, "nominal"
        )
        self._types |= {name: column.type for name, column in self._known.items()}
        target = options.target
        if target is None and not (options.labels or options.cost_columns or schema):
            names = (column.name for column in reversed(first))
            target = next((name for name in names if name not in {*aside, options.time}), None)
        self.class_column = target if options.bins is None else None
        self.decimal = options.decimal  # as given, or as the numbers show
        self.survey(first)

    @property
    def is_settled(self) -> bool:
        """Whether further rows can no longer change how any row is read."""
        has_mark = self.decimal or not any(c.type == "numeric" for c in self._known.values())
        return bool(has_mark) and all(dates.is_settled for dates in self._date_readers.values())

    def survey(self, columns: list[RawColumn]) -> None:
        """Learn the decimal mark from these rows, and the formats of the schema's dates."""
        self._find_convention(columns)
        for column in columns:
            if column.is_text and self._types.get(column.name) == "date":
                self._dates(column).survey(self._values(column), column.where)

    def plain_columns(self, first: list[RawColumn]) -> dict[int, list[str]]:
        """The positions of those that pandas may parse, each with its words for a missing value."""
        plain = {}
        for column in filter(self._may_be_numeric, first):
            values = self._values(column)
            is_plain = (
                values and self._plain_numbers(values) and not self._are_dates(column, values)
            )
            if is_plain and column.name not in (*self._kept, self._options.time):
                gaps = {f for f in column.distinct if f.casefold() in MISSING_WORDS}
                plain[column.position] = [
                    word for word in gaps | self._blanks if not is_number(word)
                ]
                self._gaps[column.name] = gaps
        return plain

    def table(self, columns: list[RawColumn], notes: list[str]) -> Table:
        self._find_convention(columns)
        index = columns[0].index
        wanted = [column for column in columns if not self._usual or column.name in self._known]
        values, typed = np.empty((len(index), len(wanted)), order="F"), []
        for position, raw in enumerate(wanted):
            column, values[:, position] = self._declared(raw) or self._read(raw)
            typed.append(column)
        if self._usual:
            check_zones(self._zoned, self._usual.zoned, self._path)
        notes = notes + [n.replace("{}", listed(c), 1) for n, c in self._columns_by_note.items()]
        mark = self._convention.decimal
        if mark == "comma" and self._options.decimal is None:
            notes.append("The decimal mark is a comma; --decimal names another.")
        style = replace(
            self._style,
            decimal=mark,
            date_formats={name: dates.formats for name, dates in self._date_readers.items()},
            zoned=dict(self._zoned),
            units={name: unit for name, unit in self._units.items() if unit} | self._currencies,
        )
        verbatim = {column.name: column.fields for column in columns if self._usual}
        lines = index.to_numpy()
        return Table(
            self._path, typed, values, lines, notes, index.name, style=style, verbatim=verbatim
        )

    def _find_convention(self, columns: list[RawColumn]) -> None:
        usual, separator, path = self._usual, self._style.separator, self._path
        # Whether 1.234 may be read with a decimal point, if nothing else shows the mark.
        was_comma = usual is not None and usual.decimal == "comma"
        point_is_usual = separator in (None, ",") if was_comma else separator != ";"
        if self.decimal is None:
            written = (c for c in columns if c.is_text and self._may_be_numeric(c))
            shown = (_telling_field(c) for c in written if not self._are_dates(c, c.distinct[:100]))
            self.decimal = Convention.of(shown, path, point_is_usual).decimal
        # The training file's mark holds for the same kind of file. Worksheets have points.
        is_alike = usual is not None and separator and separator == usual.separator
        mark = self.decimal or (usual.decimal if usual and is_alike else None)
        self._convention = (
            Convention.given(mark, path) if mark else Convention(path, None, point_is_usual)
        )

    def _may_be_numeric(self, column: RawColumn) -> bool:
        kind = self._types.get(column.name, None if self._usual else "numeric")
        return kind == "numeric" and column.name != self.class_column and not self._has_sets(column)

    def _filled(self, column: RawColumn) -> list[str]:
        """The distinct fields but the missing ones. There -9.0 is -9, but the code 09 is not 9."""
        filled = [field for field in column.distinct if field not in self._blanks]
        if not self._missing_numbers:
            return filled
        mark = self._convention.decimal or "point"
        gaps = {f for f in filled if parse(split_unit(f)[0], mark) in self._missing_numbers}
        return [field for field in filled if field not in gaps or _CODE.fullmatch(field)]

    def _values(self, column: RawColumn) -> list[str]:
        """Those that are not missing among numbers or dates either."""
        words = MISSING_WORDS - {"none", "-"} if column.name == self.class_column else MISSING_WORDS
        return [field for field in self._filled(column) if field.casefold() not in words]

    def _has_sets(self, column: RawColumn) -> bool:
        if self._options.labels != (column.name,):
            return False
        known = self._known.get(column.name)
        return holds_sets(known.levels if known else column.distinct)

    def _note(self, column: RawColumn, note: str) -> None:
        self._columns_by_note[note][column.name] = None

    def _declared(self, column: RawColumn) -> tuple[Column, Floats] | None:
        """A column that the frame holds as numbers, dates or durations, and that is wanted so."""
        cells, kind = column.cells, column.cells.dtype.kind
        found: ColumnType = "date" if kind == "M" else "numeric"
        is_wanted = self._types.get(column.name, found) == found
        if column.is_text or column.name == self.class_column or not is_wanted:
            return None
        if kind == "M":
            moments = pd.DatetimeIndex(cells)
            if moments.notna().any():
                self._zoned[column.name] = moments.tz is not None
            since = pd.to_datetime(moments, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
            return Column(column.name, found), np.asarray(since.total_seconds(), dtype=float)
        may_be_dates = gives_numbers(self._options.date_format) or column.name == self._options.time
        if kind != "m" and may_be_dates and self._are_dates(column, self._values(column)):
            return None
        numbers = np.asarray(cells.dt.total_seconds() if kind == "m" else cells, dtype=float)
        if np.isinf(numbers).any():
            return None
        if self._missing_numbers:
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        self._note_gaps(column, self._gaps.get(column.name, set()))
        return self._numeric(column, numbers, "s" if kind == "m" else "")

    def _read(self, column: RawColumn) -> tuple[Column, Floats]:
        wanted, is_class = self._types.get(column.name), column.name == self.class_column
        options = self._options
        is_measured = is_class or column.name in (
            options.target,
            options.time,
            *options.cost_columns,
        )
        is_categorical = isinstance(column.cells.dtype, pd.CategoricalDtype) and not is_measured
        if wanted not in (None, "numeric", "date") or self._has_sets(column):
            return self._categories(column)
        if is_categorical and not wanted:
            return self._categories(column)
        values = self._values(column)
        if self._are_dates(column, values):
            return self._as_dates(column, values)
        if not (wanted or values) and len(self._filled(column)) > (0 if is_class else 1):
            return self._categories(column)  # nothing but words such as None and -
        unit, parsed = "", self._plain_numbers(values)
        if parsed is None and not is_class:
            unit, parsed = "s", self._durations(column, values)
        if parsed is None:
            if not wanted and not self._are_numbers(column, values):
                return self._categories(column)
            unit, parsed = self._numbers(column, values)
        numbers = self._by_row(column, parsed)
        if not wanted and is_class and self._are_names(parsed, numbers):
            return self._categories(column)
        self._check_currency(column, values)
        return self._numeric(column, numbers, unit)

    def _numeric(self, column: RawColumn, numbers: Floats, unit: str) -> tuple[Column, Floats]:
        if (is_missing := np.isnan(numbers)).all():
            if not self._usual:
                self._note(column, "Empty columns: {}.")
        elif (earlier := self._units.setdefault(column.name, unit)) != unit:
            place = f"{column.path}, {column.index.name} {column.index[is_missing.argmin()]}"
            raise InputError(
                f"{place}: the column {column.name!r} changes from {earlier or 'plain numbers'} "
                f"to {unit or 'plain numbers'}. Use one unit throughout."
            )
        return Column(column.name, "numeric"), numbers

    def _check_currency(self, column: RawColumn, values: list[str]) -> None:
        text = self._currencies.get(column.name, "") + "".join(values)
        signs = sorted((sign for sign in CURRENCY_SIGNS if sign in text), key=text.index)
        if len(signs) > 1:
            field = next(field for field in values if signs[1] in field)
            raise InputError(
                f"{column.where(field)}: {field[:40]!r} follows amounts in {signs[0]}. Use one "
                "currency; --nominal reads a column as categories."
            )
        if signs:
            self._currencies[column.name] = signs[0]

    def _plain_numbers(self, values: list[str]) -> dict[str, float] | None:
        """The quick way, for nothing but numbers as programs write them."""
        mark, usual = self._convention.decimal, self._convention.point_is_usual
        text = "".join(values)
        doubtful = "." if mark == "comma" else "," if mark == "point" or usual else ".,"
        if not (_NOT_PLAIN.search(text) or any(sign in text for sign in doubtful)):
            with suppress(ValueError):
                numbers = {value: float(value.replace(",", ".")) for value in values}
                return numbers if all(map(math.isfinite, numbers.values())) else None
        return None

    def _are_dates(self, column: RawColumn, values: list[str]) -> bool:
        wanted, date_format = self._types.get(column.name), self._options.date_format
        if wanted or not values or column.name == self.class_column:
            return wanted == "date"
        fits = [looks_like_date(value, date_format) for value in values[:100]]
        if not all(map(is_number, values[:100])):
            return sum(fits) > len(fits) / 2
        if column.name == self._options.time:
            return gives_numbers(date_format) or end_in_years(values)
        # Other numbers may fit a format such as %Y by chance.
        is_telling = "%m" in (date_format or "") and column.name not in self._options.cost_columns
        return is_telling and all(looks_like_date(value, date_format) for value in values)

    def _dates(self, column: RawColumn) -> DateReader:
        if column.name not in self._date_readers:
            usual = self._usual.date_formats.get(column.name, ()) if self._usual else ()
            self._date_readers[column.name] = DateReader(
                self._options.date_format,
                self._style.century_start,
                usual,
                self._other_remedy(column),
            )
        return self._date_readers[column.name]

    def _as_dates(self, column: RawColumn, values: list[str]) -> tuple[Column, Floats]:
        dates = self._dates(column)
        parsed = dates.read(values, column.where)
        if dates.has_zone is not None:
            self._zoned[column.name] = dates.has_zone
        if values and "%y" in dates.formats[0]:
            if not self._usual:
                check_one_century(parsed, column.where)
            self._note(
                column,
                "Two-digit years in {} are read as within the 100 years from "
                f"{self._style.century_start}. Write four digits if any is outside them.",
            )
        return Column(column.name, "date"), self._by_row(column, parsed)

    def _durations(self, column: RawColumn, values: list[str]) -> dict[str, float] | None:
        """In a text file, 1:30:00 alone may as well be a category. In a worksheet it is a time."""
        has_times = self._style.separator is None and column.index.name == "line"
        is_timed = self._usual is not None and self._usual.units.get(column.name) == "s"
        if not values or duration(values[0]) is None:
            return None
        if not (has_times or is_timed or any("day" in value for value in values)):
            return None
        seconds = {value: found for value in values if (found := duration(value)) is not None}
        if len(seconds) < len(values):
            return None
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
            # Two values such as 3a and 4a are codes, but 5% and 2 kg are measurements.
            is_clear = len(values) > 2 or all("%" in value or " " in value for value in values)
            one_unit = is_clear and len(units) == len(values) and len(set(units.values())) == 1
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

    def _numbers(self, column: RawColumn, values: list[str]) -> tuple[str, dict[str, float]]:
        """Their one unit, if they have one, and the number of each."""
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
            self._note(column, f"Read as numbers with the unit {unit!r}: {{}}.")
        parsed = {}
        for value, (bare, _) in zip(values, split, strict=True):
            number = convention.number(bare if unit else value, partial(column.where, value))
            if number is None or math.isinf(number):
                raise self._not_a_number(column, value, convention)
            parsed[value] = number / 100 if unit == "%" else number
        return unit, parsed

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
        filled = self._filled(column)
        if "" in column.distinct and self._has_sets(column):
            filled.append("")  # the empty set
        names = {field: field for field in filled if field.casefold() not in SHEET_ERRORS}
        if not all(map(str.isascii, names)):  # one name, typed in two ways
            names |= {f: plain for f in names if (plain := f.translate(_PLAIN_FORMS)) in names}
        levels = in_natural_order({*names.values()})
        places = {level: float(code) for code, level in enumerate(levels)}
        codes = {field: places[name] for field, name in names.items()}
        is_prose = len(levels) > max(2 * _FEW, len(column.cells) / 2)
        is_asked = column.name in (*self._options.nominal, self.class_column)
        kind: ColumnType = "text" if is_prose and not is_asked else "nominal"
        return Column(column.name, kind, tuple(levels)), self._by_row(column, codes)


def _telling_field(column: RawColumn) -> str:
    return telling_field(column.distinct, column.codes) if column.is_text else ""
