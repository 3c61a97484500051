"""Sequential minimal optimisation on a working set, in single precision.

Pairs are chosen by second-order gain, as in LIBSVM. Each search is a branch-free integer maximum,
which vectorises: positive floats order as their bits do, and the lowest bits carry the index.
"""

from typing import NamedTuple

import numpy as np

from cscbench.arrays import Floats, Ints
from cscbench.learners.svm.gram import Gram, fetch
from cscbench.learners.svm.jit import inner_loop

COMPACT_SIZE = 2048  # the kernel among so many members is kept in one block
_OPEN, _BARRED = np.float32(0), np.float32(-np.inf)
_FLATTEST = np.float32(1e-12)  # the curvature assumed between equal points


class Scratch(NamedTuple):
    """Room for one working set."""

    block: Floats  # rows of the kernel among its members: compact rows stay in the CPU's caches
    held: Ints  # the member whose row is in each row of the block


def empty_scratch() -> Scratch:
    return Scratch(np.empty(COMPACT_SIZE**2, np.float32), np.empty(COMPACT_SIZE, np.int64))


@inner_loop
def _keyed(value: float, index: int, index_bits: np.int32) -> np.int32:
    return np.int32((np.float32(value).view(np.int32) & ~index_bits) | np.int32(index))


@inner_loop
def _gather(gram: Gram, point: int, points: Ints, out: Floats) -> None:
    row = gram.rows[fetch(gram, point)]
    for k in range(len(points)):
        out[k] = row[np.uint64(points[k])]


@inner_loop
def optimise(
    gram: Gram,
    points: Ints,
    lower: Floats,
    upper: Floats,
    coef: Floats,
    residual: Floats,
    rise_bar: Floats,
    fall_bar: Floats,
    tol: float,
    max_steps: int,
    scratch: Scratch,
) -> int:
    """Improve ``coef`` until no pair violates optimality by ``tol``, and count the steps.

    ``residual`` must be measured from below: zero is the least among those that can fall. The
    bars are room for what, added to a merit, rules out a coefficient that cannot rise or fall.
    """
    size = len(points)
    bits = np.int32(COMPACT_SIZE - 1)
    while bits < size - 1:
        bits = np.int32(2 * bits + 1)
    is_compact = size <= COMPACT_SIZE  # or else the block holds only the rows of the current pair
    slots = size if is_compact else 2
    block, held = scratch.block[: slots * size].reshape(slots, size), scratch.held
    for slot in range(slots):
        held[slot] = -1
    best = np.int32(0)
    for k in range(size):
        rise_bar[k] = _OPEN if coef[k] < upper[k] else _BARRED
        fall_bar[k] = _OPEN if coef[k] > lower[k] else _BARRED
        best = max(best, _keyed(residual[k] + rise_bar[k], k, bits))

    for steps in range(max_steps):
        if best <= bits:
            return steps
        i = best & bits
        slot = int(i) if is_compact else 0
        row_i = block[slot]
        if held[slot] != i:
            _gather(gram, points[i], points, row_i)
            held[slot] = i

        top, best, widest = residual[i], np.int32(0), np.int32(0)
        for k in range(size):
            slope = top - residual[k] + fall_bar[k]
            widest = max(widest, np.float32(slope).view(np.int32))
            best = max(best, _keyed(slope * abs(slope) / (_FLATTEST - row_i[k]), k, bits))
        gap = np.int32(widest).view(np.float32)
        if gap < tol or best <= bits:
            return steps
        j = best & bits
        slot = int(j) if is_compact else 1
        row_j = block[slot]
        if held[slot] != j:
            _gather(gram, points[j], points, row_j)
            held[slot] = j

        room_i, room_j = upper[i] - coef[i], coef[j] - lower[j]
        step = min((top - residual[j]) / (2.0 * (_FLATTEST - row_i[j])), room_i, room_j)
        coef[i] = upper[i] if step == room_i else min(coef[i] + step, upper[i])
        coef[j] = lower[j] if step == room_j else max(coef[j] - step, lower[j])
        rise_bar[i] = _OPEN if coef[i] < upper[i] else _BARRED
        fall_bar[j] = _OPEN if coef[j] > lower[j] else _BARRED
        fall_bar[i] = rise_bar[j] = _OPEN

        amount, floor, best = np.float32(step), top - gap, np.int32(0)
        for k in range(size):
            moved = residual[k] - amount * (row_i[k] - row_j[k])
            residual[k] = moved
            best = max(best, _keyed(moved - floor + rise_bar[k], k, bits))
    return max_steps
