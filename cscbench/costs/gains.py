"""Gains are turned into costs at the door. Gains that pass for costs are refused there."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

import numpy as np

from cscbench.arrays import Floats, rewards_mistakes
from cscbench.errors import InputError

Entries = Literal["costs", "gains"]

_GAIN = r"gains?|profits?|pay-?offs?|rewards?|utility|utilities|benefits?|revenues?"
_COST = r"costs?|loss|losses|lost|penalty|penalties"
# A whole title, such as "Payoff matrix (EUR)". "Lost profit" and "Utility meters" are none.
_TITLE = re.compile(
    rf"(?i)[#\s]*((the )?(entries|values|numbers|cells) are )?((net|expected) )?({_GAIN})"
    r"( matrix| table)?( (in|per) [^,;]+| \(.*\))?\.?"
)
_HOW_TO_SAY = (
    "If so, add 'entries: gains' to a YAML spec, or '(gains)' to the first cell of a sheet's "
    "header. If mistakes really are cheaper, write 'costs' there."
)


def stated_entries(corner: str, titles: Iterable[str] = ()) -> Entries | None:
    r"""What a sheet says that its entries are, if it says so plainly.

    >>> stated_entries(r"truth \ prediction (profit)"), stated_entries("", ["Payoff matrix, 2024"])
    ('gains', None)
    """
    corner = unicodedata.normalize("NFKC", corner)
    notes = re.findall(r"[(\[](.*?)[)\]]", corner) + re.findall(r"^([^:]*):", corner)
    if any(re.fullmatch(r"(?i)\s*costs?\s*", note) for note in notes):
        return "costs"
    remarks = [corner.replace("_", " "), *notes, *titles]
    is_said = any(_TITLE.fullmatch(text) and speaks_of_gains(text) for text in remarks)
    return "gains" if is_said else None


def speaks_of_gains(text: str) -> bool:
    def has(words: str) -> bool:
        return re.search(rf"(?i)\b({words})\b", text.replace("_", " ")) is not None

    return has(_GAIN) and not has(f"{_COST}|negative|minus")


def as_costs(values: Floats, entries: Entries | None) -> Floats:
    return 0.0 - values if entries == "gains" else values  # -values would hold -0.0


def check_direction(
    costs: Floats, where: str, entries: Entries | None, remedy: str = _HOW_TO_SAY
) -> None:
    """Refuse (K, A) costs, with the classes' columns first, that reward being wrong."""
    if entries == "costs" or not rewards_mistakes(costs[:, : len(costs)], np.arange(len(costs))):
        return
    if entries == "gains":
        raise InputError(
            f"{where}: it says that its entries are gains, but the right answers gain the least. "
            "If they are costs, remove that word."
        )
    raise InputError(
        f"{where}: the right answers cost the most, so a method would learn to be wrong. "
        f"Are these gains? {remedy}"
    )
