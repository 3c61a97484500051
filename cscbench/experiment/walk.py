"""Decide which candidates to judge on which folds. It fits nothing, and reads no clock.

The full search judges every candidate on every fold. The quick one differs in three ways. It walks
up a line of ever more flexible models, and stops once the loss has turned. It adds no fold once
another would hardly improve the choice. And it goes on past an end of the line that wins.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from cscbench.arrays import Floats
from cscbench.costs.cheapest import cheapest

# These are shares of the regret, which is the loss above the least that the rows allow.
SLIGHT = 0.02  # a walk may stop although its last step might in truth have gained this much
OVERFIT = 0.1  # a rise is a turn only if the training rows' regret fell by this much
SETTLED = 0.01  # the most that the leader may be expected to lose against a rival


class Loss(NamedTuple):
    """A candidate's on one fold."""

    total: float
    blocks: Floats  # the regret, summed over independent blocks of the validation rows
    in_training: float  # the regret on training rows; only the first fold of a walk has it


class Gap(NamedTuple):
    """By how much one candidate's regret exceeds another's on the same rows."""

    size: float
    error: float
    regret: float  # of the other

    @classmethod
    def between(cls, own: Floats, other: Floats, mistake: float) -> "Gap":
        """A rare and costly mistake may not have come up yet, so the error allows for one more."""
        gaps = own - other
        error = math.hypot(math.sqrt(len(gaps)) * gaps.std(), mistake)
        return cls(float(gaps.sum()), float(error), float(other.sum()))

    @property
    def risk(self) -> float:
        """What one expects to lose by preferring the other, if the gap's error is normal."""
        if self.error == 0:
            return max(-self.size, 0.0)
        z = self.size / self.error
        return self.error * (math.exp(-z * z / 2) / math.sqrt(2 * math.pi) - z * ndtr(-z))


@dataclass
class Line:
    """Candidates in the order of their fits. Those from ``start`` to ``stop`` are in play."""

    candidates: Sequence[int]
    start: int
    stop: int

    @property
    def in_play(self) -> Sequence[int]:
        return self.candidates[self.start : self.stop]


@dataclass
class Walk:
    """Candidates are numbered, and the lowest number wins a tie."""

    lines: list[Line]
    n_folds: int
    judge: Callable[[int, int], Loss]  # fits a candidate on a fold
    on_fit: Callable[[int], None]  # is told how many are left, as far as is known
    enough_folds: float = math.inf  # with fewer, nothing may be left out
    mistake: float = 0  # the regret of a costly one
    folds_used: int = 0
    _losses: dict[int, list[Loss]] = field(default_factory=lambda: defaultdict(list))  # by fold

    def run(self) -> int:
        """The winner."""
        while self.folds_used < self.n_folds:
            self.folds_used += 1
            may_stop = self.folds_used >= self.enough_folds
            for line in self.lines:
                for place in range(line.start, line.stop):
                    self._judge(line.candidates[place])
                    if may_stop and self._has_turned(line.candidates[line.start : place + 1]):
                        line.stop = place + 1
                        break
            if may_stop or self.folds_used == self.n_folds:
                self._pass_winning_edges()
            if may_stop and self._is_settled():
                break
        return self._best(self.in_play)

    @property
    def in_play(self) -> list[int]:
        """After a run, these were all judged on the same folds."""
        return sorted(candidate for line in self.lines for candidate in line.in_play)

    def total(self, candidate: int) -> float:
        return sum(loss.total for loss in self._losses[candidate])

    def blocks(self, candidate: int) -> Floats:
        return np.concatenate([loss.blocks for loss in self._losses[candidate]])

    def _judge(self, candidate: int) -> None:
        for fold in range(len(self._losses[candidate]), self.folds_used):
            self.on_fit(sum(self.n_folds - len(self._losses[one]) for one in self.in_play))
            self._losses[candidate].append(self.judge(candidate, fold))

    def _best(self, candidates: Sequence[int]) -> int:
        return candidates[int(cheapest(np.array([self.total(one) for one in candidates])))]

    def _gap(self, candidate: int, other: int) -> Gap:
        return Gap.between(self.blocks(candidate), self.blocks(other), self.mistake)

    def _has_turned(self, walked: Sequence[int]) -> bool:
        """While models are too stiff the loss may jitter, but it does not fall in training."""
        last, best = walked[-1], self._best(walked)
        if self._best([last, best]) == last:
            return False
        gap = self._gap(last, best)
        now, before = (self._losses[one][0].in_training for one in (last, best))
        slight = SLIGHT * gap.regret
        if self._gap(walked[0], best).size > slight:
            is_worse = gap.size > slight / 2 and gap.size - 2 * gap.error > -slight
        else:  # nothing has been learned yet, so only a sure rise says that nothing will be
            is_worse = gap.size - 2 * gap.error > slight
        return is_worse and now <= (1 - OVERFIT) * before

    def _pass_winning_edges(self) -> None:
        while True:
            best = self._best(self.in_play)
            line = next(line for line in self.lines if best in line.in_play)
            own = line.in_play
            if best == own[-1] and line.stop < len(line.candidates):
                line.stop += 1
            elif best == own[0] and line.start > 0 and self._best([own[1], best]) == best:
                line.start -= 1
            else:
                return
            for candidate in line.in_play:
                self._judge(candidate)

    def _is_settled(self) -> bool:
        best = self._best(self.in_play)
        gaps = [self._gap(rival, best) for rival in self.in_play if rival != best]
        return all(gap.risk <= SETTLED * gap.regret for gap in gaps)
