"""Whether the cheapest method stays the cheapest if the cost matrix is wrong."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.confusions import Confusion
from cscbench.analysis.naming import Key, method_names
from cscbench.analysis.rescoring import (
    BreakEven,
    Contest,
    break_evens,
    cheapest,
    safe_factor,
    win_shares,
)
from cscbench.analysis.series import CONTENDER, current
from cscbench.errors import InputError

PROBLEM = ["dataset", "cost", "protocol"]

_COLUMNS = {
    "winners": ["winner", "n", "safe_factor", "challenger", "drawn_per_split", "synthetic"],
    "methods": ["method", *CONTENDER, "n_finished", "mean", "cheapest"],
    "perturbations": ["method", "factor", "share", "draws", "seed"],
    "experts": ["expert", "weight", "method", "mean", "cheapest"],
    "entries": list(BreakEven._fields),
    "not_rescored": ["reason"],
    "constants": ["constant", "factor", "value", "method", "mean", "cheapest"],
}


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """Frames, each of whose rows starts with ``dataset``, ``cost`` and ``protocol``."""

    winners: pd.DataFrame  # the cheapest method on the n shared splits, and its safe factor
    methods: pd.DataFrame  # each method's mean cost on those splits
    perturbations: pd.DataFrame  # the share of the draws that it wins, for each factor
    experts: pd.DataFrame  # its mean cost under each expert's matrix
    entries: pd.DataFrame  # the entries that can change the winner alone, nearest first
    not_rescored: pd.DataFrame
    # Each method's mean cost when one constant under `let` is multiplied by a factor.
    constants: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=PROBLEM + _COLUMNS["constants"])
    )

    def frames(self) -> dict[str, pd.DataFrame]:
        return {one.name: getattr(self, one.name) for one in fields(self)}


class _CannotRescore(Exception):
    pass


def rescore(
    cells: pd.DataFrame,
    counted: Iterable[Confusion],
    factors: Sequence[float],
    draws: int,
    seed: int,
) -> Sensitivity:
    cells = current(cells)
    if cells.empty:
        raise InputError("there are no results to rescore yet. Run `cscbench run` first.")
    confusions: dict[tuple[str, ...], dict[int, Confusion]] = defaultdict(dict)
    for cell in counted:
        confusions[tuple(getattr(cell, name) for name in PROBLEM + CONTENDER)][cell.split] = cell

    rows: dict[str, list[Any]] = defaultdict(list)
    for problem, block in cells.groupby(PROBLEM, sort=False):
        methods = {name: key for key, name in method_names(block).items()}
        finished = {name: confusions[(*problem, *key)] for name, key in methods.items()}
        try:
            rows["constants"] += [(*problem, *row) for row in _constants(finished, factors)]
        except InputError as error:
            rows["not_rescored"].append((*problem, str(error).rstrip(".")))
        try:
            contest = _contest(finished, block)
        except _CannotRescore as reason:
            rows["not_rescored"].append((*problem, str(reason)))
            continue
        synthetic = bool(block["synthetic"].iloc[0])
        found = {
            "winners": [(*_winner(contest), synthetic)],
            "methods": _methods(contest, methods, finished),
            "perturbations": _perturbations(contest, factors, draws, seed),
            "experts": _experts(contest),
            "entries": break_evens(contest),
        }
        for name, own in found.items():
            rows[name] += [(*problem, *row) for row in own]
    return Sensitivity(
        **{name: pd.DataFrame(rows[name], columns=PROBLEM + own) for name, own in _COLUMNS.items()}
    )


def _contest(finished: Mapping[str, Mapping[int, Confusion]], block: pd.DataFrame) -> Contest:
    finished = {name: cells for name, cells in finished.items() if cells}
    if not (block["status"] == "ok").any():
        raise _CannotRescore("no cell has finished")
    if not finished:
        raise _CannotRescore(
            "there are no predicted classes. A multilabel cost has none, nor has a copied score"
        )
    if any(cell.matrix is None for cells in finished.values() for cell in cells.values()):
        has_constants = any(cell.constants for own in finished.values() for cell in own.values())
        what = "only its constants are varied" if has_constants else "there is no matrix to perturb"
        raise _CannotRescore(f"each example has its own costs, so {what}")
    if len(finished) < 2:
        raise _CannotRescore("only one method has predictions, so no other can win")
    shared = sorted(set.intersection(*map(set, finished.values())))
    if not shared:
        raise _CannotRescore("no split was finished by all methods; choose some with --algo")
    return Contest.of({name: [cells[s] for s in shared] for name, cells in finished.items()})


def _constants(
    finished: Mapping[str, Mapping[int, Confusion]], factors: Sequence[float]
) -> Iterator[tuple[Any, ...]]:
    finished = {name: cells for name, cells in finished.items() if cells}
    shared = sorted(set.intersection(*map(set, finished.values()))) if finished else []
    constants = next(iter(finished.values()))[shared[0]].constants if shared else {}
    for constant, usual in constants.items():
        for factor in sorted({1.0, *factors, *(1 / factor for factor in factors)}):
            value = usual * factor
            costs = [
                np.mean([price(constant, value) for s in shared if (price := cells[s].repriced)])
                for cells in finished.values()
            ]
            for scored in zip(finished, costs, cheapest(np.array(costs)), strict=True):
                yield constant, factor, value, *scored


def _winner(contest: Contest) -> tuple[Any, ...]:
    winner = contest.methods[contest.winner]
    return winner, len(contest.matrices), *safe_factor(contest), contest.is_drawn


def _methods(
    contest: Contest, methods: Mapping[str, Key], finished: Mapping[str, Any]
) -> Iterator[tuple[Any, ...]]:
    """Methods that finished no split are listed too, with no score."""
    scores = zip(contest.costs, cheapest(contest.costs), strict=True)
    by_name = dict(zip(contest.methods, scores, strict=True))
    for name, key in methods.items():
        yield name, *key, len(finished[name]), *by_name.get(name, (math.nan, False))


def _perturbations(
    contest: Contest, factors: Sequence[float], draws: int, seed: int
) -> Iterator[tuple[Any, ...]]:
    for factor in factors:
        shares = win_shares(contest, factor, draws, seed)
        for method, share in zip(contest.methods, shares, strict=True):
            yield method, factor, share, draws, seed


def _experts(contest: Contest) -> Iterator[tuple[Any, ...]]:
    for expert, matrix in contest.experts.items():
        costs = contest.costs_under(matrix)
        for scored in zip(contest.methods, costs, cheapest(costs), strict=True):
            yield expert, contest.expert_weights[expert], *scored
