"""From a table and a user's options to a Dataset."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints, by_first_appearance
from cscbench.data import limits
from cscbench.data.cost_columns import check_for_class_column, cost_target
from cscbench.data.dataset import Dataset
from cscbench.data.names import holds_sentences, plain_key
from cscbench.data.table import CODED, Column, Table, counted, first_repeat, recode
from cscbench.data.targets import Target, class_target, label_target
from cscbench.data.withheld import withheld_by
from cscbench.data.words import words_in
from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

_PERIOD = re.compile(r"\d{4}[-/ ]?(\d\d|M\d\d|[QH]\d|W\d\d)")  # these sort as text
_NEVER_TESTED = ("-1", "train", "training", "val", "valid", "validation", "dev")


def check_options(options: ReadOptions) -> None:
    """Refuse options that contradict each other, before any file is read."""
    if options.labels and (
        options.target or options.cost_columns or options.classes or options.bins is not None
    ):
        raise InputError(
            "--labels makes the task multilabel, so it cannot go with --target, --classes, "
            "--bins or --cost-columns."
        )
    if options.bins is not None and options.cost_columns:
        raise InputError("--bins cannot go with --cost-columns, which name the classes themselves.")
    if options.bins is not None and not 2 <= options.bins <= limits.CLASSES:
        raise InputError(f"--bins must be from 2 to {limits.CLASSES:,}, not {options.bins}.")
    if (repeat := first_repeat(options.classes)) is not None:
        raise InputError(f"--classes lists {repeat!r} twice.")
    single = [name for name in (options.target, options.group) if name is not None]
    roles = [*single, *options.labels, *options.cost_columns, *set(options.drop) - {options.group}]
    roles += [*options.text, *filter(None, {options.time, options.policy} - {*options.drop})]
    roles += filter(None, {options.fold_column} - {*options.drop, options.group})
    if options.time is not None and options.group is not None:
        raise InputError("--time and --group are different ways to split. Choose one.")
    if (repeat := first_repeat(roles)) is not None:
        raise InputError(
            f"The column {repeat!r} is named twice among --target, --labels, --cost-columns, "
            "--group, --text, --time, --policy, --fold-column and --drop. Give it one role."
        )


def assemble(table: Table, options: ReadOptions, name: str) -> Dataset:
    aside = {table.position(column, "--drop") for column in options.drop}
    for column in options.nominal:
        table.position(column, "--nominal")
    for role in ("group", "time", "policy", "fold_column"):
        if (column := getattr(options, role)) is not None:
            aside.add(table.position(column, f"--{role.replace('_', '-')}"))
    if table.cost_columns and not (options.cost_columns or options.labels):
        own = tuple(name for name in table.cost_columns if name not in options.drop)
        options = replace(options, cost_columns=own)
    aside |= {table.positions[name] for name in table.cost_columns} | {
        table.positions[name] for name in table.left_out if table.cost_columns
    }
    if table.class_order and not (options.classes or options.cost_columns):
        options = replace(options, classes=table.class_order)
    words = {table.position(column, "--text") for column in options.text}
    scores = [] if options.incumbent is None else [options.incumbent]
    no_target = {table.position(column, "--incumbent") for column in scores}
    target, used = _choose_target(table, options, aside | words | no_target)
    if no_target & set(used):
        raise InputError(f"{table.path}: --incumbent names {scores[0]!r}, which is the answer.")
    if left_out := [
        name for name in table.left_out if table.positions[name] not in {*used, *aside}
    ]:
        table.notes.append(f"Left out {listed(left_out)}, which @inputs does not list.")
    taken = aside | set(used) | {table.positions[name] for name in left_out}
    positions = [position for position in range(len(table.columns)) if position not in taken]
    if not positions:
        raise InputError(
            f"{table.path}: no column is left as a feature. Check --drop and --separator."
        )
    if target.costs is not None:
        check_for_class_column(table, positions, options)
    columns = tuple(_as_words(table, p) if p in words else table.columns[p] for p in positions)
    if table.test is None:  # a test file's own levels get no column
        _check_levels(table, columns)

    keep = rows_to_keep(table, target)
    y, classes = target.y[keep], target.names
    if y.ndim == 1 and target.costs is None:
        y, classes = _without_empty_classes(table, y, classes, table.in_training[keep])
    withheld = _withheld(table, options.policy, keep)
    return replace(
        without_features(table, options, name, target),
        features=_select(table.values, keep, positions),
        withheld=withheld,
        columns=columns,
        y=y,
        classes=classes,
        answer_columns=tuple(table.columns[position].name for position in sorted(set(used))),
    )


def without_features(table: Table, options: ReadOptions, name: str, target: Target) -> Dataset:
    """The rows whose answers are known, with all that is needed to price decisions on them."""
    keep, multilabel = target.known, target.y.ndim == 2
    if options.partial_labels and not multilabel:
        raise InputError(f"{table.path}: --partial-labels is for multilabel data. Add --labels.")
    for column in options.by:
        table.position(column, "--by")
    in_training, scores = table.in_training[keep], [*filter(None, [options.incumbent])]
    wanted = [*options.cost_inputs, *filter(None, [options.policy])]
    if table.weights is not None and not table.weights[keep][in_training].any():
        raise InputError(f"{table.path}: every row has the weight 0. Remove the weights.")
    return Dataset(
        name=name,
        task="multilabel" if multilabel else "multiclass",
        features=np.empty((len(in_training), 0)),
        columns=(),
        y=target.y[keep],
        classes=target.names,
        declared_classes=target.names,
        ordered=bool(options.classes) or options.bins is not None,
        costs=None if target.costs is None else target.costs[keep],
        class_is_cheapest=target.costs is not None and options.target is None,
        weights=None if table.weights is None else table.weights[keep],
        groups=None if options.group is None else _groups(table, options.group, keep),
        group_column=options.group,
        time_column=options.time,
        test_rows=np.flatnonzero(~in_training) if table.test else None,
        notes=tuple(dict.fromkeys(table.notes)),
        file_columns=tuple(table.positions),
        style=table.style,
        bin_edges=target.bin_edges,
        has_gains=options.gains and target.costs is not None,
        times=None if options.time is None else _times(table, options.time, keep),
        inputs=table.only(wanted, keep) if wanted else None,
        policy=options.policy,
        incumbent=table.only(scores, keep) if scores else None,
        segments=table.only(options.by, keep) if options.by else None,
        timeline=None if options.time is None else table.only([options.time], keep),
        featureless_costs=_featureless_costs(table, target, keep),
        file_rows=np.flatnonzero(keep),
        folds=_folds(table, options.fold_column, keep),
    )


def _choose_target(table: Table, options: ReadOptions, aside: set[int]) -> tuple[Target, list[int]]:
    """The target, and the positions of the columns that it takes."""
    named = [] if options.target is None else [table.position(options.target, "--target")]
    marked = [table.positions[name] for name in table.labels if table.positions[name] not in aside]
    if options.cost_columns:
        target = cost_target(table, options)
        return target, named + marked + [table.positions[name] for name in target.names]
    if options.labels or (marked and not named):
        if options.classes or options.bins is not None:
            raise InputError(
                f"{table.path} is multilabel, so --classes and --bins need --target as well."
            )
        chosen = [table.position(name, "--labels") for name in options.labels] or marked
        _note_other_labels(table, set(marked) - set(chosen))
        return label_target(table, chosen, options), chosen + marked
    _note_other_labels(table, set(marked) - set(named))
    position = named[0] if named else _default_target(table, aside)
    return class_target(table, position, options), [position, *marked]


def _note_other_labels(table: Table, others: set[int]) -> None:
    if others:
        table.notes.append(f"Left out {counted(len(others), 'other label')} of the file.")


def _default_target(table: Table, aside: set[int]) -> int:
    if table.target is not None and table.positions[table.target] not in aside:
        return table.positions[table.target]
    remaining = [position for position in range(len(table.columns)) if position not in aside]
    if not remaining:
        raise InputError(f"{table.path}: --drop leaves no column.")
    name = table.columns[remaining[-1]].name
    table.notes.append(f"The class is the last column, {name!r}; --target names another.")
    return remaining[-1]


def rows_to_keep(table: Table, target: Target, lack: str = "no class") -> Array:
    known, what = target.known, "an unknown label" if target.y.ndim == 2 else lack
    what = "no known label" if target.y.dtype.kind == "f" else what
    for part, rows in ((table, table.in_training), (table.test, ~table.in_training)):
        if part and not known[rows].any():
            raise InputError(
                f"{part.path}: every row has {what}, so none can be used.{target.hint}"
            )
    if not known.all():
        table.notes.append(
            f"Left out {counted(int((~known).sum()), 'row')} with {what} "
            f"(first: {table.where(int(known.argmin()))}).{target.hint}"
        )
    return known


def _withheld(table: Table, policy: str | None, known: Array) -> str:
    """How the policy has withheld outcomes from the rows that can be tested, if it has."""
    if policy is None or known.all():
        return ""
    rows = ~table.in_training if table.test else table.in_training
    decisions = np.array(replace(table, verbatim={}).as_text(policy), dtype=object)
    if (found := withheld_by(decisions[rows], known[rows])) is None:
        return ""
    table.notes.append(f"Outcomes are missing because of the decision: {found}.")
    return str(found)


def _without_empty_classes(
    table: Table, y: Ints, names: tuple[str, ...], in_training: Array
) -> tuple[Ints, tuple[str, ...]]:
    trained = np.unique(y[in_training])
    if len(trained) < 2:
        raise InputError(
            f"{table.path}: every row has the class {names[trained[0]]!r}, but a single class "
            "leaves nothing to predict. Name another column with --target."
        )
    present, y = np.unique(y, return_inverse=True)
    if len(present) < len(names):
        empty = [names[code] for code in np.setdiff1d(range(len(names)), present)]
        table.notes.append(f"Declared classes with no rows: {listed(empty)}.")
    if len(trained) < len(present):
        unseen = [names[code] for code in np.setdiff1d(present, trained)]
        table.notes.append(f"Classes that only the test file has: {listed(unseen)}.")
    return y, tuple(names[code] for code in present)


def _as_words(table: Table, position: int) -> Column:
    column = table.columns[position]
    if column.type not in CODED:
        raise InputError(f"{table.path}: --text names {column.name!r}, which is {column.type}.")
    if not any(map(words_in, column.levels)):
        raise InputError(
            f"{table.path}: --text names {column.name!r}, in which no row has a word of two "
            "letters or more. Without --text, it is read as categories."
        )
    return replace(column, type="words")


def _check_levels(table: Table, columns: Sequence[Column]) -> None:
    for column in columns:
        if column.type != "words" and len(column.levels) > limits.LEVELS:
            remedy = "--drop leaves it out"
            remedy += (
                ", and --text reads it as free text." if holds_sentences(column.levels) else "."
            )
            what = f"different values in {column.name!r}"
            limits.check(len(column.levels), limits.LEVELS, what, table.path, remedy)


def _select(values: Features, keep: Array, positions: list[int]) -> Features:
    values = values if keep.all() else values[keep]
    contiguous = positions[-1] - positions[0] + 1 == len(positions)
    chosen = values[:, slice(positions[0], positions[-1] + 1) if contiguous else positions]
    if not sparse.issparse(chosen):
        return np.ascontiguousarray(chosen)
    chosen.sort_indices()
    return chosen


def _groups(table: Table, name: str, keep: Array) -> Ints:
    """Groups numbered as they first appear, so that test rows cannot renumber the others."""
    fields, levels = (
        _complete(table, name, "--group", keep),
        table.columns[table.positions[name]].levels,
    )
    first: dict[str, int] = {}
    # Joining two groups by mistake does no harm, but parting one lets it leak.
    codes = [first.setdefault(plain_key(level), code) for code, level in enumerate(levels)]
    if pairs := [(levels[code], levels[own]) for own, code in enumerate(codes) if code != own]:
        table.notes.append(
            f"In {name!r}, names that differ only in spelling are one group, such as "
            f"{pairs[0][0]!r} and {pairs[0][1]!r}."
        )
        fields = recode(fields, codes)
    return by_first_appearance(fields)


def _featureless_costs(table: Table, target: Target, keep: Array) -> Floats | None:
    if table.featureless_costs is None or target.costs is None or table.test:
        return None
    if not set(target.names) <= set(table.cost_columns):
        return None
    places = [table.cost_columns.index(name) for name in target.names]
    return table.featureless_costs[keep][:, places]


def _folds(table: Table, name: str | None, keep: Array) -> Ints | None:
    """Each value is tested in turn, but for -1, and for the usual names of training parts."""
    if name is None:
        return None if table.folds is None or table.test else table.folds[keep]
    _complete(table, name, "--fold-column", keep)
    levels, codes = table.as_levels(table.positions[name])
    numbers = [-1 if level.casefold() in _NEVER_TESTED else k for k, level in enumerate(levels)]
    return recode(codes[keep], numbers).astype(int)


def _times(table: Table, name: str, keep: Array) -> Floats:
    column, fields = table.columns[table.positions[name]], _complete(table, name, "--time", keep)
    if odd := [level for level in column.levels if not _PERIOD.fullmatch(level)]:
        raise InputError(
            f"{table.path}: --time needs dates, numbers or periods such as 2024-03, but {name!r} "
            f"has {odd[0][:40]!r}. If these are dates, give their --date-format."
        )
    return recode(fields, np.argsort(np.argsort(column.levels))) if column.levels else fields


def _complete(table: Table, name: str, flag: str, keep: Array) -> Floats:
    fields = table.fields(table.positions[name])
    if (missing := np.isnan(fields) & keep).any():
        raise InputError(
            f"{table.where(int(missing.argmax()))}: {name!r} is missing, but {flag} needs it "
            "in every row."
        )
    return fields[keep]
