"""What every method shares, whatever its task: a base learner, a seed and checked features."""

import re
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import validate_data

from cscbench.arrays import Estimator, Features
from cscbench.learners.families import family
from cscbench.learners.parameters import refuse_class_settings
from cscbench.learners.roles import Role, in_role
from cscbench.methods.registry import entry_of

_ODD_NAME = re.compile(r'[][{}<":,]')


class Method(BaseEstimator):
    """What the methods of every task share.

    Parameters
    ----------
    estimator : estimator or None
        The base learner. None means the method's own, which ``cscbench list algos`` names.
    random_state : int, RandomState or None
        Seeds the method, and any learner that has no seed of its own.

    Attributes
    ----------
    n_features_in_ : int
        The number of features in training.
    """

    learner_role: ClassVar[Role] = "classifier"
    # False if the learner is given other targets than the user's classes, such as two groups.
    learner_sees_classes: ClassVar[bool] = True
    takes_frozen: ClassVar[bool] = False
    # True if it computes on the features itself, and so needs plain numbers whatever the learner.
    reads_features: ClassVar[bool] = False

    estimator: Estimator
    random_state: Any

    def _learner(self) -> Estimator:
        """The base learner in the form that this method needs."""
        learner = self._given_or_default_learner()
        if isinstance(learner, FrozenEstimator) and not self.takes_frozen:
            raise ValueError(
                f"{type(self).__name__} must train its learner. ABOD takes a frozen one."
            )
        if self.estimator is not None and not self.learner_sees_classes:
            refuse_class_settings(learner, f"{type(self).__name__} makes up classes of its own")
        return None if learner is None else in_role(learner, self.learner_role)

    def _given_or_default_learner(self) -> Estimator:
        if hasattr(self.estimator, "fit"):
            return self.estimator
        if self.estimator is not None:
            raise ValueError(
                "the first argument is the base learner, such as KernelSVC(); give costs by "
                f"keyword. Got {self.estimator!r}."
            )
        entry = entry_of(type(self))
        name = "svm" if entry is None else entry.learner
        return None if name is None else family(name).make(self.learner_role)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _check_features(self, X: Any, *, fitting: bool) -> Features:
        """Return features as wide as they were when fitting: float64, dense or CSR, or a frame."""
        if not fitting and not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        if fitting and hasattr(X, "iloc") and X.ndim == 2 and X.size and self._takes_frame(X):
            self.frame_columns_ = X.columns.tolist()
        elif fitting:
            self.__dict__.pop("frame_columns_", None)
        if hasattr(self, "frame_columns_"):
            return self._as_frame(
                validate_data(self, X, reset=fitting, skip_check_array=True), fitting
            )
        # Tuning makes thousands of small fits, and the general check would outlast many of them.
        if _is_clean_array(X) and not hasattr(self, "feature_names_in_"):
            if fitting:
                self.n_features_in_ = X.shape[1]
            if self.n_features_in_ == X.shape[1]:
                return X
        accepts = get_tags(self).input_tags
        return validate_data(
            self,
            X,
            reset=fitting,
            dtype=np.float64,
            accept_sparse="csr" if accepts.sparse else False,
            ensure_all_finite="allow-nan" if accepts.allow_nan else True,
        )

    def _takes_frame(self, X: Any) -> bool:
        """Our learners want numbers, and so may a user's own method. Other learners decide."""
        method, learner = (type(one).__module__.partition(".")[0] for one in (self, self.estimator))
        if method != "cscbench" or learner == "cscbench" or self.estimator is None:
            return False
        # LightGBM and XGBoost refuse some names, and have no need of those of plain numbers.
        is_plain = all(dtype.kind in "biuf" for dtype in X.dtypes)
        has_odd_name = any(_ODD_NAME.search(str(name)) for name in X.columns)
        return isinstance(self.estimator, Pipeline) or not (is_plain and has_odd_name)

    def _as_frame(self, X: Any, fitting: bool) -> Features:
        import pandas as pd

        if hasattr(X, "iloc"):
            return X
        return pd.DataFrame(X.toarray() if sparse.issparse(X) else X, columns=self.frame_columns_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        learner = self._given_or_default_learner()
        if learner is None:
            tags.input_tags.sparse = tags.input_tags.allow_nan = True
        else:
            accepts = get_tags(learner).input_tags
            tags.input_tags.sparse = accepts.sparse
            tags.input_tags.allow_nan = accepts.allow_nan and not self.reads_features
        return tags


def _is_clean_array(X: Any) -> bool:
    return (
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size > 0
        and bool(np.isfinite(X).all())
    )
