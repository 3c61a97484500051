"""Lay out a comparison: one table for each cost and protocol."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from cscbench.analysis.comparison import BEST, TABLE, is_ours
from cscbench.analysis.naming import Key, key_of, method_names, with_variant
from cscbench.report.caution import caution_sections
from cscbench.report.document import Section
from cscbench.report.footnotes import OTHER_LEARNER
from cscbench.report.numbers import aligned, decimals_for, marked, mean_and_se
from cscbench.report.pivot import (
    Pivot,
    heading,
    notes_on_screen,
    paper_section,
    slide_section,
    status_of,
    wide_section,
)
from cscbench.report.text import printable

_FOR_PAPERS = {"paper": paper_section, "slide": slide_section}
LAYOUTS = ("long", "wide", *_FOR_PAPERS)


def sections(
    comparisons: pd.DataFrame, layout: str = "long", digits: int | None = None
) -> Iterator[Section]:
    """A table of nothing but skips is shown only if there is no other."""
    has_run = comparisons["n"] + comparisons["n_failed"]
    labels = Counter[str]()
    for _, table in comparisons.groupby(TABLE, sort=False):
        if has_run.any() and not (table["n"] + table["n_failed"]).any():
            continue
        pivot = Pivot.of(table, digits)
        if layout in _FOR_PAPERS:
            section = _FOR_PAPERS[layout](pivot)
            labels[section.label] += 1
            count = labels[section.label]
            yield section if count == 1 else replace(section, label=f"{section.label}-{count}")
            continue
        yield _long_section(pivot) if layout == "long" else wide_section(pivot)
        yield from caution_sections(table)
        yield from _actions_taken(table)


def _long_section(pivot: Pivot) -> Section:
    """A row per data set and method, which stays narrow with any number of methods."""
    table, names, rows = pivot.table, pivot.names, list(pivot.table.itertuples())
    scores = {dataset: pivot.scores(dataset) for dataset in pivot.rows}
    errors = [
        marked(mean_and_se(row.error_mean, row.error_se, 3), row.error_marker)
        if row.n and row.has_error_rate
        else ""
        for row in rows
    ]
    columns = {
        "data": list(table["dataset"].mask(table["dataset"].duplicated(), "")),
        "method": [names[key_of(r)] if r.label else with_variant(r.algo, r.variant) for r in rows],
        "learner": list(table["learner_used"].replace("none", "")),
        "n": [str(row.n) for row in rows],
        rows[0].metric: aligned([scores[r.dataset].get(key_of(r), status_of(r)) for r in rows]),
        "ours" if is_ours(table) else "vs": [_baseline(row, names) for row in rows],
    }
    columns.setdefault("error", errors)
    columns = {header: entries for header, entries in columns.items() if any(entries)}
    lines = [list(entries) for entries in zip(*columns.values(), strict=True)]
    return Section(heading(table), list(columns), lines, notes_on_screen(pivot), grouped=True)


def _baseline(row: Any, names: dict[Key, str]) -> str:
    if pd.isna(row.baseline):
        return ""
    key = row.baseline, row.baseline_learner, row.baseline_variant
    name = names.get(key, row.baseline) if row.against == BEST else row.against
    return name + (OTHER_LEARNER if row.learners_differ else "")


def _actions_taken(table: pd.DataFrame) -> Iterator[Section]:
    names = method_names(table)
    for dataset, block in table.dropna(subset="actions").groupby("dataset", sort=False):
        rows = list(block.itertuples())
        title = f"How often each action was taken on {dataset}, in % of the test rows."
        methods = [names[key_of(row)] for row in rows]
        actions = list(rows[0].actions)
        shares = [[f"{100 * row.actions[action]:.1f}" for action in actions] for row in rows]
        if len(actions) <= len(methods):
            lines = [[method, *line] for method, line in zip(methods, shares, strict=True)]
            headers = ["method", *actions]
        else:
            lines = [list(line) for line in zip(actions, *shares, strict=True)]
            headers = ["action", *methods]
        yield Section(title, headers, lines, numeric=range(1, len(headers)))


def ceiling_sections(choices: pd.DataFrame, comparisons: pd.DataFrame) -> Iterator[Section]:
    names = method_names(pd.concat([choices, comparisons]))
    for (cost, protocol), table in choices.groupby(["cost", "protocol"], sort=False):
        rows, notes = [], []
        for row in table.itertuples():
            decimals, name = decimals_for([row.test_cost, row.lowest_cost]), names[key_of(row)]
            paid, lowest = (f"{value:z.{decimals}f}" for value in (row.test_cost, row.lowest_cost))
            found = [name, paid, f"{row.error:.3f}"] if row.met else ["none", "", ""]
            rows.append([row.dataset, *found, lowest])
            if not row.met:
                notes.append(f"On {row.dataset}, the lowest error is {name}'s, {row.error:.3f}.")
            if row.n_passed_over:
                notes.append(
                    f"On {row.dataset}, methods with under {row.n} splits are passed over."
                )
        yield Section(
            f"The cheapest method with a mean error of at most {table['max_error'].iloc[0]:g}.\n"
            f"Cost: {printable(cost)}. Protocol: {protocol}.",
            ["data", "method", "cost", "error", "cost with no ceiling"],
            rows,
            [*notes, "The choice is made on these test scores, which flatters it."],
            numeric=[2, 3, 4],
        )
