"""The progress of long work, on stderr: a bar on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column
from rich.text import Text

from cscbench.cli.terminal import say
from cscbench.report.text import printable
from cscbench.steps import following, repeating

if TYPE_CHECKING:
    from cscbench.runner.watch import Tally

# Plain lines come further apart as a run goes on, so that a week's log stays readable.
SECONDS_BETWEEN_LINES = 5, 300


@contextmanager
def progress_bar() -> Iterator[Callable[["Tally"], None]]:
    """Yield the function that updates it. It appears once there is work to do."""
    if not (console := _terminal()):
        yield _PlainLines()
        return
    progress = _WithLine(
        BarColumn(bar_width=16),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[outlook]}"),
        TextColumn("{task.description}", markup=False, table_column=Column(max_width=24)),
        console=console,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task = progress.add_task("", start=False, outlook="")

    def show(tally: "Tally") -> None:
        if tally.to_do:
            done = tally.statuses.total()
            text = printable(tally.latest if done < tally.to_do else "done")
            progress.update(
                task, total=tally.to_do, completed=done, description=text, outlook=_outlook(tally)
            )
            progress.line = printable(_long_cell(tally))
            progress.start_task(task)
            progress.start()

    try:
        yield show
    finally:
        if progress.live.is_started:
            progress.stop()


@contextmanager
def progress_of(work: str, beside_output: bool = False) -> Iterator[Callable[[float, float], None]]:
    """Yield a function of what is done and of the total. Quick work leaves no trace."""
    console = _terminal()
    if not console or (beside_output and sys.stdout.isatty()):
        lines = _PlainLines(first=SECONDS_BETWEEN_LINES[0])
        yield lambda done, total: lines.say(f"{work}: {done / total:.0%}")
        return
    columns = TextColumn(work), BarColumn(bar_width=24), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, redirect_stdout=False, transient=True) as progress:
        task = progress.add_task(work, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


@contextmanager
def steps_of(work: str) -> Iterator[None]:
    """Show the time and the step of what this thread fits. Quick work leaves no trace."""
    with following() as steps:
        if not (console := _terminal()):
            lines = _PlainLines(first=SECONDS_BETWEEN_LINES[0])
            with repeating(lambda: lines.say(work, _after(": ", str(steps)), word="for")):
                yield
            return
        columns = TextColumn(work), TimeElapsedColumn(), TextColumn("{task.description}")
        with Progress(*columns, console=console, redirect_stdout=False, transient=True) as progress:
            task = progress.add_task("", total=None)
            with repeating(lambda: progress.update(task, description=str(steps))):
                yield


def _terminal() -> Console | None:
    console = Console(stderr=True)
    return console if console.is_terminal and not console.is_dumb_terminal else None


class _WithLine(Progress):
    line = ""  # below the bar

    def get_renderables(self) -> Iterable[RenderableType]:
        yield from super().get_renderables()
        if self.line:
            yield Text(self.line)


class _PlainLines:
    def __init__(self, first: float = 0) -> None:
        self._started = time.monotonic()
        self._due = self._started + first

    def __call__(self, tally: "Tally") -> None:
        if tally.to_do:
            done = tally.statuses.total()
            outlook = f", {_outlook(tally)}{_after('; ', _long_cell(tally))}"
            self.say(f"{done}/{tally.to_do} cells", outlook, done == tally.to_do)

    def say(self, done: str, outlook: str = "", is_due: bool = False, word: str = "in") -> None:
        if (now := time.monotonic()) >= self._due or is_due:
            say(f"{done} {word} {_clock(now - self._started)}{outlook}")
            least, most = SECONDS_BETWEEN_LINES
            self._due = now + min(max(least, (now - self._started) / 5), most)


def _outlook(tally: "Tally") -> str:
    failed = f"{tally.statuses['failed']} failed"
    if tally.time_left is None or tally.statuses.total() == tally.to_do:
        return failed
    seconds, is_least = tally.time_left
    if not is_least:
        return f"{_clock(seconds)} left, {failed}"
    return f"over {_clock(seconds)} left, {failed}" if seconds >= 1 else failed


def _long_cell(tally: "Tally") -> str:
    if tally.long_cell is None:
        return ""
    cell, seconds, step = tally.long_cell
    name = f"split {cell.trial.split.index} of {cell.title}"
    return f"{name} has run for {_clock(seconds)}{_after(': ', step)}"


def _after(separator: str, text: str) -> str:
    return separator + text if text else ""


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(min(seconds, 1e9))))
