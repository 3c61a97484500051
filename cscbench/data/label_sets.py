"""Sets of labels in one column: ``a;b``, ``a|b``, ``a, b``, or a list as a program prints it."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

_SEPARATED = re.compile(r"[;|]|,(?!0*$)")  # 1,0 is a number
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_INSIDE = rf"""(?P<inside>(?:(?<!\w)(?:{_QUOTED})|[^\[\]{{}}])*+)"""
_LISTS = [
    re.compile(rf"(?:frozenset\(|array\()?[\[{{]{_INSIDE}[\]}}](?:(?:, dtype=[^)]*+)?\))?"),
    re.compile(r"(?:c|list|set|frozenset)\((?P<inside>.*)\)", re.DOTALL),
    re.compile(r"""\((?P<inside>|['"].*|[^()]*,[^()]*)\)""", re.DOTALL),  # (other) is a name
    re.compile(r"(?:character|integer|numeric)\((?P<inside>)0\)"),
]
_NUMPY_SCALAR = re.compile(rf"\bnp\.(?:\w++\(({_QUOTED}|[^()]*+)\)|(True|False)_)")
_ITEM = re.compile(rf"({_QUOTED})(?![^\s,;|])|[^\s,;|][^,;|]*+")
_VALUES = re.compile(r"(?i)(?:\s*+(?:[-+]?[\d.]++(?:e[-+]?\d++)?|true|false)(?!\S))++\s*+")
_BITS = {"1": True, "true": True, "0": False, "-1": False, "false": False}


def holds_sets(fields: Iterable[str]) -> bool:
    return any(_SEPARATED.search(field) or _inside(field) is not None for field in fields)


def members(field: str, commas_separate: bool) -> list[str]:
    """As they are written, in their order.

    >>> tuple(members(field, False) for field in ("sea; sky, blue", "('sea', 'a;b')", "[ 3 17]"))
    (['sea', 'sky, blue'], ['sea', 'a;b'], ['3', '17'])
    """
    if (inside := _inside(field)) is None:
        names = [name.strip() for name in re.split("[;|,]" if commas_separate else "[;|]", field)]
    elif _VALUES.fullmatch(inside):  # numpy prints no commas
        names = [_without_point(name) for name in inside.split()]
    else:
        items = _ITEM.finditer(inside)
        names = [_unquoted(i[1]) if i[1] else _without_point(i[0].strip()) for i in items]
    return [name for name in names if name]


def fault_of(field: str, names: Sequence[str]) -> str | None:
    """Why the ``members`` of a field cannot be names of labels."""
    if "..." in names:
        return "is a list that was cut short when it was printed"
    if len(set(names)) < len(names) and _VALUES.fullmatch(" ".join(names)):
        return "repeats a number, so it is no set of labels"
    for name in names:
        is_quoted = f"'{name}'" in field or f'"{name}"' in field
        is_open = any(name.count(a) != name.count(b) for a, b in ("()", "[]", "{}"))
        if not is_quoted and (is_open or re.match(r"""['"].*['"]:|\[.*\]$""", name)):
            return "is not a set of labels that can be read"
    return None


def as_vectors(sets: Sequence[Sequence[str]]) -> list[list[bool]] | None:
    """If all are vectors of 0 and 1 of one length, such as ``[1, 1, 0]``."""
    if len({len(names) for names in sets}) != 1 or not sets[0]:
        return None
    with suppress(KeyError):
        return [[_BITS[_without_point(name).casefold()] for name in names] for names in sets]
    return None


def _inside(field: str) -> str | None:
    field = _NUMPY_SCALAR.sub(lambda scalar: scalar[1] or scalar[2] or "", field)
    return next((found["inside"] for form in _LISTS if (found := form.fullmatch(field))), None)


def _unquoted(name: str) -> str:
    with suppress(ValueError):
        return json.loads(name)
    return re.sub(r"\\(['\\])", r"\1", name[1:-1])


def _without_point(name: str) -> str:
    return name.partition(".")[0] if re.fullmatch(r"-?\d+\.0*", name) else name
