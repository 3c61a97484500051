"""``fit`` and ``predict`` on a synthetic file whose category has a level for every three rows.

python -m benchmarks.many_levels [LEVELS]

The peer is pandas and scikit-learn's TargetEncoder, with the same tree, on the same file.
"""

import math
import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import cscbench, measured, print_table, verdict

ROWS_PER_LEVEL, GROWTH, MOST_EXPONENT = 3, 10, 1.2
_FIT = "fit --algo abod --no-tune --test-size 0 --cost zero-one --data d.csv --out m.model"
_FIT += " --accept merchant"
_PEER = """import pandas as pd
from sklearn.preprocessing import TargetEncoder
from sklearn.tree import DecisionTreeClassifier
X = pd.read_csv('d.csv'); y = X.pop('outcome')
X['merchant'] = TargetEncoder().fit_transform(X[['merchant']], y)
DecisionTreeClassifier(max_depth=8).fit(X, y)"""


def write_payments(n_levels: int) -> None:
    rng = np.random.default_rng(0)
    merchant = rng.permutation(np.arange(n_levels).repeat(ROWS_PER_LEVEL))
    amount = rng.normal(size=len(merchant)).round(4)
    risk = rng.normal(size=n_levels)[merchant] + amount + rng.logistic(size=len(merchant))
    columns = {"merchant": np.char.add("m", merchant.astype(str)), "amount": amount}
    frame = pd.DataFrame({**columns, "outcome": np.where(risk > 1, "fraud", "fine")})
    frame.to_csv("d.csv", index=False)


def main(most_levels: int) -> int:
    jobs = {
        "fit, logistic": lambda: cscbench(f"{_FIT} --learner logistic"),
        "fit, cart": lambda: cscbench(f"{_FIT} --learner cart --param max_depth=8"),
        "predict, cart": lambda: cscbench("predict m.model d.csv --out out.csv"),
        "peer's fit": lambda: measured("-c", _PEER),
    }
    sizes, results = (most_levels // GROWTH, most_levels), []
    for n_levels in sizes:
        with TemporaryDirectory() as scratch, chdir(scratch):
            write_payments(n_levels)
            results.append({name: job() for name, job in jobs.items()})
    rows, met = [], True
    for name in jobs:
        small, large = (result[name] for result in results)
        exponents = [math.log(b / a, GROWTH) for a, b in zip(small, large, strict=True)]
        met &= name == "peer's fit" or max(exponents) <= MOST_EXPONENT
        figures = [f"{a:,.0f}, {b:,.0f}" for a, b in zip(small, large, strict=True)]
        rows.append([name, *figures, ", ".join(f"{one:.2f}" for one in exponents)])
    print(f"{sizes[0]:,} and {sizes[1]:,} levels")
    print_table(["job", "CPU (s)", "peak (MB)", "exponents"], rows)
    return verdict(f"time and memory growing no faster than N^{MOST_EXPONENT}", met)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
