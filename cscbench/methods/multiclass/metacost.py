"""MetaCost (Domingos 1999).

1. Train models on bootstrap samples, and average them into q(x, y) ~ P(y | x).
2. Relabel each training example with its Bayes decision under q.
3. Train the final model on the new labels.
"""

import numpy as np

from cscbench.arrays import Estimator, Features, Ints
from cscbench.costs.decision_step import bayes_decision
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.learners.single import class_probabilities, fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples
from cscbench.steps import counted


@estimator_class
class MetaCost(MulticlassMethod):
    """MetaCost: relabel each example with its Bayes decision, and train on the new labels.

    Costs must be class-dependent.

    Parameters
    ----------
    n_models : int
        The bootstrap models. All judge every example: by their probabilities, or else by a vote.

    Attributes
    ----------
    model_ : estimator
        The fitted learner.
    relabelled_ : ndarray of shape (N,)
        The new labels, as positions in ``actions_``.

    Notes
    -----
    Every bootstrap model judges every example: by its probabilities, or else by a vote.

    References
    ----------
    .. [1] P. Domingos. MetaCost: a general method for making classifiers cost-sensitive. KDD 1999.

    Examples
    --------
    >>> MetaCost(cost_matrix=[[0, 1], [9, 0]]).fit([[0]] * 4, [0, 0, 0, 1]).relabelled_
    array([1, 1, 1, 1])
    """

    n_models: int = 50

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        n_models = check_count("n_models", self.n_models)
        matrix, weights = examples.as_class_dependent()
        X, y, seed = examples.X, examples.y, examples.seed
        rng = np.random.default_rng(seed)

        probabilities = np.zeros((len(y), examples.n_classes))
        for index in counted(range(n_models), "sample"):
            rows = rng.integers(len(y), size=len(y))
            sample = Subproblem(("bootstrap", index), y[rows], weights[rows], rows)
            probabilities += class_probabilities(
                fit_one(learner, X, sample, seed), X, examples.n_classes
            )
        self.relabelled_ = bayes_decision(probabilities / n_models, matrix)
        self.model_ = fit_one(learner, X, Subproblem(("final",), self.relabelled_, weights), seed)

    def _choose(self, X: Features) -> Ints:
        return self.model_.predict(X)
