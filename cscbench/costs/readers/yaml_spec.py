"""Cost specs in YAML."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from cscbench.arrays import Array, Floats
from cscbench.costs.criteria import NAMED, POOLED, STANDARD
from cscbench.costs.formulas import Formulas
from cscbench.costs.gains import Entries, as_costs, check_direction
from cscbench.costs.label_prices import MISTAKES, has_prices
from cscbench.costs.orientation import Role
from cscbench.costs.readers.class_tree import with_tree
from cscbench.costs.readers.expert_sheets import in_order_of, named_sheet
from cscbench.costs.readers.formula_entries import (
    UNFILLED,
    entries_in,
    formula,
    formula_in_mapping,
    negated,
    terms,
)
from cscbench.costs.spec import DEFAULT_DATA, CostSpec
from cscbench.data.yaml_document import Node, read_yaml
from cscbench.errors import listed

FORMAT_VERSION = 1

_COMMON_KEYS = ("kind", "version", "name", "description", "data", "data_note", "unit", "uses")
_MATRIX_KEYS = ("rows", "classes", "actions", "match", "entries")
_KEYS_OF_KIND = {
    "matrix": (*_MATRIX_KEYS, "matrix", "let"),
    "experts": (*_MATRIX_KEYS, "experts", "weights"),
    "tree": ("tree", "distance", "inner"),
    "absolute": ("distance",),
    "squared": ("distance",),
    "zero-one": ("reject",),
    "random": ("scale",),
    "columns": ("columns", "entries", "let"),
    "criterion": ("criterion", *MISTAKES, "let"),
}
_HOW_TO_ADD = {
    "kind": f"Add one of: {', '.join(_KEYS_OF_KIND)}.",
    "rows": "Add 'rows: truth' if each row is a true class, or 'rows: prediction' if each row is a "
    "prediction. It is never guessed.",
    "matrix": "Add the costs, such as 'matrix: [[0, 1], [5, 0]]'.",
    "experts": "Add one matrix per expert, as 'experts: {name: matrix, ...}'.",
    "tree": "Add the classes, such as 'tree: {pet: [cat, dog], wild: [fox]}'.",
    "criterion": f"Add one of: {', '.join(NAMED)}.",
}


def read_yaml_spec(path: Path, decimal: str | None = None) -> CostSpec:
    root = read_yaml(path)
    root.mapping([*_COMMON_KEYS, *dict.fromkeys(sum(_KEYS_OF_KIND.values(), ()))])
    kind = _required(root, "kind").choice("kind", _KEYS_OF_KIND)
    keys = root.mapping()
    for key, node in keys.items():
        if key not in _COMMON_KEYS + _KEYS_OF_KIND[kind] or (key, kind) == ("uses", "criterion"):
            raise node.error(f"'{key}:' has no meaning with 'kind: {kind}'. Remove one of them.")
    if "version" in keys and keys["version"].integer() != FORMAT_VERSION:
        raise keys["version"].error(f"this cscbench reads version {FORMAT_VERSION}. Upgrade it.")

    data = keys["data"].names() if "data" in keys else DEFAULT_DATA[kind]
    spec = CostSpec(
        name=keys["name"].text() if "name" in keys else path.stem,
        source=str(path),
        kind=kind,
        description=keys["description"].text() if "description" in keys else "",
        default_data=tuple(beside(path, name) for name in data),
        data_note=keys["data_note"].text().rstrip(". \n") if "data_note" in keys else "",
        unit=keys["unit"].text() if "unit" in keys else "",
    )
    if "entries" in keys:
        entries = keys["entries"].choice("entries", ("costs", "gains"))
        spec = replace(spec, entries=cast(Entries, entries))
    if "uses" in keys:
        spec = _with_uses(spec, keys["uses"], keys.get("let"))
    elif kind == "columns" and "let" in keys:
        raise keys["let"].error("with 'kind: columns', 'let:' needs 'uses:'.")
    if kind in ("matrix", "experts"):
        return _with_matrix(spec, root, decimal)
    if kind == "tree":
        by = keys["distance"].choice("distance", ("edges", "height")) if "distance" in keys else ""
        inner = "inner" in keys and keys["inner"].boolean()
        return with_tree(spec, _required(root, "tree"), by or "edges", inner)
    return replace(spec, settings=_settings(kind, root))


def beside(document: Path, name: str) -> str:
    """A name in a document: the file of that name next to it, if there is one."""
    return str(document.parent / name) if (document.parent / name).is_file() else name


def _required(root: Node, key: str) -> Node:
    keys = root.mapping()
    if key not in keys:
        raise root.error(f"the key '{key}:' is missing. {_HOW_TO_ADD[key]}")
    return keys[key]


def _settings(kind: str, root: Node) -> dict[str, Any]:
    keys = root.mapping()
    settings: dict[str, Any] = {"scale": 2000.0} if kind == "random" else {}
    for key in ("scale", "reject"):
        if key in keys:
            settings[key] = _positive(keys[key])
    if "distance" in keys:
        settings["distance"] = keys["distance"].choice("distance", ("value", "rank"))
    if "columns" in keys:
        settings["columns"] = keys["columns"].names()
    if kind == "criterion":
        node = _required(root, "criterion")
        if node.is_mapping:
            hint = " Each term is a cost, so F1 - 5 Hamming is {f1: 1, hamming: 5}."
            for name in POOLED.keys() & node.mapping().keys():
                raise node.error(f"{name} is of all rows together, and cannot be part of a sum.")
            if not (summed := node.mapping(STANDARD)):
                raise node.error("the sum has no terms." + hint)
            settings["criterion"] = {name: _positive(term, hint) for name, term in summed.items()}
        else:
            settings["criterion"] = node.choice("criterion", NAMED)
        for key in MISTAKES:
            if key in keys:
                if settings["criterion"] != "hamming":
                    raise keys[key].error(f"'{key}:' needs 'criterion: hamming'.")
                settings[key] = _prices(keys[key])
        if "let" in keys:
            if not has_prices(settings):
                raise keys["let"].error("'let:' needs 'false_positive:' or 'false_negative:'.")
            settings["let"] = terms(keys["let"])
    return settings


def _filled(node: Node, what: str) -> float:
    if node.content == UNFILLED:
        raise node.error(f"{what} is not filled in. Write a number for each {UNFILLED}.")
    return node.number()


def _positive(node: Node, hint: str = "") -> float:
    if _filled(node, "this value") <= 0:
        raise node.error(f"expected a number above 0, found {node.text()}.{hint}")
    return node.number()


def _with_uses(spec: CostSpec, node: Node, let: Node | None) -> CostSpec:
    if not node.is_mapping or not node.mapping():
        raise node.error("say what each action uses, as in 'uses: {approve: amount, review: 5}'.")
    named = {name: formula_in_mapping(use, "this use") for name, use in node.mapping().items()}
    uses = Formulas([list(named.values())], terms(let)).with_needed_terms()
    if not uses.columns:
        uses.uses(None, list(named), node.where)  # this checks them
    return replace(spec, uses=uses, using_actions=tuple(named))


def _price(node: Node) -> float | str:
    text = formula_in_mapping(node, "this value")
    try:
        float(text)
    except ValueError:
        return text
    return _positive(node)


def _prices(node: Node) -> float | str | dict[str, float | str]:
    if node.is_text:
        return _price(node)
    if not node.is_mapping:
        raise node.error("labels match by name: write one price, or {label: price, ...}.")
    return {label: _price(price) for label, price in node.mapping().items()}


def _with_matrix(spec: CostSpec, root: Node, decimal: str | None) -> CostSpec:
    keys = root.mapping()
    nodes = keys["experts"].mapping() if "experts" in keys else {}
    files = {name: node for name, node in nodes.items() if node.is_text}
    role = None
    if "rows" in keys or not files or len(files) < len(nodes):  # a sheet says it in its corner
        role = cast(Role, _required(root, "rows").choice("rows", ("truth", "prediction")))
    sheets = {name: named_sheet(node, decimal, role, spec.entries) for name, node in files.items()}
    classes = keys["classes"].names() if "classes" in keys else None
    extra_actions, order = _actions(keys.get("actions"), classes)
    if sheets and classes is None:
        if len(sheets) < len(nodes) or "actions" in keys:
            raise root.error("the key 'classes:' is missing. Add it, to match the sheets by name.")
        first = next(iter(sheets.values()))
        classes, extra_actions = first.classes, first.extra_actions

    def read(node: Node, entry: Callable[[Node, str], Any] = _filled) -> Array:
        matrix = _entries(node, entry).T if role == "prediction" else _entries(node, entry)
        has_custom_actions = entry is formula and order is None and classes is not None
        if not (has_custom_actions and matrix.shape == (len(classes or ()), len(extra_actions))):
            _check_shape(node, matrix, classes, extra_actions)
        return matrix if order is None else matrix[:, order]

    match = keys["match"].choice("match", ("name", "position")) if "match" in keys else "name"
    spec = replace(spec, classes=classes, extra_actions=extra_actions, by_position=match != "name")
    if spec.kind == "matrix":
        entries = read(_required(root, "matrix"), formula).tolist()
        if spec.entries == "gains":
            entries = [list(map(negated, row)) for row in entries]
        return _with_entries(spec, Formulas(entries, terms(keys.get("let"))))

    experts = {}
    for name, node in _required(root, "experts").mapping().items():
        if sheet := sheets.get(name):
            experts[name] = in_order_of(spec, sheet, node)
            check_direction(experts[name], sheet.source, sheet.entries)
        else:
            experts[name] = as_costs(read(node), spec.entries)
            check_direction(experts[name], f"{node.where}, expert {name!r}", spec.entries)
    if len({matrix.shape for matrix in experts.values()}) != 1:
        raise keys["experts"].error("give one or more experts, with matrices of one size.")
    weights = _expert_weights(keys.get("weights"), list(experts))
    mean = np.average(list(experts.values()), axis=0, weights=[weights[name] for name in experts])
    notes = tuple(note for sheet in sheets.values() for note in sheet.notes)
    spec = replace(spec, notes=notes, sheets=tuple(sheet.source for sheet in sheets.values()))
    return replace(spec, matrix=mean, experts=experts, expert_weights=weights)


def _with_entries(spec: CostSpec, formulas: Formulas) -> CostSpec:
    """Without a column in them, the formulas give one fixed matrix."""
    spec = replace(spec, has_custom_actions=len(formulas.entries[0]) == len(spec.extra_actions))
    if formulas.columns:
        return replace(spec, formulas=formulas)
    classes = spec.classes or tuple(f"class {k + 1}" for k in range(len(formulas.entries)))
    [matrix] = formulas.matrices(None, classes, spec.actions_for(classes), spec.source)
    return replace(spec, matrix=matrix, formulas=formulas if formulas.let else None)


def _actions(
    node: Node | None, classes: tuple[str, ...] | None
) -> tuple[tuple[str, ...], list[int] | None]:
    """The extra actions and, if ``actions:`` names every prediction, where each of ours stands."""
    names = node.names() if node else ()
    if node is None or classes is None or not set(names) & set(classes):
        return names, None
    if missing := [name for name in classes if name not in names]:
        raise node.error(
            f"'actions:' has some classes but not {listed(missing)}. List either every "
            "prediction, or only those that are not classes."
        )
    extra = tuple(name for name in names if name not in classes)
    return extra, [names.index(name) for name in classes + extra]


def _entries(node: Node, entry: Callable[[Node, str], Any]) -> Array:
    rows = [
        [entry(cell, f"entry {k} of row {y}") for k, cell in enumerate(entries_in(row), start=1)]
        for y, row in enumerate(node.items(), start=1)
    ]
    for row_node, row in zip(node.items(), rows, strict=True):
        if len(row) != len(rows[0]):
            raise row_node.error(
                f"this row has {len(row)} entries, and the first has {len(rows[0])}. Check for a "
                "missing entry, or a comma inside a number."
            )
    if len(rows) < 2 or len(rows[0]) < 2:
        raise node.error("a cost matrix needs at least two rows and two columns.")
    return np.array(rows)


def _check_shape(
    node: Node, matrix: Floats, classes: tuple[str, ...] | None, extra_actions: tuple[str, ...]
) -> None:
    n_truths, n_predictions = matrix.shape
    found = f"the matrix has {n_truths} true classes and {n_predictions} predictions"
    if n_predictions != n_truths and not extra_actions:
        raise node.error(
            f"{found}, so it is not square. Name the predictions that are not classes under "
            "'actions:', or check 'rows:' and the entries."
        )
    if classes is not None and n_truths != len(classes):
        raise node.error(f"{found}, but 'classes:' names {len(classes)}. Make them agree.")
    if n_predictions != n_truths + len(extra_actions):
        raise node.error(
            f"{found}, but with the 'actions:' {listed(extra_actions)} it needs "
            f"{n_truths + len(extra_actions)} predictions. Make them agree."
        )


def _expert_weights(node: Node | None, experts: list[str]) -> dict[str, float]:
    if node is None:
        return dict.fromkeys(experts, 1.0)
    if node.is_mapping:
        weights = {name: weight.number() for name, weight in node.mapping(experts).items()}
    elif len(node.items()) == len(experts):
        weights = {name: item.number() for name, item in zip(experts, node.items(), strict=True)}
    else:
        weights = {}
    if len(weights) != len(experts):
        raise node.error(f"give one weight for each of the experts {listed(experts)}.")
    if min(weights.values()) < 0 or max(weights.values()) == 0:
        raise node.error("weights cannot be negative, or all 0.")
    return weights
