"""``decide``: the decision step alone, for probabilities from a model of your own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Floats, Ints
from cscbench.costs.advice import names_in
from cscbench.costs.arguments import check_indexes
from cscbench.costs.binding import Classes, check_task, resolve
from cscbench.costs.class_shares import fit_calibration
from cscbench.costs.costs import Costs, class_mean_costs
from cscbench.costs.decision_step import DecisionStep, Estimates
from cscbench.costs.limits import Limits
from cscbench.costs.loading import load_with_notes
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import NamedFrame
from cscbench.data.files import read_table
from cscbench.data.loading import located
from cscbench.data.table import Table
from cscbench.data.tabular.raw_column import spelt
from cscbench.errors import InputError, listed, unknown_name
from cscbench.frames import as_pandas
from cscbench.model.predicting import Predictions, as_frame
from cscbench.options import ReadOptions


def decide(
    probabilities: Any,
    cost: Any,
    data: Any = None,
    *,
    classes: Any = None,
    capacity: Any = None,
    budget: float | None = None,
    budget_total: float | None = None,
    max_miss: Any = None,
    held_out: Any = None,
    class_shares: Any = None,
    training_shares: Any = None,
) -> pd.DataFrame:
    """The cheapest action for each row, and the expected cost of each action.

    Parameters
    ----------
    probabilities : array or data frame of shape (N, K)
        A column for each class. A frame's columns name them, as ``CLASS`` or ``p_CLASS``; for an
        array, ``classes`` does.
    cost : name, file, or matrix
        As for ``run``.
    data : data frame or file
        The same rows, with the columns that the cost's formulas name.
    classes : list
        The classes in the order of the columns, such as ``model.classes_``.
    capacity, max_miss, class_shares : dict or str
        As for ``run``.
    budget, budget_total : float
        The most that the actions may use for each row, or for all rows. The spec has ``uses``.
    held_out : (probabilities, y) or (probabilities, y, data)
        Labelled, independent rows that the model has not learned from. They set the threshold for
        ``max_miss``, and calibrate the probabilities for ``class_shares="estimate"``.
    training_shares : dict
        For ``class_shares``: the shares in the data that the model learned from.

    Examples
    --------
    >>> p = [[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]
    >>> costs = {"fine": {"pass": 0, "check": 2}, "fraud": {"pass": 30, "check": 2}}
    >>> decide(p, costs, classes=["fine", "fraud"], capacity={"check": 0.4})["prediction"].tolist()
    ['pass', 'pass', 'check']
    """
    probabilities, data, classes = map(as_pandas, (probabilities, data, classes))
    held_out = None if held_out is None else [as_pandas(part) for part in held_out]
    spec = load_with_notes(cost)
    limits = Limits.of(capacity, max_miss, class_shares, budget, budget_total)
    check_task(spec, "decide", "multiclass")
    labels = _labels(probabilities, classes, spec)
    names = tuple(map(spelt, labels))
    costs, _ = resolve(spec, Classes("the probabilities", names, names, False))
    if limits.max_miss and held_out is None:
        raise InputError("max_miss sets its threshold on labelled rows. Give them as held_out.")
    if limits.has_shares and training_shares is None:
        raise InputError("class_shares needs the training_shares that the model learned from.")

    step = DecisionStep(costs, replace(limits, max_miss={}))
    batch = _estimates(costs, spec.source, probabilities, data, limits.has_budget)
    if limits.has_shares:
        before = Limits.of(class_shares=training_shares)
        before.check_names(costs.classes, costs.actions)
        step = replace(step, training_shares=before.shares_of(names))
    if held_out is not None and (limits.max_miss or limits.estimates_shares):
        step = _from_held_out(step, limits, spec.source, held_out)
    step.check(batch)
    decided = Predictions(
        costs.actions, {"action": step.decide(batch)}, step.corrected(batch).expected
    )

    frame, by_name = as_frame(decided, {}), dict(zip(names, labels, strict=True))
    frame["prediction"] = [by_name.get(name, name) for name in frame["prediction"]]
    indexed = [given.index for given in (probabilities, data) if hasattr(given, "iloc")]
    return frame.set_axis(indexed[0]) if indexed else frame


def _labels(probabilities: Any, classes: Any, spec: CostSpec) -> list[Any]:
    if classes is not None:
        return np.asarray(classes, dtype=object).tolist()
    if not hasattr(probabilities, "columns"):
        if spec.classes is None:
            return list(range(np.shape(probabilities)[-1]))
        raise InputError(
            "name the class of each column of probabilities, as in classes=model.classes_. "
            f"The cost has {listed(names_in(spec)[0])}."
        )
    labels = probabilities.columns.tolist()
    written = [name[2:] for name in labels if isinstance(name, str) and name.startswith("p_")]
    if written and not {f"p_{name}" for name in written} & set(spec.classes or ()):
        labels = written
    if spec.kind == "zero-one" or (spec.classes is not None and not spec.by_position):
        with suppress(TypeError):  # a tie goes to the first class, whatever the columns' order
            labels = sorted(labels)
    return labels


def _estimates(
    costs: Costs, source: str, probabilities: Any, data: Any, with_uses: bool = False
) -> Estimates:
    check_indexes(probabilities=probabilities, data=data)
    checked = _checked(probabilities, costs.classes)
    columns = costs.formulas.columns if costs.varies_by_row else ()
    if with_uses:
        columns = tuple(dict.fromkeys([*columns, *costs.uses.columns]))
    table = _table(data, columns, len(checked)) if columns else None
    known = table.positions if table else ()
    return Estimates(
        costs.matrices(table, source, known) if costs.matrix is None else costs.matrix,
        checked,
        uses=costs.uses_of(table, len(checked), source, known) if with_uses else None,
    )


def _table(data: Any, columns: tuple[str, ...], n_rows: int) -> Table:
    if data is None:
        raise InputError(f"the cost needs the rows' {listed(columns)}. Give them as data.")
    if hasattr(data, "columns") and data.columns.isin(columns).any():
        data = data.loc[:, data.columns.isin(columns)]
    table = read_table(
        located(NamedFrame(data) if hasattr(data, "columns") else data), ReadOptions(target="")
    )
    if len(table) != n_rows:
        raise InputError(f"data has {len(table):,} rows, and the probabilities have {n_rows:,}.")
    return table


def _from_held_out(
    step: DecisionStep, limits: Limits, source: str, held_out: list[Any]
) -> DecisionStep:
    if len(held_out) not in (2, 3):
        raise InputError("held_out takes (probabilities, y), or (probabilities, y, data).")
    given, labels, data = [*held_out, None][:3]
    check_indexes(probabilities=given, y=labels, data=data)
    costs, y = step.costs, _positions(labels, step.costs.classes)
    probabilities = _checked(given, costs.classes)
    if len(y) != len(probabilities):
        raise InputError(
            f"held_out has {len(probabilities):,} rows of probabilities, and {len(y):,} labels."
        )
    if limits.estimates_shares:
        if len(set(y.tolist())) < np.count_nonzero(step.training_shares):
            raise InputError("to estimate class_shares, held_out needs rows of every class.")
        calibration = fit_calibration(probabilities, y, step.training_shares)
        step = replace(step, calibration=calibration, training_rows=len(y))
    if not limits.max_miss:
        return step
    estimates = _estimates(costs, source, given, data)
    if costs.varies_by_row:
        costs = costs.with_right_actions(class_mean_costs(estimates.costs, y))
    # The held-out rows may be of one class, so only the batch can show that the limits agree.
    step = replace(step, costs=costs, limits=Limits(max_miss=limits.max_miss))
    return replace(step.with_threshold(estimates, y), limits=limits)


def _positions(labels: Any, classes: tuple[str, ...]) -> Ints:
    names = [spelt(label) for label in np.asarray(labels, dtype=object).ravel().tolist()]
    for name in sorted(set(names) - set(classes)):
        raise unknown_name("class", name, classes, "held_out")
    return np.array([classes.index(name) for name in names], dtype=np.intp)


def _checked(probabilities: Any, classes: tuple[str, ...]) -> Floats:
    if hasattr(probabilities, "columns"):
        columns = [spelt(name) for name in probabilities.columns]
        for wanted in (classes, [f"p_{name}" for name in classes]):
            if set(wanted) <= set(columns):
                probabilities = probabilities.iloc[:, [columns.index(name) for name in wanted]]
                break
        else:
            if probabilities.columns.tolist() != list(range(len(columns))):
                raise InputError(
                    f"the probabilities have the columns {listed(columns)}, and the classes are "
                    f"{listed(classes)}. Rename them, or pass an array in the classes' order."
                )
    array = np.asarray(probabilities, dtype=float)
    if array.ndim != 2 or array.shape[1] != len(classes) or not len(array):
        raise InputError(
            f"the probabilities have the shape {array.shape}. Give a row for each case, and a "
            "column for each class, as predict_proba does."
        )
    if not (is_fine := (array >= 0).all(axis=1) & (np.abs(array.sum(axis=1) - 1) < 0.01)).all():
        raise InputError(f"row {is_fine.argmin()} of the probabilities does not add up to 1.")
    return array
