"""The condensed filter tree (Li and Lin 2014).

A filter tree over all 2^L label vectors, in which the nodes of level l decide label l and share one
classifier, which sees the node's prefix as extra features. An example trains only the nodes on its
paths: at first the true one, and after each pass also the one that the tree predicts for it.

Where the empty vector can never pay, a row whose path ends there gets the one label that came
closest. That step is ours, not the paper's.
"""

from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Floats, Ints, take_rows
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.chain import Chain, label_order
from cscbench.methods.multilabel.examples import Examples, savings
from cscbench.methods.multilabel.links import Answers, Link, fit_link
from cscbench.methods.multilabel.walking import walk
from cscbench.steps import counted


@estimator_class
class CFT(MultilabelMethod):
    """The condensed filter tree: a filter tree over all label vectors, with a classifier a level.

    It needs only a weighted binary classifier, and takes any criterion.

    Parameters
    ----------
    order : None, "random" or array-like
        The order of the labels in the chain. None is the order of Y's columns.
    max_passes : int
        The most passes. Training also ends once a pass predicts no path that is new.

    Attributes
    ----------
    chain_ : Chain
        The levels' classifiers.
    n_passes_ : int
        The passes that were run.

    Notes
    -----
    A pass trains the last label first. At a node, the later classifiers complete both (prefix, 0)
    and (prefix, 1). The cheaper leaf gives the example's label, and the difference in cost is its
    weight. An example counts once at a node, and each level's weights are scaled to a mean of 1.
    Training ends early when a pass finds no new node.

    With another learner than logistic, a pass makes about L^2 calls to ``predict``.

    References
    ----------
    .. [1] C.-L. Li and H.-T. Lin. Condensed filter tree for cost-sensitive multi-label
           classification. ICML 2014.

    Examples
    --------
    >>> X, Y = [[0]] * 5, [[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]]
    >>> CFT(criterion="f1").fit(X, Y).predict([[0]])
    array([[1, 1]])
    """

    order: Any = None
    max_passes: int = 8

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        max_passes = check_count("max_passes", self.max_passes)
        order = label_order(self.order, examples)
        paths = Paths(examples.Y[:, order])
        self.needs_a_label_ = examples.empty_never_pays
        chain = None
        for done in counted(range(max_passes), "pass", may_end_early=True):
            if chain is not None and not paths.add(chain.predict(examples.X)[:, order]):
                break
            chain = _train_levels(learner, examples, order, paths, chain)
            self.chain_, self.n_passes_ = chain, done + 1

    def _predict(self, X: Features) -> Array:
        labels = self.chain_.predict(X)
        empty = np.flatnonzero(~labels.any(axis=1))
        if self.needs_a_label_ and len(empty):
            labels[empty, self.chain_.margins_alone(take_rows(X, empty)).argmax(axis=1)] = True
        return labels


class Paths:
    """Each example's paths. As in the full filter tree, an example trains a node at most once."""

    def __init__(self, true_paths: Array) -> None:
        self._bits = true_paths[None]  # (passes, N, L)
        # The first level at which a path's node is on none of the example's earlier paths.
        self._new_from = np.zeros((1, len(true_paths)), dtype=np.intp)

    def add(self, paths: Array) -> bool:
        """Add a path for each example, and say whether any of them reaches a new node."""
        shared = np.logical_and.accumulate(self._bits == paths, axis=2).sum(axis=2).max(axis=0)
        self._bits = np.concatenate([self._bits, paths[None]])
        self._new_from = np.vstack([self._new_from, shared + 1])
        return bool((shared + 1 < paths.shape[1]).any())

    def nodes(self, level: int) -> tuple[Ints, Array]:
        """The rows and prefixes of a level's training examples."""
        passes, rows = np.nonzero(self._new_from <= level)
        return rows, self._bits[passes, rows, :level]


def _train_levels(
    learner: Estimator, examples: Examples, order: Ints, paths: Paths, earlier: Chain | None
) -> Chain:
    """One pass, from the last label to the first."""
    links: list[Link] = []
    later: list[Answers] = []
    for level in counted(reversed(range(examples.n_labels)), "label"):
        rows, prefixes = paths.nodes(level)
        saving = _saving_of_one(examples, order, later, rows, prefixes)
        problem = Subproblem(("level", level), saving > 0, np.abs(saving), rows)
        start = earlier.links[level] if earlier else None
        link = fit_link(learner, examples.X, problem, prefixes, examples.seed, start)
        links, later = [link, *links], [link.on(examples.X), *later]
    return Chain(order, links)


def _saving_of_one(
    examples: Examples, order: Ints, later: list[Answers], rows: Ints, prefixes: Array
) -> Floats:
    """Compare the leaves that the later classifiers reach from (prefix, 0) and from (prefix, 1)."""
    truth, costs = examples.Y[rows], []
    for bit in (False, True):
        leaves = walk(later, rows, np.column_stack([prefixes, np.full(len(rows), bit)]))
        costs.append(examples.criterion.losses(truth, leaves.take(order.argsort(), axis=1)))
    return savings(*costs)
