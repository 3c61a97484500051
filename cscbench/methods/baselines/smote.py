"""Synthetic minority over-sampling (Chawla et al. 2002), by imbalanced-learn."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from imblearn import over_sampling

from cscbench.arrays import Estimator
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.learners.sharing import share_work
from cscbench.methods.multiclass.examples import Examples
from cscbench.methods.multiclass.plain import Plain


@estimator_class
class SMOTE(Plain):
    """The base learner, after synthetic rows have made every class as large as the largest.

    It is cost-blind. A class of one row is left as it is.

    Parameters
    ----------
    k_neighbors : int
        A new row lies between a row and one of so many neighbours; fewer, in a small class.

    References
    ----------
    .. [1] N. V. Chawla, K. W. Bowyer, L. O. Hall and W. P. Kegelmeyer. SMOTE: synthetic minority
           over-sampling technique. Journal of Artificial Intelligence Research, 2002.

    Examples
    --------
    >>> SMOTE().fit([[k] for k in range(12)], [0] * 10 + [1] * 2).predict([[10]])
    array([1])
    """

    reads_features: ClassVar[bool] = True

    k_neighbors: int = 5

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        most = check_count("k_neighbors", self.k_neighbors)
        examples = examples.untied()
        X, y, counts = examples.X, examples.y, np.bincount(examples.y)
        for label in np.flatnonzero((counts > 1) & (counts < counts.max())):
            sampler = over_sampling.SMOTE(
                sampling_strategy={label: counts.max()},
                k_neighbors=int(min(most, counts[label] - 1)),
                random_state=examples.seed % 2**32,
            )
            X, y = sampler.fit_resample(X, y)
        with share_work(learner, X):
            super()._fit(learner, replace(examples, X=X, y=y, cheapest=None))
