"""What a run asks of whatever computes its cells, and the two executors for one machine."""

import atexit
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import count
from typing import NamedTuple, Protocol

from threadpoolctl import threadpool_limits

from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome
from cscbench.runner.pool import Job, Pool
from cscbench.runner.sampling import compute
from cscbench.runner.serialization import pack_cell, pack_dataset, unpack_outcome
from cscbench.steps import Steps, following

Finished = list[tuple[Cell, Outcome]]

WAIT_SECONDS = 0.5
# Cells in hand for each process, so that none waits while the store is written.
_QUEUED_PER_JOB = 8

# Starting a worker takes a second, so the next run in this process may have the last one's.
_spare_pools: list[Pool] = []


class UnderWay(NamedTuple):
    cell: Cell
    seconds: float  # on the clock, since it started
    step: str  # empty where it counts none


class Executor(Protocol):
    """Every cell that is submitted is collected once, with an outcome."""

    def has_room(self) -> bool: ...

    def submit(self, cell: Cell) -> None: ...

    def collect(self) -> Finished:
        """What has finished since the last call. It may be nothing, after a short wait."""

    def under_way(self) -> list[UnderWay]:
        """The cells that are running. Any thread may ask."""

    def close(self) -> None:
        """Stop whatever is still running."""


def execute(cells: Iterator[Cell], executor: Executor) -> Iterator[Finished]:
    """Yield outcomes as they come. Only the cells that the executor has room for are in memory."""
    cell, outstanding = next(cells, None), 0
    while cell or outstanding:
        while cell and executor.has_room():
            executor.submit(cell)
            cell, outstanding = next(cells, None), outstanding + 1
        finished = executor.collect()
        outstanding -= len(finished)
        yield finished


class InProcessExecutor:
    """One cell at a time, on one thread, where a debugger can see it.

    Each is handed back before the next starts, since that one may take the process with it.
    """

    def __init__(self) -> None:
        self._cells: list[Cell] = []
        self._doing: tuple[Cell, float, Steps] | None = None
        self._limits = threadpool_limits(1)

    def has_room(self) -> bool:
        return not self._cells

    def submit(self, cell: Cell) -> None:
        self._cells.append(cell)

    def collect(self) -> Finished:
        cell = self._cells.pop()
        with following() as steps:
            self._doing = cell, time.monotonic(), steps
            outcome = compute(cell)
        self._doing = None
        return [(cell, outcome)]

    def under_way(self) -> list[UnderWay]:
        if (doing := self._doing) is None:
            return []
        cell, started, steps = doing
        return [UnderWay(cell, time.monotonic() - started, str(steps))]

    def close(self) -> None:
        self._limits.restore_original_limits()


class LocalExecutor:
    def __init__(self, jobs: int, timeout: float | None, *, reuse: bool) -> None:
        """``reuse`` is for our own code alone: a user's may be edited between two runs."""
        self._jobs, self._timeout, self._reuse = jobs, timeout, reuse
        self._pool = _spare_pools.pop() if reuse and _spare_pools else Pool()
        self._threads = ThreadPoolExecutor(jobs, "cscbench")
        self._cells: dict[Future[bytes | str], tuple[int, Cell]] = {}
        self._numbers = count()

    def has_room(self) -> bool:
        return len(self._cells) < _QUEUED_PER_JOB * self._jobs

    def submit(self, cell: Cell) -> None:
        problem = cell.trial.problem
        dataset = partial(pack_dataset, problem.dataset)
        job = Job(next(self._numbers), pack_cell(cell), problem.dataset_id, dataset, self._timeout)
        self._cells[self._threads.submit(self._pool.compute, job)] = job.number, cell

    def collect(self) -> Finished:
        done, _ = wait(self._cells, WAIT_SECONDS, FIRST_COMPLETED)
        try:
            replies = {future: future.result() for future in self._cells if future in done}
        except OSError as error:
            raise InputError(f"cannot start a worker process ({error}). Lower --jobs.") from None
        return [(self._cells.pop(future)[1], unpack_outcome(r)) for future, r in replies.items()]

    def under_way(self) -> list[UnderWay]:
        cells = dict(self._cells.copy().values())
        return [
            UnderWay(cells[n], seconds, step)
            for n, seconds, step in self._pool.under_way()
            if n in cells
        ]

    def close(self) -> None:
        if self._reuse and not self._cells and not sys.exception():
            self._pool.drop_datasets()
            _spare_pools.append(self._pool)
        else:
            self._pool.close()
        self._threads.shutdown(cancel_futures=True)


@atexit.register
def _close_spare_pools() -> None:
    while _spare_pools:
        _spare_pools.pop().close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_spare_pools.clear)  # two parents would mix up their replies
