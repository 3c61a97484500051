"""Cost-sensitive reference pair encoding (Yang, Huang, Chang and Lin 2018).

One versus one over all 2^L label vectors, with only a random sample of the pairs. Each pair is a
bit of a code: 1 if the second vector is the cheaper prediction, 0 if the first is, and 1/2 on a
tie. Learn each bit with the gap in cost as the weight, and decode to the training label vector
whose code is nearest.
"""

import numpy as np

from cscbench.arrays import Array, Estimator, Features
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_binary
from cscbench.learners.parameters import check_count
from cscbench.methods.multiclass.round_robin import game
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples, LabelSets, savings


@estimator_class
class CSRPE(MultilabelMethod):
    """Cost-sensitive reference pair encoding: one versus one on random pairs of label vectors.

    Parameters
    ----------
    n_bits : int
        The number of pairs, and so of classifiers. The paper has 3,000.

    Attributes
    ----------
    vectors_ : ndarray of shape (M, L)
        The label vectors that can be predicted.

    Notes
    -----
    The two vectors of a bit are drawn uniformly. The paper has 3,000 bits. The default is a tenth
    of that, since tuning fits each bit's tree 26 times.

    References
    ----------
    .. [1] Y.-Y. Yang, K.-H. Huang, C.-W. Chang and H.-T. Lin. Cost-sensitive reference pair
           encoding for multi-label learning. PAKDD 2018.

    Examples
    --------
    >>> CSRPE(criterion="f1", n_bits=20).fit([[0], [9]], [[1, 0], [1, 1]]).predict([[8]])
    array([[1, 1]])
    """

    learner_sees_classes = False

    n_bits: int = 300

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.vectors_, _, of_row = LabelSets.of(examples.Y)
        self.pairs_ = _reference_pairs(check_count("n_bits", self.n_bits), examples)
        first, second = (examples.criterion.pairwise(self.vectors_, side).T for side in self.pairs_)
        pairs = list(zip(first, second, strict=True))
        self.codes_ = np.transpose([(1 + np.sign(savings(a, b))) / 2 for a, b in pairs])
        bits = (game(("bit", n), savings(a[of_row], b[of_row])) for n, (a, b) in enumerate(pairs))
        self.classifiers_ = fit_binary(learner, examples.X, bits, examples.seed, len(pairs))

    def _predict(self, X: Features) -> Array:
        bits = self.classifiers_.predict(X).astype(float)
        distances = bits @ (1 - self.codes_).T + (1 - bits) @ self.codes_.T
        return self.vectors_[distances.argmin(axis=1)]


def _reference_pairs(n_bits: int, examples: Examples) -> Array:
    """(2, n_bits, L): pairs of different label vectors, uniform over all 2^L."""
    rng = examples.rng("pairs")
    pairs = rng.random((2, n_bits, examples.n_labels)) < 0.5
    while (same := (pairs[0] == pairs[1]).all(axis=1)).any():
        pairs[1, same] = rng.random((same.sum(), examples.n_labels)) < 0.5
    return pairs
