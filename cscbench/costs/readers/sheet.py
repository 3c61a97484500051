"""Cost matrices in CSV, TSV or xlsx, with the class names on both edges or in two columns."""

import math
import re
from collections.abc import Sequence
from itertools import product, zip_longest
from pathlib import Path

import numpy as np

from cscbench.arrays import Floats
from cscbench.costs.gains import Entries, as_costs, speaks_of_gains, stated_entries
from cscbench.costs.orientation import (
    CORNERS,
    Role,
    long_form,
    role_of_rows,
    roles_in,
    without_role,
)
from cscbench.costs.spec import CostSpec
from cscbench.data import limits
from cscbench.data.grid import Grid, read_grid
from cscbench.data.tabular.delimited import Row
from cscbench.data.tabular.field_numbers import CURRENCY_SIGNS, is_number
from cscbench.data.yaml_document import MAX_VALUES
from cscbench.errors import InputError, listed, suggestion

SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
CORNER = r"truth \ prediction"

# Only a sheet with this note has names in disguise: in any other, an apostrophe is what it is.
APOSTROPHES = "# An apostrophe before a name is no part of it."
SUMS = ("total", "sum")

_DASH = re.compile(r"[-\N{EN DASH}\N{EM DASH}]+")


def read_sheet(
    path: Path, decimal: str | None = None, role: Role | None = None, entries: Entries | None = None
) -> CostSpec:
    """``decimal`` is the mark of a number that could be read in two ways.

    ``role`` and ``entries`` are what its rows and its numbers are, unless the sheet says.
    """
    grid, notes = read_grid(path, decimal), list[str]()
    rows, titles, footnotes = _table_in(grid, notes)
    (header_line, header), *body = rows
    where = f"{path}, line {header_line}"
    if (order := long_form(header)) and not any(row[0] in header for _, row in body):
        entries = stated_entries(header[0]) or stated_entries(header[order[2]]) or entries
        header, body = _pivoted(body, order, str(path))
    header, body, row_headings = _without_row_heading(header, body)
    if header[0] and all(len(fields) == len(header) + 1 for _, fields in body):
        header = ["", *header]  # R writes no corner field
    if header[0] and grid.number(header[0]) is not None:
        raise InputError(
            f"{where}: the corner cell is the number {header[0]}, so the sheet seems to have no "
            "names. Put the class names in the first row and in the first column."
        )
    top: Sequence[str] = header[1:]
    left: Sequence[str] = [fields[0] for _, fields in body]
    column_headings = [title for title in titles if row_headings and len(title.split()) < 3]
    if set(top).isdisjoint(left):
        (of_top, top), (of_left, left) = without_role(top), without_role(left)
        row_headings, column_headings = (
            [*row_headings, of_left or ""],
            [*column_headings, of_top or ""],
        )
    prefix = "'" if APOSTROPHES in titles else ""
    across = _names([(header_line, name) for name in top], prefix, path)
    down = _names([(line, name) for (line, _), name in zip(body, left, strict=True)], prefix, path)
    limits.check(
        len(down) * len(across), MAX_VALUES, "costs", path, "Keep only your data's classes."
    )
    matrix = _matrix(
        grid, [(n, [name, *row[1:]]) for (n, row), name in zip(body, left, strict=True)], top
    )

    if sums := [name for name in (*top, *left) if name.lower() in SUMS]:
        raise InputError(f"{where}: {sums[0]!r} looks like a sum, not a prediction. Remove it.")
    remarks = titles + footnotes
    entries = stated_entries(header[0], remarks) or entries
    role = role_of_rows(where, header[0], row_headings, column_headings, remarks) or role
    role = role or _evident_role(matrix, list(down), list(across), where)
    by_prediction = role == "prediction"
    if "\\" not in header[0]:
        meaning = "prediction" if by_prediction else "true class"
        notes.append(f"{path}: each row is taken as a {meaning}.")
    truths, predictions = (across, down) if by_prediction else (down, across)
    has_custom_actions = not {name.casefold() for name in truths} & {
        n.casefold() for n in predictions
    }
    for name, line in truths.items():
        if name not in predictions and not has_custom_actions:
            raise InputError(
                f"{path}, line {line}: the class {name!r} is on one edge of the sheet and not on "
                f"the other. {suggestion(name, predictions)}"
            )
    extra_actions = tuple(name for name in predictions if name not in truths)
    order = [list(predictions).index(n) for n in (*truths, *extra_actions) if n in predictions]
    if has_custom_actions and entries is None and any(map(speaks_of_gains, [header[0], *remarks])):
        raise InputError(
            f"{where}: the sheet speaks of gains, but does not say what its numbers are. Add "
            "'(gains)' or '(costs)' to the corner cell."
        )
    if entries == "gains":
        notes.append(f"{path}: the entries are gains, so each cost is minus the entry.")
    if has_custom_actions:
        notes.append(f"{path}: {listed(extra_actions)} are taken as decisions, not as classes.")
    else:
        notes += [f"{path}: {name!r} is taken as an extra action." for name in extra_actions]
    return CostSpec(
        name=path.stem,
        source=str(path),
        kind="matrix",
        notes=tuple(notes),
        matrix=as_costs((matrix.T if by_prediction else matrix)[:, order], entries),
        entries=entries,
        classes=tuple(truths),
        extra_actions=extra_actions,
        has_custom_actions=has_custom_actions,
    )


