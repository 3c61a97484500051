"""The default ``abod`` on ``gbdt``, against LightGBM with native categories and the Bayes decision.

Five-fold cross-validation, on one thread. A time covers encoding, fitting and deciding. The
difference in cost is paired by row, and its standard error counts a row's copies as one.
"""

import sys
import time

import numpy as np
from lightgbm import LGBMClassifier
from threadpoolctl import threadpool_limits

from benchmarks.measure import finished, print_table, verdict
from cscbench.costs.decision_step import bayes_decision
from cscbench.experiment.cell import Cell
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan

COSTS = {name: name for name in ("churn-tv", "bank-marketing", "credit-kaggle", "credit-pakdd")}
COSTS["dmc2010-train"] = "dmc2010"
PEER = {"n_estimators": 400, "learning_rate": 0.02, "num_leaves": 15, "min_child_samples": 50}


def peer(cell: Cell) -> tuple[float, np.ndarray]:
    """Its CPU seconds, and the cost of each test row."""
    data, split, objective = cell.trial.problem.dataset, cell.trial.split, cell.trial.objective
    categories = [position for position, column in enumerate(data.columns) if column.levels]
    model, start = LGBMClassifier(**PEER, n_jobs=1, verbose=-1), time.process_time()
    model.fit(data.features[split.train], data.y[split.train], categorical_feature=categories)
    probabilities = model.predict_proba(data.features[split.test])
    decisions = bayes_decision(probabilities, objective.matrices(split.test))
    return time.process_time() - start, objective.losses(split.test, decisions)


def compared(name: str) -> tuple[list[object], bool]:
    options = {"algo": "abod", "learner": "gbdt", "data": name, "cost": COSTS[name]}
    options |= {"folds": 5, "repeats": 1, "baselines": False}
    cells = list(cells_of(plan(Experiment.from_options(options))))
    data = cells[0].trial.problem.dataset
    seconds, costs = np.zeros(2), np.zeros((2, len(data.y)))
    for cell in cells:
        ours, (peer_seconds, peer_costs) = finished(cell), peer(cell)
        seconds += ours.fit_seconds + ours.predict_seconds, peer_seconds
        costs[:, cell.trial.split.test] = ours.losses, peer_costs
    gaps, ratio = costs[0] - costs[1], seconds[0] / seconds[1]
    units = np.arange(len(gaps)) if data.groups is None else data.groups
    error = np.linalg.norm(np.bincount(units, gaps - gaps.mean())) / len(gaps)
    row = [name, *(f"{cost:.5g}" for cost in costs.mean(axis=1))]
    row += [f"{gaps.mean():+.2g} ± {error:.2g}", *(f"{one:.1f}" for one in seconds), f"{ratio:.1f}"]
    return row, gaps.mean() <= 2 * error and ratio <= 3


def main() -> int:
    with threadpool_limits(1):
        rows, met = zip(*map(compared, sys.argv[1:] or COSTS), strict=True)
    headers = ["data", "cost", "LightGBM's", "difference", "seconds", "LightGBM's", "ratio"]
    print_table(headers, rows)
    return verdict("no dearer within two standard errors, in at most 3 times the time", all(met))


if __name__ == "__main__":
    sys.exit(main())
