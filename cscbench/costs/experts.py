"""How several experts' matrices differ: in their unit, and in their opinion.

Only what a prediction costs beyond the right answer can change a decision, so that is compared.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cscbench.arrays import Floats

SCALES_DIFFER, UNITS_DIFFER = 2, 20  # from these ratios on; opinions hardly explain the second


def scale_of(matrix: Floats) -> float:
    """The typical cost of a wrong prediction beyond the right one, where it is not 0.

    It is a geometric mean, so that one large entry is not taken for another unit.

    >>> round(scale_of(np.array([[0.0, 1], [11, 2]])), 9)
    3.0
    """
    sizes = np.abs(_beyond_right(matrix))
    return float(np.exp(np.log(sizes[sizes > 0]).mean())) if sizes.any() else 0.0


def influences(experts: Mapping[str, Floats], weights: Mapping[str, float]) -> dict[str, float]:
    """Each expert's share of all that mistakes cost in the mean matrix."""
    pulls = {n: weights[n] * float(np.abs(_beyond_right(m)).sum()) for n, m in experts.items()}
    return {name: pull / (sum(pulls.values()) or 1) for name, pull in pulls.items()}


def scale_warning(
    experts: Mapping[str, Floats], weights: Mapping[str, float], least: float = SCALES_DIFFER
) -> str | None:
    """A sentence if the scales differ, unless the weights make up for that."""
    shares = influences(experts, weights)
    scales = {name: scale_of(experts[name]) for name in experts if shares[name]}
    if not scales:
        return None
    small, large = min(scales, key=scales.__getitem__), max(scales, key=scales.__getitem__)
    ratio = scales[large] / scales[small]
    if min(ratio, ratio * weights[large] / weights[small]) < least * (1 - 1e-9):
        return None
    return (
        f"the experts' scales differ: the costs of {large!r} are typically {ratio:,.1f} times "
        f"those of {small!r}, and make up {shares[large]:.0%} of the mean. Agree on one unit, or "
        "give each a weight of 1 / scale under 'weights:'."
    )


def disagreements(experts: Mapping[str, Floats], actions: Sequence[str]) -> list[dict[str, Any]]:
    """The entries on which the experts differ, the widest spread first.

    The spread is the highest less the lowest opinion, each in units of that expert's own scale.
    So two experts who differ only in their unit agree everywhere.
    """
    if len(experts) < 2:
        return []
    opinions = [_beyond_right(matrix) / (scale_of(matrix) or 1) for matrix in experts.values()]
    spreads = np.ptp(opinions, axis=0).round(9)
    entries = sorted(map(tuple, np.argwhere(spreads)), key=lambda entry: -spreads[entry])
    return [
        {
            "truth": actions[y],
            "prediction": actions[k],
            "spread": float(spreads[y, k]),
            "costs": {name: float(matrix[y, k]) for name, matrix in experts.items()},
        }
        for y, k in entries
    ]


def _beyond_right(matrix: Floats) -> Floats:
    return matrix - matrix.diagonal()[:, None]
