"""Costs applied to the rows of a data set: all that the runner needs to know about a task."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.class_shares import ratios
from cscbench.costs.costs import Costs, class_mean_costs
from cscbench.costs.criteria import NAMED, STANDARD, Criterion, PricedHamming
from cscbench.costs.label_prices import mean_prices, of_rows
from cscbench.costs.limits import Limits
from cscbench.data.dataset import Dataset


class Objective(Protocol):
    """``rows`` index the data set, and ``predictions`` has one entry for each of them."""

    @property
    def kind(self) -> str:
        """class-dependent, row-dependent, per-example, criterion or pooled."""

    @property
    def explanation(self) -> str:
        """How the spec was applied, where the reader could not know."""

    @property
    def headline(self) -> str:
        """The metric that tables show."""

    def to_json(self) -> dict[str, Any]:
        """What the store keeps, and hashes, to tell these costs from any others."""

    def trained_on(self, rows: Ints) -> Self:
        """With all that only a split's training rows may settle."""

    def weighted_to(self, limits: Limits, rows: Ints) -> Self:
        """So that these rows count as they would under any given class shares."""

    def sizes(self, rows: Ints) -> Floats | None:
        """The rows that each then stands for, if not 1."""

    def estimator_params(self) -> dict[str, Any]:
        """The constructor arguments that tell a method of these costs."""

    def fit_params(self, rows: Ints) -> dict[str, Any]: ...

    def losses(self, rows: Ints, predictions: Array) -> Floats:
        """The cost that each row pays, as the user gave it."""

    def blind_losses(self, rows: Ints, predictions: Array) -> Floats:
        """The loss by which cost-blind methods are tuned."""

    def errors(self, rows: Ints, predictions: Array) -> Floats: ...


@dataclass(frozen=True, eq=False)
class MulticlassObjective:
    """Predictions are positions in ``actions``."""

    dataset: Dataset
    costs: Costs
    explanation: str = ""
    named: tuple[str, ...] = ()  # the classes that the spec names, in its order
    by_row: Floats | None = None  # (N, K, A), if the costs vary by row
    mean: Floats | None = None  # then, for each class, the mean of its training rows' costs
    headline: str = "cost"

    @property
    def actions(self) -> tuple[str, ...]:
        return self.costs.actions

    @property
    def kind(self) -> str:
        if not self.costs.has_matrices:
            return "per-example"
        return "row-dependent" if self.costs.varies_by_row else "class-dependent"

    def to_json(self) -> dict[str, Any]:
        return self.costs.to_json()

    def trained_on(self, rows: Ints) -> Self:
        if self.by_row is None:
            return self
        mean = class_mean_costs(self.by_row[rows], self.dataset.y[rows])
        return replace(self, costs=self.costs.with_right_actions(mean), mean=mean)

    def weighted_to(self, limits: Limits, rows: Ints) -> Self:
        weights = []
        if limits.class_shares:
            counts = np.bincount(self.dataset.y[rows], minlength=len(self.costs.classes))
            weights = ratios(limits.shares_of(self.costs.classes), counts / len(rows)).tolist()
        return replace(self, costs=replace(self.costs, test_weights=weights))

    def averaged(self) -> Self:
        """For a method that trains on one matrix."""
        if self.by_row is None:
            return self
        return replace(self, costs=replace(self.costs, matrix=self.mean), by_row=None)

    def without_features(self) -> Self:
        """For a decision that looks at no feature, where computing them has a price."""
        bare = self.dataset.featureless_costs
        return self if bare is None else replace(self, dataset=replace(self.dataset, costs=bare))

    def matrices(self, rows: Ints) -> Floats | None:
        """(K, A) or (N, K, A), unless only the true class's costs are known."""
        return self.costs.matrix if self.by_row is None else self.by_row[rows]

    def sizes(self, rows: Ints) -> Floats | None:
        weights = self.costs.test_weights
        return np.array(weights)[self.dataset.y[rows]] if weights else None

    def uses(self, rows: Ints) -> Floats | None:
        """(N, A): what each action takes of a budget, if the spec says."""
        return None if self.costs.uses is None else self._uses[rows]

    @cached_property
    def _uses(self) -> Floats:
        return self.costs.uses_of(self.dataset.inputs, len(self.dataset), "", origin="stored")

    def weights(self, rows: Ints) -> Floats:
        """What each row's costs are multiplied by: its own weight, times its size."""
        own, sizes = self.dataset.weights, self.sizes(rows)
        weights = np.ones(len(rows)) if own is None else own[rows]
        return weights if sizes is None else weights * sizes

    def action_costs(self, rows: Ints) -> Floats:
        """(N, A): what each action costs on each row."""
        data = self.dataset
        if self.by_row is not None:
            costs = self.by_row[rows, data.y[rows]]
        elif self.costs.matrix is None:
            assert data.costs is not None
            costs = data.costs[rows]
        else:
            costs = self.costs.matrix[data.y[rows]]
        return costs * self.weights(rows)[:, None]

    def estimator_params(self) -> dict[str, Any]:
        classes, extra = self._offered
        matrix = None
        if self.costs.matrix is not None and self.dataset.weights is None:
            columns = self.costs.method_actions[classes + extra]
            matrix = self.costs.matrix[np.ix_(np.array(classes), columns)]
        return {"cost_matrix": matrix, "classes": np.array(classes), "actions": np.array(extra)}

    def fit_params(self, rows: Ints) -> dict[str, Any]:
        if self.costs.matrix is not None and self.dataset.weights is None:
            return {}
        classes, extra = self._offered
        columns = self.costs.method_actions[classes + extra]
        return {"costs": self.action_costs(rows).take(columns, axis=1)}

    def losses(self, rows: Ints, predictions: Array) -> Floats:
        return self.action_costs(rows)[np.arange(len(rows)), predictions]

    def errors(self, rows: Ints, predictions: Array) -> Floats:
        if not self.costs.has_matrices and self.dataset.right_choices is not None:
            return 1.0 - self.dataset.right_choices[rows, predictions]
        return (predictions != self.costs.right_actions[self.dataset.y[rows]]).astype(float)

    blind_losses = errors

    @cached_property
    def _offered(self) -> tuple[list[int], list[int]]:
        """The classes and extra actions that methods are told of, whatever a test file holds."""
        data = self.dataset
        classes = list(range(len(data.classes)))
        if data.test_rows is not None and self.costs.has_matrices:
            classes = np.unique(data.y[data.own_rows]).tolist()
        if not self.costs.actions_are_classes:
            return classes, [k for k in range(len(self.costs.method_actions)) if k not in classes]
        others = dict.fromkeys([*self.named, *self.actions[len(data.classes) :]])
        return classes, [k for k in map(self.actions.index, others) if k not in classes]


