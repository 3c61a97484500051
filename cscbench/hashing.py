"""Content hashes that are the same in every process and on every platform."""

import hashlib
import json
from pathlib import Path

import numpy as np


def digest(*parts: object) -> str:
    """Hash JSON-like values, which may hold numeric arrays, to 32 hex digits."""
    text = json.dumps(parts, sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def derive_seed(*parts: object) -> int:
    """A 32-bit seed that depends on ``parts`` alone."""
    return int(digest(*parts)[:8], 16)


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        canonical = np.ascontiguousarray(value, dtype="<f8" if value.dtype.kind == "f" else "<i8")
        return [value.shape, hashlib.sha256(canonical.tobytes()).hexdigest()]
    raise TypeError(f"cannot hash a value of type {type(value).__name__}")
