"""Feature-aware implicit label space encoding (Lin, Ding, Hu and Wang 2014).

Choose the orthonormal codes C themselves, to maximise trace(C' (YY' + alpha H) C). The first term
is how well the codes recover the labels, and the second how well ridge predicts the codes. The best
codes are the top eigenvectors, and their decoder is C'Y.
"""

from typing import Any, ClassVar

import numpy as np

from cscbench.arrays import Estimator, Features, Floats
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_number
from cscbench.methods.multilabel.linear_embedding import (
    Encoding,
    LinearEmbedding,
    hat_factor,
    top_eigenvectors,
)


@estimator_class
class FaIE(LinearEmbedding):
    """Feature-aware implicit label space encoding. It is cost-blind.

    Parameters
    ----------
    alpha : float
        A larger one favours codes that are easy to predict.

    References
    ----------
    .. [1] Z. Lin, G. Ding, M. Hu and J. Wang. Multi-label classification via feature-aware implicit
           label space encoding. ICML 2014.

    Examples
    --------
    >>> FaIE(n_components=2).fit([[0], [9]], [[1, 1, 0], [0, 1, 1]]).predict([[8]])
    array([[0, 1, 1]])
    """

    reads_features: ClassVar[bool] = True

    alpha: float = 10.0

    def _encode(self, learner: Estimator, X: Features, signs: Floats, size: int) -> Encoding:
        check_number("alpha", self.alpha)
        # YY' + alpha H is G G', whose eigenvectors follow from those of the small matrix G'G.
        G = np.hstack([signs, np.sqrt(float(self.alpha)) * hat_factor(learner, X)])
        codes = G @ top_eigenvectors(G.T @ G, size)
        scales = np.sqrt(np.square(codes).mean(axis=0))
        real = scales > 1e-6 * scales[0]  # G may have fewer directions than were asked for
        # A mean square of 1, not a sum, keeps the codes clear of an SVR's insensitive zone.
        codes = codes[:, real] / scales[real]
        return Encoding(codes, codes.T @ signs / len(signs), np.zeros(signs.shape[1]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags
