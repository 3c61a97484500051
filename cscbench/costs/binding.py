"""Match a cost spec to a data set."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cscbench.arrays import Floats
from cscbench.costs import matrices
from cscbench.costs.advice import names_in
from cscbench.costs.criteria import NAMED, Criterion, as_criterion
from cscbench.costs.formulas import Formulas
from cscbench.costs.gains import check_direction
from cscbench.costs.label_prices import has_prices, priced_hamming
from cscbench.costs.objective import ActionCosts, LabelCosts, Objective
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import Dataset
from cscbench.data.table import Table, in_natural_order
from cscbench.errors import InputError, Unsuitable, listed
from cscbench.hashing import digest

MAX_COST = 1e100  # so that variances stay finite
_ABOUT_DECISIONS = "an error is any decision but the one that is cheapest for the true class"


@dataclass(frozen=True)
class BoundCost:
    name: str
    fingerprint: str
    kind: str  # class-dependent, row-dependent, per-example, criterion or pooled
    draw: Callable[[int], Objective]  # from a split's seed, which only the random kind uses
    explanation: str = ""  # how the spec was applied, where the reader could not know
    headline: str = "cost"  # the metric that tables show


class Classes(NamedTuple):
    """Those of a data set or a model: all that a fixed cost has to match."""

    owner: str  # for messages
    names: tuple[str, ...]  # or labels
    declared: tuple[str, ...]  # with those that have no rows
    ordered: bool
    test_only: tuple[str, ...] = ()  # unless an order is declared, these come last


class CostMatrix(NamedTuple):
    actions: tuple[str, ...]
    values: Any  # (K, A) floats, or None if each row has its own
    explanation: str = ""
    experts: Mapping[str, Floats] = {}
    named: tuple[str, ...] = ()  # the classes that the spec names, in its order
    formulas: Formulas | None = None  # in the same order


def bind(spec: CostSpec, dataset: Dataset) -> BoundCost:
    """Raises ``Unsuitable`` if the two are of different tasks, ``InputError`` if they clash."""
    check_task(spec, dataset.name, dataset.task)
    if answers := [name for name in spec.cost_inputs if name in dataset.answer_columns]:
        remedy = "Each row of the matrix is for one class already; if that column is not the "
        remedy += "class, name the class with --target."
        raise InputError(
            f"{spec.source}: a formula uses {answers[0]!r}, which is the answer, and so is not "
            f"known when deciding. {remedy if spec.formulas else 'Use other columns.'}"
        )
    cost = _FROM_ROWS.get(spec.kind, _from_classes)(spec, dataset)
    is_default = any(dataset.name == Path(name).stem for name in spec.default_data)
    notes = [cost.explanation, spec.data_note * is_default]
    return replace(cost, explanation="; ".join(filter(None, notes)))


def _from_classes(spec: CostSpec, dataset: Dataset) -> BoundCost:
    trained = set(dataset.y[dataset.own_rows].tolist())
    test_only = tuple(name for k, name in enumerate(dataset.classes) if k not in trained)
    classes = Classes(
        dataset.name, dataset.classes, dataset.declared_classes, dataset.ordered, test_only
    )
    actions, matrix, explanation, experts, named, formulas = matrix_for(spec, classes)
    objective = ActionCosts(
        dataset,
        actions,
        matrix,
        experts,
        spec.expert_weights,
        named,
        formulas=formulas,
        unit=spec.unit,
    )
    if formulas and matrix is None:
        objective = replace(objective, by_row=_row_matrices(spec, formulas, dataset, actions))
        explanation = "; ".join(filter(None, [explanation, "each row has its own matrix"]))
    if spec.has_decisions:
        explanation = "; ".join(filter(None, [explanation, _ABOUT_DECISIONS]))
    kind = "row-dependent" if matrix is None else "class-dependent"
    return BoundCost(spec.name, spec.fingerprint, kind, lambda _: objective, explanation)


def _row_matrices(
    spec: CostSpec, formulas: Formulas, dataset: Dataset, actions: tuple[str, ...]
) -> Floats:
    known = dataset.file_columns
    matrices = formulas.matrices(
        dataset.inputs, dataset.classes, actions, spec.source, known, "training"
    )
    _check_size(spec, matrices)
    if not spec.has_decisions:
        check_direction(matrices[dataset.own_rows].mean(axis=0), spec.source, spec.entries)
    return matrices


def check_task(spec: CostSpec, owner: str, task: str) -> None:
    if spec.task != task:
        raise Unsuitable(f"{spec.name} is a {spec.task} cost, and {owner} is {task}")


def matrix_for(spec: CostSpec, classes: Classes) -> CostMatrix:
    if spec.kind not in _FROM_CLASSES:
        raise InputError(
            f"{spec.source}: --cost needs one fixed matrix here, such as a cost sheet."
        )
    matrix = _FROM_CLASSES[spec.kind](spec, classes)
    if matrix.values is not None:
        _check_size(spec, matrix.values)
    return matrix


def criterion_for(
    spec: CostSpec, labels: Sequence[str], rows: Table | None = None, known: Sequence[str] = ()
) -> Criterion:
    """``rows`` hold the columns that its prices name, and ``known`` are all the file's."""
    if spec.function is not None:
        return spec.function
    if has_prices(spec.settings):
        return priced_hamming(spec.settings, labels, spec.source, rows, known)
    return as_criterion(spec.settings["criterion"])


