"""What the page and the figures are made from. All their means and marks are ``compare``'s."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from cscbench.analysis.comparison import compare_cells
from cscbench.analysis.confusions import Breakdown, Confusion, break_down
from cscbench.analysis.naming import key_of, method_names
from cscbench.analysis.paired import DEFAULT_TEST
from cscbench.analysis.ranking import Ranking, rankings, with_nemenyi
from cscbench.analysis.segments import COLUMNS as SEGMENT_COLUMNS
from cscbench.analysis.series import BLOCK, CONTENDER, Series
from cscbench.costs.criteria import STANDARD
from cscbench.experiment import FROM_COLUMNS, SAVED
from cscbench.methods.registry import IGNORE_FEATURES

STUDY = ["cost", "protocol"]
CONSTANT, COST_BLIND, COST_SENSITIVE = "best constant guess", "cost-blind", "cost-sensitive"
TODAY = "no new model"  # today's decisions, or an existing score
SAVED_MODEL = "saved model"
PLUGIN = "plug-in"  # the store does not say whether one uses the costs


@dataclass(frozen=True, eq=False)
class Results:
    cells: pd.DataFrame
    confusions: Callable[[], Sequence[Confusion]] = tuple  # read only if they are needed
    cost_blind: Mapping[str, bool] = field(default_factory=dict)  # for each built-in method
    baseline: str | None = None
    metric: str | None = None
    test: str = DEFAULT_TEST
    alpha: float = 0.05
    plain: Callable[[], Mapping[tuple[str, ...], Series]] = dict  # see ``plain_constants``
    read_segments: Callable[[], pd.DataFrame] | None = None
    read_checks: Callable[[], pd.DataFrame] | None = None
    whole: "Results | None" = None  # if these are one study of it
    volume: int | None = None  # a number of cases to give the savings for
    nemenyi: bool = False  # its test forms the rankings' groups
    _compared: dict[Any, pd.DataFrame] = field(default_factory=dict, init=False)

    def compare(self, baseline: str | None, metric: str | None) -> pd.DataFrame:
        """``compare``'s rows, with the ``method`` as its table writes it, and its ``role``."""
        if self.whole:
            rows = self.whole.compare(baseline, metric)
            return rows[(rows[STUDY] == self.cells[STUDY].iloc[0]).all(axis=1)]
        if (baseline, metric) not in self._compared:
            rows = compare_cells(self.cells, baseline, metric, self.test, self.alpha)
            self._compared[baseline, metric] = self._described(rows)
        return self._compared[baseline, metric]

    @property
    def comparisons(self) -> pd.DataFrame:
        return self.compare(self.baseline, self.metric)

    @cached_property
    def rankings(self) -> list[Ranking]:
        found = rankings(self.cells, self.metric, self.test, self.alpha)
        return list(map(with_nemenyi, found)) if self.nemenyi else found

    @cached_property
    def breakdowns(self) -> dict[tuple[str, ...], Breakdown]:
        """For each multiclass block, keyed by ``block_of``."""
        chosen = set(self.cells[BLOCK + CONTENDER].itertuples(index=False, name=None))
        blocks: dict[tuple[str, ...], list[Confusion]] = {}
        for cell in self.confusions():
            if block_of(cell) + key_of(cell) in chosen:
                blocks.setdefault(block_of(cell), []).append(cell)
        return {block: break_down(cells) for block, cells in blocks.items()}

    @cached_property
    def segments(self) -> pd.DataFrame:
        """As ``cscbench.segments`` gives them."""
        if self.read_segments is None:
            return pd.DataFrame(columns=SEGMENT_COLUMNS)
        return self.read_segments().merge(self.cells[BLOCK].drop_duplicates())

    @cached_property
    def checks(self) -> pd.DataFrame | None:
        """As ``cscbench.checks`` gives them, if some of these cells were scored."""
        if self.read_checks is None or not (self.cells["learner"] == SAVED).any():
            return None
        return self.read_checks().merge(self.cells[BLOCK].drop_duplicates())

    @property
    def soft(self) -> frozenset[str]:
        return frozenset(self.cells.loc[self.cells["judged_on_error"], "algo"])

    @cached_property
    def multilabel(self) -> frozenset[str]:
        """The names of such data sets."""
        scored = self.cells.reindex(columns=list(STANDARD)).notna().all(axis=1)
        return frozenset(self.cells.loc[scored, "dataset"])

    def studies(self) -> Iterator["Results"]:
        """The results under each cost and protocol, which are one table of ``compare``."""
        for _, cells in self.cells.groupby(STUDY):
            yield replace(self, cells=cells, whole=self)

    def blocks(self, rows: pd.DataFrame | None = None) -> Iterator[tuple[str, pd.DataFrame]]:
        """Each data set's finished rows, under a title that tells it from the others."""
        rows = self.comparisons if rows is None else rows
        for _, block in rows[rows["n"] > 0].groupby(BLOCK, sort=False):
            first = block.iloc[0]
            yield "\n".join(filter(None, [dataset_title(first), self.study_title(first)])), block

    def study_title(self, row: Any) -> str:
        """As much of the cost and protocol as differs among these results."""
        parts = {"cost": f"cost: {row.cost}", "protocol": row.protocol}
        return "; ".join(text for name, text in parts.items() if self.cells[name].nunique() > 1)

    def _described(self, rows: pd.DataFrame) -> pd.DataFrame:
        for _, table in rows.groupby(STUDY, sort=False):
            names = method_names(table)
            rows.loc[table.index, "method"] = [names[key_of(row)] for row in table.itertuples()]
        roles = {a: COST_BLIND if blind else COST_SENSITIVE for a, blind in self.cost_blind.items()}
        roles |= dict.fromkeys(IGNORE_FEATURES, CONSTANT) | dict.fromkeys(FROM_COLUMNS, TODAY)
        rows["role"] = [roles.get(algo, PLUGIN) for algo in rows["algo"]]
        rows.loc[rows["learner"] == SAVED, "role"] = SAVED_MODEL
        return rows.assign(cost_blind=rows["role"] == COST_BLIND)


def block_of(row: Any) -> tuple[str, ...]:
    return row.cost, row.protocol, row.dataset


def dataset_title(row: Any) -> str:
    unsaid = row.synthetic and "synthetic" not in row.dataset.lower()
    return f"{row.dataset} (synthetic)" if unsaid else row.dataset
