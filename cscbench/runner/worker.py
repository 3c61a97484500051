"""A worker process: it computes one cell at a time, and never outlives its parent.

A message between the two is a length, then that many bytes.
"""

import os
import signal
import struct
import sys
import traceback
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from cscbench.steps import Steps, following, repeating

IDLE_SECONDS = 300

Message = tuple[bytes, bytes, bytes]  # a data set's name, the data set if it is new, and a cell
# The worker's first line. Whatever Python printed while starting comes before it.
READY = b"cscbench worker ready\n"
STEP, OUTCOME = b"step", b"outcome"  # what the next message to the parent is

_LENGTH = struct.Struct("<Q")


def main(lifeline: int) -> None:
    _die_with_parent(lifeline)
    from_parent, to_parent = _take_pipes()
    requests: SimpleQueue[Message] = SimpleQueue()
    Thread(target=_listen, args=(from_parent, requests), daemon=True).start()
    try:
        to_parent.write(b"\n" + READY)
        to_parent.flush()
        _serve(requests, to_parent)
    except (Empty, BrokenPipeError):
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def _serve(requests: SimpleQueue[Message], to_parent: IO[bytes]) -> None:
    from cscbench.runner.serialization import compute_packed, unpack_dataset

    datasets: dict[str, Any] = {}
    while True:
        name, dataset, packed = requests.get(timeout=IDLE_SECONDS)
        if not packed:
            datasets.clear()
            continue
        if dataset:
            datasets[name.decode()] = unpack_dataset(dataset)
        del dataset
        with following() as steps, ExitStack() as reports:
            reply = compute_packed(packed, datasets, partial(_report, steps, to_parent, reports))
        sys.stdout.flush()
        send(to_parent, OUTCOME, reply)


def _report(steps: Steps, to_parent: IO[bytes], reports: ExitStack) -> None:
    """Say that the cell has started, and then its step until ``reports`` is closed."""

    def say() -> None:
        with suppress(BrokenPipeError):
            send(to_parent, STEP, str(steps).encode())

    say()
    reports.enter_context(repeating(say))


def _listen(from_parent: IO[bytes], requests: SimpleQueue[Message]) -> None:
    try:
        while True:
            requests.put((receive(from_parent), receive(from_parent), receive(from_parent)))
    finally:
        os._exit(0)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move them off stdin and stdout, where a learner might read or print."""
    pipes = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        # A learner's own child must not keep the pipe open, or a crash would go unnoticed.
        os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, pipes[1]))
    return os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")


def _die_with_parent(lifeline: int) -> None:
    """Have the kernel kill our process group when the parent's end of this pipe closes.

    Elsewhere ``_listen`` ends the process, but it has to wait for a learner that holds the GIL.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def send(pipe: IO[bytes], *messages: bytes) -> None:
    for message in messages:
        pipe.write(_LENGTH.pack(len(message)))
        pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Raises ``EOFError`` if the other side is gone, so half a message is never taken for one."""
    (length,) = _LENGTH.unpack(_exactly(pipe, _LENGTH.size))
    return _exactly(pipe, length)


def _exactly(pipe: IO[bytes], length: int) -> bytes:
    data = pipe.read(length)
    if len(data) < length:
        raise EOFError
    return data
