"""Which members are pooled. That depends on the data's shape and the time budget alone."""

from dataclasses import dataclass, replace
from math import ceil, inf
from typing import NamedTuple, Self

import numpy as np

from cscbench.arrays import Floats
from cscbench.methods.auto.boosting import Boosting
from cscbench.methods.auto.budget import (
    MANY_ROWS,
    Shape,
    Targets,
    member_seconds,
    pooling_seconds,
    rows_per_tree,
    tree_seconds,
)
from cscbench.methods.auto.class_shapes import Discriminant, Nearest
from cscbench.methods.auto.folds import INDEPENDENT, Folds
from cscbench.methods.auto.forest import FOLDS, Forest
from cscbench.methods.auto.kernel_ridge import KernelRidge
from cscbench.methods.auto.landmarks import Landmarks
from cscbench.methods.auto.linear import Keywords, Linear
from cscbench.methods.auto.member import Member
from cscbench.methods.auto.views import Ranks, UnitLength, View, Weighted, Whitened
from cscbench.steps import counted

FOREST_SHARE = 0.2  # of a budget, at most
MIN_BOOSTED_ROWS, ROWS_PER_LEAF = 1000, 800
FEW_ROWS = 500  # on more, a linear discriminant adds nothing to logistic regression
MOSTLY_ZEROS = 0.3  # the share of cells that may differ from their column's median
MAX_WHITENED_COLUMNS = 100

_KERNELS = ["rbf", "laplacian"]
_LANDMARKS = {"landmarks": 512, "few landmarks": 128}
_SUITED: dict[Targets, list[str]] = {
    "classes": [*_KERNELS, "third kernel", "quadratic", "nearest", "keywords"],
    "labels": [*_KERNELS, "third kernel", "keywords"],
    "ranks": _KERNELS,
    "costs": ["laplacian"],
}


class Fitted(NamedTuple):
    members: list[Member]
    out_of_fold: list[Floats]  # each member's estimates of the rows ``folds.estimated``


@dataclass(frozen=True)
class Recipe:
    n_trees: int
    seed: int
    budget: float = inf
    folds: Folds = INDEPENDENT
    share_of_trees: float = 1  # that are grown. The time that this saves goes to no other member.

    def with_share(self, share: float) -> Self:
        return replace(self, budget=share * self.budget)

    def fit(self, kind: Targets, X: Floats, targets: Floats) -> Fitted:
        shape = Shape.of(X, targets.shape[1])
        forest, fitted = self.forest(kind, shape), Fitted([], [])
        forest.n_trees = ceil(self.share_of_trees * forest.n_trees)
        for name in counted(["forest", *self.plan(kind, shape)], "learner"):
            member = forest if name == "forest" else self._member(name, kind, X, targets, forest)
            fitted.members.append(member)
            estimates = member.fit_predict(X, targets, self.folds)
            fitted.out_of_fold.append(estimates[self.folds.estimated])
        return fitted

    def forest(self, kind: Targets, shape: Shape) -> Forest:
        affordable = FOREST_SHARE * self.budget / tree_seconds(shape, self.folds)
        n_trees = int(min(self.n_trees, max(FOLDS, min(affordable, 1e9) // FOLDS * FOLDS)))
        leaf = 5 if shape.rows > MANY_ROWS else 2 if kind == "labels" else 1
        return Forest(n_trees, self.seed, kind == "classes", leaf, rows_per_tree(shape.rows))

    def plan(self, kind: Targets, shape: Shape) -> dict[str, float]:
        """The members that join the forest, and their seconds. Each in turn, if time is left."""
        seconds, chosen = member_seconds(kind, shape, self.folds), dict[str, float]()
        left = self.budget - pooling_seconds(shape)
        left -= self.forest(kind, shape).n_trees * tree_seconds(shape, self.folds)
        for name in self._candidates(kind, shape, seconds):
            # Landmarks only stand in for the first exact kernel.
            is_spare = name in _LANDMARKS and chosen.keys() & {_SUITED[kind][0], *_LANDMARKS}
            if seconds[name] <= left and not is_spare:
                chosen[name] = seconds[name]
                left -= seconds[name]
        return chosen

    def _candidates(self, kind: Targets, shape: Shape, seconds: dict[str, float]) -> list[str]:
        """The most useful first."""
        names = [n for n in _SUITED[kind] if n != "keywords" or shape.density <= MOSTLY_ZEROS]
        linear = [] if kind == "labels" else ["linear"]
        if shape.rows > MANY_ROWS:
            return ["boosting", *linear, *_LANDMARKS, *sorted(names, key=seconds.__getitem__)]
        # A linear model of many classes and columns could outlast all the kernels.
        others = sum(seconds[name] for name in names)
        if seconds["linear"] <= others:
            names += linear
        if kind == "classes" and shape.rows < FEW_ROWS:
            names.append("discriminant")
        # On small data boosting adds little, so it may at most double the time.
        if kind == "classes" and shape.rows >= MIN_BOOSTED_ROWS and seconds["boosting"] <= others:
            names.append("boosting")
        return [*names, *_LANDMARKS]

    def _member(
        self, name: str, kind: Targets, X: Floats, targets: Floats, forest: Forest
    ) -> Member:
        seed, weighted = self.seed, Weighted(forest.relevance())
        match name:
            case "rbf":
                return KernelRidge(weighted, "sqeuclidean", seed)
            case "laplacian":
                return KernelRidge(Ranks(X, forest.relevance()), "cityblock", seed)
            case "third kernel":
                return KernelRidge(_third_view(kind, X, targets), "sqeuclidean", seed)
            case "linear":
                return Linear(seed, kind == "classes")
            case "discriminant" | "quadratic":
                return Discriminant(seed, quadratic=name == "quadratic")
            case "nearest":
                return Nearest(weighted, seed)
            case "keywords":
                return Keywords(seed)
            case "boosting":
                leaves = int(np.clip(len(X) // ROWS_PER_LEAF, 4, 31))
                return Boosting(seed, kind == "classes", leaves)
        return Landmarks(weighted, _LANDMARKS[name], seed)


def _third_view(kind: Targets, X: Floats, targets: Floats) -> View:
    """With many columns, whitening would overfit the labels before any row is left out."""
    is_narrow = X.shape[1] <= min(len(X) / 4, MAX_WHITENED_COLUMNS)
    return Whitened(X, targets.argmax(axis=1)) if kind == "classes" and is_narrow else UnitLength()
