"""What a model can be expected to cost: the whole fit is made once more, and tested as in a run."""

from dataclasses import replace

import numpy as np

from cscbench.arrays import Array, Floats, Ints, by_first_appearance
from cscbench.costs.objective import MulticlassObjective, Objective
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment.cell import Cell, Outcome, Trial
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.tuning import OnProgress
from cscbench.model.model import HeldOut
from cscbench.options import INNER_FOLDS

_RESAMPLES = 200


def held_out_cost(cell: Cell, on_progress: OnProgress) -> HeldOut:
    """On the test rows of the cell's split. Raises ``Unsuitable`` if they cannot tell."""
    trial = cell.trial
    outcome = evaluate(replace(cell, trial=_quickly_tuned(cell)), on_progress)
    if outcome.status != "ok":
        raise Unsuitable(outcome.message)
    assert outcome.losses is not None
    assert trial.objective is not None
    data, rows = trial.problem.dataset, trial.split.test
    units = np.arange(len(rows)) if data.groups is None else by_first_appearance(data.groups[rows])
    if not units.any():
        raise Unsuitable("too few rows or groups are left to test on")
    sizes = trial.objective.sizes(rows)
    own = outcome.losses if sizes is None else outcome.losses / np.where(sizes > 0, sizes, 1)
    parts = (
        [own[data.y[rows] == k] for k in range(len(data.classes))] if data.y.ndim == 1 else [own]
    )
    return HeldOut(
        cost=float(outcome.losses.mean()),
        se=_standard_error(trial.objective, rows, outcome, units),
        rows=len(rows),
        which=_which(trial),
        class_rows=[len(part) for part in parts],
        class_means=[float(part.mean()) if len(part) else 0.0 for part in parts],
        class_sds=[float(part.std(ddof=1)) if len(part) > 1 else 0.0 for part in parts],
    )


def _quickly_tuned(cell: Cell) -> Trial:
    """On one holdout: with all the inner folds, ``fit`` would take nearly twice as long."""
    trial, protocol, split = cell.trial, cell.trial.protocol, cell.trial.split
    needs_no_folds = cell.contender.learner == "forest"  # one forest judges all of its depths
    if not protocol.tune or protocol.validation_size is not None or needs_no_folds:
        return trial
    n_rows = len(split.train if protocol.backtests else trial.problem.dataset.own_rows)
    size = len(split.train) / n_rows / INNER_FOLDS
    try:
        return replace(trial, protocol=replace(protocol, validation_size=size))
    except InputError:  # the test part is very large
        return trial


def _which(trial: Trial) -> str:
    data = trial.problem.dataset
    if trial.protocol.given_folds:
        return "the first of the given folds"
    if data.times is not None:
        return "the latest"
    return "drawn at random" if data.groups is None or data.groups_are_copies else "whole groups"


def _standard_error(objective: Objective, rows: Ints, outcome: Outcome, units: Ints) -> float:
    """The rows of one unit count together."""
    assert outcome.losses is not None
    if objective.kind == "pooled":
        return _by_resampling(objective, rows, next(iter(outcome.predictions.values())), units)
    losses, unseen = outcome.losses, 0.0
    usual: Floats = np.full(len(rows), losses.mean())
    if isinstance(objective, MulticlassObjective):
        y = objective.dataset.y[rows]
        if objective.costs.test_weights:  # the classes' shares are then fixed
            usual = (np.bincount(y, losses) / np.maximum(np.bincount(y), 1))[y]
        unseen = _costliest_mistake(objective)
    sums = np.bincount(units, losses - usual)
    # A few rows may show no costly mistake by luck, so one more is counted.
    return float(np.sqrt(sums @ sums * len(sums) / (len(sums) - 1) + unseen**2) / len(rows))


def _costliest_mistake(objective: MulticlassObjective) -> float:
    """The mean over a class's rows, for the class where that is highest."""
    rows = objective.dataset.own_rows
    y, at_stake = objective.dataset.y[rows], np.ptp(objective.action_costs(rows), axis=1)
    return float((np.bincount(y, at_stake) / np.maximum(np.bincount(y), 1)).max())


def _by_resampling(objective: Objective, rows: Ints, predictions: Array, units: Ints) -> float:
    """For a cost of all rows together, which is no mean of their own."""
    rng, count, costs = np.random.default_rng(0), units.max() + 1, []
    for _ in range(_RESAMPLES):
        times = np.bincount(rng.integers(count, size=count), minlength=count)[units]
        drawn = np.repeat(np.arange(len(rows)), times)
        costs.append(objective.losses(rows[drawn], predictions[drawn]).mean())
    return float(np.std(costs, ddof=1))
