"""One versus all: cost-blind."""

import numpy as np

from cscbench.arrays import Estimator, Features, Ints
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_binary
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


@estimator_class
class OVA(MulticlassMethod):
    """One versus all: tell each class from the others, and predict the most confident.

    It is cost-blind. A tie goes to the first class.

    Attributes
    ----------
    classifiers_ : BinaryClassifiers
        One for each class.

    Examples
    --------
    >>> OVA().fit([[0], [1], [2]], ["a", "b", "c"]).predict([[1.9]]).tolist()
    ['c']
    """

    learner_sees_classes = False

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        labelled, _ = examples.labelled()
        rows = None if labelled is None else np.unique(labelled)
        kept, classes = slice(None) if rows is None else rows, range(examples.n_classes)
        subproblems = (
            Subproblem(("class", k), examples.is_right(k)[kept], rows=rows) for k in classes
        )
        X, count = examples.X, len(classes)
        self.classifiers_ = fit_binary(learner, X, subproblems, examples.seed, count)

    def _choose(self, X: Features) -> Ints:
        return self.classifiers_.margins(X).argmax(axis=1)
