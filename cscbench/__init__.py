"""Cost-sensitive classification: methods, benchmarks and tables.

Names load on first use, so that importing the package and ``cscbench --help`` stay quick.
"""

from importlib import import_module
from typing import Any

from cscbench.methods.registry import ENTRIES

__version__ = "0.3.0"

_CREDAL_SETS = ["CredalSet", "ProbabilityIntervals", "PBox", "LinearVacuous", "LinearConstraints"]
_CREDAL_SETS += ["ConvexHull", "DensityRatio", "ProbabilityTree"]
_DECISION_RULES = ["maximality", "e_admissibility", "interval_dominance", "minimax"]
_DECISION_RULES += ["sign_preference"]
_MODULES = {
    **dict.fromkeys(["run", "compare", "rank", "cheapest", "export"], "cscbench.api.results"),
    "segments": "cscbench.api.results",
    "render": "cscbench.report.formats",
    "init_cost": "cscbench.api.costs",
    "sensitivity": "cscbench.api.costs",
    "render_sensitivity": "cscbench.report.sensitivity",
    **dict.fromkeys(["fit", "predict", "save_model", "load_model"], "cscbench.api.models"),
    **dict.fromkeys(
        ["report_page", "plot", "plot_regions", "curve", "cite"], "cscbench.api.publishing"
    ),
    "inspect_model": "cscbench.api.models",
    "score": "cscbench.api.scoring",
    "checks": "cscbench.api.checks",
    "decide": "cscbench.api.deciding",
    "Model": "cscbench.model.model",
    "InputError": "cscbench.errors",
    "Unsuitable": "cscbench.errors",
    "KernelSVC": "cscbench.learners.svm",
    "KernelSVR": "cscbench.learners.svm",
    "OneSidedSVR": "cscbench.learners.svm",
    "Neighbours": "cscbench.learners.neighbours",
    "Soft": "cscbench.methods.multiclass.soft",
    **dict.fromkeys(["Criterion", "PricedHamming", "as_criterion"], "cscbench.costs.criteria"),
    "import_predictions": "cscbench.api.importing",
    "cost_scorer": "cscbench.costs.scoring",
    "mean_cost": "cscbench.costs.scoring",
    **dict.fromkeys(_CREDAL_SETS, "cscbench.methods.credal.sets"),
    **dict.fromkeys(_DECISION_RULES, "cscbench.methods.credal.rules"),
    "MarginalBounds": "cscbench.methods.credal.marginals",
    **{entry.class_name: entry.path.partition(":")[0] for entry in ENTRIES},
}

_UNAVAILABLE = {entry.class_name: entry.unavailable for entry in ENTRIES if entry.unavailable}

__all__ = sorted(_MODULES.keys() - _UNAVAILABLE.keys())


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("cscbench.testing")
    if name not in _MODULES:
        raise AttributeError(f"module 'cscbench' has no attribute {name!r}")
    if name in _UNAVAILABLE:
        raise ImportError(f"cscbench.{name} is unavailable: {_UNAVAILABLE[name]}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted([*__all__, "__version__"])
