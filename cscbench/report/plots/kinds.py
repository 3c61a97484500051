"""Each kind of figure that a store can give, with all its panels on one sheet."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd

from cscbench.analysis.ranking import Ranking
from cscbench.errors import InputError, unknown_name
from cscbench.report.plots.bars import bar_panels, criterion_panels
from cscbench.report.plots.canvas import Panel, compose, in_rows
from cscbench.report.plots.caution import caution_panels
from cscbench.report.plots.curves import curve_panels
from cscbench.report.plots.decisions import (
    budget_panels,
    calibration_panels,
    capacity_panels,
    importance_panels,
)
from cscbench.report.plots.heatmaps import confusion_panels
from cscbench.report.plots.paper import PaperFigure
from cscbench.report.plots.ranks import rank_panel, wins_panel
from cscbench.report.plots.scatter import time_panels, tradeoff_panels
from cscbench.report.plots.segments import segment_panels
from cscbench.report.results import Results

MOST_PANELS = 60
_NARROW = "Choose fewer with --data, --cost, --protocol or --algo."

# A group of panels starts a new row.
Groups = Callable[[Results], Iterable[Sequence[Panel]]]


def _together(panels: Callable[[Results], Iterator[Panel]]) -> Groups:
    return lambda results: [list(panels(results))]


def _of_rankings(panel: Callable[[Ranking, str], Panel]) -> Groups:
    return lambda results: [[panel(r, results.study_title(r))] for r in results.rankings]


_FINISHED = "a finished cell"
_RANKED = "two methods that have both finished two data sets under one cost"
_KINDS: dict[str, tuple[Groups, str]] = {
    "bars": (_together(bar_panels), _FINISHED),
    "tradeoff": (_together(tradeoff_panels), "a finished cell whose decisions are classes"),
    "confusions": (confusion_panels, "a finished cell on multiclass data"),
    "time": (_together(time_panels), _FINISHED),
    "ranks": (_of_rankings(rank_panel), _RANKED),
    "wins": (_of_rankings(wins_panel), _RANKED),
    "criteria": (criterion_panels, "a finished cell on multilabel data"),
    "caution": (_together(caution_panels), "a cautious method, such as ncc or credal-br"),
    "calibration": (_together(calibration_panels), "a method with probabilities, such as abod"),
    "capacity": (_together(capacity_panels), "abod or auto, with at most four actions"),
    "budget": (_together(budget_panels), "a run with --budget"),
    "segments": (
        lambda results: segment_panels(results.segments),
        "a backtest, or a run with --by",
    ),
    "importance": (_together(importance_panels), "a run with --importance"),
}
KINDS = tuple(_KINDS)
CURVES = ("parameter", "validation", "learning", "asymmetry", "imbalance")


def figure_of(kind: str, results: Results, columns: int | None = None) -> PaperFigure:
    if kind not in _KINDS:
        raise unknown_name("kind of figure", kind, [*KINDS, *CURVES])
    find_groups, need = _KINDS[kind]
    groups = [group for group in find_groups(results) if group]
    if not groups:
        raise InputError(
            f"nothing to draw: `plot {kind}` needs {need}, and these results lack that."
        )
    # In a row of criteria, only the first panel names the methods.
    return _sheet(groups, max(map(len, groups)) if kind == "criteria" else columns)


def curve_figure(points: pd.DataFrame, columns: int | None = None) -> PaperFigure:
    return _sheet([list(curve_panels(points))], columns)


def _sheet(groups: list[Sequence[Panel]], columns: int | None) -> PaperFigure:
    if columns is not None and columns < 1:
        raise InputError(f"--columns must be at least 1, not {columns}.")
    if (n_panels := sum(map(len, groups))) > MOST_PANELS:
        raise InputError(f"that is {n_panels} panels, and a figure holds {MOST_PANELS}. {_NARROW}")
    most = max(map(len, groups))
    columns = columns or (min(most, 2) if most <= 4 else max(3, math.isqrt(most)))
    return compose([row for group in groups for row in in_rows(group, columns)])
