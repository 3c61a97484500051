"""Price stored predictions under other cost matrices.

A mean cost is linear in the matrix, so each method's confusions say all that there is to know.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cscbench.analysis.confusions import Confusion
from cscbench.analysis.paired import differences
from cscbench.arrays import Floats

_FACTORS_AT_ONCE = 2**20
_LEAST_FACTOR = 1e-9  # anything less is a tie at a cost of 0, but for rounding


@dataclass(frozen=True, eq=False)
class Contest:
    """The methods on one data set under one cost, on the splits that all of them finished."""

    methods: tuple[str, ...]
    actions: tuple[str, ...]
    rates: Floats  # (methods, splits, classes, actions): weighted confusions per test row
    matrices: Floats  # (splits, classes, actions)
    experts: Mapping[str, Floats]
    expert_weights: Mapping[str, float]
    decided_for: tuple[str, ...] = ()  # the classes, unless they are the first actions

    @classmethod
    def of(cls, cells: Mapping[str, Sequence[Confusion]]) -> "Contest":
        """From each method's cells, which must be of the same splits in the same order."""
        first = next(iter(cells.values()))
        rates = [[cell.weights / cell.counts.sum() for cell in own] for own in cells.values()]
        matrices = np.array([cell.matrix for cell in first])
        experts = first[0].experts, first[0].expert_weights
        classes = first[0].classes if first[0].cheapest_actions else ()
        return cls(tuple(cells), first[0].actions, np.array(rates), matrices, *experts, classes)

    @cached_property
    def paid(self) -> Floats:
        """(methods, classes, actions): what each entry adds to each method's mean cost."""
        return (self.rates * self.matrices).mean(axis=1)

    @property
    def costs(self) -> Floats:
        return self.paid.sum(axis=(1, 2))

    @property
    def winner(self) -> int:
        """The cheapest method; of several, the first."""
        return int(cheapest(self.costs).argmax())

    @property
    def is_drawn(self) -> bool:
        """Whether the splits have matrices of their own."""
        return bool((self.matrices != self.matrices[0]).any())

    def costs_under(self, matrix: Floats) -> Floats:
        return (self.rates.mean(axis=1) * matrix).sum(axis=(1, 2))


def cheapest(costs: Floats) -> np.ndarray:
    """Along the last axis, which costs are the least. Mere rounding breaks no tie.

    >>> cheapest(np.array([0.1 + 0.2, 0.3, 0.4]))
    array([ True,  True, False])
    """
    return np.isclose(costs, costs.min(axis=-1, keepdims=True), rtol=1e-12, atol=0)


class BreakEven(NamedTuple):
    truth: str
    prediction: str
    value: float  # its mean, where each split has its own
    break_even: float
    factor: float  # break_even / value; NaN if the value is 0
    new_winner: str


def win_shares(contest: Contest, factor: float, draws: int, seed: int) -> Floats:
    """How often each method is the cheapest, or tied for it, when every entry is multiplied by
    its own log-uniform draw between 1 / factor and factor."""
    rng = np.random.default_rng(seed)
    paid = contest.paid.reshape(len(contest.methods), -1).T
    wins = np.zeros(len(contest.methods))
    step = max(1, _FACTORS_AT_ONCE // len(paid))
    for done in range(0, draws, step):
        exponents = rng.uniform(-1, 1, (min(step, draws - done), len(paid)))
        wins += cheapest(factor**exponents @ paid).sum(axis=0)
    return wins / draws


def safe_factor(contest: Contest) -> tuple[float, str | None]:
    """The factor by which all entries may be off at once, and the first to catch up beyond it.

    At worst, what a rival pays more than the winner is divided by f, and what it pays less is
    multiplied by f. The two meet at f = sqrt(more / less). With no such rival, f is infinite.
    """
    excess = differences(contest.paid, contest.paid[contest.winner])
    more, less = (np.maximum(side, 0).sum(axis=(1, 2)) for side in (excess, -excess))
    if not less.any():
        return math.inf, None
    ratios = np.divide(more, less, out=np.full(len(less), math.inf), where=less > 0)
    return math.sqrt(max(ratios.min(), 1)), contest.methods[ratios.argmin()]


def break_evens(contest: Contest) -> list[BreakEven]:
    """The value at which each entry, moved alone, lets a rival draw level. Nearest first.

    An entry appears twice if it can do so both by rising and by falling. A mistake that costs 0
    has no factor, so it is only raised, and comes last.
    """
    winner, values = contest.winner, contest.matrices.mean(axis=0)
    leads = np.where(cheapest(contest.costs), 0, contest.costs - contest.costs[winner])
    right = values.argmin(axis=1) if contest.decided_for else np.arange(len(values))
    classes = contest.decided_for or contest.actions
    is_free = np.all(contest.matrices == 0, axis=0) & (np.arange(values.shape[1]) != right[:, None])
    # Each method's cost per unit of the factor or, for a free mistake, of the entry itself.
    slopes = np.where(is_free, contest.rates.mean(axis=1), contest.paid)
    closing = differences(slopes[winner], slopes)

    found = []
    for direction in (1, -1):
        speeds = direction * closing
        never = np.full(speeds.shape, math.inf)
        steps = np.divide(leads[:, None, None], speeds, out=never, where=speeds > 0)
        for y, k in np.argwhere(np.isfinite(steps).any(axis=0)):
            # Of rivals that draw level together, the fastest is the cheapest beyond that point.
            rival = int(np.where(cheapest(steps[:, y, k]), speeds[:, y, k], 0).argmax())
            step = direction * float(steps[rival, y, k])
            names, value = (classes[y], contest.actions[k]), float(values[y, k])
            if is_free[y, k]:
                if direction > 0:
                    found.append(BreakEven(*names, value, step, math.nan, contest.methods[rival]))
            elif (factor := 1 + step) > _LEAST_FACTOR:
                found.append(
                    BreakEven(*names, value, value * factor, factor, contest.methods[rival])
                )
    return sorted(found, key=_distance)


def _distance(entry: BreakEven) -> tuple[bool, float]:
    is_free = math.isnan(entry.factor)
    return is_free, entry.break_even if is_free else abs(math.log(entry.factor))
