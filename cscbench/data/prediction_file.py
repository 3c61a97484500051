"""A file of predictions that were made elsewhere."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Array
from cscbench.data.conforming import respellings
from cscbench.data.dataset import NamedFrame
from cscbench.data.files import read_table
from cscbench.data.keys import as_key, matching_rows
from cscbench.data.label_sets import as_vectors, members
from cscbench.data.schema import Schema
from cscbench.data.table import Column, Style, Table, counted
from cscbench.errors import InputError, suggestion
from cscbench.options import ReadOptions

COLUMNS = ["dataset", "split", "row", "prediction"]
_SCHEMA = Schema(
    tuple(Column(name, "nominal") for name in COLUMNS), {}, (), (*COLUMNS,), (), Style()
)


def read_predictions_file(source: str | Path | pd.DataFrame) -> pd.DataFrame:
    """The four columns, and ``where`` each row stands. A prediction is text, as it was written."""
    given = NamedFrame(source) if isinstance(source, pd.DataFrame) else Path(source).expanduser()
    table = read_table(given, ReadOptions(), _SCHEMA)
    names = [name.lower() for name in table.verbatim]
    if wrong := [column for column in COLUMNS if names.count(column) != 1]:
        raise InputError(f"{given} needs the column {wrong[0]!r}, once. Write {','.join(COLUMNS)}.")
    by_name = dict(zip(names, table.verbatim.values(), strict=True))
    frame = pd.DataFrame({column: by_name[column]() for column in COLUMNS})
    frame["where"] = [f"{given}, {table.row_word} {line}" for line in table.lines]
    for column in ("split", "row"):
        numbers = pd.to_numeric(frame[column], errors="coerce")
        if not (is_whole := numbers.between(0, 1e15) & (numbers % 1 == 0)).all():
            first = frame[~is_whole].iloc[0]
            raise InputError(
                f"{first['where']}: {column} is a whole number from 0, as `export --splits` "
                f"writes it, not {first[column]!r}."
            )
        frame[column] = numbers.astype(int)
    return frame


def read_decisions(source: Path | NamedFrame, data: Table, key: str | None) -> pd.DataFrame:
    """For each row of ``data``, the ``prediction`` that ``predict`` wrote, and ``where``."""
    names = "prediction", *filter(None, [key])
    table = _read_as_text(source, names)
    wanted = [name for name in (*names, *data.verbatim) if name not in table.names]
    if spelt := respellings(wanted, table.names):  # a spreadsheet's user may retype the header
        table = _read_as_text(source, tuple(spelt.get(name, name) for name in names))
        table = table.renamed({theirs: name for name, theirs in spelt.items()})
    if "prediction" not in table.names:
        raise InputError(
            f"{source} is no model, and lacks the column 'prediction' that predict writes. Put "
            "--data before the file of rows, and --outcomes before that of their outcomes."
        )
    if key in table.names:
        rows = matching_rows(data, table, str(key))
        if (rows < 0).any():
            raise InputError(
                f"{source} has no decision for {counted(int((rows < 0).sum()), 'row')} (first: "
                f"{data.where(int(rows.argmin()))}). Add them, or remove those rows."
            )
    else:
        rows = np.arange(len(table))
        _check_same_rows(table, data)
    where = [table.where(row) for row in rows]
    return pd.DataFrame(
        {"prediction": np.array(table.as_text("prediction"), object)[rows], "where": where}
    )


def _read_as_text(source: Path | NamedFrame, names: tuple[str, ...]) -> Table:
    schema = Schema(tuple(Column(name, "nominal") for name in names), {}, names, names, (), Style())
    return read_table(source, ReadOptions(), schema)


def _check_same_rows(table: Table, data: Table) -> None:
    """With no key, rows are matched by position. The columns that predict copied must agree."""
    remedy = "Name a column of both files in --key; `predict --keep` copies one."
    if len(table) != len(data):
        raise InputError(
            f"{table.path} has {counted(len(table), 'decision')}, and {data.path} has "
            f"{counted(len(data), 'row')}. {remedy}"
        )
    copied = table.names[: table.names.index("prediction")]
    for name in filter(data.verbatim.__contains__, copied):
        pairs = enumerate(zip(table.as_text(name), data.as_text(name), strict=True))
        for row, (own, theirs) in pairs:
            if own != theirs and as_key(own) != as_key(theirs):
                raise InputError(
                    f"{table.where(row)} has {own!r} in {name!r}, and {data.where(row)} has "
                    f"{theirs!r}, so the rows are in another order. {remedy}"
                )


def as_actions(rows: pd.DataFrame, actions: Sequence[str]) -> Array:
    places = _places(set(rows["prediction"]), actions)
    return _coded(rows, lambda text: places[text], actions)


def as_label_vectors(rows: pd.DataFrame, labels: Sequence[str]) -> Array:
    """Each is a set, as ``export`` and ``predict`` write it. Or all are vectors of 0 and 1."""
    sets = {text: members(text, False) for text in set(rows["prediction"])}
    vectors = as_vectors([*sets.values()])
    if vectors and len(vectors[0]) == len(labels):
        if not all(len({*names} & {*labels}) == len(names) for names in sets.values()):
            return _coded(rows, dict(zip(sets, vectors, strict=True)).__getitem__, labels).astype(
                int
            )
        if unquoted := [text for text in sets if re.match(r"[\[(] *\d", text)]:
            raise InputError(
                f"{rows['where'].iloc[0]}: {unquoted[0]!r} may name labels or be a vector of 0 "
                "and 1. Write the names of the labels between bars, as in 0|1."
            )

    def vector(text: str) -> Array:
        if len(set(sets[text])) < len(sets[text]):
            raise InputError(
                f"{rows['where'][rows['prediction'] == text].iloc[0]}: {text[:60]!r} names a label "
                f"twice. For vectors of 0 and 1, give every row {len(labels)} of them."
            )
        places = _places(set(sets[text]), labels)
        return np.isin(range(len(labels)), [places[name] for name in sets[text]]).astype(int)

    return _coded(rows, vector, labels)


def _places(texts: set[str], names: Sequence[str]) -> dict[str, int]:
    places = {f"'{name}": k for k, name in enumerate(names)}  # as export guards a formula
    places |= {name: k for k, name in enumerate(names)}
    return places | {old: places[new] for old, new in respellings(texts - {*places}, names).items()}


def _coded(rows: pd.DataFrame, code: Callable[[str], Any], known: Sequence[str]) -> Array:
    codes, texts = pd.factorize(rows["prediction"])
    values = []
    for place, text in enumerate(texts):
        try:
            values.append(code(text))
        except KeyError as error:
            where, [name] = rows["where"][codes == place].iloc[0], error.args
            if not name:
                raise InputError(f"{where}: the prediction is missing. Fill it in.") from None
            raise InputError(
                f"{where}: {name!r} cannot be predicted here. {suggestion(name, known)}"
            ) from None
    return np.array(values)[codes]
