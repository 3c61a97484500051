"""YAML as a tree of text with line numbers, for cost specs and experiment files.

Nothing is converted until asked for, so ``no`` and ``1.10`` can be names and ``1e5`` a number.
"""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from cscbench.data.text import read_text
from cscbench.errors import InputError, unknown_name

MAX_DEPTH = 20
MAX_VALUES = 2_000_000  # with aliases expanded

_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# No leading zeros: they are octal to some readers, and the tail of "1,000" in a list.
_NUMBER = re.compile(r"[-+]?((0|[1-9](_?[0-9])*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(slots=True)
class Node:
    """Text, a list of nodes, or a mapping, whose ``content`` alternates keys and values."""

    path: Path
    line: int
    content: "str | list[Node]"
    is_mapping: bool = False
    size: int = 1
    is_tight: bool = False  # just one character, such as a comma, parts it from the value before

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"

    @property
    def is_text(self) -> bool:
        return isinstance(self.content, str)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def text(self) -> str:
        if not isinstance(self.content, str):
            raise self.error("expected a single value here, not a list or a mapping.")
        if not self.content.strip():
            raise self.error("a value is missing here. Fill it in.")
        return self.content.strip()

    def choice(self, what: str, known: Collection[str]) -> str:
        if self.text() not in known:
            raise unknown_name(what, self.text(), known, self.where)
        return self.text()

    def number(self) -> float:
        text = self.text()
        if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
            return float(text)
        raise self.error(
            f"{text!r} is not a finite number. Write numbers like 0.5, 1000 or 1e5, with a "
            "decimal point and no thousands separator."
        )

    def integer(self) -> int:
        if not self.number().is_integer():
            raise self.error(f"expected a whole number, found {self.text()!r}.")
        return int(self.text()) if self.text().isdigit() else int(self.number())

    def boolean(self) -> bool:
        if self.text().lower() not in BOOLEANS:
            raise self.error(f"expected true or false, found {self.text()!r}.")
        return BOOLEANS[self.text().lower()]

    def items(self) -> list["Node"]:
        if isinstance(self.content, str) or self.is_mapping:
            raise self.error("expected a list here, such as [a, b, c].")
        return self.content

    def one_or_more(self) -> list["Node"]:
        return [self] if self.is_text or self.is_mapping else self.items()

    def names(self) -> tuple[str, ...]:
        """A list of different names, each the text as written."""
        names: dict[str, None] = {}
        for item in self.one_or_more():
            if item.text() in names:
                raise item.error(f"{item.text()!r} is listed twice. Remove or rename one.")
            names[item.text()] = None
        return tuple(names)

    def mapping(self, known: Collection[str] | None = None) -> dict[str, "Node"]:
        """The entries by key. A repeated key is an error, and so is one outside ``known``."""
        if isinstance(self.content, str) or not self.is_mapping:
            raise self.error("expected lines of the form 'key: value' here.")
        entries = {}
        for key, value in zip(self.content[::2], self.content[1::2], strict=True):
            name = key.text() if known is None else key.choice("key", known)
            if name in entries:
                raise key.error(f"the key {name!r} appears twice. Remove or rename one.")
            entries[name] = value
        return entries


def read_yaml(path: Path) -> Node:
    text = read_text(path)
    try:
        return _compose(path, yaml.parse(text, Loader=_PARSER))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else str(path)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
        advice = "Check brackets and quotes, and indent with spaces, not tabs."
        line = "".join(text.splitlines()[mark.line : mark.line + 1]) if mark else ""
        if re.search("`[^`]+`", line):
            advice = "Put double quotes round a formula that has backticks."
        elif line.rstrip().endswith(": ?"):
            advice = "Write '?' in quotes."
        raise InputError(f"{where}: this is not valid YAML ({problem}). {advice}") from None


def _compose(path: Path, events: Iterable[Any]) -> Node:
    documents: list[Node] = []
    open_nodes: list[tuple[Node, str | None]] = [(Node(path, 1, documents), None)]
    anchors: dict[str | None, Node] = {}
    n_values = end = 0
    for event in events:
        node = Node(path, event.start_mark.line + 1, "")
        node.is_tight, end = event.start_mark.index == end + 1, event.end_mark.index
        if getattr(event, "tag", None) not in (None, "!", "tag:yaml.org,2002:str"):
            raise node.error(f"YAML tags such as {event.tag!r} are not read. Remove it.")
        if isinstance(event, yaml.CollectionStartEvent):
            node.content, node.is_mapping = [], isinstance(event, yaml.MappingStartEvent)
            open_nodes.append((node, event.anchor))
            if len(open_nodes) > MAX_DEPTH + 1:
                raise node.error(f"nested more than {MAX_DEPTH} levels deep. Flatten the file.")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            finished, anchor = open_nodes.pop()
            anchors[anchor] = finished
            n_values += 1
        elif isinstance(event, yaml.ScalarEvent):
            node.content = event.value
            finished = anchors[event.anchor] = node
            n_values += 1
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise node.error(
                    f"*{event.anchor} refers to nothing. Define &{event.anchor} first."
                )
            finished = anchors[event.anchor]
            n_values += finished.size
        else:
            continue
        if n_values > MAX_VALUES:
            raise node.error(f"more than {MAX_VALUES:,} values, with aliases expanded. Use fewer.")
        parent = open_nodes[-1][0]
        assert isinstance(parent.content, list)
        parent.content.append(finished)
        parent.size += finished.size

    documents = [document for document in documents if document.content != ""]
    if not documents:
        raise InputError(f"{path}: the file is empty. It needs lines of the form 'key: value'.")
    if len(documents) > 1:
        raise documents[1].error("a second YAML document starts here. Keep one to a file.")
    return documents[0]
