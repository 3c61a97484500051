"""``init-cost`` and ``sensitivity`` in Python: for costs that are not known yet, or not sure."""

import logging
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from cscbench.analysis.selection import select
from cscbench.analysis.sensitivity import Sensitivity, rescore
from cscbench.api.results import chosen_cells, read_confusions, store_of
from cscbench.costs.readers.sheet import SHEET_SUFFIXES
from cscbench.costs.template import template_for
from cscbench.data.loading import load_dataset
from cscbench.errors import InputError, listed
from cscbench.experiment.objects import named_objects
from cscbench.option_types import takes
from cscbench.options import DEFAULT_STORE, READING, ReadOptions
from cscbench.report.template_sheet import sheet_bytes
from cscbench.report.template_yaml import label_yaml, matrix_yaml
from cscbench.writing import write_file

_SUFFIXES = (".yaml", ".yml", *SHEET_SUFFIXES)
_log = logging.getLogger(__name__)

FACTORS, DRAWS, MAX_FACTOR = (1.25, 2.0, 4.0), 2000, 1e6
Names = str | Iterable[Any]


@takes(READING)
def init_cost(
    data: str | Path | pd.DataFrame,
    out: str | Path | None = None,
    *,
    alike: Iterable[Names] = (),
    within: float | None = None,
    across: float | None = None,
    actions: Names = (),
    experts: Names = (),
    **reading: Any,
) -> str | None:
    """Write the template to the new file ``out`` or, without one, return it as YAML.

    The options are the flags of ``cscbench init-cost``. ``alike`` is a list of groups of classes.

    >>> print(init_cost("wine", alike=[["1", "2"]], across=5).partition("matrix:\\n")[2])
      #  "1"  "2"  "3"   <- prediction
      - [  0,   1,   5]  # truth: "1"
      - [  1,   0,   5]  # truth: "2"
      - [  5,   5,   0]  # truth: "3"
    <BLANKLINE>
    """
    path = None if out is None else Path(out).expanduser()
    suffix = ".yaml" if path is None else path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"{path}: a template's name must end in one of {', '.join(_SUFFIXES)}.")
    is_sheet = suffix in SHEET_SUFFIXES
    groups = [_names(group) for group in ([alike] if isinstance(alike, str) else alike)]
    actions, experts = _names(actions), _names(experts)
    if experts and is_sheet:
        raise InputError("a sheet holds one expert's costs. Write one for each, without --experts.")
    if twice := [name for name in dict.fromkeys(experts) if experts.count(name) > 1]:
        raise InputError(f"--experts: {listed(twice)} is listed twice. Name each expert once.")

    dataset = load_dataset(named_objects("data", data), ReadOptions.from_options(reading))
    for note in dataset.notes:
        _log.info(note)
    if dataset.task == "multilabel":
        if is_sheet or groups or actions or experts or (within, across) != (None, None):
            raise InputError(
                f"{dataset.name} is multilabel, so its template is a YAML list of prices, not a "
                "matrix. Write it to a .yaml file, with no groups, actions or experts."
            )
        content = label_yaml(dataset).encode()
    else:
        template = template_for(dataset, groups, within, across, actions)
        if template.filling:
            _log.info(template.filling)
        if is_sheet:
            content = sheet_bytes(template, suffix)
        else:
            content = matrix_yaml(template, experts).encode()
    if path is None:
        return content.decode()
    write_file(content, path, "template")
    _log.info("Wrote %s", path)
    return None


def _names(names: Names) -> tuple[str, ...]:
    """Read as ``--classes`` is: a list, or a text to split at its commas."""
    return READING["classes"].checked(names or ())


def sensitivity(
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    *,
    factor: float | Iterable[float] = FACTORS,
    draws: int = DRAWS,
    seed: int = 0,
    **filters: Any,
) -> Sensitivity:
    """Rescore a store's predictions under each expert's matrix, and under perturbed matrices.

    Nothing is refitted: the models are those that were trained on the unperturbed matrix. The
    options are the flags of ``cscbench sensitivity``, with the filters of ``compare``.
    """
    factors = _checked(factor, draws, seed)
    if store_of(store) is None:
        raise InputError("this frame names no store that holds its predictions. Give the store.")
    study = {name: filters.pop(name, None) for name in ("study", "last", "protocol")}
    cells = select(chosen_cells(store, **study), **filters)
    return rescore(cells, read_confusions(cells), factors, draws, seed)


def _checked(factor: Any, draws: int, seed: int) -> list[float]:
    factors = list(factor) if isinstance(factor, Iterable) else [factor]
    if not factors or not all(isinstance(f, Real) and 1 <= float(f) <= MAX_FACTOR for f in factors):
        raise InputError(
            f"--factor takes numbers from 1 to {MAX_FACTOR:,.0f}. With 2, each cost moves to "
            "between half and twice its value; for a fifth more, write 1.2."
        )
    if draws < 1:
        raise InputError(f"--draws must be at least 1, not {draws}.")
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, not {seed}.")
    return sorted(set(map(float, factors)))
