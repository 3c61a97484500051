"""Summarise each method on each data set, and test it against its baseline."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis import paired
from cscbench.analysis.caution import CAUTION_COLUMNS, MARKED, caution_summary
from cscbench.analysis.metrics import SHARE, column_of, higher_is_better
from cscbench.analysis.naming import with_variant
from cscbench.analysis.ranked_tables import RankedTable, ranked_tables
from cscbench.analysis.scored import comparable, scored_blocks
from cscbench.analysis.series import (
    TAGS,
    Series,
    baseline_for,
    best_of,
    blocks,
    fully_run,
    is_earlier,
    is_named,
    twin_of,
)
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE, marker_of, verdict
from cscbench.arrays import Floats
from cscbench.errors import InputError, listed, unknown_name
from cscbench.experiment import FROM_COLUMNS, IMPORTED
from cscbench.methods.registry import GROUPS, NAMES

BEST = "best"  # as a baseline: on each data set, the method with the best mean
RESERVED_NAMES = (*NAMES, *GROUPS, BEST, *FROM_COLUMNS)  # no imported or saved model may take one
TABLE = ["cost", "protocol", "metric"]

COLUMNS = [
    *["dataset", "cost", "algo", "learner", "variant", "protocol", "baseline", "metric", "n"],
    *["mean", "se", "baseline_mean", "diff", "p", "p_corrected", "p_holm", "marker"],
    *["survives", "n_paired", "baseline_learner", "baseline_variant", "learners_differ"],
    *["higher_is_better", "test", "alpha", "error_mean", "error_se", "error_marker", "actions"],
    *["n_failed", "n_skipped", "message", "cost_note", "synthetic", "source"],
    *["label", "against", "warning", *TAGS],
    *["low", "high", "paired_over", "untested", "rank", "has_error_rate", "learner_used"],
]
_NUMBERS = ["mean", "se", "baseline_mean", "diff", "low", "high", "p", "p_corrected", "rank"]
_NUMBERS += ["error_mean", "error_se"]
_PAIR = ["algo", "learner", "variant", "against"]
_WHERE = "in these results"


def compare_cells(
    cells: pd.DataFrame,
    baseline: str | None = None,
    metric: str | None = None,
    test: str = paired.DEFAULT_TEST,
    alpha: float = 0.05,
    ours: str | None = None,
) -> pd.DataFrame:
    """One row per data set and method. What cannot be computed is left missing.

    ``ours`` is a baseline from whose side the markers are read.
    """
    paired.check_test(test, alpha)
    found = list(scored_blocks(cells, metric))
    if ours is not None:
        _check_ours(ours, baseline, [block for block, _ in found])
        baseline = ours
    check_baseline(baseline, cells)

    rows, ranks = [], _ranks(ranked_tables(found))
    for block, name in found:
        is_cautious = any(series.predicts for series in block)
        for series, other in zip(block, baselines_of(block, baseline, name), strict=True):
            row = _row(series, other, name, test, alpha) | {"rank": ranks.get(id(series))}
            if other is not None:
                shown = with_variant(other["label"] or other["algo"], other.tag)
                row["against"] = BEST if baseline == BEST else shown
            rows.append(row | (_caution(series, other, test, alpha) if is_cautious else {}))
    columns = COLUMNS + (CAUTION_COLUMNS if any("predicts" in row for row in rows) else [])
    frame = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(_NUMBERS, float))
    families = frame.groupby([*TABLE, is_earlier(frame)])["p_corrected"]
    frame["p_holm"] = families.transform(lambda p: paired.holm(p.values))
    better = (frame["diff"] > 0) == frame["higher_is_better"]
    same_way = frame["marker"] == np.where(better, BETTER, WORSE)
    frame["survives"] = same_way & (frame["p_holm"] < alpha)
    if ours is not None:
        for name in [name for name in frame if name.endswith("marker")]:
            frame[name] = frame[name].replace({BETTER: WORSE, WORSE: BETTER})
        frame["ours"] = True
    return frame


def is_ours(table: pd.DataFrame) -> bool:
    """Whether the markers are read from the baseline's side."""
    return "ours" in table


def win_tie_loss(table: pd.DataFrame, marker: str = "marker") -> pd.DataFrame:
    """For each method and baseline in one table, on how many data sets it won, tied and lost."""
    marks = {"wins": BETTER, "ties": LEVEL, "losses": WORSE}
    counts = table[table[marker].notna() & ~is_earlier(table)].assign(
        **{name: lambda rows, mark=mark: rows[marker] == mark for name, mark in marks.items()}
    )
    tallies = counts.groupby(_PAIR, sort=False)[list(marks)].sum().reset_index()
    return tallies.rename(columns={"against": "baseline"})


def over_data_sets(table: pd.DataFrame) -> pd.DataFrame:
    """Each method of one table against its baseline, by Wilcoxon's test over the data sets.

    There is no marker where they are too few for any difference to be significant.
    """
    rows = []
    for pair, own in table[(table["n_paired"] > 0) & ~is_earlier(table)].groupby(_PAIR, sort=False):
        first, baseline = own.iloc[0], own["baseline_mean"].to_numpy()
        row = {name: first[name] for name in TABLE} | dict(zip(_PAIR, pair, strict=True))
        row |= {"n_datasets": len(own), "p": math.nan, "marker": None}
        if len(own) >= paired.fewest_for_wilcoxon(first["alpha"]):
            gaps = paired.with_ties_restored(baseline + own["diff"].to_numpy(), baseline)
            p, sign = paired.wilcoxon(-gaps if is_ours(table) else gaps)
            row |= {"p": p, "marker": marker_of(p, sign, first["metric"], first["alpha"])}
        rows.append(row)
    return pd.DataFrame(rows, columns=[*TABLE, *_PAIR, "n_datasets", "p", "marker"])


