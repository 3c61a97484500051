"""Whether a formula can mean what it says, given the columns that it meets."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from cscbench.costs.formula_syntax import parsed, unquoted
from cscbench.data.table import Column
from cscbench.errors import listed, suggestion

_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)?)\s*(%?)")


class Mismatch(ValueError):
    """The rest of a sentence that starts with the formula."""


class Value(NamedTuple):
    """What a part of a formula holds. A span is the time between two dates, in seconds."""

    kind: Literal["number", "zero", "span", "date", "column of text", "quoted"]
    name: str = ""  # of the column, or the text in quotes
    levels: tuple[str, ...] = ()


def numbers_in(levels: Iterable[str]) -> dict[str, float] | None:
    """Categories as numbers, if all are truth values, or all numbers, or all percentages.

    >>> numbers_in(["5%", "10 %"]), numbers_in(["No", "Yes"]), numbers_in(["5%", "10"])
    ({'5%': 0.05, '10 %': 0.1}, {'No': 0.0, 'Yes': 1.0}, None)
    """
    levels = list(levels)
    if all(level.casefold() in _TRUTH for level in levels):
        return {level: _TRUTH[level.casefold()] for level in levels}
    matches = [match for level in levels if (match := _NUMBER.fullmatch(level))]
    if len(matches) < len(levels) or len({match[2] for match in matches}) > 1:
        return None
    return {match[0]: float(match[1]) / (100 if match[2] else 1) for match in matches}


def seconds_of(text: str) -> float | None:
    """Of an ISO date or time. As in the data, one without a zone is in UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def split_name(text: str, names: Iterable[str]) -> str | None:
    """A column such as net-price that the formula spells out, but that would be computed."""
    bare = unquoted(text)
    for name in names:
        is_sum = re.fullmatch(r"[^\W\d]\w*([-+*/]\w+)+", name)
        if is_sum and name in bare and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", bare):
            return name
    return None


@dataclass
class TypeChecker:
    """A few new rows may lack a category. With ``has_all_levels``, a formula may not name one."""

    let: Mapping[str, str]
    columns: Mapping[str, Column]
    has_all_levels: bool
    _terms: dict[str, Value] = field(default_factory=dict)
    _compared: dict[Value, set[str]] = field(default_factory=dict)

    def check(self, text: str) -> None:
        """Raises ``Mismatch``."""
        _check_is_number(self._of_text(text))
        for column, spellings in self._compared.items():
            for spelling in sorted(spellings):
                alike = [one for one in column.levels if _folded(one) == _folded(spelling)]
                if others := [one for one in alike if one not in spellings]:
                    raise Mismatch(
                        f"compares {column.name!r} with {spelling!r}, but the data has "
                        f"{listed(others)}. Spell them alike."
                    )
                if self.has_all_levels and not alike:
                    raise Mismatch(
                        f"compares {column.name!r} with {spelling!r}, which no row has. "
                        f"{suggestion(spelling, column.levels)}"
                    )

    def _of_text(self, text: str) -> Value:
        tree, names = parsed(text)
        return self._of(tree, {symbol: self._of_name(name) for symbol, name in names.items()})

    def _of_name(self, name: str) -> Value:
        if name in self.let:
            if name not in self._terms:
                self._terms[name] = self._of_text(self.let[name])
            return self._terms[name]
        column = self.columns[name]
        if column.levels:
            return Value("column of text", name, column.levels)
        return Value("date" if column.type == "date" else "number", name)

    def _of(self, node: ast.AST, names: Mapping[str, Value]) -> Value:
        match node:
            case ast.Name():
                return names[node.id]
            case ast.Constant(value=str(text)):
                return Value("quoted", text)
            case ast.Constant():
                return Value("number" if node.value else "zero")
            case ast.Compare():
                sides = self._of(node.left, names), self._of(node.comparators[0], names)
                is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq)
                self._compare(min(sides), max(sides), is_equality)
                return Value("number")
            case ast.UnaryOp():
                return _arithmetic(ast.Sub(), Value("zero"), self._of(node.operand, names))
            case ast.BinOp():
                return _arithmetic(node.op, self._of(node.left, names), self._of(node.right, names))
        assert isinstance(node, ast.Call)
        function, values = getattr(node.func, "id", ""), [self._of(n, names) for n in node.args]
        if function == "where":
            _check_is_number(values.pop(0))
        if function in ("log", "exp"):
            _check_is_number(values[0])
        return _common(values)

    def _compare(self, one: Value, other: Value, is_equality: bool) -> None:
        """The two are in the order of their kinds."""
        if (one.kind, other.kind) == ("date", "quoted"):
            if seconds_of(other.name) is None:
                raise Mismatch(f"has {other.name!r} for a date. Write it like '2024-12-20'.")
        elif is_equality and (one.kind, other.kind) == ("column of text", "quoted"):
            self._compared.setdefault(one, set()).add(other.name)
        elif not (is_equality and one.kind == other.kind):
            _common([one, other])


def _arithmetic(operator: ast.operator, left: Value, right: Value) -> Value:
    kinds = left.kind, right.kind
    if isinstance(operator, ast.Sub) and kinds == ("date", "date"):
        return Value("span")
    if isinstance(operator, ast.Add | ast.Sub) and "date" not in kinds:
        return _common([left, right])
    if "span" in kinds and isinstance(operator, ast.Div | ast.Mult):
        for value in (left, right):
            _check_is_number(Value("number") if value.kind == "span" else value)
        return Value("number" if isinstance(operator, ast.Div) else "span")
    _check_is_number(left)
    _check_is_number(right)
    return Value("number")


def _common(values: list[Value]) -> Value:
    kinds = {value.kind for value in values}
    if kinds == {"date"}:
        return values[0]
    if kinds - {"zero"} == {"span"}:
        return Value("span")
    for value in values:
        _check_is_number(value)
    return Value("number")


def _check_is_number(value: Value) -> None:
    if value.kind == "date":
        raise Mismatch(
            f"uses the date {value.name!r} as a number. Compare it with a date in quotes, such as "
            "'2024-12-20', or subtract another column of dates."
        )
    if value.kind == "span":
        raise Mismatch("subtracts two dates, which gives seconds. Divide that by 86400 for days.")
    if value.kind == "quoted":
        raise Mismatch(
            f"mixes numbers and the text {value.name!r}. Write a number without quotes, and use "
            "text only after == or != and a column of text."
        )
    if value.kind == "column of text" and numbers_in(value.levels) is None:
        raise Mismatch(
            f"mixes numbers and text: {value.name!r} holds {listed(value.levels, 3)}. Compare it "
            f"with text, as in where({value.name} == {value.levels[0]!r}, 5, 8)."
        )


def _folded(text: str) -> str | float:
    folded = " ".join(text.casefold().split())
    return _TRUTH.get(folded, folded)