def _evident_role(matrix: Floats, down: list[str], across: list[str], where: str) -> Role:
    """For a sheet that does not say what a row is: only one reading fits, or both are the same."""
    if set(across) < set(down):
        return "prediction"
    if set(down) == set(across):
        square = matrix[:, [across.index(name) for name in down]]
        if (square == square.T).all():
            return "truth"
    elif not set(down).isdisjoint(across):  # an extra action, or a slip that the caller names
        return "truth"
    raise InputError(
        f"{where}: the sheet does not say whether a row is the truth or a prediction, and the "
        f"costs depend on it. Write {CORNERS} in the corner cell."
    )


def _table_in(grid: Grid, notes: list[str]) -> tuple[list[Row], list[str], list[str]]:
    """The rows from the header on, and the text above and below them."""
    rows = [(line, _without_empty_tail(fields)) for line, fields in grid.rows]
    titles, footnotes = [], []
    while rows and _is_title(rows[0][1]):
        line, fields = rows.pop(0)
        titles.append(", ".join(dict.fromkeys(filter(None, fields))))
        if not titles[-1].startswith("# "):
            notes.append(f"{grid.path}: line {line} is taken as a title.")
    while len(rows) > 3 and _is_footnote(rows):
        line, fields = rows.pop()
        footnotes.append(", ".join(filter(None, fields)))
        notes.append(f"{grid.path}: line {line} is taken as a note, and left out.")
    if len(rows) < 3:
        raise InputError(
            f"{grid.path}: a cost sheet needs a header of class names, and a row for each class "
            "that starts with its name."
        )
    return rows, titles, footnotes


def _is_title(fields: list[str]) -> bool:
    """One cell, or one heading over each column."""
    filled = list(filter(None, fields))
    return len(filled) < 2 or (len(set(filled)) == 1 and bool(roles_in(filled[0])))


def _is_footnote(rows: list[Row]) -> bool:
    """Whether the last is words, and not a row whose costs are yet to be filled in."""
    (above, _), (line, fields), header = rows[-2], rows[-1], rows[0][1]
    first, *others = filter(None, fields)
    is_apart = line > above + 1 or " " in first or not first[0].isalnum() or len(rows[-2][1]) == 1
    has_costs = len(fields) == len(header) and any(map(str.isdigit, "".join(others)))
    return is_apart and not has_costs and first not in header and not is_number(first)


