"""cscbench fit"""

from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit
from cscbench.options import FIT
from cscbench.report.text import printable


@click.command(cls=flags.GroupedHelp)
@flags.of(FIT)
@click.option("--out", required=True, metavar="MODEL", help="The model file to write.")
def fit(out: str, **options: Any) -> None:
    """Tune and train one method on all rows, and save it.

    Name one method, one data set and one cost. The model keeps the encoding, the classes and the
    costs, for `cscbench predict`, and its cost on held-out rows, for `cscbench inspect model`.
    """
    from cscbench.api import models
    from cscbench.cli.progress import steps_of

    with steps_of("fitting"):
        model = models.fit(out=out, **options)
    emit(f"Saved {out}: {printable(str(model.card))}.\n")
