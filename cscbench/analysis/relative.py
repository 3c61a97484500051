"""Costs relative to the best constant guess and to an oracle, so that data sets can be averaged."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.paired import ROUNDING
from cscbench.analysis.series import BLOCK
from cscbench.arrays import Array, Floats
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.store.outputs import Outputs


def _lowest_costs(outputs: Outputs, dataset: str, draw: str) -> Floats:
    objective = outputs.objective(dataset, draw)
    rows = np.arange(len(objective.dataset))
    if objective.costs.matrix is None:
        return objective.action_costs(rows).min(axis=1)
    return objective.costs.matrix.min(axis=1)[objective.dataset.y] * objective.weights(rows)


def relative_costs(cells: pd.DataFrame, outputs: Outputs) -> pd.DataFrame:
    """For each cell, the costs of ``constant`` and the oracle, and its savings and gap."""
    is_priced = (cells["status"] == "ok") & (cells["task"] == "multiclass")
    constants = cells[is_priced & cells["algo"].isin(IGNORE_FEATURES)].sort_values("variant_run")
    constants = constants.drop_duplicates("split_key", keep="last").set_index("split_key")
    if constants.empty:
        return pd.DataFrame(index=cells.index)
    lowest = cache(partial(_lowest_costs, outputs))
    oracles = {
        trial.Index: lowest(trial.dataset_id, trial.draw_id)[
            outputs.test_rows(trial.split_id)
        ].mean()
        for trial in constants.itertuples()
    }
    constant, oracle = (cells["split_key"].map(one) for one in (constants["test_cost"], oracles))
    found = relative(cells["test_cost"], constant, oracle)
    return pd.DataFrame(found | {"constant_cost": constant, "oracle_cost": oracle})


def relative(cost: Any, constant: Any, oracle: Any) -> dict[str, Any]:
    """They are missing where a divisor is not positive.

    >>> {name: float(value) for name, value in relative(4, 10, 2).items()}
    {'savings': 0.6, 'gap': 0.25}
    """
    return {
        "savings": 1 - cost / np.where(constant > 0, constant, np.nan),
        "gap": (cost - oracle) / _room(constant, oracle),
    }


def with_pooled_gap(cells: pd.DataFrame) -> pd.DataFrame:
    """All splits share one divisor, so the mean over them is the gap of the mean costs."""
    if "oracle_cost" not in cells:
        return cells
    yardsticks = ["constant_cost", "oracle_cost"]
    splits = cells.dropna(subset=yardsticks).drop_duplicates([*BLOCK, "split"])
    means = cells[BLOCK].join(splits.groupby(BLOCK)[yardsticks].mean(), on=BLOCK)
    room = _room(*(means[name].to_numpy() for name in yardsticks))
    return cells.assign(room=room, pooled_gap=(cells["test_cost"] - cells["oracle_cost"]) / room)


def per_unit_of_cost(metric: str, columns: Mapping[str, Array]) -> Floats:
    """For each cell, by how much a relative metric moves when the cost rises by 1."""
    if metric == "savings":
        return -1 / columns["constant_cost"]
    if metric == "gap":
        return 1 / _room(columns["constant_cost"], columns["oracle_cost"])
    return 1 / columns["room"]


def _room(constant: Any, oracle: Any) -> Any:
    return np.where(constant - oracle > ROUNDING * abs(constant), constant - oracle, np.nan)
