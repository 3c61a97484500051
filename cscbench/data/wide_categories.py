"""A category with many levels, as sparse indicators or as the class shares of each level."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints, by_first_appearance
from cscbench.data.dataset import Dataset
from cscbench.data.table import CODED, Column

MOST_DENSE_LEVELS = 100
MOST_NATIVE_LEVELS = 32  # with more, some set of levels always fits the noise
_FOLDS = 5
_PRIOR_ROWS = 5  # a level's shares start from those of all rows, counted as so many
_MOST_CLASSES = 100  # the commonest


def has_wide_category(columns: Sequence[Column]) -> bool:
    categories = (column for column in columns if column.type in CODED and column.type != "words")
    return any(len(column.levels) > MOST_DENSE_LEVELS for column in categories)


def indicators(X: Features, position: int, levels: Ints) -> Features:
    """A column for each of the sorted ``levels``. A row with any other, or none, has no mark."""
    codes = X[:, [position]].toarray().ravel() if sparse.issparse(X) else X[:, position]
    places = np.searchsorted(levels, codes).clip(max=len(levels) - 1)
    rows = np.flatnonzero(levels[places] == codes)
    return sparse.csr_array((np.ones(len(rows)), (rows, places[rows])), (len(codes), len(levels)))


def related_rows(dataset: Dataset, rows: Ints) -> Ints | None:
    """A number for each row, which is the same for those of one group, or of one period."""
    if dataset.times is not None:
        times = dataset.times[rows]
        return np.searchsorted(np.sort(times), times) * _FOLDS // len(rows)
    return None if dataset.groups is None else dataset.groups[rows]


def holdout_order(dataset: Dataset, rows: Ints) -> Floats:
    """The last rows in this order can stand for new ones. It is by time, or else random.

    The rows of a group tie, and so do copies.
    """
    if dataset.times is None:
        units = np.arange(len(rows)) if dataset.groups is None else dataset.groups[rows]
        units = by_first_appearance(units)
        return np.random.default_rng(1).permutation(units.max() + 1)[units].astype(float)
    if dataset.copies is None:
        return dataset.times[rows]
    originals = by_first_appearance(dataset.copies[rows])
    first_times = np.full(originals.max() + 1, np.inf)
    np.minimum.at(first_times, originals, dataset.times[rows])
    return first_times[originals]


def learn_shares(marks: Features, y: Array, groups: Ints | None = None) -> tuple[Floats, Floats]:
    """By how much each level's class shares exceed the usual ones, and that for each training row.

    A row's own shares come from the other folds, or a learner would read its label off them. A
    group stays in one fold, since a new row has no relatives among the training rows either.
    """
    targets = _targets(y)
    groups = np.arange(len(y)) if groups is None else by_first_appearance(groups)
    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _FOLDS
    own = np.zeros(targets.shape)
    for fold in range(_FOLDS):
        kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if len(kept):
            own[held] = marks[held] @ _excess(marks[kept], targets[kept])
    by_level = _excess(marks, targets)
    scale = np.maximum(np.abs(by_level).max(axis=0), 1e-12)
    return by_level / scale, own / scale


def _excess(marks: Features, targets: Floats) -> Floats:
    return marks.T @ (targets - targets.mean(axis=0)) / (marks.sum(axis=0) + _PRIOR_ROWS)[:, None]


def _targets(y: Array) -> Floats:
    counts = np.bincount(y) if y.ndim == 1 else (y == 1).sum(axis=0)
    chosen = np.sort(np.argsort(-counts, kind="stable")[:_MOST_CLASSES])
    return 1.0 * (y[:, None] == chosen[counts[chosen] > 0] if y.ndim == 1 else y[:, chosen] == 1)
