"""Train what a run lacks, with the ordinary runner."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cscbench.costs.objective import MulticlassObjective
from cscbench.experiment.cell import Cell
from cscbench.experiment.plan import cells_of, plan
from cscbench.reproduce.scores import KEY_LENGTH, Score, Scores
from cscbench.reproduce.study import MethodKey, Run, Study
from cscbench.runner.running import run_experiment
from cscbench.runner.watch import Tally
from cscbench.store.cache_index import read_outcomes

log = logging.getLogger("cscbench")


@dataclass(frozen=True)
class Reproducer:
    store: str | Path
    jobs: int | None = None
    repeats: int | None = None  # train no more than the first so many

    def complete(
        self, study: Study, run: Run, scores: Scores, on_progress: Callable[[Tally], None]
    ) -> int:
        """Add the run's missing scores, and return how many cells failed."""
        experiment = replace(run.experiment, store=self.store, jobs=self.jobs)
        cells = cells_of(blocks := plan(experiment))
        if stale := _drop_stale(run, cells, scores):
            log.warning(
                "%s: dropping %d scores that came from other settings, data or revisions.",
                *(run.dataset, stale),
            )
        n_splits = run.n_splits // run.repeats * (self.repeats or run.repeats)
        missing = [
            cell
            for cell in cells
            if (cell.trial.split.index < n_splits or cell.trial.protocol.given_folds)
            and cell.trial.split.index not in scores.series.get((run.dataset, _method(cell)), {})
        ]
        if not missing:
            return 0
        keys = {cell.key for cell in missing}
        tally = run_experiment(experiment, on_progress, blocks=blocks, only=keys)
        outcomes = read_outcomes(self.store, tally.keys)
        for cell in missing:
            if outcome := outcomes.get(cell.key):
                splits = scores.series.setdefault((run.dataset, _method(cell)), {})
                oracle = _oracle(cell) if study.is_relative else None
                splits[cell.trial.split.index] = Score.of_cell(cell.key, outcome, oracle)
        return tally.statuses["failed"]


def _drop_stale(run: Run, cells: list[Cell], scores: Scores) -> int:
    """Remove each series with a score that its cell would not give again; count the scores."""
    n_stale = 0
    for cell in cells:
        series = run.dataset, _method(cell)
        score = scores.series.get(series, {}).get(cell.trial.split.index)
        if score and score.key != cell.key[:KEY_LENGTH]:
            n_stale += len(scores.series.pop(series))
    return n_stale


def _oracle(cell: Cell) -> float | None:
    objective = cell.trial.objective
    if not cell.contender.entry.ignores_features or not isinstance(objective, MulticlassObjective):
        return None
    return float(
        objective.without_features().action_costs(cell.trial.split.test).min(axis=1).mean()
    )


def _method(cell: Cell) -> MethodKey:
    return MethodKey.of(cell.trial.problem.cost_name, cell.contender)
