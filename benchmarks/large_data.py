"""One tuned split of synthetic data with 30 columns and 5 classes, at 100,000 and 1,000,000 rows.

python -m benchmarks.large_data
"""

import math
import sys

from benchmarks.measure import in_new_process, print_table, verdict

SIZES = 100_000, 1_000_000
MOST_MB, MOST_EXPONENT = 8000, 1.2


def main() -> int:
    rows, met = [], True
    for algo in ("csovo", "osr"):
        results = [
            in_new_process(algo, (size, 30, 5), learner="nystroem", search="full") for size in SIZES
        ]
        exponent = math.log(results[1][0] / results[0][0], SIZES[1] / SIZES[0])
        met &= results[1][1] < MOST_MB and exponent <= MOST_EXPONENT
        for size, (seconds, peak, outcome), growth in zip(
            SIZES, results, ("", f"{exponent:.2f}"), strict=True
        ):
            rows.append(
                [
                    algo,
                    f"{size:,}",
                    f"{seconds:.0f}",
                    f"{peak:.0f}",
                    f"{outcome.test_cost:.1f}",
                    growth,
                ]
            )
    print_table(["method", "rows", "CPU (s)", "peak (MB)", "cost", "exponent"], rows)
    return verdict(f"under {MOST_MB} MB, and time growing no faster than N^{MOST_EXPONENT}", met)


if __name__ == "__main__":
    sys.exit(main())
