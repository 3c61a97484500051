"""The cells of ``score``: decisions that are already made, on one test set, with baselines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cscbench.arrays import Array, Floats
from cscbench.costs.decision_step import DecisionStep
from cscbench.costs.limits import Limits
from cscbench.costs.predictions import KINDS
from cscbench.costs.probability_scores import metrics_of_probabilities
from cscbench.data.dataset import Dataset, NamedFrame
from cscbench.data.files import name_of
from cscbench.data.labelled_rows import LabelledRows
from cscbench.data.new_rows import NewRows
from cscbench.data.prediction_file import as_actions, as_label_vectors
from cscbench.data.table import Column
from cscbench.data.withheld import Withheld, withheld_by
from cscbench.errors import InputError, listed
from cscbench.experiment import POLICY, SAVED, SCORED, WITHHELD, policy
from cscbench.experiment.cell import Cell, Outcome, Problem, Trial
from cscbench.experiment.contender import Contender
from cscbench.experiment.details import reliability
from cscbench.experiment.estimating import step_for
from cscbench.experiment.evaluation import evaluate, scored
from cscbench.experiment.protocol import Protocol
from cscbench.experiment.splits import Split
from cscbench.hashing import digest
from cscbench.methods import registry
from cscbench.methods.entry import MethodEntry
from cscbench.model.drift import Batch, checks_of
from cscbench.model.model import Model
from cscbench.model.predicting import Predictions

_IN_HINDSIGHT = "it is the best fixed decision for these rows, chosen in hindsight"


@dataclass(frozen=True, eq=False)
class Applied:
    """A model's decisions for all the rows of the file."""

    name: str
    version: str
    model: Model
    pieces: Sequence[tuple[NewRows, Predictions]]
    limits: Limits  # those that it decided under
    settings: Mapping[str, Any]  # options that change its decisions, but are no limit
    is_as_fitted: bool
    takes_shares: bool
    seconds: float

    def joined(self, field: str) -> Floats | None:
        parts = [getattr(predictions, field) for _, predictions in self.pieces]
        return None if parts[0] is None else np.concatenate(parts)

    @cached_property
    def by_kind(self) -> dict[str, Array]:
        parts = [predictions.by_kind for _, predictions in self.pieces]
        return {kind: np.concatenate([part[kind] for part in parts]) for kind in parts[0]}


@dataclass(frozen=True, eq=False)
class Made:
    """The decisions in a file that ``predict`` wrote, for all the rows of the data."""

    name: str
    rows: pd.DataFrame  # each ``prediction`` as text, and ``where`` it stands


@dataclass(frozen=True)
class _Scoring(Protocol):
    @property
    def label(self) -> str:
        return ", ".join(filter(None, [SCORED, str(self.limits)]))


@dataclass(frozen=True, eq=False)
class _Saved(Contender):
    """It is known by its name and its content. A file of decisions belongs to one data set."""

    data: str = ""

    @property
    def learner(self) -> str:
        return SAVED

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {}

    @cached_property
    def definition(self) -> dict[str, Any]:
        return super().definition | {"data": self.data}


