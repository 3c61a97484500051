"""``checks`` in Python: what ``score`` found of each model, as a data frame."""

from pathlib import Path

import pandas as pd

from cscbench.analysis.naming import key_of, method_names
from cscbench.analysis.series import BLOCK, CONTENDER
from cscbench.analysis.verdict import WORSE
from cscbench.api.results import compare, open_beside
from cscbench.experiment import KEEP, POLICY, REFIT, SAVED, SCORED
from cscbench.options import DEFAULT_STORE

_NUMBERS = ["training", "expected", "found", "rows"]
_COLUMNS = ["dataset", "cost", "protocol", "model", "check", "name", *_NUMBERS, "alarm", "text"]


def checks(store: str | Path | pd.DataFrame = DEFAULT_STORE) -> pd.DataFrame:
    """One row for each check of a scored model, from a store or from what ``score`` returned.

    ``check`` is ``cost``, ``miss``, ``share``, ``calibration``, ``column``, ``note`` or, last,
    ``advice``. The ``name`` of that is ``keep it``, ``correct the shares`` or ``fit again``, and
    its ``text`` says why. For a ``miss``, ``expected`` is the cap.
    """
    rows = []
    with open_beside(store) as (cells, outputs):
        cells = cells[(cells["learner"] == SAVED) & (cells["data_tag"] == "")]
        if isinstance(store, pd.DataFrame):  # in its order
            cells = store[["key"]].drop_duplicates().merge(cells)
        details = [outputs.details(key).get("checks") for key in cells["key"]]
    names, losers = method_names(cells), _dearer_than_baseline(store) if any(details) else {}
    for cell, found in zip(cells.itertuples(), details, strict=True):
        if found is None:
            continue
        advice, reason = found["advice"], found["reason"]
        baseline = losers.get((cell.cost, cell.protocol, cell.dataset, *key_of(cell)))
        # Today's decisions need not keep a model's limits.
        if advice == KEEP and baseline and not (baseline == POLICY and cell.protocol != SCORED):
            advice = REFIT
            reason = f"it costs significantly more than {baseline}. `cscbench run` compares methods"
        lines = [*found["checks"], *({"check": "note", "text": note} for note in found["notes"])]
        lines.append({"check": "advice", "name": advice, "text": reason})
        own = {name: getattr(cell, name) for name in BLOCK} | {"model": names[key_of(cell)]}
        rows += [own | {"name": "", "alarm": False, "text": ""} | line for line in lines]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_NUMBERS, float))


def _dearer_than_baseline(store: str | Path | pd.DataFrame) -> dict[tuple[str, ...], str]:
    table = compare(store, protocol=SCORED)
    return table[table["marker"] == WORSE].set_index(BLOCK + CONTENDER)["baseline"].to_dict()
