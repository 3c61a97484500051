"""Rows to score decisions on: their answers, under known classes, and the columns that price them.

No model learns from them, so they may have a single class, and they need no features.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pandas.util import hash_pandas_object

from cscbench.arrays import Floats, one_cheapest
from cscbench.data import catalog
from cscbench.data.assembly import rows_to_keep, without_features
from cscbench.data.conforming import conformed
from cscbench.data.cost_columns import columns_of_classes, read_costs
from cscbench.data.dataset import Dataset, NamedFrame
from cscbench.data.files import name_of, read_table, with_options
from cscbench.data.keys import keys_of
from cscbench.data.loading import Source, located
from cscbench.data.outcomes import Outcomes, with_key, with_outcomes
from cscbench.data.recipes import read_entry
from cscbench.data.schema import Schema
from cscbench.data.table import Column, Table, recode
from cscbench.data.targets import Target, label_target, target_of_sets
from cscbench.errors import InputError, listed, unknown_name
from cscbench.hashing import digest, file_digest
from cscbench.options import ReadOptions

_READING = ("encoding", "separator", "decimal", "header", "sheet", "date_format", "missing")


@dataclass(frozen=True)
class Answers:
    """``options`` name their columns. Any class that is new comes after ``classes``."""

    options: ReadOptions
    classes: tuple[str, ...] = ()  # or labels
    bin_edges: tuple[float, ...] | None = None

    @property
    def are_sets(self) -> bool:
        labels = self.options.labels
        return len(labels) == 1 and labels != self.classes

    @property
    def columns(self) -> list[Column]:
        options = self.options
        columns = [Column(name, "numeric") for name in options.cost_columns]
        # A level with a separator has the reader take an empty field for the empty set.
        columns += [Column(n, "nominal", (";",) if self.are_sets else ()) for n in options.labels]
        if options.target is None:
            return columns
        if self.bin_edges is not None:
            return [Column(options.target, "numeric")]
        return [*columns, Column(options.target, "nominal", () if columns else self.classes)]


@dataclass(frozen=True, eq=False)
class LabelledRows:
    table: Table  # every row of the file, with an outcome or not
    dataset: Dataset  # those that have one; ``file_rows`` are their places in the table
    content: str  # a hash of the file and of how it was read


def read_labelled_rows(
    source: Source, answers: Answers, schema: Schema, outcomes: Outcomes | None, key: str | None
) -> LabelledRows:
    """``schema`` is a model's, which says how the file is written, or else an empty one."""
    options, names = answers.options, [column.name for column in answers.columns]
    typed = {column.name: column for column in (*schema.cost_inputs, *schema.columns)}
    wanted = [*answers.columns, *(typed[name] for name in options.cost_inputs if name in typed)]
    wanted += [Column(name, "nominal") for name in filter(None, [options.policy, options.group])]
    wanted = list({column.name: column for column in reversed(wanted)}.values())
    whole = replace(schema, columns=tuple(c for c in schema.columns if c.name not in names))
    whole = replace(whole.with_columns(wanted), identifiers=tuple(filter(None, [key])))
    if not outcomes:
        whole = replace(whole, answer_columns=())

    entry = catalog.entries().get(source.lower()) if isinstance(source, str) else None
    file = None if entry and not Path(str(source)).is_file() else located(source)
    if file is not None:
        table, name = read_table(file, with_key(options, key), whole), name_of(file)
    else:
        assert entry is not None
        gaps = ReadOptions(missing=(*options.missing, *schema.style.missing))
        table, name = with_options(read_entry(entry, options.cost_inputs), gaps), entry.name
    if outcomes:
        table = with_outcomes(table, outcomes, options, whole, names)
    elif key is not None:
        keys_of(table, key)
    is_usual_group = schema.training and options.group == schema.training.group_column
    if is_usual_group and options.group not in table.positions:
        options = replace(options, group=None)

    _check_columns(table, options, names)
    table = _with_just(table, replace(whole, columns=tuple(wanted)), options, names)
    target = _target(table, answers)
    rows_to_keep(table, target, "no outcome yet")
    dataset = replace(
        without_features(table, options, name, target),
        answer_columns=tuple(names),
        file=file.resolve() if isinstance(file, Path) else None,
        synthetic=file is None and entry is not None and entry.synthetic,
    )
    reading = [getattr(options, option) for option in _READING]
    return LabelledRows(table, dataset, digest(file and _content_of(file), reading))


