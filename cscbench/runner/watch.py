"""Follow a run: its tally, the cell that has run longest, the time left, and a long wait."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event, Lock, Thread

from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome, title_of
from cscbench.runner import advice
from cscbench.runner.backlog import Backlog, MethodCells
from cscbench.runner.executor import Executor, LocalExecutor, UnderWay
from cscbench.runner.forecast import Forecast, Wait
from cscbench.runner.sampling import SECONDS_TO_GIVE_UP, sampled_cell
from cscbench.steps import repeating

log = logging.getLogger("cscbench")

LONG_CELL_SECONDS = 2
# A method that has no time yet is sampled once the run is known to be long, for a share of it.
SAMPLED_FROM_SECONDS, _SHARE_FOR_SAMPLES = 180, 0.02


@dataclass
class Tally:
    """How far a run has come."""

    keys: list[str]  # of all the experiment's cells
    cached: int
    statuses: Counter[str] = field(default_factory=Counter)  # of the cells that this run handled
    latest: str = ""
    time_left: Wait | None = None
    long_cell: UnderWay | None = None

    @property
    def to_do(self) -> int:
        return len(self.keys) - self.cached


class Watch:
    """``workers`` is None on a cluster. ``on_progress`` may be called from another thread."""

    def __init__(
        self,
        backlog: Backlog,
        forecast: Forecast,
        workers: int | None,
        on_progress: Callable[[Tally], None],
    ) -> None:
        self.tally = Tally(backlog.keys, backlog.cached)
        self._methods, self._forecast, self._workers = backlog.to_compute, forecast, workers
        self._on_progress = on_progress
        self._under_way: Callable[[], list[UnderWay]] = list
        self._said: set[tuple[str, str]] = set()
        self._started = self._next_forecast = time.monotonic()
        self._unsampled: list[MethodCells] = []
        self._sampler: Thread | None = None
        self._seconds_sampling, self._has_warned = 0.0, False
        self._lock, self._is_over = Lock(), Event()
        for method in backlog.to_skip:
            if method.known_skips:
                self.tally.statuses["skipped"] += method.known_skips
                title = title_of(method.block.problem, method.contender)
                self._say(title, Outcome("skipped", method.skip_reason or ""))

    @contextmanager
    def over(self, executor: Executor, may_sample: bool) -> Iterator[None]:
        self._under_way = executor.under_way
        self._unsampled = self._methods.copy() if may_sample else []
        self._look_ahead()
        self._on_progress(self.tally)
        try:
            with repeating(self._look):
                yield
        finally:
            self._is_over.set()
            if self._sampler:
                self._sampler.join()

    def count(self, cell: Cell, outcome: Outcome) -> None:
        with self._lock:
            self.tally.statuses[outcome.status] += 1
            self.tally.latest = cell.title
            self._say(cell.title, outcome)
            if self.tally.long_cell and self.tally.long_cell.cell is cell:
                self.tally.long_cell = None
            if not cell.skip_reason:
                self._forecast.record(cell, outcome)
                self._look_ahead()
            self._on_progress(self.tally)

    def _look(self) -> None:
        with self._lock:
            long = [one for one in self._under_way() if one.seconds >= LONG_CELL_SECONDS]
            self.tally.long_cell = max(long, key=lambda one: one.seconds, default=None)
            if long:
                self._look_ahead()
                self._on_progress(self.tally)

    def _look_ahead(self) -> None:
        if (now := time.monotonic()) < self._next_forecast:
            return
        self.tally.time_left = self._forecast.time_left(now - self._started, self._under_way())
        is_sampling = self._sampler is not None and self._sampler.is_alive()
        if not is_sampling and self._next_to_sample():
            self._sampler = Thread(target=self._sample, daemon=True)
            self._sampler.start()
        elif not (is_sampling or self._has_warned):
            warning = advice.long_run_warning(self._methods, self._forecast, self._workers)
            if warning:
                log.warning("%s", warning)
                self._has_warned = True
        self._next_forecast = now + 100 * (time.monotonic() - now)  # 1% of our time

    def _next_to_sample(self) -> MethodCells | None:
        forecast = self._forecast
        known = forecast.seconds_done + forecast.work_left().seconds
        if known < max(SAMPLED_FROM_SECONDS, self._seconds_sampling / _SHARE_FOR_SAMPLES):
            return None
        untimed = (m for m in self._unsampled if not forecast.has_time(m))
        return next(filter(forecast.cells_left, untimed), None)

    def _sample(self) -> None:
        """In one more process, since the workers are busy."""
        with closing(LocalExecutor(1, SECONDS_TO_GIVE_UP, reuse=False)) as executor:
            while not self._is_over.is_set():
                with self._lock:
                    if not (method := self._next_to_sample()):
                        return
                    self._unsampled.remove(method)
                started = time.monotonic()
                with suppress(InputError):  # no process can be had, or be sent this cost
                    executor.submit(sampled_cell(method))
                    while not self._is_over.is_set() and not (finished := executor.collect()):
                        pass
                    if not self._is_over.is_set():
                        with self._lock:
                            self._forecast.record_samples(*finished[0])
                self._seconds_sampling += time.monotonic() - started

    def _say(self, title: str, outcome: Outcome) -> None:
        if outcome.message and (title, outcome.message) not in self._said:
            self._said.add((title, outcome.message))
            verb = "" if outcome.status == "ok" else f" {outcome.status}"
            log.warning("%s%s: %s", title, verb, outcome.message)
