"""cscbench run"""

import sys
from typing import TYPE_CHECKING, Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say
from cscbench.options import RUN

if TYPE_CHECKING:
    from cscbench.experiment.experiment import Experiment
    from cscbench.runner.running import Preview

INTERRUPTED = 130


@click.command(cls=flags.GroupedHelp)
@click.argument("experiment_file", required=False)
@flags.of(RUN)
@click.option("--dry-run", is_flag=True, help="Only count the cells, and estimate their time.")
def run(experiment_file: str | None, dry_run: bool, **options: Any) -> None:
    """Train and test methods, and store the scores.

    Lists take commas, or repeat the flag. A cell is one method on one split. Cells that the store
    already has are not computed again. An EXPERIMENT_FILE is YAML with the same options, and flags
    override it.
    """
    try:
        from cscbench.experiment.experiment_file import load_experiment

        experiment = load_experiment(experiment_file, options)
        sys.exit(_preview(experiment) if dry_run else _run(experiment))
    except KeyboardInterrupt:
        say("Interrupted. Finished cells are stored: run the same command again to resume.")
        sys.exit(INTERRUPTED)


def _run(experiment: "Experiment") -> int:
    from cscbench.cli.progress import progress_bar
    from cscbench.runner.running import run_experiment

    with progress_bar() as show:
        tally = run_experiment(experiment, show, isolate=_is_standalone())
    counts = tally.statuses
    emit(
        f"{len(tally.keys)} cells in {experiment.store}: {counts['ok']} new, "
        f"{tally.cached} cached, {counts['skipped']} skipped, {counts['failed']} failed.\n"
    )
    return 1 if counts["failed"] else 0


def _is_standalone() -> bool:
    """A program that calls this command and captures its output keeps --jobs 1 in its process."""
    return sys.stdout is sys.__stdout__


def _preview(experiment: "Experiment") -> int:
    from cscbench.runner.running import preview

    found = preview(experiment)
    backlog = found.backlog
    new = sum(len(method.missing) for method in backlog.to_compute)
    failed = sum(method.failed for method in backlog.to_compute)
    skipped = len(backlog.keys) - new - backlog.cached
    emit(
        f"{len(backlog.keys)} cells for {experiment.store}: {new} new, {backlog.cached} cached, "
        f"{skipped} skipped.{f' Of the new ones, {failed} failed before.' if failed else ''} "
        "Nothing is stored.\n"
    )
    if backlog.to_compute:
        _show_times(experiment, found)
    return 0


def _show_times(experiment: "Experiment", found: "Preview") -> None:
    from cscbench.cli.progress import progress_of
    from cscbench.runner.advice import cause_of_long_wait, time_of, wait_in_words
    from cscbench.runner.running import time_by_samples

    methods, forecast, workers = found.backlog.to_compute, found.forecast, found.workers
    outcomes, count = {}, sum(not forecast.has_time(method) for method in methods)
    with progress_of("timing samples") as show:
        for method, outcome in time_by_samples(experiment, found, _is_standalone()):
            outcomes[method] = outcome
            show(len(outcomes), count)
    say("Rough CPU time of the new cells:")
    for method in sorted(methods, key=forecast.total, reverse=True):
        say(time_of(method, forecast, outcomes.get(method)))
    if cause := cause_of_long_wait(methods, forecast, workers):
        say(cause)
    emit(f"Total: {wait_in_words(forecast, workers)}.\n")
