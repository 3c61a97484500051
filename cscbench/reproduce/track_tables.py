"""Lay out a track: its verdict, its ranking, and the scores behind them."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from cscbench.analysis.metrics import METRICS, column_of
from cscbench.analysis.paired import holm
from cscbench.analysis.relative import relative
from cscbench.analysis.series import Series
from cscbench.analysis.standings import ALPHA, Standings, beaten
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE, marker_of
from cscbench.report.document import Section
from cscbench.report.numbers import amount, decimals_for, series
from cscbench.reproduce.boards import CONSTANT, Board
from cscbench.reproduce.study import SetNotes, distinct

HOW_TO_READ = (
    "The gap is 0 for an oracle, and 1 for the best constant guess. On a data set it comes from "
    "the mean costs over the splits. A ranking takes its mean over the data sets.",
    "Two entries are compared on each data set by the corrected t-test or, on one test set, over "
    "blocks of its rows and the seeds. The mean of those differences is tested at 0.05, with "
    "Holm's adjustment for all the track's pairs. This speaks of these data sets only.",
    "'Level with' gives the places that do not differ significantly from the entry. 'Across sets' "
    "does the same for Wilcoxon's test with Holm's adjustment, which speaks of other such data "
    "sets. It is shown where there are enough sets for it, and a winner must then pass both tests.",
    "An interval is for one entry alone. The tests are paired and adjusted, so two entries may "
    "differ though their intervals overlap, or not be told apart though they do not.",
    "CPU seconds are those of one training with its tuning, as a mean over the data sets.",
)
_SETS_IN_A_TABLE = 7
_OF_PROBABILITIES = {"expected-cost": "expected cost", "auc": "AUC", "brier": "Brier score"}


def outcome(board: Board) -> str:
    """In a few words, for the index."""
    if board.standings is None or not board.is_whole:
        return "not complete"
    winner = board.standings.winner
    return f"{_shown(board.standings, winner)} wins" if winner else "no single winner"


def verdict(board: Board) -> str:
    if (found := board.standings) is None:
        return "There are too few scores for a ranking."
    first, *level = (_shown(found, name) for name in found.leaders)
    n_sets = len(board.ranked_sets)
    where = f"over {n_sets} data sets" if n_sets > 1 else f"on {board.ranked_sets[0]}"
    told = f"The lowest mean gap {where} is that of {first}, {found.table['gap'].iloc[0]:.3f}."
    if level:
        told += f" It is not significantly better than {series(level, len(level))}."
    else:
        told += " It is significantly better than every other ranked entry on these data."
    if not level and (across := [_shown(found, name) for name in found.leaders_across[1:]]):
        told += (
            f" Across data sets, it is not significantly better than {series(across, len(across))}."
        )
    if not board.is_whole:
        return f"Provisional, since not all of the track is run. {told}"
    return f"{first} wins. {told}" if found.winner else f"No single winner. {told}"


def ranking(board: Board) -> Section:
    notes = [
        f"Left out of the ranking: {name}, since {why}." for name, why in board.left_out.items()
    ]
    notes += _missing(board)
    if (found := board.standings) is None:
        return Section("", [], [], notes)
    table, rows = found.table, []
    tests = {"level with": found.differs, "across sets": found.differs_across}
    levels = {title: ~differs for title, differs in tests.items() if differs is not None}
    parts = {
        title: found.gaps.loc[list(names)].mean()
        for title, names in board.track.parts.items()
        if set(names) <= set(board.ranked_sets)
    }
    for place, (name, row) in enumerate(table.iterrows(), 1):
        interval = "" if math.isnan(row["low"]) else f"{row['low']:z.3f} to {row['high']:z.3f}"
        rows.append(
            [
                *(str(place), _shown(found, str(name)), f"{row['gap']:z.3f}", interval),
                *(_places(level[name].to_numpy(), place) for level in levels.values()),
                *(f"{row['rank']:.1f}", amount(row["seconds"])),
                *(f"{means[name]:z.3f}" for means in parts.values()),
            ]
        )
    if len(table) < len(found.equals):
        notes.append("Entries that are joined by = have the same scores, and count as one.")
    if found.p_values.isna().any(axis=None):
        notes.append("A pair that cannot be tested on some data set is not told apart.")
    headers = ["", "entry", "mean gap", "95% interval", *levels, "mean rank", "CPU seconds", *parts]
    return Section("", headers, rows, notes, numeric=[0, 2, *range(4 + len(levels), len(headers))])


def by_data_set(board: Board, datasets: Sequence[str]) -> Iterator[Section]:
    for first in range(0, len(datasets), _SETS_IN_A_TABLE):
        part = datasets[first : first + _SETS_IN_A_TABLE]
        columns = [_column(board, name) for name in part]
        names = [n for n in _in_order(board) if any(n in board.contests[one] for one in part)]
        rows = [[name, *(column.get(name, "") for column in columns)] for name in names]
        facts = [board.track.sets.get(name, SetNotes()) for name in part]
        rows.append(["splits or seeds", *(str(board.n_splits(name)) for name in part)])
        if any(one.record for one in facts):
            rows.append(["published record", *(_record(one) for one in facts)])
        notes = [
            f"The record of {name} is unconfirmed: {one.unconfirmed}."
            for name, one in zip(part, facts, strict=True)
            if one.unconfirmed
        ]
        if first + _SETS_IN_A_TABLE >= len(datasets):
            notes.insert(
                0,
                f"{WORSE} is significantly worse than some other entry on that data set, after "
                "Holm's adjustment for all its pairs. No record enters a test.",
            )
        units = [one.unit or board.track.metric for one in facts]
        headers = [f"{name} ({unit})" for name, unit in zip(part, units, strict=True)]
        title = "On each data set"
        if len(set(units)) == 1:
            title, headers = f"{title}: {units[0]}", list(part)
        yield Section(title + (", continued" if first else ""), ["entry", *headers], rows, notes)


def twins(board: Board) -> Iterator[Section]:
    if (found := board.standings) is None:
        return
    pairs = {name: board.twin_of(name) for name in _in_order(board) if name in found.equals}
    twins = {name: twin for name, twin in pairs.items() if twin}
    if not twins:
        return
    places = [(found.equals[name], found.equals[twin]) for name, twin in twins.items()]
    gaps = [found.gaps[own] - found.gaps[other] for own, other in places]
    columns = {
        "entry": list(twins),
        "twin": list(twins.values()),
        "difference in gap": [f"{own.mean():+z.3f}" for own in gaps],
        "ahead on": [f"{(own < 0).sum()} of {len(own)}" for own in gaps],
    }
    for title, p_values in {"p": found.p_values, "p across sets": found.p_across}.items():
        if p_values is not None:
            adjusted = holm(np.array([p_values[own][other] for own, other in places]))
            columns[title] = list(map(_marked_p, adjusted, gaps))
    note = (
        f"{BETTER} better, {LEVEL} no significant difference, {WORSE} worse. The tests are those "
        "of the ranking, with Holm's adjustment for these pairs only, so they tell more apart."
    )
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    yield Section("Against the cost-blind twin on the same learner", list(columns), rows, [note])


def probabilities(board: Board) -> Iterator[Section]:
    rows = []
    for metric, words in _OF_PROBABILITIES.items():
        means = pd.DataFrame(
            [
                [_mean(contest.get(name), column_of(metric)) for contest in board.contests.values()]
                for name in _in_order(board)
            ],
            index=_in_order(board),
        ).dropna(how="all")
        decimals = [decimals_for(means[column].dropna()) for column in means]
        direction = "higher" if METRICS[metric].higher_is_better else "lower"
        for place, (name, row) in enumerate(means.iterrows()):
            texts = (
                "" if math.isnan(mean) else f"{mean:z.{digits}f}"
                for mean, digits in zip(row, decimals, strict=True)
            )
            rows.append(["" if place else f"{words} ({direction} is better)", str(name), *texts])
    if rows:
        note = "The expected cost is that of one row, if its action is drawn by the probabilities."
        headers = ["measure", "entry", *board.contests]
        yield Section("Entries that give probabilities", headers, rows, [note])


def _in_order(board: Board) -> list[str]:
    """That of the ranking, and then those that are not in it."""
    if (found := board.standings) is None:
        return list(board.entries)
    ranked = sorted(found.equals, key=lambda name: found.table.index.get_loc(found.equals[name]))
    return distinct([*ranked, *board.entries])


def _shown(found: Standings, name: str) -> str:
    return " = ".join(entry for entry, first in found.equals.items() if first == name)


def _missing(board: Board) -> Iterator[str]:
    if absent := [n for n in board.datasets if n not in board.contests and n not in board.left_out]:
        yield f"Not run: {series(absent)}."
    planned = {run.dataset: board.scores.n_splits(run) for run in board.runs}
    if short := [name for name in board.ranked_sets if board.n_splits(name) < planned[name]]:
        yield f"Only the first splits of {series(short)} are run."
    for sets in distinct(series(names) for names in board.lacking.values()):
        entries = [entry for entry, names in board.lacking.items() if series(names) == sets]
        yield f"Not ranked, for lack of scores on {sets}: {', '.join(entries)}."


def _places(is_level: np.ndarray, own: int) -> str:
    """
    >>> _places(np.array([1, 1, 1, 1, 0, 1], dtype=bool), own=2), _places(np.array([True]), own=1)
    ('1, 3-4, 6', 'none')
    """
    places = [place for place in np.flatnonzero(is_level) + 1 if place != own]
    runs = ([p for _, p in run] for _, run in groupby(enumerate(places), lambda x: x[1] - x[0]))
    return ", ".join(f"{r[0]}-{r[-1]}" if len(r) > 1 else str(r[0]) for r in runs) or "none"


def _column(board: Board, dataset: str) -> dict[str, str]:
    contest, facts = board.contests[dataset], board.track.sets.get(dataset, SetNotes())
    yardsticks = [_mean(contest[CONSTANT], name) for name in ("test_cost", "oracle_cost")]
    costs = pd.Series({name: _mean(own, "test_cost") for name, own in contest.items()})
    if facts.unit or board.track.metric == "cost":
        values = costs * facts.times
        decimals = max(3 - math.floor(math.log10(values.abs().max() or 1)), 0)
    else:
        values, decimals = relative(costs, *yardsticks)[board.track.metric], 3
    worse = beaten(contest)
    return {
        name: f"{value:z,.{decimals}f} {WORSE if name in worse else ''}".strip()
        for name, value in values.dropna().items()
    }


def _record(facts: SetNotes) -> str:
    return f"{facts.record} (unconfirmed)" if facts.unconfirmed else facts.record


def _mean(own: Series | None, column: str) -> float:
    return own.columns[column].mean() if own and column in own.columns else math.nan


def _marked_p(p: float, gaps: pd.Series) -> str:
    if math.isnan(p):
        return "no test"
    marker = marker_of(p, int(np.sign(gaps.mean())), "gap", ALPHA)
    return f"{marker} under 0.001" if p < 0.001 else f"{marker} {p:.3f}"
