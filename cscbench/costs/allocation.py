"""Give each row an action, at the least total cost, when actions use scarce resources.

This is a linear program, and its dual gives each resource a price. At those prices every row takes
its own cheapest action, and only the rows at the margin are in doubt. So the prices are guessed
from a sample, and the program is solved for those rows alone (as Portnoy and Koenker 1997 do for
quantile regression). The time is then close to linear in the rows.

Each row takes its own amount of a budget, so that price is searched for apart (Everett 1963), and
the capacities are solved at each trial price.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.arguments import rounded
from cscbench.hashing import derive_seed

_FEW_ROWS, _SAMPLE_STEP = 600, 6
_SLACK = 1e-9  # of a row, for rounding in sums of sizes
_SOLVER_TOLERANCE = 1e-7
_LOT_WEIGHT = 1e-4  # the most by which a lot lowers a gain
_ROUNDING = 2.0**-51  # of a budget: 0.1 + 0.2 is within 0.3
_MOST_TRIAL_PRICES = 200


class Resources(NamedTuple):
    """A capacity is a resource of which its action uses 1. Some action must use none at all."""

    use: Floats  # (R, A): what one row takes of each, if it gets the action
    supply: Floats  # (R,): for each row of the batch

    def excess(self, choices: Ints, sizes: Floats) -> Floats:
        """(R,): how much more these choices use than there is."""
        used = self.use @ np.bincount(choices, sizes, self.use.shape[1])
        return used - self.supply * sizes.sum()

    def suffice_for(self, choices: Ints, sizes: Floats) -> bool:
        return bool((self.excess(choices, sizes) <= _SLACK).all())


class Budget(NamedTuple):
    uses: Floats  # (N, A): what each row takes of it, if it gets the action
    total: float

    def spent(self, choices: Ints, sizes: Floats) -> float:
        return math.fsum((_chosen(self.uses, choices) * sizes).tolist())

    def suffices_for(self, choices: Ints, sizes: Floats) -> bool:
        return self.spent(choices, sizes) <= self.total * (1 + _ROUNDING)


def allocate(
    regrets: Floats,
    resources: Resources,
    sizes: Floats,
    budget: Budget | None = None,
    barred: Array | None = None,
) -> Ints:
    """The cheapest choices that the resources allow. A row counts as ``sizes`` rows.

    No row gets an action that is ``barred`` for it, if the resources leave another. If no choices
    are within the budget, these use the least of it.

    >>> half = Resources(np.array([[0, 1.0]]), np.array([0.5]))
    >>> regrets = np.array([[1.0, 0], [5, 0], [0, 2], [3, 0]])
    >>> allocate(regrets, half, np.ones(4))
    array([0, 1, 0, 1])
    >>> allocate(regrets, half, np.ones(4), Budget(np.outer([1.0, 9, 1, 2], [0, 1]), 4))
    array([1, 0, 0, 1])
    """
    # Rows at the margin are rounded. A resource that does not bind must have no say in that.
    binds = np.zeros(len(resources.supply), dtype=bool)
    while True:
        binding = Resources(resources.use[binds], resources.supply[binds])
        choices = _within_limits(regrets, binding, sizes, budget, barred)
        excess = np.where(binds, 0, resources.excess(choices, sizes))
        if excess.max(initial=0) <= _SLACK:
            return choices
        binds[excess.argmax()] = True


def _within_limits(
    regrets: Floats,
    resources: Resources,
    sizes: Floats,
    budget: Budget | None,
    barred: Array | None,
) -> Ints:
    if budget is None:
        return _within_capacities(regrets, resources, sizes, barred)
    within, beyond, _ = _around_the_budget(regrets, resources, sizes, budget, barred)
    if beyond is None:
        return within
    spending = _Spending(within, resources, sizes, budget)
    for rows in _exchanges(within, beyond, resources.use.sum(axis=0) > 0):
        spending.change_if_possible(rows, beyond[rows].tolist())
    _use_the_rest(spending, _penalised(regrets, barred) * sizes[:, None])
    return spending.choices


def prices_for(
    regrets: Floats, resources: Resources, sizes: Floats, barred: Array | None = None
) -> Floats:
    """For each action, the price at which ``at_prices`` keeps rows like these within the supply."""
    scarce, _, gains = _gains(_penalised(regrets, barred), resources)
    lots = np.random.default_rng(derive_seed("lots")).random(gains.shape)
    gains = gains * (1 - _LOT_WEIGHT * lots)
    _, prices = _solve(gains, sizes, resources.use[:, scarce], resources.supply * sizes.sum())
    return prices @ resources.use


def at_prices(
    regrets: Floats, resources: Resources, prices: Floats, lots: Floats, barred: Array | None = None
) -> Ints:
    """Each row alone. Its (N, A) ``lots``, from 0 to 1, let a share of the tied rows through."""
    if not prices.any() and resources.supply.all():
        return _penalised(regrets, barred).argmin(axis=1)
    scarce, fallback, gains = _gains(_penalised(regrets, barred, prices.max()), resources)
    net = gains * (1 - _LOT_WEIGHT * lots[:, scarce]) - prices[scarce]
    net[:, resources.use[resources.supply == 0][:, scarce].any(axis=0)] = -np.inf
    return np.where(net.max(axis=1) > 0, scarce[net.argmax(axis=1)], fallback)


def budget_price_for(
    regrets: Floats, resources: Resources, sizes: Floats, budget: Budget, barred: Array | None
) -> tuple[float, Floats]:
    """The price at which rows like these keep the budget, and their regrets at that price."""
    lots = np.random.default_rng(derive_seed("budget lots")).random(regrets.shape)
    budget = budget._replace(uses=with_lots(budget.uses, lots))
    price = _around_the_budget(regrets, resources, sizes, budget, barred)[2]
    return price, at_budget_price(regrets, budget.uses, price)


def with_lots(uses: Floats, lots: Floats) -> Floats:
    """Raised a little by lot, so that a price lets a share of the tied rows through."""
    own_lots = 1024 * lots % 1  # the first digits draw for the capacities
    return uses + _LOT_WEIGHT * own_lots * _above_least(uses)


def at_budget_price(regrets: Floats, uses: Floats, price: float) -> Floats:
    return _above_least(regrets + price * _above_least(uses))


def _above_least(values: Floats) -> Floats:
    return values - values.min(axis=1, keepdims=True)


def _chosen(values: Floats, choices: Ints) -> Floats:
    return values[np.arange(len(choices)), choices]


def _shuffled(count: int) -> Ints:
    """Equal rows are served in this order, since a file may be sorted by class."""
    return np.random.default_rng(0).permutation(count)


def _penalised(regrets: Floats, barred: Array | None, price: float = 0) -> Floats:
    """A barred action costs more than any exchange of actions could save."""
    if barred is None:
        return regrets
    return regrets + barred * ((regrets.shape[1] + 1) * max(regrets.max(), price) or 1.0)


def _within_capacities(
    regrets: Floats, resources: Resources, sizes: Floats, barred: Array | None
) -> Ints:
    regrets = _penalised(regrets, barred)
    choices = regrets.argmin(axis=1)
    if resources.suffice_for(choices, sizes):
        return choices
    scarce, choices, gains = _gains(regrets, resources)
    taken, _ = _solve(gains, sizes, resources.use[:, scarce], resources.supply * sizes.sum())
    return np.where(taken < 0, choices, scarce[taken])


def _around_the_budget(
    regrets: Floats, resources: Resources, sizes: Floats, budget: Budget, barred: Array | None
) -> tuple[Ints, Ints | None, float]:
    """The budget's price, after choices within it and beyond it that are both cheapest there.

    None are beyond it if it does not bind, or cannot be kept. Each trial price is the one at which
    the best two so far cost the same.
    """
    beyond = _within_capacities(regrets, resources, sizes, barred)
    if budget.suffices_for(beyond, sizes):
        return beyond, None, 0.0
    uses = _above_least(budget.uses)
    within = _within_capacities(uses, resources, sizes, barred)
    if not budget.suffices_for(within, sizes):
        return within, None, float(regrets.max() / uses[uses > 0].min(initial=np.inf))

    def rise(values: Floats, before: Ints, after: Ints) -> float:
        return float((_chosen(values, after) - _chosen(values, before)) @ sizes)

    for _ in range(_MOST_TRIAL_PRICES):
        saving, more = rise(regrets, beyond, within), rise(uses, within, beyond)
        price = max(saving, 0) / more if more > 0 else 0.0
        priced = at_budget_price(regrets, uses, price)
        choices = _within_capacities(priced, resources, sizes, barred)
        if price == 0 or rise(priced, choices, within) <= _SLACK * saving:
            break
        if budget.suffices_for(choices, sizes):
            within = choices
        else:
            beyond = choices
    return within, beyond, price


def _exchanges(before: Ints, after: Ints, is_scarce: Array) -> Iterator[list[int]]:
    """The rows that differ, in the smallest sets that keep the capacities whatever the others do.

    A row leads from one scarce action to another, or to or from the free ones (-1). A set is a
    round trip, in which a place that stays or becomes empty is a step too.
    """
    rows = _shuffled(len(before))[::-1]
    rows = rows[before[rows] != after[rows]]
    starts, ends = (np.where(is_scarce[one[rows]], one[rows], -1) for one in (before, after))
    steps = defaultdict[int, list[tuple[int, int | None]]](list)
    for action in np.flatnonzero(is_scarce).tolist():
        filled = int((ends == action).sum() - (starts == action).sum())
        steps[action] += [(-1, None)] * max(filled, 0)
        steps[-1] += [(action, None)] * max(-filled, 0)
    for start, end, row in zip(starts.tolist(), ends.tolist(), rows.tolist(), strict=True):
        steps[start].append((end, row))
    for origin in list(steps):
        visited, trip = [origin], list[int | None]()
        while steps[visited[-1]]:
            end, moved = steps[visited[-1]].pop()
            trip.append(moved)
            if end in visited:
                first = visited.index(end)
                yield [row for row in trip[first:] if row is not None]
                del visited[first + 1 :], trip[first:]
            else:
                visited.append(end)


class _Spending:
    """Choices that stay within the limits. The budget is counted with no rounding."""

    def __init__(self, choices: Ints, resources: Resources, sizes: Floats, budget: Budget) -> None:
        self.choices, self.amounts = choices.copy(), budget.uses * sizes[:, None]
        self._sizes, self._use = sizes, resources.use
        self._room = resources.supply * sizes.sum() - resources.use[:, choices] @ sizes
        spent = budget.spent(choices, sizes)
        remainder = math.fsum([*_chosen(self.amounts, choices).tolist(), -spent])
        self._left = Fraction(budget.total * (1 + _ROUNDING)) - sum(
            map(Fraction, (spent, remainder))
        )
        self.left = float(self._left)

    def change_if_possible(self, rows: list[int], actions: list[int]) -> None:
        old = self.choices[rows]
        changes = [*self.amounts[rows, actions].tolist(), *(-self.amounts[rows, old]).tolist()]
        if math.fsum(changes) > self.left:
            return
        left = self._left - sum(map(Fraction, changes))
        room = self._room - (self._use[:, actions] - self._use[:, old]) @ self._sizes[rows]
        if left >= 0 and (room >= -_SLACK).all():
            self.choices[rows], self._room, self._left, self.left = actions, room, left, float(left)


def _use_the_rest(spending: _Spending, regrets: Floats) -> None:
    """A large row at the margin may leave much over. Those that gain most for their use get it."""
    choices, order = spending.choices, _shuffled(len(regrets))
    gains = _chosen(regrets, choices)[:, None] - regrets
    more = spending.amounts - _chosen(spending.amounts, choices)[:, None]
    places, actions = np.nonzero(((gains > 0) & (more <= spending.left))[order])
    rows = order[places]
    gains, more = gains[rows, actions], np.maximum(more[rows, actions], 0)
    queue = np.argsort(rounded(more * gains.max(initial=0) / gains), kind="stable")
    for row, action in zip(rows[queue].tolist(), actions[queue].tolist(), strict=True):
        now, amounts = choices[row], spending.amounts[row]
        fits = amounts[action] - amounts[now] <= spending.left
        if fits and regrets[row, action] < regrets[row, now]:
            spending.change_if_possible([row], [action])


def _gains(regrets: Floats, resources: Resources) -> tuple[Ints, Ints, Floats]:
    """The scarce actions, each row's best free action, and what each scarce one saves over it."""
    is_scarce = resources.use.any(axis=0)
    scarce, free = np.flatnonzero(is_scarce), np.flatnonzero(~is_scarce)
    unit = regrets.max() or 1.0
    fallback = free[rounded(regrets[:, free] / unit).argmin(axis=1)]
    gains = regrets[:, free].min(axis=1, keepdims=True) - regrets[:, scarce]
    return scarce, fallback, np.maximum(gains, 0)


