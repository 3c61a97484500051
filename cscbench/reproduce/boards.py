"""A track's scores so far: who has finished which data sets, and how they stand."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from cscbench.analysis.protocols import with_protocol_columns
from cscbench.analysis.series import Series, blocks
from cscbench.analysis.standings import Contest, Standings, pooled_gap, standings
from cscbench.experiment.contender import NO_LEARNER, Contender
from cscbench.reproduce.cells import as_cells
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import MethodKey, Run, Study, Track, distinct

CONSTANT, _PLAIN = "constant", "plain"


def entry_name(contender: Contender) -> str:
    name = contender.label or contender.entry.name
    has_choice = contender.learner != NO_LEARNER and not contender.entry.replaces_loss
    return f"{name}/{contender.learner}" if has_choice else name


@dataclass(frozen=True)
class Board:
    study: Study
    track: Track
    scores: Scores

    @cached_property
    def runs(self) -> list[Run]:
        return [run for run in self.study.runs if run.track == self.track.name]

    @cached_property
    def datasets(self) -> list[str]:
        return distinct(run.dataset for run in self.runs)

    @cached_property
    def entries(self) -> dict[str, Contender]:
        return {entry_name(one): one for run in self.runs for _, one in run.contenders}

    @cached_property
    def contests(self) -> dict[str, Contest]:
        """On each data set, the entries that have every split that ``constant`` has."""
        cells = as_cells(replace(self.study, runs=tuple(self.runs)), self.scores)
        if "constant_cost" not in cells:
            return {}
        names = {
            MethodKey.of("", one)[1:]: entry_name(one)
            for run in self.runs
            for _, one in run.contenders
        }
        cells = with_protocol_columns(cells.dropna(subset="constant_cost"))
        labels = cells["label"].mask(cells["label"] == "", cells["algo"])
        keys = zip(labels, cells["learner"], strict=True)
        # Entries that are tuned and those that are not share their splits, and so one contest.
        cells = cells.assign(algo=[names[key] for key in keys], protocol="")
        found = {block[0]["dataset"]: _finished(block) for block in blocks(cells)}
        return {name: found[name] for name in self.datasets if name in found}

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The data sets that count in no ranking, whatever is run, each with the reason."""
        reasons = {
            name: "no method can cost less than constant"
            for name, contest in self.contests.items()
            if math.isnan(pooled_gap(contest[CONSTANT]))
        }
        reasons |= {name: one.unranked for name, one in self.track.sets.items() if one.unranked}
        return {name: reasons[name] for name in self.datasets if name in reasons}

    @cached_property
    def ranked_sets(self) -> list[str]:
        return [name for name in self.contests if name not in self.left_out]

    @cached_property
    def lacking(self) -> dict[str, list[str]]:
        """The entries that cannot be ranked, each with the data sets that it has not finished."""
        sets = {
            entry: [name for name in self.ranked_sets if entry not in self.contests[name]]
            for entry in self.entries
        }
        return {entry: names for entry, names in sets.items() if names}

    @property
    def is_whole(self) -> bool:
        """Whether the ranking has every entry, data set and split that it is meant to have."""
        return not self.lacking and all(
            run.dataset in self.contests and self.n_splits(run.dataset) == self.scores.n_splits(run)
            for run in self.runs
            if run.dataset not in self.left_out
        )

    @cached_property
    def standings(self) -> Standings | None:
        names = [name for name in self.entries if name not in self.lacking]
        contests = {s: {name: self.contests[s][name] for name in names} for s in self.ranked_sets}
        found = standings(contests, CONSTANT) if contests else None
        return found if found and len(found.table) > 1 else None

    def n_splits(self, dataset: str) -> int:
        return self.contests[dataset][CONSTANT].count("ok")

    def twin_of(self, name: str) -> str | None:
        """Its own cost-blind twin on the same learner, or else that learner alone."""
        own = self.entries[name]
        twins = (
            other
            for algo in ((own.entry.twin, _PLAIN) if own.entry.twin else ())
            for other, one in self.entries.items()
            if (one.entry.name, one.learner) == (algo, own.learner) and other not in self.lacking
        )
        return next(twins, None)


def boards_of(study: Study, scores: Scores) -> list[Board]:
    return [board for track in study.tracks if (board := Board(study, track, scores)).runs]


def _finished(block: list[Series]) -> Contest:
    n_splits = max(series.count("ok") for series in block)
    return {series["algo"]: series for series in block if series.count("ok") == n_splits}
