"""One action for everyone, such as "approve", as a method to compare with.

``constant`` learns its action from the training rows, so a change over time can make it far worse
than an action that anybody would think of.
"""

from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.protocols import ONE_TEST_SET
from cscbench.analysis.row_scores import RowScores, tested_groups
from cscbench.analysis.series import BLOCK, Series
from cscbench.arrays import Floats
from cscbench.costs.decision_step import DecisionStep
from cscbench.store.outputs import Outputs

PLAIN = "for everyone"  # its name as a method; its variant is its action


def plain_constants(cells: pd.DataFrame, outputs: Outputs) -> dict[tuple[str, ...], Series]:
    """For each multiclass block, the cheapest action on the test rows that the limits allow."""
    finished = cells[(cells["status"] == "ok") & (cells["task"] == "multiclass")]
    # There, ``constant`` is already that action, or is skipped since no outcome shows its cost.
    finished = finished[~finished["is_scored"]]
    found = {}
    for key, block in finished.groupby(BLOCK):
        if series := _cheapest(block.drop_duplicates("split_key"), outputs):
            found[tuple(key)] = series
    return found


def _cheapest(splits: pd.DataFrame, outputs: Outputs) -> Series | None:
    protocol, cells = splits["protocol"].iloc[0], list(splits.itertuples())

    def costs(cell: Any) -> Floats:
        objective = outputs.objective(cell.dataset_id, cell.draw_id)
        return objective.action_costs(outputs.test_rows(cell.split_id))

    means = np.array([costs(cell).mean(axis=0) for cell in cells])
    step = DecisionStep.described_in(protocol, outputs.costs(cells[0].dataset_id, cells[0].draw_id))

    def keeps_limits(action: int, cell: Any) -> bool:
        objective = outputs.objective(cell.dataset_id, cell.draw_id)
        rows = outputs.test_rows(cell.split_id)
        everyone = np.full(len(rows), action)
        return not step.breach(everyone, objective.sizes(rows), objective.uses(rows))

    actions, free = step.costs.actions, list(range(len(step.costs.actions)))
    if step.limits.shares_out:
        free = [k for k in free if all(keeps_limits(k, cell) for cell in cells)]
    if (choice := min(free, key=lambda k: means[:, k].mean(), default=None)) is None:
        return None
    own = splits[["status", "split", "split_key"]].assign(
        algo=PLAIN, learner="none", variant=actions[choice], test_cost=means[:, choice]
    )
    own["breaks_cap"] = bool(step.limits.max_miss and step.misses[choice])
    if cells[0].split_kind == ONE_TEST_SET:
        own["row_scores"] = [
            RowScores({"cost": costs(cell)[:, choice]}, tested_groups(cell, outputs))
            for cell in cells
        ]
    return Series({name: own[name].to_numpy() for name in own})
