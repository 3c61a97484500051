"""A table's layout, from its first rows: titles, the header, and a row of units under it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from cscbench.data.schema import Schema
from cscbench.data.table import counted
from cscbench.data.tabular.delimited import Row
from cscbench.data.tabular.field_numbers import is_number
from cscbench.data.tabular.header_evidence import Evidence, is_blank, is_numeric
from cscbench.errors import InputError
from cscbench.options import ReadOptions

SAMPLE_ROWS, _SAMPLE_CELLS = 500, 2_000_000
_FEWEST_NUMBERED = 3  # fewer fields may count up by chance
_RULE = re.compile(r"[-=_*+:| ]*+")


@dataclass(frozen=True)
class Layout:
    header: list[str]  # as it is written, or empty if there is none
    names: list[str]  # one for each column, which may be ""
    body: list[Row]  # the first rows under the header

    @property
    def first_line(self) -> int:
        return self.body[0][0]

    @cached_property
    def starts_with_hash(self) -> bool:
        """Whether rows of data do, as those of numbered tickets."""
        return 2 * sum(fields[0].startswith("#") for _, fields in self.body) > len(self.body)


class Decorations:
    """Ruled lines, and comments that have one field. A model's ``levels`` are always data."""

    def __init__(self, head: list[Row], levels: Collection[str]):
        # Where - is a class, as in a table of test results, a row of dashes is data.
        self._endings = {_last_filled(fields) for _, fields in head if not _is_ruled(fields)}
        self._levels = levels

    def include(self, fields: list[str]) -> bool:
        is_comment = fields[0].strip().startswith(("# ", "% ", "//", "```")) and reach(fields) == 1
        is_rule = _is_ruled(fields) and _last_filled(fields) not in self._endings
        return (is_comment or is_rule) and not any(f.strip() in self._levels for f in fields)


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """Enough to settle a layout, with their fields stripped."""
    sample, cells = [], 0
    for line, fields in islice(rows, SAMPLE_ROWS):
        sample.append((line, [field.strip() for field in fields]))
        if (cells := cells + len(fields)) > _SAMPLE_CELLS and len(sample) > 10:
            break
    return sample


def find_layout(
    sample: list[Row],
    path: str,
    options: ReadOptions,
    notes: list[str],
    separator: str | None,
    schema: Schema | None,
) -> Layout:
    """Follow ``--header``, or the names in a model's ``schema``, or else what the rows show."""
    if not sample:
        raise InputError(f"{path}: the file is empty.")
    rows = [["?" if f in options.missing else f for f in fields] for _, fields in sample]
    lines, given = [line for line, _ in sample], options.header
    if given is None and schema:
        given = _header_of_new_rows(sample, schema, path)
    if given:
        if given not in lines:
            raise InputError(f"{path}: --header names line {given}, which starts no row.")
        start, has_header = lines.index(given), True
    elif options.header is None and _counts_the_features(rows):
        start, has_header = 1, False
    elif given == 0 and schema and max(map(reach, rows)) < 2:
        start, has_header = 0, False  # a model may have one feature
    else:
        start, has_header = _find_start(rows, lines, path, given)
    if start and not options.header:
        notes.append(f"Skipped {counted(start, 'title line')} above line {lines[start]}.")
    if not has_header:
        if not schema:
            notes.append("No header was found, so the columns are named 1, 2, ...; see --header.")
        width = max(reach(row) for row in rows[start:] if len(row) == len(rows[start]))
        return Layout([], [""] * width, sample[start:])

    first = start + 1
    if rows[first + 1 :] and _is_second_header(rows, first, schema):
        is_title = not given and _distinct_words(rows[first]) > _distinct_words(rows[start])
        if rows[first] != rows[start]:
            notes.append(
                f"Skipped line {lines[start if is_title else first]}, a second header row or a "
                "row of units; see --header."
            )
        start, first = first if is_title else start, first + 1
    if not (body := sample[first:]):
        raise InputError(f"{path}: there is a header, but no rows.")
    header = sample[start][1]
    names = _aligned(header, [fields for _, fields in body], separator)
    if schema and len(names) > len(header) and len(body) < _FEWEST_NUMBERED:
        raise InputError(  # a wrong guess would move every field into its neighbour's column
            f"{path}, line {body[0][0]}: one cell more than the header has. Give every column a "
            "name, and quote a cell that holds the separator or a decimal comma."
        )
    if schema and len(names) > len(header):
        notes.append(
            "Each row has one cell more than the header, so its first is taken as its name."
        )
    if schema and body[0][0] > lines[first - 1] + 1:
        notes.append(f"The first row is on line {body[0][0]}, not right under the header.")
    return Layout(header, names, body)


def reach(fields: Sequence[str]) -> int:
    """The length without empty fields at the end."""
    length = len(fields)
    while length and not fields[length - 1].strip():
        length -= 1
    return length


