"""Splits and inner folds. They derive from the labels or times, the seed and their index alone."""

import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from cscbench.arrays import Array, Floats, Ints, by_first_appearance
from cscbench.data.dataset import Dataset
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment.protocol import Protocol
from cscbench.hashing import derive_seed, digest
from cscbench.options import INNER_FOLDS

Parts = tuple[Ints, Ints]
MOST_BYTES = 4_000_000  # for a whole study; the splits that do not fit are drawn again
_BYTES_PER_ROW, _BYTES_PER_SPLIT = 8, 600


@dataclass(frozen=True, eq=False)
class Split:
    index: int
    train: Ints
    test: Ints
    cost_seed: int
    training_seed: int  # for inner folds and methods; nothing about the test rows goes into it

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.train, self.test)


def make_splits(dataset: Dataset, protocol: Protocol, repeats: int) -> Iterator[Split]:
    """The first ``repeats`` repeats. Asking for more leaves the earlier ones as they are."""
    identity = digest(_anonymous(dataset.strata[dataset.own_rows]), protocol.seed)
    parts = (
        part
        for repeat in range(repeats)
        for part in _outer_parts(dataset, protocol, derive_seed(identity, "split", repeat))
    )
    backtests = _backtests(dataset, protocol) if protocol.backtests else None
    for index, (train, test) in enumerate(backtests or parts):
        training_seed = _training_seed(dataset.strata[train], protocol, index)
        yield Split(index, train, test, derive_seed(identity, "cost", index), training_seed)


def with_all_rows(split: Split, dataset: Dataset, protocol: Protocol) -> Split:
    """The split that trains on every row, with the seeds that it has before a given test set."""
    rows = dataset.own_rows
    seed = _training_seed(dataset.strata[rows], protocol, split.index)
    return replace(split, train=rows, test=rows[:0], training_seed=seed)


def with_share_of_rows(split: Split, dataset: Dataset, share: float) -> Split:
    """A smaller share's rows are among a larger one's. They are the latest, or whole groups, or
    else even over the classes."""
    rows, rng = split.train, np.random.default_rng(split.training_seed)
    if dataset.times is not None:
        turns = -dataset.times[rows]
    elif dataset.groups is not None:
        turns = rng.random(len(rows))[_anonymous(dataset.groups[rows])]
    else:
        strata = dataset.strata[rows] if dataset.y.ndim == 1 else np.zeros(len(rows))
        turns = np.empty(len(rows))
        for own in (np.flatnonzero(strata == stratum) for stratum in np.unique(strata)):
            turns[own] = (rng.permutation(len(own)) + 1e-3 * rng.random(len(own))) / len(own)
    kept = rows[turns <= np.sort(turns)[math.ceil(share * len(rows) - 1e-9) - 1]]
    if _n_units(kept, None if dataset.groups is None else dataset.groups[kept]) < 2:
        raise Unsuitable(f"--train-size {share:g} leaves too few rows to learn from")
    return replace(split, train=kept)


def inner_parts(dataset: Dataset, split: Split, protocol: Protocol) -> list[Parts]:
    """(fit, validate) positions within the split's training rows."""
    if protocol.validation_size is not None:
        # A backtest's share is of its own past: later rows have no say.
        n_rows = len(split.train if protocol.backtests else dataset.own_rows)
        return [
            held_out(dataset, split, protocol, protocol.validation_size * n_rows / len(split.train))
        ]
    if dataset.times is not None:
        return _later_rows(dataset, split.train, INNER_FOLDS, 1 / (INNER_FOLDS + 1))
    y, groups = _labels_and_groups(dataset, split, protocol)
    n_folds = min(INNER_FOLDS, _n_units(y, groups))
    return _drawn(dataset, y, groups, partial(_folds, n_folds=n_folds, seed=split.training_seed))


def held_out(dataset: Dataset, split: Split, protocol: Protocol, share: float) -> Parts:
    """(kept, held) positions within the split's training rows. In time, the latest are held."""
    if dataset.times is not None:
        return _later_rows(dataset, split.train, 1, share)[0]
    y, groups = _labels_and_groups(dataset, split, protocol)
    return _drawn(dataset, y, groups, partial(_holdout, share=share, seed=split.training_seed))[0]


def _drawn(
    dataset: Dataset, y: Ints, groups: Ints | None, draw: Callable[[Ints, Ints | None], list[Parts]]
) -> list[Parts]:
    """A row and its copies are drawn as one row, so that the classes are still balanced."""
    if groups is None or not dataset.groups_are_copies:
        return draw(y, groups)
    _, first_rows, originals = np.unique(groups, return_index=True, return_inverse=True)
    return [
        (np.flatnonzero(np.isin(originals, kept)), np.flatnonzero(np.isin(originals, held)))
        for kept, held in draw(y[first_rows], None)
    ]


