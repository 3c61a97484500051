"""The one comparison of two methods. Markers, findings, tallies and claims all read it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cscbench.analysis import paired
from cscbench.analysis.metrics import OF_COST, column_of, higher_is_better
from cscbench.analysis.protocols import ONE_TEST_SET, PERIODS
from cscbench.analysis.relative import per_unit_of_cost
from cscbench.analysis.scored import comparable
from cscbench.analysis.series import Series
from cscbench.arrays import Floats, Ints

BETTER, LEVEL, WORSE = "○", "≈", "×"


@dataclass(frozen=True)
class Verdict:
    """A method against a baseline, on the splits that both finished. Its names are compare's."""

    n_paired: int = 0
    baseline_mean: float = math.nan
    diff: float = math.nan
    low: float = math.nan  # the interval of diff, at the level 1 - alpha
    high: float = math.nan
    p: float = math.nan
    p_corrected: float = math.nan
    marker: str | None = None
    paired_over: str | None = None  # splits, periods, rows, groups or blocks
    untested: str = ""  # why there is no marker


class _Untestable(Exception):
    pass


def verdict(series: Series, other: Series, metric: str, test: str, alpha: float) -> Verdict:
    if len(comparable([series, other], metric)) > 1:
        return Verdict(untested="an order is not tested against a vector")
    pair = _pair(series, other, metric)
    if not len(pair.mine):
        return Verdict(untested="the two share no split")
    found = Verdict(len(pair.mine), pair.baseline.mean(), pair.gaps.mean())

    try:
        over, estimate = pair.corrected()
        found = replace(found, p_corrected=estimate.significance.p)
    except _Untestable as reason:
        if test == paired.DEFAULT_TEST:
            return replace(found, untested=str(reason))
    if test != paired.DEFAULT_TEST:
        try:
            over, estimate = "splits", paired.over_splits(pair.varying_gaps())
        except _Untestable as reason:
            return replace(found, untested=str(reason))

    if test == "wilcoxon":
        p, sign = paired.wilcoxon(pair.gaps)
    else:
        (p, sign), (low, high) = estimate.significance, estimate.interval(alpha)
        found = replace(found, low=low, high=high)
    return replace(found, p=p, marker=marker_of(p, sign, metric, alpha), paired_over=over)


def estimate_of(series: Series, other: Series) -> paired.Estimate | None:
    """The difference in cost behind the default verdict, if they have a split and a test."""
    pair = _pair(series, other, "cost")
    try:
        return pair.corrected()[1] if len(pair.mine) else None
    except _Untestable:
        return None


def _pair(series: Series, other: Series, metric: str) -> "_Pair":
    column = column_of(metric)
    mine, theirs = series.shared_with(other, column)
    scores, baseline = series.columns[column][mine], other.columns[column][theirs]
    return _Pair(series, other, metric, mine, theirs, scores, baseline)


def over_own_splits(series: Series, places: Ints, values: Floats) -> paired.Estimate:
    """The mean of a value for each of these cells, which test different rows."""
    if series["split_kind"] == PERIODS:
        return paired.over_periods(values)
    sizes = series.columns
    test_to_train = sizes["n_test"][places].mean() / sizes["n_train"][places].mean()
    if series["is_grouped"]:
        test_to_train *= paired.OVERLAP_OF_GROUPS
    return paired.over_splits(values, test_to_train)


def marker_of(p: float, sign: int, metric: str, alpha: float) -> str:
    if p >= alpha:
        return LEVEL
    return BETTER if (sign > 0) == higher_is_better(metric) else WORSE


@dataclass(frozen=True)
class _Pair:
    series: Series
    other: Series
    metric: str
    mine: Ints  # the places of the shared splits
    theirs: Ints
    scores: Floats
    baseline: Floats

    @cached_property
    def gaps(self) -> Floats:
        return paired.with_ties_restored(self.scores, self.baseline)

    def varying_gaps(self) -> Floats:
        # Repeats that all gave the same two scores are one observation.
        gaps, is_fixed = self.gaps, np.ptp(self.scores) == np.ptp(self.baseline) == 0
        if len(gaps) < 2 or (is_fixed and gaps.any()):
            raise _Untestable("a test needs two or more shared splits, on which the scores vary")
        return gaps

    def corrected(self) -> tuple[str, paired.Estimate]:
        """The test that suits how the rows were split, and what its observations are."""
        kind = self.series["split_kind"]
        # Splits that test the same few rows again and again agree, and prove nothing.
        if self.metric in OF_COST and (scarcity := self.series["warning"]):
            raise _Untestable(scarcity[0].lower() + scarcity[1:])
        if kind == ONE_TEST_SET:
            return self._over_rows()
        if kind == PERIODS and len(self.mine) < paired.FEWEST_PERIODS:
            raise _Untestable(f"too few periods for a verdict, which needs {paired.FEWEST_PERIODS}")
        estimate = over_own_splits(self.series, self.mine, self.varying_gaps())
        return "periods" if kind == PERIODS else "splits", estimate

    def _over_rows(self) -> tuple[str, paired.Estimate]:
        name = "cost" if self.metric in OF_COST else self.metric
        sides = []
        for one, places in ((self.series, self.mine), (self.other, self.theirs)):
            rows = list(one.columns["row_scores"][places]) if "row_scores" in one.columns else []
            if not rows or not all(rows):
                raise _Untestable(
                    "one test set is tested over its rows, which a CSV file or a copied score lacks"
                )
            if name not in rows[0].values:
                raise _Untestable(f"one test set is tested over its rows, and a row has no {name}")
            sides.append(np.array([own.values[name] for own in rows]))
        if (groups := rows[0].groups) is None:
            raise _Untestable("the store lacks the groups. Repeat the run, which trains nothing")
        if (count := len(np.unique(groups))) < 2:
            raise _Untestable("a test needs two or more test rows, of different groups")
        gaps = paired.differences(sides[0], sides[1])
        if name != self.metric:
            gaps = gaps * per_unit_of_cost(self.metric, self.series.columns)[self.mine, None]
        return rows[0].unit if count == len(groups) else "groups", paired.over_rows(gaps, groups)
