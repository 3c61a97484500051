"""How the files of a catalog entry become one table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from cscbench.arrays import Array, Floats
from cscbench.data import limits
from cscbench.data.aslib import read_scenario
from cscbench.data.catalog import Entry
from cscbench.data.conforming import conformed, joined
from cscbench.data.fetching import locate
from cscbench.data.files import read_table
from cscbench.data.outcomes import Outcomes, with_outcomes
from cscbench.data.schema import Schema
from cscbench.data.synthetic import bacteria, clouds
from cscbench.data.table import Column, Table, numbers_as_levels, recode
from cscbench.data.text import read_bytes, read_text
from cscbench.options import ReadOptions

_THINNED_DIGITS = (2, 4, 5, 7)  # drawn at random, once
_DAY_SECONDS = 86_400
_MOST_DAYS = 2000  # a later delivery is a typing mistake: some are promised for the year 4746
_ATTACKS = {
    "normal": "normal",
    "probe": "ipsweep nmap portsweep satan mscan saint",
    "dos": "back land neptune pod smurf teardrop apache2 mailbomb processtable udpstorm",
    "u2r": "buffer_overflow loadmodule perl rootkit httptunnel ps sqlattack xterm",
    "r2l": "ftp_write guess_passwd imap multihop phf spy warezclient warezmaster named sendmail "
    "snmpgetattack snmpguess worm xlock xsnoop",
}

_Recipe = Callable[[Entry, list[Path]], Table]


def read_entry(entry: Entry, cost_inputs: Sequence[str] = ()) -> Table:
    entry = replace(entry, options=replace(entry.options, cost_inputs=tuple(cost_inputs)))
    table = _RECIPES[entry.recipe](entry, [locate(source) for source in entry.files])
    # How its files are written is the catalog's business, so the readers' notes are left out.
    notes = [entry.caution] if entry.caution else []
    if entry.test_rows:
        table = replace(table, folds=-1 * (np.arange(len(table)) < len(table) - entry.test_rows))
    notes += table.notes if entry.recipe == "scenario" else []
    return replace(table, path=entry.name, notes=notes, test=None)


def _parts(entry: Entry, paths: list[Path]) -> Table:
    """Files with the same columns, one after another, and perhaps Mulan's list of labels."""
    xml = next((path for path in paths if ".xml" in path.suffixes), None)
    return reduce(_followed, [read_table(p, entry.options, xml=xml) for p in paths if p != xml])


def _followed(first: Table, second: Table) -> Table:
    return joined(first, conformed(second, Schema.of_columns(first)))


def _aslib(entry: Entry, paths: list[Path]) -> Table:
    """Two files of an ASlib scenario, with the run times as they are."""
    features, runs = (read_table(path, entry.options) for path in paths)

    def names(table: Table, column: str) -> list[str]:
        position = table.positions[column]
        return [table.columns[position].levels[int(code)] for code in table.fields(position)]

    keys = zip(names(runs, "instance_id"), names(runs, "algorithm"), strict=True)
    seconds = dict(zip(keys, runs.fields(runs.positions["runtime"]), strict=True))
    algorithms = entry.options.cost_columns
    costs = [[seconds[row, name] for name in algorithms] for row in names(features, "instance_id")]
    return replace(
        features,
        columns=features.columns + [Column(name, "numeric") for name in algorithms],
        values=np.hstack([features.values, costs]),
    )


def _imbalanced(entry: Entry, paths: list[Path]) -> Table:
    """Handwritten digits, of which four keep only three rows in every ten, evenly spread."""
    table = _parts(entry, paths)
    digits = table.fields(table.positions[str(entry.options.target)])
    kept = np.ones(len(table), dtype=bool)
    for digit in _THINNED_DIGITS:
        rows = np.flatnonzero(digits == digit)
        kept[rows] = np.arange(len(rows)) * 3 % 10 < 3
    return replace(table, values=table.values[kept], lines=table.lines[kept])


def _chosen(rule: Callable[[Callable[[str], Floats]], Array], read: _Recipe = _parts) -> _Recipe:
    """The rows that Correa Bahnsen's thesis keeps."""

    def recipe(entry: Entry, paths: list[Path]) -> Table:
        table = read(entry, paths)
        kept = rule(lambda name: table.fields(table.positions[name]))
        return replace(table, values=table.values[kept], lines=table.lines[kept])

    return recipe


