"""Each test row's score. Where all splits share one test set, those are the observations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.protocols import ONE_TEST_SET
from cscbench.arrays import Floats, Ints
from cscbench.costs.criteria import STANDARD
from cscbench.errors import Unsuitable
from cscbench.store.outputs import Outputs

ORACLE_ROWS = "oracle"  # among the values of `constant`, in a file of scores
N_BLOCKS = 50


@dataclass(frozen=True, eq=False)
class RowScores:
    values: dict[str, Floats]  # by metric; the mean of each is the cell's score
    groups: Ints | None  # without --group, each row is its own. None if they were not stored.
    unit: str = "rows"  # or blocks


def in_blocks(costs: Floats, groups: Ints | None) -> Floats:
    """The mean cost of each of some fixed, random blocks of whole groups: few enough for a file.

    A block's distance from the mean counts by its size, so that the blocks have the rows' mean.

    >>> sorted(in_blocks(np.array([1.0, 1.0, 1.0, 5.0]), np.array([7, 7, 7, 8])).tolist())
    [0.5, 3.5]
    """
    units = np.arange(len(costs)) if groups is None else np.unique(groups, return_inverse=True)[1]
    # The stream of RandomState is the same in every version of NumPy.
    blocks = np.random.RandomState(0).permutation(units.max() + 1)[units] % N_BLOCKS
    sums = np.bincount(blocks, costs - costs.mean())
    return costs.mean() + sums * len(sums) / len(costs)


def on_one_test_set(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[(cells["status"] == "ok") & (cells["split_kind"] == ONE_TEST_SET)]


def row_scores(cell: Any, outputs: Outputs) -> RowScores:
    """``cell`` is a row of the store's own frame."""
    rows, (predictions, losses) = outputs.test_rows(cell.split_id), outputs.predictions(cell.key)
    values = {"cost": losses}
    if cell.task == "multiclass":
        objective = outputs.objective(cell.dataset_id, cell.draw_id)
        errors, sizes = objective.errors(rows, predictions), objective.sizes(rows)
        values["error"] = errors if sizes is None else errors * sizes
    else:
        truth = outputs.data(cell.dataset_id).truth[rows]
        for name, criterion in STANDARD.items():
            try:
                own = criterion.losses(truth, predictions)
            except Unsuitable:
                continue
            values[name] = 1 - own if criterion.is_score else own
        values["error"] = values["subset"]
    return RowScores(values, tested_groups(cell, outputs))


def tested_groups(cell: Any, outputs: Outputs) -> Ints | None:
    rows = outputs.test_rows(cell.split_id)
    if (groups := outputs.groups(cell.dataset_id)) is not None:
        return groups[rows]
    return None if cell.is_grouped else np.arange(len(rows))
