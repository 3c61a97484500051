"""What to tell a user whose run will be long, or whose run has nothing to do."""

from collections.abc import Iterator, Sequence

from joblib import cpu_count

from cscbench.errors import listed
from cscbench.experiment.cell import Outcome, title_of
from cscbench.methods import registry
from cscbench.options import INNER_FOLDS
from cscbench.runner.backlog import MethodCells
from cscbench.runner.forecast import Forecast

LONG_SECONDS = 600
_ROWS_FOR_NYSTROEM = 25_000


def rough_duration(seconds: float) -> str:
    """
    >>> rough_duration(0.2), rough_duration(95), rough_duration(97_000), rough_duration(4e6)
    ('1 s', '2 min', '27 h', '46 days')
    """
    units = ("days", 86_400, 2), ("h", 3600, 1.5), ("min", 60, 1.5), ("s", 1, 0)
    name, size = next((name, size) for name, size, least in units if seconds >= least * size)
    return f"{max(float(f'{seconds / size:.2g}'), 1):,.0f} {name}"


def time_of(method: MethodCells, forecast: Forecast, of_samples: Outcome | None) -> str:
    """One line of a dry run."""
    contender = method.contender
    details = [contender.learner if contender.family else "", contender.variant]
    if contender.is_added:
        details.append("added as a baseline")
    line = title_of(method.block.problem, contender)
    if any(details):
        line += f" ({', '.join(filter(None, details))})"
    if of_samples and of_samples.status != "ok":
        verb = "was skipped" if of_samples.status == "skipped" else "failed"
        line += f". A short fit {verb}: {of_samples.message}"
    duration = rough_duration(forecast.total(method)) if forecast.has_time(method) else "unknown"
    return f"{duration:>9}  {line}"


def wait_in_words(forecast: Forecast, workers: int | None) -> str:
    """Of the cells that are left. ``workers`` is None on a cluster."""
    seconds, is_least = forecast.work_left()
    text = f"{'at least' if is_least else 'about'} {rough_duration(seconds)} of CPU time"
    if workers is None or workers == 1:
        return text
    return f"{text}, or {rough_duration(_on_the_clock(forecast, workers))} with --jobs {workers}"


def long_run_warning(
    backlog: list[MethodCells], forecast: Forecast, workers: int | None
) -> str | None:
    if cause := cause_of_long_wait(backlog, forecast, workers):
        wait = wait_in_words(forecast, workers)
        return f"This may take {wait}. {cause} --dry-run has each method's time."
    return None


def cause_of_long_wait(
    backlog: list[MethodCells], forecast: Forecast, workers: int | None
) -> str | None:
    if _on_the_clock(forecast, workers or 1) < LONG_SECONDS:
        return None
    longest = max(backlog, key=forecast.total)
    title = title_of(longest.block.problem, longest.contender)
    if longest.contender.is_added:
        title += ", a baseline that runs last"
    share = forecast.total(longest) / forecast.work_left().seconds
    return " ".join([f"{share:.0%} of the time is {title}.", *_shortcuts(longest)])


def _on_the_clock(forecast: Forecast, workers: int) -> float:
    return forecast.with_workers(min(workers, cpu_count()))


def _shortcuts(method: MethodCells) -> Iterator[str]:
    block, contender = method.block, method.contender
    if contender.is_added:
        yield "--no-baselines leaves it out."
        return
    if contender.learner in ("svm", "libsvm") and block.n_train > _ROWS_FOR_NYSTROEM:
        yield "--learner nystroem is much quicker on so many rows."
    if block.protocol.tune and contender.grid and not block.protocol.validation_size:
        yield f"--validation-size 0.2 tunes on 1 part, not {INNER_FOLDS}, and --no-tune on none."
    if block.n_splits > 1:
        yield f"--repeats can lower the {block.n_splits} splits."


def all_skipped_warning(skipped: Sequence[MethodCells]) -> str:
    datasets = listed(dict.fromkeys(method.block.problem.dataset.name for method in skipped))
    fitting = dict.fromkeys(name for method in skipped for name in _alternatives_to(method))
    advice = f" For such data, try {listed(fitting)}." if fitting else ""
    return f"Nothing was trained on {datasets}: every method was skipped, as said above.{advice}"


def _alternatives_to(method: MethodCells) -> list[str]:
    problem, entry = method.block.problem, method.contender.entry
    if next(method.block.trials()).objective is None:  # it is the cost that does not fit
        return []
    task = problem.dataset.task
    recommended = registry.RECOMMENDED[task]
    if entry.task == task:
        return [name for name in recommended[:1] if name != entry.name]
    siblings = (other.name for other in registry.ENTRIES if other.name == f"cslp-{entry.name}")
    return [*siblings, *recommended]
