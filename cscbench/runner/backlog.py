"""Find the cells that a store lacks, and make them only when their turn comes."""

from array import array
from bisect import bisect_left
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from cscbench.experiment.cell import Cell, cell_key
from cscbench.experiment.contender import Contender
from cscbench.experiment.details import has_details
from cscbench.experiment.experiment import Shard
from cscbench.experiment.plan import Block
from cscbench.hashing import derive_seed
from cscbench.store.cache_index import CacheIndex


@dataclass(eq=False)
class MethodCells:
    """One method's cells for one data set and cost: those that are stored, and those missing."""

    block: Block
    contender: Contender
    missing: "array[int]" = field(default_factory=lambda: array("I"))  # split indices, ascending
    cached: int = 0
    failed: int = 0  # those of the missing that failed before
    finished: int = 0  # those of the missing that lack only their importance
    known_skips: int = 0  # stored already with the same reason, so not among the missing

    @property
    def skip_reason(self) -> str | None:
        return self.block.contenders[self.contender]

    @property
    def wants_importance(self) -> bool:
        return self.block.protocol.importance and has_details(self.contender.entry)

    def lacks(self, split_index: int) -> bool:
        at = bisect_left(self.missing, split_index)
        return at < len(self.missing) and self.missing[at] == split_index


@dataclass
class Backlog:
    keys: list[str] = field(default_factory=list)  # of all the cells, whether missing or not
    methods: list[MethodCells] = field(default_factory=list)

    @property
    def cached(self) -> int:
        return sum(method.cached for method in self.methods)

    @property
    def to_compute(self) -> list[MethodCells]:
        return [method for method in self.methods if method.missing and not method.skip_reason]

    @property
    def to_skip(self) -> list[MethodCells]:
        return [method for method in self.methods if method.skip_reason]


def find_backlog(
    blocks: Iterable[Block], cache: CacheIndex, shard: Shard, only: Container[str] | None = None
) -> Backlog:
    """Failed cells count as missing, so they are tried again."""
    backlog = Backlog()
    for block in blocks:
        # Drawing splits is the slow part, and a block that the store has whole needs just one.
        stored = cache.trials(block.problem)[: block.n_splits]
        part = None
        if len(stored) == block.n_splits and stored[0] == next(block.trials()).fingerprint:
            part = _backlog_of(block, enumerate(stored), cache, shard, only)
        if part is None or only is not None or any(method.missing for method in part.methods):
            trials = ((trial.split.index, trial.fingerprint) for trial in block.trials())
            part = _backlog_of(block, trials, cache, shard, only)
        backlog.keys += part.keys
        backlog.methods += part.methods
    return backlog


def _backlog_of(
    block: Block,
    trials: Iterable[tuple[int, str]],
    cache: CacheIndex,
    shard: Shard,
    only: Container[str] | None,
) -> Backlog:
    part = Backlog(methods=[MethodCells(block, contender) for contender in block.contenders])
    offsets = [derive_seed(block.problem.fingerprint, c.fingerprint) for c in block.contenders]
    for index, trial in trials:
        for method, offset in zip(part.methods, offsets, strict=True):
            if not shard.holds(offset, index):
                continue
            key = cell_key(trial, method.contender.fingerprint)
            if only is not None and key not in only:
                continue
            part.keys.append(key)
            status, message = cache.state(key)
            if status == "ok" and (not method.wants_importance or cache.has_importance(key)):
                method.cached += 1
            elif status == "skipped" and message == method.skip_reason:
                method.known_skips += 1
            else:
                method.missing.append(index)
                method.failed += status == "failed"
                method.finished += status == "ok"
    return part


def split_by_split(backlog: Collection[MethodCells]) -> Iterator[Cell]:
    """Complete one split at a time, so that a run that is cut short still has its pairs."""
    by_block: dict[Block, list[MethodCells]] = {}
    for method in backlog:
        if method.missing:
            by_block.setdefault(method.block, []).append(method)
    for together in by_block.values():
        yield from _missing_cells(together)


def _missing_cells(together: Sequence[MethodCells]) -> Iterator[Cell]:
    last = max(method.missing[-1] for method in together)
    for trial in together[0].block.trials():
        for method in together:
            if method.lacks(trial.split.index):
                yield Cell(trial, method.contender, method.skip_reason)
        if trial.split.index >= last:
            return
