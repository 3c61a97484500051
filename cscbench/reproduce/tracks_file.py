"""Read an experiment file's tracks. docs/how-to/reproduce.md has the format."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cscbench.costs.loading import load_cost
from cscbench.data import catalog
from cscbench.data.yaml_document import Node
from cscbench.errors import unknown_name
from cscbench.reproduce.boards import CONSTANT, entry_name
from cscbench.reproduce.claims_file import required
from cscbench.reproduce.study import Run, SetNotes, Track

TRACK_KEYS = ["title", "runs", "quick", "metric", "sets", "parts", "caveat", "notes"]
_METRICS = ["cost", "savings", "gap"]


def read_track(name: str, node: Node, runs: Sequence[Run], quick_runs: Sequence[Run]) -> Track:
    if not re.fullmatch(r"[\w-]+", name):  # it names a file
        raise node.error(f"a track's name has only letters, digits and hyphens. Rename {name!r}.")
    keys = node.mapping(TRACK_KEYS)
    for own in (runs, quick_runs):
        _check_contests(own, node)
    known = [run.dataset for run in (*runs, *quick_runs)]
    sets = keys["sets"].mapping(known) if "sets" in keys else {}
    parts = keys["parts"].mapping() if "parts" in keys else {}
    return Track(
        name=name,
        title=required(node, "title").text(),
        metric=keys["metric"].choice("metric", _METRICS) if "metric" in keys else "cost",
        sets={dataset: _set_notes(one) for dataset, one in sets.items()},
        parts={title: _part(one, known) for title, one in parts.items()},
        caveat=keys["caveat"].text() if "caveat" in keys else "",
        notes=keys["notes"].names() if "notes" in keys else (),
    )


def _check_contests(runs: Sequence[Run], node: Node) -> None:
    """All the entries on a data set must meet the same splits and costs."""
    for dataset in dict.fromkeys(run.dataset for run in runs):
        own = [run for run in runs if run.dataset == dataset]
        costs = [load_cost(cost) for run in own for cost in run.experiment.cost]
        if any(cost.task != "multiclass" for cost in costs):
            raise node.error(f"a track ranks by the gap, which {dataset} lacks: it is multilabel.")
        if len({cost.name for cost in costs}) > 1:
            raise node.error(f"{dataset} has several costs in this track. Give each its own track.")
        if len({(run.splitting, run.repeats, _rows_of(run)) for run in own}) > 1:
            raise node.error(f"this track reads or splits {dataset} in several ways. Keep one.")
        if all(entry_name(one) != CONSTANT for run in own for _, one in run.contenders):
            raise node.error(f"a track needs {CONSTANT} on {dataset}. Add it to 'algo:'.")


def _rows_of(run: Run) -> str:
    return repr((run.experiment.data, run.experiment.test_data, run.experiment.reading))


def _set_notes(node: Node) -> SetNotes:
    keys = node.mapping(["unit", "times", "record", "unconfirmed", "unranked"])
    for key, needed in (("unit", "times"), ("times", "unit"), ("unconfirmed", "record")):
        if key in keys:
            required(node, needed)
    notes = SetNotes(times=keys.pop("times").number() if "times" in keys else 1.0)
    return replace(notes, **{key: one.text() for key, one in keys.items()})  # type: ignore[arg-type]


def _part(node: Node, known: list[str]) -> tuple[str, ...]:
    names = tuple(catalog.expand(node.names()))
    if not names:
        raise node.error("this part has no data set. Name some.")
    for name in names:
        if name not in known:
            raise unknown_name("data set", name, known, node.where)
    return names
