"""The clean training data that a multiclass method's algorithm sees."""

from dataclasses import dataclass, replace

import numpy as np

from cscbench.arrays import Array, Features, Floats, Ints, take_rows
from cscbench.costs.arguments import TOLERANCE
from cscbench.costs.costs import Costs
from cscbench.errors import Unsuitable


@dataclass(frozen=True)
class Examples:
    X: Features
    y: Ints  # positions among the classes, some of which may have no rows
    costs: Floats  # (N, A); each row's minimum is 0, and the non-zero entries have mean 1
    unit: float  # what a cost of 1 here is in the user's unit
    given_costs: Floats  # (N, A), as the user gave them
    table: Costs
    seed: int
    costs_are_default: bool  # the user gave none, so they are 0/1
    cheapest: Array | None = None  # (N, K) booleans, if `y` is only one of each row's cheapest

    @property
    def n_classes(self) -> int:
        return len(self.table.classes)

    @property
    def n_actions(self) -> int:
        return len(self.table.actions)

    def is_right(self, action: int) -> Array:
        """(N,) booleans: whether this is the example's class, or ties for it."""
        if self.cheapest is None or action >= self.n_classes:
            return self.y == action
        return self.cheapest[:, action]

    def errors(self) -> Floats:
        """(N, A): 0 for a right action, and 1 for any other."""
        return 1.0 - np.column_stack([self.is_right(k) for k in range(self.n_actions)])

    def labelled(self) -> tuple[Ints | None, Ints]:
        """Rows and labels to learn from. Without ties, the rows are None: all, in their order."""
        if self.cheapest is None or self.cheapest.sum() == len(self.y):
            return None, self.y
        return each_right_choice(self.cheapest)

    def untied(self) -> "Examples":
        """With the rows of ``labelled``, so that each has one class."""
        rows, y = self.labelled()
        if rows is None:
            return self
        X, costs, given = take_rows(self.X, rows), self.costs[rows], self.given_costs[rows]
        return replace(self, X=X, y=y, costs=costs, given_costs=given, cheapest=None)

    def without_costs(self) -> "Examples":
        """The same examples, with every mistake at the same price."""
        costs, table = self.errors(), replace(self.table, matrix=None)
        return replace(
            self, costs=costs, unit=1.0, given_costs=costs, table=table, costs_are_default=True
        )

    def as_class_dependent(self) -> tuple[Floats, Floats]:
        """A (K, A) matrix and (N,) weights whose product is the given costs.

        Raises ``Unsuitable`` if examples of one class differ by more than a weight.
        """
        if self.table.matrix is not None:
            return self.table.matrix, np.ones(len(self.y))
        sizes = np.abs(self.given_costs).max(axis=1)
        matrix = np.zeros((self.n_classes, self.n_actions))
        weights = np.ones(len(self.y))
        for label in np.unique(self.y):
            rows = np.flatnonzero(self.y == label)
            if sizes[rows].any():
                largest = rows[sizes[rows].argmax()]
                relative = sizes[rows] / sizes[largest]
                weights[rows] = relative / relative.mean()
                matrix[label] = self.given_costs[largest] * relative.mean()
        rebuilt = matrix[self.y] * weights[:, None]
        if (np.abs(rebuilt - self.given_costs) > TOLERANCE * sizes[:, None]).any():
            raise Unsuitable(
                "this method needs class-dependent costs, and these differ within a class; "
                "csovo and osr take per-example costs"
            )
        return matrix, weights


def each_right_choice(is_right: Array) -> tuple[Ints, Ints]:
    """A row stands once for each of its right choices. One in which all are right says nothing
    about which to take, and is left out, unless no other row is left.

    >>> each_right_choice(np.array([[1, 1, 1], [0, 1, 1], [1, 0, 0]], dtype=bool))
    (array([1, 1, 2]), array([1, 2, 0]))
    """
    is_telling = ~is_right.all(axis=1, keepdims=True)
    rows, choices = np.nonzero(is_right & is_telling if is_telling.any() else is_right)
    return rows, choices
