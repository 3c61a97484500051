"""CatBoost (Prokhorenkova and others 2018), with native categories and early stopping."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import validate_data

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.errors import Unsuitable
from cscbench.extras import missing_extra
from cscbench.learners.boosting import rows_to_stop_by
from cscbench.learners.boosting_columns import Layout
from cscbench.learners.borrowed import checked_rows, highest
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count, check_number

_HELD_OUT, _PATIENCE = 0.2, 50
_NEEDED_METADATA = {"params", "class_params"}


@estimator_class
class CatBoost(ClassifierMixin, BaseEstimator):
    """It stops early on the rows that gbdt would hold out, and is then fitted on all.

    Parameters
    ----------
    iterations : int
        The most rounds. All are used if too few rows can be held out.
    learning_rate : float or None
        None leaves it to CatBoost.
    depth : int
        Of each tree.
    layout : tuple
        A run sets it: the columns that are categories, and the one that orders the rows.
    random_state : int or None
        The seed.

    Attributes
    ----------
    saved_ : ndarray
        The bytes of CatBoost's own model file. It is empty if no feature varied.
    """

    iterations: int = 1000
    learning_rate: float | None = None
    depth: int = 6
    layout: tuple[Any, ...] = ()
    random_state: int | None = None

    def fit(self, X: Features, y: Array, sample_weight: Floats | None = None) -> Self:
        X, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        self.classes_, y = np.unique(y, return_inverse=True)
        # CatBoost weighs its penalty against the sum of the weights.
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        weights = weights / weights.mean()
        self.shares_, self.saved_ = np.bincount(y, weights) / len(y), np.zeros(0, np.uint8)
        self.__dict__.pop("_model", None)
        if len(self.classes_) == 1 or not self._varies(X):
            return self

        settings = self._settings()
        held = rows_to_stop_by(X, Layout(*self.layout), _HELD_OUT, y, weights)
        if held is not None and self._varies(X[~held]):
            kept, later = (self._pool(X[rows], y[rows], weights[rows]) for rows in (~held, held))
            trial = _library().CatBoostClassifier(**settings, early_stopping_rounds=_PATIENCE)
            trial.fit(kept, eval_set=later)
            rounds = min(round(trial.tree_count_ / (1 - held.mean())), self.iterations)
            settings |= {"iterations": rounds, "learning_rate": trial.learning_rate_}
        model = _library().CatBoostClassifier(**settings).fit(self._pool(X, y, weights))
        metadata = model.get_metadata()
        for key in set(metadata) - _NEEDED_METADATA:  # such as the time: equal fits stay equal
            del metadata[key]
        with TemporaryDirectory() as folder:
            model.save_model(path := Path(folder) / "model")
            self.saved_ = np.fromfile(path, np.uint8)
        return self

    def predict_proba(self, X: Features) -> Floats:
        X = checked_rows(self, X, may_have_gaps=True)
        if not len(self.saved_):
            return np.tile(self.shares_, (len(X), 1))
        return np.asarray(self._model.predict_proba(self._pool(X), thread_count=1))

    def predict(self, X: Features) -> Array:
        probabilities = self.predict_proba(X)
        return highest(self.classes_, probabilities)

    def _settings(self) -> dict[str, Any]:
        if self.learning_rate is not None:
            check_number("learning_rate", self.learning_rate, 0, 1, "right")
        return {
            "iterations": check_count("iterations", self.iterations),
            "learning_rate": self.learning_rate,
            "depth": check_count("depth", self.depth),
            "random_seed": self.random_state or 0,
            "thread_count": 1,
            "logging_level": "Silent",
            "allow_writing_files": False,
        }

    @cached_property
    def _model(self) -> Estimator:
        return _library().CatBoostClassifier().load_model(blob=self.saved_.tobytes())

    def _frame(self, X: Floats) -> Any:
        """A gap in a category is a level of its own."""
        import pandas as pd

        categories, order = Layout(*self.layout)
        frame = pd.DataFrame(X).drop(columns=[] if order is None else [order]).rename(columns=str)
        return frame.assign(
            **{str(c): np.nan_to_num(X[:, c], nan=-1).astype(int) for c in categories}
        )

    def _varies(self, X: Floats) -> bool:
        return bool((self._frame(X).nunique(dropna=False) > 1).any())

    def _pool(self, X: Floats, y: Array | None = None, weights: Floats | None = None) -> Any:
        categories = [*map(str, Layout(*self.layout).categories)]
        return _library().Pool(self._frame(X), y, categories, weight=weights, thread_count=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def warm_up() -> None:
    _library()


def _library() -> Any:
    if reason := missing_extra("catboost"):
        raise Unsuitable(f"catboost is unavailable: {reason}")
    import catboost

    return catboost