def _without_row_heading(
    header: list[str], body: list[Row]
) -> tuple[list[str], list[Row], list[str]]:
    """A word such as Actual, on a line under the header or in a column left of the names."""
    firsts = list({fields[0] for _, fields in body} - {""})
    if len(body[0][1]) == 1 and roles_in(heading := body[0][1][0]) and heading not in header:
        return header, body[1:], [heading]
    if len(firsts) == 1 and roles_in(firsts[0]) and all(len(fields) > 2 for _, fields in body):
        return [header[1] or header[0], *header[2:]], [(n, row[1:]) for n, row in body], firsts
    return header, body, []


def _pivoted(body: list[Row], order: list[int], path: str) -> tuple[list[str], list[Row]]:
    """A list of truths, predictions and costs as a matrix. Right answers may be left out."""
    costs, lines = {}, dict[str, int]()
    for line, fields in body:
        if len(fields) != len(order) or not all(fields):
            raise InputError(f"{path}, line {line}: write a truth, a prediction and a cost.")
        truth, prediction, cost = (fields[position] for position in order)
        if (truth, prediction) in costs:
            raise InputError(f"{path}, line {line}: this pair has a cost already. Keep one.")
        costs[truth, prediction] = cost
        lines.setdefault(truth, line)
    actions = list(dict.fromkeys([*lines, *(prediction for _, prediction in costs)]))
    costs = {(truth, truth): "0" for truth in lines} | costs
    for truth, prediction in product(lines, actions):
        if (truth, prediction) not in costs:
            raise InputError(
                f"{path}: no line has the cost of predicting {prediction!r} when the truth is "
                f"{truth!r}. Add one, with 0 if nothing is lost."
            )
    rows = [(n, [truth, *(costs[truth, one] for one in actions)]) for truth, n in lines.items()]
    return [CORNER, *actions], rows


def _without_empty_tail(fields: list[str]) -> list[str]:
    fields = list(fields)
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _names(edge: list[tuple[int, str]], prefix: str, path: Path) -> dict[str, int]:
    """The names on one edge, in order, each with its line."""
    lines: dict[str, int] = {}
    for line, field in edge:
        name = field.removeprefix(prefix)
        if not name or name in lines:
            fault = f"the name {name!r} appears twice" if name else "a name is missing"
            raise InputError(f"{path}, line {line}: {fault}. Name each row and column once.")
        lines[name] = line
    return lines


def _matrix(grid: Grid, body: list[Row], top: Sequence[str]) -> Floats:
    matrix = np.array([_costs(grid, f"{grid.path}, line {n}", fields, top) for n, fields in body])
    is_percent = np.array([[text.endswith("%") for text in fields[1:]] for _, fields in body])
    if is_percent.any() and matrix[~is_percent].any():
        raise InputError(f"{grid.path}: only some costs have a % sign. Write them all in one way.")
    return np.where(is_percent, matrix / 100, matrix)


def _costs(grid: Grid, where: str, fields: list[str], top: Sequence[str]) -> list[float]:
    if len(fields) > len(top) + 1:
        raise InputError(
            f"{where}: the row {fields[0]!r} has {len(fields) - 1} costs, and the header has "
            f"{len(top)} names. Name every column, and remove any notes."
        )
    costs = []
    for column, text in zip_longest(top, fields[1:], fillvalue=""):
        # Accountants write zero as $ -. A dash alone may mean unknown, unless the answer is right.
        bare = text.strip(CURRENCY_SIGNS + " \N{NO-BREAK SPACE}")
        is_zero = _DASH.fullmatch(bare) and (bare != text or column == fields[0])
        cost = 0.0 if is_zero else grid.number(text.removesuffix("%")) if text else None
        if cost is None or not math.isfinite(cost):
            empty = f"the cell in the row {fields[0]!r} is not filled in"
            fault = f"{text!r} is not a finite number" if text else empty
            raise InputError(
                f"{where}, column {column!r}: {fault}. Write a plain number in every "
                "cell, with 0 where nothing is lost."
            )
        costs.append(cost)
    return costs
