"""The errors that users see as one message."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message says where it is, what is wrong and what to do."""


class Unsuitable(ValueError):
    """A method or learner declines a problem. The runner records a skip with this reason."""


def as_note(warning: Warning | str) -> str:
    """Its first line. Its Python class and its place in the code tell a user nothing."""
    return str(warning).strip().partition("\n")[0]


def listed(names: Iterable[object], limit: int = 12) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - limit} more" if len(quoted) > limit else ""
    return ", ".join(quoted[:limit]) + rest


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else the choices.

    >>> suggestion("doctor", ["absolute", "doctor-averaged"])
    "Did you mean 'doctor-averaged'?"
    """
    known = list(known)
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    longer = [own for folded, own in by_folded.items() if folded.startswith(name.casefold())]
    if len(name) > 2 and 0 < len(longer) <= 4:
        return f"Did you mean {' or '.join(map(repr, longer))}?"
    return f"Choose from {listed(known, limit=40)}."


def unknown_name(kind: str, name: str, known: Iterable[str], where: str = "") -> InputError:
    """The error for a name that is not among ``known``; ``where`` is the file or flag."""
    prefix = f"{where}: " if where else ""
    return InputError(f"{prefix}unknown {kind} {name!r}. {suggestion(name, known)}")
