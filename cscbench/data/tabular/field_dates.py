"""Dates in a table, whose format must be worked out from the fields."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from cscbench.data.dates import moment, seconds
from cscbench.data.tabular.field_numbers import is_number
from cscbench.errors import InputError

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"(?i)(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{4}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d(\d\d)?|{_MONTH} \d\d?,? \d{{4}})([ T]\d\d?:\d\d.{{0,25}})?"
)
_YEAR = 365.25 * 86_400
_ISO = "ISO 8601"
_DAYS = [
    *(f"%Y{mark}%m{mark}%d" for mark in "-/."),
    *(f"{order.replace('/', mark)}{mark}%Y" for mark in "/-" for order in ("%d/%m", "%m/%d")),
    *("%d.%m.%Y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %z"]
_ONLY_DIGITS = re.compile(r"(%[dmYyjHMS]\.?)+")
# Sorted as numbers, these would be in the order of their days or their months.
_YEAR_LAST = re.compile(r"([0-3]?\d[0-3]\d|[01]\d|[01]?\d\.)(19|20)\d\d")


def looks_like_date(field: str, date_format: str | None) -> bool:
    if date_format is not None and _parse(field, [date_format]) is not None:
        return True
    return _DATE.fullmatch(field) is not None


def gives_numbers(date_format: str | None) -> bool:
    """
    >>> gives_numbers("%d%m%Y"), gives_numbers("%m.%Y"), gives_numbers("%d.%m.%Y")
    (True, True, False)
    """
    return bool(date_format and _ONLY_DIGITS.fullmatch(date_format) and date_format.count(".") < 2)


def end_in_years(fields: Sequence[str]) -> bool:
    return all(map(_YEAR_LAST.fullmatch, fields))


def check_one_century(dates: dict[str, float], where: Callable[[str], str]) -> None:
    """Birthdays from 1930 to 1990 would have their oldest read as the latest."""
    first, last = min(dates, key=dates.__getitem__), max(dates, key=dates.__getitem__)
    if dates[first] < time.time() - 60 * _YEAR and dates[last] > time.time() + _YEAR:
        raise InputError(
            f"{where(last)}: {last!r} would be in the future, and {first!r} long ago. Write the "
            "years with four digits."
        )


class DateReader:
    """The dates of one column. They must share one way to write the day, and only one may fit.

    ``usual`` are the formats of a training file, which settle a doubt.
    """

    def __init__(self, given: str | None, century_start: str, usual: Sequence[str], remedy: str):
        self._given, self._century_start, self._remedy = given, century_start, remedy
        self._usual = () if given else usual
        # Those that fit every field so far.
        self.formats = [given, _ISO] if given else list(dict.fromkeys([*usual, _ISO, *_DAYS]))
        self.has_zone: bool | None = None

    @property
    def is_settled(self) -> bool:
        """Whether further fields can no longer change how these are read."""
        if self._given:
            return len(self.formats) == 1 or self._given.find("%m") < self._given.find("%d")
        return not {"%d", "%m"} <= {day[:2] for day in self.formats}

    @property
    def fitting(self) -> list[str]:
        """The formats for a model to remember."""
        return self.formats[:1] if self._given else self.formats

    def survey(self, fields: list[str], where: Callable[[str], str]) -> dict[str, list[datetime]]:
        """Keep the formats that fit these too, and return what each makes of them."""
        readings: dict[str, list[datetime]] = {}
        for day in self.formats:
            reading = readings[day] = []
            while len(reading) < len(fields) and (found := self._read(fields[len(reading)], day)):
                reading.append(found)
            if day == _ISO and len(reading) == len(fields) > 1000:
                break  # no other format reads such dates otherwise, and strptime is slow
        if (count := max(map(len, readings.values()))) < len(fields):
            kind = f"of the format {self._given}" if self._given else "of a known format"
            raise InputError(
                f"{where(fields[count])}: {fields[count][:40]!r} is not a date "
                f"{'like the others' if count else kind}. Correct it, name it in --missing if it "
                f"means no date, or give the format with --date-format{self._remedy}."
            )
        self.formats = [day for day, reading in readings.items() if len(reading) == len(fields)]
        return {day: readings[day] for day in self.formats}

    def read(self, fields: list[str], where: Callable[[str], str]) -> dict[str, float]:
        """Seconds by field."""
        readings = self.survey(fields, where)
        best = readings[self.formats[0]]
        # The usual formats are rivals even if some field does not fit them: that may be a slip.
        rivals = [day for day in self._usual if day in readings] or [*readings, *self._usual]
        for day in [] if self._given else rivals:
            others = readings.get(day) or (self._read(field, day) for field in fields)
            for field, found, other in zip(fields, best, others, strict=True):
                if other not in (None, found):
                    raise InputError(
                        f"{where(field)}: {field!r} may have the day or the month first. Say "
                        "which with --date-format, such as %d/%m/%Y."
                    )
        for field, found in zip(fields, best, strict=True):
            if self.has_zone is None:
                self.has_zone = bool(found.tzinfo)
            elif self.has_zone != bool(found.tzinfo):
                raise InputError(
                    f"{where(field)}: {field!r} has {'no' if self.has_zone else 'a'} time zone, "
                    "unlike the times above it. Give a zone to all of them, or to none."
                )
        return dict(zip(fields, map(seconds, best), strict=True))

    def _read(self, field: str, day: str) -> datetime | None:
        if day == _ISO:
            # Beside a format such as %d%m%Y, 20111012 is not in 2011.
            is_other = any(map(gives_numbers, [self._given, *self._usual])) and is_number(field)
            return None if is_other else _parse(field, [None])
        formats = [day] if day == self._given else [day + hour for hour in _TIMES]
        return _parse(field, formats, self._century_start)


def _parse(field: str, formats: Sequence[str | None], century_start: str = "") -> datetime | None:
    for date_format in formats:
        with suppress(ValueError):
            if date_format is None or not gives_numbers(date_format):
                return moment(field, date_format, century_start)
            # A number loses its first zero. With any other digit missing, it has two readings.
            if len(padded := field.zfill(width := len(f"{datetime.max:{date_format}}"))) == width:
                found = moment(padded, date_format, century_start)
                if f"{found:{date_format}}" == padded and len(field) >= width - 1:
                    return found
    return None
