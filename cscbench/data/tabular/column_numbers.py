"""The numbers of a table: one decimal mark for all, and one unit or currency for each column."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from cscbench.data.table import Style, number_name
from cscbench.data.tabular.field_numbers import (
    CURRENCY_SIGNS,
    Convention,
    is_number,
    split_unit,
    telling_field,
)
from cscbench.data.tabular.raw_column import RawColumn
from cscbench.errors import InputError

CODE = re.compile(r"0\d+|\d{16,}")
_NOT_PLAIN = re.compile(r"[^0-9eE+\-.,]")
_WHOLE = re.compile(r"[-+\N{MINUS SIGN}\N{EN DASH}]?\d+([.,]0*)?|-?\d([.,]\d+)?[eE][-+]\d+")


class NumberReader:
    """It keeps what each piece of the table has shown. ``usual`` is a training file's style."""

    def __init__(self, path: str, given: str | None, separator: str | None, usual: Style | None):
        self.decimal = given  # or as the numbers show
        self._path, self._is_given = path, given is not None
        was_comma = usual is not None and usual.decimal == "comma"
        # Whether 1.234 may be read with a decimal point, if nothing else shows the mark.
        self._point_is_usual = separator in (None, ",") if was_comma else separator != ";"
        # The training file's mark holds for the same kind of file. Worksheets have points.
        self._usual = (
            usual.decimal if usual and separator and separator == usual.separator else None
        )
        self._units: dict[str, str] = {}
        self._currencies: dict[str, str] = {}

    @property
    def convention(self) -> Convention:
        if mark := self.decimal or self._usual:
            return Convention.given(mark, self._path)
        return Convention(self._path, None, self._point_is_usual)

    @property
    def units(self) -> dict[str, str]:
        return {name: unit for name, unit in self._units.items() if unit} | self._currencies

    def survey(self, columns: Iterable[RawColumn]) -> None:
        self.decimal = self.decimal or self._shown_by(columns).decimal

    def plain(self, values: list[str]) -> dict[str, float] | None:
        """The quick way, for nothing but numbers as programs write them."""
        mark, text = self.convention.decimal, "".join(values)
        doubtful = "." if mark == "comma" else "," if mark or self._point_is_usual else ".,"
        if not (_NOT_PLAIN.search(text) or any(sign in text for sign in doubtful)):
            with suppress(ValueError):
                numbers = {value: float(value.replace(",", ".")) for value in values}
                return numbers if all(map(math.isfinite, numbers.values())) else None
        return None

    def read(
        self, column: RawColumn, values: list[str], remedy: str, is_class: bool, is_cost: bool
    ) -> tuple[str, dict[str, float]]:
        """Their one unit, if they have one, and the number of each."""
        convention = self.convention
        if is_class and not self._is_given and (own := self._shown_by([column])).decimal:
            convention = own  # class names such as 1.1 need not follow the file's mark
        split = [split_unit(value) for value in values]
        units = {unit for _, unit in split}
        unit = units.pop() if len(units) == 1 and not is_cost else ""  # costs are compared
        parsed = {}
        for value, (bare, _) in zip(values, split, strict=True):
            number = convention.number(bare if unit else value, partial(column.where, value))
            if number is None or math.isinf(number):
                fault = (
                    "is not a finite number. Correct it, or name it in --missing as a missing value"
                )
                if number is None and is_number(value):
                    fault = (
                        f"is not written with the file's decimal {convention.decimal}. Correct it"
                    )
                raise InputError(f"{column.where(value)}: {value[:40]!r} {fault}{remedy}.")
            parsed[value] = number / 100 if unit == "%" else number
        return unit, parsed

    def is_as_named(self, field: str, number: float) -> bool:
        """Classes such as 007, 1.10 or 2- would be changed, or merged, if read as numbers."""
        if number % 1 == 0:
            return bool(_WHOLE.fullmatch(field)) and not CODE.fullmatch(field)
        return self.convention.decimal != "point" and field == number_name(number).replace(".", ",")

    def check_unit(self, column: RawColumn, unit: str, row: int) -> None:
        if (earlier := self._units.setdefault(column.name, unit)) != unit:
            raise InputError(
                f"{column.place(row)}: it changes from {earlier or 'plain numbers'} to "
                f"{unit or 'plain numbers'}. Use one unit throughout."
            )

    def check_currency(self, column: RawColumn, values: list[str]) -> None:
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

    def _shown_by(self, columns: Iterable[RawColumn]) -> Convention:
        fields = (telling_field(c.distinct, c.codes) for c in columns if c.is_text)
        return Convention.of(fields, self._path, self._point_is_usual)
