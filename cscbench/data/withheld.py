"""Outcomes that are missing because of a decision, as that of a loan which was declined."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cscbench.arrays import Array, Ints
from cscbench.data.table import counted
from cscbench.errors import listed

_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class Withheld:
    rows: Ints  # that have no outcome, and got one of the actions
    decisions: Array  # the name of the action that each of them got
    actions: tuple[str, ...]
    shares: tuple[float, float]  # of rows with an outcome: under these actions, and under others
    exceptions: int  # rows with an outcome under these actions, or with none under others

    def __str__(self) -> str:
        return (
            f"{self.shares[0]:.0%} of the rows that got {listed(self.actions)} have an outcome, "
            f"and {self.shares[1]:.0%} of the others"
        )

    def reason_against(self, decisions: Array | None = None) -> str:
        """Why these decisions for all the file's rows cannot be scored, or else nothing."""
        rows = f"{counted(len(self.rows), 'row')} where {listed(self.actions)} left no outcome"
        if decisions is None:
            return f"nothing shows what another decision would cost on the {rows}"
        if count := int((decisions[self.rows] != self.decisions).sum()):
            return (
                f"it decides otherwise on {count:,} of the {rows}. So it cannot be scored, and has "
                "no saving"
            )
        return ""


def withheld_by(decisions: Sequence[str] | Array, is_known: Array) -> Withheld | None:
    """Under an action that withholds them, outcomes are surely less than half as frequent."""
    if is_known.all():
        return None
    from scipy.stats import hypergeom  # slow to import

    actions, codes = np.unique(np.asarray(decisions, dtype=object), return_inverse=True)
    sizes, known = np.bincount(codes), np.bincount(codes, is_known)
    others = (known.sum() - known) / np.maximum(len(codes) - sizes, 1)
    is_sure = hypergeom.cdf(known, len(codes), known.sum(), sizes) < _CHANCE / len(actions)
    withholds = (known / sizes < others / 2) & is_sure
    if sizes[known == 0].sum() == (~is_known).sum():
        withholds = known == 0  # however few, these are all the rows with no outcome
    if not withholds.any():
        return None
    is_under = withholds[codes]
    rows = np.flatnonzero(is_under & ~is_known)
    shares = float(is_known[is_under].mean()), float(is_known[~is_under].mean())
    exceptions = int((is_under == is_known).sum())
    return Withheld(rows, actions[codes[rows]], tuple(actions[withholds]), shares, exceptions)
