"""Ordered classes by K - 1 questions "is y <= k?", in the order of ``classes``.

Precise answers give a distribution (Frank and Hall 2001), and bounds give a p-box (Destercke and
Yang 2014).
"""

from typing import Any, Self

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.costs.arguments import TOLERANCE, positions
from cscbench.errors import Unsuitable
from cscbench.learners.calibration import with_probabilities
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_binary
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.credal.base import CredalMethod
from cscbench.methods.credal.sets import CredalSet, PBox
from cscbench.methods.credal.sets.pbox import monotone
from cscbench.methods.credal.widening import WidensBinaryModels
from cscbench.methods.multiclass.abod import ABOD
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class OrdinalBayes(ABOD):
    """The Bayes decision for ordered classes, from estimates of P(y <= k).

    The order is that of ``classes``. Estimates that cross are sorted.

    References
    ----------
    .. [1] E. Frank and M. Hall. A simple approach to ordinal classification. ECML 2001.

    Examples
    --------
    >>> OrdinalBayes().fit([[0], [1], [2]] * 3, [1, 2, 3] * 3).predict([[1]]).tolist()
    [2]
    """

    learner_sees_classes = False

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        learner, questions = with_probabilities(learner), self._questions(examples)
        self.classifiers_ = fit_binary(learner, examples.X, questions, examples.seed)

    def _questions(self, examples: Examples) -> list[Subproblem]:
        if examples.n_classes < 2:
            raise Unsuitable("this method needs an order, and there is only one class")
        self.matrix_, weights = examples.as_class_dependent()
        self.model_classes_ = examples.table.classes
        self.caveat_ = doubt_about_order(self.matrix_)
        ranks = range(examples.n_classes - 1)
        return [Subproblem(("at most", k), examples.y <= k, weights) for k in ranks]

    def _probabilities(self, X: Features, classes: Array) -> Floats:
        cumulative = np.sort(self.classifiers_.probabilities(X), axis=1)
        return np.diff(cumulative, prepend=0, append=1)[:, positions(classes, self.model_classes_)]

    def set_params(self, **params: Any) -> Self:
        """New costs take effect at once. For another order of classes, it must be fitted again."""
        super().set_params(**params)
        fitted = hasattr(self, "n_features_in_")
        if fitted and not np.array_equal(self.table_.classes, self.model_classes_):
            del self.n_features_in_
        return self


@estimator_class
class CredalOrdinal(WidensBinaryModels, CredalMethod, OrdinalBayes):
    """Cautious ordinal classification, from bounds on P(y <= k).

    By default, ``predict_set`` gives the classes from the lower median to the upper.

    Notes
    -----
    Bounds on P(y <= k) that fall as k grows are repaired by widening only. The medians ignore the
    costs and hold no extra action, so ``predict`` can lie outside the set.

    References
    ----------
    .. [1] S. Destercke and G. Yang. Cautious ordinal classification by binary decomposition. ECML
           PKDD 2014.

    Examples
    --------
    >>> model = CredalOrdinal().fit([[0], [1], [2]] * 9 + [[3]], [1, 2, 3] * 9 + [3])
    >>> model.predict_set([[1], [3]]).tolist()
    [[False, True, False], [True, True, True]]
    """

    rule: str = "median"

    def _fit_sets(self, learner: Estimator, examples: Examples) -> None:
        questions = self._questions(examples)
        self.bounds_ = self._fit_bounds(learner, examples.X, questions, examples.seed)

    def _credal_set(self, X: Features) -> CredalSet:
        bounds, certain = self.bounds_.on(X), np.ones((X.shape[0], 1))
        lower, upper = np.hstack([bounds.lower, certain]), np.hstack([bounds.upper, certain])
        return PBox(*monotone(lower, upper))


def doubt_about_order(matrix: Floats) -> str | None:
    """A warning if some mistake is cheaper than a nearer one: the classes may be out of order."""
    steps = np.diff(matrix[:, : len(matrix)])
    away_from_truth = np.triu(steps) - np.tril(steps, k=-1)
    if (away_from_truth >= -TOLERANCE * np.abs(matrix).max()).all():
        return None
    return (
        "this method takes the classes as ordered, but the costs do not grow with distance in "
        "that order; if it is the wrong one, give the right one in --classes"
    )
