"""Run one cell, in whichever process, and report what happened without raising."""

import math
import sys
import time
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

from cscbench.arrays import Array, Estimator, Features, Ints
from cscbench.costs.limits import Limits
from cscbench.costs.objective import MulticlassObjective, Objective
from cscbench.costs.predictions import KIND_OF_TASK, KINDS, Kind
from cscbench.errors import Unsuitable
from cscbench.experiment import INCUMBENT, POLICY, policy
from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.details import measures_of
from cscbench.experiment.training import Trained, collected_warnings, train
from cscbench.experiment.tuning import OnProgress, decides_by_marginals, no_progress
from cscbench.learners.borrowed import import_originals


def evaluate(cell: Cell, on_progress: OnProgress = no_progress) -> Outcome:
    if cell.skip_reason:
        return Outcome("skipped", cell.skip_reason)
    # What a plug-in prints is no result, and stdout is for results.
    with collected_warnings() as messages, redirect_stdout(sys.stderr):
        try:
            outcome = _train_and_test(cell, on_progress)
        except Unsuitable as reason:
            return Outcome("skipped", str(reason))
        except (Exception, SystemExit) as error:
            return Outcome("failed", f"{type(error).__name__}: {error}")
        messages.append(outcome.message)
    return replace(outcome, message="\n".join(messages))


def _train_and_test(cell: Cell, on_progress: OnProgress) -> Outcome:
    trial, family = cell.trial, cell.contender.family
    objective, rows = trial.objective, trial.split.test
    assert objective is not None
    if isinstance(objective, MulticlassObjective):
        _check_test_shares(objective, trial.protocol.limits)
    if cell.contender.entry.name == POLICY:
        assert isinstance(objective, MulticlassObjective)
        choices = policy.policy_choices(trial.problem.dataset, objective.actions)[rows]
        note = "today's decisions are scored as they are, with no limit"
        outcome = scored(objective, rows, {"action": choices})
        return replace(outcome, message=note) if trial.protocol.limits else outcome
    if cell.contender.entry.name == INCUMBENT:
        cell = policy.on_the_score_alone(cell)
        trial = cell.trial
        if not len(trial.split.train):
            outcome = scored(objective, rows, {"action": policy.cross_fitted_choices(cell)})
            return replace(outcome, message=policy.CROSS_FITTED)
    if cell.contender.entry.ignores_features and isinstance(objective, MulticlassObjective):
        objective = objective.without_features()
        trial = replace(trial, objective=objective)
        cell = replace(cell, trial=trial)
    # Imports and compilation happen once per process, and are no part of a method's time.
    cell.contender.entry.load()
    import_originals()
    if family and family.warm_up:
        family.warm_up()

    started = time.process_time()
    trained = train(trial, cell.contender, on_progress=on_progress)
    fitted = time.process_time()
    X = trained.encoder.transform(trial.problem.dataset.features[rows])
    own_kind = KIND_OF_TASK[trial.problem.dataset.task]
    further_kinds = cell.contender.entry.further_kinds
    if isinstance(objective, MulticlassObjective):
        by_kind = {own_kind: trained.method.decide(X, objective, rows, must_keep_limits=True)}
        if not objective.costs.actions_are_classes:  # sets are of classes
            further_kinds = ()
    else:
        by_kind = {own_kind: trained.predict(X, objective, rows)}
    for kind in further_kinds:
        by_kind[kind] = KINDS[kind].predict(trained.model, X, objective)
    predicted = time.process_time()

    outcome = scored(objective, rows, by_kind)
    metrics, details = measures_of(cell, trained, X)
    chosen = {"learner": trained.learner} if cell.contender.stand_in else {}
    return replace(
        outcome,
        message=getattr(trained.model, "caveat_", None) or _note_on_mean_costs(cell, trained),
        fit_seconds=fitted - started,
        predict_seconds=predicted - fitted,
        params=chosen | trained.params,
        metrics=outcome.metrics | metrics | _own_metrics(cell, trained.model, X),
        curve=[point | {"params": chosen | point["params"]} for point in trained.curve],
        details=details,
    )


def _check_test_shares(objective: MulticlassObjective, limits: Limits) -> None:
    costs = objective.costs
    if not costs.test_weights:
        return
    shares = limits.shares_of(costs.classes)
    for name, share, weight in zip(costs.classes, shares, costs.test_weights, strict=True):
        if share and not weight:
            raise Unsuitable(f"no test row is of class {name!r}, so none can stand for its share")


def scored(objective: Objective, rows: Ints, by_kind: dict[str, Array]) -> Outcome:
    predictions, metrics = next(iter(by_kind.values())), dict[str, float]()
    for kind, values in by_kind.items():
        metrics |= KINDS[kind].metrics(values, objective, rows)
    for kind in by_kind.keys() & {"partial vector", "order"}:
        metrics |= _error_gap(KINDS[kind], by_kind[kind], predictions, objective, rows)
    losses = objective.losses(rows, predictions)
    if not math.isfinite(losses.mean()):
        raise ArithmeticError("the test cost is not finite")
    return Outcome(
        "ok",
        test_cost=float(losses.mean()),
        error=float(np.average(objective.errors(rows, predictions), weights=objective.sizes(rows))),
        fit_seconds=0.0,
        predict_seconds=0.0,
        metrics=metrics,
        predictions=by_kind,
        losses=losses,
    )


def _error_gap(
    kind: Kind, cautious: Array, precise: Array, objective: Any, rows: Ints
) -> dict[str, float]:
    """How much more often the precise answer is wrong where the cautious one abstains."""
    abstains, amounts = kind.abstentions(cautious, objective.dataset.y[rows], precise, np.empty(0))
    if abstains.all() or not abstains.any():
        return {}
    right = amounts["twin_right"]
    return {"error_gap": float(right[~abstains].mean() - right[abstains].mean())}


def _note_on_mean_costs(cell: Cell, trained: Trained) -> str:
    entry = cell.contender.entry
    if getattr(cell.trial.objective, "mean", None) is None:
        return ""
    if trained.step is None:
        if not entry.cost_blind and not decides_by_marginals(trained.model):
            return "it has the mean of the training rows' prices"
    elif not trained.method.gives_probabilities and "per-example" not in entry.costs:
        return "it takes one matrix, so it has the mean of the training rows' matrices"
    return ""


def _own_metrics(cell: Cell, model: Estimator, X: Features) -> dict[str, float]:
    """What only the method can measure, such as a certified cost."""
    objective, rows = cell.trial.objective, cell.trial.split.test
    if objective is None or not hasattr(model, "extra_metrics"):
        return {}
    truth = cell.trial.problem.dataset.y[rows]
    metrics = model.extra_metrics(X, truth, **objective.fit_params(rows))
    for name, value in metrics.items():
        if not math.isfinite(value):
            raise ArithmeticError(f"the metric {name} is not finite")
    return {str(name): float(value) for name, value in metrics.items()}
