"""What a report says of a cell besides its cost: calibration, limits' curves and importance.

All is measured on the test rows, after the decisions were made, and changes none of them.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from cscbench.arrays import Features, Floats, Ints
from cscbench.costs.decision_step import DecisionStep, Estimates
from cscbench.costs.limits import Limits
from cscbench.costs.objective import MulticlassObjective
from cscbench.costs.probability_scores import metrics_of_chances, metrics_of_probabilities
from cscbench.experiment import FROM_COLUMNS
from cscbench.experiment.cell import Cell
from cscbench.experiment.estimating import FittedMethod
from cscbench.experiment.training import Trained
from cscbench.methods.entry import MethodEntry

SHARES = (0, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
_STEPS = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)  # along a curve of budgets
_EDGES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)  # finer where rare classes lie
_MOST_ACTIONS, _SHUFFLES = 4, 3


def has_details(entry: MethodEntry) -> bool:
    """Of multiclass methods, those that learn under the costs."""
    return entry.kind not in ("constant", "cost-blind") and entry.name not in FROM_COLUMNS


def measures_of(
    cell: Cell, trained: Trained, X: Features
) -> tuple[dict[str, float], dict[str, Any]]:
    """The metrics of its probabilities, and its details."""
    objective, rows = cell.trial.objective, cell.trial.split.test
    if trained.step is None:
        return {}, {}
    assert isinstance(objective, MulticlassObjective)
    details: dict[str, Any] = {}
    method, step, probabilities = trained.method, trained.step, None
    is_detailed = has_details(cell.contender.entry)
    if is_detailed and (method.gives_probabilities or not method.decides_alone):
        own = method.estimates_for(X, objective, rows)
        estimates = step.corrected(own)
        probabilities = estimates.probabilities
        if probabilities is None and method.gives_probabilities:
            probabilities = method.probabilities(X)
        if probabilities is not None:
            y = objective.dataset.y[rows]
            details["reliability"] = reliability(probabilities, y, estimates.sizes)
        if step.limits.has_budget:
            details["budget"] = _budget_curve(step, own, objective.action_costs(rows))
        elif len(objective.actions) <= _MOST_ACTIONS and not step.limits.max_miss:
            details["shares"] = SHARES
            details["capacity"] = _capacity_curves(step, estimates, objective.action_costs(rows))
    if is_detailed and cell.trial.protocol.importance:
        details["importance"] = _importance(cell, trained, objective)
    return _metrics(method, X, probabilities, objective, rows), details


def _metrics(
    method: FittedMethod,
    X: Features,
    probabilities: Floats | None,
    objective: MulticlassObjective,
    rows: Ints,
) -> dict[str, float]:
    """``probabilities`` are those that the details have needed, if any."""
    if hasattr(method.model, "predict_chances"):
        chances = np.zeros((len(rows), len(objective.actions)))
        offered = method.step.costs.method_actions[method.model.actions_]
        chances[:, offered] = method.model.predict_chances(X)
        return metrics_of_chances(chances, objective, rows)
    if method.kind == "constant":
        probabilities = np.tile(method.class_shares, (len(rows), 1))
    elif probabilities is None and hasattr(method.model, "predict_proba"):
        probabilities = method.probabilities(X)
    if probabilities is None:
        return {}
    return metrics_of_probabilities(probabilities, objective, rows, method.step.limits)


def reliability(probabilities: Floats, y: Ints, sizes: Floats | None) -> list[list[float]]:
    """With two classes it is of the second, and otherwise of all classes together."""
    happened = 1.0 * (y[:, None] == np.arange(probabilities.shape[1]))
    if probabilities.shape[1] == 2:
        probabilities, happened = probabilities[:, 1:], happened[:, 1:]
    bins = np.digitize(probabilities.ravel(), _EDGES)
    each = 1 if sizes is None else np.repeat(sizes, probabilities.shape[1])
    amounts = (
        None if sizes is None else each,
        each * probabilities.ravel(),
        each * happened.ravel(),
    )
    return [np.bincount(bins, one, len(_EDGES) + 1).tolist() for one in amounts]


def _capacity_curves(
    step: DecisionStep, estimates: Estimates, paid: Floats
) -> dict[str, list[float]]:
    """The test cost if an action had each of ``SHARES``, and no other had a limit."""
    capacity = step.limits.as_shares_of(len(paid)).capacity
    capped = [name for name, share in capacity.items() if share < 1]
    estimates = estimates._replace(costs=estimates.regrets, probabilities=None)

    def cost(action: str, share: float) -> float:
        choices = replace(step, limits=Limits({action: share})).decide(estimates)
        return float(paid[np.arange(len(paid)), choices].mean())

    varied = [] if len(capped) > 1 else capped or step.costs.actions
    return {action: [cost(action, share) for share in SHARES] for action in varied}


def _budget_curve(step: DecisionStep, estimates: Estimates, paid: Floats) -> list[list[float]]:
    """Budgets from the least that is possible to the most that is wanted, and the test cost at
    each. The other limits hold."""
    rows, uses = np.arange(len(paid)), estimates.uses
    assert uses is not None

    def choices(budget: float | None) -> Ints:
        limits = replace(step.limits, budget=budget, budget_total=None)
        return replace(step, limits=limits).decide(estimates)

    least, most = (np.average(uses[rows, choices(b)], weights=estimates.sizes) for b in (0, None))
    budgets = [float(least + share * (most - least)) for share in _STEPS]
    return [budgets, [float(paid[rows, choices(budget)].mean()) for budget in budgets]]


def _importance(cell: Cell, trained: Trained, objective: MulticlassObjective) -> dict[str, float]:
    """By how much the cost rises when the model sees a feature shuffled. True costs stay."""
    data, rows = objective.dataset, cell.trial.split.test
    features, random = data.features[rows], np.random.default_rng(cell.trial.split.training_seed)

    def cost() -> float:
        predictions = trained.predict(trained.encoder.transform(features), objective, rows)
        return float(objective.losses(rows, predictions).mean())

    before, rises = cost(), {}
    for position, column in enumerate(data.columns):
        own, costs = features[:, position].copy(), []
        for _ in range(_SHUFFLES):
            features[:, position] = random.permutation(own)
            costs.append(cost())
        features[:, position], rises[column.name] = own, float(np.mean(costs)) - before
    return rises
