"""The all-pair filter tree (Beygelzimer, Langford and Ravikumar 2009).

The filter tree's tournament, with one classifier for each pair of actions that can meet at a node,
trained on the examples for which they do. A prediction plays all K - 1 games, from the leaves up.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from cscbench.arrays import Estimator, Features, Floats, Ints, take_rows
from cscbench.costs.cheapest import cheapest
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import BinaryClassifiers, fit_binary
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples
from cscbench.methods.multiclass.knockout import halves, leaf_order
from cscbench.methods.multiclass.round_robin import game
from cscbench.steps import counted


@dataclass
class PairNode:
    left: "PairNode | int"
    right: "PairNode | int"
    pairs: list[tuple[int, int]]  # those that met in training, with something at stake
    classifiers: BinaryClassifiers


@estimator_class
class AllPairFilterTree(MulticlassMethod):
    """The all-pair filter tree: a knockout tournament with a classifier for each pair that can
    meet.

    Of two actions that never met in training, the one with the lower total cost wins.

    Attributes
    ----------
    leaves_ : ndarray of shape (A,)
        The actions, in the order of the tree's leaves.

    References
    ----------
    .. [1] A. Beygelzimer, J. Langford and P. Ravikumar. Error-correcting tournaments. ALT 2009.

    Examples
    --------
    >>> AllPairFilterTree().fit([[0], [1]], costs=[[0, 2, 4], [4, 2, 0]]).predict([[0], [1]])
    array([0, 2])
    """

    learner_sees_classes = False

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.total_costs_: Floats = examples.costs.sum(axis=0)
        self.leaves_ = leaf_order(examples)
        with closing(counted(self.leaves_[1:], "node")) as steps:
            self.root_, _ = self._grow(learner, examples, self.leaves_, steps)

    def _grow(
        self, learner: Estimator, examples: Examples, leaves: list[int], steps: Iterator[int]
    ) -> tuple[PairNode | int, Ints]:
        if len(leaves) == 1:
            return leaves[0], np.full(len(examples.y), leaves[0])
        (left_tree, left), (right_tree, right) = (
            self._grow(learner, examples, side, steps) for side in halves(leaves)
        )
        next(steps)
        games = {}
        for i, j, rows in _meetings(left, right):
            saving = examples.costs[rows, i] - examples.costs[rows, j]
            if saving.any():
                games[i, j] = game(("pair", i, j), saving, rows)
        classifiers = fit_binary(learner, examples.X, games.values(), examples.seed)
        node = PairNode(left_tree, right_tree, list(games), classifiers)
        return node, self._play(node, examples.X, left, right)

    def _play(self, node: PairNode, X: Features, left: Ints, right: Ints) -> Ints:
        winners = np.empty_like(left)
        for i, j, rows in _meetings(left, right):
            if (i, j) in node.pairs:
                right_wins = node.classifiers.predict(
                    take_rows(X, rows), [node.pairs.index((i, j))]
                )[:, 0]
            else:
                right_wins = cheapest(self.total_costs_[[i, j]])
            winners[rows] = np.where(right_wins, j, i)
        return winners

    def _winners(self, node: PairNode | int, X: Features) -> Ints:
        if not isinstance(node, PairNode):
            return np.full(X.shape[0], node)
        return self._play(node, X, self._winners(node.left, X), self._winners(node.right, X))

    def _choose(self, X: Features) -> Ints:
        return self._winners(self.root_, X)


def _meetings(left: Ints, right: Ints) -> Iterator[tuple[int, int, Ints]]:
    """Each pair of contestants that occurs, with the rows where it does."""
    base = int(right.max()) + 1
    pairs = left * base + right
    for pair in np.unique(pairs).tolist():
        yield pair // base, pair % base, np.flatnonzero(pairs == pair)
