"""Match a cost spec to a data set."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from cscbench.arrays import Floats
from cscbench.costs import matrices
from cscbench.costs.advice import names_in
from cscbench.costs.costs import Costs
from cscbench.costs.criteria import Criterion, as_criterion
from cscbench.costs.experts import UNITS_DIFFER, scale_warning
from cscbench.costs.formulas import Formulas
from cscbench.costs.gains import check_direction
from cscbench.costs.label_prices import has_prices, priced_hamming
from cscbench.costs.objective import MulticlassObjective, MultilabelObjective, Objective
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import Dataset
from cscbench.data.table import Table, in_natural_order
from cscbench.errors import InputError, Unsuitable, listed, unknown_name
from cscbench.hashing import digest

MAX_COST = 1e100  # so that variances stay finite


class Classes(NamedTuple):
    """Those of a data set or a model: all that a fixed cost has to match."""

    owner: str  # for messages
    names: tuple[str, ...]  # or labels
    declared: tuple[str, ...]  # with those that have no rows
    ordered: bool
    test_only: tuple[str, ...] = ()  # unless an order is declared, these come last

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        trained = set(dataset.y[dataset.own_rows].tolist())
        test_only = tuple(name for k, name in enumerate(dataset.classes) if k not in trained)
        names, declared = dataset.classes, dataset.declared_classes
        return cls(dataset.name, names, declared, dataset.ordered, test_only)

    @property
    def order(self) -> Sequence[str] | None:
        """From the lowest on. The alphabet's order says nothing, unless there are only two."""
        trained = [name for name in self.declared if name not in self.test_only]
        is_sorted = trained in (in_natural_order(trained), sorted(trained, key=str.casefold))
        if self.ordered or not is_sorted or len(self.declared) < 3:
            return self.declared
        return None if _as_numbers(self.declared) is None else in_natural_order(self.declared)


def bind(spec: CostSpec, dataset: Dataset, seed: int = 0) -> Objective:
    """Raises ``Unsuitable`` if the two are of different tasks, ``InputError`` if they clash.

    Only the random kind uses ``seed``, which is a split's.
    """
    check_task(spec, dataset.name, dataset.task)
    if answers := [name for name in spec.cost_inputs if name in dataset.answer_columns]:
        is_in_matrix = spec.formulas and answers[0] in spec.formulas.columns
        remedy = "Each row of the matrix is for one class already; if that column is not the "
        remedy += "class, name the class with --target."
        raise InputError(
            f"{spec.source}: a formula uses {answers[0]!r}, which is the answer, and so is not "
            f"known when deciding. {remedy if is_in_matrix else 'Use other columns.'}"
        )
    objective: MulticlassObjective | MultilabelObjective
    if spec.kind == "criterion":
        objective = _criterion(spec, dataset)
    elif spec.kind == "columns":
        objective = _columns(spec, dataset)
    elif spec.kind == "random":
        objective = _random(spec, dataset, seed)
    else:
        objective = _from_classes(spec, dataset)
    if isinstance(objective, MulticlassObjective) and spec.uses:
        objective = replace(objective, costs=with_uses(spec, objective.costs))
        given = dataset.inputs, len(dataset), spec.source, dataset.file_columns
        _check_size(spec, objective.costs.uses_of(*given, "training"))
    if any(dataset.name == Path(name).stem for name in spec.default_data):
        return replace(objective, explanation=_joined(objective.explanation, spec.data_note))
    return objective


def fingerprint(spec: CostSpec, objective: Objective) -> str:
    """A hash of what the cost means. That of a Python function holds only for one data set."""
    if spec.task == "multiclass":
        return spec.fingerprint
    return ("function:" if spec.function else "") + digest(objective.to_json())


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))


def _from_classes(spec: CostSpec, dataset: Dataset) -> MulticlassObjective:
    classes = Classes.of(dataset)
    costs, explanation = resolve(spec, classes)
    named = _row_names(spec, classes) if _FROM_CLASSES[spec.kind] is _matrix else ()
    if Path(spec.source).suffix.lower() == ".cost":
        _check_weka_order(spec, dataset, costs)
    by_row = None
    if costs.varies_by_row:
        by_row = costs.matrices(dataset.inputs, spec.source, dataset.file_columns, "training")
        _check_size(spec, by_row)
        if not spec.has_custom_actions:
            check_direction(by_row[dataset.own_rows].mean(axis=0), spec.source, spec.entries)
        explanation = _joined(explanation, "each row has its own matrix")
    objective = MulticlassObjective(dataset, costs, explanation, named, by_row)
    return objective.trained_on(dataset.own_rows)


