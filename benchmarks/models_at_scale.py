"""The commands ``fit`` on many classes and ``predict`` on many rows, with synthetic data.

python -m benchmarks.models_at_scale
"""

import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import cscbench, measured, print_table, synthetic, verdict

MOST_MB, MOST_GROWTH_PER_PAIR = 500, 1.25
_PANDAS = "import pandas; pandas.read_csv('new.csv')"


def fitting() -> bool:
    rows, per_pair = [], []
    for n_classes in (2, 25, 50, 100):
        synthetic(2000, 10, n_classes).to_csv("d.csv", index=False)
        seconds, peak = cscbench(
            "fit --algo csovo --no-tune --test-size 0 --cost random --data d.csv --out m"
        )
        pairs = n_classes * (n_classes - 1) // 2
        rows.append([n_classes, pairs, seconds, peak])
        per_pair.append((seconds - rows[0][2]) / pairs)
    shown = [
        [k, n, f"{s:.1f}", f"{1000 * each:.1f}", f"{mb:.0f}"]
        for (k, n, s, mb), each in zip(rows, per_pair, strict=True)
    ]
    print_table(
        ["classes", "pairs", "fit and save (s)", "ms for each further pair", "peak (MB)"], shown
    )
    return per_pair[-1] <= MOST_GROWTH_PER_PAIR * per_pair[1]


def predicting() -> bool:
    def with_shops(n_rows: int) -> pd.DataFrame:
        frame = synthetic(n_rows, 10, 5).round(4)
        frame.insert(0, "shop", np.char.add("s", (np.arange(n_rows) % 300).astype(str)))
        return frame

    with_shops(5000).to_csv("d.csv", index=False)
    cscbench("fit --algo abod --no-tune --test-size 0 --cost random --data d.csv --out m")
    rows, peaks = [], []
    for n_rows in (1_000_000, 4_000_000):
        with_shops(n_rows).rename_axis("id").to_csv("new.csv")
        (seconds, peak), (_, peers) = (
            cscbench("predict m new.csv --out p.csv"),
            measured("-c", _PANDAS),
        )
        rows.append(
            [f"{n_rows:,}", f"{seconds:.0f}", f"{peak:.0f}", f"{peers:.0f}", f"{peak / peers:.2f}"]
        )
        peaks.append(peak)
    print_table(["rows", "predict (s)", "peak (MB)", "pandas.read_csv (MB)", "ratio"], rows)
    return max(peaks) < MOST_MB


def main() -> int:
    with TemporaryDirectory() as folder, chdir(folder):
        in_step, small = fitting(), predicting()
    return verdict(
        f"time in step with the pairs, and predict under {MOST_MB} MB", in_step and small
    )


if __name__ == "__main__":
    sys.exit(main())
