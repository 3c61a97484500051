"""Columns that name a row, and measure nothing."""

import re
from collections.abc import Sequence

import numpy as np

from cscbench.arrays import Features, Floats
from cscbench.data.audit.fields import dense_columns
from cscbench.data.findings import CHANCE
from cscbench.data.table import Column

FEWEST_ROWS = 8  # with fewer, any column may have no repeats
NAMED_AS_KEY = re.compile(
    r"(?i:(^|[\W_])(id|idx|key|no|nr|row)\.?$|number$|^index$|^id[\W_])|[a-z]I[dD]$|^#$"
)


def find_identifiers(X: Features, columns: Sequence[Column]) -> list[str]:
    return [
        columns[position].name
        for position, values in dense_columns(X)
        if _is_identifier(columns[position], values, CHANCE / len(columns))
    ]


def _is_identifier(column: Column, values: Floats, chance: float) -> bool:
    known = values[~np.isnan(values)]
    if len(known) < max(FEWEST_ROWS, len(values) / 2) or column.type in ("date", "words"):
        return False
    if column.type == "numeric" and (known != np.round(known)).any():
        return False
    distinct = np.unique(known)
    if column.type != "numeric" or NAMED_AS_KEY.search(column.name):
        if len(distinct) >= 0.9 * len(known):  # people share names, and keys are typed twice
            return True
        if column.type != "numeric":
            return False
    steps = np.diff(known)
    if max((steps == 1).mean(), (steps == -1).mean()) >= 0.99:  # it may start again
        return True
    if len(distinct) < len(known) or np.abs(distinct).max() > 2**53:
        return False
    # Measurements as close together as these would have met: the birthday problem.
    slots = np.ptp(distinct) / np.gcd.reduce(np.diff(distinct).astype(np.int64)) + 1
    return bool(np.log1p(-np.arange(len(known)) / slots).sum() < np.log(chance))
