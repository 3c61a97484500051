"""Which of two actions is cheaper, learnt most from the rows where that matters most.

For each pair, a kernel ridge regression of the sign of the cost gap weighs each row by the gap's
size, as CSOVO does. Only a few actions are paired: those that complement each other best.
"""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from cscbench.arrays import Floats, Ints
from cscbench.methods.auto.folds import Folds
from cscbench.methods.auto.member import KeepsRows, blocks
from cscbench.methods.auto.views import View

MAX_ACTIONS, MAX_ROWS_PER_PAIR = 8, 400
DECAY, RIDGE = 2.0, 0.2
TEMPERATURE = 0.3  # in mean gaps. An action that looks this much worse counts 1 / e as a rival.
_DISTANCE_ROWS = 500


class Pairs(KeepsRows):
    """Its targets are costs. It gives a vote for each pair, which is above 0 for the second."""

    def __init__(self, view: View, seed: int) -> None:
        self.view = view
        self.seed = seed

    def _tune(self, X: Floats, targets: Floats, folds: Folds) -> None:
        self.actions = complementary(targets, MAX_ACTIONS)
        self.gaps = np.abs(self._gaps(targets)).mean(axis=0)
        sample = self.view.transform(X[:: 1 + len(X) // _DISTANCE_ROWS])
        self.decay = DECAY / max(cdist(sample, sample, "cityblock").mean(), 1e-12)

    def _fit(self, X: Floats, targets: Floats) -> Floats:
        self.X, self.points = X, self.view.transform(X)
        kernel, gaps = self._kernel(self.points), self._gaps(targets)
        rng = np.random.default_rng(self.seed)
        self.coefficients, votes = np.zeros(gaps.shape), np.zeros(gaps.shape)
        for pair in np.flatnonzero(gaps.any(axis=0)):
            rows, weights = weighted_sample(np.abs(gaps[:, pair]), MAX_ROWS_PER_PAIR, rng)
            signs = np.sign(gaps[rows, pair])
            inverse = np.linalg.inv(kernel[np.ix_(rows, rows)] + np.diag(RIDGE / weights))
            self.coefficients[rows, pair] = coefficients = inverse @ signs
            votes[:, pair] = coefficients @ kernel[rows]
            votes[rows, pair] = signs - coefficients / inverse.diagonal()  # without each row
        return votes

    def predict(self, X: Floats) -> Floats:
        points = self.view.transform(X)
        votes = np.empty((len(X), len(self.gaps)))
        for block in blocks(len(X), len(self.X)):
            votes[block] = self._kernel(points[block]) @ self.coefficients
        return votes

    def extra_costs(self, votes: Floats, costs: Floats) -> Floats:
        """How much more each action costs, by the votes, than the rivals that look cheap by
        ``costs``. Those of the paired actions have a mean of 0, and the others are 0."""
        count, unit = len(self.actions), TEMPERATURE * max(self.gaps.mean(), 1e-12)
        rivals, own = softmax(-costs[:, self.actions] / unit, axis=1), np.zeros((len(costs), count))
        for pair, (first, second) in enumerate(combinations(range(count), 2)):
            gap = votes[:, pair] * self.gaps[pair]
            own[:, first] += gap * rivals[:, second]
            own[:, second] -= gap * rivals[:, first]
        extra = np.zeros(costs.shape)
        extra[:, self.actions] = own - own.mean(axis=1, keepdims=True)
        return extra

    def _gaps(self, costs: Floats) -> Floats:
        first, second = np.transpose([*combinations(self.actions, 2)])
        return costs[:, first] - costs[:, second]

    def _kernel(self, points: Floats) -> Floats:
        kernel = cdist(points, self.points, "cityblock")
        kernel *= -self.decay
        np.exp(kernel, out=kernel)
        kernel += 1  # for an intercept
        return kernel


def complementary(costs: Floats, count: int) -> Ints:
    """The best fixed action, and then each time the one that would save an oracle the most.

    >>> complementary(np.array([[1.0, 0, 9], [1, 2, 9], [5, 6, 0]]), 2)
    array([0, 2])
    """
    chosen: list[int] = []
    lowest = np.full((len(costs), 1), np.inf)
    for _ in range(min(count, costs.shape[1])):
        means = np.minimum(lowest, costs).mean(axis=0)
        means[chosen] = np.inf
        chosen.append(int(means.argmin()))
        lowest = np.minimum(lowest, costs[:, chosen[-1:]])
    return np.array(chosen)


def weighted_sample(sizes: Floats, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Rows, and weights that are unbiased for ``sizes`` (priority sampling; Duffield et al. 2007).

    The unit of the weights is the size of a row that is drawn in proportion to its size.
    """
    weights = sizes / sizes.max()
    weights *= weights.sum() / (weights @ weights)
    priorities = weights / (1 - rng.random(len(weights)))
    order = np.argsort(-priorities, kind="stable")
    least = priorities[order[most]] if len(order) > most else 0.0
    rows = order[:most][weights[order[:most]] > 1e-9]
    return rows, np.maximum(weights[rows], least)
