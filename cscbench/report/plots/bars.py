"""Each method's mean score as a bar, with its standard error and its mark."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from cscbench.analysis.comparison import BEST
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE
from cscbench.costs.criteria import STANDARD
from cscbench.report.footnotes import OTHER_LEARNER
from cscbench.report.numbers import compact, decimals_for, with_splits
from cscbench.report.plots.canvas import COLUMN, Panel, wrapped
from cscbench.report.plots.paper import ACCENT, FAINT, INK
from cscbench.report.plots.scales import metric_title
from cscbench.report.results import (
    CONSTANT,
    COST_BLIND,
    COST_SENSITIVE,
    PLUGIN,
    SAVED_MODEL,
    TODAY,
    Results,
)

_FILLS: dict[str, dict[str, Any]] = {
    COST_SENSITIVE: {"facecolor": "#6f9fd0", "edgecolor": ACCENT},
    SAVED_MODEL: {"facecolor": "#abcbe7", "edgecolor": ACCENT},
    COST_BLIND: {"facecolor": "white", "edgecolor": INK, "hatch": "/////"},
    PLUGIN: {"facecolor": "#d5d9df", "edgecolor": INK, "hatch": "...."},
    TODAY: {"facecolor": "white", "edgecolor": INK, "hatch": "xxxx"},
    CONSTANT: {"facecolor": "white", "edgecolor": INK},
}
_NAME_LETTERS = 24


def bar_panels(results: Results) -> Iterator[Panel]:
    baseline = {None: "its twin", BEST: "the best"}.get(results.baseline, results.baseline)
    meanings = {
        BETTER: f"better than {baseline}",
        LEVEL: "no significant difference",
        WORSE: f"worse than {baseline}",
        OTHER_LEARNER: "its learner differs",
    }
    for title, block in results.blocks():
        marks = "".join(_marks(block))
        key = _fill_key(block)
        key |= {wrapped(text, 26): _glyph(mark) for mark, text in meanings.items() if mark in marks}
        yield Panel(title, partial(_draw, block), _height(block), key=key)


def criterion_panels(results: Results) -> Iterator[list[Panel]]:
    """For each multilabel data set, a row with a panel for each criterion."""
    if not results.multilabel:
        return
    by_criterion = [results.blocks(results.compare(results.baseline, name)) for name in STANDARD]
    for blocks in zip(*by_criterion, strict=True):
        yield [
            Panel(
                "" if column else title,
                partial(_draw, block, narrow=True, named=not column),
                _height(block) + 0.15,
                width=1.2 if column else COLUMN - 1,
                key=_fill_key(block),
            )
            for column, (title, block) in enumerate(blocks)
        ]


def _fill_key(block: pd.DataFrame) -> dict[str, Artist]:
    roles = set(block["role"])
    return {role: Patch(**fill, lw=0.6) for role, fill in _FILLS.items() if role in roles}


def _glyph(mark: str) -> Artist:
    outline = TextPath((0, 0), mark)
    centred = outline.transformed(
        Affine2D().translate(*-outline.get_extents().get_points().mean(0))
    )
    return Line2D([], [], marker=centred, ms=6, mew=0, color=INK, ls="None")


def _height(block: pd.DataFrame) -> float:
    lines = max(name.count("\n") + 1 for name in _names(block))
    return 0.6 + len(block) * (0.06 + 0.115 * lines)


def _names(block: pd.DataFrame) -> list[str]:
    most = block["n"].max()
    return [wrapped(with_splits(r.method, r.n, most), _NAME_LETTERS) for r in block.itertuples()]


def _marks(block: pd.DataFrame) -> list[str]:
    return [
        "" if pd.isna(row.marker) else f" {row.marker}" + OTHER_LEARNER * row.learners_differ
        for row in block.itertuples()
    ]


def _draw(block: pd.DataFrame, axes: Axes, narrow: bool = False, named: bool = True) -> None:
    places, means, first = np.arange(len(block)), block["mean"].to_numpy(), block.iloc[0]
    for role, fill in _FILLS.items():
        chosen = (block["role"] == role).to_numpy()
        axes.barh(places[chosen], means[chosen], height=0.68, linewidth=0.6, **fill)
    axes.errorbar(
        means, places, xerr=block["se"], fmt="none", color=INK, lw=0.7, capsize=1.5, mew=0.7
    )
    axes.axvline(0, color=INK, linewidth=0.6)

    decimals = decimals_for(means, block["se"])
    fully_run = (block["n"] == block["n"].max()).to_numpy()
    is_best = fully_run & (means == (max if first.higher_is_better else min)(means[fully_run]))
    marks = [""] * len(block) if narrow else _marks(block)
    # A column beside the bars, where no bar or whisker can reach them.
    for place, mean, mark in zip(places, means, marks, strict=True):
        axes.annotate(
            f"{mean:z.{decimals}f}{mark}",
            (1, place),
            xycoords=("axes fraction", "data"),
            xytext=(2, 0),
            textcoords="offset points",
            size=7,
            va="center",
            weight="bold" if is_best[place] else "normal",
        )

    axes.set_yticks(places if named else [], _names(block) if named else [])
    axes.set_ylim(len(block) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(2 if narrow else 4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda value, _: compact(value))
    axes.xaxis.grid(color=FAINT, linewidth=0.3)
    axes.set_axisbelow(True)
    title = metric_title(first)
    axes.set_xlabel(title.replace(" (", "\n(") if narrow else wrapped(title, 28))