@dataclass(frozen=True, eq=False)
class MultilabelObjective:
    """Predictions are 0/1 label vectors."""

    dataset: Dataset
    criterion: Criterion
    settings: Mapping[str, Any]  # of the spec, which give the criterion again
    explanation: str = ""
    mean: PricedHamming | None = None  # of the training rows, where each row has its own prices

    @property
    def kind(self) -> str:
        return "pooled" if self.criterion.is_pooled else "criterion"

    @property
    def headline(self) -> str:
        is_named = any(self.criterion is named for named in NAMED.values())
        return self.criterion.name if is_named and self.dataset.weights is None else "cost"

    def to_json(self) -> dict[str, Any]:
        return dict(self.settings)

    def prices(self, rows: Ints) -> PricedHamming | None:
        """Those of these rows, if each has its own."""
        own = self.criterion
        return of_rows(own, rows) if isinstance(own, PricedHamming) and own.is_by_row else None

    def trained_on(self, rows: Ints) -> Self:
        prices = self.prices(rows)
        return replace(self, mean=mean_prices(prices, self.dataset.y[rows])) if prices else self

    def weighted_to(self, limits: Limits, rows: Ints) -> Self:
        return self

    def sizes(self, rows: Ints) -> None:
        return None

    def estimator_params(self) -> dict[str, Any]:
        return {"criterion": self.mean or self.criterion}

    def fit_params(self, rows: Ints) -> dict[str, Any]:
        return {}

    def losses(self, rows: Ints, predictions: Array) -> Floats:
        data, criterion = self.dataset, self.prices(rows) or self.criterion
        weights = None if data.weights is None else data.weights[rows]
        return criterion.losses(data.y[rows], predictions, weights)

    def blind_losses(self, rows: Ints, predictions: Array) -> Floats:
        return STANDARD["hamming"].losses(self.dataset.y[rows], predictions)

    def errors(self, rows: Ints, predictions: Array) -> Floats:
        return STANDARD["subset"].losses(self.dataset.y[rows], predictions)
