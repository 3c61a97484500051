"""Versions of a problem: with its rarest class rarer or costlier to miss, or with labels hidden."""

from dataclasses import replace

import numpy as np

from cscbench.arrays import Ints
from cscbench.costs.objective import MulticlassObjective, Objective
from cscbench.data.dataset import Dataset
from cscbench.errors import InputError
from cscbench.experiment.cell import Problem
from cscbench.hashing import derive_seed, digest

FEWEST_ROWS = 4
_BY_ROW = [
    "features",
    "y",
    "costs",
    "weights",
    "groups",
    "copies",
    "times",
    "featureless_costs",
    "folds",
]
_BY_ROW += ["file_rows"]


def with_imbalance(dataset: Dataset, ratio: float) -> Dataset:
    """The largest class is then ``ratio`` times the rarest, which loses rows at random.

    A higher ratio's rows are among a lower one's.
    """
    if dataset.task != "multiclass" or dataset.test_rows is not None:
        raise InputError(f"--imbalance needs multiclass data with no --test-data: {dataset.name}.")
    counts, rare = np.bincount(dataset.y), _rarest(dataset)
    size, name = round(counts.max() / ratio), dataset.classes[rare]
    if not FEWEST_ROWS <= size <= counts[rare]:
        raise InputError(
            f"{dataset.name}: --imbalance {ratio:g} needs {size} rows of {name!r}. "
            f"Choose ratios from {counts.max() / counts[rare]:.3g}, which the data has, to "
            f"{counts.max() / FEWEST_ROWS:.3g}."
        )
    lost = np.random.default_rng(0).permutation(np.flatnonzero(dataset.y == rare))[size:]
    rows = np.delete(np.arange(len(dataset)), lost)
    arrays = {name: getattr(dataset, name) for name in _BY_ROW}
    tables = {
        name: getattr(dataset, name) for name in ("inputs", "incumbent", "segments", "timeline")
    }
    return replace(
        dataset,
        name=f"{dataset.name} (imbalance {ratio:g})",
        **{name: table.only(table.positions, rows) for name, table in tables.items() if table},
        **{name: values[rows] for name, values in arrays.items() if values is not None},
    )


def with_asymmetry(objective: Objective, factor: float) -> Objective:
    """Each mistake on the rarest class costs ``factor`` times as much more than its best action."""
    assert isinstance(objective, MulticlassObjective)
    costs, rare = objective.costs, _rarest(objective.dataset)
    matrix = np.array(costs.matrix, dtype=float)
    mistakes = slice(len(costs.classes) if costs.actions_are_classes else None)
    matrix[rare, mistakes] += (factor - 1) * (matrix[rare, mistakes] - matrix[rare].min())
    costs = replace(costs, matrix=matrix, experts={}, expert_weights={}, formulas=None)
    return replace(objective, costs=costs.with_right_actions(matrix))


def asymmetric_problem(problem: Problem, cost_kind: str, factor: float) -> Problem:
    if cost_kind != "class-dependent":
        raise InputError(f"--asymmetry needs one cost matrix, and {problem.cost_name} has none.")
    rare = problem.dataset.classes[_rarest(problem.dataset)]
    note = f"mistakes on {rare!r} cost {factor:g} times as much"
    return replace(
        problem,
        cost_name=f"{problem.cost_name} (asymmetry {factor:g})",
        cost_fingerprint=digest(problem.cost_fingerprint, float(factor)),
        cost_explanation="; ".join(filter(None, [problem.cost_explanation, note])),
    )


def with_hidden_labels(dataset: Dataset, rows: Ints, share: float, seed: int) -> Dataset:
    """Each label of these rows is hidden with that chance. A higher share hides these and more."""
    y, rng = dataset.y.astype(float), np.random.default_rng(derive_seed(seed, "hidden labels"))
    y[rows] = np.where(rng.random(y[rows].shape) < share, np.nan, y[rows])
    return replace(dataset, y=y)


def _rarest(dataset: Dataset) -> int:
    """Of several, the last."""
    counts = np.bincount(dataset.y[dataset.own_rows])
    return int(np.flatnonzero(counts == counts[counts > 0].min())[-1])
