"""A stored trial's costs, as a run has them."""

from typing import Any

import numpy as np

from cscbench.costs.binding import criterion_for
from cscbench.costs.objective import MulticlassObjective, MultilabelObjective
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import Dataset, Task
from cscbench.errors import InputError
from cscbench.store.outputs import Outputs


def stored_objective(outputs: Outputs, dataset: str, draw: str, task: Task) -> Any:
    """Its data set has no features, since a store keeps none."""
    names, truth, weights, costs = outputs.data(dataset)
    definition, classes = outputs.cost_definition(draw), tuple(names)
    is_cheapest = costs is not None and (costs[np.arange(len(truth)), truth] == costs.min(1)).all()
    data = Dataset(
        *("the stored data", task, np.empty((len(truth), 0)), (), truth, classes, classes),
        costs=costs,
        weights=weights,
        class_is_cheapest=bool(is_cheapest),
    )
    if "function" in definition:
        raise InputError("a store cannot keep a cost that is a Python function. Use a plug-in.")
    if task == "multilabel":
        spec = CostSpec("", "the store", "criterion", settings=definition)
        return MultilabelObjective(
            data, criterion_for(spec, classes, outputs.inputs(dataset)), definition
        )
    stored, by_row = outputs.costs(dataset, draw), None
    if stored.varies_by_row:
        by_row = stored.matrices(outputs.inputs(dataset), "", origin="stored")
    return MulticlassObjective(data, stored, by_row=by_row)
