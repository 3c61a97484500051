"""The test cost of the default search against the full grid, on the catalog's multiclass sets.

    python -m benchmarks.search_cost [DATA...] [--algo csovo] [--cost random] [--repeats 5]

All the sets take hours, so name some to run a part. The test is that of ``cscbench compare``.
"""

import argparse
import sys

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.measure import cells, finished, print_table, verdict
from cscbench.analysis.paired import over_splits
from cscbench.data import catalog

DATA = ["bundled", "lin2014", "lin2014-ordinal", "jan2012", "optdigits", "letter"]
DATA += ["churn-tv", "bank-marketing", "credit-pakdd"]
MOST_LOSS, ALPHA = 0.01, 0.05


def compared(name: str, algo: str, **options: object) -> dict[str, float]:
    with threadpool_limits(1):
        quick, full = (
            [finished(cell) for cell in cells(algo, name, search=search, **options)]
            for search in ("quick", "full")
        )
    costs = np.array([[one.test_cost for one in own] for own in (quick, full)])
    gaps = costs[0] - costs[1]
    has_test = len(gaps) > 1 and gaps.any()
    return {
        "default": costs[0].mean(),
        "full": costs[1].mean(),
        "loss": gaps.sum() / costs[1].sum() if gaps.any() else 0.0,
        "p": over_splits(gaps, test_to_train=1 / 3).significance.p if has_test else np.nan,
        "speed": sum(one.fit_seconds for one in full) / sum(one.fit_seconds for one in quick),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=DATA)
    parser.add_argument("--algo", default="csovo")
    parser.add_argument("--cost", default="random")
    parser.add_argument("--repeats", type=int, default=5)
    options = vars(parser.parse_args())
    results = {}
    for name in dict.fromkeys(catalog.expand(options.pop("data"))):
        results[name] = compared(name, **options)
        print(name, *(f"{n}={value:.4g}" for n, value in results[name].items()), file=sys.stderr)
    table = pd.DataFrame(results).T
    rows = [
        [name, f"{default:.4g}", f"{full:.4g}", f"{loss:+.1%}", f"{p:.2f}", f"{speed:.1f}"]
        for name, default, full, loss, p, speed in table.itertuples()
    ]
    rows.append(["mean", "", "", f"{table['loss'].mean():+.2%}", "", ""])
    print_table(["data", "default", "full grid", "difference", "p", "times faster"], rows)
    is_worse = (table["loss"] > 0) & (table["p"] < ALPHA)
    return verdict(
        f"within {MOST_LOSS:.0%} on average, and significantly worse on none",
        table["loss"].mean() <= MOST_LOSS and not is_worse.any(),
    )


if __name__ == "__main__":
    sys.exit(main())
