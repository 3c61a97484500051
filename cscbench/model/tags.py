"""The table of what a model file may hold: each tag with its class, and the version of its state.

A part's state is its attributes. A class may move or get a new name, but a tag never changes. If
the attributes change, raise the version, and add a step to ``migrations.UPGRADES``.

A class whose arrays reach compiled code has ``check_arrays``, which raises ``ValueError``.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import Any

from cscbench.methods.registry import ENTRIES
from cscbench.model.archive import Damaged

State = dict[str, Any]


@dataclass(frozen=True)
class Part:
    path: str  # "module:Class", so that opening a model imports only what it holds
    version: int = 1
    unsaved: tuple[str, ...] = ()  # attributes that prediction does not need
    maker: str | None = None  # a function of the state's values, if the class does not serve


def _in(package: str, **paths: str) -> dict[str, Part]:
    return {tag.replace("_", "-"): Part(f"cscbench.{package}.{at}") for tag, at in paths.items()}


PARTS = {
    **{f"{entry.task}-{entry.name}": Part(entry.path) for entry in ENTRIES},
    **_in("data", encoder="encoding:FeatureEncoder"),
    **_in("experiment", adapter="plugins.adapter:Adapter"),
    **_in("model", lowest_cost="model:LowestCost"),
    **_in(
        "costs",
        costs="costs:Costs",
        criterion="criteria:_Standard",
        function_criterion="criteria:_Function",
        pooled_f1="criteria:PooledF1",
        priced_hamming="criteria:PricedHamming",
        weighted_sum="criteria:WeightedSum",
    ),
    **_in(
        "learners",
        average="single:Average",
        binary_classifiers="fitting:BinaryClassifiers",
        binned_bayes="binned_bayes:BinnedBayes",
        boosting_classifier="boosting:BoostingClassifier",
        boosting_regressor="boosting:BoostingRegressor",
        calibrated="calibration:Calibrated",
        catboost="catboost:CatBoost",
        expansions="nystroem:Expansions",
        fixed="single:Fixed",
        forest_classifier="forest:ForestClassifier",
        forest_regressor="forest:ForestRegressor",
        hyperplanes="linear:Hyperplanes",
        least_squares="linear:LeastSquares",
        libsvm_classifier="libsvm:LibSVC",
        libsvm_regressor="libsvm:LibSVR",
        logistic="linear:Logistic",
        machines="svm.model:Machines",
        naive_bayes="naive_bayes:NaiveBayes",
        neighbourhoods="neighbours:Neighbourhoods",
        neighbours="neighbours:Neighbours",
        nystroem_classifier="nystroem:NystroemClassifier",
        nystroem_regressor="nystroem:NystroemRegressor",
        regressors="fitting:Regressors",
        renumbered="single:Renumbered",
        svm_classifier="svm.classifier:KernelSVC",
        svm_one_sided="svm.regressors:OneSidedSVR",
        svm_regressor="svm.regressors:KernelSVR",
        ridge_classifier="linear:RidgeClassifier",
        ridge_regressor="linear:RidgeRegressor",
        tree_classifier="forest:TreeClassifier",
        tree_regressor="forest:TreeRegressor",
        trees="trees:Trees",
        vote="single:Vote",
        wide_tube="libsvm:WideTube",
    ),
    **_in(
        "methods",
        architecture="deep.networks:Architecture",
        binary_bounds="credal.widening:BinaryBounds",
        chain="multilabel.chain:Chain",
        embedding="multilabel.smacof:Embedding",
        general_link="multilabel.links:GeneralLink",
        knockout_node="multiclass.knockout:Node",
        label_network="credal.label_network:LabelNetwork",
        linear_link="multilabel.links:LinearLink",
        neighbour_bounds="credal.widening:NeighbourBounds",
        pair_node="multiclass.all_pair_filter_tree:PairNode",
    ),
    **_in(
        "methods.auto",
        auto_blend="blend:Blend",
        auto_boosting="boosting:Boosting",
        auto_class_pool="class_pool:ClassPool",
        auto_cost_pool="cost_pool:CostPool",
        auto_discriminant="class_shapes:Discriminant",
        auto_forest="forest:Forest",
        auto_kernel_ridge="kernel_ridge:KernelRidge",
        auto_keywords="linear:Keywords",
        auto_landmarks="landmarks:Landmarks",
        auto_nearest="class_shapes:Nearest",
        auto_pairs="pairs:Pairs",
        auto_ranks="views:Ranks",
        auto_ridge="linear:Linear",
        auto_scaling="views:Scaling",
        auto_scenarios="label_sets:Scenarios",
        auto_unit_length="views:UnitLength",
        auto_weighted="views:Weighted",
        auto_whitened="views:Whitened",
    ),
}
_EXCEPTIONS: dict[str, dict[str, Any]] = {
    "auto-boosting": {"version": 2},
    "auto-cost-pool": {"version": 2},
    "auto-ridge": {"version": 2},
    "auto-forest": {"unsaved": ("gains",)},
    "criterion": {
        "unsaved": ("formula", "is_score"),
        "maker": "cscbench.costs.criteria:as_criterion",
    },
    "encoder": {"version": 2, "unsaved": ("columns",)},  # the manifest has them
    "least-squares": {"version": 2},
    "logistic": {"version": 2},
    "multiclass-metacost": {"unsaved": ("relabelled_",)},
    "trees": {"version": 2},
}
PARTS |= {tag: replace(PARTS[tag], **changes) for tag, changes in _EXCEPTIONS.items()}
# The attribute that has training rows, if the part is fitted.
_ROWS = {
    "auto-kernel-ridge": "X",
    "auto-nearest": "X",
    "auto-pairs": "X",
    "auto-ranks": "sorted",
    "expansions": "landmarks",
    "libsvm-classifier": "vectors_",
    "libsvm-regressor": "vectors_",
    "machines": "vectors",
    "multilabel-belief-order": "X_",
    "neighbourhoods": "X",
    "neighbours": "X_",
}
TAGS = {part.path: tag for tag, part in PARTS.items()}


def tag_of(value: object) -> str | None:
    return TAGS.get(f"{type(value).__module__}:{type(value).__name__}")


def state_of(tag: str, value: Any) -> State:
    state = value._asdict() if hasattr(type(value), "_asdict") else vars(value)
    return {name: one for name, one in state.items() if is_saved(tag, name)}


def is_saved(tag: str, attribute: str) -> bool:
    is_derived = isinstance(getattr(class_of(tag), attribute, None), cached_property)
    return not is_derived and attribute not in PARTS[tag].unsaved


def holds_rows(tag: str, part: Any) -> bool:
    if tag == "naive-bayes" and hasattr(part, "variances_"):
        # The mean of a class that varies in no feature is its one row.
        return bool((part.variances_ == part.variances_.min()).all(axis=1).any())
    return tag in _ROWS and hasattr(part, _ROWS[tag])


@cache
def class_of(tag: str) -> Any:
    return resolve_name(PARTS[tag].path)


def build(tag: str, state: State) -> Any:
    """From a state of the tag's present version."""
    cls, state = class_of(tag), {name: one for name, one in state.items() if is_saved(tag, name)}
    if maker := PARTS[tag].maker:
        return resolve_name(maker)(*state.values())
    if issubclass(cls, tuple):
        return cls(**state)
    if hidden := [name for name in state if callable(getattr(cls, name, None))]:
        raise Damaged(f"a part replaces its method {hidden[0]!r}")
    vars(part := cls.__new__(cls)).update(state)
    if hasattr(cls, "check_arrays"):
        try:
            part.check_arrays()
        except (ValueError, TypeError, AttributeError, IndexError) as error:
            raise Damaged(error) from None
    return part
