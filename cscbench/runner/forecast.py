"""How long cells take: as finished ones did or, until there are some, as samples suggest."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cscbench.experiment.cell import Cell, Outcome, Problem
from cscbench.experiment.contender import Contender
from cscbench.runner.backlog import MethodCells
from cscbench.runner.executor import UnderWay

_HARNESS_SECONDS = 0.002  # so that no cell seems free

Pair = tuple[Problem, Contender]


class Wait(NamedTuple):
    seconds: float
    is_least: bool = False  # some cells have no time yet, so it will be longer


@dataclass
class _Times:
    seconds: float = 0
    count: int = 0


class Forecast:
    def __init__(
        self,
        backlog: Iterable[MethodCells],
        stored: Mapping[tuple[str, str], float],
        timeout: float | None = None,
    ) -> None:
        """``stored`` has the mean seconds of earlier cells, by problem and contender."""
        self._finished: dict[tuple[str, str], _Times] = defaultdict(_Times)
        self._finished |= {group: _Times(seconds, 1) for group, seconds in stored.items()}
        self._left = {_pair(method): len(method.missing) for method in backlog}
        self._sampled: dict[Pair, float] = {}
        self._longest_run: dict[Pair, float] = {}  # of the cells that were seen under way
        self._timeout = timeout or math.inf
        self.seconds_done = 0.0

    def has_time(self, method: MethodCells) -> bool:
        return not self.cell(method).is_least

    def cells_left(self, method: MethodCells) -> int:
        return self._left[_pair(method)]

    def cell(self, method: MethodCells) -> Wait:
        return self._cell(_pair(method))

    def total(self, method: MethodCells) -> float:
        """Of its cells that are left."""
        return self.cells_left(method) * self.cell(method).seconds

    def work_left(self) -> Wait:
        """In CPU seconds."""
        cells = [(count, self._cell(pair)) for pair, count in self._left.items() if count]
        seconds = sum(count * cell.seconds for count, cell in cells)
        return Wait(seconds, any(cell.is_least for _, cell in cells))

    def with_workers(self, count: int) -> float:
        """The seconds on the clock. No number of workers makes one cell quicker."""
        cells = (self._cell(pair).seconds for pair, left in self._left.items() if left)
        return max([self.work_left().seconds / count, *cells])

    def time_left(self, elapsed: float, under_way: Sequence[UnderWay]) -> Wait | None:
        """On the clock, if the rest of the work goes as fast as it has in ``elapsed``."""
        begun = longest = 0.0
        for cell, seconds, _ in under_way:
            pair = cell.trial.problem, cell.contender
            self._longest_run[pair] = max(seconds, self._longest_run.get(pair, 0))
            expected = self._cell(pair).seconds
            begun, longest = begun + min(seconds, expected), max(longest, expected - seconds)
        if not self.seconds_done + begun:
            return None
        work = self.work_left()
        seconds = elapsed * (work.seconds - begun) / (self.seconds_done + begun)
        return work._replace(seconds=max(seconds, longest))

    def record(self, cell: Cell, outcome: Outcome) -> None:
        pair = cell.trial.problem, cell.contender
        self._left[pair] -= 1
        if outcome.fit_seconds is None:  # the next may well fail as this one did
            self._sampled.setdefault(pair, self._longest_run.get(pair, 0))
            return
        seconds = outcome.fit_seconds + (outcome.predict_seconds or 0)
        self.seconds_done += seconds + _HARNESS_SECONDS
        for group in _groups(*pair):
            self._finished[group].seconds += seconds
            self._finished[group].count += 1

    def record_samples(self, cell: Cell, outcome: Outcome) -> None:
        if outcome.fit_seconds is not None:
            self._sampled[cell.trial.problem, cell.contender] = outcome.fit_seconds

    def _cell(self, pair: Pair) -> Wait:
        if times := next(filter(None, map(self._finished.get, _groups(*pair))), None):
            seconds, is_least = times.seconds / times.count, False
        else:
            sampled, seen = self._sampled.get(pair, -1), self._longest_run.get(pair, 0)
            seconds, is_least = max(sampled, seen), seen > sampled
        return Wait(min(seconds, self._timeout) + _HARNESS_SECONDS, is_least)


def _pair(method: MethodCells) -> Pair:
    return method.block.problem, method.contender


def _groups(problem: Problem, contender: Contender) -> list[tuple[str, str]]:
    """The cells that take about as long: those under the same cost, and else under any."""
    return [(one, contender.fingerprint) for one in (problem.fingerprint, problem.dataset_id)]
