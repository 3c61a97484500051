"""Find a cost spec by name or path, and read it."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.costs.advice import warnings_about
from cscbench.costs.arguments import costs_of
from cscbench.costs.costs import Costs
from cscbench.costs.criteria import as_criterion
from cscbench.costs.gains import check_direction
from cscbench.costs.named_matrix import by_truth, is_named
from cscbench.costs.readers.sheet import SHEET_SUFFIXES, read_sheet
from cscbench.costs.readers.weka import read_weka_cost
from cscbench.costs.readers.yaml_spec import read_yaml_spec
from cscbench.costs.spec import DEFAULT_DATA, CostSpec
from cscbench.data.table import number_name
from cscbench.errors import InputError, unknown_name
from cscbench.extras import shipped
from cscbench.frames import as_pandas

log = logging.getLogger("cscbench")

_READERS: dict[str, Callable[[Path, str | None], CostSpec]] = {
    **dict.fromkeys([".yaml", ".yml", ".json"], read_yaml_spec),
    **dict.fromkeys(SHEET_SUFFIXES, read_sheet),
    ".cost": lambda path, _: read_weka_cost(path),
}


def shipped_specs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("costspecs").glob("*.yaml"))}


def is_matrix(value: Any) -> bool:
    """As against a name, a list of costs, or the weights of multilabel criteria."""
    value = as_pandas(value)
    if hasattr(value, "columns") or isinstance(value, np.ndarray):
        return value.ndim == 2
    if isinstance(value, Mapping):
        rows = [list(row.values()) if isinstance(row, Mapping) else None for row in value.values()]
        return is_matrix(rows)
    has_rows = isinstance(value, list | tuple) and len(value) > 0
    return has_rows and all(
        isinstance(row, list | tuple | np.ndarray) and all(isinstance(c, Real) for c in row)
        for row in value
    )


def matrix_spec(matrix: Any, name: str = "matrix") -> CostSpec:
    """One that has names is matched by them, and any other by position."""
    matrix = as_pandas(matrix)
    where = "cost" if name == "matrix" else f"cost {name!r}"
    spec = CostSpec(name, where, "matrix", by_position=not is_named(matrix))
    if not spec.by_position:
        matrix = by_truth(matrix, where).rename_axis(index="truth", columns="prediction")
        spec = replace(spec, has_custom_actions=not matrix.index.isin(matrix.columns).any())
    try:
        if spec.has_custom_actions:
            table = Costs(matrix.index, matrix.columns, np.asarray_chkfinite(matrix, float))
        else:
            table = costs_of(matrix, None, None, np.arange(len(matrix)))
    except ValueError as error:
        raise InputError(
            f"{where} needs a row and a column of numbers for each class. Only a data frame can "
            f"name further actions, and costs for each row go in cost_columns. ({error})"
        ) from None
    classes, actions = (
        tuple(number_name(n) if isinstance(n, float) else str(n) for n in names.tolist())
        for names in (table.classes, table.actions)
    )
    assert table.matrix is not None
    spec = replace(spec, matrix=table.matrix)
    if not spec.by_position:
        extra = tuple(name for name in actions if name not in classes)
        spec = replace(spec, classes=classes, extra_actions=extra)
    if not spec.has_custom_actions:
        check_direction(table.matrix, where, None, "If so, pass them with a minus sign.")
    return replace(spec, notes=tuple(warnings_about(spec)))


def load_cost(source: Any, decimal: str | None = None) -> CostSpec:
    """Read a shipped spec or a file. In Python, a matrix, a criterion or a function serves too.

    ``decimal`` settles a number in a sheet that could be read in two ways.
    """
    if isinstance(source, CostSpec):
        return source
    if is_matrix(source):
        return matrix_spec(source)
    if not isinstance(source, str | Path):
        criterion = as_criterion(source)
        data = DEFAULT_DATA["criterion"]
        return CostSpec(
            criterion.name, "Python", "criterion", default_data=data, function=criterion
        )

    specs = shipped_specs()
    path = specs.get(source, Path(source)) if isinstance(source, str) else source
    path = path.expanduser()
    if not path.is_file():
        if path.suffix or len(path.parts) > 1:
            raise InputError(f"{path}: there is no such cost file. Check the path.")
        raise unknown_name("cost", str(source), specs)
    if path.suffix.lower() not in _READERS:
        raise InputError(f"{path}: a cost file's name must end in one of {', '.join(_READERS)}.")
    spec = _READERS[path.suffix.lower()](path, decimal)
    if source in specs:
        spec = replace(spec, source=spec.name)
    if spec.matrix is not None and not spec.has_custom_actions:
        check_direction(spec.matrix, spec.source, spec.entries)
    return replace(spec, notes=(*spec.notes, *warnings_about(spec)))


def load_with_notes(source: Any, decimal: str | None = None) -> CostSpec:
    """As ``load_cost``, and tell the user its notes. The result has none left to tell again."""
    spec = load_cost(source, decimal)
    for note in spec.notes:
        log.warning("%s", note)
    return replace(spec, notes=())
