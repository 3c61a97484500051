"""The pool's linear members."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from cscbench.arrays import Features, Floats
from cscbench.methods.auto.folds import INDEPENDENT, Folds
from cscbench.methods.auto.member import REFITS, LeavesOneOut, Member

FOLDS = 5
MAX_KEYWORD_TARGETS = 200  # the commonest


class Ridge(LeavesOneOut):
    """Ridge regression, with the penalty of least out-of-fold error."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def _tune(self, X: Floats, targets: Floats, folds: Folds) -> None:
        from sklearn.linear_model import RidgeCV

        self.penalties = np.logspace(-1, 4, 11)
        if folds.are_related:
            parts = folds.parts(targets.argmax(axis=1), REFITS, np.random.default_rng(self.seed))
            search = RidgeCV(self.penalties, scoring="neg_mean_squared_error", cv=parts)
            self.penalties = np.array([search.fit(X, targets).alpha_])

    def _fit(self, X: Floats, targets: Floats) -> Floats:
        from sklearn.linear_model import RidgeCV

        penalties = self.penalties
        if len(X) == 1:
            self.slopes, self.intercepts = np.zeros((X.shape[1], targets.shape[1])), targets[0]
            return targets.copy()
        # With a scorer, it keeps the leave-one-out estimates in place of their errors.
        model = RidgeCV(penalties, scoring="neg_mean_squared_error", store_cv_results=True)
        model.fit(X, targets)
        self.slopes, self.intercepts = model.coef_.reshape(-1, X.shape[1]).T, model.intercept_
        return model.cv_results_[..., penalties.searchsorted(model.alpha_)].reshape(targets.shape)

    def predict(self, X: Floats) -> Floats:
        return X @ self.slopes + self.intercepts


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
            targets.argmax(axis=1), FOLDS, np.random.default_rng(self.seed)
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
