"""Guess how long cells take: from their size at first, and from times once there are some."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from cscbench.experiment.cell import Cell, Outcome, Problem
from cscbench.experiment.contender import Contender
from cscbench.runner.backlog import MethodCells
from cscbench.runner.workload import cell_seconds

_HARNESS_SECONDS = 0.002  # so that no cell seems free


@dataclass
class _Pace:
    seconds: float = 0
    size: float = 0


class Forecast:
    def __init__(
        self, study: Iterable[MethodCells], stored: Mapping[tuple[str, str], float]
    ) -> None:
        """``stored`` has the mean seconds of earlier cells, by data set and contender."""
        self._paces: dict[Hashable, _Pace] = defaultdict(_Pace)
        self._sizes: dict[tuple[Problem, Contender], float] = {}
        self._left: dict[tuple[Problem, Contender], int] = {}
        self._done_seconds = 0.0
        for method in study:
            if not method.skip_reason:
                pair = method.block.problem, method.contender
                self._sizes[pair] = cell_seconds(method.block, method.contender)
                self._left[pair] = len(method.missing)
                if (seconds := stored.get(_timing_groups(*pair)[0])) is not None:
                    self._learn(*pair, seconds)

    def seconds(self, problem: Problem, contender: Contender) -> float:
        """For one cell, corrected by the times of the same method, if it has any."""
        timed = (group for group in _timing_groups(problem, contender) if group in self._paces)
        pace = next((self._paces[group] for group in timed), _Pace(1, 1))
        return self._sizes[problem, contender] * pace.seconds / pace.size

    def longest_first(self, backlog: Iterable[MethodCells]) -> list[MethodCells]:
        return sorted(backlog, key=lambda s: -self.seconds(s.block.problem, s.contender))

    def total(self, method: MethodCells) -> float:
        return len(method.missing) * self.seconds(method.block.problem, method.contender)

    def record(self, cell: Cell, outcome: Outcome) -> None:
        pair = cell.trial.problem, cell.contender
        self._left[pair] -= 1
        if outcome.fit_seconds is not None:
            seconds = outcome.fit_seconds + (outcome.predict_seconds or 0)
            self._learn(*pair, seconds)
            self._done_seconds += seconds + _HARNESS_SECONDS

    def seconds_left(self, elapsed: float) -> float | None:
        """Wall-clock time, if the rest of the work goes as fast as it has in ``elapsed``."""
        if not self._done_seconds:
            return None
        work = sum(n * self.seconds(*pair) for pair, n in self._left.items() if n)
        return elapsed * work / self._done_seconds

    def _learn(self, problem: Problem, contender: Contender, seconds: float) -> None:
        for group in _timing_groups(problem, contender):
            self._paces[group].seconds += seconds + _HARNESS_SECONDS
            self._paces[group].size += self._sizes[problem, contender]


def _timing_groups(problem: Problem, contender: Contender) -> list[tuple[str, str]]:
    """The groups that a cell belongs to, the narrowest first."""
    method = contender.fingerprint
    return [(problem.dataset_id, method), ("", method)]
