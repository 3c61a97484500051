"""cscbench predict"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit
from cscbench.options import PREDICT


@click.command(cls=flags.GroupedHelp)
@click.argument("model")
@click.argument("file")
@flags.out
@flags.of(PREDICT)
def predict(model: str, file: str, out: Path | None, **options: Any) -> None:
    """Write a model's predictions for the rows of FILE, as CSV.

    Columns are matched by name. Those that the model has no use for, such as an identifier, are
    copied beside the predictions.
    """
    with _without_collecting():
        from cscbench.api import models
        from cscbench.cli.progress import progress_of
        from cscbench.report.text import as_csv

    pieces = models.predicted_pieces(model, file, **options)

    def texts() -> Iterator[str]:
        with progress_of("predicting", beside_output=out is None) as show:
            for number, (frame, share) in enumerate(pieces):
                yield as_csv(frame, header=number == 0)
                show(share, 1)

    written = texts()
    # The first piece makes the file a known input, which --out may not replace.
    emit(chain([next(written)], written), out)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Imports make many objects and no garbage. Searching them takes much of a short command."""
    is_first = "sklearn" not in sys.modules and gc.isenabled()
    if is_first:
        gc.disable()
    try:
        yield
    finally:
        if is_first:
            gc.freeze()
            gc.enable()
