"""Binary relevance with bounds: partial label vectors and partial orders (Destercke 2015).

Both are cost-blind, as binary relevance is. One aims at the Hamming cost, the other at the ranking
cost, and ``predict`` gives the vector that is minimax under the Hamming cost.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Ints
from cscbench.costs.cautious_scores import UNDECIDED
from cscbench.errors import Unsuitable
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_choice
from cscbench.methods.credal.marginals import MOST_FOR_RANKINGS, MOST_FOR_VECTORS, MarginalBounds
from cscbench.methods.credal.widening import NeighbourBounds, WidensBinaryModels
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples


@estimator_class
class _BoundedLabels(WidensBinaryModels, MultilabelMethod):
    """Bounds on each label's probability.

    Parameters
    ----------
    unknown_labels : str
        ``"any"`` lets an unknown label have either value, whatever the reason that it is unknown.
        That needs the neighbours' Dirichlet bounds. ``"ignore"`` learns from the known labels,
        which assumes that the others are missing at random. ``"auto"`` is the first if it can be.
    """

    unknown_labels: str = "auto"

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        treatment = check_choice("unknown_labels", self.unknown_labels, ("auto", "any", "ignore"))
        bounds = self._fit_bounds(learner, examples.X, [*examples.by_label()], examples.seed)
        if isinstance(bounds, NeighbourBounds):
            if treatment != "ignore" and examples.unknown is not None:
                known = bounds.least
                bounds.least = replace(known, no=known.no + examples.unknown)
                bounds.most = replace(known, yes=known.yes + examples.unknown)
        elif treatment == "any":
            raise Unsuitable(
                "unknown_labels=any needs the learner neighbours, with dirichlet bounds"
            )
        self.bounds_ = bounds

    def _predict(self, X: Features) -> Array:
        return self.bounds_.on(X).minimax_vectors()

    def predict_bounds(self, X: Any) -> MarginalBounds:
        """Each label's lower and upper probability, from which the exact maximal answers follow."""
        X = self._check_features(X, fitting=False)
        return self.bounds_.on(X)


@estimator_class
class CredalBR(_BoundedLabels):
    """Credal binary relevance: a label stays undecided while its bounds hold 1/2.

    It is cost-blind.

    References
    ----------
    .. [1] S. Destercke. Multilabel predictions with sets of probabilities: the Hamming and ranking
           loss cases. Pattern Recognition, 2015.

    Examples
    --------
    >>> X, Y = [[0]] * 8 + [[1]] * 8, [[1, 0]] * 12 + [[1, 1]] * 4
    >>> CredalBR().fit(X, Y).predict_partial([[0], [1]])
    array([[ 1,  0],
           [ 1, -1]])
    """

    def predict_partial(self, X: Any) -> Ints:
        """(N, L) of 1, 0, and -1 for undecided."""
        return self.predict_bounds(X).partial_vectors()

    def extra_metrics(self, X: Any, y: Any = None) -> dict[str, float]:
        """How the partial vectors compare with the exact maximal sets, if L is small enough."""
        if len(self.classes_) > MOST_FOR_VECTORS:
            return {}
        bounds = self.predict_bounds(X)
        vectors, maximal = bounds.maximal_vectors()
        allowed = [
            ((p == vectors) | (p == UNDECIDED)).all(axis=1) for p in bounds.partial_vectors()
        ]
        return _approximation_scores(np.array(allowed), maximal)


@estimator_class
class CredalRank(_BoundedLabels):
    """Credal label ranking: two labels are ordered only if their bounds do not overlap.

    It is cost-blind.

    References
    ----------
    .. [1] S. Destercke. Multilabel predictions with sets of probabilities: the Hamming and ranking
           loss cases. Pattern Recognition, 2015.

    Examples
    --------
    >>> X, Y = [[0], [1]] * 8, [[1, 0], [0, 1]] * 8
    >>> CredalRank().fit(X, Y).predict_order([[0]]).tolist()
    [[[False, True], [False, False]]]
    """

    def predict_order(self, X: Any) -> Array:
        """(N, L, L) booleans: [n, i, j] says that label i comes before label j."""
        return self.predict_bounds(X).interval_orders()

    def extra_metrics(self, X: Any, y: Any = None) -> dict[str, float]:
        """How the orders compare with the exact maximal rankings, if L is small enough."""
        if len(self.classes_) > MOST_FOR_RANKINGS:
            return {}
        bounds = self.predict_bounds(X)
        rankings, maximal = bounds.maximal_rankings()
        places = rankings.argsort(axis=1)
        after = places[:, :, None] > places[:, None, :]
        allowed = [~after[:, order].any(axis=1) for order in bounds.interval_orders()]
        return _approximation_scores(np.array(allowed), maximal)


def _approximation_scores(allowed: Array, maximal: Array) -> dict[str, float]:
    """Means over the rows: of the allowed answers that are not maximal, and of the reverse."""
    return {
        "looseness": float(np.mean((allowed & ~maximal).sum(axis=1) / allowed.sum(axis=1))),
        "escaped": float(np.mean((maximal & ~allowed).sum(axis=1) / maximal.sum(axis=1))),
    }
