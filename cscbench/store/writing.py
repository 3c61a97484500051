"""Write a run's cells, each of them whole or not at all."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields, is_dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import NamedFrame
from cscbench.data.table import Table
from cscbench.experiment import IMPORTED
from cscbench.experiment.cell import Cell, Outcome, Problem, Trial, cell_key
from cscbench.experiment.contender import Contender
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.objects import as_text
from cscbench.experiment.plan import Block
from cscbench.experiment.versions import installed_versions
from cscbench.hashing import digest
from cscbench.inputs import noted_inputs
from cscbench.methods.registry import NAMES
from cscbench.store.database import add_details, insert, pack, transaction
from cscbench.store.origins import save_input, save_origin
from cscbench.store.outputs import BY, OUTPUT_TABLES, TIME

_RUN = "SELECT max(id) FROM runs WHERE started = ? AND options = ? AND versions = ?"


class StoreWriter:
    """It assumes nothing between transactions, since `forget` or `merge` may run meanwhile."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        experiment: Experiment | Mapping[str, Any],
        blocks: Sequence[Block],
    ) -> None:
        """Record the run, and the data, costs and methods that its cells share."""
        self._connection, self._insert = connection, partial(insert, connection)
        versions = installed_versions(one for block in blocks for one in block.contenders)
        self._description = _description(experiment, versions)
        with transaction(connection):
            self._insert("runs", **self._description)
            self._run = self._find_run()
            for file in noted_inputs():
                save_input(connection, file)
            for block in blocks:
                self._save_problem(block.problem)
                for contender in block.contenders:
                    self._save_contender(contender)

    def save(self, finished: Iterable[tuple[Cell, Outcome]]) -> None:
        """Store all of these cells or none."""
        with transaction(self._connection):
            self._run = self._find_run()
            for cell, outcome in finished:
                # Another run on the same store may have finished it meanwhile.
                if not self._has("cells", "status = 'ok' AND key", cell.key):
                    self._save_context(cell)
                    ids = cell.key, cell.trial.fingerprint, cell.contender.fingerprint
                    save_cell(self._connection, *ids, self._run, outcome)
                elif outcome.details:  # it was fitted again, for its importance
                    add_details(self._connection, cell.key, json.dumps(outcome.details))

    def _find_run(self) -> int:
        return self._connection.execute(_RUN, [*self._description.values()]).fetchone()[0]

    def _save_context(self, cell: Cell) -> None:
        if not self._has("methods", "id", cell.contender.fingerprint):
            self._save_contender(cell.contender)
        if not self._has("trials", "id", cell.trial.fingerprint):
            if not self._has("problems", "id", cell.trial.problem.fingerprint):
                self._save_problem(cell.trial.problem)
            self._save_trial(cell.trial)

    def _save_problem(self, problem: Problem) -> None:
        dataset = problem.dataset
        bare = dataset.featureless_costs  # the oracle computes no features
        self._insert_or_renew(
            "datasets",
            id=problem.dataset_id,
            name=dataset.name,
            source=problem.source,
            task=dataset.task,
            synthetic=dataset.synthetic,
            classes=json.dumps(dataset.classes),
            truth=pack(dataset.y),
            weights=pack(dataset.weights),
            example_costs=pack(dataset.costs if bare is None else bare),
        )
        if inputs := dataset.inputs:
            columns = json.dumps([asdict(column) for column in inputs.columns])
            row = {"dataset": problem.dataset_id, "columns": columns, "cells": pack(inputs.values)}
            self._insert("cost_inputs", **row)
        for role, table in ((BY, dataset.segments), (TIME, dataset.timeline)):
            if table is not None:
                self._save_segment_columns(problem.dataset_id, role, table)
        if dataset.groups is not None:
            self._insert("row_groups", dataset=problem.dataset_id, numbers=pack(dataset.groups))
        if (places := dataset.file_rows) is not None:
            left_out = pack(np.delete(np.arange(places[-1] + 1), places))
            self._insert(
                "left_out_rows", "OR REPLACE", dataset=problem.dataset_id, numbers=left_out
            )
        facts = json.dumps(dataset.audit.facts)
        self._insert("audits", "OR REPLACE", dataset=problem.dataset_id, facts=facts)
        if dataset.file:
            save_origin(self._connection, problem.dataset_id, dataset.file)
        self._insert_or_renew(
            "problems",
            id=problem.fingerprint,
            dataset=problem.dataset_id,
            cost=problem.cost_name,
            cost_id=problem.cost_fingerprint,
            cost_note=problem.cost_explanation,
            headline=problem.headline,
        )

    def _save_segment_columns(self, dataset: str, role: str, table: Table) -> None:
        for position, column in enumerate(table.columns):
            row = {"definition": json.dumps(asdict(column)), "cells": pack(table.fields(position))}
            row |= {"dataset": dataset, "role": role, "name": column.name}
            self._insert("segment_columns", "OR REPLACE", **row)

    def _save_contender(self, contender: Contender) -> None:
        entry = contender.entry
        for_curves = {"settings": contender.settings, "cost_blind": entry.cost_blind}
        definition = json.dumps(contender.definition | for_curves)
        self._insert_or_renew(
            "methods",
            id=contender.fingerprint,
            algo=entry.name,
            learner=contender.learner,
            variant=contender.variant,
            twin=entry.twin,
            judged_on_error=entry.judged_on_error,
            position=NAMES.index(entry.name) if entry.name in NAMES else len(NAMES),
            definition=definition,
        )
        method = contender.fingerprint
        renewal = "UPDATE methods SET twin = ?, definition = ? WHERE id = ?"
        self._connection.execute(renewal, (entry.twin, definition, method))
        if contender.label:
            self._insert("labels", "OR REPLACE", method=method, label=contender.label)

    def _save_trial(self, trial: Trial) -> None:
        split = trial.split
        definition = trial.objective and trial.objective.to_json()
        self._insert("draws", id=trial.draw_id, definition=json.dumps(definition))
        self._insert(
            "splits",
            id=split.fingerprint,
            n_train=len(split.train),
            n_test=len(split.test),
            test_rows=pack(split.test),
        )
        if len(split.train) + len(split.test) < len(trial.problem.dataset):
            self._insert("training_rows", split=split.fingerprint, numbers=pack(split.train))
        self._insert(
            "trials",
            id=trial.fingerprint,
            problem=trial.problem.fingerprint,
            protocol=trial.protocol.label,
            protocol_revision=trial.protocol_revision,
            seed=trial.protocol.seed,
            split_index=split.index,
            split=split.fingerprint,
            draw=trial.draw_id,
        )

    def _has(self, table: str, column: str, value: str) -> bool:
        query = f"SELECT 1 FROM {table} WHERE {column} = ?"
        return self._connection.execute(query, [value]).fetchone() is not None

    def _insert_or_renew(self, table: str, /, **row: Any) -> None:
        self._insert(table, **row, last_run=self._run)
        renewal = f"UPDATE {table} SET last_run = ? WHERE id = ?"
        self._connection.execute(renewal, (self._run, row["id"]))


