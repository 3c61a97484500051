"""How the time to decide under two capacities grows with the rows.

    python -m benchmarks.capacities

The expected costs are synthetic, with long tails. The peer is one linear program over all rows.
"""

import sys

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from benchmarks.measure import print_table, timed, verdict
from cscbench.arrays import Floats
from cscbench.costs.allocation import Resources, allocate

ROWS, MOST_FOR_PEER, MOST_GROWTH = (5_000, 50_000, 500_000), 50_000, 1.3
LIMITS = Resources(np.array([[0, 1.0, 0], [0, 0, 1]]), np.array([0.05, 0.1]))


def whole_program(costs: Floats) -> float:
    n = len(costs)
    uses = sparse.vstack([np.tile(np.eye(2), n), sparse.kron(sparse.eye(n), np.ones((1, 2)))])
    bounds = np.concatenate([LIMITS.supply * n, np.ones(n)])
    return costs[:, 0].sum() + linprog((costs[:, 1:] - costs[:, :1]).ravel(), uses, bounds).fun


def measured(n: int) -> tuple[float, str, bool]:
    """Our seconds, how many times longer the peer takes, and whether it finds the same cost."""
    random = np.random.default_rng(0)
    costs = random.lognormal(size=(n, 1)) * random.random((n, 3))
    costs -= costs.min(axis=1, keepdims=True)
    seconds, choices = timed(lambda: allocate(costs, LIMITS, np.ones(n)))
    if n > MOST_FOR_PEER:
        return seconds, "", True
    peer, least = timed(lambda: whole_program(costs))
    return seconds, f"{peer / seconds:.1f}", np.isclose(costs[np.arange(n), choices].sum(), least)


def main() -> int:
    seconds, ratios, are_optimal = zip(*map(measured, ROWS), strict=True)
    rows = [[f"{n:,}", f"{s:.3f}", r] for n, s, r in zip(ROWS, seconds, ratios, strict=True)]
    print_table(["Rows", "cscbench (s)", "Times faster than one program"], rows)
    power = np.polyfit(np.log(ROWS), np.log(seconds), 1)[0]
    target = f"the optimum, in a time of at most rows^{MOST_GROWTH} (it is rows^{power:.2f})"
    return verdict(target, all(are_optimal) and power <= MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
