"""cscbench score"""

from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.compare import show, table_flags
from cscbench.cli.terminal import say
from cscbench.options import SCORE


@click.command(cls=flags.GroupedHelp)
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@flags.of(SCORE)
@table_flags
def score(models: tuple[str, ...], **options: Any) -> None:
    """Show what saved models cost on rows whose outcomes are known, and whether to keep them.

    Nothing is fitted again. A file that `predict` wrote may stand for a MODEL, as the decisions
    that were really made. The scores are stored, for `compare` and `report`.
    """
    from cscbench.api import checks, scoring

    by = options["by"]
    cells = scoring.score(models, **{name: options.pop(name) for name in SCORE})
    show(cells, checks=checks.checks(cells), **options)
    if by and options["format_"] == "csv":
        say("CSV holds one table. For the segments, give --by and --format csv to `compare`.")
