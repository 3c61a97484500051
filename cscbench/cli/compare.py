"""cscbench compare"""

import sys
from pathlib import Path
from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say


@click.command()
@flags.study
@flags.store_to_read
@click.option("--metric", metavar="NAME", help="One of `cscbench list metrics`.")
@flags.testing
@click.option(
    "--ours",
    metavar="NAME",
    help="Test this method against each other one. ○ then means that it is the better.",
)
@click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "markdown", "latex", "csv", "json"]),
    default="table",
    show_default=True,
    help="The output format. LaTeX needs the package booktabs.",
)
@click.option(
    "--layout",
    type=click.Choice(["long", "wide", "paper", "slide"]),
    default="long",
    show_default=True,
    help="A row or a column per method, a paper's table, or the markers alone.",
)
@click.option("--digits", type=int, metavar="N", help="Decimals.  [default: by each row's scores]")
@click.option("--ranking", is_flag=True, help="Also rank the methods across the data sets.")
@click.option(
    "--max-error", type=float, metavar="SHARE", help="Name the cheapest method within this error."
)
@flags.filters
@flags.out
def compare(
    baseline: str | None,
    ours: str | None,
    format_: str,
    layout: str,
    digits: int | None,
    ranking: bool,
    max_error: float | None,
    out: Path | None,
    **options: Any,
) -> None:
    """Print the stored scores, with significance markers.

    With an experiment file, or with --last, only that study is shown.
    """
    from cscbench.api import results
    from cscbench.report.formats import render

    store = flags.store_of(options)
    testing = {name: options.pop(name) for name in ("metric", "test", "alpha")}
    del options["store"]
    cells = results.chosen_cells(store, baseline or ours, testing["metric"], **options)
    comparisons = results.compare(cells, baseline=baseline, ours=ours, **testing)
    text = render(
        comparisons,
        format_,
        layout,
        rankings=(rankings := results.rank(cells, **testing) if ranking else None),
        choices=None if max_error is None else results.cheapest(cells, max_error=max_error),
        digits=digits,
    )
    if format_ == "table" and out is None and sys.stdout.isatty():
        _print_in_colour(text)
    else:
        emit(text, out, store)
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
