"""Free text as TF-IDF weights, by scikit-learn. What is learned is two arrays, for a model file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats
from cscbench.data import limits
from cscbench.data.table import Column


def learn_words(X: Features, columns: Sequence[Column]) -> Iterator[tuple[int, Array, Floats]]:
    """For each column of free text that has words: its position, its words and their weights."""
    for position, column in enumerate(columns):
        if column.type == "words":
            from sklearn.feature_extraction.text import TfidfVectorizer

            vectorizer = TfidfVectorizer(max_features=limits.WORDS)
            with suppress(ValueError):  # no row has a word
                vectorizer.fit(_documents(X, position, column))
                words = " ".join(vectorizer.get_feature_names_out()).encode()
                yield position, np.frombuffer(words, np.uint8), vectorizer.idf_


def weigh_words(X: Features, position: int, column: Column, words: Array, idf: Floats) -> Features:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(vocabulary=spelt_words(words))
    vectorizer.idf_ = idf
    return sparse.csr_array(vectorizer.transform(_documents(X, position, column)))


def spelt_words(words: Array) -> list[str]:
    """They are kept as bytes, since an array of strings is as wide as the longest."""
    return words.tobytes().decode().split(" ")


def _documents(X: Features, position: int, column: Column) -> list[str]:
    codes = X[:, [position]].toarray().ravel() if sparse.issparse(X) else X[:, position]
    levels = (*column.levels, "")
    return [levels[code] for code in np.nan_to_num(codes, nan=-1).astype(int)]