def save_cell(
    connection: sqlite3.Connection, key: str, trial: str, method: str, run: int, outcome: Outcome
) -> None:
    insert(
        connection,
        "cells",
        "OR REPLACE",
        key=key,
        trial=trial,
        method=method,
        run=run,
        status=outcome.status,
        message=outcome.message,
        test_cost=outcome.test_cost,
        error=outcome.error,
        fit_seconds=outcome.fit_seconds,
        predict_seconds=outcome.predict_seconds,
        params=json.dumps(outcome.params),
        metrics=json.dumps(outcome.metrics),
    )
    for position, (kind, values) in enumerate(outcome.predictions.items()):
        row = {"key": key, "prediction_kind": kind, "predictions": pack(values)}
        if position == 0:
            row |= {"losses": pack(outcome.losses), "curve": json.dumps(outcome.curve)}
        insert(connection, OUTPUT_TABLES[position], **row)
    if outcome.details:
        add_details(connection, key, json.dumps(outcome.details))


def save_imported(
    connection: sqlite3.Connection, name: str, options: dict[str, Any], outcomes: dict[str, Outcome]
) -> None:
    """``outcomes`` are by trial. The method is known by its name alone."""
    definition = {"algo": [name, IMPORTED], "learner": [IMPORTED], "fixed": {}, "grid": []}
    method = digest(definition)
    with transaction(connection):
        insert(connection, "runs", **_description(options, installed_versions()))
        [(run,)] = connection.execute("SELECT max(id) FROM runs")
        for file in noted_inputs():
            save_input(connection, file)
        row = {"algo": name, "learner": IMPORTED, "variant": "", "judged_on_error": False}
        row |= {"position": len(NAMES), "definition": json.dumps(definition), "last_run": run}
        insert(connection, "methods", id=method, **row)
        for trial, outcome in outcomes.items():
            save_cell(connection, cell_key(trial, method), trial, method, run, outcome)


def _description(options: Any, versions: dict[str, str]) -> dict[str, str]:
    return {
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "options": json.dumps(options, default=_as_json),
        "versions": json.dumps(versions),
    }


def _as_json(value: Any) -> Any:
    if isinstance(value, NamedFrame | CostSpec) or hasattr(value, "fit"):
        return as_text(value)
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else repr(value)
