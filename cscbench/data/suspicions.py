"""Notes on what is legal but is more often a mistake. Nothing is changed here."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from cscbench.arrays import Features, Floats, Ints
from cscbench.data.label_sets import members
from cscbench.data.table import Column
from cscbench.data.tabular.field_numbers import MISSING_WORDS
from cscbench.errors import listed

_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|index|key|no|nr|number|row)\.?$)|[a-z]I[dD]$|^#$")
_GAP_WORDS = MISSING_WORDS - {"none", "-"}
_MOST_NOTES = 6
_FEWEST_ROWS = 8  # with fewer, any column may have no repeats


def doubts_about_classes(names: Sequence[str], y: Ints) -> list[str]:
    notes = []
    if alike := lookalikes(names):
        notes.append(f"Classes that differ only in case or spacing are kept apart: {alike}.")
    if sets := [
        name for name in names if len(parts := members(name, False)) > 1 and parts & {*names}
    ]:
        notes.append(
            f"Classes such as {sets[0]!r} look like sets of labels. To read them so, name the "
            "column with --labels."
        )
    if absent := [name for name in names if name.casefold() in _GAP_WORDS]:
        notes.append(f"{listed(absent)} is read as a class; if it means no class, use --missing.")
    rare = [name for name, count in zip(names, np.bincount(y), strict=True) if count == 1]
    if len(y) >= _FEWEST_ROWS and len(names) > len(y) / 2:
        notes.append(f"There are {len(names)} classes in {len(y)} rows. Is --target right?")
    elif rare and len(y) >= _FEWEST_ROWS:
        notes.append(f"Classes with a single row, perhaps mistyped: {listed(rare)}.")
    return notes


def doubts_about_features(features: Features, columns: Sequence[Column]) -> list[str]:
    notes: list[str] = []
    for column in columns:
        if len(column.levels) > 1 and column.type != "words" and len(notes) < _MOST_NOTES:
            notes += _doubts_about_levels(column)
    if prose := [c.name for c in columns if c.type == "text" and holds_sentences(c)]:
        notes.append(
            f"Looks like free text, but each sentence is read as a category: {listed(prose)}. "
            "--text reads its words, and --drop leaves it out."
        )
    if identifiers := [name for name in identifiers_among(features, columns) if name not in prose]:
        notes.append(
            f"Looks like an identifier, which can give the class away: {listed(identifiers)}. "
            "--drop leaves a column out."
        )
    return notes


def holds_sentences(column: Column) -> bool:
    """Most of its levels have more words than a person's name."""
    return 2 * sum(level.count(" ") >= 3 for level in column.levels) > len(column.levels)


def identifiers_among(features: Features, columns: Sequence[Column]) -> list[str]:
    identifiers = []
    is_sparse = sparse.issparse(features)
    stored = np.bincount(features.indices, minlength=len(columns)) if is_sparse else None
    for position, column in enumerate(columns):
        if stored is None:
            fields = features[:, position]
        elif stored[position] >= 0.9 * features.shape[0] >= _FEWEST_ROWS:
            fields = features[:, [position]].toarray().ravel()
        else:
            continue
        if len(fields) >= _FEWEST_ROWS and _is_identifier(column, fields):
            identifiers.append(column.name)
    return identifiers


def _doubts_about_levels(column: Column) -> list[str]:
    if alike := lookalikes(column.levels):
        return [f"Similar values of {column.name!r} are kept apart: {alike}."]
    if absent := [level for level in column.levels if level.casefold() in _GAP_WORDS]:
        return [f"In {column.name!r}, {listed(absent)} is a category, not a missing cell."]
    return []


def _is_identifier(column: Column, fields: Floats) -> bool:
    if column.type in ("nominal", "text"):
        enough = 0.9 * len(fields)
        return len(column.levels) >= enough and len(np.unique(fields[~np.isnan(fields)])) >= enough
    if column.type != "numeric" or (fields[:100] != np.round(fields[:100])).any():
        return False
    if len(np.unique(fields[:100])) < len(fields[:100]) or len(np.unique(fields)) < len(fields):
        return False
    is_a_range = fields.max() - len(fields) < fields.min()
    ascends = bool((fields[1:] > fields[:-1]).all())
    return is_a_range or ascends or _IDENTIFIER_NAME.search(column.name) is not None


def bare_name(name: str) -> str:
    """Without what programs change unasked: case, kinds of space, and a final full stop."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("\N{ZERO WIDTH SPACE}", "")
    return " ".join(plain.split()).removesuffix(".")


def lookalikes(names: Iterable[str]) -> str:
    """Groups of names that a reader would take for one, listed for a note."""
    by_key = defaultdict(list)
    for name in names:
        by_key[bare_name(name).replace(" ", "").replace("_", "")].append(name[:40])
    groups = [" and ".join(map(repr, alike[:5])) for alike in by_key.values() if len(alike) > 1]
    return "; ".join(groups[:_MOST_NOTES])
