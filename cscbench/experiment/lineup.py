"""Expand the methods that a user names into contenders, with their twins and ``constant``."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from cscbench.costs.limits import Limits
from cscbench.data.yaml_document import BOOLEANS
from cscbench.errors import InputError, Unsuitable, suggestion, unknown_name
from cscbench.experiment.contender import LEARNER, NO_LEARNER, Contender
from cscbench.experiment.estimating import check_estimates
from cscbench.experiment.experiment import Experiment, MethodChoice
from cscbench.experiment.plugins.learners import find_learner
from cscbench.experiment.plugins.methods import PluginEntry, find_method
from cscbench.experiment.race import RACE_FROM
from cscbench.extras import missing_extra
from cscbench.learners.families import FAMILIES, Family
from cscbench.learners.svm import MAX_ROWS
from cscbench.learners.svm.machine import KERNELS
from cscbench.methods import registry
from cscbench.methods.entry import NEEDS_EXAMPLES, MethodEntry

log = logging.getLogger("cscbench")
_SWITCHES = {**BOOLEANS, "1": True, "0": False}


def check_names(experiment: Experiment) -> None:
    """Refuse unknown methods and learners, before any data is read."""
    named: list[MethodEntry | Family] = []
    for choice in experiment.algo:
        if choice.name not in registry.GROUPS:
            named.append(find_method(choice.name, "multiclass"))
        elif choice.label:
            raise InputError(
                f"{choice.name!r} is many methods, and cannot have the label {choice.label!r}."
            )
        if choice.label in {"best", *registry.NAMES} - {choice.name}:
            raise InputError(
                f"the label {choice.label!r} already means something else in tables. Give "
                f"{choice.name} another."
            )
        learners = choice.learner + experiment.learner
        if choice.name not in registry.GROUPS and not learners:
            _warn_of_given_learner(find_method(choice.name, "multiclass"))
        named += (find_learner(name) for name in learners if name != NO_LEARNER)
    revisions: dict[tuple[type, str], int | str] = {}
    for one in named:
        if revisions.setdefault((type(one), one.name), one.revision) != one.revision:
            raise InputError(f"two different plug-ins are named {one.name}. Rename one file.")


def _warn_of_given_learner(entry: MethodEntry) -> None:
    if _has_own_learner(entry) and not hasattr(entry.load(), "default_learner"):
        log.warning(
            "%s gets the learner %s as its estimator. For its own default, add --learner none.",
            *(entry.name, entry.learner),
        )


def _has_own_learner(entry: MethodEntry) -> bool:
    return isinstance(entry, PluginEntry) and entry.has_own_learner


def check_installed(experiment: Experiment) -> None:
    """Refuse a named method, learner or GPU that this machine lacks. ``all`` skips instead."""
    for choice in experiment.algo:
        entries = registry.GROUPS.get(choice.name) or [find_method(choice.name, "multiclass")]
        if all(reasons := [entry.unavailable for entry in entries]):
            raise InputError(f"{choice.name} is unavailable: {reasons[0]}")
        for name in (*choice.learner, *experiment.learner):
            if name != NO_LEARNER and (reason := find_learner(name).unavailable):
                raise InputError(f"{name} is unavailable: {reason}")
    if experiment.device == "cuda" and not experiment.scheduler and not missing_extra("deep"):
        from cscbench.methods.deep.device import resolve_device  # this imports PyTorch

        resolve_device("cuda")


def check_parameters(experiment: Experiment, tasks: Iterable[str]) -> None:
    """Refuse a parameter that none of the methods it is meant for has."""
    tasks = set(tasks)
    everyone: list[Contender] = []
    for choice in experiment.algo:
        own = [base for task in tasks for base in _with_learners(experiment, choice, task)]
        _check_known([*choice.param, *choice.grid], own)
        everyone += own
    named = {choice.name for choice in experiment.algo}
    if not any(c.entry.unavailable and c.entry.name in named for c in everyone):
        _check_known([*experiment.param, *experiment.grid], everyone)
    pairs = [(choice.param, choice.grid) for choice in experiment.algo]
    for fixed, grid in [(experiment.param, experiment.grid), *pairs]:
        if both := set(fixed) & set(grid):
            raise InputError(f"{min(both)!r} is both fixed (--param) and tuned (--grid). Choose.")
        if grid and not experiment.tune:
            raise InputError("--grid has no use with --no-tune. Remove one.")


def line_up(experiment: Experiment, task: str, cost_kind: str, n_rows: int = 0) -> list[Contender]:
    """The contenders for one data set and cost, each once. None trains on over ``n_rows``."""
    contenders = [
        variant
        for choice in experiment.algo
        for base in _with_learners(experiment, choice, task)
        for variant in _variants(base, experiment, choice)
    ]
    if any(experiment.hide_labels) and task != "multilabel":
        raise InputError("--hide-labels is for multilabel data. --train-size hides whole rows.")
    contenders = [
        one
        if one.entry.ignores_features
        else replace(one, train_size=float(size), hide_labels=float(hidden))
        for one in contenders
        for size in experiment.train_size or (1.0,)
        for hidden in experiment.hide_labels or (0.0,)
    ]
    if experiment.baselines:
        limits = experiment.protocol.limits
        runnable = [c for c in contenders if not reason_to_skip(c, task, cost_kind, limits)]
        for contender in runnable:
            twins = list(_twins(contender, experiment))
            if not (limits and twins and reason_to_skip(twins[0], task, cost_kind, limits)):
                contenders += [replace(twin, is_added=True) for twin in twins]
        if runnable:
            contenders.append(Contender(registry.constant_for(task), is_added=True))
    contenders = [_without_idle_stand_in(contender, n_rows) for contender in contenders]
    return [replace(contender, device=experiment.device) for contender in _distinct(contenders)]


def reason_to_skip(
    contender: Contender, task: str, cost_kind: str, limits: Limits | None = None
) -> str | None:
    entry = contender.entry
    if entry.task != task:
        return f"{entry.name} is a {entry.task} method, and the data is {task}"
    if entry.replaces_loss and contender.learner != entry.learner:
        return f"{entry.name} takes only the learner {entry.learner}, whose loss it replaces"
    if cost_kind == "pooled":
        if not entry.takes_pooled:
            return f"{entry.name} {NEEDS_EXAMPLES}; run it under f1, and compare with --metric"
    elif cost_kind not in (*entry.costs, "row-dependent"):  # of which any method can take the mean
        return f"{entry.name} needs {' or '.join(entry.costs)} costs, and these are {cost_kind}"
    if limits:
        try:
            has_matrices = cost_kind != "per-example"
            check_estimates(entry.name, entry.kind, entry.load(), limits, has_matrices)
        except Unsuitable as reason:
            return str(reason)
    return _why_unsuitable(contender)


def _distinct(contenders: list[Contender]) -> Iterable[Contender]:
    distinct: dict[str, Contender] = {}
    for contender in contenders:
        first = distinct.setdefault(contender.fingerprint, contender)
        if first.label and contender.label not in ("", first.label):
            raise InputError(
                f"{first.label!r} and {contender.label!r} are the same method with the same "
                "settings. Give one other parameters, or remove it."
            )
        if contender.label:
            distinct[contender.fingerprint] = contender
    return distinct.values()


def _with_learners(experiment: Experiment, choice: MethodChoice, task: str) -> Iterator[Contender]:
    entries: list[MethodEntry] = (
        [entry for entry in registry.GROUPS[choice.name] if entry.task == task]
        if choice.name in registry.GROUPS
        else [find_method(choice.name, task)]
    )
    for entry in entries:
        for name in choice.learner or experiment.learner or [entry.learner or NO_LEARNER]:
            if entry.learner is None or (name == NO_LEARNER and _has_own_learner(entry)):
                family = None
            else:
                family = find_learner(entry.learner if name == NO_LEARNER else name)
            is_named = name != NO_LEARNER and name in (choice.learner or experiment.learner)
            yield replace(_contender(entry, family, is_named, experiment), label=choice.label)


def _contender(
    entry: MethodEntry, family: Family | None, is_named: bool, experiment: Experiment
) -> Contender:
    stand_in = FAMILIES[family.stand_in] if family and family.stand_in and not is_named else None
    is_quick = experiment.tune and experiment.search == "quick"
    return Contender(entry, family, is_quick=is_quick, stand_in=stand_in)


def _without_idle_stand_in(contender: Contender, n_rows: int) -> Contender:
    """One that cannot be used must leave the keys as they are."""
    if contender.stand_in is None:
        return contender
    is_large = n_rows * contender.train_size > (RACE_FROM if contender.ladder else MAX_ROWS)
    given = {*contender.fixed, *contender.chosen_grid}
    if is_large and given <= _parameters_of(contender.with_stand_in).keys():
        return contender
    return replace(contender, stand_in=None)


def _variants(base: Contender, experiment: Experiment, choice: MethodChoice) -> Iterator[Contender]:
    if base.entry.unavailable:  # its parameters cannot be looked up, but they tell it from others
        fixed_as_typed = {name: values[0] for name, values in choice.param.items()}
        yield replace(base, fixed=fixed_as_typed, chosen_grid=choice.grid)
        return
    fixed, grid = _own_parameters(base, experiment.param), _own_parameters(base, experiment.grid)
    own_fixed, own_grid = _own_parameters(base, choice.param), _own_parameters(base, choice.grid)
    fixed = {name: values for name, values in fixed.items() if name not in own_grid} | own_fixed
    grid = {name: values for name, values in grid.items() if name not in fixed} | own_grid
    if base.ladder and LEARNER + base.ladder.parameter in grid:  # even the default one, typed out
        base = replace(base, is_quick=False)
    grid = {name: values for name, values in grid.items() if values != base.default_grid.get(name)}
    for values in product(*fixed.values()):
        changed = {
            name: value
            for name, value in zip(fixed, values, strict=True)
            if name in base.default_grid or repr(value) != repr(base.defaults[name])
        }
        yield replace(base, fixed=changed, chosen_grid=grid)


def _twins(contender: Contender, experiment: Experiment) -> Iterator[Contender]:
    """Its twin, that one's twin and so on, each with the same learner and shared parameters."""
    entry = contender.entry
    while entry.twin:
        entry = registry.find(entry.twin, entry.task)
        if entry.learner and contender.family:
            twin = replace(contender, entry=entry, fixed={}, chosen_grid={}, label="")
        else:
            family = FAMILIES[entry.learner] if entry.learner else None
            twin = _contender(entry, family, entry.learner in experiment.learner, experiment)
        yield replace(
            twin,
            train_size=contender.train_size,
            hide_labels=contender.hide_labels,
            fixed={n: v for n, v in contender.fixed.items() if n in _parameters_of(twin)},
            chosen_grid={
                n: v for n, v in contender.chosen_grid.items() if n in _parameters_of(twin)
            },
        )


