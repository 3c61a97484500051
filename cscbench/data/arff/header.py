"""The declarations that precede ``@data``. Dates, ranges and weights are unknown to liac-arff."""

import re
from dataclasses import dataclass, field

import arff

from cscbench.data import limits
from cscbench.data.arff.syntax import Malformed, as_text, decoded_values, tidied, with_commas
from cscbench.data.dates import strptime_format
from cscbench.data.table import Column, first_repeat
from cscbench.data.text import lines
from cscbench.errors import InputError, suggestion

_DATA = re.compile(r"(?i)\s*@data(?![^ \t%{,])")
# The name, and then the type, which Weka may follow with a weight.
_ATTRIBUTE = re.compile(r"([^,{}]++),?(.+?)(,?\{,?[\d.]++(?:[eE]-?\d++)?,?\})?")
_NUMERIC = re.compile(r"(?i)(numeric|real|integer)(,?[\[(].*[\])])?")
_DATE = re.compile(r"(?i)date(?:,([^,]++))?")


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


def read_header(text: str, path: str) -> Header:
    header, names, offset = Header(), set[str](), 0
    for number, line in enumerate(lines(text), start=1):
        if data := _DATA.match(line):
            if not header.columns:
                raise InputError(f"{path}, line {number}: no @attribute comes before @data.")
            header.data_start, header.data_line = offset + data.end(), number
            return header
        offset += len(line) + 1
        try:
            _declare(header, with_commas(tidied(line)), names)
        except Malformed as fault:
            raise fault.at(path, number) from None
        limits.check(len(names), limits.COLUMNS, "columns or more", path, "Use fewer features.")
    raise InputError(f"{path}: there is no @data line, so the file is cut short or is not ARFF.")


def _declare(header: Header, line: str, names: set[str]) -> None:
    keyword, _, rest = line.partition(",")
    if keyword.lower() == "@attribute":
        if not (parts := _ATTRIBUTE.fullmatch(rest)):
            raise Malformed("@attribute needs a name and a type")
        if (name := _unquoted(parts[1])) in names:
            raise Malformed(f"the attribute {name!r} is declared twice. Rename one")
        names.add(name)
        header.has_attribute_weights |= bool(parts[3])
        header.columns.append(_column(header, name, parts[2]))
    elif keyword.lower() == "@relation":
        header.relation = " ".join(map(_unquoted, rest.split(",")))
    elif keyword.lower() in ("@input", "@inputs", "@output", "@outputs"):
        listed = header.inputs if keyword.lower().startswith("@input") else header.outputs
        listed += map(_unquoted, filter(None, rest.split(",")))
        if unknown := [name for name in listed if name not in names]:
            raise Malformed(f"{unknown[0][:40]!r} is no attribute. {suggestion(unknown[0], names)}")
    elif keyword:
        raise Malformed(f"expected @relation, @attribute or @data, but found {keyword[:40]!r}")


def _column(header: Header, name: str, declared: str) -> Column:
    if date := _DATE.fullmatch(declared):
        pattern = _unquoted(date[1]) if date[1] else "yyyy-MM-dd'T'HH:mm:ss"
        try:
            header.date_formats[name] = strptime_format(pattern)
        except ValueError as error:
            raise Malformed(f"the date pattern {pattern!r} {error}") from None
        return Column(name, "date")
    if declared.lower() == "relational":
        raise Malformed(
            f"{name!r} is relational: each row holds a table of its own. Flatten it first, "
            "for example with Weka's RELAGGS or MultiInstanceToPropositional filter"
        )
    if "{" in declared and not re.fullmatch(r"\{[^{}]*+\}", declared):
        raise Malformed(
            f"the values of {name!r} must be in one pair of braces, on one line. "
            "Quote a value that holds % or a brace"
        )
    plain = (
        "numeric"
        if _NUMERIC.fullmatch(declared)
        else declared.replace("{,", "{").replace(",}", "}")
    )
    try:
        text = f"@relation r\n@attribute a {plain}\n@data"
        [(_, kind)] = arff.loads(text, encode_nominal=True, return_type=arff.DENSE_GEN)[
            "attributes"
        ]
    except arff.ArffException:
        raise Malformed(
            f"{name!r} has the unknown type {declared.replace(',', ' ')[:40]!r}. Use numeric, "
            "string, date or {a,b}, and quote a name or date pattern that has spaces"
        ) from None
    if not isinstance(kind, list):
        return Column(name, "text" if kind == "STRING" else "numeric")
    levels = tuple(map(as_text, kind))
    if (repeat := first_repeat(levels)) is not None:
        raise Malformed(f"{name!r} lists {repeat!r} twice. Quote a value that has spaces")
    return Column(name, "nominal", levels)


def _unquoted(word: str) -> str:
    return as_text(decoded_values([word])[0]) if word.startswith("'") else word
