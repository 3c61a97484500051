"""Two-sided tests on the differences between two methods: over splits, periods or rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from cscbench.arrays import Floats, Ints
from cscbench.errors import InputError, unknown_name

DEFAULT_TEST = "corrected-t"
TESTS = (DEFAULT_TEST, "paired-t", "wilcoxon")
# How far two equal scores may differ, relative to their size, after floating-point arithmetic.
ROUNDING = 1e-13
FEWEST_PERIODS = 5
# A few periods cannot show how alike neighbours are, so at least this much is assumed.
LEAST_CORRELATION = 0.5
# A group's mean loss has little noise, so more of the variance comes from the shared training rows.
OVERLAP_OF_GROUPS = 2
_MOST_FOR_EXACT_P = 200


class Significance(NamedTuple):
    p: float
    sign: int  # which way the test's statistic points; 0 if neither


class Estimate(NamedTuple):
    """A mean difference. Its p and its interval come from one t distribution, so they agree."""

    mean: float
    variance: float
    degrees: float  # of freedom

    @property
    def significance(self) -> Significance:
        if self.variance == 0:
            return Significance(float(self.mean == 0), int(np.sign(self.mean)))
        statistic = abs(self.mean) / np.sqrt(self.variance)
        p = 2 * special.stdtr(self.degrees, -statistic)
        return Significance(float(p), int(np.sign(self.mean)))

    def interval(self, alpha: float) -> tuple[float, float]:
        reach = special.stdtrit(self.degrees, 1 - alpha / 2) * np.sqrt(self.variance)
        return float(self.mean - reach), float(self.mean + reach)

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.mean * factor, self.variance * factor**2, self.degrees)


def summed(parts: Sequence[Estimate]) -> Estimate:
    """The sum of independent estimates, with Satterthwaite's degrees of freedom.

    >>> [float(value) for value in summed([Estimate(1, 2, 5), Estimate(3, 2, 5)])]
    [4.0, 4.0, 10.0]
    """
    means, variances, degrees = np.array(parts, dtype=float).T
    if not (variance := variances.sum()):
        return Estimate(means.sum(), 0.0, degrees[0])
    return Estimate(means.sum(), variance, 1 / ((variances / variance) ** 2 / degrees).sum())


def over_splits(gaps: Floats, test_to_train: float = 0.0) -> Estimate:
    """Nadeau and Bengio's resampled t-test. With no overlap, it is the plain paired t-test."""
    n = len(gaps)
    return Estimate(gaps.mean(), gaps.var(ddof=1) * (1 / n + test_to_train), n - 1)


def over_periods(gaps: Floats) -> Estimate:
    """For gaps in time order, whose correlation falls by a constant factor with each period."""
    n, centred = len(gaps), gaps - gaps.mean()
    measured = centred[1:] @ centred[:-1] / (centred @ centred or 1)
    lags = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    # The mean has this share of one period's variance, and the gaps show only the rest.
    share = np.mean(max(measured, LEAST_CORRELATION) ** lags)
    return Estimate(gaps.mean(), centred.var() * share / (1 - share), n - 1)


def over_rows(gaps: Floats, groups: Ints) -> Estimate:
    """For (repeats, rows) gaps on one test set. Groups and repeats each add their variance.

    A difference that a few groups make has few degrees of freedom, however many the others are:

    >>> gaps = np.repeat([[1.0, 0.0]], [4, 996], axis=1)
    >>> round(over_rows(gaps, np.arange(1000)).significance.p, 2)
    0.12
    """
    mean, groups = gaps.mean(), np.unique(groups, return_inverse=True)[1]
    squares = np.bincount(groups, gaps.mean(axis=0) - mean) ** 2 / gaps.shape[1] ** 2
    count = len(squares)
    degrees = count - 1.0
    if squares.any():
        degrees = min(degrees, 1 / ((squares / squares.sum()) ** 2).sum())
    parts = [Estimate(mean, squares.sum() * count / (count - 1), degrees)]
    if len(gaps) > 1:
        parts.append(Estimate(0, gaps.mean(axis=1).var(ddof=1) / len(gaps), len(gaps) - 1))
    return summed(parts)


def differences(scores: Floats, baseline: Floats, rounding: float = ROUNDING) -> Floats:
    """Scores less the baseline's, with mere rounding counted as no difference."""
    gaps = scores - baseline
    return np.where(np.abs(gaps) <= _noise(scores, baseline, rounding), 0, gaps)


def with_ties_restored(scores: Floats, baseline: Floats, rounding: float = ROUNDING) -> Floats:
    """The differences, where those whose sizes differ by mere rounding get the same size.

    >>> len(set(with_ties_restored(np.array([0.3, 0.2]), np.array([0.2, 0.1]))))
    1
    """
    gaps = differences(scores, baseline, rounding)
    order = np.argsort(np.abs(gaps))[np.count_nonzero(gaps == 0) :]
    sizes, noise = np.abs(gaps[order]), _noise(scores, baseline, rounding)[order]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = np.diff(sizes) > noise[1:] + noise[:-1]
    gaps[order] = np.sign(gaps[order]) * sizes[is_new][is_new.cumsum() - 1]
    return gaps


def _noise(scores: Floats, baseline: Floats, rounding: float) -> Floats:
    return rounding * np.maximum(np.abs(scores), np.abs(baseline))


def wilcoxon(gaps: Floats) -> Significance:
    """The signed-rank test. Its direction is that of the ranks, which may not be the mean's."""
    if not gaps.any():
        return Significance(1.0, 0)
    nonzero = gaps[gaps != 0]
    _, places, counts = np.unique(np.abs(nonzero), return_inverse=True, return_counts=True)
    signed_ranks = np.sign(nonzero) * (counts.cumsum() - (counts - 1) / 2)[places]
    # scipy's exact p allows for ties and zeros only up to 13 differences.
    if len(nonzero) <= _MOST_FOR_EXACT_P:
        p = _exact_p(signed_ranks)
    else:
        from scipy import stats  # slow to import

        p = stats.wilcoxon(nonzero).pvalue
    return Significance(float(p), int(np.sign(signed_ranks.sum())))


def _exact_p(signed_ranks: Floats) -> float:
    doubled = np.rint(2 * signed_ranks).astype(int)  # a shared rank may end in a half
    chances = np.ones(1)  # of each sum of positive ranks, if the signs were random
    for rank in np.abs(doubled):
        chances = (np.append(chances, np.zeros(rank)) + np.append(np.zeros(rank), chances)) / 2
    observed = doubled[doubled > 0].sum()
    return min(1.0, 2 * min(chances[: observed + 1].sum(), chances[observed:].sum()))


def fewest_for_wilcoxon(alpha: float) -> int:
    """Winning every one of n times has the two-sided p of 2 / 2^n.

    >>> fewest_for_wilcoxon(0.05)
    6
    """
    return int(np.log2(2 / alpha)) + 1


def check_test(test: str, alpha: float) -> None:
    if test not in TESTS:
        raise unknown_name("test", test, TESTS)
    if not 0 < alpha < 1:
        raise InputError(f"--alpha must be between 0 and 1, not {alpha}.")


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment. NaN marks a test that was not made, and stays NaN.

    >>> holm(np.array([0.01, np.nan, 0.04, 0.03]))
    array([0.03,  nan, 0.06, 0.06])
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    steps = p_values[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return adjusted
