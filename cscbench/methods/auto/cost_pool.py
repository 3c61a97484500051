"""Expected costs where examples of one class differ in their costs.

Three kinds of estimate are averaged, with weights that minimise the out-of-fold squared error:

    sum over y of P(y | x) * (the mean costs of class y)
    sum over y of P(y | x) * (a forest's estimate at x of the costs of class y)
    each regressor's direct estimate of the costs

A few huge costs, such as time-outs, make those noisy. So the regressors also estimate each action's
rank within its row, and pairs of actions vote on which is cheaper. Both are mixed in as far as the
out-of-fold cost allows.
"""

from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.optimize import nnls
from scipy.stats import rankdata

from cscbench.arrays import Floats, Ints
from cscbench.costs.cheapest import cheapest
from cscbench.methods.auto.budget import Shape
from cscbench.methods.auto.kernel_ridge import MAX_EXACT_ROWS, KernelRidge
from cscbench.methods.auto.linear import Linear
from cscbench.methods.auto.pairs import Pairs
from cscbench.methods.auto.recipe import FOREST_SHARE, Recipe
from cscbench.methods.auto.views import class_means

MAX_CLASSES_WITH_FORESTS = 10
MIN_RANKED_ACTIONS = 3  # of two, the rank only says which is cheaper, as if costs did not matter
RANK_WEIGHTS, PAIR_WEIGHTS = (0.6, 0.3, 0.0), (0.3, 0.0)
MIN_LINEAR_SHARE = 0.5
MIN_SLOPE = 0.01
LEVEL = 0.1  # how much the regressors care for what all of a row's actions share


