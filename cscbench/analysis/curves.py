"""A score along one quantity: a parameter, the training size, the costs or the classes.

Each function gives the points as a frame with ``COLUMNS``. A point with no ``value`` is a method
that the quantity does not apply to.
"""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.metrics import described
from cscbench.analysis.naming import key_of, method_names, with_variant
from cscbench.analysis.series import BLOCK, CONTENDER, is_earlier
from cscbench.errors import InputError, listed, unknown_name
from cscbench.experiment import IMPORTED
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.store.outputs import Outputs

COLUMNS = ["dataset", "cost", "protocol", "method", "quantity", "value", "is_default"]
COLUMNS += ["score", "n", "mean", "se"]
_TUNED_BY = {True: "Validation error", False: "Validation cost", None: "Validation loss"}
_SWEPT = r" \({} [^()]*\)$"  # the end of a name that a run's sweep made


def along_parameter(rows: pd.DataFrame, cells: pd.DataFrame, name: str | None) -> pd.DataFrame:
    """``rows`` are comparisons, and ``cells`` are the store's own, with their definitions."""
    rows = _with_ids(rows, cells)
    settings = [json.loads(text).get("settings") for text in rows["definition"]]
    varied = {
        part.partition("=")[0] for v in rows["variant"] for part in v.split("; ") if "=" in part
    }
    name = _chosen(name, varied if name else varied - {"train_size"}, "--param NAME=A,B,C")
    settings = [
        {} if row.learner == IMPORTED else own
        for row, own in zip(rows.itertuples(), settings, strict=True)
    ]
    if None in settings:
        raise InputError("these results lack the defaults. Repeat their run, which trains nothing.")
    others = [_without(name, variant) for variant in rows["variant"]]
    lines = rows.assign(variant=others)
    lines["label"] = lines.groupby(CONTENDER)["label"].transform("max")  # any variant's, for all
    names = method_names(lines)
    points = []
    for row, line, own in zip(rows.itertuples(), lines.itertuples(), settings, strict=True):
        has_it = name in own and row.algo not in IGNORE_FEATURES
        method = names[key_of(line)]
        if not has_it and name in _tuned(row):
            method += f", tuned {name}"
        is_withheld = name in ("train_size", "hide_labels")
        is_default = has_it and row.variant == line.variant and not is_withheld
        points.append(
            _point(row, method, name, _shown(own[name]) if has_it else math.nan, is_default)
        )
    return _frame(points)


def along_validation(
    rows: pd.DataFrame, cells: pd.DataFrame, outputs: Outputs, name: str | None
) -> pd.DataFrame:
    """The loss by which each method was tuned, averaged over the splits.

    A value that some splits did not try is left out: its mean would be over other rows and costs.
    """
    names, candidates = method_names(rows), []
    tuned = cells[cells["has_predictions"]].merge(rows[BLOCK + CONTENDER])
    for cell in tuned.itertuples():
        candidates += [(cell, one["params"], one["loss"]) for one in outputs.curve(cell.key)]
    grids = {parameter for _, params, _ in candidates for parameter in params} - {"learner"}
    name = _chosen(name, grids, "tuning")
    losses: dict[tuple[Any, ...], list[float]] = {}
    splits: dict[tuple[Any, ...], set[str]] = {}
    for cell, params, loss in (one for one in candidates if name in one[1]):
        rest = "; ".join(f"{key}={value}" for key, value in params.items() if key != name)
        method = with_variant(names[key_of(cell)], rest)
        score = _TUNED_BY[json.loads(cell.definition).get("cost_blind")]
        line = cell.dataset, cell.cost, cell.protocol, method
        losses.setdefault((*line, _shown(params[name]), score), []).append(loss)
        splits.setdefault(line, set()).add(cell.key)
    return _frame(
        [
            *place,
            name,
            value,
            False,
            score,
            len(own),
            np.mean(own),
            pd.Series(own).sem(),
        ]
        for (*place, value, score), own in losses.items()
        if len(own) >= len(splits[tuple(place)])
    )


