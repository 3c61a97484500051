"""Turn a learner into the form that a method needs: classifier, regressor or one-sided."""

from typing import Literal

from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from cscbench.arrays import Estimator
from cscbench.errors import Unsuitable
from cscbench.learners.libsvm import LibSVR, WideTube

Role = Literal["classifier", "regressor", "one-sided"]


def in_role(learner: Estimator, role: Role) -> Estimator:
    """The learner, or its sibling with the same parameters, for ``role``."""
    if isinstance(learner, Pipeline):
        *head, (step, last) = learner.steps
        return Pipeline([*head, (step, in_role(last, role))], memory=learner.memory)
    name = type(learner).__name__
    if role == "classifier":
        if is_regressor(learner):
            raise Unsuitable(f"this method needs a classifier, and {name} is a regressor")
        return learner
    if role == "one-sided" and hasattr(learner, "as_one_sided"):
        return learner.as_one_sided()
    if hasattr(learner, "as_regressor"):
        learner = learner.as_regressor()
    if role == "regressor":
        if is_classifier(learner):
            raise Unsuitable(f"this method needs a regressor, and {name} is a classifier")
        return learner
    if has_fit_parameter(learner, "sides"):
        return learner
    from sklearn.svm import SVR

    if isinstance(learner, SVR | LibSVR):
        return WideTube(learner)
    raise Unsuitable(
        f"{name} has no one-sided form; use the learner svm, or the method regression instead"
    )
