"""How long `predict --explain` takes, and how far its sampled effects are from the true ones.

    python -m benchmarks.explanations

The peer is a scikit-learn pipeline with logistic regression. It only predicts, for as many rows as
a Shapley library would mix for the same number of orders. The true effects are taken from 20 times
as many orders, on the same background. The wide data and the text are synthetic.
"""

import sys
import time
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from benchmarks.measure import print_table, synthetic, timed, verdict
from cscbench import fit, predict
from cscbench.data.loading import load_dataset
from cscbench.model import shapley
from cscbench.model.background import N_ROWS

ERROR, MORE_ORDERS = 0.1, 20
ORDERS = shapley._orders


def credit() -> pd.DataFrame:
    data = load_dataset("credit-g")
    columns = {
        c.name: np.array(c.levels)[fields.astype(int)] if c.levels else fields
        for c, fields in zip(data.columns, data.features.T, strict=True)
    }
    return pd.DataFrame(columns).assign(kind=np.array(data.classes)[data.y])


def with_text(data: pd.DataFrame) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    words = rng.zipf(1.3, (len(data), 30)) % 5000 + 3 * (data[["kind"]] == "bad").to_numpy()
    return data.assign(note=[" ".join(f"w{k}" for k in row) for row in words])


def peer_seconds(data: pd.DataFrame) -> float:
    X, is_number = data.drop(columns="kind"), make_column_selector(dtype_include="number")
    encoder = make_column_transformer((MinMaxScaler(), is_number), remainder=OneHotEncoder())
    pipeline = make_pipeline(encoder, LogisticRegression(max_iter=1000)).fit(X, data["kind"])
    mixed = pd.concat([X] * (X.shape[1] + 1))
    return 2 * N_ROWS * timed(lambda: pipeline.predict_proba(mixed))[0]


def effects(model: Any, rows: pd.DataFrame) -> pd.DataFrame:
    """With a column for each reason."""
    found = predict(model, rows, explain=rows.shape[1])
    reasons, values = (found.filter(regex=f"^{name}_").to_numpy() for name in ("reason", "effect"))
    by_row = [dict(zip(*pair, strict=True)) for pair in zip(reasons, values, strict=True)]
    return pd.DataFrame(by_row).drop(columns="", errors="ignore").fillna(0).sort_index(axis=1)


def sampling_error(model: Any, rows: pd.DataFrame) -> tuple[float, float]:
    """The error of the top three effects, as a share of them, and how often the first is right."""
    sampled = effects(model, rows)
    with patch.object(shapley, "_orders", lambda n, width: ORDERS(MORE_ORDERS * n, width)):
        sampled, true = (
            one.to_numpy() for one in sampled.align(effects(model, rows), fill_value=0)
        )
    top = np.arange(len(rows))[:, None], np.argsort(-sampled, axis=1)[:, :3]
    error = np.abs(sampled - true)[top].sum() / np.abs(true[top]).sum()
    return error, (sampled.argmax(axis=1) == true.argmax(axis=1)).mean()


def main() -> int:
    data = credit()
    german = {"algo": "abod", "data": data, "cost": "german-credit"}
    cases: dict[str, tuple[dict[str, Any], int, int]] = {  # with the rows for time, and for error
        "abod, credit-g": (german, 1000, 100),
        "abod, credit-g and text": (german | {"data": with_text(data), "text": "note"}, 200, 20),
        "abod, 100 columns": (
            german | {"data": synthetic(1000, 100, 3), "cost": "zero-one"},
            100,
            20,
        ),
        "abod with gbdt, credit-g": (german | {"learner": "gbdt"}, 100, 30),
        "auto, credit-g": (german | {"algo": "auto"}, 30, 10),
    }
    table, seconds, errors = [], [], []
    for name, (options, n_timed, n_checked) in cases.items():
        model = fit(**options, target="kind", tune=False, test_size=0)
        predict(model, options["data"][:1], explain=3)
        started = time.process_time()
        predict(model, options["data"][:n_timed], explain=3)
        seconds.append(1000 / n_timed * (time.process_time() - started))
        error, same = sampling_error(model, options["data"][:n_checked])
        errors.append(error)
        table.append([name, f"{seconds[-1]:.1f}", f"{error:.1%}", f"{same:.0%} of {n_checked}"])
    print_table(
        ["model", "s for 1,000 rows", "error of the top three", "right first reason"], table
    )
    ratio = seconds[0] / (peer := peer_seconds(data))
    print(f"The peer takes {peer:.1f} s on credit-g, so the ratio is {ratio:.2f}.\n")
    return max(
        verdict("abod quicker than the peer's predictions alone", ratio <= 1),
        verdict(f"the top reasons within {ERROR:.0%}", max(errors) <= ERROR),
    )


if __name__ == "__main__":
    sys.exit(main())
