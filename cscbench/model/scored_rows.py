"""How ``score`` reads and prices later rows: as the user says, or else as a model's were."""

from dataclasses import replace
from typing import Any

from cscbench.costs.binding import (
    bind,
    objective_from_json,
)
from cscbench.costs.spec import CostSpec
from cscbench.data import catalog
from cscbench.data.dataset import Dataset
from cscbench.data.labelled_rows import Answers
from cscbench.errors import InputError, listed
from cscbench.model.model import Model
from cscbench.options import ScoreOptions


def answers_for(model: Model | None, wanted: ScoreOptions, spec: CostSpec | None) -> Answers:
    """Where the outcomes are, as the user says or else as in the model's training data."""
    options = replace(wanted.reading, by=wanted.by, incumbent=wanted.incumbent)
    if model is None:
        assert spec is not None
        options = spec.reading(options)
        known = options.cost_columns or options.classes or spec.classes or ()
        if options.target or options.labels or options.cost_columns:
            return Answers(options, known)
        if spec.task == "multilabel" or spec.kind == "columns" or wanted.outcomes is None:
            raise InputError(
                "name the outcomes' columns with --target, --labels or --cost-columns."
            )
        return Answers(replace(options, target="outcome"), known)

    if options.classes:
        raise InputError("a model has its own classes. Leave out --classes.")
    card, schema, training = model.card, model.schema, model.schema.training
    columns, classes = schema.answer_columns, tuple(card.classes)
    inputs = spec.cost_inputs if spec else tuple(column.name for column in schema.cost_inputs)
    options = replace(options, cost_inputs=inputs)
    if training and options.group is None:
        options = replace(options, group=training.group_column)
    if card.task == "multilabel":
        labels = classes if set(classes) <= set(columns) else options.labels or columns[:1]
        return Answers(replace(options, labels=labels, target=None), classes)
    options = replace(options, labels=(), cost_columns=())
    if card.decision_step.costs.has_matrices:
        edges = _bin_edges(model)
        if options.target is None and len(columns) > 1:
            raise InputError(f"name the outcome's column with --target: one of {listed(columns)}.")
        return Answers(replace(options, target=options.target or columns[0]), classes, edges)
    if not (training or spec or card.cost == "columns"):
        raise InputError(
            f"this model is from an earlier cscbench, and does not know whether its cost columns "
            f"hold gains. Give its --cost, {card.cost}."
        )
    gains = spec.entries == "gains" if spec else bool(training and training.has_gains)
    target = options.target or next((name for name in columns if name not in classes), None)
    return Answers(replace(options, cost_columns=classes, gains=gains, target=target), classes)


def _bin_edges(model: Model) -> tuple[float, ...] | None:
    card, training = model.card, model.schema.training
    if training:
        return None if training.bin_edges is None else tuple(training.bin_edges)
    entry = catalog.entries().get(card.dataset)
    if "--bins" in card.arguments or (entry and entry.options.bins):
        raise InputError(
            "this model is from an earlier cscbench, and does not know where --bins cut its "
            f"target. Fit it again: {card.command}"
        )
    return None


def in_known_order(dataset: Dataset, model: Model | None, wanted: ScoreOptions) -> Dataset:
    """A distance between classes needs their order, and those that have no rows."""
    declared, ordered = wanted.reading.classes, bool(wanted.reading.classes)
    if model is not None:
        declared, ordered = tuple(model.card.declared_classes), model.card.ordered
    declared = tuple(dict.fromkeys([*declared, *dataset.classes]))
    return replace(dataset, declared_classes=declared, ordered=ordered)


def objective_for(dataset: Dataset, model: Model | None, spec: CostSpec | None) -> Any:
    if spec is not None:
        if spec.kind == "random":
            raise InputError(f"{spec.source}: --cost needs fixed costs here, such as a cost sheet.")
        return bind(spec, dataset)
    assert model is not None
    card = model.card
    if "function" in card.cost_definition:
        raise InputError("this model's cost is a Python function. Give it again, as cost=.")
    if card.task == "multiclass" and len(dataset.classes) > len(card.classes):
        new = dataset.classes[len(card.classes) :]
        raise InputError(
            f"{dataset.name} has the outcome {listed(new)}, which the model's costs lack: they "
            f"have {listed(card.classes)}. Name a word for no outcome yet in --missing, or give a "
            "--cost with a row for each class."
        )
    return objective_from_json(card.cost_definition, dataset, "the model")
