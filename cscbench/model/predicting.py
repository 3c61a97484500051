"""Apply a model to new rows, under the costs and limits that it was fitted for, or new ones."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cscbench.arrays import Array, Estimator, Features, Floats
from cscbench.costs.binding import Classes, check_task, criterion_for, resolve
from cscbench.costs.decision_step import Estimates
from cscbench.costs.label_prices import price_columns, priced_hamming
from cscbench.costs.limits import Limits
from cscbench.costs.predictions import KIND_OF_TASK, KINDS
from cscbench.costs.spec import CostSpec
from cscbench.data.new_rows import NewRows
from cscbench.data.table import ClassType, Column
from cscbench.data.tabular.frames import as_given
from cscbench.errors import InputError
from cscbench.experiment.estimating import FittedMethod, check_estimates
from cscbench.experiment.tuning import decides_by_marginals
from cscbench.methods.multiclass.abod import ABOD
from cscbench.model.model import Model

log = logging.getLogger("cscbench")

_CELLS_AT_ONCE, _FEWEST_ROWS = 2**21, 64
_NO_LIMITS = Limits()


@dataclass(frozen=True, eq=False)
class Predictions:
    names: Sequence[str]  # the actions, or the labels
    by_kind: Mapping[str, Array]  # the task's own kind first
    costs: Floats | None = None  # (N, A), in the user's unit
    caveat: str = ""
    probabilities: Floats | None = None  # (N, K), if they were asked for
    # What the decision step saw, if it was needed.
    estimates: Estimates | None = None
    lots: Floats | None = None


@dataclass(frozen=True)
class _Encoded:
    """Rows that are encoded a block at a time, since they may then be far wider."""

    model: Model
    features: Features
    columns: Sequence[Column]

    def __iter__(self) -> Iterator[tuple[slice, Features]]:
        card, encoder = self.model.card, self.model.encoder
        outputs = len(card.classes) ** (2 if card.task == "multiclass" else 1)  # of all pairs
        height = max(_CELLS_AT_ONCE // (encoder.dense_width + outputs), _FEWEST_ROWS)
        for first in range(0, self.features.shape[0], height):
            rows = slice(first, first + height)
            yield rows, encoder.transform(self.features[rows], self.columns)

    def map(self, *calls: Callable[[Features], Any]) -> list[Array]:
        """What each call gives for all rows."""
        parts = [[call(X) for call in calls] for _, X in self]
        return [np.concatenate(each) for each in zip(*parts, strict=True)]


class Predictor:
    """A model, and what ``predict`` is asked for. What the model cannot do is refused at once."""

    def __init__(
        self,
        model: Model,
        cost: CostSpec | None = None,
        limits: Limits = _NO_LIMITS,
        one_at_a_time: bool = False,
        probabilities: bool = False,
    ) -> None:
        card, self._method = model.card, None
        self._model, self._cost = model, cost
        self._one_at_a_time, self._wants_probabilities = one_at_a_time, probabilities
        if cost is not None:
            _check_takes_new_costs(model)
            check_task(cost, "the model", card.task)
        if probabilities and (card.cautious or not hasattr(model.estimator, "predict_proba")):
            raise InputError(f"{card.algo} gives no --probabilities. abod and auto do.")
        if card.task == "multiclass":
            method = FittedMethod(model.estimator, card.method_kind, card.decision_step)
            method = method if cost is None else _under_new_costs(model, method, cost)
            self._method = _under_new_limits(model, method, limits, one_at_a_time)
        elif limits or one_at_a_time:
            raise InputError("limits on decisions are not for a multilabel model.")

    @property
    def method(self) -> FittedMethod | None:
        """Under the costs and limits that hold now. None for a multilabel model."""
        return self._method

    @property
    def needs_all_rows(self) -> bool:
        """Whether a row's decision depends on the others."""
        limits = self._method.step.limits if self._method else _NO_LIMITS
        return (limits.shares_out or limits.estimates_shares) and not self._one_at_a_time

    @property
    def cost_inputs(self) -> tuple[str, ...]:
        """The columns that new rows need for their own costs, and for what they use of a budget."""
        model, method = self._model, self._method
        if method is None:
            if self._cost is not None:
                return self._cost.cost_inputs
            is_used = decides_by_marginals(model.estimator)
            return price_columns(model.card.cost_definition) if is_used else ()
        costs = method.step.costs
        for_uses = costs.uses.columns if costs.uses else ()
        only_for_uses = set(for_uses).difference(costs.formulas.columns if costs.formulas else ())
        named = [column.name for column in model.schema.cost_inputs]
        if self._cost is not None:
            named = list(self._cost.cost_inputs)
        names = [n for n in named if n not in only_for_uses] if method.gives_probabilities else []
        if method.step.limits.has_budget:
            names += for_uses
        return tuple(dict.fromkeys(names))

    def predict(
        self, features: Features, columns: Sequence[Column], rows: NewRows | None = None
    ) -> Predictions:
        """Without ``rows`` the features are made up: they have mean costs, and refuse no limit."""
        X, method = _Encoded(self._model, features, columns), self._method
        if method is None:
            predictions = self._labels(X, rows)
        elif method.decides_alone:
            predictions = self._own_actions(method, X)
        else:
            predictions = self._decided_actions(method, X, rows)
        predictions = replace(predictions, caveat=_caveat(self._model.estimator))
        if not self._wants_probabilities:
            return replace(predictions, probabilities=None)
        if predictions.probabilities is not None:
            return predictions
        ask = method.probabilities if method else self._model.estimator.predict_proba
        return replace(predictions, probabilities=X.map(ask)[0])

    def _labels(self, X: _Encoded, rows: NewRows | None) -> Predictions:
        card, estimator, cost = self._model.card, self._model.estimator, self._cost
        if rows is not None and self.cost_inputs:
            if not decides_by_marginals(estimator):
                raise InputError(f"{card.algo} cannot take each row's prices. Fit pcc or auto.")
            settings = cost.settings if cost else card.cost_definition
            prices = priced_hamming(settings, card.classes, self._cost_source, rows.inputs)
            labels = prices.decide(X.map(estimator.predict_proba)[0])
            return Predictions(card.classes, {"label vector": labels.astype(int)})
        if cost is not None:
            estimator = estimator.under_criterion(criterion_for(cost, card.classes))
        kinds = list(filter(None, [KIND_OF_TASK[card.task], card.cautious]))
        found = X.map(*(getattr(estimator, KINDS[kind].predictor) for kind in kinds))
        return Predictions(card.classes, dict(zip(kinds, found, strict=True)))

    def _own_actions(self, method: FittedMethod, X: _Encoded) -> Predictions:
        calls: dict[str, Callable[[Features], Array]] = {"action": method.own_actions}
        if self._model.card.cautious and method.step.costs.actions_are_classes:
            calls["set"] = method.model.predict_set
        if hasattr(method.model, "predict_costs"):
            calls["costs"] = lambda block: method.own_costs(block) + self._lowest_costs(block)
        found = dict(zip(calls, X.map(*calls.values()), strict=True))
        costs = found.pop("costs", None)
        return Predictions(method.step.costs.actions, found, costs)

    def _decided_actions(
        self, method: FittedMethod, X: _Encoded, rows: NewRows | None
    ) -> Predictions:
        step, matrices = method.step, method.step.costs.matrix
        if step.costs.varies_by_row and method.gives_probabilities:
            matrices = np.array(step.mean_costs)
            if rows is not None:
                matrices = step.costs.matrices(rows.inputs, self._cost_source)
        by_row = matrices if matrices is not None and matrices.ndim == 3 else None
        weights = None if rows is None else rows.inputs.weights
        parts = [
            method.estimates(
                block,
                matrices if by_row is None else by_row[part],
                None if weights is None else weights[part],
            )
            for part, block in X
        ]
        estimates, lots = Estimates.joined(parts), None
        if rows is None:
            step = replace(step, limits=replace(step.limits, budget=None, budget_total=None))
        else:
            if step.limits.has_budget:
                uses = step.costs.uses_of(rows.inputs, X.features.shape[0], self._cost_source)
                estimates = estimates._replace(uses=uses)
            step.check(estimates, is_batch=not self._one_at_a_time)
            if self._one_at_a_time:
                lots = _lots(rows, len(step.costs.actions))
            else:
                _warn_of_few_rows(step.limits, X.features.shape[0], estimates.uses)
        by_kind = {"action": step.decide(estimates, lots)}
        if method.kind != "cost-sensitive" and not method.has_new_costs:
            return Predictions(step.costs.actions, by_kind)
        corrected = step.corrected(estimates)
        costs = corrected.expected
        if self._model.lowest_cost is not None:
            costs = costs + X.map(self._lowest_costs)[0]
        return Predictions(
            step.costs.actions, by_kind, costs, "", corrected.probabilities, estimates, lots
        )

    def _lowest_costs(self, X: Features) -> Floats:
        if (lowest := self._model.lowest_cost) is None:
            return np.zeros((X.shape[0], 1))
        return lowest.unit * lowest.regressor.predict(X)[:, None]

    @property
    def _cost_source(self) -> str:
        return self._cost.source if self._cost else "the model"


