"""cscbench forget"""

import re
from typing import Any

import click
from click.core import ParameterSource

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say
from cscbench.errors import InputError


@click.command()
@flags.store_to_read
@flags.filters
@click.option(
    "--status",
    "statuses",
    multiple=True,
    type=click.Choice(["ok", "failed", "skipped"]),
    help="Only cells in this state.",
)
@click.option("--earlier", is_flag=True, help="Only earlier versions of data sets and methods.")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
def forget(store: str, statuses: tuple[str, ...], earlier: bool, yes: bool, **filters: Any) -> None:
    """Remove the cells that match every filter."""
    from cscbench.analysis.selection import select
    from cscbench.analysis.series import is_earlier
    from cscbench.analysis.status import summarise_cells
    from cscbench.option_types import as_list
    from cscbench.report.status import cells_in_words, counts_text
    from cscbench.store.forgetting import forget_cells
    from cscbench.store.reading import read_checked_cells

    source_of = click.get_current_context().get_parameter_source
    given = [name for name in filters if source_of(name) == ParameterSource.COMMANDLINE]
    for name in given:
        if not as_list(filters[name] or ""):  # an unset shell variable must not widen the choice
            raise InputError(f"--{name} is empty. Give it a value, or leave it out.")
    if not (given or statuses or earlier):
        raise InputError(
            "choose the cells with --data, --algo, --cost, --learner, --protocol, --status or "
            "--earlier. To forget them all, delete the store."
        )
    cells = select(read_checked_cells(store), **filters)
    if filters["protocol"]:
        cells = cells[cells["protocol"].str.contains(_with_whole_numbers(filters["protocol"]))]
    cells = cells[cells["status"].isin(statuses)] if statuses else cells
    cells = cells[is_earlier(cells)] if earlier else cells
    n_removed = 0
    if not cells.empty:
        say("To forget:")
        click.echo(counts_text(store, summarise_cells(cells)).encode(), err=True)
        if not yes:
            _confirm(f"Forget {cells_in_words(len(cells))}?")
        n_removed = forget_cells(store, zip(cells["key"], cells["status"], strict=True))
    emit(f"Forgot {cells_in_words(n_removed)} of {store}.\n")


def _with_whole_numbers(text: str) -> str:
    """A pattern under which ``seed 1`` spares seed 10, and ``5% holdout`` spares 25%."""
    before = r"(?<![\d.])" if text[0].isdigit() else ""
    after = r"(?![\d.])" if text[-1].isdigit() else ""
    return before + re.escape(text) + after


def _confirm(question: str) -> None:
    try:
        agreed = click.confirm(f"\n{question}", err=True)
    except click.Abort:
        say("")
        raise InputError("no answer came, so nothing was removed. A script needs --yes.") from None
    if not agreed:
        say("Nothing was removed.")
        raise SystemExit(1)
