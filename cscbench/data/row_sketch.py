"""Whether many new rows were training rows, from sums that show little of any one row.

Each distinct row adds 1 or -1 to a sum that it shares with at least 16 others on average (a count
sketch; Charikar, Chen and Farach-Colton 2002). New rows that agree with the signs of their sums
were probably in training, but that shows only over hundreds of them.
"""

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.data.table import Column, recode

_ROWS_PER_SUM, _MOST_SUMS = 16, 2**14
_SURE = 4.0  # standard errors
_FEW = 0.02


@dataclass(frozen=True)
class RowSketch:
    total: int  # of all the rows' hashes, which tells the same rows in any order
    sums: Sequence[int]
    repeats: float  # the share of rows that have an equal, and so the chance that a new one has

    @classmethod
    def of(cls, X: Features, columns: Sequence[Column]) -> Self:
        hashes = _hashes(X, columns)
        distinct, counts = np.unique(hashes, return_counts=True)
        size = min(len(distinct) // _ROWS_PER_SUM, _MOST_SUMS)
        sums = np.bincount(*_places(distinct, size), size).astype(int).tolist() if size else []
        return cls(_total(hashes), sums, round(float(1 - (counts == 1).sum() / len(hashes)), 4))

    def share_seen(self, pieces: Iterable[tuple[Features, Sequence[Column]]], rows: Ints) -> float:
        """About what share of these rows were in training. 0 unless that is beyond chance."""
        hashes = np.concatenate([_hashes(X, columns) for X, columns in pieces])[rows]
        if _total(hashes) == self.total:
            return 1.0
        if not self.sums:
            return 0.0
        sums, distinct = np.array(self.sums), np.unique(hashes)
        places, signs = _places(distinct, len(sums))
        seen = float(sums[places] @ signs)
        by_chance = (self.repeats + _FEW) * len(hashes)
        noise = math.sqrt(len(distinct) * np.mean(sums**2.0) + by_chance)
        return min(seen / len(distinct), 1.0) if seen > by_chance + _SURE * noise else 0.0


def _hashes(X: Features, columns: Sequence[Column]) -> Array:
    """Models save their sums, so this must never change. Sparse rows give the same as dense."""
    hashes = np.zeros(X.shape[0], dtype=np.uint64)
    if sparse.issparse(X):
        np.add.at(hashes, X.tocoo().row, _of_fields(X.data, X.indices))
        return hashes
    for position, column in enumerate(columns):
        fields = X[:, position]
        if column.type == "words":  # their codes depend on the file's other rows
            fields = recode(fields, (zlib.crc32(text.encode()) % 2**24 for text in column.levels))
        hashes += _of_fields(fields, np.full(len(fields), position))
    return hashes


def _of_fields(fields: Floats, positions: Ints) -> Array:
    # Single precision forgives a last digit that was lost in a file.
    with np.errstate(over="ignore"):
        bits = np.where(np.isnan(fields), np.inf, fields).astype(np.float32).view(np.uint32)
    mixed = positions.astype(np.uint64) << np.uint64(32) | bits
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xBF58476D1CE4E5B9):
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(factor)
    return np.where(fields == 0, np.uint64(0), mixed ^ mixed >> np.uint64(31))


def _places(hashes: Array, size: int) -> tuple[Ints, Floats]:
    signs = np.where(hashes >> np.uint64(63), 1.0, -1.0)
    return ((hashes >> np.uint64(16)).astype(np.uint32) % size).astype(np.intp), signs


def _total(hashes: Array) -> int:
    return int(hashes.sum() >> np.uint64(32))
