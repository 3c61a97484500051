"""A table with a title and notes, and its text and Markdown forms.

Everything in a ``Section`` is plain text. Each format escapes it, so users' names stay text.
"""

import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from tabulate import tabulate

from cscbench.report.text import for_markdown, printable

NOTE_WIDTH = 80


@dataclass(frozen=True)
class Section:
    title: str
    headers: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    numeric: Sequence[int] = ()  # the columns that align on the right
    grouped: bool = False  # the first column names a group of rows, in the first of them only
    best: Collection[tuple[int, int]] = ()  # the rows and columns of the entries to stress
    foot: int = 0  # so many last rows sum up the others
    label: str = ""  # for LaTeX; a table that has one is for a paper, and is never folded there


def as_text(section: Section) -> str:
    title, notes = _wrapped(section.title.splitlines()), _wrapped(section.notes)
    return _paragraphs(title, _grid(section, "simple", printable), notes)


def with_stars(section: Section) -> Section:
    """Plain text has no bold."""
    if not section.best:
        return section
    rows = [
        [row[0], *(" *"[(r, c) in section.best] + entry for c, entry in enumerate(row[1:], 1))]
        for r, row in enumerate(section.rows)
    ]
    return replace(section, rows=rows, best=(), notes=["* The best mean.", *section.notes])


def as_markdown(section: Section) -> str:
    notes = "\n".join(f"- {for_markdown(note)}" for note in section.notes)
    title = section.title and f"**{for_markdown(section.title)}**"
    return _paragraphs(title, _grid(section, "pipe", for_markdown, "**{}**"), notes)


def _grid(section: Section, style: str, escape: Callable[[str], str], bold: str = "{}") -> str:
    if not section.rows:
        return ""
    return tabulate(
        [
            [
                (bold if (r, c) in section.best else "{}").format(escape(e))
                for c, e in enumerate(row)
            ]
            for r, row in enumerate(section.rows)
        ],
        [escape(header) for header in section.headers],
        tablefmt=style,
        colalign=["right" if c in section.numeric else "left" for c in range(len(section.rows[0]))],
        disable_numparse=True,
        preserve_whitespace=True,
    )


def _wrapped(lines: list[str]) -> str:
    wrapper = textwrap.TextWrapper(
        NOTE_WIDTH, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
    )
    return "\n".join(wrapper.fill(printable(line)) for line in lines)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
