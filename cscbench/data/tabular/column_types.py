"""What the columns of a frame hold: numbers, dates, durations or categories."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import filterfalse, starmap

import numpy as np
import pandas as pd

from cscbench.arrays import Floats
from cscbench.data.dates import check_zones, duration
from cscbench.data.label_sets import holds_sets
from cscbench.data.schema import Schema
from cscbench.data.table import (
    CODED,
    Column,
    ColumnType,
    Style,
    Table,
    in_natural_order,
)
from cscbench.data.tabular.column_numbers import CODE, NumberReader
from cscbench.data.tabular.field_dates import (
    DateReader,
    check_one_century,
    end_in_years,
    gives_numbers,
    looks_like_date,
)
from cscbench.data.tabular.field_numbers import (
    MISSING_WORDS,
    SHEET_ERRORS,
    is_infinite,
    is_number,
    numbers_among,
    parse,
    split_unit,
)
from cscbench.data.tabular.raw_column import RawColumn
from cscbench.data.targets import are_classes
from cscbench.errors import listed
from cscbench.options import ReadOptions

_FEW = 10
# Other kinds of space, and the full-width letters of East Asian keyboards.
_PLAIN_FORMS = {0xA0: " ", 0x202F: " ", 0x3000: " ", 0x200B: ""} | {
    0xFEE0 + code: chr(code) for code in range(0x21, 0x7F)
}


class ColumnReader:
    """Types the columns of one table. With a ``schema``, its own as it has them, and
    any that the options ask for.

    It keeps what each piece of the table has shown, starting with the ``first`` rows.
    """

    def __init__(
        self, first: list[RawColumn], options: ReadOptions, style: Style, schema: Schema | None
    ):
        self._options, self._style, self._path = options, style, first[0].path
        self._usual = schema.style if schema else None
        self._known = schema.features if schema else {}
        self._asked = {*self._known, *options.by, *options.cost_inputs, options.incumbent}
        self._kept = schema.identifiers if schema else ()
        self._blanks = {"", "?", *options.missing}
        self._missing_numbers = numbers_among(options.missing, options.decimal)
        self._date_readers: dict[str, DateReader] = {}
        self._gaps: dict[str, set[str]] = {}  # the words for them that pandas was told
        self._zoned: dict[str, bool] = {}
        self.numbers = NumberReader(self._path, options.decimal, style.separator, self._usual)
        self._columns_by_note: dict[str, dict[str, None]] = defaultdict(dict)

        aside = {*options.drop, *options.text, options.group, options.policy}
        shown = {*options.by, options.incumbent} - {*options.text, options.group}
        measured = {*options.cost_inputs, options.time, *shown} & {*options.drop}
        self._types: dict[str | None, ColumnType] = dict.fromkeys(
            {*options.nominal, options.policy, *(aside - measured)}, "nominal"
        )
        self._types |= {name: column.type for name, column in self._known.items()}
        target = options.target
        if target is None and not (options.labels or options.cost_columns or schema):
            names = (column.name for column in reversed(first))
            others = {*aside, options.time, options.incumbent}
            target = next((name for name in names if name not in others), None)
        self.class_column = target if options.bins is None else None
        self._survey_numbers(first)

    @property
    def is_settled(self) -> bool:
        """Whether further new rows can no longer change how any of them is read."""
        types = {column.type for column in self._known.values()}
        if "numeric" in types and self.numbers.decimal is None:
            return False
        readers = self._date_readers.values()
        return all(dates.is_settled for dates in readers) if readers else "date" not in types

    def survey(self, columns: list[RawColumn]) -> None:
        """Learn the decimal mark from these rows, and the formats of the schema's dates."""
        self._survey_numbers(columns)
        for column in columns:
            if self._types.get(column.name) == "date":
                self._dates(column).survey(self._values(column), column.where)

    def plain_columns(self, first: list[RawColumn]) -> dict[int, list[str]]:
        """The positions of those that pandas may parse, each with its words for a missing value."""
        plain = {}
        for column in filter(self._may_be_numeric, first):
            values = self._values(column)
            if column.name in (*self._kept, self._options.time) or self._are_dates(column, values):
                continue
            if self.numbers.plain(values):
                gaps = {field for field in column.distinct if field.casefold() in MISSING_WORDS}
                plain[column.position] = list(filterfalse(is_number, gaps | self._blanks))
                self._gaps[column.name] = gaps
        return plain

    def table(self, columns: list[RawColumn], notes: list[str]) -> Table:
        self._survey_numbers(columns)
        index = columns[0].index
        wanted = [column for column in columns if not self._usual or column.name in self._asked]
        values, typed = np.empty((len(index), len(wanted)), order="F"), []
        for position, raw in enumerate(wanted):
            column, values[:, position] = self._declared(raw) or self._read(raw)
            typed.append(column)
        if self._usual:
            check_zones(self._zoned, self._usual.zoned, self._path)
        notes = notes + [n.replace("{}", listed(c), 1) for n, c in self._columns_by_note.items()]
        mark = self.numbers.convention.decimal
        if mark == "comma" and self._options.decimal is None:
            notes.append("The decimal mark is a comma; --decimal names another.")
        style = replace(
            self._style,
            decimal=mark,
            date_formats={name: dates.fitting for name, dates in self._date_readers.items()},
            zoned=dict(self._zoned),
            units=self.numbers.units,
        )
        verbatim = {column.name: column.fields for column in columns if self._usual}
        lines = index.to_numpy()
        return Table(
            self._path, typed, values, lines, notes, index.name, style=style, verbatim=verbatim
        )

    def _survey_numbers(self, columns: list[RawColumn]) -> None:
        written = (column for column in columns if column.is_text and self._may_be_numeric(column))
        self.numbers.survey(c for c in written if not self._are_dates(c, c.distinct[:100]))

    def _may_be_numeric(self, column: RawColumn) -> bool:
        is_read = not self._usual or column.name in self._asked
        kind = self._types.get(column.name, "numeric" if is_read else None)
        return kind == "numeric" and column.name != self.class_column and not self._has_sets(column)

    def _filled(self, column: RawColumn) -> list[str]:
        """The distinct fields but the missing ones. There -9.0 is -9, but the code 09 is not 9."""
        filled = [field for field in column.distinct if field not in self._blanks]
        if not self._missing_numbers:
            return filled
        mark = self.numbers.convention.decimal or "point"
        gaps = {f for f in filled if parse(split_unit(f)[0], mark) in self._missing_numbers}
        return [field for field in filled if field not in gaps or CODE.fullmatch(field)]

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
        is_cost = column.name in self._options.cost_columns
        is_measured = (
            is_class or is_cost or column.name in (self._options.target, self._options.time)
        )
        if not (wanted or is_measured) and isinstance(column.cells.dtype, pd.CategoricalDtype):
            wanted = "nominal"
        if wanted in CODED or self._has_sets(column):
            return self._categories(column)
        values = self._values(column)
        if self._are_dates(column, values):
            return self._as_dates(column, values)
        if not (wanted or values) and len(self._filled(column)) > (0 if is_class else 1):
            return self._categories(column)  # nothing but words such as None and -
        unit, parsed = "", self.numbers.plain(values)
        if parsed is None and not is_class:
            unit, parsed = "s", self._durations(column, values)
        if parsed is None:
            if not (wanted or is_cost or self._are_numbers(column, values)):
                return self._categories(column)
            unit, parsed = self.numbers.read(
                column, values, self._remedy(column), is_class, is_cost
            )
            if unit:
                self._note(column, f"Read as numbers with the unit {unit!r}: {{}}.")
        numbers = self._by_row(column, parsed)
        may_be_names = is_class and not wanted and (self._options.classes or are_classes(numbers))
        if may_be_names and not all(starmap(self.numbers.is_as_named, parsed.items())):
            return self._categories(column)
        self.numbers.check_currency(column, values)
        return self._numeric(column, numbers, unit)

    def _numeric(self, column: RawColumn, numbers: Floats, unit: str) -> tuple[Column, Floats]:
        if not (is_missing := np.isnan(numbers)).all():
            self.numbers.check_unit(column, unit, int(is_missing.argmin()))
        elif not self._usual:
            self._note(column, "Empty columns: {}.")
        return Column(column.name, "numeric"), numbers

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
                self._remedy(column),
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
            start = self._style.century_start
            self._note(column, f"Two-digit years in {{}} are read as in the century from {start}.")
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

    def _remedy(self, column: RawColumn) -> str:
        may_be_nominal = not self._usual and column.name not in self._options.cost_columns
        return "; --nominal reads a column as categories" if may_be_nominal else ""

    def _by_row(self, column: RawColumn, known: dict[str, float]) -> Floats:
        self._note_gaps(column, {field for field in column.distinct if field not in known})
        return np.array([known.get(field, math.nan) for field in column.distinct])[column.codes]

    def _note_gaps(self, column: RawColumn, words: set[str]) -> None:
        for word in sorted(words - self._blanks):
            self._note(column, f"In {{}}, {word!r} is read as missing.")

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
