"""The words of ARFF, and the declarations that precede ``@data``.

liac-arff decodes each attribute's type, once comments, ranges, quotes and padding are normalised
away: on those it fails or hangs. Dates, which it does not know, are ours.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from urllib import parse

import arff

from cscbench.data import limits
from cscbench.data.dates import strptime_format
from cscbench.data.table import Column, ColumnType, first_repeat
from cscbench.data.text import lines
from cscbench.errors import InputError, suggestion

# Possessive repeats never backtrack, so every line is read in linear time. As in Weka, a quote
# opens a value only at its start; here one inside a bare word is an ordinary character.
VALUE = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|[^ \t\f\v,{}%'"][^ \t\f\v,{}%]*+"""
_TOKEN = re.compile(VALUE + r"""|[{}]|%.*|['"].*""")
_WHOLE_VALUE = re.compile(VALUE)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_WEIGHTED = re.compile(r"(?i)(numeric|real|integer|string|date|}|['\"].*) { [\d.]++(e-?\d++)? }")
_RANGE = re.compile(r"^(numeric|real|integer) ?[\[(].*[\])]$", re.IGNORECASE)


class Malformed(ValueError):
    """A fault in one line. Whoever reads the line adds the file and the line number."""

    def at(self, path: str, line: int) -> InputError:
        end = "" if str(self).endswith((".", "?")) else "."
        return InputError(f"{path}, line {line}: {self}{end}")


@dataclass
class Header:
    relation: str = ""
    columns: list[Column] = field(default_factory=list)
    date_formats: dict[str, str] = field(default_factory=dict)
    has_attribute_weights: bool = False
    inputs: list[str] = field(default_factory=list)  # these two are KEEL's
    outputs: list[str] = field(default_factory=list)
    data_start: int = 0  # the offset just after the word @data
    data_line: int = 0


def tokens(line: str) -> list[str]:
    """Values, still in their quotes, and braces. Separators and any comment are left out."""
    found = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    elif found and found[-1][0] in "'\"" and not is_one_value(found[-1]):
        raise Malformed(f"the quote that opens {found[-1][:30]} is never closed")
    return found


def is_one_value(text: str) -> bool:
    return _WHOLE_VALUE.fullmatch(text) is not None


def unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    # Java writes a character beyond 16 bits as two escapes.
    text = _ESCAPE.sub(_unescape, token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_header(text: str, path: str) -> Header:
    header = Header()
    names: set[str] = set()
    offset = 0
    for number, line in enumerate(lines(text), start=1):
        if line.lstrip()[:5].lower() == "@data" and line.lstrip()[5:6] in " \t%{,":
            if not header.columns:
                raise InputError(f"{path}, line {number}: no @attribute comes before @data.")
            header.data_start, header.data_line = offset + line.index("@") + 5, number
            return header
        offset += len(line) + 1
        try:
            _declare(header, tokens(line), names)
        except Malformed as fault:
            raise fault.at(path, number) from None
        limits.check(len(names), limits.COLUMNS, "columns or more", path, "Use fewer features.")
    raise InputError(f"{path}: there is no @data line, so the file is cut short or is not ARFF.")


def _declare(header: Header, words: list[str], names: set[str]) -> None:
    if not words:
        return
    keyword = words[0].lower()
    if keyword == "@relation":
        header.relation = " ".join(map(unquote, words[1:]))
    elif keyword == "@attribute":
        if len(words) < 3 or words[1] in ("{", "}"):
            raise Malformed("@attribute needs a name and a type")
        name = unquote(words[1])
        if name in names:
            raise Malformed(f"the attribute {name!r} is declared twice. Rename one")
        names.add(name)
        if _WEIGHTED.fullmatch(" ".join(words[2:][-4:])):
            header.has_attribute_weights = True
            del words[-3:]
        header.columns.append(_column(header, name, words[2:]))
    elif keyword.removesuffix("s") in ("@input", "@output"):
        listed = header.inputs if keyword.startswith("@input") else header.outputs
        listed += map(unquote, words[1:])
        if unknown := [name for name in listed if name not in names]:
            raise Malformed(f"{unknown[0][:40]!r} is no attribute. {suggestion(unknown[0], names)}")
    else:
        raise Malformed(f"expected @relation, @attribute or @data, but found {words[0][:40]!r}")


def _column(header: Header, name: str, words: list[str]) -> Column:
    kind = words[0].lower()
    if kind == "date" and len(words) <= 2:
        pattern = unquote(words[1]) if words[1:] else "yyyy-MM-dd'T'HH:mm:ss"
        try:
            header.date_formats[name] = strptime_format(pattern)
        except ValueError as error:
            raise Malformed(f"the date pattern {pattern!r} {error}") from None
        return Column(name, "date")
    if kind == "relational":
        raise Malformed(
            f"{name!r} is relational: each row holds a table of its own. Flatten it first, "
            "for example with Weka's RELAGGS or MultiInstanceToPropositional filter"
        )
    try:
        column_type, levels = _decoded(_normalised(name, words))
    except arff.ArffException:
        raise Malformed(
            f"{name!r} has the unknown type {' '.join(words)[:40]!r}. Use numeric, string, date or "
            "{a,b}, and quote a name or date pattern that has spaces"
        ) from None
    if (repeat := first_repeat(levels)) is not None:
        raise Malformed(f"{name!r} lists {repeat!r} twice. Quote a value that has spaces")
    return Column(name, column_type, levels)


def _normalised(name: str, words: list[str]) -> str:
    """The type in plain characters. Each value gets a prefix, since it may be empty or ``?``."""
    if words[0] != "{":
        return parse.quote(_RANGE.sub(r"\1", " ".join(words)))
    if words[-1] != "}" or "{" in words[1:] or "}" in words[:-1]:
        raise Malformed(
            f"the values of {name!r} must be in one pair of braces, on one line. "
            "Quote a value that holds % or a brace"
        )
    return "{" + ", ".join("_" + parse.quote(unquote(word)) for word in words[1:-1]) + "}"


@lru_cache(maxsize=64)  # wide files repeat a few types thousands of times
def _decoded(declared: str) -> tuple[ColumnType, tuple[str, ...]]:
    if declared == "{}":
        return "nominal", ()
    [(_, kind)] = arff.loads(f"@relation r\n@attribute a {declared}\n@data")["attributes"]
    if isinstance(kind, list):
        return "nominal", tuple(parse.unquote(value[1:]) for value in kind)
    return "text" if kind == "STRING" else "numeric", ()


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) == 5 else _ESCAPED.get(code, code)
