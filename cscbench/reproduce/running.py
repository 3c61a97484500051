"""Train what a run lacks, with the ordinary runner."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cscbench.analysis.row_scores import ORACLE_ROWS, in_blocks
from cscbench.arrays import Floats
from cscbench.costs.objective import MulticlassObjective
from cscbench.errors import InputError
from cscbench.experiment.cell import Cell
from cscbench.experiment.plan import cells_of, plan
from cscbench.reproduce.scores import KEY_LENGTH, Score, Scores
from cscbench.reproduce.study import MethodKey, Run, Study
from cscbench.runner.running import run_experiment
from cscbench.runner.watch import Tally
from cscbench.store.cache_index import read_outcomes
from cscbench.store.database import open_store
from cscbench.store.outputs import Outputs

log = logging.getLogger("cscbench")


@dataclass(frozen=True)
class Reproducer:
    store: str | Path
    jobs: int | None = None
    repeats: int | None = None  # train no more than the first so many

    def wants(self, run: Run, split: int) -> bool:
        if run.has_given_folds:
            return True
        return split < run.n_splits // run.repeats * (self.repeats or run.repeats)

    def complete(
        self,
        study: Study,
        run: Run,
        scores: Scores,
        on_progress: Callable[[Tally], None],
        known: Mapping[str, Score] | None = None,
    ) -> int:
        """Add the run's missing scores, and return how many cells failed.

        ``known`` has scores by their keys, which need no training.
        """
        experiment = replace(run.experiment, store=self.store, jobs=self.jobs)
        cells = cells_of(blocks := plan(experiment))
        if stale := _drop_stale(run, cells, scores):
            log.warning(
                "%s: dropping %d scores that came from other settings, data or revisions.",
                *(run.dataset, stale),
            )
        missing = [
            cell
            for cell in cells
            if self.wants(run, split := cell.trial.split.index)
            and split not in scores.series.get(series_of(run, cell), {})
        ]
        found, n_failed = dict(known or {}), 0
        if new := [cell for cell in missing if cell.key[:KEY_LENGTH] not in found]:
            keys = {cell.key for cell in new}
            tally = run_experiment(experiment, on_progress, blocks=blocks, only=keys)
            n_failed = tally.statuses["failed"]
            protocol = experiment.protocol
            is_one_set = protocol.is_given and (not run.has_given_folds or blocks[0].n_splits == 1)
            found |= {s.key: s for s in self._stored(new, study.is_relative, is_one_set)}
        for cell in missing:
            if score := found.get(cell.key[:KEY_LENGTH]):
                scores.series.setdefault(series_of(run, cell), {})[cell.trial.split.index] = score
        return n_failed

    def _stored(self, cells: list[Cell], is_relative: bool, is_one_set: bool) -> Iterator[Score]:
        outcomes = read_outcomes(self.store, [cell.key for cell in cells])
        with open_store(self.store) as connection:
            for cell in (cell for cell in cells if cell.key in outcomes):
                if outcomes[cell.key].fit_seconds is None:
                    raise InputError(
                        f"{self.store} has only a copied score of {cell.title}, which --algo put "
                        "there. Give another --store."
                    )
                oracle, blocks = _oracle(cell) if is_relative else None, {}
                if is_one_set:
                    losses = Outputs(connection).predictions(cell.key)[1]
                    blocks = _blocks(cell, {"cost": losses, ORACLE_ROWS: oracle})
                mean = None if oracle is None else float(oracle.mean())
                yield Score.of_cell(cell.key, outcomes[cell.key], mean, blocks)


def series_of(run: Run, cell: Cell) -> tuple[str, MethodKey]:
    return run.dataset, MethodKey.of(cell.trial.problem.cost_name, cell.contender)


def _drop_stale(run: Run, cells: list[Cell], scores: Scores) -> int:
    """Remove each series with a score that its cell would not give again; count the scores."""
    n_stale = 0
    for cell in cells:
        series = series_of(run, cell)
        score = scores.series.get(series, {}).get(cell.trial.split.index)
        if score and score.key != cell.key[:KEY_LENGTH]:
            n_stale += len(scores.series.pop(series))
    return n_stale


def _oracle(cell: Cell) -> Floats | None:
    """Each test row's least cost."""
    objective = cell.trial.objective
    if not cell.contender.entry.ignores_features or not isinstance(objective, MulticlassObjective):
        return None
    return objective.without_features().action_costs(cell.trial.split.test).min(axis=1)


def _blocks(cell: Cell, costs: Mapping[str, Floats | None]) -> dict[str, Floats]:
    groups = cell.trial.problem.dataset.groups
    tested = None if groups is None else groups[cell.trial.split.test]
    return {name: in_blocks(rows, tested) for name, rows in costs.items() if rows is not None}
