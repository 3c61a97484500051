"""The one writer of result files. It replaces a file whole, and never one that is precious.

No result is readable by anyone who may not read all of the command's inputs.
"""

import os
import signal
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal
from uuid import uuid4

from cscbench.errors import InputError
from cscbench.inputs import noted_inputs

# What may be replaced. A record is a result that the command has read in order to extend it.
Kind = Literal["result", "record", "model", "template"]

MODEL_MANIFEST = "cscbench-model.json"
_NAME_OFFSET = 30  # of the first member's name in a zip file
_SQLITE_HEADER = b"SQLite format 3"


def write_file(content: bytes | Iterable[bytes], path: Path, kind: Kind = "result") -> None:
    """Whatever happens, ``path`` holds the old file or the whole new one."""
    check_destination(path, kind)
    parts = [content] if isinstance(content, bytes) else content
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must stay one
            with path.open("wb") as file:
                file.writelines(parts)
        else:
            _replace(parts, path.resolve())
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def check_destination(path: Path, kind: Kind = "result") -> None:
    """Call it before long work too, so that a refusal comes at once."""
    try:
        if reason := path.exists() and _reason_to_keep(path, kind):
            raise InputError(f"{path} {reason}. Give --out another name.")
        if path.exists() and not os.access(path, os.W_OK):
            raise _unwritable(path, "it is read-only")
        if path.is_file() or not path.exists():
            folder = next(parent for parent in path.resolve().parents if parent.exists())
            if not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise _unwritable(path, f"{folder} is no writable folder")
    except (OSError, RuntimeError) as error:  # the second is a loop of links
        raise _unwritable(path, getattr(error, "strerror", error)) from None


def create(path: Path) -> None:
    """An empty file that is as private as the inputs. It must not exist."""
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666 & _allowed(None)))
    make_private(path)


def make_private(path: Path) -> bool:
    """Shut out whoever may not read the inputs. Returns whether there was anyone."""
    status = path.stat()
    mode = stat.S_IMODE(status.st_mode)
    if (narrower := mode & _allowed(status.st_gid)) != mode:
        try:
            path.chmod(narrower)
        except OSError as error:
            reason = f"it cannot be made as private as the inputs: {error.strerror}"
            raise OSError(error.errno, reason) from None
    return path.stat().st_mode != status.st_mode


def _allowed(group: int | None) -> int:
    """A mask of the mode for a file of this group."""
    mask = ~0
    for status in (one.stat() for one in noted_inputs() if one.exists()):
        if not status.st_mode & stat.S_IROTH:
            is_for_group = status.st_mode & stat.S_IRGRP and group in (None, status.st_gid)
            mask &= ~stat.S_IRWXO if is_for_group else ~(stat.S_IRWXO | stat.S_IRWXG)
    return mask


def starts_as_model(content: bytes) -> bool:
    """Whether it is a model file, whole or not."""
    name = content[_NAME_OFFSET : _NAME_OFFSET + len(MODEL_MANIFEST)]
    return b"PK\x03\x04".startswith(content[:4]) and MODEL_MANIFEST.encode().startswith(name)


def _reason_to_keep(path: Path, kind: Kind) -> str:
    if kind == "template":
        return "exists, and may hold someone's costs"
    if not path.is_file():
        return "exists, and is not a model" if kind == "model" else ""
    with path.open("rb") as file:
        head = file.read(_NAME_OFFSET + len(MODEL_MANIFEST))
    if head.startswith(_SQLITE_HEADER):
        return "is a database"
    if head and starts_as_model(head):
        return "" if kind == "model" else "is a model"
    if kind != "record" and any(one.exists() and one.samefile(path) for one in noted_inputs()):
        return "is an input of this command, or of the results that it reads"
    return "exists, and is not a model" if head and kind == "model" else ""


def _replace(parts: Iterable[bytes], target: Path) -> None:
    draft = target.with_name(f".{uuid4().hex}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    with _removed_in_the_end(draft):
        create(draft)
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode & _allowed(draft.stat().st_gid))
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


@contextmanager
def _removed_in_the_end(draft: Path) -> Iterator[None]:
    """Also if a signal ends the process, which would skip every ``finally``."""

    def remove_and_end(number: int, _: object) -> None:
        with suppress(OSError):
            draft.unlink()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()  # no other may set a handler
    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    fatal = [number for number in known if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, remove_and_end)
    try:
        yield
    finally:
        draft.unlink(missing_ok=True)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _unwritable(path: Path, reason: object) -> InputError:
    return InputError(f"{path}: cannot write here ({reason}). Check --out.")
