"""The pool's linear members."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import LinAlgWarning
from sklearn.exceptions import ConvergenceWarning

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.learners.linear import LeastSquares, Logistic
from cscbench.methods.auto.budget import MAX_LINEAR_ROWS
from cscbench.methods.auto.folds import INDEPENDENT, Folds, Parts
from cscbench.methods.auto.member import Member, tempered

FOLDS, KEYWORD_FOLDS = 3, 5
MAX_KEYWORD_TARGETS = 200  # the commonest
C_VALUES = (0.03, 1.0, 30.0, 1000.0)
MIN_GAIN = 0.001  # a share of the loss
_ABSENT = -30.0  # the log probability of a class that a fold never saw


@dataclass(eq=False)
class Linear(Member):
    """Logistic regression if the targets are ``exclusive``, or else ridge regression.

    C rises for as long as the out-of-fold loss falls. New rows get the mean of the folds' models
    or, in time order, a model of all rows.
    """

    seed: int
    exclusive: bool

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        self.width = targets.shape[1]
        parts = folds.parts(targets.argmax(axis=1), FOLDS, np.random.default_rng(self.seed))
        best = self._trial(C_VALUES[0], X, targets, parts)
        for C in C_VALUES[1:]:
            trial = self._trial(C, X, targets, parts)
            if trial.loss >= (1 - MIN_GAIN) * best.loss:
                break
            best = trial
        self.models = (
            [self._fitted(best.C, X, targets, np.arange(len(X)))]
            if folds.in_time_order
            else best.models
        )
        return best.estimates

    def predict(self, X: Floats) -> Floats:
        return np.asarray(sum(self._estimates(one, X) for one in self.models)) / len(self.models)

    def evidence(self, estimates: Floats) -> Floats:
        return tempered(estimates)

    def _trial(self, C: float, X: Floats, targets: Floats, parts: list[Parts]) -> "_Trial":
        estimates, models, loss = np.zeros(targets.shape), [], 0.0
        for fit, held in parts:
            models.append(model := self._fitted(C, X, targets, fit))
            estimates[held] = own = self._estimates(model, X[held])
            if self.exclusive:
                loss -= (own * targets[held])[own > _ABSENT].sum()
            else:
                loss += ((own - targets[held]) ** 2).sum()
        return _Trial(C, loss, models, estimates)

    def _fitted(self, C: float, X: Floats, targets: Floats, rows: Ints) -> Estimator | None:
        """None for rows of one class."""
        if len(rows) > MAX_LINEAR_ROWS:
            rows = np.random.default_rng(self.seed).choice(rows, MAX_LINEAR_ROWS, replace=False)
        X, targets = X[rows], targets[rows]
        if not self.exclusive:
            return LeastSquares(C).fit(X, targets)
        if not np.ptp(y := targets.argmax(axis=1)):
            return None
        with warnings.catch_warnings():
            for kind in (ConvergenceWarning, LinAlgWarning):  # a poor fit only gets a low weight
                warnings.simplefilter("ignore", kind)
            return Logistic(C).fit(X, y)

    def _estimates(self, model: Estimator | None, X: Floats) -> Floats:
        if model is None:
            return np.zeros((len(X), self.width))
        if not self.exclusive:
            return model.predict(X).reshape(len(X), self.width)
        estimates = np.full((len(X), self.width), _ABSENT)
        estimates[:, model.classes_] = np.log(model.predict_proba(X) + 1e-12)
        return estimates


class _Trial(NamedTuple):
    C: float
    loss: float
    models: list[Estimator | None]
    estimates: Floats


class Keywords(Member):
    """For each 0/1 target, a linear SVM whose L1 penalty picks a few telling columns.

    It serves data that is mostly zeros. New rows get the mean of the folds' models or, in time
    order, a model of all rows.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        units = np.maximum(np.abs(X).max(axis=0), 1e-12)
        rows = sparse.csr_array(X / units)
        margins, planes = np.zeros(targets.shape), []
        for fit, held in folds.parts(
            targets.argmax(axis=1), KEYWORD_FOLDS, np.random.default_rng(self.seed)
        ):
            planes.append(plane := self._planes(rows[fit], targets[fit]))
            margins[held] = rows[held] @ plane[:-1] + plane[-1]
        mean = self._planes(rows, targets) if folds.in_time_order else np.mean(planes, axis=0)
        self.slopes, self.intercepts = mean[:-1] / units[:, None], mean[-1]
        return (margins + 1) / 2

    def predict(self, X: Floats) -> Floats:
        return (X @ self.slopes + self.intercepts + 1) / 2

    def _planes(self, rows: Features, targets: Floats) -> Floats:
        planes = np.zeros((rows.shape[1] + 1, targets.shape[1]))
        planes[-1] = -1
        for target in np.argsort(-targets.sum(axis=0), kind="stable")[:MAX_KEYWORD_TARGETS]:
            planes[:, target] = self._plane(rows, targets[:, target])
        return planes

    def _plane(self, rows: Features, marks: Floats) -> Floats:
        """The slopes, and then the intercept."""
        from sklearn.svm import LinearSVC

        if marks.all() or not marks.any():
            return np.append(np.zeros(rows.shape[1]), 1.0 if marks.any() else -1.0)
        model = LinearSVC(penalty="l1", C=0.3, tol=0.01, max_iter=40)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the limit is there to bound time
            model.set_params(random_state=self.seed % 2**32).fit(rows, marks)
        return np.append(model.coef_, model.intercept_)
