"""Dates, held as seconds since 1970, and durations. A date without a time zone is taken as UTC."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta

from cscbench.errors import InputError

_DURATION = re.compile(r"(?:(-?\d{1,9}) days?,? \+?)?(\d{1,9}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_JAVA_PART = re.compile(r"'(?:[^']|'')*+'|([A-Za-z])\1*|.", re.DOTALL)
# A run of letters is looked up whole, and then by its letter.
_JAVA_FIELDS = {
    **{"yy": "%y", "y": "%Y", "M": "%m", "MM": "%m", "MMM": "%b", "MMMM": "%B"},
    **{"d": "%d", "D": "%j", "E": "%a", "EEEE": "%A", "a": "%p"},
    **{"H": "%H", "k": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f"},
    **{"X": "%z", "Z": "%z", "z": "%z"},
}


def strptime_format(java_pattern: str) -> str:
    """Translate a pattern of Java's SimpleDateFormat.

    >>> strptime_format("yyyy-MM-dd'T'HH:mm")
    '%Y-%m-%dT%H:%M'
    """
    parts = []
    for match in _JAVA_PART.finditer(java_pattern):
        part, letter = match[0], match[1]
        if not letter:
            literal = part[1:-1].replace("''", "'") or "'" if len(part) > 1 else part
            parts.append(literal.replace("%", "%%"))
        elif letter in _JAVA_FIELDS:
            parts.append(_JAVA_FIELDS.get(part, _JAVA_FIELDS[letter]))
        else:
            raise ValueError(f"has the field {part!r}, which is not supported. Use ISO dates")
    # With no AM or PM in the pattern, hh can only tell the time as an hour of the whole day.
    return "".join("%H" if part == "%I" and "%p" not in parts else part for part in parts)


def java_century_start() -> str:
    """Java reads a two-digit year as at most 80 years ago, or 20 years ahead."""
    return (date.today() - timedelta(days=80 * 365.25)).isoformat()


def duration(text: str) -> float | None:
    """The seconds of a time, or of a duration as Python and pandas write it.

    >>> duration("01:30:00"), duration("2 days, 0:00:01.5"), duration("2 days")
    (5400.0, 172801.5, None)
    """
    if not (match := _DURATION.fullmatch(text)):
        return None
    days, hours, minutes, rest = map(float, match.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + rest


def moment(text: str, date_format: str | None, century_start: str = "") -> datetime:
    """Parse by a strptime format, or as ISO 8601 without one. Raises ValueError."""
    if date_format is None:
        return datetime.fromisoformat(text)
    if "%z" in date_format:
        text = re.sub(r"\b(UTC|GMT)(?=([+-])?)", _offset, text)
        text = re.sub(r"(:[\d.]++ ?[+-]\d\d)$", r"\g<1>00", text)  # Java's X, as in +01
    try:
        found = datetime.strptime(text, date_format)
    except re.error as error:  # a format that repeats a field
        raise ValueError(str(error)) from None
    if century_start and "%y" in date_format:
        year = int(century_start[:2] + f"{found:%y}")
        is_too_early = f"{year}-{found:%m-%d}" < century_start
        return found.replace(year=year + 100 if is_too_early else year)
    return found


def seconds(when: datetime) -> float:
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp()


def check_zones(zoned: Mapping[str, bool], in_training: Mapping[str, bool], path: str) -> None:
    """Only the user knows where a time with no zone was taken."""
    for name, has_zone in zoned.items():
        if in_training.get(name, has_zone) != has_zone:
            here, there = ("a", "none") if has_zone else ("no", "one")
            raise InputError(
                f"{path}: the times in {name!r} have {here} time zone, but in training they had "
                f"{there}. Write them as the training data did."
            )


def _offset(match: re.Match[str]) -> str:
    return "" if match[2] else "+0000"