class ScoredTable:
    """One table: the rows under one cost and one set of limits."""

    def __init__(
        self,
        rows: LabelledRows,
        objective: Any,
        limits: Limits,
        applied: Sequence[Applied],
        made: Sequence[Made],
    ) -> None:
        self._rows, self._objective, self._applied, self._made = rows, objective, applied, made
        assert rows.dataset.file_rows is not None
        self._known, self._limits = rows.dataset.file_rows, limits
        self._decisions: dict[str, dict[str, Array]] = {}
        if rows.dataset.policy:
            every = replace(rows.dataset, inputs=rows.table)
            self._decisions[POLICY] = {"action": policy.policy_choices(every, objective.actions)}
        self._decisions |= {one.name: self._of_file(one) for one in made}
        self._decisions |= {one.name: self._of_model(one) for one in applied}
        self._leaks = {one.name: self._leak(one) for one in applied}
        if applied and all(self._leaks.values()):
            raise InputError(f"{applied[0].name}: {self._leaks[applied[0].name]}.")
        self._withheld = self._find_withheld()

    def cells(self, source: str, cost_name: str) -> Iterator[tuple[Cell, Outcome]]:
        trial = self._trial(source, cost_name)
        task = trial.problem.dataset.task
        constant = Contender(registry.find("constant", task))
        for contender in (constant, *policy.contenders_for(trial.problem.dataset)):
            yield (cell := Cell(trial, contender)), self._of_baseline(cell)

        def entry(name: str, version: str) -> MethodEntry:
            return MethodEntry(name, "", task, "", (), None, twin="constant", revision=version)

        for made in self._made:
            version = digest(*self._decisions[made.name].values())
            contender = _Saved(entry(made.name, version), data=trial.problem.dataset_id)
            yield Cell(trial, contender), self._outcome(made.name, self._note_on(made))
        for one in self._applied:
            contender = _Saved(entry(one.name, one.version), fixed=one.settings)
            yield Cell(trial, contender), self._of_applied(one)

    def _trial(self, source: str, cost_name: str) -> Trial:
        withheld, objective = self._withheld, self._objective
        content = digest(self._rows.content, withheld and [withheld.rows, withheld.actions])
        # The models have read the features, so one column stands for them in the data's identity.
        dataset = replace(
            self._rows.dataset,
            features=np.zeros((len(self._known), 1)),
            columns=(Column("content", "nominal", (content,)),),
        )
        objective, notes = replace(objective, dataset=dataset), [objective.explanation]
        if (n_rows := len(self._rows.table)) > len(dataset):
            notes.append(
                f"it is the mean over the {len(dataset):,} of {n_rows:,} rows that have an outcome"
            )
        if withheld:
            notes.append(
                f"{len(withheld.rows):,} have none since they got {listed(withheld.actions)}"
            )
        # After a colon, the store takes a cost's hash to hold for this data set alone.
        cost_id = f"{digest(objective.to_json())}:{SAVED}"
        note = "; ".join(filter(None, notes))
        problem = Problem(dataset, source, cost_name, cost_id, note, objective.headline)
        rows = np.arange(len(dataset))
        protocol = _Scoring(given_test_set=True, tune=False, limits=self._limits)
        return Trial(problem, protocol, Split(0, rows[:0], rows, 0, 0), objective)

    def _of_file(self, made: Made) -> dict[str, Array]:
        data = self._rows.dataset
        if data.task == "multiclass":
            return {"action": as_actions(made.rows, self._objective.actions)}
        return {"label vector": as_label_vectors(made.rows, data.classes)}

    def _note_on(self, made: Made) -> str:
        """They were really made, so they are scored even where they pass the table's limits."""
        note, limits = "scored as they were made", self._limits
        if not limits.shares_out:
            return note
        costs, table = self._objective.costs, self._rows.table
        step = DecisionStep(costs, limits)
        uses = costs.uses_of(table, len(table), "the cost") if limits.has_budget else None
        breach = step.breach(self._decisions[made.name]["action"], None, uses)
        return f"{note}, but they {breach}" if breach else note

    def _of_model(self, one: Applied) -> dict[str, Array]:
        """Among the table's actions or labels, which may be more, or in another order."""
        is_multiclass = one.model.card.task == "multiclass"
        names = self._objective.actions if is_multiclass else self._rows.dataset.classes
        places = np.array([names.index(name) for name in one.pieces[0][1].names])
        found = {}
        for kind, values in one.by_kind.items():
            if kind == "action":
                found[kind] = places[values]
            else:
                n_axes = values.ndim - 1  # of labels: an order has two
                found[kind] = np.zeros((len(values), *[len(names)] * n_axes), values.dtype)
                found[kind][np.ix_(np.arange(len(values)), *[places] * n_axes)] = values
        return found

    def _named(self, name: str) -> Array:
        return np.array(self._objective.actions, dtype=object)[self._decisions[name]["action"]]

    def _find_withheld(self) -> Withheld | None:
        """By the decisions that explain them best. A model's count only with no exception."""
        is_known = np.isin(np.arange(len(self._rows.table)), self._known)
        if self._rows.dataset.task != "multiclass" or is_known.all():
            return None
        models = {one.name for one in self._applied}
        found = {name: withheld_by(self._named(name), is_known) for name in self._decisions}
        sure = [
            one for name, one in found.items() if one and (name not in models or not one.exceptions)
        ]
        if sure:
            return min(sure, key=lambda one: one.exceptions)
        for name, one in found.items():
            if one and found.keys() == models:
                raise InputError(
                    f"{self._rows.table.path}: a decision seems to withhold outcomes. Under "
                    f"{name}, {one}. Give the decisions that were really made, with --policy COL "
                    "or as the file that predict wrote. If there is another cause, remove the rows "
                    "with no outcome."
                )
        return None

    def _outcome(self, name: str, note: str = "") -> Outcome:
        if self._withheld and (reason := self._withheld.reason_against(self._named(name))):
            return Outcome("skipped", reason)
        by_kind = {kind: values[self._known] for kind, values in self._decisions[name].items()}
        outcome = scored(self._objective, np.arange(len(self._known)), by_kind)
        if self._withheld:  # the rows with an outcome would show that nobody is declined
            every = self._decisions[name]["action"]
            shares = KINDS["action"].metrics(every, self._objective, np.arange(len(every)))
            outcome = replace(outcome, metrics=outcome.metrics | shares, details={WITHHELD: True})
        return replace(outcome, message=note, fit_seconds=None, predict_seconds=None)

    def _of_baseline(self, cell: Cell) -> Outcome:
        trial, entry = cell.trial, cell.contender.entry
        if entry.name == POLICY:
            note = "today's decisions are scored as they are, with no limit"
            return self._outcome(POLICY, note if self._limits else "")
        if self._withheld:
            return Outcome("skipped", self._withheld.reason_against())
        # A count or a total was for all rows, also those that have no outcome yet.
        limits = self._limits.as_shares_of(len(self._rows.table))
        if len(self._known) == len(self._rows.table):
            limits = self._limits
        trial = replace(trial, protocol=replace(trial.protocol, limits=limits))
        if not entry.ignores_features:
            return evaluate(replace(cell, trial=trial))
        rows = trial.split.test
        objective = replace(self._objective, dataset=trial.problem.dataset).trained_on(rows)
        if limits.max_miss and not limits.shares_out:  # one action for all needs no threshold
            allowed = np.flatnonzero(~step_for(objective, limits, rows).misses)
            fixed = [scored(objective, rows, {"action": np.full(len(rows), a)}) for a in allowed]
            outcome = min(fixed, key=lambda one: one.test_cost or 0.0)
            return replace(outcome, message=_IN_HINDSIGHT, fit_seconds=None, predict_seconds=None)
        trial = replace(trial, split=replace(trial.split, train=rows), objective=objective)
        outcome = evaluate(replace(cell, trial=trial))
        if outcome.status == "skipped" and limits.max_miss:
            return Outcome(
                "skipped", "on these rows, it cannot keep --max-miss and the other limits"
            )
        return replace(outcome, message=_IN_HINDSIGHT) if outcome.status == "ok" else outcome

    def _of_applied(self, one: Applied) -> Outcome:
        card, data, known = one.model.card, self._rows.dataset, self._known
        if reason := self._leaks[one.name]:
            return Outcome("skipped", reason)
        outcome, probabilities = self._outcome(one.name), one.joined("probabilities")
        probabilities = None if probabilities is None else probabilities[known]
        parts = [rows.features for rows, _ in one.pieces]
        batch = Batch(
            sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts),
            data,
            one.by_kind["action"][known] if "action" in one.by_kind else None,
            probabilities,
            _expected_costs(one, data),
            outcome.losses,
            one.limits,
            one.is_as_fitted,
            is_pooled=self._objective.kind == "pooled",
            is_selected=self._withheld is not None,
            takes_shares=one.takes_shares,
        )
        details: dict[str, Any] = {**outcome.details, "checks": checks_of(one.model, batch)}
        if probabilities is not None and card.task == "multiclass":
            of_classes = np.zeros((len(data), len(data.classes)))
            of_classes[:, [data.classes.index(name) for name in card.classes]] = probabilities
            details["reliability"] = reliability(of_classes, data.y, None)
            if outcome.status == "ok":
                rows = np.arange(len(data))
                found = metrics_of_probabilities(of_classes, self._objective, rows, one.limits)
                outcome = replace(outcome, metrics=outcome.metrics | found)
        return replace(
            outcome, predict_seconds=one.seconds, params=dict(card.params), details=details
        )

    def _leak(self, one: Applied) -> str:
        card, training, data = one.model.card, one.model.schema.training, self._rows.dataset
        if training is None:  # an earlier format can only tell its own file
            is_same = (card.dataset, card.rows) == (data.name, len(data))
            seen = float(is_same and data.name != name_of(NamedFrame(None)))
        else:
            pieces = [(rows.features, rows.columns) for rows, _ in one.pieces]
            seen = training.sketch.share_seen(pieces, self._known)
        if not seen:
            return ""
        share = "all or most" if seen > 0.8 else f"about {round(seen, 1) or seen:.0%}"
        return (
            f"it was trained on {share} of these rows, so its cost on them would flatter it. Score "
            "it on later rows, or test its method with `cscbench run`"
        )


def _expected_costs(one: Applied, data: Dataset) -> Floats | None:
    """None where they are bounds, or where a row's weight would scale them."""
    costs, card = one.joined("costs"), one.model.card
    if (
        costs is None
        or card.cautious
        or data.weights is not None
        or card.decision_step.class_weights
    ):
        return None
    assert data.file_rows is not None
    return costs[data.file_rows, one.by_kind["action"][data.file_rows]]
