"""The columns as scikit-learn's boosting gets them, and its splits in terms of the given columns.

It would move categories to the front and renumber their levels. Here both are done before, so that
none of its private state is needed to undo them.
"""

from typing import Any, NamedTuple

import numpy as np

from cscbench.arrays import Array, Estimator, Floats, Ints
from cscbench.learners.internals import boosted_level_sets, boosted_nodes

_ROWS_PER_LEVEL = 20  # scikit-learn never parts a level of fewer than 10 rows from the others


class Layout(NamedTuple):
    """What the columns of natively encoded rows are. Others may follow them."""

    categories: tuple[int, ...] = ()  # their levels are 0, 1, 2 and so on
    order: int | None = None  # no feature: the last rows by it are held out, and ties stay together


class Columns:
    """Of a category, only the ``n_bins`` commonest levels are told apart. One with too few rows
    for its levels is split like a number.

    With ``cuts_numbers``, a number becomes that of its bin, in a column with more values than bins.
    """

    def __init__(self, X: Floats, layout: Layout, n_bins: int, cuts_numbers: bool) -> None:
        seen = {column: _commonest(X[:, column], n_bins) for column in layout.categories}
        categories = [column for column in seen if len(X) >= _ROWS_PER_LEVEL * len(seen[column])]
        taken = {*categories, layout.order}
        numbers = [column for column in range(X.shape[1]) if column not in taken]
        self.positions = np.array([*categories, *numbers])
        self.levels = [seen[column] for column in categories]
        self.is_empty = np.isnan(X).sum(axis=0)[self.positions] == len(X)
        self.edges: dict[int, Floats] = {}
        if cuts_numbers and len(X) > n_bins:
            shares = np.linspace(0, 100, n_bins + 1)[1:-1]
            for place, column in enumerate(numbers, len(self.levels)):
                known = X[~np.isnan(X[:, column]), column]
                if len(np.unique(known)) > n_bins:
                    edges = np.percentile(known, shares, method="averaged_inverted_cdf")
                    self.edges[place] = np.append(np.unique(edges), np.inf)

    def of(self, X: Floats) -> Floats:
        is_changed = self.levels or self.edges or self.is_empty.any()
        if len(self.positions) == X.shape[1] and not is_changed:
            return X
        X = X.take(self.positions, axis=1)
        for place, levels in enumerate(self.levels):
            column = X[:, place]
            X[:, place] = np.where(np.isin(column, levels), levels.searchsorted(column), np.nan)
        for place, edges in self.edges.items():
            column = X[:, place]
            X[:, place] = np.where(np.isnan(column), np.nan, edges.searchsorted(column))
        X[:, self.is_empty] = 0  # scikit-learn fails on a column with no value
        return X

    def splits_of(self, model: Estimator) -> tuple[list[list[Array]], Array]:
        """The nodes of each round's trees, and the ``left_levels`` of ``Trees``."""
        rounds = boosted_nodes(model)
        trees = [nodes for each in rounds for nodes in each]
        level_sets = [sets for each in boosted_level_sets(model) for sets in each]
        sizes, nodes = [len(tree) for tree in trees], np.concatenate(trees)
        places, thresholds = nodes["feature_idx"], nodes["num_threshold"]

        by_level = np.flatnonzero(nodes["is_categorical"] > nodes["is_leaf"])
        width = max((levels.max(initial=0) + 1 for levels in self.levels), default=0)
        left_levels = np.zeros((len(by_level), width), bool)
        owners = np.arange(len(trees)).repeat(sizes)[by_level]
        for row, node, owner in zip(left_levels, nodes[by_level], owners, strict=True):
            self._mark_left(row, node, level_sets[owner])
        thresholds[by_level] = np.nan

        for place, edges in self.edges.items():
            is_own = places == place
            thresholds[is_own] = edges[thresholds[is_own].clip(0, len(edges) - 1).astype(int)]
        places[:] = self.positions[places]
        changed = iter(np.split(nodes, np.cumsum(sizes)[:-1]))
        return [[next(changed) for _ in each] for each in rounds], left_levels

    def _mark_left(self, goes_left: Array, node: Any, sets: Array) -> None:
        """A level that training did not have goes the way of a gap."""
        levels, words = self.levels[node["feature_idx"]], sets[node["bitset_idx"]]
        places = np.arange(len(levels))
        goes_left[:] = node["missing_go_to_left"]
        goes_left[levels] = (words[places // 32] >> (places % 32)) & 1


def _commonest(column: Floats, most: int) -> Ints:
    counts = np.bincount(column[~np.isnan(column)].astype(np.intp))
    commonest = np.argsort(-counts, kind="stable")[:most]
    return np.sort(commonest[counts[commonest] > 0])
