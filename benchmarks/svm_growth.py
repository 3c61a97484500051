"""How the time and memory of one tuned cell grow with rows (N) and classes (K), on synthetic data.

    python -m benchmarks.svm_growth [--algo csovo osr] [--factors 3 10]

An exponent e says that time grew as factor**e from the usual size. Only memory has a target.
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.measure import in_new_process, print_table, verdict
from benchmarks.svm_memory import MOST_MB

USUAL_ROWS, USUAL_CLASSES = 2000, 5


def measure(algo: str, n_rows: int, n_classes: int) -> tuple[float, float]:
    X, y = make_classification(
        n_rows, n_informative=10, n_classes=n_classes, n_clusters_per_class=1, random_state=0
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "synthetic.csv")
        frame = pd.DataFrame(X).add_prefix("x").assign(label=[f"c{label}" for label in y])
        frame.to_csv(path, index=False)
        return in_new_process(algo, str(path), search="full")[:2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algo", nargs="+", default=["csovo", "osr"])
    parser.add_argument("--factors", nargs="+", type=int, default=[3, 10])
    arguments = parser.parse_args()
    if min(arguments.factors) < 2:
        parser.error("each factor must be 2 or more")
    growths = [(f, 1) for f in arguments.factors] + [(1, f) for f in arguments.factors]
    rows, met = [], True
    for algo in arguments.algo:
        usual, peak = measure(algo, USUAL_ROWS, USUAL_CLASSES)
        rows.append([algo, USUAL_ROWS, USUAL_CLASSES, f"{usual:.2f}", "", f"{peak:.0f}"])
        for by_rows, by_classes in growths:
            size = USUAL_ROWS * by_rows, USUAL_CLASSES * by_classes
            seconds, peak = measure(algo, *size)
            exponent = math.log(seconds / usual, by_rows * by_classes)
            rows.append([algo, *size, f"{seconds:.2f}", f"{exponent:.1f}", f"{peak:.0f}"])
            met &= peak < MOST_MB
    print_table(["algo", "synthetic N", "K", "CPU (s)", "exponent", "peak memory (MB)"], rows)
    return verdict(f"under {MOST_MB} MB at every size", met)


if __name__ == "__main__":
    sys.exit(main())
