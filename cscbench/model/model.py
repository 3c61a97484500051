"""A model: a fitted method, with all that is needed to apply it to a user's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cscbench.arrays import Estimator
from cscbench.data.dataset import Task
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.schema import Schema
from cscbench.methods.entry import CautiousKind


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
    cost_definition: Mapping[str, Any]  # with the actions and the matrix, or the criterion
    class_weights: Sequence[float] | None  # the mean row weight of each class, if rows had any
    cautious: CautiousKind | None
    plugins: Mapping[str, str]  # for "algo" and "learner", the module of any that is a plug-in
    arguments: Sequence[str]  # of the ``cscbench fit`` that makes it again
    decider: Mapping[str, Any] | None = None  # of a multiclass model, from version 0.2 on

    def __str__(self) -> str:
        settings = [] if self.learner == "none" else [self.learner]
        settings += [f"{name}={value}" for name, value in self.params.items()]
        method = f"{self.algo} ({', '.join(settings)})" if settings else self.algo
        rows = f"{self.rows:,} {'synthetic ' * self.synthetic}rows"
        return f"{method}, fitted on {rows} of {self.dataset} under {self.cost}"


@dataclass(frozen=True, eq=False)
class Floor:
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
    floor: Floor | None
    inputs: tuple[Path, ...] = ()  # the files that it was made from

    def __repr__(self) -> str:
        return f"<Model: {self.card}>"
