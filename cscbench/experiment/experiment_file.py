"""Experiment files: the options of ``cscbench run`` in YAML."""

import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from cscbench.costs.limits import with_one_as_all
from cscbench.costs.readers.yaml_spec import beside
from cscbench.data.yaml_document import Node, read_yaml
from cscbench.errors import InputError, unknown_name
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plugins import code
from cscbench.option_types import (
    INTEGER,
    NUMBER,
    PARAMETERS,
    SHARES,
    SWITCH,
    as_list,
    given,
    parse_value,
)
from cscbench.options import RUN

log = logging.getLogger("cscbench")

FORMAT_VERSION = 1

_NEGATED = {f"no_{name}": name for name, option in RUN.items() if option.default is True}
_TESTING = {"test_size", "folds", "test_data"}  # one replaces another
_FLAG_FOR = {
    **dict.fromkeys([".sqlite", ".db"], "--store"),
    **dict.fromkeys([".csv", ".tsv", ".arff", ".xlsx", ".parquet"], "--data or --out"),
    **dict.fromkeys([".html", ".pdf", ".svg", ".png", ".tex", ".bib"], "--out"),
}
_OTHER_SPELLINGS = {"params": "param"}


def load_experiment(path: str | Path | None, options: Mapping[str, Any]) -> Experiment:
    """The experiment in a file, if there is one, with ``options`` taking precedence."""
    if not isinstance(path, str | PathLike | None):
        raise InputError("the first argument is an experiment file. Give a frame as data=.")
    if path is not None and not Path(path).suffix and not Path(path).exists():
        raise InputError(
            f"{path}: there is no such experiment file. A name needs its flag, such as --algo or "
            "--data. In a list, put no space after a comma."
        )
    if path is not None and (flag := _FLAG_FOR.get(Path(path).suffix.lower())):
        raise InputError(f"{path} is not an experiment file, which is YAML. Put {flag} before it.")
    from_file = {} if path is None else options_in(read_yaml(Path(path)))
    options = given(options, RUN)
    if options.keys() & _TESTING:
        replaced = _TESTING if "test_data" in options else {*_TESTING, "outcomes", "key"}
        from_file = {name: value for name, value in from_file.items() if name not in replaced}
    parameters = {name: RUN[name].checked(options.get(name, {})) for name in ("param", "grid")}
    overridden = {*parameters["param"], *parameters["grid"]}
    for name, own in parameters.items():
        kept = {key: v for key, v in from_file.get(name, {}).items() if key not in overridden}
        options[name] = {**kept, **own}
    return Experiment.from_options({**from_file, **options})


def options_in(mapping: Node) -> dict[str, Any]:
    """Options by name. Data and cost files are looked for beside the file first."""
    options: dict[str, Any] = {}
    for name, node in _entries(mapping, [*RUN, "version", "description"]).items():
        if name == "version" and node.integer() != FORMAT_VERSION:
            raise node.error(f"this cscbench reads version {FORMAT_VERSION}. Upgrade it.")
        if name in _NEGATED:
            options[_NEGATED[name]] = not node.boolean()
        elif name in RUN:
            options[name] = _value(name, node)
            try:
                RUN[name].checked(options[name])
            except InputError as error:
                raise node.error(str(error)) from None
    for name in {"data", "cost"} & set(options):
        options[name] = [beside(mapping.path, item) for item in as_list(options[name])]
    for name in {"test_data", "outcomes"} & set(options):
        options[name] = beside(mapping.path, options[name])
    if (capacity := with_one_as_all(options.get("capacity"))) != options.get("capacity"):
        log.warning("%s: a capacity of 1 is all rows. For one row, write 1row.", mapping.path)
        options["capacity"] = capacity
    return options


def _entries(node: Node, known: list[str]) -> dict[str, Node]:
    """A mapping whose keys may be spelt as flags (test-size) or as arguments (test_size)."""
    entries, seen = {}, set()
    for key, value in node.mapping().items():
        name = _OTHER_SPELLINGS.get(key, key.replace("-", "_"))
        option = _NEGATED.get(name, name)
        if option not in known:
            raise unknown_name("key", key, [k.replace("_", "-") for k in known], value.where)
        if option in seen:
            raise value.error(f"{key!r} repeats an earlier key in another spelling. Remove one.")
        seen.add(option)
        entries[name] = value
    return entries


def _value(name: str, node: Node) -> Any:
    if name == "algo":
        return [method for item in node.one_or_more() for method in _methods(item)]
    if name == "name":
        return code.beside(node.path, node.text())
    if name == "learner":
        return _names_or_plugins(node)
    if name == "label":
        return node.text()
    type_ = RUN[name].type
    if type_ is SHARES and node.is_mapping:
        return {key: share.text() for key, share in node.mapping().items()}
    if type_ is PARAMETERS:
        return {
            parameter: [parse_value(text) for text in as_list(values.names())]
            for parameter, values in node.mapping().items()
        }
    if read := {SWITCH: node.boolean, INTEGER: node.integer, NUMBER: node.number}.get(type_):
        return read()
    if node.content in ("\t", " "):
        return node.content  # a separator
    return node.names() if type_.items and not node.is_text else node.text()


def _names_or_plugins(node: Node) -> list[Any]:
    found = (code.beside(node.path, name) for name in as_list(node.names()))
    return [name.replace(",", "\\,") for name in found]  # a folder's name may hold a comma


def _methods(node: Node) -> list[str | dict[str, Any]]:
    if node.is_text:
        return _names_or_plugins(node)
    entries = _entries(node, ["name", "learner", "param", "grid", "label"])
    if "name" not in entries:
        raise node.error("this method has no 'name:'. Add one, such as 'name: csovo'.")
    return [{key: _value(key, value) for key, value in entries.items()}]
