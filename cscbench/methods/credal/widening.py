"""Three ways to widen a learner's probabilities into bounds.

- ``dirichlet``: the imprecise Dirichlet model on the counts of ``Neighbours`` or ``BinnedBayes``.
- ``contamination``: a share epsilon of the probability may go anywhere.
- ``ensemble``: the mixtures of the model itself and its refits on bootstrap samples.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cscbench.arrays import Estimator, Features, Floats
from cscbench.errors import Unsuitable
from cscbench.hashing import derive_seed
from cscbench.learners.calibration import with_probabilities
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import BinaryClassifiers, fit_binary
from cscbench.learners.neighbours import Neighbourhoods, Neighbours
from cscbench.learners.parameters import check_choice, check_count, check_number
from cscbench.learners.single import Fixed, cleaned
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.credal.marginals import MarginalBounds
from cscbench.steps import counted

WIDENINGS = ("auto", "dirichlet", "contamination", "ensemble")


@dataclass
class BinaryBounds:
    """Fitted bounds on the probabilities of several yes-or-no questions."""

    widening: str
    members: list[BinaryClassifiers]  # the model itself, then any refits
    s: float
    epsilon: float

    def on(self, X: Features) -> MarginalBounds:
        if self.widening == "dirichlet":
            each = [log_odds_bounds(model, X, self.s) for model in self.members[0].models]
            return MarginalBounds.of_log_odds(*np.stack(each, axis=-1))
        estimates = np.stack([member.probabilities(X) for member in self.members], axis=1)
        if self.widening == "ensemble":
            return MarginalBounds.of_members(estimates)
        lower = (1 - self.epsilon) * estimates[:, 0]
        return MarginalBounds(lower, lower + self.epsilon)


@dataclass
class NeighbourBounds:
    """If n of k neighbours say yes and m have no answer, they are [n, n + m + s] / (k + s)."""

    least: Neighbourhoods  # with every unknown answer as a no
    most: Neighbourhoods  # and as a yes
    s: float

    def on(self, X: Features) -> MarginalBounds:
        yes, no = self.least.counts(X)
        surely_no = no if self.most is self.least else self.most.counts(X)[1]
        total = np.maximum(yes + no + self.s, 1e-300)
        return MarginalBounds(yes / total, np.maximum(yes / total, 1 - surely_no / total))


@estimator_class
class WidensBinaryModels:
    """The parameters of the methods that are made of yes-or-no questions.

    Parameters
    ----------
    widening : str
        How a probability becomes bounds: ``"dirichlet"``, ``"contamination"`` or ``"ensemble"``.
        ``"auto"`` is the first if the learner offers it, and otherwise the second.
    s : float
        Under ``"dirichlet"``, how many unseen examples could contradict the counts.
    epsilon : float
        Under ``"contamination"``, the share of the probability that may go anywhere.
    n_models : int
        Under ``"ensemble"``, the model itself and its refits on bootstrap samples.

    Attributes
    ----------
    bounds_ : BinaryBounds or NeighbourBounds
        The fitted models behind the bounds.
    """

    widening: str = "auto"
    s: float = 2.0
    epsilon: float = 0.1
    n_models: int = 10

    def _fit_bounds(
        self, learner: Estimator, X: Features, questions: Sequence[Subproblem], seed: int
    ) -> BinaryBounds | NeighbourBounds:
        widening = check_choice("widening", self.widening, WIDENINGS)
        s, epsilon = check_number("s", self.s, 0), check_number("epsilon", self.epsilon, 0, 1)
        n_models = check_count("n_models", self.n_models)
        has_counts = hasattr(learner, "log_joint_bounds") or isinstance(learner, Neighbours)
        if widening == "auto":
            widening = "dirichlet" if has_counts else "contamination"
        if widening == "dirichlet" and not has_counts:
            raise Unsuitable(
                "the dirichlet widening needs the learner neighbours or binned-bayes; "
                "choose contamination or ensemble for any other"
            )
        if widening == "dirichlet" and isinstance(learner, Neighbours):
            counted = learner.fit_batch(X, [*map(cleaned, questions)])
            return NeighbourBounds(counted, counted, s)
        n_members = n_models if widening == "ensemble" else 1
        members = [
            fit_binary(with_probabilities(learner), X, sample, seed)
            for sample in with_bootstraps(questions, n_members, seed)
        ]
        return BinaryBounds(widening, members, s, epsilon)


def with_bootstraps(
    problems: Sequence[Subproblem], n_members: int, seed: int
) -> Iterator[Sequence[Subproblem]]:
    """The problems as they are, then on bootstrap samples that they all share.

    A sample is a set of weights: repeated rows would straddle the folds of a calibration.
    """
    members = counted(range(n_members), "sample")
    next(members)
    yield problems
    n_rows = len(problems[0].targets)
    rng = np.random.default_rng(derive_seed(seed, "bootstrap"))
    for member in members:
        draws = np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows).astype(float)
        yield [
            Subproblem((*p.id, member), p.targets, draws * (1 if p.weights is None else p.weights))
            for p in problems
        ]


def log_joint_bounds(model: Estimator, X: Features, n_classes: int, s: float) -> Floats:
    """(2, N, K), with a column for each class code. A class that was never seen is impossible."""
    bounds = np.full((2, X.shape[0], n_classes), -np.inf)
    if isinstance(model, Fixed):
        bounds[..., int(model.value)] = 0
    else:
        bounds[..., model.classes_.astype(np.intp)] = model.log_joint_bounds(X, s)
    return bounds


def log_odds_bounds(model: Estimator, X: Features, s: float) -> Floats:
    low, high = log_joint_bounds(model, X, 2, s)
    return np.array([low[:, 1] - high[:, 0], high[:, 1] - low[:, 0]])
