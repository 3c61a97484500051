"""The only uses of scikit-learn's private parts. It has no public way to these."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Floats


def boosted_start(boosting: Estimator) -> Floats:
    """Each output's score before the first round of histogram gradient boosting."""
    return np.ravel(boosting._baseline_prediction)


def boosted_nodes(boosting: Estimator) -> list[list[Array]]:
    """For each round and each output, the records of a tree's nodes."""
    return [[tree.nodes for tree in trees] for trees in boosting._predictors]


def boosted_level_sets(boosting: Estimator) -> list[list[Array]]:
    """For each round and each output, the 256 bits of the levels that go left at each split."""
    return [[tree.raw_left_cat_bitsets for tree in trees] for trees in boosting._predictors]


def sigmoids(calibrated: Estimator) -> tuple[Estimator, Floats, Floats]:
    """Of a ``CalibratedClassifierCV`` with one model: that model, and each a and b of Platt's."""
    [only] = calibrated.calibrated_classifiers_
    slopes, offsets = np.array([(one.a_, one.b_) for one in only.calibrators]).T
    return only.estimator, slopes, offsets


def boosting_loss(derivatives: Callable[[Floats], tuple[Floats, Floats]], n_classes: int) -> object:
    """A loss for ``HistGradientBoostingClassifier`` that ignores the labels, and starts from 0.

    ``derivatives`` gets the training rows' scores, and gives the first and the second for each.
    Two classes have one column of scores.
    """
    from sklearn._loss.loss import HalfBinomialLoss, HalfMultinomialLoss

    base: Any = HalfBinomialLoss if n_classes == 2 else HalfMultinomialLoss

    class Loss(base):
        def fit_intercept_only(self, **_: Any) -> Floats:
            return np.zeros(1 if n_classes == 2 else n_classes)

        def gradient_hessian(
            self, raw_prediction: Floats, gradient_out: Floats, hessian_out: Floats, **_: Any
        ) -> None:
            for out, values in zip(
                (gradient_out, hessian_out), derivatives(raw_prediction), strict=True
            ):
                out[:] = values.reshape(out.shape)

    return Loss() if n_classes == 2 else Loss(n_classes=n_classes)
