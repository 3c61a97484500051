"""``run``, ``compare`` and ``export`` in Python: those commands, giving data frames."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from cscbench.analysis.caution import abstention_counts
from cscbench.analysis.comparison import BEST, check_baseline, compare_cells
from cscbench.analysis.confusions import Confusion, count_confusions, with_class_scores
from cscbench.analysis.metrics import RECALL, needs_predictions
from cscbench.analysis.paired import DEFAULT_TEST, check_test
from cscbench.analysis.protocols import PERIODS, with_protocol_columns
from cscbench.analysis.ranking import Ranking, rankings
from cscbench.analysis.relative import relative_costs
from cscbench.analysis.row_scores import on_one_test_set, row_scores
from cscbench.analysis.scarcity import rare_class_warnings
from cscbench.analysis.segments import COLUMNS as SEGMENT_COLUMNS
from cscbench.analysis.segments import segment_table
from cscbench.analysis.selection import select
from cscbench.analysis.tradeoffs import cheapest_within
from cscbench.analysis.tunings import under_protocol
from cscbench.errors import InputError, unknown_name
from cscbench.frames import as_pandas
from cscbench.inputs import noting_inputs
from cscbench.option_types import as_list, takes
from cscbench.options import DEFAULT_STORE, RUN
from cscbench.store.migrations import missing_label_scores, with_tags
from cscbench.store.outputs import Outputs
from cscbench.store.reading import (
    as_exported,
    has_segment_columns,
    open_results,
    read_matrices,
    read_predictions,
    read_splits,
)
from cscbench.store.runs import keys_of_last_run, with_imported

log = logging.getLogger("cscbench")


@takes(RUN)
@noting_inputs()
def run(experiment: str | Path | None = None, **options: Any) -> pd.DataFrame:
    """Compute the experiment's missing cells, and return all its cells, one to a row.

    ``experiment`` is an experiment file. The options are the flags of ``cscbench run``, with
    underscores for dashes, and override the file's::

        cscbench.run(algo=["csovo", "osr"], cost="random", data="glass", repeats=10)

    ``tune=False`` and ``baselines=False`` stand for ``--no-tune`` and ``--no-baselines``, and
    ``param`` and ``grid`` are dictionaries. A failed cell raises nothing: see its ``status``.

    ``data`` may be a data frame or a dictionary of them, ``cost`` a matrix, and ``algo`` and
    ``learner`` estimators.
    """
    # Imported here, so that comparing results loads no learner.
    from cscbench.experiment.experiment_file import load_experiment
    from cscbench.runner.running import run_experiment

    planned = load_experiment(experiment, options)
    return read_cells(planned.store, run_experiment(planned).keys)


def compare(
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    *,
    baseline: str | None = None,
    metric: str | None = None,
    test: str = DEFAULT_TEST,
    alpha: float = 0.05,
    ours: str | None = None,
    **filters: Any,
) -> pd.DataFrame:
    """One row per data set and method, from a store or from a frame that ``run`` returned.

    The baseline defaults to each method's twin. The metric defaults to the cost or, under a
    standard multilabel criterion, to that criterion. ``ours`` tests one method against all others,
    with markers from its side. The filters are ``data``, ``algo``, ``only``, ``cost``, ``learner``
    and ``protocol``; and ``study``, an experiment file, or ``last=True``.
    """
    cells = chosen_cells(store, baseline or ours, metric, **filters)
    return compare_cells(cells, baseline, metric, test, alpha, ours)


def rank(
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    *,
    metric: str | None = None,
    test: str = DEFAULT_TEST,
    alpha: float = 0.05,
    **filters: Any,
) -> list[Ranking]:
    """The methods' ranks across data sets, with their tests: one for each cost and protocol."""
    return rankings(chosen_cells(store, None, metric, **filters), metric, test, alpha)


def cheapest(
    store: str | Path | pd.DataFrame = DEFAULT_STORE, *, max_error: float, **filters: Any
) -> pd.DataFrame:
    """For each data set, the cheapest method whose mean error is at most ``max_error``."""
    return cheapest_within(chosen_cells(store, **filters), max_error)


def segments(
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    by: str | Sequence[str] | None = None,
    *,
    baseline: str | None = None,
    alpha: float = 0.05,
    **filters: Any,
) -> pd.DataFrame:
    """The cost, the actions and the class shares in each segment, with intervals.

    ``by`` names columns that ``run`` or ``score`` was given as ``by``, or ``period`` for a
    backtest. The default is all of them. The filters are those of ``compare``.

    A row has one ``measure`` of one segment: ``cost``, its ``difference`` from the baseline's, or
    the share of an ``action`` or a ``class``. ``name`` is the unit, baseline, action or class.
    """
    check_test(DEFAULT_TEST, alpha)
    cells = chosen_cells(store, baseline, **filters)
    check_baseline(baseline, cells)
    if not by and not _may_have_segments(cells):
        return pd.DataFrame(columns=SEGMENT_COLUMNS)
    with open_beside(cells) as (stored, outputs):
        added = cells.filter(["key", "warning", "row_scores"])
        stored = added.drop_duplicates("key").merge(stored)
        return segment_table(stored, outputs, as_list(by or ()), baseline, alpha)


def _may_have_segments(cells: pd.DataFrame) -> bool:
    """Most stores have none, and need not be read a second time."""
    if cells.empty or (store := store_of(cells)) is None:
        return False
    return bool((cells["split_kind"] == PERIODS).any()) or has_segment_columns(store)


