"""``checks`` in Python: what ``score`` found of each model, as a data frame."""

from pathlib import Path

import pandas as pd

from cscbench.analysis.naming import key_of, method_names
from cscbench.analysis.series import BLOCK
from cscbench.api.results import open_beside
from cscbench.experiment import SAVED
from cscbench.options import DEFAULT_STORE

_NUMBERS = ["training", "expected", "found", "rows"]
_COLUMNS = ["dataset", "cost", "protocol", "model", "check", "name", *_NUMBERS, "alarm", "text"]


def checks(store: str | Path | pd.DataFrame = DEFAULT_STORE) -> pd.DataFrame:
    """One row for each check of a scored model, from a store or from what ``score`` returned.

    ``check`` is ``cost``, ``share``, ``calibration``, ``column``, ``note`` or, last, ``advice``.
    The ``name`` of that is ``keep it``, ``correct the shares`` or ``fit again``, and its ``text``
    says why.
    """
    rows = []
    with open_beside(store) as (cells, outputs):
        cells = cells[cells["learner"] == SAVED]
        if isinstance(store, pd.DataFrame):  # in its order
            cells = store[["key"]].drop_duplicates().merge(cells)
        names = method_names(cells)
        for cell in cells[cells["data_tag"] == ""].itertuples():
            if (found := outputs.details(cell.key).get("checks")) is None:
                continue
            own = {name: getattr(cell, name) for name in BLOCK} | {"model": names[key_of(cell)]}
            own |= {"name": "", "alarm": False, "text": ""}
            lines = [
                *found["checks"],
                *({"check": "note", "text": note} for note in found["notes"]),
            ]
            lines.append({"check": "advice", "name": found["advice"], "text": found["reason"]})
            rows += [own | line for line in lines]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_NUMBERS, float))
