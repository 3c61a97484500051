"""Rank the methods across data sets: one ranking for each cost and protocol."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import pandas as pd

from cscbench.analysis import paired, ranks
from cscbench.analysis.naming import Key, earlier_versions, method_names
from cscbench.analysis.ranked_tables import Finished, RankedTable, ranked_tables, shared_splits
from cscbench.analysis.scored import scored_blocks
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE, Verdict, verdict
from cscbench.experiment import FROM_COLUMNS
from cscbench.methods.registry import IGNORE_FEATURES


@dataclass(frozen=True)
class Ranking:
    """Methods stand in the order of their mean ranks, best first, under their names in tables."""

    cost: str
    protocol: str
    metric: str
    test: str
    alpha: float
    keys: dict[str, Key]
    scores: pd.DataFrame  # data sets by methods: means over the splits that all of them share
    n_splits: pd.Series  # by data set
    mean_ranks: pd.Series
    friedman_statistic: float
    friedman_p: float
    p_wilcoxon: pd.DataFrame
    p_holm: pd.DataFrame
    groups: list[list[str]]  # within one, no two methods can be told apart
    tallies: dict[tuple[str, str], tuple[int, int, int]]  # the first's wins, ties and losses
    paired_over: list[str]  # what those tests took as their observations
    methods_left_out: list[str]
    data_left_out: list[str]
    earlier_data: list[str]  # earlier versions are no further evidence
    earlier_methods: list[str] = field(default_factory=list)
    baselines: list[str] = field(default_factory=list)  # ranked, though no filter named them
    critical_difference: float | None = None  # if the groups are Nemenyi's


def rankings(
    cells: pd.DataFrame,
    metric: str | None = None,
    test: str = paired.DEFAULT_TEST,
    alpha: float = 0.05,
) -> list[Ranking]:
    """There is none for a cost under which no two methods finished the same two data sets.

    ``test`` decides the wins, ties and losses on each data set.
    """
    paired.check_test(test, alpha)
    return [
        _ranking(table, cells, test, alpha) for table in ranked_tables(scored_blocks(cells, metric))
    ]


def _ranking(table: RankedTable, cells: pd.DataFrame, test: str, alpha: float) -> Ranking:
    blocks, finished, metric, keys = table.blocks, table.finished, table.metric, table.keys
    cost, protocol = blocks[0][0]["cost"], blocks[0][0]["protocol"]
    cells = cells[(cells["cost"] == cost) & (cells["protocol"] == protocol)]
    names, ranked = method_names(cells), table.ranks
    order = np.argsort(ranked.mean(axis=0), kind="stable")
    shown = {names[keys[position]]: keys[position] for position in order}
    methods = list(shown)
    statistic, p = ranks.friedman(ranked)
    plain, adjusted = ranks.pairwise_wilcoxon(table.losses[:, order])
    runs = ranks.level_runs((adjusted < alpha) & (p < alpha))
    absent = [block[0]["dataset"] for block in blocks if block[0]["dataset"] not in finished]
    present = dict.fromkeys(series.key for block in blocks for series in block)
    earlier_data, earlier_methods = earlier_versions(cells)
    verdicts = {
        (first, second): [
            verdict(row[shown[first]], row[shown[second]], metric, test, alpha)
            for row in finished.values()
        ]
        for first, second in combinations(shown, 2)
    }
    return Ranking(
        *(cost, protocol, metric, test, alpha),
        keys=shown,
        scores=pd.DataFrame(table.means[:, order], list(finished), methods),
        n_splits=pd.Series({name: len(shared_splits(row)) for name, row in finished.items()}),
        mean_ranks=pd.Series(ranked.mean(axis=0)[order], methods),
        friedman_statistic=statistic,
        friedman_p=p,
        p_wilcoxon=pd.DataFrame(plain, methods, methods),
        p_holm=pd.DataFrame(adjusted, methods, methods),
        groups=[methods[run.start : run.stop] for run in runs],
        tallies=_tallies(verdicts),
        paired_over=sorted(
            {v.paired_over for own in verdicts.values() for v in own if v.paired_over}
        ),
        methods_left_out=[names[key] for key in present if key not in keys],
        data_left_out=absent,
        earlier_data=earlier_data,
        earlier_methods=earlier_methods,
        baselines=[name for name, key in shown.items() if key in _baselines(finished)],
    )


def with_nemenyi(ranking: Ranking) -> Ranking:
    """Groups of the methods whose mean ranks are within the critical difference."""
    means, methods = ranking.mean_ranks.to_numpy(), list(ranking.mean_ranks.index)
    least = ranks.critical_difference(len(ranking.scores), len(methods), ranking.alpha)
    differs = (np.abs(means[:, None] - means) >= least) & (ranking.friedman_p < ranking.alpha)
    groups = [methods[run.start : run.stop] for run in ranks.level_runs(differs)]
    return replace(ranking, groups=groups, critical_difference=least)


def _baselines(finished: Finished) -> set[Key]:
    everyone = next(iter(finished.values())).values()
    usual = {*IGNORE_FEATURES, *FROM_COLUMNS, *(series["twin"] for series in everyone)}
    return {
        series.key
        for series in everyone
        if not (series["is_named"] if "is_named" in series.columns else series["algo"] not in usual)
    }


def _tallies(
    verdicts: dict[tuple[str, str], list[Verdict]],
) -> dict[tuple[str, str], tuple[int, int, int]]:
    tallies = {}
    for (first, second), own in verdicts.items():
        marks = Counter(one.marker for one in own)
        tallies[first, second] = marks[BETTER], marks[LEVEL], marks[WORSE]
        tallies[second, first] = marks[WORSE], marks[LEVEL], marks[BETTER]
    return tallies