def _solve(gains: Floats, sizes: Floats, use: Floats, room: Floats) -> tuple[Ints, Floats]:
    """Each row's column of ``gains``, or -1 for none, and each resource's price."""
    unit, taken = gains.max(initial=0) or 1.0, np.full(len(gains), -1)
    rows = _shuffled(len(gains))
    rows = rows[gains[rows].any(axis=1)]
    if not len(rows):
        return taken, np.zeros(len(room))
    solve = _by_sorting if use.shape == (1, 1) else _by_program
    taken[rows], prices = solve(rounded(gains[rows] / unit), sizes[rows], use, room)
    return taken, prices * unit


def _by_sorting(gains: Floats, sizes: Floats, use: Floats, room: Floats) -> tuple[Ints, Floats]:
    order, taken = np.argsort(-gains[:, 0], kind="stable"), np.zeros(len(gains), dtype=np.intp)
    left_out = order[np.cumsum(sizes[order]) * use.item() > room.item() + _SLACK]
    taken[left_out] = -1
    return taken, np.array([gains[left_out].max(initial=0) / use.item()])


def _by_program(gains: Floats, sizes: Floats, use: Floats, room: Floats) -> tuple[Ints, Floats]:
    """Equal rows enter the program as one, and then share its amounts in their order."""
    distinct, kinds = np.unique(gains, axis=0, return_inverse=True)
    if (sizes == 1).all() and np.isin(use, (0, 1)).all():
        room = np.floor(room + _SLACK)  # the program's corners are then whole rows
    amounts, prices = _amounts(distinct, np.bincount(kinds, sizes).astype(float), use, room)
    is_whole = _shared_out(amounts, kinds, sizes) > (1 - 1e-6) * sizes[:, None]
    return np.where(is_whole.any(axis=1), is_whole.argmax(axis=1), -1), prices