def _check_weka_order(spec: CostSpec, dataset: Dataset, costs: Costs) -> None:
    """A .cost file has no names. Where no header orders them, Weka takes words as they appear."""
    is_declared = dataset.file is None or ".arff" in dataset.file.name.lower() or dataset.ordered
    if is_declared or _as_numbers(dataset.classes) is not None:
        return
    order, matrix = list(dict.fromkeys(dataset.y.tolist())), np.asarray(costs.matrix)
    if not np.array_equal(matrix[np.ix_(order, order)], matrix[: len(order), : len(order)]):
        raise InputError(
            f"{spec.source} does not name its classes, and {dataset.name} declares no order for "
            f"{listed(dataset.classes)}. List them in --classes, in the order of the matrix's rows."
        )


def check_task(spec: CostSpec, owner: str, task: str) -> None:
    if spec.task != task:
        raise Unsuitable(f"{spec.name} is a {spec.task} cost, and {owner} is {task}")


def resolve(spec: CostSpec, classes: Classes) -> tuple[Costs, str]:
    """The costs for these classes, and how the spec was applied, where a reader could not know."""
    if spec.kind not in _FROM_CLASSES:
        raise InputError(
            f"{spec.source}: --cost needs one fixed matrix here, such as a cost sheet."
        )
    costs, explanation = _FROM_CLASSES[spec.kind](spec, classes)
    if costs.matrix is not None:
        _check_size(spec, costs.matrix)
        costs = costs.with_right_actions(costs.matrix)
    costs = replace(costs, unit=spec.unit, expert_weights=spec.expert_weights)
    return with_uses(spec, costs), explanation


def with_uses(spec: CostSpec, costs: Costs) -> Costs:
    """An action that the spec does not name uses nothing."""
    if spec.uses is None:
        return costs
    named = dict(zip(_spelt_as(costs.actions, spec.using_actions), *spec.uses.entries, strict=True))
    for name in named:
        if name not in costs.actions:
            raise unknown_name("action", name, costs.actions, f"{spec.source}: 'uses:'")
    entries = [[named.get(action, "0.0") for action in costs.actions]]
    return replace(costs, uses=replace(spec.uses, entries=entries))


def costs_from_json(fields: Mapping[str, Any], classes: Sequence[str]) -> Costs:
    """As a model or a store has saved them."""
    return Costs(
        tuple(classes),
        tuple(fields["actions"]),
        None if fields["matrix"] is None else np.array(fields["matrix"]),
        Formulas(**fields["formulas"]) if "formulas" in fields else None,
        fields.get("unit", ""),
        {name: np.array(matrix) for name, matrix in fields["experts"].items()},
        fields["expert_weights"],
        fields.get("answers", ())[: len(classes)],
        fields.get("test_weights", ()),
        Formulas(**fields["uses"]) if "uses" in fields else None,
    )


def objective_from_json(fields: Mapping[str, Any], dataset: Dataset, source: str) -> Any:
    """Saved costs, on rows that have the same classes."""
    if dataset.task == "multilabel":
        spec = CostSpec("", source, "criterion", settings=fields)
        criterion = criterion_for(spec, dataset.classes, dataset.inputs)
        return MultilabelObjective(dataset, criterion, fields)
    costs, by_row = costs_from_json(fields, dataset.classes), None
    if costs.varies_by_row:
        by_row = costs.matrices(dataset.inputs, source, origin="stored")
    return MulticlassObjective(dataset, costs, by_row=by_row)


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


def _columns(spec: CostSpec, dataset: Dataset) -> MulticlassObjective:
    if dataset.costs is None:
        raise InputError(
            f"{dataset.name} has no per-example costs. Name their columns with --cost-columns."
        )
    _check_size(spec, dataset.costs)
    costs = Costs(dataset.classes, dataset.classes, unit=spec.unit)
    return MulticlassObjective(dataset, costs, "each example has its own costs")


