"""An ASlib scenario (Bischl and others 2016): a folder of features and runs, by instance."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cscbench.arrays import Floats, Ints
from cscbench.data import limits
from cscbench.data.arff.reader import read_arff
from cscbench.data.dates import java_century_start
from cscbench.data.table import Column, Table, counted, first_repeat, recode
from cscbench.data.text import decode, read_bytes, without_compression
from cscbench.data.yaml_document import Node, read_yaml
from cscbench.errors import InputError

DESCRIPTION, INSTANCE = "description.txt", "instance_id"
PENALTY = 10  # times the cutoff, for a run that does not finish: PAR10
_FORMAT = "ASlib's format"
_NOT_SET = ("?", "", "null", "~")


class _Cutoff(NamedTuple):
    seconds: float  # infinite if none was set
    penalty: float

    def par10(self, times: Any) -> Any:
        return times.mask(times > self.seconds, self.penalty)


def is_scenario(path: Path) -> bool:
    try:
        return any(without_compression(file).name == DESCRIPTION for file in path.iterdir())
    except (OSError, ValueError):  # it is no folder, or no name that one could have
        return False


def read_scenario(name: str, paths: Iterable[Path], as_published: bool = False) -> Table:
    """A row for each instance, with a cost column for each algorithm.

    The published results use, and pay for, every step of the features, and not the default ones.
    """
    files = {without_compression(path).name: path for path in paths}
    for needed in (DESCRIPTION, "feature_values.arff", "algorithm_runs.arff"):
        if needed not in files:
            raise InputError(f"{name}: an ASlib scenario needs the file {needed}. Add it.")
    description, notes = read_yaml(files[DESCRIPTION]), list[str]()
    unused_steps, unused_features = (set(), set()) if as_published else _unused(description)
    if unused_steps:
        notes.append(f"Left out {counted(len(unused_steps), 'feature step')} not in default_steps.")
    columns, features = _features(_read(files["feature_values.arff"]), unused_features)
    instances, path = features.index, files["algorithm_runs.arff"]

    what = _first(description, "performance_measures").text()
    runs, cutoff = _runs(_read(path), what, description, notes)
    if extra := len(runs.index.unique().difference(instances)):
        notes.append(f"Left out {counted(extra, 'instance')} with runs but no row of features.")
    costs = bare = _by_algorithm(runs, instances, what, path)
    if cutoff is not None and files.keys() & {"feature_costs.arff", "feature_runstatus.arff"}:
        spent, presolved = _feature_steps(files, instances, unused_steps, notes)
        if "feature_costs.arff" in files or presolved.any():
            totals = cutoff.par10(runs["cost"] + spent.reindex(runs.index).to_numpy())
            costs = _by_algorithm(runs.assign(cost=totals), instances, what, path)
            costs = costs.mul(1 - presolved, axis=0).add(presolved * cutoff.par10(spent), axis=0)
    if (repeat := first_repeat([*features, *costs])) is not None:
        raise InputError(f"{name}: {repeat!r} is both a feature and an algorithm. Rename one.")
    rows = np.arange(len(features))
    return Table(
        name,
        [Column(INSTANCE, "text", tuple(instances)), *columns]
        + [Column(algorithm, "numeric") for algorithm in costs],
        np.column_stack([rows, features, costs]).astype(float),
        rows,
        notes,
        row_word="row",
        left_out=(INSTANCE,),
        cost_columns=tuple(costs),
        featureless_costs=None if costs is bare else bare.to_numpy(),
        folds=_folds(files["cv.arff"], instances) if "cv.arff" in files else None,
    )


def _first(description: Node, key: str) -> Node:
    keys = description.mapping()
    if key not in keys:
        raise description.error(f"the key '{key}:' is missing. Add it.")
    if not keys[key].one_or_more():
        raise keys[key].error(f"'{key}:' is empty. Give it a value for each measure.")
    return keys[key].one_or_more()[0]


def _names(keys: dict[str, Node], key: str) -> list[str]:
    if key not in keys or keys[key].content in _NOT_SET:
        return []
    return [item.text() for item in keys[key].one_or_more()]


def _unused(description: Node) -> tuple[set[str], set[str]]:
    """The steps that the default ones do not need, and the features that only they provide."""
    keys = description.mapping()
    used = _names(keys, "default_steps")
    if not used or "feature_steps" not in keys:
        return set(), set()
    steps = {name: node.mapping() for name, node in keys["feature_steps"].mapping().items()}
    for name in used:  # the list grows
        if name not in steps:
            raise keys["feature_steps"].error(f"the step {name!r} is used, but not listed. Add it.")
        used += [one for one in _names(steps[name], "requires") if one not in used]
    unused = steps.keys() - used
    provided, others = (
        {feature for name in names for feature in _names(steps[name], "provides")}
        for names in (used, unused)
    )
    return unused, others - provided


def _features(table: Table, unused: Collection[str]) -> tuple[list[Column], Any]:
    """By instance: the mean of a number's repetitions, and the first of a category's."""
    columns, values = [], {}
    for declared in _own_columns(table, unused):
        has_numbers = declared.type == "text" and all(map(_is_number, declared.levels))
        column = Column(declared.name, "numeric") if has_numbers else declared
        fields = table.fields(table.positions[column.name])
        values[column.name] = fields if column.levels else _numbers(table, column.name)
        columns.append(column)
    by_instance = _frame(table, values).groupby(level=0, sort=False)
    features = by_instance.mean()
    if categories := [column.name for column in columns if column.levels]:
        features[categories] = by_instance[categories].first()
    return columns, features


def _runs(
    table: Table, measure: str, description: Node, notes: list[str]
) -> tuple[Any, _Cutoff | None]:
    """Each run's algorithm and cost, and the cutoff if the measure is a run time."""
    runs = _frame(table, {"algorithm": _text(table, "algorithm"), "cost": _numbers(table, measure)})
    limits.check(
        runs["algorithm"].nunique(), limits.CLASSES, "algorithms", table.path, "Use fewer."
    )
    values = runs["cost"]
    is_ok = np.array([status.casefold() == "ok" for status in _text(table, "runstatus")])
    is_maximised = _first(description, "maximize").boolean()
    kind = _first(description, "performance_type").choice("type", ("runtime", "solution_quality"))
    if kind != "runtime" or is_maximised:
        values = -values if is_maximised else values
        notes.append(f"The cost is minus {measure}." if is_maximised else f"The cost is {measure}.")
        if (is_open := values.isna() & ~is_ok).any():
            values = values.mask(is_open, values.max())
            notes.append(
                f"{counted(is_open.sum(), 'failed run')} with no value: taken as the worst."
            )
        return runs.assign(cost=values), None

    if not is_ok.any():
        raise InputError(f"{table.path}: no run has the runstatus 'ok'. Mark those that finished.")
    _check_not_negative(table, measure, values.where(is_ok).to_numpy())
    node = _first(description, "algorithm_cutoff_time")
    if node.text() == "?":
        cutoff = _Cutoff(np.inf, PENALTY * values.max())
        basis = "ten times the longest run, as there is no cutoff"
    elif node.number() > 0:
        cutoff, basis = _Cutoff(node.number(), PENALTY * node.number()), "PAR10"
    else:
        raise node.error("the cutoff must be above 0. Write '?' if there was none.")
    notes.append(f"Costs are seconds, and an unfinished run costs {cutoff.penalty:g} ({basis}).")
    return runs.assign(cost=cutoff.par10(values).where(is_ok, cutoff.penalty)), cutoff


