"""Apply each claim's rules to the comparisons in its tables."""

import math
import operator
from dataclasses import dataclass
from itertools import pairwise
from statistics import geometric_mean
from typing import Any

import pandas as pd

from cscbench.analysis.verdict import BETTER, LEVEL
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.study import PAPER, Claim, ResultTable, Rule, Study

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = "reproduced", "not reproduced", "inconclusive"

_IF_NO_PAPERS = {REPRODUCED: "holds", NOT_REPRODUCED: "does not hold", INCONCLUSIVE: INCONCLUSIVE}
_OF_PAIRS = {"better": {BETTER}, "level": {LEVEL}, "not worse": {BETTER, LEVEL}}
_OF_FIGURES = {"matched": {LEVEL}, "matched or better": {BETTER, LEVEL}}
_BOUNDS = {"at most N": operator.le, "at least N": operator.ge, "above N": operator.gt}
_TRENDS = {"increasing": operator.lt, "decreasing": operator.gt}
AHEAD, RATIO, RANK, MEAN = "ahead", "ratio at most N", "best mean rank", "mean at most N"
OF_WHOLE_TABLES = (RATIO, RANK, MEAN)


@dataclass(frozen=True)
class Count:
    """A rule's entries. An open one lacks the splits to say whether it has the outcome."""

    rule: Rule
    total: int
    held: int
    open: int
    splits: tuple[int, ...]  # the numbers of splits that its entries have
    figure: str = ""  # what a rule about the whole table found

    @property
    def needed(self) -> int:
        return math.ceil(self.rule.share * self.total)

    @property
    def verdict(self) -> str:
        """Inconclusive for as long as the open entries could decide it either way."""
        if self.held + self.open < self.needed:
            return NOT_REPRODUCED
        return REPRODUCED if self.total and self.held >= self.needed else INCONCLUSIVE


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    counts: tuple[Count, ...]

    @property
    def verdict(self) -> str:
        verdicts = {count.verdict for count in self.counts}
        verdict = next(v for v in (NOT_REPRODUCED, INCONCLUSIVE, REPRODUCED) if v in verdicts)
        return verdict if self.claim.kind == PAPER else _IF_NO_PAPERS[verdict]


def judge(study: Study, entries: Entries) -> list[Judgement]:
    return [
        Judgement(claim, tuple(_count(rule, entries.of(rule.table)) for rule in claim.rules))
        for claim in study.claims
    ]


def outcomes_for(table: ResultTable) -> list[str]:
    if table.is_paired:
        return [*_OF_PAIRS, AHEAD, RATIO]
    return [*([*_OF_FIGURES, AHEAD] if table.figures else ()), *_BOUNDS, *_TRENDS, RANK, MEAN]


def _count(rule: Rule, entries: pd.DataFrame) -> Count:
    entries = entries[~entries["dataset"].isin(rule.table.unjudged)]
    if rule.data:
        entries = entries[entries["dataset"].isin(rule.data)]
    own = entries[entries["algo"].isin([column.label for column in rule.columns])]
    if own.empty:
        return Count(rule, 0, 0, 0, ())
    figure = ""
    if rule.outcome in OF_WHOLE_TABLES:
        find = {RATIO: _ratio, RANK: _rank, MEAN: _mean}[rule.outcome]
        holds, figure = find(rule, entries if rule.outcome == RANK else own)
        held = [holds]
    elif rule.outcome in _TRENDS:
        held = [_trend(rule, row) for _, row in own.groupby("dataset")]
    else:
        needs_figure = rule.outcome in (*_OF_FIGURES, AHEAD) and not rule.table.is_paired
        held = [
            _in_an_entry(rule, row)
            for row in own.itertuples()
            if not needs_figure or (row.dataset, row.algo) in rule.table.figures
        ]
    splits = tuple(sorted(set(own["n"][own["is_judged"]])))
    return Count(rule, len(held), held.count(True), held.count(None), splits, figure)


def _in_an_entry(rule: Rule, row: Any) -> bool | None:
    if not row.is_judged:
        return None
    if rule.outcome in _BOUNDS:
        return _BOUNDS[rule.outcome](row.mean, rule.bound)
    if rule.outcome == AHEAD:
        return row.diff > 0 if row.higher_is_better else row.diff < 0
    if rule.outcome in _OF_FIGURES:
        return row.match in _OF_FIGURES[rule.outcome]
    if pd.isna(row.marker):  # the scores allow no test
        return None
    if rule.outcome == "better" and row.marker == LEVEL and not row.is_complete:
        return None  # the remaining splits may yet make it significant
    return row.marker in _OF_PAIRS[rule.outcome]


def _trend(rule: Rule, row: pd.DataFrame) -> bool | None:
    if not row["is_judged"].all():
        return None
    means = row.set_index("algo")["mean"][[column.label for column in rule.columns]]
    return all(_TRENDS[rule.outcome](one, other) for one, other in pairwise(means))


def _ratio(rule: Rule, rows: pd.DataFrame) -> tuple[bool | None, str]:
    own, rival = rows["baseline_mean"] + rows["diff"], rows["baseline_mean"]
    if not (rows["is_judged"] & (own > 0) & (rival > 0)).all():
        return None, "a data set lacks splits, or has a mean that is not positive"
    ratio = geometric_mean(own / rival)
    return ratio <= rule.bound, f"a geometric mean of {ratio:.3f} over {len(rows)} data sets"


def _mean(rule: Rule, rows: pd.DataFrame) -> tuple[bool | None, str]:
    if not rows["is_judged"].all():
        return None, "a data set lacks splits"
    mean = float(rows["mean"].mean())
    return mean <= rule.bound, f"a mean of {mean:.3f} over {len(rows)} data sets"


def _rank(rule: Rule, rows: pd.DataFrame) -> tuple[bool | None, str]:
    if rows["rank"].isna().any():
        return None, "ranks need every method on two data sets or more"
    ranks = rows.groupby("algo", sort=False)["rank"].mean()
    own, count = ranks.pop(rule.columns[0].label), rows["dataset"].nunique()
    figure = f"{own:.2f} over {count} data sets, against {ranks.min():.2f} for {ranks.idxmin()}"
    return bool(own < ranks.min()), figure
