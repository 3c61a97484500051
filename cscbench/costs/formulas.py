"""A cost matrix whose entries are formulas of a row's columns. simpleeval computes them."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import Any

import numpy as np
from simpleeval import SimpleEval

from cscbench.arrays import Floats
from cscbench.data import limits
from cscbench.data.table import Table
from cscbench.errors import InputError, suggestion

LONGEST, MOST_TERMS = 500, 100  # characters of a formula, and names under `let`

# Each with its least and its largest number of arguments.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "min": (lambda *values: reduce(np.minimum, values), 2, LONGEST),
    "max": (lambda *values: reduce(np.maximum, values), 2, LONGEST),
    "abs": (np.abs, 1, 1),
    "log": (np.log, 1, 1),
    "exp": (np.exp, 1, 1),
    "where": (np.where, 3, 3),
}
# All arithmetic is in floats, so a power cannot take time or memory: it overflows.
_ARITHMETIC: dict[Any, Any] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.Pow: np.power, ast.USub: np.negative, ast.UAdd: np.positive},
    **{ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
}
_SYNTAX = (ast.Constant, ast.Name, ast.Load, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Call)
_QUOTED_OR_BLANK = re.compile(r"""`([^`]+)`|'[^']*'|"[^"]*"|\s""")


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
        return {name: float(self._value(self.let[name], {})) for name in plain}

    def with_constant(self, name: str, value: float) -> "Formulas":
        return replace(self, let={**self.let, name: repr(value)})

    def matrices(
        self,
        rows: Table | None,
        classes: Sequence[str],
        actions: Sequence[str],
        source: str,
        known: Iterable[str] = (),
    ) -> Floats:
        """(N, K, A), or (1, K, A) with no rows. The other arguments are for messages."""
        shape = len(rows) if rows else 1, len(classes), len(actions)
        limits.check(int(np.prod(shape)), limits.CELLS, "costs", source, "Use fewer rows.")
        costs, values = np.empty(shape), dict[str, Any]()
        for y, k in np.ndindex(shape[1:]):
            text = self.entries[y][k]
            entry = f"the cost of {actions[k]!r} when the truth is {classes[y]!r} ({text})"
            for name in self._columns_of([text]):
                if rows is None or name not in rows.positions:
                    hint = suggestion(name, [*self.let, *known])
                    raise InputError(f"{source}: {entry} has the unknown name {name!r}. {hint}")
                if name not in values:
                    values[name] = _column(rows, name, entry)
            try:
                costs[:, y, k] = _as_floats(self._value(text, values))
            except (TypeError, ValueError):
                raise InputError(
                    f"{source}: {entry} mixes numbers and text. Text can only be compared with "
                    "text, as in where(region == 'north', 5, 8)."
                ) from None
            if not (is_finite := np.isfinite(costs[:, y, k])).all():
                row = int(is_finite.argmin())
                raise InputError(
                    f"{rows.where(row) if rows else source}: {entry} is {costs[row, y, k]}. "
                    "Correct the row, or guard the formula with max or where."
                )
        return costs

    def _columns_of(self, texts: Iterable[str]) -> tuple[str, ...]:
        names = list(dict.fromkeys(name for text in texts for name in parsed(text)[1].values()))
        for name in names:  # the list grows
            inner = parsed(self.let[name])[1].values() if name in self.let else ()
            names += [one for one in dict.fromkeys(inner) if one not in names]
        return tuple(name for name in names if name not in self.let)

    def _value(self, text: str, values: dict[str, Any]) -> Any:
        """``values`` has the columns, and gains each term as it is first needed."""
        tree, names = parsed(text)
        for name in names.values():
            if name not in values:
                values[name] = self._value(self.let[name], values)
        evaluator = SimpleEval(
            {kind: _on_floats(operator) for kind, operator in _ARITHMETIC.items()}
            | {ast.Eq: _equal, ast.NotEq: lambda one, other: ~_equal(one, other)},
            {name: _on_floats(function) for name, (function, *_) in _FUNCTIONS.items()},
            {symbol: values[name] for symbol, name in names.items()},
        )
        with np.errstate(all="ignore"):
            return evaluator.eval(text, tree)


@cache
def parsed(text: str) -> tuple[ast.expr, dict[str, str]]:
    """The tree, and what each name in it stands for. Raises ValueError for what is no formula."""
    if len(text) > LONGEST + (len("-()") if text.startswith("-(") else 0):  # a gain, as a cost
        raise ValueError(f"it is longer than {LONGEST} characters; name its parts under 'let:'")
    quoted: dict[str, str] = {}

    def symbol(match: re.Match[str]) -> str:
        if match[1] is None:
            return " " if match[0].isspace() else match[0]  # pasted text has no-break spaces
        quoted[name := f"__quoted_{len(quoted)}"] = match[1]
        return name

    try:
        tree = ast.parse(_QUOTED_OR_BLANK.sub(symbol, text).strip(), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(
            "check its brackets, and put `backticks` round a name with spaces"
        ) from None
    nodes = list(ast.walk(tree))
    for node in nodes:
        _check(node)
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    symbols = [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
    return tree, {name: quoted.get(name, name) for name in symbols}


def _check(node: ast.AST) -> None:
    is_chain = isinstance(node, ast.Compare) and len(node.ops) > 1
    is_odd = isinstance(node, ast.Constant) and type(node.value) not in (int, float, str)
    if is_chain or is_odd or type(node) not in (*_SYNTAX, *_ARITHMETIC, ast.Eq, ast.NotEq):
        raise ValueError(f"it may have only + - * / **, comparisons and {', '.join(_FUNCTIONS)}")
    if isinstance(node, ast.Constant) and type(node.value) is int:
        node.value = float(str(node.value))
    if isinstance(node, ast.Call):
        if (name := getattr(node.func, "id", "")) not in _FUNCTIONS:
            raise ValueError(f"the functions are {', '.join(_FUNCTIONS)}")
        _, least, most = _FUNCTIONS[name]
        if not least <= len(node.args) <= most:
            raise ValueError(
                f"the number of values for {name} is {least}{' or more' * (most > least)}"
            )


def _column(rows: Table, name: str, entry: str) -> Any:
    column, fields = rows.columns[rows.positions[name]], rows.fields(rows.positions[name])
    if (is_missing := np.isnan(fields)).any():
        place = rows.where(int(is_missing.argmax()))
        raise InputError(f"{place}: {name!r} is missing, and {entry} needs it. Fill it in.")
    return np.array(column.levels, dtype=object)[fields.astype(int)] if column.levels else fields


def _is_text(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "OU"


def _as_floats(value: Any) -> Floats:
    if _is_text(value):
        raise TypeError
    return np.asarray(value, dtype=float)


def _on_floats(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*map(_as_floats, values))


def _equal(one: Any, other: Any) -> Any:
    if _is_text(one) != _is_text(other):
        raise TypeError
    return np.asarray(one == other)
