"""Free text as TF-IDF weights, by scikit-learn. What is learned is two arrays, for a model file."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats
from cscbench.data import limits
from cscbench.data.table import Column

_PLAIN_WORD = re.compile(r"\w\w+")
# Scripts that put no space between words. Korean does, but not before its many endings.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"  # Japanese
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Chinese characters
    "\uac00-\ud7a3"  # Korean
)


def words_in(text: str) -> list[str]:
    """Runs of two letters or more, with their marks, and symbols such as emoji.

    Where no spaces part the words, each character counts, and each pair of neighbours.

    >>> words_in("A well-made Crate"), words_in("पैसा खोया"), words_in("很满意, ok")
    (['well', 'made', 'crate'], ['पैसा', 'खोया'], ['很', '满', '意', '很满', '满意', 'ok'])
    """
    if text.isascii():
        return _PLAIN_WORD.findall(text.lower())
    token, character = _patterns()
    words = []
    for match in token.finditer(unicodedata.normalize("NFKC", text).lower()):
        if match["unspaced"]:
            singles = character.findall(match[0])
            words += [*singles, *map("".join, pairwise(singles))]
        else:
            words.append(match[0])
    return words


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a token, and for one character with its marks. ``re`` has no class for marks."""

    def of_category(*categories: str) -> str:
        characters = map(chr, range(0x80, 0x20000))
        return "".join(one for one in characters if unicodedata.category(one) in categories)

    mark = f"[{of_category('Mn', 'Mc', 'Me')}\u200c\u200d]"  # and the two joiners
    letter, character = rf"[^\W{_UNSPACED}]", rf"(?=\w)[{_UNSPACED}]{mark}*"
    token = f"(?P<unspaced>(?:{character})+)|{letter}(?:{letter}|{mark})+|[{of_category('So')}]"
    return re.compile(token), re.compile(character)


def has_other_scripts(columns: Sequence[Column]) -> bool:
    """Whether some free text is not split as scikit-learn would split it."""
    texts = (text for column in columns if column.type == "words" for text in column.levels)
    return any(
        words_in(text) != _PLAIN_WORD.findall(text.lower()) for text in texts if not text.isascii()
    )


def learn_words(X: Features, columns: Sequence[Column]) -> Iterator[tuple[int, Array, Floats]]:
    """For each column of free text that has words: its position, its words and their weights."""
    for position, column in enumerate(columns):
        if column.type == "words":
            from sklearn.feature_extraction.text import TfidfVectorizer

            vectorizer = TfidfVectorizer(analyzer=words_in, max_features=limits.WORDS)
            with suppress(ValueError):  # no row has a word
                vectorizer.fit(_documents(X, position, column))
                words = " ".join(vectorizer.get_feature_names_out()).encode()
                yield position, np.frombuffer(words, np.uint8), vectorizer.idf_


def weigh_words(
    X: Features, position: int, column: Column, words: Array, idf: Floats, knows_scripts: bool
) -> Features:
    """Without ``knows_scripts``, the words were learned by scikit-learn's own rule."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(
        analyzer=words_in if knows_scripts else "word", vocabulary=spelt_words(words)
    )
    vectorizer.idf_ = idf
    return sparse.csr_array(vectorizer.transform(_documents(X, position, column)))


def spelt_words(words: Array) -> list[str]:
    """They are kept as bytes, since an array of strings is as wide as the longest."""
    return words.tobytes().decode().split(" ")


def _documents(X: Features, position: int, column: Column) -> list[str]:
    codes = X[:, [position]].toarray().ravel() if sparse.issparse(X) else X[:, position]
    levels = (*column.levels, "")
    return [levels[code] for code in np.nan_to_num(codes, nan=-1).astype(int)]
