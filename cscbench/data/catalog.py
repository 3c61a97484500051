"""The data sets and suites that have names, as datasets/catalog.yaml lists them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml

from cscbench.data.dataset import Task
from cscbench.extras import shipped
from cscbench.options import ReadOptions


@dataclass(frozen=True)
class Source:
    """One file. Without a URL it is bundled, and ``path`` is within datasets/."""

    path: str  # within a mirror or the cache
    url: str | None = None
    sha256: str | None = None  # of the content after decompression
    member: str | None = None  # its name in the zip archive that the URL serves


@dataclass(frozen=True)
class Entry:
    """A data set. ``features`` and ``classes`` are counts, as it loads with no further options."""

    name: str
    task: Task
    rows: int
    features: int
    classes: int  # or labels
    description: str
    credit: str
    ordered: bool = False
    synthetic: bool = False
    files: tuple[Source, ...] = ()
    recipe: str = "parts"  # how the files become one table: see recipes.py
    options: ReadOptions = field(default_factory=ReadOptions)
    test_rows: int = 0  # the last so many are its own test part
    caution: str | None = None  # shown as a note whenever it is loaded
    splits_copies: bool = False  # it has copies of rows, and the papers split them like any others

    @property
    def bundled(self) -> bool:
        """Whether it loads with no download."""
        return all(source.url is None for source in self.files)


def entries() -> dict[str, Entry]:
    return {name: _entry(name, fields) for name, fields in _catalog()["datasets"].items()}


def suites() -> dict[str, tuple[str, ...]]:
    return {name: tuple(members) for name, members in _catalog()["suites"].items()}


def expand(names: Iterable[str]) -> list[str]:
    """Replace each suite with its members.

    >>> expand(["ordinal", "my.csv"])
    ['era', 'esl', 'lev', 'swd', 'my.csv']
    """
    known = suites()
    return [member for name in names for member in known.get(str(name).lower(), (name,))]


@cache
def _catalog() -> dict[str, Any]:
    text = (shipped("datasets") / "catalog.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _entry(name: str, fields: dict[str, Any]) -> Entry:
    options: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in fields.get("options", {}).items()
    }
    files = tuple(Source(**source) for source in fields.get("files", ()))
    fields = {**fields, "files": files, "options": ReadOptions(**options)}
    return Entry(name=name, **fields)
