"""One method's cells on one data set, and how to find its baseline among the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.metrics import column_of, higher_is_better
from cscbench.analysis.protocols import with_protocol_columns
from cscbench.arrays import Array, Ints
from cscbench.errors import InputError

BLOCK = ["cost", "protocol", "dataset"]
CONTENDER = ["algo", "learner", "variant"]
TAGS = ["data_tag", "method_tag", "baseline_tag"]  # empty for the current versions


@dataclass(frozen=True)
class Series:
    columns: dict[str, Array]

    def __getitem__(self, name: str) -> Any:
        """A value that all the cells share."""
        value = self.columns[name][0]
        return value.item() if isinstance(value, np.generic) else value

    @property
    def key(self) -> tuple[str, str, str]:
        return self["algo"], self["learner"], self["variant"]

    @property
    def tag(self) -> str:
        """Such as ``#3``, if a later version of the method has taken its name."""
        return self["method_tag"]

    @property
    def predicts(self) -> str:
        """The kind of its cautious predictions; empty for a precise method."""
        return next(iter(self.finished("predicts")), "")

    def finished(self, name: str) -> Array:
        return self.columns[name][self.columns["status"] == "ok"]

    def count(self, status: str) -> int:
        return int(np.count_nonzero(self.columns["status"] == status))

    def shared_with(self, other: "Series", name: str) -> tuple[Ints, Ints]:
        """Where each has the splits on which both have this value, in the order of the splits."""
        known = [
            np.flatnonzero((one.columns["status"] == "ok") & ~pd.isna(one.columns[name]))
            for one in (self, other)
        ]
        keys = self.columns["split_key"][known[0]], other.columns["split_key"][known[1]]
        _, mine, theirs = np.intersect1d(*keys, return_indices=True)
        order = np.argsort(self.columns["split"][known[0][mine]])
        return known[0][mine][order], known[1][theirs][order]


def texts(cells: pd.DataFrame, name: str) -> pd.Series:
    """A column of text. A file that was exported earlier may lack it, or have blanks in it."""
    return cells[name].astype(object).fillna("") if name in cells else pd.Series("", cells.index)


def split_keys(cells: pd.DataFrame) -> pd.Series:
    """Equal for cells with the same rows and costs. A trial also has the same tuning."""
    keys = texts(cells, "split_key")
    return keys.where(keys != "", cells["trial"])


def data_names(rows: pd.DataFrame) -> list[str]:
    """Without their tags."""
    pairs = zip(rows["dataset"], texts(rows, "data_tag"), strict=True)
    return [str(name).removesuffix(tag) for name, tag in pairs]


def is_earlier(rows: pd.DataFrame) -> pd.Series:
    """Whether a row's data set, method or baseline has a later version, and so is no evidence."""
    data, own, theirs = (texts(rows, name) != "" for name in TAGS)
    return data | own | theirs


def current(cells: pd.DataFrame) -> pd.DataFrame:
    """The current versions, or all the cells if the filters have chosen only earlier ones."""
    earlier = is_earlier(cells)
    return cells if earlier.all() else cells[~earlier]


def blocks(cells: pd.DataFrame) -> Iterator[list[Series]]:
    """The series of each data set under each cost and protocol."""
    names = [*BLOCK, *CONTENDER, "twin", "message", "cost_note", "label", "predicts"]
    names += ["source", "warning", "data_tag", "method_tag"]
    cells = cells.assign(**{name: texts(cells, name) for name in names})
    cells = with_protocol_columns(cells.assign(split_key=split_keys(cells)))
    cells = cells.drop_duplicates([*BLOCK, *CONTENDER, "split_key"])
    if (repeats := cells.duplicated([*BLOCK, *CONTENDER, "split"])).any():
        raise InputError(
            f"these cells hold two different runs named {cells['dataset'][repeats].iloc[0]!r}, "
            "which must not be pooled. Compare their store, which tells them apart."
        )
    columns = {name: cells[name].to_numpy() for name in cells.columns}
    found: dict[tuple[str, ...], list[Series]] = {}
    groups = cells.groupby(BLOCK + CONTENDER, sort=False).indices
    for key, rows in sorted(groups.items(), key=lambda group: group[1][0]):
        series = Series({name: values[rows] for name, values in columns.items()})
        found.setdefault(key[: len(BLOCK)], []).append(series)
    yield from (found[key] for key in sorted(found, key=lambda key: key[:2]))


def is_named(series: Series, name: str) -> bool:
    """Whether it is ``algo`` or ``algo/learner``, or has that label; perhaps with its variant."""
    names = series["algo"], f"{series['algo']}/{series['learner']}", series["label"]
    return bool(name) and name.removesuffix(f" ({series['variant']})") in names


def baseline_for(series: Series, block: Sequence[Series], name: str) -> Series | None:
    """Of the finished methods of that name, the one most like it in learner and parameters."""
    if is_named(series, name):
        return None
    candidates = [other for other in block if is_named(other, name) and other.count("ok")]
    return min(candidates, key=partial(baseline_distance, series), default=None)


def twin_of(series: Series, block: Sequence[Series]) -> Series | None:
    """A label never makes another method pass for the twin. A skipped twin gives way to its own."""
    namesakes = [other for other in block if other["algo"] == series["twin"]]
    if namesakes and all(one.count("skipped") and not one.count("ok") for one in namesakes):
        further = [other for other in block if other["algo"] == namesakes[0]["twin"]]
        return baseline_for(series, further, namesakes[0]["twin"])
    return baseline_for(series, namesakes, series["twin"])


def fully_run(block: Sequence[Series]) -> list[Series]:
    """Those with the most finished splits. A mean over fewer may owe its place to easy ones."""
    most = max(series.count("ok") for series in block)
    return [series for series in block if 0 < series.count("ok") == most]


def best_of(candidates: Sequence[Series], metric: str) -> Series | None:
    sign = -1 if higher_is_better(metric) else 1
    column = column_of(metric)
    return min(candidates, key=lambda series: sign * series.finished(column).mean(), default=None)


def baseline_distance(method: Any, other: Any) -> tuple[bool, bool, int, int]:
    """Least for the same learner and the nearest parameters. Both are indexed by column name."""
    own, theirs = (set(filter(None, one["variant"].split("; "))) for one in (method, other))
    learner, setup = (other[name] != method[name] for name in ("learner", "learner_setup"))
    return learner, setup, len(theirs - own), len(own - theirs)