def _ranks(tables: Iterable[RankedTable]) -> dict[int, float]:
    """By the id of the series."""
    return {
        id(series): rank
        for table in tables
        for row, ranks in zip(table.finished.values(), table.ranks, strict=True)
        for series, rank in zip(row.values(), ranks, strict=True)
    }


def check_baseline(name: str | None, cells: pd.DataFrame) -> None:
    if not name or name == BEST:
        return
    name, everyone = str(name), [series for block in blocks(cells) for series in block]
    meant = sorted({series["algo"] for series in everyone if is_named(series, name)})
    if not meant:
        known = dict.fromkeys(s[column] for column in ("algo", "label") for s in everyone)
        raise unknown_name("baseline", name, [*filter(None, known), BEST], _WHERE)
    if len(meant) > 1:
        raise InputError(f"--baseline {name} is the label of {listed(meant)}. Name one of these.")


def _check_ours(name: str, baseline: str | None, blocks: Sequence[Sequence[Series]]) -> None:
    if baseline or name == BEST:
        raise InputError("--ours takes one method's name, and stands for --baseline. Keep one.")
    for block in blocks:
        if len(meant := [s for s in block if is_named(s, name) and not s.tag]) > 1:
            names = (with_variant(f"{s['algo']}/{s['learner']}", s["variant"]) for s in meant)
            raise InputError(f"--ours {name} could be {listed(names)}. Name one of these.")


def baselines_of(block: Sequence[Series], name: str | None, metric: str) -> list[Series | None]:
    if name == BEST:
        rivals = [series for series in block if not series.tag] or block
        leaders = (best_of(fully_run(part), metric) for part in comparable(rivals, metric))
        best = next(filter(None, leaders), None)
        found = [None if series is best else best for series in block]
    else:
        finished = {series["algo"] for series in block if series.count("ok")}
        name = name or next((algo for algo in FROM_COLUMNS if algo in finished), None)
        found = [baseline_for(s, block, name) if name else twin_of(s, block) for s in block]
    return [
        other if series.count("ok") else None for series, other in zip(block, found, strict=True)
    ]


def _caution(series: Series, other: Series | None, test: str, alpha: float) -> dict[str, Any]:
    summary = caution_summary(series)
    for name in MARKED:
        if other is not None and name in summary:
            summary[f"{name}_marker"] = verdict(series, other, name, test, alpha).marker
    return summary


def _row(
    series: Series, other: Series | None, metric: str, test: str, alpha: float
) -> dict[str, Any]:
    row = {name: series[name] for name in COLUMNS if name in series.columns}
    row |= {"metric": metric, "higher_is_better": higher_is_better(metric)}
    row |= {"test": test, "alpha": alpha, "n_paired": 0, "learners_differ": False}
    row |= {"untested": "", "has_error_rate": row.get("has_error_rate", True)}
    row |= {"n": series.count("ok"), "n_failed": series.count("failed")}
    row |= {"n_skipped": series.count("skipped"), "message": _messages(series)}
    row["learner_used"] = _learner_used(series)
    if not row["n"]:
        return row
    row["mean"], row["se"] = _mean_and_se(series.finished(column_of(metric)))
    row["error_mean"], row["error_se"] = _mean_and_se(series.finished("error"))
    shares = {n: series.finished(n).mean() for n in series.columns if n.startswith(SHARE)}
    row["actions"] = {
        name.removeprefix(SHARE): float(share)
        for name, share in shares.items()
        if not math.isnan(share)
    } or None

    if other is None:
        return row
    setups = {(_learner_used(s), s["learner_setup"]) for s in (series, other)}
    setups = {setup for setup in setups if setup[0] not in ("none", IMPORTED)}
    row |= {"baseline": other["algo"], "learners_differ": len(setups) > 1}
    row |= {"baseline_learner": other["learner"], "baseline_variant": other["variant"]}
    row["baseline_tag"] = other.tag
    row |= asdict(verdict(series, other, metric, test, alpha))
    if series["judged_on_error"]:
        row["error_marker"] = verdict(series, other, "error", test, alpha).marker
    return row


def _mean_and_se(values: Floats) -> tuple[float, float]:
    se = values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else math.nan
    return float(values.mean()), float(se)


def _messages(series: Series) -> str:
    """Why cells failed or were skipped if any were, and otherwise what they warned of."""
    messages = series.columns["message"]
    unfinished = messages[series.columns["status"] != "ok"]
    if len(unfinished):
        return next(iter(filter(None, unfinished)), "")
    return "; ".join(filter(None, [_about_stand_in(series), next(filter(None, messages), "")]))


def _about_stand_in(series: Series) -> str:
    if not (count := _on_landmarks(series)):
        return ""
    return (
        f"nystroem took the place of {series['learner']} on {count} of {series.count('ok')} splits"
    )


def _learner_used(series: Series) -> str:
    if not (count := _on_landmarks(series)):
        return series["learner"]
    return "nystroem" if count == series.count("ok") else f"{series['learner']} or nystroem"


def _on_landmarks(series: Series) -> int:
    """Where no learner was named, each cell's parameters say which one it took."""
    return sum('"learner": "nystroem"' in str(one) for one in series.columns.get("params", ()))
