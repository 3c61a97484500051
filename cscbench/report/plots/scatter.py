"""Methods as points: cost against error, and cost against training time."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cscbench.analysis.metrics import METRICS
from cscbench.analysis.protocols import is_scored
from cscbench.analysis.series import BLOCK, CONTENDER
from cscbench.analysis.tradeoffs import pareto_front, soft_traces
from cscbench.report.numbers import compact, with_splits
from cscbench.report.numbers import percent as as_percent
from cscbench.report.plots.canvas import COLUMN, Panel, wrapped
from cscbench.report.plots.labels import Label
from cscbench.report.plots.paper import ACCENT, INK, MUTED
from cscbench.report.plots.scales import fit_scale, metric_title
from cscbench.report.results import (
    CONSTANT,
    COST_BLIND,
    COST_SENSITIVE,
    PLUGIN,
    SAVED_MODEL,
    TODAY,
    Results,
)

_SHAPES = {COST_SENSITIVE: "o", COST_BLIND: "s", PLUGIN: "P", CONSTANT: "D", TODAY: "X"}
_SHAPES[SAVED_MODEL] = "o"
_TRACE_SHAPES = "^v<>"
_TRACE_LINES = ("-", ":", "-.")
_FRONT: dict[str, Any] = {"color": INK, "lw": 0.7, "ls": (0, (4, 2.5))}
_WARM = "#b4550f"
_TRACE: dict[str, Any] = {"color": _WARM, "lw": 0.8, "ls": "-"}
_ALPHA = "\N{GREEK SMALL LETTER ALPHA}"
_MOST_ALPHAS_NAMED = 8  # beyond these, a trace names only its ends
_NAME_LETTERS, _MOST_LETTERS = 26, 170


def tradeoff_panels(results: Results) -> Iterator[Panel]:
    for title, block in results.blocks(results.comparisons.query("has_error_rate")):
        points = block.assign(x=block["error_mean"], x_se=block["error_se"])
        multilabel = block.iloc[0].dataset in results.multilabel
        x_title = METRICS["subset" if multilabel else "error"].title
        yield _panel(title, points, list(soft_traces(points, results.soft)), x_title, percent=True)


def time_panels(results: Results) -> Iterator[Panel]:
    trained = results.cells[~results.cells["protocol"].map(is_scored)]
    if trained["fit_seconds"].isna().all():
        return
    for title, points in results.blocks(against(results.comparisons, results, "time")):
        yield _panel(title, points, [], "Training CPU seconds", percent=False)


def wide_time_panel(title: str, points: pd.DataFrame) -> Panel:
    """As wide as a page, so that some twenty points can have their names."""
    return _panel(title, points, [], "Training CPU seconds", percent=False, n_columns=2)


def against(rows: pd.DataFrame, results: Results, metric: str) -> pd.DataFrame:
    """The rows, with the mean of another metric as ``x``, and its standard error as ``x_se``."""
    others = results.compare(None, metric).rename(columns={"mean": "x", "se": "x_se"})
    return rows.merge(others.loc[others["n"] > 0, [*BLOCK, *CONTENDER, "x", "x_se"]])


def scatter_height(labels: Collection[str]) -> float:
    """Taller with more labels to place."""
    return float(np.clip(2.1 + 0.06 * len(labels), 2.5, 5))


def marker(shape: str, colour: str, filled: bool = True) -> dict[str, Any]:
    fill = colour if filled else "white"
    size = 4.2 if shape in "sD" else 5
    return {"marker": shape, "ms": size, "mec": colour, "mfc": fill, "mew": 0.8, "ls": "None"}


def whiskers(axes: Axes, x: Any, y: Any, x_se: Any, y_se: Any) -> None:
    axes.errorbar(x, y, y_se, x_se, fmt="none", ecolor="#d0d6de", elinewidth=1.1, zorder=0.8)


def _panel(
    title: str,
    points: pd.DataFrame,
    traces: list[pd.DataFrame],
    x_title: str,
    percent: bool,
    n_columns: int = 1,
) -> Panel:
    x, y = points["x"].to_numpy(), points["mean"].to_numpy()
    losses = -y if points.iloc[0].higher_is_better else y
    points = points.assign(on_front=pareto_front(x, losses), number=range(1, len(points) + 1))
    is_off = _is_far_constant(points)
    off_scale = "".join(
        f"Off the scale: {row.method}, {compact(row.mean)} at "
        + (as_percent(row.x) if percent else f"{compact(row.x)} s")
        for row in points[is_off].itertuples()
    )
    points = points[~is_off]

    roles = [role for role in _SHAPES if role in set(points["role"])]
    key = {role: Line2D([], [], **marker(_SHAPES[role], _colour(role), False)) for role in roles}
    key["Pareto front (filled)"] = Line2D([], [], **marker("o", INK) | _FRONT)
    if traces:
        key[f"soft, along {_ALPHA}"] = Line2D([], [], **marker("^", _WARM, False) | _TRACE)
    texts, listed = _texts(points, traces, _MOST_LETTERS * n_columns**2)
    draw = partial(_draw, points.assign(text=texts), traces, x_title, percent)
    height = scatter_height(texts) * n_columns**0.25
    return Panel(title, draw, height, COLUMN * n_columns, key, off_scale, listed)


def _texts(
    points: pd.DataFrame, traces: list[pd.DataFrame], letters: int
) -> tuple[pd.Series, list[str]]:
    """Each point's label. If names would not fit, the labels are numbers, with a list for them."""
    most = points["n"].max()
    names = pd.Series([with_splits(r.method, r.n, most) for r in points.itertuples()], points.index)
    texts = names.copy()
    for trace in traces:
        start, *rest = trace.itertuples()
        alpha = f"{_ALPHA}={start.mix:g}"
        texts[start.Index] = re.sub(r"(?<=[( ])alpha=[^;)]*", alpha, names[start.Index])
        for row in rest:
            is_named = row is rest[-1] or sum(map(len, traces)) <= _MOST_ALPHAS_NAMED
            texts[row.Index] = with_splits(f"{_ALPHA}={row.mix:g}", row.n, most) if is_named else ""
    if texts.str.len().sum() <= letters:
        return texts, []
    numbers = points["number"].astype(str).where(texts != "", "")
    return numbers, list((numbers + "  " + names)[texts != ""])


