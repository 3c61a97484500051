"""Binary relevance: one yes-or-no classifier per label. It aims at the Hamming loss."""

from cscbench.arrays import Array, Estimator, Features
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_binary
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples


@estimator_class
class BinaryRelevance(MultilabelMethod):
    """Binary relevance: one yes-or-no classifier for each label. It is cost-blind.

    Attributes
    ----------
    classifiers_ : BinaryClassifiers
        One for each label.

    Examples
    --------
    >>> BinaryRelevance().fit([[0], [9]], [[1, 0], [1, 1]]).predict([[1], [8]])
    array([[1, 0],
           [1, 1]])
    """

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        labels, count = examples.by_label(), examples.n_labels
        self.classifiers_ = fit_binary(learner, examples.X, labels, examples.seed, count)

    def _predict(self, X: Features) -> Array:
        return self.classifiers_.predict(X)
