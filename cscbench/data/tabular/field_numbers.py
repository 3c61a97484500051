"""Numbers as people and spreadsheets write them, and which mark is the decimal one."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cscbench.errors import InputError

SHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"})
# Among numbers or dates these mean a missing field. Among other text, only the errors do.
MISSING_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "-nan", "<na>", "nat", "null", "none", "\\n", "-", "--", "."}
    | {"\N{EN DASH}", "\N{EM DASH}", *SHEET_ERRORS}
)
LONGEST_NUMBER = 400
CURRENCY_SIGNS = "$€£¥₹"

_CURRENCY = re.compile(rf"^([-+(]?) ?[{CURRENCY_SIGNS}] ?| ?[{CURRENCY_SIGNS}](?=\)?$)")
_WITH_UNIT = re.compile(r"(.*[\d)]) ?(%|°?[^\W\d_]{1,12}[²³]?(?:/[^\W\d_]{1,5})?|°)")
_SAME_AS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{thousands} '])\d{{3}}(?:\1\d{{3}})*"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    digits = rf"(?:{grouped}{indian}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+]?(?:{digits})(?:[eE][-+]?\d+)?")


_NUMBER = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_TO_PYTHON = {
    "point": str.maketrans("", "", ", '"),
    "comma": str.maketrans(",", ".", ". '"),
}


def parse(text: str, decimal: str) -> float | None:
    """A number with the given decimal mark, or None.

    >>> parse("1.234,5", "comma"), parse("($1,200)", "point"), parse("1,5", "point")
    (1234.5, -1200.0, None)
    """
    if len(text) > LONGEST_NUMBER:
        return None
    if not _NUMBER[decimal].fullmatch(text):
        text = _plainly_signed(text)
        if not _NUMBER[decimal].fullmatch(text):
            return None
    return float(text.translate(_TO_PYTHON[decimal]))


def is_number(text: str) -> bool:
    """Whether it is a number under either decimal mark."""
    return parse(text, "point") is not None or parse(text, "comma") is not None


def numbers_among(words: Iterable[str], decimal: str | None) -> list[float]:
    numbers = (parse(word, decimal or "point") for word in words)
    return [number for number in numbers if number is not None]


def mark_of(text: str) -> str | None:
    """The decimal mark that a number must have, if only one fits."""
    if "." not in text and "," not in text:
        return None
    fitting = [mark for mark in _NUMBER if parse(text, mark) is not None]
    return fitting[0] if len(fitting) == 1 else None


def split_unit(field: str) -> tuple[str, str]:
    """
    >>> split_unit("2.5 kg"), split_unit("2.5")
    (('2.5', 'kg'), ('2.5', ''))
    """
    match = _WITH_UNIT.fullmatch(field) if len(field) < LONGEST_NUMBER else None
    return (match[1], match[2]) if match else (field, "")


def telling_field(fields: Sequence[str], rows: Iterable[int]) -> str:
    """The first that can have only one decimal mark, if the ``rows`` of them start as numbers."""
    lead = 0  # of numbers over other fields
    for field in map(fields.__getitem__, rows):
        if field not in ("", "?") and field.casefold() not in MISSING_WORDS:
            lead += 1 if is_number(split_unit(field)[0]) else -1
        if abs(lead) == 5:
            break
    marked = (split_unit(field)[0] for field in fields if "." in field or "," in field)
    return next(filter(mark_of, marked), "") if lead >= 0 else ""


def is_infinite(text: str) -> bool:
    return text.casefold().lstrip("+-") in ("inf", "infinity", "∞")


@dataclass(frozen=True)
class Convention:
    """A file's decimal mark: ``point``, ``comma``, or None where the file does not show it."""

    path: str
    decimal: str | None
    point_is_usual: bool = True  # false where semicolons suggest a decimal comma

    @classmethod
    def of(cls, fields: Iterable[str], path: str, point_is_usual: bool) -> "Convention":
        """Work it out from the fields that can be read in one way only."""
        examples: dict[str, str] = {}
        for field in fields:
            if mark := mark_of(field):
                examples.setdefault(mark, field)
        if len(examples) == 2:
            raise InputError(
                f"{path}: {examples['point']!r} has a decimal point, but {examples['comma']!r} has "
                "a decimal comma. Use one mark throughout. In a data file, --nominal marks a "
                "column that does not hold numbers."
            )
        return cls(path, next(iter(examples), None), point_is_usual)

    @classmethod
    def given(cls, decimal: str, path: str) -> "Convention":
        if decimal not in _NUMBER:
            raise InputError(f"--decimal must be point or comma, not {decimal!r}.")
        return cls(path, decimal)

    def number(self, text: str, where: Callable[[], str] | None = None) -> float | None:
        """The field's value, or None if it is no number. ``where`` places it in a message."""
        if is_infinite(text):
            return -math.inf if text.startswith("-") else math.inf
        if self.decimal is not None:
            return parse(text, self.decimal)
        point, comma = parse(text, "point"), parse(text, "comma")
        if point is None or comma is None:
            return comma if point is None else point
        if point == comma or (self.point_is_usual and "," not in text):
            return point
        raise InputError(
            f"{where() if where else self.path}: {text!r} may be {point:g} or {comma:g}, and no "
            "other number shows which mark is the decimal one. Write it without a thousands mark "
            "or with a fourth decimal, or give --decimal point or --decimal comma."
        )


def _plainly_signed(text: str) -> str:
    """Undo currency signs, typographic characters and the accountant's negatives."""
    if not text.isascii() and not any(c.isdigit() and not c.isdecimal() for c in text):
        text = unicodedata.normalize("NFKC", text).translate(_SAME_AS)
    text = _CURRENCY.sub(r"\1", text)
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1]
    return "-" + text[:-1] if text.endswith("-") else text
