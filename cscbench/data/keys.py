"""Match the rows of two files by a key column, however each program has spelt the keys."""

import re
from collections import Counter
from decimal import Decimal

import numpy as np

from cscbench.arrays import Ints
from cscbench.data.names import plain_key
from cscbench.data.table import Table, first_repeat
from cscbench.data.tabular.field_numbers import MISSING_WORDS, SHEET_ERRORS
from cscbench.errors import InputError, listed, unknown_name

_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:[.,]00?)?")
_WITH_EXPONENT = re.compile(r"[1-9](?:[.,](\d+))?e\+(\d\d?)")


def keys_of(table: Table, key: str) -> list[str]:
    """Each row's, as it is written. Refuses an empty one, and one that stands twice."""
    if key not in table.names:
        raise unknown_name("column", key, table.names, f"{table.path}: --key")
    keys = table.as_text(key)
    if "" in keys:
        raise InputError(f"{table.where(keys.index(''))}: the key {key!r} is empty. Fill it in.")
    if (repeat := first_repeat(keys)) is not None:
        first = keys.index(repeat)
        raise _repeated(table, keys, first, keys.index(repeat, first + 1))
    return keys


def matching_rows(table: Table, other: Table, key: str) -> Ints:
    """For each row of ``table``, the row of ``other`` that has its key, or -1."""
    own, theirs = keys_of(table, key), keys_of(other, key)
    places = {text: row for row, text in enumerate(theirs)}
    found = np.array([places.get(text, -1) for text in own])
    if (found < 0).any() or len(theirs) > len(own):
        _match_respelt(found, (table, own), (other, theirs))
    if (found < 0).all():
        raise InputError(
            f"no {key!r} of {table.path}, such as {listed(own[:3])}, is in {other.path}, which has "
            f"{listed(theirs[:3])}. Check --key, and the files."
        )
    return found


def _match_respelt(found: Ints, *files: tuple[Table, list[str]]) -> None:
    """007 and 7 are one key, unless both files have both."""
    (table, own), (_, theirs) = files
    left = np.flatnonzero(found < 0).tolist(), np.setdiff1d(range(len(theirs)), found).tolist()
    plain = [[as_key(text) for text in keys] for _, keys in files]
    counts = [Counter(keys) for keys in plain]
    for side, (file, keys) in enumerate(files):
        for row in left[side]:
            text = plain[side][row]
            if text not in counts[1 - side]:
                _check_is_whole(file, keys, row)
            elif counts[side][text] > 1:
                first, second = [k for k, one in enumerate(plain[side]) if one == text][:2]
                raise _repeated(file, keys, first, second)
    places = {plain[1][row]: row for row in left[1]}
    if respelt := [row for row in left[0] if plain[0][row] in places]:
        found[respelt] = [places[plain[0][row]] for row in respelt]
        table.notes.append(
            f"Keys that differ only in spelling are matched, such as {own[respelt[0]]!r} and "
            f"{theirs[found[respelt[0]]]!r}."
        )


def as_key(text: str) -> str:
    """The same for every spelling of a key.

    >>> [as_key(text) for text in ("007", "7.0", "12,345", "1e+05", "Ab  7")]
    ['7', '7', '12345', '100000', 'ab 7']
    """
    if text.isascii() and text.isdigit():
        return text.lstrip("0") or "0"
    text = plain_key(text.removeprefix("'"))  # a spreadsheet's mark for text
    if grouped := _IN_THOUSANDS.fullmatch(text):
        return re.sub(r"[.,]00?$", "", text).replace(grouped[1], "")
    if _WITH_EXPONENT.fullmatch(text):
        return plain_key(f"{Decimal(text.replace(',', '.')):f}")
    return text


def _check_is_whole(table: Table, keys: list[str], row: int) -> None:
    """A key that the other file lacks may have been damaged."""
    if keys[row].casefold() in {"?", *MISSING_WORDS, *SHEET_ERRORS}:
        raise InputError(f"{table.where(row)}: the key is {keys[row]!r}. Fill it in.")
    # A spreadsheet shows a long number as 1.23457E+15, and saves only those digits.
    found = _WITH_EXPONENT.fullmatch(keys[row].lower())
    if found and found[1] and int(found[2]) > max(len(found[1]), 10):
        raise InputError(
            f"{table.where(row)}: the key {keys[row]!r} has lost its last digits. Save the keys "
            "as text."
        )


def _repeated(table: Table, keys: list[str], first: int, second: int) -> InputError:
    spelling = "" if keys[first] == keys[second] else f", as {keys[first]!r}"
    return InputError(
        f"{table.where(second)}: the key {keys[second]!r} is also in {table.row_word} "
        f"{table.lines[first]}{spelling}. Keep one row for each key."
    )
