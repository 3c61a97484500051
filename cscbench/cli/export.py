"""cscbench export"""

from pathlib import Path

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit


@click.command()
@flags.store_to_read
@click.option("--predictions", is_flag=True, help="One row per test example of each cell.")
@click.option("--splits", is_flag=True, help="One row per example of each split.")
@click.option("--matrices", is_flag=True, help="One row per entry of each split's cost matrix.")
@flags.out
def export(store: str, out: Path | None, **kinds: bool) -> None:
    """Write the stored results as CSV: by default, one row per cell."""
    from cscbench.api import results
    from cscbench.report.text import as_csv

    chosen = [kind for kind, is_set in kinds.items() if is_set]
    if len(chosen) > 1:
        raise click.UsageError(f"choose one of --{chosen[0]} and --{chosen[1]}.")
    emit(as_csv(results.export(store, *chosen)), out, store)
