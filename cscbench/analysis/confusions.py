"""Count the stored multiclass predictions, and split each method's cost among its confusions."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.metrics import RECALL
from cscbench.analysis.naming import Key, key_of
from cscbench.arrays import Floats, Ints
from cscbench.costs.formulas import Formulas
from cscbench.data.table import Table
from cscbench.store.outputs import Outputs


@dataclass(frozen=True)
class Confusion:
    """One finished cell. Arrays are (classes, actions): rows = truth, columns = prediction."""

    dataset: str  # these eight are as in ``read_cells``
    cost: str
    protocol: str
    algo: str
    learner: str
    variant: str
    split: int
    label: str
    classes: tuple[str, ...]
    actions: tuple[str, ...]
    counts: Floats  # of test rows
    weights: Floats  # their summed weights: the test cost is sum(weights * matrix) / sum(counts)
    paid: Floats  # their summed costs
    matrix: Floats | None  # None under per-example costs
    experts: dict[str, Floats]
    expert_weights: dict[str, float]
    unit: str = ""
    cheapest_actions: Sequence[int] = ()  # for each class, if the actions are no classes
    details: dict[str, Any] = field(default_factory=dict)
    constants: dict[str, float] = field(default_factory=dict)  # of the cost's formulas
    # The test cost of the same decisions, if one of those had another value.
    repriced: Callable[[str, float], float] | None = None

    def class_scores(self) -> dict[str, float]:
        """As scikit-learn's. An extra action is a miss. A class that never occurs is left out."""
        by_class = self.counts[:, list(self.cheapest_actions or range(len(self.classes)))]
        right, true, predicted = by_class.diagonal(), self.counts.sum(axis=1), by_class.sum(axis=0)
        recalls, occurs = right / np.where(true > 0, true, np.nan), true + predicted > 0
        return {
            "balanced_accuracy": float(np.nanmean(recalls)),
            "macro_f1": float((2 * right[occurs] / (true + predicted)[occurs]).mean()),
        } | {RECALL + name: float(one) for name, one in zip(self.classes, recalls, strict=True)}


_NAMES = ["dataset", "cost", "protocol", "algo", "learner", "variant", "split", "label"]


def count_confusions(cells: pd.DataFrame, outputs: Outputs) -> list[Confusion]:
    found = []
    finished = cells.query("has_predictions and task == 'multiclass'")
    for (dataset, split, draw), block in finished.groupby(
        ["dataset_id", "split_id", "draw_id"], sort=False
    ):
        data, rows = outputs.data(dataset), outputs.test_rows(split)
        costs = outputs.costs(dataset, draw)
        formulas = costs.formulas
        shared: dict[str, Any] = {
            name: getattr(costs, name)
            for name in ("classes", "actions", "matrix", "experts", "expert_weights", "unit")
        }
        shared["cheapest_actions"] = costs.cheapest_actions
        shared["constants"] = formulas.constants if formulas else {}
        inputs = outputs.inputs(dataset) if shared["constants"] else None
        shape, sizes = (len(costs.classes), len(costs.actions)), np.ones(len(rows))
        if costs.test_weights:
            sizes = np.array(costs.test_weights)[data.truth[rows]]
        weights = sizes if data.weights is None else sizes * data.weights[rows]
        for position, key, metrics, *values in block[["key", "metrics", *_NAMES]].itertuples():
            predictions, losses = outputs.predictions(key)
            entries = np.ravel_multi_index((data.truth[rows], predictions), shape)
            sums = {
                name: np.bincount(entries, amounts, shape[0] * shape[1]).reshape(shape)
                for name, amounts in (("counts", sizes), ("weights", weights), ("paid", losses))
            }
            cell = dict(zip(_NAMES, values, strict=True))
            cell["details"] = outputs.details(key)
            if (brier := json.loads(metrics).get("brier")) is not None:  # 0.2 stored it as a detail
                cell["details"]["brier"] = brier
            if formulas and shared["constants"]:
                decided = data.truth[rows], predictions, weights
                cell["repriced"] = partial(_repriced, formulas, inputs, rows, shared, *decided)
            found.append((position, Confusion(**cell, **shared, **sums)))  # type: ignore[arg-type]
    return [confusion for _, confusion in sorted(found, key=lambda item: item[0])]