def _check_size(spec: CostSpec, costs: Floats) -> None:
    if np.abs(costs).max() > MAX_COST:
        raise InputError(f"{spec.source}: a cost is beyond {MAX_COST:g}. Use a larger unit.")


def _columns(spec: CostSpec, dataset: Dataset) -> BoundCost:
    if dataset.costs is None:
        raise InputError(
            f"{dataset.name} has no per-example costs. Name their columns with --cost-columns."
        )
    _check_size(spec, dataset.costs)
    objective = ActionCosts(dataset, dataset.classes, None, unit=spec.unit)
    explanation = "each example has its own costs"
    return BoundCost(spec.name, spec.fingerprint, "per-example", lambda _: objective, explanation)


def _random(spec: CostSpec, dataset: Dataset) -> BoundCost:
    sizes = np.bincount(dataset.y[dataset.own_rows], minlength=len(dataset.classes))
    if empty := [name for name, size in zip(dataset.classes, sizes, strict=True) if not size]:
        raise InputError(
            f"{spec.source}: this cost is drawn from the sizes of the classes, and {dataset.name} "
            f"has no rows of {listed(empty)} outside a test file. Choose another cost."
        )

    def draw(seed: int) -> Objective:
        matrix = matrices.semi_real(sizes, spec.settings["scale"], np.random.default_rng(seed))
        return ActionCosts(dataset, dataset.classes, matrix)

    explanation = "each split draws its own matrix, which all methods share"
    return BoundCost(spec.name, spec.fingerprint, "class-dependent", draw, explanation)


def _zero_one(spec: CostSpec, classes: Classes) -> CostMatrix:
    reject = spec.settings.get("reject")
    actions = classes.names
    if reject is not None:
        name = "reject"
        while name in actions:
            name += " (action)"
        actions += (name,)
    return CostMatrix(actions, matrices.zero_one(len(classes.names), reject))


def _distance(spec: CostSpec, classes: Classes) -> CostMatrix:
    values = _as_numbers(classes.names)
    wanted = spec.settings.get("distance")
    if values is None and wanted == "value":
        raise InputError(
            f"{spec.source}: 'distance: value' needs classes that are different numbers, and "
            f"{classes.owner} has {listed(classes.names)}. Use 'distance: rank'."
        )
    if values is not None and wanted != "rank":
        explanation = "distances are between the classes' values"
    else:
        # A class with no rows still holds its rank.
        order = _order_of(spec, classes)
        values = np.array([order.index(name) for name in classes.names], dtype=float)
        explanation = f"distances are between ranks, in the order {' < '.join(order)}"
    matrix = matrices.distances(values, 1 if spec.kind == "absolute" else 2)
    return CostMatrix(classes.names, matrix, explanation)


def _order_of(spec: CostSpec, classes: Classes) -> Sequence[str]:
    """An order that is only the alphabet's says nothing, unless there are just two classes."""
    trained = [name for name in classes.declared if name not in classes.test_only]
    is_sorted = trained in (in_natural_order(trained), sorted(trained, key=str.casefold))
    if classes.ordered or not is_sorted or len(classes.declared) < 3:
        return classes.declared
    if _as_numbers(classes.declared) is not None:
        return in_natural_order(classes.declared)
    raise InputError(
        f"{spec.source}: this cost needs the order of the classes, and {classes.owner} declares "
        f"none for {listed(classes.declared)}. List them from the lowest to the highest in "
        "--classes, when you run or fit. Or give a cost matrix."
    )


def _as_numbers(names: Sequence[str]) -> Floats | None:
    try:
        values = [math.nan if "_" in name else float(name) for name in names]
    except ValueError:
        return None
    distinct = len(set(values)) == len(values)
    return np.array(values) if distinct and np.isfinite(values).all() else None


