"""Scores along one quantity, each with a band of one standard error."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.report.numbers import compact
from cscbench.report.plots.canvas import Panel, wrapped
from cscbench.report.plots.paper import ACCENT, INK, MUTED
from cscbench.report.plots.scales import fit_scale

COLOURS = [ACCENT, "#b4550f", "#1a7f5a", INK, "#8e4b9e", MUTED, "#a08400"]
SHAPES = "os^Dv"
_PLACE = ["dataset", "cost", "protocol"]
_MOST_TICKS, _WIDE_RANGE = 7, 8
_TITLES = {"train_size": "Share of the training rows", "hide_labels": "Share of hidden labels"}


def curve_panels(points: pd.DataFrame) -> Iterator[Panel]:
    """A constant guess is drawn only where it moves, since it would crush the other curves."""
    points = points[points["value"].notna() | ~points["method"].isin(IGNORE_FEATURES)]
    styles: dict[str, dict[str, Any]] = {}
    methods = points.groupby("method", sort=False)["value"].count()
    for (method, count), colour, shape in zip(methods.items(), cycle(COLOURS), cycle(SHAPES)):
        line = {"marker": shape, "ms": 3.5} if count else {"ls": (0, (4, 2))}
        styles[str(method)] = {"color": colour, "lw": 1.0, **line}
    differing = [name for name in _PLACE[1:] if points[name].nunique() > 1]
    for _, own in points.groupby([*_PLACE, "score"], sort=False):
        if own["value"].notna().any():
            first = own.iloc[0]
            key = {wrapped(m, 26): Line2D([], [], **styles[m]) for m in own["method"].unique()}
            subtitle = "; ".join(first[name] for name in differing)
            yield Panel(
                first["dataset"], partial(_draw, own, styles), 2.1, key=key, subtitle=subtitle
            )


def _draw(points: pd.DataFrame, styles: dict[str, dict[str, Any]], axes: Axes) -> None:
    first, places = points.iloc[0], _places(points, axes)
    fit_scale(axes, "y", first["score"], points["mean"].to_numpy(), points["se"].to_numpy(float))
    axes.set_xlabel(_TITLES.get(first["quantity"], first["quantity"]))
    for method, line in points.groupby("method", sort=False):
        line = line.assign(x=line["value"].map(places), se=line["se"].fillna(0)).sort_values("x")
        if line["x"].isna().all():
            line = pd.concat([line.assign(x=end(places.values())) for end in (min, max)])
        x, y, se = line[["x", "mean", "se"]].to_numpy(float).T
        axes.fill_between(x, y - se, y + se, color=styles[method]["color"], alpha=0.13, lw=0)
        axes.plot(x, y, **styles[method])


def _places(points: pd.DataFrame, axes: Axes) -> dict[Any, float]:
    """Set the x axis, and say where each value is on it. Names stand evenly, after any numbers."""
    values = list(points["value"].dropna().unique())
    numbers: list[Any] = sorted(value for value in values if isinstance(value, Real))
    names = [value for value in values if not isinstance(value, Real)]
    places = {value: k if names else value for k, value in enumerate([*numbers, *names])}
    if not names and numbers[0] > 0 and numbers[-1] >= _WIDE_RANGE * numbers[0]:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(ticker.NullLocator())
    defaults = set(points.loc[points["is_default"], "value"])
    step = int(np.ceil(len(places) / _MOST_TICKS))
    shown = [v for k, v in enumerate(places) if k % step == 0 or v in defaults or v in names]
    labels = [
        (value if value in names else compact(value)) + "\n(default)" * (value in defaults)
        for value in shown
    ]
    axes.set_xticks([places[value] for value in shown], labels)
    return places
