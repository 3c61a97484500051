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


@dataclass(frozen=True, eq=False)
class RowScores:
    values: dict[str, Floats]  # by metric; the mean of each is the cell's score
    groups: Ints | None  # without --group, each row is its own. None if they were not stored.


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
