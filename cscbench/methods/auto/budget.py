"""What each member takes, in CPU seconds, as estimated from the data's shape.

A budget is spent by these estimates, and never by the clock, so that scores repeat. A change to a
constant can change the pool, and needs a new revision.
"""

from math import ceil, inf, sqrt
from typing import Literal, NamedTuple

import numpy as np

from cscbench.arrays import Floats
from cscbench.methods.auto.folds import INDEPENDENT, Folds

# Classes exclude each other and labels do not. Both are marked by 0 and 1. Ranks are those of
# ordered classes, and costs those of the actions.
Targets = Literal["classes", "labels", "ranks", "costs"]

MANY_ROWS = 25_000
MIN_SAMPLED_ROWS = 2000
MAX_LINEAR_ROWS = 60_000  # for one fit: more add little, and slow its convergence too
BOOSTING_RUNS = 6  # the default budget for many rows, in plain fits of 100 rounds


class Shape(NamedTuple):
    rows: int
    columns: int
    outputs: int
    density: float = 1.0  # the share of cells that are not 0

    @classmethod
    def of(cls, X: Floats, n_outputs: int) -> "Shape":
        return cls(len(X), X.shape[1], n_outputs, int(np.count_nonzero(X)) / X.size)


def default_budget(shape: Shape) -> float:
    return inf if shape.rows <= MANY_ROWS else BOOSTING_RUNS * _boosting("classes", shape)


def affordable_rows(budget: float, shape: Shape) -> int:
    """For the whole pool or, where that would leave few rows, for trees and landmarks."""
    while shape.rows > MIN_SAMPLED_ROWS:
        light = pooling_seconds(shape) + 40 * tree_seconds(shape, INDEPENDENT)
        light += member_seconds("classes", shape, INDEPENDENT)["landmarks"]
        whole = BOOSTING_RUNS * _boosting("classes", shape)
        if budget >= (light if shape.rows <= 2 * MANY_ROWS else whole):
            break
        shape = shape._replace(rows=max(MIN_SAMPLED_ROWS, ceil(0.9 * shape.rows)))
    return shape.rows


def rows_per_tree(n_rows: int) -> int | None:
    return max(15_000, n_rows // 10) if n_rows > MANY_ROWS else None


def tree_seconds(shape: Shape, folds: Folds) -> float:
    n, width, outputs, _ = shape
    growing = 3e-7 * (rows_per_tree(n) or n) * sqrt(width) * (1.2 + min(outputs, 200) / 12)
    return (1e-3 + growing + 1.5e-7 * n) * (1 + folds.in_time_order)


def pooling_seconds(shape: Shape) -> float:
    return 0.05 + 1e-7 * shape.rows * (shape.columns + 8 * shape.outputs)


def member_seconds(kind: Targets, shape: Shape, folds: Folds) -> dict[str, float]:
    n, width, outputs, density = shape
    refits = 2.5 if folds.are_related else 1
    pairs = refits * n * min(n, 4500)  # regions overlap, so they are as costly as one large kernel
    kernel = 0.05 + pairs * (1e-11 * min(n, 3000) + 4e-8 + 5e-11 * (width + outputs))
    return {
        "rbf": kernel,
        # Under costs, the pairs of actions come with it.
        "laplacian": (kernel + 2e-10 * pairs * min(width, 300)) * (2 if kind == "costs" else 1),
        "third kernel": kernel,
        "landmarks": 0.15 + n * (1.6e-5 + 3e-8 * (width + outputs)),
        "few landmarks": n * (3e-6 + 1e-8 * (width + outputs)),
        "boosting": (3 + folds.in_time_order) * _boosting(kind, shape),
        "linear": _linear(kind, shape),
        "discriminant": 0.01 + 7e-8 * n * width,
        "quadratic": 0.01 + 2e-8 * n * (min(width, 40) * (outputs + 2) + 2 * width),
        "nearest": refits * 1e-8 * n * min(n, 3000 * outputs),
        "keywords": min(outputs, 200) * (0.01 + 1e-6 * n * width * density),
    }


def _linear(kind: Targets, shape: Shape) -> float:
    _, width, outputs, _ = shape
    n = min(shape.rows, 1.5 * MAX_LINEAR_ROWS)  # a fold's fit has two thirds of them
    if kind == "classes" and outputs > 2:
        return 0.1 + 5e-7 * n * width * outputs
    return 0.03 + n * width * (2e-7 + 2e-10 * min(n, width))


def _boosting(kind: Targets, shape: Shape) -> float:
    n, width, outputs, _ = shape
    n_models = 1 if kind == "classes" and outputs == 2 else outputs
    return n_models * (0.1 + 6e-6 * n + width * (0.012 + 4e-7 * n))