def _shared_out(amounts: Floats, kinds: Ints, sizes: Floats) -> Floats:
    """Each row's part of the amounts of its kind. The rows line up, and so do the amounts."""
    order, totals = np.argsort(kinds, kind="stable"), np.bincount(kinds, sizes, len(amounts))
    ends, bounds = np.empty((len(kinds), 1)), np.cumsum(amounts, axis=1)[kinds]
    ends[order, 0] = np.cumsum(sizes[order]) - (np.cumsum(totals) - totals)[kinds[order]]
    starts = np.maximum(ends - sizes[:, None], bounds - amounts[kinds])
    return np.maximum(np.minimum(ends, bounds) - starts, 0)


def _amounts(gains: Floats, sizes: Floats, use: Floats, room: Floats) -> tuple[Floats, Floats]:
    """How much of each row gets each action at the optimum, and the prices."""
    if len(gains) <= _FEW_ROWS:
        return _program(gains, sizes, use, room)
    sample = slice(None, None, _SAMPLE_STEP)
    share = sizes[sample].sum() / (sizes.sum() or 1)
    _, prices = _amounts(gains[sample], sizes[sample], use, room * share)

    # Rows with the same best actions are of one kind. Each kind has a queue for each other action,
    # which starts with the rows that would first change to it.
    shortfalls = _shortfalls(gains, prices @ use)
    patterns, kinds = np.unique(shortfalls == 0, axis=0, return_inverse=True)
    places = np.full(len(gains), len(gains))
    for kind, action in np.argwhere(~patterns):
        queue = np.flatnonzero(kinds == kind)
        queue = queue[np.argsort(shortfalls[queue, action])]
        places[queue] = np.minimum(places[queue], np.arange(len(queue)))

    count = int(np.sqrt(len(gains)) / gains.shape[1]) + 1
    while True:
        # The heads of the queues enter the program one by one, and the rest of a kind as one row.
        count *= 2
        is_head = places < count
        merged = np.where(is_head, len(patterns) + np.cumsum(is_head) - 1, kinds)
        totals = np.bincount(merged, sizes, len(patterns)).astype(float)
        offered = np.where(is_head[:, None] | patterns[kinds, :-1], gains, 0) * sizes[:, None]
        means = np.column_stack([np.bincount(merged, one, len(totals)) for one in offered.T])
        amounts, prices = _program(means / np.where(totals, totals, 1)[:, None], totals, use, room)
        amounts = _shared_out(amounts, merged, sizes)
        is_used = np.column_stack([amounts, sizes - amounts.sum(axis=1)]) > 1e-6
        if not (is_used * _shortfalls(gains, prices @ use))[~is_head].any():
            return amounts, prices


def _shortfalls(gains: Floats, prices: Floats) -> Floats:
    """By how much each action, and lastly none, falls short of the row's best at these prices."""
    net = np.column_stack([gains - prices, np.zeros(len(gains))])
    shortfalls = net.max(axis=1, keepdims=True) - net
    return np.where(shortfalls > _SOLVER_TOLERANCE * prices.max(), shortfalls, 0)


def _program(gains: Floats, sizes: Floats, use: Floats, room: Floats) -> tuple[Floats, Floats]:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    amounts, (rows, actions), unit = np.zeros(gains.shape), np.nonzero(gains), gains.max()
    if not len(rows):
        return amounts, np.zeros(len(room))
    places = np.arange(len(rows))
    of_rows = sparse.csr_array((np.ones(len(rows)), (rows, places)), (len(gains), len(rows)))
    uses, bounds = sparse.vstack([use[:, actions], of_rows]), np.concatenate([room, sizes])
    result = linprog(-gains[rows, actions] / unit, uses, bounds, method="highs-ds")
    if not result.success:
        raise ArithmeticError(f"the capacities could not be solved: {result.message}")
    amounts[rows, actions] = result.x
    return amounts, -unit * result.ineqlin.marginals[: len(room)]
