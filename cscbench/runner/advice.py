"""What to tell a user whose run will be long, or whose run has nothing to do."""

from collections.abc import Iterable, Iterator

from cscbench.errors import listed
from cscbench.experiment.cell import title_of
from cscbench.methods import registry
from cscbench.options import INNER_FOLDS
from cscbench.runner.backlog import Pending
from cscbench.runner.forecast import Forecast

LONG_SECONDS = 600
_ROWS_FOR_NYSTROEM = 25_000


def roughly(seconds: float) -> str:
    """
    >>> roughly(0.2), roughly(95), roughly(97_000), roughly(4e6)
    ('1 s', '2 min', '27 h', '46 days')
    """
    units = ("days", 86_400, 2), ("h", 3600, 1.5), ("min", 60, 1.5), ("s", 1, 0)
    name, size = next((name, size) for name, size, least in units if seconds >= least * size)
    return f"{max(float(f'{seconds / size:.2g}'), 1):,.0f} {name}"


def on_a_long_wait(backlog: list[Pending], forecast: Forecast, jobs: int) -> str | None:
    total = sum(map(forecast.total, backlog))
    workers = min(jobs, sum(len(pending.missing) for pending in backlog))
    if not backlog or total / workers < LONG_SECONDS:
        return None
    longest = max(backlog, key=forecast.total)
    contender = longest.contender
    return (
        f"This may take about {roughly(total / workers)} with --jobs {workers}. "
        f"{forecast.total(longest) / total:.0%} of that is "
        f"{title_of(longest.block.problem, contender)}"
        f"{', a baseline that runs last' * contender.is_added}. "
        f"{' '.join(_shortcuts(longest))} --dry-run has each method's time."
    )


def _shortcuts(pending: Pending) -> Iterator[str]:
    block, contender = pending.block, pending.contender
    if contender.is_added:
        yield "--no-baselines leaves it out."
        return
    if contender.learner in ("svm", "libsvm") and block.n_train > _ROWS_FOR_NYSTROEM:
        yield "--learner nystroem is much quicker on so many rows."
    if block.protocol.tune and contender.grid and not block.protocol.validation_size:
        yield f"--validation-size 0.2 tunes on 1 part, not {INNER_FOLDS}, and --no-tune on none."
    if block.n_splits > 1:
        yield f"--repeats can lower the {block.n_splits} splits."


def on_only_skips(skipped: Iterable[Pending]) -> str:
    fitting = dict.fromkeys(name for pending in skipped for name in _in_place_of(pending))
    advice = f" For such data, try {listed(fitting)}." if fitting else ""
    return f"Nothing was trained: every method was skipped, for the reasons above.{advice}"


def _in_place_of(pending: Pending) -> list[str]:
    problem, entry = pending.block.problem, pending.contender.entry
    if next(pending.block.trials()).objective is None:  # it is the cost that does not fit
        return []
    task = problem.dataset.task
    recommended = registry.RECOMMENDED[task]
    if entry.task == task:
        return [name for name in recommended[:1] if name != entry.name]
    siblings = (other.name for other in registry.ENTRIES if other.name == f"cslp-{entry.name}")
    return [*siblings, *recommended]
