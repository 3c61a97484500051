"""Classes and levels that may be slips of the pen."""

from collections.abc import Iterator, Sequence

import numpy as np

from cscbench.data.audit.identifiers import FEWEST_ROWS
from cscbench.data.dataset import Dataset
from cscbench.data.findings import Finding
from cscbench.data.label_sets import members
from cscbench.data.names import holds_sentences, lookalikes
from cscbench.data.table import Column
from cscbench.data.tabular.field_numbers import MISSING_WORDS
from cscbench.errors import listed

_GAP_WORDS = MISSING_WORDS - {"none", "-"}
_MOST_NOTES = 6


def doubtful_classes(dataset: Dataset) -> Iterator[Finding]:
    """A wrong guess about these would count right answers as errors."""
    if len(dataset.answer_columns) != 1 or dataset.costs is not None or dataset.ordered:
        return
    target = dataset.answer_columns[0]
    # Case is no slip in a and A, or in hid and hId.
    plain = (n for n in dataset.classes if n in (n.lower(), n.upper(), n.title(), n.capitalize()))
    if alike := lookalikes(name for name in plain if len(name) > 1):
        text = (
            f"{target!r} has classes that differ only in case or spacing: {alike}. Spell them "
            "alike, or --accept the column if they are different classes."
        )
        yield Finding(target, text, "accept")
    if absent := [name for name in dataset.classes if name.casefold() in _GAP_WORDS]:
        text = (
            f"{target!r} has the class {listed(absent)}. If that means no class, name it in "
            "--missing. If it is a class, --accept the column."
        )
        yield Finding(target, text, "accept")


def notes_on_classes(dataset: Dataset) -> Iterator[str]:
    if dataset.task != "multiclass" or dataset.costs is not None:
        return
    names, y = dataset.classes, dataset.y
    if sets := [n for n in names if len(parts := {*members(n, False)}) > 1 and parts & {*names}]:
        yield (
            f"Classes such as {sets[0]!r} look like sets of labels. To read them so, name the "
            "column with --labels."
        )
    if len(y) < FEWEST_ROWS:
        return
    if len(names) > len(y) / 2:
        yield f"There are {len(names)} classes in {len(y)} rows. Is --target right?"
    elif rare := [names[code] for code in np.flatnonzero(np.bincount(y) == 1)]:
        yield f"Classes with a single row, perhaps mistyped: {listed(rare)}."


def notes_on_levels(columns: Sequence[Column]) -> list[str]:
    notes: list[str] = []
    for column in columns:
        if len(column.levels) < 2 or column.type == "words" or len(notes) == _MOST_NOTES:
            continue
        if alike := lookalikes(column.levels):
            notes.append(f"Similar values of {column.name!r} are kept apart: {alike}.")
        elif absent := [level for level in column.levels if level.casefold() in _GAP_WORDS]:
            notes.append(f"In {column.name!r}, {listed(absent)} is a category, not a missing cell.")
    if prose := [c.name for c in columns if c.type == "text" and holds_sentences(c.levels)]:
        notes.append(
            f"Looks like free text, but each sentence is read as a category: {listed(prose)}. "
            "--text reads its words, and --drop leaves it out."
        )
    return notes
