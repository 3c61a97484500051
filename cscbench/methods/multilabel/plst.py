"""Principal label space transformation (Tai and Lin 2012), and its conditional form (Chen and Lin
2012). With Z the centred labels, both project Z onto orthonormal directions V.

PLST takes the V that minimises the encoding error ||Z - Z V V'||^2: the top eigenvectors of Z'Z.
CPLST adds ridge's error in predicting the codes, and takes the top eigenvectors of Z'HZ.
"""

from typing import Any, ClassVar

from cscbench.arrays import Estimator, Features, Floats
from cscbench.learners.declaration import estimator_class
from cscbench.methods.multilabel.linear_embedding import (
    Encoding,
    LinearEmbedding,
    hat_factor,
    top_eigenvectors,
)


@estimator_class
class PLST(LinearEmbedding):
    """Principal label space transformation: regress onto the labels' principal components.

    It is cost-blind. With ridge and a code as long as the labels, it is binary relevance.

    Notes
    -----
    Labels are coded as +1 and -1, decoded linearly, and cut at 0.

    References
    ----------
    .. [1] F. Tai and H.-T. Lin. Multilabel classification with principal label space
           transformation. Neural Computation, 2012.

    Examples
    --------
    >>> PLST(n_components=1).fit([[0], [9]], [[1, 1, 0], [0, 0, 1]]).predict([[8]])
    array([[0, 0, 1]])
    """

    def _scatter(self, learner: Estimator, X: Features, centred: Floats) -> Floats:
        return centred.T @ centred

    def _encode(self, learner: Estimator, X: Features, signs: Floats, size: int) -> Encoding:
        mean = signs.mean(axis=0)
        directions = top_eigenvectors(self._scatter(learner, X, signs - mean), size)
        return Encoding((signs - mean) @ directions, directions.T, mean)


@estimator_class
class CPLST(PLST):
    """Conditional ``PLST``: it keeps the directions of the labels that the features can predict.

    It is cost-blind.

    Notes
    -----
    H is the hat matrix of ridge regression with an intercept. It has the learner's penalty if that
    is a ridge, and otherwise 1. CPLST and FaIE hold a dense matrix of rows x min(rows, features),
    so they are skipped when both numbers are above 10,000.

    References
    ----------
    .. [1] Y.-N. Chen and H.-T. Lin. Feature-aware label space dimension reduction for multi-label
           classification. NIPS 2012.

    Examples
    --------
    >>> CPLST().fit([[0], [9]] * 9, [[1, 0], [0, 1]] * 9).predict([[8]])
    array([[0, 1]])
    """

    reads_features: ClassVar[bool] = True

    def _scatter(self, learner: Estimator, X: Features, centred: Floats) -> Floats:
        explained = hat_factor(learner, X).T @ centred
        return explained.T @ explained

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags
