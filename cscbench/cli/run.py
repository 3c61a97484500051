"""cscbench run"""

import sys
from typing import TYPE_CHECKING, Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say
from cscbench.options import RUN

if TYPE_CHECKING:
    from cscbench.experiment.experiment import Experiment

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

    # A program that calls this command and captures its output keeps --jobs 1 in its own process.
    is_standalone = sys.stdout is sys.__stdout__
    with progress_bar() as show:
        tally = run_experiment(experiment, show, isolate=is_standalone)
    counts = tally.statuses
    emit(
        f"{len(tally.keys)} cells in {experiment.store}: {counts['ok']} new, "
        f"{tally.cached} cached, {counts['skipped']} skipped, {counts['failed']} failed.\n"
    )
    return 1 if counts["failed"] else 0


def _preview(experiment: "Experiment") -> int:
    from cscbench.experiment.cell import title_of
    from cscbench.report.text import printable
    from cscbench.runner.advice import rough_duration
    from cscbench.runner.running import preview

    backlog, forecast = preview(experiment)
    new = sum(len(method.missing) for method in backlog.to_compute)
    failed = sum(method.failed for method in backlog.to_compute)
    skipped = len(backlog.keys) - new - backlog.cached
    emit(
        f"{len(backlog.keys)} cells for {experiment.store}: {new} new, {backlog.cached} cached, "
        f"{skipped} skipped.{f' Of the new ones, {failed} failed before.' if failed else ''} "
        "Nothing was run.\n"
    )
    if backlog.to_compute:
        say("Rough CPU time of the new cells:")
    for method in sorted(backlog.to_compute, key=forecast.total, reverse=True):
        contender = method.contender
        details = [contender.learner if contender.family else "", contender.variant]
        if contender.is_added:
            details.append("added as a baseline")
        about = f" ({', '.join(filter(None, details))})" if any(details) else ""
        title = printable(title_of(method.block.problem, contender) + about)
        say(f"{rough_duration(forecast.total(method)):>9}  {title}")
    return 0
