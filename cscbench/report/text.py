"""Keep users' text from acting as markup."""

import json
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # Braced, since after a line break these would be read as its argument.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "○": r"$\bigcirc$",
        "≈": r"$\approx$",
        "×": r"$\times$",
        "†": r"\dag{}",
        "\N{EN DASH}": "--",
    }
)
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def printable(text: str) -> str:
    """Text on one line, with nothing that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def for_markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~#])", r"\\\1", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def for_latex(text: str) -> str:
    return printable(text).translate(_LATEX)


def for_spreadsheet(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would evaluate.

    >>> [for_spreadsheet(text) for text in ("=1+1", "-1", "a")]
    ["'=1+1", '-1', 'a']
    """
    return f"'{text}" if _FORMULA_START.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def as_csv(frame: "pd.DataFrame", header: bool = True) -> str:
    """CSV with full precision, in which no text can be taken for a spreadsheet formula."""
    safe = frame.rename(columns=_inert)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(_inert, na_action="ignore")
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def _inert(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return for_spreadsheet(value) if isinstance(value, str) else value
