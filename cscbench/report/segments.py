"""The tables of the segments of a column, or of the periods of a backtest."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from cscbench.analysis.intervals import FEWEST_UNITS
from cscbench.analysis.protocols import is_scored
from cscbench.analysis.segments import ACTION, CLASS, COST, DIFFERENCE
from cscbench.analysis.series import BLOCK
from cscbench.experiment import FROM_COLUMNS
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.report.document import Section
from cscbench.report.numbers import marked, percent, series
from cscbench.report.text import printable

_MOST_METHODS, _MOST_SHARES, _LONGEST_NAME = 4, 6, 40


def breakdowns(segments: pd.DataFrame) -> list[pd.DataFrame]:
    """The rows of each data set and column."""
    return [rows for _, rows in segments.groupby([*BLOCK, "by"], sort=False)]


def segment_sections(segments: pd.DataFrame, digits: int | None = None) -> Iterator[Section]:
    """``segments`` is what ``cscbench.segments`` returns."""
    has_several = len(segments.drop_duplicates(["cost", "protocol"])) > 1
    for rows in breakdowns(segments):
        first = rows.iloc[0]
        subject = f"{printable(first['dataset'])} by {printable(first['by'])}"
        level = f"{100 * (1 - first['alpha']):g}% intervals"
        setting = ""
        if has_several:
            setting = f"\nCost: {printable(first['cost'])}. Protocol: {first['protocol']}."
        if len(classes := rows[rows["measure"] == CLASS]):
            yield _classes(classes, f"{subject}: class shares in %, with {level}.{setting}")
        if len(costs := rows[rows["measure"] == COST]):
            unit = f" ({costs['name'].iloc[0]})" if costs["name"].iloc[0] else ""
            actions = ", and actions in %" if (rows["measure"] == ACTION).any() else ""
            title = f"{subject}: cost per case{unit}{actions}, with {level}.{setting}"
            yield _methods(rows[rows["measure"] != CLASS], title, digits)


def class_drift(rows: pd.DataFrame) -> str:
    """The largest change in a class's share between two periods, if chance cannot explain it."""
    changes = []
    for name, own in rows[rows["is_period"].eq(True) & (rows["measure"] == CLASS)].groupby("name"):
        own = own.dropna(subset="low").reset_index()
        if len(own) and own["low"].max() > own["high"].min():
            early, late = (own.loc[k] for k in sorted({own["low"].idxmax(), own["high"].idxmin()}))
            size = round(abs(late["value"] - early["value"]), 9)
            changes.append((size, -own["value"].mean(), name, early, late))
    if not changes:
        return ""
    *_, name, early, late = max(changes, key=lambda change: change[:2])
    return (
        f"The share of “{name}” {'rose' if late['value'] > early['value'] else 'fell'} from "
        f"{percent(early['value'])} ({early['segment']}) to {percent(late['value'])} "
        f"({late['segment']})."
    )


def shown_shares(shares: pd.DataFrame, limit: int = _MOST_SHARES) -> list[str]:
    """Of two that sum to 1, the rarer says all. Of many, those that vary most."""
    values = shares.groupby("name", sort=False)["value"]
    means, spans = values.mean(), values.max() - values.min()
    if len(means) == 2 and math.isclose(means.sum(), 1):
        return [str(means[::-1].idxmin())]
    return [name for name in means.index if name in spans.nlargest(limit).index]


def shown_methods(rows: pd.DataFrame, limit: int = _MOST_METHODS) -> list[str]:
    """The cheapest, and then the ways to decide that need no new model."""
    costs = rows[rows["measure"] == COST]
    means = (costs["value"] * costs["share"]).groupby(costs["method"], sort=False).sum()
    algos = costs.groupby("method")["algo"].first()
    given = [m for m in means.index if algos[m] in FROM_COLUMNS]
    given = given or [m for m in means.index if algos[m] in IGNORE_FEATURES]
    learned = means[~algos.isin([*FROM_COLUMNS, *IGNORE_FEATURES])]
    return [*learned.sort_values(kind="stable").index[:limit], *given]


