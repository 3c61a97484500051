"""The prices of a label's two mistakes, as a spec states them: numbers, or formulas of columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cscbench.arrays import Array, Floats
from cscbench.costs.criteria import PricedHamming
from cscbench.costs.formulas import Formulas, Origin
from cscbench.data.table import Table
from cscbench.errors import InputError, listed, unknown_name

MISTAKES = ("false_positive", "false_negative")


def has_prices(settings: Mapping[str, Any]) -> bool:
    return any(key in settings for key in MISTAKES)


def price_columns(settings: Mapping[str, Any]) -> tuple[str, ...]:
    given = (settings.get(key) for key in MISTAKES)
    prices = (p for one in given for p in (one.values() if isinstance(one, dict) else [one]))
    return Formulas([[p for p in prices if isinstance(p, str)]], settings.get("let", {})).columns


def priced_hamming(
    settings: Mapping[str, Any],
    labels: Sequence[str],
    source: str,
    rows: Table | None = None,
    known: Sequence[str] = (),
) -> PricedHamming:
    """With a price for each of the ``rows``, if a formula names a column."""
    given = [_by_label(settings.get(key, 1.0), labels, f"{source}, '{key}:'") for key in MISTAKES]
    if not any(isinstance(price, str) for prices in given for price in prices):
        return PricedHamming(
            *(
                prices if isinstance(settings.get(key), dict) else prices[0]
                for key, prices in zip(MISTAKES, given, strict=True)
            )
        )
    formulas = Formulas([list(map(str, prices)) for prices in given], settings.get("let", {}))
    rows = rows if formulas.columns else None
    origin: Origin = "training" if known else "stored"
    prices = formulas.matrices(rows, ("absent", "present"), labels, source, known, origin)
    for row, mistake, label in np.argwhere(prices < 0)[:1]:
        raise InputError(
            f"{rows.where(row) if rows else source}: the {MISTAKES[mistake]} price of "
            f"{labels[label]!r} ({given[mistake][label]}) is {prices[row, mistake, label]:g}. A "
            "price cannot be negative: correct the row, or guard the formula with max."
        )
    return PricedHamming(*(prices.swapaxes(0, 1) if rows else prices[0]))


def of_rows(prices: PricedHamming, rows: Array | slice) -> PricedHamming:
    return PricedHamming(prices.false_positive[rows], prices.false_negative[rows])


def mean_prices(prices: PricedHamming, Y: Array) -> PricedHamming:
    """Each price's mean over the rows where that mistake is possible, or else over all rows."""

    def mean(values: Floats, counts: Array) -> Floats:
        return np.average(values, axis=0, weights=counts | ~counts.any(axis=0))

    return PricedHamming(mean(prices.false_positive, Y == 0), mean(prices.false_negative, Y == 1))


def _by_label(prices: Any, labels: Sequence[str], where: str) -> list[float | str]:
    if not isinstance(prices, dict):
        return [prices] * len(labels)
    for label in prices:
        if label not in labels:
            raise unknown_name("label", label, labels, where)
    if missing := [label for label in labels if label not in prices]:
        raise InputError(f"{where} has no price for {listed(missing)}. Add one.")
    return [prices[label] for label in labels]
