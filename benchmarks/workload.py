"""How far the estimate of a cell's time, made before it starts, is from its real time.

python -m benchmarks.workload
"""

import sys
from functools import partial
from statistics import median

from benchmarks.measure import print_table, synthetic, timed, verdict
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.runner.workload import cell_seconds

# Methods, a learner, and the data: a name, or the rows, columns and classes of a synthetic set.
CASES = [
    ("csovo,ovo,osr,ft,auto", None, "vowel"),
    ("csovo,ovo,osr,abod,dse,metacost,auto", None, "segment"),
    ("csovo,ovo,auto", None, (8000, 30, 3)),
    ("csovo,ovo,abod,auto", None, (600, 10, 40)),
    ("csovo", "libsvm", "vehicle"),
    ("csovo,abod", "logistic", (20_000, 30, 5)),
    ("csovo,abod", "forest", "vehicle"),
    ("abod", "forest", (8000, 30, 3)),
    ("abod,regression", "gbdt", "vehicle"),
    ("csovo,osr", "nystroem", (20_000, 30, 5)),
    ("br,pcc,cft,lp,clems,plst,auto", None, "yeast"),
]
MOST = 5


def main() -> int:
    rows, factors = [], []
    for algo, learner, data in CASES:
        options = {"algo": algo, "learner": learner, "repeats": 1, "baselines": False}
        options |= {"cost": "f1" if data == "yeast" else "random"}
        options |= {"data": data if isinstance(data, str) else synthetic(*data)}
        [block] = plan(Experiment.from_options({n: v for n, v in options.items() if v is not None}))
        for cell in cells_of([block]):
            guess = cell_seconds(block, cell.contender)
            seconds, _ = timed(partial(evaluate, cell), budget=0)
            factors.append(max(guess / seconds, seconds / guess))
            name = f"{cell.contender.entry.name}/{cell.contender.learner}"
            rows.append([name, data, f"{seconds:.2f}", f"{guess:.2f}", f"{guess / seconds:.2f}"])
    print_table(["method", "data", "real (s)", "estimate (s)", "ratio"], rows)
    print(f"The median factor is {median(factors):.1f}, and the largest {max(factors):.1f}.")
    return verdict(f"within a factor of {MOST}", max(factors) <= MOST)


if __name__ == "__main__":
    sys.exit(main())
