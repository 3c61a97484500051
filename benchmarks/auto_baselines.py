"""The time of the baselines that a run adds to ``auto``, against that of ``auto``.

python -m benchmarks.auto_baselines

The costs are those that a cost-blind method aims at. So a fair twin has the test cost of ``auto``.
"""

import sys
from functools import partial

from benchmarks.measure import finished, first_cell, print_table, synthetic, timed, verdict
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.learners import trees

CASES = [
    ("glass", "zero-one"),
    ("segment", "zero-one"),
    ((30_000, 20, 3), "zero-one"),
    ("emotions", "hamming"),
    ("scene", "hamming"),
]


def main() -> int:
    trees.warm_up()
    finished(first_cell("auto", "iris"))  # its imports are no part of any time
    rows, ratios = [], []
    for data, cost in CASES:
        options = {"algo": "auto", "cost": cost, "repeats": 1}
        options |= {"data": data if isinstance(data, str) else synthetic(*data)}
        cells = cells_of(plan(Experiment.from_options(options)))
        (own, auto), *added = (timed(partial(finished, cell), budget=1) for cell in cells)
        seconds, twin = sum(seconds for seconds, _ in added), added[0][1]
        ratios.append(seconds / own)
        times = (f"{one:.2f}" for one in (own, seconds, ratios[-1]))
        rows.append([data, *times, f"{auto.test_cost:.4f}", f"{twin.test_cost:.4f}"])
    print_table(["data", "auto (s)", "baselines (s)", "ratio", "auto's cost", "twin's cost"], rows)
    return verdict("the baselines take no longer than auto", max(ratios) <= 1)


if __name__ == "__main__":
    sys.exit(main())
