"""A registry entry for a user's own method, read off its class."""

from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any, Literal, get_args

from cscbench.costs.criteria import NAMED, Criterion
from cscbench.costs.predictions import further_kind
from cscbench.errors import InputError, unknown_name
from cscbench.experiment.plugins.code import Code, find_code, registered
from cscbench.experiment.plugins.grids import checked_grid
from cscbench.experiment.plugins.revision import check_revision, revision_of
from cscbench.learners.roles import Role
from cscbench.methods import registry
from cscbench.methods.base import Method
from cscbench.methods.entry import CostKind, MethodEntry
from cscbench.methods.multilabel.base import MultilabelMethod

Task = Literal["multiclass", "multilabel"]


@dataclass(frozen=True, kw_only=True)
class PluginEntry(MethodEntry):
    code: Code
    code_revision: str
    has_own_learner: bool = False  # it works without ours, with another that its code chooses

    def load(self) -> Any:
        check_revision(self.code, self.code_revision)
        return self.code.load()


def find_method(name: str | type, task: str) -> MethodEntry:
    """A built-in method, one that a package registers, ``module:Class``, or a class itself."""
    if isinstance(name, type):
        return _built_in(name) or _entry(Code.of(name).title, Code.of(name))
    if name in registry.NAMES:
        return registry.find(name, task)
    if ":" in name:
        code = find_code(name)
        return _entry(code.title, code)
    if name not in (known := registered("methods")):
        raise unknown_name("method", name, [*registry.NAMES, *registry.GROUPS, *known])
    return _entry(name, find_code(known[name]))


def task_of(cls: type) -> Task:
    takes_criterion = "criterion" in signature(cls).parameters and _names_a_cost(cls)
    is_multilabel = issubclass(cls, MultilabelMethod) or takes_criterion
    return getattr(cls, "task", "multilabel" if is_multilabel else "multiclass")


def cost_kinds(cls: Any) -> tuple[CostKind, ...]:
    """One that takes no costs at all runs under any, and is blind to them."""
    if task_of(cls) == "multilabel":
        return ("criterion",)
    if "cost_matrix" in signature(cls).parameters and "costs" not in signature(cls.fit).parameters:
        return ("class-dependent",)
    return "class-dependent", "per-example"


def is_cost_blind(cls: Any) -> bool:
    """As it says; or as the registry does, if it is one of ours; or if it takes no costs."""
    if entry := _built_in(cls):
        return entry.cost_blind
    told = "criterion" if task_of(cls) == "multilabel" else "cost_matrix"
    takes_costs = told in signature(cls).parameters or "costs" in signature(cls.fit).parameters
    return getattr(cls, "cost_blind", not takes_costs)


def default_learner(cls: type) -> str | None:
    """None if it takes no learner."""
    ancestor = registry.entry_of(cls)
    learner = getattr(cls, "default_learner", ancestor.learner if ancestor else "svm")
    return learner if "estimator" in signature(cls).parameters else None


def _built_in(cls: type) -> MethodEntry | None:
    entry = registry.entry_of(cls)
    return entry if entry and entry.path == f"{cls.__module__}:{cls.__name__}" else None


def _has_own_learner(cls: type) -> bool:
    estimator = signature(cls).parameters.get("estimator")
    is_optional = estimator is not None and estimator.default is not Parameter.empty
    return is_optional and not issubclass(cls, Method)


def _names_a_cost(cls: type) -> bool:
    """A tree's ``criterion`` is how it splits, and no multilabel cost."""
    default = signature(cls).parameters["criterion"].default
    return default in (None, *NAMED) or isinstance(default, Criterion)


def _entry(name: str, code: Code) -> PluginEntry:
    cls = code.load()
    parameters, task = signature(cls).parameters, task_of(cls)
    _check(name, cls, task)
    ancestor = registry.entry_of(cls)
    inherited = ancestor or MethodEntry(name, "", task, "", (), "svm", registry.PLAIN[task])
    revision = revision_of(code)
    grid = {n: values for n, values in inherited.grid.items() if n in parameters}
    return PluginEntry(
        name=name,
        path=f"{code.module}:{code.class_name}",
        task=task,
        description=(cls.__doc__ or "").strip().partition("\n")[0],
        costs=cost_kinds(cls),
        learner=default_learner(cls),
        twin=getattr(cls, "twin", inherited.name if ancestor else inherited.twin),
        cost_blind=is_cost_blind(cls),
        grid=checked_grid(getattr(cls, "default_grid", grid), parameters, name),
        revision=f"{revision}.{inherited.revision}",
        cautious=further_kind(cls),  # type: ignore[arg-type]
        code=code,
        code_revision=revision,
        has_own_learner=_has_own_learner(cls),
    )


def _check(name: str, cls: Any, task: str) -> None:
    parameters = signature(cls).parameters
    for parameter in parameters.values():
        is_open = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        if parameter.default is Parameter.empty and not is_open and parameter.name != "estimator":
            raise InputError(
                f"{name}: the parameter {parameter.name!r} has no default. Give it one."
            )
    if task not in registry.PLAIN:
        raise unknown_name("task", str(task), registry.PLAIN, name)
    twins = [entry.name for entry in registry.ENTRIES if entry.task == task]
    if (twin := getattr(cls, "twin", None)) and twin not in twins:
        raise unknown_name("twin", str(twin), twins, name)
    if (role := getattr(cls, "learner_role", "classifier")) not in get_args(Role):
        raise unknown_name("learner_role", str(role), get_args(Role), name)
    misnamed = [given for given in signature(cls.fit).parameters if "cost" in given]
    if misnamed and "costs" not in misnamed and "cost_matrix" not in parameters:
        raise InputError(
            f"{name}: fit would never be given {misnamed[0]!r}. Take 'costs' in fit, or "
            "'cost_matrix' in the constructor."
        )
