"""Estimate a cell's CPU seconds from short fits on samples of its rows. No score is kept.

Each sample is a real cell, with up to four times the rows of the one before. One that takes too
long is cut short between two steps. Its whole time is then that of the sample before it, times how
much longer it took to get equally far. Beyond the last sample, time grows as it did up to there.
"""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from cscbench.errors import Unsuitable
from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.splits import with_share_of_rows
from cscbench.runner.backlog import MethodCells
from cscbench.steps import Loop, Steps, following

GROWTH, FEWEST_ROWS = 4, 100
MOST_SECONDS = 4.0  # for all the samples of one cell, where their steps are short enough
SECONDS_FOR_ONE = 0.6
# A loop that may end early, such as a search, takes fewer steps on more rows. So its first steps
# overstate its growth, and it gets longer to come to its end.
_SECONDS_TO_END, _POWER_IF_ENDING_EARLY = 2.0, 1.2
_INSTANT = 1e-4
SECONDS_TO_GIVE_UP = 60  # on the clock, for a fit that has no steps and does not end


class SampledCell(Cell):
    """A cell that is only to be timed. Its outcome has the estimate as ``fit_seconds``."""


def sampled_cell(method: MethodCells) -> SampledCell:
    return SampledCell(next(method.block.trials()), method.contender)


def compute(cell: Cell) -> Outcome:
    return estimate(cell) if isinstance(cell, SampledCell) else evaluate(cell)


class _Enough(BaseException):
    """Not an ``Exception``, which a method might catch."""


@dataclass
class _Sample:
    """When a fit got how far, counted in the steps of its outermost loops."""

    share: float  # of the rows
    seconds_left: float  # for all samples
    started: float = 0
    positions: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    spent: float = 0
    outcome: Outcome | None = None  # None if it was cut short
    whole: float = 0  # its seconds, had it gone on to the end
    growth: float = 1  # of the time for the same steps, since the first sample
    follows_rows: bool = False  # that time grew at least as the rows did
    may_end_early: bool = False
    _loop: Loop | None = None
    _before: float = 0  # the steps of the loops that have ended

    def note(self, steps: Steps) -> None:
        outer, *inner = steps.loops
        if self._loop is not outer:
            self._before, self._loop = self.end, outer
        within = 0.0
        for loop in reversed(inner):
            within = (loop.done + within) / loop.total
        position, seconds = self._before + outer.done + within, time.process_time() - self.started
        if not self.positions or position > self.positions[-1]:
            self.positions.append(position)
            self.times.append(seconds)
        self.may_end_early |= outer.may_end_early
        allowed = _SECONDS_TO_END if self.may_end_early else SECONDS_FOR_ONE
        if seconds > min(allowed, self.seconds_left) and len(self.positions) > 1:
            raise _Enough

    @property
    def end(self) -> float:
        return self._before + (self._loop.total if self._loop else 0)

    @property
    def first_stop(self) -> float:
        """The seconds before it could first be cut short."""
        return self.times[1] if len(self.times) > 1 else self.spent

    @property
    def at_its_pace(self) -> float:
        """Its whole time, if all its steps are taken and are alike."""
        return self.times[0] + (self.times[-1] - self.times[0]) * self.end / self.positions[-1]

    @property
    def highest_power(self) -> float:
        """Of the rows, with which its time is taken to grow."""
        return _POWER_IF_ENDING_EARLY if self.may_end_early else 2

    def seconds_to(self, position: float) -> float:
        """From its first step."""
        return float(np.interp(position, self.positions, self.times)) - self.times[0]


def estimate(cell: Cell) -> Outcome:
    """Where no sample gives a time, the outcome says why."""
    n_rows = len(cell.trial.split.train) * cell.contender.train_size
    share = 1 / GROWTH ** int(math.log(max(n_rows / FEWEST_ROWS, 1), GROWTH))
    samples: list[_Sample] = []
    left, is_warm = MOST_SECONDS, False
    while share:
        if not is_warm:  # a first fit may import or compile
            is_warm = not _fault(sample := _run(cell, share, 0))
        if is_warm:
            sample = _run(cell, share, max(left, SECONDS_FOR_ONE))
        left -= sample.spent
        if not (fault := _fault(sample)):
            _compare(sample, samples[-1] if samples else None)
            samples.append(sample)
            share = _next_share(samples, left)
        elif share == 1:  # the cell itself will end so
            return replace(fault, fit_seconds=sample.spent)
        elif left > 0:  # more rows may mend it
            share = min(GROWTH * share, 1)
        elif not samples:
            return fault
        else:
            break
    return Outcome("ok", fit_seconds=_for_all_rows(samples))


