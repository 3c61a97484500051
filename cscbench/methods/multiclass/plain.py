"""The base learner as it is: cost-blind."""

from typing import Any

from sklearn.utils.metaestimators import available_if

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.single import class_probabilities, fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class Plain(MulticlassMethod):
    """The base learner as it is, fitted on the labels.

    It is cost-blind: costs count only in ``score``.

    Attributes
    ----------
    model_ : estimator
        The fitted learner.

    Examples
    --------
    >>> Plain().fit([[0], [1], [2]], ["a", "b", "c"]).predict([[1.9]]).tolist()
    ['c']
    """

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        rows, y = examples.labelled()
        labels = Subproblem(("labels",), y, rows=rows)
        self.model_ = fit_one(learner, examples.X, labels, examples.seed)

    def _choose(self, X: Features) -> Ints:
        return self.model_.predict(X)

    @available_if(lambda self: hasattr(self._given_or_default_learner(), "predict_proba"))
    def predict_proba(self, X: Any) -> Floats:
        """The learner's own, with a column for each of ``classes_``."""
        X, classes = self._check_features(X, fitting=False), self.table_.classes
        return class_probabilities(self.model_, X, len(classes))[:, classes.argsort()]
