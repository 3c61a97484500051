"""Cut rows into a few named segments, by a column of any type or by the periods of a backtest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cscbench.arrays import Array, Floats, Ints
from cscbench.data.table import CODED, Column, in_natural_order, number_name

MOST_SEGMENTS = 20
_BANDS = 5
_MISSING = "(missing)"


class Segments(NamedTuple):
    names: list[str]
    codes: Ints  # for each row of the data, a position in ``names``, or -1


def segments_of(column: Column, fields: Floats, tested: Ints) -> Segments:
    """Only the ``tested`` rows shape them. Missing values are a segment of their own.

    >>> segments_of(Column("size", "numeric"), np.array([2, np.nan, 0.5, 2]), np.arange(4))
    Segments(names=['0.5', '2', '(missing)'], codes=array([1, 2, 0, 1]))
    """
    known = tested[~np.isnan(fields[tested])]
    values, places, counts = np.unique(fields[known], return_inverse=True, return_counts=True)
    if column.type in CODED:
        names, of_values = _levels([column.levels[int(code)] for code in values], counts)
    elif column.type == "date":
        names, of_values = _dates(values, counts)
    elif len(values) <= MOST_SEGMENTS:
        names, of_values = list(map(number_name, values)), np.arange(len(values))
    else:
        names, of_values = _bands(values, counts)
    codes = np.full(len(fields), -1)
    codes[tested], codes[known] = len(names), of_values[places]
    if len(known) < len(tested):
        names.append(_unlike(_MISSING, names))
    return Segments(names, codes)


def periods_of(
    past: Ints, periods: dict[int, Ints], timeline: tuple[Column, Floats] | None, n_rows: int
) -> Segments:
    """``periods`` has each split's test rows. The first segment is the ``past`` before them all."""
    codes = np.full(n_rows, -1)
    for code, rows in enumerate([past, *periods.values()]):
        codes[rows] = code
    if timeline is None:  # a store of format 5 or earlier
        return Segments(["before", *(f"period {split + 1}" for split in periods)], codes)
    column, fields = timeline
    times = [np.unique(fields[rows]) for rows in periods.values()]
    if column.levels:
        starts = [min(column.levels[int(code)] for code in own) for own in times]
    elif column.type == "date":
        starts = _moments(np.array([own[0] for own in times]))
    else:
        starts = [number_name(own[0]) for own in times]
    pairs = zip(starts, times, strict=True)
    names = [start if len(own) == 1 else f"from {start}" for start, own in pairs]
    return Segments([f"before {starts[0]}", *names], codes)


def _levels(levels: Sequence[str], counts: Ints) -> tuple[list[str], Ints]:
    """Of too many, the largest are kept, and the others pooled."""
    kept = list(levels)
    if len(levels) > MOST_SEGMENTS:
        largest = np.argsort(-counts, kind="stable")[: MOST_SEGMENTS - 1]
        kept = [levels[k] for k in largest if counts[k] > 1]
    names = in_natural_order(kept)
    places = {name: place for place, name in enumerate(names)}
    codes = np.array([places.get(level, len(kept)) for level in levels], dtype=int)
    if rest := len(levels) - len(kept):
        names.append(_unlike(f"({rest:,} others)", names))
    return names, codes


def _dates(seconds: Floats, counts: Ints) -> tuple[list[str], Ints]:
    """By the day, month, quarter or year: the first of those that gives few enough."""
    days = pd.DatetimeIndex(np.floor(seconds).astype("datetime64[s]"))
    for unit in "DMQY":
        codes, spans = pd.factorize(days.to_period(unit))
        if len(spans) <= MOST_SEGMENTS:
            return list(map(str, spans)), codes
    names, bands = _bands(spans.year.to_numpy(float), np.bincount(codes, counts))
    return names, bands[codes]


def _bands(values: Floats, counts: Array) -> tuple[list[str], Ints]:
    """About equal in size. Equal values stay together.

    >>> _bands(np.arange(4.0), np.array([7, 1, 1, 1]))
    (['0', '1', '2 to 3'], array([0, 1, 2, 2]))
    """
    middles = (counts.cumsum() - counts / 2) / counts.sum()
    _, firsts, codes = np.unique(np.floor(_BANDS * middles), return_index=True, return_inverse=True)
    ends = np.column_stack([values[firsts], values[np.append(firsts[1:], len(values)) - 1]])
    for digits in range(3, 18):  # as few as tell all the ends apart
        rounded = [[_rounded(end, digits) for end in pair] for pair in ends]
        if len({end for pair in rounded for end in pair}) == len(np.unique(ends)):
            break
    return [" to ".join(dict.fromkeys(pair)) for pair in rounded], codes


def _rounded(value: float, digits: int) -> str:
    return number_name(value if value.is_integer() else float(f"{value:.{digits}g}"))


def _moments(seconds: Floats) -> list[str]:
    """As days, unless two fall on one."""
    moments = np.floor(seconds * 1000).astype("datetime64[ms]")
    for unit in ("D", "m", "s", "ms"):
        texts = [text.replace("T", " ") for text in np.datetime_as_string(moments, unit)]
        if len(set(texts)) == len(texts):
            break
    return texts


def _unlike(name: str, others: Sequence[str]) -> str:
    return _unlike(f"({name})", others) if name in others else name
