"""Across data sets: the critical-difference diagram, and the win/tie/loss matrix."""

import math
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cscbench.analysis.ranking import Ranking
from cscbench.report.footnotes import name_of_test
from cscbench.report.plots.canvas import COLUMN, Panel, wrapped
from cscbench.report.plots.heatmaps import shade_cells
from cscbench.report.plots.paper import ACCENT, INK
from cscbench.report.ranking import too_few_data_sets

_NAME_LETTERS, _CAPTION_LETTERS = 24, 52
_LETTER, _BAR, _RULER = 0.06, 0.075, 0.28  # inches


def rank_panel(ranking: Ranking, title: str = "") -> Panel:
    """Each method hangs from its mean rank, and a bar joins those that cannot be told apart."""
    names = _names(ranking)
    row = 0.06 + 0.115 * max(name.count("\n") + 1 for name in names)
    depth = _BAR * (len(ranking.groups) + 1) + row * math.ceil(len(names) / 2)
    half = math.ceil(len(names) / 2)
    margins = _margin(names[:half]) + _margin(names[half:]) + 0.75
    width = max(margins + float(np.clip(0.14 * len(names), 1.5, 3.2)), COLUMN)
    caption = _caption(ranking)
    height = depth + 0.85 + 0.11 * caption.count("\n") + _RULER * bool(ranking.critical_difference)
    return Panel(title, partial(_draw_ranks, ranking, row, depth), height, width)


def _caption(ranking: Ranking) -> str:
    test = "Nemenyi's test" if ranking.critical_difference else "Wilcoxon-Holm"
    lines = [
        f"Mean rank over {len(ranking.scores)} data sets; Friedman p = {ranking.friedman_p:.2g}",
        f"Bars: not told apart by {test} at {ranking.alpha:g}",
        ""
        if ranking.critical_difference
        else wrapped(too_few_data_sets(ranking), _CAPTION_LETTERS),
    ]
    return "\n".join(filter(None, lines))


def _draw_ranks(ranking: Ranking, row: float, depth: float, axes: Axes) -> None:
    """The y axis counts inches, downwards."""
    ranks, k = ranking.mean_ranks, len(ranking.mean_ranks)
    ends, overhang = (1 - 0.04 * (k - 1), k + 0.04 * (k - 1)), 0.012 * (k - 1)
    for index, group in enumerate(ranking.groups, 1):
        span = ranks[group[0]] - overhang, ranks[group[-1]] + overhang
        axes.plot(span, [_BAR * index] * 2, color=INK, lw=2.6, solid_capstyle="butt", zorder=3)
    for place, (name, rank) in enumerate(zip(_names(ranking), ranks, strict=True)):
        on_right = place >= k / 2
        y = _BAR * (len(ranking.groups) + 1) + row * ((k - 1 - place if on_right else place) + 0.4)
        axes.plot([rank, rank, ends[on_right]], [0, y, y], color=ACCENT, linewidth=0.7)
        axes.annotate(
            f"{rank:.2f}  {name}" if on_right else f"{name}  {rank:.2f}",
            (ends[on_right], y),
            (3 if on_right else -3, 0),
            textcoords="offset points",
            ha="left" if on_right else "right",
            va="center",
            size=7.5,
            annotation_clip=False,
        )
    axes.set(xlim=ends, ylim=(depth, 0), yticks=[], xticks=range(1, k + 1, math.ceil(k / 12)))
    axes.set_xticks(range(1, k + 1), minor=True)
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, k))
    axes.set_title(
        axes.get_title() or " " * bool(ranking.critical_difference),
        pad=18 + 72 * _RULER * bool(ranking.critical_difference),
    )
    axes.set_xlabel(_caption(ranking), size=7)
    if least := ranking.critical_difference:
        _draw_ruler(axes, least, k)


def _draw_ruler(axes: Axes, least: float, k: int) -> None:
    """Above the axis. One that is longer than the axis ends in an arrow."""
    end, y = 1 + min(least, k - 1), -_RULER
    line: dict[str, Any] = {"color": INK, "lw": 0.9, "ms": 4, "clip_on": False}
    axes.plot([1, end], [y, y], marker="|", markevery=[0], **line)
    axes.plot(end, y, marker=">" if least > k - 1 else "|", **line)
    text: dict[str, Any] = {"ha": "center", "size": 7.5, "annotation_clip": False}
    axes.annotate(
        f"CD = {least:.2f}", ((1 + end) / 2, y), (0, 3), textcoords="offset points", **text
    )


def wins_panel(ranking: Ranking, title: str = "") -> Panel:
    names = [f"{name}  {place}" for place, name in enumerate(_names(ranking), 1)]
    methods = list(ranking.mean_ranks.index)
    tallies = [[ranking.tallies.get((row, column), ()) for column in methods] for row in methods]
    texts = [["/".join(map(str, tally)) for tally in row] for row in tallies]
    leads = np.array([[tally[0] - tally[2] if tally else 0 for tally in row] for row in tallies])
    cell = 0.08 + _LETTER * max(len(text) for row in texts for text in row)
    margin = _margin(names)
    width = max(0.3 + margin + cell * len(names), COLUMN)

    def draw(axes: Axes) -> None:
        shade_cells(axes, np.maximum(leads, 0) / len(ranking.scores), texts, "Blues")
        axes.set_xticks(range(len(names)), [str(place + 1) for place in range(len(names))])
        axes.set_yticks(range(len(names)), names)
        axes.xaxis.tick_top()
        axes.set_title(axes.get_title(), pad=16)
        test = name_of_test(ranking.test, ranking.paired_over)
        caption = (
            f"Wins/ties/losses of row against column on {len(ranking.scores)} data sets, by the "
            f"{test} at {ranking.alpha:g}. Shaded: more wins than losses."
        )
        axes.set_xlabel(wrapped(caption, 17 * (width - margin - 0.3)), size=7)

    lines = max(name.count("\n") + 1 for name in names)
    return Panel(title, draw, 0.9 + len(names) * (0.11 + 0.115 * lines), width)


def _margin(names: list[str]) -> float:
    return _LETTER * max(len(line) for name in names for line in name.split("\n"))


def _names(ranking: Ranking) -> list[str]:
    return [wrapped(name, _NAME_LETTERS) for name in ranking.mean_ranks.index]