def along_asymmetry(rows: pd.DataFrame, cells: pd.DataFrame, outputs: Outputs) -> pd.DataFrame:
    """The costliest mistake over the cheapest, as a median over the splits' matrices."""
    ratios = {}
    for block, own in cells[cells["task"] == "multiclass"].groupby(BLOCK):
        matrices = (outputs.cost_definition(draw) for draw in own["draw_id"].unique())
        if found := [_spread(one["matrix"]) for one in matrices if one and one["matrix"]]:
            ratios[block] = float(np.median(found))
    return _across(rows, ratios, "cost", "Costliest mistake / cheapest", "asymmetry")


def along_imbalance(rows: pd.DataFrame, cells: pd.DataFrame, outputs: Outputs) -> pd.DataFrame:
    ratios = {}
    for block, own in cells[cells["task"] == "multiclass"].groupby(BLOCK):
        counts = np.bincount(outputs.data(own["dataset_id"].iloc[0]).truth)
        ratios[block] = counts.max() / counts[counts > 0].min()
    return _across(rows, ratios, "dataset", "Largest class / rarest", "imbalance")


def _across(
    rows: pd.DataFrame, values: dict[Any, float], column: str, quantity: str, flag: str
) -> pd.DataFrame:
    """A curve joins what one sweep made or, without one, all the costs or data sets."""
    rows = rows[[block in values for block in rows[BLOCK].itertuples(index=False, name=None)]]
    origins = rows[column].str.replace(_SWEPT.format(flag), "", regex=True)
    if origins.equals(rows[column]):
        origins = pd.Series(", ".join(rows[column].unique()), rows.index)
    names, points = method_names(rows), []
    for row, shown in zip(
        rows.itertuples(), rows.assign(**{column: origins}).itertuples(), strict=True
    ):
        value = float(f"{values[row.cost, row.protocol, row.dataset]:.6g}")
        points.append(_point(shown, names[key_of(row)], quantity, value, False))
    frame = _frame(points)
    if frame["value"].nunique() < 2:
        raise InputError(f"these results have one {flag}, or none. Run with --{flag} A,B,C.")
    return frame


def _spread(matrix: list[list[float]]) -> float:
    regrets = np.array(matrix) - np.min(matrix, axis=1, keepdims=True)
    return regrets.max() / regrets[regrets > 0].min() if regrets.any() else 1.0


def _with_ids(rows: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    return rows.merge(cells[[*BLOCK, *CONTENDER, "definition"]].drop_duplicates(BLOCK + CONTENDER))


def _tuned(row: Any) -> set[str]:
    return {name.removeprefix("estimator__") for name, _ in json.loads(row.definition)["grid"]}


def _without(name: str, variant: str) -> str:
    return "; ".join(part for part in variant.split("; ") if not part.startswith(f"{name}="))


def _chosen(name: str | None, known: set[str], source: str) -> str:
    if not known or (name == "train_size" and name not in known):
        source = "--train-size A,B,C" if name == "train_size" else source
        raise InputError(f"nothing varies in these results. Run with {source}.")
    if name is None and len(known) > 1:
        raise InputError(f"these results vary {listed(sorted(known))}. Choose one with --along.")
    if name is not None and name not in known:
        raise unknown_name("parameter", name, sorted(known), "--along")
    return name or min(known)


def _shown(value: Any) -> Any:
    """None and the booleans are names on an axis, and no numbers."""
    return str(value) if value is None or isinstance(value, bool) else value


def _point(row: Any, method: str, quantity: str, value: Any, is_default: bool) -> list[Any]:
    place, score = [row.dataset, row.cost, row.protocol], described(row.metric).title
    return [*place, method, quantity, value, is_default, score, row.n, row.mean, row.se]


def _frame(points: Iterator[list[Any]] | list[list[Any]]) -> pd.DataFrame:
    return pd.DataFrame([*points], columns=COLUMNS, dtype=object).infer_objects()


def finished(comparisons: pd.DataFrame) -> pd.DataFrame:
    return comparisons[(comparisons["n"] > 0) & ~is_earlier(comparisons)]
