"""How far the estimate of a cell's time, made before it starts, is from its real time.

python -m benchmarks.estimate

The cells were chosen before any of them was run, and the estimate was built on others. Whoever
changes it after seeing these results must choose new cells. One of them needs PyTorch.
"""

import sys
from functools import partial
from statistics import median

from benchmarks.measure import first_cell, print_table, synthetic, timed, verdict
from cscbench.experiment.evaluation import evaluate
from cscbench.learners.borrowed import import_originals
from cscbench.runner.sampling import estimate

F1 = {"cost": "f1"}
# A method, the data (a name, or a synthetic set's rows, columns and classes), and options.
CELLS = [
    ("csovo", "computer", {"cost": "absolute"}),
    ("wap", (40_000, 8, 3), {}),
    ("apft", "dna", {}),
    ("regression", (16_000, 10, 4), {}),
    ("ova", "splice", {"learner": "libsvm", "tune": False}),
    ("osr", (90_000, 12, 3), {"learner": "nystroem"}),
    ("class-weight", (200_000, 20, 4), {}),
    ("csovo", "page-blocks", {"learner": "gbdt"}),
    ("threshold", "bank-marketing", {"cost": "bank-marketing", "learner": "forest"}),
    ("costing", "abalone", {}),
    ("tree", "soybean", {"learner": "cart"}),
    ("abod", "census", {"learner": "sklearn.neighbors:KNeighborsClassifier"}),
    ("ncc", "letter", {}),
    ("soft-osr", "vowel", {}),
    ("auto", "optdigits-imbalanced", {}),
    ("auto", "enron", F1),
    ("ecc", "birds", F1),
    ("rakel", "emotions", F1),
    ("plst", "arts", F1),
    ("abod-dnn", (15_000, 16, 5), {}),
]
FACTOR, SHARE = 3, 0.9


def main() -> int:
    rows, factors = [], []
    import_originals()
    for algo, data, options in CELLS:
        cell = first_cell(algo, data if isinstance(data, str) else synthetic(*data), **options)
        cell.contender.entry.load()
        if (family := cell.contender.family) and family.warm_up:
            family.warm_up()
        spent, estimated = timed(partial(estimate, cell), budget=0)
        seconds, outcome = timed(partial(evaluate, cell), budget=0)
        if outcome.status != "ok" or estimated.fit_seconds is None:
            raise RuntimeError(f"{cell.title}: {outcome.message or estimated.message}")
        ratio = estimated.fit_seconds / seconds
        factors.append(max(ratio, 1 / ratio))
        figures = (f"{one:.2f}" for one in (seconds, estimated.fit_seconds, ratio, spent))
        rows.append([f"{algo}/{cell.contender.learner}", data, *figures])
        print(*rows[-1], file=sys.stderr)
    print_table(["method", "data", "real (s)", "estimate (s)", "ratio", "samples (s)"], rows)
    within = sum(factor <= FACTOR for factor in factors)
    print(
        f"{within} of {len(factors)} are within a factor of {FACTOR}. The median factor is "
        f"{median(factors):.1f}, and the largest {max(factors):.1f}."
    )
    return verdict(f"{SHARE:.0%} within a factor of {FACTOR}", within >= SHARE * len(factors))


if __name__ == "__main__":
    sys.exit(main())
