"""What decisions rest on: calibration, and the worth of capacity, of budget and of each feature."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from cscbench.analysis.comparison import BEST
from cscbench.analysis.confusions import Breakdown
from cscbench.analysis.naming import key_of
from cscbench.arrays import Floats
from cscbench.report.plots.canvas import Panel, wrapped
from cscbench.report.plots.paper import ACCENT, INK
from cscbench.report.results import Results, block_of

_STYLES: list[dict[str, Any]] = [
    {"color": ACCENT, "marker": "o"},
    {"color": INK, "marker": "s", "markerfacecolor": "white"},
    {"color": "0.6", "marker": "^"},
]
_THIN: dict[str, Any] = {"linewidth": 1, "markersize": 3.5}
_FEWEST_IN_A_BIN, _MOST_FEATURES = 10, 12
Curves = dict[str, tuple[Floats, Floats]]


def calibration_panels(results: Results) -> Iterator[Panel]:
    for title, breakdown, methods in _with_detail(results, "reliability"):
        curves = {}
        for name, details in methods.items():
            counts, said, happened = np.sum([each["reliability"] for each in details], axis=0)
            enough = counts >= _FEWEST_IN_A_BIN
            if briers := [each["brier"] for each in details if "brier" in each]:
                name += f", Brier {np.mean(briers):.3g}"
            points = said[enough] / counts[enough], happened[enough] / counts[enough]
            curves[name] = points
        of = f"“{breakdown.classes[1]}”" if len(breakdown.classes) == 2 else "a class"
        yield Panel(title, partial(_draw_reliability, curves, of), 2.7)


def capacity_panels(results: Results) -> Iterator[Panel]:
    for title, breakdown, methods in _with_detail(results, "capacity"):
        first = next(iter(methods.values()))[0]
        # The action that is missed most when it is scarce is the usual one, and is left out.
        actions = sorted(first["capacity"], key=lambda name: first["capacity"][name][1])
        for action in actions[: max(len(actions) - 1, 1)]:
            curves = {
                name: (np.array(first["shares"]), np.mean([d["capacity"][action] for d in own], 0))
                for name, own in methods.items()
            }
            yield Panel(title, partial(_draw_capacity, curves, action, breakdown.unit), 2.5)


def budget_panels(results: Results) -> Iterator[Panel]:
    for title, breakdown, methods in _with_detail(results, "budget"):
        means = {name: np.mean([d["budget"] for d in own], 0) for name, own in methods.items()}
        curves = {name: (budgets, costs) for name, (budgets, costs) in means.items()}
        yield Panel(title, partial(_draw_budget, curves, breakdown.unit), 2.5)


def importance_panels(results: Results) -> Iterator[Panel]:
    for title, breakdown, methods in _with_detail(results, "importance"):
        name, details = next(iter(methods.items()))
        rises = {
            f: np.mean([d["importance"][f] for d in details]) for f in details[0]["importance"]
        }
        top = dict(sorted(rises.items(), key=lambda item: -item[1])[:_MOST_FEATURES])
        draw = partial(_draw_importance, top, breakdown.unit)
        yield Panel(title, draw, 0.8 + 0.2 * len(top), subtitle=name)


def _with_detail(
    results: Results, kind: str
) -> Iterator[tuple[str, Breakdown, dict[str, list[dict[str, Any]]]]]:
    """Each data set's cheapest methods that have it, with their cells' details."""
    for title, block in results.blocks(results.compare(BEST, "cost")):
        if (breakdown := results.breakdowns.get(block_of(block.iloc[0]))) is None:
            continue
        found = (
            (
                row.method,
                [c.details for c in breakdown.cells.get(key_of(row), ()) if c.details.get(kind)],
            )
            for row in block.sort_values("mean").itertuples()
        )
        if methods := [(name, details) for name, details in found if details][: len(_STYLES)]:
            yield title, breakdown, dict(methods)


def _draw_curves(curves: Curves, axes: Axes) -> None:
    for (xs, ys), style in zip(curves.values(), _STYLES, strict=False):
        axes.plot(xs, ys, **style, **_THIN)
    samples = [Line2D([], [], **style, **_THIN) for style in _STYLES[: len(curves)]]
    axes.legend(samples, [wrapped(name, 30) for name in curves], frameon=False, fontsize=7)


def _draw_reliability(curves: Curves, of: str, axes: Axes) -> None:
    end = max((max(*xs, *ys) for xs, ys in curves.values() if len(xs)), default=1)
    axes.plot([0, end], [0, end], color="0.6", linestyle="--", linewidth=0.8)
    _draw_curves(curves, axes)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=wrapped(f"Probability given to {of}", 45), ylabel="How often it was so")


def _draw_capacity(curves: Curves, action: str, unit: str, axes: Axes) -> None:
    # Beyond the share that no method wants to pass, the curves are flat.
    changes = np.any([ys != ys[-1] for _, ys in curves.values()], axis=0)
    count = np.flatnonzero(changes).max(initial=0) + 3
    _draw_curves({name: (xs[:count], ys[:count]) for name, (xs, ys) in curves.items()}, axes)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=wrapped(f"Capacity for “{action}”", 45), ylabel=_per_case("Cost", unit))


def _draw_budget(curves: Curves, unit: str, axes: Axes) -> None:
    _draw_curves(curves, axes)
    axes.set(xlabel="Budget per case", ylabel=_per_case("Cost", unit))


def _draw_importance(rises: dict[str, Any], unit: str, axes: Axes) -> None:
    axes.barh(range(len(rises)), list(rises.values()), color=ACCENT, height=0.6)
    axes.set_yticks(range(len(rises)), [wrapped(name[:24], 24) for name in rises])
    axes.invert_yaxis()
    axes.set(xlabel=_per_case("Rise in cost", unit))


def _per_case(what: str, unit: str) -> str:
    return wrapped(f"{what} per case" + f" ({unit})" * bool(unit), 40)
