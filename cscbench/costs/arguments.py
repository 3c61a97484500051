"""Turn every accepted form of an estimator's cost arguments into one form."""

from itertools import combinations
from typing import Any

import numpy as np

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.costs import Costs
from cscbench.costs.named_matrix import by_truth, is_named
from cscbench.errors import InputError, listed

# Costs that differ by less than this share are equal: well above the rounding in `normalised`.
TOLERANCE = 1e-9
_BITS_KEPT = 34


def costs_of(cost_matrix: Any, classes: Any, extra_actions: Any, seen: Array) -> Costs:
    """Read ``cost_matrix=``, ``classes=`` and ``actions=``; ``seen`` are the labels in y."""
    if is_named(cost_matrix):
        # A data frame names its own rows and columns, in any order.
        cost_matrix = by_truth(cost_matrix, "cost_matrix")
        classes = list(cost_matrix.index) if classes is None else list(classes)
        if extra_actions is None:
            extra_actions = [name for name in cost_matrix.columns if name not in classes]
        cost_matrix = _by_name(cost_matrix, classes, [*classes, *extra_actions])
    class_names = seen if classes is None else np.asarray(classes)
    if class_names.ndim != 1:
        raise ValueError("classes must be a flat list of labels")
    costs = Costs(class_names, _joined(class_names, extra_actions))
    if len(set(costs.actions.tolist())) < len(costs.actions):
        raise ValueError(f"classes and actions must all differ, got {listed(costs.actions)}")
    return costs if cost_matrix is None else costs.with_matrix(cost_matrix)


def classes_in_order(y: Any, seen: Array, cost_matrix: Any = None) -> Array:
    """The order of costs that have no names: that of an ordered Categorical, or else sorted."""
    dtype = getattr(y, "dtype", None)
    if not getattr(dtype, "ordered", False):
        return seen
    order = np.array(dtype.categories.tolist())  # type: ignore[union-attr]
    if np.ndim(cost_matrix) == 2 and len(cost_matrix) == len(order):
        return order
    return order[np.isin(order, seen)]


def check_indexes(**given: Any) -> None:
    """Rows are paired by position, so refuse pandas objects whose labels pair them otherwise.

    Sorting them would be a guess: after ``reset_index``, it is the positions that are right.
    """
    indexes = [(name, value.index) for name, value in given.items() if hasattr(value, "iloc")]
    for (first, one), (second, other) in combinations(indexes, 2):
        if len(one) != len(other) or one.equals(other):
            continue
        if one.isin(other).all() or "i" not in (one.dtype.kind, other.dtype.kind):
            raise InputError(
                f"{first} and {second} have different indexes, so it is not clear which rows "
                f"belong together. To pair them by index, pass {second}.loc[{first}.index]; by "
                f"position, {second}.set_axis({first}.index)."
            )


def positions(labels: Array, names: Array) -> Ints:
    """Where each label stands in ``names``."""
    index = {name: position for position, name in enumerate(names.tolist())}
    try:
        return np.array([index[label] for label in labels.tolist()], dtype=np.intp)
    except KeyError as error:
        raise ValueError(_why_unknown(error.args[0], names)) from None


def _why_unknown(label: Any, names: Array) -> str:
    for name in names.tolist():
        if str(name) == str(label):
            return (
                f"the label {label!r} is {_kind(label)}, but the class {name!r} is {_kind(name)}. "
                "Give the labels, the predictions and the costs' names one type."
            )
    fault = f"the label {label!r} is not among {listed(names)}; name it in classes="
    if isinstance(label, int) and 0 <= label < len(names):
        fault += (
            ". Tools such as cross_val_predict and VotingClassifier recode y as 0, 1, ...: for "
            "those, pass cost_matrix as an array in the labels' sorted order, with no classes="
        )
    return fault


def _kind(label: Any) -> str:
    return {str: "text", bool: "a boolean"}.get(type(label), "a number")


def normalised(costs: Floats) -> tuple[Floats, float]:
    """Take each row's minimum off, and divide by the mean non-zero entry, which is also returned.

    >>> normalised(np.array([[3.0, 5.0], [6.0, -2.0]]))
    (array([[0. , 0.4],
           [1.6, 0. ]]), 5.0)
    """
    regrets = costs - costs.min(axis=1, keepdims=True)
    largest = regrets.max()
    if largest == 0:
        return regrets, 1.0
    # The last bits depend on the unit, and would decide a tree's tied splits: round them off.
    regrets = rounded(regrets / largest)
    mean = regrets.sum() / np.count_nonzero(regrets)
    return regrets / mean, float(largest * mean)


def rounded(values: Floats) -> Floats:
    """Without the last bits, which rounding errors sway."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.rint(mantissas * 2.0**_BITS_KEPT), exponents - _BITS_KEPT)


def _joined(classes: Array, extra_actions: Any) -> Array:
    if extra_actions is None or len(extra_actions) == 0:
        return classes
    extra = np.asarray([extra_actions] if isinstance(extra_actions, str) else extra_actions)
    if extra.dtype.kind == classes.dtype.kind:
        return np.concatenate([classes, extra])
    return np.array([*classes.tolist(), *extra.tolist()], dtype=object)


def _by_name(frame: Any, rows: list[Any], columns: list[Any]) -> Any:
    missing = [name for name in rows if name not in frame.index]
    missing += [name for name in columns if name not in frame.columns]
    if missing:
        raise ValueError(f"cost_matrix lacks a row or a column for {listed(missing)}")
    # Not by .loc, which takes the names True and False for a mask.
    places = (
        [list(axis).index(name) for name in names]
        for axis, names in ((frame.index, rows), (frame.columns, columns))
    )
    return frame.to_numpy()[np.ix_(*places)]
