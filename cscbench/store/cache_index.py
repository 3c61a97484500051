"""What a store already has of a study. Looking writes nothing, and makes no store."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from statistics import fmean

from cscbench.experiment.cell import Outcome, Problem
from cscbench.experiment.protocol import Protocol
from cscbench.store.database import open_store
from cscbench.store.reading import SCORES

_STATE = "SELECT status, message FROM cells WHERE key = ?"
_DETAILS = "SELECT details FROM details WHERE key = ?"
_TRIALS = """
SELECT problem, protocol_revision, split_index, id FROM trials WHERE protocol = ?
ORDER BY problem, split_index
"""
_SECONDS = """
SELECT p.id, p.dataset, c.method, avg(c.fit_seconds + c.predict_seconds)
FROM cells c JOIN trials t ON t.id = c.trial JOIN problems p ON p.id = t.problem
WHERE c.status = 'ok' AND t.protocol = ? GROUP BY p.id, c.method
"""


class CacheIndex:
    def __init__(self, connection: sqlite3.Connection | None, protocol: Protocol) -> None:
        self._connection, self._protocol = connection, protocol

    def state(self, key: str) -> tuple[str, str]:
        """A cell's status and message, both empty if the store lacks it."""
        found = self._connection and self._connection.execute(_STATE, [key]).fetchone()
        return found or ("", "")

    def has_importance(self, key: str) -> bool:
        return any("importance" in json.loads(text) for (text,) in self._rows(_DETAILS, key))

    def trials(self, problem: Problem) -> list[str]:
        """The fingerprints of splits 0, 1, 2 and so on. Empty if any split has two."""
        revision = self._protocol.revision(problem.dataset.task)
        return self._trials.get((problem.fingerprint, revision), [])

    def mean_seconds(self) -> dict[tuple[str, str], float]:
        """Of finished cells, by problem and contender, and by data set and contender."""
        means = defaultdict(list)
        for problem, dataset, method, seconds in self._rows(_SECONDS, self._protocol.label):
            if seconds is not None:
                means[problem, method].append(seconds)
                means[dataset, method].append(seconds)
        return {group: fmean(seconds) for group, seconds in means.items()}

    @cached_property
    def _trials(self) -> dict[tuple[str, int], list[str]]:
        found: dict[tuple[str, int], list[str]] = {}
        ambiguous = set()
        for problem, revision, index, trial in self._rows(_TRIALS, self._protocol.label):
            known = found.setdefault((problem, revision), [])
            if index == len(known):
                known.append(trial)
            elif index < len(known):
                ambiguous.add((problem, revision))
        return {key: known for key, known in found.items() if key not in ambiguous}

    def _rows(self, query: str, *values: object) -> Iterator[tuple]:
        return iter(self._connection.execute(query, values) if self._connection else ())


@contextmanager
def open_cache_index(store: str | Path, protocol: Protocol) -> Iterator[CacheIndex]:
    if not Path(store).expanduser().exists():
        yield CacheIndex(None, protocol)
        return
    with open_store(store) as connection:
        yield CacheIndex(connection, protocol)


def read_outcomes(store: str | Path, keys: Collection[str]) -> dict[str, Outcome]:
    """The scores of those of these cells that have finished, by key."""
    columns = ", ".join([*SCORES, "params", "metrics"])
    query = f"SELECT {columns} FROM cells WHERE key = ? AND status = 'ok'"
    outcomes = {}
    with open_store(store) as connection:
        for key in keys:
            for *scores, params, metrics in connection.execute(query, [key]):
                values = dict(zip(SCORES, scores, strict=True))
                values |= {"params": json.loads(params), "metrics": json.loads(metrics)}
                outcomes[key] = Outcome("ok", **values)
    return outcomes
