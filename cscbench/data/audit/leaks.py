"""Features through which a test row's class can be read off the training rows, or off itself.

A pattern must be both beyond chance and strong. Most tests sort the rows by a column, and count
how often a row has the class of its neighbour.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.special import bdtr, bdtrc, chdtrc, xlogy

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.data.audit.fields import dense_columns, first_rows, paired, ranks
from cscbench.data.audit.identifiers import NAMED_AS_KEY
from cscbench.data.findings import CHANCE
from cscbench.data.table import Column

_FEW_VALUES = 12
_FEWEST_ROWS = 20  # in fewer, an honest feature is often sorted, or parts the classes
_PERIODS = 10
_PERIOD = re.compile(r"(19|20)\d\d[-/ ]?(\d\d|M\d\d|[QH]\d|W\d\d)")
_TIME_NAME = re.compile(
    r"(?i:(^|[\W_])(date|datetime|day|time|timestamp|week|month|quarter|year|period)($|[\W_]))"
    r"|[a-z](Date|Time|Timestamp)$|_at$|^(t|ts|dt|epoch)$"
)
_NAMED_AS_GROUP = re.compile(
    r"(?i)^(patient|subject|participant|person|speaker|customer|client|user|account|household)"
    r"[\W_]?(number|code)?$"
)
_MOST_STEPS = 2e8


@dataclass(frozen=True)
class Leak:
    kind: Literal["groups", "dates", "answer"]
    column: str
    cause: str  # follows the column's name in a sentence
    n_values: int
    is_complete: bool  # no row lacks a value


def find_leaks(
    X: Features,
    columns: Sequence[Column],
    classes: Ints,
    units: Ints | None,
    with_dates: bool,
    chance: float,
) -> Iterator[Leak]:
    """At most one for each column. Rows that share a number in ``units`` are never split."""
    classes = ranks(classes)
    if not (classes.any() and columns):
        return
    shuffled = np.random.default_rng(0).permutation(len(classes))  # ties get no order from the file
    mixed_classes, mixed_units = classes[shuffled], None if units is None else units[shuffled]
    strong = []
    for position, values in dense_columns(X, _errors_of_constant(classes)):
        column = columns[position]
        if column.type == "words":
            continue
        rows = _Sorted(column, values[shuffled], mixed_classes, mixed_units, chance)
        is_complete = not np.isnan(values).any()
        in_time = _in_time(column, values, rows) if with_dates else ""
        # --time takes no column with gaps, and must leave some feature.
        may_split = is_complete and len(columns) > 1
        if in_time and (may_split or not rows.gives_class()):
            yield Leak("dates", column.name, in_time, rows.n_values, is_complete)
        elif cause := rows.forms_groups():
            yield Leak("groups", column.name, cause, rows.n_values, is_complete)
        elif (cause := rows.gives_class()) and rows.doubt < CHANCE:
            yield Leak("answer", column.name, cause, rows.n_values, is_complete)
        elif rows.is_strong:
            strong.append(Leak("answer", column.name, cause, rows.n_values, is_complete))
    # Easy data, such as iris, has several strong features. One that stands alone needs less proof.
    if len(strong) == 1 and strong[0].cause:
        yield strong[0]


def _in_time(column: Column, values: Floats, rows: "_Sorted") -> str:
    if is_time_column(column, values):
        if _is_sorted(values):
            return "is a time by which the rows are sorted"
        # A number that is only named as a time may be a month of the year, or a duration.
        is_dated = column.type != "numeric" or np.fmin.reduce(values) > 1900
        is_counted = rows.n_values > 31 and "time" not in column.name.lower()
        if (is_dated or is_counted) and rows.clusters(0.05 if is_dated else 0.2):
            return "is a time along which the classes cluster"
        return ""
    is_counter = not column.levels and (np.diff(values) > 0).all() and (values % 1 == 0).all()
    if is_counter and rows.clusters(0.5):
        return "rises from row to row as a time does, and the classes cluster along it"
    return ""


def is_time_column(column: Column, values: Floats) -> bool:
    """Dates, periods such as 2024-03, and numbers that are named or written as times."""
    if column.type != "numeric":
        return column.type == "date" or all(map(_PERIOD.fullmatch, column.levels or [""]))
    if _TIME_NAME.search(column.name):
        return True
    known = values[~np.isnan(values)]
    if not len(known) or known.min() < 1900_01_01 or NAMED_AS_KEY.search(column.name):
        return False
    if known.max() < 2100_00_00:
        return bool(((known % 100 <= 31) & (known % 10_000 <= 12_31) & (known % 1 == 0)).all())
    # Seconds since 1970, or thousandths of them and so on, from 2001 to 2039.
    seconds = known / 1000 ** ((np.log10(known.min()) - 9) // 3)
    return bool(known.min() >= 1e9 and seconds.max() < 2.2e9 and np.ptp(seconds) > len(known))


def _is_sorted(values: Floats) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    rising, falling = int((steps > 0).sum()), int((steps < 0).sum())
    if len(steps) < _FEWEST_ROWS or rising + falling < 2:
        return False
    return min(rising, falling) <= (rising + falling) / 50  # a few rows may have come late


def _errors_of_constant(classes: Ints) -> int:
    return len(classes) - int(np.bincount(classes).max())


class _Sorted:
    """The rows in the order of one column. Each test returns its cause in words, or nothing."""

    def __init__(
        self, column: Column, values: Floats, classes: Ints, units: Ints | None, chance: float
    ):
        self._column, self._chance = column, chance
        codes = ranks(values)
        self.n_values = int(codes.max()) + 1
        if units is None:
            order = np.sort(codes * len(codes) + np.arange(len(codes))) % len(codes)
        else:  # rows of one unit and one value are one piece of evidence
            order = first_rows(paired(codes, units))
            order = order[np.lexsort((order, codes[order]))]
        self._values, self._codes, self._classes = values[order], codes[order], classes[order]
        self._units = None if units is None else units[order]
        self._agrees = self._classes[1:] == self._classes[:-1]
        self._is_tied = self._codes[1:] == self._codes[:-1]
        self._is_known = ~np.isnan(self._values[1:])
        self._counts = np.ones(len(order) - 1, dtype=bool)
        if self._units is not None:
            self._counts = self._units[1:] != self._units[:-1]

    @cached_property
    def _usual(self) -> float:
        """How often two rows have the same class."""
        return float(np.square(np.bincount(self._classes) / len(self._classes)).sum())

    @cached_property
    def _is_key(self) -> bool:
        return any(names.search(self._column.name) for names in (NAMED_AS_KEY, _NAMED_AS_GROUP))

    @property
    def _has_order(self) -> bool:
        return not (self._column.levels or self._is_key)

    @property
    def _is_numbered(self) -> bool:
        """Whole numbers with few gaps between them."""
        known = self._values[~np.isnan(self._values)]
        return bool((known % 1 == 0).all() and np.ptp(known) < 2 * self.n_values)

    def _agreement(self, pairs: Array) -> float:
        """Cohen's kappa of these neighbours, or 0 if chance explains it."""
        total, agreeing = int(pairs.sum()), int(self._agrees[pairs].sum())
        if not agreeing or bdtrc(agreeing - 1, total, self._usual) >= self._chance:
            return 0.0
        return (agreeing / total - self._usual) / (1 - self._usual)

    def forms_groups(self) -> str:
        """Knowing a code halves the disagreement. Equal measurements are alike in any data, so
        there it must all but vanish. And a number near to the value must not do as well."""
        tied = self._is_tied & self._is_known
        sizes = np.bincount(self._codes[1:][tied], minlength=self.n_values)
        recurring = np.count_nonzero(sizes)
        n_classes = np.count_nonzero(np.bincount(self._classes))
        many = max(_FEW_VALUES if not self._is_key else 0, 2 * int(n_classes))
        if recurring <= many or sizes.max() > tied.sum() / 2:
            return ""
        is_code = not self._has_order or self._is_numbered
        share, strength = (1 / 8, 0.5) if is_code else (1 / 3, 0.9)
        if tied.mean() < share or self._agreement(tied) < strength:
            return ""
        if self._has_order:
            # Each value counts once here, as it does among the pairs of near values.
            agreeing = np.bincount(self._codes[1:][tied], self._agrees[tied], self.n_values)
            within = (agreeing[sizes > 0] / sizes[sizes > 0]).mean()
            near = ~self._is_tied & self._is_known & self._counts & (sizes[self._codes[1:]] > 0)
            table = [np.bincount(self._agrees[pairs], minlength=2) for pairs in (tied, near)]
            gain = within - table[1][1] / max(near.sum(), 1)
            if gain < (1 - self._usual) / 3 or _p_value(np.array(table)) >= self._chance:
                return ""
        return (
            f"has {recurring:,} recurring values, and two rows with the same one have the same "
            f"class {self._agrees[tied].mean():.0%} of the time, against {self._usual:.0%} for "
            "any two"
        )

    def clusters(self, least: float) -> bool:
        """Near values go with a kappa of at ``least``, from row to row or within long periods."""
        known = ~np.isnan(self._values)
        if known.sum() < _FEWEST_ROWS:
            return False
        periods = np.searchsorted(self._codes, self._codes[known]) * _PERIODS // known.sum()
        classes = self._classes[known]
        if self._units is not None:
            rows = first_rows(ranks(self._units[known]))
            periods, classes = periods[rows], classes[rows]
        table = sparse.coo_array((np.ones(len(classes)), (periods, ranks(classes)))).toarray()
        pairs = (table * (table - 1)).sum() / max((table.sum(1) * (table.sum(1) - 1)).sum(), 1)
        usual = np.square(table.sum(axis=0) / table.sum()).sum()
        drifts = pairs - usual >= least * (1 - usual) and _p_value(table) < self._chance
        return drifts or self._agreement(self._counts & self._is_known) >= least

    @cached_property
    def is_strong(self) -> bool:
        return self._agreement(self._counts if self._has_order else self._is_tied) >= 0.5

    def gives_class(self) -> str:
        """A rule on this column finds every class, and seldom errs."""
        sizes = np.bincount(self._classes)
        if not self.is_strong or sizes.max() < 2 or sizes.sum() < _FEWEST_ROWS:
            return ""
        found = np.bincount(self._classes[1:], self._agrees, len(sizes))
        if (found[sizes > 1] / (sizes[sizes > 1] - 1)).clip(max=1).mean() < 0.75:
            return ""
        if self.doubt >= 0.05:
            return ""
        return f"alone gives {{answer}} in {1 - self._errors / len(self._classes):.1%} of the rows"

    @property
    def doubt(self) -> float:
        """The p-value for the best rule making a tenth of a constant guess's errors, or more."""
        usual = _errors_of_constant(self._classes)
        if self._errors >= usual:
            return 1.0
        return float(bdtr(self._errors, usual, 0.1)) if self._errors else 0.0

    @cached_property
    def _errors(self) -> int:
        """Of the best rule: one class for each value or, among many numbers, for a few ranges."""
        codes, classes = self._codes, self._classes
        if self._has_order and self.n_values > _FEW_VALUES:
            return self._errors_of_best_ranges(int(classes.max()) + 3)
        table = sparse.coo_array((np.ones(len(codes)), (codes, classes))).tocsr()
        is_alone = np.bincount(codes)[codes] == 1  # such a row can only be guessed
        guessed_wrong = (classes[is_alone] != np.bincount(classes).argmax()).sum()
        return int(len(codes) - table.max(axis=1).sum() + (0 if self._has_order else guessed_wrong))

    def _errors_of_best_ranges(self, n_ranges: int) -> int:
        """By dynamic programming. A range need only end beside a value at which the class turns."""
        turns = np.zeros(self.n_values, dtype=bool)
        turns[self._codes[1:][~self._agrees]] = turns[self._codes[:-1][~self._agrees]] = True
        runs = np.cumsum(turns | np.roll(turns, 1))[self._codes]
        if runs[-1] * n_ranges**2 > _MOST_STEPS:
            return int((~self._agrees).sum())  # of the nearest neighbour
        table = sparse.coo_array((np.ones(len(runs)), (runs + 1, self._classes))).toarray()
        up_to, right = table.cumsum(axis=0), np.zeros((len(table), 1))
        for _ in range(n_ranges):
            right = (up_to + np.maximum.accumulate(right - up_to)).max(axis=1, keepdims=True)
        return len(runs) - int(right[-1, 0])


def _p_value(table: Array) -> float:
    """The G-test that rows and columns are independent."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 1.0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (len(table) - 1) * (table.shape[1] - 1)
    return float(chdtrc(freedom, 2 * xlogy(table, table / expected).sum()))
