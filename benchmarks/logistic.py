"""Default ``abod`` on two contests' training files, against scikit-learn's logistic regression.

    python -m benchmarks.logistic [--seeds 10]

On the Data Mining Cup 2010 the peer is L-BFGS on columns scaled to [-1, 1], with every value of the
grid in five folds. On the Cup of 2019 it is a standardised pipeline, tuned by the cost from C =
0.001 to 10,000, on the same folds as ours. The gain there
varies by 40 from seed to seed, so the mean of several counts.
"""

import argparse
import sys
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import finished, print_table, timed, verdict
from cscbench.arrays import Floats
from cscbench.experiment.cell import Cell
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan

LEAST_RATIO = 8
CUP_2010 = {"data": "dmc2010-train", "cost": "dmc2010", "repeats": 1}
CUP_2019 = {"data": "dmc2019", "cost": "dmc2019", "folds": 5, "repeats": 1}
UNSCALED = {"param": {"standardise": False, "solver": "lbfgs"}, "search": "full"}
STANDARDISED = {
    "learner": make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000)),
    "grid": {"logisticregression__C": [10.0**power for power in range(-3, 5)]},
}


def cells(**options: Any) -> list[Cell]:
    return cells_of(plan(Experiment.from_options({"algo": "abod", "baselines": False} | options)))


def measure(runs: list[list[Cell]]) -> tuple[float, list[Floats]]:
    """The CPU seconds, and the cost of each test row of each run."""
    seconds, outcomes = timed(lambda: [[*map(finished, run)] for run in runs], budget=0)
    return seconds, [np.concatenate([outcome.losses for outcome in run]) for run in outcomes]


def compare(peer: dict[str, Any], seeds: int, **options: Any) -> tuple[list[str], float, bool]:
    """A table row, the ratio of the times, and whether our cost is level or lower."""
    (seconds, ours), (peer_seconds, theirs) = (
        measure([cells(**options, **own, seed=seed) for seed in range(seeds)]) for own in ({}, peer)
    )
    excess = np.array(ours) - np.array(theirs)
    # Of one seed's total: from its rows, or else from how the seeds differ.
    error = (
        excess.std(ddof=1) * excess.size**0.5
        if seeds == 1
        else excess.sum(axis=1).std(ddof=1) / seeds**0.5
    )
    figures = [seconds, peer_seconds, peer_seconds / seconds]
    figures += [-np.sum(ours) / seeds, -np.sum(theirs) / seeds, error]
    row = [options["data"], *(f"{figure:,.1f}" for figure in figures)]
    return row, peer_seconds / seconds, excess.sum() / seeds <= error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="for the Cup of 2019")
    seeds = parser.parse_args().seeds
    large = compare(UNSCALED, 1, **CUP_2010)
    small = compare(STANDARDISED, seeds, **CUP_2019)
    print_table(
        ["data", "ours (s)", "peer (s)", "times faster", "our gain", "its gain", "paired error"],
        [large[0], small[0]],
    )
    target = f"{LEAST_RATIO} times faster on 2010, and no cost higher by over a standard error"
    return verdict(target, large[1] >= LEAST_RATIO and large[2] and small[2])


if __name__ == "__main__":
    sys.exit(main())
