"""What a model remembers of its training file, so that it can read new rows in the same way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cscbench.arrays import Ints
from cscbench.data.audit.identifiers import find_identifiers
from cscbench.data.dataset import Dataset
from cscbench.data.encoding import level_counts
from cscbench.data.profiles import Profile, profiles_of, with_counts
from cscbench.data.row_sketch import RowSketch
from cscbench.data.table import Column, Style, Table


@dataclass(frozen=True)
class Training:
    """What ``score`` needs to read later outcomes, and to compare later rows with these."""

    class_counts: Sequence[int]  # or the rows that have each label
    known_counts: Sequence[int]  # the rows where each of those is known
    group_column: str | None
    group_size: float  # as ``mean_group_size`` gives it; copies of a row are a group too
    bin_edges: Sequence[float] | None
    has_gains: bool
    sketch: RowSketch


def mean_group_size(groups: Ints | None) -> float:
    """So many rows count as one, if those of a group are all alike (Kish 1965)."""
    return 1.0 if groups is None else float(np.bincount(groups)[groups].mean())


@dataclass(frozen=True, eq=False)
class Schema:
    columns: tuple[Column, ...]  # the features
    unused_levels: Mapping[str, tuple[str, ...]]  # declared, but in no training row
    identifiers: tuple[str, ...]  # features that look like them
    file_columns: tuple[str, ...]
    answer_columns: tuple[str, ...]
    style: Style
    cost_inputs: tuple[Column, ...] = ()
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    training: Training | None = None  # models before format 3 lack it

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        # Free text is the user's own, and a model needs none of it.
        columns = [replace(c, levels=()) if c.type == "words" else c for c in dataset.columns]
        coded = [position for position, column in enumerate(columns) if column.levels]
        unused, X = {}, dataset.own_features
        for position, counts in zip(coded, level_counts(X, coded), strict=True):
            column = dataset.columns[position]
            used = {column.levels[code] for code in counts.nonzero()[0]}
            if levels := tuple(level for level in column.levels if level not in used):
                unused[column.name] = levels
        identifiers = tuple(find_identifiers(X, dataset.columns))
        names = dataset.file_columns, dataset.answer_columns
        inputs = (
            [c for c in dataset.inputs.columns if c.name != dataset.policy]
            if dataset.inputs
            else []
        )
        rest = dataset.style, tuple(inputs), profiles_of(X, dataset.columns)
        return cls(tuple(columns), unused, identifiers, names[0], names[1], *rest)

    @classmethod
    def of_model(cls, dataset: Dataset) -> Self:
        """With what only a saved model needs."""
        schema, X = cls.of(dataset), dataset.features
        counts, known = dataset.class_counts
        training = Training(
            counts.tolist(),
            known.tolist(),
            dataset.group_column,
            mean_group_size(dataset.groups),
            dataset.bin_edges,
            dataset.has_gains,
            RowSketch.of(X, dataset.columns),
        )
        profiles = with_counts(schema.profiles, X, dataset.columns)
        return replace(schema, profiles=profiles, training=training)

    @classmethod
    def of_columns(cls, table: Table) -> Self:
        """With every column as a feature."""
        return cls(tuple(table.columns), {}, (), tuple(table.positions), (), table.style)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of ``dataclasses.asdict``, once JSON has made lists of the tuples."""
        columns, inputs = (
            tuple(Column(c["name"], c["type"], tuple(c["levels"])) for c in fields.get(key, ()))
            for key in ("columns", "cost_inputs")
        )
        names = [tuple(fields[key]) for key in ("identifiers", "file_columns", "answer_columns")]
        style = Style(**{**fields["style"], "missing": tuple(fields["style"]["missing"])})
        unused = fields["unused_levels"]
        profiles = {name: Profile(**own) for name, own in fields.get("profiles", {}).items()}
        if training := fields.get("training"):
            training = Training(**{**training, "sketch": RowSketch(**training["sketch"])})
        rest = style, inputs, profiles, training
        return cls(columns, unused, names[0], names[1], names[2], *rest)

    def with_columns(self, more: Iterable[Column]) -> Self:
        """For rows that must also have these. All are in the order of the training file."""
        places = {name: place for place, name in enumerate(self.file_columns)}
        columns = {column.name: column for column in (*more, *self.columns)}.values()
        return replace(
            self, columns=tuple(sorted(columns, key=lambda c: places.get(c.name, len(places))))
        )

    @cached_property
    def features(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def levels(self) -> frozenset[str]:
        return frozenset(level for column in self.columns for level in column.levels)

    @cached_property
    def positional_names(self) -> dict[int, tuple[str, ...]]:
        """By their count, the columns that a file with no header may have."""
        answers = set(self.answer_columns)
        unlabelled = tuple(name for name in self.file_columns if name not in answers)
        return {
            len(names): names for names in (tuple(self.features), unlabelled, self.file_columns)
        }
