"""The scikit-learn face of a multiclass method: validate once, then call the algorithm."""

from dataclasses import field
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from cscbench.arrays import Array, Estimator, Features, Ints, are_cheapest, one_cheapest
from cscbench.costs.arguments import (
    check_indexes,
    classes_in_order,
    costs_of,
    normalised,
    positions,
)
from cscbench.costs.costs import Costs
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import for_numbered_classes
from cscbench.learners.sharing import share_work
from cscbench.methods.base import Method
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class MulticlassMethod(ClassifierMixin, Method):
    """A subclass states its algorithm in ``_fit`` and ``_choose``.

    Parameters
    ----------
    cost_matrix : array-like of shape (K, A) or None
        Rows are the truth, and columns the prediction. A data frame is matched by name. Without
        this or ``fit(costs=)``, every mistake costs 1.
    classes : array-like of shape (K,) or None
        The labels in the order of the rows and columns. None means the sorted labels of y, or the
        order of a Categorical.
    actions : array-like or None
        Names for any columns after the K classes, such as ``["refer"]``.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The labels, sorted, as scikit-learn's tools assume.
    actions_ : ndarray of shape (A,)
        All that ``predict`` can return, in the order of the costs' columns.
    """

    __metadata_request__fit: ClassVar = {"costs": True}
    __metadata_request__score: ClassVar = {"costs": True}

    estimator: Estimator = field(default=None, kw_only=False)
    cost_matrix: Any = None
    classes: Any = None
    actions: Any = None
    random_state: Any = 0

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        raise NotImplementedError

    def _choose(self, X: Features) -> Ints:
        """Each row's prediction, as a position in ``actions_``."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None, costs: Any = None) -> Self:
        """Learn from labels ``y``, or from (N, A) per-example ``costs``, or from both.

        Without ``y``, an example's label is its cheapest class. A tie teaches no preference.
        """
        check_indexes(X=X, y=y, costs=costs)
        X = self._check_features(X, fitting=True)
        table, codes = self._check_targets(X, y, costs)
        given = table.per_example(codes, costs)
        learner = self._learner()
        if self.estimator is not None and learner is not None and self.learner_sees_classes:
            learner = for_numbered_classes(learner, table.classes)
        no_costs = costs is None and table.matrix is None
        best = are_cheapest(given[:, : len(table.classes)]) if y is None else None
        seed = self._seed()
        examples = Examples(X, codes, *normalised(given), given, table, seed, no_costs, best)
        with share_work(learner, X):
            self._fit(learner, examples)
        self._keep(table, costs_per_example=costs is not None)
        return self

    def predict(self, X: Any) -> Array:
        choices = self._choose(self._check_features(X, fitting=False))
        return self.actions_[choices]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, costs: Any = None) -> float:
        """Minus the mean cost, so that more is better; accuracy if no costs were ever given."""
        check_indexes(X=X, y=y, costs=costs, sample_weight=sample_weight)
        choices = self._choose(self._check_features(X, fitting=False))
        if costs is not None:
            per_example = self.table_.checked_costs(costs, len(choices))
        elif self.costs_per_example_:
            raise ValueError(
                "this model was fitted on per-example costs, so score needs costs= too. A search "
                "passes them on only after sklearn.set_config(enable_metadata_routing=True)."
            )
        elif self.table_.matrix is None:
            right = self.actions_[choices] == column_or_1d(y)
            return float(np.average(right, weights=sample_weight))
        else:
            check_consistent_length(choices, y)
            per_example = self.table_.matrix[positions(column_or_1d(y), self.table_.classes)]
        paid = per_example[np.arange(len(choices)), choices]
        return -float(np.average(paid, weights=sample_weight))

    def _keep(self, table: Costs, *, costs_per_example: bool) -> None:
        self.table_ = table
        self.classes_ = np.sort(table.classes)
        self.actions_ = table.actions
        self.costs_per_example_ = costs_per_example

    def _check_targets(self, X: Features, y: Any, costs: Any) -> tuple[Costs, Ints]:
        if y is None and costs is not None:
            n_columns = check_array(costs, input_name="costs").shape[1]
            names = np.asarray(getattr(costs, "columns", range(n_columns)))
            n_classes = n_columns - (0 if self.actions is None else len(self.actions))
            table = costs_of(self.cost_matrix, self.classes, self.actions, names[:n_classes])
            given = table.checked_costs(costs, X.shape[0])
            return table, one_cheapest(given[:, : len(table.classes)])
        seen, codes = np.unique(self._check_labels(y), return_inverse=True)
        if len(codes) != X.shape[0]:
            raise ValueError(f"X and y have inconsistent lengths: {X.shape[0]} and {len(codes)}")
        has_costs = self.cost_matrix is not None or costs is not None
        order = classes_in_order(y, seen, self.cost_matrix) if has_costs else seen
        table = costs_of(self.cost_matrix, self.classes, self.actions, order)
        if len(table.actions) < 2:
            raise ValueError("y holds only one class; name the others in classes=")
        return table, positions(seen, table.classes)[codes]

    def _check_labels(self, y: Any) -> Array:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuU":
            return y
        if (is_missing := _are_missing(y)).ndim == 1 and is_missing.any():
            raise ValueError(
                f"y is missing at row {is_missing.argmax()}, counted from 0: it contains NaN. "
                "Leave out the rows that have no class."
            )
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_classification_targets(y)
        return y


def _are_missing(y: Any) -> Array:
    import pandas as pd

    return np.asarray(pd.isna(np.asarray(y, dtype=object)))
