"""Bring what earlier releases saved up to date. No other module knows their names or attributes.

Format 1 was one skops document, which named each class by its module. It is read here from its JSON
and arrays, into version 1 of each tag. ``UPGRADES`` leads on from there.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from cscbench.arrays import Array, Floats
from cscbench.data.profiles import Profile, rounded_range
from cscbench.errors import InputError
from cscbench.learners.boosting import BoostingClassifier, BoostingRegressor, boosted_trees
from cscbench.learners.linear import LeastSquares
from cscbench.learners.trees import Trees, stump, tree_of
from cscbench.methods.entry import MethodKind
from cscbench.methods.registry import ENTRIES
from cscbench.model import foreign, tags
from cscbench.model.archive import Damaged
from cscbench.model.foreign import Node, Source
from cscbench.model.model import Model
from cscbench.model.tags import State


def _bagged_learners(state: State) -> State:
    """Each fold's scores to start from, and its trees, become one fitted learner."""
    models, width = [], len(state["models"][0][0])
    for start, trees in state["models"]:
        learner = BoostingClassifier() if state["exclusive"] else BoostingRegressor()
        learner.trees_ = _with_start(trees, start)
        if state["exclusive"]:
            learner.classes_ = np.arange(width)
        models.append([learner])
    return state | {"models": models, "width": width}


def _with_start(trees: Trees, start: Floats) -> Trees:
    added = Trees([stump(start)], trees.width, precision=trees.thresholds.dtype.type)
    added.roots += len(trees.columns)
    by_node = "columns", "thresholds", "gap_goes_left", "steps", "counts"
    for name in ("roots", *by_node, "outputs", "amounts"):
        setattr(added, name, np.concatenate([getattr(trees, name), getattr(added, name)]))
    return _checked(added)


def _ridge_learner(state: State) -> State:
    learner, slopes = LeastSquares(), state["slopes"]
    learner.coef_, learner.intercept_ = slopes.T, state["intercepts"]
    learner.n_features_in_, width = slopes.shape
    return {"seed": 0, "exclusive": False, "width": width, "models": [learner]}


# For a tag and a version, the step from its state to that of the next version.
UPGRADES: dict[tuple[str, int], Callable[[State], State]] = {
    ("auto-boosting", 1): _bagged_learners,
    ("auto-cost-pool", 1): lambda state: state | {"pairs": None, "pair_weight": 0.0},
    ("auto-ridge", 1): _ridge_learner,
    ("encoder", 1): lambda state: state | {"native": False, "categories": []},
    ("trees", 1): lambda state: state | {"left_levels": np.zeros((0, 0), bool)},
    ("least-squares", 1): lambda state: state | {"standardise": False},
    ("logistic", 1): lambda state: state | {"standardise": False, "solver": "lbfgs"},
}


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
    card = dict(manifest["card"])
    decider, class_weights = card.pop("decider", None), card.pop("class_weights")
    card["method_kind"], card["decision"] = _method_kind(card, decider), None
    if card["task"] == "multiclass":
        card["decision"] = _decision(card, decider, class_weights)
    return {"inputs": []} | manifest | {"card": card}


def _method_kind(card: dict[str, Any], decider: dict[str, Any] | None) -> MethodKind:
    for entry in ENTRIES:
        if (entry.name, entry.task) == (card["algo"], card["task"]):
            return entry.kind
    if decider and decider["basis"] == "classes":
        return "cost-blind"
    return "cautious" if card["cautious"] else "cost-sensitive"


def _decision(card: dict[str, Any], decider: dict[str, Any] | None, class_weights: Any) -> State:
    """Format 1 had the limits by position, and at first had none."""
    if decider is None:
        return {"limits": {}, "class_weights": class_weights or ()}
    rule, classes, actions = decider["rule"], card["classes"], card["cost_definition"]["actions"]
    limits = {
        "capacity": {a: s for a, s in zip(actions, rule["capacity"], strict=False) if s < 1},
        "max_miss": {} if rule["guarded"] is None else {classes[rule["guarded"]]: rule["max_miss"]},
        "class_shares": dict(zip(classes, rule["shares"], strict=False)),
        "estimates_shares": rule["estimates_shares"],
    }
    was_weighted = class_weights and decider["basis"] != "probabilities"
    return {name: rule[name] for name in ("training_shares", "threshold", "prices")} | {
        "limits": limits,
        "training_rows": card["rows"],
        "mean_costs": decider["class_costs"],
        "class_weights": class_weights if was_weighted else (),
    }


