"""The model file: a zip archive of JSON and arrays, with a manifest as its first member."""

import io
import json
import zipfile
from collections.abc import Mapping
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from cscbench.arrays import Array, Features
from cscbench.data import limits
from cscbench.errors import InputError
from cscbench.writing import MODEL_MANIFEST as MANIFEST
from cscbench.writing import starts_as_model

FORMAT_VERSION = 3
_LIMIT = 8 * 1024 * limits.MIB  # once unpacked
_LONGEST_EMPTY = 2**26  # a side of an array that no bytes vouch for

Members = Mapping[str, bytes]


class Damaged(ValueError):
    """A model's file holds what no fit can have made."""


def pack(manifest: dict[str, Any], members: Members) -> bytes:
    fields = {"format_version": FORMAT_VERSION, **manifest}
    return zipped({MANIFEST: json.dumps(fields, indent=1, default=str).encode(), **members})


def unpack(path: Path) -> tuple[dict[str, Any], Members]:
    """Refuse a file that is foreign, damaged or from a later format. Nothing in it is built yet."""
    content = _read(path)
    try:
        members = unzipped(content, path)
        manifest = json.loads(members[MANIFEST])
        version = manifest["format_version"] = int(manifest["format_version"])
    except (InputError, MemoryError):
        raise
    except Exception:  # zipfile has no one error for a damaged file
        raise damaged(path) if starts_as_model(content) else _foreign(content, path) from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: this model has format {version}, and this cscbench reads up to "
            f"{FORMAT_VERSION}. Upgrade cscbench."
        )
    return manifest, members


def zipped(members: Members) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(content: bytes, source: Path | str) -> Members:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check(size, _LIMIT, "bytes once unpacked", source, "Fit a smaller model.")
        return {name: archive.read(name) for name in archive.namelist()}


def array_bytes(array: Array) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def read_array(content: bytes) -> Array:
    """Its declared shape is believed only if the bytes are there."""
    file = io.BytesIO(content)
    is_first = npy.read_magic(file) == (1, 0)
    shape, by_column, dtype = (
        npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
    )(file)
    size = len(content) - file.tell()
    if (
        dtype.hasobject
        or prod(shape) * dtype.itemsize != size
        or not all(0 <= side <= max(size, _LONGEST_EMPTY) for side in (*shape, prod(shape)))
    ):
        raise Damaged(f"an array of {size:,} bytes declares the shape {shape}")
    values = np.frombuffer(content, dtype, offset=file.tell()).astype(dtype.newbyteorder("="))
    return values.reshape(shape, order="F" if by_column else "C")


def sparse_rows(data: Array, indices: Array, indptr: Array, shape: Any) -> Features:
    """SciPy's compiled code checks no index."""
    try:
        if max(shape) > _LONGEST_EMPTY:
            raise ValueError(f"its shape is {tuple(shape)}")
        matrix = sparse.csr_array((data, indices, indptr), tuple(shape))
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError("its rows overlap")
    except ValueError as error:
        raise Damaged(f"the arrays of a sparse matrix do not fit together: {error}") from None
    return matrix


def damaged(path: Path, fault: object = "") -> InputError:
    detail = f" ({fault})" if fault else ""
    return InputError(
        f"{path}: this model file is cut short or damaged{detail}. Copy it again, or make it anew "
        "with `cscbench fit`."
    )


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path}: cannot read a model here ({error.strerror}). `cscbench fit` makes one."
        ) from None


def _foreign(content: bytes, path: Path) -> InputError:
    kind = "a pickle, which is never opened, and " if content.startswith(b"\x80") else ""
    return InputError(
        f"{path}: this is {kind}not a cscbench model. Make one with `cscbench fit`, and name it "
        "before the data: cscbench predict MODEL FILE"
    )
