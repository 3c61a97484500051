"""What the registry says about a method."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

from cscbench.errors import Unsuitable
from cscbench.extras import missing_extra

CostKind = Literal["class-dependent", "per-example", "criterion", "pooled"]
CautiousKind = Literal["set", "partial vector", "order"]
MethodKind = Literal["constant", "cost-blind", "cautious", "cost-sensitive"]
NEEDS_EXAMPLES = "needs a cost for each example, and macro and micro F1 have none"


@dataclass(frozen=True)
class MethodEntry:
    name: str
    path: str  # "module:Class", so that reading the registry imports no method
    task: Literal["multiclass", "multilabel"]
    description: str
    costs: tuple[CostKind, ...]  # the kinds of cost that it can run under
    learner: str | None  # its default family; None if it needs no learner
    twin: str | None = None  # what it is compared with by default
    cost_blind: bool = False  # such a method is tuned by error, not by cost
    judged_on_error: bool = False  # tables also mark its error against its twin's
    grid: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)  # the first of a tie wins
    paper: str = ""
    revision: int | str = 1  # raise it when a change can alter a score
    extra: str | None = None  # the optional part of the package that it needs
    cautious: CautiousKind | None = None  # what it predicts besides its precise answer
    partial_labels: bool = False  # it learns from a row that has unknown labels
    ignores_features: bool = False  # every run adds it, and savings are measured against it
    ordinal: bool = False  # it takes the classes as ordered
    replaces_loss: bool = False  # that of its learner, so it takes no other learner
    calibrated: bool = False  # its probabilities are, whatever the learner

    @property
    def kind(self) -> MethodKind:
        """What the decision step can ask of it follows from this."""
        if self.ignores_features:
            return "constant"
        if self.cost_blind:
            return "cost-blind"
        return "cautious" if self.cautious else "cost-sensitive"

    @property
    def takes_pooled(self) -> bool:
        """Whether it can run under a criterion of all rows together."""
        return self.cost_blind or "pooled" in self.costs

    @property
    def unavailable(self) -> str | None:
        """Why it cannot run in this installation, if it cannot."""
        return missing_extra(self.extra) if self.extra else None

    @property
    def further_kinds(self) -> tuple[str, ...]:
        """What it predicts besides the kind of its task, as ``costs.predictions`` names it."""
        return (self.cautious,) if self.cautious else ()

    @property
    def class_name(self) -> str:
        return self.path.partition(":")[2]

    def load(self) -> Any:
        """The estimator class. Raises ``Unsuitable`` if it needs an extra that is missing."""
        if self.unavailable:
            raise Unsuitable(self.unavailable)
        if not self.path:
            raise Unsuitable(f"{self.name} has no estimator")
        return getattr(import_module(self.path.partition(":")[0]), self.class_name)