def with_class_scores(cells: pd.DataFrame, confusions: Sequence[Confusion]) -> pd.DataFrame:
    if not confusions:
        return cells
    names = _NAMES[:-1]
    rows = [{name: getattr(one, name) for name in names} | one.class_scores() for one in confusions]
    scores = pd.DataFrame(rows).drop_duplicates(names)
    own = {name: f"own_{name}" for name in scores if name not in names}  # a plug-in's namesakes
    merged = cells.rename(columns=own).merge(scores, "left", names)
    if "own_macro_f1" in merged and "hamming" in merged:  # multilabel cells have it by that name
        of_labels = merged["own_macro_f1"].where(merged["hamming"].notna())
        merged["macro_f1"] = merged["macro_f1"].fillna(of_labels)
    merged.attrs = cells.attrs
    return merged


def _repriced(
    formulas: Formulas,
    inputs: Table | None,
    rows: Ints,
    names: dict[str, Any],
    truth: Ints,
    predictions: Ints,
    weights: Floats,
    constant: str,
    value: float,
) -> float:
    tested = inputs and replace(inputs, values=inputs.values[rows], lines=rows)
    changed, source = formulas.with_constant(constant, value), f"with {constant} = {value:g}"
    matrices = changed.matrices(tested, names["classes"], names["actions"], source)
    each = np.arange(len(rows)) if tested else 0
    return float((matrices[each, truth, predictions] * weights).mean())


@dataclass(frozen=True)
class Breakdown:
    """One data set under one cost. Arrays have rows = truth, and columns = prediction."""

    classes: tuple[str, ...]
    actions: tuple[str, ...]
    matrix: Floats | None  # the mean over the splits; None under per-example costs
    matrix_varies: bool
    paid: dict[Key, Floats]  # these sum to the method's mean test cost
    rates: dict[Key, Floats]  # the shares of the test rows
    cells: dict[Key, list[Confusion]] = field(default_factory=dict)
    unit: str = ""
    cheapest_actions: Sequence[int] = ()

    @property
    def right(self) -> Sequence[int]:
        """For each class, the action that is no mistake."""
        return self.cheapest_actions or range(len(self.classes))

    @property
    def has_gains(self) -> bool:
        priced = [] if self.matrix is None else [self.matrix]
        return any((costs < 0).any() for costs in [*priced, *self.paid.values()])

    def shares(self, method: Key) -> Floats:
        """Each entry's part of the total. Gains are negative parts, and count towards the total."""
        paid = self.paid[method]
        return paid / (np.abs(paid).sum() or 1)

    def costliest(self, method: Key) -> tuple[int, int] | None:
        """The entry that costs the method most, if any costs it anything."""
        paid = self.paid[method]
        truth, action = divmod(int(paid.argmax()), len(self.actions))
        return (truth, action) if paid[truth, action] > 0 else None

    def busiest(self, limit: int) -> tuple[Ints, Ints]:
        """Rows and columns: the ``limit`` classes most involved in the cost, and extra actions."""
        n_classes = len(self.classes)
        shares = np.sum([np.abs(self.shares(method)) for method in self.paid], axis=0)
        involved = shares.sum(axis=1) + shares.sum(axis=0)[list(self.right)]
        rows = np.sort(np.argsort(-involved, kind="stable")[:limit])
        if self.cheapest_actions:
            return rows, np.arange(len(self.actions))
        return rows, np.concatenate([rows, np.arange(n_classes, len(self.actions))])


def break_down(cells: Sequence[Confusion]) -> Breakdown:
    """Average the finished cells of one data set, cost and protocol over their splits."""
    by_method: dict[Key, list[Confusion]] = {}
    for cell in cells:
        by_method.setdefault(key_of(cell), []).append(cell)
    drawn = list({cell.split: cell.matrix for cell in cells if cell.matrix is not None}.values())

    def per_row(name: str) -> dict[Key, Floats]:
        return {
            method: np.mean([getattr(cell, name) / cell.counts.sum() for cell in own], axis=0)
            for method, own in by_method.items()
        }

    return Breakdown(
        cells[0].classes,
        cells[0].actions,
        matrix=np.mean(drawn, axis=0) if drawn else None,
        matrix_varies=any((matrix != drawn[0]).any() for matrix in drawn),
        paid=per_row("paid"),
        rates=per_row("counts"),
        cells=by_method,
        unit=cells[0].unit,
        cheapest_actions=cells[0].cheapest_actions,
    )
