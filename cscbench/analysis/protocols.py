"""What the texts of a cell's protocol and source say, as columns. Nothing else parses them."""

import re

import pandas as pd

from cscbench.experiment import BACKTESTS, SCORED

ONE_TEST_SET, PERIODS, RESAMPLED = "one test set", "periods", "resampled"
PROTOCOL_COLUMNS = ["split_kind", "tuning", "is_rationed", "is_grouped", "is_scored"]

# As ``Protocol.label`` writes them.
TUNING = re.compile(r", ((?:no tuning|tuning on [^ ,]+|\d+-fold tuning)[^,]*(?:, no refit)?)")
_RATIONED = re.compile(r", (?:capacity|(?:total )?budget) ")


def with_protocol_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """A frame may come from an exported file, which has only the texts."""
    if {*PROTOCOL_COLUMNS} <= {*cells} or not {"cost", "protocol", "dataset", "split"} <= {*cells}:
        return cells
    protocols = cells["protocol"].astype(object).fillna("").astype(str)
    last_split = cells.groupby(["cost", "protocol", "dataset"])["split"].transform("max")
    distinct = protocols.unique()
    kinds = protocols.map({one: _split_kind(one) for one in distinct})
    sources = cells.reindex(columns=["source"])["source"].astype(object).fillna("").astype(str)
    return cells.assign(
        # Given folds may be just a training part and a test part.
        split_kind=kinds.mask(protocols.str.startswith("given") & (last_split == 0), ONE_TEST_SET),
        tuning=protocols.map({one: "".join(TUNING.findall(one)[:1]) for one in distinct}),
        is_rationed=protocols.isin([one for one in distinct if _RATIONED.search(one)]),
        is_scored=protocols.isin([*filter(is_scored, distinct)]),
        is_grouped=sources.isin([one for one in sources.unique() if " --group " in one]),
    )


def is_scored(protocol: str) -> bool:
    """Whether its cells are of saved models, which were not trained here."""
    return protocol.startswith(SCORED)


def repeats_only_seeds(protocol: str) -> bool:
    """Whether all its splits have the same rows, so that their spread says nothing of others."""
    return protocol.startswith("given test")


def _split_kind(protocol: str) -> str:
    if protocol.startswith(BACKTESTS):
        return PERIODS
    return ONE_TEST_SET if repeats_only_seeds(protocol) else RESAMPLED
