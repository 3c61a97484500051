"""Typeset a table in floats that fit the page. It needs only the booktabs package."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cscbench.report.document import Section
from cscbench.report.folding import for_a_terminal
from cscbench.report.text import for_latex

TEXT_WIDTH, TEXT_HEIGHT = 345, 420  # points: article's width, and its height less caption and notes
_NOTE_LINES, _NOTE_LINE = 8, 9.5  # how many that height leaves room for, and their points
_WIDE = {"±": 1.6, "○": 2.0, "≈": 1.6, "×": 1.6, " ": 0.6, ".": 0.6, "m": 1.7, "w": 1.5}
_WIDE |= dict.fromkeys("0123456789", 1.0)
_WIDE |= dict.fromkeys("iljft()", 0.75) | dict.fromkeys("ABCDEFGHKLMNOPQRSTUVWXYZ&%#", 1.6)


class _Style(NamedTuple):
    size: str
    digit: float  # its width in points
    line: float
    gap: float  # on each side of a column
    is_stacked: bool  # the standard error stands under the mean

    def width(self, lines: list[str], is_bold: bool = False) -> float:
        longest = max(sum(_WIDE.get(letter, 1.05) for letter in line) for line in lines)
        return longest * self.digit * (1.16 if is_bold else 1)


_STYLES = [
    _Style("small", 4.63, 11, 4, False),
    _Style("footnotesize", 4.25, 9.5, 3, False),
    _Style("footnotesize", 4.25, 9.5, 3, True),
    _Style("scriptsize", 3.99, 8, 1.5, False),
    _Style("scriptsize", 3.99, 8, 1.5, True),
    _Style("tiny", 3.41, 6, 1.5, True),
    _Style("tiny", 3.41, 6, 1.5, False),
    _Style("tiny", 3.41, 6, 1, True),
]


def as_latex(section: Section) -> Iterator[str]:
    """A paper's table is one float, in the largest type that fits. Any other is rather cut."""
    if section.label:
        return _floats(section, _STYLES)
    return (one for part in for_a_terminal(section) for one in _floats(part, _STYLES[:2]))


def _floats(section: Section, styles: list[_Style]) -> Iterator[str]:
    fitting = (style for style in styles if _fits(section, style))
    if style := next(fitting, None):
        yield _float(section, style)
        return
    is_wide = _size(section, styles[-1])[0] > TEXT_WIDTH
    if is_wide and styles != _STYLES:
        yield from _floats(section, _STYLES)
    elif (len(section.headers) if is_wide else len(section.rows) - section.foot) <= 2:
        yield _float(section, styles[-1])
    else:
        first, second = (_left_and_right if is_wide else _top_and_bottom)(section)
        yield from _floats(replace(first, notes=[]), styles)
        yield from _floats(replace(second, title="", label=""), styles)


def _fits(section: Section, style: _Style) -> bool:
    width, height = _size(section, style)
    more_notes = max(sum(len(note) // 80 + 1 for note in section.notes) - _NOTE_LINES, 0)
    return width <= TEXT_WIDTH and height + _NOTE_LINE * more_notes <= TEXT_HEIGHT


def _size(section: Section, style: _Style) -> tuple[float, float]:
    if not section.rows:
        return 0, 0
    rows = _lines(section, style)
    widths = [
        max(style.width(row[c], (r - 1, c) in section.best) for r, row in enumerate(rows))
        for c in range(len(section.headers))
    ]
    height = sum(max(map(len, row)) * style.line + 2 * style.is_stacked for row in rows)
    return sum(widths) + 2 * style.gap * (len(widths) - 1), height


def _lines(section: Section, style: _Style) -> list[list[list[str]]]:
    """The header's and each row's entries, each as its lines."""

    def name(text: str, letters: int, wraps: bool = style.is_stacked) -> list[str]:
        lines = [""]
        for part in re.split(r"(?<=[-/:; ])", text) if wraps else [text]:
            if lines[-1] and len(lines[-1] + part.rstrip()) > letters:
                lines.append("")
            lines[-1] += part
        return [line.strip() for line in lines]

    def score(text: str) -> list[str]:
        found = re.fullmatch(r"(\S+) ± (\S+?)((?: \S)?†?)", text)
        if not (found and style.is_stacked):
            return name(text, 8)
        return [found[1] + found[3], f"±{found[2]}"]

    body = [[name(first, 14), *map(score, rest)] for first, *rest in section.rows]
    # A long method name must not force small type on the whole table.
    headers = [name(one, 8 if style.is_stacked else 20, True) for one in section.headers]
    return [headers, *body]


def _float(section: Section, style: _Style) -> str:
    lines = [r"\begin{table}[htbp]"]
    if section.title:
        bold = " The best mean is in bold." if section.best else ""
        lines.append(f"\\caption{{{for_latex(section.title + bold)}}}")
    if section.label:
        lines.append(f"\\label{{{section.label}}}")
    lines.append(
        f"\\smallskip\\centering\\{style.size}\\setlength{{\\tabcolsep}}{{{style.gap:g}pt}}"
    )
    if section.rows:
        lines += _tabular(section, style)
    lines.append(r"\par\smallskip\raggedright\footnotesize")
    lines += [f"{for_latex(note)}\\par" for note in section.notes]
    return "\n".join([*lines, r"\end{table}"])


def _tabular(section: Section, style: _Style) -> Iterator[str]:
    usual, last = "c" if section.label else "l", len(section.rows) - section.foot - 1
    columns = "".join(
        "r" if c in section.numeric else usual for c in range(1, len(section.headers))
    )
    yield f"\\begin{{tabular}}{{@{{}}l{columns}@{{}}}}"
    yield r"\toprule"
    for r, row in enumerate(_lines(section, style), -1):
        line = " & ".join(_entry(one, (r, c) in section.best, c == 0) for c, one in enumerate(row))
        if style.is_stacked and 0 <= r < last:
            yield line + r" \\ \addlinespace[2pt]"
        else:
            yield line + r" \\"
        if r == -1 or (section.foot and r == last):
            yield r"\midrule"
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _entry(lines: list[str], is_bold: bool, is_name: bool) -> str:
    texts = [re.sub(r"^-(?=\d)", "$-$", for_latex(line)) for line in lines]
    texts = [f"\\textbf{{{text}}}" if is_bold else text for text in texts]
    if len(texts) == 1:
        return texts[0]
    stack = r" \\ ".join(texts)
    return f"\\begin{{tabular}}[t]{{@{{}}{'l' if is_name else 'c'}@{{}}}}{stack}\\end{{tabular}}"


def _left_and_right(section: Section) -> Iterator[Section]:
    count = len(section.headers)
    for kept in ([*range((count + 1) // 2)], [0, *range((count + 1) // 2, count)]):
        yield replace(
            section,
            headers=[section.headers[c] for c in kept],
            rows=[[row[c] for c in kept] for row in section.rows],
            numeric=[place for place, c in enumerate(kept) if c in section.numeric],
            best={(r, kept.index(c)) for r, c in section.best if c in kept},
        )


def _top_and_bottom(section: Section) -> Iterator[Section]:
    half = (len(section.rows) - section.foot) // 2
    yield replace(section, rows=section.rows[:half], foot=0)
    yield replace(
        section,
        rows=section.rows[half:],
        best={(r - half, c) for r, c in section.best if r >= half},
    )
