"""A stored trial's costs, as a run has them."""

from typing import Any

import numpy as np

from cscbench.costs.binding import criterion_for
from cscbench.costs.formulas import Formulas
from cscbench.costs.objective import ActionCosts, LabelCosts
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
        return LabelCosts(data, criterion_for(spec, classes, outputs.inputs(dataset)), definition)
    actions, matrix, by_row = tuple(definition["actions"]), definition["matrix"], None
    if matrix is None and "formulas" in definition:
        formulas = Formulas(**definition["formulas"])
        by_row = formulas.matrices(outputs.inputs(dataset), classes, actions, "", origin="stored")
    # A mean under which each class has the right decision that was stored.
    right = definition.get("answers", ())[: len(classes)]
    mean = 1 - np.eye(len(actions))[right] if right else None
    return ActionCosts(data, actions, matrix and np.array(matrix), by_row=by_row, mean=mean)
