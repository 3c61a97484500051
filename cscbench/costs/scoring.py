"""The mean cost of predictions, as a function and as a scikit-learn scorer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRequest

from cscbench.costs.arguments import check_indexes, classes_in_order, costs_of, positions
from cscbench.costs.costs import Costs
from cscbench.costs.named_matrix import is_named


def mean_cost(
    y_true: Any,
    y_pred: Any,
    cost_matrix: Any = None,
    *,
    classes: Any = None,
    actions: Any = None,
    costs: Any = None,
    sample_weight: Any = None,
) -> float:
    """The mean cost of ``y_pred``, under a matrix (rows = truth) or per-example ``costs``.

    ``classes`` gives the order of the rows and columns. It defaults to the order of a
    Categorical, or else to the sorted labels of ``y_true``, which must then hold every class.

    >>> mean_cost(["ill", "well"], ["well", "well"], [[0, 10], [1, 0]])
    5.0
    """
    if cost_matrix is None and costs is None:
        raise ValueError(
            "there are no costs to score with. A search hands per-example costs to its scorer only "
            "after sklearn.set_config(enable_metadata_routing=True)."
        )
    check_indexes(y_true=y_true, y_pred=y_pred, costs=costs, sample_weight=sample_weight)
    seen = classes_in_order(y_true, np.unique(y_true), cost_matrix)
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    if y_true.shape != y_pred.shape or y_true.ndim != 1:
        raise ValueError(f"expected two lists of one length, got {y_true.shape} and {y_pred.shape}")
    table = costs_of(cost_matrix, classes, actions, seen)
    per_example = table.per_example(positions(y_true, table.classes), costs)
    paid = per_example[np.arange(len(y_pred)), positions(y_pred, table.actions)]
    return float(np.average(paid, weights=sample_weight))


def cost_scorer(cost_matrix: Any = None, *, classes: Any = None, actions: Any = None) -> Any:
    """A ``scoring=`` argument that gives minus the mean cost, for any classifier.

    Without a matrix it scores by the per-example ``costs=`` that metadata routing hands it. Costs
    with no names are read in the order of the model's own: its ``classes=``, or the sorted labels.
    """
    return _CostScorer(cost_matrix, classes, actions)


@dataclass(eq=False)
class _CostScorer:
    cost_matrix: Any
    classes: Any
    actions: Any

    # scikit-learn's threshold tuner takes a scorer apart, and expects these three.
    _sign = -1

    @property
    def _kwargs(self) -> dict[str, Any]:
        return {"cost_matrix": self.cost_matrix, "classes": self.classes, "actions": self.actions}

    @property
    def _score_func(self) -> Any:
        return mean_cost

    def __call__(
        self, estimator: Any, X: Any, y: Any, sample_weight: Any = None, costs: Any = None
    ) -> float:
        classes, actions = self.classes, self.actions
        if not is_named(self.cost_matrix):
            table = _table_of(estimator, y, self.cost_matrix)
            classes = table.classes if classes is None else classes
            actions = table.actions[len(table.classes) :] if actions is None else actions
        names = {"classes": classes, "actions": actions}
        predictions = estimator.predict(X)
        return -mean_cost(
            y, predictions, self.cost_matrix, **names, costs=costs, sample_weight=sample_weight
        )

    def get_metadata_routing(self) -> Any:
        request = MetadataRequest(owner="cost_scorer")
        request.score.add_request(param="costs", alias=self.cost_matrix is None)
        return request

    _get_metadata_request = get_metadata_routing


def _table_of(model: Any, y: Any, cost_matrix: Any) -> Costs:
    """The names that a fitted model, or the one inside a pipeline or a search, goes by."""
    if isinstance(model, Pipeline):
        return _table_of(model[-1], y, cost_matrix)
    if hasattr(model, "best_estimator_"):
        return _table_of(model.best_estimator_, y, cost_matrix)
    if table := getattr(model, "table_", None):
        return table
    classes = classes_in_order(y, model.classes_, cost_matrix)
    return Costs(classes, classes)
