"""cscbench merge"""

from pathlib import Path

import click

from cscbench.cli.terminal import emit, say
from cscbench.inputs import note_inputs
from cscbench.options import DEFAULT_STORE


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="STORE...")
@click.option(
    *("--store", "--out", "store"),
    default=DEFAULT_STORE,
    show_default=True,
    metavar="FILE",
    help="The store to add them to.",
)
def merge(inputs: tuple[str, ...], store: str) -> None:
    """Join stores, such as those of `run --shard`. The inputs stay as they are."""
    from cscbench.store.merging import merge_stores

    note_inputs(*(Path(one).expanduser() for one in inputs))
    merged = merge_stores(inputs, store)
    if merged.differing:
        say(
            f"Cells that had finished twice, with different scores: {merged.differing}. The first "
            "score of each was kept. The stores may come from different library versions."
        )
    emit(f"Merged into {store}: {merged.added} new, {merged.known} already there.\n")
