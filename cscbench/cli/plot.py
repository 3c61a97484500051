"""cscbench plot"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit
from cscbench.errors import InputError
from cscbench.options import RUN

_FROM_A_STORE = {
    "bars": "Mean scores, with error bars and significance markers.",
    "tradeoff": "Cost against error, with the Pareto front.",
    "confusions": "Which confusions carry each method's cost.",
    "time": "Cost against training time.",
    "ranks": "The critical-difference diagram.",
    "wins": "The win/tie/loss matrix.",
    "criteria": "Every multilabel criterion, side by side.",
    "caution": "Coverage against set size.",
    "calibration": "Probabilities against how often they came true.",
    "capacity": "Cost against an action's capacity.",
    "budget": "Cost against the budget.",
    "segments": "Class shares, costs and actions by segment, or by period.",
    "importance": "What each feature is worth in cost.",
}
_CURVES = {
    "parameter": "A score against the values of a --param.",
    "validation": "The loss by which each method was tuned.",
    "learning": "A score against the shares of --train-size.",
    "asymmetry": "A score against how uneven the costs are.",
    "imbalance": "A score against how uneven the classes are.",
}
_along = click.option("--along", metavar="NAME", help="The parameter, if several vary.")
_OWN_FLAGS = {
    "ranks": click.option(
        "--nemenyi", is_flag=True, help="Use Nemenyi's test, and draw its ruler."
    ),
    "segments": flags.by,
    "parameter": _along,
    "validation": _along,
}
_FORMATS = ("pdf", "svg", "png")
_out = click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .pdf, .svg or .png file, or .csv for a curve's points.  [default: KIND.pdf]",
)


@click.group(subcommand_metavar="KIND [OPTIONS]")
def plot() -> None:
    """Draw a figure for a paper, as PDF, SVG or PNG."""


def _no_flag(command: Any) -> Any:
    return command


def _add_command(kind: str, description: str) -> None:
    @plot.command(kind, help=description)
    @flags.study
    @flags.store_to_read
    @click.option("--metric", metavar="NAME", help="What to show instead of the cost.")
    @(_no_flag if kind in _CURVES else flags.testing)
    @_OWN_FLAGS.get(kind, _no_flag)
    @flags.filters
    @click.option("--columns", type=int, metavar="N", help="How many panels stand in a row.")
    @_out
    def command(out: Path | None, **options: Any) -> None:
        from cscbench.api import publishing
        from cscbench.report.text import as_csv

        store = options["store"] = flags.store_of(options)
        if kind in _CURVES and out and out.suffix.lower() == ".csv":
            del options["columns"]
            emit(as_csv(publishing.curve(kind, **options)), out, store)
        else:
            _write(lambda: publishing.plot(kind, **options), out or Path(f"{kind}.pdf"), store)


for _kind in (_FROM_A_STORE | _CURVES).items():
    _add_command(*_kind)


@plot.command(cls=flags.GroupedHelp)
@flags.of(
    {name: RUN[name] for name in ("algo", "cost", "data", "learner", "param", "tune", "seed")}
)
@click.option("--features", metavar="A,B", help="The two features, if the data has more.")
@_out
@flags.reading
def regions(out: Path | None, **options: Any) -> None:
    """Decision regions, cost-blind beside cost-sensitive.

    This kind fits its own models, on two features, and reads no store.
    """
    from cscbench.api.publishing import plot_regions

    _write(lambda: plot_regions(**options), out or Path("regions.pdf"))


def _write(draw: Callable[[], Any], out: Path, store: str | None = None) -> None:
    format_ = out.suffix.lower().removeprefix(".")
    if format_ not in _FORMATS:
        raise InputError(f"{out}: a figure's name must end in .pdf, .svg or .png. Change --out.")
    emit(draw().as_bytes(format_), out, store)