def chosen_cells(
    store: str | Path | pd.DataFrame,
    baseline: str | None = None,
    metric: str | None = None,
    study: str | Path | None = None,
    last: bool = False,
    **filters: Any,
) -> pd.DataFrame:
    """The cells that the filters keep, with the baselines that a table needs beside them."""
    store = as_pandas(store)
    if not isinstance(store, pd.DataFrame) and Path(store).suffix.lower() == ".csv":
        from cscbench.reproduce.folder import read_score_file  # slow to import

        store = read_score_file(Path(store).expanduser())
    if not isinstance(store, pd.DataFrame):
        cells = read_cells(store, _keys_of_study(store, study, last), in_order=True)
    elif study or last:
        raise InputError("study= and last= choose from a store. Give its path, and not a frame.")
    else:
        cells = with_tags(store)
    cells = under_protocol(with_protocol_columns(cells), filters.pop("protocol", None))
    if any(filters.values()):
        named = [] if baseline in (None, BEST) else [str(baseline)]
        cells = select(cells, **filters, with_baselines=named)
    if needs_predictions(metric) and not any(name.startswith(RECALL) for name in cells.columns):
        cells = with_class_scores(cells, read_confusions(cells))
    return _with_row_scores(cells)


def _with_row_scores(cells: pd.DataFrame) -> pd.DataFrame:
    if "row_scores" in cells or store_of(cells) is None or "split_kind" not in cells:
        return cells
    if (tested := on_one_test_set(cells)).empty:
        return cells
    with open_beside(tested) as (stored, outputs):
        stored = stored[stored["has_predictions"]]  # copied scores have none
        found = {cell.key: row_scores(cell, outputs) for cell in stored.itertuples()}
    return cells.assign(row_scores=[found.get(key) for key in cells["key"]])


def _keys_of_study(store: str | Path, study: str | Path | None, last: bool) -> list[str] | None:
    if study and last:
        raise InputError("an experiment file and --last each choose a study. Keep one.")
    if not study:
        return with_imported(store, keys_of_last_run(store)) if last else None
    from cscbench.experiment.experiment_file import load_experiment
    from cscbench.experiment.lineup import check_installed
    from cscbench.experiment.plan import cells_of, plan

    level = log.level
    log.setLevel(logging.ERROR)  # the run has said all this about the data
    try:
        experiment = load_experiment(study, {})
        check_installed(experiment)  # or a method's keys could differ, and its cells go missing
        planned = [cell.key for cell in cells_of(plan(experiment, is_run=False))]
    finally:
        log.setLevel(level)
    keys = with_imported(store, planned)
    if not keys:
        raise InputError(
            f"{store} has no cell of {study}, as it is now. Run `cscbench run {study}`."
        )
    if lacking := len(set(planned) - set(keys)):
        log.warning("%s lacks %d of the %d cells of %s.", store, lacking, len(planned), study)
    return keys


def export(store: str | Path = DEFAULT_STORE, what: str = "cells") -> pd.DataFrame:
    """A store's ``cells``, ``predictions``, ``splits`` or cost ``matrices``."""
    readers: dict[str, Callable[[str | Path], pd.DataFrame]] = {
        "cells": read_cells,
        "predictions": read_predictions,
        "splits": read_splits,
        "matrices": read_matrices,
    }
    if what not in readers:
        raise unknown_name("export", what, readers)
    return readers[what](store)


def read_cells(
    store: str | Path, keys: Collection[str] | None = None, in_order: bool = False
) -> pd.DataFrame:
    """One row per cell: all of them, or those with the given keys, perhaps in their order."""
    with open_results(store, keys) as (cells, outputs):
        if in_order and keys:
            places = {key: place for place, key in enumerate(keys)}
            cells = cells.sort_values("key", key=lambda own: own.map(places), ignore_index=True)
        cells["warning"] = rare_class_warnings(cells, outputs)
        counts, rescored = abstention_counts(cells, outputs), missing_label_scores(cells, outputs)
        more = {key: rescored.get(key, {}) | counts.get(key, {}) for key in counts | rescored}
        exported = as_exported(cells, more)
        relative = relative_costs(cells, outputs)
    exported = exported.rename(columns={name: f"own_{name}" for name in relative}).join(relative)
    exported.attrs["store"] = str(Path(store).expanduser().resolve())
    return exported


def store_of(results: str | Path | pd.DataFrame) -> str | Path | None:
    """A frame of cells remembers its store, which also holds their predictions."""
    results = as_pandas(results)
    if not isinstance(results, pd.DataFrame):
        return results
    store = results.attrs.get("store")
    return store if store and Path(store).is_file() else None


def read_confusions(results: str | Path | pd.DataFrame) -> list[Confusion]:
    if store_of(results) is None:
        return []
    with open_beside(results) as (cells, outputs):
        return count_confusions(cells, outputs)


@contextmanager
def open_beside(results: str | Path | pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Outputs]]:
    """As ``open_results``, for just these cells."""
    if (store := store_of(results)) is None:
        raise InputError("this needs the store that the frame came from. Give that store's path.")
    with open_results(store) as (cells, outputs):
        if isinstance(results, pd.DataFrame):
            # Under the frame's own names: later runs may have given those to other cells.
            names = ["dataset", "cost", "protocol", "variant", "label"]
            cells = cells.drop(columns=names).merge(results[["key", *names]].drop_duplicates("key"))
        yield with_protocol_columns(cells), outputs
