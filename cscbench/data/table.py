"""What every reader returns: typed columns, before any of them is chosen as the target."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.errors import unknown_name

ColumnType = Literal["numeric", "nominal", "date", "text", "words"]
CODED = ("nominal", "text", "words")  # "text" has many levels; "words" is free text, for TF-IDF
ClassType = Mapping[str, Any]  # the pandas dtype of a frame's target, and its values by name


@dataclass(frozen=True)
class Column:
    """One feature before encoding. The values of a coded type are positions in ``levels``."""

    name: str
    type: ColumnType
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Style:
    """How a table was written, which a later file may be too short to show for itself."""

    encoding: str | None = None  # if the user had to name it
    separator: str | None = None
    decimal: str | None = None
    has_header: bool = True
    missing: tuple[str, ...] = ()
    date_formats: Mapping[str, Sequence[str]] = field(default_factory=dict)  # that fit each column
    zoned: Mapping[str, bool] = field(default_factory=dict)  # whether a date column has time zones
    units: Mapping[str, str] = field(default_factory=dict)  # or currencies, by column
    century_start: str = "1969-01-01"  # the earliest date that a two-digit year can mean
    class_type: ClassType | None = None


@dataclass(eq=False)
class Table:
    """The fields of one file, or of a training file followed by those of a test file."""

    path: str
    columns: list[Column]
    values: Features  # float64, dense or CSR; NaN is missing
    lines: Ints  # where each row is in its file
    notes: list[str] = field(default_factory=list)
    row_word: str = "line"  # or "row", where ``lines`` count the rows of a frame from 0
    weights: Floats | None = None
    labels: tuple[str, ...] = ()  # the columns that the file marks as labels
    target: str | None = None  # the column that the file marks as the class
    open_ended: bool = False  # a column that is never mentioned is all zeros, as in LIBSVM
    class_order: tuple[str, ...] = ()  # if the class column declares one
    left_out: tuple[str, ...] = ()  # columns that the file marks as neither input nor output
    cost_columns: tuple[str, ...] = ()  # those that the format marks as costs
    featureless_costs: Floats | None = None  # as in a Dataset
    folds: Ints | None = None  # as in a Dataset
    test: "Table | None" = None  # its rows are the last ones here
    style: Style = field(default_factory=Style)
    # For new rows to predict: a way to get each column's fields as they were written.
    verbatim: Mapping[str, Callable[[], list[str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    @property
    def names(self) -> list[str]:
        """Of all the file's columns, even those that were not typed."""
        return list(self.verbatim or self.positions)

    @property
    def in_training(self) -> np.ndarray:
        return np.arange(len(self)) < len(self) - len(self.test or ())

    def position(self, name: str, flag: str) -> int:
        """Where the column is that ``flag`` names."""
        if name not in self.positions:
            raise unknown_name("column", name, self.positions, f"{self.path}: {flag}")
        return self.positions[name]

    def fields(self, position: int) -> Floats:
        """One column, dense."""
        if sparse.issparse(self.values):
            return self._by_column[:, [position]].toarray().ravel()
        return self.values[:, position]

    def as_levels(self, position: int) -> tuple[Sequence[str], Floats]:
        """A column as names, and each row's position among them. Numbers are named too."""
        column, fields = self.columns[position], self.fields(position)
        if column.type in CODED:
            return column.levels, fields
        return numbers_as_levels(fields)

    def as_text(self, name: str) -> list[str]:
        """A column's fields as they were written, or as near to that as a typed file allows."""
        if name in self.verbatim:
            return self.verbatim[name]()
        levels, codes = self.as_levels(self.positions[name])
        if self.columns[self.positions[name]].type == "date":
            moments = (datetime(1970, 1, 1) + timedelta(seconds=float(level)) for level in levels)
            levels = [moment.isoformat().removesuffix("T00:00:00") for moment in moments]
        return ["" if math.isnan(code) else levels[int(code)] for code in codes]

    def under(self, columns: Sequence[Column], recoded: Mapping[int, Floats]) -> Features:
        """Its fields under ``columns``, or the ``recoded`` ones. Those that it lacks are zeros."""
        source = np.array([self.positions.get(column.name, -1) for column in columns])
        if not sparse.issparse(self.values):
            values = np.where(source >= 0, self.values[:, source], 0.0)
            for position, fields in recoded.items():
                values[:, position] = fields
            return values
        # Recoding can turn an omitted zero into a stored field, so those are appended whole.
        extra = [sparse.csr_array(fields[:, None]) for fields in recoded.values()]
        source[list(recoded)] = len(self.columns) + np.arange(len(extra))
        source[source < 0] = len(self.columns) + len(extra)
        zeros = sparse.csr_array((len(self), 1))
        return sparse.hstack([self.values, *extra, zeros], format="csr")[:, source]

    def renamed(self, names: Mapping[str, str]) -> "Table":
        return replace(
            self,
            columns=[replace(c, name=names.get(c.name, c.name)) for c in self.columns],
            verbatim={names.get(name, name): fields for name, fields in self.verbatim.items()},
        )

    def only(self, names: Iterable[str], rows: Array) -> "Table":
        """Some columns and rows, dense, which still know their places in the files."""
        chosen = [self.positions[name] for name in dict.fromkeys(names) if name in self.positions]
        values = (
            np.array([self.fields(p)[rows] for p in chosen]).reshape(-1, len(self.lines[rows])).T
        )
        test = None
        if self.test and (tested := self.lines[rows & ~self.in_training]).size:
            test = Table(self.test.path, [], values[:0], tested, row_word=self.test.row_word)
        columns = [self.columns[position] for position in chosen]
        lines, weights = self.lines[rows], None if self.weights is None else self.weights[rows]
        return Table(self.path, columns, values, lines, [], self.row_word, weights, test=test)

    def where(self, row: int) -> str:
        """The file and line of a row, for a message."""
        part = self if self.test is None or self.in_training[row] else self.test
        return f"{part.path}, {part.row_word} {self.lines[row]}"

    @cached_property
    def _by_column(self) -> Features:
        return self.values.tocsc()


def number_name(value: float) -> str:
    """A number as the name of a class.

    >>> number_name(2.0), number_name(-0.0), number_name(0.5)
    ('2', '0', '0.5')
    """
    return str(int(value)) if float(value).is_integer() else repr(float(value))


def numbers_as_levels(numbers: Floats) -> tuple[list[str], Floats]:
    distinct = np.unique(numbers[~np.isnan(numbers)])
    codes = np.where(np.isnan(numbers), np.nan, np.searchsorted(distinct, numbers))
    return [number_name(value) for value in distinct], codes


def in_natural_order(names: Iterable[str]) -> list[str]:
    """By value if all the names are numbers, and otherwise as text.

    >>> in_natural_order(["10", "9"]), in_natural_order(["10", "9", "x"])
    (['9', '10'], ['10', '9', 'x'])
    """
    names = sorted(names)
    try:
        return sorted(names, key=float)
    except ValueError:
        return names


def first_repeat(names: Iterable[str]) -> str | None:
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None


def recode(codes: Floats, new_codes: Iterable[float]) -> Floats:
    """Replace code ``i`` with ``new_codes[i]``. Missing fields stay missing."""
    lookup = np.array([*new_codes, np.nan], dtype=float)
    return lookup[np.nan_to_num(codes, nan=-1).astype(np.intp)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
