"""A decision tree and a random forest, kept as flat trees. A forest shares the work of tuning.

The top of a deep tree is a shallow tree, so one forest answers for every smaller depth. And each
tree has missed a third of the rows, which can validate it in place of inner folds (Breiman 2001).
"""

from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin, RegressorMixin

from cscbench.arrays import Array, Estimator, Features, Floats, Ints, take_rows
from cscbench.hashing import digest
from cscbench.learners.borrowed import Borrowed, checked_rows, highest
from cscbench.learners.sharing import NeedsFolds, SharedWork
from cscbench.learners.subproblem import Subproblem
from cscbench.learners.trees import Trees, tree_of

_FEWEST_TREES = 30  # with fewer, too few trees have missed a row

_open: ContextVar["_Grove | None"] = ContextVar("grove", default=None)


class _MeanOfTrees(Borrowed):
    def _keep(self, fitted: Estimator) -> None:
        """A deeper forest is cut to this one's depth."""
        shapes = [tree.tree_ for tree in getattr(fitted, "estimators_", [fitted])]
        depth = self.settings.get("max_depth")
        depth = None if depth == fitted.max_depth else depth
        self.trees_ = Trees([tree_of(shape, depth) for shape in shapes], shapes[0].value[0].size)
        self.n_features_in_ = fitted.n_features_in_
        if hasattr(fitted, "classes_"):
            self.classes_ = fitted.classes_

    def _means(self, X: Features) -> Floats:
        X = checked_rows(self, X, may_have_gaps=True)
        return self.trees_.predict(X) / len(self.trees_.roots)


class _Classifier(ClassifierMixin):
    classes_: Array
    _means: Any

    def predict_proba(self, X: Features) -> Floats:
        return self._means(X)

    def predict(self, X: Features) -> Array:
        shares = self._means(X)
        return highest(self.classes_, shares)


class _Regressor(RegressorMixin):
    _means: Any

    def predict(self, X: Features) -> Floats:
        means = self._means(X)
        return means[:, 0] if means.shape[1] == 1 else means


class _Forest(_MeanOfTrees):
    def share_work(self, X: Features) -> AbstractContextManager[SharedWork]:
        return _opened(X)

    def fit_subproblem(self, X: Features, problem: Subproblem) -> Estimator:
        """Fit on a cleaned subproblem, or take the trees that an earlier fit has grown."""
        return (_open.get() or _Grove(X)).fit(self, X, problem)

    def with_trees_of(self, grown: Estimator) -> Self:
        self._keep(grown)
        return self


class TreeClassifier(_MeanOfTrees, _Classifier):
    original = "sklearn.tree:DecisionTreeClassifier"


class TreeRegressor(_MeanOfTrees, _Regressor):
    original = "sklearn.tree:DecisionTreeRegressor"


class ForestClassifier(_Forest, _Classifier):
    original = "sklearn.ensemble:RandomForestClassifier"


class ForestRegressor(_Forest, _Regressor):
    original = "sklearn.ensemble:RandomForestRegressor"


class _Grove(SharedWork):
    largest_first = True

    def __init__(self, X: Features) -> None:
        self.X, self.is_leaving_out, self.is_validating = X, False, False
        self._grown: dict[Hashable, tuple[str, Estimator]] = {}  # the latest for each subproblem

    def leaving_out(self) -> AbstractContextManager[None]:
        return self._while("is_leaving_out")

    def validating(self) -> AbstractContextManager[None]:
        return self._while("is_validating")

    @contextmanager
    def _while(self, state: str) -> Iterator[None]:
        setattr(self, state, True)
        try:
            yield
        finally:
            setattr(self, state, False)

    def fit(self, ours: _Forest, X: Features, problem: Subproblem) -> Estimator:
        forest, rows, weights = ours.unfitted(), problem.rows, problem.weights
        assert rows is not None
        assert weights is not None
        if self.is_leaving_out and not (X is self.X and _misses_evenly(forest, rows, weights)):
            raise NeedsFolds
        features = take_rows(X, rows)
        given = features, problem.targets, weights if (weights != 1).any() else None
        if not (self.warm or self._grown):
            return ours.with_trees_of(forest.fit(*given))
        key, (known, grown) = _key(ours, *given), self._grown.pop(problem.id, ("", None))
        if known != key or (grown.max_depth or inf) < (forest.max_depth or inf):
            grown = forest.fit(*given)
        if self.warm:
            self._grown[problem.id] = key, grown
        if not self.is_leaving_out:
            return ours.with_trees_of(grown)
        kind = _LeftOutClassifier if isinstance(ours, _Classifier) else _LeftOutRegressor
        return kind(grown, forest.max_depth, rows, self)


@contextmanager
def _opened(X: Features) -> Iterator[_Grove]:
    token = _open.set(grove := _open.get() or _Grove(X))
    try:
        yield grove
    finally:
        _open.reset(token)


def _misses_evenly(forest: Estimator, rows: Ints, weights: Floats) -> bool:
    """A heavy or a repeated row is in nearly every tree's sample."""
    is_plain = forest.bootstrap and getattr(forest, "class_weight", None) is None
    is_even = not np.ptp(weights) and len(np.unique(rows)) == len(rows)
    return bool(is_plain and is_even and forest.n_estimators >= _FEWEST_TREES)


def _key(forest: Estimator, X: Any, targets: Array, weights: Floats | None) -> str:
    values = [X.indptr, X.indices, X.data] if sparse.issparse(X) else np.asarray(X)
    return digest(values, targets, weights, repr(forest.get_params() | {"max_depth": None}))


@dataclass
class _LeftOut:
    """Each row gets the mean answer of the trees that did not train on it."""

    grown: Estimator
    depth: int | None
    rows: Ints
    grove: _Grove

    def _means(self, X: Any) -> Floats:
        if X is not self.grove.X or not self.grove.is_validating:
            raise NeedsFolds
        X, shapes = X.astype(np.float32), [tree.tree_ for tree in self.grown.estimators_]
        totals, counts = np.zeros((X.shape[0], shapes[0].value[0].size)), np.zeros(X.shape[0])
        for shape, drawn in zip(shapes, self.grown.estimators_samples_, strict=True):
            missed = np.flatnonzero(np.bincount(self.rows[drawn], minlength=len(counts)) == 0)
            nodes = _at_depth(shape, self.depth)[shape.apply(X)[missed]]
            totals[missed] += shape.value.reshape(-1, totals.shape[1])[nodes]
            counts[missed] += 1
        return totals / np.maximum(counts, 1)[:, None]


class _LeftOutClassifier(_LeftOut, _Classifier):
    @property
    def classes_(self) -> Array:  # type: ignore[override]
        return self.grown.classes_


class _LeftOutRegressor(_LeftOut, _Regressor):
    pass


def _at_depth(shape: Any, depth: int | None) -> Ints:
    """For each node, the one above it at which a tree of this depth ends."""
    ends = np.arange(shape.node_count)
    if depth is None or depth >= shape.max_depth:
        return ends
    splits = np.flatnonzero((shape.compute_node_depths() > depth) & (shape.children_left > 0))
    ends[shape.children_left[splits]] = ends[shape.children_right[splits]] = splits
    for _ in range(int(shape.max_depth - depth).bit_length()):
        ends = ends[ends]
    return ends
