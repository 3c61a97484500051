"""A loaded data set."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints, are_cheapest
from cscbench.data.findings import Audit
from cscbench.data.table import Column, Style, Table
from cscbench.hashing import digest

Task = Literal["multiclass", "multilabel"]


@dataclass(frozen=True, eq=False)
class NamedFrame:
    """A pandas frame, or one new row as a dictionary, where the name of a file could stand."""

    frame: Any
    name: str | None = None

    def __str__(self) -> str:
        return f"the data frame {self.name!r}" if self.name else "the data frame"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and targets, with all that a cost or a split may need to know about them."""

    name: str
    task: Task
    features: Features  # (N, D) float64, dense or CSR; NaN is missing
    columns: tuple[Column, ...]
    y: Array  # (N,) positions in `classes`; or (N, L) of 0 and 1, as floats if any is unknown (NaN)
    classes: tuple[str, ...]  # class or label names
    declared_classes: tuple[str, ...]  # `classes` in order, with any that have no rows
    ordered: bool = False  # the order is known to mean something
    costs: Floats | None = None  # (N, K) per-example costs, columns as `classes`
    weights: Floats | None = None  # (N,) row weights, which scale each row's costs
    groups: Ints | None = None  # (N,) rows of one group stay on one side of a split
    test_rows: Ints | None = None  # the rows that came from a given test file
    synthetic: bool = False
    notes: tuple[str, ...] = ()  # what was assumed or left out while reading
    file_columns: tuple[str, ...] = ()  # all that the file had, in its order
    answer_columns: tuple[str, ...] = ()  # those that held the class, the labels or the costs
    style: Style = field(default_factory=Style)
    bin_edges: tuple[float, ...] | None = None  # if a numeric target was cut into the classes
    has_gains: bool = False  # the file's cost columns held gains
    class_is_cheapest: bool = False  # the file has costs and no class, so `y` was made from them
    file: Path | None = None  # resolved; None for a frame, and for the catalog's data sets
    times: Floats | None = None  # (N,) only their order counts
    inputs: Table | None = None  # the columns of the cost's formulas, and of the policy
    policy: str | None = None  # the column of today's decisions
    withheld: str = ""  # how those have kept some rows from having an outcome
    incumbent: Table | None = None  # the one column of an existing score
    segments: Table | None = None  # the columns of --by, which change no score
    timeline: Table | None = None  # the column of ``times``, which names a backtest's periods
    featureless_costs: Floats | None = None  # what is paid without computing features, if less
    folds: Ints | None = None  # (N,) the given fold that tests each row, or -1 for none
    file_rows: Ints | None = None  # (N,) each row's place among all those of its file
    folds_are_pinned: bool = False  # by the catalog, so they are no part of the fingerprint
    group_column: str | None = None
    time_column: str | None = None
    splits_copies: bool = False  # as the catalog's papers did
    audit: Audit = field(default_factory=Audit)
    copies: Ints | None = None  # (N,) rows that are copies of each other share a number
    groups_are_copies: bool = False  # and nothing else, so each has one class and can be balanced

    def __len__(self) -> int:
        return len(self.y)

    @property
    def own_rows(self) -> Ints:
        """The rows that did not come from a given test file."""
        rows = np.arange(len(self))
        return rows if self.test_rows is None else np.delete(rows, self.test_rows)

    @property
    def own_features(self) -> Features:
        return self.features if self.test_rows is None else self.features[: self.test_rows[0]]

    @property
    def class_counts(self) -> tuple[Ints, Ints]:
        """For each class or label, the rows that have it, and the rows where that is known."""
        if self.task == "multilabel":
            return (self.y == 1).sum(axis=0), (~np.isnan(self.y)).sum(axis=0)
        counts = np.bincount(self.y, minlength=len(self.classes))
        return counts, np.full(len(counts), len(self))

    @property
    def is_sparse(self) -> bool:
        """Whether its encoded features are mostly zeros."""
        return sparse.issparse(self.features) or any(c.type == "words" for c in self.columns)

    @cached_property
    def right_choices(self) -> Array | None:
        """(N, K) booleans, if a tie for the cheapest gives some row more than one class."""
        if self.costs is None or not self.class_is_cheapest:
            return None
        is_cheapest = are_cheapest(self.costs)
        return is_cheapest if is_cheapest.sum() > len(self) else None

    @cached_property
    def strata(self) -> Array:
        """The labels that splits balance and take their seeds from. No method learns from them."""
        if self.right_choices is None or not self.folds_are_pinned:
            return self.y
        # The committed scores of the catalog's scenarios rest on the seeds that this gives.
        by_name = np.argsort(self.classes)
        return by_name[self.right_choices[:, by_name].argmax(axis=1)]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that can change a score."""
        X = self.features
        values = [X.shape, X.indptr, X.indices, X.data] if sparse.issparse(X) else X
        columns = [(column.type, column.levels) for column in self.columns]
        targets: list[Any] = [self.y, self.classes, self.declared_classes, self.costs, self.weights]
        targets += [] if self.right_choices is None else [self.right_choices, "no preference"]
        targets += [] if self.times is None else [self.times]
        targets += [] if self.featureless_costs is None else [self.featureless_costs]
        targets += [] if self.folds is None or self.folds_are_pinned else [self.folds]
        targets += [] if self.copies is None else ["copies", self.copies]
        if self.inputs is not None:
            targets += [[(c.name, c.levels) for c in self.inputs.columns], self.inputs.values]
        if self.incumbent is not None and self.incumbent.columns[0] not in self.columns:
            targets += ["incumbent", self.incumbent.columns[0].levels, self.incumbent.values]
        return digest(values, columns, targets, self.groups, self.test_rows)
