"""The decision step: from a method's estimates to an action for each row, within limits.

Runs, saved models, ``cscbench.decide`` and the estimators all decide here.
"""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from decimal import ROUND_CEILING, Context
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import bdtrc

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs import class_shares
from cscbench.costs.allocation import (
    Budget,
    Resources,
    allocate,
    at_budget_price,
    at_prices,
    budget_price_for,
    prices_for,
    with_lots,
)
from cscbench.costs.arguments import TOLERANCE
from cscbench.costs.cheapest import is_cheapest
from cscbench.costs.costs import Costs
from cscbench.costs.limits import Limits
from cscbench.errors import InputError, Unsuitable

CONFIDENCE = 0.95
_FEWEST_TIED = 5  # a few rows are always at a price
_HIGHEST_LOT = 1 - 2.0**-53
_BEYOND_CHANCE = 1e-4  # in one split, of which a table has many
_TUNED_WITHOUT_COUNT = (
    "the size of a later batch is not known, so tuning leaves out the count in --capacity. To tune "
    "under it, give fit the share, and predict the count"
)


class Estimates(NamedTuple):
    """Class probabilities with the matrices that price them, or just expected costs."""

    costs: Floats  # (K, A) or (N, K, A); without probabilities, (N, A)
    probabilities: Floats | None = None  # (N, K)
    weights: Floats | None = None  # (N,): what a row gains from a scarce action is times this
    sizes: Floats | None = None  # (N,): the rows that each stands for, if not 1
    uses: Floats | None = None  # (N, A): what each action takes of a budget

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
    budget_price: float | None = None  # what one unit of the budget is worth
    calibration: Sequence[float] = ()  # of the probabilities, for estimated class shares

    def __post_init__(self) -> None:
        if not self.limits:
            return
        self.limits.check_names(self.costs.classes, self.costs.actions)
        if self.limits.has_budget and self.costs.uses is None:
            raise InputError(
                "a budget needs a cost spec that says what each action uses, such as "
                f"'uses: {{{self.costs.actions[-1]}: 5}}'. A use may be a column or a formula."
            )
        if self.limits.max_miss and not self.misses.any():
            raise InputError(
                "--max-miss: no decision counts as a miss, since none is right only for a class "
                "that it does not name. Name fewer classes, or check the costs."
            )

    @property
    def caps(self) -> dict[str, list[int]]:
        """For each cap on misses, its classes."""
        classes = self.costs.classes
        return {
            cap: [classes.index(name) for name in names]
            for cap, names in self.limits.guarded(classes).items()
        }

    @property
    def misses(self) -> Array:
        """For each action, whether it is right for some class, but for none with a cap."""
        actions, right = np.arange(len(self.costs.actions)), self.costs.right_actions
        guarded = [k for classes in self.caps.values() for k in classes]
        return np.isin(actions, right) & ~np.isin(actions, right[guarded])

    def to_json(self) -> dict[str, Any]:
        saved = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "costs"}
        return saved | {"limits": asdict(self.limits)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], costs: Costs) -> Self:
        return cls(costs, **{**saved, "limits": Limits(**saved["limits"])})

    @classmethod
    def described_in(cls, label: str, costs: Costs) -> Self:
        """With the limits in a protocol's label, but for the class shares."""
        return cls(costs, Limits.described_in(label, costs.classes, costs.actions))

    def decide(self, estimates: Estimates, lots: Floats | None = None) -> Ints:
        """Each row's action. Capacities and a budget hold for the batch or, given ``lots``, by
        their prices."""
        regrets, barred = self._regrets(estimates), self._barred(estimates)
        sizes = _sizes(estimates)
        resources, budget = self._resources(sizes), self._budget(estimates.uses, sizes)
        if lots is None:
            return allocate(regrets, resources, sizes, budget, barred)
        if budget and self.limits.budget == 0:  # no price is high enough for every new row
            barred = (budget.uses > 0) | (False if barred is None else barred)
        elif budget and self.budget_price:
            regrets = at_budget_price(regrets, with_lots(budget.uses, lots), self.budget_price)
        return at_prices(regrets, resources, np.array(self.prices), lots, barred)

    def forced_by(
        self, estimates: Estimates, actions: Ints, lots: Floats | None = None
    ) -> list[str]:
        """For each row that ``decide`` denied its cheapest action, the limit that did. Else "".

        It is the budget if the other limits alone would have allowed that action, or if its
        capacity has room.
        """
        regrets, rows = self.corrected(estimates).regrets, np.arange(len(actions))
        wanted, words = regrets.argmin(axis=1), self.limits.in_words
        reasons = np.full(len(actions), words.get("--capacity", ""), dtype=object)
        if self.limits.has_budget:
            others = replace(self, limits=replace(self.limits, budget=None, budget_total=None))
            is_allowed = others.decide(estimates, lots) == wanted
            if lots is None:
                sizes = _sizes(estimates)
                used = np.bincount(actions, sizes, len(self.costs.actions))
                room = self._shares(sizes) * sizes.sum() - used
                is_allowed |= sizes <= room[wanted] + 1e-6
            reasons[is_allowed] = words.get("--budget") or words["--budget-total"]
        if (barred := self._barred(estimates)) is not None:
            reasons[barred[rows, wanted]] = words["--max-miss"]
        reasons[regrets[rows, actions] == 0] = ""
        return reasons.tolist()

    def check(self, estimates: Estimates, is_batch: bool = True) -> None:
        """Raises ``Unsuitable`` if ``decide`` cannot keep the limits on these rows."""
        if self.limits.estimates_shares and estimates.probabilities is not None:
            self._check_estimated_shares(estimates.probabilities)
        if is_batch:
            self._check_room_for_urgent_rows(estimates)
            self._check_budget(estimates)

    def breach(self, actions: Ints, sizes: Floats | None, uses: Floats | None) -> str:
        """How decisions that were made elsewhere pass a capacity or the budget, if they do."""
        sizes = np.ones(len(actions)) if sizes is None else sizes
        used, n_rows = np.bincount(actions, sizes, len(self.costs.actions)), sizes.sum()
        for name, count, share in zip(self.costs.actions, used, self._shares(sizes), strict=True):
            if count > share * n_rows + 1e-6:
                return (
                    f"give {name!r} to {count / n_rows:.1%} of {len(actions):,} rows, beyond the "
                    f"{self.limits.in_words['--capacity']}"
                )
        budget = self._budget(uses, sizes)
        if budget and (spent := budget.spent(actions, sizes)) > budget.total * (1 + TOLERANCE):
            return (
                f"use {spent:.10g} on {len(actions):,} rows, where the budget allows "
                f"{budget.total:.10g}"
            )
        return ""

    def breach_of_caps(self, actions: Ints, y: Ints) -> str:
        """How they miss more rows than chance can explain, if they do."""
        for name, classes in self.caps.items():
            missed, rate = self.misses[actions[np.isin(y, classes)]], self.limits.max_miss[name]
            if bdtrc(missed.sum() - 1, len(missed), rate) < _BEYOND_CHANCE:
                return (
                    f"miss {missed.sum()} of the {len(missed)} rows of {name!r}, beyond the "
                    f"max miss {name}={rate:g}"
                )
        return ""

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

    def for_tuning(self, n_tested: int) -> Self:
        """For validation rows. They have the training shares, and there is no threshold yet.

        A count is of the ``n_tested`` rows, so they get the same share. ``fit`` has no such rows.
        """
        if self.limits.counts and not n_tested:
            warnings.warn(_TUNED_WITHOUT_COUNT, stacklevel=1)
        limits = self.limits.as_shares_of(n_tested)
        return replace(self, limits=replace(limits, estimates_shares=False, max_miss={}))

    def check_held_out(self, y: Ints, groups: Ints | None, share: float) -> None:
        """Before any fitting: whether this ``share`` of the training rows can set a threshold."""
        for name, classes in self.caps.items():
            count, rate = independent_rows(np.isin(y, classes), groups), self.limits.max_miss[name]
            units = "rows of" if groups is None else "groups of equal size with"
            if count < (needed := rows_needed(rate, len(self.caps))):
                raise Unsuitable(
                    f"--max-miss {name}={rate:g} needs {needed:,} held-out {units} {name!r}, so "
                    f"about {round(needed / share):,} in training, and only {count:,} are held out"
                )

    def with_threshold(self, held_out: Estimates, y: Ints, groups: Ints | None = None) -> Self:
        """For the caps on misses, from rows that no fitting has seen: the strictest cap's."""
        urgency, threshold = self._urgency(held_out), np.inf
        for name, classes in self.caps.items():
            is_guarded = np.isin(y, classes)
            count, own = independent_rows(is_guarded, groups), np.sort(urgency[is_guarded])
            rank = safe_rank(count, self.limits.max_miss[name], len(self.caps))
            threshold = min(threshold, own[(rank - 1) * len(own) // count])
        step = replace(self, threshold=float(threshold - TOLERANCE * abs(threshold)))
        if not self.limits.estimates_shares:
            # These rows are no batch, so only a share or a mean can be tried on them.
            replace(step, limits=self.limits.as_shares_of(0)).check(held_out)
        return step

    def with_prices(self, out_of_fold: Estimates, in_sample: Estimates) -> Self:
        """The least prices at which rows like these stay within the capacities and the budget.

        Estimates on training rows are too sure, so those out of fold set the prices. But a method
        that gives few different estimates gives other ones in each fold, and then only the final
        fit shows which of them is at the margin.
        """
        if self.limits.counts:  # of a batch whose size is not known
            return self
        own, lots = self._priced(in_sample), np.zeros(in_sample.expected.shape)
        is_tied = own.decide(in_sample, lots) != own.decide(in_sample, lots + _HIGHEST_LOT)
        shares = [1, *self.limits.capacity.values()]
        if self.limits.budget and in_sample.uses is not None:
            shares.append(self.limits.budget / (in_sample.uses.max(axis=1).mean() or 1))
        if is_tied.sum() >= _FEWEST_TIED and is_tied.mean() > min(filter(None, shares)) / 10:
            tied = in_sample.regrets[is_tied].sum(axis=1)
            if np.isin(out_of_fold.regrets.sum(axis=1), tied).mean() < is_tied.mean() / 4:
                return own
        return self._priced(out_of_fold)

    def _priced(self, estimates: Estimates) -> Self:
        regrets, barred = self._regrets(estimates), self._barred(estimates)
        sizes = _sizes(estimates)
        resources, price = self._resources(sizes), None
        if budget := self._budget(estimates.uses, sizes):
            self._check_budget(estimates)
            price, regrets = budget_price_for(regrets, resources, sizes, budget, barred)
        prices = prices_for(regrets, resources, sizes, barred)
        return replace(self, prices=prices.tolist(), budget_price=price)

    def _shares(self, sizes: Floats) -> Floats:
        """For each action, the share of these rows that may get it."""
        capacity = self.limits.as_shares_of(sizes.sum()).capacity
        return np.array([capacity.get(action, 1.0) for action in self.costs.actions])

    def _resources(self, sizes: Floats) -> Resources:
        shares = self._shares(sizes)
        scarce = np.flatnonzero(shares < 1)
        return Resources(1.0 * (scarce[:, None] == np.arange(len(shares))), shares[scarce])

    def _budget(self, uses: Floats | None, sizes: Floats) -> Budget | None:
        mean, total = self.limits.budget, self.limits.budget_total
        if mean is not None:
            total = mean * math.fsum(sizes.tolist())
        if total is None:
            return None
        assert uses is not None
        return Budget(uses, total)

    def _regrets(self, estimates: Estimates) -> Floats:
        regrets = self.corrected(estimates).regrets
        if estimates.weights is not None and self.limits.shares_out:
            # A row of weight 0 comes last, but still has a cheapest action.
            regrets = regrets * np.maximum(estimates.weights, TOLERANCE)[:, None]
        return regrets

    def _barred(self, estimates: Estimates) -> Array | None:
        """(N, A): the misses of urgent rows."""
        return np.outer(self._is_urgent(estimates), self.misses) if self.limits.max_miss else None

    def _urgency(self, estimates: Estimates) -> Floats:
        """What avoiding a miss saves. Class shares stay out: estimated ones vary with the batch."""
        regrets, misses = estimates.regrets, self.misses
        return regrets[:, misses].min(axis=1) - regrets[:, ~misses].min(axis=1)

    def _is_urgent(self, estimates: Estimates) -> Array:
        return self._urgency(estimates) >= self.threshold

    def _check_room_for_urgent_rows(self, estimates: Estimates) -> None:
        if not (self.limits.max_miss and self.limits.has_capacity):
            return
        actions, sizes = np.array(self.costs.actions)[~self.misses].tolist(), _sizes(estimates)
        room = self._shares(sizes)[~self.misses] * sizes.sum()
        room = np.floor(room + TOLERANCE) if (sizes == 1).all() else room
        needed = sizes[self._is_urgent(estimates)].sum()
        if needed > room.sum() + TOLERANCE:
            rows = needed - room[1:].sum()
            enough = str(min(math.ceil(1000 * rows / sizes.sum()) / 1000, 1.0))
            if actions[0] in self.limits.counts:
                enough = f"{math.ceil(rows)}rows"
            caps = ",".join(f"{name}={rate:g}" for name, rate in self.limits.max_miss.items())
            raise Unsuitable(
                f"--max-miss {caps} cannot be kept within the capacity: "
                f"{needed / sizes.sum():.1%} of {len(sizes):,} rows need "
                f"{' or '.join(map(repr, actions))}. It would take --capacity "
                f"{actions[0]}={enough}, or a higher rate of misses"
            )

    def _check_budget(self, estimates: Estimates) -> None:
        sizes, limits = _sizes(estimates), self.limits
        if (budget := self._budget(estimates.uses, sizes)) is None:
            return
        uses = budget.uses - budget.uses.min(axis=1, keepdims=True)
        thriftiest = allocate(uses, self._resources(sizes), sizes, barred=self._barred(estimates))
        if budget.suffices_for(thriftiest, sizes):
            return
        flag, least = "--budget-total", budget.spent(thriftiest, sizes)
        if limits.budget is not None:
            flag, least = "--budget", least / sizes.sum()
        others = [f for f in ("--capacity", "--max-miss") if f in limits.in_words]
        under = f" under {' and '.join(others)}" if others else ""
        raise Unsuitable(
            f"no decisions on these {len(sizes):,} rows{under} are within the "
            f"{limits.in_words[flag]}. It would take {flag} {_rounded_up(least)}"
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


def _rounded_up(amount: float) -> str:
    """
    >>> _rounded_up(1234.5671), _rounded_up(0.1 + 0.2)
    ('1234.57', '0.3')
    """
    return f"{Context(6, ROUND_CEILING).create_decimal(f'{amount:.15g}'):f}"


def _confidence(n_caps: int) -> float:
    """Of each cap, so that all hold together with ``CONFIDENCE`` (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / n_caps


def rows_needed(max_miss: float, n_caps: int = 1) -> int:
    """The fewest held-out rows of a class that can show so low a rate of misses.

    >>> rows_needed(0.05), rows_needed(0.05, n_caps=2)
    (59, 72)
    """
    return math.ceil(math.log(1 - _confidence(n_caps)) / math.log1p(-max_miss))


def safe_rank(count: int, max_miss: float, n_caps: int = 1) -> int:
    """The largest k such that, with the confidence, at most ``max_miss`` of a distribution lies
    below the kth smallest of ``count`` draws (Tong, Feng and Li 2018)."""
    if count < (needed := rows_needed(max_miss, n_caps)):
        raise Unsuitable(
            f"a cap of {max_miss:g} on misses needs {needed:,} held-out rows of the class, and "
            f"there are {count:,}"
        )
    return int((bdtrc(np.arange(count), count, max_miss) >= _confidence(n_caps)).sum())
