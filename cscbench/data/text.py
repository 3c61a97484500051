"""From a path to text: compression, encodings, line ends and size limits."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes
from xopen import xopen

from cscbench.data import limits
from cscbench.errors import InputError
from cscbench.inputs import note_inputs

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
PIECE_BYTES = 4 * limits.MIB

_KEPT_UNMEASURED = 64 * limits.MIB
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# No Western word has these. They would be read as other letters than were meant.
_NOT_WESTERN = re.compile(rb"[\xc2\xc3][\x80-\xbf]|[\xc0-\xff][\x80-\xff]{2}")


def read_text(path: str | Path) -> str:
    """The text of a small file in any usual encoding, with ``\\n`` for every line end."""
    return decode(read_bytes(Path(path), limits.SMALL_FILE_BYTES), path, [])


def read_bytes(path: Path, limit: int) -> bytes:
    """A file's content, decompressed if its first bytes say that it is compressed."""
    with opened(path) as file:
        if path.is_file():
            _check_size(path.stat().st_size, limit, path)
        content = file.read() if path.is_file() else _read_stream(file, limit, path)
        stream = decompressed(raw := io.BytesIO(content))
        return content if stream is raw else _read_stream(stream, limit, path)


def decompressed(file: IO[bytes]) -> IO[bytes]:
    return xopen(file, "rb", threads=0)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Any fault while it is open is taken for the file's."""
    note_inputs(path)
    try:
        # Nameless, or xopen would trust a suffix that is wrong once a browser has unpacked it.
        with (
            path.open("rb", buffering=0) as named,
            open(named.fileno(), "rb", closefd=False) as file,
        ):
            yield file
    except (InputError, MemoryError):
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Name a file in it.") from None
    except Exception as error:  # each decompressor has errors of its own
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"{path}: cannot read the file: {reason}.") from None


def decode(
    content: bytes,
    path: object,
    notes: list[str],
    encoding: str | None = None,
    usual: str | None = None,
    first_line: int = 1,
) -> str:
    """Bytes as normalised text. What is not Unicode is read as ``usual``, or as Windows-1252."""
    try:
        text = content.decode(encoding) if encoding else _decoded(content, usual, notes)
    except LookupError:
        raise InputError(f"--encoding: unknown encoding {encoding!r}. Try utf-8.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + first_line
        _check_is_text("" if encoding else content[:1000].decode("latin-1"), path, first_line)
        raise InputError(
            f"{path}, line {line}: this is not {encoding or 'utf-8'} text. Save the file as "
            "UTF-8, or for a data file name its encoding with --encoding."
        ) from None
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text).replace("\r", "")
    text = text.replace("\x1a", "")  # the end-of-file mark of DOS
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\ufeff", ""))
    _check_is_text(text, path, first_line)
    _check_line_lengths(text, path, first_line)
    return text


class LongText:
    """A file's text in pieces of whole lines, which is read again each time it is iterated."""

    def __init__(self, path: Path, notes: list[str], encoding: str | None, usual: str | None):
        self._path, self._notes, self._encodings = path, notes, (encoding, usual)
        self.share_read = 0.0

    def __iter__(self) -> Iterator[str]:
        line, rest = 1, b""
        with opened(self._path) as file:
            stream, size = decompressed(file), self._path.stat().st_size
            while content := rest + (more := stream.read(PIECE_BYTES)):
                end = max(content.rfind(b"\n"), content.rfind(b"\r", 0, -1)) + 1
                if not more or len(content) - end > 4 * limits.LINE_LENGTH:  # which is refused
                    end = len(content)
                text = decode(content[:end], self._path, self._notes, *self._encodings, line)
                line, rest = line + text.count("\n"), content[end:]
                self.share_read = file.tell() / size
                yield text


def is_long_text(path: Path) -> bool:
    """Whether it is longer than two pieces, and can be cut at its line ends, as UTF-16 cannot."""
    if not os.path.isfile(path):  # noqa: PTH113  (it never raises)
        return False
    with opened(path) as file:
        start = decompressed(file).read(2 * PIECE_BYTES + 1)
    return len(start) > 2 * PIECE_BYTES and b"\0" not in start


def blocks(text: str, start: int = 0, size: int = limits.MIB) -> Iterator[str]:
    """Pieces of about ``size`` characters, each made of whole lines."""
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def pieces(text: str) -> Iterator[str]:
    """Blocks for pandas. It spends time on each column of each, so long lines get larger ones."""
    line_length = min(len(text), limits.MIB) // (1 + text.count("\n", 0, limits.MIB))
    return blocks(text, size=PIECE_BYTES * min(1 + line_length // 1000, 16))


def lines(text: str) -> Iterator[str]:
    """The lines without their ends, never all in memory. Only ``\\n`` ends a line."""
    for block in blocks(text, size=2**16):
        yield from block.removesuffix("\n").split("\n")


def without_compression(path: Path) -> Path:
    """``a.csv`` for ``a.csv.gz``."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSION_SUFFIXES else path


def parse_block(block: bytes, **options: Any) -> Any:
    """Rows through pandas' C reader, with each number rounded as Python would round it."""
    import pandas as pd

    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"
    fixed = {"keep_default_na": False, "low_memory": False}
    return pd.read_csv(io.BytesIO(block), index_col=False, **fixed, **options)


def _decoded(content: bytes, usual: str | None, notes: list[str]) -> str:
    # With no sample to judge, the library takes the first that fits, and not the likeliest text.
    choices = ["utf_8", "utf_16", "utf_32", usual or "cp1252"]
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=choices, preemptive_behaviour=False
    ).best()
    is_guess = match is not None and match.encoding == "cp1252" and not usual
    if match is None or (is_guess and _NOT_WESTERN.search(content)):
        return content.decode()  # it fails, and tells where
    if is_guess:
        notes.append("Not UTF-8, so read as Windows-1252; --encoding names another encoding.")
    return str(match)


def _read_stream(stream: IO[bytes], limit: int, path: Path) -> bytes:
    """Long content is measured before it is kept, so that too much takes no memory."""
    chunks, size = [], 0
    while chunk := stream.read(limits.MIB):
        _check_size(size := size + len(chunk), limit, path)
        if size <= _KEPT_UNMEASURED or not path.is_file():
            chunks.append(chunk)
    if sum(map(len, chunks)) == size:
        return b"".join(chunks)
    stream.seek(0)
    return stream.read(size)


def _check_size(size: int, limit: int, path: Path) -> None:
    if size > limit:
        raise InputError(
            f"{path}: the content is larger than the limit of {limit // limits.MIB:,} MiB for "
            "this kind of file. Check that it is the right file, or use a part of it."
        )


def _check_is_text(text: str, path: object, first_line: int = 1) -> None:
    if first_line == 1 and len(_CONTROL.findall(text[:1000])) > max(1, len(text[:1000]) // 50):
        raise InputError(
            f"{path}: this is a binary file, not text. Save it as CSV or xlsx. If it is UTF-16 "
            "with no byte order mark, give --encoding utf-16-le."
        )
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + first_line
        raise InputError(
            f"{path}, line {line}: a zero byte, so the file is binary or damaged. "
            "Save it again as text."
        )


def _check_line_lengths(text: str, path: object, first_line: int) -> None:
    start = 0
    while len(text) - start > limits.LINE_LENGTH:
        end = text.rfind("\n", start, start + limits.LINE_LENGTH + 1)
        if end < 0:
            line = text.count("\n", 0, start) + first_line
            raise InputError(
                f"{path}, line {line}: longer than the limit of {limits.LINE_LENGTH:,} "
                "characters. Check that the file has one row on each line."
            )
        start = end + 1
