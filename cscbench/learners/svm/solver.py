"""The one problem behind all three machines, and its solver.

Each training term charges ``C * max(weight * (target - f(point)), 0)``, so a positive weight
charges undershoot and a negative one overshoot. The dual has one coefficient for each term:

    minimise    coef' K coef / 2 - target' coef
    subject to  sum(coef) = 0, and each coef between 0 and C * weight

With ``values = K coef`` and ``residual = target - values``, a solution is optimal when no
coefficient that can rise has a larger residual than one that can fall. Like LIBSVM, the solver
stops when the largest such difference, the gap, is below ``tol``.
"""

from typing import NamedTuple

import numpy as np

from cscbench.arrays import Array, Floats, Ints
from cscbench.learners.svm.gram import Gram, add_rows
from cscbench.learners.svm.jit import compiled, inner_loop
from cscbench.learners.svm.smo import COMPACT_SIZE, Scratch, optimise

PAUSE = 1000  # after this many steps and the end of a round, Python gets a chance to see Ctrl-C
_STEPS_PER_MEMBER = 10  # a longer round would keep idle coefficients in its working set
ROUNDING = 1e-10  # a coefficient this near to a bound, relatively, is on it


class Dual(NamedTuple):
    points: Ints
    targets: Floats
    lower: Floats
    upper: Floats


@compiled
def merged_dual(count: int, point_of: Ints, targets: Floats, weights: Floats, C: float) -> Dual:
    """The dual of some terms, in the order of their points. Repeats of a term become one."""
    first, following = np.empty(count, np.int64), np.empty(len(targets), np.int64)
    for point in range(count):
        first[point] = -1
    for term in range(len(targets) - 1, -1, -1):
        point = point_of[term]
        first[point], following[term] = term, first[point]

    points, goals = np.empty(len(targets), np.int64), np.empty(len(targets))
    lower, upper = np.empty(len(targets)), np.empty(len(targets))
    size = 0
    for point in range(count):
        term, rising, falling = first[point], -1, -1
        while term >= 0:
            bound = C * weights[term]
            k = rising if bound > 0 else falling
            if k < 0 or goals[k] != targets[term]:
                k, size = size, size + 1
                points[k], goals[k], lower[k], upper[k] = point, targets[term], 0.0, 0.0
            rising, falling = (k, falling) if bound > 0 else (rising, k)
            lower[k] += min(bound, 0.0)
            upper[k] += max(bound, 0.0)
            term = following[term]
    return Dual(points[:size], goals[:size], lower[:size], upper[:size])


@inner_loop
def _count_above(merit: Floats, level: float) -> int:
    count = 0
    for k in range(len(merit)):
        count += merit[k] > level
    return count


@inner_loop
def _choose(merit: Floats, low: float, high: float, quota: int, chosen: Array) -> None:
    """Mark the entries with a merit above ``low``, or the best ``quota`` if there are more."""
    if _count_above(merit, low) <= quota:
        high = low
    else:
        for _ in range(10):
            middle = (low + high) / 2
            low, high = (middle, high) if _count_above(merit, middle) > quota else (low, middle)
    spare = quota - _count_above(merit, high)
    for k in range(len(merit)):
        fills_up = (low < merit[k]) & (merit[k] <= high) & (spare > 0)
        chosen[k] |= (merit[k] > high) | fills_up
        spare -= fills_up


@compiled
def solve(
    gram: Gram,
    dual: Dual,
    coef: Floats,
    values: Floats,
    tol: float,
    max_steps: int,
    scratch: Scratch,
) -> tuple[int, bool]:
    """Improve ``coef`` and ``values`` in place. Returns the steps, and whether it converged.

    Each round optimises the coefficients that violate optimality or nearly do, and then brings
    ``values`` up to date for every point, in double precision. Only that decides convergence.
    After ``PAUSE`` steps or more, the caller must call again to go on.
    """
    points, targets, lower, upper = dual
    n = len(points)
    rise, fall, chosen = np.empty(n), np.empty(n), np.empty(n, np.bool_)
    members, their_points = np.empty(n, np.int64), np.empty(n, np.int64)
    low, high, moved, residual = np.empty(n), np.empty(n), np.empty(n), np.empty(n, np.float32)
    bars = np.empty(n, np.float32), np.empty(n, np.float32)
    steps = 0
    while True:
        top, bottom, free = -np.inf, np.inf, 0
        for k in range(n):
            r = targets[k] - values[points[k]]
            rise[k] = r if coef[k] < upper[k] else -np.inf
            fall[k] = -r if coef[k] > lower[k] else -np.inf
            top, bottom = max(top, rise[k]), min(bottom, -fall[k])
            free += (coef[k] < upper[k]) & (coef[k] > lower[k])
            chosen[k] = False
        gap = top - bottom
        if gap < tol or steps >= min(max_steps, PAUSE):
            return steps, gap < tol

        # Free coefficients trade with their neighbours. If those are left out, rounds zigzag.
        quota = COMPACT_SIZE // 2 if free <= COMPACT_SIZE else n
        _choose(rise, bottom, top, quota, chosen)
        _choose(fall, -top, -bottom, quota, chosen)
        size = 0
        for k in range(n):
            if chosen[k]:
                members[size], their_points[size] = k, points[k]
                low[size], high[size], moved[size] = lower[k], upper[k], coef[k]
                residual[size] = targets[k] - values[points[k]] - bottom
                size += 1

        # Precision beyond a hundredth of the gap is wasted while outsiders may yet come in.
        aim = max(0.95 * tol, 0.01 * gap)
        allowed = min(max_steps - steps, PAUSE + _STEPS_PER_MEMBER * size)
        working = their_points[:size]
        taken = optimise(gram, working, low, high, moved, residual, *bars, aim, allowed, scratch)
        if taken == 0:  # the gap is too small for floating point
            return steps, False
        steps += taken
        for m in range(size):
            k = members[m]
            coef[k], moved[m] = moved[m], moved[m] - coef[k]
        add_rows(gram, working, moved, values)


@compiled
def conclude(dual: Dual, coef: Floats, values: Floats) -> tuple[Ints, Floats, float, int]:
    """The non-zero coefficients' points and values, the intercept, and how many are free.

    The intercept is the mean residual of the free coefficients, or else the middle of its optimal
    range, as in LIBSVM.
    """
    support, nonzero = np.empty(len(coef), np.int64), np.empty(len(coef))
    top, bottom, total, free, size = -np.inf, np.inf, 0.0, 0, 0
    largest = 0.0
    for k in range(len(coef)):
        largest = max(largest, abs(coef[k]))
    for k in range(len(coef)):
        support[size], nonzero[size] = dual.points[k], coef[k]
        size += coef[k] != 0
        residual = dual.targets[k] - values[dual.points[k]]
        room_up, room_down = dual.upper[k] - coef[k], coef[k] - dual.lower[k]
        is_free = min(room_up, room_down) > ROUNDING * min(room_up + room_down, largest)
        total, free = total + is_free * residual, free + is_free
        top = max(top, residual if room_up > room_down else -np.inf)
        bottom = min(bottom, np.inf if room_up > room_down else residual)
    if free > 0 or len(coef) == 0:
        intercept = total / max(free, 1)
    elif top == -np.inf or bottom == np.inf:  # all terms charge one side, so the range is a ray
        intercept = top if bottom == np.inf else bottom
    else:
        intercept = (top + bottom) / 2
    return support[:size].copy(), nonzero[:size].copy(), intercept, free
