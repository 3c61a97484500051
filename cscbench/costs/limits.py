"""What a user asks of decisions, besides a low cost: capacities, a budget, caps on misses, and
class shares."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Self

from cscbench.errors import InputError, listed, unknown_name

ESTIMATE = "estimate"
_NUMBER = "[-+.e0-9]+"


@dataclass(frozen=True)
class Limits:
    capacity: Mapping[str, float] = field(default_factory=dict, hash=False)  # shares, by action
    max_miss: Mapping[str, float] = field(default_factory=dict, hash=False)  # by class, or a+b
    class_shares: Mapping[str, float] = field(default_factory=dict, hash=False)
    estimates_shares: bool = False
    counts: Mapping[str, int] = field(default_factory=dict, hash=False)  # capacities in rows
    budget: float | None = None  # for each row of a batch
    budget_total: float | None = None  # for the whole batch

    @classmethod
    def of(
        cls,
        capacity: Any = None,
        max_miss: Any = None,
        class_shares: Any = None,
        budget: Any = None,
        budget_total: Any = None,
    ) -> Self:
        """From dictionaries, or from texts such as ``check=0.05``."""
        estimates = isinstance(class_shares, str) and class_shares == ESTIMATE
        shares, counts = _capacities(capacity)
        limits = cls(
            shares,
            _shares("--max-miss", "CLASS", max_miss),
            {} if estimates else _shares("--class-shares", "CLASS", class_shares),
            estimates,
            counts,
            _amount("--budget", budget),
            _amount("--budget-total", budget_total),
        )
        if not all(0 < rate < 1 for rate in limits.max_miss.values()):
            raise InputError("--max-miss takes rates above 0 and below 1.")
        if sum(limits.class_shares.values()) > 1 + 1e-6:
            raise InputError("--class-shares add up to more than 1. Correct them.")
        if budget is not None and budget_total is not None:
            raise InputError("--budget and --budget-total limit the same thing. Keep one.")
        return limits

    @classmethod
    def described_in(cls, label: str, classes: Sequence[str], actions: Sequence[str]) -> Self:
        """All but the class shares, from a protocol's label, which a store keeps.

        >>> label = "5-fold, capacity a b=0.1 c=20 rows, budget 2.5, max miss x+y=0.1, seed 0"
        >>> print(Limits.described_in(label, ("x", "y", "z"), ("c", "a b", "d")))
        capacity a b=0.1 c=20 rows, budget 2.5, max miss x+y=0.1
        """

        def pairs(what: str, names: Sequence[str]) -> list[tuple[str, str, str]]:
            name = f"(?:{'|'.join(map(re.escape, names))})"
            pair = rf" ({name}(?:\+{name})*)=({_NUMBER})( rows?(?= |,|$))?"
            found = re.search(f", {what}((?:{pair})+)(?:,|$)", label)
            return re.findall(pair, found[1] if found else "")

        def amount(what: str) -> float | None:
            found = re.search(f", {what} ({_NUMBER})(?:,|$)", label)
            return float(found[1]) if found else None

        capacities = pairs("capacity", actions)
        return cls(
            {name: float(share) for name, share, unit in capacities if not unit},
            {name: float(rate) for name, rate, _ in pairs("max miss", classes)},
            counts={name: int(count) for name, count, unit in capacities if unit},
            budget=amount("budget"),
            budget_total=amount("total budget"),
        )

    def updated(self, new: "Limits") -> "Limits":
        """With each kind of limit that ``new`` has in place of this one's."""
        shares = new if new.has_shares else self
        places = new if new.has_capacity else self
        money = new if new.has_budget else self
        return Limits(
            places.capacity,
            new.max_miss or self.max_miss,
            shares.class_shares,
            shares.estimates_shares,
            places.counts,
            money.budget,
            money.budget_total,
        )

    def as_shares_of(self, n_rows: float) -> Self:
        """For batches of any size, what the counts and a total allow in one of this size.

        With no size there is no such share, and they are left out.

        >>> print(Limits.of("check=200", budget_total=8000).as_shares_of(4000))
        capacity check=0.05, budget 2
        """
        relative = replace(self, counts={}, budget_total=None)
        if not n_rows:
            return relative
        shares = {name: min(count / n_rows, 1.0) for name, count in self.counts.items()}
        budget = self.budget if self.budget_total is None else self.budget_total / n_rows
        return replace(relative, capacity={**self.capacity, **shares}, budget=budget)

    def check_names(self, classes: Sequence[str], actions: Sequence[str]) -> None:
        guarded = [name for names in self.guarded(classes).values() for name in names]
        for flag, given, kind, names in (
            ("--capacity", [*self.capacity, *self.counts], "action", actions),
            ("--max-miss", guarded, "class", classes),
            ("--class-shares", self.class_shares, "class", classes),
        ):
            for name in given:
                if name not in names:
                    raise unknown_name(kind, name, names, flag)
        if all(self.capacity.get(action, 1) < 1 or action in self.counts for action in actions):
            raise InputError("--capacity must leave one action free, for the other rows.")
        if self.has_shares and len(guarded) > len(self.max_miss):
            raise InputError(
                "--max-miss with a + needs those classes in the mix that training had, and "
                "--class-shares changes it. Give each class its own rate."
            )
        if self.class_shares:
            self.shares_of(classes)

    def guarded(self, classes: Sequence[str]) -> dict[str, list[str]]:
        """For each cap on misses, the classes whose rows it counts together."""
        return {
            name: [name] if name in classes else [part.strip() for part in name.split("+")]
            for name in self.max_miss
        }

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

    @property
    def has_capacity(self) -> bool:
        return bool(self.capacity or self.counts)

    @property
    def has_budget(self) -> bool:
        return self.budget is not None or self.budget_total is not None

    @property
    def shares_out(self) -> bool:
        """Whether the rows of a batch compete for something."""
        return self.has_capacity or self.has_budget

    def __bool__(self) -> bool:
        return self.shares_out or bool(self.max_miss) or self.has_shares

    @property
    def in_words(self) -> dict[str, str]:
        """Each kind of limit that there is, by its flag."""
        places = _written(self.capacity)
        places |= {name: f"{n} {'row' if n == 1 else 'rows'}" for name, n in self.counts.items()}
        words = {}
        if places:
            words["--capacity"] = _listing("capacity", places)
        if self.budget is not None:
            words["--budget"] = f"budget {self.budget:.15g}"
        if self.budget_total is not None:
            words["--budget-total"] = f"total budget {self.budget_total:.15g}"
        if self.max_miss:
            words["--max-miss"] = _listing("max miss", _written(self.max_miss))
        if self.class_shares:
            words["--class-shares"] = _listing("class shares", _written(self.class_shares))
        if self.estimates_shares:
            words["--class-shares"] = "estimated class shares"
        return words

    def __str__(self) -> str:
        """
        >>> print(Limits.of("check=5%", class_shares="estimate"))
        capacity check=0.05, estimated class shares
        """
        return ", ".join(self.in_words.values())


