"""The one rule for ranks: which methods and data sets get one, and by which scores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cscbench.analysis.caution import LABEL_METRICS
from cscbench.analysis.metrics import column_of, higher_is_better
from cscbench.analysis.naming import Key
from cscbench.analysis.ranks import ranks_of
from cscbench.analysis.scored import comparable
from cscbench.analysis.series import Series
from cscbench.arrays import Floats

Finished = dict[str, dict[Key, Series]]  # by data set


@dataclass(frozen=True)
class RankedTable:
    """Arrays are data sets by methods, in the order of ``finished``."""

    blocks: Sequence[Sequence[Series]]  # with those that are left out
    finished: Finished
    metric: str

    @property
    def keys(self) -> list[Key]:
        return list(next(iter(self.finished.values())))

    @cached_property
    def means(self) -> Floats:
        """Over the splits that all the methods share."""
        return np.array([_means(row, self.metric) for row in self.finished.values()])

    @property
    def losses(self) -> Floats:
        return -self.means if higher_is_better(self.metric) else self.means

    @cached_property
    def ranks(self) -> Floats:
        return ranks_of(self.losses)


def ranked_tables(scored: Iterable[tuple[list[Series], str]]) -> Iterator[RankedTable]:
    """One for each cost and protocol under which two methods finished the same two data sets."""
    tables: dict[tuple[str, str, str, bool], list[list[Series]]] = {}
    for block, metric in scored:
        if block[0]["data_tag"]:
            continue
        for part in comparable([series for series in block if not series.tag], metric):
            of_orders = metric in LABEL_METRICS and part[0].predicts == "order"
            key = part[0]["cost"], part[0]["protocol"], metric, of_orders
            tables.setdefault(key, []).append(part)
    for (_, _, metric, _), blocks in tables.items():
        if finished := _largest_complete_table(blocks):
            yield RankedTable(blocks, finished, metric)


def _largest_complete_table(blocks: Sequence[Sequence[Series]]) -> Finished:
    """Ranks need every method on every data set, so what has holes or failures is left out."""
    finished = {
        block[0]["dataset"]: {s.key: s for s in block if s.count("ok") and not s.count("failed")}
        for block in blocks
    }
    methods = list(dict.fromkeys(key for row in finished.values() for key in row))
    covered = {key: [name for name, row in finished.items() if key in row] for key in methods}
    common = [name for name, row in finished.items() if len(row) == len(methods)]
    best: Finished = {}
    most = 0, 0
    for datasets in dict.fromkeys(map(tuple, [common, *covered.values()])):
        keys = [key for key in methods if set(datasets) <= set(covered[key])]
        table = {name: {key: finished[name][key] for key in keys} for name in datasets}
        table = {name: row for name, row in table.items() if row and shared_splits(row)}
        size = len(keys) * len(table), len(table)
        if min(len(keys), len(table)) > 1 and size > most:
            best, most = table, size
    return best


def shared_splits(row: dict[Key, Series]) -> set[str]:
    return set.intersection(*(set(series.finished("split_key")) for series in row.values()))


def _means(row: dict[Key, Series], metric: str) -> list[float]:
    shared, column = shared_splits(row), column_of(metric)
    return [
        series.finished(column)[[key in shared for key in series.finished("split_key")]].mean()
        for series in row.values()
    ]
