"""Gaussian naive Bayes, kept as each class's prior, means and variances."""

import numpy as np
from scipy.special import logsumexp
from sklearn.base import ClassifierMixin

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.learners.borrowed import Borrowed, checked_rows, highest


class NaiveBayes(Borrowed, ClassifierMixin):
    original = "sklearn.naive_bayes:GaussianNB"

    def _keep(self, fitted: Estimator) -> None:
        self.classes_, self.priors_ = fitted.classes_, fitted.class_prior_
        self.means_, self.variances_ = fitted.theta_, fitted.var_

    def predict_proba(self, X: Features) -> Floats:
        joint = self._log_joint(X)
        return np.exp(joint - logsumexp(joint, axis=1, keepdims=True))

    def predict(self, X: Features) -> Array:
        joint = self._log_joint(X)
        return highest(self.classes_, joint)

    def _log_joint(self, X: Features) -> Floats:
        X = checked_rows(self, X)
        pairs = zip(self.means_, self.variances_, strict=True)
        squares = np.column_stack(
            [((X - mean) ** 2 / spread).sum(axis=1) for mean, spread in pairs]
        )
        volumes = np.log(2 * np.pi * self.variances_).sum(axis=1)
        return np.log(self.priors_) - (volumes + squares) / 2
