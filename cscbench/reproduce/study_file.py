"""Read an experiment file's runs and prose. docs/how-to/reproduce.md has the format."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cscbench.costs.loading import load_cost
from cscbench.data import catalog
from cscbench.data.yaml_document import Node, read_yaml
from cscbench.errors import InputError, unknown_name
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.experiment_file import FORMAT_VERSION, options_in
from cscbench.experiment.lineup import check_names, check_parameters
from cscbench.reproduce.claims_file import read_claims, read_share, read_tables, required
from cscbench.reproduce.study import MethodKey, Run, Study
from cscbench.reproduce.tracks_file import TRACK_KEYS, read_track

DEFAULT_QUICK_TOLERANCE = 0.02

_KEYS = ["version", "description", "paper", "options", "runs", "quick", "quick-tolerance"]
_KEYS += ["tracks", "tables", "claims", "differences", "findings"]
_NOT_FOR_FILES = {
    "baselines": "List every method under 'algo:' instead.",
    "jobs": "Use --jobs instead.",
    "store": "Use --store instead.",
}


def read_study(path: Path) -> Study:
    root = read_yaml(path)
    keys = root.mapping(_KEYS)
    if "version" in keys and keys["version"].integer() != FORMAT_VERSION:
        raise keys["version"].error(f"this cscbench reads version {FORMAT_VERSION}. Upgrade it.")
    tracks = keys["tracks"].mapping() if "tracks" in keys else {}
    if not tracks:
        required(root, "options")
        required(root, "tables")
    shared = _options(keys["options"]) if "options" in keys else {}
    for node in tracks.values():
        node.mapping(TRACK_KEYS)
        required(node, "runs")
    places = {"": root, **tracks}
    has_runs = tracks or "runs" in keys
    runs = _runs(shared, _listed(places, "runs") if has_runs else [("", keys["options"])])
    quick_runs = _runs(shared, _listed(places, "quick"))
    tables = read_tables(keys["tables"], runs + quick_runs) if "tables" in keys else {}
    tolerance = keys.get("quick-tolerance")
    return Study(
        path=path,
        description=required(root, "description").text(),
        paper=keys["paper"].text() if "paper" in keys else "",
        runs=runs,
        quick_runs=quick_runs,
        quick_tolerance=float(read_share(tolerance)) if tolerance else DEFAULT_QUICK_TOLERANCE,
        tables=tuple(tables.values()),
        claims=read_claims(keys["claims"], tables, runs + quick_runs) if "claims" in keys else (),
        differences=keys["differences"].names() if "differences" in keys else (),
        findings=keys["findings"].names() if "findings" in keys else (),
        tracks=tuple(
            read_track(
                name, node, *([r for r in of if r.track == name] for of in (runs, quick_runs))
            )
            for name, node in tracks.items()
        ),
    )


def _listed(places: dict[str, Node], key: str) -> list[tuple[str, Node]]:
    """The items under this key, in the file and in each track, with the track's name."""
    lists = {track: node.mapping().get(key) for track, node in places.items()}
    return [(track, item) for track, node in lists.items() if node for item in node.items()]


def _options(node: Node) -> dict[str, Any]:
    options = options_in(node)
    for name, remedy in _NOT_FOR_FILES.items():
        if name in options:
            raise node.error(f"a reproduction does not take '{name}:'. {remedy}")
    return options


def _runs(shared: dict[str, Any], nodes: list[tuple[str, Node]]) -> tuple[Run, ...]:
    runs = []
    seen: set[tuple[str, MethodKey]] = set()
    for track, node in nodes:
        for run in _by_dataset({**shared, **_options(node)}, node):
            for method in run.methods:
                if (run.dataset, method) in seen:
                    raise node.error(
                        f"{method.algo}/{method.learner} runs twice on {run.dataset} under "
                        f"{method.cost}. Remove one, or give it a 'label:'."
                    )
                seen.add((run.dataset, method))
            runs.append(replace(run, track=track))
    return tuple(runs)


def _by_dataset(options: dict[str, Any], node: Node) -> Iterator[Run]:
    for name in ("algo", "cost"):
        if not options.get(name):
            raise node.error(f"this run has no '{name}:'. Add it here, or under 'options:'.")
    try:
        experiment = Experiment.from_options({**options, "baselines": False})
        check_names(experiment)
        check_parameters(experiment, [load_cost(cost).task for cost in experiment.cost])
        _ = experiment.protocol  # which checks itself
        for one in _with_data(experiment):
            for source in catalog.expand(map(str, one.data)):
                if source.lower() not in catalog.entries() and not Path(source).exists():
                    raise unknown_name("data set", source, [*catalog.entries(), *catalog.suites()])
                yield Run(replace(one, data=(source,)))
    except InputError as error:
        raise node.error(str(error)) from None


def _with_data(experiment: Experiment) -> Iterator[Experiment]:
    """As in a run, each cost brings its own data if none is named."""
    if experiment.data:
        yield experiment
        return
    for cost in experiment.cost:
        if not (data := load_cost(cost).default_data):
            raise InputError("this run has no 'data:'. Add it here, or under 'options:'.")
        yield replace(experiment, cost=(cost,), data=data)
