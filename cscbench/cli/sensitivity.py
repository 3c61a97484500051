"""cscbench sensitivity"""

from pathlib import Path
from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit


def _numbers(_context: Any, _flag: Any, texts: tuple[str, ...]) -> list[float]:
    try:
        return [float(part) for text in texts for part in text.split(",")]
    except ValueError:
        raise click.BadParameter("write numbers with commas between, such as 1.1,2.") from None


@click.command("sensitivity")
@flags.study
@flags.store_to_read
@flags.filters
@click.option(
    "--factor",
    multiple=True,
    default=["1.25,2,4"],
    show_default=True,
    callback=_numbers,
    metavar="SIZES",
    help="How far each entry may be off: 2 is from half to twice.",
)
@click.option("--draws", default=2000, show_default=True, help="Random matrices for each factor.")
@click.option("--seed", default=0, show_default=True, help="The seed of the random matrices.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    metavar="N",
    help="How many entries a table names.",
)
@click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "markdown", "latex", "json"]),
    default="table",
    show_default=True,
    help="The output format.",
)
@flags.out
def sensitivity(top: int, format_: str, out: Path | None, **options: Any) -> None:
    """Say whether the winner stays the winner if the costs are wrong.

    The stored predictions are priced again, under each expert's matrix and under perturbed ones.
    The models stay those that were trained on the unperturbed matrix.
    """
    from cscbench.api.costs import sensitivity
    from cscbench.report.sensitivity import render_sensitivity

    store = flags.store_of(options)
    del options["store"]
    emit(render_sensitivity(sensitivity(store, **options), format_, top), out, store)
