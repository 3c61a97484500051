"""The interval of a mean over some of the tested rows, such as those of one segment.

A row that many splits test is one row, and a group is one observation. A part of the rows is often
too small for the t distribution: a rare, dear outcome may not have happened in it at all. So each
end allows for one more case, as far out on its side as the stakes of these rows go. That is the
Bayesian bootstrap with one point added (Gaffke 2005), taken here from its first three moments. For
a share, it is Clopper and Pearson's interval.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from cscbench.analysis import paired
from cscbench.analysis.protocols import ONE_TEST_SET, RESAMPLED
from cscbench.analysis.series import Series
from cscbench.analysis.verdict import over_own_splits
from cscbench.arrays import Floats, Ints

FEWEST_UNITS = 10  # different rows, or groups
_LEAST_SKEW = 1e-3


class Measured(NamedTuple):
    """For each test of a row: its value, and the range that other outcomes would have given."""

    values: Floats
    lowest: Floats
    highest: Floats


class Interval(NamedTuple):
    mean: float
    low: float = math.nan
    high: float = math.nan


class Sample:
    """Some tests of rows by the cells of ``series``. Each array has an entry for each test.

    ``places`` are the cells' positions in the series, in the order of their splits. ``groups`` is
    None if they are not known.
    """

    def __init__(
        self, series: Series, places: Ints, rows: Ints, groups: Ints | None, weights: Floats
    ) -> None:
        self._series, self._weights = series, weights / weights.sum()
        _, first, self._rows = np.unique(rows, return_index=True, return_inverse=True)
        starts = np.flatnonzero(np.diff(places, prepend=-1))
        self._places = places[starts]
        self._splits = np.searchsorted(starts, np.arange(len(places)), "right") - 1
        self._row_weights = np.bincount(self._rows, self._weights)
        known = np.zeros(len(first)) if groups is None else groups[first]
        self._groups = np.unique(known, return_inverse=True)[1]
        self.n_rows, self.n_units = len(first), int(self._groups.max()) + 1

    def interval(self, measured: Measured, alpha: float, is_difference: bool = False) -> Interval:
        """The widest of those that apply. So a difference claims nothing that a verdict would not.

        In a backtest, any other value describes just these periods, and not the next ones.
        """
        values, lowest, highest = measured
        mean = float(np.clip(self._weights @ values, values.min(), values.max()))
        if self.n_units < FEWEST_UNITS:
            return Interval(mean)
        deviations = self._weights * (values - mean)
        by_row = _sums(self._rows, deviations)
        low = mean - self._reach(-by_row, mean - lowest, alpha)
        high = mean + self._reach(by_row, highest - mean, alpha)
        estimates, kind, n_splits = [], self._series["split_kind"], len(self._places)
        if kind == ONE_TEST_SET and (is_difference or n_splits > 1):
            gaps = np.zeros((n_splits, self.n_rows))
            gaps[self._splits, self._rows] = deviations * gaps.size
            estimates.append(paired.over_rows(gaps, self._groups))
        elif self._has_enough_splits(is_difference):
            by_split = _sums(self._splits, deviations) * n_splits
            estimates.append(over_own_splits(self._series, self._places, by_split))
        for estimate in estimates:
            below, above = estimate.interval(alpha)
            low, high = min(low, mean + below), max(high, mean + above)
        return Interval(mean, max(low, float(lowest.min())), min(high, float(highest.max())))

    def _has_enough_splits(self, is_difference: bool) -> bool:
        """A difference needs as many as the table's verdict does."""
        if self._series["split_kind"] == RESAMPLED:
            return len(self._places) >= (2 if is_difference else paired.FEWEST_PERIODS)
        return is_difference and len(self._places) >= paired.FEWEST_PERIODS

    def _reach(self, by_row: Floats, room: Floats, alpha: float) -> float:
        """How far the mean may lie to one side. ``room`` is how far each value could have gone."""
        room = np.maximum(room, 0)
        if not (total := self._weights @ room**2):
            return 0.0
        by_group = _sums(self._groups, by_row)
        n = self._effective_size(by_row, by_group) + 1
        # Large stakes count for more, as they do in the skew. The largest alone is too cautious.
        added = (self._weights @ room**3) / total / n
        parts = np.append(by_group * (1 - 1 / n), added)
        spread = math.sqrt(parts @ parts * n / (n + 1))
        skew = 2 * (parts**3).sum() / spread**3 * n**2 / ((n + 1) * (n + 2))
        level, count = 1 - alpha / 2, self.n_units
        few_units = special.stdtrit(count - 1, level) / special.ndtri(level)
        return float(added + few_units * spread * _quantile(level, skew))

    def _effective_size(self, by_row: Floats, by_group: Floats) -> float:
        """How many independent rows these are worth (Korn and Graubard 1998)."""
        weights = self._row_weights
        most, fewest = (1 / (w @ w) for w in (weights, np.bincount(self._groups, weights)))
        if not (variance := by_group @ by_group):
            return float(fewest)
        return float(np.clip(most * (by_row @ by_row) / variance, fewest, most))


def _sums(codes: Ints, values: Floats) -> Floats:
    return np.bincount(codes, values).astype(float, copy=False)


def _quantile(level: float, skew: float) -> float:
    """Of the gamma distribution with mean 0, variance 1 and this skew.

    >>> round(_quantile(0.975, 0), 2), round(_quantile(0.975, 2), 2)
    (1.96, 2.69)
    """
    if abs(skew) < _LEAST_SKEW:
        return float(special.ndtri(level))
    shape = 4 / skew**2
    return float(skew / 2 * (special.gammaincinv(shape, level if skew > 0 else 1 - level) - shape))
