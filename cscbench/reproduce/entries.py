"""A table's entries: rows of ``compare``, beside what the paper published."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import trim_mean

from cscbench.analysis.comparison import COLUMNS, compare_cells
from cscbench.analysis.metrics import column_of, higher_is_better
from cscbench.analysis.relative import relative
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE
from cscbench.errors import InputError
from cscbench.experiment.contender import NO_LEARNER
from cscbench.reproduce.boards import boards_of
from cscbench.reproduce.cells import as_cells
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import Figure, MethodKey, ResultTable, Study, Tolerance

MIN_SPLITS = 5
AVERAGES = {
    "mean": "Mean ± standard error over n splits",
    "trimmed": "Mean over n splits, without the highest and the lowest fifth",
    "pooled": "From the mean costs over n splits",
}
_RIVAL = "the rival in "  # and the column's label


class Entries:
    """One row for each data set and column of a table. Its ``algo`` is the column's label.

    Besides compare's columns it has ``is_complete`` (it has all the splits of the full form),
    ``is_judged``, and ``match``, the marker against the published figure. For a pair, ``n`` counts
    the shared splits. Without a rival, ``diff`` is the lead over the published figure.
    """

    def __init__(self, study: Study, scores: Scores) -> None:
        self._study, self.scores = study, scores
        self.boards = boards_of(study, scores)
        self._cells = as_cells(study, scores)
        self._known: dict[int, pd.DataFrame] = {}
        self._places: dict[Any, Any] = {}
        if not self._cells.empty:
            names = self._cells["label"].where(self._cells["label"] != "", self._cells["algo"])
            self._places = self._cells.groupby(["dataset", "cost", names, "learner"]).indices

    def of(self, table: ResultTable) -> pd.DataFrame:
        if id(table) not in self._known:
            self._known[id(table)] = self._entries(table)
        return self._known[id(table)]

    def _entries(self, table: ResultTable) -> pd.DataFrame:
        datasets, labels = self._study.rows(table), [column.label for column in table.columns]
        places = pd.MultiIndex.from_product([datasets, labels], names=["dataset", "algo"])
        rows = self._compared(table).set_index(["dataset", "algo"]).reindex(places).reset_index()
        rows["n"] = rows["n_paired" if table.is_paired else "n"].astype(float).fillna(0).astype(int)
        rows = rows.assign(learner=NO_LEARNER, variant="", label="")
        if table.average != "mean":
            rows["se"] = math.nan

        plans = [self._plan(dataset, c.methods) for dataset in datasets for c in table.columns]
        planned, is_given = np.array(plans, dtype=int).reshape(-1, 2).T
        rows["is_complete"] = (rows["n"] == planned) & (not self._study.is_quick)
        # On a given test set, one score is all that there is, and all that others have published.
        is_all = rows["is_complete"] & (is_given == 1) & (not table.is_paired)
        rows["is_judged"] = (rows["n"] >= MIN_SPLITS) | is_all
        rows["is_judged"] &= ~rows["dataset"].isin(table.unjudged)
        rows["marker"] = rows["marker"].where(rows["is_judged"])
        rows["rank"] = rows["rank"].where(rows["is_judged"])

        matches = [_match(table, row) for row in rows.itertuples()]
        rows["match"] = [marker for marker, _ in matches]
        return rows if table.is_paired else rows.assign(diff=[lead for _, lead in matches])

    def _compared(self, table: ResultTable) -> pd.DataFrame:
        """Each column is a method of one ordinary table, and its rival is that method's twin."""
        places: list[int] = []
        names: list[tuple[str, str, str]] = []
        for dataset in self._study.rows(table):
            for column in table.columns:
                protocol = self._splitting(table, dataset, column.method)
                sides = [(column.label, _RIVAL + column.label), (_RIVAL + column.label, "")]
                for method, (name, twin) in zip(column.methods, sides, strict=False):
                    own = self._places.get((dataset, *self._study.on(dataset, method)), [])
                    places += list(own)
                    names += [(name, twin, protocol)] * len(own)
        cells = self._cells.iloc[places].reset_index(drop=True)
        if cells.empty:
            return pd.DataFrame(columns=COLUMNS)
        cells[["algo", "twin", "protocol"]] = names
        # A paper's table may set one method's costs, or training sizes, side by side.
        cells = cells.assign(cost="", learner=NO_LEARNER, variant="", label="")
        cells = cells.assign(split_key=cells["split"].astype(str), judged_on_error=False)
        try:
            return compare_cells(_averaged(cells, table), metric=table.metric, test=table.test)
        except InputError:  # none of the scores so far has the metric
            return pd.DataFrame(columns=COLUMNS)

    def _splitting(self, table: ResultTable, dataset: str, method: MethodKey) -> str:
        """The protocol, where it decides the test. Other splits all stand in one table."""
        run = self._study.run_of.get((dataset, self._study.on(dataset, method)))
        protocol = run.experiment.protocol if run and table.is_paired else None
        return protocol.label if protocol and (protocol.is_given or protocol.backtests) else ""

    def _plan(self, dataset: str, methods: tuple[MethodKey, ...]) -> tuple[int, bool]:
        """How many splits the full entry has, and whether the data gives them."""
        runs = [self._study.run_of.get((dataset, self._study.on(dataset, m))) for m in methods]
        known = [run for run in runs if run]
        if len(known) < len(runs):
            return -1, False
        return min(map(self.scores.n_splits, known)), known[0].experiment.protocol.is_given


def _averaged(cells: pd.DataFrame, table: ResultTable) -> pd.DataFrame:
    """For an average that is not the mean, every split gets that average as its score."""
    column = column_of(table.metric)
    if table.average == "mean" or column not in cells:
        return cells
    if table.average == "trimmed":
        series = cells.dropna(subset=column).groupby(["dataset", "algo"])[column]
        return cells.assign(**{column: series.transform(lambda own: trim_mean(own, 0.2))})
    costs = ["test_cost", "constant_cost", "oracle_cost"]
    means = cells.dropna(subset=costs).groupby(["dataset", "algo"])[costs].transform("mean")
    return cells.assign(**{column: relative(*(means[name] for name in costs))[table.metric]})


def _match(table: ResultTable, row: Any) -> tuple[str | None, float]:
    figure = table.figures.get((row.dataset, row.algo))
    if figure is None or not row.is_judged:
        return None, math.nan
    lead = row.mean - figure.mean
    if abs(lead) <= allowance(table.tolerance, figure, np.nan_to_num(row.se)) * (1 + 1e-9):
        return LEVEL, lead
    return BETTER if (lead > 0) == higher_is_better(table.metric) else WORSE, lead


def allowance(tolerance: Tolerance, figure: Figure, our_se: float) -> float:
    """How far from a published figure ours may be, on either side.

    >>> allowance(Tolerance(3, "se"), Figure("50 ± 4", 50, 4), our_se=3)
    15.0
    """
    units = {
        "se": math.hypot(figure.se, our_se),
        "sd": figure.se,
        "%": abs(figure.mean) / 100,
        "": 1,
    }
    return tolerance.amount * units[tolerance.unit]
