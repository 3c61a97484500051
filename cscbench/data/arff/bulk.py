"""The fast path for dense ARFF rows: pandas' C reader, trusted only where it must agree.

pandas parses the numeric columns, and liac-arff each distinct field of the others. At the first
doubt the block is handed back, for liac-arff to read, which is also where every message comes from.
"""

import csv
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cscbench.arrays import Features, Floats, Ints
from cscbench.data.arff.fields import CellReaders, read_weight
from cscbench.data.arff.header import Header
from cscbench.data.arff.syntax import decoded_values, escaped
from cscbench.data.text import parse_block


class Rows(NamedTuple):
    values: Features
    lines: Ints
    weights: Floats


def read_in_bulk(
    block: str, first_line: int, line_ends: int, header: Header, readers: CellReaders
) -> Rows | None:
    """The rows of a block, or None if it needs liac-arff."""
    if block.lstrip().startswith("{"):
        return None
    try:
        if "%" in block or any("," in level for c in header.columns for level in c.levels):
            block = escaped(block)
        frame = _parse(block, header)
        is_numeric = np.array([column.type == "numeric" for column in header.columns])
        values = np.empty((len(frame), len(is_numeric)), order="F")
        values[:, is_numeric] = _numbers(frame.iloc[:, np.flatnonzero(is_numeric)])
        for index in np.flatnonzero(~is_numeric):
            values[:, index] = _by_distinct_field(frame[index], readers.by_column[index])
        weights = _weights(frame[len(is_numeric)])
    except (ValueError, OverflowError, Warning):
        return None
    lines = _row_lines(block, line_ends, len(frame))
    return Rows(values, first_line + lines, weights) if len(lines) == len(frame) else None


def _parse(block: str, header: Header) -> Any:
    import pandas as pd

    width = len(header.columns)
    coded = [index for index, column in enumerate(header.columns) if column.type != "numeric"]
    with warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)  # it has dropped surplus values
        return parse_block(
            block.encode(),
            sep="," if "," in block else r"\s+",
            names=range(width + 1),  # one more, for a weight or a final comma
            dtype=dict.fromkeys([*coded, width], object),  # "category" would turn 01 into 1
            na_values={index: ["?"] for index in set(range(width)) - set(coded)},
            quoting=csv.QUOTE_NONE,
            skipinitialspace=True,
        )


def _numbers(fields: Any) -> Floats:
    numbers = fields.to_numpy()
    if numbers.dtype.kind not in "fiu" or np.isinf(numbers).any():
        raise ValueError("not all are finite numbers")
    return numbers


def _by_distinct_field(fields: Any, read: Callable[[str | None], float]) -> Floats:
    codes, found = fields.factorize()
    if codes.min(initial=0) < 0:
        raise ValueError("a row is short")
    return np.array([read(value) for value in decoded_values(found)], dtype=float)[codes]


def _weights(fields: Any) -> Floats:
    codes, found = fields.factorize()
    weights = []
    for field in (field.strip(" \t") for field in found):
        if field and (field[0], field[-1]) != ("{", "}"):
            raise ValueError("a surplus value")
        weights.append(read_weight(field[1:-1]) if field else 1.0)
    return np.array([*weights, 1.0])[codes]


def _row_lines(block: str, line_ends: int, rows: int) -> Ints:
    """Which of the block's lines, counted from 0, hold a row."""
    leading = len(block) - len(block.lstrip("\n"))
    if line_ends + (not block.endswith("\n")) - leading == rows:
        return leading + np.arange(rows)
    return np.flatnonzero([bool(line.strip(" \t")) for line in block.split("\n")])
