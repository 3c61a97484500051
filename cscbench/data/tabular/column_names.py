"""The columns' names: margins and saved row numbers have none, and others may need one."""

import re
from itertools import pairwise

from cscbench.data.schema import Schema
from cscbench.data.table import counted, first_repeat
from cscbench.data.tabular.field_numbers import LONGEST_NUMBER
from cscbench.data.tabular.layout import are_row_names
from cscbench.data.tabular.raw_column import RawColumn
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?")


def name_columns(
    columns: list[RawColumn],
    has_header: bool,
    row_width: int,
    options: ReadOptions,
    schema: Schema | None,
    notes: list[str],
) -> list[RawColumn]:
    """Name them in place, and return those that hold data."""
    if schema is not None and not schema.style.has_header:
        return _named_by_position(columns, row_width, schema, notes)
    if schema is not None and not has_header:
        raise InputError(
            f"{columns[0].path}: no line names the columns. Add a header with "
            f"{listed(schema.features)}."
        )
    is_free = all(column.name != "row" for column in columns)
    if schema is not None and is_free and _holds_row_names(columns[0], schema):
        columns[0].name = "row"  # they identify the predictions
    return _named(columns, has_header, options, notes)


def named_columns(options: ReadOptions) -> set[str | None]:
    single = {options.target, options.group, options.time, options.policy, options.fold_column}
    several = options.labels, options.cost_columns, options.cost_inputs, options.text
    return single.union(*several, options.drop, options.nominal, options.by, [options.incumbent])


def _named(
    columns: list[RawColumn], has_header: bool, options: ReadOptions, notes: list[str]
) -> list[RawColumn]:
    """Leave out margins and saved row numbers, and number the columns that have no name."""
    used = [i for i, column in enumerate(columns) if column.name or not column.is_empty]
    columns = [columns[i] for i in used] if has_header else columns[used[0] : used[-1] + 1]
    if has_header and not columns[-1].name:
        _refuse_strays(columns[-1])
    while has_header and len(columns) > 1 and _is_saved_index(columns[0], options):
        notes.append("Left out the unnamed first column, which holds row numbers or row names.")
        columns = columns[1:]
    unnamed = [str(number) for number, column in enumerate(columns, 1) if not column.name]
    if has_header and unnamed:
        notes.append(f"Columns with no name are called by their number: {listed(unnamed)}.")
    for number, column in enumerate(columns, 1):
        column.name = column.name.replace("\n", " ") or str(number)
    if (repeat := first_repeat(column.name for column in columns)) is not None:
        raise InputError(
            f"{columns[0].path}: two columns are named {repeat!r}. Rename one, or if that line "
            "is not the header, give the header's line with --header (0 for none)."
        )
    return columns


def _refuse_strays(column: RawColumn) -> None:
    """A few fields to the right of the header are notes or surplus, and never the class."""
    fields = column.fields()
    if fields.count("") > len(fields) / 2:
        row = next(row for row, field in enumerate(fields) if field)
        raise InputError(
            f"{column.path}, line {column.index[row]}: {fields[row][:40]!r} is beyond the last "
            "named column. Remove it, name its column, or quote a cell that holds the separator."
        )


def _holds_row_names(first: RawColumn, schema: Schema) -> bool:
    """Whether a first column with no name of its own is more than the training file had."""
    is_unnamed = not first.name or bool(_SAVED_INDEX.fullmatch(first.name))
    is_known = (first.name or "1") in schema.file_columns
    return is_unnamed and not is_known and not first.is_empty


def _is_saved_index(column: RawColumn, options: ReadOptions) -> bool:
    if column.name and not _SAVED_INDEX.fullmatch(column.name):
        return False
    asked = named_columns(options)
    if column.name in asked or "1" in asked - {*options.drop}:
        return False
    fields = column.fields()
    if all(field.isdecimal() and len(field) < LONGEST_NUMBER for field in fields):
        # Each table that pandas has joined counts from 0 again.
        counts = all(int(field) in (0, int(above) + 1) for above, field in pairwise(fields))
        return len(set(fields)) > (2 if counts else len(fields) / 4)
    return are_row_names(fields)


def _named_by_position(
    columns: list[RawColumn], row_width: int, schema: Schema, notes: list[str]
) -> list[RawColumn]:
    """For a model of a file with no header. ``row_width`` includes empty fields at a row's end."""
    first, *others = columns
    if others and not first.name.isdecimal() and others[0].name.isdecimal():
        first.name = first.name or "row"  # an index, or an identifier
        return [first, *_named_by_position(others, row_width - 1, schema, notes)]
    if _have_the_models_numbers(columns, schema):
        return columns
    used = [i for i, column in enumerate(columns) if column.name or not column.is_empty]
    columns, every = columns[used[0] : used[-1] + 1], schema.file_columns
    _refuse_shuffled(columns)
    names = schema.positional_names.get(len(columns))
    # An empty outer column may be a margin, the class or a feature, and the count cannot tell.
    if names and row_width != len(columns) and row_width in schema.positional_names:
        in_place = schema.positional_names[row_width][used[0] : used[-1] + 1]
        names = names if in_place == names else None
    if names is None:
        raise InputError(
            f"{columns[0].path}: it has {counted(len(columns), 'filled column')}. The training "
            f"file had no header, so they are matched by position: it had {len(every)}, of which "
            f"{len(schema.columns)} were features. Give just those, with ? for a missing cell."
        )
    if names != every:
        notes.append(
            "With no header to go by, the columns are taken as the training file's without its "
            f"column {listed(name for name in every if name not in names)}."
        )
    for column, name in zip(columns, names, strict=True):
        column.name = name
    return columns


def _have_the_models_numbers(columns: list[RawColumn], schema: Schema) -> bool:
    """Those count from 1. pandas counts from 0, so its numbers name their neighbours."""
    names = {column.name for column in columns}
    return len(names) == len(columns) and schema.features.keys() <= names and "0" not in names


def _refuse_shuffled(columns: list[RawColumn]) -> None:
    numbers = [int(column.name) for column in columns if re.fullmatch("[0-9]{1,9}", column.name)]
    if len(numbers) == len(columns) and numbers != sorted(numbers):
        raise InputError(
            f"{columns[0].path}: its columns are numbered out of order. The training file had no "
            "header, so they are matched by position: put them in that file's order."
        )
