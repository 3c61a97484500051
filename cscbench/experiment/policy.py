"""How cases are decided today, from columns of the data: the decisions, or an existing score.

Each gets a row in the tables. Decisions are scored as they are. A score becomes the only feature
of a method with expected costs, so it meets the training, the limits and the decision step that
every other method does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from cscbench.arrays import Floats, Ints
from cscbench.costs.decision_step import Estimates
from cscbench.costs.objective import MulticlassObjective
from cscbench.data.conforming import respellings
from cscbench.data.dataset import Dataset
from cscbench.data.table import CODED, Column, Table, recode
from cscbench.errors import InputError, Unsuitable, suggestion
from cscbench.experiment import INCUMBENT, POLICY
from cscbench.experiment.cell import Cell
from cscbench.experiment.contender import Contender
from cscbench.experiment.splits import inner_parts
from cscbench.experiment.training import train
from cscbench.learners.families import Family
from cscbench.learners.score_curve import ScoreClassifier, ScoreRegressor
from cscbench.methods import registry
from cscbench.methods.entry import MethodEntry

MOST_GRADES = 50
CROSS_FITTED = (
    "it learns what the score means from the other scored rows, so it knows their class shares, "
    "which a saved model does not"
)
_CURVES = Family("score curve", "", ScoreClassifier, ScoreRegressor, {})
_LEAST_CHANCE = 1e-6


def contenders_for(dataset: Dataset) -> list[Contender]:
    def entry(name: str) -> MethodEntry:
        return MethodEntry(name, "", "multiclass", "", ("class-dependent", "per-example"), None)

    found = [Contender(entry(POLICY))] if dataset.policy else []
    if dataset.incumbent is not None:
        _check_score(dataset.incumbent)
        found.append(
            Contender(entry(INCUMBENT), fixed={"column": dataset.incumbent.columns[0].name})
        )
    return found


def policy_choices(dataset: Dataset, actions: Sequence[str]) -> Ints:
    """Each row's decision, as a position among the actions."""
    table, name = dataset.inputs, dataset.policy
    assert table is not None
    assert name is not None
    levels, codes = table.as_levels(table.positions[name])
    respelt = respellings(set(levels) - set(actions), actions)
    places = {action: k for k, action in enumerate(actions)}
    choices = recode(codes, [places.get(respelt.get(level, level), np.nan) for level in levels])
    if np.isnan(choices).any():
        row = int(np.isnan(choices).argmax())
        found = "" if np.isnan(codes[row]) else levels[int(codes[row])]
        raise InputError(
            f"{table.where(row)}: --policy needs one of the cost's actions in every row, but "
            f"{name!r} has {found!r}. {suggestion(found, actions)}"
        )
    return choices.astype(int)


def notes_on_score(dataset: Dataset) -> Iterator[str]:
    if (
        dataset.incumbent is not None
        and (column := dataset.incumbent.columns[0]) in dataset.columns
    ):
        yield f"The other methods use {column.name!r} too. --drop makes them do without it."


def on_the_score_alone(cell: Cell) -> Cell:
    """The incumbent's cell, as that of a method which sees nothing but the score."""
    trial, objective = cell.trial, cell.trial.objective
    assert isinstance(objective, MulticlassObjective)
    assert objective.dataset.incumbent is not None
    features = _features(objective.dataset.incumbent)
    columns = tuple(Column(str(k), "numeric") for k in range(features.shape[1]))
    dataset = replace(objective.dataset, features=features, columns=columns)
    trial = replace(
        trial,
        problem=replace(trial.problem, dataset=dataset),
        protocol=replace(trial.protocol, importance=False),
        objective=replace(objective, dataset=dataset),
    )
    method = "abod" if objective.costs.has_matrices else "regression"
    return Cell(trial, Contender(registry.find(method, "multiclass"), _CURVES))


def cross_fitted_choices(cell: Cell) -> Ints:
    """Where there are no training rows, each fold of the test rows learns from the others."""
    trial, objective, rows = cell.trial, cell.trial.objective, cell.trial.split.test
    assert isinstance(objective, MulticlassObjective)
    if len(np.unique(objective.dataset.y[rows])) < 2:
        raise Unsuitable("the scored rows have one class, so they cannot show what a score means")
    dataset = replace(objective.dataset, test_rows=None, times=None)
    objective = replace(objective, dataset=dataset)
    limits = trial.protocol.limits
    # These rows have the real class shares, so nothing is left to correct.
    limits = replace(limits, class_shares={}, estimates_shares=False)
    shared = limits.as_shares_of(len(rows))  # or each fold would spend a whole count or total
    protocol = replace(trial.protocol, limits=shared, validation_size=None, refit=True)
    trial = replace(trial, problem=replace(trial.problem, dataset=dataset), protocol=protocol)
    steps, parts, places = [], [], []
    for others, own in inner_parts(dataset, replace(trial.split, train=rows), protocol):
        split = replace(trial.split, train=rows[others], test=rows[own])
        fold = replace(trial, split=split, objective=objective.trained_on(split.train))
        trained = train(fold, cell.contender)
        X = trained.encoder.transform(dataset.features[split.test])
        steps.append(trained.method.step)
        parts.append(trained.method.estimates_for(X, objective, split.test))
        places.append(own)
    if not limits.max_miss:  # only its threshold belongs to one fold
        steps, parts = [replace(steps[0], limits=limits)], [Estimates.joined(parts)]
    choices = []
    for step, estimates in zip(steps, parts, strict=True):
        step.check(estimates)
        choices.append(step.decide(estimates))
    return np.concatenate(choices)[np.concatenate(places).argsort()]


def _check_score(table: Table) -> None:
    [column] = table.columns
    if column.type in CODED and len(column.levels) > MOST_GRADES:
        raise InputError(
            f"{table.path}: --incumbent needs numbers, or at most {MOST_GRADES} grades, but "
            f"{column.name!r} is read as {len(column.levels):,} categories, such as "
            f"{column.levels[-1][:40]!r}. Correct it, or name another column."
        )
    if np.isnan(table.fields(0)[table.in_training]).all() and table.in_training.any():
        raise InputError(f"{table.path}: --incumbent names {column.name!r}, which is empty.")


def _features(table: Table) -> Floats:
    """As ``score_curve`` takes them. No row has a say in another's."""
    [column], scores = table.columns, table.fields(0)
    if column.type in CODED:
        grades = scores[:, None] == np.arange(len(column.levels))
        return np.column_stack([np.zeros((len(scores), 2)), np.isnan(scores), grades])
    odds = logit(np.clip(scores, _LEAST_CHANCE, 1 - _LEAST_CHANCE))
    return np.column_stack([scores, odds, np.isnan(scores)])
