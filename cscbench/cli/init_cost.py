"""cscbench init-cost"""

from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit


@click.command("init-cost", cls=flags.GroupedHelp)
@click.argument("data", metavar="FILE|NAME")
@click.option("--out", metavar="FILE", help="A new .yaml, .csv, .tsv or .xlsx file.")
@click.option(
    "--alike",
    multiple=True,
    metavar="CLASSES",
    help="A group of similar classes. Repeat it for each group.",
)
@click.option("--within", type=float, metavar="COST", help="A mistake in a group.  [default: 1]")
@click.option("--across", type=float, metavar="COST", help="Any other mistake.  [default: 10]")
@click.option("--actions", multiple=True, metavar="NAMES", help="Extra actions, such as refer.")
@click.option(
    "--experts", multiple=True, metavar="NAMES", help="Write a matrix for each of these experts."
)
@flags.reading
def init_cost(actions: tuple[str, ...], experts: tuple[str, ...], **options: Any) -> None:
    """Write a cost template with a data set's class names.

    Without --out, print it as YAML. With --alike, fill it in from groups of classes.

    \b
    cscbench init-cost glass --out costs.xlsx
    cscbench init-cost bacteria-synthetic --alike LM,Spn,Sa,GBS --alike Ab,Ecoli,HI,KP,Nm,Psa
    """
    from cscbench.api.costs import init_cost

    if text := init_cost(actions=",".join(actions), experts=",".join(experts), **options):
        emit(text)
