"""Imputation, one-hot encoding and scaling, fitted on training rows alone."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.data import limits
from cscbench.data.dataset import Dataset
from cscbench.data.table import CODED, Column
from cscbench.data.wide_categories import (
    MOST_DENSE_LEVELS,
    MOST_NATIVE_LEVELS,
    has_wide_category,
    indicators,
    learn_shares,
)
from cscbench.data.words import has_other_scripts, learn_words, weigh_words
from cscbench.errors import Unsuitable

_NO_LEVEL = -1  # what a missing value stays where its absence is all that a column says
_NEVER = -2  # a level that no value has
UNSEEN = -3  # in new rows, a third level of a column that has a single indicator


def revision(dataset: Dataset) -> int:
    """Raise it, for the data concerned, with any change that can alter an encoded value."""
    of_words = 100 if has_other_scripts(dataset.columns) else 0
    if not has_wide_category(dataset.columns):
        return of_words + 1
    return of_words + (2 if dataset.groups is None and dataset.times is None else 3)


class FeatureEncoder:
    """Turns rows of ``Dataset.features`` into numbers that any learner accepts.

    A missing value gets the training rows' mean or most frequent level. A column with three or
    more levels in those rows becomes one indicator for each, and any other a single indicator.
    Dense columns are then mapped so that the training rows span [-1, 1]. Sparse ones are divided
    by their largest absolute value, so that zeros stay zeros. Free text adds the TF-IDF weights
    of the words in the training rows. A category with many levels adds sparse indicators or, if
    the classes ``y`` are given, their shares in each level.

    The ``native`` form is for trees that split categories and missing values themselves. A missing
    value stays NaN. A category with few levels stays one column, of the numbers 0, 1, 2 and so on,
    in which an unseen level is NaN too. A last column has the training rows' ``order``.

    >>> columns = [Column("mass", "numeric"), Column("ripe", "nominal", ("no", "yes"))]
    >>> FeatureEncoder(columns).fit_transform(np.array([[2, 0], [np.nan, 1], [6, 1]]))
    array([[-1., -1.],
           [ 0.,  1.],
           [ 1.,  1.]])
    >>> FeatureEncoder(columns, native=True).fit_transform(np.array([[2, 0], [np.nan, 1], [6, 1]]))
    array([[-1.,  0.,  0.],
           [nan,  1.,  0.],
           [ 1.,  1.,  0.]])
    """

    vocabularies: Sequence[tuple[int, Array, Floats]] = ()  # a column, its words and their weights
    wide: Sequence[tuple[int, Ints, Floats | None]] = ()  # a column, its levels and their shares

    def __init__(self, columns: Sequence[Column], keep_sparse: bool = False, native: bool = False):
        self.columns = tuple(columns)
        self.keep_sparse = keep_sparse and not native
        self.native = native
        self.categories: list[tuple[int, Ints]] = []  # of the native form: a column and its levels
        self.knows_scripts = True  # which rule splits text into words

    def fit(self, X: Features) -> Self:
        self._fit(X)
        return self

    @property
    def dense_width(self) -> int:
        """How many numbers an encoded row takes."""
        shares = sum(table.shape[1] for *_, table in self.wide if table is not None)
        marks = sum(len(levels) for _, levels, table in self.wide if table is None)
        words = sum(len(weights) for *_, weights in self.vocabularies)
        return len(self._source) + shares + (0 if self.keep_sparse else marks + words) + self.native

    @property
    def sources(self) -> Ints:
        """For each encoded column, the position of the only column that it depends on."""
        wide = [
            np.full(len(levels) if table is None else table.shape[1], position)
            for position, levels, table in self.wide
        ]
        words = [np.full(len(weights), position) for position, _, weights in self.vocabularies]
        order = np.zeros(int(self.native), np.intp)  # in new rows, it depends on none
        return np.concatenate([self._source, *wide, *words, order])

    def ranges(self) -> tuple[Floats, Floats, Floats]:
        """The mean, the lowest and the highest value of each numeric column.

        Of sparse rows, the last two are 0 and the largest absolute value.
        """
        first = np.searchsorted(self._source, np.arange(len(self._fill)))
        spreads = np.where(self._varies, self._spread, 0)[first]
        if self._sparse:
            return self._fill, np.zeros(len(first)), spreads
        return self._fill, 2 * self._low[first], 2 * (self._low[first] + spreads)

    def transform(self, X: Features, columns: Sequence[Column] | None = None) -> Features:
        """``columns`` hold the free text of rows that are not of the fitted data set."""
        if self._sparse:
            expanded = self._expand_sparse(sparse.csr_array(X))
        else:
            expanded = self._expand_dense(X.toarray() if sparse.issparse(X) else X)
        marks = ((indicators(X, p, levels), shares) for p, levels, shares in self.wide)
        further = [own if shares is None else own @ shares for own, shares in marks]
        return self._finish(expanded, further, X, columns or self.columns)

    def fit_transform(
        self,
        X: Features,
        y: Array | None = None,
        groups: Ints | None = None,
        order: Floats | None = None,
    ) -> Features:
        """A learner that holds rows out takes those that are last in ``order``, and keeps ties
        together. As a column, it stays with the rows through any fold, sample or subproblem."""
        expanded = self._fit(X)
        further = [indicators(X, position, levels) for position, levels, _ in self.wide]
        if y is not None and further:
            shares = (learn_shares(marks, y, groups) for marks in further)
            by_level, by_row = zip(*shares, strict=True)
            pairs = zip(self.wide, by_level, strict=True)
            self.wide, further = [(p, levels, own) for (p, levels, _), own in pairs], [*by_row]
        return self._finish(expanded, further, X, self.columns, order)

    def _finish(
        self,
        expanded: Features,
        further: list[Features],
        X: Features,
        columns: Sequence[Column],
        order: Floats | None = None,
    ) -> Features:
        encoded: Features = (self._scale_sparse if self._sparse else self._scale_dense)(expanded)
        further += [
            weigh_words(X, p, columns[p], words, idf, self.knows_scripts)
            for p, words, idf in self.vocabularies
        ]
        if self.native:
            encoded = self._with_gaps_and_levels(encoded, X)
            further.append(np.zeros((X.shape[0], 1)) if order is None else order[:, None])
        if further and any(map(sparse.issparse, parts := [encoded, *further])):
            encoded = sparse.hstack([*map(sparse.csr_array, parts)], format="csr")
        elif further:
            encoded = np.hstack(parts)
        if not sparse.issparse(encoded):
            return encoded
        if not self.keep_sparse:
            _check_fits_in_memory(*encoded.shape)
            return encoded.toarray(order="C")
        encoded.eliminate_zeros()
        encoded.sort_indices()
        encoded.indices = encoded.indices.astype(np.int32)
        encoded.indptr = encoded.indptr.astype(np.int32)
        return encoded

    def _with_gaps_and_levels(self, encoded: Features, X: Features) -> Floats:
        _check_fits_in_memory(*X.shape)
        encoded = encoded.toarray() if sparse.issparse(encoded) else encoded
        X = X.toarray() if sparse.issparse(X) else X
        encoded[np.isnan(X)] = np.nan
        for position, levels in self.categories:
            places = np.searchsorted(levels, X[:, position]).clip(max=len(levels) - 1)
            encoded[:, position] = np.where(levels[places] == X[:, position], places, np.nan)
        return encoded

    def _fit(self, X: Features) -> Features:
        if vocabularies := list(learn_words(X, self.columns)):
            self.vocabularies = vocabularies
        self._sparse = sparse.issparse(X)
        X = sparse.csr_array(X) if self._sparse else np.asarray(X, dtype=float)
        self._fill = column_means(X)
        self._plan_indicators(X)
        if self._sparse:
            expanded = self._expand_sparse(X)
            self._spread = np.zeros(expanded.shape[1])
            np.maximum.at(self._spread, expanded.indices, np.abs(expanded.data))
        else:
            expanded = self._expand_dense(X)
            # Halves, since the difference of two finite numbers can overflow.
            self._low = expanded.min(axis=0) / 2
            self._spread = expanded.max(axis=0) / 2 - self._low
        self._varies = self._spread > 0
        self._spread[~self._varies] = np.inf
        return expanded

    def _plan_indicators(self, X: Features) -> None:
        """For each output column: the input that it comes from, and the level that it marks."""
        coded = [i for i, column in enumerate(self.columns) if column.type in CODED]
        self.wide, self.categories = (), []
        marked: dict[int, Sequence[int]] = {}
        for position, counts in zip(coded, level_counts(X, coded), strict=True):
            seen = np.flatnonzero(counts)
            if self.columns[position].type == "words":
                marked[position] = [_NEVER]
            elif len(seen) > (MOST_NATIVE_LEVELS if self.native else MOST_DENSE_LEVELS):
                marked[position], self.wide = [_NEVER], [*self.wide, (position, seen, None)]
            elif self.native and len(seen):
                marked[position] = [_NEVER]
                self.categories.append((position, seen))
            elif len(seen) > 1:
                self._fill[position] = counts.argmax()
                marked[position] = list(seen if len(seen) > 2 else seen[1:])
            else:  # market-basket data marks an item by one level, and leaves it missing otherwise
                self._fill[position] = _NO_LEVEL
                marked[position] = list(seen) if 0 < counts.sum() < X.shape[0] else [_NEVER]
        widths = np.ones(X.shape[1], dtype=np.intp)
        widths[coded] = [len(levels) for levels in marked.values()]
        self._source = np.repeat(np.arange(X.shape[1]), widths)
        self._is_indicator = np.isin(self._source, coded)
        self._level = np.zeros(len(self._source))
        self._level[self._is_indicator] = [level for group in marked.values() for level in group]

    def _expand_dense(self, X: Floats) -> Floats:
        _check_fits_in_memory(len(X), len(self._source))
        expanded = np.where(np.isnan(X), self._fill, X).take(self._source, axis=1)
        if self._is_indicator.any():
            is_unseen = self._is_indicator & (expanded == UNSEEN)
            np.copyto(expanded, expanded == self._level, where=self._is_indicator)
            expanded[is_unseen] = 0.5
        return expanded

    def _expand_sparse(self, X: Features) -> Features:
        data = np.where(np.isnan(X.data), self._fill[X.indices], X.data)
        expanded = sparse.csr_array((data, X.indices, X.indptr), X.shape)[:, self._source]
        # An indicator of level 0 marks the omitted values, so it is one less the stored ones.
        marks_zero = self._is_indicator & (self._level == 0)
        at, data = expanded.indices, expanded.data
        marks = np.where(marks_zero[at], -1.0 * (data != 0), data == self._level[at])
        marks[(data == UNSEEN) & ~marks_zero[at]] = 0.5
        expanded.data = np.where(self._is_indicator[at], marks, data)
        if marks_zero.any():
            ones = sparse.csr_array(np.ones((X.shape[0], 1)))
            expanded = expanded + ones @ sparse.csr_array(marks_zero[None].astype(float))
        return expanded

    def _scale_dense(self, expanded: Floats) -> Floats:
        expanded /= 2
        expanded -= self._low
        expanded /= self._spread
        expanded *= 2
        expanded -= self._varies
        return np.ascontiguousarray(expanded)

    def _scale_sparse(self, expanded: Features) -> Features:
        expanded.data /= self._spread[expanded.indices]
        return expanded


def _check_fits_in_memory(rows: int, width: int) -> None:
    if rows * width > limits.CELLS:
        raise Unsuitable(
            f"{rows:,} rows of {width:,} encoded features are past the limit of "
            f"{limits.CELLS:,} dense cells; drop columns, or use a learner for sparse data"
        )


def missing_counts(X: Features) -> Ints:
    if sparse.issparse(X):
        return np.bincount(X.indices[np.isnan(X.data)], minlength=X.shape[1])
    return np.isnan(X).sum(axis=0)


def column_means(X: Features) -> Floats:
    """The mean of each column's known values, or 0 if it has none."""
    known = np.maximum(X.shape[0] - missing_counts(X), 1)
    if sparse.issparse(X):
        shares = np.nan_to_num(X.data) / known[X.indices]
        return np.bincount(X.indices, shares, minlength=X.shape[1]).astype(float)
    means = np.nansum(X / known, axis=0)
    # Rounding must not make a constant column with missing values vary: scaling would blow that up.
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    return np.fmin(np.fmax(means, low), high)


def level_counts(X: Features, positions: list[int]) -> Sequence[Ints]:
    """How often each level occurs, for each of the given columns."""
    if not sparse.issparse(X):
        columns = (X[:, position] for position in positions)
        return [np.bincount(stored[~np.isnan(stored)].astype(np.intp)) for stored in columns]
    by_column, counts = X[:, positions].tocsc(), []
    for start, end in zip(by_column.indptr[:-1], by_column.indptr[1:], strict=True):
        stored = by_column.data[start:end]
        counts.append(np.bincount(stored[~np.isnan(stored)].astype(np.intp), minlength=1))
        counts[-1][0] += X.shape[0] - len(stored)
    return counts