def with_one_as_all(capacity: Any) -> Any:
    """For a capacity that was stored. A bare 1 was a share before there were counts.

    >>> with_one_as_all("a=1, b=10"), with_one_as_all({"a": 1, "b": 10})
    ('a=100%, b=10', {'a': '100%', 'b': 10})
    """
    if isinstance(capacity, str):
        return re.sub(r"=\s*0*1\s*(?=,|$)", "=100%", capacity)
    if isinstance(capacity, Mapping):
        return {
            action: "100%" if re.fullmatch("0*1", str(share).strip()) else share
            for action, share in capacity.items()
        }
    return capacity


def _written(shares: Mapping[str, float]) -> dict[str, str]:
    return {name: f"{share:.12g}" for name, share in shares.items()}


def _listing(what: str, values: Mapping[str, str]) -> str:
    return " ".join([what, *(f"{name}={value}" for name, value in sorted(values.items()))])


def _amount(flag: str, given: Any) -> float | None:
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, Real) or not 0 <= float(given) < math.inf:
        raise InputError(f"{flag} takes a finite number that is 0 or more, not {given!r}.")
    return abs(float(given))  # not -0


def _pairs(flag: str, what: str, given: Any) -> Iterator[tuple[str, str]]:
    if isinstance(given, str):
        texts = (part.replace("\0", ",") for part in given.replace("\\,", "\0").split(","))
        pairs = [text.rpartition("=")[::2] for text in texts]
    elif given is not None and not hasattr(given, "items"):
        raise InputError(f"{flag} takes a dictionary, or a text such as {what}=0.05.")
    else:
        pairs = [] if given is None else list(given.items())
    return ((str(name).strip(), str(value).strip()) for name, value in pairs)


def _share(text: str) -> float | None:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return share if 0 <= share <= 1 else None


def _malformed(flag: str, name: str, text: str, remedy: str) -> InputError:
    typed = f"{name}={text}" if name else text
    return InputError(f"{flag} {typed}: {remedy}.")


def _shares(flag: str, what: str, given: Any) -> dict[str, float]:
    shares = {}
    for name, text in _pairs(flag, what, given):
        if not name or name in shares or (share := _share(text)) is None:
            remedy = (
                f"write {what}=SHARE, once for each name, with a share from 0 to 1 such as 0.05"
            )
            raise _malformed(flag, name, text, remedy)
        shares[name] = share
    return shares


def _capacities(given: Any) -> tuple[dict[str, float], dict[str, int]]:
    """The shares, and the counts: whole numbers above 1, or with the word "row".

    >>> _capacities("a=0.5, b=200, c=1.0, d=1 row")
    ({'a': 0.5, 'c': 1.0}, {'b': 200, 'd': 1})
    """
    shares, counts = dict[str, float](), dict[str, int]()
    for name, text in _pairs("--capacity", "ACTION", given):
        share, count = _share(text), re.fullmatch(r"([0-9]{1,12})(?:\.0*)?\s*(?:rows?)?", text)
        if not name or name in shares or name in counts or (share is None and count is None):
            remedy = (
                "write ACTION=SHARE or ACTION=COUNT, once for each name, with a share from 0 to 1 "
                "such as 0.05, or a whole number of rows such as 2000"
            )
            raise _malformed("--capacity", name, text, remedy)
        if share == 1 and text.isdecimal():
            remedy = f"that may be one row or all. Write {name}=1row, or {name}=100%"
            raise _malformed("--capacity", name, text, remedy)
        if share is not None:
            shares[name] = share
        elif count is not None:
            counts[name] = int(count[1])
    return shares, counts