def _unseen(dataset: Dataset, train: Ints, test: Ints) -> Parts:
    """Parts that were not drawn, without the test rows that are copies of training rows."""
    if dataset.copies is None:
        return train, test
    unseen = test[~np.isin(dataset.copies[test], dataset.copies[train])]
    if not len(unseen):
        raise InputError(
            f"{dataset.name}: every row of a test part is a copy of a training row. Remove the "
            "copies, or test on other cases."
        )
    return train, unseen


def _labels_and_groups(
    dataset: Dataset, split: Split, protocol: Protocol
) -> tuple[Ints, Ints | None]:
    groups = None if dataset.groups is None else _anonymous(dataset.groups[split.train])
    return _labels_to_balance(dataset, protocol)[split.train], groups


def _backtests(dataset: Dataset, protocol: Protocol) -> list[Parts]:
    assert dataset.times is not None
    least = 1 + protocol.tune  # times before the first period
    if (count := len(np.unique(dataset.times))) < protocol.backtests + least:
        raise InputError(
            f"{dataset.name} has {count} different times, and {protocol.backtests} periods need "
            f"{protocol.backtests + least}. Use finer times, or fewer --repeats."
        )
    periods = _in_time_order(dataset.times, protocol.backtests, protocol.test_share, least)
    return [_unseen(dataset, past, period) for past, period in periods]


def _later_rows(dataset: Dataset, rows: Ints, count: int, share: float) -> list[Parts]:
    """Positions among ``rows``: the last periods, each without its copies of earlier rows."""
    assert dataset.times is not None
    parts = _in_time_order(dataset.times[rows], count, share)
    if dataset.copies is None:
        return parts
    copies = dataset.copies[rows]
    parts = [(past, period[~np.isin(copies[period], copies[past])]) for past, period in parts]
    if not any(len(period) for _, period in parts):
        raise Unsuitable("all the later training rows are copies, so none can be held out")
    return [(past, period) for past, period in parts if len(period)]


def _in_time_order(times: Floats, count: int, share: float, least: int = 1) -> list[Parts]:
    """The last periods, each with its past, as near to ``share`` as equal times allow."""
    distinct, sizes = np.unique(times, return_counts=True)
    if len(distinct) < 2:
        raise Unsuitable("all training rows have one time, so none can be held out in time order")
    before, count = np.cumsum(sizes) - sizes, min(count, len(distinct) - least)
    starts = [least - 1]
    for left in range(count, 0, -1):
        nearest = int(np.abs(before - (1 - left * share) * len(times)).argmin())
        starts.append(min(max(nearest, starts[-1] + 1), len(distinct) - left))
    edges = [*distinct[starts[1:]], np.inf]
    return [
        (np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end)))
        for start, end in pairwise(edges)
    ]


def _training_seed(y: Ints, protocol: Protocol, index: int) -> int:
    return derive_seed(_anonymous(y), protocol.seed, index)


def _outer_parts(dataset: Dataset, protocol: Protocol, seed: int) -> list[Parts]:
    y, groups = _labels_to_balance(dataset, protocol), dataset.groups
    units = "rows" if groups is None else "groups"
    if dataset.test_rows is not None:
        parts = [_unseen(dataset, dataset.own_rows, dataset.test_rows)]
    elif protocol.given_folds:
        folds = np.asarray(dataset.folds)
        parts = [
            _unseen(dataset, np.flatnonzero(folds != k), np.flatnonzero(folds == k))
            for k in _tested(dataset, protocol)
        ]
    elif _n_units(y, groups) < (protocol.folds or 2):
        raise InputError(
            f"{dataset.name} has {_n_units(y, groups)} {units}, too few to split into "
            f"{protocol.folds or 2} parts. Use more data, or fewer --folds."
        )
    elif protocol.folds is not None:
        parts = _drawn(dataset, y, groups, partial(_folds, n_folds=protocol.folds, seed=seed))
    else:
        parts = _drawn(dataset, y, groups, partial(_holdout, share=protocol.test_share, seed=seed))
    for train, _ in parts:
        if protocol.tune and _n_units(y[train], None if groups is None else groups[train]) < 2:
            raise InputError(
                f"{dataset.name} has too few {units} to tune on. Use more data, or --no-tune."
            )
    return parts


