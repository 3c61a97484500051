"""A contender: one method with one learner and fixed parameters, which is one row of a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import signature
from typing import Any

from cscbench.arrays import Estimator
from cscbench.errors import Unsuitable
from cscbench.experiment.plugins.adapter import build
from cscbench.experiment.plugins.methods import PluginEntry
from cscbench.hashing import digest
from cscbench.learners.families import FAMILIES, Family, Ladder
from cscbench.learners.parameters import all_parameters, class_settings, refuse_class_settings
from cscbench.learners.roles import Role
from cscbench.methods.entry import MethodEntry

# Parameters are named as in scikit-learn: the learner's carry this prefix.
LEARNER = "estimator__"
# Parameters that the runner sets.
RESERVED = {"estimator", "cost_matrix", "classes", "actions", "criterion", "random_state"}
RESERVED |= {"device"}
_RESERVED_OF_LEARNERS = {LEARNER + "random_state", LEARNER + "layout"}
NO_LEARNER = "none"
SEARCH_REVISION = 1  # raise it when a change to the quick search can alter a score


@dataclass(frozen=True, eq=False)
class Contender:
    entry: MethodEntry
    family: Family | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    chosen_grid: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    train_size: float = 1.0  # the share of a split's training rows that it is given
    hide_labels: float = 0.0  # the share of those rows' labels that it is not told
    is_quick: bool = False  # its search may leave out values and folds, and pass the grid's ends
    stand_in: Family | None = None  # a learner that validation, or too many rows, may call for
    label: str = ""  # its display name; this and what follows are no part of its identity
    device: str = "auto"
    is_added: bool = False  # as a baseline, and not named by the user

    @property
    def learner(self) -> str:
        return self.family.name if self.family else NO_LEARNER

    @property
    def default_grid(self) -> dict[str, tuple[Any, ...]]:
        learner_grid = self.family.grid if self.family else {}
        return {**self.entry.grid, **{LEARNER + n: values for n, values in learner_grid.items()}}

    @property
    def grid(self) -> dict[str, tuple[Any, ...]]:
        """The values to tune over. C comes last, so it varies fastest and can start warm."""
        grid = {**self.default_grid, **self.chosen_grid}
        names = sorted(grid, key=lambda name: (name.startswith(LEARNER), name == LEARNER + "C"))
        return {name: grid[name] for name in names if name not in self.fixed}

    @property
    def ladder(self) -> Ladder | None:
        """What its search walks along. Values that the user gave are all tried."""
        ladder = self.family.ladder if self.family and self.is_quick else None
        is_given = ladder and LEARNER + ladder.parameter in {*self.fixed, *self.chosen_grid}
        return None if is_given else ladder

    @property
    def with_stand_in(self) -> "Contender":
        return replace(self, family=self.stand_in, stand_in=None)

    @property
    def role(self) -> Role:
        """What the method needs its learner to be."""
        return getattr(self.entry.load(), "learner_role", "classifier")

    def make(self, **params: Any) -> Estimator:
        """A new, unfitted estimator. Raises ``Unsuitable`` if the learner cannot serve."""
        method = self.entry.load()
        learner = self.family.make(self.role) if self.family else None
        params = {**self.fixed, **params}
        own = {name: params.pop(name) for name in list(params) if not name.startswith(LEARNER)}
        if learner is not None:
            learner.set_params(**{n.removeprefix(LEARNER): value for n, value in params.items()})
            if self.learner not in FAMILIES:
                self._check_class_settings(learner)
        if self.device != "auto" and "device" in signature(method).parameters:
            own["device"] = self.device
        if isinstance(self.entry, PluginEntry):
            return build(method, {**own, "estimator": learner} if self.family else own)
        return method(learner, **own)

    def _check_class_settings(self, learner: Estimator) -> None:
        is_named = any(isinstance(value, Mapping) for value in class_settings(learner).values())
        if is_named and self.entry.task == "multiclass":
            refuse_class_settings(learner, "a run numbers them")

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """Every parameter that a user may set, with its default value."""
        method = Contender(self.entry, self.family).make()
        params = method.get_params()
        if self.family and method.estimator is not None:
            params |= {LEARNER + n: v for n, v in all_parameters(method.estimator).items()}
        return {
            name: value
            for name, value in params.items()
            if name not in RESERVED and name not in _RESERVED_OF_LEARNERS
        }

    def short_name(self, name: str) -> str:
        """The name that users see and type: bare, unless the method has one of the same name."""
        bare = name.removeprefix(LEARNER)
        return f"learner.{bare}" if bare != name and bare in self.defaults else bare

    def as_shown(self, params: Mapping[str, Any]) -> dict[str, Any]:
        return {self.short_name(name): value for name, value in params.items()}

    @cached_property
    def variant(self) -> str:
        """The parameters that are not the default, such as ``alpha=0.5; kernel=rbf``."""
        parts = [f"{self.short_name(name)}={value}" for name, value in self.fixed.items()]
        for name, values in self.chosen_grid.items():
            parts.append(f"{self.short_name(name)} in {','.join(map(str, values))}")
        parts += [f"{name}={share}" for name, share in self._withheld.items()]
        return "; ".join(sorted(parts))

    @property
    def _withheld(self) -> dict[str, float]:
        """Left out where unused, so that earlier results keep their identity."""
        shares = {"train_size": self.train_size, "hide_labels": self.hide_labels}
        return {name: share for name, share in shares.items() if share != getattr(Contender, name)}

    @cached_property
    def definition(self) -> dict[str, Any]:
        definition: dict[str, Any] = {
            "algo": [self.entry.name, self.entry.task, self.entry.revision],
            "learner": [self.learner, self.family.revision if self.family else 0],
            "fixed": dict(self.fixed),
            "grid": list(self.grid.items()),
        }
        # The full search has neither, so that its results keep their identity.
        if ladder := self.ladder:
            definition["search"] = [SEARCH_REVISION, ladder.before, ladder.after, ladder.rough]
        if self.stand_in:
            definition["stand_in"] = self.with_stand_in.definition
        return definition | self._withheld

    @property
    def settings(self) -> dict[str, Any]:
        """The plain value of each parameter that is not tuned, defaults too, by its short name."""
        try:
            values = {name: v for name, v in self.defaults.items() if name not in self.grid}
        except Unsuitable:
            return {}
        shares = {"train_size": self.train_size}
        shares |= {"hide_labels": self.hide_labels} if self.entry.task == "multilabel" else {}
        return {
            self.short_name(name): value
            for name, value in (values | dict(self.fixed)).items()
            if isinstance(value, str | int | float | None)
        } | shares

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.definition)
