"""What ``cscbench inspect model`` tells, in values that JSON can hold."""

from collections.abc import Mapping
from typing import Any

from cscbench.model import storage
from cscbench.model.model import Card, Model
from cscbench.model.predicting import Predictor


def summarise(model: Model) -> dict[str, Any]:
    """None stands for what the model does not know, or does not have."""
    card = model.card
    step = card.decision_step if card.task == "multiclass" else None
    shares = step.training_shares if step else ()
    return {
        "algo": card.algo,
        "learner": card.learner,
        "params": _plain(card.params),
        "fitted_at": card.fitted_at,
        "command": card.command,
        "data": card.dataset,
        "rows": card.rows,
        "synthetic": card.synthetic,
        "task": card.task,
        "classes" if step else "labels": list(card.classes),
        "class_shares": dict(zip(card.classes, shares, strict=True)) if shares else None,
        "cost": _cost(card),
        "limits": (str(step.limits) or None) if step else None,
        "expected_cost": _expected_cost(card),
        "why_no_expected_cost": None if card.held_out else card.why_untested,
        "columns": _columns(model),
        "holds_training_rows": storage.holds_rows(model),
        "holds_values_of": storage.columns_in_plain_text(model),
    }


def _plain(value: Any) -> Any:
    """As a saved model has it. JSON has no infinity."""
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    if isinstance(value, Mapping):
        return {str(name): _plain(one) for name, one in value.items()}
    is_finite = isinstance(value, float) and abs(value) < float("inf")
    return value if is_finite or value is None or isinstance(value, int | str) else str(value)


def _cost(card: Card) -> dict[str, Any]:
    if card.task == "multilabel":
        return {"name": card.cost, "settings": _plain(card.cost_definition)}
    costs = card.decision_step.costs
    formulas, uses = costs.formulas, costs.uses
    return {
        "name": card.cost,
        "unit": costs.unit,
        "actions": list(costs.actions),
        "matrix": None if costs.matrix is None else costs.matrix.tolist(),
        "formulas": formulas and [list(row) for row in formulas.entries],
        "uses": uses and dict(zip(costs.actions, uses.entries[0], strict=True)),
        "let": {name: text for own in (formulas, uses) if own for name, text in own.let.items()},
    }


def _expected_cost(card: Card) -> dict[str, Any] | None:
    if (found := card.held_out) is None:
        return None
    return {"mean": found.cost, "se": found.se, "rows": found.rows, "which": found.which}


def _columns(model: Model) -> list[dict[str, Any]]:
    """Those that new rows must have."""
    schema, for_costs = model.schema, Predictor(model).cost_inputs
    types = {column.name: column.type for column in (*schema.cost_inputs, *schema.columns)}
    return [
        {
            "name": name,
            "type": types.get(name, "numeric"),
            "feature": name in schema.features,
            "in_costs": name in for_costs,
        }
        for name in dict.fromkeys([*schema.features, *for_costs])
    ]