def _by_algorithm(runs: Any, instances: Any, measure: str, path: Path) -> Any:
    """The mean of each pair's runs. A median would hide a rare time-out."""
    import pandas as pd

    return pd.DataFrame(
        {
            name: _complete(own.groupby(level=0).mean(), instances, path, f"{measure} for {name!r}")
            for name, own in runs.groupby("algorithm")["cost"]
        }
    )


def _feature_steps(
    files: dict[str, Path], instances: Any, unused: Collection[str], notes: list[str]
) -> tuple[Any, Any]:
    """By instance: the time that its features take, and how often they solve it on the way."""
    import pandas as pd

    spent = presolved = pd.Series(0.0, instances)
    if path := files.get("feature_costs.arff"):
        table = _read(path)
        times = {step.name: _numbers(table, step.name) for step in _own_columns(table, unused)}
        for step, own in times.items():
            _check_not_negative(table, step, own)
        totals = _frame(table, times).sum(axis=1).groupby(level=0).mean()
        spent = _complete(totals, instances, path, "row")
        notes.append("All methods but constant also pay for the time to compute the features.")
    if path := files.get("feature_runstatus.arff"):
        table = _read(path)
        states = {step.name: _text(table, step.name) for step in _own_columns(table, unused)}
        shares = _frame(table, states).eq("presolved").any(axis=1).groupby(level=0).mean()
        presolved = shares.reindex(instances, fill_value=0.0)
        if count := np.count_nonzero(presolved):
            notes.append(f"Computing the features solves {counted(int(count), 'instance')}.")
    return spent, presolved


