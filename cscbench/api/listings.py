"""What ``cscbench list`` shows. Each function imports only what it lists."""

from collections.abc import Callable
from typing import Any, NamedTuple

Listing = list[dict[str, Any]]


def algos() -> Listing:
    from cscbench.methods.registry import ENTRIES

    built_in = [
        {
            "name": entry.name,
            "class": entry.class_name,
            "task": entry.task,
            "learner": entry.learner,
            "twin": entry.twin,
            "costs": entry.costs,
            "cost_blind": entry.cost_blind,
            "grid": dict(entry.grid),
            "description": _described(entry),
            "paper": entry.paper,
            "cautious": entry.cautious,
            "available": not entry.unavailable,
        }
        for entry in ENTRIES
    ]
    return built_in + _plugins("methods", built_in)


def learners() -> Listing:
    from cscbench.learners.families import FAMILIES

    built_in = [
        {
            "name": family.name,
            "description": _described(family),
            "tunes": list(family.grid),
            "grid": dict(family.grid),
        }
        for family in FAMILIES.values()
    ]
    return built_in + _plugins("learners", built_in)


def _described(one: Any) -> str:
    if one.unavailable:
        return f"{one.description} (unavailable: {one.unavailable})"
    return str(one.description)


def _plugins(group: Any, built_in: Listing) -> Listing:
    """Those that installed packages register. Listing imports none, so little is known of them."""
    from cscbench.experiment.plugins.code import registered

    taken, unknown = {entry["name"] for entry in built_in}, dict.fromkeys(built_in[0])
    return [
        {**unknown, "name": name, "description": f"the plug-in {path}"}
        for name, path in registered(group).items()
        if name not in taken
    ]


def datasets() -> Listing:
    from cscbench.data import catalog

    fields = ("name", "task", "rows", "features", "classes", "ordered", "bundled", "synthetic")
    return [
        {
            **{name: getattr(entry, name) for name in (*fields, "description", "credit")},
            "suites": [name for name, sets in catalog.suites().items() if entry.name in sets],
        }
        for entry in catalog.entries().values()
    ]


def suites() -> Listing:
    from cscbench.data import catalog

    return [{"name": name, "datasets": sets} for name, sets in catalog.suites().items()]


def costs() -> Listing:
    from cscbench.costs.loading import load_cost, shipped_specs

    return [
        {
            "name": spec.name,
            "kind": spec.kind,
            "task": spec.task,
            "data": spec.default_data,
            "description": spec.description,
        }
        for spec in map(load_cost, shipped_specs())
    ]


def experiments() -> Listing:
    from cscbench.data.yaml_document import read_yaml
    from cscbench.reproduce.catalog import shipped_experiments

    listing = []
    for name, path in shipped_experiments().items():
        keys = read_yaml(path).mapping()
        texts = {key: keys[key].text() if key in keys else "" for key in ("description", "paper")}
        listing.append({"name": name, **texts, "file": str(path)})
    return listing


def metrics() -> Listing:
    from cscbench.analysis.metrics import METRICS, RECALL, Metric

    patterns = {
        f"{RECALL}CLASS": Metric("Recall of one class", True),
        "NAME:higher": Metric("One of a plug-in's extra_metrics", True),
        "NAME:lower": Metric("One of a plug-in's extra_metrics"),
    }
    return [
        {"name": name, "better": "higher" if is_higher else "lower", "description": title}
        for name, (title, is_higher, _) in (METRICS | patterns).items()
    ]


class Subject(NamedTuple):
    entries: Callable[[], Listing]
    shown: tuple[str, ...]  # the keys that fit in a terminal
    description: str = ""


SUBJECTS = {
    "algos": Subject(
        algos, ("name", "task", "learner", "twin", "description"), "The methods, for --algo"
    ),
    "learners": Subject(
        learners, ("name", "tunes", "description"), "The base learners, for --learner"
    ),
    "datasets": Subject(
        datasets,
        ("name", "task", "rows", "features", "classes", "bundled"),
        "The data sets of the catalog, for --data",
    ),
    "suites": Subject(suites, ("name", "datasets"), "Groups of data sets, for --data"),
    "costs": Subject(
        costs, ("name", "data", "description"), "The ready-made cost specs, for --cost"
    ),
    "metrics": Subject(metrics, ("name", "better", "description"), "The scores, for --metric"),
    "experiments": Subject(
        experiments, ("name", "description"), "The papers' experiments, for `cscbench reproduce`"
    ),
}
OVERVIEW = Subject(
    lambda: [
        {"name": name, "command": f"cscbench list {name}", "description": subject.description}
        for name, subject in SUBJECTS.items()
    ],
    ("command", "description"),
)
