"""The default csovo on 30,000 synthetic rows, against each of the learners that it chooses from.

    python -m benchmarks.search_learner [--repeats N]

The table has 20 columns and three overlapping classes, and the cost is the random one.
"""

import argparse
import sys

import numpy as np

from benchmarks.measure import cells, finished, print_table, synthetic, verdict

MOST_TIMES, MOST_LOSS = 5, 0.01


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    table, repeats = synthetic(30_000, 20, 3), parser.parse_args().repeats
    rows, seconds, costs = [], {}, {}
    for learner in (None, "nystroem", "svm"):
        own = [finished(cell) for cell in cells("csovo", table, learner=learner, repeats=repeats)]
        seconds[learner] = np.mean([one.fit_seconds + one.predict_seconds for one in own])
        costs[learner] = np.mean([one.test_cost for one in own])
        used = ", ".join(one.params.get("learner", learner) for one in own)
        rows.append(
            [learner or "default", f"{seconds[learner]:.1f}", f"{costs[learner]:.1f}", used]
        )
    print_table(["learner", "CPU (s) a split", "test cost", "used"], rows)
    times = seconds[None] / seconds["nystroem"]
    loss = costs[None] / min(costs["nystroem"], costs["svm"]) - 1
    print(f"{times:.1f} times as long as nystroem, at {loss:+.1%} of the better learner's cost.")
    return verdict(
        f"at most {MOST_TIMES} times as long, and within {MOST_LOSS:.0%}",
        times <= MOST_TIMES and loss <= MOST_LOSS,
    )


if __name__ == "__main__":
    sys.exit(main())
