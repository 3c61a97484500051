"""Many decision trees in a few flat arrays, so that a model file is small and opens at once."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from cscbench.arrays import Array, Features, Floats, Ints

_ROWS_IN_CACHE, _ROWS_ABREAST = 2048, 8
_DENSE_CELLS = 2**22  # of sparse rows, at once
_WIDEST = 2**20  # outputs
_USUAL_DEPTH = 12
_STEPS_BEFORE_COMPILING = 400_000  # they take half as long as numba needs to start

_steps_taken = 0


class Tree(NamedTuple):
    """A row goes left if its value is at most the threshold, and gets the amounts of its leaf."""

    columns: Ints  # this and the next four have an entry for each node
    thresholds: Floats  # NaN where a category is split by its levels
    left: Ints  # at most 0 for a leaf
    right: Ints
    gap_goes_left: Array
    leaves: Ints  # this and the next two have an entry for each amount, in the order of the leaves
    outputs: Ints
    amounts: Floats


def stump(amounts: Floats) -> Tree:
    """It gives every row the same amounts."""
    node, count = np.zeros(1, int), len(amounts)
    return Tree(node, 1.0 * node, node, node, node, np.zeros(count, int), np.arange(count), amounts)


def splits_of(shape: Any) -> tuple[Ints, Floats, Ints, Ints, Array]:
    """Of scikit-learn's ``tree_``. These are copies, since a view would keep all of it alive."""
    left, right = shape.children_left.copy(), shape.children_right.copy()
    gaps = shape.missing_go_to_left.copy()
    return shape.feature.copy(), shape.threshold.copy(), left, right, gaps


def tree_of(shape: Any, depth: int | None = None) -> Tree:
    """Scikit-learn's ``tree_``, with the values of its leaves. It may be cut off at ``depth``."""
    columns, thresholds, left, right, gaps = splits_of(shape)
    values = shape.value.reshape(len(left), -1)
    if depth is not None and depth < shape.max_depth:
        depths = shape.compute_node_depths() - 1
        kept, numbers = np.flatnonzero(depths <= depth), np.cumsum(depths <= depth) - 1
        is_split = (depths < depth) & (left > 0)
        left, right = (np.where(is_split, numbers[side], -1)[kept] for side in (left, right))
        columns, thresholds, gaps, values = (
            columns[kept],
            thresholds[kept],
            gaps[kept],
            values[kept],
        )
    leaves = np.flatnonzero(left < 0)
    places, outputs = (values := values[leaves]).nonzero()
    return Tree(
        columns, thresholds, left, right, gaps, leaves[places], outputs, values[places, outputs]
    )


