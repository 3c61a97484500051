"""Histogram gradient boosting, kept as flat trees.

It has scikit-learn's parameters. Three of them may also be "auto":

- ``max_iter``: as many rounds as held-out rows want, or a fixed number if too few can be held out;
- ``max_leaf_nodes``: more leaves for more rows;
- ``l2_regularization``: the mean weight of a row, so that the weights' unit does not matter.
"""

import warnings
from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.utils import check_array

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.errors import Unsuitable
from cscbench.learners.boosting_columns import Columns, Layout
from cscbench.learners.borrowed import Borrowed, checked_rows, highest, probabilities_of
from cscbench.learners.internals import boosted_start
from cscbench.learners.parameters import check_choice, check_count, check_number
from cscbench.learners.trees import Tree, Trees, stump

AUTO = "auto"
ENCODINGS = ("native", "one-hot")
_OWN = ("encoding", "layout")
DEFAULTS = {
    **{"max_iter": AUTO, "max_leaf_nodes": AUTO, "l2_regularization": AUTO},
    **{"learning_rate": 0.08, "min_samples_leaf": 5, "max_features": 0.4},
    **{"validation_fraction": 0.2, "n_iter_no_change": 15},
}
# Rounds times the learning rate: the least, the one without held-out rows, and the most.
_SHORTEST, _USUAL, _LONGEST = 3.2, 9.6, 20
_MOST_ROUNDS = 5000  # for a tiny rate
_FEWEST_HELD, _FEWEST_OF_A_CLASS = 400, 10  # rows