def are_row_names(fields: list[str]) -> bool:
    """Distinct words or whole numbers. R names the copies of row 7 as 7.1, 7.2 and so on."""
    distinct, stems = set(fields), {field.partition(".")[0] for field in fields}
    numbered = stems <= distinct and all(map(str.isdecimal, stems))
    worded = (
        any(map(str.isalpha, fields[0])) and not is_blank(fields[0]) and not is_number(fields[0])
    )
    return len(distinct) == len(fields) and (numbered or worded)


def _header_of_new_rows(sample: list[Row], schema: Schema, path: str) -> int | None:
    """They may be too few to show it, but the columns are known. 0 means that there is none."""
    if not schema.style.has_header:
        line, fields = sample[0]
        names = fields if fields[0] else fields[1:]
        counting = [str(number) for number in range(len(names) + 1)]
        if len(names) >= _FEWEST_NUMBERED and names in (counting[:-1], counting[1:]):
            raise InputError(  # pandas writes 0, 1, 2 over rows that came with no header
                f"{path}, line {line}: this may number the columns or be a row of data. "
                f"Give --header {line} if it numbers them, or --header 0 if it is data."
            )
        return 0
    known = {*schema.file_columns}
    matches = [len(known.intersection(fields)) for _, fields in sample]
    whole = (i for i, (_, fields) in enumerate(sample) if schema.features.keys() <= {*fields})
    start = next(whole, matches.index(max(matches)))
    line, fields = sample[start]
    return line if 2 * matches[start] >= min(len(schema.columns), reach(fields)) else None


def _is_second_header(rows: list[list[str]], row: int, schema: Schema | None) -> bool:
    fields, evidence = rows[row], Evidence(rows[row], rows[row + 1 :])
    if not evidence.is_caption:
        return False
    # One word in a full row may be a slip among the numbers, and that row must not be lost.
    signs = evidence.words_over_numbers + evidence.unique_over_repeating
    if signs < 2 and all(fields) and not any(field.endswith((")", "]")) for field in fields):
        return fields == rows[row - 1]
    columns = map(schema.features.get, rows[row - 1]) if schema else ()
    return not any(c and field in c.levels for c, field in zip(columns, fields, strict=False))


def _find_start(
    rows: list[list[str]], lines: list[int], path: str, header: int | None
) -> tuple[int, bool]:
    """The first row after any titles, and whether it is a header."""
    filled = [len(fields) - fields.count("") for fields in rows]
    if max(filled) < 2:
        raise InputError(
            f"{path}: there is only one column, but features and a class are needed. "
            "If the cells were not split, name the separator with --separator."
        )
    after_titles = next(i for i, count in enumerate(filled) if count > 1)
    if header == 0:
        return after_titles, False
    # Titles may have several fields, but only above a header: otherwise they could be data.
    below = slice(max(after_titles, len(rows) // 2), None)
    width = max(2, Counter(map(reach, rows[below])).most_common(1)[0][0])
    enough = max(2, sorted(filled[below])[len(filled[below]) // 2] / 2)
    full = next((i for i, r in enumerate(rows) if reach(r) >= width and filled[i] >= enough), 0)
    if full > after_titles and Evidence(rows[full], rows[full + 1 :]).is_surely_header:
        return full, True
    verdict = Evidence(rows[after_titles], rows[after_titles + 1 :]).is_header
    if verdict is None:
        line = lines[after_titles]
        raise InputError(
            f"{path}, line {line}: this may be a header or a row of data. "
            f"Give --header {line} if it names the columns, or --header 0 if it is data."
        )
    return after_titles, verdict


def _distinct_words(fields: list[str]) -> int:
    return len({field for field in fields if field and not is_numeric(field)})


def _counts_the_features(rows: list[list[str]]) -> bool:
    """scikit-learn's own CSV files start with their size, and then the names of the classes."""
    first, widths = rows[0], {len(row) for row in rows[1:]}
    if len(first) < 4 or len(widths) != 1 or len(first) in widths or not first[0].isdecimal():
        return False
    return first[1] == str(widths.pop() - 1) and len(rows) > 2


def _aligned(names: list[str], rows: list[list[str]], separator: str | None) -> list[str]:
    """numpy puts # before the header, and R writes row numbers with no name above them."""
    if names[0] == "#" and rows and len(rows[0]) == len(names) - 1 and names[-1]:
        return names[1:]
    if names[0].startswith("# ") and not names[0].startswith("# of "):
        return [names[0][2:], *names[1:]]
    one_more = rows and all(len(row) == len(names) + 1 for row in rows)
    if one_more and any(row[-1] for row in rows):
        firsts = [row[0] for row in rows]
        counting = [str(number) for number in range(len(rows) + 1)]
        # Between commas, the extra field may be half of a number with a decimal comma.
        if firsts in (counting[:-1], counting[1:]) or (separator != "," and are_row_names(firsts)):
            return ["", *names]
    return names


def _is_ruled(fields: list[str]) -> bool:
    if not fields[0].lstrip().startswith(("-", "=", "_", "*", "+", ":")):
        return False
    return bool(_RULE.fullmatch("".join(fields))) and "+" not in map(str.strip, fields)


def _last_filled(fields: list[str]) -> str:
    return fields[reach(fields) - 1].strip()