def _is_far_constant(points: pd.DataFrame) -> pd.Series:
    """A constant guess that is beaten by far would crush all the methods into one corner."""
    candidate = (points["role"] == CONSTANT) & ~points["on_front"]
    others = points.loc[~candidate, ["x", "mean"]]
    beyond = (points[["x", "mean"]] - others.max()).clip(lower=others.min() - points[["x", "mean"]])
    return candidate & (len(others) > 2) & (beyond > others.max() - others.min()).any(axis=1)


def _draw(
    points: pd.DataFrame, traces: list[pd.DataFrame], x_title: str, percent: bool, axes: Axes
) -> list[Label]:
    x, y, x_se, y_se = points[["x", "mean", "x_se", "se"]].to_numpy().T
    fit_scale(axes, "x", x_title, x, x_se, percent)
    fit_scale(axes, "y", metric_title(points.iloc[0]), y, y_se)
    whiskers(axes, x, y, x_se, y_se)
    front = points[points["on_front"]].sort_values("x")
    axes.plot(front["x"], front["mean"], **_FRONT)

    styles = {row.Index: (_SHAPES[row.role], _colour(row.role)) for row in points.itertuples()}
    for trace, shape, line in zip(traces, cycle(_TRACE_SHAPES), cycle(_TRACE_LINES)):
        [path] = axes.plot(trace["x"], trace["mean"], **_TRACE)
        path.set(linestyle=line)
        styles |= dict.fromkeys(trace.index, (shape, _WARM))
    for row in points.itertuples():
        style = marker(*styles[row.Index], row.on_front)
        axes.plot(row.x, row.mean, **style, zorder=3 + row.on_front)
    return [
        Label(row.x, row.mean, wrapped(row.text, _NAME_LETTERS), bold=row.on_front)
        for row in points.itertuples()
    ]


def _colour(role: str) -> str:
    return ACCENT if role in (COST_SENSITIVE, SAVED_MODEL) else INK if role == COST_BLIND else MUTED
