"""Run new methods under a study's protocol, and put the study's own scores beside them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.experiment import MethodChoice
from cscbench.experiment.plan import cells_of, plan
from cscbench.reproduce.running import Reproducer, series_of
from cscbench.reproduce.scores import KEY_LENGTH, ORACLE, Score, Scores
from cscbench.reproduce.study import Run, Study
from cscbench.runner.watch import Tally
from cscbench.store.database import open_store
from cscbench.store.writing import StoreWriter

NOTE = "copied from the experiment's scores, without predictions or times"
YOURS = "your "  # so that a new method never takes the place of an entry of the same name


def challenge(
    study: Study,
    runs: list[Run],
    scores: Scores,
    methods: tuple[MethodChoice, ...],
    trainer: Reproducer,
    on_progress: Callable[[Tally], None],
) -> tuple[Study, Scores, int]:
    """The study and the scores of these runs with the new methods in them, and how many of their
    cells failed. The store gets the old scores too, so that ``compare`` can test against them."""
    known = {score.key: score for splits in scores.series.values() for score in splits.values()}
    guests, joined, n_failed = [], Scores(), 0
    for place, run in enumerate(runs):
        # A track has one protocol for each data set, and its first run says how to tune.
        earlier = {(one.track, one.dataset) for one in runs[:place]}
        if not run.track or (run.track, run.dataset) not in earlier:
            options = replace(run.experiment, algo=methods, learner=(), param={}, grid={})
            guest, own = replace(run, experiment=options), Scores()
            n_failed += trainer.complete(study, guest, own, on_progress, known)
            guests.append(replace(guest, prefix=YOURS))
            for (dataset, method), splits in own.series.items():
                joined.series[dataset, method._replace(algo=YOURS + method.algo)] = splits
        _store_scores(run, scores, trainer)
        for method in run.methods:
            splits = scores.series.get((run.dataset, method), {})
            wanted = {split: one for split, one in splits.items() if trainer.wants(run, split)}
            joined.series[run.dataset, method] = wanted
    return replace(study, runs=(*study.runs, *guests)), joined, n_failed


def _store_scores(run: Run, scores: Scores, trainer: Reproducer) -> None:
    experiment = replace(run.experiment, store=trainer.store, jobs=trainer.jobs)
    blocks = plan(experiment, is_run=False)
    cells = [cell for cell in cells_of(blocks) if trainer.wants(run, cell.trial.split.index)]
    finished = list(_outcomes(cells, run, scores))
    with open_store(experiment.store, writing=True) as connection:
        StoreWriter(connection, experiment, blocks).save(finished)


def _outcomes(cells: list[Cell], run: Run, scores: Scores) -> Iterator[tuple[Cell, Outcome]]:
    for cell in cells:
        score = scores.series.get(series_of(run, cell), {}).get(cell.trial.split.index)
        if score and score.key != cell.key[:KEY_LENGTH]:
            if run.unavailable:  # so its parameters cannot be looked up
                raise InputError(f"cannot check the score of {cell.title}. {run.unavailable}")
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