def _fault(sample: _Sample) -> Outcome | None:
    return sample.outcome if sample.outcome and sample.outcome.status != "ok" else None


def _run(cell: Cell, share: float, seconds: float) -> _Sample:
    try:
        smaller = _with_share(cell, share)
    except Unsuitable as reason:
        return _Sample(share, 0, outcome=Outcome("skipped", str(reason)))
    sample = _Sample(share, seconds, time.process_time())
    with suppress(_Enough), following(sample.note):
        sample.outcome = evaluate(smaller)
    sample.spent = time.process_time() - sample.started
    return sample


def _with_share(cell: Cell, share: float) -> Cell:
    """Every class keeps a row, unless the rows go by groups or times."""
    trial, protocol = cell.trial, cell.trial.protocol
    if share < 1:
        split = with_share_of_rows(trial.split, trial.problem.dataset, share)
        split = replace(split, test=split.test[:: round(1 / share)])
        if protocol.validation_size and not protocol.backtests:  # it is a share of all rows
            protocol = replace(protocol, validation_size=share * protocol.validation_size)
        trial = replace(trial, split=split, protocol=protocol)
    return Cell(trial, cell.contender)


def _compare(sample: _Sample, before: _Sample | None) -> None:
    """Set its ``growth`` and its ``whole`` time."""
    sample.whole = sample.spent if sample.outcome else sample.at_its_pace
    if before is None:
        return
    if min(len(sample.positions), len(before.positions)) < 2:
        sample.growth = before.growth * sample.whole / max(before.whole, _INSTANT)
        return
    common = min(sample.positions[-1], before.positions[-1])
    ratio = max(sample.seconds_to(common), _INSTANT) / max(before.seconds_to(common), _INSTANT)
    more_rows = sample.share / before.share
    # A search may begin on a sample of its own, whose time is the same for any number of rows.
    lowest = 1 if before.follows_rows and sample.may_end_early else -2
    power = float(np.clip(math.log(ratio, more_rows), lowest, sample.highest_power))
    sample.growth, sample.follows_rows = before.growth * more_rows**power, power >= 1
    if not sample.outcome:
        rest = more_rows**power * (before.whole - before.times[0])
        sample.whole = max(sample.spent, sample.times[0] + rest)


def _for_all_rows(samples: list[_Sample]) -> float:
    """The time is a constant, plus a power of the rows that fits the last three samples."""
    last = samples[-1]
    if len(samples) == 1:  # halfway between a time that is constant, and one that follows the rows
        return last.whole / math.sqrt(last.share)
    shares, growths = np.transpose([(0, 0), *((one.share, one.growth) for one in samples)][-3:])
    powers = np.linspace(1, last.highest_power, 21)
    rises, seen = np.diff(shares ** powers[:, None]), np.maximum(np.diff(growths), 1e-9)
    best = np.abs(np.log(rises[:, 1] / rises[:, 0] * seen[0] / seen[1])).argmin()
    further = seen[1] * (1 - last.share ** powers[best]) / rises[best, 1]
    return last.whole * float(1 + further / last.growth)


def _next_share(samples: list[_Sample], seconds_left: float) -> float:
    """The largest sample that could soon be cut short, or 0 if there is none."""
    last, power = samples[-1], 0.5
    if len(samples) > 1:
        slower = max(last.first_stop, _INSTANT) / max(samples[-2].first_stop, _INSTANT)
        power = float(np.clip(math.log(slower, last.share / samples[-2].share) + 0.3, 0.5, 2))
        seconds_left = min(seconds_left, max(SECONDS_FOR_ONE, _for_all_rows(samples) / 2))
    for growth in (GROWTH, 2):
        if growth * last.share <= 1 and last.first_stop * growth**power <= seconds_left:
            return growth * last.share
    return 0
