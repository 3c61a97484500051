"""What a formula may hold, and the ways of writing one that say something else than was meant."""

import ast
import re
import unicodedata
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np

LONGEST, DEEPEST = 500, 250  # characters, and operations within each other

# Each with its least and its largest number of arguments.
FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "min": (lambda *values: reduce(np.minimum, values), 2, LONGEST),
    "max": (lambda *values: reduce(np.maximum, values), 2, LONGEST),
    "abs": (np.abs, 1, 1),
    "log": (np.log, 1, 1),
    "exp": (np.exp, 1, 1),
    "where": (np.where, 3, 3),
}
# All arithmetic is in floats, so a power cannot take time or memory: it overflows.
ARITHMETIC: dict[Any, Any] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.Pow: np.power, ast.USub: np.negative, ast.UAdd: np.positive},
}
COMPARISONS: dict[Any, Any] = {
    **{ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
    **{ast.Eq: np.equal, ast.NotEq: np.not_equal},
}
_SYNTAX = (ast.Constant, ast.Name, ast.Load, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Call)
_QUOTED = r"""`([^`]+)`|'[^']*'|"[^"]*\""""
_TOKEN = re.compile(rf"""{_QUOTED}|\s|[^-\s+*/(),<>=!'"`]+""")
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(rf"(?<![\w.])({_YEAR}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3{_YEAR})(?![\w.])")
_WITH_COMMAS = re.compile(r"(?<![\w.])[\d.]*\d(,\d[\d.]*)+")


@cache
def parsed(text: str) -> tuple[ast.expr, dict[str, str]]:
    """The tree, and what each name in it stands for. Raises ValueError for what is no formula."""
    if len(text) > LONGEST + (len("-()") if text.startswith("-(") else 0):  # a gain, as a cost
        raise ValueError(f"it is longer than {LONGEST} characters; name its parts under 'let:'")
    quoted: dict[str, str] = {}

    def symbol(match: re.Match[str]) -> str:
        word = match[0]
        # Python's parser would turn a name's micro sign into a Greek letter.
        is_changed = unicodedata.normalize("NFKC", word) != unicodedata.normalize("NFC", word)
        if match[1] is None and not (is_changed and word.isidentifier()):
            return " " if word.isspace() else word  # pasted text has no-break spaces
        quoted[name := f"__quoted_{len(quoted)}"] = match[1] or word
        return name

    try:
        tree = ast.parse(_TOKEN.sub(symbol, text).strip(), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(
            "check its brackets, and put `backticks` round a name with spaces"
        ) from None
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST + 2):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ValueError("it is nested too deeply; name its parts under 'let:'")
    nodes = list(ast.walk(tree))
    for node in nodes:
        _check(node)
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    symbols = [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
    return tree, {name: quoted.get(name, name) for name in symbols}


def _check(node: ast.AST) -> None:
    is_chain = isinstance(node, ast.Compare) and len(node.ops) > 1
    is_odd = isinstance(node, ast.Constant) and type(node.value) not in (int, float, str, bool)
    if is_chain or is_odd or type(node) not in (*_SYNTAX, *ARITHMETIC, *COMPARISONS):
        raise ValueError(f"it may have only + - * / **, comparisons and {', '.join(FUNCTIONS)}")
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        node.value = float(str(int(node.value)))  # a huge one becomes infinity
    if isinstance(node, ast.Call):
        if (name := getattr(node.func, "id", "")) not in FUNCTIONS:
            raise ValueError(f"the functions are {', '.join(FUNCTIONS)}")
        _, least, most = FUNCTIONS[name]
        if not least <= len(node.args) <= most:
            count = f"{least} or more" if most > least else least
            raise ValueError(f"the number of values for {name} is {count}")


def unquoted(text: str) -> str:
    """With blanks in place of what is in quotes or backticks."""
    return re.sub(_QUOTED, lambda match: " " * len(match[0]), text)


def misspelling(text: str) -> str | None:
    """A sentence, if a date, a range or a number with a comma would pass for arithmetic.

    >>> misspelling("min(amount,500)"), misspelling("where(amount>1,500,50)")
    (None, None)
    """
    bare = unquoted(text[:LONGEST])
    if date := _DATE.search(bare):
        return f"{date[0]} looks like a date. Write a date in quotes, such as '2024-12-20'."
    if re.fullmatch(r"[\d.]+-[\d.]+", text):
        return f"{text} looks like a range. Write one number."
    for number in _WITH_COMMAS.finditer(bare):
        commas = (k for k in range(*number.span()) if text[k] == ",")
        as_one = (text[:k] + mark + text[k + 1 :] for k in commas for mark in ("", "."))
        if not _is_formula(text) or any(map(_is_formula, as_one)):
            return (
                f"{number[0]} may be one number or several. Write a number with a decimal point "
                "and no thousands separator, and put a space after a comma between two values."
            )
    return None


def _is_formula(text: str) -> bool:
    try:
        parsed(text)
    except ValueError:
        return False
    return True
