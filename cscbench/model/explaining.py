"""Why each row got its action: what its columns add to the margin over the next best action.

Each row is worked out alone, so its explanation does not depend on the rest of its file.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.costs import class_shares
from cscbench.costs.cheapest import cheapest
from cscbench.costs.decision_step import Estimates
from cscbench.data.new_rows import NewRows
from cscbench.data.table import Column, Table
from cscbench.data.tabular.frames import as_given
from cscbench.errors import InputError, listed
from cscbench.experiment.estimating import FittedMethod
from cscbench.model.background import background_columns
from cscbench.model.model import Model
from cscbench.model.predicting import Predictions
from cscbench.model.shapley import shapley_values

log = logging.getLogger("cscbench")

_WEIGHT = Column("row weight", "numeric")
_CELLS_AT_ONCE, _FEWEST_ROWS = 2**21, 64
_ROUNDING = 1e-12  # of a row's largest cost: a smaller effect is none
_LONGEST_TEXT = 60
_ROWS_IN_PART = 100


class _Explanation(NamedTuple):
    runner_up: int
    margin: float
    base: float
    columns: Ints  # those for the decision and then those against it, each from the strongest
    effects: Floats  # none is 0


class Explainer:
    """For a ``Predictor``'s method. A model that cannot be explained is refused at once."""

    def __init__(self, model: Model, method: FittedMethod | None, n_reasons: int) -> None:
        self._method = method = _with_expected_costs(model, method)
        self._model, self._n_reasons, costs = model, n_reasons, method.step.costs
        is_priced = costs.varies_by_row and method.gives_probabilities
        self._inputs: Sequence[str] = costs.formulas.columns if is_priced else ()

        # A row's fields are its encoded features, the formulas' columns and its weight.
        names = list(dict.fromkeys([*model.schema.features, *self._inputs]))
        self._names, self._width = [*names, _WEIGHT.name], len(model.encoder.sources)
        others = [*map(names.index, self._inputs), len(names)]
        self._sources = np.concatenate([model.encoder.sources, others])
        self._ranks = np.argsort(np.argsort(self._names))  # their order changes no effect

        background: Features = model.background
        self._encoded = model.encoder.transform(background[:, : len(model.schema.columns)])
        self._others = _usual_others(model, self._inputs)
        if unknown := [self._inputs[at] for at in np.flatnonzero(np.isnan(self._others[0]))]:
            log.warning(
                "The model knows no usual values of %s, so what they add to a margin stays in "
                "base_value. Fit it with this cost to make them reasons.",
                listed(unknown),
            )

    def explain(
        self, rows: NewRows, predictions: Predictions
    ) -> Iterator[tuple[slice, dict[str, Any]]]:
        """The columns that ``--explain`` adds, for a few rows at a time."""
        actions, estimates = predictions.by_kind["action"], predictions.estimates
        step, forced = self._method.step, None
        if estimates and (step.limits.shares_out or step.limits.max_miss):
            forced = step.forced_by(estimates, actions, predictions.lots)
        shares, others = self._class_shares(estimates), self._own_others(rows)
        costs = partial(self._costs, rows.inputs, shares)
        for first in range(0, len(actions), _ROWS_IN_PART):
            part = slice(first, min(first + _ROWS_IN_PART, len(actions)))
            X = self._model.encoder.transform(rows.features[part], rows.columns)
            found = [
                _against_runner_up(actions[row], *self._effects(X[[at]], others[row], costs))
                for at, row in enumerate(range(part.start, part.stop))
            ]
            yield part, self._columns(found, rows, first, forced and forced[part])

    def _columns(
        self, found: list[_Explanation], rows: NewRows, first: int, forced: list[str] | None
    ) -> dict[str, Any]:
        names = np.array(self._method.step.costs.actions, object)[[e.runner_up for e in found]]
        class_type, count = self._model.schema.style.class_type, self._n_reasons
        columns = {"runner_up": as_given(names, class_type) if class_type else names}
        columns["margin"] = [one.margin for one in found]
        if forced is not None:
            columns["forced_by"] = forced
        for k in range(count):
            columns[f"reason_{k + 1}"] = [
                self._fact(rows, row, one.columns[k]) if k < len(one.columns) else ""
                for row, one in enumerate(found, first)
            ]
            columns[f"effect_{k + 1}"] = [one.effects[k : k + 1].sum() for one in found]
        columns["other_effects"] = [one.effects[count:].sum() for one in found]
        return columns | {"base_value": [one.base for one in found]}

    def _own_others(self, rows: NewRows) -> Floats:
        """(N, I + 1): the formulas' columns, and each row's weight as a multiple of the mean."""
        table, mean = rows.inputs, self._method.step.mean_weight
        weights = np.ones(len(table)) if table.weights is None or not mean else table.weights / mean
        return np.column_stack([*(table.fields(table.positions[n]) for n in self._inputs), weights])

    def _effects(
        self, X: Features, others: Floats, costs: Callable[[Features, Floats], Floats]
    ) -> tuple[Ints, Floats, Floats]:
        """For one row: the columns where it is unlike some background row, each action's cost on
        the background, and those columns' effects on it."""
        live = np.arange(self._width)
        if is_sparse := sparse.issparse(X):
            stacked = sparse.vstack([X, self._encoded], format="csr")
            live = np.unique(stacked.indices)
            encoded = stacked[:, live].toarray()
        else:
            encoded = np.vstack([X, self._encoded])
        usual_others = np.where(np.isnan(self._others), others, self._others)
        fields = np.hstack([encoded, np.vstack([others, usual_others])])
        own, usual = fields[0], fields[1:]
        sources = np.concatenate([self._sources[live], self._sources[self._width :]])

        origins, places = np.nonzero(usual != own)
        columns = np.unique(sources[places])
        columns = columns[self._ranks[columns].argsort()]
        turns = np.zeros(len(self._names), int)  # a field that never differs may follow any column
        turns[columns] = np.arange(len(columns))
        owners, differs = turns[sources], np.zeros((len(usual), len(columns)), bool)
        differs[origins, owners[places]] = True

        def value(origins: Ints, is_own: Array) -> Floats:
            mixed = usual[origins]
            if len(columns):
                np.copyto(mixed, own, where=is_own.take(owners, axis=1))
            features = np.ascontiguousarray(mixed[:, : len(live)])
            features = _widened(features, live, self._width) if is_sparse else features
            return costs(features, mixed[:, len(live) :])

        width = len(own) + len(self._model.card.classes) ** 2
        return columns, *shapley_values(value, differs, max(_CELLS_AT_ONCE // width, _FEWEST_ROWS))

    def _costs(self, inputs: Table, shares: Floats | None, X: Features, others: Floats) -> Floats:
        """(M, A): each action's expected cost on mixed rows, times their weight."""
        method, step, weights = self._method, self._method.step, others[:, -1:]
        if method.decides_alone:
            return weights * method.own_costs(X)
        matrices = step.costs.matrix
        if self._inputs:
            columns = [inputs.columns[inputs.positions[name]] for name in self._inputs]
            table = Table(inputs.path, columns, others[:, :-1], np.arange(len(others)))
            matrices = step.costs.matrices(table, "the model", origin="mixed")
            # Values that never meet in a real row may give no cost, as in log(limit - debt).
            usual = 0.0 if method.has_new_costs else np.array(step.mean_costs)
            matrices = np.where(np.isfinite(matrices), matrices, usual)
        estimates = method.estimates(X, matrices, None)
        if shares is None:
            return weights * step.corrected(estimates).expected
        assert estimates.probabilities is not None
        calibrated = class_shares.calibrated(estimates.probabilities, step.calibration)
        corrected = class_shares.with_shares(calibrated, step.training_shares, shares)
        return weights * estimates._replace(probabilities=corrected).expected

    def _class_shares(self, estimates: Estimates | None) -> Floats | None:
        """Those that were estimated for the whole file. Mixed rows must not estimate their own."""
        step = self._method.step
        if not step.limits.estimates_shares or not estimates or estimates.probabilities is None:
            return None
        calibrated = class_shares.calibrated(estimates.probabilities, step.calibration)
        return class_shares.estimated_shares(calibrated, step.training_shares)

    def _fact(self, rows: NewRows, index: int, place: int) -> str:
        if place < len(rows.columns):
            column, field = rows.columns[place], rows.features[index, place]
        elif place < len(self._names) - 1:
            position = rows.inputs.positions[self._names[place]]
            column, field = rows.inputs.columns[position], rows.inputs.values[index, position]
        else:
            assert rows.inputs.weights is not None
            column, field = _WEIGHT, rows.inputs.weights[index]
        style = self._model.schema.style
        unit, is_zoned = style.units.get(column.name), style.zoned.get(column.name, False)
        return _in_words(column, float(field), unit, is_zoned)


def _with_expected_costs(model: Model, method: FittedMethod | None) -> FittedMethod:
    card, remedy = model.card, "Fit abod, auto or regression."
    if method is None:
        raise InputError("--explain is for a choice among actions, and not for a multilabel model.")
    if card.cautious:
        raise InputError(f"--explain needs expected costs, and {card.algo} has bounds. {remedy}")
    has_own = method.kind == "cost-sensitive" and hasattr(method.model, "predict_costs")
    is_priced = method.gives_probabilities and not method.decides_alone
    if not (has_own or is_priced):
        raise InputError(f"--explain needs expected costs, and {card.algo} has none. {remedy}")
    if len(method.step.costs.actions) < 2:
        raise InputError("--explain compares two actions, and this model has only one.")
    if model.background is None:
        raise InputError(
            "--explain needs the usual values of the columns, and this model was fitted before "
            f"models kept them. Fit it again: {card.command} --out MODEL"
        )
    return method


def _usual_others(model: Model, inputs: Sequence[str]) -> Floats:
    """(B, I + 1): the background of the formulas' columns, or NaN, and weights of 1."""
    background: Features = model.background
    places = {column.name: at for at, column in enumerate(background_columns(model.schema))}
    usual = np.ones((background.shape[0], len(inputs) + 1))
    for position, name in enumerate(inputs):
        values: Features = background[:, [places[name]]] if name in places else np.nan * usual[:, 0]
        values = (values.toarray() if sparse.issparse(values) else values).ravel()
        known = np.sort(values[~np.isnan(values)])  # a formula takes no missing value
        middle = known[len(known) // 2] if len(known) else np.nan
        usual[:, position] = np.where(np.isnan(values), middle, values)
    return usual


def _widened(narrow: Floats, live: Ints, width: int) -> Features:
    """Sparse rows, of which only the ``live`` columns are given."""
    rows = sparse.csr_array(narrow)
    indices, starts = live[rows.indices].astype(np.int32), rows.indptr.astype(np.int32)
    return sparse.csr_array((rows.data, indices, starts), (len(narrow), width))


def _against_runner_up(action: int, columns: Ints, base: Floats, by_action: Floats) -> _Explanation:
    costs, others = base + by_action.sum(axis=0), np.delete(np.arange(len(base)), action)
    other = int(others[cheapest(costs[others])])
    effects = by_action[:, other] - by_action[:, action]
    order = np.lexsort([-np.abs(effects), effects < 0])
    noise, margin = _ROUNDING * np.abs([base, costs]).max(), costs[other] - costs[action]
    order, margin = order[np.abs(effects[order]) > noise], margin if abs(margin) > noise else 0.0
    return _Explanation(other, margin, base[other] - base[action], columns[order], effects[order])


def _in_words(column: Column, field: float, unit: str | None, is_zoned: bool) -> str:
    """A row's value in a column, in words.

    >>> _in_words(Column("rate", "numeric"), 0.07, "%", False)
    'rate = 7%'
    """
    if np.isnan(field):
        return f"{column.name} is missing"
    if column.levels:
        text = " ".join(column.levels[int(field)].split())
        if column.type == "words" and len(text) > _LONGEST_TEXT:
            text = text[:_LONGEST_TEXT] + "..."
    elif column.type == "date":
        text = (datetime(1970, 1, 1) + timedelta(seconds=field)).isoformat()
        text = f"{text}Z" if is_zoned else text.removesuffix("T00:00:00")
    elif unit == "%":
        text = f"{100 * field:.15g}%"
    else:
        text = f"{field:.15g} {unit or ''}".rstrip()
    return f"{column.name} = {text}"
