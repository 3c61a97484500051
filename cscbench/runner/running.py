"""Run what is missing of an experiment, and store each cell as it finishes."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from joblib import cpu_count

from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome, title_of
from cscbench.experiment.experiment import Experiment, Shard
from cscbench.experiment.plan import Block, plan
from cscbench.experiment.plugins.methods import PluginEntry
from cscbench.extras import missing_extra
from cscbench.learners import svm
from cscbench.learners.families import FAMILIES
from cscbench.runner import advice
from cscbench.runner.backlog import (
    Backlog,
    MethodCells,
    find_backlog,
    one_after_another,
    split_by_split,
)
from cscbench.runner.executor import Executor, Finished, InProcessExecutor, LocalExecutor, execute
from cscbench.runner.forecast import Forecast
from cscbench.runner.memory import default_jobs
from cscbench.store.cache_index import open_cache_index
from cscbench.store.database import open_store
from cscbench.store.writing import StoreWriter

log = logging.getLogger("cscbench")

_SKIPS_AT_ONCE = 100


@dataclass
class Tally:
    """How far a run has come."""

    keys: list[str]  # of all the experiment's cells
    cached: int
    statuses: Counter[str] = field(default_factory=Counter)  # of the cells that this run handled
    latest: str = ""
    seconds_left: float | None = None

    @property
    def to_do(self) -> int:
        return len(self.keys) - self.cached


def run_experiment(
    experiment: Experiment,
    on_progress: Callable[[Tally], None] = lambda tally: None,
    *,
    blocks: list[Block] | None = None,
    only: Container[str] | None = None,
    isolate: bool = False,
) -> Tally:
    """``blocks`` is the plan, if it has been made, and ``only`` has the keys of the cells to run.

    With ``isolate``, even a single job gets a process of its own, which is free to crash.
    """
    blocks = blocks or plan(experiment)
    backlog, forecast = _backlog_and_forecast(experiment, blocks, only)
    cells = _in_order(experiment, backlog.to_compute, forecast)
    _warn_of_wait(experiment, backlog.to_compute, forecast)
    if not experiment.scheduler and any(p.contender.learner == "svm" for p in backlog.to_compute):
        svm.compile_once()
    with (
        closing(open_executor(experiment, backlog.to_compute, isolate)) as executor,
        open_store(experiment.store, writing=True) as connection,
    ):
        store, reporter = StoreWriter(connection, experiment, blocks), _Reporter(backlog, forecast)
        on_progress(reporter.tally)
        for batches in (_skips(backlog), execute(cells, executor)):
            for finished in filter(None, batches):
                store.save(finished)
                for cell, outcome in finished:
                    reporter.count(cell, outcome)
                    on_progress(reporter.tally)
    if 0 < reporter.tally.statuses["skipped"] == len(backlog.keys):
        log.warning("%s", advice.all_skipped_warning(backlog.methods))
    return reporter.tally


def preview(experiment: Experiment) -> tuple[Backlog, Forecast]:
    """What a run would find to do. Nothing is written."""
    backlog, forecast = _backlog_and_forecast(experiment, plan(experiment), None)
    _warn_of_wait(experiment, backlog.to_compute, forecast)
    return backlog, forecast


def _in_order(
    experiment: Experiment, backlog: list[MethodCells], forecast: Forecast
) -> Iterator[Cell]:
    for is_added in (False, True):
        group = [method for method in backlog if method.contender.is_added == is_added]
        if experiment.jobs == 1 and not experiment.scheduler:  # no order is quicker than another
            yield from split_by_split(group)
        else:
            yield from one_after_another(forecast.longest_first(group))


def _warn_of_wait(experiment: Experiment, backlog: list[MethodCells], forecast: Forecast) -> None:
    if warning := advice.long_run_warning(backlog, forecast, experiment.jobs or cpu_count()):
        log.warning("%s", warning)


def _backlog_and_forecast(
    experiment: Experiment, blocks: list[Block], only: Container[str] | None
) -> tuple[Backlog, Forecast]:
    with open_cache_index(experiment.store, experiment.protocol) as index:
        backlog = find_backlog(blocks, index, Shard.parse(experiment.shard), only)
        seconds = index.mean_seconds() if backlog.to_compute else {}
    if finished := sum(method.finished for method in backlog.to_compute):
        log.info(
            "--importance needs the models of %d stored cells, so they are fitted again. Their "
            "scores stay.",
            finished,
        )
    return backlog, Forecast(backlog.methods, seconds)


def _skips(backlog: Backlog) -> Iterator[Finished]:
    cells = split_by_split(backlog.to_skip)
    while some := list(islice(cells, _SKIPS_AT_ONCE)):
        yield [(cell, Outcome("skipped", cell.skip_reason or "")) for cell in some]


class _Reporter:
    """Keeps the tally, and logs each method's complaint once."""

    def __init__(self, backlog: Backlog, forecast: Forecast) -> None:
        self.tally, self._forecast = Tally(backlog.keys, backlog.cached), forecast
        self._said: set[tuple[str, str]] = set()
        self._started = self._next_forecast = time.monotonic()
        for method in backlog.to_skip:
            if method.known_skips:
                self.tally.statuses["skipped"] += method.known_skips
                title = title_of(method.block.problem, method.contender)
                self._say(title, Outcome("skipped", method.skip_reason or ""))

    def count(self, cell: Cell, outcome: Outcome) -> None:
        self.tally.statuses[outcome.status] += 1
        self.tally.latest = cell.title
        self._say(cell.title, outcome)
        if not cell.skip_reason:
            self._forecast.record(cell, outcome)
            if (now := time.monotonic()) >= self._next_forecast:
                self.tally.seconds_left = self._forecast.seconds_left(now - self._started)
                self._next_forecast = now + 100 * (time.monotonic() - now)  # 1% of our time

    def _say(self, title: str, outcome: Outcome) -> None:
        if outcome.message and (title, outcome.message) not in self._said:
            self._said.add((title, outcome.message))
            verb = "" if outcome.status == "ok" else f" {outcome.status}"
            log.warning("%s%s: %s", title, verb, outcome.message)


def open_executor(experiment: Experiment, backlog: list[MethodCells], isolate: bool) -> Executor:
    """``jobs=1`` means this very process, unless there is a timeout or ``isolate`` is set."""
    if not backlog:
        return InProcessExecutor()
    if experiment.scheduler:
        if reason := missing_extra("cluster"):
            raise InputError(f"--scheduler is unavailable: {reason}")
        from cscbench.runner.cluster import ClusterExecutor  # this imports Dask

        if experiment.jobs:
            log.warning("--jobs has no effect with --scheduler: the cluster's threads decide.")
        return ClusterExecutor(experiment.scheduler, experiment.timeout)
    if experiment.jobs == 1 and not isolate and not experiment.timeout:
        return InProcessExecutor()
    jobs = experiment.jobs or default_jobs(backlog)
    return LocalExecutor(jobs, experiment.timeout, reuse=all(map(_is_built_in, backlog)))


def _is_built_in(method: MethodCells) -> bool:
    family = method.contender.family
    return not (
        isinstance(method.contender.entry, PluginEntry)
        or (family and family is not FAMILIES.get(family.name))
        or method.block.problem.is_function
    )
