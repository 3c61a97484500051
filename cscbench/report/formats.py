"""A comparison, or any frame of results, as text in one of the output formats."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from cscbench.analysis.comparison import TABLE, over_data_sets
from cscbench.analysis.naming import key_of
from cscbench.analysis.ranking import Ranking
from cscbench.errors import InputError, unknown_name
from cscbench.report.checks import check_sections
from cscbench.report.document import Section, as_markdown, as_text, with_stars
from cscbench.report.folding import for_a_terminal
from cscbench.report.latex import as_latex
from cscbench.report.ranking import ranking_record, ranking_sections
from cscbench.report.segments import segment_sections
from cscbench.report.tables import LAYOUTS, ceiling_sections, sections
from cscbench.report.text import as_csv, as_json

FORMATS = ("table", "markdown", "latex", "csv", "json")
MOST_DIGITS = 15


def render(
    comparisons: pd.DataFrame,
    format: str = "table",
    layout: str = "long",
    *,
    rankings: Sequence[Ranking] | None = None,
    choices: pd.DataFrame | None = None,
    segments: pd.DataFrame | None = None,
    checks: pd.DataFrame | None = None,
    digits: int | None = None,
) -> str:
    """The frame that ``cscbench.compare`` returns, as ``cscbench compare`` prints it.

    ``rankings``, ``choices`` and ``segments`` are what ``cscbench.rank``, ``cscbench.cheapest`` and
    ``cscbench.segments`` return. CSV holds one table, so there the segments replace the comparison.
    ``checks`` is what ``cscbench.checks`` returns; CSV leaves it out.
    ``digits`` is the number of decimals.
    """
    if format not in FORMATS:
        raise unknown_name("format", format, FORMATS)
    if layout not in LAYOUTS:
        raise unknown_name("layout", layout, LAYOUTS)
    if "marker" not in comparisons.columns:
        raise InputError("render takes what compare returns: write render(compare(cells)).")
    if digits is not None and not 0 <= digits <= MOST_DIGITS:
        raise InputError(f"--digits is a number of decimals from 0 to {MOST_DIGITS}, not {digits}.")
    if format == "csv" and segments is not None:
        return as_csv(segments)
    tables = (
        []
        if format in ("csv", "json") and layout in ("long", "wide")
        else [*sections(comparisons, layout, digits)]
    )
    if format == "csv" and tables:
        return "\n".join(as_csv(pd.DataFrame(t.rows, columns=t.headers)) for t in tables)
    if format == "csv":
        return as_csv(_with_extras(comparisons, rankings, choices))
    if format == "json":
        scored = comparisons["n"] > 0
        parts = {"comparisons": comparisons[scored], "not_run": comparisons[~scored]}
        tested = [over_data_sets(table) for _, table in comparisons.groupby(TABLE, sort=False)]
        parts["over_data_sets"] = pd.concat(tested)
        parts |= {} if choices is None else {"choices": choices}
        parts |= {} if segments is None else {"segments": segments}
        parts |= {} if checks is None else {"checks": checks}
        ranked = {} if rankings is None else {"rankings": list(map(ranking_record, rankings))}
        laid_out = {"tables": list(map(_table_record, tables))} if tables else {}
        return as_json({name: _records(part) for name, part in parts.items()} | ranked | laid_out)
    tables += [] if segments is None else segment_sections(segments, digits)
    tables += [section for ranking in rankings or () for section in ranking_sections(ranking)]
    tables += [] if choices is None else ceiling_sections(choices, comparisons)
    tables += [] if checks is None else check_sections(checks)
    if format == "markdown":
        return "\n\n".join(map(as_markdown, tables)) + "\n"
    fit = _in_a_terminal if format == "table" else as_latex
    return "\n\n".join(part for table in tables for part in fit(table)) + "\n"


def _in_a_terminal(table: Section) -> Iterator[str]:
    return map(as_text, [with_stars(table)] if table.label else for_a_terminal(table))


def _table_record(table: Section) -> dict[str, Any]:
    record = {name: getattr(table, name) for name in ("title", "headers", "rows", "notes")}
    return record | {"best": sorted(table.best)}


def _with_extras(
    comparisons: pd.DataFrame, rankings: Sequence[Ranking] | None, choices: pd.DataFrame | None
) -> pd.DataFrame:
    """CSV holds one table, so ranks and choices become columns of it."""
    rows = list(comparisons.itertuples())
    if rankings is not None:
        ranks = {
            (ranking.cost, ranking.protocol, key): ranking.mean_ranks[name]
            for ranking in rankings
            for name, key in ranking.keys.items()
        }
        column = [ranks.get((row.cost, row.protocol, key_of(row))) for row in rows]
        comparisons = comparisons.assign(mean_rank=column)
    if choices is not None:
        chosen = {(r.dataset, r.cost, r.protocol, key_of(r)): r.met for r in choices.itertuples()}
        column = [chosen.get((r.dataset, r.cost, r.protocol, key_of(r)), False) for r in rows]
        comparisons = comparisons.assign(chosen=column)
    return comparisons


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
