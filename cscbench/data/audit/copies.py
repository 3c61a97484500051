"""Rows that are copies of each other, as opposed to different cases that happen to look alike.

Coarse data repeats by chance, and there a repeat is a fair test case. Three patterns are beyond
chance. Each is sought among the rows that the one before has left distinct.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtrc, pdtrc

from cscbench.arrays import Array, Features, Floats, Ints, by_first_appearance
from cscbench.data.audit.fields import dense_columns, first_rows, paired, ranks, row_numbers
from cscbench.data.findings import CHANCE
from cscbench.data.table import Column

_MANY_ROWS = 10


def find_copies(
    X: Features, columns: Sequence[Column], classes: Ints, known: Ints | None = None
) -> Ints:
    """A number for each row, which copies share. So do equal rows that share one in ``known``."""
    cells = row_numbers(X)
    copies = np.arange(len(cells)) if known is None else paired(cells, known)
    for pattern in (_too_precise, _in_multiples, _too_frequent):
        rows = first_rows(copies)
        if len(rows) == cells.max() + 1:
            break
        copies = ranks(pattern(X[rows], columns, ranks(cells[rows]), classes[rows]))[copies]
    return by_first_appearance(copies)


def joined_by(groups: Ints, copies: Ints) -> Ints:
    """Groups that hold copies of one row become one group."""
    size = int(groups.max()) + 1
    ends = groups, groups[first_rows(copies)][copies]
    links = sparse.coo_array((np.ones(len(groups)), ends), (size, size))
    return by_first_appearance(connected_components(links, directed=False)[1][groups])


def _too_precise(X: Features, columns: Sequence[Column], cells: Ints, classes: Ints) -> Ints:
    """Rows whose values are so rare that no two such rows should agree in the whole file."""
    log_chance = np.zeros(len(cells))
    for position, values in dense_columns(X):
        codes = ranks(values)
        counts = np.bincount(codes)
        if columns[position].type == "words":
            log_chance += _log_chance_of_texts(columns[position], values)
        else:
            log_chance += np.log(counts / len(cells))[codes]
    log_chance[_is_common(X, cells, classes)] = np.inf
    log_pairs = log_chance + math.log(math.comb(len(cells), 2))  # as many as chance would give
    is_sure = log_pairs < math.log(CHANCE)
    if not (n_sure := _repeated(cells[is_sure])):
        return np.arange(len(cells))
    # Beside so many copies, a pair that chance gives less often is likelier to be one more. If such
    # pairs are the most, the columns depend on each other, and the chances are too low.
    is_likely = log_pairs < math.log(n_sure)
    return _together(cells, is_likely if _repeated(cells[is_likely]) < 2 * n_sure else is_sure)


def _repeated(cells: Ints) -> int:
    return int((np.bincount(cells) > 1).sum())


def _log_chance_of_texts(column: Column, codes: Floats) -> Floats:
    texts = [set(level.split()) for level in (*column.levels, "")]
    rows = np.nan_to_num(codes, nan=len(column.levels)).astype(int)
    having = Counter[str]()
    for words, count in zip(texts, np.bincount(rows, minlength=len(texts)).tolist(), strict=True):
        having.update(dict.fromkeys(words, count))
    chances = [sum(math.log(max(having[w], 1) / len(rows)) for w in words) for words in texts]
    return np.array(chances)[rows]


def _in_multiples(X: Features, columns: Sequence[Column], cells: Ints, classes: Ints) -> Ints:
    """Rows that stand k times. By chance, about one count in k divides by k, however coarse."""
    alike = paired(cells, classes)
    counts = np.bincount(alike)
    for k in sorted({int(np.gcd.reduce(counts)), 4, 3, 2} - {1}, reverse=True):
        multiples = int((counts % k == 0).sum())
        if multiples > len(counts) / 2 and bdtrc(multiples - 1, len(counts), 0.5) < CHANCE / 10:
            turns = np.empty_like(alike)
            turns[alike.argsort(kind="stable")] = np.arange(len(alike))
            return paired(alike, (turns - (np.cumsum(counts) - counts)[alike]) // k)
    return np.arange(len(cells))


def _too_frequent(X: Features, columns: Sequence[Column], cells: Ints, classes: Ints) -> Ints:
    """Over twice as many equal pairs within a class as independent columns would give.

    Columns that depend on each other give more, but then also between classes, where no copies
    are. That measures by how much to raise the expectation.
    """
    apart = np.arange(len(cells))
    if cells.max() < len(cells) / 4:  # too few kinds of row to tell
        return apart
    within, between = _equal_pairs(np.zeros_like(cells), classes)
    chance_within, chance_between = np.ones(len(within)), 1.0
    for _, values in dense_columns(X):
        same, other = _equal_pairs(ranks(values), classes)
        chance_within *= same / np.maximum(within, 1)
        chance_between *= other / max(between, 1)
    is_common = _is_common(X, cells, classes)
    seen_between = _equal_pairs(cells, classes)[1]
    seen_within = _equal_pairs(_together(cells, ~is_common), classes)[0].sum()
    dependence = max(1, (seen_between + 1) / (between * chance_between + 1))
    expected = (within @ chance_within + 1) * dependence
    if seen_within and pdtrc(seen_within - 1, 2 * expected) < CHANCE:
        return _together(cells, ~is_common)
    return apart


def _equal_pairs(codes: Ints, classes: Ints) -> tuple[Array, float]:
    """How many pairs of rows share a code: within each class, and between classes."""
    width = int(classes.max()) + 1
    keys, counts = np.unique(codes.astype(np.int64) * width + classes, return_counts=True)
    within, sizes = np.bincount(keys % width, counts * (counts - 1) / 2, width), np.bincount(codes)
    return within, float((sizes * (sizes - 1) / 2).sum() - within.sum())


def _is_common(X: Features, cells: Ints, classes: Ints) -> Array:
    """A case that really recurs: many rows with several classes, or a large part that is blank."""
    sizes = np.bincount(cells)
    is_mixed = np.bincount(cells[first_rows(paired(cells, classes))]) > 1
    is_common = is_mixed & (sizes >= _MANY_ROWS)
    for cell in np.flatnonzero(sizes >= max(_MANY_ROWS, len(cells) / 20)):
        row = X[[int((cells == cell).argmax())]]
        filled = np.count_nonzero(np.nan_to_num(row.data if sparse.issparse(row) else row))
        is_common[cell] |= filled < X.shape[1] / 2
    return is_common[cells]


def _together(cells: Ints, chosen: Array) -> Ints:
    """The chosen rows keep their cell, and each other row gets a number of its own."""
    return np.where(chosen, cells, len(cells) + np.arange(len(cells)))
