"""A cell, the unit of work and of storage, and what comes of running it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from cscbench.arrays import Array, Floats
from cscbench.costs.objective import Objective
from cscbench.data import encoding
from cscbench.data.dataset import Dataset
from cscbench.experiment.contender import Contender
from cscbench.experiment.protocol import Protocol
from cscbench.experiment.splits import Split
from cscbench.hashing import digest


@dataclass(frozen=True, eq=False)
class Problem:
    """A data set under a cost: one block of a table."""

    dataset: Dataset
    source: str  # where the data came from, and how it was read
    cost_name: str
    cost_fingerprint: str
    cost_explanation: str = ""
    headline: str = "cost"
    is_function: bool = False  # the cost is the user's Python code

    @cached_property
    def dataset_id(self) -> str:
        revision = encoding.revision(self.dataset)
        parts = [self.dataset.name, self.dataset.fingerprint, revision]
        if self.dataset.weights is not None and self.dataset.task == "multiclass":
            parts.append("weights count in training under every cost")  # they once did not
        return digest(*parts)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.dataset_id, self.cost_name, self.cost_fingerprint)


@dataclass(frozen=True, eq=False)
class Trial:
    """One split of a problem with its costs drawn: what all contenders share."""

    problem: Problem
    protocol: Protocol
    split: Split
    objective: Objective | None  # None if the cost does not apply to the data

    @property
    def protocol_revision(self) -> int:
        return self.protocol.revision(self.problem.dataset.task)

    @cached_property
    def draw_id(self) -> str:
        return digest(self.objective and self.objective.to_json())

    @cached_property
    def fingerprint(self) -> str:
        split = [self.split.index, self.split.fingerprint, self.split.training_seed]
        tuning = [self.protocol.label, self.protocol_revision]
        return digest(self.problem.fingerprint, self.draw_id, split, tuning)


@dataclass(frozen=True, eq=False)
class Cell:
    trial: Trial
    contender: Contender
    skip_reason: str | None = None

    @cached_property
    def key(self) -> str:
        """A hash of all that can change the cell's score."""
        return cell_key(self.trial.fingerprint, self.contender.fingerprint)

    @property
    def title(self) -> str:
        return title_of(self.trial.problem, self.contender)


def cell_key(trial_fingerprint: str, contender_fingerprint: str) -> str:
    return digest(trial_fingerprint, contender_fingerprint)


def title_of(problem: Problem, contender: Contender) -> str:
    return f"{contender.entry.name} on {problem.dataset.name} under {problem.cost_name}"


@dataclass(frozen=True)
class Outcome:
    status: Literal["ok", "failed", "skipped"]
    message: str = ""  # why it failed or was skipped, or what a finished cell warned of
    test_cost: float | None = None
    error: float | None = None
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    params: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    curve: list[dict[str, Any]] = field(default_factory=list)  # validation loss by candidate
    predictions: dict[str, Array] = field(default_factory=dict)  # by kind; the costs' own first
    losses: Floats | None = None
    details: dict[str, Any] = field(default_factory=dict)  # for a report