def _unshifted(entry: Entry, paths: list[Path]) -> Table:
    """In a few rows of the PAKDD file, the fields have slipped one place to the right."""
    lines = read_bytes(paths[0], limits.DATA_BYTES).splitlines(keepends=True)
    content = b"".join(line for line in lines if line.split(b"\t")[26] != b"N")
    return read_table(paths[0], entry.options, content=content)


def _intrusions(entry: Entry, paths: list[Path]) -> Table:
    """KDD Cup 1999: the columns get their names, and the attacks become five classes."""
    *parts, names = paths
    table, lines = _parts(entry, parts), read_text(names).splitlines()[1:]
    *columns, attacks = table.columns
    columns = [
        replace(c, name=line.partition(":")[0]) for c, line in zip(columns, lines, strict=True)
    ]
    number = {attack: k for k, own in enumerate(_ATTACKS.values()) for attack in own.split()}
    numbers = [number[level.removesuffix(".")] for level in attacks.levels]
    table.values[:, -1] = recode(table.values[:, -1], numbers)
    return replace(table, columns=[*columns, Column("class", "nominal", tuple(_ATTACKS))])


def _contest(entry: Entry, paths: list[Path]) -> Table:
    """A training file, and perhaps the test features and their labels, which came out later."""
    training = read_table(paths[0], entry.options)
    if len(paths) == 1:
        return training
    name = str(entry.options.target)
    test = read_table(paths[1], replace(entry.options, target=None))
    if entry.options.drop:  # the first such column is the key
        outcomes = Outcomes(paths[2], entry.options.drop[0])
        schema = Schema.of_columns(training)
        return _followed(training, with_outcomes(test, outcomes, ReadOptions(), schema, [name]))
    target = training.columns[training.positions[name]]
    values = np.column_stack([test.values, np.array(read_text(paths[2]).split(), dtype=float)])
    return _followed(training, replace(test, columns=[*test.columns, target], values=values))


def _orders(entry: Entry, paths: list[Path]) -> Table:
    """The day of the order becomes a number, and each other date the days from then."""
    table = _contest(entry, paths)
    columns, values = list(table.columns), table.values.copy()
    ordered = table.fields(table.positions["date"]) / _DAY_SECONDS
    for position, column in enumerate(table.columns):
        if column.type != "date":
            continue
        days = table.fields(position) / _DAY_SECONDS
        if column.name != "date":
            days = np.where(np.abs(days - ordered) > _MOST_DAYS, np.nan, days - ordered)
        columns[position], values[:, position] = Column(column.name, "numeric"), days
    return replace(table, columns=columns, values=values)


def _services(entry: Entry, paths: list[Path]) -> Table:
    """FrugalML: a wrong answer costs 1. Only the free service's answer is known before paying."""
    truth, confidence, *answers = (np.array(read_text(p).split(), dtype=float) for p in paths)
    levels, answer = numbers_as_levels(answers[0])
    columns = [Column("answer", "nominal", tuple(levels)), Column("confidence", "numeric")]
    columns += [Column(name, "numeric") for name in entry.options.cost_columns]
    values = np.column_stack([answer, confidence, *(given != truth for given in answers)])
    return Table(entry.name, columns, values, np.arange(1, len(truth) + 1))


def _smoothed(entry: Entry, paths: list[Path]) -> Table:
    """A digit and its 16 by 16 pixels, blurred on a blank page as in LIBSVM's copy of usps."""
    table = _parts(entry, paths)
    digits, images = table.values[:, :1], table.values[:, 1:].reshape(-1, 16, 16)
    blurred = gaussian_filter(images, 0.75, mode="constant", cval=-1, radius=5, axes=(1, 2))
    return replace(table, values=np.hstack([digits, blurred.reshape(len(table), -1).round(6)]))


_RECIPES: dict[str, _Recipe] = {
    "parts": _parts,
    "aslib": _aslib,
    "scenario": lambda entry, paths: read_scenario(entry.name, paths, as_published=True),
    "intrusions": _intrusions,
    "contest": _contest,
    "orders": _orders,
    "services": _services,
    "savers": _chosen(lambda column: column("balance") > 0),
    "borrowers": _chosen(
        lambda column: (
            (column("MonthlyIncome") > 0)
            & (column("DebtRatio") < 1)
            & ~np.isnan(column("NumberOfDependents"))
        )
    ),
    "earners": _chosen(lambda column: abs(column("PERSONAL_NET_INCOME") - 5050) < 4950, _unshifted),
    "imbalanced": _imbalanced,
    "smoothed": _smoothed,
    "bacteria": lambda entry, paths: bacteria(),
    "clouds": lambda entry, paths: clouds(entry.name),
}
