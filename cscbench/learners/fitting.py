"""The helper through which a reduction hands its subproblems to any base learner.

It drops zero-weight rows, answers one-class and empty subproblems with a constant (an empty one
gets False, or 0), samples for learners that take no weights, and lets a learner that offers
``fit_batch`` solve all the rest at once.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.learners.single import Fixed, cleaned, fit_cleaned, trivial_solution
from cscbench.learners.subproblem import Batch, Subproblem
from cscbench.steps import counted

Members = Sequence[int] | Ints | None


def fit_binary(
    learner: Estimator,
    X: Features,
    subproblems: Iterable[Subproblem],
    seed: int,
    count: int | None = None,
) -> "BinaryClassifiers":
    """One classifier per subproblem, whose targets are booleans.

    ``count`` is their number, for a generator.
    """
    return BinaryClassifiers(*_fit_all(learner, X, subproblems, seed, count))


def fit_regressors(
    learner: Estimator,
    X: Features,
    subproblems: Iterable[Subproblem],
    seed: int,
    count: int | None = None,
) -> "Regressors":
    """One regressor per subproblem, one-sided where it has ``sides``."""
    return Regressors(*_fit_all(learner, X, subproblems, seed, count))


@dataclass
class _Models:
    """Results have one column per subproblem, or per index in ``members`` if that is given."""

    models: list[Estimator | None]  # None where the batch holds the model
    batch: Batch | None
    places: Ints  # each subproblem's place in the batch, or -1

    def __len__(self) -> int:
        return len(self.models)

    def _scores(self, X: Features, members: Members) -> tuple[Floats, dict[int, Estimator]]:
        """The batch's columns, and by column the models that must fill in the others."""
        indices = np.arange(len(self)) if members is None else np.asarray(members, dtype=np.intp)
        places = self.places[indices]
        batched = places >= 0
        scores = np.zeros((X.shape[0], len(indices)))
        if self.batch is not None and batched.any():
            scores[:, batched] = self.batch.scores(X, places[batched])
        return scores, {int(c): self.models[indices[c]] for c in (~batched).nonzero()[0]}


class BinaryClassifiers(_Models):
    def predict(self, X: Features, members: Members = None) -> Array:
        scores, others = self._scores(X, members)
        answers = scores > 0
        for column, model in others.items():
            answers[:, column] = model.predict(X)
        return answers

    def margins(self, X: Features, members: Members = None) -> Floats:
        """Confidence in True, which is positive where True is predicted."""
        scores, others = self._scores(X, members)
        for column, model in others.items():
            if isinstance(model, Fixed):
                scores[:, column] = np.inf if model.value else -np.inf
            elif hasattr(model, "decision_function"):
                scores[:, column] = model.decision_function(X)
            else:
                scores[:, column] = _probability_of_true(model, X) - 0.5
        return scores

    def probabilities(self, X: Features, members: Members = None) -> Floats:
        """P(True). Fit a learner from ``with_probabilities``, or these are not calibrated."""
        scores, others = self._scores(X, members)
        scores = expit(scores)
        for column, model in others.items():
            scores[:, column] = _probability_of_true(model, X)
        return scores


class Regressors(_Models):
    def predict(self, X: Features, members: Members = None) -> Floats:
        scores, others = self._scores(X, members)
        for column, model in others.items():
            scores[:, column] = model.predict(X)
        return scores


def _fit_all(
    learner: Estimator,
    X: Features,
    subproblems: Iterable[Subproblem],
    seed: int,
    count: int | None = None,
) -> tuple[list[Estimator | None], Batch | None, Ints]:
    takes_batches = hasattr(learner, "fit_batch")
    models: list[Estimator | None] = []
    waiting: list[Subproblem] = []
    places = []
    if not takes_batches:  # a batch counts its own steps
        subproblems = counted(subproblems, "model", total=count)
    for subproblem in map(cleaned, subproblems):
        model = trivial_solution(subproblem)
        if model is None and takes_batches:
            places.append(len(waiting))
            waiting.append(subproblem)
        else:
            places.append(-1)
            model = model or fit_cleaned(learner, X, subproblem, seed)
        models.append(model)
    batch = learner.fit_batch(X, waiting) if waiting else None
    return models, batch, np.array(places, dtype=np.intp)


def _probability_of_true(model: Estimator, X: Features) -> Floats:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)[:, 1]
    return model.predict(X).astype(float)
