"""Bring what earlier releases saved up to date. No other module knows their names or attributes.

Format 1 was one skops document, which named each class by its module. It is read here from its JSON
and arrays, into version 1 of each tag. ``UPGRADES`` leads on from there.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cscbench.arrays import Floats
from cscbench.errors import InputError
from cscbench.methods.registry import ENTRIES
from cscbench.model import foreign, tags
from cscbench.model.archive import Damaged
from cscbench.model.foreign import Node, Source
from cscbench.model.tags import State

# For a tag and a version, the step from its state to that of the next version.
UPGRADES: dict[tuple[str, int], Callable[[State], State]] = {}


class TooNew(InputError):
    """A later release has saved this part."""


def upgraded(tag: str, version: int, state: State) -> Any:
    """The part, from the state of any version."""
    if tag not in tags.PARTS or version > tags.PARTS[tag].version:
        raise TooNew(f"version {version} of the part {tag!r}")
    if version < 1:
        raise Damaged(f"a part has version {version}")
    for old in range(version, tags.PARTS[tag].version):
        state = UPGRADES[tag, old](state)
    return tags.build(tag, state)


def manifest_of_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """With the card and the schema as format 2 has them."""
    return {"inputs": []} | manifest


def parts_of_format_1(source: Source, manifest: dict[str, Any]) -> dict[str, Any]:
    """The fields of a ``Model``, its probes and their answers. ``manifest`` is the old one."""
    document = json.loads(source.members[foreign.SCHEMA])
    return _Format1(source, document, manifest["card"]["learner"]).value(document)


class _Format1(foreign.Reader):
    def __init__(self, source: Source, document: Node, learner: str) -> None:
        super().__init__(source, document)
        self._learner = learner

    def is_ours(self, node: Node) -> bool:
        return node["__module__"].startswith("cscbench.") and node["__class__"] in _TAGS

    def part(self, node: Node) -> Any:
        name, old = node["__class__"], _Old(self, node)
        state = _CHANGES[name](old) if name in _CHANGES else old.state()
        return upgraded(_TAGS[name], 1, _DEFAULTS.get(name, {}) | state)


@dataclass
class _Old:
    """An object in the file. Only the attributes that are asked for are built."""

    reader: _Format1
    node: Node

    def __contains__(self, name: str) -> bool:
        return name in foreign.attributes(self.node)

    def __getitem__(self, name: str) -> Any:
        return self.reader.value(self.inner(name).node)

    def inner(self, name: str) -> "_Old":
        return _Old(self.reader, foreign.attributes(self.node)[name])

    def items(self) -> list["_Old"]:
        """Of a list."""
        return [_Old(self.reader, one) for one in self.node["content"]]

    def state(self, *without: str) -> State:
        return {name: self[name] for name in foreign.attributes(self.node) if name not in without}


def _auto_forest(old: _Old) -> State:
    """The first recipe kept scikit-learn's trees."""
    from cscbench.methods.auto.trees import Tree, Trees

    if old.inner("trees").node["__class__"] != "list":
        return old.state()
    trees = []
    for shape in (one.inner("tree_") for one in old.inner("trees").items()):
        nodes = shape["nodes"]
        values = shape["values"].reshape(len(nodes), -1)
        leaves, outputs = np.nonzero(values * (nodes["left_child"] < 0)[:, None])
        splits = (nodes[name] for name in ("feature", "threshold", "left_child", "right_child"))
        trees.append(Tree(*splits, leaves, outputs, values[leaves, outputs]))
    kept = old.state("trees", "n_rounds", "sparse")
    return kept | {"trees": Trees(trees, values.shape[1]), "count": len(trees)}


def _auto_member_with_rows(old: _Old) -> State:
    """The first recipe kept the rows only as its view had placed them."""
    state = old.state()
    if "X" in state:
        return state
    points = state.pop("points")
    state["X"] = _unplaced(points, state["view"])
    return state | {"kept": np.arange(len(points))} if "starts" in state else state


def _unplaced(points: Floats, view: Any) -> Floats:
    """Rows that the view puts at these points."""
    tag = tags.tag_of(view)
    if tag == "auto-unit-length":
        return points
    if tag == "auto-whitened":
        return np.linalg.solve(view.axes.T, points.T).T
    unweighted = points / np.where(view.weights > 0, view.weights, 1)
    if tag == "auto-weighted":
        return unweighted
    rows = np.zeros((len(points), view.columns.max() + 1))
    for column, known, ranks in zip(view.columns, view.sorted, unweighted.T, strict=True):
        # A rank is that of a known value, or of the gap on either side of one.
        values = np.unique([np.nextafter(known, -np.inf), known, np.nextafter(known, np.inf)])
        own_ranks = known.searchsorted(values, "left") + known.searchsorted(values, "right")
        rows[:, column] = values[own_ranks.searchsorted(ranks.round())]
    return rows


