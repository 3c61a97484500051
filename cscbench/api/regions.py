"""Fit methods on two features, and ask them about every point of the plane."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from cscbench.arrays import Floats
from cscbench.costs.objective import MulticlassObjective
from cscbench.data.dataset import Dataset
from cscbench.errors import InputError, listed, unknown_name
from cscbench.experiment.cell import Cell, Trial
from cscbench.experiment.contender import Contender
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.policy import contenders_for
from cscbench.experiment.training import train
from cscbench.report.plots.regions import DecisionRegions, MethodRegions

RESOLUTION = 250
_MARGIN = 0.05


def decision_regions(experiment: Experiment, features: Sequence[str] = ()) -> DecisionRegions:
    """Each method and its twins, trained as on the experiment's first split. Nothing is stored."""
    cells = [
        cell
        for cell in cells_of(plan(replace(experiment, repeats=1)))
        if cell.trial.split.index == 0
    ]
    trial = _only_trial(cells)
    dataset = _two_features(trial.problem.dataset, features)
    trial = replace(trial, problem=replace(trial.problem, dataset=dataset))
    assert isinstance(trial.objective, MulticlassObjective)

    points = dataset.features[trial.split.train]
    known = ~np.isnan(points).any(axis=1)
    if not known.any():
        raise InputError(f"no row of {dataset.name} has both features. Choose other --features.")
    xs, ys = map(_spanning, points[known].T)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    contenders = [cell.contender for cell in cells]
    contenders = [c for c in contenders if not c.entry.ignores_features] or contenders
    contenders.sort(key=lambda contender: not contender.entry.cost_blind)
    return DecisionRegions(
        dataset.name,
        trial.problem.cost_name,
        dataset.synthetic,
        features=tuple(column.name for column in dataset.columns),
        actions=trial.objective.actions,
        points=points[known],
        truth=dataset.y[trial.split.train][known],
        xs=xs,
        ys=ys,
        methods=[_regions(trial, contender, grid) for contender in contenders],
    )


def _only_trial(cells: list[Cell]) -> Trial:
    trial = cells[0].trial
    if len({cell.trial.problem.fingerprint for cell in cells}) > 1:
        raise InputError("regions show one data set under one cost. Name one --data and --cost.")
    if trial.problem.dataset.task != "multiclass":
        raise InputError(f"{trial.problem.dataset.name} is multilabel. Choose --data with classes.")
    costs = trial.objective.costs if isinstance(trial.objective, MulticlassObjective) else None
    is_plain = costs is None or (costs.actions_are_classes and not costs.varies_by_row)
    if not is_plain or trial.protocol.limits or contenders_for(trial.problem.dataset):
        raise InputError(
            "regions show classes that depend on two features alone. Leave out formulas with "
            "columns, decisions that are not classes, limits, --policy and --incumbent."
        )
    for cell in cells:
        if cell.skip_reason:
            raise InputError(f"cannot draw {cell.title}: {cell.skip_reason}.")
    return trial


def _two_features(dataset: Dataset, names: Sequence[str]) -> Dataset:
    positions = {column.name: index for index, column in enumerate(dataset.columns)}
    numeric = [column.name for column in dataset.columns if column.type == "numeric"]
    names = names or list(positions)
    if len(set(names)) != 2 or len(names) != 2:
        raise InputError(
            f"regions need two features. Name two with --features A,B: {dataset.name} has the "
            f"numeric features {listed(numeric) or '(none)'}."
        )
    for name in names:
        if name not in numeric:
            raise unknown_name("numeric feature", name, numeric, "--features")
    chosen = [positions[name] for name in names]
    values = dataset.features[:, chosen]
    return replace(
        dataset,
        features=values.toarray() if sparse.issparse(values) else values,
        columns=tuple(dataset.columns[index] for index in chosen),
    )


def _spanning(values: Floats) -> Floats:
    room = _MARGIN * np.ptp(values) or 1
    return np.linspace(values.min() - room, values.max() + room, RESOLUTION)


def _regions(trial: Trial, contender: Contender, grid: Floats) -> MethodRegions:
    assert trial.objective is not None
    try:
        trained = train(trial, contender)
    except (ValueError, TypeError) as error:  # how estimators refuse a parameter or a problem
        raise InputError(f"cannot draw {contender.entry.name}: {error}") from None
    rows = trial.split.test
    X = trained.encoder.transform(trial.problem.dataset.features[rows])
    tested = trained.predict(X, trial.objective, rows)
    return MethodRegions(
        contender.entry.name,
        trained.learner,
        contender.variant,
        contender.label,
        contender.entry.cost_blind,
        choices=trained.method.own_actions(trained.encoder.transform(grid)).reshape(RESOLUTION, -1),
        test_cost=float(trial.objective.losses(rows, tested).mean()),
        error=float(trial.objective.errors(rows, tested).mean()),
    )
