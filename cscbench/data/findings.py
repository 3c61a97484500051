"""What only the user can settle about some data, and the error that asks about all of it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cscbench.errors import InputError, listed
from cscbench.options import ReadOptions

# A pattern counts if chance would give it this rarely, anywhere in the file.
CHANCE = 1e-3

_MOST_SHOWN = 12


@dataclass(frozen=True)
class Finding:
    column: str | None
    text: str  # the cause and the choices
    option: str | None  # the careful choice, which takes the column; None if the file must change


@dataclass(frozen=True)
class Audit:
    """What the audit did to a data set, and what it leaves to the user."""

    accepted: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()  # left out
    copies: int = 0  # rows that repeat an earlier one, and stay on its side
    splits_copies: bool = False  # the catalog knows of copies, and splits them as its papers did
    findings: tuple[Finding, ...] = ()

    @property
    def facts(self) -> dict[str, object]:
        """As JSON holds them, in a store and for ``inspect data``."""
        return {name: value for name, value in vars(self).items() if name != "findings"}


class StoppedByFindings(InputError):
    """``options`` would go on. A list of columns there replaces the one that was given."""

    def __init__(self, message: str, options: Mapping[str, Sequence[str]] | None = None):
        super().__init__(message)
        self.findings, self.options = message, options or {}

    def __str__(self) -> str:
        return self.with_command([])

    def with_command(self, words: Sequence[str]) -> str:
        """The message, ending in the command that failed with the flags that let it go on."""
        if not self.options:
            return self.findings
        flags = {
            f"--{option}": ",".join(name.replace(",", "\\,") for name in names)
            if option not in ("group", "time")
            else names[0]
            for option, names in self.options.items()
        }
        kept = [
            word
            for before, word in zip(["", *words], words, strict=False)
            if before not in flags and word.partition("=")[0] not in flags
        ]
        command = shlex.join([*kept, *(word for pair in flags.items() for word in pair)])
        return f"{self.findings}\nTo go on{'' if words else ', use'}: {command}"


def stop_for(heading: str, findings: Sequence[Finding], given: ReadOptions) -> StoppedByFindings:
    lines = [f"{heading} {findings[0].text}"]
    if len(findings) > 1:
        about = listed(dict.fromkeys(one.column for one in findings if one.column))
        lines = [f"{heading} Check {about}:", *(f"- {one.text}" for one in findings[:_MOST_SHOWN])]
    if len(findings) > _MOST_SHOWN:
        lines.append(f"- And {len(findings) - _MOST_SHOWN:,} more.")
    options: dict[str, list[str]] = {}
    for finding in findings:
        if finding.option is None or finding.column is None:
            return StoppedByFindings("\n".join(lines))
        names = options.setdefault(finding.option, list(getattr(given, finding.option) or ()))
        if finding.column not in names:
            names.append(finding.column)
    return StoppedByFindings("\n".join(lines), options)