def _matrix(spec: CostSpec, classes: Classes) -> CostMatrix:
    names = _row_names(spec, classes)
    if clash := [name for name in spec.extra_actions if name in names]:
        raise InputError(
            f"{spec.source}: the extra action {listed(clash)} is also a class of {classes.owner}. "
            "Under 'actions:', list only the predictions that are not classes."
        )
    unseen = tuple(name for name in names if name not in classes.names)
    actions = spec.actions_for(classes.names + unseen)
    position = {name: k for k, name in enumerate(spec.actions_for(names))}
    entries = np.ix_([names.index(name) for name in classes.names], [position[a] for a in actions])
    experts = {name: matrix[entries] for name, matrix in spec.experts.items()}

    notes = [f"matched by position to {listed(names, 30)}"] if spec.by_position else []
    if unseen and not spec.has_decisions:
        notes.append(f"no row is of class {listed(unseen)}, which can still be predicted")
    formulas = spec.formulas and replace(
        spec.formulas, entries=np.array(spec.formulas.entries)[entries].tolist()
    )
    values = None if spec.matrix is None else spec.matrix[entries]
    return CostMatrix(actions, values, "; ".join(notes), experts, names, formulas)


def _row_names(spec: CostSpec, classes: Classes) -> tuple[str, ...]:
    """The class that each row of the spec's matrix stands for."""
    count = len(names_in(spec)[0])
    if spec.by_position:
        for names in (classes.declared, classes.names):
            if len(names) == count:
                return names
        raise InputError(
            f"{spec.source}: the matrix has {count} classes, and {classes.owner} has "
            f"{len(classes.names)}: {listed(classes.names)}. Give each class one row."
        )
    if spec.classes is None:
        raise InputError(
            f"{spec.source}: the matrix has no class names. Add 'classes:' ({classes.owner} has "
            f"{listed(classes.names)}), or 'match: position' if it follows that order."
        )
    names = _spelt_as(classes.declared, spec.classes)
    if missing := [name for name in classes.names if name not in names]:
        raise InputError(
            f"{spec.source}: the matrix lacks the class {listed(missing)} of {classes.owner}; it "
            f"has {listed(spec.classes)}. Names must match exactly: add or rename a row and a "
            "column, or ask for 'match: position' in a YAML spec."
        )
    return names


def _spelt_as(classes: Sequence[str], names: tuple[str, ...]) -> tuple[str, ...]:
    """A data file's class 1.0 is called 1, and so is a cost file's."""
    bare = {name: re.sub(r"(?<=\d)[.,]0+$", "", name) for name in names if name not in classes}
    respelt = tuple(bare[name] if bare.get(name) in classes else name for name in names)
    return respelt if len(set(respelt)) == len(names) else names


def _criterion(spec: CostSpec, dataset: Dataset) -> BoundCost:
    criterion = criterion_for(spec, dataset.classes, dataset.inputs, dataset.file_columns)
    definition = spec.settings
    if spec.function is not None:
        if criterion.is_by_row:
            raise InputError("give each row's prices as columns, in a cost spec that names them.")
        definition = {"function": criterion.name, "behaviour": _behaviour(criterion, dataset)}
    objective = LabelCosts(dataset, criterion, definition)

    weighted = dataset.weights is not None
    is_named = any(criterion is named for named in NAMED.values())
    notes = ["row weights scale the validation and test costs, not the training"] * weighted
    notes += ["each row has its own prices"] * bool(spec.cost_inputs)
    return BoundCost(
        spec.name,
        ("function:" if spec.function else "") + digest(dict(definition)),
        "pooled" if criterion.is_pooled else "criterion",
        lambda _: objective,
        "; ".join(notes),
        headline=criterion.name if is_named and not weighted else "cost",
    )


def _behaviour(criterion: Any, dataset: Dataset) -> str:
    """Identify a Python function by what it returns, since its source may hide a changed value."""
    rng = np.random.default_rng(0)
    truths = 1 * (dataset.y[rng.integers(len(dataset), size=500)] == 1)
    flipped = rng.random(truths.shape) < rng.random((len(truths), 1)) ** 2
    others = np.vstack([np.where(flipped, 1 - truths, truths), truths[::-1], 0 * truths])
    return digest(criterion.losses(np.vstack([truths] * 3), others))


_FROM_CLASSES = {
    "matrix": _matrix,
    "experts": _matrix,
    "absolute": _distance,
    "squared": _distance,
    "zero-one": _zero_one,
}
_FROM_ROWS = {"random": _random, "columns": _columns, "criterion": _criterion}
