"""The arrays behind a frame of cells: predictions, truth, test rows and costs, read on demand."""

import json
import sqlite3
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from cscbench.arrays import Array, Floats, Ints
from cscbench.costs.binding import costs_from_json, objective_from_json
from cscbench.costs.costs import Costs
from cscbench.data.dataset import Dataset, Task
from cscbench.data.table import Column, Table
from cscbench.errors import InputError
from cscbench.store.database import unpack
from cscbench.store.migrations import past_of_backtest

# For a cell's predictions of its task's kind, and for those of a further kind.
OUTPUT_TABLES = ("outputs", "cautious_outputs")
BY, TIME = "by", "time"  # the roles of segment columns
_MOST_OBJECTIVES = 8  # each may hold a matrix for every row


class StoredData(NamedTuple):
    classes: list[str]  # or labels
    truth: Array
    weights: Floats | None
    costs: Floats | None  # per example


class Outputs:
    """The arguments are a cell's ``dataset_id``, ``split_id``, ``draw_id`` or ``key``."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.data, self.test_rows = cache(self._data), cache(self._test_rows)
        self.inputs, self.groups = cache(self._inputs), cache(self._groups)
        self.file_rows = cache(self._file_rows)
        self.objective = lru_cache(_MOST_OBJECTIVES)(self._objective)

    def _data(self, dataset: str) -> StoredData:
        names, truth, *rest = self._row(
            "classes, truth, weights, example_costs", "datasets", dataset
        )
        weights, costs = (None if blob is None else unpack(blob) for blob in rest)
        return StoredData(json.loads(names), unpack(truth), weights, costs)

    def _test_rows(self, split: str) -> Ints:
        return unpack(*self._row("test_rows", "splits", split))

    def training_rows(self, dataset: str, split: str) -> Ints:
        if row := self._row("numbers", "training_rows", split, "split"):
            return unpack(*row)
        others = np.delete(np.arange(len(self.data(dataset).truth)), self.test_rows(split))
        if len(others) == self._row("n_train", "splits", split)[0]:
            return others
        return past_of_backtest(self._connection, dataset, split, others, self.test_rows)

    def _file_rows(self, dataset: str) -> Ints:
        """Each row's place in its file, by which exports and imports name it."""
        row = self._row("numbers", "left_out_rows", dataset, "dataset")
        left_out = np.empty(0, int) if row is None else unpack(*row)
        return np.delete(np.arange(len(self.data(dataset).truth) + len(left_out)), left_out)

    def _groups(self, dataset: str) -> Ints | None:
        row = self._row("numbers", "row_groups", dataset, "dataset")
        return None if row is None else unpack(*row)

    def costs(self, dataset: str, draw: str) -> Costs:
        """Of a multiclass trial."""
        return costs_from_json(self.cost_definition(draw), self.data(dataset).classes)

    def _objective(self, dataset: str, draw: str) -> Any:
        """A trial's costs, as a run has them. The data set has no features: a store keeps none."""
        names, truth, weights, costs = self.data(dataset)
        definition, classes = self.cost_definition(draw), tuple(names)
        if "function" in definition:
            raise InputError("a store cannot keep a cost that is a Python function. Use a plug-in.")
        task: Task = "multilabel" if truth.ndim == 2 else "multiclass"
        rows = np.arange(len(truth))
        data = Dataset(
            *("the stored data", task, np.empty((len(truth), 0)), (), truth, classes, classes),
            costs=costs,
            weights=weights,
            inputs=self.inputs(dataset),
            class_is_cheapest=costs is not None
            and bool((costs[rows, truth] == costs.min(1)).all()),
        )
        return objective_from_json(definition, data, "the store")

    def segment_columns(self, dataset: str, role: str) -> list[tuple[Column, Floats]]:
        """Each with its fields."""
        query = "SELECT definition, cells FROM segment_columns WHERE dataset = ? AND role = ?"
        rows = self._connection.execute(f"{query} ORDER BY rowid", [dataset, role]).fetchall()
        return [(Column(**json.loads(column)), unpack(fields)) for column, fields in rows]

    def cost_definition(self, draw: str) -> dict[str, Any]:
        return json.loads(*self._row("definition", "draws", draw))

    def _inputs(self, dataset: str) -> Table | None:
        if (row := self._row("columns, cells", "cost_inputs", dataset, "dataset")) is None:
            return None
        values = unpack(row[1])
        columns = [Column(**column) for column in json.loads(row[0])]
        return Table("the data", columns, values, np.arange(len(values)), row_word="row")

    def details(self, key: str) -> dict[str, Any]:
        return json.loads(*self._row("details", "details", key, "key") or ["{}"])

    def predictions(self, key: str) -> tuple[Array, Floats]:
        """Each test row's prediction, and what it paid."""
        predictions, losses = self._row("predictions, losses", OUTPUT_TABLES[0], key, "key")
        return unpack(predictions), unpack(losses)

    def curve(self, key: str) -> list[dict[str, Any]]:
        """Each tuning candidate's parameters, and its validation loss."""
        return json.loads(*self._row("curve", OUTPUT_TABLES[0], key, "key"))

    def further_predictions(self, key: str) -> Array:
        """Those of the kind that the cell's ``predicts`` names."""
        return unpack(*self._row("predictions", OUTPUT_TABLES[1], key, "key"))

    def _row(self, columns: str, table: str, value: str, key: str = "id") -> tuple[Any, ...]:
        query = f"SELECT {columns} FROM {table} WHERE {key} = ?"
        return self._connection.execute(query, [value]).fetchone()
