"""The cost, the actions and the class shares in each segment of the rows, or in each period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis import paired
from cscbench.analysis.comparison import baselines_of
from cscbench.analysis.intervals import Interval, Measured, Sample
from cscbench.analysis.naming import method_names
from cscbench.analysis.protocols import PERIODS
from cscbench.analysis.segmenting import Segments, periods_of, segments_of
from cscbench.analysis.series import BLOCK, Series, blocks, current, fully_run
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE, verdict
from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.criteria import NAMED
from cscbench.errors import InputError, listed
from cscbench.experiment import WITHHELD
from cscbench.store.outputs import BY, TIME, Outputs

PERIOD = "period"  # in place of a column's name
COST, DIFFERENCE, ACTION, CLASS = "cost", "difference", "action", "class"  # the measures
COLUMNS = ["dataset", "cost", "protocol", "by", "segment", "rows", "share", "method", "measure"]
COLUMNS += ["name", "value", "low", "high", "marker", "algo", "learner", "variant", "alpha"]
COLUMNS += ["is_period"]


def segment_table(
    cells: pd.DataFrame,
    outputs: Outputs,
    by: Sequence[str] = (),
    baseline: str | None = None,
    alpha: float = 0.05,
) -> pd.DataFrame:
    """A row for each segment, method and measure. ``cells`` is the store's own frame.

    Without ``by``, it is for the periods of each backtest and for every stored column.
    """
    cells = current(cells[cells["has_predictions"]])
    rows, known = [], dict[str, None]()
    for _, own in cells.groupby(BLOCK, sort=False):
        first = own.iloc[0]
        columns = outputs.segment_columns(first["dataset_id"], BY)
        if not columns and first["split_kind"] != PERIODS:
            continue
        [block] = blocks(own)
        table = _Block(block, outputs, baseline, alpha)
        for name, segments, is_period in table.segmentations(columns):
            known[name] = None
            if name in by or not by:
                place = {column: first[column] for column in BLOCK}
                place |= {"by": name, "alpha": alpha, "is_period": is_period}
                rows += [place | row for row in table.rows(segments, is_period)]
    if lacking := [name for name in by if name not in known]:
        stored = f" They have {listed(known)}." if known else ""
        raise InputError(
            f"these results have no segments by {lacking[0]!r}.{stored} Repeat the run with "
            f"--by {lacking[0]}, which trains nothing."
        )
    frame, names = pd.DataFrame(rows, columns=COLUMNS), method_names(cells)
    keys = zip(frame["algo"], frame["learner"], frame["variant"], strict=True)
    frame["method"] = [names.get(key) for key in keys]
    is_pair = frame["measure"] == DIFFERENCE
    frame.loc[is_pair, "name"] = frame.loc[is_pair, "name"].map(names.get)
    return frame


@dataclass(frozen=True, eq=False)
class _Tests:
    """Some cells of one method. Each array has an entry for each test of a row."""

    series: Series
    cells: Ints  # positions in the series, in the order of the splits
    outputs: Outputs

    def _each(self, name: str) -> Array:
        return self.series.columns[name][self.cells]

    @cached_property
    def _by_cell(self) -> list[Ints]:
        return [self.outputs.test_rows(split) for split in self._each("split_id")]

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate(self._by_cell)

    @cached_property
    def places(self) -> Ints:
        return np.repeat(self.cells, list(map(len, self._by_cell)))

    @cached_property
    def _found(self) -> list[Array]:
        cells = zip(self._each("key"), self._each("draw_id"), self._by_cell, strict=True)
        return [np.concatenate(each) for each in zip(*(self._of(*c) for c in cells), strict=True)]

    def _of(self, key: str, draw: str, rows: Ints) -> tuple[Array, ...]:
        (choices, paid), sizes = self.outputs.predictions(key), np.ones(len(rows))
        dataset = self.series["dataset_id"]
        if self.series["task"] == "multilabel" or "function" in self.outputs.cost_definition(draw):
            possible = np.tile([paid.min(), paid.max()], (len(rows), 1))
        else:
            objective = self.outputs.objective(dataset, draw)
            possible = _possible_costs(objective, rows, choices)
            sizes = sizes if (given := objective.sizes(rows)) is None else given
        ends = np.minimum(possible.min(axis=1), paid), np.maximum(possible.max(axis=1), paid)
        # Every split weighs the same, so that the segments add up to the table's mean.
        each = np.where(sizes > 0, sizes, 1)
        return choices, sizes / len(rows), paid / each, ends[0] / each, ends[1] / each

    @property
    def choices(self) -> Array:
        return self._found[0]

    @property
    def weights(self) -> Floats:
        return self._found[1]

    @property
    def costs(self) -> Measured:
        return Measured(*self._found[2:])

    def less(self, other: "_Tests") -> Measured:
        mine, theirs = self.costs, other.costs
        differ = (self.choices != other.choices).reshape(len(self.rows), -1).any(axis=1)
        gaps = paired.differences(mine.values, theirs.values)
        ends = mine.lowest - theirs.highest, mine.highest - theirs.lowest
        return Measured(gaps, *(np.where(differ, end, gaps) for end in ends))


def _possible_costs(objective: Any, rows: Ints, choices: Ints) -> Floats:
    """What each decision would cost under each class. Cost columns show only each action's."""
    if (matrices := objective.matrices(rows)) is None:
        return objective.action_costs(rows)
    each = np.broadcast_to(matrices, (len(rows), *matrices.shape[-2:]))
    return each[np.arange(len(rows)), :, choices] * objective.weights(rows)[:, None]


