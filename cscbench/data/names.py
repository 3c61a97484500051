"""What names look like: the same as each other, or like sentences."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

_MOST_SHOWN = 6
_WHOLE_NUMBER = re.compile(r"\+?0*(0|[1-9]\d*+)(?:[.,]0{1,2})?")  # as programs respell it


def bare_name(name: str) -> str:
    """Without what programs change unasked: case, kinds of space, and a final full stop."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("\N{ZERO WIDTH SPACE}", "")
    return " ".join(plain.split()).removesuffix(".")


def plain_key(name: str) -> str:
    """As ``bare_name``, and a whole number also loses the zeros that programs add to it."""
    whole = _WHOLE_NUMBER.fullmatch(bare := bare_name(name))
    return whole[1] if whole else bare


def lookalikes(names: Iterable[str]) -> str:
    """Groups of such names, listed for a message."""
    by_key = defaultdict(list)
    for name in names:
        by_key[bare_name(name).replace(" ", "").replace("_", "")].append(name[:40])
    groups = [" and ".join(map(repr, alike[:5])) for alike in by_key.values() if len(alike) > 1]
    return "; ".join(groups[:_MOST_SHOWN])


def holds_sentences(names: Sequence[str]) -> bool:
    """Most have more words than a person's name."""
    return 2 * sum(name.count(" ") >= 3 for name in names) > len(names)
