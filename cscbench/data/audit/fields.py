"""The columns that the audit looks at, and the numbering of equal rows."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints, by_first_appearance
from cscbench.data.dataset import Dataset

_MOST_SPARSE_COLUMNS = 200


def dense_columns(X: Features, filled: int = 0) -> Iterator[tuple[int, Floats]]:
    """Each column with its position. Of sparse data, only the fullest, and those with the nearest
    to ``filled`` values, so that the time stays in step with the rows."""
    if not sparse.issparse(X):
        yield from enumerate(np.ascontiguousarray(column) for column in X.T)
        return
    stored = np.bincount(X.indices, minlength=X.shape[1])
    orders = [-stored, np.abs(stored - filled)] if filled else [-stored]
    chosen = np.unique([order.argsort(kind="stable")[:_MOST_SPARSE_COLUMNS] for order in orders])
    by_column = X[:, chosen].tocsc()
    for place, position in enumerate(chosen.tolist()):
        yield position, by_column[:, [place]].toarray().ravel()


def ranks(values: Array) -> Ints:
    """Equal values share a number, in rising order from 0. Missing ones come last."""
    return np.unique(values, return_inverse=True)[1]


def row_numbers(X: Features) -> Ints:
    """Equal rows share a number."""
    if sparse.issparse(X):
        X = X.copy()
        X.eliminate_zeros()
        spans = map(slice, X.indptr[:-1], X.indptr[1:])
        hashes = (hash((X.indices[span].tobytes(), X.data[span].tobytes())) for span in spans)
    else:
        hashes = (hash(row.tobytes()) for row in X + 0.0)  # -0.0 becomes 0.0
    return by_first_appearance(np.fromiter(hashes, np.int64, X.shape[0]))


def classes_of(dataset: Dataset) -> Ints:
    """For multilabel data, each different set of labels counts as a class."""
    return dataset.y if dataset.y.ndim == 1 else row_numbers(dataset.y)


def paired(first: Ints, second: Ints) -> Ints:
    """Rows share a number if they share both."""
    return ranks(first.astype(np.int64) * (int(second.max()) + 1) + second)


def first_rows(numbers: Ints) -> Ints:
    """Where each number first occurs, in the order of the numbers."""
    return np.unique(numbers, return_index=True)[1]
