"""A checksum of the files that numba compiles, which names their machine code on disk."""

import zlib
from pathlib import Path

_SOURCES = ("jit.py", "gram.py", "smo.py", "solver.py", "starts.py")
REVISION = f"{zlib.crc32(b''.join(Path(__file__).with_name(n).read_bytes() for n in _SOURCES)):08x}"