def _content_of(source: Path | NamedFrame) -> str:
    """A hash of a file, a folder of them, or a frame."""
    if isinstance(source, NamedFrame):
        texts = source.frame.apply(lambda cells: cells.map(str) if cells.dtype == object else cells)
        rows = hash_pandas_object(texts, index=False).to_numpy()
        return digest([str(name) for name in source.frame.columns], rows.view(np.int64))
    files = sorted(filter(Path.is_file, source.iterdir())) if source.is_dir() else [source]
    return digest([file_digest(file) for file in files])


def _check_columns(table: Table, options: ReadOptions, answers: list[str]) -> None:
    if not table.open_ended and (lacking := [n for n in answers if n not in table.positions]):
        raise InputError(
            f"{table.path} lacks the outcome {listed(lacking)}. Give a file that has it with "
            "--outcomes FILE --key COL, or name its column with --target."
        )
    named = [(f"--{role}", getattr(options, role)) for role in ("policy", "group", "incumbent")]
    for flag, name in [*named, *(("--by", name) for name in options.by)]:
        if name is not None and name not in table.positions:
            raise unknown_name("column", name, table.names, f"{table.path}: {flag}")


def _with_just(table: Table, schema: Schema, options: ReadOptions, answers: list[str]) -> Table:
    """The schema's columns as a model knows them, and any others that are wanted as they are."""
    needed, every = {*table.positions, *answers, *options.cost_inputs}, np.ones(len(table), bool)
    schema = replace(schema, columns=tuple(c for c in schema.columns if c.name in needed))
    own = table.only(schema.features, every)
    own = conformed(replace(table, columns=own.columns, values=own.values), schema, answers)
    wanted = [*options.by, *options.cost_inputs, *filter(None, [options.incumbent])]
    others = table.only((name for name in wanted if name not in schema.features), every)
    values = np.hstack([own.values, others.values])
    return replace(table, columns=own.columns + others.columns, values=values)


def _target(table: Table, answers: Answers) -> Target:
    options = answers.options
    if options.labels:
        return _labels(table, answers)
    if options.cost_columns:
        return _costs(table, answers)
    position = table.positions[str(options.target)]
    fields, names = table.fields(position), table.columns[position].levels
    if answers.bin_edges is not None:
        names = tuple(str(k + 1) for k in range(len(answers.bin_edges) + 1))
        fields = np.where(np.isnan(fields), np.nan, np.searchsorted(answers.bin_edges, fields))
    return _in_order(names, fields, answers.classes)


def _in_order(names: Sequence[str], codes: Floats, classes: Sequence[str]) -> Target:
    found = [names[int(code)] for code in np.unique(codes[~np.isnan(codes)])]
    places = {name: k for k, name in enumerate(dict.fromkeys([*classes, *found]))}
    y = recode(codes, [places.get(name, 0) for name in names])
    return Target(np.nan_to_num(y).astype(np.int64), ~np.isnan(y), tuple(places))


def _costs(table: Table, answers: Answers) -> Target:
    options, names = answers.options, answers.options.cost_columns
    costs, known = read_costs(table, names, options.gains, np.ones(len(table), dtype=bool))
    y = np.zeros(len(table), dtype=np.int64)
    if options.target is None:
        y[known] = one_cheapest(costs[known])
        return Target(y, known, names, costs)
    target = _in_order(*table.as_levels(table.positions[options.target]), ())
    if target.names:
        if (choices := columns_of_classes(target.names, names)) is None:
            raise InputError(
                f"{table.path}: the values of {options.target!r} ({listed(target.names)}) do not "
                f"name the cost columns ({listed(names)}). Spell them as in the training data."
            )
        y = np.array(choices)[target.y]
    return Target(y, known & target.known, names, costs)


def _labels(table: Table, answers: Answers) -> Target:
    positions = [table.positions[name] for name in answers.options.labels]
    if not answers.are_sets:
        return label_target(table, positions, answers.options)
    return target_of_sets(table, positions[0], answers.options, answers.classes)
