"""What runs inside a Dask worker. It only hands bytes to a pool, so no learner can harm it."""

import asyncio
from typing import Any

from distributed import Reschedule, Status, WorkerPlugin, get_worker

from cscbench.experiment.versions import installed_versions
from cscbench.runner.pool import Job, Pool, PoolClosed

SECONDS_BETWEEN_REPORTS = 2


class CellPlugin(WorkerPlugin):
    """One run's pool on one worker.

    Cells ask for a resource that has the run's name, and a worker offers it only if it has the
    coordinator's cscbench. Warnings and the steps of cells go to the Dask topic of that name.
    """

    def __init__(self, run: str) -> None:
        self.name, self._versions = run, installed_versions()

    async def setup(self, worker: Any) -> None:
        self.pool, self._worker = Pool(), worker
        self._reports = asyncio.create_task(self._report())
        for name, theirs in installed_versions().items():
            if name == "cscbench" and theirs != self._versions[name]:
                return self._warn(
                    f"The worker {worker.address} gets no cells: it has {name} {theirs}."
                )
            if theirs != self._versions[name]:
                self._warn(
                    f"A worker has {name} {theirs}, and the store records this machine's "
                    f"{self._versions[name]}. Its scores may differ from a local run's."
                )
        # The scheduler looks again at the waiting tasks only when a worker resumes.
        status, worker.status = worker.status, Status.paused
        try:
            await worker.set_resources(**{self.name: worker.state.nthreads})
        finally:
            worker.status = status
        return None

    def transition(self, key: Any, start: str, finish: str, **_: Any) -> None:
        """Dask cancels the cells when the coordinator leaves, even by ``kill -9``."""
        is_ours = isinstance(key, tuple) and key[0] == self.name
        if is_ours and finish == "released" and start == "executing":
            if self._worker.state.tasks[key].state != "cancelled":  # it is only moving on
                return
            pool, self.pool = self.pool, Pool()
            pool.close()

    def teardown(self, worker: Any) -> None:
        self._reports.get_loop().call_soon_threadsafe(self._reports.cancel)
        self.pool.close()

    def withdraw(self, error: BaseException) -> None:
        """Only the scheduler is told, so the cells that are here already still run, and move on."""
        worker = self._worker
        self._warn(f"The worker {worker.address} gets no more cells: {error!r}.")
        call = worker.scheduler.set_resources(resources={self.name: 0}, worker=worker.address)
        asyncio.run_coroutine_threadsafe(call, worker.loop.asyncio_loop).result()

    async def _report(self) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_REPORTS)
            if under_way := self.pool.under_way():
                self._worker.log_event(self.name, under_way)

    def _warn(self, message: str) -> None:
        self._worker.log_event(self.name, message)


def compute_cell(
    run: str, number: int, cell: bytes, name: str, dataset: bytes, timeout: float | None
) -> bytes | str:
    """As ``Pool.compute``. A cell that this worker cannot start goes to another."""
    plugin = get_worker().plugins[run]
    try:
        return plugin.pool.compute(Job(number, cell, name, lambda: dataset, timeout))
    except PoolClosed:
        raise Reschedule from None
    except (OSError, MemoryError) as error:
        plugin.withdraw(error)
        raise Reschedule from None
