"""The decision step: from a method's estimates to an action for each row, within limits.

Runs, saved models, ``cscbench.decide`` and the estimators all decide here.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import bdtrc

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs import class_shares
from cscbench.costs.allocation import Resources, allocate, at_prices, prices_for
from cscbench.costs.arguments import TOLERANCE
from cscbench.costs.cheapest import is_cheapest
from cscbench.costs.costs import Costs
from cscbench.costs.limits import Limits
from cscbench.errors import InputError, Unsuitable

CONFIDENCE = 0.95
_FEWEST_TIED = 5  # a few rows are always at a price


class Estimates(NamedTuple):
    """Class probabilities with the matrices that price them, or just expected costs."""

    costs: Floats  # (K, A) or (N, K, A); without probabilities, (N, A)
    probabilities: Floats | None = None  # (N, K)
    weights: Floats | None = None  # (N,): what a row gains from a scarce action is times this
    sizes: Floats | None = None  # (N,): the rows that each stands for, if not 1

    @classmethod
    def joined(cls, parts: Sequence["Estimates"]) -> "Estimates":
        costs, *others = zip(*parts, strict=True)
        is_fixed = parts[0].probabilities is not None and costs[0].ndim == 2
        return cls(
            costs[0] if is_fixed else np.concatenate(costs),
            *(None if each[0] is None else np.concatenate(each) for each in others),
        )

    @property
    def expected(self) -> Floats:
        """(N, A): the expected cost of each action."""
        costs, probabilities = self.costs, self.probabilities
        if probabilities is None:
            return costs
        if costs.ndim == 2:
            return probabilities @ costs
        if len(costs) != len(probabilities):
            raise InputError(f"there are {len(costs)} cost matrices for {len(probabilities)} rows.")
        return (probabilities[:, None, :] @ costs)[:, 0]

    @property
    def regrets(self) -> Floats:
        """What each action is expected to cost above the cheapest. Mere rounding gives 0."""
        expected = self.costs
        if self.probabilities is not None:  # what no action can avoid would hide small gaps
            expected = self._replace(costs=expected - expected.min(axis=-1, keepdims=True)).expected
        return np.where(is_cheapest(expected), 0, expected - expected.min(axis=1, keepdims=True))


def bayes_decision(probabilities: Floats, matrix: Floats) -> Ints:
    """The decision with no limits: the action of least expected cost, and the first of a tie.

    >>> bayes_decision(np.array([[0.7, 0.3], [0.6, 0.4]]), np.array([[0, 3], [7, 0]]))
    array([0, 1])
    """
    return Estimates(matrix, probabilities).regrets.argmin(axis=1)


@dataclass(frozen=True)
class DecisionStep:
    """Costs and limits, with what training adds to them. A model saves ``to_json()``."""

    costs: Costs = field(compare=False)
    limits: Limits = field(default_factory=Limits)

    # From the training rows.
    training_rows: int | None = None
    training_shares: Sequence[float] = ()
    mean_costs: Sequence[Sequence[float]] = ()  # (K, A), over each class's rows
    class_weights: Sequence[float] = ()  # each class's mean row weight, if the rows had weights
    mean_weight: float | None = None  # of all rows, if their weights differ within a class

    # From rows that the method has not learned from.
    threshold: float = 0.0  # no row with so high an urgency is missed
    prices: Sequence[float] = ()  # for each action, what its capacity is worth
    calibration: Sequence[float] = ()  # of the probabilities, for estimated class shares

    def __post_init__(self) -> None:
        if not self.limits:
            return
        self.limits.check_names(self.costs.classes, self.costs.actions)
        if self.limits.max_miss and not self.misses.any():
            raise InputError(
                f"--max-miss: {self.costs.actions[self.costs.right_actions[0]]!r} is the cheapest "
                "decision for every class, so none counts as a miss. Check the costs."
            )

    @property
    def guarded(self) -> int:
        """The class with the cap on its misses."""
        return self.costs.classes.index(*self.limits.max_miss)

    @property
    def misses(self) -> Array:
        """For each action, whether it is right for another class than the guarded one."""
        actions, right = np.arange(len(self.costs.actions)), self.costs.right_actions
        return np.isin(actions, right) & (actions != right[self.guarded])

    @cached_property
    def resources(self) -> Resources:
        shares = np.array([self.limits.capacity.get(action, 1) for action in self.costs.actions])
        return Resources(np.eye(len(shares))[shares < 1], shares[shares < 1])

    def to_json(self) -> dict[str, Any]:
        saved = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "costs"}
        return saved | {"limits": asdict(self.limits)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], costs: Costs) -> Self:
        return cls(costs, **{**saved, "limits": Limits(**saved["limits"])})

    @classmethod
    def described_in(cls, label: str, costs: Costs) -> Self:
        """With the capacities and the cap on misses in a protocol's label, which a store keeps.

        >>> costs = Costs(("x", "y"), ("c", "a b", "d"))
        >>> print(DecisionStep.described_in("5-fold, capacity a b=0.1 c=0, seed 0", costs).limits)
        capacity a b=0.1 c=0
        """

        def shares(what: str, names: Sequence[str]) -> dict[str, float]:
            pair = f" ({'|'.join(map(re.escape, names))})=([-.e0-9]+)"
            found = re.search(f", {what}((?:{pair})+),", label)
            return {n: float(share) for n, share in re.findall(pair, found[1] if found else "")}

        limits = Limits(shares("capacity", costs.actions), shares("max miss", costs.classes))
        return cls(costs, limits)

    def decide(self, estimates: Estimates, lots: Floats | None = None) -> Ints:
        """Each row's action. A capacity holds for the batch or, given ``lots``, by its price."""
        regrets = self._regrets(estimates)
        if not self.limits.capacity or (lots is not None and not self._has_scarcity):
            return regrets.argmin(axis=1)
        if lots is not None:
            return at_prices(regrets, self.resources, np.array(self.prices), lots)
        return allocate(regrets, self.resources, _sizes(estimates))

    def check(self, estimates: Estimates, is_batch: bool = True) -> None:
        """Raises ``Unsuitable`` if ``decide`` cannot keep the limits on these rows."""
        if self.limits.estimates_shares and estimates.probabilities is not None:
            self._check_estimated_shares(estimates.probabilities)
        if self.limits.max_miss and self.limits.capacity and is_batch:
            self._check_room_for_urgent_rows(estimates)

    def corrected(self, estimates: Estimates) -> Estimates:
        """With the probabilities under the given or the estimated class shares."""
        probabilities, before = estimates.probabilities, self.training_shares
        if probabilities is None or not self.limits.has_shares:
            return estimates
        if self.limits.estimates_shares:
            probabilities = class_shares.calibrated(probabilities, self.calibration)
            shares = class_shares.estimated_shares(probabilities, before)
        else:
            shares = np.array(self.limits.shares_of(self.costs.classes))
        return estimates._replace(
            probabilities=class_shares.with_shares(probabilities, before, shares)
        )

    def with_threshold(self, held_out: Estimates, y: Ints, groups: Ints | None = None) -> Self:
        """For the cap on misses, from rows that no fitting has seen."""
        [rate], is_guarded = self.limits.max_miss.values(), y == self.guarded
        count = independent_rows(is_guarded, groups)
        urgency = np.sort(self._urgency(held_out)[is_guarded])
        threshold = urgency[(safe_rank(count, rate) - 1) * len(urgency) // count]
        step = replace(self, threshold=float(threshold - TOLERANCE * abs(threshold)))
        if self.limits.capacity and not self.limits.estimates_shares:
            step._check_room_for_urgent_rows(held_out)
        return step

    def with_prices(self, out_of_fold: Estimates, in_sample: Estimates) -> Self:
        """The least prices at which rows like these stay within the capacities.

        Estimates on training rows are too sure, so those out of fold set the prices. But a method
        that gives few different estimates gives other ones in each fold, and then only the final
        fit shows which of them is at the margin.
        """
        own, lots = self._priced(in_sample), np.zeros(in_sample.expected.shape)
        is_tied = own.decide(in_sample, lots) != own.decide(in_sample, lots + 1)
        supply = self.resources.supply
        if (
            is_tied.sum() >= _FEWEST_TIED
            and is_tied.mean() > supply[supply > 0].min(initial=1) / 10
        ):
            tied = in_sample.regrets[is_tied].sum(axis=1)
            if np.isin(out_of_fold.regrets.sum(axis=1), tied).mean() < is_tied.mean() / 4:
                return own
        return self._priced(out_of_fold)

    def _priced(self, estimates: Estimates) -> Self:
        prices = prices_for(self._regrets(estimates), self.resources, _sizes(estimates))
        return replace(self, prices=prices.tolist())

    @property
    def _has_scarcity(self) -> bool:
        return any(self.prices) or not self.resources.supply.all()

    def _regrets(self, estimates: Estimates) -> Floats:
        regrets = self.corrected(estimates).regrets
        if estimates.weights is not None and self.limits.capacity:
            # A row of weight 0 comes last, but still has a cheapest action.
            regrets = regrets * np.maximum(estimates.weights, TOLERANCE)[:, None]
        if self.limits.max_miss:
            # A miss of an urgent row costs more than any exchange of actions could save.
            penalty = regrets.shape[1] * max([regrets.max(), *self.prices]) or 1.0
            regrets[np.ix_(self._is_urgent(estimates), self.misses)] += penalty
        return regrets

    def _urgency(self, estimates: Estimates) -> Floats:
        """What avoiding a miss saves. Class shares stay out: estimated ones vary with the batch."""
        regrets, misses = estimates.regrets, self.misses
        return regrets[:, misses].min(axis=1) - regrets[:, ~misses].min(axis=1)

    def _is_urgent(self, estimates: Estimates) -> Array:
        return self._urgency(estimates) >= self.threshold

    def _check_room_for_urgent_rows(self, estimates: Estimates) -> None:
        [(name, rate)], sizes = self.limits.max_miss.items(), _sizes(estimates)
        actions = np.array(self.costs.actions)[~self.misses].tolist()
        shares = np.array([self.limits.capacity.get(action, 1) for action in actions])
        room = shares * sizes.sum()
        room = np.floor(room + TOLERANCE) if (sizes == 1).all() else room
        needed = sizes[self._is_urgent(estimates)].sum()
        if needed > room.sum() + TOLERANCE:
            enough = min(math.ceil(1000 * (needed - room[1:].sum()) / sizes.sum()) / 1000, 1)
            raise Unsuitable(
                f"--max-miss {name}={rate:g} cannot be kept within the capacity: "
                f"{needed / sizes.sum():.1%} of {len(sizes):,} rows need "
                f"{' or '.join(map(repr, actions))}. It would take --capacity "
                f"{actions[0]}={enough:g}, or a higher rate of misses"
            )

    def _check_estimated_shares(self, probabilities: Floats) -> None:
        """A share within two standard errors of 0 leaves the class's odds wholly open."""
        probabilities = class_shares.calibrated(probabilities, self.calibration)
        before = self.training_shares
        shares = class_shares.estimated_shares(probabilities, before)
        errors = class_shares.standard_errors(probabilities, before, shares, self.training_rows)
        if (is_open := shares < 2 * errors).any():
            k = int(is_open.argmax())
            raise Unsuitable(
                f"--class-shares estimate cannot tell the share of {self.costs.classes[k]!r} from "
                f"{len(probabilities):,} rows with this model: it may be anything from 0 to "
                f"{min(shares[k] + 2 * errors[k], 1):.2g}. Give the shares, as in --class-shares "
                f"{self.costs.classes[k]}=SHARE, or use more rows"
            )


def _sizes(estimates: Estimates) -> Floats:
    rows = estimates.costs if estimates.probabilities is None else estimates.probabilities
    return np.ones(len(rows)) if estimates.sizes is None else estimates.sizes


def independent_rows(is_counted: Array, groups: Ints | None) -> int:
    """How many independent rows these are worth, if those of a group are all alike (Kish 1965).

    >>> independent_rows(np.ones(6, bool), np.array([0, 0, 1, 1, 2, 2]))
    3
    """
    if groups is None or not is_counted.any():
        return int(is_counted.sum())
    sizes = np.unique(groups[is_counted], return_counts=True)[1]
    return int(sizes.sum() ** 2 // (sizes**2).sum())


def rows_needed(max_miss: float) -> int:
    """The fewest held-out rows of a class that can show so low a rate of misses.

    >>> rows_needed(0.05)
    59
    """
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-max_miss))


def safe_rank(count: int, max_miss: float) -> int:
    """The largest k such that, with the confidence, at most ``max_miss`` of a distribution lies
    below the kth smallest of ``count`` draws (Tong, Feng and Li 2018)."""
    if count < rows_needed(max_miss):
        raise Unsuitable(
            f"a cap of {max_miss:g} on misses needs {rows_needed(max_miss):,} held-out rows of the "
            f"class, and there are {count:,}"
        )
    return int((bdtrc(np.arange(count), count, max_miss) >= CONFIDENCE).sum())
