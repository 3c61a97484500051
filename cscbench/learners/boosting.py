"""Histogram gradient boosting, kept as flat trees."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.errors import Unsuitable
from cscbench.learners.borrowed import Borrowed, checked_rows, highest, probabilities_of
from cscbench.learners.internals import boosted_nodes, boosted_start
from cscbench.learners.trees import Tree, Trees, stump


class _Boosting(Borrowed):
    def _keep(self, fitted: Estimator) -> None:
        if fitted.is_categorical_ is not None:
            raise Unsuitable(
                "gbdt takes no categorical_features: categories are already encoded as numbers"
            )
        self.trees_ = boosted_trees(boosted_start(fitted), boosted_nodes(fitted))

    def _scores(self, X: Features) -> Floats:
        X = checked_rows(self, X, may_have_gaps=True)
        scores = self.trees_.predict(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores


class BoostingClassifier(_Boosting, ClassifierMixin):
    original = "sklearn.ensemble:HistGradientBoostingClassifier"

    def _keep(self, fitted: Estimator) -> None:
        super()._keep(fitted)
        self.classes_ = fitted.classes_

    def decision_function(self, X: Features) -> Floats:
        return self._scores(X)

    def predict_proba(self, X: Features) -> Floats:
        return probabilities_of(self._scores(X))

    def predict(self, X: Features) -> Array:
        scores = self._scores(X)
        return highest(self.classes_, scores)


class BoostingRegressor(_Boosting, RegressorMixin):
    original = "sklearn.ensemble:HistGradientBoostingRegressor"

    def predict(self, X: Features) -> Floats:
        is_logarithm = self.settings.get("loss") in ("poisson", "gamma")
        return np.exp(self._scores(X)) if is_logarithm else self._scores(X)


def boosted_trees(start: Floats, rounds: Iterable[Sequence[Array]]) -> Trees:
    """Their sum is the score of each output."""
    trees = [boosted_tree(nodes, k) for each in rounds for k, nodes in enumerate(each)]
    return Trees([stump(start), *trees], len(start), precision=np.float64)


def boosted_tree(nodes: Array, output: int) -> Tree:
    leaves = np.flatnonzero(nodes["is_leaf"])
    children = nodes["left"].astype(int), nodes["right"].astype(int)
    splits = nodes["feature_idx"], nodes["num_threshold"], *children, nodes["missing_go_to_left"]
    return Tree(*splits, leaves, np.full(len(leaves), output), nodes["value"][leaves])
