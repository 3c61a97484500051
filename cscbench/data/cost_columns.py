"""Per-example costs: one column for each choice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cscbench.arrays import Array, Floats, are_cheapest, one_cheapest, rewards_mistakes
from cscbench.data import limits
from cscbench.data.table import Table, number_name
from cscbench.data.targets import Target, are_classes, class_target
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

_CLASS_COLUMN_NAMES = {"class", "label", "target", "y", "best", "truth"}


def cost_target(table: Table, options: ReadOptions) -> Target:
    """The costs, with the cheapest choice as the class unless a target column is named."""
    names = options.classes or options.cost_columns
    if set(names) != set(options.cost_columns):
        raise InputError("--classes must list the same names as --cost-columns, or be left out.")
    if len(names) < 2:
        raise InputError("--cost-columns needs at least two columns, one for each choice.")
    limits.check(len(names), limits.CLASSES, "cost columns", table.path, "Use fewer choices.")
    costs, known = read_costs(table, names, options.gains, ~table.in_training)
    if not options.has_uses:
        _check_there_is_a_choice(table, names, costs[table.in_training])
    if options.target is None:
        return Target(one_cheapest(costs), known, names, costs)

    position = table.position(options.target, "--target")
    target = class_target(table, position, replace(options, classes=()))
    used = np.unique(target.y[target.known])
    values = [target.names[code] for code in used]
    choices = columns_of_classes(values, names)
    if choices is None:
        raise InputError(
            f"{table.path}: the values of {options.target!r} ({listed(values)}) do not name the "
            f"cost columns ({listed(names)}). Name each column after its class, as in cost_a for "
            "the class a, or use --drop in place of --target."
        )
    lookup = np.zeros(len(target.names), dtype=np.int64)
    lookup[used] = choices
    y, rows = lookup[target.y], target.known & table.in_training
    if rewards_mistakes(costs[rows], y[rows]):
        remedy = "If these are gains, use a spec with 'kind: columns' and 'entries: gains'."
        if options.gains:
            remedy = "If these are costs, remove 'entries: gains'."
        raise InputError(
            f"{table.path}: in most rows, the class in {options.target!r} is the worst choice. "
            f"{remedy} If it is not the right answer, use --drop in place of --target."
        )
    return Target(y, target.known & known, names, costs)


def _check_there_is_a_choice(table: Table, names: Sequence[str], costs: Floats) -> None:
    always = are_cheapest(costs).all(axis=0)
    if always.any():
        name = names[int(always.argmax())]
        raise InputError(
            f"{table.path}: {name!r} is the cheapest in every row, so there is "
            "nothing to learn. Each cost column must hold the cost of one prediction. If these are "
            "the costs of true and false positives and negatives, make two columns: cost_0 holds "
            "FN where the class is 1 and TN elsewhere, and cost_1 holds TP there and FP elsewhere."
        )


def check_for_class_column(table: Table, features: Sequence[int], options: ReadOptions) -> None:
    """With cost columns no column is the class by default, so a class could become a feature."""
    for position in features:
        column, is_last = table.columns[position], position == features[-1]
        named_as_class = column.name.casefold() in _CLASS_COLUMN_NAMES
        if not (column.levels or is_last or named_as_class) or column.name in options.accept:
            continue
        fields = table.fields(position)[table.in_training]
        distinct = np.unique(fields[~np.isnan(fields)])
        if not 2 <= len(distinct) <= max(len(options.cost_columns), 12):
            continue
        values = [column.levels[int(v)] if column.levels else number_name(v) for v in distinct]
        names_choices = (
            bool(column.levels) and columns_of_classes(values, options.cost_columns) is not None
        )
        is_plain = named_as_class and column.name.casefold() != "y"  # which may be a coordinate
        if options.target is None and (is_plain or (is_last and (named_as_class or names_choices))):
            raise InputError(
                f"{table.path}: {column.name!r} looks like a class label, and as a feature it "
                "would leak. Name it with --target, leave it out with --drop, or --accept it."
            )
        few = bool(column.levels) or len(distinct) <= len(options.cost_columns)
        ends_features = is_last and few and options.target is None
        ends_file = position == len(table.columns) - 1 and (few or are_classes(fields))
        if named_as_class or names_choices or ends_features or ends_file:
            table.notes.append(
                f"{column.name!r} is used as a feature. If it is a class label it gives the "
                "answer away: leave it out with --drop."
            )


def read_costs(
    table: Table, names: Sequence[str], are_gains: bool, may_wait: Array
) -> tuple[Floats, Array]:
    """The costs, and the rows that have them. Those that ``may_wait`` have all or none."""
    if are_gains and table.cost_columns:
        raise InputError(f"{table.path} says itself what is a gain. Remove 'entries: gains'.")
    costs = np.column_stack([_costs(table, name) for name in names])
    known = ~(may_wait & np.isnan(costs).all(axis=1))
    for position, row in np.argwhere(np.isnan(costs).T & known)[:1]:
        raise InputError(
            f"{table.where(int(row))}: the cost in {names[position]!r} is missing. "
            "Give every choice a cost, or remove the row."
        )
    costs[~known] = 0
    return 0.0 - costs if are_gains else costs, known


def _costs(table: Table, name: str) -> Floats:
    position = table.position(name, "--cost-columns")
    if (kind := table.columns[position].type) != "numeric":
        raise InputError(f"{table.path}: the cost column {name!r} is {kind}, and must be numeric.")
    return table.fields(position)


def columns_of_classes(values: Sequence[str], columns: Sequence[str]) -> list[int] | None:
    """Each value's column, if the names are the values, or all add the same text to them.

    >>> columns_of_classes(["b", "a"], ["cost_a", "cost_b", "cost_c"])
    [1, 0]
    """
    for fold in (str, str.casefold):
        names, wanted = [fold(name) for name in columns], [fold(value) for value in values]
        if len(set(names)) < len(names) or len(set(wanted)) < len(wanted):
            break
        if set(wanted) <= set(names):
            return [names.index(value) for value in wanted]
        affixes = {
            (name[:start], name[start + len(wanted[0]) :])
            for name in names
            for start in range(len(name))
            if name.startswith(wanted[0], start)
        }
        matches = {
            tuple(names.index(before + value + after) for value in wanted)
            for before, after in affixes
            if all(name.startswith(before) and name.endswith(after) for name in names)
            and all(before + value + after in names for value in wanted)
        }
        if len(matches) == 1:
            return list(matches.pop())
    return None
