"""Frames, matrices and estimators, given in Python where the command line takes names."""

from collections.abc import Callable, Mapping
from inspect import signature
from numbers import Number
from pathlib import Path
from typing import Any

from cscbench.costs.criteria import Criterion
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import NamedFrame
from cscbench.errors import InputError
from cscbench.frames import as_pandas
from cscbench.methods import registry
from cscbench.option_types import as_list, is_estimator, is_frame

_COSTS = ("cost_matrix", "classes", "actions", "criterion")
_ONE_FILE = {"test_data": "test", "outcomes": "outcomes"}  # with the name that a frame gets
_ACCEPTED: dict[str, tuple[Any, str]] = {
    "algo": (str | Mapping, "names of methods, or estimators"),
    "learner": (str, "names of learners, or estimators"),
    "data": (str | Path | NamedFrame, "names, files or data frames"),
    "test_data": (str | Path | NamedFrame, "a file or a data frame"),
    "outcomes": (str | Path | NamedFrame, "a file or a data frame"),
    "cost": (
        str | Path | Mapping | Criterion | CostSpec | Callable,
        "names, files, a matrix or a function",
    ),
}


def with_named_objects(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with frames and matrices named. Refuses an object of the wrong type."""
    named = {name: named_objects(name, value) for name, value in options.items()}
    for name in named.keys() & _ACCEPTED.keys():
        accepted, wanted = _ACCEPTED[name]
        for item in [named[name]] if name in _ONE_FILE else as_list(named[name]):
            is_model = name in ("algo", "learner") and is_estimator(item)
            if not isinstance(item, accepted) and not is_model:
                raise InputError(f"{name} takes {wanted}, not {type(item).__name__}.")
    return named


def named_objects(option: str, value: Any) -> Any:
    """Frames and cost matrices with the names that tables will show. Other values stay."""
    if option not in ("data", "cost", *_ONE_FILE) or isinstance(value, str | Path):
        return value
    if option == "cost":
        return _costs(value)
    if is_frame(value := as_pandas(value)):
        return NamedFrame(value, _ONE_FILE.get(option))
    if option == "data" and isinstance(value, Mapping):
        frames = {str(name): as_pandas(frame) for name, frame in value.items()}
        if not frames or not all(map(is_frame, frames.values())):
            raise InputError("data takes a dictionary only of data frames, each under its name.")
        return [NamedFrame(frame, name) for name, frame in frames.items()]
    if isinstance(value, list | tuple):
        sources = [as_pandas(one) for one in value]
        if sum(map(is_frame, sources)) > 1:
            raise InputError("name several frames in a dictionary, as in data={'2023': frame}.")
        return [NamedFrame(one) if is_frame(one) else one for one in sources]
    return value


def _costs(value: Any) -> Any:
    from cscbench.costs.loading import is_matrix, matrix_spec

    if is_matrix(value):
        return matrix_spec(value)
    if isinstance(value, Mapping) and value and all(map(is_matrix, value.values())):
        return [matrix_spec(matrix, str(name)) for name, matrix in value.items()]
    if isinstance(value, list | tuple) and (count := sum(map(is_matrix, value))):
        if count > 1:
            raise InputError("name several matrices in a dictionary, as in cost={'low': matrix}.")
        return [matrix_spec(one) if is_matrix(one) else one for one in value]
    return value


def as_method(model: Any) -> dict[str, Any]:
    """An estimator as an entry of ``algo``: its class, its learner and its changed parameters."""
    cls, parameters = type(model), model.get_params(deep=False)
    if not _is_method(model):
        if any(map(_is_method, filter(is_estimator, model.get_params().values()))):
            raise InputError(
                f"algo: a method inside a {cls.__name__} would get no costs. Give the method "
                "itself, with any other steps in its learner."
            )
        return {"name": registry.PLAIN["multiclass"], "learner": model}
    defaults = signature(cls).parameters
    changed = {
        name: value
        for name, value in parameters.items()
        if name not in ("estimator", "random_state")
        and (name not in defaults or repr(value) != repr(defaults[name].default))
    }
    if given := [name for name in _COSTS if name in changed]:
        raise InputError(f"algo: leave {given[0]} out of {cls.__name__}, and give costs in cost=.")
    learner = parameters.get("estimator")
    return {
        "name": cls,
        "learner": () if learner is None else learner,
        "param": {name: [value] for name, value in changed.items()},
    }


def _is_method(model: Any) -> bool:
    takes_costs = hasattr(model, "cost_matrix") or "costs" in signature(model.fit).parameters
    return takes_costs or hasattr(model, "learner_role")


def as_text(value: Any) -> str:
    """As it is typed. What cannot be typed is put in angle brackets."""
    if isinstance(value, str | Path | Number | None):
        return str(value)
    if isinstance(value, NamedFrame | CostSpec):
        return f"<{value}>"
    return f"<{getattr(value, '__name__', type(value).__name__)}>"
