"""From one ARFF token to a number: a value, a date's seconds or a level's position."""

import math
from collections.abc import Callable
from functools import partial

from cscbench.data.arff.header import Header, Malformed, unquote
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
            Column(column.name, "text", tuple(self._strings[column.name]))
            if column.type == "text"
            else column
            for column in self._header.columns
        ]

    def _reader(self, column: Column) -> Callable[[str], float]:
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


class _Levels(dict[str, float]):
    """Positions by token. Each way to write a level is worked out once."""

    def __init__(self, column: Column):
        super().__init__({"?": math.nan})
        self._name = column.name
        self._codes = {level: code for code, level in enumerate(column.levels)}

    def __missing__(self, token: str) -> float:
        value = unquote(token)
        if value not in self._codes:
            raise Malformed(
                f"{value[:80]!r} is not among the declared values of {self._name!r}. "
                + suggestion(value[:80], self._codes)
            )
        self[token] = self._codes[value]
        return self[token]


def _number(name: str, token: str) -> float:
    if token == "?":
        return math.nan
    try:
        value = float(unquote(token))
    except ValueError:
        value = math.inf
    if math.isinf(value) or "_" in token:
        raise Malformed(
            f"{name!r} is numeric, but {token[:40]!r} is not a finite number. "
            "Write ? for a missing value"
        )
    return value


def _date(name: str, date_format: str, century_start: str, token: str) -> float:
    try:
        return (
            math.nan
            if token == "?"
            else seconds(moment(unquote(token), date_format, century_start))
        )
    except ValueError:
        raise Malformed(f"{token[:40]} is not a date in the pattern of {name!r}") from None


def _string(codes: dict[str, int], token: str) -> float:
    return math.nan if token == "?" else codes.setdefault(unquote(token), len(codes))
