"""Put cells with the same splits and costs in one table, however they were tuned."""

import pandas as pd

from cscbench.analysis.protocols import TUNING
from cscbench.analysis.selection import select
from cscbench.analysis.series import BLOCK, CONTENDER, split_keys, texts
from cscbench.experiment import IMPORTED
from cscbench.store.migrations import without_importance

_MIXED = " unless stated"


def under_protocol(cells: pd.DataFrame, text: str | None) -> pd.DataFrame:
    """Joined, and with just the protocols that hold ``text``: as they ran, or else as shown."""
    if text and len(cells) and not cells["protocol"].str.contains(text, regex=False).any():
        joined = _join_tunings(cells)
        if joined["protocol"].str.contains(text, regex=False).any():
            return select(joined, protocol=text)
    return _join_tunings(select(cells, protocol=text))


def _join_tunings(cells: pd.DataFrame) -> pd.DataFrame:
    """A joined table's protocol names one tuning, and any other becomes part of a variant."""
    if not {*BLOCK, *CONTENDER, "trial"} <= set(cells.columns) or cells["protocol"].nunique() < 2:
        return cells
    splitting = cells["protocol"].map(
        {one: TUNING.sub("", without_importance(one)) for one in cells["protocol"].unique()}
    )
    tables = [table for _, table in cells.groupby([cells["cost"], splitting], sort=False)]
    joined = pd.concat([_joined(table) if _is_joinable(table) else table for table in tables])
    joined = joined.reset_index(drop=True)
    joined.attrs = cells.attrs
    return joined


def _is_joinable(table: pd.DataFrame) -> bool:
    """Other reading options, or another revision of the splits, give one name to other rows."""
    keys = split_keys(table).groupby([table["dataset"], table["split"]])
    return table["protocol"].nunique() > 1 and keys.nunique().max() == 1


def _joined(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(variant=texts(table, "variant"))
    tunings, labels = table["tuning"], table["protocol"].map(without_importance)
    worth = table["status"].eq("ok") * 2 + (labels != table["protocol"])
    usual = min(tunings.unique(), key=lambda tuning: ("-fold" not in tuning, tuning == "no tuning"))
    is_stated = pd.Series(False, table.index)
    for _, own in table.groupby(CONTENDER, sort=False):
        if _depends_on_tuning(own, tunings[own.index]):
            is_stated[own.index] = tunings[own.index] != usual
    protocol = min(labels[tunings == usual], key=len)
    if is_stated.any():
        protocol = protocol.replace(usual, usual + _MIXED, 1)
    variants = (table["variant"] + "; " + tunings).str.removeprefix("; ")
    table = table.assign(protocol=protocol, variant=table["variant"].mask(is_stated, variants))

    # Of two runs of one cell, keep one that finished, and the one with more to show.
    kept = table.loc[worth.sort_values(ascending=False, kind="stable").index]
    kept = kept.drop_duplicates(["dataset", *CONTENDER, "split"])
    table = table[table.index.isin(kept.index)]
    return table.iloc[table.groupby("dataset", sort=False).ngroup().argsort(kind="stable")]


def _depends_on_tuning(cells: pd.DataFrame, tunings: pd.Series) -> bool:
    """Not if it has no learner, or gave the same results under each tuning."""
    finished = cells[cells["status"] == "ok"]
    splits = finished.assign(params=texts(finished, "params")).groupby(["dataset", "split"])
    if (splits[["test_cost", "params"]].nunique() > 1).any(axis=None):
        return True
    is_repeated = tunings[finished.index].groupby(splits.ngroup()).nunique().gt(1).any()
    return not is_repeated and cells["learner"].iloc[0] not in ("none", IMPORTED)
