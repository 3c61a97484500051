"""Train one contender on one split: encode, tune, refit. It is given no test row."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from sklearn.utils import get_tags

from cscbench.arrays import Array, Estimator, Features, Ints
from cscbench.costs.cheapest import cheapest
from cscbench.costs.deciding import Estimates, rows_needed
from cscbench.costs.objective import ActionCosts
from cscbench.data.dataset import Dataset
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.wide_categories import has_wide_category, related_rows
from cscbench.errors import Unsuitable
from cscbench.experiment.cell import Trial
from cscbench.experiment.contender import LEARNER, Contender
from cscbench.experiment.decider import Decider
from cscbench.experiment.splits import held_out, inner_parts, with_share_of_rows
from cscbench.experiment.sweeps import with_hidden_labels
from cscbench.experiment.tuning import InnerFit, OnProgress, Search, no_progress, predictions
from cscbench.learners.sharing import share_work

MOST_WARNINGS = 3
HELD_OUT = 1 / 3  # of the training rows, to set the threshold for a cap on misses
FEWEST_COMPLETE = 10
_COMPLETE_ONLY = "it learns only from the rows whose labels are all known"


@dataclass(frozen=True)
class Trained:
    encoder: FeatureEncoder
    model: Estimator
    params: dict[str, Any]  # the fixed and the chosen ones
    curve: list[dict[str, Any]]
    decider: Decider | None  # None for a multilabel task

    def predict(self, X: Features, objective: Any, rows: Ints) -> Array:
        """Actions or label vectors, for the encoded features of these rows."""
        return predictions(self.decider, self.model, X, objective, rows)


def train(
    trial: Trial,
    contender: Contender,
    with_prices: bool = False,
    on_progress: OnProgress = no_progress,
) -> Trained:
    """``with_prices`` also learns what any capacity is worth."""
    trial = _as_given(trial, contender)
    objective, dataset, split = trial.objective, trial.problem.dataset, trial.split
    assert objective is not None
    held = split.train[:0]
    if trial.protocol.limits.max_miss:
        kept, held = (split.train[p] for p in held_out(dataset, split, trial.protocol, HELD_OUT))
        trial = replace(trial, split=replace(split, train=kept))
    rows, decider, taught = trial.split.train, None, objective
    if isinstance(objective, ActionCosts):
        # Held-out rows must have no say in the scores that they are to judge.
        objective = _settled_on(objective, rows) if len(held) else objective
        decider = Decider.of(contender.entry, objective, trial.protocol.limits, rows)
        taught = _as_taught(objective, contender, decider)
        held = held[dataset.y[held] == decider.rule.guarded]
        _check_held_out(trial, len(held))

    grid = contender.grid if trial.protocol.tune else {}
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    shared = {**taught.estimator_params(), "random_state": split.training_seed}
    candidates = [contender.make(**shared, **setting) for setting in settings]

    encoder, X = _encoded(dataset, rows, contender, candidates[0])

    best, curve = 0, []
    with share_work(candidates[0].estimator, X) as work:
        search = Search(trial, taught, decider, contender.entry.cost_blind, X, work, on_progress)
        if len(candidates) > 1:
            losses = search.losses(candidates, all(name.startswith(LEARNER) for name in grid))
            best = int(cheapest(losses))
            curve = [
                {"params": _as_shown(contender, setting), "loss": float(loss)}
                for setting, loss in zip(settings, losses, strict=True)
            ]
        X_fit, fit_rows = X, rows
        if not trial.protocol.refit:
            [(fit, _)] = inner_parts(dataset, trial.split, trial.protocol)
            X_fit, fit_rows = X[fit], rows[fit]
        model = contender.make(**shared, **settings[best])
        model.fit(X_fit, search.labels(model, fit_rows), **search.fit_params(model, fit_rows))
        if decider and len(held):
            X_held = encoder.transform(dataset.features[held])
            estimates = decider.estimates_for(model, X_held, objective, held)
            decider = decider.with_rule(decider.rule.with_threshold(estimates))
        if decider and decider.rule.capacity and with_prices:
            # Folds in time order train on far fewer rows, and would price a weaker model.
            parts = inner_parts(replace(dataset, times=None), trial.split, trial.protocol)
            decider = _with_prices(trial, decider, search.fits({0: candidates[best]}, parts))
    params = _as_shown(contender, {**contender.fixed, **settings[best]})
    return Trained(encoder, model, params, curve, decider)


def _as_given(trial: Trial, contender: Contender) -> Trial:
    """With only the training rows and labels that this contender may see, and can use."""
    dataset, split, objective = trial.problem.dataset, trial.split, trial.objective
    if contender.train_size < 1:
        split = with_share_of_rows(split, dataset, contender.train_size)
    if share := contender.hide_labels:
        dataset = with_hidden_labels(dataset, split.train, share, split.training_seed)
        objective = replace(objective, dataset=dataset)  # type: ignore[type-var]
    is_partial = dataset.y.dtype.kind == "f" and not contender.entry.partial_labels
    if is_partial and (unknown := np.isnan(dataset.y[split.train]).any(axis=1)).any():
        if (~unknown).sum() < FEWEST_COMPLETE:
            raise Unsuitable(f"{_COMPLETE_ONLY}, and there are fewer than {FEWEST_COMPLETE}")
        warnings.warn(_COMPLETE_ONLY, stacklevel=1)
        split = replace(split, train=split.train[~unknown])
    if split is trial.split and not share:
        return trial
    problem = replace(trial.problem, dataset=dataset)
    return replace(
        trial, problem=problem, split=split, objective=_settled_on(objective, split.train)
    )


def _settled_on(objective: Any, rows: Ints) -> Any:
    """Each class's right decision must stay the one that the test rows are judged by."""
    return objective if getattr(objective, "has_decisions", False) else objective.trained_on(rows)


