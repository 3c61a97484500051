"""Probabilities from learners that give only scores."""

import warnings
from contextlib import AbstractContextManager
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline

from cscbench.arrays import Array, Estimator, Features, Floats, take_rows
from cscbench.learners.internals import sigmoids
from cscbench.learners.sharing import SharedWork, share_work

FOLDS = 5


def with_probabilities(learner: Estimator) -> Estimator:
    """The learner itself if it has ``predict_proba``, and otherwise a calibrated form of it."""
    if hasattr(learner, "predict_proba"):
        return learner
    if isinstance(learner, Pipeline):  # calibrated whole, it would lose its weights
        *head, (name, last) = learner.steps
        return Pipeline([*head, (name, with_probabilities(last))], memory=learner.memory)
    return Calibrated(learner)


class Calibrated(ClassifierMixin, BaseEstimator):
    """Platt scaling on out-of-fold scores, which also copes with classes of very few rows."""

    def __init__(self, estimator: Estimator, random_state: int | None = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def share_work(self, X: Features) -> AbstractContextManager[SharedWork]:
        return share_work(self.estimator, X)

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        from sklearn.calibration import CalibratedClassifierCV
        from sklearn.model_selection import StratifiedKFold

        # A class of one row is doubled, so that every fold trains on every class.
        _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        rows = np.concatenate([np.arange(len(y)), np.flatnonzero(counts[codes] == 1)])
        n_folds = int(np.clip(counts.max(), 2, FOLDS))
        splitter = StratifiedKFold(n_folds, shuffle=True, random_state=self.random_state)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")
            folds = list(splitter.split(rows, y[rows]))
        calibrated = CalibratedClassifierCV(self.estimator, cv=folds, ensemble=False)
        weights = None if sample_weight is None else sample_weight[rows]
        calibrated.fit(take_rows(X, rows), y[rows], sample_weight=weights)
        self.classes_ = calibrated.classes_
        self.model_, self.slopes_, self.offsets_ = sigmoids(calibrated)
        return self

    def predict_proba(self, X: Features) -> Floats:
        scores = np.reshape(self.model_.decision_function(X), (-1, len(self.slopes_)))
        shares = expit(-(self.slopes_ * scores + self.offsets_))
        if len(self.classes_) == 2:
            return np.hstack([1 - shares, shares])
        shares[~shares.any(axis=1)] = 1
        return shares / shares.sum(axis=1, keepdims=True)

    def predict(self, X: Features) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
