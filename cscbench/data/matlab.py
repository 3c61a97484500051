"""Multilabel sets in MATLAB files, with the variables ``data`` and ``target``."""

import io
import math
import struct
import zlib

import numpy as np
from scipy import sparse

from cscbench.arrays import Floats
from cscbench.data import limits
from cscbench.data.table import Column, Table
from cscbench.errors import InputError, listed

_HEADER_BYTES, _COMPRESSED = 128, 15


def is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB ") and content[126:128] in (b"IM", b"MI")


def read_matlab(content: bytes, path: str, labelled: bool = True) -> Table:
    """``data`` has a row for each example and, if ``labelled``, ``target`` one for each label."""
    features, *rest = _matrices(content, path, ("data", "target") if labelled else ("data",))
    targets = rest[0] if labelled else np.empty((0, len(features)))
    if targets.shape[1] != len(features):
        raise InputError(
            f"{path}: 'data' has {len(features)} rows, so 'target' needs as many columns, "
            f"but it has {targets.shape[1]}. Transpose it."
        )
    if np.isinf(features).any():
        raise InputError(f"{path}: 'data' has infinite values. Use NaN for a missing one.")
    labels = tuple(f"label{number + 1}" for number in range(len(targets)))
    names = [*(f"x{number + 1}" for number in range(features.shape[1])), *labels]
    columns = [Column(name, "numeric") for name in names]
    values = np.hstack([features, targets.T])
    return Table(path, columns, values, np.arange(len(values)) + 1, labels=labels)


def _check_intact(content: bytes) -> None:
    """Damage can crash scipy's reader, and only compressed variables have a checksum to show it."""
    tag = struct.Struct("<II" if content[126:128] == b"IM" else ">II")
    start, allowed = _HEADER_BYTES, limits.DATA_BYTES
    while start < len(content):
        kind, size = tag.unpack_from(content, start)
        if kind != _COMPRESSED:
            raise ValueError("only the compressed format, save -v7, is read")
        start += tag.size + size
        stream, rest = zlib.decompressobj(), content[start - size : start]
        while not stream.eof and allowed > 0 and (chunk := stream.decompress(rest, limits.MIB)):
            rest, allowed = stream.unconsumed_tail, allowed - len(chunk)
        if not stream.eof:
            raise ValueError("it is cut short, or too large once decompressed")


def _matrices(content: bytes, path: str, variables: tuple[str, ...]) -> list[Floats]:
    from scipy.io import loadmat, whosmat

    try:
        _check_intact(content)
        shapes = {name: shape for name, shape, _ in whosmat(io.BytesIO(content))}
        if not all(len(shapes.get(name, ())) == 2 and all(shapes[name]) for name in variables):
            raise ValueError(f"its variables are {listed(shapes)}")
        fields = sum(math.prod(shapes[name]) for name in variables)
        limits.check(fields, limits.CELLS, "cells", path, "Use fewer rows.")
        limits.check(shapes["data"][1], limits.COLUMNS, "columns", path, "Use fewer features.")
        loaded = loadmat(io.BytesIO(content), variable_names=variables)
        matrices = (loaded[name] for name in variables)
        return [(m.toarray() if sparse.issparse(m) else m).astype(float) for m in matrices]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # scipy has no one error for a damaged file
        raise InputError(
            f"{path}: cannot read the matrices {' and '.join(map(repr, variables))} from this "
            f"MATLAB file ({error}). Save the table as CSV."
        ) from None