def _why_unsuitable(contender: Contender) -> str | None:
    try:
        contender.make()
    except Unsuitable as reason:
        return str(reason)
    return None


def _parameters_of(contender: Contender) -> Mapping[str, Any]:
    try:
        return contender.defaults
    except Unsuitable:
        return {}


def _full_name(contender: Contender, typed: str) -> str | None:
    """A bare name is the method's parameter if it has one, and otherwise the learner's."""
    candidates = (typed, LEARNER + typed.removeprefix("learner."))
    return next((name for name in candidates if name in _parameters_of(contender)), None)


def _own_parameters(
    contender: Contender, parameters: Mapping[str, tuple[Any, ...]]
) -> dict[str, tuple[Any, ...]]:
    applicable = {}
    for typed, values in parameters.items():
        if name := _full_name(contender, typed):
            applicable[name] = tuple(_checked(contender, name, value) for value in values)
    return applicable


def _checked(contender: Contender, name: str, value: Any) -> Any:
    """The value as it is used, hashed and shown, so that C=1 and C=1.0 are one variant."""
    default, shown = contender.defaults[name], contender.short_name(name)
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | int | float | None):
        raise InputError(f"{shown} must be a number, a text or None, not {value!r}.")
    if isinstance(default, bool):
        if str(value).lower() not in _SWITCHES:
            raise InputError(f"{shown} must be true or false, not {value!r}.")
        return _SWITCHES[str(value).lower()]
    if isinstance(default, int | float) and isinstance(value, str | bool):
        raise InputError(f"{shown} must be a number, not {value!r}.")
    if name == LEARNER + "kernel" and contender.learner in FAMILIES and value not in KERNELS:
        raise unknown_name("kernel", str(value), KERNELS)
    return float(value) if isinstance(default, float) and isinstance(value, int) else value


def _check_known(names: list[str], contenders: list[Contender]) -> None:
    if contenders and all(map(_why_unsuitable, contenders)):
        return  # each is skipped, with the reason
    known = {c.short_name(name) for c in contenders for name in _parameters_of(c)}
    for name in names:
        if not any(_full_name(contender, name) for contender in contenders):
            hint = suggestion(name, sorted(known)) if known else "They take none."
            raise InputError(f"no chosen method or learner has the parameter {name!r}. {hint}")