def _check_takes_new_costs(model: Model) -> None:
    card, estimator = model.card, model.estimator
    if card.task == "multilabel":
        takes_them, remedy = hasattr(estimator, "under_criterion"), "pcc"
    elif card.cautious:
        takes_them, remedy = isinstance(estimator, ABOD), "abod"
    else:
        takes_them, remedy = hasattr(estimator, "predict_proba"), "abod"
    if not takes_them:
        raise InputError(
            f"{card.algo} gives no probabilities to decide from under another --cost. Fit it "
            f"again with that cost, or fit a method that does, such as {remedy}."
        )


def _under_new_costs(model: Model, method: FittedMethod, cost: CostSpec) -> FittedMethod:
    """The limits hold, but a price or a threshold was for the old costs."""
    card, step = model.card, method.step
    classes = Classes("the model", (*card.classes,), (*card.declared_classes,), card.ordered)
    costs, explanation = resolve(cost, classes)
    if explanation:
        explanation = explanation.replace("use --classes", "fit with --classes")
        log.warning("Under %s, %s.", cost.name, explanation)
    is_plain = costs.matrix is not None and costs.actions_are_classes
    if step.limits.max_miss or (card.cautious and (step.limits or not is_plain)):
        fault = "decides by bounds" if card.cautious else "has a threshold for --max-miss"
        raise InputError(
            f"this model {fault}, which needs one fixed matrix. Fit it with this cost."
        )
    step = replace(step, costs=costs, prices=(), budget_price=None)
    if not card.cautious:
        return replace(method, step=step, has_new_costs=True)
    # Its sets come from more than probabilities, so the estimator itself gets the costs.
    matrix = costs.matrix * np.array(step.class_weights or [1.0])[:, None]
    extra = np.arange(len(costs.classes), len(costs.actions))
    estimator = copy(method.model).set_params(cost_matrix=matrix, actions=extra)
    return replace(method, model=estimator, step=step)


