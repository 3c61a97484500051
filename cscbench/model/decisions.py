"""What a model decides for some rows, under the costs that it was fitted for or under new ones."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.costs.binding import Classes, check_task, criterion_for, matrix_for
from cscbench.costs.deciding import Estimates, Rule
from cscbench.costs.formulas import Formulas
from cscbench.costs.label_prices import price_columns, priced_hamming
from cscbench.costs.limits import Limits
from cscbench.costs.predictions import KIND_OF_TASK, KINDS
from cscbench.costs.spec import CostSpec
from cscbench.data.table import Column, Table
from cscbench.errors import InputError
from cscbench.experiment.decider import Decider, basis_for
from cscbench.experiment.tuning import decides_by_marginals
from cscbench.learners.single import class_probabilities
from cscbench.methods import registry
from cscbench.methods.multiclass.abod import bayes_decision
from cscbench.model.model import Card, Model

log = logging.getLogger("cscbench")

_CELLS_AT_ONCE, _FEWEST_ROWS = 2**21, 64


@dataclass(frozen=True, eq=False)
class Decisions:
    names: Sequence[str]  # the actions, or the labels
    by_kind: Mapping[str, Array]  # the task's own kind first
    costs: Floats | None = None  # (N, A), in the user's unit
    caveat: str = ""
    probabilities: Floats | None = None  # (N, K), if they were asked for


@dataclass(frozen=True, eq=False)
class Request:
    """What ``predict`` is told, besides the features and any new costs."""

    inputs: Table | None = None  # the columns of the cost's formulas
    limits: Limits = field(default_factory=Limits)
    one_at_a_time: bool = False
    probabilities: bool = False
    is_first: bool = True  # of a file's pieces, so its notes are new


_AS_FITTED = Request()


@dataclass(frozen=True)
class _Blocks:
    """Rows that are encoded a block at a time, since they may then be far wider."""

    model: Model
    features: Features
    columns: Sequence[Column]

    def __iter__(self) -> Iterator[tuple[slice, Features]]:
        card, encoder = self.model.card, self.model.encoder
        answers = len(card.classes) ** (2 if card.task == "multiclass" else 1)  # of all pairs
        height = max(_CELLS_AT_ONCE // (encoder.dense_width + answers), _FEWEST_ROWS)
        for rows in gen_batches(self.features.shape[0], height):
            yield rows, encoder.transform(self.features[rows], self.columns)

    def map(self, answer: Callable[[Features], Any]) -> Any:
        return np.concatenate([answer(X) for _, X in self])

    def decide(self, answer: Callable[[Features], Decisions]) -> Decisions:
        first, *_ = parts = [answer(X) for _, X in self]
        by_kind = {kind: np.concatenate([p.by_kind[kind] for p in parts]) for kind in first.by_kind}
        costs = None if first.costs is None else np.concatenate([p.costs for p in parts])
        return replace(first, by_kind=by_kind, costs=costs)


def needs_all_rows(model: Model, request: Request) -> bool:
    """Whether a row's decision depends on the others."""
    if model.card.task == "multilabel":
        return False
    rule, limits = _decider_of(model.card).rule, request.limits
    is_capped = (rule.capacity or limits.capacity) and not request.one_at_a_time
    return bool(is_capped or rule.estimates_shares or limits.estimates_shares)


def decide(
    model: Model,
    features: Features,
    cost: CostSpec | None = None,
    columns: Sequence[Column] = (),
    request: Request = _AS_FITTED,
) -> Decisions:
    """``columns`` hold any free text of the rows."""
    card, estimator, X = model.card, model.estimator, _Blocks(model, features, columns)
    if cost is not None:
        if not takes_new_costs(model):
            remedy = "pcc" if card.task == "multilabel" else "abod"
            raise InputError(
                f"{card.algo} gives no probabilities to decide from under another --cost. Fit it "
                f"again with that cost, or fit a method that does, such as {remedy}."
            )
        check_task(cost, "the model", card.task)
    if card.task == "multiclass":
        decisions = _actions(model, X, cost, request)
    elif request.limits or request.one_at_a_time:
        raise InputError("--capacity and --class-shares are not for a multilabel model.")
    else:
        decisions = _labels(model, X, cost, request)
    if not request.probabilities:
        return replace(decisions, probabilities=None)
    if decisions.probabilities is not None:
        return decisions
    if card.cautious or not hasattr(estimator, "predict_proba"):
        raise InputError(f"{card.algo} gives no --probabilities. abod and auto do.")
    if card.task == "multilabel":
        return replace(decisions, probabilities=X.map(estimator.predict_proba))
    probabilities = X.map(lambda block: class_probabilities(estimator, block, len(card.classes)))
    return replace(decisions, probabilities=probabilities)


def cost_inputs(model: Model, cost: CostSpec | None) -> tuple[str, ...]:
    """The columns that new rows need for their own matrices."""
    if cost is not None:
        return cost.cost_inputs
    if model.card.task == "multilabel":
        columns = price_columns(model.card.cost_definition)
        return columns if decides_by_marginals(model.estimator) else ()
    is_used = model.card.decider and model.card.decider["basis"] == "probabilities"
    return tuple(column.name for column in model.schema.cost_inputs) if is_used else ()


