"""The entries of a YAML matrix and the terms under ``let:``, each a number or a formula."""

import re
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from cscbench.costs.formula_syntax import misspelling, parsed
from cscbench.data.yaml_document import Node
from cscbench.errors import InputError, listed

UNFILLED = "TODO"  # what a template has in place of a number
MOST_TERMS = 100


def entries_in(row: Node) -> list[Node]:
    """YAML splits [0, min(a, b)] at each comma, so the parts in brackets are joined again."""
    entries: list[Node] = []
    typed: list[str] = []  # with no space after a comma that had none
    for item in row.items():
        before = (
            entries[-1].text() if entries and entries[-1].is_text and entries[-1].content else ""
        )
        if before.count("(") > before.count(")"):
            entries[-1] = replace(entries[-1], content=f"{before}, {item.text()}")
            typed[-1] += ("," if item.is_tight else ", ") + item.text()
        else:
            entries.append(item)
            typed.append(item.content if isinstance(item.content, str) else "")
    for entry, text in zip(entries, typed, strict=True):
        if text != entry.content and (fault := misspelling(text)):
            raise entry.error(fault)
    return entries


def formula(node: Node, what: str) -> str:
    if node.content == UNFILLED:
        raise node.error(f"{what} is not filled in. Write a number for each {UNFILLED}.")
    with suppress(InputError):
        return repr(node.number())
    text = node.text()
    if fault := misspelling(text):
        raise node.error(fault)
    try:
        tree, names = parsed(text)
    except ValueError as error:
        if any(map(str.isalpha, text)):
            raise node.error(
                f"{text[:60]!r} is not a finite number or a formula: {error}."
            ) from None
    else:
        if (
            hasattr(tree, "op")
            or hasattr(tree, "func")
            or hasattr(tree, "ops")
            or (names and text.lower() not in ("nan", "inf"))
        ):
            return text
    return repr(node.number())  # raises, with advice on numbers


def formula_in_mapping(node: Node, what: str) -> str:
    """YAML ends a value in {braces} at its first comma."""
    if node.is_text and node.text().count("(") > node.text().count(")"):
        raise node.error("a bracket is not closed. Put quotes round a formula that has a comma.")
    return formula(node, what)


def negated(text: str) -> str:
    """
    >>> negated("0.0"), negated("5.0"), negated("amount - 5")
    ('0.0', '-5.0', '-(amount - 5)')
    """
    if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", text):
        return repr(0.0 - float(text))
    return f"-({text})"


def terms(node: Node | None) -> dict[str, str]:
    if node is None:
        return {}
    found = {name: formula_in_mapping(item, repr(name)) for name, item in node.mapping().items()}
    if len(found) > MOST_TERMS:
        raise node.error(f"there are more than {MOST_TERMS} terms. Make some of them columns.")
    try:
        TopologicalSorter(
            {name: parsed(text)[1].values() for name, text in found.items()}
        ).prepare()
    except CycleError as error:
        raise node.error(
            f"{listed(error.args[1][1:])} is defined by itself. Give a term another name than "
            "the column that it uses."
        ) from None
    return found
