"""Multiclass costs, matched to the classes: what a spec or an estimator's arguments resolve to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from cscbench.arrays import Floats, Ints
from cscbench.errors import listed


@dataclass(frozen=True, eq=False)
class Costs:
    """A (classes, actions) matrix for each row, with rows = truth.

    It is one fixed ``matrix``, or ``formulas`` give it. With neither, the data holds each row's
    costs, and only those of its true class are known. Models and stores save ``to_json()``,
    which ``binding.costs_from_json`` reads.
    """

    classes: Any  # names, in a tuple; an estimator has its labels, in an array
    actions: Any  # the classes and then any further actions, or else actions that are no classes
    matrix: Floats | None = None
    formulas: Any = None  # ``Formulas``, which read tables, so estimators do not import them
    unit: str = ""
    experts: Mapping[str, Floats] = field(default_factory=dict)
    expert_weights: Mapping[str, float] = field(default_factory=dict)
    cheapest_actions: Sequence[int] = ()  # for each class, if the actions are no classes
    test_weights: Sequence[float] = ()  # for each class, so that test rows have the given shares
    uses: Any = None  # ``Formulas`` with one row: what each action takes of a budget

    @property
    def actions_are_classes(self) -> bool:
        return tuple(self.actions[: len(self.classes)]) == tuple(self.classes)

    @property
    def has_matrices(self) -> bool:
        return self.matrix is not None or self.formulas is not None

    @property
    def varies_by_row(self) -> bool:
        return self.matrix is None and self.formulas is not None

    @property
    def right_actions(self) -> Ints:
        """For each class, the action that is no error."""
        return np.array(self.cheapest_actions or range(len(self.classes)))

    @property
    def method_actions(self) -> Ints:
        """The action for each output of a method, which predicts classes and further actions."""
        right = self.right_actions.tolist()
        return np.array([*right, *sorted({*range(len(self.actions))} - {*right})])

    def with_right_actions(self, matrix: Floats) -> Self:
        """Where the actions are no classes, a class's right one is its cheapest in ``matrix``."""
        if self.actions_are_classes:
            return self
        return replace(self, cheapest_actions=matrix.argmin(axis=1).tolist())

    def matrices(
        self, rows: Any, source: str, known: Collection[str] = (), origin: str = "new"
    ) -> Floats:
        """(N, K, A), from the formulas. The arguments are as for ``Formulas.matrices``."""
        return self.formulas.matrices(rows, self.classes, self.actions, source, known, origin)

    def uses_of(
        self, rows: Any, n_rows: int, source: str, known: Collection[str] = (), origin: str = "new"
    ) -> Floats:
        """(N, A): what each action takes of a budget. With no columns, ``rows`` may be None."""
        uses = self.uses.uses(rows, self.actions, source, known, origin)
        return np.broadcast_to(uses, (n_rows, len(self.actions)))

    def with_matrix(self, matrix: Any) -> Self:
        checked = self._checked("cost_matrix", matrix, len(self.classes), "class")
        return replace(self, matrix=checked)

    def per_example(self, y: Ints, costs: Any = None) -> Floats:
        """The (N, A) costs: those given, or else the matrix's rows, or else 0/1 costs."""
        if costs is not None and self.matrix is not None:
            raise ValueError("pass either cost_matrix= or costs=, not both")
        if costs is not None:
            return self.checked_costs(costs, len(y))
        if self.matrix is not None:
            return self.matrix[y]
        if len(self.actions) > len(self.classes):
            raise ValueError("actions= needs their costs: pass cost_matrix= or costs=")
        return (y[:, None] != np.arange(len(self.classes))).astype(float)

    def checked_costs(self, costs: Any, n_examples: int) -> Floats:
        if hasattr(costs, "columns"):
            names, actions = list(map(str, costs.columns)), list(map(str, self.actions))
            if sorted(names) == sorted(actions):
                costs = np.asarray(costs)[:, [names.index(action) for action in actions]]
            elif list(costs.columns) != list(range(len(names))):
                raise ValueError(
                    f"costs has the columns {listed(names)}, expected {listed(actions)}. Rename "
                    "them, or pass an array with its columns in that order."
                )
        return self._checked("costs", costs, n_examples, "example")

    def _checked(self, name: str, costs: Any, n_rows: int, row: str) -> Floats:
        try:
            array = np.array(costs, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} takes rows of numbers, or a data frame ({error})") from None
        if array.shape != (n_rows, len(self.actions)):
            raise ValueError(
                f"{name} has shape {array.shape}, expected {(n_rows, len(self.actions))}: a row "
                f"per {row}, and a column for each of {listed(self.actions)}. If y lacks some "
                "class, name them all in classes=; name columns that are not classes in actions=."
            )
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite; give even the worst mistake a price")
        return array

    def to_json(self) -> dict[str, Any]:
        # Cell keys hash this, so the later keys are left out where they are unused.
        later = {
            "unit": self.unit,
            "formulas": self.formulas and asdict(self.formulas),
            "answers": self.cheapest_actions and self.method_actions.tolist(),
            "test_weights": list(self.test_weights),
            "uses": self.uses and asdict(self.uses),
        }
        return {key: value for key, value in later.items() if value} | {
            "actions": self.actions,
            "matrix": None if self.matrix is None else self.matrix.tolist(),
            "experts": {name: matrix.tolist() for name, matrix in self.experts.items()},
            "expert_weights": dict(self.expert_weights),
        }


def class_mean_costs(matrices: Floats, y: Ints) -> Floats:
    """(K, A): each class's line of (N, K, A) matrices, over its own rows if it has any."""
    each = (matrices[y == k, k] if k in y else matrices[:, k] for k in range(matrices.shape[1]))
    return np.array([own.mean(axis=0) for own in each])