def _classes(shares: pd.DataFrame, title: str) -> Section:
    names, lines = shown_shares(shares), []
    for segment, own in shares.groupby("segment", sort=False):
        entries = {row.name: _entry(row, _percentage) for row in own.itertuples()}
        count = f"{own['rows'].iloc[0]:,}"
        lines.append([short(str(segment)), count, *(entries.get(name, "") for name in names)])
    notes = [class_drift(shares), _about_the_rest(shares, names, "classes")]
    if shares["share"].isna().any():
        notes.append("The rows before the first period are only trained on.")
    if is_scored(shares["protocol"].iloc[0]):
        notes.append("Any rows with no outcome are left out.")
    if shares["low"].isna().any():
        notes.append(f"An interval needs {FEWEST_UNITS} different rows, or groups.")
    headers = [short(shares["by"].iloc[0]), "rows", *names]
    return Section(title, headers, lines, [*filter(None, notes)], numeric=range(1, len(headers)))


def _methods(rows: pd.DataFrame, title: str, digits: int | None) -> Section:
    methods, everyone = shown_methods(rows), rows["method"].unique()
    rows = rows[rows["method"].isin(methods)]
    actions = rows[rows["measure"] == ACTION]
    columns, baselines = {COST: COST}, rows.loc[rows["measure"] == DIFFERENCE, "name"].unique()
    if len(baselines):
        columns[DIFFERENCE] = f"vs {baselines[0]}" if len(baselines) == 1 else "vs baseline"
    names = shown_shares(actions) if len(actions) else []
    if digits is None:
        size = rows.loc[rows["measure"] == COST, "value"].abs().median() or 1
        digits = max(2 - math.floor(math.log10(size)), 0)

    def money(value: float) -> str:
        return f"{value:z.{digits}f}"

    lines = []
    for method in methods:
        own = rows[rows["method"] == method]
        baseline = own.loc[own["measure"] == DIFFERENCE, "name"]
        heading = method
        if len(baseline) and len(baselines) > 1:
            heading += f" vs {baseline.iloc[0]}"
        for segment, part in own.groupby("segment", sort=False):
            found = list(part.itertuples())
            costs = {r.measure: _entry(r, money) for r in found if r.measure != ACTION}
            shares = {r.name: _entry(r, _percentage) for r in found if r.measure == ACTION}
            entries = [costs.get(measure, "") for measure in columns]
            lines.append([heading, short(str(segment)), *entries, *map(shares.__getitem__, names)])
            heading = ""
    notes = [_about_the_rest(actions, names, "actions")]
    if rows["marker"].notna().any():
        notes.append(
            "vs: the cost minus the baseline's. Each line has its own test, so one mark among many "
            "may be chance."
        )
    if hidden := [method for method in everyone if method not in methods]:
        notes.append(f"Not shown: {series(hidden)}. `compare --only` chooses methods.")
    headers = ["method", short(rows["by"].iloc[0]), *columns.values(), *names]
    numeric = range(2, len(headers))
    return Section(title, headers, lines, [*filter(None, notes)], numeric, grouped=True)


def _about_the_rest(shares: pd.DataFrame, shown: list[str], plural: str) -> str:
    rest = [name for name in shares["name"].unique() if name not in shown]
    if len(rest) == len(shown) == 1:
        return f"The rest is “{rest[0]}”."
    return f"These {plural} vary most. CSV and JSON have the other {len(rest)}." if rest else ""


def _percentage(share: float) -> str:
    return f"{100 * share:.1f}"


def _entry(row: Any, written: Callable[[float], str]) -> str:
    text = written(row.value)
    if pd.notna(row.low):
        text += f" ({written(row.low)} to {written(row.high)})"
    return marked(text, row.marker)


def short(name: str) -> str:
    """Both ends, since long names often start alike."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 3]}...{name[-half:]}"
