"""Regression onto the points of an embedding, with any regressor."""

from sklearn.utils import get_tags

from cscbench.arrays import Estimator, Features, Floats
from cscbench.learners.fitting import fit_regressors
from cscbench.learners.single import fit_one
from cscbench.learners.subproblem import Subproblem


def fit_points(
    learner: Estimator, X: Features, points: Floats, seed: int, per_coordinate: bool = False
) -> Estimator:
    """A model that predicts (N, M) points: one multi-output fit, or else one per coordinate."""
    if not per_coordinate and points.shape[1] > 1 and get_tags(learner).target_tags.multi_output:
        return fit_one(learner, X, Subproblem(("points",), points), seed)
    coordinates = (Subproblem(("coordinate", m), values) for m, values in enumerate(points.T))
    return fit_regressors(learner, X, coordinates, seed, points.shape[1])
