"""An ASlib scenario (Bischl and others 2016): a folder of features and runs, by instance."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.data import limits
from cscbench.data.arff.reader import read_arff
from cscbench.data.dates import java_century_start
from cscbench.data.table import Column, Table, counted, first_repeat
from cscbench.data.text import decode, read_bytes, without_compression
from cscbench.data.yaml_document import read_yaml
from cscbench.errors import InputError

DESCRIPTION, INSTANCE = "description.txt", "instance_id"
PENALTY = 10  # times the cutoff, for a run that does not finish: PAR10


def is_scenario(path: Path) -> bool:
    try:
        return any(without_compression(file).name == DESCRIPTION for file in path.iterdir())
    except (OSError, ValueError):  # it is no folder, or no name that one could have
        return False


def read_scenario(name: str, paths: Iterable[Path]) -> Table:
    """A row for each instance, with a cost column for each algorithm."""
    files = {without_compression(path).name: path for path in paths}
    for needed in (DESCRIPTION, "feature_values.arff", "algorithm_runs.arff"):
        if needed not in files:
            raise InputError(f"{name}: an ASlib scenario needs the file {needed}. Add it.")
    notes: list[str] = []
    features = _by_instance(files["feature_values.arff"]).drop(columns="repetition")
    features = features.groupby(level=0, sort=False).mean()
    bare, cutoff = _costs(files, features.index, notes)
    costs = bare
    if cutoff and "feature_costs.arff" in files:
        steps = _by_instance(files["feature_costs.arff"]).drop(columns="repetition")
        spent = steps.sum(axis=1).groupby(level=0).median().reindex(features.index, fill_value=0)
        costs = bare.add(spent, axis=0)
        costs = costs.mask(costs > cutoff, PENALTY * cutoff)
        notes.append("All methods but constant also pay for the time to compute the features.")
    folds = None
    if "cv.arff" in files:
        given = _by_instance(files["cv.arff"])
        first = given.loc[given["repetition"] == given["repetition"].min(), "fold"]
        folds = _complete(first.groupby(level=0).first(), features.index, files["cv.arff"], "fold")
    if (repeat := first_repeat([*features, *costs])) is not None:
        raise InputError(f"{name}: {repeat!r} is both a feature and an algorithm. Rename one.")
    rows = np.arange(len(features))
    return Table(
        name,
        [Column(INSTANCE, "text", tuple(features.index))]
        + [Column(column, "numeric") for column in (*features, *costs)],
        np.column_stack([rows, features, costs]).astype(float),
        rows,
        notes,
        row_word="row",
        left_out=(INSTANCE,),
        cost_columns=tuple(costs),
        featureless_costs=None if costs is bare else bare.to_numpy(),
        folds=None if folds is None else folds.to_numpy(int),
    )


def _costs(files: dict[str, Path], instances: Any, notes: list[str]) -> tuple[Any, float | None]:
    """By the first measure: the median of each pair's runs, and any cutoff time."""
    description, path = read_yaml(files[DESCRIPTION]), files["algorithm_runs.arff"]
    keys = description.mapping()

    def first(key: str) -> Any:
        if key not in keys:
            raise description.error(f"the key '{key}:' is missing. Add it.")
        return keys[key].one_or_more()[0]

    measure, is_maximised = first("performance_measures").text(), first("maximize").boolean()
    runs = _by_instance(path, "algorithm", "runstatus", measure)
    values, cutoff = runs[measure], None
    if first("performance_type").text() == "runtime" and not is_maximised:
        cutoff = first("algorithm_cutoff_time").number()
        values = values.where(runs["runstatus"] == "ok", PENALTY * cutoff)
        notes.append(
            f"Costs are seconds, and an unfinished run costs {PENALTY * cutoff:g} (PAR10)."
        )
    else:
        values = -values if is_maximised else values
        notes.append(f"The cost is {'minus ' * is_maximised}{measure}.")
        if (is_open := values.isna() & (runs["runstatus"] != "ok")).any():
            values = values.mask(is_open, values.max())
            notes.append(
                f"{counted(is_open.sum(), 'failed run')} with no value: taken as the worst."
            )
    medians = values.groupby([runs.index, runs["algorithm"].to_numpy()]).median().unstack()
    if extra := len(medians.index.difference(instances)):
        notes.append(f"Left out {counted(extra, 'instance')} with runs but no row of features.")
    for algorithm in medians:
        _complete(medians[algorithm], instances, path, f"{measure} for {algorithm!r}")
    return medians.reindex(instances), cutoff


def _complete(values: Any, instances: Any, path: Path, what: str) -> Any:
    if (values := values.reindex(instances)).isna().any():
        raise InputError(f"{path}: the instance {values.isna().idxmax()!r} has no {what}. Add it.")
    return values


def _by_instance(path: Path, *needed: str) -> Any:
    import pandas as pd

    text = decode(read_bytes(path, limits.DATA_BYTES), path, [])
    table, _ = read_arff(text, str(path), java_century_start())
    columns: dict[str, Any] = {name: table.fields(p) for name, p in table.positions.items()}
    for name in (INSTANCE, "repetition", *needed):
        position = table.position(name, "ASlib's format")
        if name in (INSTANCE, "algorithm", "runstatus"):
            levels, codes = table.as_levels(position)
            places = np.nan_to_num(codes, nan=-1).astype(int)
            columns[name] = np.array([*levels, ""], dtype=object)[places]
    return pd.DataFrame(columns).set_index(INSTANCE)
