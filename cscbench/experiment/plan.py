"""Turn an experiment into its cells. All bad input is found here, before anything is stored."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from scipy import sparse

from cscbench.costs.binding import Classes, bind, fingerprint
from cscbench.costs.decision_step import DecisionStep
from cscbench.costs.loading import load_with_notes
from cscbench.costs.objective import MulticlassObjective, Objective
from cscbench.costs.spec import CostSpec
from cscbench.data import catalog
from cscbench.data.audit.auditing import audited, check_accepted, stop_of
from cscbench.data.dataset import Dataset, NamedFrame
from cscbench.data.loading import Source, load_dataset
from cscbench.data.outcomes import Outcomes
from cscbench.errors import InputError, Unsuitable
from cscbench.experiment import policy
from cscbench.experiment.cell import Cell, Problem, Trial
from cscbench.experiment.contender import Contender
from cscbench.experiment.experiment import Experiment, as_flags
from cscbench.experiment.lineup import (
    check_installed,
    check_names,
    check_parameters,
    line_up,
    reason_to_skip,
)
from cscbench.experiment.protocol import Protocol
from cscbench.experiment.share_warnings import share_warnings
from cscbench.experiment.splits import Split, SplitCache, check_folds_keep_groups
from cscbench.experiment.sweeps import asymmetric_problem, with_asymmetry, with_imbalance
from cscbench.options import READING, ReadOptions

log = logging.getLogger("cscbench")


@dataclass(frozen=True, eq=False)
class Block:
    """The cells of one problem: each contender on each trial. It holds none of them."""

    problem: Problem
    protocol: Protocol
    contenders: Mapping[Contender, str | None]  # each with the reason to skip it, if any
    n_splits: int
    trials: Callable[[], Iterator[Trial]]  # made anew each time, in the order of their splits

    @property
    def n_train(self) -> float:
        """About how many rows a cell trains on."""
        return len(self.problem.dataset.own_rows) * (1 - self.protocol.test_share)


def plan(experiment: Experiment, is_scored: bool = True, is_run: bool = True) -> list[Block]:
    """A block for each data set and cost, in memory that does not grow with the splits.

    Unless it ``is_run``, the plan only names stored cells: no audit or missing extra stops it.
    """
    check_names(experiment)
    if is_run:
        check_installed(experiment)
    pairs = list(_data_and_costs(experiment, is_scored))
    check_parameters(experiment, (dataset.task for dataset, _, _ in pairs))
    protocol = experiment.protocol
    drawn = SplitCache(protocol, experiment.repeats or protocol.default_repeats)
    factors = experiment.asymmetry or (1,)
    blocks, explained = {}, defaultdict[tuple[str, str], list[str]](list)
    for (dataset, source, spec), factor in product(pairs, factors):
        block = _block(experiment, drawn, dataset, source, spec, factor, is_scored)
        blocks[(problem := block.problem).fingerprint] = block
        if problem.cost_explanation and spec.kind not in ("random", "columns"):
            explained[problem.cost_name, problem.cost_explanation].append(dataset.name)
    if is_run:
        _stop_for_findings([dataset for dataset, _, _ in pairs], experiment)
    for (cost, explanation), names in explained.items():
        log.warning("%s under %s: %s.", ", ".join(dict.fromkeys(names)), cost, explanation)
    return list(blocks.values())


def cells_of(blocks: Iterable[Block]) -> list[Cell]:
    """All their cells, one split at a time."""
    return [
        Cell(trial, contender, reason)
        for block in blocks
        for trial in block.trials()
        for contender, reason in block.contenders.items()
    ]


def _data_and_costs(
    experiment: Experiment, is_scored: bool
) -> Iterator[tuple[Dataset, str, CostSpec]]:
    if experiment.outcomes is not None and experiment.test_data is None:
        raise InputError("--outcomes are those of the test rows. Name these with --test-data.")
    if experiment.key is not None and experiment.outcomes is None:
        raise InputError("--key joins the rows to --outcomes. Name that file, or use --drop.")
    outcomes = Outcomes.of(experiment.outcomes, experiment.key)

    @cache
    def load(source: Source, options: ReadOptions) -> Dataset:
        loaded = load_dataset(source, options, experiment.test_data, outcomes)
        if loaded.withheld and is_scored:
            raise InputError(
                f"{loaded.name}: {loaded.withheld}. A method that decides those rows otherwise "
                "cannot be scored, so there is no saving to give. Remove the rows with no outcome, "
                "to ask only what a method would save on the others."
            )
        if experiment.protocol.given_folds:
            check_folds_keep_groups(loaded)
        dataset = audited(loaded, options.accept, experiment.protocol.is_given)
        for note in (*dataset.notes, *policy.notes_on_score(dataset)):
            log.warning("%s: %s", dataset.name, note)
        for warning in share_warnings(dataset, experiment.protocol) if is_scored else ():
            log.warning("%s: %s", dataset.name, warning)
        return dataset

    specs = _specs(experiment)
    for spec in specs:
        sources = [
            source
            for one in experiment.data or spec.default_data
            for source in ([one] if isinstance(one, NamedFrame) else catalog.expand([str(one)]))
        ]
        if not sources:
            raise InputError(f"{spec.source} names no data of its own. Choose some with --data.")
        if experiment.test_data is not None and len(sources) > 1:
            raise InputError("--test-data belongs to one data set. Name just that one in --data.")
        options = spec.reading(experiment.reading, specs)
        options = replace(options, by=experiment.by, incumbent=experiment.incumbent)
        for source in sources:
            dataset = load(source, options)
            if not experiment.cost and dataset.costs is None:
                raise InputError(
                    "say what mistakes cost, with --cost or --cost-columns. "
                    "`cscbench list costs` shows the ready-made specs."
                )
            described = _describe(source, options, experiment)
            if not experiment.imbalance:
                yield dataset, described, spec
            for ratio in experiment.imbalance:
                yield with_imbalance(dataset, ratio), f"{described} --imbalance {ratio:g}", spec


def _stop_for_findings(datasets: Sequence[Dataset], experiment: Experiment) -> None:
    check_accepted(datasets, experiment.reading.accept)
    if any(dataset.audit.findings for dataset in datasets):
        allows_time = experiment.folds is None and experiment.test_size is None
        raise stop_of(datasets, experiment.reading, allows_time)


def _specs(experiment: Experiment) -> list[CostSpec]:
    if not experiment.cost and not experiment.data:
        raise InputError("choose a cost with --cost. `cscbench list costs` shows them all.")
    specs = [load_with_notes(source, experiment.reading.decimal) for source in experiment.cost]
    wants_columns = experiment.reading.cost_columns or not specs
    if wants_columns and all(spec.kind != "columns" for spec in specs):
        specs.append(load_with_notes("columns"))
    return specs


def _describe(source: Source, options: ReadOptions, experiment: Experiment) -> str:
    chosen = {n: v for n, one in READING.items() if (v := getattr(options, n)) != one.default}
    chosen |= {name: getattr(experiment, name) for name in ("test_data", "outcomes", "key")}
    return " ".join([str(source), *as_flags(chosen)])


def _block(
    experiment: Experiment,
    drawn: SplitCache,
    dataset: Dataset,
    source: str,
    spec: CostSpec,
    asymmetry: float,
    is_scored: bool,
) -> Block:
    protocol, most_rows = experiment.protocol, len(dataset.own_rows)
    if is_scored and dataset.groups is None and dataset.times is None:  # else the parts are uneven
        most_rows = math.ceil(most_rows * (1 - protocol.test_share))
    contenders: dict[Contender, str | None]
    bound = None
    try:
        bound = bind(spec, dataset)
    except Unsuitable as mismatch:
        problem = Problem(dataset, source, spec.name, spec.fingerprint)
        named = line_up(replace(experiment, baselines=False), dataset.task, "")
        contenders = dict.fromkeys(named, str(mismatch))
    else:
        problem = Problem(
            dataset,
            source,
            spec.name,
            fingerprint(spec, bound),
            bound.explanation,
            bound.headline,
            is_function=spec.function is not None,
        )
        if asymmetry != 1:
            problem = asymmetric_problem(problem, bound.kind, asymmetry)
        contenders = {
            contender: reason_to_skip(contender, dataset.task, bound.kind, protocol.limits)
            or _lack_of_order(contender, dataset)
            for contender in line_up(experiment, dataset.task, bound.kind, most_rows)
        }
        from_columns = policy.contenders_for(dataset)
        if protocol.limits or protocol.importance or from_columns:
            _check_decisions(bound, protocol)
        contenders |= dict.fromkeys(from_columns)

    def objective_of(split: Split) -> Objective | None:
        if bound is None:
            return None
        objective = bind(spec, dataset, split.cost_seed) if spec.kind == "random" else bound
        if asymmetry != 1:
            objective = with_asymmetry(objective, asymmetry)
        if not protocol.given_test_set:  # a test file has the real class shares
            objective = objective.weighted_to(protocol.limits, split.test)
        return objective.trained_on(split.train)

    def trials() -> Iterator[Trial]:
        for split in drawn.splits(dataset):
            yield Trial(problem, protocol, split, objective_of(split))

    return Block(problem, protocol, contenders, drawn.n_splits(dataset), trials)


def _lack_of_order(contender: Contender, dataset: Dataset) -> str | None:
    if not contender.entry.ordinal or Classes.of(dataset).order is not None:
        return None
    return "it needs the order of the classes: list them from the lowest up in --classes"


def _check_decisions(objective: Objective, protocol: Protocol) -> None:
    if not isinstance(objective, MulticlassObjective):
        raise InputError(
            "--capacity, --budget, --max-miss, --class-shares, --policy, --incumbent and "
            "--importance are for data with one class in each row, not for multilabel data."
        )
    data = objective.dataset
    DecisionStep(objective.costs, protocol.limits)  # this checks the limits against the costs
    if protocol.limits.has_shares and not objective.costs.has_matrices:
        raise InputError("--class-shares needs a cost matrix. Its entries may be columns.")
    if protocol.importance and sparse.issparse(data.features):
        raise InputError(f"--importance shuffles one column at a time, and {data.name} is sparse.")
    if data.policy:
        policy.policy_choices(data, objective.actions)
