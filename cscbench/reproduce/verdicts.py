"""Apply each claim's rules to the scores."""

import math
import operator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, geometric_mean

import numpy as np

from cscbench.analysis.metrics import higher_is_better
from cscbench.analysis.ranks import ranks_of
from cscbench.reproduce.evidence import BETTER, SAME, Reading, read_entry
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import PAPER, Claim, ResultColumn, ResultTable, Rule, Study, only

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = "reproduced", "not reproduced", "inconclusive"
Row = dict[ResultColumn, Reading]

_IF_NO_PAPERS = {REPRODUCED: "holds", NOT_REPRODUCED: "does not hold", INCONCLUSIVE: INCONCLUSIVE}
_OF_PAIRS = {"better": {BETTER}, "level": {SAME}, "not worse": {BETTER, SAME}}
_OF_FIGURES = {"matched": {SAME}, "matched or better": {BETTER, SAME}}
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


def judge(study: Study, scores: Scores) -> list[Judgement]:
    return [
        Judgement(claim, tuple(_count(study, scores, rule) for rule in claim.rules))
        for claim in study.claims
    ]


def _count(study: Study, scores: Scores, rule: Rule) -> Count:
    table = rule.table
    rows = {
        dataset: {c: read_entry(study, scores, table, dataset, c) for c in table.columns}
        for dataset in only(study.rows(table), rule.data)
        if dataset not in table.unjudged
    }
    held, figure = findings(rule, rows)
    readings = (row[column] for row in rows.values() for column in rule.columns)
    splits = tuple(sorted({reading.n for reading in readings if reading.is_enough}))
    return Count(rule, len(held), held.count(True), held.count(None), splits, figure)


def outcomes_for(table: ResultTable) -> list[str]:
    if table.is_paired:
        return [*_OF_PAIRS, AHEAD, RATIO]
    return [*([*_OF_FIGURES, AHEAD] if table.figures else ()), *_BOUNDS, *_TRENDS, RANK, MEAN]


def findings(rule: Rule, rows: dict[str, Row]) -> tuple[list[bool | None], str]:
    """One answer for each entry, each row or the whole table; and a figure, for the last."""
    if not rows:
        return [], ""
    if rule.outcome in OF_WHOLE_TABLES:
        find = {RATIO: _ratio, RANK: _rank, MEAN: _mean}[rule.outcome]
        holds, figure = find(rule, list(rows.values()))
        return [holds], figure
    if rule.outcome in _TRENDS:
        return [_trend(rule, row) for row in rows.values()], ""
    needs_figure = rule.outcome in (*_OF_FIGURES, AHEAD) and not rule.table.is_paired
    return [
        _in_an_entry(rule, row[column])
        for dataset, row in rows.items()
        for column in rule.columns
        if not needs_figure or (dataset, column.label) in rule.table.figures
    ], ""


def _in_an_entry(rule: Rule, reading: Reading) -> bool | None:
    if not reading.is_enough:
        return None
    if rule.outcome in _BOUNDS:
        return _BOUNDS[rule.outcome](reading.mean, rule.bound)
    if rule.outcome == AHEAD:
        return reading.lead > 0 if higher_is_better(rule.table.metric) else reading.lead < 0
    if reading.standing is None:  # the repeats all gave the same scores, which allow no test
        return None
    if rule.outcome == "better" and reading.standing == SAME and not reading.is_complete:
        return None  # the remaining splits may yet make it significant
    return reading.standing in (_OF_PAIRS | _OF_FIGURES)[rule.outcome]


def _trend(rule: Rule, row: Row) -> bool | None:
    readings = [row[column] for column in rule.columns]
    if not all(reading.is_enough for reading in readings):
        return None
    return all(_TRENDS[rule.outcome](one.mean, other.mean) for one, other in pairwise(readings))


def _ratio(rule: Rule, rows: list[Row]) -> tuple[bool | None, str]:
    ratios = [row[rule.columns[0]].ratio for row in rows]
    if any(map(math.isnan, ratios)):
        return None, "a data set lacks splits, or has a mean that is not positive"
    ratio = geometric_mean(ratios)
    return ratio <= rule.bound, f"a geometric mean of {ratio:.3f} over {len(rows)} data sets"


def _mean(rule: Rule, rows: list[Row]) -> tuple[bool | None, str]:
    readings = [row[rule.columns[0]] for row in rows]
    if not all(reading.is_enough for reading in readings):
        return None, "a data set lacks splits"
    mean = fmean(reading.mean for reading in readings)
    return mean <= rule.bound, f"a mean of {mean:.3f} over {len(rows)} data sets"


def mean_ranks(metric: str, rows: list[Row]) -> dict[ResultColumn, float] | None:
    """Of all the table's columns, if they have the same splits."""
    counts = [{reading.n for reading in row.values()} for row in rows]
    if any(len(n) > 1 for n in counts) or not all(
        r.is_enough for row in rows for r in row.values()
    ):
        return None
    sign = -1 if higher_is_better(metric) else 1
    means = np.array([[reading.mean for reading in row.values()] for row in rows])
    return dict(zip(rows[0], ranks_of(sign * means).mean(axis=0), strict=True))


def _rank(rule: Rule, rows: list[Row]) -> tuple[bool | None, str]:
    if (ranks := mean_ranks(rule.table.metric, rows)) is None:
        return None, "some methods lack splits"
    own = ranks.pop(rule.columns[0])
    rival = min(ranks, key=ranks.__getitem__)
    figure = f"{own:.2f} over {len(rows)} data sets, against {ranks[rival]:.2f} for {rival.label}"
    return bool(own < ranks[rival]), figure
