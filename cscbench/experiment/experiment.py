"""An experiment: the options of ``cscbench run``, wherever they came from, checked together."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from cscbench.costs.limits import Limits
from cscbench.errors import InputError, unknown_name
from cscbench.experiment.objects import as_method, as_text, with_named_objects
from cscbench.experiment.protocol import Protocol
from cscbench.option_types import Values, as_list, checked, given, is_estimator
from cscbench.options import DEFAULT_BACKTESTS, GIVEN, RUN, RunOptions, with_reading


@dataclass(frozen=True)
class Shard:
    number: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str | None) -> "Shard":
        if text is None:
            return cls()
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", str(text).strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(f"--shard {text}: write I/N, with I from 1 to N, such as 2/8.")
        return cls(int(found[1]), int(found[2]))

    def holds(self, offset: int, split_index: int) -> bool:
        """One method's splits are dealt out in turn, from an offset that hashes its content.

        So the slow methods are shared evenly, and adding methods, data or repeats moves no cell.

        >>> [index for index in range(10) if Shard(2, 4).holds(7, index)]
        [2, 6]
        """
        return (offset + split_index) % self.count == self.number - 1


@dataclass(frozen=True)
class MethodChoice:
    """One entry of ``algo``. Its own learner, parameters and grid override the experiment's."""

    name: Any  # or, from Python, a class
    learner: tuple[Any, ...] = ()
    param: Values = field(default_factory=dict)
    grid: Values = field(default_factory=dict)
    label: str = ""  # its name in tables


@dataclass(frozen=True)
class Experiment(RunOptions):
    algo: tuple[MethodChoice, ...] = ()

    def __post_init__(self) -> None:
        if not self.algo:
            raise InputError("name a method with --algo. `cscbench list algos` shows them all.")
        Shard.parse(self.shard)
        if self.reading.fold_column and self.folds not in (None, GIVEN):
            raise InputError("--folds and --fold-column are different protocols. Choose one.")

    @property
    def _has_given_folds(self) -> bool:
        return self.folds == GIVEN or self.reading.fold_column is not None

    @property
    def protocol(self) -> Protocol:
        time_ordered = self.reading.time is not None
        is_backtest = time_ordered and self.test_data is None
        return Protocol(
            test_size=self.test_size,
            folds=None if isinstance(self.folds, str) else self.folds,
            given_folds=self._has_given_folds,
            is_reseeded=self._has_given_folds and (self.repeats or 1) > 1,
            given_test_set=self.test_data is not None,
            validation_size=self.validation_size,
            tune=self.tune,
            seed=self.seed,
            stratify=self.stratify,
            refit=self.refit,
            time_ordered=time_ordered,
            backtests=(self.repeats or DEFAULT_BACKTESTS) if is_backtest else 0,
            limits=Limits.of(self.capacity, self.max_miss, self.class_shares, self.budget),
            importance=self.importance,
        )

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Experiment":
        """Build one from flat options, named as the flags are. None means "not given"."""
        values = checked(with_named_objects(given(options, RUN)), RUN)
        values["algo"] = tuple(map(_as_choice, values.get("algo", ())))
        return cls(**with_reading(values))


def as_flags(options: Mapping[str, Any]) -> Iterator[str]:
    r"""Options as they are typed. Those that are None or empty are left out.

    >>> print(*as_flags({"tune": False, "drop": ["a", "b,c"], "param": {"C": 2}, "seed": None}))
    --no-tune --drop a,b\,c --param C=2
    """

    def typed(value: Any) -> str:
        if not isinstance(value, list | tuple):
            return as_text(value)
        return ",".join(as_text(item).replace(",", "\\,") for item in value)

    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        elif isinstance(value, Mapping):
            for parameter, values in value.items():
                yield from (f"--{flag}", f"{parameter}={typed(values)}")
        elif value is not None and (text := typed(value)):
            yield from (f"--{flag}", text)


def _as_choice(entry: Any) -> MethodChoice:
    if isinstance(entry, str):
        return MethodChoice(entry)
    if is_estimator(entry):
        entry = as_method(entry)
    elif isinstance(entry, Mapping) and is_estimator(entry.get("name")):
        own = as_method(entry["name"])
        entry = {
            **own,
            **entry,
            "name": own["name"],
            "param": {**own.get("param", {}), **entry.get("param", {})},
        }
    known = [option.name for option in fields(MethodChoice)]
    if not isinstance(entry, Mapping) or "name" not in entry:
        raise InputError(f"each algo is a name, or a mapping with {', '.join(known)}: {entry!r}.")
    for key in entry:
        if key not in known:
            raise unknown_name("key", key, known, f"algo {entry['name']}")
    return MethodChoice(
        entry["name"],
        as_list(entry.get("learner", ())),
        RUN["param"].checked(entry.get("param", {})),
        RUN["grid"].checked(entry.get("grid", {})),
        str(entry.get("label", "")),
    )
