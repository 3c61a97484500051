"""Decisions by thresholds on each label's score, which are set on out-of-fold scores.

Given calibrated marginal probabilities, a threshold for each label is the best rule for macro F1,
and one for all labels is the best for micro F1 (Lipton, Elkan and Naryanaswamy 2014).
"""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Floats, take_rows
from cscbench.costs.cheapest import cheapest
from cscbench.costs.criteria import POOLED, STANDARD, Criterion, PricedHamming, as_criterion
from cscbench.errors import InputError
from cscbench.learners.calibration import with_probabilities
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_binary
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples
from cscbench.steps import counted

FOLDS = 5
_TRIED = 0.5 + np.array([0, *(sign * step / 50 for step in range(1, 25) for sign in (-1, 1))])


def best_thresholds(scores: Floats, truth: Array, criterion: Criterion) -> Floats:
    """(L,) thresholds, above which a label is predicted.

    For macro and micro F1 they are the best there are. For any other criterion the scores must be
    probabilities, and all labels share one multiple of 0.02.
    """
    n_labels = scores.shape[1]
    if criterion == POOLED["macro-f1"]:
        return np.array([f1_threshold(*pair) for pair in zip(scores.T, truth.T, strict=True)])
    if criterion == POOLED["micro-f1"]:
        return np.full(n_labels, f1_threshold(scores.ravel(), truth.ravel()))
    costs = [criterion.losses(truth, scores > threshold).mean() for threshold in _TRIED]
    return np.full(n_labels, _TRIED[cheapest(np.array(costs))])


def f1_threshold(scores: Floats, truth: Array) -> float:
    """Midway between the two scores where a cut has the highest F1. Of several, the highest.

    >>> f1_threshold(np.array([0.1, 0.2, 0.4, 0.9]), np.array([0, 0, 1, 1]))
    0.30000000000000004
    """
    known = ~np.isnan(truth)
    values, places = np.unique(scores[known], return_inverse=True)
    from_each = (
        np.bincount(places, counts)[::-1].cumsum() for counts in (1.0 * truth[known], None)
    )
    found, predicted = from_each
    if not len(values) or not found[-1]:
        return np.inf
    lowest = len(values) - 1 - int((2 * found / (predicted + found[-1])).argmax())
    if lowest == 0:
        return -np.inf
    below, above = values[lowest - 1 : lowest + 1]
    return float(min(below / 2 + above / 2, np.nextafter(above, below)))


class Thresholded:
    """For a method whose training does not depend on the criterion, but for its thresholds."""

    criterion: Any
    thresholds_: Mapping[str, Floats]  # by criterion

    def under_criterion(self, criterion: Any) -> Self:
        """A copy of this fitted model that decides under another criterion."""
        as_criterion(criterion)
        other = copy(self)
        other.criterion = criterion
        return other

    def _thresholds(self, criterion: Criterion) -> Floats:
        if criterion.name not in getattr(self, "thresholds_", ()):
            raise InputError(
                f"this model has no thresholds for {criterion.name}. Fit it again with that cost."
            )
        return self.thresholds_[criterion.name]


class FromMarginals(Thresholded, MultilabelMethod):
    """A subclass gives ``_fit_model`` and ``_marginals``. Folds repeat them to set thresholds."""

    def _fit_model(self, learner: Estimator, examples: Examples) -> None:
        raise NotImplementedError

    def _marginals(self, X: Features) -> Floats:
        raise NotImplementedError

    def _needs_thresholds(self, criterion: Criterion) -> bool:
        return criterion.is_pooled

    def predict_proba(self, X: Any) -> Floats:
        """(N, L): each label's probability."""
        return self._marginals(self._check_features(X, fitting=False)).clip(0, 1)

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        learner, criterion = with_probabilities(learner), examples.criterion
        self.thresholds_ = {}
        if self._needs_thresholds(criterion):
            scores = self._out_of_fold(learner, examples)
            self.thresholds_ = {criterion.name: best_thresholds(scores, examples.truth, criterion)}
        self._fit_model(learner, examples)

    def _out_of_fold(self, learner: Estimator, examples: Examples) -> Floats:
        folds = examples.rng("thresholds").permutation(len(examples.Y)) % FOLDS
        scores = 1.0 * examples.Y  # a lone row has no others to learn from
        for fold in counted(np.unique(folds), "fold") if folds.any() else ():
            model, held = copy(self), np.flatnonzero(folds == fold)
            model._fit_model(learner, examples.only(np.flatnonzero(folds != fold)))
            scores[held] = model._marginals(take_rows(examples.X, held))
        return scores


@estimator_class
class ThresholdedBR(FromMarginals):
    """Binary relevance whose thresholds are set for the criterion, on out-of-fold probabilities.

    Macro F1 gets a threshold for each label, and other criteria one for all labels. Under the
    Hamming loss, with or without prices, the thresholds follow from the prices.

    Attributes
    ----------
    thresholds_ : dict
        By the criterion's name, each label's threshold.

    References
    ----------
    .. [1] Z. C. Lipton, C. Elkan and B. Naryanaswamy. Optimal thresholding of classifiers to
           maximize F1 measure. ECML PKDD 2014.

    Examples
    --------
    >>> X, Y = [[0]] * 20 + [[9]] * 20, [[0]] * 20 + [[1], [0], [0], [0]] * 5
    >>> ThresholdedBR(criterion="macro-f1").fit(X, Y).predict([[0], [9]]).tolist()
    [[0], [1]]
    """

    def _fit_model(self, learner: Estimator, examples: Examples) -> None:
        labels, count = examples.by_label(), examples.n_labels
        self.classifiers_ = fit_binary(learner, examples.X, labels, examples.seed, count)

    def _marginals(self, X: Features) -> Floats:
        return self.classifiers_.probabilities(X)

    def _needs_thresholds(self, criterion: Criterion) -> bool:
        return prices_of(criterion) is None

    def _predict(self, X: Features) -> Array:
        criterion, marginals = as_criterion(self.criterion), self._marginals(X)
        prices = prices_of(criterion)
        return prices.decide(marginals) if prices else marginals > self._thresholds(criterion)


def prices_of(criterion: Criterion) -> PricedHamming | None:
    """If the criterion is a sum over the labels."""
    if criterion == STANDARD["hamming"]:
        return PricedHamming(1, 1)
    return criterion if isinstance(criterion, PricedHamming) else None
