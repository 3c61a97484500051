"""The learner ``gbdt``, bagged: one model for each fold, stopped by the rows that it leaves out."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cscbench.arrays import Estimator, Floats, Ints
from cscbench.learners.boosting import BoostingClassifier, BoostingRegressor
from cscbench.methods.auto.folds import INDEPENDENT, Folds
from cscbench.methods.auto.member import Member
from cscbench.steps import counted

FOLDS, MOST_ROUNDS = 3, 100
_SETTINGS = {"l2_regularization": 5.0, "max_features": 0.5, "n_iter_no_change": 8}


@dataclass(eq=False)
class Boosting(Member):
    """One model of the classes if the targets are ``exclusive``, or else one of each target."""

    softness: ClassVar[float] = 0.001

    seed: int
    exclusive: bool
    leaves: int

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        rng, estimates = np.random.default_rng(self.seed), np.zeros(targets.shape)
        self.width, problems = targets.shape[1], self._problems(targets)
        self.models: list[list[Estimator]] = []  # by fold, and then by problem
        rounds = np.zeros(len(problems), int)
        for fit, held in counted(folds.parts(targets.argmax(axis=1), FOLDS, rng), "fold"):
            self.models.append(models := [])
            for index, y in enumerate(counted(problems, "model")):
                if self._can_learn(y[fit]):
                    models.append(model := self._learner(MOST_ROUNDS, rng))
                    rounds[index] = max(rounds[index], self._stop(model, X, y, fit, held))
            estimates[held] = self._estimates(models, X[held])
        if folds.in_time_order:  # on all rows, for as many rounds as any period wanted
            pairs = zip(problems, rounds, strict=True)
            self.models = [[self._learner(n or MOST_ROUNDS, rng).fit(X, y) for y, n in pairs]]
        return estimates

    def predict(self, X: Floats) -> Floats:
        return np.asarray(sum(self._estimates(one, X) for one in self.models)) / len(self.models)

    def _problems(self, targets: Floats) -> Floats:
        return targets.argmax(axis=1)[None] if self.exclusive else targets.T

    def _can_learn(self, y: Floats) -> bool:
        return not self.exclusive or bool(np.ptp(y))

    def _learner(self, rounds: int, rng: np.random.Generator) -> Estimator:
        kind = BoostingClassifier if self.exclusive else BoostingRegressor
        sizes = {"max_iter": int(rounds), "max_leaf_nodes": self.leaves}
        return kind(**_SETTINGS, **sizes, random_state=int(rng.integers(2**31)))

    def _stop(self, model: Estimator, X: Floats, y: Floats, fit: Ints, held: Ints) -> int:
        """Fit, and return the rounds that the held rows wanted: 0 if none of them can judge."""
        if self.exclusive:
            held = held[np.isin(y[held], y[fit])]
        if len(held):
            return model.fit_until_best(X[fit], y[fit], X[held], y[held])
        model.fit(X[fit], y[fit])
        return 0

    def _estimates(self, models: list[Estimator], X: Floats) -> Floats:
        if not self.exclusive:
            return np.column_stack([model.predict(X) for model in models])
        if not models:  # its fold had one class
            return np.full((len(X), self.width), 1 / self.width)
        probabilities = np.zeros((len(X), self.width))
        probabilities[:, models[0].classes_] = models[0].predict_proba(X)
        return probabilities
