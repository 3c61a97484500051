"""Do what is certain, and list what only the user can settle."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from cscbench.arrays import Ints, are_cheapest, by_first_appearance
from cscbench.data.audit.copies import find_copies, joined_by
from cscbench.data.audit.fields import (
    classes_of,
    dense_columns,
    first_rows,
    paired,
    ranks,
    row_numbers,
)
from cscbench.data.audit.given_test import with_test_rows_checked
from cscbench.data.audit.identifiers import find_identifiers
from cscbench.data.audit.leaks import Leak, find_leaks, is_time_column
from cscbench.data.audit.spellings import doubtful_classes, notes_on_classes, notes_on_levels
from cscbench.data.dataset import Dataset
from cscbench.data.encoding import column_means
from cscbench.data.findings import CHANCE, Audit, Finding, StoppedByFindings, stop_for
from cscbench.data.names import holds_sentences
from cscbench.data.table import counted
from cscbench.errors import listed, unknown_name
from cscbench.options import ReadOptions

_MOST_LABELS = 20  # that are tested one by one


def audited(dataset: Dataset, accepted: Collection[str] = (), is_given: bool = False) -> Dataset:
    """Without identifiers, with copies grouped, and with all else in ``audit.findings``.

    ``is_given`` says that the data names its test rows. A test file has no say in anything that
    is done to the training rows.
    """
    accepted = tuple(name for name in dict.fromkeys(accepted) if name in dataset.file_columns)
    exempt = set(accepted)
    copies, is_lone = _own_copies(dataset), len(dataset.columns) == 1
    identifiers = _identifiers(dataset, copies, exempt)
    notes, findings = list(_notes_on_identifiers(dataset, identifiers)), []
    if len(identifiers) == len(dataset.columns):
        notes, identifiers, findings = [], [], list(_nothing_else(dataset))
    elif identifiers:
        dataset = _without(dataset, identifiers)
        copies = _own_copies(dataset)
    exempt |= {finding.column for finding in findings if finding.column}
    rows = dataset.own_rows[first_rows(copies)]
    units = dataset.groups if dataset.times is None else ranks(dataset.times)
    leaks = _leaks_among(dataset, rows, units, exempt, dataset.times is None and not is_given)
    if is_lone and leaks and leaks[0].kind == "answer":  # it cannot have slipped in among others
        notes.append(f"The only feature, {leaks[0].column!r}, {leaks.pop().cause}.")
    findings += _with_choices(dataset, leaks, rows, exempt, is_given)
    findings += _answers_in_formulas(dataset, rows, units, exempt)
    findings += [found for found in doubtful_classes(dataset) if found.column not in exempt]
    notes += [*notes_on_classes(dataset), *notes_on_levels(dataset.columns)]
    if dataset.test_rows is not None:
        dataset, more = with_test_rows_checked(dataset, copies, exempt)
        findings += more
    n_copies = len(copies) - int(copies.max()) - 1
    if n_copies:
        dataset = _with_copies_together(dataset, copies)
        notes.append(
            f"Copies stay on one side of each split: {counted(n_copies, 'row')} of {len(copies):,} "
            "repeat an earlier one, more than chance explains."
        )
        if dataset.test_rows is None and (is_given or dataset.times is not None):
            notes.append("So a row that has a copy in training is not tested.")
    audit = Audit(accepted, tuple(identifiers), n_copies, dataset.splits_copies, tuple(findings))
    return replace(dataset, audit=audit, notes=(*dataset.notes, *notes))


def check_accepted(datasets: Sequence[Dataset], accepted: Sequence[str]) -> None:
    known = dict.fromkeys(name for dataset in datasets for name in dataset.file_columns)
    for name in accepted:
        if name not in known:
            raise unknown_name("column", name, known, "--accept")


def stop_of(
    datasets: Sequence[Dataset], options: ReadOptions, allows_time: bool = True
) -> StoppedByFindings:
    """For all that was found in these data sets, which share their options."""
    doubted = [dataset for dataset in datasets if dataset.audit.findings]
    findings = list(dict.fromkeys(one for dataset in doubted for one in dataset.audit.findings))
    if not allows_time:
        findings = [
            replace(one, option="drop") if one.option == "time" else one for one in findings
        ]
    names = ", ".join(dict.fromkeys(dataset.name for dataset in doubted))
    heading = f"{names}: scores on this data could mislead."
    named = {one.column for one in findings if one.column and one.option != "accept"}
    if not all(named <= set(dataset.file_columns) for dataset in datasets):
        heading += " Run it on its own, since other data sets lack its columns."
        findings = [replace(one, option=None) for one in findings]
    return stop_for(heading, findings, options)


def _own_copies(dataset: Dataset) -> Ints:
    rows = dataset.own_rows
    if dataset.splits_copies:
        return rows
    X, classes = dataset.own_features, classes_of(dataset)[rows]
    if dataset.groups is None:
        return find_copies(X, dataset.columns, classes)
    # Equal rows of one group are together anyway, and are no evidence of copies.
    copies = find_copies(X, dataset.columns, classes, dataset.groups[rows])
    crosses = np.bincount(copies[first_rows(paired(copies, dataset.groups[rows]))]) > 1
    return by_first_appearance(np.where(crosses[copies], copies, len(rows) + rows))


def _identifiers(dataset: Dataset, copies: Ints, exempt: Collection[str]) -> list[str]:
    X = dataset.own_features
    X = X if copies.max() == len(copies) - 1 else X[first_rows(copies)]
    found = set(find_identifiers(X, dataset.columns)).difference(exempt)
    found -= set(dataset.inputs.positions if dataset.inputs else ())  # a cost rests on its value
    if found and dataset.times is None:  # leaving out a time would hide that the rows have an order
        timed = ((dataset.columns[position], values) for position, values in dense_columns(X))
        found -= {c.name for c, values in timed if c.name in found and is_time_column(c, values)}
    return [column.name for column in dataset.columns if column.name in found]


def _notes_on_identifiers(dataset: Dataset, names: Sequence[str]) -> Iterator[str]:
    prose = [c.name for c in dataset.columns if c.name in names and holds_sentences(c.levels)]
    if keys := [name for name in names if name not in prose]:
        yield f"Left out as an identifier: {listed(keys)}. --accept keeps a column."
    if prose:
        yield f"Left out, since its sentences all differ: {listed(prose)}. --text reads its words."


def _nothing_else(dataset: Dataset) -> Iterator[Finding]:
    for column in dataset.columns:
        is_prose = holds_sentences(column.levels)
        remedy = "Read its words with --text" if is_prose else "Add a feature"
        text = (
            f"{column.name!r} is different in each row, as an identifier is, and no other feature "
            f"is left. {remedy}, or --accept it."
        )
        yield Finding(column.name, text, "text" if is_prose else "accept")


def _without(dataset: Dataset, names: Collection[str]) -> Dataset:
    kept = [place for place, column in enumerate(dataset.columns) if column.name not in names]
    X = dataset.features[:, kept]
    X = X.sorted_indices() if sparse.issparse(X) else np.ascontiguousarray(X)
    return replace(dataset, features=X, columns=tuple(dataset.columns[place] for place in kept))


def _with_copies_together(dataset: Dataset, own: Ints) -> Dataset:
    copies = np.append(own, own.max() + 1 + np.arange(len(dataset) - len(own)))
    dataset = dataset if dataset.copies is not None else replace(dataset, copies=copies)
    if dataset.times is not None:
        return dataset  # a later copy is just not tested
    if dataset.groups is not None:
        return replace(dataset, groups=joined_by(dataset.groups, copies))
    return replace(dataset, groups=copies, groups_are_copies=True)


def _with_choices(
    dataset: Dataset, leaks: Sequence[Leak], rows: Ints, exempt: Collection[str], is_given: bool
) -> list[Finding]:
    """Careful choices that go on together: one way to split, and --drop for the rest."""
    is_random = dataset.groups is None and dataset.times is None and not is_given
    chosen: dict[str, str | None] = {}
    splitting = [leak for leak in leaks if leak.kind != "answer" and leak.is_complete]
    if splitting and is_random and len(dataset.columns) > 1:
        best = min(splitting, key=lambda leak: (leak.kind != "groups", _rank(dataset, leak)))
        position = [column.name for column in dataset.columns].index(best.column)
        units = ranks(_column(dataset, position))
        left = _leaks_among(dataset, rows, units, {*exempt, best.column}, best.kind == "groups")
        chosen = {leak.column: None for leak in leaks} | {leak.column: "drop" for leak in left}
        chosen[best.column] = "group" if best.kind == "groups" else "time"
    options = {leak.column: chosen.get(leak.column, "drop") for leak in leaks}
    if sum(option is not None for option in options.values()) == len(dataset.columns):
        options = {name: "accept" if own == "drop" else own for name, own in options.items()}
    settled = [name for name, option in options.items() if option is None]
    findings = []
    for leak in leaks:
        if (option := options[leak.column]) is not None:
            text = f"{leak.column!r} {leak.cause}. {_choices(dataset, leak)}"
            if settled and option in ("group", "time"):
                text += f" --{option} also settles the same doubt about {listed(settled)}."
            findings.append(Finding(leak.column, text, option))
    return findings


def _answers_in_formulas(
    dataset: Dataset, rows: Ints, units: Ints | None, exempt: Collection[str]
) -> list[Finding]:
    """A column that is no feature still reaches the decisions through the cost spec."""
    if (inputs := dataset.inputs) is None:
        return []
    others = {dataset.policy, *dataset.answer_columns, *(c.name for c in dataset.columns)}
    if not (places := [place for name, place in inputs.positions.items() if name not in others]):
        return []
    columns = tuple(inputs.columns[place] for place in places)
    alone = replace(dataset, features=inputs.values[:, places], columns=columns)
    remedy = (
        "A formula of the cost uses it. If it is not known when the decision is made, take it out "
        "of the spec. If it is, --accept it."
    )
    return [
        Finding(leak.column, f"{leak.column!r} {leak.cause}. {remedy}", None)
        for leak in _leaks_among(alone, rows, units, exempt, False)
        if leak.kind == "answer"
    ]


def _rank(dataset: Dataset, leak: Leak) -> tuple[bool, int]:
    """A name is likelier to be the group than a measurement, and fewer groups hold more."""
    is_named = any(column.name == leak.column and column.levels for column in dataset.columns)
    return leak.kind == "groups" and not is_named, leak.n_values if leak.kind == "groups" else 0


def _column(dataset: Dataset, position: int) -> np.ndarray:
    X = dataset.features
    return X[:, [position]].toarray().ravel() if sparse.issparse(X) else X[:, position]


def _leaks_among(
    dataset: Dataset, rows: Ints, units: Ints | None, exempt: Collection[str], with_dates: bool
) -> list[Leak]:
    found: dict[str, Leak] = {}
    chance = CHANCE / len(dataset.columns) / (dataset.y.shape[1] if dataset.y.ndim == 2 else 1)
    for what, chosen, classes, places in _answers(dataset, rows):
        X, columns = dataset.features, dataset.columns
        if places is not None:
            X, columns = X[:, places], tuple(columns[place] for place in places)
        X = X if len(chosen) == len(dataset) else X[chosen]
        own_units = None if units is None else units[chosen]
        for leak in find_leaks(X, columns, classes[chosen], own_units, with_dates, chance):
            if leak.column not in exempt:
                found.setdefault(leak.column, replace(leak, cause=leak.cause.format(answer=what)))
    return [found[column.name] for column in dataset.columns if column.name in found]


def _answers(dataset: Dataset, rows: Ints) -> Iterator[tuple[str, Ints, Ints, Ints | None]]:
    """Each thing to predict: its name, the rows that have one, its value in every row, and the
    columns to test if not all."""
    if dataset.y.ndim == 2:
        yield "the labels", rows, classes_of(dataset), None
        for label, places in _suspects_by_label(dataset, rows):
            values = dataset.y[:, label]
            known = rows[~np.isnan(values[rows])]
            yield f"the label {dataset.classes[label]!r}", known, 1 * (values == 1), places
    elif not dataset.class_is_cheapest:
        yield "the class", rows, dataset.y, None
    if dataset.costs is not None:
        is_cheapest = are_cheapest(dataset.costs)
        choices = row_numbers(is_cheapest)  # a tie is an answer of its own
        yield "the cheapest choice", rows, choices, None
        if len(untied := rows[is_cheapest[rows].sum(axis=1) == 1]) < len(rows):
            # A column that names the winner names one where there is a tie, too.
            few = dataset.costs.shape[1] + 1
            columns = dense_columns(dataset.features[untied])
            naming = [place for place, values in columns if len(np.unique(values)) <= few]
            yield "the cheapest choice", untied, choices, np.array(naming, dtype=int)


def _suspects_by_label(dataset: Dataset, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """Each label with the categories and times, and the few numbers that follow it most closely.

    Sparse data is mostly text, where one word may well give a label.
    """
    if sparse.issparse(dataset.features):
        return
    X = dataset.features[rows]
    is_coded = [len(column.levels) > 2 or column.type == "date" for column in dataset.columns]
    with np.errstate(all="ignore"):
        X = np.nan_to_num(X - column_means(X))
        X = np.nan_to_num(X / np.linalg.norm(X, axis=0))
    is_on = dataset.y[rows] == 1
    for label in np.argsort(-is_on.var(axis=0), kind="stable")[:_MOST_LABELS].tolist():
        closest = np.argsort(-np.abs(is_on[:, label] @ X), kind="stable")[:3]
        yield label, np.union1d(closest, np.flatnonzero(is_coded)[:_MOST_LABELS])


def _choices(dataset: Dataset, leak: Leak) -> str:
    if leak.kind == "answer":
        return "If it is not known when the decision is made, --drop it. If it is, --accept it."
    if leak.kind == "groups":
        split = "If new cases will have other values, as new patients or customers do, use --group"
        is_taken = dataset.times is not None or dataset.groups is not None
    else:
        split, is_taken = "To test on later rows, use --time", dataset.groups is not None
    split += " in place of the present way to split" if is_taken else ""
    return f"{split}. Or else --drop it, or --accept it."
