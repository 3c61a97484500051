"""Estimate a cell's CPU seconds from short fits on samples of its rows. No score is kept.

Each sample is a real cell, with up to four times the rows of the one before. One that takes too
long is cut short between two steps. Its whole time is then that of the sample before it, times how
much longer it took to get equally far. Beyond the last sample, time grows as it did up to there.
"""

import math
import sys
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
MOST_SECONDS = 4.0  # for the samples of one cell; after that, only quick ones follow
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
class _Place:
    """A loop, and how many came before it in the same step of the loop around it."""

    loop: Loop
    step: float  # that step
    turn: int = 0


@dataclass
class _Way:
    """How far a fit has come, counted in the steps of its outermost loops."""

    position: float = 0  # the same for the same point of the work, and it only rises
    done: float = 0  # as if a step held no more than one inner loop
    _places: list[_Place] = field(default_factory=list)
    _before: float = 0  # the steps of the loops that have ended

    @property
    def end(self) -> float:
        return self._before + (self._places[0].loop.total if self._places else 0)

    def go(self, loops: list[Loop]) -> None:
        places = self._places
        for depth, loop in enumerate(loops):
            old = places[depth] if depth < len(places) else None
            if old is None or old.loop is not loop:
                step = loops[depth - 1].done if depth else 0
                self._before = self._before if depth else self.end
                turn = old.turn + 1 if old and old.step == step else 0
                places[depth:] = [_Place(loop, step, turn)]
        within = plainly = 0.0
        for place in reversed(places[1 : len(loops)]):
            # Nobody knows how many inner loops will follow, so each gets a part of what is left.
            turns = place.turn + (place.loop.done + within) / place.loop.total
            within, plainly = turns / (turns + 1), (place.loop.done + plainly) / place.loop.total
        self.position = max(self.position, self._before + loops[0].done + within)
        self.done = max(self.done, self._before + loops[0].done + plainly)


@dataclass
class _Sample:
    share: float  # of the rows
    seconds_left: float  # for all samples
    started: float = 0
    way: _Way = field(default_factory=_Way)
    positions: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)  # at which it reached them
    may_end_early: bool = False
    planned: float = 0  # the steps that it set out to take
    spent: float = 0
    outcome: Outcome | None = None  # None if it was cut short
    whole: float = 0  # its seconds, had it gone on to the end
    growth: float = 1  # of the time for the same steps, since the first sample

    def note(self, steps: Steps) -> None:
        self.way.go(loops := steps.loops)
        self.planned = self.planned or loops[0].total
        self.may_end_early |= loops[0].may_end_early
        if self.positions and self.way.position == self.positions[-1]:
            return
        self.positions.append(self.way.position)
        self.times.append(time.process_time() - self.started)
        allowed = _SECONDS_TO_END if self.may_end_early else SECONDS_FOR_ONE
        if self.times[-1] > min(allowed, self.seconds_left) and self.way.done:
            raise _Enough

    @property
    def first_stop(self) -> float:
        """The seconds before it could first be cut short."""
        return self.times[1] if len(self.times) > 1 else self.spent

    @property
    def at_its_pace(self) -> float:
        """Its whole time, if all its steps are taken and are alike."""
        return self.times[0] + (self.times[-1] - self.times[0]) * self.way.end / self.way.done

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
            seconds, n_modules = max(left, SECONDS_FOR_ONE), len(sys.modules)
            sample = _run(cell, share, seconds)
            if len(sys.modules) > n_modules:  # so may the first fit on many rows
                sample = _run(cell, share, seconds)
        left -= sample.spent
        if not (fault := _fault(sample)):
            before = samples[-1] if samples else None
            if before and _has_new_start(sample, before):
                return Outcome("ok", fit_seconds=sample.at_its_pace + before.whole / before.share)
            _compare(sample, before)
            samples.append(sample)
            share = _next_share(samples, max(left, SECONDS_FOR_ONE))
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


def _has_new_start(sample: _Sample, before: _Sample) -> bool:
    """On many rows, a search may begin with other work, whose time says nothing of the rest."""
    return sample.may_end_early and not sample.outcome and sample.planned != before.planned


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
    ratio = min(ratio, (sample.share / before.share) ** sample.highest_power)
    sample.growth = before.growth * ratio
    if not sample.outcome:
        rest = ratio * (before.whole - before.times[0])
        sample.whole = max(sample.spent, sample.times[0] + rest)


def _for_all_rows(samples: list[_Sample]) -> float:
    """A constant plus a power of the rows. One rise alone may be a method's change of way."""
    last = samples[-1]
    if len(samples) == 1:  # halfway between a time that is constant, and one that follows the rows
        return last.whole / math.sqrt(last.share)
    shares, growths = np.transpose([(one.share, one.growth) for one in samples[-3:]])
    slopes = np.diff(np.log(growths)) / np.diff(np.log(shares))
    power = slopes.clip(1, last.highest_power).mean()
    rise = max(growths[-1] - growths[-2], 0) / (shares[-1] ** power - shares[-2] ** power)
    return last.whole * float(1 + rise * (1 - last.share**power) / last.growth)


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
