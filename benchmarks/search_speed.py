"""The default csovo, against the full grid on scikit-learn's SVC, at 10,000 rows.

    python -m benchmarks.search_speed [DATA...] [--paths N]

Both sides train on the same 7,500 rows under the random cost. The peer is that of ``svm_speed``,
with its Gram matrix computed once. Its whole search takes hours. So it is timed on N paths, drawn
at random, and scaled up to all of them. A path is the 11 fits of one pair of classes in one fold.
The peer's last fit, on all the training rows, is not counted.
"""

import argparse
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import combinations, groupby, product
from statistics import geometric_mean

import numpy as np
from scipy.stats import sem
from sklearn import config_context
from sklearn.metrics import euclidean_distances
from sklearn.svm import SVC

from benchmarks.measure import finished, first_cell, print_table, timed, verdict
from cscbench.costs.arguments import normalised
from cscbench.data.encoding import FeatureEncoder
from cscbench.experiment.cell import Cell
from cscbench.experiment.splits import inner_parts, with_share_of_rows

DATA = ["census", "bank-marketing", "letter"]
TRAINING_ROWS, MEAN_RATIO = 7500, 50


def smaller_cell(data: str) -> Cell:
    cell = first_cell("csovo", data)
    split, dataset = cell.trial.split, cell.trial.problem.dataset
    split = with_share_of_rows(split, dataset, TRAINING_ROWS / len(split.train))
    return replace(cell, trial=replace(cell.trial, split=split))


def peer_seconds(cell: Cell, n_paths: int) -> tuple[float, float, str]:
    """The CPU seconds of the full grid, their standard error, and the paths that were timed."""
    trial = cell.trial
    dataset, train = trial.problem.dataset, trial.split.train
    X = FeatureEncoder(dataset.columns).fit_transform(dataset.features[train])
    gram, costs = -euclidean_distances(X), trial.objective.action_costs(train)
    folds = inner_parts(dataset, trial.split, trial.protocol)
    paths = list(product(range(len(folds)), combinations(range(costs.shape[1]), 2)))
    drawn = sorted(paths[k] for k in np.random.default_rng(0).permutation(len(paths))[:n_paths])
    seconds = []
    for fold, own in groupby(drawn, key=lambda path: path[0]):
        fit, validate = folds[fold]
        among, across = gram[np.ix_(fit, fit)], gram[np.ix_(validate, fit)]
        scaled = normalised(costs[fit])[0]
        for _, (i, j) in own:
            gaps, start = scaled[:, i] - scaled[:, j], time.process_time()
            if gaps.min() < 0 < gaps.max():
                for C in cell.contender.grid["estimator__C"]:
                    model = SVC(C=C, kernel="precomputed").fit(among, gaps > 0, np.abs(gaps))
                    model.predict(across)
            seconds.append(time.process_time() - start)
    error = sem(seconds) * (1 - len(drawn) / len(paths)) ** 0.5
    return len(paths) * np.mean(seconds), len(paths) * error, f"{len(drawn)} of {len(paths):,}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=DATA)
    parser.add_argument("--paths", type=int, default=10)
    options = parser.parse_args()
    rows, ratios = [], []
    for name in options.data:
        cell = smaller_cell(name)
        ours, _ = timed(partial(finished, cell))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            theirs, error, paths = peer_seconds(cell, options.paths)
        ratios.append(theirs / ours)
        rows.append(
            [name, f"{ours:.1f}", f"{theirs:.0f} ± {error:.0f}", paths, f"{ratios[-1]:.0f}"]
        )
    rows.append(["geometric mean", "", "", "", f"{geometric_mean(ratios):.0f}"])
    print_table(["data", "cscbench (s)", "SVC (s)", "paths timed", "ratio"], rows)
    return verdict(f"{MEAN_RATIO} times faster on average", geometric_mean(ratios) >= MEAN_RATIO)


if __name__ == "__main__":
    sys.exit(main())
