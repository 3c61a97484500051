"""Give any estimator the face of our methods, so that the runner needs no second path."""

from copy import deepcopy
from inspect import Parameter, signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags

from cscbench.arrays import Array, Estimator
from cscbench.costs.arguments import costs_of, positions
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment.plugins.learners import quiet_settings
from cscbench.experiment.plugins.methods import task_of
from cscbench.learners.parameters import all_parameters, seeded
from cscbench.methods.base import Method

_SET_BY_THE_RUNNER = {
    "multiclass": ("estimator", "cost_matrix", "classes", "actions", "random_state"),
    "multilabel": ("estimator", "criterion", "random_state"),
}


def build(cls: Any, params: dict[str, Any]) -> Estimator:
    """An unfitted method. A class that lacks some of our usual parameters is told the others."""
    usual, accepted = _SET_BY_THE_RUNNER[task_of(cls)], signature(cls).parameters
    params = quiet_settings(cls) | params
    if not issubclass(cls, Method) and params.get("estimator") is not None:  # ours seed theirs
        seeded(params["estimator"], params.get("random_state"))
    model = _constructed(cls, {n: v for n, v in params.items() if n in accepted or n not in usual})
    if isinstance(model, Method) and all(name in accepted for name in usual):
        return model
    costs = {name: params.get(name) for name in ("cost_matrix", "classes", "actions")}
    return Adapter(model, **costs)


def _constructed(cls: Any, params: dict[str, Any]) -> Estimator:
    try:
        model = cls(**params)
        if isinstance(model, BaseEstimator):
            model.get_params()
    except Unsuitable:
        raise
    except Exception as error:
        raise InputError(
            f"making {cls.__name__} raised {type(error).__name__}: {error}. Check its parameters. "
            "Its constructor should only store each under its own name: the costs may be None."
        ) from None
    return model


class Adapter(BaseEstimator):
    """If ``model`` takes ``fit(costs=)`` and no matrix, it gets the matrix's rows.

    If it is not told the classes, it learns and answers in the numbers of the costs' columns.
    """

    def __init__(
        self, model: Any, cost_matrix: Any = None, classes: Any = None, actions: Any = None
    ) -> None:
        self.model = model
        self.cost_matrix = cost_matrix
        self.classes = classes
        self.actions = actions

    @property
    def estimator(self) -> Estimator:
        return getattr(self.model, "estimator", None)

    def fit(self, X: Any, y: Array, costs: Any = None) -> Self:
        wanted = signature(self.model.fit).parameters.get("costs")
        if y.ndim == 1:
            table = costs_of(self.cost_matrix, self.classes, self.actions, np.unique(y))
            self.actions_ = table.actions
            rows, has_matrix = positions(y, table.classes), self._takes("cost_matrix")
            if wanted and costs is None and (not has_matrix or wanted.default is Parameter.empty):
                costs = table.per_example(rows)
            y = y if self._takes("classes") else rows
        self.model_ = deepcopy(self.model)
        self.model_.fit(X, y, **({"costs": costs} if wanted and costs is not None else {}))
        return self

    def predict(self, X: Any) -> Array:
        answers = np.asarray(self.model_.predict(X))
        if "actions_" in self.__dict__ and answers.shape[1:] == (1,):  # as CatBoost answers
            answers = answers.ravel()
        actions = self.__dict__.get("actions_", np.arange(2))
        allowed = actions if self._takes("classes") else np.arange(len(actions))
        if (strange := ~np.isin(answers, allowed)).any():
            raise ValueError(
                f"predict returned {answers[strange].tolist()[0]!r}, which is not among "
                f"{allowed.tolist()}"
            )
        answers = answers.astype(allowed.dtype)
        return answers if allowed is actions else actions[answers]

    def _takes(self, parameter: str) -> bool:
        return parameter in signature(type(self.model)).parameters

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Those of the model, which are the ones that users may set."""
        if hasattr(self.model, "get_params"):
            return all_parameters(self.model) if deep else self.model.get_params(deep)
        parameters = signature(type(self.model)).parameters.values()
        own = {p.name: p.default for p in parameters if p.default is not p.empty}
        learner = self.estimator.get_params() if deep and self.estimator is not None else {}
        return own | {f"estimator__{name}": value for name, value in learner.items()}

    def __getattr__(self, name: str) -> Any:
        """What else the fitted model offers, such as ``predict_set``."""
        if name.startswith("_") or "model_" not in self.__dict__:
            raise AttributeError(name)
        return getattr(self.model_, name)

    def __sklearn_tags__(self) -> Any:
        is_tagged = isinstance(self.model, BaseEstimator)
        return get_tags(self.model) if is_tagged else super().__sklearn_tags__()
