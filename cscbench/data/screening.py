"""Whether new rows are like the training rows, or a column is broken: empty, recoded or rescaled.

Only counts are kept, so the verdict on a file is the same however it is cut into pieces.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.data.encoding import UNSEEN, missing_counts
from cscbench.data.findings import Finding
from cscbench.data.profiles import Profile
from cscbench.data.schema import Schema
from cscbench.data.table import Column, counted
from cscbench.errors import listed

_FEW = 0.1  # the share of odd rows that any file may have
_SURE = 0.002  # so three odd rows of three are too many, and two of two are not
_MOST_LEVELS_SHOWN = 5
_MOST_NOTES = 8


class Screening:
    def __init__(self, schema: Schema):
        self._schema, self._n_rows = schema, 0
        width = len(schema.columns)
        self._counts = {
            kind: np.zeros(width, dtype=int) for kind in ("missing", "zero", "unseen", "far", "odd")
        }
        self._first: dict[tuple[str, int], tuple[str, float]] = {}  # its place and its value
        self._new_levels: dict[int, dict[str, None]] = defaultdict(dict)
        self._far, self._near = np.tile([[-np.inf], [np.inf]], (2, 1, width))
        self._sizes = np.tile([[0.0], [np.inf]], width)
        self._has_zeros = np.ones(width, dtype=bool)
        for position, column in enumerate(schema.columns):
            if (profile := schema.profiles.get(column.name)) and profile.range:
                low, high = profile.range
                span = high - low
                self._far[:, position] = low - span, high + span
                if column.type == "numeric":
                    if low > 0:  # a much smaller unit stays above 0, however wide the range
                        self._far[0, position] = max(low - span, low / 10)
                    self._near[:, position] = low - span / 4, high + span / 4
                    self._sizes[:, position] = profile.sizes or (0, np.inf)
                    self._has_zeros[position] = profile.has_zeros

    def add(
        self, X: Features, columns: Sequence[Column], place_of: Callable[[int], str]
    ) -> tuple[Features, dict[int, list[str]]]:
        """The rows as an encoder takes them and, by row, the columns that are far out of range."""
        self._n_rows += X.shape[0]
        self._counts["missing"] += missing_counts(X)
        far: dict[int, list[str]] = defaultdict(list)
        for row, position, value in self._add_numbers(X):
            far[row].append(columns[position].name)
            if ("far", position) not in self._first:
                self._first["far", position] = place_of(row), value
        return self._add_levels(X, columns, place_of), dict(far)

    def _add_numbers(self, X: Features) -> list[tuple[int, int, float]]:
        is_sparse = sparse.issparse(X)
        values, at = (X.data, X.indices) if is_sparse else (X, slice(None))

        def outside(numbers: Floats, bounds: Floats) -> Array:
            return (numbers < bounds[0, at]) | (numbers > bounds[1, at])

        def count(marks: Array) -> Ints:
            return (
                np.bincount(X.indices[marks], minlength=X.shape[1]) if is_sparse else marks.sum(0)
            )

        is_far, is_usual_zero = outside(values, self._far), (values == 0) & self._has_zeros[at]
        is_odd = outside(values, self._near) | outside(np.abs(values), self._sizes)
        self._counts["far"] += count(is_far)
        self._counts["odd"] += count(is_odd & ~is_usual_zero)
        self._counts["zero"] += count(is_usual_zero)
        if is_sparse:
            self._counts["zero"] += X.shape[0] - np.bincount(X.indices, minlength=X.shape[1])
            places = np.flatnonzero(is_far)
            rows, positions = np.searchsorted(X.indptr, places, "right") - 1, X.indices[places]
        else:
            rows, positions = is_far.nonzero()
        return list(zip(rows.tolist(), positions.tolist(), values[is_far].tolist(), strict=True))

    def _add_levels(
        self, X: Features, columns: Sequence[Column], place_of: Callable[[int], str]
    ) -> Features:
        marked = X
        for position, column in enumerate(self._schema.columns):
            levels = columns[position].levels
            unused = set(self._schema.unused_levels.get(column.name, ()))
            if column.type == "words" or (len(levels) == len(column.levels) and not unused):
                continue
            is_unseen = np.arange(len(levels) + 1) >= len(column.levels)
            if unused:
                is_unseen[: len(column.levels)] = [level in unused for level in column.levels]
            is_unseen[-1] = False  # for a missing value
            fields = X[:, [position]].toarray().ravel() if sparse.issparse(X) else X[:, position]
            codes = np.nan_to_num(fields, nan=-1).astype(np.intp)
            if not (rows := np.flatnonzero(is_unseen[codes])).size:
                continue
            self._counts["unseen"][position] += len(rows)
            self._first.setdefault(("unseen", position), (place_of(int(rows[0])), 0))
            shown = self._new_levels[position]
            for code in dict.fromkeys(codes[rows].tolist()):
                if len(shown) <= _MOST_LEVELS_SHOWN:
                    shown[levels[code][:40]] = None
            if len(column.levels) - len(unused) <= 2:  # with more, it sets no indicator anyway
                marked = X.copy() if marked is X else marked
                marked[rows, np.full(len(rows), position)] = UNSEEN
        return marked

    def verdict(self, accepted: Collection[str] = ()) -> tuple[list[Finding], list[str]]:
        """The columns that are broken, and notes on the odd rows of the others."""
        findings, notes, empty = [], [], []
        touched = sum(counts for kind, counts in self._counts.items() if kind != "zero")
        for position in np.flatnonzero(touched).tolist():
            name = self._schema.columns[position].name
            if name not in accepted and (cause := self._broken(position)):
                text = f"{name!r} {cause}. Correct it, or --accept it as it is."
                findings.append(Finding(name, text, "accept"))
                continue
            is_often_empty = self._schema.profiles.get(name, Profile()).missing > 0.5
            if self._counts["missing"][position] == self._n_rows and not is_often_empty:
                empty.append(name)
            if self._counts["unseen"][position]:
                notes.append(f"{name!r} {self._unseen(position)}. They count as no known one.")
            if self._counts["far"][position]:
                notes.append(f"{name!r} {self._far_out(position)}.")
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES:,} more such notes."]
        if empty:
            notes.append(
                f"Empty in {self._n_rows:,} of {counted(self._n_rows, 'row')}, and taken as "
                f"missing: {listed(empty)}."
            )
        return findings, notes

    def _broken(self, position: int) -> str:
        profile = self._schema.profiles.get(self._schema.columns[position].name)
        if profile is None:
            return ""
        count = Counter({kind: int(counts[position]) for kind, counts in self._counts.items()})
        known = self._n_rows - count["missing"]
        if _too_many(count["missing"], self._n_rows, profile.missing, least=0.5):
            return (
                f"is empty in {count['missing']:,} of {counted(self._n_rows, 'row')}, but in "
                f"{profile.missing:.0%} of the training rows"
            )
        if _too_many(count["unseen"], known, profile.unseen):
            return self._unseen(position)
        if _too_many(count["far"], known):
            return f"{self._far_out(position)}. It may be in another unit"
        # This is the weakest sign, and the rows of one batch are often alike.
        sure = _SURE / len(self._schema.columns)
        if _too_many(count["odd"], known - count["zero"], usual=0.15, least=0.3, sure=sure):
            return (
                f"has values of a size that was rare in training, in {count['odd']:,} of "
                f"{counted(self._n_rows, 'row')}. It may be in another unit"
            )
        return ""

    def _unseen(self, position: int) -> str:
        levels = list(self._new_levels[position])
        more = " and so on" if len(levels) > _MOST_LEVELS_SHOWN else ""
        return (
            f"has values that training did not see, in {self._counts['unseen'][position]:,} of "
            f"{counted(self._n_rows, 'row')} (first: {self._first['unseen', position][0]}): "
            f"{listed(levels[:_MOST_LEVELS_SHOWN])}{more}"
        )

    def _far_out(self, position: int) -> str:
        column, (place, value) = self._schema.columns[position], self._first["far", position]
        bounds = self._schema.profiles[column.name].range or ()
        low, high, shown = (_written(number, column) for number in (*bounds, value))
        return (
            f"is far outside its training range, about {low} to {high}, in "
            f"{self._counts['far'][position]:,} of {counted(self._n_rows, 'row')} "
            f"(first: {place}, with {shown})"
        )


def _too_many(
    count: int, total: int, usual: float = 0.0, least: float = 0.0, sure: float = _SURE
) -> bool:
    """Surely more than a few beyond the ``usual`` share, and ``least`` of the other rows."""
    if not count or count < total * (usual + least * (1 - usual)):
        return False
    return bool(bdtrc(count - 1, total, usual + _FEW * (1 - usual)) < sure)


def _written(number: float, column: Column) -> str:
    if column.type == "date" and -6e10 < number < 2e11:
        return str((datetime(1970, 1, 1) + timedelta(seconds=number)).date())
    return f"{number:.8g}"
