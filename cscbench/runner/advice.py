"""What to tell a user whose run will be long, or whose run has nothing to do."""

from collections.abc import Iterable, Iterator

from cscbench.errors import listed
from cscbench.experiment.cell import title_of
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


def long_run_warning(backlog: list[MethodCells], forecast: Forecast, jobs: int) -> str | None:
    total = sum(map(forecast.total, backlog))
    workers = min(jobs, sum(len(method.missing) for method in backlog))
    if not backlog or total / workers < LONG_SECONDS:
        return None
    longest = max(backlog, key=forecast.total)
    title = title_of(longest.block.problem, longest.contender)
    if longest.contender.is_added:
        title += ", a baseline that runs last"
    return (
        f"This may take about {rough_duration(total / workers)} with --jobs {workers}. "
        f"{forecast.total(longest) / total:.0%} of that is {title}. "
        f"{' '.join(_shortcuts(longest))} --dry-run has each method's time."
    )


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


def all_skipped_warning(skipped: Iterable[MethodCells]) -> str:
    fitting = dict.fromkeys(name for method in skipped for name in _alternatives_to(method))
    advice = f" For such data, try {listed(fitting)}." if fitting else ""
    return f"Nothing was trained: every method was skipped, for the reasons above.{advice}"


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
