"""From one ARFF value to a number: itself, a date's seconds or a level's position."""

import math
from collections.abc import Callable
from functools import partial

from cscbench.data.arff.header import Header
from cscbench.data.arff.syntax import Malformed, as_text
from cscbench.data.dates import moment, seconds
from cscbench.data.table import Column
from cscbench.errors import suggestion


class CellReaders:
    """One function for each column. Those of string columns collect their levels."""

    def __init__(self, header: Header, century_start: str):
        self._header, self._century_start = header, century_start
        self._strings: dict[str, dict[str, int]] = {}
        self.by_column = [self._reader(column) for column in header.columns]

    def columns(self) -> list[Column]:
        """The declared columns, with the strings seen so far as levels."""
        return [
            Column(column.name, "text", tuple(map(as_text, self._strings[column.name])))
            if column.type == "text"
            else column
            for column in self._header.columns
        ]

    def _reader(self, column: Column) -> Callable[[str | None], float]:
        if column.type == "numeric":
            return partial(_number, column.name)
        if column.type == "date":
            date_format = self._header.date_formats[column.name]
            return partial(_date, column.name, date_format, self._century_start)
        if column.type == "text":
            return partial(_string, self._strings.setdefault(column.name, {}))
        return _Levels(column).__getitem__


def read_weight(token: str) -> float:
    try:
        weight = float(token)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise Malformed(f"the row's weight {token!r} is not a number of zero or more")
    return weight


class _Levels(dict[str | None, float]):
    def __init__(self, column: Column):
        super().__init__({level: code for code, level in enumerate(column.levels)})
        self[None], self._column = math.nan, column

    def __missing__(self, value: str) -> float:
        if (text := as_text(value)) not in self:
            raise Malformed(
                f"{text[:80]!r} is not among the declared values of {self._column.name!r}. "
                + suggestion(text[:80], self._column.levels)
            )
        return self[text]


def _number(name: str, value: str | None) -> float:
    if value is None:
        return math.nan
    try:
        number = float(value)
    except ValueError:
        number = math.inf
    if math.isinf(number) or "_" in value:
        raise Malformed(
            f"{name!r} is numeric, but {value[:40]!r} is not a finite number. "
            "Write ? for a missing value"
        )
    return number


def _date(name: str, date_format: str, century_start: str, value: str | None) -> float:
    if value is None:
        return math.nan
    try:
        return seconds(moment(value, date_format, century_start))
    except ValueError:
        raise Malformed(f"{value[:40]!r} is not a date in the pattern of {name!r}") from None


def _string(codes: dict[str, int], value: str | None) -> float:
    return math.nan if value is None else codes.setdefault(value, len(codes))