def with_profiles(model: Model) -> Model:
    """Format 1 kept no profiles, but its encoder knows the ranges. How many gaps and rare levels
    there were is unknown, so each is taken to have been common."""
    _, lows, highs = model.encoder.ranges()
    profiles = {}
    for column, low, high in zip(model.schema.columns, lows.tolist(), highs.tolist(), strict=True):
        if len(column.levels) > 1:
            profiles[column.name] = Profile(0.8, 0.0 if len(column.levels) <= 100 else 0.8)
        elif not column.levels and low < high and not model.encoder._sparse:
            profiles[column.name] = Profile(0.8, range=rounded_range(low, high))
    return replace(model, schema=replace(model.schema, profiles=profiles))


def parts_of_format_1(source: Source, manifest: dict[str, Any]) -> dict[str, Any]:
    """The fields of a ``Model``, its probes and their answers. ``manifest`` is the old one."""
    document = json.loads(source.members[foreign.SCHEMA])
    parts = _Format1(source, document, manifest["card"]["learner"]).value(document)
    parts["lowest_cost"] = parts.pop("floor")
    return parts


class _Format1(foreign.Reader):
    def __init__(self, source: Source, document: Node, learner: str) -> None:
        super().__init__(source, document)
        self._learner = learner

    def is_ours(self, node: Node) -> bool:
        return self.is_inner_part(node) or self._is_named_learner(node)

    def is_inner_part(self, node: Node) -> bool:
        return node["__module__"].startswith("cscbench.") and node["__class__"] in _TAGS

    def _is_named_learner(self, node: Node) -> bool:
        """Some were scikit-learn's own classes. Those that a user chose stay so."""
        family, _ = _BORROWED.get(node["__class__"], (None, None))
        if not node["__module__"].startswith("sklearn.") or family != self._learner:
            return False
        return family != "gbdt" or not _Old(self, node).has("is_categorical_")

    def part(self, node: Node) -> Any:
        name, old = node["__class__"], _Old(self, node)
        if not self.is_inner_part(node):
            return upgraded(_BORROWED[name][1], 1, _borrowed(old))
        state = _CHANGES[name](old) if name in _CHANGES else old.state()
        return upgraded(_TAGS[name], 1, _DEFAULTS.get(name, {}) | state)


@dataclass
class _Old:
    """An object in the file. Only the attributes that are asked for are built."""

    reader: _Format1
    node: Node

    def __contains__(self, name: str) -> bool:
        return name in foreign.attributes(self.node)

    def has(self, name: str) -> bool:
        """Whether it is there, and not None."""
        return name in self and self.inner(name).node.get("content") != "null"

    def __getitem__(self, name: str) -> Any:
        return self.reader.value(self.inner(name).node)

    def inner(self, name: str) -> "_Old":
        return _Old(self.reader, foreign.attributes(self.node)[name])

    def items(self) -> list["_Old"]:
        """Of a list."""
        return [_Old(self.reader, one) for one in self.node["content"]]

    def some(self, *names: str) -> State:
        """Those of these attributes that it has."""
        return {name: self[name] for name in names if name in self}

    def state(self, *without: str) -> State:
        return {name: self[name] for name in foreign.attributes(self.node) if name not in without}


def _borrowed(old: _Old) -> State:
    """The settings and any numbers of a scikit-learn estimator that was a named learner."""
    names = [name for name in foreign.attributes(old.node) if name == name.strip("_")]
    settings = {
        n: old[n] for n in names if n not in ("estimator", "estimator_params") and old.has(n)
    }
    state = {"settings": settings} | old.some("n_features_in_", "classes_", "coef_", "intercept_")
    if "tree_" in old or "estimators_" in old:
        state["trees_"] = _trees([old] if "tree_" in old else old.inner("estimators_").items())
    if "_predictors" in old:
        rounds = old.inner("_predictors").items()
        nodes = [[tree["nodes"] for tree in trees.items()] for trees in rounds]
        state["trees_"] = _checked(boosted_trees(old["_baseline_prediction"].ravel(), nodes))
    if "theta_" in old:
        state |= {
            "priors_": old["class_prior_"],
            "means_": old["theta_"],
            "variances_": old["var_"],
        }
    if "_label_binarizer" in old:
        state["classes_"] = old.inner("_label_binarizer")["classes_"]
    return state


def _trees(grown: list[_Old]) -> Trees:
    shapes = [_shape(one["nodes"], one["values"]) for one in (t.inner("tree_") for t in grown)]
    return _checked(Trees([*map(tree_of, shapes)], shapes[0].value[0].size))


