"""Check a frame of cells, and cut it into the blocks that have a metric."""

from collections.abc import Iterator, Sequence

import pandas as pd

from cscbench.analysis.caution import (
    CAUTIOUS_METRICS,
    LABEL_METRICS,
    has_cautious_cells,
    with_one_element_sets,
)
from cscbench.analysis.metrics import UNDEFINED, check_metric, column_of
from cscbench.analysis.relative import with_pooled_gap
from cscbench.analysis.series import BLOCK, CONTENDER, Series, blocks
from cscbench.errors import InputError, listed

_NEEDED = [
    *[*BLOCK, *CONTENDER, "split", "trial", "status", "message", "test_cost", "error", "twin"],
    *["n_train", "n_test", "learner_setup", "judged_on_error", "headline", "cost_note"],
]


def scored_blocks(cells: pd.DataFrame, metric: str | None) -> Iterator[tuple[list[Series], str]]:
    """Each block with the metric's own name. By default, that is the block's headline metric."""
    if cells.empty:
        raise InputError("there are no results to compare yet. Run `cscbench run` first.")
    if missing := [name for name in _NEEDED if name not in cells.columns]:
        raise InputError(f"the frame lacks {listed(missing)}. Pass all of what run or export gave.")
    if has_cautious_cells(cells) or (metric or "").replace("-", "_") in CAUTIOUS_METRICS:
        cells = with_one_element_sets(cells)
    if (metric or "").replace("_", "-") == "pooled-gap":
        cells = with_pooled_gap(cells)
    if metric:
        metric = check_metric(metric, cells)
        cells = _skipped_where_lacking(cells, metric)
    for block in blocks(cells):
        yield block, metric or block[0]["headline"]


def comparable(block: Sequence[Series], metric: str) -> list[list[Series]]:
    """The block in one part, or in two: an order's scores count pairs, and a vector's labels."""
    orders = [s for s in block if metric in LABEL_METRICS and s.predicts == "order"]
    vectors = [s for s in block if not any(s is order for order in orders)]
    return [part for part in (vectors, orders) if part]


def _skipped_where_lacking(cells: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A block in which nothing has the metric goes, such as multiclass data under F1."""
    finished = cells["status"] == "ok"
    lacking = finished & cells[column_of(metric)].isna()
    if not lacking.any():
        return cells
    block = cells.groupby(BLOCK, sort=False).ngroup()
    kept = ~block.isin(block[lacking]) | block.isin(block[finished & ~lacking])
    if not kept.any():
        reason = f": {UNDEFINED[metric]}" if metric in UNDEFINED else ""
        raise InputError(f"none of these results has the metric {metric}{reason}. Choose another.")
    return cells.assign(
        status=cells["status"].mask(lacking, "skipped"),
        message=cells["message"]
        .astype(object)
        .mask(lacking, UNDEFINED.get(metric, f"it has no {metric}")),
    )[kept]