class CostPool:
    """``probabilities`` are out-of-fold ones, for the rows ``recipe.folds.estimated``."""

    def __init__(
        self, X: Floats, y: Ints, costs: Floats, probabilities: Floats, recipe: Recipe
    ) -> None:
        self.lowest, self.level, self.rank_weight, self.pair_weight = 0.0, LEVEL, 0.0, 0.0
        self.means = class_means(costs, y, probabilities.shape[1])
        by_class = self._fit_forests(X, y, costs, probabilities, recipe)
        targets = _centred(costs) + LEVEL * costs.mean(axis=1, keepdims=True)
        if costs.shape[1] >= MIN_RANKED_ACTIONS:
            ranks = _centred(rankdata(costs, axis=1))
            targets = np.hstack([targets, ranks * _centred(costs).std() / ranks.std()])
        self.regressors, direct = recipe.with_share(1 - FOREST_SHARE).fit("costs", X, targets)
        truth = costs[recipe.folds.estimated]
        self.weights = _shares(estimates := self._estimates(probabilities, by_class, direct), truth)
        # Unless the costs are mostly linear, that model's far-off estimates do more harm than good.
        own = zip(self.regressors, self.weights[-len(direct) :], strict=True)
        kept = [not isinstance(one, Linear) or weight > MIN_LINEAR_SHARE for one, weight in own]
        if not all(kept):
            self.regressors, direct = [*compress(self.regressors, kept)], [*compress(direct, kept)]
            estimates = self._estimates(probabilities, by_class, direct)
            self.weights = _shares(estimates, truth)
        mixed = np.tensordot(self.weights, estimates, axes=1)
        if costs.shape[1] >= MIN_RANKED_ACTIONS:
            ranks = self._ranks(direct)
            self.rank_weight = _weight_of(ranks, RANK_WEIGHTS, mixed, truth)
            mixed = mixed + self.rank_weight * ranks
        mixed = _centred(self._fit_pairs(X, costs, mixed, recipe))
        # The least-squares slope brings the mix back to the costs' own scale.
        self.slope = max((mixed * truth).sum() / max((mixed**2).sum(), 1e-12), MIN_SLOPE)

    def predict(self, X: Floats, probabilities: Floats) -> Floats:
        pairs = zip(self.classes, self.forests, strict=True)
        by_class: list[Floats] = [
            probabilities[:, [label]] * forest.predict(X) for label, forest in pairs
        ]
        direct = [member.predict(X) for member in self.regressors]
        costs = np.tensordot(self.weights, self._estimates(probabilities, by_class, direct), axes=1)
        if self.rank_weight or self.pairs:
            mixed = costs + self.rank_weight * self._ranks(direct) if self.rank_weight else costs
            if self.pairs:
                extra = self.pairs.extra_costs(self.pairs.predict(X), mixed)
                mixed = mixed + self.pair_weight * extra
            costs = costs.mean(axis=1, keepdims=True) + self.slope * _centred(mixed)
        # A regressor can undershoot zero. Raising the whole row leaves the decision as it is.
        return costs - np.minimum(costs.min(axis=1, keepdims=True) - self.lowest, 0)

    def _fit_pairs(self, X: Floats, costs: Floats, mixed: Floats, recipe: Recipe) -> Floats:
        """Returns the out-of-fold estimates ``mixed``, with what the pairs add to them."""
        self.pairs: Pairs | None = None
        views = [one.view for one in self.regressors if isinstance(one, KernelRidge)]
        if not views or len(X) > MAX_EXACT_ROWS:
            return mixed
        pairs, estimated = Pairs(views[0], recipe.seed), recipe.folds.estimated
        extra = pairs.extra_costs(pairs.fit_predict(X, costs, recipe.folds)[estimated], mixed)
        self.pair_weight = _weight_of(extra, PAIR_WEIGHTS, mixed, costs[estimated])
        if self.pair_weight:
            self.pairs = pairs
        return mixed + self.pair_weight * extra

    def _fit_forests(
        self, X: Floats, y: Ints, costs: Floats, probabilities: Floats, recipe: Recipe
    ) -> list[Floats]:
        """One for each class's own costs. Returns each one's part of the out-of-fold estimate."""
        seen = np.unique(y)
        self.classes = seen if len(seen) <= MAX_CLASSES_WITH_FORESTS else seen[:0]
        recipe = replace(recipe, n_trees=max(1, recipe.n_trees // 4)).with_share(1 / len(seen))
        shape = Shape.of(X, costs.shape[1])
        self.forests = [replace(recipe.forest("costs", shape), leaf=3) for _ in self.classes]
        return [
            probabilities[:, [label]]
            * forest.fit_predict(X, costs, recipe.folds, y == label)[recipe.folds.estimated]
            for label, forest in zip(self.classes, self.forests, strict=True)
        ]

    def _estimates(
        self, probabilities: Floats, by_class: list[Floats], direct: list[Floats]
    ) -> Floats:
        by_means = probabilities @ self.means
        own = (each[:, : by_means.shape[1]] for each in direct)
        whole = (e + (1 / self.level - 1) * e.mean(axis=1, keepdims=True) for e in own)
        return np.array([by_means, sum(by_class) if by_class else by_means, *whole])

    def _ranks(self, direct: list[Floats]) -> Floats:
        ranks = [each[:, self.means.shape[1] :] for each in direct]
        return np.average(ranks, axis=0, weights=self.weights[-len(direct) :] + 1e-9)


def _weight_of(extra: Floats, weights: tuple[float, ...], pooled: Floats, costs: Floats) -> float:
    """The largest whose decisions cost no more than the best one's, within a standard error."""
    rows = np.arange(len(costs))
    paid = np.array([costs[rows, cheapest(pooled + weight * extra)] for weight in weights])
    more = paid - paid[paid.mean(axis=1).argmin()]
    return weights[(more.mean(axis=1) <= more.std(axis=1) / len(costs) ** 0.5).argmax()]


def _centred(values: Floats) -> Floats:
    return values - values.mean(axis=-1, keepdims=True)


def _shares(estimates: Floats, costs: Floats) -> Floats:
    """Non-negative weights with a sum of 1. An error that all of a row's actions share is free."""
    errors = _centred(estimates - costs).reshape(len(estimates), -1)
    errors /= max(np.linalg.norm(errors, axis=1).min(), 1e-12)
    # The least |errors' w|^2 + (sum(w) - 1)^2 is a multiple of the best w with a sum of 1.
    design = np.vstack([errors.T, np.ones(len(errors))])
    weights, _ = nnls(design, np.append(np.zeros(errors.shape[1]), 1.0))
    return weights / weights.sum()
