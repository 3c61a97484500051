"""Tell the current version of a data set, method, cost or protocol from its earlier ones.

A data set is a file, a sheet of one, or an entry of the catalog. A method is its name and its
learner's. The version that ran last is current and keeps the name. The others get a tag after #,
which for data sets and methods is also in the columns ``data_tag`` and ``method_tag``.
"""

import json
import posixpath
import re
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from cscbench.experiment import SCORED
from cscbench.store.migrations import whole_paths

_PART = re.compile(r" --(?:sheet|imbalance) (.*?)(?= --|$)")  # each is a data set of its own
_SEARCH = ("search", "stand_in")  # the parts of a method's definition that say how it is searched


def tag_earlier_versions(cells: pd.DataFrame) -> None:
    """So an edited file, or a revised method, is never pooled with its earlier self."""
    # A Python function's id holds only for the data that it was probed on.
    probed_on = cells["dataset_id"].where(cells["cost_id"].str.contains(":"), "")
    task, cost, revision = cells["task"], cells["cost_id"], cells["protocol_revision"]
    _tag(cells, "cost", cost, _earlier(cost, cells["cost_run"], cells["cost"], probed_on, task))
    _tag(cells, "protocol", revision, _earlier(revision, revision, cells["protocol"], task))
    _tag_data(cells)
    _tag_methods(cells)


def _earlier(version: pd.Series, run: pd.Series, *scope: pd.Series) -> pd.Series:
    """Which cells are not of the version that ran last within their scope."""
    if version.nunique() == 1:
        return pd.Series(False, index=version.index)
    last_run = run.groupby(version).transform("max")
    recency = last_run.astype(str).str.zfill(12) + version.astype(str)
    rank = pd.Series(pd.factorize(recency, sort=True)[0], index=version.index)
    return rank != rank.groupby(list(scope)).transform("max")


def _tag(cells: pd.DataFrame, name: str, version: pd.Series, earlier: pd.Series) -> pd.Series:
    tags = ("#" + version.astype(str).str[:6]).where(earlier, "")
    cells[name] += tags
    return tags


def _tag_methods(cells: pd.DataFrame) -> None:
    """New code outdates every variant of a method, and every method that uses a learner."""
    methods = cells.drop_duplicates("variant_id").set_index("variant_id", drop=False)
    run = methods["variant_run"]
    names = methods["algo"], methods["learner"], methods["variant"]
    definitions = methods["definition"].map(json.loads)
    # A file of decisions is for one data set, so next month's is no new version of it.
    task = methods["task"] + definitions.map(lambda definition: definition.get("data", ""))
    searches = definitions.map(lambda definition: str([key in definition for key in _SEARCH]))
    earlier = _earlier(methods["variant_id"], run, *names, task, searches)
    earlier |= _earlier(definitions.map(_apart_from_search), run, *names, task)
    for part, *scope in (("algo", methods["algo"], task), ("learner", methods["learner"])):
        revision = definitions.map(lambda definition, p=part: str(definition[p]))
        earlier |= _earlier(revision, run, *scope)
    # By run, as one more parameter, so that an earlier method still finds its earlier twin.
    tags = ("#" + run.astype(str)).where(earlier, "")
    tagged = (methods["variant"] + "; " + tags).str.removeprefix("; ")
    cells["method_tag"] = cells["variant_id"].map(tags)
    cells["variant"] = cells["variant_id"].map(methods["variant"].mask(earlier, tagged))
    if methods.duplicated(["algo", "learner", "variant"]).any():
        _name_searches(cells, definitions)


def _apart_from_search(definition: dict[str, Any]) -> str:
    left_out = (*_SEARCH, "settings", "cost_blind")  # the last two are kept only for curves
    return str({key: value for key, value in definition.items() if key not in left_out})


def _name_searches(cells: pd.DataFrame, definitions: pd.Series) -> None:
    """One method may be searched in several ways. They need names only where they meet."""
    stand_ins = (one["stand_in"]["learner"][0] for one in definitions if "stand_in" in one)
    for key, is_named, name in (
        ("search", False, "full search"),
        ("stand_in", True, f"or {next(stand_ins, '')}"),
    ):
        has_it = cells["variant_id"].map(definitions.map(lambda one, key=key: key in one))
        method = [cells[column] for column in ("algo", "learner", "variant", "protocol")]
        meet = (
            has_it.groupby([*method, cells["dataset_id"], cells["cost"]]).transform("nunique") > 1
        )
        needs_name = meet.groupby(method).transform("any") & (has_it == is_named)
        named = (name + "; " + cells["variant"]).str.removesuffix("; ")
        cells["variant"] = cells["variant"].mask(needs_name, named)


def _tag_data(cells: pd.DataFrame) -> None:
    """An edit outdates a data set. So do other reading options, but only in the same table."""
    version, sets = cells["dataset_id"], cells.drop_duplicates("dataset_id")
    files = dict(zip(sets["dataset_id"], _files(sets), strict=True))
    file = version.map(files)
    options = version.map({one.dataset_id: _reading(one) for one in sets.itertuples()})
    # `score` reads a file for each table's models, so its versions meet only within a table.
    is_scored = cells["protocol"].str.startswith(SCORED)
    edited = _earlier(version, cells["dataset_run"], file, options, is_scored) & ~is_scored
    table = cells["cost"], cells["protocol"]
    run = cells["cost_run"].mask(edited, 0)
    reread = _earlier(version + cells["cost"], run, file, *table)
    cells["dataset"] = version.map(_names(sets, files))
    cells["data_tag"] = _tag(cells, "dataset", version, edited | reread)


def _reading(one: Any) -> str:
    """The options, and the columns that a cost's formulas asked for."""
    columns = sorted(column["name"] for column in json.loads(one.cost_inputs))
    return f"{one.source.partition(' --')[2]} {columns}"


def _files(sets: pd.DataFrame) -> list[str]:
    """Each one's path, with its sheet after a line end."""
    paths = whole_paths([_path(one) for one in sets.itertuples()], sets["dataset"])
    pairs = zip(paths, sets["source"], strict=True)
    return [f"{path}\n{' '.join(_PART.findall(source))}" for path, source in pairs]


def _path(one: Any) -> str:
    typed = one.source.partition(" --")[0]
    if one.origin:
        return one.origin
    if typed.lower() == one.dataset:  # the catalog's
        return one.dataset
    return posixpath.normpath(typed.replace("\\", "/"))


def _names(sets: pd.DataFrame, files: dict[str, str]) -> dict[str, str]:
    """Different files of one name get as much of their paths as tells them apart."""
    names: dict[str, str] = {}
    for name, versions in sets.groupby("dataset")["dataset_id"]:
        namesakes = {files[version] for version in versions}
        shown, step = dict.fromkeys(namesakes, name), 0
        while len(set(shown.values())) < len(shown):
            shown, step = {file: _longer(name, file, step) for file in namesakes}, step + 1
        names |= {version: shown[files[version]] for version in versions}
    return names


def _longer(name: str, file: str, step: int) -> str:
    """Odd steps add the suffix, and each even step adds a folder."""
    path, _, sheet = file.rpartition("\n")
    *folders, whole_name = PurePosixPath(path).parts
    kept = folders[len(folders) - min(step // 2, len(folders)) :]
    longer = PurePosixPath(*kept, whole_name if step % 2 else name)
    return f"{longer} ({sheet})" if sheet else str(longer)
