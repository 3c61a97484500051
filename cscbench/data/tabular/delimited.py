"""Delimited text as rows. Its start settles how it is written, and that holds for all of it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from cscbench.arrays import Ints
from cscbench.data import limits
from cscbench.data.text import lines
from cscbench.errors import InputError

Row = tuple[int, list[str]]  # a line number, and the fields

# On a tie the one that sets more numbers apart wins, and then the rarer character.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_START_SIZE, _SAMPLE_LINES = 2 * limits.MIB, 200
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=(.)"?[,;\t]*(?=\n)')
_QUOTED = re.compile(r'"[^"]*+"')
_SPACED_NUMBERS = re.compile(r"(?<!\S)-?\d*+\.\d++ ++-?[\d.]++(?!\S)|\d {2,}+\d")
_BARE_NA = re.compile(r"NA(?<![^,;\t \n]NA)(?![^,;\t \n])")
_WORD_THAT_R_QUOTES = re.compile(r"(?<![^\W\d])(?!(?:NA|NaN|Inf|TRUE|FALSE)\b|e[-+]\d)[^\W\d]")
_C45_ID = re.compile(r"(?m)\.\|\d*+ *+$")
# Decoded text has neither of these, so they can stand for a quoted cell and for the end of a row.
_CELL, _END = "\0", "\r"


@dataclass(frozen=True)
class RowBatch:
    """A block of rows, each as its text."""

    lines: Ints  # where each starts
    texts: list[str]
    widths: Ints  # how many fields each has
    separator: str

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "RowBatch":
        texts = [row_text(fields, ",") for _, fields in rows]
        numbers, widths = [line for line, _ in rows], [len(fields) for _, fields in rows]
        return cls(np.array(numbers, int), texts, np.array(widths, int), ",")

    def fields(self, row: int) -> list[str]:
        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.LINE_LENGTH))
        reader = csv.reader([self.texts[row]], delimiter=self.separator, skipinitialspace=True)
        return next(reader)

    def is_bare(self, row: int) -> bool:
        """Whether it has only separators. A saved sheet may have a million such rows."""
        return not self.texts[row].strip(self.separator)

    def rows(self) -> Iterator[Row]:
        """Those that are not empty."""
        for row, line in enumerate(self.lines.tolist()):
            if not self.is_bare(row) and any(map(str.strip, fields := self.fields(row))):
                yield line, fields


def row_text(fields: Iterable[str], separator: str) -> str:
    return separator.join('"' + field.replace('"', '""') + '"' for field in fields)


class Delimited:
    """Text in ``pieces`` of whole lines, as Blocks. It can be iterated as often as they can."""

    def __init__(
        self, pieces: Iterable[str], path: str, notes: list[str], separator: str | None = None
    ):
        self._pieces, self._path, self._notes = pieces, path, notes
        start = start_of(pieces)
        self._names_separator = _SEPARATOR_LINE.match(start)  # Excel's own way to name it
        if self._names_separator:
            start, separator = start.partition("\n")[2], separator or self._names_separator[1]
        head = list(islice(filter(None, lines(start)), 20)) or [""]
        self._is_c45 = "," in head[0] and all(map(_C45_ID.search, head))
        if self._is_c45:
            notes.append("Left out what follows the class as .|number, which is a comment in C4.5.")
            start = _C45_ID.sub("", start)
        self.separator = _guess_separator(start) if separator is None else _named(separator)
        self._is_from_r, self._has_double_quotes = _is_from_r(start), '"' in start

    def __iter__(self) -> Iterator[RowBatch]:
        line, rest = 1, ""
        for piece in filter(None, self._pieces):
            if line == 1 and not rest and self._names_separator:
                piece = "\n" + piece.partition("\n")[2]
            text = rest + piece if piece.endswith("\n") else rest + piece + "\n"
            outside, quoted = self._apart(text)
            block, rest, line = self._block(outside, quoted, line)
            if len(rest) > limits.LINE_LENGTH:
                break
            yield block
        if rest:
            raise self._bad_quote(line)

    def rows(self) -> Iterator[Row]:
        return (row for block in self for row in block.rows())

    def _apart(self, text: str) -> tuple[str, list[str]]:
        """The text with a stand-in for each quoted cell, and those cells. The last may be open."""
        edge = re.escape(self.separator) + (r"\t\n" if self.separator == " " else r"\n")
        if not self._has_double_quotes and "'" in text:
            # Weka, among others, puts single quotes around a cell that holds the separator.
            cell = rf"""'([^'"{edge}]*+{re.escape(self.separator)}[^'"\n]*+)'"""
            text = re.sub(rf"(?<![^{edge}]) ?{cell}(?![^{edge}])", r'"\1"', text)
        quoted: list[str] = []
        if '"' in text:
            # A quote opens a cell only at its start, so that of 5" pipe is a character.
            padding = {" ": "", "\t": " *+"}.get(self.separator, r"[ \t]*+")
            rest = r'[^"]*+(?:""[^"]*+)*+"?'
            if any(blank in text and f'{blank}"' in text for blank in " \t"):
                parts = re.split(rf'(?<![^{edge}]){padding}("{rest}){padding}', text)
            else:  # the same, several times faster
                parts = re.split(rf'("(?<![^{edge}]"){rest}){padding}', text)
            text, quoted = _CELL.join(parts[::2]), parts[1::2]
        return self._tidied(text), quoted

    def _tidied(self, outside: str) -> str:
        if self._is_c45:
            outside = _C45_ID.sub("", outside)
        if self._is_from_r and _BARE_NA.search(outside):
            self._notes.append("NA is read as missing where it has no quotes, as R writes it.")
            outside = _BARE_NA.sub("?", outside)
        if self.separator == " ":
            outside = outside.replace("\t", " ")
            while "  " in outside:
                outside = outside.replace("  ", " ")
            outside = outside.replace(" \n", "\n").replace("\n ", "\n").lstrip(" ")
        return outside

    def _block(self, outside: str, quoted: list[str], line: int) -> tuple[RowBatch, str, int]:
        """The whole rows, the start of one whose quote is still open, and that one's line."""
        separator = self.separator if self.separator.isascii() else "\x1f"  # pandas takes one byte
        template = outside.replace(self.separator, separator)
        texts = bare = template.split("\n")
        heights = np.ones(len(bare) - 1, int)
        if quoted:
            template = template.replace("\n", _END).replace("%", "%%").replace(_CELL, "%s")
            texts = (filled := template % tuple(quoted)).split(_END)
            if "\n" in filled:
                heights += _counts(texts[:-1], "\n")
        starts = line + np.cumsum([0, *heights.tolist()])
        if stray := re.search(rf"{_CELL}[^{re.escape(self.separator)}\n]", outside):
            raise self._bad_quote(starts[outside.count("\n", 0, stray.start())])
        widths = 1 + _counts(bare[:-1], separator)
        remedy = "Use fewer features."
        limits.check(widths.max(initial=0), limits.COLUMNS, "columns", self._path, remedy)
        rest = texts[-1].replace(separator, self.separator)
        return RowBatch(starts[:-1], texts[:-1], widths, separator), rest, int(starts[-1])

    def _bad_quote(self, line: int) -> InputError:
        return InputError(
            f"{self._path}, line {line}: a quoted cell is not closed, or text follows its "
            'closing quote. Inside a quoted cell, write a quote as "".'
        )


