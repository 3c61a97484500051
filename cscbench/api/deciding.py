"""``decide``: the decision step alone, for probabilities from a model of your own."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Floats
from cscbench.costs.advice import names_in
from cscbench.costs.binding import Classes, check_task, matrix_for
from cscbench.costs.deciding import Estimates, Rule
from cscbench.costs.limits import Limits
from cscbench.costs.loading import load_cost
from cscbench.costs.objective import answers_for
from cscbench.data.dataset import NamedFrame, ReadOptions
from cscbench.data.files import read_table
from cscbench.data.loading import located
from cscbench.data.tabular.raw_column import spelt
from cscbench.errors import InputError, listed
from cscbench.frames import as_pandas
from cscbench.model.decisions import Decisions, as_frame

log = logging.getLogger("cscbench")


def decide(
    probabilities: Any,
    cost: Any,
    data: Any = None,
    *,
    classes: Any = None,
    capacity: Any = None,
    max_miss: Any = None,
    held_out: Any = None,
    class_shares: Any = None,
    training_shares: Any = None,
) -> pd.DataFrame:
    """The cheapest action for each row, and the expected cost of each action.

    Parameters
    ----------
    probabilities : array or data frame of shape (N, K)
        A column for each class. A frame's columns name them; for an array, ``classes`` does.
    cost : name, file, or matrix
        As for ``run``.
    data : data frame or file
        The same rows, with the columns that the cost's formulas name.
    classes : list
        The classes in the order of the columns, such as ``model.classes_``.
    capacity, max_miss, class_shares : dict or str
        As for ``run``.
    held_out : (probabilities, y) or (probabilities, y, data)
        For ``max_miss``: labelled rows that the model has not learned from.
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
    spec, limits = load_cost(cost), Limits.of(capacity, max_miss, class_shares)
    check_task(spec, "decide", "multiclass")
    if classes is None and not hasattr(probabilities, "columns") and spec.classes is not None:
        raise InputError(
            "name the class of each column of probabilities, as in classes=model.classes_. "
            f"The cost has {listed(names_in(spec)[0])}."
        )
    if classes is None:
        classes = getattr(probabilities, "columns", range(np.shape(probabilities)[-1]))
    labels = np.asarray(classes, dtype=object).tolist()
    names = tuple(map(spelt, labels))
    actions, matrix, *_, formulas = matrix_for(
        spec, Classes("the probabilities", names, names, False)
    )
    for note in spec.notes:
        log.warning("%s", note)

    def estimates(given: Any, rows: Any = None) -> Estimates:
        checked = _checked(given, labels)
        if matrix is not None or formulas is None:
            return Estimates(matrix, checked)
        if rows is None:
            raise InputError(
                f"the cost needs the rows' {listed(formulas.columns)}. Give them as data."
            )
        if hasattr(rows, "columns") and rows.columns.isin(formulas.columns).any():
            rows = rows.loc[:, rows.columns.isin(formulas.columns)]
        source = located(NamedFrame(rows) if hasattr(rows, "columns") else rows)
        table = read_table(source, ReadOptions(target=""))
        return Estimates(
            formulas.matrices(table, names, actions, spec.source, table.positions), checked
        )

    def answers(costs: Floats) -> Any:
        mean = costs.reshape(-1, *costs.shape[-2:]).mean(axis=0)
        return answers_for(mean) if spec.has_decisions else np.arange(len(actions))

    if limits.max_miss and held_out is None:
        raise InputError("max_miss sets its threshold on labelled rows. Give them as held_out.")
    if limits.has_shares and training_shares is None:
        raise InputError("class_shares needs the training_shares that the model learned from.")
    batch = estimates(probabilities, data)
    judged = estimates(held_out[0], *held_out[2:]) if limits.max_miss else batch
    before = Rule().under(
        Limits.of(class_shares=training_shares), names, actions, answers(judged.costs)
    )
    rule = Rule(training_shares=before.shares).under(limits, names, actions, answers(judged.costs))
    if rule.guarded is not None:
        is_guarded = np.array(
            [spelt(y) == names[rule.guarded] for y in np.asarray(held_out[1]).tolist()]
        )
        rule = rule.with_threshold(judged, is_guarded)
    decided = rule.decide(batch)
    frame = as_frame(Decisions(actions, {"action": decided.choices}, decided.expected), {})
    by_name = dict(zip(names, labels, strict=True))
    frame["prediction"] = [by_name.get(name, name) for name in frame["prediction"]]
    indexed = [given.index for given in (probabilities, data) if hasattr(given, "iloc")]
    return frame.set_axis(indexed[0]) if indexed else frame


def _checked(probabilities: Any, labels: list[Any]) -> Floats:
    if hasattr(probabilities, "columns") and set(labels) == set(probabilities.columns):
        probabilities = probabilities[labels]
    array = np.asarray(probabilities, dtype=float)
    if array.ndim != 2 or array.shape[1] != len(labels) or not len(array):
        raise InputError(
            f"the probabilities have the shape {array.shape}. Give a row for each case, and a "
            "column for each class, as predict_proba does."
        )
    if not (is_fine := (array >= 0).all(axis=1) & (np.abs(array.sum(axis=1) - 1) < 0.01)).all():
        raise InputError(f"row {is_fine.argmin()} of the probabilities does not add up to 1.")
    return array
