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
    ("csovo", "page-blocks", {}),
    ("csovo", (24_000, 12, 4), {}),
    ("wap", "optdigits", {}),
    ("osr", "california", {"cost": "absolute"}),
    ("ft", "abalone", {"learner": "libsvm", "validation_size": 0.2}),
    ("ovo", (60_000, 15, 4), {"learner": "nystroem"}),
    ("abod", "credit-kaggle", {"cost": "credit-kaggle"}),
    ("abod", "churn-tv", {"cost": "churn-tv", "learner": "gbdt"}),
    ("regression", (12_000, 25, 4), {"learner": "gbdt", "tune": False}),
    ("abod", "computer", {"learner": "forest"}),
    ("metacost", "splice", {}),
    ("secoc", "yeast-uci", {"learner": "logistic"}),
    ("plain", "usps", {"learner": "sklearn.ensemble:ExtraTreesClassifier"}),
    ("credal-ensemble", "dna", {}),
    ("auto", "bank", {}),
    ("auto", "credit-pakdd", {"cost": "credit-pakdd"}),
    ("clems", "medical", F1),
    ("cft", "scene", F1),
    ("pcc", "slashdot", F1),
    ("aosr-dnn", "satimage", {}),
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
