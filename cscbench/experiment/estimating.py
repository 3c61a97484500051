"""Ask a fitted method for what the decision step needs, in a run and in a saved model alike."""

from dataclasses import dataclass

import numpy as np

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.costs.decision_step import DecisionStep, Estimates
from cscbench.costs.limits import Limits
from cscbench.costs.objective import MulticlassObjective
from cscbench.costs.predictions import KINDS
from cscbench.errors import Unsuitable
from cscbench.learners.single import class_probabilities
from cscbench.methods.entry import MethodKind


def check_estimates(
    name: str, kind: MethodKind, method: Estimator, limits: Limits, has_matrices: bool
) -> None:
    """Raises ``Unsuitable`` unless the method, or its class, estimates what the limits need."""
    if not limits or kind in ("constant", "cost-blind"):
        return
    is_sensitive = kind == "cost-sensitive"
    if is_sensitive and has_matrices and hasattr(method, "predict_proba"):
        return
    if limits.has_shares:
        raise Unsuitable(
            f"--class-shares needs class probabilities and a matrix, and {name} has "
            f"{'none' if has_matrices else 'only cost columns'}; abod and auto take a matrix"
        )
    if not (is_sensitive and hasattr(method, "predict_costs")):
        raise Unsuitable(
            f"{next(iter(limits.in_words))} needs expected costs, and {name} has none; abod, auto "
            "and regression do"
        )


def step_for(objective: MulticlassObjective, limits: Limits, rows: Ints) -> DecisionStep:
    """Before any fitting, with what these training rows show."""
    data, y = objective.dataset, objective.dataset.y[rows]
    counts = np.bincount(y, minlength=len(data.classes))
    sums = np.zeros((len(counts), len(objective.actions)))
    np.add.at(sums, y, objective.action_costs(rows))
    class_weights, mean_weight = [], None
    if data.weights is not None:
        weights = data.weights[rows]
        means = np.bincount(y, weights, len(counts)) / np.maximum(counts, 1)
        class_weights = means.tolist()
        # A weight that only follows the class is not known when deciding: it would tell the truth.
        mean_weight = None if np.allclose(weights, means[y], atol=0) else float(weights.mean())
    return DecisionStep(
        objective.costs,
        limits,
        training_rows=len(rows),
        training_shares=(counts / len(rows)).tolist(),
        mean_costs=(sums / np.maximum(counts, 1)[:, None]).tolist(),
        class_weights=class_weights,
        mean_weight=mean_weight,
    )


@dataclass(frozen=True)
class FittedMethod:
    """A multiclass estimator, and the decision step that follows it."""

    model: Estimator
    kind: MethodKind
    step: DecisionStep
    has_new_costs: bool = False  # the step's are not those that it was fitted for

    @property
    def gives_probabilities(self) -> bool:
        is_priced = self.kind == "cost-sensitive" and self.step.costs.has_matrices
        return self.has_new_costs or (is_priced and hasattr(self.model, "predict_proba"))

    @property
    def needs_probabilities(self) -> bool:
        """Whether the step must price them, since the method's own costs are other ones."""
        costs = self.step.costs
        differ = costs.varies_by_row or not costs.actions_are_classes or self.step.limits.has_shares
        return self.has_new_costs or (self.gives_probabilities and differ)

    @property
    def decides_alone(self) -> bool:
        """Whether its own ``predict`` is already the decision."""
        limits = self.step.limits
        if self.needs_probabilities or limits.shares_out or limits.max_miss:
            return False
        return not (self.kind == "constant" and limits.class_shares)

    @property
    def class_shares(self) -> Floats:
        """Those that are given for new rows, or else those of the training rows."""
        if self.step.limits.class_shares:
            return np.array(self.step.limits.shares_of(self.step.costs.classes))
        return np.array(self.step.training_shares)

    def decide(
        self,
        X: Features,
        objective: MulticlassObjective,
        rows: Ints,
        must_keep_limits: bool = False,
    ) -> Ints:
        """For rows of the objective's data set."""
        if self.decides_alone:
            return self.own_actions(X)
        estimates = self.estimates_for(X, objective, rows)
        if must_keep_limits:
            self.step.check(estimates)
        return self.step.decide(estimates)

    def own_actions(self, X: Features) -> Ints:
        return self.step.costs.method_actions[KINDS["action"].predict(self.model, X, None)]

    def own_costs(self, X: Features) -> Floats:
        own = np.asarray(self.model.predict_costs(X), dtype=float)
        # A class that only a test file has was never offered, and stays the costliest action.
        costs = np.full((len(own), len(self.step.costs.actions)), 2 * np.abs(own).max() + 1)
        costs[:, self.step.costs.method_actions[self.model.actions_]] = own
        return costs

    def probabilities(self, X: Features) -> Floats:
        return class_probabilities(self.model, X, len(self.step.costs.classes))

    def estimates_for(self, X: Features, objective: MulticlassObjective, rows: Ints) -> Estimates:
        weights = objective.dataset.weights
        estimates = self.estimates(
            X, objective.matrices(rows), None if weights is None else weights[rows]
        )
        return estimates._replace(sizes=objective.sizes(rows), uses=objective.uses(rows))

    def estimates(self, X: Features, matrices: Floats | None, weights: Floats | None) -> Estimates:
        step = self.step
        if self.kind == "constant" and not self.has_new_costs:
            return Estimates(np.tile(self.class_shares @ step.mean_costs, (X.shape[0], 1)))
        if self.kind == "cost-blind" and not self.has_new_costs:
            return Estimates(self._blind_costs(X))

        weights = weights / step.mean_weight if weights is not None and step.mean_weight else None
        # A method's own costs allow for the training weights, which its probabilities may not.
        has_better = bool(step.class_weights) and hasattr(self.model, "predict_costs")
        if not self.gives_probabilities or (has_better and not self.needs_probabilities):
            return Estimates(self.own_costs(X), None, weights)
        assert matrices is not None
        if step.class_weights:
            matrices = matrices * np.array(step.class_weights)[:, None]
        return Estimates(matrices, self.probabilities(X), weights)

    def _blind_costs(self, X: Features) -> Floats:
        """A cost-blind method keeps its own answer, and its surest rows come first."""
        actions = np.arange(len(self.step.costs.actions))
        costs = 1.0 * (self.own_actions(X)[:, None] != actions)
        if hasattr(self.model, "predict_proba"):
            costs += self.probabilities(X) @ (self.step.costs.right_actions[:, None] != actions) / 2
        return costs