class _Boosting(Borrowed):
    """Two settings are not scikit-learn's. A run encodes the rows as ``encoding`` says, and sets
    ``layout``, which is no parameter for users."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {"encoding": ENCODINGS[0]} | super().get_params()
        return {name: value for name, value in params.items() if name != "layout"}

    def set_params(self, **params: Any) -> Self:
        own = {name: params.pop(name) for name in _OWN if name in params}
        super().set_params(**params)
        self.settings = self.settings | own
        return self

    def unfitted(self) -> Estimator:
        theirs = {name: value for name, value in self.settings.items() if name not in _OWN}
        return resolve_name(self.original)(**theirs)

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        settings, layout = self.get_params(), Layout(*self.settings.get("layout", ()))
        check_choice("encoding", settings["encoding"], ENCODINGS)
        if str(settings["categorical_features"]) not in ("None", "from_dtype"):
            raise Unsuitable("gbdt takes no categorical_features: name them with --nominal")
        X, y = check_array(X, dtype=float, ensure_all_finite="allow-nan"), np.asarray(y)
        weights = None if sample_weight is None else np.asarray(sample_weight, float)

        model = self._sized(len(X), weights).set_params(early_stopping=False)
        model.set_params(max_iter=self._rounds(model, layout, X, y, weights))

        columns = self._columns(model, layout, X, weights)
        model.fit(columns.of(X), y, sample_weight=weights)
        self._keep_trees(model, columns.splits_of(model), X.shape[1])
        return self

    def fit_until_best(self, X: Floats, y: Array, X_held: Floats, y_held: Array) -> int:
        """Fit once on plain numbers, and keep the rounds that serve the held rows best. Returns
        their number."""
        model = self._sized(len(X), None).set_params(early_stopping=True)
        columns = self._columns(model, Layout(), X, None)
        model.fit(columns.of(X), y, X_val=columns.of(X_held), y_val=y_held)
        best = max(1, int(model.validation_score_.argmax()))
        self._keep_trees(model, (columns.splits_of(model)[0][:best], None), X.shape[1])
        return best

    def _sized(self, n_rows: int, weights: Floats | None) -> Estimator:
        model = self.unfitted()
        if model.max_leaf_nodes == AUTO:
            model.set_params(max_leaf_nodes=int(np.clip(np.sqrt(n_rows) / 5, 4, 31)))
        if model.l2_regularization == AUTO:
            model.set_params(l2_regularization=1.0 if weights is None else weights.mean())
        return model

    def _keep_trees(self, model: Estimator, splits: tuple[Any, Any], n_features: int) -> None:
        self.trees_ = boosted_trees(boosted_start(model), *splits)
        self.n_features_in_ = n_features
        if is_classifier(self):
            self.classes_ = model.classes_

    def _columns(
        self, model: Estimator, layout: Layout, X: Floats, weights: Floats | None
    ) -> Columns:
        """It also tells ``model`` which of them are categories."""
        # With weights, scikit-learn sorts a column once for each bin, which can outlast the fit.
        cuts_numbers = weights is not None and self.get_params()["encoding"] == "native"
        columns = Columns(X, layout, check_count("max_bins", model.max_bins, 2), cuts_numbers)
        model.set_params(categorical_features=[*range(len(columns.levels))] or None)
        return columns

    def _rounds(
        self, model: Estimator, layout: Layout, X: Floats, y: Array, weights: Floats | None
    ) -> int:
        settings = self.get_params()
        stops, usual = settings["early_stopping"], settings["max_iter"]
        if stops not in (AUTO, True, False):
            raise Unsuitable(f"early_stopping must be true, false or auto, not {stops!r}")
        rate = check_number("learning_rate", settings["learning_rate"], closed="neither")
        least, auto, most = (
            int(np.clip(round(length / rate), 1, _MOST_ROUNDS))
            for length in (_SHORTEST, _USUAL, _LONGEST)
        )
        if usual == AUTO:
            usual, is_wanted = auto, bool(stops)
        else:
            most, is_wanted = check_count("max_iter", usual), stops != AUTO and stops
        if not is_wanted:
            return usual
        share = check_number("validation_fraction", model.validation_fraction, 0, 1, "neither")
        held = rows_to_stop_by(X, layout, share, y if is_classifier(self) else None, weights)
        if held is None:
            if stops != AUTO:
                warnings.warn("gbdt cannot hold out enough rows to stop early", stacklevel=1)
            return usual

        trial = clone(model).set_params(max_iter=most, early_stopping=True)
        X_kept = X[~held]
        columns = self._columns(trial, layout, X_kept, weights)
        X_kept = columns.of(X_kept)
        given = {"X_val": columns.of(X[held]), "y_val": y[held]}
        if weights is not None:
            given |= {"sample_weight": weights[~held], "sample_weight_val": weights[held]}
        trial.fit(X_kept, y[~held], **given)
        # All rows bear more rounds than some of them.
        best = round(trial.validation_score_.argmax() / (1 - held.mean()))
        return min(max(best, least), most)

    def _scores(self, X: Features) -> Floats:
        X = checked_rows(self, X, may_have_gaps=True)
        scores = self.trees_.predict(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores


class BoostingClassifier(_Boosting, ClassifierMixin):
    original = "sklearn.ensemble:HistGradientBoostingClassifier"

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


def rows_to_stop_by(
    X: Floats, layout: Layout, share: float, classes: Array | None, weights: Floats | None
) -> Array | None:
    """None if there are too few. Without an order there are none, since a held-out row could have
    a relative or a copy among the others."""
    if layout.order is None:
        return None
    held = _last(X[:, layout.order], share)
    return held if _can_judge(held, classes, weights) else None


def _last(order: Floats, share: float) -> Array:
    """The rows that come last, as near to that share as ties allow. It may be none."""
    values, sizes = np.unique(order, return_counts=True)
    later = np.append(sizes[::-1].cumsum()[::-1], 0)
    return order >= np.append(values, np.inf)[np.abs(later - share * len(order)).argmin()]


def _can_judge(held: Array, classes: Array | None, weights: Floats | None) -> bool:
    """Whether both sides have enough rows, also of each class. Unequal weights count as fewer."""
    weights = np.ones(len(held)) if weights is None else weights
    codes = np.zeros(len(held), int) if classes is None else np.unique_inverse(classes)[1]
    for side in (held, ~held):
        sums, squares = (np.bincount(codes, side * weights**power) for power in (1, 2))
        if side.sum() < _FEWEST_HELD or (sums**2 <= _FEWEST_OF_A_CLASS * squares).any():
            return False
    return True


def boosted_trees(
    start: Floats, rounds: Iterable[Sequence[Array]], left_levels: Array | None = None
) -> Trees:
    """Their sum is the score of each output."""
    trees = [boosted_tree(nodes, k) for each in rounds for k, nodes in enumerate(each)]
    return Trees([stump(start), *trees], len(start), None, np.float64, left_levels)


def boosted_tree(nodes: Array, output: int) -> Tree:
    leaves = np.flatnonzero(nodes["is_leaf"])
    children = nodes["left"].astype(int), nodes["right"].astype(int)
    splits = nodes["feature_idx"], nodes["num_threshold"], *children, nodes["missing_go_to_left"]
    return Tree(*splits, leaves, np.full(len(leaves), output), nodes["value"][leaves])
