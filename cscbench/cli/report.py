"""cscbench report"""

from pathlib import Path
from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say


@click.command()
@flags.study
@flags.store_to_read
@flags.testing
@flags.by
@flags.filters
@click.option("--volume", type=int, metavar="N", help="Also give the savings for so many cases.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="report.html",
    metavar="FILE",
    show_default=True,
    help="The HTML file to write.",
)
def report(out: Path, **options: Any) -> None:
    """Write an HTML report: the finding in plain words, then the tables and figures."""
    from cscbench.api.publishing import report_page

    options["store"] = flags.store_of(options)
    if out.suffix.lower() not in (".html", ".htm", ""):
        say(f"{out} will hold HTML. For a PDF, print it from a browser, or use `cscbench plot`.")
    emit(report_page(**options), out, options["store"])
