"""A cost matrix that names its rows and columns in Python: a data frame, or a dictionary."""

from collections.abc import Mapping
from typing import Any

from cscbench.costs.gains import stated_entries
from cscbench.costs.orientation import long_form, role_of_rows, without_role
from cscbench.errors import InputError
from cscbench.frames import as_pandas


def is_named(matrix: Any) -> bool:
    return hasattr(as_pandas(matrix), "columns") or isinstance(matrix, Mapping)


def by_truth(matrix: Any, where: str) -> Any:
    """A frame with a row for each true class, whose name is also that of its column."""
    import pandas as pd

    matrix = as_pandas(matrix)
    entries = None
    if isinstance(matrix, Mapping):
        if not all(isinstance(row, Mapping) for row in matrix.values()):
            raise InputError(f"{where}: write a dictionary as {{truth: {{prediction: cost}}}}.")
        matrix = _with_free_diagonal(pd.DataFrame(list(matrix.values()), index=list(matrix)))
    elif (order := long_form(matrix.columns)) and not matrix.index.isin(matrix.columns).any():
        truth, prediction, cost = matrix.columns[order]
        entries = stated_entries(str(cost))
        matrix = _with_free_diagonal(matrix.pivot(index=truth, columns=prediction, values=cost))
    elif _names_rows_in_a_column(matrix):
        matrix = matrix.set_index(matrix.columns[0])
    corner, above = str(matrix.index.name or ""), matrix.columns.name
    rows, columns = [corner if above else ""], [above or ""]
    if not matrix.index.isin(matrix.columns).any():
        of_left, left = without_role([str(name) for name in matrix.index])
        of_top, top = without_role([str(name) for name in matrix.columns])
        matrix = matrix.set_axis(left) if of_left else matrix
        matrix = matrix.set_axis(top, axis=1) if of_top else matrix
        rows, columns = [*rows, of_left or ""], [*columns, of_top or ""]
    try:
        role = role_of_rows(where, "" if above else corner, rows, columns)
    except InputError:
        raise InputError(
            f"{where}: the names of its axes, {corner!r} and {above!r}, leave open what a row is. "
            "Say it, as in frame.rename_axis(index='truth', columns='prediction')."
        ) from None
    # read_csv gives numbers down the side, and the same names as text across the top.
    by_text = {str(name): name for name in matrix.index}
    matrix = matrix.rename(columns=lambda name: by_text.get(str(name), name))
    if (entries or stated_entries(corner)) == "gains":
        matrix = 0.0 - matrix.apply(pd.to_numeric, errors="coerce")
    return matrix.T if role == "prediction" else matrix


def _names_rows_in_a_column(frame: Any) -> bool:
    """As a frame with no index must, such as one of polars."""
    if frame.empty or frame.index.tolist() != list(range(len(frame))):
        return False
    first, others = frame.iloc[:, 0], set(map(str, frame.columns[1:]))
    return all(isinstance(name, str) for name in first) or (
        str(frame.columns[0]) not in map(str, frame.index) and set(map(str, first)) <= others
    )


def _with_free_diagonal(frame: Any) -> Any:
    """A right answer that is not listed costs nothing."""
    if not frame.index.isin(frame.columns).any():  # these are decisions
        return frame
    frame = frame.reindex(columns=list(dict.fromkeys([*frame.index, *frame.columns])))
    is_right = frame.index.to_numpy(object)[:, None] == frame.columns.to_numpy(object)
    return frame.mask(is_right & frame.isna(), 0)
