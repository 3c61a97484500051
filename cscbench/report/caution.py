"""The tables that follow a comparison which has cautious methods."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from cscbench.analysis.naming import Key, key_of, method_names
from cscbench.costs.cautious_scores import CAUTION
from cscbench.report.document import Section
from cscbench.report.numbers import decimals_for, marked

_SETS = {"det.": "determinacy", "size": "set_size", "cov.": "coverage"}
_SETS |= {"disc.": "discounted_accuracy", "u65": "u65", "u80": "u80", "set cost": "set_cost"}
_LABELS = {"predicts": "predicts", "completeness": "completeness", "correctness": "correctness"}
_ABSTENTION = {"share": "hesitant_share", "cov.": "coverage_hesitant"}
_ABSTENTION |= {"right": "twin_accuracy_hesitant", "else": "twin_accuracy_sure"}
_ABSTENTION |= {"cost": "twin_cost_hesitant", "else ": "twin_cost_sure"}

_BOTH = "The main table scores each method's precise answer. Marks are against the same baseline."


def caution_sections(table: pd.DataFrame) -> Iterator[Section]:
    """``table`` is one cost and protocol of what ``compare`` returns."""
    if "predicts" not in table:
        return
    names, table = method_names(table), table[table["predicts"].notna() & (table["n"] > 0)]
    if len(sets := table.dropna(subset="determinacy")):
        title = "Predicted sets. A precise method's sets have one element."
        legend = (
            "det.: determinacy, the share of sets with one element. size: mean set size. cov.: "
            "coverage, the share that hold the truth. disc.: discounted accuracy; u65 and u80 "
            "reward caution more. set cost: the power mean of the members' costs, with exponent "
            f"{CAUTION:g}."
        )
        yield _section(title, sets, names, _SETS, [legend, _BOTH])
    if len(labels := table.dropna(subset="completeness")):
        title = "Partial predictions. A precise method decides everything."
        legend = (
            "completeness: the share of labels that are decided. correctness: the share of those "
            "that are right. For an order, both count pairs of a relevant label and an irrelevant "
            "one instead, so it is not tested against a vector."
        )
        yield _section(title, labels, names, _LABELS, [legend, _BOTH])
    if len(hesitant := table.dropna(subset="hesitant_share")):
        title = "The precise twin, on just the cases where the cautious method abstains."
        legend = (
            "share: how many cases those are. right: the twin's accuracy on them. else: the same "
            "on all other cases. Caution pays if the twin does worse where the method abstains."
        )
        if len(sets):
            legend += " cost: the twin's mean cost. cov.: how often those sets hold the truth."
        pairs = dict.fromkeys(f"{row.twin} for {row.algo}" for row in hesitant.itertuples())
        yield _section(title, hesitant, names, _ABSTENTION, [legend, f"Twins: {', '.join(pairs)}."])


def _section(
    title: str,
    table: pd.DataFrame,
    names: dict[Key, str],
    columns: Mapping[str, str],
    notes: list[str],
) -> Section:
    shown = {header: name for header, name in columns.items() if table[name].notna().any()}
    costs = [name for name in shown.values() if "cost" in name]
    rows = []
    for dataset, block in table.groupby("dataset", sort=False):
        decimals = decimals_for(block[costs].to_numpy(float).ravel())
        for position, row in enumerate(block.itertuples()):
            entries = (
                _entry(row, name, decimals if name in costs else 3) for name in shown.values()
            )
            rows.append(["" if position else dataset, names[key_of(row)], *entries])
    return Section(title, ["data", "method", *map(str.strip, shown)], rows, notes, grouped=True)


def _entry(row: Any, name: str, decimals: int) -> str:
    value = getattr(row, name)
    if isinstance(value, str) or pd.isna(value):
        return value if isinstance(value, str) else ""
    return marked(f"{value:z.{decimals}f}", getattr(row, f"{name}_marker", None))
