"""The made-up rows that an explanation compares a row with.

Each column follows the training rows, but is shuffled on its own. A number is the mean of a slice
of ten or more sorted values. So a model that keeps these holds no training row.
"""

import numpy as np
from scipy import sparse

from cscbench.arrays import Features, Floats
from cscbench.data.dataset import Dataset
from cscbench.data.schema import Schema
from cscbench.data.table import CODED, Column
from cscbench.hashing import derive_seed

N_ROWS = 32
_FEWEST_IN_SLICE = 10


def background_columns(schema: Schema) -> list[Column]:
    """The features, and then the other columns of the cost's formulas."""
    return [*schema.columns, *(c for c in schema.cost_inputs if c.name not in schema.features)]


def make_background(dataset: Dataset, schema: Schema) -> Features:
    """Free text is empty. In sparse data, a column that is mostly 0 is 0."""
    columns, X, inputs = background_columns(schema), dataset.own_features, dataset.inputs
    is_made = np.ones(len(columns), bool)
    if sparse.issparse(X):
        X = X.tocsc()
        is_special = [c.type == "words" or c in schema.cost_inputs for c in schema.columns]
        is_made[: X.shape[1]] = (2 * np.diff(X.indptr) >= X.shape[0]) | is_special
    background = np.zeros((N_ROWS, len(columns)))
    for position in np.flatnonzero(is_made).tolist():
        column = columns[position]
        if position >= X.shape[1]:
            assert inputs is not None
            values = inputs.fields(inputs.positions[column.name])[dataset.own_rows]
        else:
            values = X[:, [position]].toarray().ravel() if sparse.issparse(X) else X[:, position]
        rng = np.random.default_rng(derive_seed(column.name))
        background[:, position] = rng.permutation(_typical(column, values))
    return sparse.csr_array(background) if sparse.issparse(X) else background


def _typical(column: Column, values: Floats) -> Floats:
    """``N_ROWS`` values, with about the same share of missing ones."""
    typical, known = np.full(N_ROWS, np.nan), np.sort(values[~np.isnan(values)])
    count = round(N_ROWS * len(known) / len(values))
    if not count or column.type == "words":
        return typical
    places = (np.arange(count) + 0.5) / count
    if column.type in CODED:
        typical[:count] = known[(places * len(known)).astype(int)]
        return typical
    n_slices = min(max(len(known) // _FEWEST_IN_SLICE, 1), count)
    edges = np.arange(n_slices + 1) * len(known) // n_slices
    sizes = np.diff(edges)
    means = np.add.reduceat(known / sizes.repeat(sizes), edges[:-1])
    # Rounding must not move the mean of equal values: a formula may compare with it.
    means = means.clip(known[edges[:-1]], known[edges[1:] - 1])
    typical[:count] = means[(places * len(means)).astype(int)]
    return typical
