"""Find the classes that decide much of a cost, and have too few test rows to judge it by."""

from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Array, Floats
from cscbench.errors import listed
from cscbench.store.outputs import Outputs

ENOUGH_TEST_ROWS = 10  # different ones, over all the splits
COSTLY_SHARE = 0.05


def rare_class_warnings(cells: pd.DataFrame, outputs: Outputs) -> pd.Series:
    """For each cell, why its data set's costs cannot be judged under its protocol. Mostly empty."""
    blocks = cells.groupby(["dataset_id", "cost", "protocol"], sort=False).ngroup()
    finished = cells[(cells["status"] == "ok") & (cells["task"] == "multiclass")]
    warnings = {}
    for block, trials in finished.drop_duplicates("trial").groupby(blocks):
        first = trials.iloc[0]
        classes, truth, *_ = outputs.data(first["dataset_id"])
        is_tested = np.zeros(len(truth), dtype=bool)
        for split in trials["split_id"]:
            is_tested[outputs.test_rows(split)] = True
        tested = np.bincount(truth[is_tested], minlength=len(classes))
        if tested.min() >= ENOUGH_TEST_ROWS or _is_drawn(trials, outputs):
            continue
        objective = outputs.objective(first["dataset_id"], first["draw_id"])
        if not objective.dataset.class_is_cheapest:  # there, the classes only follow the costs
            is_costly = _is_costly(objective)
            scarce = np.flatnonzero(is_costly & (tested < ENOUGH_TEST_ROWS))
            warnings[block] = _warning({classes[k]: tested[k] for k in scarce})
    return blocks.map(lambda block: warnings.get(block, ""))


def _is_drawn(trials: pd.DataFrame, outputs: Outputs) -> bool:
    """A random cost makes every rare class costly, and its draws show in the splits' variance."""
    draws = trials["draw_id"].unique()[:2]
    return len({str(outputs.cost_definition(draw)["matrix"]) for draw in draws}) > 1


def _is_costly(objective: Any) -> Array:
    """A class weighs far more than its size: in all that is at stake, or in what can be saved."""
    data = objective.dataset
    sizes = np.bincount(data.y, minlength=len(data.classes))
    if objective.costs.matrix is None:
        truth, costs = data.y, objective.action_costs(np.arange(len(data)))
    else:  # one row for each class is enough
        truth = np.arange(len(sizes))
        costs = objective.costs.matrix * np.bincount(data.y, data.weights, len(sizes))[:, None]
    regrets = costs - costs.min(axis=1, keepdims=True)
    stakes, of_constant = regrets.max(axis=1), regrets[:, regrets.sum(axis=0).argmin()]

    def has_over(share: float, amounts: Floats) -> Array:
        least = np.maximum(share, 2 * sizes / len(data)) * amounts.sum()
        return np.bincount(truth, amounts, len(sizes)) > least

    return has_over(COSTLY_SHARE, stakes) | has_over(0.5, of_constant)


def _warning(tested: dict[str, int]) -> str:
    if not tested:
        return ""
    low, high = min(tested.values()), max(tested.values())
    count = f"{low} to {high}" if low < high else str(low)
    rows = "no row" if not high else "only 1 row" if count == "1" else f"only {count} rows"
    whose = "the costly class" if len(tested) == 1 else "each of the costly classes"
    return f"The splits test {rows} of {whose} {listed(tested)}, too few to judge the cost"