def _random(spec: CostSpec, dataset: Dataset, seed: int) -> MulticlassObjective:
    sizes = np.bincount(dataset.y[dataset.own_rows], minlength=len(dataset.classes))
    if empty := [name for name, size in zip(dataset.classes, sizes, strict=True) if not size]:
        raise InputError(
            f"{spec.source}: this cost is drawn from the sizes of the classes, and {dataset.name} "
            f"has no rows of {listed(empty)} outside a test file. Choose another cost."
        )
    matrix = matrices.semi_real(sizes, spec.settings["scale"], np.random.default_rng(seed))
    explanation = "each split draws its own matrix, which all methods share"
    return MulticlassObjective(
        dataset, Costs(dataset.classes, dataset.classes, matrix), explanation
    )


def _zero_one(spec: CostSpec, classes: Classes) -> tuple[Costs, str]:
    reject = spec.settings.get("reject")
    actions = classes.names
    if reject is not None:
        name = "reject"
        while name in actions:
            name += " (action)"
        actions += (name,)
    return Costs(classes.names, actions, matrices.zero_one(len(classes.names), reject)), ""


def _distance(spec: CostSpec, classes: Classes) -> tuple[Costs, str]:
    values = _as_numbers(classes.names)
    wanted = spec.settings.get("distance")
    if values is None and wanted == "value":
        raise InputError(
            f"{spec.source}: 'distance: value' needs classes that are different numbers, and "
            f"{classes.owner} has {listed(classes.names)}. Use 'distance: rank'."
        )
    if values is not None and wanted != "rank":
        explanation = "distances are between the classes' values"
    elif (order := classes.order) is None:
        raise InputError(
            f"{spec.source}: this cost needs the order of the classes, and none is declared for "
            f"{listed(classes.declared)} in {classes.owner}. List them from the lowest to the "
            "highest in --classes, when you run or fit. Or give a cost matrix."
        )
    else:
        # A class with no rows still holds its rank.
        values = np.array([order.index(name) for name in classes.names], dtype=float)
        explanation = f"distances are between ranks, in the order {' < '.join(order)}"
    matrix = matrices.distances(values, 1 if spec.kind == "absolute" else 2)
    return Costs(classes.names, classes.names, matrix), explanation


def _as_numbers(names: Sequence[str]) -> Floats | None:
    try:
        values = [math.nan if "_" in name else float(name) for name in names]
    except ValueError:
        return None
    distinct = len(set(values)) == len(values)
    return np.array(values) if distinct and np.isfinite(values).all() else None


def _matrix(spec: CostSpec, classes: Classes) -> tuple[Costs, str]:
    names = _row_names(spec, classes)
    if not spec.unit and (
        unequal := scale_warning(spec.experts, spec.expert_weights, UNITS_DIFFER)
    ):
        raise InputError(f"{spec.source}: {unequal} If they do share one, name it under 'unit:'.")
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
    if unseen and not spec.has_custom_actions:
        notes.append(f"no row is of class {listed(unseen)}, which can still be predicted")
    formulas = spec.formulas and replace(
        spec.formulas, entries=np.array(spec.formulas.entries)[entries].tolist()
    )
    values = None if spec.matrix is None else spec.matrix[entries]
    return Costs(classes.names, actions, values, formulas, experts=experts), _joined(*notes)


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


def _criterion(spec: CostSpec, dataset: Dataset) -> MultilabelObjective:
    criterion = criterion_for(spec, dataset.classes, dataset.inputs, dataset.file_columns)
    definition = spec.settings
    if spec.function is not None:
        if criterion.is_by_row:
            raise InputError("give each row's prices as columns, in a cost spec that names them.")
        definition = {"function": criterion.name, "behaviour": _behaviour(criterion, dataset)}
    notes = []
    if dataset.weights is not None:
        notes.append("row weights scale the validation and test costs, not the training")
    if spec.cost_inputs:
        notes.append("each row has its own prices")
    return MultilabelObjective(dataset, criterion, definition, _joined(*notes))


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
