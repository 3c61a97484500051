"""A study: what one paper's experiment file says. It runs as several ordinary experiments."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from cscbench.analysis.metrics import RELATIVE
from cscbench.analysis.paired import DEFAULT_TEST
from cscbench.costs.loading import load_cost
from cscbench.data import catalog
from cscbench.data.files import name_of
from cscbench.experiment.contender import Contender
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.lineup import line_up

OWN_COST = ""  # in a column's method: the one cost under which each data set runs it
# Only the first kind of claim counts as a reproduction.
PAPER, SECOND_SET_UP, OWN_CHECK = KINDS = "paper", "second set-up", "own check"


class MethodKey(NamedTuple):
    """What has one series of scores on each data set."""

    cost: str
    algo: str
    learner: str

    @classmethod
    def of(cls, cost: str, contender: Contender) -> "MethodKey":
        """A label stands for the method's name, so that one method can run in several ways."""
        return cls(cost, contender.label or contender.entry.name, contender.learner)


@dataclass(frozen=True)
class Run:
    """An ordinary experiment on one data set."""

    experiment: Experiment
    track: str = ""
    prefix: str = ""  # before the names of its methods

    @cached_property
    def dataset(self) -> str:
        [source] = self.experiment.data
        return dataset_name(str(source))

    @property
    def repeats(self) -> int:
        return self.experiment.repeats or self.experiment.protocol.default_repeats

    @property
    def has_given_folds(self) -> bool:
        """Whether only the data tells the number of splits. Seeds on one test part are counted."""
        return self.experiment.protocol.given_folds and not self.experiment.protocol.is_reseeded

    @property
    def splitting(self) -> str:
        """Its protocol without the tuning. Runs that share it are paired."""
        return replace(self.experiment.protocol, tune=False, validation_size=None, refit=True).label

    @property
    def n_splits(self) -> int:
        """Given folds count as one here, since only the data or its scores tell their number."""
        return self.repeats * (self.experiment.protocol.folds or 1)

    @property
    def methods(self) -> list[MethodKey]:
        return [MethodKey.of(cost, contender) for cost, contender in self.contenders]

    @property
    def unavailable(self) -> str | None:
        """Why some method of it cannot run in this installation, if one cannot."""
        parts = (part for _, one in self.contenders for part in (one.entry, one.family) if part)
        return next((f"{one.name}: {one.unavailable}" for one in parts if one.unavailable), None)

    @cached_property
    def contenders(self) -> list[tuple[str, Contender]]:
        """Each with the name of its cost."""
        found = [
            (spec.name, contender)
            for spec in map(load_cost, self.experiment.cost)
            for contender in line_up(self.experiment, spec.task, "")
        ]
        if not self.prefix:
            return found
        return [(cost, replace(one, label=self.prefix + one.entry.name)) for cost, one in found]


@dataclass(frozen=True)
class ResultColumn:
    """A method's scores or, with a rival, the paired test between the two."""

    label: str
    method: MethodKey
    rival: MethodKey | None = None

    @property
    def methods(self) -> tuple[MethodKey, ...]:
        return (self.method, self.rival) if self.rival else (self.method,)


class Figure(NamedTuple):
    text: str  # as printed in the paper
    mean: float
    se: float = 0.0


class Tolerance(NamedTuple):
    amount: float
    unit: Literal["se", "sd", "%", ""]


@dataclass(frozen=True)
class ResultTable:
    title: str
    metric: str
    columns: tuple[ResultColumn, ...]
    data: tuple[str, ...] = ()  # its rows, if they are not all the study's data sets
    unjudged: tuple[str, ...] = ()  # rows that are shown, and count in no verdict
    figures: Mapping[tuple[str, str], Figure] = field(default_factory=dict)  # by row and column
    tolerance: Tolerance = field(default=Tolerance(0, ""))
    counts: Mapping[str, str] = field(default_factory=dict)  # published wins/ties/losses
    test: str = DEFAULT_TEST
    average: str = "mean"  # over the splits
    has_summary: bool = False  # rows for the mean and the mean rank over the data sets

    @property
    def is_paired(self) -> bool:
        return self.columns[0].rival is not None


@dataclass(frozen=True)
class Rule:
    """At least this share of some entries of a table must have this outcome."""

    table: ResultTable
    columns: tuple[ResultColumn, ...]
    data: tuple[str, ...]  # if not all the table's rows
    outcome: str
    share: Fraction
    bound: float = 0.0  # the N of an outcome such as "at most N"

    @property
    def wording(self) -> str:
        return self.outcome.replace("N", f"{self.bound:g}")


@dataclass(frozen=True)
class Claim:
    text: str
    rules: tuple[Rule, ...]
    kind: str = PAPER


@dataclass(frozen=True)
class SetNotes:
    """What a track says of one of its data sets."""

    unit: str = ""  # of the mean cost multiplied by ``times``
    times: float = 1.0
    record: str = ""  # as published
    unconfirmed: str = ""  # why the record is
    unranked: str = ""  # why it counts in no ranking


@dataclass(frozen=True)
class Track:
    """The runs that name it get one ranking."""

    name: str
    title: str
    metric: str  # of the table of data sets
    sets: Mapping[str, SetNotes]
    parts: Mapping[str, tuple[str, ...]]  # data sets whose mean is shown too
    caveat: str  # it stands beside the verdict
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Study:
    path: Path
    description: str
    paper: str
    runs: tuple[Run, ...]
    quick_runs: tuple[Run, ...]
    quick_tolerance: float
    tables: tuple[ResultTable, ...]
    claims: tuple[Claim, ...]
    differences: tuple[str, ...]
    findings: tuple[str, ...]
    tracks: tuple[Track, ...] = ()
    is_quick: bool = False

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def datasets(self) -> list[str]:
        return distinct(run.dataset for run in self.runs)

    @property
    def is_relative(self) -> bool:
        return bool(self.tracks) or any(table.metric in RELATIVE for table in self.tables)

    @cached_property
    def run_of(self) -> dict[tuple[str, MethodKey], Run]:
        return {(run.dataset, method): run for run in self.runs for method in run.methods}

    def on(self, dataset: str, method: MethodKey) -> MethodKey:
        if method.cost != OWN_COST:
            return method
        runs = (own for name, own in self.run_of if name == dataset and own[1:] == method[1:])
        return next(runs, method)

    def rows(self, table: ResultTable) -> list[str]:
        """The data sets that are run, then any that are only there to show the paper's figures."""
        shown = [name for name, _ in table.figures if name in table.unjudged and not self.is_quick]
        return only(distinct([*self.datasets, *shown]), table.data)


def dataset_name(source: str) -> str:
    return source.lower() if source.lower() in catalog.entries() else name_of(Path(source))


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def only(names: list[str], chosen: tuple[str, ...]) -> list[str]:
    """The names that are chosen; choosing none keeps them all."""
    return [name for name in names if name in chosen or not chosen]
