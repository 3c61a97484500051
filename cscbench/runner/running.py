"""Run what is missing of an experiment, and store each cell as it finishes."""

import logging
from collections.abc import Callable, Container, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cscbench.errors import InputError
from cscbench.experiment.cell import Cell, Outcome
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
    split_by_split,
)
from cscbench.runner.executor import Executor, Finished, InProcessExecutor, LocalExecutor, execute
from cscbench.runner.forecast import Forecast
from cscbench.runner.memory import default_jobs, has_room_for
from cscbench.runner.sampling import SECONDS_TO_GIVE_UP, sampled_cell
from cscbench.runner.watch import Tally, Watch
from cscbench.store.cache_index import open_cache_index
from cscbench.store.database import open_store
from cscbench.store.writing import StoreWriter

log = logging.getLogger("cscbench")

_SKIPS_AT_ONCE = 100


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
    methods = backlog.to_compute
    workers = _workers(experiment, methods)
    watch = Watch(backlog, forecast, workers, on_progress)
    may_sample = bool(methods) and has_room_for((workers or 0) + 1, methods)
    with (
        closing(open_executor(experiment, methods, workers, isolate)) as executor,
        open_store(experiment.store, writing=True) as connection,
    ):
        store = StoreWriter(connection, experiment, blocks)
        cells = _in_order(methods, forecast, one_at_a_time=workers == 1)
        with watch.over(executor, may_sample):
            for batches in (_skips(backlog), execute(cells, executor)):
                for finished in filter(None, batches):
                    store.save(finished)
                    for cell, outcome in finished:
                        watch.count(cell, outcome)
    if 0 < watch.tally.statuses["skipped"] == len(backlog.keys):
        log.warning("%s", advice.all_skipped_warning(backlog.methods))
    return watch.tally


class Preview(NamedTuple):
    backlog: Backlog
    forecast: Forecast
    workers: int | None  # None on a cluster


def preview(experiment: Experiment) -> Preview:
    """What a run would find to do. Nothing is written."""
    backlog, forecast = _backlog_and_forecast(experiment, plan(experiment), None)
    return Preview(backlog, forecast, _workers(experiment, backlog.to_compute))


def time_by_samples(
    experiment: Experiment, found: Preview, isolate: bool = False
) -> Iterator[tuple[MethodCells, Outcome]]:
    """Give the forecast the times that the store lacks. It is all done on this machine."""
    untimed = [m for m in found.backlog.to_compute if not found.forecast.has_time(m)]
    timeout = None if _is_in_process(experiment, isolate) else SECONDS_TO_GIVE_UP
    local = replace(experiment, scheduler=None, timeout=timeout)
    methods = {(method.block.problem, method.contender): method for method in untimed}
    with closing(open_executor(local, untimed, found.workers or 1, isolate)) as executor:
        for finished in execute(map(sampled_cell, untimed), executor):
            for cell, outcome in finished:
                found.forecast.record_samples(cell, outcome)
                yield methods[cell.trial.problem, cell.contender], outcome


def _workers(experiment: Experiment, backlog: list[MethodCells]) -> int | None:
    if experiment.scheduler:
        return None
    n_cells = sum(len(method.missing) for method in backlog)
    return min(experiment.jobs or default_jobs(backlog), n_cells) if backlog else 1


def _in_order(
    backlog: list[MethodCells], forecast: Forecast, one_at_a_time: bool
) -> Iterator[Cell]:
    """First a cell of each method that has no time yet, which gives it one. Baselines go last."""
    firsts, rests = [], []
    for method in backlog if one_at_a_time else sorted(backlog, key=_size, reverse=True):
        count = 0 if forecast.has_time(method) else 1
        firsts.append(replace(method, missing=method.missing[:count]))
        rests.append(replace(method, missing=method.missing[count:]))
    for is_added in (False, True):
        yield from split_by_split([m for m in firsts if m.contender.is_added == is_added])
    for is_added in (False, True):
        group = [m for m in rests if m.contender.is_added == is_added and m.missing]
        if one_at_a_time:  # no order is quicker than another
            yield from split_by_split(group)
            continue
        while group:  # the longest first, and a method whose first cell still runs may be that
            longest = max(group, key=lambda m: (not forecast.has_time(m), forecast.cell(m).seconds))
            group.remove(longest)
            yield from split_by_split([longest])


def _size(method: MethodCells) -> int:
    data = method.block.problem.dataset
    return len(data) * len(data.columns) * len(data.classes)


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
    return backlog, Forecast(backlog.to_compute, seconds, experiment.timeout)


def _skips(backlog: Backlog) -> Iterator[Finished]:
    cells = split_by_split(backlog.to_skip)
    while some := list(islice(cells, _SKIPS_AT_ONCE)):
        yield [(cell, Outcome("skipped", cell.skip_reason or "")) for cell in some]


def open_executor(
    experiment: Experiment, backlog: list[MethodCells], workers: int | None, isolate: bool
) -> Executor:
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
    if any(method.contender.learner == "svm" for method in backlog):
        svm.compile_once()
    if _is_in_process(experiment, isolate):
        return InProcessExecutor()
    return LocalExecutor(workers or 1, experiment.timeout, reuse=all(map(_is_built_in, backlog)))


def _is_in_process(experiment: Experiment, isolate: bool) -> bool:
    return experiment.jobs == 1 and not isolate and not experiment.timeout


def _is_built_in(method: MethodCells) -> bool:
    family = method.contender.family
    return not (
        isinstance(method.contender.entry, PluginEntry)
        or (family and family is not FAMILIES.get(family.name))
        or method.block.problem.is_function
    )
