"""Lay out a study's tables: our scores over the published ones, and the paired tests."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from cscbench.analysis.metrics import higher_is_better
from cscbench.analysis.naming import Key
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE
from cscbench.data import catalog
from cscbench.report.document import Section
from cscbench.report.footnotes import legend
from cscbench.report.pivot import Pivot
from cscbench.reproduce.entries import AVERAGES
from cscbench.reproduce.study import ResultTable

NOT_RUN = "not run"

_MATCHES = {BETTER: "▲", LEVEL: "✓", WORSE: "▼"}


def sections(table: ResultTable, entries: pd.DataFrame, width: int) -> Iterator[Section]:
    """The table, in parts of at most ``width`` columns."""
    if entries.empty:
        return
    whole = Pivot.of(entries)
    lay_out = _marker_rows if table.is_paired else _score_rows
    notes = _marker_notes(entries) if table.is_paired else _score_notes(table)
    notes += _row_notes(table, list(whole.rows))
    names = list(whole.names.items())
    for first in range(0, len(names), width):
        pivot = replace(whole, names=dict(names[first : first + width]))
        yield Section(
            table.title + (", continued" if first else ""),
            ["data", "n", *pivot.names.values()],
            list(lay_out(table, pivot)),
            notes if first + width >= len(names) else [],
        )


def _score_rows(table: ResultTable, pivot: Pivot) -> Iterator[list[str]]:
    for dataset, row in pivot.rows.items():
        yield _with_n(pivot, dataset, pivot.scores(dataset))
        published = {
            key: f"{figure.text} {_MATCHES.get(row[key].match, '')}".strip()
            for key, name in pivot.names.items()
            if (figure := table.figures.get((dataset, name)))
        }
        if published:
            yield _without_n(pivot, "  published", published)
    if table.has_summary and pivot.mean_ranks():
        yield _without_n(pivot, "mean", pivot.means())
        yield _without_n(pivot, "mean rank", pivot.mean_ranks())


def _marker_rows(table: ResultTable, pivot: Pivot) -> Iterator[list[str]]:
    for dataset in pivot.rows:
        scored = pivot.scored(dataset).items()
        markers = {key: "?" if pd.isna(row.marker) else row.marker for key, row in scored}
        yield _with_n(pivot, dataset, markers)
    yield _without_n(pivot, "wins/ties/losses", pivot.tallies())
    if table.counts:
        counts = {key: table.counts.get(name, "") for key, name in pivot.names.items()}
        yield _without_n(pivot, "  published", counts)


def _with_n(pivot: Pivot, dataset: str, texts: dict[Key, str]) -> list[str]:
    """A row with its number of splits; an entry that has fewer says so."""
    sizes = {key: row.n for key, row in pivot.rows[dataset].items()}
    n = max(sizes.values())
    texts = {key: t if sizes[key] == n else f"{t} (n={sizes[key]})" for key, t in texts.items()}
    return [dataset, *pivot.line(str(n), texts, NOT_RUN)]


def _without_n(pivot: Pivot, name: str, texts: dict[Key, str]) -> list[str]:
    return [name, *pivot.line("", texts)]


def _score_notes(table: ResultTable) -> list[str]:
    direction = "Higher" if higher_is_better(table.metric) else "Lower"
    notes = [f"{AVERAGES[table.average]}. {direction} is better."]
    is_judged = any(dataset not in table.unjudged for dataset, _ in table.figures)
    if is_judged and not table.tolerance.amount:
        notes.append("▲ ours is better than the published figure; ▼ ours is worse.")
    elif is_judged:
        amount, unit = table.tolerance
        words = {"se": " combined standard errors", "sd": " published standard deviation"}
        within = f"{amount:g}{words.get(unit, unit)}"
        notes.append(
            f"✓ ours matches, within {within}; ▲ ours is better, and no match; ▼ ours is worse."
        )
    return notes


def _marker_notes(entries: pd.DataFrame) -> list[str]:
    notes = [" ".join(["The second method is the baseline.", *legend(entries)])]
    if (entries["marker"].isna() & (entries["n"] > 0)).any():
        notes.append("? is not judged.")
    return notes


def _row_notes(table: ResultTable, datasets: list[str]) -> list[str]:
    entries = catalog.entries()
    kinds = {
        "Not judged": [name for name in datasets if name in table.unjudged],
        "Synthetic data": [n for n in datasets if n in entries and entries[n].synthetic],
    }
    return [f"{kind}: {', '.join(names)}." for kind, names in kinds.items() if names]