def _labels(model: Model, X: _Blocks, cost: CostSpec | None, request: Request) -> Decisions:
    card, estimator = model.card, model.estimator
    if request.inputs is not None and cost_inputs(model, cost):
        if not decides_by_marginals(estimator):
            raise InputError(f"{card.algo} cannot take each row's prices. Fit pcc or auto.")
        settings, source = (
            (cost.settings, cost.source) if cost else (card.cost_definition, "the model")
        )
        prices = priced_hamming(settings, card.classes, source, request.inputs)
        labels = prices.decide(X.map(estimator.predict_proba))
        return Decisions(card.classes, {"label vector": labels.astype(int)})
    if cost is not None:
        estimator = estimator.under_criterion(criterion_for(cost, card.classes))
    return X.decide(lambda block: _ask(model, estimator, block, card.classes))


def _actions(model: Model, X: _Blocks, cost: CostSpec | None, request: Request) -> Decisions:
    card, estimator, definition = model.card, model.estimator, model.card.cost_definition
    actions, matrix = definition["actions"], definition["matrix"]
    formulas = Formulas(**definition["formulas"]) if "formulas" in definition else None
    decider = _decider_of(card)
    if cost is not None:
        classes = Classes("the model", (*card.classes,), (*card.declared_classes,), card.ordered)
        actions, matrix, explanation, *_, formulas = matrix_for(cost, classes)
        if explanation and request.is_first:
            explanation = explanation.replace("use --classes", "fit with --classes")
            log.warning("Under %s, %s.", cost.name, explanation)
    is_plain = cost is None or not (cost.has_decisions or cost.cost_inputs)
    if decider.basis == "own" and is_plain and not (request.limits or request.one_at_a_time):
        new_matrix = None if cost is None else matrix
        return X.decide(lambda block: _own(model, block, decider, actions, new_matrix))

    if cost is not None:
        decider = _under_new_costs(card, decider, actions)
    elif decider.basis == "own":
        entry = replace(registry.find("abod", "multiclass"), name=card.algo)
        if card.algo in registry.NAMES:
            entry = registry.find(card.algo, "multiclass")
        has_matrices = matrix is not None or formulas is not None
        basis = basis_for(entry, request.limits, has_matrices, False, estimator)
        decider = replace(decider, basis=basis)
    matrices = None if matrix is None else np.array(matrix)
    if matrix is None and formulas and decider.basis == "probabilities":
        source, rows = cost.source if cost else "the model", request.inputs
        matrices = np.array(decider.class_costs)  # the made-up rows of a saved model have no inputs
        if rows is not None:
            matrices = formulas.matrices(rows, card.classes, actions, source)
    rule = decider.rule.under(request.limits, card.classes, actions, np.array(decider.answers))
    _check_rule(rule, decider, request, actions, X.features.shape[0])
    is_by_row = matrices is not None and matrices.ndim == 3
    parts = [
        decider.estimates(estimator, block, matrices[rows] if is_by_row else matrices)  # type: ignore[index]
        for rows, block in X
    ]
    decided = rule.decide(Estimates.joined(parts), request.one_at_a_time)
    costs = decided.expected if decider.basis in ("probabilities", "costs") else None
    if costs is not None and decider.basis == "costs":
        costs = costs + X.map(lambda block: _floor(model, block))
    probabilities = decided.probabilities if decider.basis == "probabilities" else None
    return Decisions(actions, {"action": decided.choices}, costs, _caveat(estimator), probabilities)


def _decider_of(card: Card) -> Decider:
    if card.decider is not None:
        return Decider.from_json(card.decider)
    n_actions = len(card.cost_definition["actions"])
    return Decider("own", range(n_actions), np.zeros((len(card.classes), n_actions)).tolist())


def _under_new_costs(card: Card, decider: Decider, actions: Sequence[str]) -> Decider:
    """Capacities and class shares hold, but a price or a threshold was for the old costs."""
    rule, before = decider.rule, card.cost_definition["actions"]
    if card.cautious or rule.guarded is not None:
        fault = "decides by bounds" if card.cautious else "has a threshold for --max-miss"
        raise InputError(
            f"this model {fault}, which needs one fixed matrix. Fit it with this cost."
        )
    capped = {name: share for name, share in zip(before, rule.capacity, strict=False) if share < 1}
    rule = replace(rule, capacity=(), prices=()).under(
        Limits(capped), (), actions, np.empty(0, int)
    )
    return replace(decider, basis="probabilities", rule=rule)


