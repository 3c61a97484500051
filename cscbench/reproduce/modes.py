"""What ``cscbench reproduce`` does: a full run, a new method's run, a quick check, a redraw.

Each takes a ``Display``, and returns whether all went well.
"""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cscbench.data import catalog
from cscbench.errors import InputError, unknown_name
from cscbench.experiment.experiment import MethodChoice
from cscbench.extras import shipped
from cscbench.reproduce import pages, quick
from cscbench.reproduce.boards import boards_of
from cscbench.reproduce.challenge import YOURS, challenge
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.folder import Folder
from cscbench.reproduce.running import Reproducer
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import Study, distinct
from cscbench.runner.watch import Tally

log = logging.getLogger("cscbench")


@dataclass(frozen=True)
class Display:
    show: Callable[[str], None]
    progress: Callable[[], AbstractContextManager[Callable[[Tally], None]]]


def run_in_full(
    studies: list[Study],
    folder: Folder | None,
    trainer: Reproducer,
    data: tuple[str, ...],
    display: Display,
) -> bool:
    """Train what the folder lacks, on these data sets or all, and save each as it finishes."""
    chosen = _chosen(data, studies)
    _check(folder, studies)
    n_failed = 0
    for study in studies:
        scores = folder.read_scores(study) if folder else Scores()
        for reason in distinct(run.unavailable for run in study.runs if run.unavailable):
            log.warning("%s: skipping the runs with %s", study.name, reason)
        try:
            for run in study.runs:
                if (run.dataset in chosen or not chosen) and not run.unavailable:
                    with display.progress() as on_progress:
                        n_failed += trainer.complete(study, run, scores, on_progress)
                    if folder:
                        folder.write_scores(study, scores)
        finally:  # the page of a run that is cut short shows what there is
            entries = Entries(study, scores)
            if folder and folder.has_scores(study):
                folder.write(study, entries)
        display.show(pages.as_report(study, entries) + "\n")
    return n_failed == 0


def run_against(
    studies: list[Study],
    folder: Folder | None,
    trainer: Reproducer,
    data: tuple[str, ...],
    methods: tuple[MethodChoice, ...],
    display: Display,
) -> bool:
    """Train only these methods. The studies' scores are the folder's, or else the shipped ones."""
    chosen, folder = _chosen(data, studies), folder or Folder(shipped("results"))
    n_failed = 0
    for study in studies:
        if not folder.has_scores(study):
            raise InputError(f"there are no scores of {study.name}. Name their folder with --out.")
        runs = [run for run in study.runs if run.dataset in chosen or not chosen]
        with display.progress() as on_progress:
            given = study, runs, folder.read_scores(study), methods
            joined, scores, own_failed = challenge(*given, trainer, on_progress)
        n_failed += own_failed
        if boards := [board for board in boards_of(joined, scores) if board.contests]:
            display.show(pages.as_rankings(boards) + "\n\n")
        if any(name.startswith(YOURS) for board in boards for name in board.lacking):
            log.warning("To rank a method on just the sets that it finishes, name them in --data.")
    display.show(f"The scores are in {trainer.store}. `cscbench compare --ours NAME` tests them.\n")
    return n_failed == 0


def redraw(studies: list[Study], folder: Folder, display: Display) -> bool:
    """Write the pages again from the folder's scores, with no data and no fitting."""
    _check(folder, studies)
    scored = [study for study in studies if folder.has_scores(study)]
    if not scored:
        raise InputError(f"{folder.path} has no scores of these experiments. Leave out --no-fit.")
    for study in studies:
        if study not in scored:
            log.warning("%s has no scores of %s.", folder.path, study.name)
            continue
        entries = Entries(study, folder.read_scores(study))
        folder.write(study, entries)
        display.show(pages.as_report(study, entries) + "\n")
    return True


def check_quickly(
    studies: list[Study],
    folder: Folder | None,
    jobs: int | None,
    save_reference: bool,
    display: Display,
) -> bool:
    """Train the quick forms afresh, and compare them with their references or replace those."""
    studies = [quick.quick_form(study) for study in studies]
    references = [None if save_reference else quick.read_reference(study) for study in studies]
    _check(folder, studies)
    failed = []
    with TemporaryDirectory() as scratch:
        trainer = Reproducer(Path(scratch) / "quick.sqlite", jobs)
        for study, reference in zip(studies, references, strict=True):
            scores, n_failed = Scores(), 0
            for run in study.runs:
                with display.progress() as on_progress:
                    n_failed += trainer.complete(study, run, scores, on_progress)
            if folder:
                folder.write(study, Entries(study, scores))
            complaints = [f"{n_failed} cells failed."] if n_failed else []
            if reference is not None:
                complaints += quick.complaints(study, scores, reference)
            elif not complaints:
                log.info("Wrote %s", quick.save_reference(study, scores))
            display.show(pages.as_check(study, scores, quick.skipped(study), complaints))
            failed += [study.name] if complaints else []
    display.show(f"Failed: {', '.join(failed)}.\n" if failed else "All experiments passed.\n")
    return not failed


def _chosen(data: tuple[str, ...], studies: list[Study]) -> list[str]:
    """The data sets that these names of data sets, suites and tracks stand for."""
    runs = [run for study in studies for run in study.runs]
    known, tracks = (
        distinct(run.dataset for run in runs),
        distinct(r.track for r in runs if r.track),
    )
    chosen = catalog.expand(name for name in data if name not in tracks)
    chosen += [run.dataset for run in runs if run.track and run.track in data]
    for name in chosen:
        if name not in known:
            raise unknown_name("data set", name, [*known, *tracks], "--data")
    return chosen


def _check(folder: Folder | None, studies: list[Study]) -> None:
    if folder:
        for study in studies:
            folder.check(study)
