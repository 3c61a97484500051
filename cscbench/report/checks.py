"""What ``score`` found of each model: expected against found, and then what to do."""

from typing import Any

import pandas as pd

from cscbench.analysis.series import BLOCK
from cscbench.report.document import Section

_HEADERS = ["", "Training", "Expected", "Found  ", "Rows"]
_LEGEND = (
    "Training: in the training rows, or for the cost, in held-out rows. Expected: what the model "
    "predicted for these rows. Found: what happened. ! marks a difference too large to be chance."
)


def check_sections(checks: pd.DataFrame) -> list[Section]:
    """One for each model and data set, from what ``cscbench.checks`` returns."""
    sections: list[Section] = []
    for (cost, _, dataset, model), own in checks.groupby([*BLOCK, "model"], sort=False):
        title = f"{model} on {dataset}"
        if checks["cost"].nunique() > 1:
            title += f" under {cost}"
        lines = own[~own["check"].isin(["note", "advice"])]
        notes = own.loc[own["check"] == "note", "text"].tolist()
        [advice] = own[own["check"] == "advice"].itertuples()
        notes = [*([] if sections else [_LEGEND]), *notes]
        notes.append(f"What to do: {_advice(advice)}")
        rows = list(map(_row, lines.itertuples()))
        sections.append(
            Section(f"{title}: expected and found", _HEADERS, rows, notes, numeric=(1, 2, 3, 4))
        )
    return sections


def advice_lines(checks: pd.DataFrame) -> list[str]:
    advice = checks[checks["check"] == "advice"]
    return [f"{line.model} on {line.dataset}: {_advice(line)}" for line in advice.itertuples()]


def _advice(line: Any) -> str:
    return f"{line.name}. {line.text[:1].upper()}{line.text[1:]}."


def _row(line: Any) -> list[str]:
    names = {"cost": "Cost for each row", "share": f"Share of {line.name}"}
    names |= {"miss": f"Missed {line.name}", "column": f"Column {line.name}"}
    names["calibration"] = f"  where predicted {line.name.rpartition(', where predicted ')[2]}"
    write = _amount if line.check == "cost" else _percent
    values = [
        "" if pd.isna(one) else write(one) for one in (line.training, line.expected, line.found)
    ]
    if line.check == "miss":
        values[1] = f"≤ {values[1]}"
    values[-1] += " !" if line.alarm else "  "
    return [names.get(line.check, line.name), *values, f"{int(line.rows):,}"]


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.01 else f"{share:.1%}"