def _auto_cost_pool(old: _Old) -> State:
    state = old.state()
    lowest = -np.inf if state.pop("may_be_negative", True) else 0.0
    return state | {"lowest": lowest}


def _embedding(old: _Old) -> State:
    values = (old.reader.value(one.node) for one in old.items())
    return dict(zip(("truths", "predictions", "stresses"), values, strict=True))


# By the name that each class had.
_TAGS = {
    **{entry.class_name: f"{entry.task}-{entry.name}" for entry in ENTRIES},
    "Adapter": "adapter",
    "Architecture": "architecture",
    "Average": "average",
    "BinaryBounds": "binary-bounds",
    "BinaryClassifiers": "binary-classifiers",
    "BinnedBayes": "binned-bayes",
    "Blend": "auto-blend",
    "Boosting": "auto-boosting",
    "Calibrated": "calibrated",
    "Chain": "chain",
    "ClassPool": "auto-class-pool",
    "CostPool": "auto-cost-pool",
    "CostTable": "cost-table",
    "Discriminant": "auto-discriminant",
    "Embedding": "embedding",
    "Expansions": "expansions",
    "FeatureEncoder": "encoder",
    "Fixed": "fixed",
    "Floor": "floor",
    "Forest": "auto-forest",
    "ForestClassifier": "forest-classifier",
    "ForestRegressor": "forest-regressor",
    "GeneralLink": "general-link",
    "Hyperplanes": "hyperplanes",
    "KernelRidge": "auto-kernel-ridge",
    "KernelSVC": "svm-classifier",
    "KernelSVR": "svm-regressor",
    "Keywords": "auto-keywords",
    "LabelNetwork": "label-network",
    "Landmarks": "auto-landmarks",
    "LeastSquares": "least-squares",
    "LibSVC": "libsvm-classifier",
    "LibSVR": "libsvm-regressor",
    "LinearLink": "linear-link",
    "Logistic": "logistic",
    "Machines": "machines",
    "Nearest": "auto-nearest",
    "NeighbourBounds": "neighbour-bounds",
    "Neighbourhoods": "neighbourhoods",
    "Neighbours": "neighbours",
    "Node": "knockout-node",
    "NystroemClassifier": "nystroem-classifier",
    "NystroemRegressor": "nystroem-regressor",
    "OneSidedSVR": "svm-one-sided",
    "PairNode": "pair-node",
    "PooledF1": "pooled-f1",
    "PricedHamming": "priced-hamming",
    "Ranks": "auto-ranks",
    "Regressors": "regressors",
    "Renumbered": "renumbered",
    "Ridge": "auto-ridge",
    "Scaling": "auto-scaling",
    "Scenarios": "auto-scenarios",
    "Trees": "trees",
    "UnitLength": "auto-unit-length",
    "Vote": "vote",
    "Weighted": "auto-weighted",
    "WeightedSum": "weighted-sum",
    "Whitened": "auto-whitened",
    "WideTube": "wide-tube",
    "_Function": "function-criterion",
    "_Standard": "criterion",
}
# Attributes that early models lack.
_DEFAULTS: dict[str, State] = {
    "BlindSurrogateDNN": {"needs_a_label_": False},
    "CFT": {"needs_a_label_": False},
    "CostPool": {"level": 1.0, "rank_weight": 0.0, "slope": 1.0},
    "FeatureEncoder": {"vocabularies": (), "wide": ()},
    "Scaling": {"precision": "float64"},
    "Scenarios": {"never_empty": False},
    "SurrogateDNN": {"needs_a_label_": False},
}
# The state of those whose attributes have changed.
_CHANGES: dict[str, Callable[[_Old], State]] = {
    "_Standard": lambda old: {"name": old["name"]},
    "ClassPool": lambda old: old.state("n_trees", "seed"),
    "CostPool": _auto_cost_pool,
    "Embedding": _embedding,
    "Forest": _auto_forest,
    "KernelRidge": _auto_member_with_rows,
    "Nearest": _auto_member_with_rows,
}
