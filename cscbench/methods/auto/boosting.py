"""Gradient boosting on each fold, stopped by the rows that the fold leaves out."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import softmax

from cscbench.arrays import Floats, Ints
from cscbench.learners.boosting import boosted_tree
from cscbench.learners.internals import boosted_nodes, boosted_start
from cscbench.learners.trees import Trees, stump
from cscbench.methods.auto.folds import INDEPENDENT, Folds
from cscbench.methods.auto.member import Member
from cscbench.steps import counted

FOLDS, MOST_ROUNDS = 3, 100
_SETTINGS = {"l2_regularization": 5.0, "max_features": 0.5, "n_iter_no_change": 8}
_ABSENT = -30.0  # the score of a class that a fold never saw


@dataclass(eq=False)
class Boosting(Member):
    """One model of the classes if the targets are ``exclusive``, or else one of each target."""

    softness: ClassVar[float] = 0.001

    seed: int
    exclusive: bool
    leaves: int

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        rng, estimates = np.random.default_rng(self.seed), np.zeros(targets.shape)
        self.models: list[tuple[Floats, Trees]] = []  # the scores to start from, and the trees
        self._rounds: dict[int, int] = {}
        for fit, held in counted(folds.parts(targets.argmax(axis=1), FOLDS, rng), "fold"):
            self.models.append(self._fit(X, targets, fit, held, rng))
            estimates[held] = self._estimates(self.models[-1], X[held])
        if folds.in_time_order:  # on all rows, for as many rounds as any period wanted
            self.models = [self._fit(X, targets, np.arange(len(X)), np.arange(0), rng)]
        del self._rounds
        return estimates

    def predict(self, X: Floats) -> Floats:
        return np.asarray(sum(self._estimates(one, X) for one in self.models)) / len(self.models)

    def _estimates(self, model: tuple[Floats, Trees], X: Floats) -> Floats:
        scores = model[0] + model[1].predict(X)
        return softmax(scores, axis=1) if self.exclusive else scores

    def _fit(
        self, X: Floats, targets: Floats, fit: Ints, held: Ints, rng: np.random.Generator
    ) -> tuple[Floats, Trees]:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        width = targets.shape[1]
        starts, trees = np.zeros(width), [stump(np.zeros(1))]  # for a fold with only one class
        if self.exclusive:
            y = targets.argmax(axis=1)
            seen = np.unique(y[fit])
            starts[np.setdiff1d(range(width), seen)] = _ABSENT
            held = held[np.isin(y[held], seen)]
            # Of two classes, scikit-learn scores only the second.
            problems = [(y, seen if len(seen) > 2 else seen[1:])] * (len(seen) > 1)
        else:
            problems = [(targets[:, k], np.array([k])) for k in range(width)]
        for index, (y, outputs) in enumerate(counted(problems, "model")):
            kind = (
                HistGradientBoostingClassifier if self.exclusive else HistGradientBoostingRegressor
            )
            model = kind(
                max_iter=MOST_ROUNDS if len(held) else self._rounds.get(index, MOST_ROUNDS),
                max_leaf_nodes=self.leaves,
                early_stopping=len(held) > 0,
                random_state=int(rng.integers(2**31)),
                **_SETTINGS,
            )
            model.fit(X[fit], y[fit], **({"X_val": X[held], "y_val": y[held]} if len(held) else {}))
            rounds = max(1, model.validation_score_.argmax()) if len(held) else model.n_iter_
            self._rounds[index] = max(rounds, self._rounds.get(index, 1))
            starts[outputs] = boosted_start(model)
            for each in boosted_nodes(model)[:rounds]:
                trees += map(boosted_tree, each, outputs)
        return starts, Trees(trees, width)
