"""Numbers and lists, as a table, a sentence or a small label says them."""

import math
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd


def decimals_for(means: Iterable[float], errors: Iterable[float] = ()) -> int:
    """Enough for four digits of the smallest mean (three if it is below 1), and one of the largest
    standard error.

    >>> [decimals_for(means) for means in ([158.64, 1990.0], [1.2345], [0.0, 0.0123], [])]
    [1, 3, 4, 3]
    >>> decimals_for([10000.4, 10000.1], [0.0, 0.02])
    2
    """
    smallest = min((abs(mean) for mean in means if abs(mean) > 0), default=1)
    widest = max((error for error in errors if error > 1e-12 * smallest), default=smallest)
    power = math.floor(math.log10(smallest))
    return max(3 - power if power >= 0 else 2 - power, -math.floor(math.log10(widest)), 0)


def mean_and_se(mean: float, se: float, decimals: int) -> str:
    """
    >>> mean_and_se(1.23456, 0.0123, 3), mean_and_se(2.0, math.nan, 1)
    ('1.235 ± 0.012', '2.0')
    """
    return f"{mean:z.{decimals}f}" + ("" if pd.isna(se) else f" ± {se:.{decimals}f}")


def marked(text: str, marker: Any) -> str:
    return text if pd.isna(marker) else f"{text} {marker}"


def aligned(entries: list[str]) -> list[str]:
    """Pad a column so that its ± signs line up."""
    parts = [entry.partition(" ± ") for entry in entries]
    left = max((len(mean) for mean, _, _ in parts), default=0)
    return [mean.rjust(left) + sign + rest if mean else "" for mean, sign, rest in parts]


def series(names: Iterable[str], limit: int = 6) -> str:
    """
    >>> series("a"), series("abc"), series("abcde", limit=3)
    ('a', 'a, b and c', 'a, b and 3 others')
    """
    names = list(names)
    if len(names) > limit:
        names[limit - 1 :] = [f"{len(names) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def with_splits(name: str, n: int, most: int) -> str:
    """A method with fewer splits than another says so."""
    return f"{name}, n={n}" if n < most else name


def percent(share: float) -> str:
    """Never rounded to none or all, unless it is.

    >>> [percent(share) for share in (0, 0.0002, 0.0456, 0.456, 0.9996, 1)]
    ['0%', 'under 0.1%', '4.6%', '46%', 'over 99%', '100%']
    """
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.99 < share < 1:
        return "over 99%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def part_of(part: float, whole: float) -> str:
    """
    >>> [part_of(part, 8) for part in (-1, 4, 9)]
    ['none', '50%', 'all']
    """
    return "none" if part <= 0 else "all" if part >= whole else percent(part / whole)


def compact(value: float) -> str:
    """A number in few letters, for a tick or an entry.

    >>> [compact(value) for value in (0.005, 12.345, 999.7, 1530, -100000, 2.5e6)]
    ['0.005', '12.3', '1k', '1.53k', '-100k', '2.5M']
    """
    value = float(f"{value:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e12:
            return f"{value / size:.3g}{suffix}"
    return re.sub(r"e([-+])0", r"e\1", f"{value:z.3g}")


def amount(value: float) -> str:
    """Three significant digits, written out.

    >>> [amount(value) for value in (0.012345, -1.2, 148_312.7, 0)]
    ['0.0123', '-1.20', '148,000', '0']
    """
    if not (value := float(f"{value:.3g}")):
        return "0"
    return f"{value:,.{max(2 - math.floor(math.log10(abs(value))), 0)}f}"
