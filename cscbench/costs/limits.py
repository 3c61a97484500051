"""What a user asks of decisions, besides a low cost: capacities, a cap on misses, class shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cscbench.errors import InputError, listed, unknown_name

ESTIMATE = "estimate"


@dataclass(frozen=True)
class Limits:
    capacity: Mapping[str, float] = field(default_factory=dict, hash=False)  # by action
    max_miss: Mapping[str, float] = field(default_factory=dict, hash=False)  # for one class
    class_shares: Mapping[str, float] = field(default_factory=dict, hash=False)
    estimates_shares: bool = False

    @classmethod
    def of(cls, capacity: Any = None, max_miss: Any = None, class_shares: Any = None) -> "Limits":
        """From dictionaries, or from texts such as ``check=0.05``."""
        estimates = isinstance(class_shares, str) and class_shares == ESTIMATE
        limits = cls(
            _shares("--capacity", "ACTION", capacity),
            _shares("--max-miss", "CLASS", max_miss),
            {} if estimates else _shares("--class-shares", "CLASS", class_shares),
            estimates,
        )
        if len(limits.max_miss) > 1 or not all(0 < r < 1 for r in limits.max_miss.values()):
            raise InputError("--max-miss takes one class, with a rate above 0 and below 1.")
        if sum(limits.class_shares.values()) > 1 + 1e-6:
            raise InputError("--class-shares add up to more than 1. Correct them.")
        return limits

    def updated(self, new: "Limits") -> "Limits":
        """With each kind of limit that ``new`` has in place of this one's."""
        shares = new if new.has_shares else self
        return Limits(
            new.capacity or self.capacity,
            new.max_miss or self.max_miss,
            shares.class_shares,
            shares.estimates_shares,
        )

    def check_names(self, classes: Sequence[str], actions: Sequence[str]) -> None:
        for flag, given, kind, names in (
            ("--capacity", self.capacity, "action", actions),
            ("--max-miss", self.max_miss, "class", classes),
            ("--class-shares", self.class_shares, "class", classes),
        ):
            for name in given:
                if name not in names:
                    raise unknown_name(kind, name, names, flag)
        if all(self.capacity.get(action, 1) < 1 for action in actions):
            raise InputError("--capacity must leave one action free, for the other rows.")
        if self.class_shares:
            self.shares_of(classes)

    def shares_of(self, classes: Sequence[str]) -> list[float]:
        """The given class shares, in this order. One class may be left out, and gets the rest."""
        given, rest = self.class_shares, 1 - sum(self.class_shares.values())
        n_open = len(classes) - len(given)
        if n_open > 1 or (not n_open and abs(rest) > 0.011):
            raise InputError(f"--class-shares needs shares for {listed(classes)} that add up to 1.")
        shares = [given.get(name, max(rest, 0)) for name in classes]
        return [share / sum(shares) for share in shares]

    @property
    def has_shares(self) -> bool:
        return bool(self.class_shares) or self.estimates_shares

    def __bool__(self) -> bool:
        return bool(self.capacity or self.max_miss) or self.has_shares

    def __str__(self) -> str:
        """
        >>> print(Limits.of("check=5%", class_shares="estimate"))
        capacity check=0.05, estimated class shares
        """
        named = {
            "capacity": self.capacity,
            "max miss": self.max_miss,
            "class shares": self.class_shares,
        }
        parts = [
            f"{what} {' '.join(f'{name}={share:.12g}' for name, share in sorted(shares.items()))}"
            for what, shares in named.items()
            if shares
        ]
        if self.estimates_shares:
            parts.append("estimated class shares")
        return ", ".join(parts)


def _shares(flag: str, what: str, given: Any) -> dict[str, float]:
    if isinstance(given, str):
        texts = (part.replace("\0", ",") for part in given.replace("\\,", "\0").split(","))
        pairs = [text.rpartition("=")[::2] for text in texts]
    elif given is not None and not hasattr(given, "items"):
        raise InputError(f"{flag} takes a dictionary, or a text such as {what}=0.05.")
    else:
        pairs = [] if given is None else list(given.items())
    shares = {}
    for name, value in pairs:
        name, text = str(name).strip(), str(value).strip()
        try:
            share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            share = -1
        if not name or name in shares or not 0 <= share <= 1:
            raise InputError(
                f"{flag} {name}{'=' * bool(name)}{text}: write {what}=SHARE, once for each name, "
                "with a share from 0 to 1 such as 0.05."
            )
        shares[name] = share
    return shares
