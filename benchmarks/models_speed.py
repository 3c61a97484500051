"""How quickly a model starts, answers one row, and is saved and opened, on synthetic data.

    python -m benchmarks.models_speed

The peers are a process that imports pandas and scikit-learn, a scikit-learn pipeline that encodes
the same row, and the fit itself. The times are CPU seconds, the least of several turns.
"""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from benchmarks.measure import cscbench, measured, print_table, synthetic, timed, verdict
from cscbench import fit, load_model, predict, save_model

# With `logistic`, version 0.2.0 took half of the pipeline's time. The target is a third of that.
START_RATIO, ROW_RATIO, TURNS, CALLS = 1.3, 0.16, 5, 100
PEER = "import pandas, sklearn.base"
MODELS = {
    "abod, logistic": {"algo": "abod"},
    "abod, forest": {"algo": "abod", "learner": "forest"},
    "auto": {"algo": "auto"},
    "csovo, svm": {"algo": "csovo"},
}
PIPELINES = {"abod, logistic": LogisticRegression, "abod, forest": RandomForestClassifier}


def fitted(data: pd.DataFrame, **options: Any) -> Any:
    return fit(data=data, cost="zero-one", tune=False, test_size=0, **options)


def starting(data: pd.DataFrame) -> bool:
    data[:2].to_csv("two.csv", index=False)
    for number, options in enumerate(MODELS.values()):
        fitted(data, **options, out=f"{number}.model")
    turns = [
        [measured("-c", PEER)[0]]
        + [cscbench(f"predict {number}.model two.csv")[0] for number in range(len(MODELS))]
        for _ in range(TURNS)
    ]
    peer, *took = map(min, zip(*turns, strict=True))
    rows = [[name, f"{s:.2f}", f"{s / peer:.2f}"] for name, s in zip(MODELS, took, strict=True)]
    print_table(["`predict` on two rows", "seconds", f"times `{PEER}`"], rows)
    return max(took) <= START_RATIO * peer


def one_row(data: pd.DataFrame) -> bool:
    def milliseconds(call: Any, *given: Any) -> float:
        return 1000 / CALLS * timed(lambda: [call(*given) for _ in range(CALLS)])[0]

    features, rows, ratios = data.drop(columns="kind"), [], []
    frame = features[:1]
    for name, learner in PIPELINES.items():
        encoder = make_column_transformer((OneHotEncoder(), ["shop"]), remainder=MinMaxScaler())
        pipeline = make_pipeline(encoder, learner()).fit(features, data["kind"])
        model, peer = fitted(data, **MODELS[name]), milliseconds(pipeline.predict_proba, frame)
        ours = [milliseconds(predict, model, row) for row in (frame, frame.iloc[0].to_dict())]
        ratios.append(max(ours) / peer)
        rows.append([name, *(f"{value:.2f}" for value in (*ours, peer, ratios[-1]))])
    print_table(["one row", "frame (ms)", "dictionary (ms)", "pipeline (ms)", "ratio"], rows)
    return max(ratios) <= ROW_RATIO


def many_trees() -> bool:
    data = synthetic(2000, 10, 10)
    fitting, model = timed(lambda: fitted(data, algo="csovo", learner="forest"))
    saving, opening = timed(lambda: save_model(model, "m"))[0], timed(lambda: load_model("m"))[0]
    figures = fitting, saving, opening, (saving + opening) / fitting, Path("m").stat().st_size / 1e6
    headers = ["csovo, forest", "fit (s)", "save (s)", "open (s)", "both over fit", "MB"]
    print_table(headers, [["4,500 trees", *(f"{value:.2f}" for value in figures)]])
    return saving + opening < fitting


def main() -> int:
    data = synthetic(1000, 10, 4).round(4)
    data.insert(0, "shop", [f"s{row % 7}" for row in range(len(data))])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        met = starting(data), one_row(data), many_trees()
    targets = (
        f"predict within {START_RATIO} times the imports",
        f"one row within {ROW_RATIO} of a pipeline's time",
        "saving and opening quicker than fitting",
    )
    return max(map(verdict, targets, met))


if __name__ == "__main__":
    sys.exit(main())