class Trees:
    """The sum of the trees' amounts for each output. Rows are compared in ``precision``.

    With a ``table``, an output is one of its rows, and an amount is the weight of that row.
    ``left_levels`` has a row for each split of a category, in the order of the nodes. It says
    which of the levels 0, 1, 2 and so on go left. Any other value goes the way of a gap.
    """

    def __init__(
        self,
        trees: Sequence[Tree],
        width: int,
        table: Floats | None = None,
        precision: type = np.float32,
        left_levels: Array | None = None,
    ) -> None:
        sizes = [len(tree.left) for tree in trees]
        self.roots, self.width, self.table = np.cumsum([0, *sizes[:-1]]), width, table
        whole = (
            trees[0] if len(trees) == 1 else Tree(*map(np.concatenate, zip(*trees, strict=True)))
        )
        is_split, places = whole.left > 0, np.arange(sum(sizes)) - self.roots.repeat(sizes)
        self.columns = (whole.columns * is_split).astype(np.uint32)
        self.thresholds = _rounded_down(np.where(is_split, whole.thresholds, 0), precision)
        self.gap_goes_left = whole.gap_goes_left.astype(bool)
        # Steps from a node to its children are small numbers, which compress well.
        steps = np.column_stack([whole.left - places, whole.right - places])
        self.steps = (steps * is_split[:, None]).astype(np.uint32)
        owners = whole.leaves + self.roots.repeat([len(tree.leaves) for tree in trees])
        self.counts = np.bincount(owners, minlength=len(places)).astype(np.uint32)
        self.outputs, self.amounts = whole.outputs.astype(np.uint32), whole.amounts
        self.left_levels = np.zeros((0, 0), bool) if left_levels is None else left_levels

    def compact(self) -> Self:
        """Replace the weights by their result, where that takes less room."""
        if self.table is None or np.count_nonzero(self.counts) * self.width > len(self.amounts):
            return self
        shape = len(self.counts), len(self.table)
        weights = sparse.csr_array((self.amounts, self.outputs, _starts_of(self.counts)), shape)
        values = weights @ sparse.csr_array(self.table)
        self.counts = np.diff(values.indptr).astype(np.uint32)
        self.outputs, self.amounts, self.table = values.indices.astype(np.uint32), values.data, None
        return self

    def predict(self, X: Features) -> Floats:
        if X.shape[1] <= self._last_column:  # the compiled walk checks no index
            raise ValueError(f"its trees read column {self._last_column + 1} of {X.shape[1]}")
        totals = np.zeros((X.shape[0], self.width))
        if not sparse.issparse(X):
            self._add(X, self.columns, totals)
            return totals
        used, columns = np.unique(self.columns, return_inverse=True)
        X, height = X[:, used].astype(self.thresholds.dtype), max(_DENSE_CELLS // len(used), 1)
        for rows in (slice(first, first + height) for first in range(0, len(totals), height)):
            self._add(X[rows].toarray(), columns.astype(np.uint32), totals[rows])
        return totals

    def _add(self, X: Array, columns: Ints, totals: Floats) -> None:
        table = np.zeros((0, self.width)) if self.table is None else self.table
        per_leaf = 2 * len(self.amounts) / len(columns) * (self.width if len(table) else 1)
        walk = _walk_for(len(X) * len(self.roots) * (_USUAL_DEPTH + per_leaf))
        splits = self.roots, columns, self.thresholds, self.gap_goes_left, self.steps
        levels = self._level_rows, np.ascontiguousarray(self.left_levels)
        X = np.ascontiguousarray(X, self.thresholds.dtype)
        walk(X, *splits, *levels, self._starts, self.outputs, self.amounts, table, totals)

    @cached_property
    def _starts(self) -> Ints:
        return _starts_of(self.counts)

    @cached_property
    def _level_rows(self) -> Ints:
        """For each node that splits a category, its row of ``left_levels``."""
        if not len(self.left_levels):
            return np.zeros(0, np.int64)
        return np.isnan(self.thresholds).cumsum(dtype=np.int64) - 1

    @cached_property
    def _last_column(self) -> int:
        return int(self.columns.max())

    def check_arrays(self) -> None:
        """Steps have no sign, and so make no cycle."""
        n_nodes, n_amounts, table = len(self.columns), len(self.amounts), self.table
        by_node = self.columns, self.thresholds, self.gap_goes_left, self.counts
        unsigned = self.columns, self.steps, self.counts, self.outputs
        if not (
            all(one.shape == (n_nodes,) for one in by_node)
            and self.steps.shape == (n_nodes, 2)
            and self.outputs.shape == self.amounts.shape == (self.counts.sum(),)
            and all(one.dtype == np.uint32 for one in unsigned)
            and (self.roots.ndim, self.roots.dtype) == (1, np.int64)
            and (self.left_levels.ndim, self.left_levels.dtype) == (2, bool)
            and len(self.left_levels) == np.isnan(self.thresholds).sum()
            and 0 < self.width <= _WIDEST
            and (table is None or (table.shape[1:] == (self.width,) and len(table)))
            and ((self.roots >= 0) & (self.roots < n_nodes)).all()
            and (np.arange(n_nodes)[:, None] + self.steps < n_nodes).all()
            and ((self.steps[:, 0] > 0) == (self.steps[:, 1] > 0)).all()
            and (
                not n_amounts or self.outputs.max() < (self.width if table is None else len(table))
            )
        ):
            raise ValueError("the arrays of its trees do not fit together")


def warm_up() -> None:
    """Load or compile the walk, and use it from now on."""
    _walk_for(_STEPS_BEFORE_COMPILING)
    for precision in (np.float32, np.float64):
        Trees([stump(np.ones(1))], 1, precision=precision).predict(np.zeros((1, 1)))


def _starts_of(counts: Ints) -> Ints:
    return np.append(0, counts.cumsum(dtype=np.int64))


def _rounded_down(thresholds: Floats, precision: Any) -> Array:
    """In that precision, with the same side for every row of that precision."""
    rounded = thresholds.astype(precision)
    return np.where(rounded > thresholds, np.nextafter(rounded, precision(-np.inf)), rounded)


def _walk_for(steps: float) -> Callable[..., None]:
    """A process that asks about a few rows is done sooner without numba."""
    global _steps_taken
    _steps_taken += int(steps)
    return _add_up if _steps_taken < _STEPS_BEFORE_COMPILING else _compiled_walk()


@cache
def _compiled_walk() -> Callable[..., None]:
    from cscbench.learners.svm.jit import compiled

    return compiled(_add_up)


def _add_up(
    X: Array,
    roots: Ints,
    columns: Ints,
    thresholds: Array,
    gap_goes_left: Array,
    steps: Ints,
    level_rows: Ints,
    left_levels: Array,
    starts: Ints,
    outputs: Ints,
    amounts: Floats,
    table: Floats,
    totals: Floats,
) -> None:
    nodes, has_levels = np.empty(_ROWS_ABREAST, np.uint64), len(left_levels) > 0
    for block in range(0, len(X), _ROWS_IN_CACHE):
        end = min(block + _ROWS_IN_CACHE, len(X))
        for root in roots:
            # Each step waits for memory, so several rows walk abreast.
            for first in range(block, end, _ROWS_ABREAST):
                count, moved = min(_ROWS_ABREAST, end - first), True
                nodes[:] = root
                while moved:
                    moved = False
                    for row in range(count):
                        node = nodes[row]
                        value, threshold = X[first + row, columns[node]], thresholds[node]
                        goes_right = value > threshold
                        if value != value:
                            goes_right = not gap_goes_left[node]
                        if has_levels and threshold != threshold:
                            goes_right = not gap_goes_left[node]
                            if 0 <= value < left_levels.shape[1] and value == int(value):
                                goes_right = not left_levels[level_rows[node], int(value)]
                        step = steps[node, 1 if goes_right else 0]
                        nodes[row] = node + step
                        moved |= step > 0
                for row in range(count):
                    for entry in range(starts[nodes[row]], starts[nodes[row] + np.uint64(1)]):
                        output, amount = outputs[entry], amounts[entry]
                        if len(table):
                            for column in range(table.shape[1]):
                                totals[first + row, column] += amount * table[output, column]
                        else:
                            totals[first + row, output] += amount
