"""Give each row an action, at the least total cost, when actions use scarce resources.

This is a linear program, and its dual gives each resource a price. At those prices every row takes
its own cheapest action, and only the rows at the margin are in doubt. So the prices are guessed
from a sample, and the program is solved for those rows alone (as Portnoy and Koenker 1997 do for
quantile regression). The time is then close to linear in the rows.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cscbench.arrays import Floats, Ints
from cscbench.costs.arguments import rounded
from cscbench.hashing import derive_seed

_FEW_ROWS, _SAMPLE_STEP = 600, 6
_SLACK = 1e-9  # of a row, for rounding in sums of sizes
_SOLVER_TOLERANCE = 1e-7
_LOT_WEIGHT = 1e-4  # the most by which a lot lowers a gain


class Resources(NamedTuple):
    """A capacity is a resource of which its action uses 1. Some action must use none at all."""

    use: Floats  # (R, A): what one row takes of each, if it gets the action
    supply: Floats  # (R,): for each row of the batch

    def suffice_for(self, choices: Ints, sizes: Floats) -> bool:
        used = self.use @ np.bincount(choices, sizes, self.use.shape[1])
        return bool((used <= self.supply * sizes.sum() + _SLACK).all())


def allocate(regrets: Floats, resources: Resources, sizes: Floats) -> Ints:
    """The cheapest choices that the resources allow. A row counts as ``sizes`` rows.

    >>> half = Resources(np.array([[0, 1.0]]), np.array([0.5]))
    >>> allocate(np.array([[1.0, 0], [5, 0], [0, 2], [3, 0]]), half, np.ones(4))
    array([0, 1, 0, 1])
    """
    choices = regrets.argmin(axis=1)
    if resources.suffice_for(choices, sizes):
        return choices
    scarce, choices, gains = _gains(regrets, resources)
    taken, _ = _solve(gains, sizes, resources.use[:, scarce], resources.supply * sizes.sum())
    return np.where(taken < 0, choices, scarce[taken])


def prices_for(regrets: Floats, resources: Resources, sizes: Floats) -> Floats:
    """For each action, the price at which ``at_prices`` keeps rows like these within the supply."""
    scarce, _, gains = _gains(regrets, resources)
    lots = np.random.default_rng(derive_seed("lots")).random(gains.shape)
    gains = gains * (1 - _LOT_WEIGHT * lots)
    _, prices = _solve(gains, sizes, resources.use[:, scarce], resources.supply * sizes.sum())
    return prices @ resources.use


def at_prices(regrets: Floats, resources: Resources, prices: Floats, lots: Floats) -> Ints:
    """Each row alone. Its (N, A) ``lots``, from 0 to 1, let a share of the tied rows through."""
    scarce, fallback, gains = _gains(regrets, resources)
    net = gains * (1 - _LOT_WEIGHT * lots[:, scarce]) - prices[scarce]
    net[:, resources.use[resources.supply == 0][:, scarce].any(axis=0)] = -np.inf
    return np.where(net.max(axis=1) > 0, scarce[net.argmax(axis=1)], fallback)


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
    # Equal rows are served in a shuffled order, since a file may be sorted by class.
    rows = np.random.default_rng(0).permutation(len(gains))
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
