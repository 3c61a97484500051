"""From the chosen columns of a table to classes, labels or per-example costs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cscbench.arrays import Array, Floats
from cscbench.data import limits
from cscbench.data.label_sets import as_vectors, fault_of, holds_sets, members
from cscbench.data.names import lookalikes
from cscbench.data.table import Table, counted, in_natural_order, number_name, recode
from cscbench.errors import InputError, listed, suggestion
from cscbench.options import ReadOptions

PRESENT = {"1", "+1", "1.0", "true", "t", "yes", "y"}
ABSENT = {"0", "-1", "0.0", "false", "f", "no", "n"}


@dataclass
class Target:
    """``y`` holds positions in ``names``, or label vectors, on the rows that are ``known``."""

    y: Array
    known: Array
    names: tuple[str, ...]
    costs: Floats | None = None
    hint: str = ""  # how to keep the other rows
    bin_edges: tuple[float, ...] | None = None


def are_classes(numbers: Floats) -> bool:
    """Whether numbers are few enough to be the names of classes, not measurements."""
    distinct = np.unique(numbers[~np.isnan(numbers)])
    if (distinct == np.round(distinct)).all():
        return len(distinct) <= min(max(12, len(numbers) // 10), limits.CLASSES)
    return len(distinct) <= min(12, len(numbers) // 5)


def class_target(table: Table, position: int, options: ReadOptions) -> Target:
    column, fields = table.columns[position], table.fields(position)
    if np.isnan(fields[table.in_training]).all():
        raise InputError(
            f"{table.path}: the class column {column.name!r} is empty. Name another with --target."
        )
    edges = None
    if options.bins is not None:
        codes, names, edges = _binned(table, position, options.bins)
    elif column.type == "nominal":
        codes, names = fields, list(column.levels)
    else:
        codes, names = _undeclared(table, position, options.classes)
    remedy = f"Is {column.name!r} the class? Name another column with --target."
    limits.check(len(names), limits.CLASSES, "classes", table.path, remedy)
    if options.classes:
        codes, names = _in_given_order(table, codes, names, options.classes), list(options.classes)
    y = np.nan_to_num(codes).astype(np.int64)
    return Target(y, ~np.isnan(codes), tuple(names), bin_edges=edges)


def label_target(table: Table, positions: Sequence[int], options: ReadOptions) -> Target:
    if len(positions) == 1 and holds_sets(table.columns[positions[0]].levels):
        return target_of_sets(table, positions[0], options)
    _check_label_count(table, len(positions))
    y = np.empty((len(table), len(positions)), dtype=np.int64)
    unknown = np.empty(y.shape, dtype=bool)
    for index, position in enumerate(positions):
        presence = _presence(table, position)
        y[:, index], unknown[:, index] = presence == 1, np.isnan(presence)
    names = tuple(table.columns[position].name for position in positions)
    counts = unknown.sum(axis=1)
    is_partial = (counts > 0) & (counts < len(names))
    if not (options.partial_labels and is_partial.any()):
        hint = " --partial-labels keeps a row that has some known labels."
        return Target(y, counts == 0, names, hint=hint if is_partial.any() else "")
    table.notes.append(
        f"Kept {counted(int(is_partial.sum()), 'row')} with some unknown labels. Scores count the "
        "known ones."
    )
    return Target(np.where(unknown, np.nan, y), counts < len(names), names)


def _check_label_count(table: Table, count: int) -> None:
    remedy = "Keep only the more frequent labels."
    limits.check(count, limits.LABELS, "labels", table.path, remedy)
    limits.check(count * len(table), limits.CELLS, "label cells", table.path, remedy)


def target_of_sets(
    table: Table, position: int, options: ReadOptions, learned: Sequence[str] = ()
) -> Target:
    """Labels that only the test file has, or that a model has not ``learned``, come last."""
    levels, fields = table.columns[position].levels, table.fields(position)
    known = ~np.isnan(fields)
    trained = np.unique(fields[known & table.in_training]).astype(int)
    by_commas = not any(";" in levels[code] or "|" in levels[code] for code in trained)
    sets = [members(level, by_commas) for level in levels]
    if (bits := as_vectors(sets)) and len(bits[0]) > 1:
        _check_label_count(table, count := len(bits[0]))
        table.notes.append(
            f"The labels are vectors of 0 and 1, so they are named 0 to {count - 1}."
        )
        y = np.array(bits, dtype=np.int64)[np.nan_to_num(fields).astype(int)]
        return Target(y, known, tuple(map(str, range(count))))
    is_from_r = any(level.startswith("c(") for level in levels)
    for code in np.unique(fields[known]).astype(int):
        fault = fault_of(levels[code], sets[code])
        if is_from_r and re.fullmatch(r"\d+:\d+", levels[code]):
            fault = "may be a label or a range of R"
        if fault:
            raise InputError(
                f"{table.where(int((fields == code).argmax()))}: {levels[code][:60]!r} {fault}. "
                "Write names between semicolons, as in sea;sky, or give each label a column."
            )
    names = [*learned] or in_natural_order(set().union(*(sets[code] for code in trained)))
    if not names:
        raise InputError(f"{table.path}: every set of labels is empty. Check --labels.")
    if unseen := in_natural_order(set().union(*sets).difference(names)):
        table.notes.append(f"Labels that no training row has: {listed(unseen)}.")
    column = table.columns[position].name
    alike = lookalikes(name for name in names + unseen if len(name) > 1)
    if alike and column not in options.accept:
        raise InputError(
            f"{table.path}: {column!r} has labels that differ only in case or spacing: {alike}. "
            f"Spell them alike, or give --accept {column} if they are different labels."
        )
    places = {name: place for place, name in enumerate(names + unseen)}
    _check_label_count(table, len(places))
    vectors = np.zeros((len(sets), len(places)), dtype=np.int64)
    for vector, labels in zip(vectors, sets, strict=True):
        vector[[places[label] for label in labels]] = 1
    return Target(vectors[np.nan_to_num(fields).astype(int)], known, tuple(places))


def _binned(table: Table, position: int, bins: int) -> tuple[Floats, list[str], tuple[float, ...]]:
    column, fields = table.columns[position], table.fields(position)
    if column.type != "numeric":
        try:
            fields = recode(fields, [float(level) for level in column.levels or [""]])
        except ValueError:
            raise InputError(
                f"{table.path}: --bins needs a numeric target, but {column.name!r} is "
                f"{column.type}. Name another with --target."
            ) from None
    edges = equal_frequency_edges(fields[table.in_training & ~np.isnan(fields)], bins)
    count = len(edges) + 1
    fewer = f" (not {bins}: it has no more distinct values)" if count < bins else ""
    table.notes.append(
        f"{column.name!r} is cut into the classes 1 to {count}{fewer}, "
        f"after the values {', '.join(f'{edge:g}' for edge in edges)}."
    )
    codes = np.where(np.isnan(fields), np.nan, np.searchsorted(edges, fields))
    return codes, [str(number + 1) for number in range(count)], tuple(edges.tolist())


def _undeclared(table: Table, position: int, given: Sequence[str]) -> tuple[Floats, list[str]]:
    """Classes of a numeric or string column. Those that only the test file has come last."""
    column, fields = table.columns[position], table.fields(position)
    if column.type == "date":
        raise InputError(
            f"{table.path}: {column.name!r} holds dates. Name the class with --target."
        )
    training = fields[table.in_training]
    distinct = np.unique(fields[~np.isnan(fields)])
    if column.type == "text":
        found = [column.levels[int(code)] for code in distinct]
    elif given or are_classes(training):
        spelling = {_as_number(name): name for name in given}
        found = [spelling.get(value, number_name(value)) for value in distinct]
        if not given and len(found) > 20:
            table.notes.append(
                f"Each of the {len(found)} numbers in {column.name!r} is a class; "
                "if they are measurements, use --bins."
            )
    else:
        raise InputError(
            f"{table.path}: the target {column.name!r} looks continuous, with {len(distinct):,} "
            "different numbers. Cut it into ordered classes with --bins N, list its classes with "
            "--classes, or name another column with --target."
        )
    trained = {name for name, seen in zip(found, np.isin(distinct, training), strict=True) if seen}
    names = in_natural_order(trained) + in_natural_order(set(found) - trained)
    order = {name: code for code, name in enumerate(names)}
    codes = np.where(np.isnan(fields), np.nan, np.searchsorted(distinct, fields))
    return recode(codes, [order[name] for name in found]), names


def _as_number(name: str) -> float | None:
    try:
        return float(name)
    except ValueError:
        return None


def _in_given_order(table: Table, codes: Floats, names: list[str], given: Sequence[str]) -> Floats:
    order = {name: code for code, name in enumerate(given)}
    recoded = recode(codes, [order.get(name, -1) for name in names])
    if (unlisted := np.flatnonzero(recoded == -1)).size:
        name = names[int(codes[unlisted[0]])]
        raise InputError(
            f"{table.where(unlisted[0])}: the class {name!r} is not in --classes, which must "
            f"list them all. {suggestion(name, given)}"
        )
    return recoded


def _presence(table: Table, position: int) -> Floats:
    """1 where the label is present, 0 where it is absent, and NaN where that is not known."""
    column, (names, codes) = table.columns[position], table.as_levels(position)
    folded = [name.casefold() for name in names]
    if not set(folded) <= PRESENT | ABSENT or {"0", "-1"} <= set(folded):
        odd = [code for code, name in enumerate(folded) if name not in PRESENT | ABSENT - {"-1"}]
        rows = np.flatnonzero(np.isin(codes, odd))
        raise InputError(
            f"{table.where(rows[0]) if rows.size else table.path}: the label {column.name!r} has "
            f"the values {listed(names)}, but a label is 0/1, true/false or yes/no. To predict "
            "one column with several values, name it with --target. A column of sets, such as "
            "a;b, must be the only one in --labels."
        )
    presence = recode(codes, [name in PRESENT for name in folded])
    if np.isnan(presence).any() and not (presence == 0).any():
        raise InputError(
            f"{table.where(int(np.isnan(presence).argmax()))}: the label {column.name!r} is empty "
            "here and never 0. If empty means absent, write 0."
        )
    return presence


def equal_frequency_edges(values: Floats, bins: int) -> Floats:
    """The largest value of each bin but the last.

    Equal values share a bin. Each bin takes as near an equal share of the remaining rows as that
    allows, so a very common value does not cost any bins.

    >>> equal_frequency_edges(np.array([1, 1, 1, 1, 1, 1, 2, 3, 4, 5]), 3).tolist()
    [1, 3]
    """
    distinct, counts = np.unique(values, return_counts=True)
    rows_up_to = np.cumsum(counts)
    cuts: list[int] = []
    for remaining in range(min(bins, len(distinct)), 1, -1):
        first, used = (cuts[-1] + 1, rows_up_to[cuts[-1]]) if cuts else (0, 0)
        candidates = rows_up_to[first : len(distinct) - remaining + 1]
        goal = used + (len(values) - used) / remaining
        cuts.append(first + int(np.abs(candidates - goal).argmin()))
    return distinct[cuts]
