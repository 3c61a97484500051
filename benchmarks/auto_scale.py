"""auto on many rows, on many labels, under a time budget, and as a saved model.

python -m benchmarks.auto_scale [rows] [million] [labels] [budget] [model]
"""

import sys
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from sklearn.datasets import make_multilabel_classification

from benchmarks.measure import (
    cscbench,
    finished,
    first_cell,
    in_new_process,
    print_table,
    synthetic,
    timed,
    verdict,
)
from cscbench.data.loading import load_dataset

MOST_TIMES_BOOSTING, MOST_TIMES_BR, MOST_MB = 8, 5, 8000
MOST_MODEL_MB, MOST_PREDICT_SECONDS = 15, 3

# Boosting with scikit-learn's own settings.
PLAIN = {"encoding": "one-hot", "max_iter": 100, "learning_rate": 0.1, "max_leaf_nodes": 31}
PLAIN |= {"l2_regularization": 0.0, "max_features": 1.0}


def against_boosting(shapes: list[tuple[int, int, int]]) -> bool:
    table, met = [], True
    for shape in shapes:
        own, peak, outcome = in_new_process("auto", shape)
        peer, _, rival = in_new_process("abod", shape, learner="gbdt", tune=False, param=PLAIN)
        met &= own <= MOST_TIMES_BOOSTING * peer and peak < MOST_MB
        figures = own, peer, own / peer, peak, outcome.test_cost, rival.test_cost
        table.append([*shape, *(f"{figure:.1f}" for figure in figures)])
    headers = ["auto (s)", "abod on gbdt (s)", "ratio", "peak (MB)", "cost", "abod's cost"]
    print_table(["rows", "columns", "classes", *headers], table)
    return met


def labels() -> bool:
    table, ratios = [], []
    for width, length in ((50, 200), (500, 50)):
        X, Y = make_multilabel_classification(
            2000, width, n_classes=1000, n_labels=5, length=length, random_state=0
        )
        frame = pd.DataFrame(X).add_prefix("x").join(pd.DataFrame(Y).add_prefix("y"))
        options = {"cost": "f1", "labels": list(frame)[width:], "tune": False}
        own, peer = (
            timed(partial(finished, first_cell(algo, frame, **options)))[0]
            for algo in ("auto", "br")
        )
        ratios.append(own / peer)
        table.append([width, f"{own:.1f}", f"{peer:.1f}", f"{own / peer:.1f}"])
    print_table(["columns", "auto (s)", "untuned br (s)", "ratio"], table)
    return max(ratios) <= MOST_TIMES_BR


def budget() -> bool:
    table, frame = [], synthetic(100_000, 30, 5)
    for seconds in (2, 8, 30):
        cell = first_cell("auto", frame, param={"time_budget": seconds})
        outcome = timed(partial(finished, cell), budget=0)[1]
        table.append([seconds, round(outcome.fit_seconds, 1), round(outcome.test_cost, 1)])
    print_table(["time_budget", "fit (s)", "cost"], table)
    return all(taken <= 2 * given for given, taken, _ in table)


def model() -> bool:
    letter = load_dataset("letter")
    frames = {
        "synthetic, 30 columns": synthetic(20_000, 30, 5),
        "letter": pd.DataFrame(letter.features).add_prefix("x").assign(kind=letter.y),
    }
    table = []
    with TemporaryDirectory() as folder, chdir(folder):
        for name, frame in frames.items():
            frame.to_csv("d.csv", index=False)
            frame.head(2).to_csv("new.csv", index=False)
            seconds, peak = cscbench(
                "fit --algo auto --test-size 0 --cost random --data d.csv --out m"
            )
            size, (waited, _) = Path("m").stat().st_size / 1e6, cscbench("predict m new.csv")
            table.append([name, round(seconds), round(peak), round(size, 1), round(waited, 1)])
    print_table(["20,000 rows", "fit (s)", "peak (MB)", "model (MB)", "predict 2 rows (s)"], table)
    return all(mb <= MOST_MODEL_MB and s <= MOST_PREDICT_SECONDS for *_, mb, s in table)


PARTS = {
    "rows": lambda: against_boosting([(50_000, 10, 2), (50_000, 30, 5), (200_000, 10, 2)]),
    "million": lambda: against_boosting([(1_000_000, 30, 5)]),
    "labels": labels,
    "budget": budget,
    "model": model,
}


def main() -> int:
    missed = [name for name in sys.argv[1:] or PARTS if not PARTS[name]()]
    return verdict(f"that of each part (missed: {', '.join(missed) or 'none'})", not missed)


if __name__ == "__main__":
    sys.exit(main())
