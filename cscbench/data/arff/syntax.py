"""liac-arff parses ARFF. This first rewrites what Weka allows, and liac-arff refuses or misreads:
comments at the end of a line, blanks between values, and some escapes."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

import arff

from cscbench.data.table import counted
from cscbench.errors import InputError

# As in Weka, a quote opens a value only at its start. Possessive repeats keep the time linear.
_QUOTE_OR_COMMENT = re.compile(
    r"""['"%](?:(?<=%).*|(?<![^ \t\n,{].)"""
    r"""(?:(?<=')(?:[^'\\\n]++|\\.)*+'|(?<=")(?:[^"\\\n]++|\\.)*+"|(.*)))"""
)
_ESCAPE = re.compile(
    r"""(\\(?:u[0-9a-fA-F]{4}|[0-7tnrbf\\]))|\\([^\U00010000-\U0010ffff])|([\s,{}'"])"""
)
_ODD_WORD = re.compile(r"""(?<![^ \t,{])[^\s,{}'"]++(?:['"]|[^\S \t\f\v])[^ \t,{}]*+""")
_GAP = re.compile(r"[ \t\f\v,]{2,}|[ \t\f\v]")


class Malformed(ValueError):
    """A fault in one line. Whoever reads the line adds the file and the line number."""

    def at(self, path: str, line: int) -> InputError:
        end = "" if str(self).endswith((".", "?")) else "."
        return InputError(f"{path}, line {line}: {self}{end}")


def escaped(text: str) -> str:
    """Without comments, and with no blank, comma or brace left inside quotes.

    >>> print(escaped("1, 'a b' % note").strip())
    1, 'a\\u0020b'
    """
    return _QUOTE_OR_COMMENT.sub(_rewritten, text)


def tidied(line: str) -> str:
    line = escaped(line).strip(" \t\f\v,")
    if "'" in line or '"' in line or not line.isascii():
        line = _ODD_WORD.sub(lambda word: _quoted(word[0].replace("\\", "\\\\")), line)
    return line


def with_commas(line: str) -> str:
    """A tidied line with one comma between its values."""
    return _GAP.sub(",", line)


class RowDecoder:
    """liac-arff, given one tidied row at a time. A value comes as text, or None if missing."""

    def __init__(self, width: int):
        self._width, self._row = width, ""
        self._streams: dict[int, Iterator[Any]] = {}

    def dense(self, row: str, had_percent: bool = False) -> list[str | None]:
        row = with_commas(row)
        if values := self._next(row, arff.DENSE_GEN):
            return values
        if (count := row.count(",") + 1) == self._width or "{" in row or "}" in row:
            raise Malformed("a quote, a brace or a backslash is out of place. Quote that value")
        if count > self._width:
            remedy = "Quote any value that has a space or a comma"
        elif had_percent:
            remedy = "A % starts a comment unless it is quoted"
        else:
            remedy = "Write ? for a missing value, and check that the file is not cut short"
        raise Malformed(
            f"{counted(count, 'value')} for {counted(self._width, 'attribute')}. {remedy}"
        )

    def sparse(self, row: str) -> dict[int, str | None]:
        """An omitted value is zero, which is also the first declared one."""
        row = row[:-1].rstrip(" \t,") + row[-1]
        if (values := self._next(row, arff.LOD_GEN)) is None:
            raise Malformed(
                "a sparse row must look like {0 1.5, 3 red}, with each index from 0 to "
                f"{self._width - 1}. Is the file cut short?"
            )
        if values and len(values) <= row.count(","):
            raise Malformed("an index appears twice")
        return values

    def _next(self, row: str, kind: int) -> Any:
        if kind not in self._streams:
            names = (f"@attribute a{index} string" for index in range(self._width))
            text = chain(["@relation r"], names, ["@data"], iter(lambda: self._row, None))
            self._streams[kind] = arff.load(text, return_type=kind)["data"]
        self._row = row
        try:
            return next(self._streams[kind]) if row.strip() else None
        except (arff.ArffException, ValueError, csv.Error):
            return None


def decoded_values(words: Iterable[str]) -> list[str | None]:
    """Each must be exactly one value."""
    decoder = RowDecoder(3)
    return [decoder.dense(tidied(f"?,{word},?"))[1] for word in words]


def as_text(value: str | None) -> str:
    """Java writes a character beyond 16 bits as two escapes."""
    if value is None:
        return "?"
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _rewritten(match: re.Match[str]) -> str:
    if match[1] is not None:
        raise Malformed(f"the quote that opens {match[0][:30]} is never closed")
    return "" if match[0].startswith("%") else _quoted(match[0][1:-1])


@lru_cache(maxsize=1024)
def _quoted(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return match[1].lower() if match[1] else f"\\u{ord(match[2] or match[3]):04x}"

    return f"'{_ESCAPE.sub(escape, text)}'"