def _under_new_limits(
    model: Model, method: FittedMethod, limits: Limits, one_at_a_time: bool
) -> FittedMethod:
    card, step = model.card, method.step
    if not method.has_new_costs:
        check_estimates(card.algo, method.kind, method.model, limits, step.costs.has_matrices)
    if limits.has_shares and not (method.gives_probabilities or method.kind == "constant"):
        raise InputError(
            "--class-shares needs a model that decides by probabilities, as abod does."
        )
    if not step.training_shares and (limits.has_shares or (limits and method.kind == "constant")):
        raise InputError("this model does not know the shares of its training rows. Fit it again.")
    if limits.estimates_shares and not (step.limits.estimates_shares or card.is_calibrated):
        raise InputError(
            "--class-shares estimate needs calibrated probabilities. Fit the model again with "
            "--class-shares estimate, which calibrates them."
        )
    if limits:
        step = replace(step, limits=step.limits.updated(limits), prices=(), budget_price=None)
    if one_at_a_time and (not step.prices or step.limits.estimates_shares):
        raise InputError(
            "--one-at-a-time uses the prices that `fit --capacity` or `fit --budget` learned. Give "
            "the cost, the limits and fixed class shares to fit, and not here. A count or a total "
            "has no price: give a share or a mean."
        )
    return replace(method, step=step)


