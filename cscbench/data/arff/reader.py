"""ARFF, as Weka reads it, except that what Weka would silently damage is refused."""

import math
import re
from array import array
from operator import call

import numpy as np
from scipy import sparse

from cscbench.data import limits
from cscbench.data.arff.bulk import Rows, read_in_bulk
from cscbench.data.arff.fields import CellReaders, read_weight
from cscbench.data.arff.header import Header, read_header
from cscbench.data.arff.syntax import Malformed, RowDecoder, tidied
from cscbench.data.table import CODED, Style, Table, counted
from cscbench.data.text import blocks, lines
from cscbench.errors import InputError

BLOCK_SIZE = 16 * limits.MIB
BULK_SIZE = limits.MIB // 2  # below this, importing pandas takes longer than it saves


def looks_like_arff(text: str) -> bool:
    return re.match(r"(?i)(\s|%.*+)*+@(relation|attribute)\s", text[: limits.MIB]) is not None


def read_arff(text: str, path: str, century_start: str) -> tuple[Table, str]:
    """The table, and the name of the relation, in which MEKA keeps its options."""
    header = read_header(text, path)
    readers = CellReaders(header, century_start)
    if header.inputs or header.outputs:  # KEEL's files are ARFF, with another word for missing
        start = header.data_start
        text = text[:start] + text[start:].replace("<null>", "?")
    parts, line = [], header.data_line
    # pandas spends time on each column of each block, so a wide file gets larger blocks.
    size = BLOCK_SIZE * min(1 + len(header.columns) // 1000, 8)
    for block in blocks(text, header.data_start, size):
        line_ends = block.count("\n")
        rows = None
        if len(block) >= BULK_SIZE:
            rows = read_in_bulk(block, line, line_ends, header, readers)
        parts.append(rows or _read_by_line(block, line, header, readers, path))
        line += line_ends
    parts = [part for part in parts if len(part.lines)]
    if not parts:
        raise InputError(f"{path}: there are no rows after @data.")

    if any(sparse.issparse(part.values) for part in parts):
        values = sparse.vstack([sparse.csr_array(part.values) for part in parts], format="csr")
        values.eliminate_zeros()
    else:
        limits.check(sum(p.values.size for p in parts), limits.CELLS, "cells", path, "Use fewer.")
        values = np.concatenate([part.values for part in parts])
    table = Table(path, readers.columns(), values, np.concatenate([p.lines for p in parts]))
    weights = np.concatenate([part.weights for part in parts])
    if weighted := np.count_nonzero(weights != 1):
        table.weights = weights
        table.notes.append(f"Weights scale the costs of {counted(int(weighted), 'row')}.")
    if header.has_attribute_weights:
        table.notes.append("The weights of attributes are ignored.")
    if any("%y" in date_format for date_format in header.date_formats.values()):
        table.notes.append(f"As in Java, two-digit years are in the century from {century_start}.")
    zoned = {name: "%z" in date_format for name, date_format in header.date_formats.items()}
    table.style = Style(century_start=century_start, zoned=zoned)
    table.target = header.outputs[0] if len(header.outputs) == 1 else None
    table.labels = tuple(header.outputs) if len(header.outputs) > 1 else ()
    if header.inputs and header.outputs:
        used = {*header.inputs, *header.outputs}
        table.left_out = tuple(name for name in table.positions if name not in used)
    return table, header.relation


def _read_by_line(block: str, first: int, header: Header, readers: CellReaders, path: str) -> Rows:
    width, decoder = len(header.columns), RowDecoder(len(header.columns))
    # A string has no declared first value, and versions of Weka disagree on what it becomes.
    omitted = {
        i: math.nan for i, c in enumerate(header.columns) if c.type in CODED and not c.levels
    }
    fields, indices, ends = array("d"), array("i"), array("q", [0])
    numbers, weights = array("q"), array("d")
    read, every_index, any_sparse = readers.by_column, array("i", range(width)), False
    for number, line in enumerate(lines(block), start=first):
        try:
            row, weight = _without_weight(tidied(line))
            if row.startswith("{"):
                cells = omitted | {i: read[i](value) for i, value in decoder.sparse(row).items()}
                indices.extend(cells)
                fields.extend(cells.values())
                any_sparse = True
                if len(fields) > 2 * len(block):
                    raise Malformed("too many rows omit string attributes. Remove those attributes")
            elif row:
                indices.extend(every_index)
                fields.extend(map(call, read, decoder.dense(row, "%" in line)))
            else:
                continue
        except Malformed as fault:
            raise fault.at(path, number) from None
        ends.append(len(fields))
        numbers.append(number)
        weights.append(weight)
    shape = (len(numbers), width)
    if any_sparse:
        values = sparse.csr_array((np.array(fields), np.array(indices), np.array(ends)), shape)
        values.sort_indices()
    else:
        values = np.array(fields).reshape(shape)
    return Rows(values, np.array(numbers), np.array(weights))


def _without_weight(row: str) -> tuple[str, float]:
    before, _, weight = row.rpartition("{")
    if before and weight.endswith("}"):
        return before.rstrip(" \t,"), read_weight(weight[:-1])
    return row, 1.0