def _check_rule(
    rule: Rule, decider: Decider, request: Request, actions: Sequence[str], n_rows: int
) -> None:
    if request.limits.has_shares and decider.basis not in ("probabilities", "constant"):
        raise InputError(
            "--class-shares needs a model that decides by probabilities, as abod does."
        )
    if not rule.training_shares and (request.limits.has_shares or decider.basis == "constant"):
        raise InputError("this model does not know the shares of its training rows. Fit it again.")
    if request.one_at_a_time and (not rule.prices or rule.estimates_shares):
        raise InputError(
            "--one-at-a-time uses the price that `fit --capacity` learned. Give the cost, the "
            "capacity and fixed class shares to fit, and not here."
        )
    for name, share in zip(actions, rule.capacity, strict=False):
        if 0 < share * n_rows < 1 and share < 1 and request.inputs and not request.one_at_a_time:
            log.warning(
                "The capacity allows %r for none of so few rows. --one-at-a-time decides each row "
                "by the price from training.",
                name,
            )


def _own(
    model: Model, X: Features, decider: Decider, actions: Sequence[str], matrix: Floats | None
) -> Decisions:
    """As the method itself decides, under its own costs or one new matrix."""
    card, estimator, n_classes = model.card, model.estimator, len(model.card.classes)
    if matrix is None:
        if "answers" not in card.cost_definition:
            return _ask(model, estimator, X, actions)
        costs = None
        if hasattr(estimator, "predict_costs"):
            costs = replace(decider, basis="costs").estimates(estimator, X, None).costs + _floor(
                model, X
            )
        return Decisions(
            actions, {"action": decider.own_choices(estimator, X)}, costs, _caveat(estimator)
        )
    if card.class_weights is not None:
        matrix = matrix * np.array(card.class_weights)[:, None]
    if _takes_a_matrix(model):
        extra = np.arange(n_classes, len(actions))
        return _ask(model, estimator, X, actions, cost_matrix=matrix, actions=extra)
    probabilities = class_probabilities(estimator, X, n_classes)
    choices = bayes_decision(probabilities, matrix)
    return Decisions(actions, {"action": choices}, probabilities @ matrix)


def _floor(model: Model, X: Features) -> Floats:
    floor = model.floor
    lowest = np.zeros(X.shape[0]) if floor is None else floor.unit * floor.regressor.predict(X)
    return lowest[:, None]


def takes_new_costs(model: Model) -> bool:
    if model.card.task == "multilabel":
        return hasattr(model.estimator, "under_criterion")
    is_precise = model.card.cautious is None
    return _takes_a_matrix(model) or (is_precise and hasattr(model.estimator, "predict_proba"))


def _takes_a_matrix(model: Model) -> bool:
    calls = ("predict", "predict_costs", "predict_set")
    offered = (getattr(model.estimator, name) for name in calls if hasattr(model.estimator, name))
    return all("cost_matrix" in signature(call).parameters for call in offered)


def _ask(
    model: Model, estimator: Estimator, X: Features, names: Sequence[str], **new_costs: Any
) -> Decisions:
    kinds = filter(None, [KIND_OF_TASK[model.card.task], model.card.cautious])
    by_kind = {k: np.asarray(getattr(estimator, KINDS[k].predictor)(X, **new_costs)) for k in kinds}
    costs = None
    if "action" in by_kind and hasattr(estimator, "predict_costs"):
        costs = np.asarray(estimator.predict_costs(X, **new_costs), dtype=float)
        costs = costs if new_costs else costs + _floor(model, X)
    return Decisions(names, by_kind, costs, _caveat(estimator))


def _caveat(estimator: Estimator) -> str:
    if hasattr(estimator, "predict_credal_set"):
        return "each cost is an upper bound on the action's expected cost."
    if getattr(estimator, "estimates_regrets", False):
        return (
            "the costs are a regression's estimates. They rank the actions, but may be far off, "
            "even negative; abod and auto give expected costs from probabilities."
        )
    return getattr(estimator, "caveat_", None) or ""


def as_frame(
    decisions: Decisions, kept: Mapping[str, Sequence[str]], classes: Sequence[str] = ()
) -> pd.DataFrame:
    """The kept columns come first. A user's name gives way to one of ours."""
    names = decisions.names
    ours, *others = (KINDS[k].as_columns(values, names) for k, values in decisions.by_kind.items())
    further = {name: column for columns in others for name, column in columns.items()}
    if decisions.costs is not None:
        ours |= {f"cost_{n}": costs for n, costs in zip(names, decisions.costs.T, strict=True)}
    if decisions.probabilities is not None:
        ours |= {f"p_{n}": p for n, p in zip(classes, decisions.probabilities.T, strict=True)}
    if (labels := decisions.by_kind.get("label vector")) is not None:
        for name, is_on in zip(names, labels.T, strict=True):
            ours[_unused(name, "label_", ours.keys() | further.keys())] = is_on.astype(int)
    ours |= further
    columns: dict[str, Any] = {}
    for name, values in kept.items():
        taken = {*ours, *columns, *kept} if name in ours else ()
        columns[_unused(name, "input_", taken)] = values
    return pd.DataFrame(columns | ours)


def _unused(name: str, prefix: str, taken: Collection[str]) -> str:
    while name in taken:
        name = prefix + name
    return name
