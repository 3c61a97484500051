"""Run new methods under a study's protocol, and store the study's own scores beside them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.experiment import Experiment, MethodChoice
from cscbench.experiment.plan import cells_of, plan
from cscbench.reproduce.running import Reproducer
from cscbench.reproduce.scores import KEY_LENGTH, ORACLE, Score, Scores
from cscbench.reproduce.study import MethodKey, Run
from cscbench.runner.running import run_experiment
from cscbench.runner.watch import Tally
from cscbench.store.database import open_store
from cscbench.store.writing import StoreWriter

NOTE = "its scores are the experiment's committed ones, without predictions or times"


def challenge(
    runs: list[Run],
    scores: Scores,
    methods: tuple[MethodChoice, ...],
    trainer: Reproducer,
    on_progress: Callable[[Tally], None],
) -> int:
    """Returns how many of the new methods' cells failed."""
    n_failed = 0
    for run in runs:
        experiment = replace(run.experiment, store=trainer.store, jobs=trainer.jobs)
        if trainer.repeats and not experiment.protocol.given_folds:
            experiment = replace(experiment, repeats=min(trainer.repeats, run.repeats))
        own = replace(experiment, algo=methods, learner=(), param={}, grid={})
        blocks = plan(own)  # first, so that a misspelt method stores nothing
        _store_scores(experiment, run, scores)
        n_failed += run_experiment(own, on_progress, blocks=blocks).statuses["failed"]
    return n_failed


def _store_scores(experiment: Experiment, run: Run, scores: Scores) -> None:
    blocks = plan(experiment)
    finished = list(_outcomes(cells_of(blocks), run, scores))
    with open_store(experiment.store, writing=True) as connection:
        StoreWriter(connection, experiment, blocks).save(finished)


def _outcomes(cells: list[Cell], run: Run, scores: Scores) -> Iterator[tuple[Cell, Outcome]]:
    for cell in cells:
        series = run.dataset, MethodKey.of(cell.trial.problem.cost_name, cell.contender)
        score = scores.series.get(series, {}).get(cell.trial.split.index)
        if score and score.key != cell.key[:KEY_LENGTH]:
            raise InputError(
                f"the score of {cell.title} is from other data, settings or revisions. Run the "
                "experiment with --out, and name that folder here too."
            )
        if score and not cell.contender.entry.cautious:  # whose tables need the predictions
            yield cell, _outcome(score)


def _outcome(score: Score) -> Outcome:
    own = ("test_cost", "error", "fit_seconds", ORACLE)
    metrics = {name: value for name, value in score.values.items() if name not in own}
    return Outcome("ok", NOTE, score.values["test_cost"], score.values["error"], metrics=metrics)
