"""LIBSVM's sparse text format, with one class or a set of labels on each line."""

import math
import re
from array import array
from itertools import islice

import numpy as np
from scipy import sparse

from cscbench.arrays import Features
from cscbench.data import limits
from cscbench.data.table import Column, Table, in_natural_order, number_name
from cscbench.data.text import lines
from cscbench.errors import InputError

QUERY = "qid"  # the column that tells which rows are of one query, if some are
_ROW = re.compile(r"(?i)([-+\d.,e]*+|\w++)\s++(qid:\d++\s++)?(\d++:([-+\d.e?]++|nan)\s*+)++")


def looks_like_libsvm(text: str, labelled: bool = True) -> bool:
    head = text[: limits.MIB]
    if not labelled:
        head = re.sub(r"(?m)^\??[ \t]*+(?=\d++:)", "0 ", head)
    bare = (line.partition("#")[0] for line in lines(head))
    sample = [line for line in islice(filter(str.strip, bare), 20) if len(line.split()) > 1]
    return sum(_ROW.fullmatch(line) is not None for line in sample) > len(sample) / 2


def read_libsvm(text: str, path: str, multilabel: bool | None, labelled: bool = True) -> Table:
    """Features are named x1, x2, ... after their indices, and the class column is ``label``.

    Unless told, the file is multilabel if some row has several labels, or features and no label.
    Without ``labelled``, labels may be absent, and only the features are read.
    """
    fields, indices, ends, numbers = array("d"), array("i"), array("q", [0]), array("q")
    label_sets, queries = [], []
    for number, line in enumerate(lines(text), start=1):
        words = line.partition("#")[0].split()
        # One space is how scikit-learn writes a row with no label and no feature.
        if words or line == " ":
            where = f"{path}, line {number}"
            has_label = bool(words) and ":" not in words[0]
            label_sets.append(_labels(words[0], where) if has_label and labelled else [])
            row = _features(words[has_label:], where)
            queries.append(next((word for word in words[:2] if word.startswith("qid:")), number))
            indices.extend(row)
            fields.extend(row.values())
            ends.append(len(fields))
            numbers.append(number)
    if labelled and not any(label_sets):
        raise InputError(f"{path}: no line has a label. Each should look like: 1 3:0.5 7:2")
    if not indices:
        raise InputError(f"{path}: no line has a feature. Each should look like: 1 3:0.5 7:2")
    first, last = min(min(indices), 1), max(indices)
    features = sparse.csr_array(
        (np.array(fields), np.array(indices) - first, np.array(ends)),
        shape=(len(numbers), last - first + 1),
    )
    columns = [Column(f"x{index}", "numeric") for index in range(first, last + 1)]
    table = Table(path, columns, features, np.array(numbers), open_ended=True)
    if not labelled:
        return table
    codes = {query: code for code, query in enumerate(dict.fromkeys(queries))}
    if 1 < len(codes) < len(queries):
        table.columns.append(Column(QUERY, "numeric"))
        features = sparse.hstack([features, sparse.csr_array([[codes[one]] for one in queries])])
    several = [len(labels) > 1 for labels in label_sets]
    if multilabel is None:
        multilabel = any(several) or any(
            count and not labels for count, labels in zip(np.diff(ends), label_sets, strict=True)
        )
        if multilabel and not any(several):
            table.notes.append(
                "Read as multilabel, since some rows have no label; --target label leaves them out."
            )
    if multilabel:
        table.labels, targets = _label_columns(label_sets)
    elif any(several):
        raise InputError(f"{table.where(several.index(True))}: several labels in place of a class.")
    else:
        table.target = "label"
        targets = sparse.csr_array([labels or [math.nan] for labels in label_sets])
    table.columns += [Column(name, "numeric") for name in table.labels or ["label"]]
    table.values = sparse.hstack([features, targets], format="csr")
    table.values.eliminate_zeros()
    return table


def _labels(word: str, where: str) -> list[float]:
    try:
        labels = [float(label) for label in word.removesuffix(",").split(",")]
    except ValueError:
        labels = [math.nan]
    if not all(map(math.isfinite, labels)) or "_" in word:
        raise InputError(f"{where}: the label {word[:40]!r} is not a number or a list like 1,3.")
    return labels


def _features(words: list[str], where: str) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words:
        name, _, text = word.partition(":")
        if name == "qid":
            continue
        try:
            index, value = int(name), math.nan if text == "?" else float(text)
        except ValueError:
            index, value = -1, 0.0
        if index < 0 or math.isinf(value) or "_" in word:
            raise InputError(
                f"{where}: {word[:40]!r} is not an index and a finite value, as 3:0.5."
            )
        if index in row:
            raise InputError(f"{where}: the index {index} appears twice. Keep one value.")
        row[index] = value
    limits.check(max(row, default=0), limits.COLUMNS, "columns", where, "Renumber the features.")
    return row


def _label_columns(label_sets: list[list[float]]) -> tuple[tuple[str, ...], Features]:
    named = [{number_name(label) for label in labels} for labels in label_sets]
    names = in_natural_order(set().union(*named))
    positions = {name: position for position, name in enumerate(names)}
    indices = [positions[name] for labels in named for name in labels]
    ends = np.cumsum([0, *map(len, named)])
    shape = (len(named), len(names))
    return tuple(names), sparse.csr_array((np.ones(len(indices)), indices, ends), shape=shape)
