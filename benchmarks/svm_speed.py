"""One csovo cell with the full search, against the same protocol on scikit-learn's SVC.

    python -m benchmarks.svm_speed [DATA...]

Both sides get the same split, folds, grid, weights and tolerance. Ours is the whole cell as
``cscbench run`` computes it. The peer is as lean as SVC allows: its Gram matrix is computed once
and sliced once per fold, and its input checks are off.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from statistics import geometric_mean

import numpy as np
from scipy.stats import sem
from sklearn import config_context
from sklearn.metrics import euclidean_distances
from sklearn.svm import SVC

from benchmarks.measure import finished, first_cell, print_table, timed, verdict
from cscbench.arrays import Floats, Ints
from cscbench.costs.arguments import normalised
from cscbench.data.encoding import FeatureEncoder
from cscbench.experiment.cell import Cell
from cscbench.experiment.splits import inner_parts

DATA = ["glass", "vehicle", "vowel", "segment", "satimage"]
MEAN_RATIO, LEAST_RATIO = 25, 4

# From rows to fit, their costs, rows to predict and a grid: the predictions for each C.
Search = Callable[[Ints, Floats, Ints, list[float]], Iterator[Ints]]


def tuned(cell: Cell, search_on: Callable[[Floats], Search]) -> Ints:
    """A peer's test predictions under the cell's protocol."""
    trial, grid = cell.trial, list(cell.contender.grid["estimator__C"])
    dataset, train, test = trial.problem.dataset, trial.split.train, trial.split.test
    encoder = FeatureEncoder(dataset.columns).fit(dataset.features[train])
    search = search_on(encoder.transform(dataset.features))
    costs = trial.objective.costs.matrix[dataset.y]
    totals = np.zeros(len(grid))
    for part in inner_parts(dataset, trial.split, trial.protocol):
        fit, validate = train[part[0]], train[part[1]]
        path = search(fit, normalised(costs[fit])[0], validate, grid)
        totals += [costs[validate, predictions].sum() for predictions in path]
    return next(search(train, normalised(costs[train])[0], test, [grid[totals.argmin()]]))


def svc_on_one_gram_matrix(X: Floats) -> Search:
    gram = -euclidean_distances(X)

    def search(fit: Ints, costs: Floats, new: Ints, grid: list[float]) -> Iterator[Ints]:
        among, across = gram[np.ix_(fit, fit)], gram[np.ix_(new, fit)]
        for C in grid:
            votes = np.zeros((len(new), costs.shape[1]))
            for i, j in combinations(range(costs.shape[1]), 2):
                gaps = costs[:, i] - costs[:, j]
                assert gaps.all()  # random costs never tie, so no row needs to be left out
                model = SVC(C=C, kernel="precomputed").fit(among, gaps > 0, np.abs(gaps))
                prefers_j = model.predict(across)
                votes[:, i] += ~prefers_j
                votes[:, j] += prefers_j
            yield votes.argmax(axis=1)

    return search


def race(
    cells: list[Cell], peer: str, search_on: Callable[[Floats], Search]
) -> tuple[list[float], bool]:
    """Print a table. Returns the speed ratios, and whether all test costs are within noise."""
    rows, ratios, within_noise = [], [], True
    for cell in cells:
        ours, outcome = timed(partial(finished, cell))
        theirs, predictions = timed(partial(tuned, cell, search_on))
        losses = cell.trial.objective.losses(cell.trial.split.test, predictions)
        within_noise &= abs(losses.mean() - outcome.test_cost) <= sem(losses)
        ratios.append(theirs / ours)
        times = f"{ours:.2f}", f"{theirs:.2f}", f"{ratios[-1]:.1f}"
        costs = f"{outcome.test_cost:.1f}", f"{losses.mean():.1f} ± {sem(losses):.1f}"
        same = f"{np.mean(predictions == outcome.predictions['action']):.1%}"
        rows.append([cell.trial.problem.dataset.name, *times, *costs, same])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.1f}"])
    headers = ["data", "cscbench (s)", f"{peer} (s)", "ratio", "cost", "peer's cost", "same answer"]
    print_table(headers, rows)
    return ratios, within_noise


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=DATA)
    cells = [first_cell("csovo", name, search="full") for name in parser.parse_args().data]
    with config_context(assume_finite=True, skip_parameter_validation=True):
        ratios, within_noise = race(cells, "SVC", svc_on_one_gram_matrix)
    return verdict(
        f"{MEAN_RATIO} times faster on average and {LEAST_RATIO} times on every set, "
        "with test costs within one standard error",
        geometric_mean(ratios) >= MEAN_RATIO and min(ratios) >= LEAST_RATIO and within_noise,
    )


if __name__ == "__main__":
    sys.exit(main())