def _warn_of_few_rows(limits: Limits, n_rows: int, uses: Floats | None) -> None:
    if limits.budget and uses is not None and uses.max() > limits.budget * n_rows:
        log.warning(
            "The budget of so few rows is %g in all, which is less than one action can use. "
            "--one-at-a-time decides each row by the price from training.",
            limits.budget * n_rows,
        )
    for name, share in limits.capacity.items():
        if share < 1 and 0 < share * n_rows < 1:
            log.warning(
                "The capacity allows %r for none of so few rows. --one-at-a-time decides each row "
                "by the price from training.",
                name,
            )


def _lots(rows: NewRows, n_actions: int) -> Floats:
    """Numbers from 0 to 1 that follow from each row's content. Its copies get other ones."""
    features = rows.features
    if sparse.issparse(features):
        features = (features @ np.random.default_rng(0).random(features.shape[1]))[:, None]
    fields = [*features.T, *rows.kept.values()]
    for position, column in enumerate(rows.columns if features is rows.features else ()):
        if column.levels:  # a code depends on the file's other rows
            codes = np.nan_to_num(fields[position], nan=-1).astype(int)
            fields[position] = np.array([*column.levels, ""], dtype=object)[codes]
    contents = pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(fields))), index=False)
    copies = contents.groupby(contents).cumcount().to_numpy(np.uint64)
    seeds = pd.util.hash_array(contents.to_numpy() + copies)[:, None]
    lots = pd.util.hash_array((seeds + np.arange(n_actions, dtype=np.uint64)).ravel())
    return lots.reshape(-1, n_actions) / 2.0**64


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
    predictions: Predictions,
    kept: Mapping[str, Sequence[str]],
    classes: Sequence[str] = (),
    class_type: ClassType | None = None,
) -> pd.DataFrame:
    """The kept columns come first. A user's name gives way to one of ours."""
    names = predictions.names
    ours, *others = (
        KINDS[k].as_columns(values, names) for k, values in predictions.by_kind.items()
    )
    if class_type and "action" in predictions.by_kind:
        ours["prediction"] = as_given(ours["prediction"], class_type)
    further = {name: column for columns in others for name, column in columns.items()}
    if predictions.costs is not None:
        ours |= {f"cost_{n}": costs for n, costs in zip(names, predictions.costs.T, strict=True)}
    if predictions.probabilities is not None:
        ours |= {f"p_{n}": p for n, p in zip(classes, predictions.probabilities.T, strict=True)}
    if (labels := predictions.by_kind.get("label vector")) is not None:
        for name, is_on in zip(names, labels.T, strict=True):
            ours[_unused(name, "label_", ours.keys() | further.keys())] = is_on.astype(int)
    ours |= further
    columns: dict[str, Any] = {}
    for name, values in kept.items():
        taken = {*ours, *columns, *kept} if name in ours else ()
        columns[_unused(name, "input_", taken)] = values
    return pd.DataFrame(columns | ours)


def with_columns(frame: pd.DataFrame, more: Mapping[str, Any]) -> pd.DataFrame:
    """A user's name gives way to these too."""
    if not more:
        return frame
    names = {name: _unused(name, "input_", {*frame, *more}) for name in more if name in frame}
    return pd.concat([frame.rename(columns=names), pd.DataFrame(more)], axis=1)


def _unused(name: str, prefix: str, taken: Collection[str]) -> str:
    while name in taken:
        name = prefix + name
    return name
