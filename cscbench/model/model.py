"""A model: a fitted method, with all that is needed to apply it to a user's rows."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from cscbench.arrays import Estimator, Features
from cscbench.costs.binding import costs_from_json
from cscbench.costs.decision_step import DecisionStep
from cscbench.data.dataset import Task
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.schema import Schema
from cscbench.methods import registry
from cscbench.methods.entry import CautiousKind, MethodKind


@dataclass(frozen=True)
class HeldOut:
    """The cost on rows that a second fit, tuning included, did not see."""

    cost: float  # the mean for each row
    se: float
    rows: int
    which: str  # the rows, in words
    # Of the rows' own costs, for each true class. A multilabel model has one entry.
    class_rows: Sequence[int]
    class_means: Sequence[float]
    class_sds: Sequence[float]


@dataclass(frozen=True)
class Card:
    """What a model is, in values that JSON can hold. The names are part of the file format."""

    algo: str
    learner: str
    params: Mapping[str, Any]  # the fixed and the chosen ones
    dataset: str
    rows: int
    synthetic: bool
    task: Task
    classes: Sequence[str]  # or labels
    declared_classes: Sequence[str]
    ordered: bool
    cost: str
    cost_definition: Mapping[str, Any]  # the JSON of ``Costs``, or a criterion's settings
    method_kind: MethodKind
    cautious: CautiousKind | None
    plugins: Mapping[str, str]  # for "algo" and "learner", the module of any that is a plug-in
    arguments: Sequence[str]  # of the ``cscbench fit`` that makes it again
    decision: Mapping[str, Any] | None  # the JSON of a multiclass model's ``DecisionStep``

    # Formats 1 and 2 have none of these.
    fitted_at: str | None = None  # ISO 8601, in UTC
    held_out: HeldOut | None = None
    why_untested: str = "it was fitted before models kept one"  # if there is no ``held_out``

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        held_out = fields.get("held_out")
        return cls(**{**fields, "held_out": HeldOut(**held_out) if held_out else None})

    @property
    def command(self) -> str:
        """The one that makes it again, but for ``--out``."""
        return shlex.join(["cscbench", "fit", *map(str, self.arguments)])

    @cached_property
    def decision_step(self) -> DecisionStep:
        assert self.decision is not None
        costs = costs_from_json(self.cost_definition, self.classes)
        return DecisionStep.from_json(self.decision, costs)

    @property
    def is_calibrated(self) -> bool:
        """Whether its probabilities are those of greatest likelihood, or were blended for that."""
        return self.learner == "logistic" or self.algo in registry.CALIBRATED

    def __str__(self) -> str:
        settings = [] if self.learner == "none" else [self.learner]
        settings += [f"{name}={value}" for name, value in self.params.items()]
        method = f"{self.algo} ({', '.join(settings)})" if settings else self.algo
        rows = f"{self.rows:,} {'synthetic ' * self.synthetic}rows"
        return f"{method}, fitted on {rows} of {self.dataset} under {self.cost}"


@dataclass(frozen=True, eq=False)
class LowestCost:
    """Estimates a row's lowest cost, which methods take off before they train."""

    regressor: Estimator
    unit: float


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What ``cscbench.fit`` returns, and ``cscbench.predict`` takes."""

    card: Card
    schema: Schema
    encoder: FeatureEncoder
    estimator: Estimator  # takes encoded rows, and answers with positions among the actions
    lowest_cost: LowestCost | None
    inputs: tuple[Path, ...] = ()  # the files that it was made from
    background: Features | None = None  # for explanations, since format 3

    def __repr__(self) -> str:
        return f"<Model: {self.card}>"