def _shape(nodes: Array, values: Floats) -> SimpleNamespace:
    """With the names of scikit-learn's ``tree_``."""
    children = {f"children_{side}": nodes[f"{side}_child"] for side in ("left", "right")}
    others = {name: nodes[name] for name in ("feature", "threshold", "missing_go_to_left")}
    return SimpleNamespace(**children, **others, value=values)


def _checked(trees: Trees) -> Trees:
    return tags.build("trees", vars(trees))


def _linear(old: _Old) -> State:
    if "model_" not in old:
        return old.state()
    return old.state("model_") | old.inner("model_").some("n_features_in_", "coef_", "intercept_")


def _libsvm(old: _Old) -> State:
    if "machine_" not in old:
        return old.state()
    machine, state = old.inner("machine_"), old.state("machine_", "rows_")
    state |= {"vectors_": old["rows_"][machine["support_"]], "coef_": machine["dual_coef_"]}
    state |= machine.some("intercept_", "classes_")
    return state | {"n_support_": machine["_n_support"]} if "classes_" in machine else state


def _calibrated(old: _Old) -> State:
    if "calibrated_" not in old:
        return old.state()
    [only] = old.inner("calibrated_").inner("calibrated_classifiers_").items()
    sigmoids = only.inner("calibrators").items()
    slopes, offsets = (np.array([one[name] for one in sigmoids]) for name in ("a_", "b_"))
    return old.state("calibrated_") | {
        "model_": only["estimator"],
        "slopes_": slopes,
        "offsets_": offsets,
    }


def _flat_trees(old: _Old) -> State:
    columns = old["columns"].astype(np.uint32)
    return old.state() | {"columns": columns, "gap_goes_left": np.ones(len(columns), bool)}


def _auto_forest(old: _Old) -> State:
    """Some models of format 1 hold a list of scikit-learn's trees."""
    if old.inner("trees").node["__class__"] != "list":
        return old.state()
    grown, added = old.inner("trees").items(), {"leaf": 1, "rows_per_tree": None}
    kept = old.state("trees", "n_rounds", "sparse")
    return added | kept | {"trees": _trees(grown), "count": len(grown)}


def _auto_member_with_rows(old: _Old) -> State:
    """Some models of format 1 hold the rows only as the view places them."""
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
    "CostTable": "costs",
    "Discriminant": "auto-discriminant",
    "Embedding": "embedding",
    "Expansions": "expansions",
    "FeatureEncoder": "encoder",
    "Fixed": "fixed",
    "Floor": "lowest-cost",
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
# scikit-learn's classes that were named learners: the name, and the tag.
_BORROWED = {
    "DecisionTreeClassifier": ("cart", "tree-classifier"),
    "DecisionTreeRegressor": ("cart", "tree-regressor"),
    "GaussianNB": ("naive-bayes", "naive-bayes"),
    "HistGradientBoostingClassifier": ("gbdt", "boosting-classifier"),
    "HistGradientBoostingRegressor": ("gbdt", "boosting-regressor"),
    "RandomForestClassifier": ("forest", "forest-classifier"),
    "RandomForestRegressor": ("forest", "forest-regressor"),
    "Ridge": ("ridge", "ridge-regressor"),
    "RidgeClassifier": ("ridge", "ridge-classifier"),
}
# Attributes that early models lack.
_DEFAULTS: dict[str, State] = {
    "BlindSurrogateDNN": {"needs_a_label_": False},
    "CFT": {"needs_a_label_": False},
    "CostPool": {"level": 1.0, "rank_weight": 0.0, "slope": 1.0},
    "CostTable": {"formulas": None, "unit": "", "experts": {}, "expert_weights": {}}
    | {"cheapest_actions": (), "test_weights": ()},
    "FeatureEncoder": {"vocabularies": (), "wide": (), "knows_scripts": False},
    "Scaling": {"precision": "float64"},
    "Scenarios": {"never_empty": False},
    "SurrogateDNN": {"needs_a_label_": False},
}
# The state of those whose attributes have changed.
_CHANGES: dict[str, Callable[[_Old], State]] = {
    "_Standard": lambda old: {"name": old["name"]},
    "Calibrated": _calibrated,
    "ClassPool": lambda old: old.state("n_trees", "seed"),
    "CostPool": _auto_cost_pool,
    "Embedding": _embedding,
    "Forest": _auto_forest,
    "ForestClassifier": _borrowed,
    "ForestRegressor": _borrowed,
    "KernelRidge": _auto_member_with_rows,
    "LeastSquares": _linear,
    "LibSVC": _libsvm,
    "LibSVR": _libsvm,
    "Logistic": _linear,
    "Nearest": _auto_member_with_rows,
    "Trees": _flat_trees,
}
