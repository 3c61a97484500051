"""From a name, a path or a frame to a Dataset."""

import os
from dataclasses import replace
from pathlib import Path

from cscbench.data import catalog
from cscbench.data.aslib import is_scenario
from cscbench.data.assembly import assemble, check_options
from cscbench.data.conforming import conformed, joined
from cscbench.data.dataset import Dataset, NamedFrame
from cscbench.data.files import DATA_SUFFIXES, name_of, read_table, with_options
from cscbench.data.libsvm import QUERY
from cscbench.data.outcomes import Outcomes, with_key, with_outcomes
from cscbench.data.recipes import read_entry
from cscbench.data.schema import Schema
from cscbench.data.table import Table
from cscbench.data.text import COMPRESSION_SUFFIXES
from cscbench.errors import InputError, listed, suggestion
from cscbench.options import ReadOptions

Source = str | Path | NamedFrame
_NO_OPTIONS = ReadOptions()


def load_dataset(
    source: Source,
    options: ReadOptions = _NO_OPTIONS,
    test_data: Source | None = None,
    outcomes: Outcomes | None = None,
) -> Dataset:
    """Load a data set of the catalog, a file or a frame. A ``Path`` always means a file.

    The rows of ``test_data`` follow the others, and have no say in how those are represented.
    Their answers may be in ``outcomes``.

    >>> iris = load_dataset("iris")
    >>> iris.features.shape, iris.classes
    ((150, 4), ('Iris-setosa', 'Iris-versicolor', 'Iris-virginica'))
    """
    check_options(options)
    entry = catalog.entries().get(source.lower()) if isinstance(source, str) else None
    if entry is None:
        source = located(source)
        table = read_table(source, with_key(options, outcomes.key if outcomes else None))
        dataset = _assembled(table, options, name_of(source), test_data, outcomes)
        return replace(dataset, file=source.resolve() if isinstance(source, Path) else None)

    merged = _over(entry.options, options)
    check_options(merged)
    table = read_entry(entry, options.cost_inputs)
    # A test file may need the options for text.
    own = (
        options
        if test_data is None
        else ReadOptions(missing=options.missing, nominal=options.nominal)
    )
    table = with_options(table, own)
    if Path(str(source)).is_file() or is_scenario(Path(str(source))):
        table.notes.append(f"This is the catalog's {entry.name}; write ./{source} for the file.")
    dataset = _assembled(table, merged, entry.name, test_data, outcomes)
    ordered = dataset.ordered or (entry.ordered and merged.target == entry.options.target)
    return replace(
        dataset,
        ordered=ordered,
        synthetic=entry.synthetic,
        folds_are_pinned=not options.fold_column,
        splits_copies=entry.splits_copies,
    )


def _assembled(
    table: Table,
    options: ReadOptions,
    name: str,
    test_data: Source | None,
    outcomes: Outcomes | None,
) -> Dataset:
    """Test rows are read as a model of the training rows would read them, and their answers too."""
    if table.open_ended and QUERY in table.positions and QUERY not in options.drop:
        if test_data is None and options.time is None and options.group is None:
            table.notes.append(f"Rows with one qid stay together; --drop {QUERY} ignores it.")
            options = replace(options, group=QUERY)
        options = replace(options, drop=(*options.drop, QUERY))
    key = None if outcomes is None else outcomes.key
    if key in table.positions:
        check_options(options := with_key(options, key))
    training = assemble(replace(table, notes=list(table.notes)), options, name)
    if test_data is None:
        return training
    others = [*training.answer_columns, options.group, options.time, options.policy]
    further = {*options.cost_inputs, *options.by, options.incumbent}
    others += further - {column.name for column in training.columns}
    answers = [name for name in others if name is not None and name in table.positions]
    # The training rows keep their codes, so their sentences must come before the test file's.
    schema = replace(Schema.of(training), columns=training.columns)
    schema = schema.with_columns(table.columns[table.positions[n]] for n in answers)
    named = options  # with the answers that the training data showed for itself
    if training.task == "multilabel":
        named = replace(options, labels=options.labels or table.labels)
    elif not (options.cost_columns or options.target):
        named = replace(options, target=training.answer_columns[0])
    identifiers = set(schema.identifiers).difference(options.accept, answers, further)
    later = training.answer_columns if outcomes else ()
    schema = replace(schema, answer_columns=later, identifiers=())
    source = test_data if isinstance(test_data, NamedFrame) else located(Path(test_data))
    test = read_table(source, with_key(named, key), schema)
    if outcomes is not None:
        test = with_outcomes(test, outcomes, named, schema, later)
    if lacking := identifiers - test.positions.keys():  # the audit leaves them out
        schema = replace(schema, columns=tuple(c for c in schema.columns if c.name not in lacking))
    if table.open_ended and table.labels:
        new = [test.columns[test.positions[name]] for name in test.labels if name not in answers]
        schema = replace(schema, columns=(*schema.columns, *new))
    extra = {*test.names} - {*table.positions, "row", key}  # or row names
    if extra and not test.open_ended:
        test.notes.append(f"Left out the new columns {listed(sorted(extra))}.")
    return assemble(joined(table, conformed(test, schema, answers)), options, name)


def located(source: Source) -> Path | NamedFrame:
    if isinstance(source, NamedFrame):
        return source
    # Unlike Path's methods, these never raise for a name that no file could have.
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    exists = bool(source) and os.path.exists(path)  # noqa: PTH110
    if isinstance(source, Path) or (exists and (not path.is_dir() or is_scenario(path))):
        return path
    if members := catalog.suites().get(source.lower()):
        raise InputError(f"{source!r} is a suite. Name one of its data sets: {listed(members)}.")
    has_suffix = path.suffix.lower() in (*DATA_SUFFIXES, *COMPRESSION_SUFFIXES)
    if has_suffix or len(path.parts) > 1 or exists:
        return path
    known = [*catalog.entries(), *catalog.suites()]
    raise InputError(f"unknown data set {source!r}, and no such file. {suggestion(source, known)}")


def _over(own: ReadOptions, given: ReadOptions) -> ReadOptions:
    """A user's options over an entry's own. Another target voids what was said of the first."""
    if given.labels or given.cost_columns or given.target not in (None, own.target):
        costs = () if given.labels else own.cost_columns
        own = ReadOptions(drop=own.drop, cost_columns=costs)
    used = {given.target, *given.labels, *given.cost_columns}
    return replace(
        given,
        target=given.target or own.target,
        bins=given.bins or own.bins,
        cost_columns=given.cost_columns or own.cost_columns,
        drop=(*(name for name in own.drop if name not in used), *given.drop),
    )