def _shares(happened: Array) -> Measured:
    return Measured(1.0 * happened, np.zeros(len(happened)), np.ones(len(happened)))


class _Block:
    """One data set under one cost and protocol."""

    def __init__(
        self, block: list[Series], outputs: Outputs, baseline: str | None, alpha: float
    ) -> None:
        self._block, self._outputs, self._alpha = block, outputs, alpha
        self._baselines = baselines_of(block, baseline, "cost")
        self._first = fully_run(block)[0]
        self._all = self._tests(self._first)
        dataset = self._first["dataset_id"]
        self._data, self._groups = outputs.data(dataset), outputs.groups(dataset)
        if self._groups is None and not self._first["is_grouped"]:
            self._groups = np.arange(len(self._data.truth))

    def segmentations(
        self, columns: list[tuple[Any, Floats]]
    ) -> Iterator[tuple[str, Segments, bool]]:
        """Each with its name, and whether it is the periods."""
        first, outputs = self._first, self._outputs
        if first["split_kind"] == PERIODS:
            splits = {
                int(index): split
                for series in self._block
                for index, split in zip(*map(series.finished, ("split", "split_id")), strict=True)
            }
            periods = {index: outputs.test_rows(splits[index]) for index in sorted(splits)}
            try:
                past = outputs.training_rows(first["dataset_id"], splits[min(splits)])
            except InputError:  # an old store of an unfinished run
                past = np.empty(0, int)
            timeline = next(iter(outputs.segment_columns(first["dataset_id"], TIME)), None)
            is_taken = any(column.name == PERIOD for column, _ in columns)
            name = f"backtest {PERIOD}" if is_taken else PERIOD
            yield name, periods_of(past, periods, timeline, len(self._data.truth)), True
        tested = [outputs.test_rows(one) for s in self._block for one in s.finished("split_id")]
        is_tested = np.zeros(len(self._data.truth), bool)
        for rows in tested:
            is_tested[rows] = True
        for column, fields in columns:
            yield column.name, segments_of(column, fields, np.flatnonzero(is_tested)), False

    def rows(self, segments: Segments, is_period: bool) -> Iterator[dict[str, Any]]:
        yield from self._classes(segments, is_period)
        if getattr(NAMED.get(self._first["headline"]), "is_pooled", False):
            return  # macro and micro F1 are no means over rows
        for series, other in zip(self._block, self._baselines, strict=True):
            method = dict(zip(("algo", "learner", "variant"), series.key, strict=True))
            yield from (method | row for row in self._method(series, segments))
            if other is not None:
                yield from (method | row for row in self._gaps(series, other, segments, is_period))

    def _tests(self, series: Series, cells: Ints | None = None) -> _Tests:
        if cells is None:
            cells = np.argsort(series.columns["split"], kind="stable")
        return _Tests(series, cells, self._outputs)

    def _classes(self, segments: Segments, is_period: bool) -> Iterator[dict[str, Any]]:
        tests, (classes, truth, *_) = self._all, self._data
        parts = list(self._parts(tests, segments))
        rows = tests.rows
        if is_period and len(past := np.flatnonzero(segments.codes == 0)):
            groups = None if self._groups is None else self._groups[past]
            sample = Sample(self._first, 0 * past, past, groups, np.ones(len(past)))
            about = {"segment": segments.names[0], "rows": len(past)}
            parts.insert(0, (about, len(rows) + np.arange(len(past)), sample))
            rows = np.append(rows, past)
        for about, own, sample in parts:
            for k, name in enumerate(classes):
                has = truth[rows[own]] == k if truth.ndim == 1 else truth[rows[own], k]
                if not np.isnan(has).any():
                    yield about | _row(CLASS, name, sample.interval(_shares(has), self._alpha))

    def _method(self, series: Series, segments: Segments) -> Iterator[dict[str, Any]]:
        tests, alpha, actions = self._tests(series), self._alpha, list[str]()
        definition = self._outputs.cost_definition(series["draw_id"])
        unit = definition.get("unit", "")
        if criterion := NAMED.get(series["headline"]):
            unit = f"1 - {criterion.name}" if criterion.is_score else criterion.name
        # Where a decision withheld outcomes, the stored rows lack those that got it.
        is_selected = WITHHELD in self._outputs.details(series["key"])
        if series["task"] == "multiclass" and not is_selected:
            actions = definition.get("actions", self._data.classes)
        for about, own, sample in self._parts(tests, segments):
            costs = Measured(*(array[own] for array in tests.costs))
            yield about | _row(COST, unit, sample.interval(costs, alpha))
            for k, action in enumerate(actions):
                taken = _shares(tests.choices[own] == k)
                yield about | _row(ACTION, action, sample.interval(taken, alpha))

    def _gaps(
        self, series: Series, other: Series, segments: Segments, is_period: bool
    ) -> Iterator[dict[str, Any]]:
        mine, theirs = series.shared_with(other, "test_cost")
        if not len(mine):
            return
        whole = verdict(series, other, "cost", paired.DEFAULT_TEST, self._alpha)
        # A part has no marker where the whole has none. But a period speaks only for itself.
        is_testable = not series["warning"] if is_period else whole.marker is not None
        tests = self._tests(series, mine)
        gaps, parts = tests.less(self._tests(other, theirs)), list(self._parts(tests, segments))
        for about, own, sample in parts:
            if len(parts) == 1:
                found, marker = Interval(whole.diff, whole.low, whole.high), whole.marker
            else:
                measured = Measured(*(array[own] for array in gaps))
                found = sample.interval(measured, self._alpha, is_difference=True)
                marker = _marker(found) if is_testable else None
            yield about | _row(DIFFERENCE, other.key, found, marker)

    def _parts(
        self, tests: _Tests, segments: Segments
    ) -> Iterator[tuple[dict[str, Any], Ints, Sample]]:
        codes = segments.codes[tests.rows]
        for code, name in enumerate(segments.names):
            if len(own := np.flatnonzero((codes == code) & (tests.weights > 0))):
                rows, weights = tests.rows[own], tests.weights[own]
                groups = None if self._groups is None else self._groups[rows]
                sample = Sample(tests.series, tests.places[own], rows, groups, weights)
                share = weights.sum() / tests.weights.sum()
                yield {"segment": name, "rows": sample.n_rows, "share": share}, own, sample


def _marker(difference: Interval) -> str | None:
    if np.isnan(difference.low):
        return None
    if difference.high < 0:
        return BETTER
    return WORSE if difference.low > 0 else LEVEL


def _row(measure: str, name: Any, found: Interval, marker: str | None = None) -> dict[str, Any]:
    numbers = dict(zip(("value", "low", "high"), found, strict=True))
    return {"measure": measure, "name": name, "marker": marker} | numbers