def check_folds_keep_groups(dataset: Dataset) -> None:
    """Call it before the audit, which joins groups that share a copy."""
    if (groups := dataset.groups) is None or (folds := dataset.folds) is None:
        return
    for k in np.unique(folds[folds >= 0]):
        if np.isin(groups[folds == k], groups[folds != k]).any():
            raise InputError(
                f"{dataset.name}: the given folds part a --group. Drop one of the two."
            )


def _tested(dataset: Dataset, protocol: Protocol) -> Ints:
    if dataset.folds is None:
        raise InputError(
            f"{dataset.name} has no folds of its own. Name their column with --fold-column, or "
            "give --folds a number."
        )
    folds = np.unique(dataset.folds)
    if len(folds) < 2 or folds[-1] < 0:
        raise InputError(f"{dataset.name}: the folds must part the rows into training and test.")
    if protocol.is_reseeded and (folds >= 0).sum() > 1:
        raise InputError(
            f"{dataset.name}: given folds are the same each time. Leave out --repeats."
        )
    return folds[folds >= 0]


def _holdout(y: Ints, groups: Ints | None, share: float, seed: int) -> list[Parts]:
    from sklearn.model_selection import GroupShuffleSplit, StratifiedShuffleSplit

    n_units = _n_units(y, groups)
    n_held = min(max(math.ceil(share * n_units - 1e-9), 1), n_units - 1)
    classes = _anonymous(y)
    if groups is None and classes.any():
        held = _stratified_sample(classes, n_held, np.random.default_rng(seed))
        return [(np.delete(np.arange(len(y)), held), np.sort(held))]
    # On one class this is a plain shuffle. Another way of shuffling would change stored splits.
    splitter = StratifiedShuffleSplit if groups is None else GroupShuffleSplit
    kept, held = next(splitter(1, test_size=n_held, random_state=seed).split(y, classes, groups))
    return [(np.sort(kept), np.sort(held))]


def _stratified_sample(classes: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Each class gets its share, rounded up or down at random, so all rows have the same chance.

    scikit-learn rounds the same way every time, and so may never draw a rare class. This is
    systematic sampling: line the rows up by class, and take equal steps from a random start.
    """
    shuffled = rng.permutation(len(classes))
    places = rng.permutation(classes.max() + 1)[classes[shuffled]]
    steps = (rng.integers(len(classes)) + np.arange(size) * len(classes)) // size
    return shuffled[places.argsort(kind="stable")][steps]


def _folds(y: Ints, groups: Ints | None, n_folds: int, seed: int) -> list[Parts]:
    from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

    strata = _strata(y)
    if groups is not None:
        splitter = GroupKFold
    elif np.bincount(strata).max() >= n_folds:
        splitter = StratifiedKFold
    else:
        splitter = KFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(splitter(n_folds, shuffle=True, random_state=seed).split(y, strata, groups))


def _labels_to_balance(dataset: Dataset, protocol: Protocol) -> Ints:
    balanced = protocol.stratify and dataset.task == "multiclass"
    return dataset.strata if balanced else np.zeros(len(dataset), dtype=np.intp)


def _strata(y: Ints) -> Ints:
    """The classes, with those of a single row joined to the smallest other."""
    strata = _anonymous(y)
    sizes = np.bincount(strata)
    host = np.where(sizes > 1, sizes, len(y) + 1).argmin()
    return _anonymous(np.where(sizes[strata] > 1, strata, host))


def _anonymous(labels: Array) -> Array:
    """Number labels by first appearance, so that their names and order change no split."""
    return labels if labels.ndim > 1 else by_first_appearance(labels)


def _n_units(y: Ints, groups: Ints | None) -> int:
    return len(y) if groups is None else len(np.unique(groups))


class SplitCache:
    def __init__(self, protocol: Protocol, repeats: int) -> None:
        self._protocol, self._repeats = protocol, repeats
        self._kept: dict[Dataset, list[Split]] = {}

    def n_splits(self, dataset: Dataset) -> int:
        if self._protocol.given_folds:
            return self._repeats * len(_tested(dataset, self._protocol))
        return self._repeats * (self._protocol.folds or 1)

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        """As ``make_splits``. They are kept once a caller has gone through them all."""
        if dataset in self._kept:
            yield from self._kept[dataset]
            return
        drawn, fits = [], self._has_room_for(dataset)
        for split in make_splits(dataset, self._protocol, self._repeats):
            if fits:
                drawn.append(split)
            yield split
        if fits:
            self._kept[dataset] = drawn

    def _has_room_for(self, dataset: Dataset) -> bool:
        sizes = (
            self.n_splits(one) * (_BYTES_PER_ROW * len(one) + _BYTES_PER_SPLIT)
            for one in (*self._kept, dataset)
        )
        return sum(sizes) <= MOST_BYTES