def start_of(pieces: Iterable[str]) -> str:
    """The same first characters, whatever the size of the pieces."""
    start = ""
    for piece in pieces:
        if len(start := start + piece[:_START_SIZE]) >= _START_SIZE:
            break
    return start[:_START_SIZE]


def _counts(texts: list[str], character: str) -> Ints:
    return np.fromiter(map(str.count, texts, repeat(character)), int, len(texts))


def _is_from_r(start: str) -> bool:
    """R quotes every word, so in its files a bare NA is a missing value even among categories."""
    if not re.match(r'("[^"\n]*+"[,;\t ]?)++\n', start):
        return False
    whole_lines = start[: start.rfind("\n", 0, 2**17)]
    return not _WORD_THAT_R_QUOTES.search(_QUOTED.sub("", whole_lines).partition('"')[0])


def _named(given: str) -> str:
    by_name = {name: character for character, name in SEPARATORS.items()} | {"\\t": "\t"}
    separator = by_name.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n\0':
        raise InputError(f"--separator must be one character, tab or space, not {given!r}.")
    return separator


def _guess_separator(start: str) -> str:
    """The one that gives the most lines the same number of fields."""
    sample = list(islice(filter(str.strip, lines(start)), _SAMPLE_LINES))
    unquoted = _QUOTED.sub("q", "\n".join(sample)).split("\n")
    # A tab beside another separator, or at the end of a line, is padding.
    bare = [re.sub(r"(?<=[,;|])\t", "", line) for line in unquoted if not line.startswith("#")]
    scores = {}
    for separator in "\t;|,":
        counts = Counter(line.count(separator) for line in bare if separator in line.strip())
        if counts.total() >= len(bare) / 3:
            digits = r"[\d.,]".replace(separator, "")
            number = rf"[{separator}] *+-?{digits}++ *+(?=[{separator}])"
            numbers = re.findall(number, "\n".join(bare))
            scores[separator] = max(counts.values(), default=0), len(numbers)
    spaced = Counter(len(line.split()) for line in bare if " " in line.strip())
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None:
        return " " if spaced else ","
    if best == "\t" and len({len(line.split()) for line in bare}) == 1:
        # Some UCI files align their columns with runs of tabs, or with both tabs and spaces.
        aligned = any(map(_SPACED_NUMBERS.search, bare)) if spaced else scores[best][0] < len(bare)
        return " " if aligned else best
    # Spaces between numbers that have decimal commas, as against padding after a separator.
    inside_numbers = best == "," and not any(re.search(r"\D,|,\D", line) for line in bare)
    return " " if inside_numbers and spaced.total() == len(bare) else best
