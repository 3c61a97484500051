"""Fold a table until it fits 80 columns."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cscbench.report.document import NOTE_WIDTH, Section

_SHORTEST_LINE, _INDENT = 14, "    "
_GAP = 2  # between columns, and again beside a header


def widths_of(section: Section) -> list[int]:
    columns = zip(section.headers, *section.rows, strict=True)
    return [max([len(header) + _GAP, *map(len, entries)]) for header, *entries in columns]


def excess(widths: list[int]) -> int:
    """By how much columns of these widths are too wide."""
    return sum(widths) + _GAP * (len(widths) - 1) - NOTE_WIDTH


def narrowed(section: Section, keys: int = 1) -> list[Section]:
    """The columns in as few tables as fit. Each table repeats the first ``keys`` of them."""
    if not section.rows:
        return [section]
    widths, parts = widths_of(section), [list(range(keys))]
    for column in range(keys, len(widths)):
        is_full = excess([widths[c] for c in [*parts[-1], column]]) > 0
        if is_full and len(parts[-1]) > keys:
            parts.append(list(range(keys)))
        parts[-1].append(column)
    return [
        replace(
            section,
            title=section.title if part is parts[0] else "",
            headers=[section.headers[c] for c in part],
            rows=[[row[c] for c in part] for row in section.rows],
            notes=section.notes if part is parts[-1] else [],
            numeric=[place for place, c in enumerate(part) if c in section.numeric],
        )
        for part in parts
    ]


def for_a_terminal(section: Section) -> list[Section]:
    """Takes only as many of the steps as it must. The last resort is to part the columns."""
    steps: list[Callable[[Section], Section]]
    steps = [_with_group_lines, _with_n_as_a_note, _with_bare_errors]
    steps += [partial(_wrapped, header) for header in ("learner", "method", "vs", "ours")]
    for step in steps:
        if section.grouped and excess(widths_of(section)) > 0:
            section = step(section)
    if section.grouped and excess(widths_of(section)) > 0:  # a group's name may be all that is long
        words = [word for row in section.rows for word in row[0].split()]
        longest = min(max(map(len, words), default=0) + len(_INDENT), NOTE_WIDTH // 2)
        shorter = _wrapped(section.headers[0], section, max(longest, _SHORTEST_LINE))
        section = section if excess(widths_of(shorter)) > 0 else shorter
    return narrowed(section)


def _with_group_lines(section: Section) -> Section:
    rows = []
    for group, first, *rest in section.rows:
        if group:
            rows.append([group, *[""] * len(rest)])
        rows.append([f"  {first}", *rest])
    numeric = [column - 1 for column in section.numeric]
    return replace(section, headers=section.headers[1:], rows=rows, numeric=numeric)


def _with_n_as_a_note(section: Section) -> Section:
    rows = [dict(zip(section.headers, row, strict=True)) for row in section.rows]
    counts = {row.get("n") for row in rows} - {None, "", "0"}
    if len(counts) != 1:
        return section
    return replace(
        section,
        headers=[header for header in section.headers if header != "n"],
        rows=[[entry for header, entry in row.items() if header != "n"] for row in rows],
        notes=[f"Each mean is of n = {counts.pop()} scores.", *section.notes],
    )


def _with_bare_errors(section: Section) -> Section:
    """The error rate that stands beside another metric loses its standard error."""
    if section.headers[-1] != "error" or not any("±" in "".join(r[1:-1]) for r in section.rows):
        return section
    return replace(section, rows=[[*r[:-1], re.sub(r" ± \S+", "", r[-1])] for r in section.rows])


def _wrapped(header: str, section: Section, least: int = _SHORTEST_LINE) -> Section:
    if header not in section.headers:
        return section
    column, widths = section.headers.index(header), widths_of(section)
    width = max(widths[column] - excess(widths), least)
    indent = _INDENT if column == 0 else ""
    rows = []
    for row in section.rows:
        first, *more = textwrap.wrap(row[column], width, subsequent_indent=indent) or [""]
        rows.append([*row[:column], first, *row[column + 1 :]])
        rows += [[line if c == column else "" for c in range(len(row))] for line in more]
    return replace(section, rows=rows)
