"""cscbench compare"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say

if TYPE_CHECKING:
    import pandas as pd


_TABLE = [
    click.option("--metric", metavar="NAME", help="One of `cscbench list metrics`."),
    flags.testing,
    click.option(
        "--ours",
        metavar="NAME",
        help="Test this method against each other one. ○ then means that it is the better.",
    ),
    click.option(
        "--format",
        "format_",
        type=click.Choice(["table", "markdown", "latex", "csv", "json"]),
        default="table",
        show_default=True,
        help="The output format. LaTeX needs the package booktabs.",
    ),
    click.option(
        "--layout",
        type=click.Choice(["long", "wide", "paper", "slide"]),
        default="long",
        show_default=True,
        help="A row or a column per method, a paper's table, or the markers alone.",
    ),
    click.option(
        "--digits", type=int, metavar="N", help="Decimals.  [default: by each row's scores]"
    ),
    click.option("--ranking", is_flag=True, help="Also rank the methods across the data sets."),
    click.option(
        "--max-error",
        type=float,
        metavar="SHARE",
        help="Name the cheapest method within this error.",
    ),
    flags.out,
]


def table_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Those that ``show`` takes."""
    return flags.with_all(_TABLE, command)


@click.command()
@flags.study
@flags.store_to_read
@table_flags
@flags.by
@flags.filters
def compare(**options: Any) -> None:
    """Print the stored scores, with significance markers.

    With an experiment file, or with --last, only that study is shown.
    """
    store = flags.store_of(options)
    del options["store"]
    show(store, **options)


def show(
    source: "str | pd.DataFrame",
    *,
    baseline: str | None,
    ours: str | None,
    format_: str,
    layout: str,
    digits: int | None,
    ranking: bool,
    max_error: float | None,
    out: Path | None,
    by: Any = None,
    checks: "pd.DataFrame | None" = None,
    **options: Any,
) -> None:
    """Print the tables of a store, or of a frame of its cells."""
    from cscbench.api import results
    from cscbench.report.checks import advice_lines
    from cscbench.report.formats import render

    testing = {name: options.pop(name) for name in ("metric", "test", "alpha")}
    cells = results.chosen_cells(source, baseline or ours, testing["metric"], **options)
    comparisons = results.compare(cells, baseline=baseline, ours=ours, **testing)
    # Unasked, segments follow only the usual table of costs.
    is_usual = format_ != "csv" and layout in ("long", "wide") and not ours
    segments = None
    if by or (is_usual and testing["metric"] in (None, "cost")):
        segments = results.segments(cells, by, baseline=baseline, alpha=testing["alpha"])
    text = render(
        comparisons,
        format_,
        layout,
        rankings=(rankings := results.rank(cells, **testing) if ranking else None),
        choices=None if max_error is None else results.cheapest(cells, max_error=max_error),
        segments=None if segments is None or segments.empty else segments,
        checks=checks,
        digits=digits,
    )
    if format_ == "table" and out is None and sys.stdout.isatty():
        _print_in_colour(text)
    else:
        emit(text, out, results.store_of(source))
    if checks is not None and format_ == "csv":  # it holds one table
        say(*advice_lines(checks))
    if rankings == []:
        say("No ranking: it needs two methods that have both finished two data sets.")
    elif any(one.baselines for one in rankings or ()):
        say("To rank some methods without the baselines, name them in --only.")
    n_tables = len(comparisons.drop_duplicates(["cost", "protocol"]))
    if n_tables > 1 and not any(options.values()):
        say(
            f"That is {n_tables} tables. `compare --last` shows the latest run alone, and "
            "`compare FILE.yaml` one experiment file's."
        )


def _print_in_colour(table: str) -> None:
    from rich.console import Console
    from rich.text import Text

    from cscbench.analysis.verdict import BETTER, WORSE

    text = Text(table)
    text.highlight_words([BETTER], "bold green")
    text.highlight_words([WORSE], "bold red")
    Console().print(text, soft_wrap=True, end="")
