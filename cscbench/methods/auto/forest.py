"""Extremely randomised trees (Geurts et al. 2006), each blind to a quarter of the rows."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn import config_context

from cscbench.arrays import Array, Estimator, Floats, Ints
from cscbench.learners.trees import Tree, Trees, splits_of
from cscbench.methods.auto.folds import INDEPENDENT, Folds, thinned
from cscbench.methods.auto.member import Member
from cscbench.steps import counted

FOLDS = 4
MAX_LEAVES = 500_000  # of all trees together
MAX_SPLIT_TARGETS, PROJECTED_TARGETS = 200, 32  # more than the first are mixed into the second
_SPARSE_DENSITY = 0.1  # below this, trees grow faster on a sparse matrix
_KNOTS = 1000


@dataclass(eq=False)
class Forest(Member):
    """``exclusive`` says that the targets mark one class in each row.

    Every other round draws its thresholds evenly among a column's ranks, and not its values, so
    that no long tail can take them all.
    """

    softness: ClassVar[float] = 0.01

    n_trees: int
    seed: int
    exclusive: bool = False
    leaf: int = 1
    rows_per_tree: int | None = None

    def fit_predict(
        self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT, known: Array | None = None
    ) -> Floats:
        """Only the rows that ``known`` marks are learnt from, and all are estimated."""
        rng, n_rounds = np.random.default_rng(self.seed), ceil(self.n_trees / FOLDS)
        strata = targets.argmax(axis=1) if known is None else 1 * known
        grower = _Grower(self, X, targets, rng)
        everyone, totals, trees = np.arange(len(X)), np.zeros(targets.shape), []
        form = targets.shape[1], grower.table
        for round_ in counted(range(n_rounds), "round"):
            parts = folds.parts(strata, FOLDS, rng)
            for fit, held in parts + [(everyone, everyone[:0])] * (FOLDS * folds.in_time_order):
                if known is not None and not len(fit := fit[known[fit]]):
                    continue
                tree = grower.grow(fit, on_ranks=round_ % 2 == 1)
                if len(held):
                    totals[held] += Trees([tree], *form).predict(grower.X[held])
                if not (folds.in_time_order and len(held)):  # new rows deserve the latest ones
                    trees.append(tree)
        self.trees, self.count = Trees(trees, *form).compact(), len(trees)
        self.gains = grower.gains
        return totals / n_rounds

    def predict(self, X: Floats) -> Floats:
        return self.trees.predict(X) / self.count

    def relevance(self) -> Floats:
        """Each column's share of the impurity that the trees removed. None has quite nothing."""
        return np.maximum(self.gains / max(self.gains.sum(), 1e-12), 1e-9)


class _Grower:
    """A leaf holds the shares of its rows' classes, or weights for its rows."""

    def __init__(self, forest: Forest, X: Floats, targets: Floats, rng: np.random.Generator):
        self.forest, self.rng, self.X = forest, rng, X.astype(np.float32)
        self.gains, self.n_targets = np.zeros(X.shape[1]), targets.shape[1]
        self.table = None if forest.exclusive else np.ascontiguousarray(targets)
        self.codes = targets.argmax(axis=1) if forest.exclusive else np.arange(len(X))
        self.goals = self.codes if forest.exclusive else targets
        if not forest.exclusive and self.n_targets > MAX_SPLIT_TARGETS:  # Joly et al. 2014
            self.goals = targets @ rng.normal(size=(self.n_targets, PROJECTED_TARGETS))
        is_sparse = np.count_nonzero(X) < _SPARSE_DENSITY * X.size
        self.sparse = sparse.csr_array(self.X) if is_sparse else None
        if not is_sparse:
            self.ranks, values, ranks = np.empty_like(self.X), [], []
            for position, column in enumerate(self.X.T):
                knots = _knots(column)
                self.ranks[:, position] = np.interp(column, *knots)
                values.append(knots[0])
                ranks.append(knots[1] + position)  # ranks are below 1, so one line holds them all
            self.knots = np.concatenate(ranks), np.concatenate(values)

    def grow(self, rows: Ints, on_ranks: bool) -> Tree:
        if most := self.forest.rows_per_tree:
            strata = self.codes[rows] if self.forest.exclusive else np.zeros_like(rows)
            rows = rows[thinned(strata, most, self.rng)]
        on_ranks &= self.sparse is None
        given: Any = self.ranks if on_ranks else self.X if self.sparse is None else self.sparse
        given, model = given[rows], self._new_tree(len(rows))
        by_column = np.asfortranarray(given) if self.sparse is None else given.tocsc()
        with config_context(assume_finite=True, skip_parameter_validation=True):
            shape = model.fit(by_column, self.goals[rows]).tree_
        self.gains += shape.compute_feature_importances()
        leaves = shape.apply(given)
        n_codes = self.n_targets if self.table is None else len(self.table)
        pairs, counts = np.unique(leaves * n_codes + self.codes[rows], return_counts=True)
        owners, codes = np.divmod(pairs, n_codes)
        tree = Tree(*splits_of(shape), owners, codes, counts / np.bincount(leaves)[owners])
        if on_ranks:
            return tree._replace(thresholds=np.interp(tree.thresholds + tree.columns, *self.knots))
        return tree

    def _new_tree(self, n_rows: int) -> Estimator:
        from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

        width, most_leaves = self.X.shape[1], max(16, MAX_LEAVES // self.forest.n_trees)
        params: dict[str, Any] = {
            "max_features": ceil(min(width / 2, 2 * sqrt(width))),
            "min_samples_leaf": self.forest.leaf,
            "max_leaf_nodes": most_leaves if most_leaves < n_rows else None,
            "random_state": int(self.rng.integers(2**31)),
        }
        if self.forest.exclusive:
            return ExtraTreeClassifier(criterion="entropy", **params)
        return ExtraTreeRegressor(**params)


def _knots(column: Array) -> tuple[Floats, Floats]:
    """Some of a column's values, and the middle rank of each."""
    ordered = np.sort(column)
    values = np.unique(np.append(ordered[:: 1 + len(column) // _KNOTS], ordered[-1]))
    ranks = ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
    return values.astype(float), ranks / (2 * len(column))
