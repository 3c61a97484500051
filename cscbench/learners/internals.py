"""The only reads of scikit-learn's private attributes. It has no public way to these numbers."""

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
