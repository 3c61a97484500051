"""Class shares, costs and actions in each segment or period, with their intervals."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cscbench.analysis.segments import ACTION, CLASS, COST
from cscbench.report.plots.canvas import Panel, wrapped
from cscbench.report.plots.curves import COLOURS, SHAPES
from cscbench.report.plots.paper import MUTED
from cscbench.report.segments import breakdowns, short, shown_methods, shown_shares

_MOST_METHODS, _MOST_SHARES, _MOST_TICKS = 2, 3, 7
_THIN: dict[str, Any] = {"markersize": 3.5, "linewidth": 1}
Styles = dict[str, dict[str, Any]]


def segment_panels(segments: pd.DataFrame) -> Iterator[list[Panel]]:
    """A row of panels for each data set and column."""
    for rows in breakdowns(segments):
        panels, costs = [], rows[rows["measure"] == COST]
        styles = _styles(shown_methods(rows, _MOST_METHODS))
        if len(classes := rows[rows["measure"] == CLASS]):
            names = shown_shares(classes, _MOST_SHARES)
            if len(names) == 1:
                lone = {names[0]: {"color": MUTED, "marker": "o"}}
                panels.append(_panel(classes, "name", lone, f"Share of “{names[0]}”"))
            else:
                each = _styles(names, len(styles))
                panels.append(_panel(classes, "name", each, "Class shares"))
        if len(costs):
            unit = costs["name"].iloc[0]
            title = f"Cost per case ({unit})" if unit else "Cost per case"
            panels.append(_panel(costs, "method", styles, title))
        if len(actions := rows[rows["measure"] == ACTION]):
            for name in shown_shares(actions, _MOST_SHARES):
                own = actions[actions["name"] == name]
                panels.append(_panel(own, "method", styles, f"Share that gets “{name}”"))
        yield panels


def _as_percent(share: float, _place: float) -> str:
    return f"{100 * share:g}%"


def _styles(names: list[str], first: int = 0) -> Styles:
    return {
        name: {"color": COLOURS[k % len(COLOURS)], "marker": SHAPES[k % len(SHAPES)]}
        for k, name in enumerate(names, first)
    }


def _panel(rows: pd.DataFrame, line: str, styles: Styles, title: str) -> Panel:
    first, count = rows.iloc[0], rows["segment"].nunique()
    height = 2.4 if first["is_period"] else max(0.7 + 0.32 * count, 2.0)
    key = {}
    if len(styles) > 1 or line == "method":
        key = {wrapped(name, 26): Line2D([], [], **_THIN, **one) for name, one in styles.items()}
    subtitle = f"{first['dataset']} by {first['by']}"
    return Panel(title, partial(_draw, rows, line, styles), height, key=key, subtitle=subtitle)


def _draw(rows: pd.DataFrame, line: str, styles: Styles, axes: Axes) -> None:
    """Periods run from left to right, and other segments down the page."""
    is_period, names = rows["is_period"].iloc[0], list(rows["segment"].unique())
    for k, (name, style) in enumerate(styles.items()):
        own = rows[rows[line] == name]
        places = own["segment"].map(names.index) + 0.6 * (k + 0.5) / len(styles) - 0.3
        values = own["value"].to_numpy()
        reach = np.nan_to_num([values - own["low"], own["high"] - values]).clip(0)
        thin = {"elinewidth": 0.7, **_THIN, **style}
        if is_period:
            axes.errorbar(places, values, yerr=reach, **thin)
        else:
            axes.errorbar(values, places, xerr=reach, linestyle="none", **thin)
    labels = [wrapped(short(name), 18) for name in names]
    if is_period:
        step = -(-len(names) // _MOST_TICKS)
        axes.set_xticks(range(0, len(names), step), labels[::step], rotation=35, ha="right")
    else:
        axes.set_yticks(range(len(names)), labels)
        axes.set_ylim(len(names) - 0.5, -0.5)
    if rows["measure"].iloc[0] != COST:
        (axes.yaxis if is_period else axes.xaxis).set_major_formatter(_as_percent)
        (axes.set_ylim if is_period else axes.set_xlim)(0, None)
