"""The peak memory of one tuned osr cell on a large data set.

python -m benchmarks.svm_memory [DATA...]
"""

import argparse
import sys

from benchmarks.measure import in_new_process, print_table, verdict

MOST_MB = 4000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["letter"])
    results = {
        name: in_new_process("osr", name, search="full") for name in parser.parse_args().data
    }
    print_table(
        ["data", "CPU (s)", "peak memory (MB)", "cost", "error"],
        [
            [name, f"{seconds:.1f}", f"{peak:.0f}", f"{cell.test_cost:.1f}", f"{cell.error:.1%}"]
            for name, (seconds, peak, cell) in results.items()
        ],
    )
    return verdict(f"under {MOST_MB} MB", all(peak < MOST_MB for _, peak, _ in results.values()))


if __name__ == "__main__":
    sys.exit(main())
