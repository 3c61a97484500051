"""Tests across data sets, on a table of scores in which lower is better (Demšar, 2006)."""

from itertools import combinations

import numpy as np
from scipy import special

from cscbench.analysis import paired
from cscbench.arrays import Array, Floats


def ranks_of(scores: Floats) -> Floats:
    """Ranks within each row, from 1. Scores that differ by mere rounding share their mean rank.

    >>> ranks_of(np.array([[0.1 + 0.2, 0.3, 0.1]]))
    array([[2.5, 2.5, 1. ]])
    """
    gaps = paired.differences(scores[:, :, None], scores[:, None, :])
    return (gaps > 0).sum(axis=2) + ((gaps == 0).sum(axis=2) + 1) / 2


def friedman(ranks: Floats) -> tuple[float, float]:
    """Friedman's chi-squared, corrected for ties, and its p. It serves two methods too."""
    k = ranks.shape[1]
    centred = ranks - (k + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(statistic), float(special.chdtrc(k - 1, statistic))


def critical_difference(n_sets: int, k: int, alpha: float) -> float:
    """Nemenyi's, for k methods. Demšar's own example:

    >>> round(critical_difference(14, 4, 0.05), 2)
    1.25
    """
    from scipy.stats import studentized_range  # slow to import

    quantile = studentized_range.ppf(1 - alpha, k, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(k * (k + 1) / (6 * n_sets)))


def pairwise_wilcoxon(scores: Floats) -> tuple[Floats, Floats]:
    """Two symmetric matrices: each pair's p, and that after Holm's adjustment over all pairs."""
    k = scores.shape[1]
    gaps = (paired.with_ties_restored(*pair) for pair in combinations(scores.T, 2))
    p_values = np.array([paired.wilcoxon(pair).p for pair in gaps])
    first, second = np.triu_indices(k, 1)
    plain, adjusted = np.ones((2, k, k))
    for matrix, values in ((plain, p_values), (adjusted, paired.holm(p_values))):
        matrix[first, second] = matrix[second, first] = values
    return plain, adjusted


def level_runs(differs: Array) -> list[range]:
    """The longest runs of neighbours in which no two differ: a critical-difference diagram's bars.

    >>> level_runs(np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]], dtype=bool))
    [range(0, 2), range(1, 3)]
    """
    runs: list[range] = []
    for start in range(len(differs)):
        stop = start + 1
        while stop < len(differs) and not differs[stop, start:stop].any():
            stop += 1
        if stop - start > 1 and (not runs or stop > runs[-1].stop):
            runs.append(range(start, stop))
    return runs
