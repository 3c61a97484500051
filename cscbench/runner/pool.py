"""Worker processes that are replaced when they die, so that a fault costs one cell at most.

Libraries such as pebble isolate a crash too. This pool is our own because a worker must not import
the user's script, must get each data set once, must start a cell's clock only after compiling, and
must die with its parent even after ``kill -9``.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Timer
from typing import Any, NamedTuple

from cscbench.runner.worker import READY, STEP, receive, send

# A crash gets a second try, since an earlier cell may have damaged the process. These signals
# come from outside, and get a third.
_FROM_OUTSIDE = {"SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"}
# One thread each avoids oversubscription, and makes the arithmetic the same for any --jobs.
_ONE_THREAD = {
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")},
    "VECLIB_MAXIMUM_THREADS": "1",
}
# Ctrl-C reaches the parent alone, which stops its workers.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from cscbench.runner.worker import main; main(int(sys.argv[1]))"
)


class Job(NamedTuple):
    number: int  # by which its sender knows it
    cell: bytes
    dataset_id: str
    dataset: Callable[[], bytes]  # called only for a process that lacks it
    timeout: float | None


class Died(Exception):
    """The process ended before it answered."""

    def __init__(self, code: int) -> None:
        names = {-member.value: member.name for member in signal.Signals}
        self.signal = names.get(code)
        super().__init__(f"signal {self.signal}" if self.signal else f"exit status {code}")


class WorkerProcess:
    def __init__(self) -> None:
        theirs, ours = os.pipe()
        self._lifeline = os.fdopen(ours, "wb")  # never written to: it closes when we die
        paths = [str(Path(path).absolute()) for path in sys.path]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs), *paths],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD,
                pass_fds=[theirs] if sys.platform == "linux" else [],
                **_OWN_GROUP,
            )
        finally:
            os.close(theirs)
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._datasets: set[str] = set()
        self._is_ready = False
        self._killing = Lock()
        self.doing: tuple[int, float, str] | None = None  # a job's number, start and step

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def compute(self, job: Job) -> bytes:
        """The packed outcome. Raises ``TimeoutError`` or ``Died``, and the process is then gone."""
        overdue = Event()

        def expire() -> None:
            overdue.set()
            self.kill()

        clock = Timer(job.timeout or 0, expire)
        try:
            self._wait_until_ready()
            new = b"" if job.dataset_id in self._datasets else job.dataset()
            send(self._requests, job.dataset_id.encode(), new, job.cell)
            self._datasets.add(job.dataset_id)
            kind, started = receive(self._replies), time.monotonic()
            if job.timeout:
                clock.start()
            while kind == STEP:
                self.doing = job.number, started, receive(self._replies).decode()
                kind = receive(self._replies)
            return receive(self._replies)
        except (EOFError, OSError):
            self.close()
            raise TimeoutError if overdue.is_set() else Died(self._process.returncode) from None
        finally:
            clock.cancel()
            self.doing = None

    def drop_datasets(self) -> None:
        self._datasets.clear()
        with suppress(OSError):
            send(self._requests, b"", b"", b"")

    def kill(self) -> None:
        """End it, and whatever it started. Any thread may call this."""
        with self._killing:
            if self._process.returncode is None:
                with suppress(OSError):
                    if sys.platform == "win32":
                        self._process.kill()
                    else:
                        os.killpg(self._process.pid, signal.SIGKILL)
                self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._requests, self._replies, self._lifeline):
            with suppress(OSError):
                pipe.close()

    def _wait_until_ready(self) -> None:
        while not self._is_ready:
            if not (line := self._replies.readline()):
                raise EOFError
            self._is_ready = line == READY


class PoolClosed(Exception):
    """The pool was closed before the cell had an outcome."""


class Pool:
    """It has as many processes as there are threads that call ``compute`` at once."""

    def __init__(self) -> None:
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._is_closed = False
        self._lock = Lock()

    def compute(self, job: Job) -> bytes | str:
        """The packed outcome, or the reason why there is none."""
        deaths = 0
        while True:
            try:
                with self._worker() as worker:
                    return worker.compute(job)
            except TimeoutError:
                return f"timed out: it was stopped after {job.timeout:g} s (--timeout)"
            except Died as death:
                deaths += 1
                if self._is_closed:
                    raise PoolClosed from None
                if death.signal not in _FROM_OUTSIDE and deaths >= 2:
                    return f"its process crashed ({death})"
                if deaths >= 3:
                    return f"its process was killed three times ({death}), perhaps for its memory"

    def under_way(self) -> list[tuple[int, float, str]]:
        """Each running job's number, seconds and step."""
        doing = filter(None, [worker.doing for worker in self._busy.copy()])
        return [(number, time.monotonic() - started, step) for number, started, step in doing]

    def drop_datasets(self) -> None:
        for worker in self._idle:
            worker.drop_datasets()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()

    @contextmanager
    def _worker(self) -> Iterator[WorkerProcess]:
        with self._lock:
            if self._is_closed:
                raise PoolClosed
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else WorkerProcess()
            self._busy.add(worker)
        try:
            yield worker
        except BaseException:
            worker.close()
            raise
        finally:
            with self._lock:
                self._busy.remove(worker)
                if self._is_closed or not worker.is_alive:
                    worker.close()
                else:
                    self._idle.append(worker)
