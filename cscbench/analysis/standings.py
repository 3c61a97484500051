"""One ranking over data sets with different costs and protocols, by the mean pooled gap.

The data sets are taken as fixed. A pair's difference is the mean of its differences on the sets,
each from the one comparison, so it speaks of these sets only.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from cscbench.analysis import paired, ranks
from cscbench.analysis.relative import relative
from cscbench.analysis.row_scores import ORACLE_ROWS, RowScores
from cscbench.analysis.series import Series
from cscbench.analysis.verdict import estimate_of

ALPHA = 0.05
Contest = Mapping[str, Series]  # the entries on one data set, by name, all on the same splits


@dataclass(frozen=True)
class Standings:
    """Entries stand in the order of their mean gaps. Those with the same scores count as one."""

    table: pd.DataFrame  # gap, low, high, rank and seconds
    gaps: pd.DataFrame  # data sets by entries
    equals: Mapping[str, str]  # for each entry, the one that stands for it
    p_values: pd.DataFrame  # on these data sets; missing where one of them allows no test
    p_across: pd.DataFrame | None  # Wilcoxon's, if the sets are enough for it to tell any two apart

    @cached_property
    def differs(self) -> pd.DataFrame:
        return _differs(self.p_values)

    @cached_property
    def differs_across(self) -> pd.DataFrame | None:
        return None if self.p_across is None else _differs(self.p_across)

    @property
    def leaders(self) -> list[str]:
        """The first entry, and all that cannot be told from it on these data sets."""
        return list(self.table.index[~self.differs.iloc[0]])

    @property
    def leaders_across(self) -> list[str]:
        differs = self.differs if self.differs_across is None else self.differs_across
        return list(self.table.index[~differs.iloc[0]])

    @property
    def winner(self) -> str | None:
        """The first entry, if each test that there is tells it from every other."""
        return self.leaders[0] if len(self.leaders) == len(self.leaders_across) == 1 else None


def standings(contests: Mapping[str, Contest], constant: str) -> Standings:
    """Every contest has every entry, and on each ``constant`` costs more than the oracle."""
    sets = list(contests.values())
    equals = _equals(sets)
    gaps = pd.DataFrame(
        {name: [pooled_gap(one[name]) for one in sets] for name in dict.fromkeys(equals.values())},
        index=list(contests),
    )
    gaps = gaps[gaps.mean().sort_values(kind="stable").index]
    names = list(gaps)
    table = pd.DataFrame({"gap": gaps.mean(), "rank": ranks.ranks_of(gaps.to_numpy()).mean(axis=0)})
    table["seconds"] = [np.mean([_mean(one[n], "fit_seconds") for one in sets]) for n in names]
    for name in names:
        noise = _over_sets(
            sets, ((one[name], _yardstick(one[name], one[constant])) for one in sets)
        )
        ends = noise._replace(mean=table["gap"][name]).interval(ALPHA) if noise else math.nan
        table.loc[name, ["low", "high"]] = ends
    estimates = [
        _over_sets(sets, ((one[first], one[second]) for one in sets))
        for first, second in combinations(names, 2)
    ]
    return Standings(table, gaps, equals, _by_pair(map(_p, estimates), names), _across(gaps))


def beaten(contest: Contest) -> set[str]:
    """Those that cost significantly more than some other, after Holm's adjustment for all pairs."""
    equals = _equals([contest])
    names = sorted(dict.fromkeys(equals.values()), key=lambda n: _mean(contest[n], "test_cost"))
    estimates = [estimate_of(contest[one], contest[other]) for one, other in combinations(names, 2)]
    is_beaten = np.tril(_differs(_by_pair(map(_p, estimates), names))).any(axis=1)
    return {name for name in contest if is_beaten[names.index(equals[name])]}


def pooled_gap(series: Series) -> float:
    """Missing if the constant guess is as good as the oracle."""
    costs = (_mean(series, name) for name in ("test_cost", "constant_cost", "oracle_cost"))
    return float(relative(*costs)["gap"])


def _mean(series: Series, column: str) -> float:
    return series.columns[column].mean()


def _equals(sets: list[Contest]) -> dict[str, str]:
    """For each entry, the first that has its very scores."""
    firsts: dict[tuple[float, ...], str] = {}
    return {
        name: firsts.setdefault(tuple(c for one in sets for c in _observed(one[name])), name)
        for name in sets[0]
    }


def _observed(series: Series) -> list[float]:
    rows = (own.values["cost"] for own in series.columns.get("row_scores", ()) if own)
    return list(np.concatenate([series.columns["test_cost"], *rows]))


def _over_sets(
    sets: list[Contest], pairs: Iterable[tuple[Series, Series]]
) -> paired.Estimate | None:
    """The mean of the differences, each as a share of its set's constant less its oracle."""
    estimates = []
    for series, other in pairs:
        if (estimate := estimate_of(series, other)) is None:
            return None
        room = _mean(series, "constant_cost") - _mean(series, "oracle_cost")
        estimates.append(estimate.times(1 / room / len(sets)))
    return paired.summed(estimates)


def _yardstick(series: Series, constant: Series) -> Series:
    """What would have exactly this gap on every split and row.

    A gap is a ratio of noisy means. By the delta method, its noise is that of the difference
    between the series and this.
    """
    gap, columns = pooled_gap(series), dict(constant.columns)
    columns["test_cost"] = gap * columns["test_cost"] + (1 - gap) * columns["oracle_cost"]

    def mixed(rows: RowScores | None) -> RowScores | None:
        if rows is None or ORACLE_ROWS not in rows.values:
            return None
        costs = gap * rows.values["cost"] + (1 - gap) * rows.values[ORACLE_ROWS]
        return RowScores({"cost": costs}, rows.groups)

    if "row_scores" in columns:
        columns["row_scores"] = np.array([mixed(rows) for rows in columns["row_scores"]])
    return Series(columns)


def _by_pair(p_values: Iterable[float], names: list[str]) -> pd.DataFrame:
    """A symmetric table, from values in the order of ``combinations``."""
    matrix, (first, second) = np.ones((len(names), len(names))), np.triu_indices(len(names), 1)
    matrix[first, second] = matrix[second, first] = list(p_values)
    return pd.DataFrame(matrix, names, names)


def _p(estimate: paired.Estimate | None) -> float:
    return estimate.significance.p if estimate else math.nan


def _differs(p_values: pd.DataFrame) -> pd.DataFrame:
    """After Holm's adjustment for all the pairs."""
    pairs = p_values.to_numpy()[np.triu_indices(len(p_values), 1)]
    return _by_pair(paired.holm(pairs), list(p_values)) < ALPHA


def _across(gaps: pd.DataFrame) -> pd.DataFrame | None:
    """The columns are in the order of their means. Ranks that point the other way prove nothing."""
    n_sets, n_pairs = len(gaps), math.comb(gaps.shape[1], 2)
    if not n_pairs or n_sets < paired.fewest_for_wilcoxon(ALPHA / n_pairs):
        return None
    pairs = combinations(gaps.to_numpy().T, 2)
    found = (paired.wilcoxon(paired.with_ties_restored(*pair)) for pair in pairs)
    return _by_pair((p if sign < 0 else 1 for p, sign in found), list(gaps))
