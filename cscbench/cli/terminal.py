"""Results go to stdout or a file; notes, warnings and errors go to stderr."""

import logging
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from cscbench.errors import InputError, as_note
from cscbench.inputs import note_inputs
from cscbench.report.text import printable
from cscbench.writing import write_file


def say(*lines: str) -> None:
    try:
        # Looked up each time, since a progress bar redirects stderr to print above itself.
        print(*map(printable, lines), sep="\n", file=sys.stderr, flush=True)
    except OSError:  # a run goes on when nobody reads its notes
        _discard(sys.stderr)


class _Notes(logging.Handler):
    """Each is said once, although several models may read one file."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self._said:
            self._said.add(note)
            say(note)


@contextmanager
def notes_to_stderr() -> Iterator[None]:
    log, handler = logging.getLogger("cscbench"), _Notes()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: log.warning("%s", as_note(message))
            yield
    finally:
        log.removeHandler(handler)


def emit(
    result: str | bytes | Iterable[str], out: Path | None = None, store: str | Path | None = None
) -> None:
    """Write a result, which may come from a store.

    Text is UTF-8, whatever the locale, since the markers are not ASCII.
    """
    parts = [result] if isinstance(result, str | bytes) else result
    content = (part.encode() if isinstance(part, str) else part for part in parts)
    if out is None:
        for part in content:
            _print(part)
        return
    if store is not None:
        from cscbench.store.origins import read_inputs

        note_inputs(*read_inputs(store))
    replaced = os.path.isfile(out)  # noqa: PTH113
    write_file(content, out)
    say(f"{'Replaced' if replaced else 'Wrote'} {out}")


def _print(content: bytes) -> None:
    """A reader that has seen enough, as ``head`` does, is no fault. A full disk is one."""
    try:
        click.echo(content, nl=False)
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the output ({error.strerror}).") from None


def _discard(stream: TextIO) -> None:
    """Python flushes the stream again when it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
