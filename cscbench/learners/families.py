"""The learners that have names. A name is a family: a classifier, its regressor, and one grid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from cscbench.arrays import Estimator
from cscbench.errors import Unsuitable, unknown_name
from cscbench.extras import missing_extra
from cscbench.learners import boosting, catboost, svm, trees
from cscbench.learners.binned_bayes import BinnedBayes
from cscbench.learners.forest import (
    ForestClassifier,
    ForestRegressor,
    TreeClassifier,
    TreeRegressor,
)
from cscbench.learners.libsvm import LibSVC, LibSVR
from cscbench.learners.linear import LeastSquares, Logistic, RidgeClassifier, RidgeRegressor
from cscbench.learners.naive_bayes import NaiveBayes
from cscbench.learners.neighbours import Neighbours
from cscbench.learners.nystroem import NystroemClassifier, NystroemRegressor
from cscbench.learners.roles import Role, in_role

# The features that a learner takes: dense numbers with no gaps; those, but sparse indicators for a
# category with many levels; or categories and missing values as they are.
Form = Literal["numbers", "indicators", "native"]


@dataclass(frozen=True)
class Ladder:
    """A parameter whose grid gives ever more flexible models, so that a search can walk up it."""

    parameter: str
    before: tuple[Any, ...]  # how the grid goes on at either end, in its own order
    after: tuple[Any, ...]
    rough: Mapping[str, Any] = field(default_factory=dict)  # precise enough to compare fits by


@dataclass(frozen=True)
class Family:
    name: str
    description: str
    classifier: Callable[[], Estimator]
    regressor: Callable[[], Estimator] | None
    grid: Mapping[str, tuple[Any, ...]]  # simplest model first: the first of tied values wins
    warm_up: Callable[[], None] | None = None  # one-off work to keep out of recorded times
    revision: int | str = 1  # raise it when a change can alter a score
    form: Form = "numbers"
    ladder: Ladder | None = None  # without one, every search is the full one
    stand_in: str | None = None  # the family that may replace it on many rows, unless it is named
    extra: str | None = None  # the optional part of the package that it needs

    @property
    def unavailable(self) -> str | None:
        """Why it cannot run in this installation, if it cannot."""
        return missing_extra(self.extra) if self.extra else None

    def make(self, role: Role) -> Estimator:
        """A new learner for ``role``. Raises ``Unsuitable`` if the family has none."""
        if role == "classifier":
            return self.classifier()
        if self.regressor is None:
            raise Unsuitable(f"this method needs a regressor, and {self.name} has none")
        try:
            learner = self.regressor()
            in_role(learner, role)
        except Unsuitable:
            raise Unsuitable(
                f"{self.name} has no one-sided regressor; use --learner svm, or --algo regression"
            ) from None
        return learner


_SVM_GRID = {"C": tuple(2.0**power for power in range(-7, 14, 2))}
_SVM_LADDER = Ladder("C", (2.0**-11, 2.0**-9), (2.0**15, 2.0**17), {"tol": 0.05})
_TENFOLD = Ladder("C", (1e-4, 1e-3), (1e3, 1e4, 1e5))

FAMILIES = {
    family.name: family
    for family in [
        Family(
            "svm",
            "kernel SVM (perceptron kernel) on cscbench's own solver",
            svm.KernelSVC,
            svm.KernelSVR,
            _SVM_GRID,
            warm_up=svm.warm_up,
            form="indicators",
            ladder=_SVM_LADDER,
            stand_in="nystroem",
        ),
        Family(
            "libsvm",
            "the same SVM on scikit-learn's LIBSVM",
            LibSVC,
            LibSVR,
            _SVM_GRID,
            form="indicators",
            ladder=_SVM_LADDER,
        ),
        Family(
            "nystroem",
            "the same kernel on 512 landmark rows, for large data",
            NystroemClassifier,
            NystroemRegressor,
            {"C": (0.01, 0.1, 1.0, 10.0, 100.0)},
            ladder=_TENFOLD,
        ),
        Family(
            "logistic",
            "logistic regression on standardised columns; ridge as a regressor",
            Logistic,
            LeastSquares,
            {"C": (0.01, 0.1, 1.0, 10.0, 100.0)},
            revision=2,
            form="indicators",
            ladder=_TENFOLD,
        ),
        Family(
            "ridge",
            "ridge regression",
            RidgeClassifier,
            RidgeRegressor,
            {"alpha": (100.0, 10.0, 1.0, 0.1, 0.01)},
            form="indicators",
            ladder=Ladder("alpha", (1e4, 1e3), (1e-3, 1e-4, 1e-5)),
        ),
        Family(
            "naive-bayes",
            "Gaussian naive Bayes",
            NaiveBayes,
            None,
            {"var_smoothing": (1e-1, 1e-3, 1e-9)},
        ),
        # These two have one value, so that a credal method widens exactly its twin's model.
        Family(
            "binned-bayes",
            "naive Bayes on bins of equal frequency",
            BinnedBayes,
            None,
            {"n_bins": (6,)},
        ),
        Family(
            "neighbours",
            "a vote of the nearest rows",
            Neighbours,
            None,
            {"n_neighbors": (None,)},
            form="indicators",
        ),
        Family(
            "cart",
            "one decision tree",
            TreeClassifier,
            TreeRegressor,
            {"min_samples_leaf": (100, 30, 10, 3, 1)},  # dse makes up to K - 1 rows of each
            warm_up=trees.warm_up,
        ),
        Family(
            "forest",
            "random forest of 100 trees",
            ForestClassifier,
            partial(ForestRegressor, max_features="sqrt"),
            {"max_depth": (5, 12, None)},
            warm_up=trees.warm_up,
            revision=2,
        ),
        Family(
            "gbdt",
            "histogram gradient boosting, with native categories and early stopping",
            partial(boosting.BoostingClassifier, **boosting.DEFAULTS),
            partial(boosting.BoostingRegressor, **boosting.DEFAULTS),
            {},
            warm_up=trees.warm_up,
            revision=2,
            form="native",
        ),
        Family(
            "catboost",
            "CatBoost, with native categories and early stopping",
            catboost.CatBoost,
            None,
            {},
            warm_up=catboost.warm_up,
            form="native",
            extra="catboost",
        ),
    ]
}


def family(name: str) -> Family:
    if name not in FAMILIES:
        raise unknown_name("learner", name, FAMILIES)
    return FAMILIES[name]