def _as_taught(objective: ActionCosts, contender: Contender, decider: Decider) -> ActionCosts:
    """A method that cannot train on each row's own costs gets their mean."""
    if decider.basis == "probabilities":  # weights would tilt them, and count in the decision
        return replace(objective.averaged(), dataset=replace(objective.dataset, weights=None))
    return objective if "per-example" in contender.entry.costs else objective.averaged()


def _check_held_out(trial: Trial, count: int) -> None:
    for name, rate in trial.protocol.limits.max_miss.items():
        if count < (needed := rows_needed(rate)):
            raise Unsuitable(
                f"--max-miss {name}={rate:g} needs {needed:,} held-out rows of {name!r}, so about "
                f"{round(needed / HELD_OUT):,} in training, and only {count:,} are held out"
            )


def _encoded(
    dataset: Dataset, rows: Ints, contender: Contender, candidate: Estimator
) -> tuple[FeatureEncoder, Features]:
    family, is_wide = contender.family, has_wide_category(dataset.columns)
    takes_sparse = (dataset.is_sparse or is_wide) and get_tags(candidate).input_tags.sparse
    as_indicators = is_wide and takes_sparse and family is not None and family.takes_indicators
    encoder = FeatureEncoder(dataset.columns, takes_sparse and (dataset.is_sparse or as_indicators))
    y = None if as_indicators else dataset.y[rows]
    return encoder, encoder.fit_transform(dataset.features[rows], y, related_rows(dataset, rows))


def _with_prices(trial: Trial, decider: Decider, fits: Iterable[InnerFit]) -> Decider:
    """From estimates on rows that their model has not seen, since others are too sure."""
    parts, seen = [], []
    for _, model, X, rows in fits:
        parts.append(decider.estimates_for(model, X, trial.objective, rows))
        seen.append(rows)
    y = trial.problem.dataset.y[np.concatenate(seen)]
    return decider.with_rule(decider.rule.with_prices(Estimates.joined(parts), y))


def _as_shown(contender: Contender, params: dict[str, Any]) -> dict[str, Any]:
    return {contender.short_name(name): value for name, value in params.items()}


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """The list is filled on leaving: what was put in it comes first, then the warnings."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)  # includes ConvergenceWarning
        yield messages
    for warning in caught:
        first_line = str(warning.message).strip().partition("\n")[0]
        messages.append(f"{warning.category.__name__}: {first_line}")
    messages[:] = list(dict.fromkeys(filter(None, messages)))[:MOST_WARNINGS]
