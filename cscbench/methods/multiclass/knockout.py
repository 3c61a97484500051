"""The single-elimination tournament behind the three tree methods."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from cscbench.arrays import Estimator, Features, Floats, Ints, take_rows
from cscbench.learners.fitting import BinaryClassifiers, fit_binary
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples
from cscbench.methods.multiclass.round_robin import game
from cscbench.steps import counted


def leaf_order(examples: Examples) -> list[int]:
    """The actions in a seeded random order, so that the order of the labels favours nobody."""
    return np.random.default_rng(examples.seed).permutation(examples.n_actions).tolist()


def halves(leaves: list[int]) -> tuple[list[int], list[int]]:
    """A node's two sides. Halving gives depth ceil(log2 K) for any K."""
    middle = (len(leaves) + 1) // 2
    return leaves[:middle], leaves[middle:]


def cost_of(costs: Floats, actions: Ints) -> Floats:
    """What each example pays for its own action."""
    return costs[np.arange(len(costs)), actions]


@dataclass
class Node:
    left: "Node | int"
    right: "Node | int"
    goes_right: BinaryClassifiers


class Knockout(MulticlassMethod):
    """One classifier per node, trained from the leaves up and asked from the root down.

    Attributes
    ----------
    leaves_ : ndarray of shape (A,)
        The actions, in the order of the tree's leaves.
    """

    learner_sees_classes = False

    def _advancing(self, node: Node, examples: Examples, left: Ints, right: Ints) -> Ints:
        """Which of each training example's two contestants goes on to the next round."""
        raise NotImplementedError

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.leaves_ = leaf_order(examples)
        with closing(counted(self.leaves_[1:], "node")) as steps:
            self.root_, _ = self._grow(learner, examples, self.leaves_, steps)

    def _grow(
        self, learner: Estimator, examples: Examples, leaves: list[int], steps: Iterator[int]
    ) -> tuple[Node | int, Ints]:
        """The trained subtree over ``leaves``, and the contestant it sends up for each example."""
        if len(leaves) == 1:
            return leaves[0], np.full(len(examples.y), leaves[0])
        (left_tree, left), (right_tree, right) = (
            self._grow(learner, examples, side, steps) for side in halves(leaves)
        )
        next(steps)
        saving = cost_of(examples.costs, left) - cost_of(examples.costs, right)
        match = game(("node", leaves[0], leaves[-1]), saving)
        node = Node(left_tree, right_tree, fit_binary(learner, examples.X, [match], examples.seed))
        if len(leaves) == examples.n_actions:
            return node, np.empty(0, dtype=np.intp)  # no round follows the final
        return node, self._advancing(node, examples, left, right)

    def _choose(self, X: Features) -> Ints:
        choices = np.empty(X.shape[0], dtype=np.intp)
        waiting = [(self.root_, np.arange(X.shape[0]))]
        while waiting:
            node, rows = waiting.pop()
            if not isinstance(node, Node):
                choices[rows] = node
            elif len(rows):
                right = node.goes_right.predict(take_rows(X, rows))[:, 0]
                waiting += [(node.left, rows[~right]), (node.right, rows[right])]
        return choices
