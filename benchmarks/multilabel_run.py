"""One split of a multilabel run, against the same with forests that share no work.

    python -m benchmarks.multilabel_run

The run is ``--algo clems,cft,pcc --cost f1 --data emotions,scene,yeast``, with its baselines.
"""

import sys
from dataclasses import replace
from functools import partial

from scipy.stats import sem
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks.measure import print_table, timed, verdict
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.learners.families import FAMILIES

RUN = {"algo": "clems,cft,pcc", "cost": "f1", "data": "emotions,scene,yeast", "repeats": 1}
UNSHARED = replace(
    FAMILIES["forest"],
    classifier=RandomForestClassifier,
    regressor=partial(RandomForestRegressor, max_features="sqrt"),
)
MOST_SHARE = 0.25


def main() -> int:
    rows, ours, theirs, within_noise = [], 0.0, 0.0, True
    for cell in cells_of(plan(Experiment.from_options(RUN))):
        seconds, outcome = peers_seconds, peers = timed(partial(evaluate, cell), budget=0)
        if cell.contender.learner == "forest":
            unshared = replace(cell, contender=replace(cell.contender, family=UNSHARED))
            peers_seconds, peers = timed(partial(evaluate, unshared), budget=0)
        ours, theirs = ours + seconds, theirs + peers_seconds
        within_noise &= abs(outcome.test_cost - peers.test_cost) <= sem(peers.losses)
        scores = (
            f"{1 - outcome.test_cost:.3f}",
            f"{1 - peers.test_cost:.3f} ± {sem(peers.losses):.3f}",
        )
        rows.append([cell.title, f"{seconds:.1f}", f"{peers_seconds:.1f}", *scores])
    rows.append(["all", f"{ours:.0f}", f"{theirs:.0f}", f"ratio {ours / theirs:.2f}"])
    print_table(["cell", "shared (s)", "unshared (s)", "F1", "unshared F1"], rows)
    met = ours <= MOST_SHARE * theirs and within_noise
    return verdict("a quarter of the time, with F1 within one standard error", met)


if __name__ == "__main__":
    sys.exit(main())
