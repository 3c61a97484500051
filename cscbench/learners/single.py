"""Fit one copy of a scikit-learn learner on one subproblem, whatever its quirks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from cscbench.arrays import Array, Estimator, Features, Floats, Ints, take_rows
from cscbench.hashing import derive_seed
from cscbench.learners.parameters import keep_weights_of, seeded
from cscbench.learners.subproblem import Subproblem
from cscbench.steps import counted

# How many samples stand in for weights when a learner takes none.
SAMPLES_FOR_WEIGHTS = 10
# Learners such as nearest neighbours fail on a handful of rows.
SMALLEST_SAMPLE = 20


def fit_one(learner: Estimator, X: Features, subproblem: Subproblem, seed: int) -> Estimator:
    """Fit a clone of ``learner``. The result predicts like any scikit-learn model."""
    subproblem = cleaned(subproblem)
    return trivial_solution(subproblem) or fit_cleaned(learner, X, subproblem, seed)


def fit_by_sampling(
    learner: Estimator, X: Features, subproblem: Subproblem, seed: int, n_samples: int
) -> Estimator:
    """Average unweighted fits on cost-proportionate rejection samples (Zadrozny et al. 2003)."""
    subproblem = cleaned(subproblem)
    if constant := trivial_solution(subproblem):
        return constant
    rows, weights = _rows_and_weights(subproblem)
    rng = np.random.default_rng(derive_seed(seed, subproblem.id))
    members = []
    for index in counted(range(n_samples), "sample"):
        kept = rejection_sample(weights, rng)
        sample = Subproblem((*subproblem.id, index), subproblem.targets[kept], rows=rows[kept])
        members.append(fit_one(learner, X, sample, seed))
    if is_classifier(learner):
        return Vote(members, np.unique(subproblem.targets))
    return Average(members)


def rejection_sample(weights: Floats, rng: np.random.Generator) -> Ints:
    """Keep each position with probability weight / largest weight; pass again if too few stay."""
    kept = np.empty(0, dtype=np.intp)
    while len(kept) < min(SMALLEST_SAMPLE, len(weights)):
        accepted = rng.random(len(weights)) < weights / weights.max()
        kept = np.concatenate([kept, np.flatnonzero(accepted)])
    return kept


def cleaned(subproblem: Subproblem) -> Subproblem:
    """Set rows and weights, and drop zero-weight rows: they silently corrupt some learners."""
    rows, weights = _rows_and_weights(subproblem)
    targets, sides = subproblem.targets, subproblem.sides
    kept = weights.nonzero()[0]
    if len(kept) < len(weights):
        targets, weights, rows = targets[kept], weights[kept], rows[kept]
        sides = None if sides is None else sides[kept]
    return Subproblem(subproblem.id, targets, weights, rows, sides)


def trivial_solution(subproblem: Subproblem) -> "Fixed | None":
    """The answer to a cleaned subproblem that leaves nothing to learn."""
    targets, sides = subproblem.targets, subproblem.sides
    if len(targets) == 0:
        return Fixed(np.zeros(targets.shape[1:], dtype=targets.dtype))
    if not np.count_nonzero(targets != targets[0]):
        return Fixed(targets[0])
    if sides is not None and not np.count_nonzero(sides != sides[0]):
        # Any constant far enough to the free side has no loss: take the nearest.
        return Fixed(targets.min() if sides[0] > 0 else targets.max())
    return None


def fit_cleaned(learner: Estimator, X: Features, subproblem: Subproblem, seed: int) -> Estimator:
    rows, weights = _rows_and_weights(subproblem)
    arguments = {} if subproblem.sides is None else {"sides": subproblem.sides}
    if _takes_weights(learner):
        if (weights != 1).any():
            arguments["sample_weight"] = weights  # type: ignore[assignment]
    elif (weights != weights[0]).any():
        return fit_by_sampling(learner, X, subproblem, seed, SAMPLES_FOR_WEIGHTS)

    model = seeded(clone(learner), derive_seed(seed, subproblem.id))
    if hasattr(model, "fit_subproblem"):
        return model.fit_subproblem(X, subproblem)
    features, targets = take_rows(X, rows), subproblem.targets
    if targets.dtype.kind not in "iu" or targets.ndim > 1 or not is_classifier(model):
        return _fitted(model, features, targets, arguments)
    classes, numbers = np.unique(targets, return_inverse=True)
    if not _is_third_party(model):
        keep_weights_of(model, classes, classes)
        return _fitted(model, features, targets, arguments)
    keep_weights_of(model, classes, np.arange(len(classes)))
    return Renumbered(_fitted(model, features, numbers, arguments), classes)


def _fitted(
    model: Estimator, features: Features, targets: Array, arguments: dict[str, Any]
) -> Estimator:
    last_step = model
    if arguments and isinstance(model, Pipeline):
        # By hand, since how a pipeline forwards arguments depends on a global setting.
        if len(model) > 1:
            head = model[:-1]
            features = head.fit_transform(features, targets)
            model.steps[:-1] = head.steps
        last_step = model[-1]
    last_step.fit(features, targets, **arguments)
    return model


def class_probabilities(model: Estimator, X: Features, n_classes: int) -> Floats:
    """One column per class code, also for classes that the model never saw."""
    probabilities = np.zeros((X.shape[0], n_classes))
    if hasattr(model, "predict_proba"):
        probabilities[:, model.classes_.astype(np.intp)] = model.predict_proba(X)
    else:
        probabilities[np.arange(X.shape[0]), model.predict(X).astype(np.intp)] = 1
    return probabilities


@dataclass
class Fixed:
    """A model that gives every example the same answer."""

    value: Array

    def predict(self, X: Features) -> Array:
        return np.full((X.shape[0], *np.shape(self.value)), self.value)


@dataclass
class Renumbered:
    """A classifier that learnt its classes as 0, 1, 2 and so on: XGBoost allows no gap in them."""

    model: Estimator
    classes_: Array

    def predict(self, X: Features) -> Array:
        numbers = np.ravel(self.model.predict(X))  # CatBoost answers with a column
        return self.classes_[numbers.astype(np.intp)]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "model" not in self.__dict__:
            raise AttributeError(name)
        return getattr(self.model, name)


@dataclass
class Vote:
    """Classifiers with one vote each. A tie goes to the first class."""

    members: list[Estimator]
    classes_: Array

    def predict_proba(self, X: Features) -> Floats:
        """The members' mean. Shares of the vote would be far too confident."""
        codes = self.classes_.astype(np.intp)
        each = [class_probabilities(member, X, codes[-1] + 1) for member in self.members]
        return np.mean(each, axis=0)[:, codes]

    def predict(self, X: Features) -> Array:
        votes = [member.predict(X)[:, None] == self.classes_ for member in self.members]
        return self.classes_[np.sum(votes, axis=0).argmax(axis=1)]


@dataclass
class Average:
    """The mean of several regressors."""

    members: list[Estimator]

    def predict(self, X: Features) -> Floats:
        return np.mean([member.predict(X) for member in self.members], axis=0)


def _rows_and_weights(subproblem: Subproblem) -> tuple[Ints, Floats]:
    size = len(subproblem.targets)
    rows = np.arange(size) if subproblem.rows is None else subproblem.rows
    return rows, np.ones(size) if subproblem.weights is None else subproblem.weights


def _takes_weights(learner: Estimator) -> bool:
    return bool(has_fit_parameter(_last_step(learner), "sample_weight"))


def _is_third_party(learner: Estimator) -> bool:
    return type(_last_step(learner)).__module__.partition(".")[0] not in ("sklearn", "cscbench")


def _last_step(learner: Estimator) -> Estimator:
    return learner[-1] if isinstance(learner, Pipeline) else learner