def _folds(path: Path, instances: Any) -> Ints:
    table = _read(path)
    given = _frame(table, {name: _numbers(table, name) for name in ("repetition", "fold")})
    first = given.loc[given["repetition"] == given["repetition"].min(), "fold"]
    return _complete(first.groupby(level=0).first(), instances, path, "fold").to_numpy(int)


def _complete(values: Any, instances: Any, path: Path, what: str) -> Any:
    if (values := values.reindex(instances)).isna().any():
        raise InputError(f"{path}: the instance {values.isna().idxmax()!r} has no {what}. Add it.")
    return values


def _read(path: Path) -> Table:
    text = decode(read_bytes(path, limits.DATA_BYTES), path, [])
    table, _ = read_arff(text, str(path), java_century_start())
    table.position("repetition", _FORMAT)
    return table


def _own_columns(table: Table, unused: Collection[str]) -> list[Column]:
    left_out = {INSTANCE, "repetition", *unused}
    return [column for column in table.columns if column.name not in left_out]


def _frame(table: Table, columns: dict[str, Any]) -> Any:
    import pandas as pd

    return pd.DataFrame(columns, index=_text(table, INSTANCE))


def _text(table: Table, name: str) -> Any:
    levels, codes = table.as_levels(table.position(name, _FORMAT))
    if name in (INSTANCE, "algorithm") and (is_missing := np.isnan(codes)).any():
        raise InputError(f"{table.where(int(is_missing.argmax()))}: {name} is missing. Add it.")
    return np.array([*levels, ""], dtype=object)[np.nan_to_num(codes, nan=-1).astype(int)]


def _numbers(table: Table, name: str) -> Floats:
    """Whatever type the column declares."""
    position = table.position(name, _FORMAT)
    levels, fields = table.columns[position].levels, table.fields(position)
    if not levels:
        return fields
    odd = [code for code, level in enumerate(levels) if not _is_number(level)]
    for row in np.flatnonzero(np.isin(fields, odd))[:1]:
        raise InputError(
            f"{table.where(row)}: {name} is {levels[int(fields[row])]!r}. Write a number, or ?."
        )
    return recode(fields, [_as_number(level) for level in levels])


def _as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _is_number(text: str) -> bool:
    return text == "?" or bool(np.isfinite(_as_number(text)))


def _check_not_negative(table: Table, name: str, times: Floats) -> None:
    for row in np.flatnonzero(times < 0)[:1]:
        raise InputError(f"{table.where(row)}: {name} is a time below 0. Correct it, or write ?.")
