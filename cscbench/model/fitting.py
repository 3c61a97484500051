"""Tune and train one method on all rows, exactly as a run does on a training part."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sklearn.base import is_regressor
from threadpoolctl import threadpool_limits

from cscbench.costs.limits import Limits
from cscbench.costs.objective import MulticlassObjective
from cscbench.data.schema import Schema
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment import POLICY
from cscbench.experiment.cell import Cell, Trial
from cscbench.experiment.experiment import Experiment, as_flags
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.splits import with_all_rows
from cscbench.experiment.training import Trained, collected_warnings, train
from cscbench.experiment.tuning import OnProgress
from cscbench.inputs import noted_inputs
from cscbench.learners.linear import LeastSquares
from cscbench.learners.single import fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.model.background import make_background
from cscbench.model.held_out import held_out_cost
from cscbench.model.model import Card, HeldOut, LowestCost, Model
from cscbench.model.trust import plugin_modules
from cscbench.options import DEFAULT_TEST_SIZE
from cscbench.steps import counting

log = logging.getLogger("cscbench")

_TESTING = 0.3  # about this share of the time goes to the fit that is tested


def fit_model(experiment: Experiment, options: Mapping[str, Any], on_progress: OnProgress) -> Model:
    """``options`` are those that ``experiment`` was made from, for the record."""
    cell = _only_cell(_with_one_split(experiment))
    with counting("stage") as count:
        count(0, 2)
        held_out, why_untested = _tested(cell, experiment, _as_part(on_progress, 0, _TESTING))
    on_progress = _as_part(on_progress, _TESTING if held_out else 0, 1)
    dataset, trial = cell.trial.problem.dataset, cell.trial
    assert trial.objective is not None
    split = with_all_rows(trial.split, dataset, trial.protocol)
    objective = trial.objective.weighted_to(Limits(), split.train).trained_on(split.train)
    trial = replace(trial, split=split, objective=objective)
    cell = replace(cell, trial=trial)
    if (family := cell.contender.family) and family.warm_up:
        family.warm_up()
    with threadpool_limits(1), collected_warnings() as messages, counting("stage") as count:
        if held_out:
            count(1, 2)
        try:
            trained = train(trial, cell.contender, with_prices=True, on_progress=on_progress)
            lowest = _lowest_cost(trial, trained)
        except (InputError, Unsuitable):
            raise
        except Exception as error:
            raise InputError(f"{cell.title} failed: {type(error).__name__}: {error}") from error
    for message in messages:
        log.warning("%s: %s", cell.title, message)
    card = replace(_card(cell, trained, options), held_out=held_out, why_untested=why_untested)
    schema, inputs = Schema.of_model(dataset), tuple(noted_inputs())
    background = make_background(dataset, schema) if trained.step else None
    return Model(card, schema, trained.encoder, trained.model, lowest, inputs, background)


def _as_part(on_progress: OnProgress, start: float, end: float) -> OnProgress:
    return lambda done, total: on_progress(start + (end - start) * done / total, 1)


def _tested(
    cell: Cell, experiment: Experiment, on_progress: OnProgress
) -> tuple[HeldOut | None, str]:
    """Its cost on held-out rows, or else why there is none."""
    if experiment.test_size == 0:
        return None, "it was fitted with --test-size 0"
    if cell.trial.protocol.limits.counts:
        return None, "under a capacity in rows, it depends on the size of the batch"
    try:
        with threadpool_limits(1):
            return held_out_cost(cell, on_progress), ""
    except Unsuitable as reason:
        return None, f"with rows held out for testing, {reason}"


def _with_one_split(experiment: Experiment) -> Experiment:
    """Its test rows give the expected cost. A lone backtest would hold out half by default."""
    default = None if experiment.reading.fold_column else DEFAULT_TEST_SIZE
    return replace(experiment, test_size=experiment.test_size or default)


def _only_cell(experiment: Experiment) -> Cell:
    if not experiment.data:
        raise InputError("name the data to learn from with --data.")
    planned = cells_of(plan(experiment, is_scored=False))
    cells = [c for c in planned if c.contender.entry.name != POLICY and c.trial.split.index == 0]
    choices = {
        "--data": {cell.trial.problem.dataset.name for cell in cells},
        "--cost (or --cost-columns)": {cell.trial.problem.cost_name for cell in cells},
        "--algo": {cell.contender.entry.name for cell in cells},
        "--learner": {cell.contender.learner for cell in cells},
    }
    if len(cells) > 1:
        several = (flag for flag, names in choices.items() if len(names) > 1)
        flag = next(several, "value for each --param (--grid tunes over several)")
        raise InputError(f"a model has one {flag}. `cscbench run` compares several.")
    if reason := cells[0].skip_reason:
        raise InputError(f"{reason}.")
    return cells[0]


def _lowest_cost(trial: Trial, trained: Trained) -> LowestCost | None:
    """For a method that estimates costs above each row's lowest, a model of that lowest."""
    objective, data = trial.objective, trial.problem.dataset
    if not getattr(trained.model, "estimates_regrets", False):
        return None
    assert isinstance(objective, MulticlassObjective)
    lowest = objective.action_costs(data.own_rows).min(axis=1)
    unit = float(lowest.std()) if np.ptp(lowest) else 1.0
    learner = trained.model.estimator
    learner = learner if learner is not None and is_regressor(learner) else LeastSquares()
    X, problem = trained.encoder.transform(data.features), Subproblem(("floor",), lowest / unit)
    return LowestCost(fit_one(learner, X, problem, trial.split.training_seed), unit)


def _card(cell: Cell, trained: Trained, options: Mapping[str, Any]) -> Card:
    problem, contender = cell.trial.problem, cell.contender
    dataset = problem.dataset
    assert cell.trial.objective is not None
    return Card(
        algo=contender.entry.name,
        learner=trained.learner,
        params=trained.params,
        dataset=dataset.name,
        rows=len(dataset),
        synthetic=dataset.synthetic,
        task=dataset.task,
        classes=dataset.classes,
        declared_classes=dataset.declared_classes,
        ordered=dataset.ordered,
        cost=problem.cost_name,
        cost_definition=cell.trial.objective.to_json(),
        method_kind=trained.kind,
        cautious=contender.entry.cautious,
        plugins=plugin_modules(contender.entry, contender.family),
        arguments=list(as_flags(options)),
        decision=trained.step.to_json() if trained.step else None,
        fitted_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )
