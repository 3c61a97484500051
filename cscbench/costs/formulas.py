"""A cost matrix whose entries are formulas of a row's columns. simpleeval computes them."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal

import numpy as np
from simpleeval import SimpleEval

from cscbench.arrays import Floats
from cscbench.costs.formula_syntax import ARITHMETIC, COMPARISONS, FUNCTIONS, parsed
from cscbench.costs.formula_types import Mismatch, TypeChecker, numbers_in, seconds_of, split_name
from cscbench.data import limits
from cscbench.data.table import Column, Table
from cscbench.errors import InputError, suggestion

Origin = Literal["training", "new", "stored", "mixed"]  # of some rows


@dataclass(frozen=True)
class Formulas:
    entries: Sequence[Sequence[str]]  # rows = truth
    let: Mapping[str, str] = field(default_factory=dict)

    @property
    def columns(self) -> tuple[str, ...]:
        return self._columns_of(entry for row in self.entries for entry in row)

    @property
    def constants(self) -> dict[str, float]:
        """The terms that are plain numbers, or arithmetic on them."""
        plain = (name for name, text in self.let.items() if not parsed(text)[1])
        values = {name: self._value(self.let[name], {}) for name in plain}
        return {name: float(value) for name, value in values.items() if not _is_text(value)}

    def with_constant(self, name: str, value: float) -> "Formulas":
        return replace(self, let={**self.let, name: repr(value)})

    def with_needed_terms(self) -> "Formulas":
        needed = self._names_in(chain(*self.entries))
        return replace(self, let={name: text for name, text in self.let.items() if name in needed})

    def matrices(
        self,
        rows: Table | None,
        classes: Sequence[str],
        actions: Sequence[str],
        source: str,
        known: Collection[str] = (),
        origin: Origin = "new",
    ) -> Floats:
        """(N, K, A), or (1, K, A) with no rows. ``known`` are all the columns of their file.

        Stored rows get the costs that they had, whatever was meant. Mixed rows have values from
        several rows, so their costs need not be finite.
        """

        def title(y: int, k: int) -> str:
            return f"the cost of {actions[k]!r} when the truth is {classes[y]!r}"

        return self._computed(rows, title, source, known, origin)

    def uses(
        self,
        rows: Table | None,
        actions: Sequence[str],
        source: str,
        known: Collection[str] = (),
        origin: Origin = "new",
    ) -> Floats:
        """(N, A) or (1, A), from one row of entries: what each action takes of a budget."""
        rows = rows if self.columns else None
        uses = self._computed(
            rows, lambda _, k: f"the use of {actions[k]!r}", source, known, origin
        )
        for row, _, k in np.argwhere(uses < 0)[:1].tolist():
            raise InputError(
                f"{rows.where(row) if rows else source}: the use of {actions[k]!r} is "
                f"{uses[row, 0, k]:g}, which would add to the budget. Correct it, or guard a "
                "formula with max(..., 0)."
            )
        return uses[:, 0]

    def _computed(
        self,
        rows: Table | None,
        title: Callable[[int, int], str],
        source: str,
        known: Collection[str],
        origin: Origin,
    ) -> Floats:
        shape = len(rows) if rows else 1, len(self.entries), len(self.entries[0])
        limits.check(int(np.prod(shape)), limits.CELLS, "costs", source, "Use fewer rows.")
        costs, values = np.empty(shape), dict[str, Any]()
        columns: dict[str, Column] = {}
        checker = TypeChecker(self.let, columns, origin == "training")
        for text in (*self.let.values(), *chain(*self.entries)):
            if origin == "training" and (name := split_name(text, known)):
                raise InputError(
                    f"{source}: in {text!r}, {name} would be computed, but it is also a column. "
                    "Put `backticks` round the column, or spaces round the sign."
                )
        for y, k in np.ndindex(shape[1:]):
            text = self.entries[y][k]
            entry = f"{title(y, k)} ({text})"
            for name in self._columns_of([text]):
                if rows is None or (position := _position(rows, name)) is None:
                    hint = suggestion(name, [*self.let, *known])
                    raise InputError(f"{source}: {entry} has the unknown name {name!r}. {hint}")
                if name not in values:
                    columns[name] = rows.columns[position]
                    values[name] = _column(rows, position, entry)
            try:
                if origin in ("training", "new"):
                    checker.check(text)
                costs[:, y, k] = _as_floats(self._value(text, values))
            except Mismatch as mismatch:
                raise InputError(f"{source}: {entry} {mismatch}") from None
            if origin != "mixed" and not (is_finite := np.isfinite(costs[:, y, k])).all():
                row = int(is_finite.argmin())
                raise InputError(
                    f"{rows.where(row) if rows else source}: {entry} is {costs[row, y, k]}. "
                    "Correct the row, or guard the formula with max or where."
                )
        return costs

    def _columns_of(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in self._names_in(texts) if name not in self.let)

    def _names_in(self, texts: Iterable[str]) -> list[str]:
        names = list(dict.fromkeys(name for text in texts for name in parsed(text)[1].values()))
        for name in names:  # the list grows
            inner = parsed(self.let[name])[1].values() if name in self.let else ()
            names += [one for one in dict.fromkeys(inner) if one not in names]
        return names

    def _value(self, text: str, values: dict[str, Any]) -> Any:
        """``values`` has the columns, and gains each term as it is first needed."""
        tree, names = parsed(text)
        for name in names.values():
            if name not in values:
                values[name] = self._value(self.let[name], values)
        evaluator = SimpleEval(
            {kind: _on_floats(operator) for kind, operator in ARITHMETIC.items()}
            | {kind: _on_text_or_floats(operator) for kind, operator in COMPARISONS.items()},
            {name: _on_floats(function) for name, (function, *_) in FUNCTIONS.items()},
            {symbol: values[name] for symbol, name in names.items()},
        )
        with np.errstate(all="ignore"):
            return evaluator.eval(text, tree)


def _position(rows: Table | None, name: str) -> int | None:
    """A stored formula may name its column as Python's parser would spell it."""
    positions = rows.positions if rows else {}
    return positions.get(name, positions.get(unicodedata.normalize("NFKC", name)))


def _column(rows: Table, position: int, entry: str) -> Any:
    column, fields = rows.columns[position], rows.fields(position)
    if (is_missing := np.isnan(fields)).any():
        place = rows.where(int(is_missing.argmax()))
        raise InputError(f"{place}: {column.name!r} is missing, and {entry} needs it. Fill it in.")
    return np.array(column.levels, dtype=object)[fields.astype(int)] if column.levels else fields


def _is_text(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "OU"


def _as_floats(value: Any) -> Floats:
    """Text in quotes is a date. A column of text has truth values, numbers or percentages."""
    if not _is_text(value):
        return np.asarray(value, dtype=float)
    numbers = {value: seconds_of(value)} if isinstance(value, str) else numbers_in(set(value))
    if numbers is None or None in numbers.values():
        raise Mismatch("mixes numbers and text. Text can only be compared with text.")
    return np.vectorize(numbers.get, otypes=[float])(value)


def _on_floats(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*map(_as_floats, values))


def _on_text_or_floats(comparison: np.ufunc) -> Callable[..., Any]:
    def compare(one: Any, other: Any) -> Any:
        if comparison in (np.equal, np.not_equal) and _is_text(one) and _is_text(other):
            return np.asarray(one == other) == (comparison is np.equal)
        return comparison(_as_floats(one), _as_floats(other))

    return compare
