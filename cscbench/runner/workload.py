"""A cell's CPU seconds, from the size of its problem alone. It is good to a factor of a few.

The constants are fitted to the cells of ``python -m benchmarks.workload``.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cscbench.costs.objective import MulticlassObjective
from cscbench.data.dataset import Dataset
from cscbench.data.wide_categories import MOST_DENSE_LEVELS
from cscbench.experiment import FROM_COLUMNS
from cscbench.experiment.contender import Contender
from cscbench.experiment.plan import Block
from cscbench.learners.svm import MAX_ROWS
from cscbench.methods.auto.budget import Shape, default_budget
from cscbench.options import INNER_FOLDS

_PAIRWISE = ("csovo", "wap", "apft", "soft-csovo", "cslp-csovo")
_ONE_MODEL = {"plain", "abod", "metacost", "costing", "lp", "cslp-abod", "clems"}
_ONE_MODEL |= {"plst", "cplst", "faie"}
_ONE_MODEL |= {"contaminated", "credal-ensemble", "rank-interval", "set-bayes"}
_COUNTS = ("n_models", "n_chains", "max_passes")  # parameters that multiply the work
_OUT_OF_BAG = ("plain", "abod", "ova", "ovo", "regression", "br", "lp", "clems", "cslp-abod")


class Work(NamedTuple):
    """What a method asks of its learner in one fit."""

    models: float
    rows: float  # for each of them
    outputs: float = 1  # of each: classes or coordinates


def cell_seconds(block: Block, contender: Contender) -> float:
    data, protocol, name = block.problem.dataset, block.protocol, contender.entry.name
    n, width = block.n_train * contender.train_size, _width(data)
    is_instant = contender.entry.ignores_features or name in FROM_COLUMNS
    if is_instant or (contender.learner == "svm" and n > MAX_ROWS):
        return 1e-3 + 2e-8 * n * width
    candidates = math.prod(map(len, contender.grid.values())) if protocol.tune else 1.0
    folds = 0.0 if candidates == 1 else 0.6 if protocol.validation_size else 0.7 * INNER_FOLDS
    if contender.learner == "forest":
        candidates = 1.3
        folds *= name not in _OUT_OF_BAG
    elif contender.learner in ("svm", "nystroem"):
        candidates **= 0.7  # warm starts
    return (1 + candidates * folds) * _fit_seconds(block, contender, n, width)


def _fit_seconds(block: Block, contender: Contender, n: float, width: float) -> float:
    n_classes, entry = len(block.problem.dataset.classes), contender.entry
    if entry.name == "auto":
        budget = contender.fixed.get("time_budget")
        budget = budget or default_budget(Shape(int(n), int(width), n_classes))
        return min(0.3 + 1.7e-4 * n * math.sqrt(width + n_classes), budget)
    if entry.extra == "deep":
        return 0.5 + 3e-4 * n * (1 + width / 500) * (5 if "robust" in entry.name else 1)
    if entry.learner is None and contender.family is None:
        return 0.01 + 2e-7 * n * width
    models, rows, outputs = _work(block, contender, n)
    if contender.learner in ("svm", "libsvm") and outputs > 2:
        models, rows = models * outputs * (outputs - 1) / 2, 2 * rows / outputs
    slope = rows * math.log2(rows + 2) * (1 + outputs / 20)
    each = {
        "svm": 1e-4 + 8e-7 * rows + 1.3e-9 * rows * n,
        "libsvm": 4e-3 + rows**2 * (2e-8 + 1e-10 * width),
        "nystroem": outputs * (0.1 + 5e-6 * rows),
        "logistic": 5e-4 + rows * width * (6e-8 if outputs == 1 else 1e-7 * outputs),
        "cart": 1e-3 + 3e-8 * slope * width,
        "forest": 0.12 + 5e-6 * slope * math.sqrt(width),
        "gbdt": outputs * (0.1 + width * (4e-3 + 3e-7 * rows)),
    }.get(contender.learner, 1e-3 + 2e-8 * rows * width)
    return models * (each + 1e-8 * n)


def _work(block: Block, contender: Contender, n: float) -> Work:
    name, data, settings = contender.entry.name, block.problem.dataset, contender.fixed
    settings = {**contender.defaults, **settings}
    count = len(data.classes)
    if "max_label_sets" in settings:
        count = min(len(np.unique(data.y[:5000], axis=0)), settings["max_label_sets"])
    counted = ("n_samples",) if name == "costing" else _COUNTS
    times = math.prod(value for key in counted if isinstance(value := settings.get(key), int))
    pairs = count * (count - 1) / 2
    if name == "ovo":
        return Work(pairs, 2 * n / count)
    if name in _PAIRWISE:
        return Work(pairs, n * _share_with_a_preference(block))
    if name == "dse":
        return Work(1, n * count, count)
    if name in _ONE_MODEL:
        return Work(times, n, count if count > 2 else 1)
    return Work(times * (settings.get("n_bits") or count * (count if name == "secoc" else 1)), n)


def _share_with_a_preference(block: Block) -> float:
    """Of the rows, between two actions. The others are no part of that pair's problem."""
    trial = next(block.trials())
    if not isinstance(trial.objective, MulticlassObjective):
        return 1.0
    costs = trial.objective.action_costs(trial.split.train[:: 1 + len(trial.split.train) // 20])
    ties = [(np.unique(row, return_counts=True)[1] ** 2).sum() - len(row) for row in costs]
    return 1 - float(np.mean(ties)) / (costs.shape[1] * (costs.shape[1] - 1))


def _width(data: Dataset) -> float:
    """How many numbers an encoded row holds."""
    if sparse.issparse(data.features):
        return 1 + 3 * data.features.nnz / len(data)
    levels = (len(column.levels) for column in data.columns)
    return sum(count if 2 < count <= MOST_DENSE_LEVELS else 1 for count in levels)
