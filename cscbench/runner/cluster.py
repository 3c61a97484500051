"""Compute cells on a Dask cluster. Dask places them, balances them and outlives lost workers."""

import logging
import time
import warnings
from contextlib import suppress
from itertools import count
from pkgutil import resolve_name
from typing import Any
from uuid import uuid4

from distributed import Client, as_completed

import cscbench
from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome, Problem
from cscbench.runner.dask_worker import SECONDS_BETWEEN_REPORTS, CellPlugin, compute_cell
from cscbench.runner.executor import WAIT_SECONDS, Finished, UnderWay
from cscbench.runner.serialization import pack_cell, pack_dataset, unpack_outcome

log = logging.getLogger("cscbench")

# So much is submitted ahead, which lets an adaptive cluster see that it should grow.
QUEUED_CELLS, QUEUED_BYTES = 1000, 100e6
_POLL_SECONDS = 0.02
# Asked through the standard library, so that a machine with any version, or none, can answer.
_VERSION = "cscbench:__version__"


class ClusterExecutor:
    def __init__(self, address: str, timeout: float | None) -> None:
        """Connect, with TLS and the time limit as Dask's own configuration has them."""
        self._address, self._timeout = address, timeout
        self._run = f"cscbench_{uuid4().hex}"
        self._cells: dict[Any, tuple[Cell, int]] = {}  # by future, each with its size
        self._datasets: dict[str, Any] = {}
        self._threads: dict[str, int] = {}  # by worker
        self._said: set[str] = set()
        self._reports: dict[int, tuple[float, float, str]] = {}  # when each came, seconds and step
        self._order, self._queued_bytes, self._next_look = count(), 0, 0.0
        self._connect()
        try:
            self._check_versions()
            self._client.subscribe_topic(self._run, lambda event: self._hear(event[1]))
            self._client.register_plugin(CellPlugin(self._run))
        except BaseException:
            self.close()
            raise
        loop = self._client.loop
        self._completed = as_completed(loop=loop, with_results=True, raise_errors=False)

    def has_room(self) -> bool:
        is_short = len(self._cells) < QUEUED_CELLS and self._queued_bytes < QUEUED_BYTES
        return is_short or len(self._cells) < 2 * sum(self._threads.values())

    def submit(self, cell: Cell) -> None:
        problem, packed, position = cell.trial.problem, pack_cell(cell), next(self._order)
        try:
            # Dask advises to scatter large arguments, but those would be lost with their worker.
            with warnings.catch_warnings(action="ignore"):
                future = self._client.submit(
                    compute_cell,
                    *(self._run, position, packed, problem.dataset_id),
                    *(self._dataset(problem), self._timeout),
                    key=(self._run, position),
                    priority=-position,
                    resources={self._run: 1},
                )
        except Exception:
            self._look_at_workers()  # it explains the fault, if the scheduler has left
            raise
        self._cells[future] = cell, len(packed)
        self._queued_bytes += len(packed)
        self._completed.add(future)

    def collect(self) -> Finished:
        while not self._completed.has_ready():
            if time.monotonic() >= self._next_look:
                self._look_at_workers()
                return []
            time.sleep(_POLL_SECONDS)
        return [self._finished(*one) for one in self._completed.next_batch()]

    def under_way(self) -> list[UnderWay]:
        """As the workers last reported. A cell with no recent report has ended, or is lost."""
        now, cells = time.monotonic(), {f.key[1]: c for f, (c, _) in self._cells.copy().items()}
        found = []
        for position, (heard, seconds, step) in self._reports.copy().items():
            if position in cells and now - heard < 5 * SECONDS_BETWEEN_REPORTS:
                found.append(UnderWay(cells[position], seconds + now - heard, step))
            else:
                self._reports.pop(position, None)
        return found

    def close(self) -> None:
        was_connected = self._client.status == "running"
        with suppress(Exception):
            if was_connected:
                self._client.unregister_worker_plugin(self._run)
        with suppress(Exception):
            self._client.close(timeout=1)
        if was_connected:  # otherwise, Dask has yet to log how its attempt to reconnect ended
            self._let_dask_log()

    def _dataset(self, problem: Problem) -> Any:
        """A task that holds the data set, which Dask copies to each worker that needs it."""
        if problem.dataset_id not in self._datasets:
            packed = pack_dataset(problem.dataset)
            self._datasets[problem.dataset_id] = self._client.submit(bytes, packed, pure=False)
        return self._datasets[problem.dataset_id]

    def _finished(self, future: Any, reply: Any) -> tuple[Cell, Outcome]:
        if not isinstance(reply, bytes | str):
            self._look_at_workers()  # if it is the scheduler that left, no cell is to blame
            error = reply[1] if isinstance(reply, tuple) else reply
            reply = f"Dask could not run it ({type(error).__name__}: {_first_line(error)})"
        cell, size = self._cells.pop(future)
        self._queued_bytes -= size
        return cell, unpack_outcome(reply)

    def _connect(self) -> None:
        log.info("Connecting to %s", self._address)
        # Dask logs a traceback for each fault that we explain or mend.
        dask_logs = map(logging.getLogger, ("distributed", "distributed.client"))
        self._levels = {dask_log: dask_log.level for dask_log in dask_logs}
        for dask_log in self._levels:
            dask_log.setLevel(logging.CRITICAL + 1)
        try:
            self._client = Client(self._address, set_as_default=False, name="cscbench")
        except Exception as error:
            self._let_dask_log()
            raise InputError(
                f"cannot reach the Dask scheduler at {self._address} ({_first_line(error)}). Check "
                "the address, that `dask scheduler` runs there, and for tls:// the certificates."
            ) from None

    def _check_versions(self) -> None:
        """Refuse a cluster on which anything has another cscbench."""
        try:
            found = {"the scheduler": self._client.run_on_scheduler(resolve_name, _VERSION)}
        except ImportError as error:
            found = {"the scheduler": error}
        workers = self._client.run(resolve_name, _VERSION, on_error="return")
        for who, version in (found | {f"the worker {at}": v for at, v in workers.items()}).items():
            # An OSError comes from a worker that has just left.
            if version != cscbench.__version__ and not isinstance(version, OSError):
                theirs = f"cscbench {version}" if isinstance(version, str) else "no cscbench"
                raise InputError(
                    f"{who} has {theirs}, and this is cscbench {cscbench.__version__}. Install "
                    "the same version everywhere."
                )

    def _look_at_workers(self) -> None:
        try:
            if self._client.status != "running":
                raise OSError("the connection closed")
            before, self._threads = self._threads, self._client.nthreads()
        except Exception as error:
            raise InputError(
                f"lost the Dask scheduler at {self._address} ({_first_line(error)}). Finished "
                "cells are stored: start it again, and run the same command to resume."
            ) from None
        for address in before.keys() - self._threads.keys():
            self._say_once(f"Lost the worker {address}. Its cells go to others.")
        if not self._threads:
            self._say_once(f"Waiting for workers to join {self._address}.")
        self._next_look = time.monotonic() + WAIT_SECONDS

    def _let_dask_log(self) -> None:
        for dask_log, level in self._levels.items():
            dask_log.setLevel(level)

    def _hear(self, message: str | list[tuple[int, float, str]]) -> None:
        if isinstance(message, str):
            self._say_once(message)
            return
        for position, seconds, step in message:
            self._reports[position] = time.monotonic(), seconds, step

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            log.warning("%s", message)


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
