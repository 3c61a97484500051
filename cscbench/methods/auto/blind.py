"""The cost-blind twins of ``auto``: its own pool, and then the likeliest answer.

Another learner would be a weaker rival, and on some shapes of data a far slower one. These have
the members that ``auto`` has, with a smaller forest, and so take less time.
"""

from typing import Any, ClassVar, Self

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.methods.auto.class_pool import ClassPool
from cscbench.methods.auto.multilabel import LabelPool
from cscbench.methods.auto.pooled import N_TREES, Pooled
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples as LabelExamples

_SHARE_OF_TREES = 0.25


@estimator_class
class BlindAuto(Pooled, MulticlassMethod):
    """The pool of ``Auto``, and then the likeliest class.

    It is cost-blind: costs count only in ``score``.

    Parameters
    ----------
    estimator : None
        It takes no learner.
    n_trees : int
        As for ``Auto``, but it grows a quarter of them.
    time_budget : float or None
        As for ``Auto``.

    Examples
    --------
    >>> X, y = [[0]] * 20 + [[1]] * 20, ["well"] * 35 + ["ill"] * 5
    >>> model = BlindAuto(cost_matrix=[[0, 1], [9, 0]], classes=["well", "ill"]).fit(X, y)
    >>> model.predict([[0], [1]]).tolist()
    ['well', 'well']
    """

    n_trees: int = N_TREES
    time_budget: float | None = None
    share_of_trees: ClassVar = _SHARE_OF_TREES

    def fit(
        self, X: Any, y: Any = None, costs: Any = None, groups: Any = None, times: Any = None
    ) -> Self:
        """The pool is weighed on other ``groups``, or later ``times``, than it has learnt from."""
        return self._fit_with(groups, times, X, y, costs)

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        y = examples.y
        rows, X, recipe = self._prepare(examples.X, y, len(np.unique(y)), examples.seed)
        self.model_ = ClassPool(examples.n_classes, ordered=False)
        self.model_.fit_predict(X, y[rows], np.bincount(y), recipe)

    def _choose(self, X: Features) -> Ints:
        return self.model_.predict(self.scaling_.transform(X)).argmax(axis=1)

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of ``classes_``."""
        X = self._check_features(X, fitting=False)
        return self.model_.predict(self.scaling_.transform(X))[:, self.table_.classes.argsort()]


@estimator_class
class MultilabelBlindAuto(LabelPool, MultilabelMethod):
    """The pool of ``MultilabelAuto``, and then each likely label.

    It is cost-blind, and aims at the Hamming loss.

    Parameters
    ----------
    estimator : None
        It takes no learner.
    n_trees : int
        As for ``Auto``, but it grows a quarter of them.
    time_budget : float or None
        As for ``Auto``.

    Examples
    --------
    >>> X, Y = [[0]] * 30, [[1, 0, 1], [0, 1, 1], [0, 0, 1]] * 10
    >>> MultilabelBlindAuto(criterion="f1").fit(X, Y).predict([[0]])
    array([[0, 0, 1]])
    """

    n_trees: int = N_TREES
    time_budget: float | None = None
    share_of_trees: ClassVar = _SHARE_OF_TREES

    def _fit(self, learner: Estimator, examples: LabelExamples) -> None:
        self._fit_pool(examples)

    def _predict(self, X: Features) -> Array:
        if not len(self.varying_):
            return np.tile(self.always_, (X.shape[0], 1))
        return self._scores(self._logits(X)) > 0.5
