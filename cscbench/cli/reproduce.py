"""cscbench reproduce"""

import sys
from pathlib import Path

import click

from cscbench.cli.run import INTERRUPTED
from cscbench.cli.terminal import emit, say
from cscbench.errors import InputError
from cscbench.option_types import as_list
from cscbench.options import DEFAULT_STORE

_COUNT = click.IntRange(min=1)


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME|FILE]...")
@click.option("--out", type=Path, metavar="DIR", help="Write pages and scores here, and resume.")
@click.option(
    "--algo", multiple=True, metavar="NAMES", help="Train only these, against the stored scores."
)
@click.option("--learner", multiple=True, metavar="NAMES", help="With --algo: their base learners.")
@click.option("--data", multiple=True, metavar="SETS", help="Train on these sets or tracks only.")
@click.option("--repeats", type=_COUNT, metavar="N", help="Train the first N splits only.")
@click.option("--no-fit", is_flag=True, help="Only draw the pages again, from the scores in --out.")
@click.option("--quick", is_flag=True, help="Train small forms, and fail if their scores drift.")
@click.option("--save-reference", is_flag=True, help="With --quick: accept the new scores.")
@click.option("--jobs", type=_COUNT, metavar="N", help="Processes.  [default: the available cores]")
@click.option("--store", metavar="FILE", help=f"The result store.  [default: {DEFAULT_STORE}]")
def reproduce(
    names: tuple[str, ...],
    out: Path | None,
    algo: tuple[str, ...],
    learner: tuple[str, ...],
    data: tuple[str, ...],
    repeats: int | None,
    no_fit: bool,
    quick: bool,
    save_reference: bool,
    jobs: int | None,
    store: str | None,
) -> None:
    """Run the leaderboard or papers' experiments, and judge their claims.

    Without a name, all of `cscbench list experiments` run, which takes hours.
    """
    from cscbench.cli.progress import progress_bar
    from cscbench.experiment.experiment import MethodChoice
    from cscbench.reproduce import modes
    from cscbench.reproduce.catalog import find_experiments
    from cscbench.reproduce.folder import Folder
    from cscbench.reproduce.running import Reproducer
    from cscbench.reproduce.study_file import read_study

    for_training = {"--algo": algo, "--data": data, "--repeats": repeats, "--store": store}
    if quick:
        _refuse("--quick", {**for_training, "--no-fit": no_fit})
    elif save_reference:
        raise InputError("--save-reference belongs to the quick form. Add --quick.")
    elif no_fit:
        _refuse("--no-fit", {**for_training, "--jobs": jobs})

    if learner and not algo:
        raise InputError("--learner belongs to the methods of --algo. Name those too.")
    for name in as_list(algo):
        if "/" in name and ":" not in name:  # as the pages write it
            raise InputError("write --algo {} --learner {}.".format(*name.split("/", 1)))
    if algo and not names:
        raise InputError("--algo needs an experiment's name. `cscbench list experiments` has them.")

    studies = [read_study(path) for path in find_experiments(as_list(names))]
    folder, display = Folder(out) if out else None, modes.Display(emit, progress_bar)
    try:
        if quick:
            passed = modes.check_quickly(studies, folder, jobs, save_reference, display)
        elif not no_fit:
            trainer = Reproducer(store or DEFAULT_STORE, jobs, repeats)
            given = studies, folder, trainer, as_list(data)
            if algo:
                methods = tuple(MethodChoice(name, as_list(learner)) for name in as_list(algo))
                passed = modes.run_against(*given, methods, display)
            else:
                passed = modes.run_in_full(*given, display)
        elif folder:
            passed = modes.redraw(studies, folder, display)
        else:
            raise InputError("--no-fit needs --out, the folder that holds the scores.")
    except KeyboardInterrupt:
        say("Interrupted." + ("" if quick else " Run the same command again to resume."))
        sys.exit(INTERRUPTED)
    sys.exit(0 if passed else 1)


def _refuse(mode: str, others: dict[str, object]) -> None:
    for flag, value in others.items():
        if value:
            raise InputError(f"{flag} has no use with {mode}. Remove one.")
