"""``import`` in Python: score predictions that were made elsewhere, on a store's splits."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.comparison import RESERVED_NAMES
from cscbench.analysis.selection import select
from cscbench.analysis.series import current
from cscbench.arrays import Ints
from cscbench.costs.decision_step import DecisionStep
from cscbench.costs.objective import MulticlassObjective
from cscbench.costs.predictions import KIND_OF_TASK
from cscbench.data.prediction_file import as_actions, as_label_vectors, read_predictions_file
from cscbench.errors import InputError, listed, unknown_name
from cscbench.experiment import IMPORTED
from cscbench.experiment.cell import Outcome
from cscbench.experiment.evaluation import scored
from cscbench.frames import as_pandas
from cscbench.inputs import note_inputs, noting_inputs
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.options import DEFAULT_STORE
from cscbench.store.database import open_store
from cscbench.store.outputs import Outputs
from cscbench.store.reading import open_results
from cscbench.store.runs import IMPORT
from cscbench.store.writing import save_imported

_NOTE = "its predictions were made elsewhere, and imported"


@noting_inputs()
def import_predictions(
    predictions: str | Path | pd.DataFrame,
    name: str,
    store: str | Path = DEFAULT_STORE,
    *,
    cost: str | None = None,
    protocol: str | None = None,
) -> int:
    """Add them as the method ``name``, all or none, and return the number of new cells.

    The columns are ``dataset``, ``split``, ``row`` and ``prediction``, for every test row of every
    split of a data set. ``cost`` and ``protocol`` choose among several of the store's.
    """
    predictions = as_pandas(predictions)
    frame, is_frame = read_predictions_file(predictions), isinstance(predictions, pd.DataFrame)
    with open_results(store) as (cells, outputs):
        _check_name(name, cells)
        cells = select(current(cells[cells["status"] == "ok"]), cost=cost, protocol=protocol)
        outcomes = {
            trial: outcome
            for dataset, rows in frame.groupby("dataset", sort=False)
            for trial, outcome in _new_outcomes(rows, _block(dataset, rows, cells), outputs, name)
        }
    if outcomes:
        note_inputs(*[] if is_frame else [predictions])
        source = "YOUR_FILE" if is_frame else str(predictions)
        options = {IMPORT: source, "as": name, "cost": cost, "protocol": protocol}
        with open_store(store, writing=True) as connection:
            save_imported(connection, name, options, outcomes)
    return len(outcomes)


def _check_name(name: str, cells: pd.DataFrame) -> None:
    own = cells[cells["learner"] != IMPORTED]
    taken = {*RESERVED_NAMES, *own["algo"], *own["label"]}
    if not name.strip() or name in taken:
        raise InputError(f"--as {name}: that name is empty or taken. Choose another.")


def _block(dataset: Any, rows: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    where = rows["where"].iloc[0]
    # `export --splits` adds the cost to the name of a file that each cost reads in its own way.
    names = cells["dataset"], "'" + cells["dataset"], cells["dataset"] + " under " + cells["cost"]
    block = cells[np.any([one == dataset for one in names], axis=0)]
    if block.empty:
        raise unknown_name("data set", dataset, cells["dataset"].unique(), where)
    for column in ("cost", "protocol"):
        if block[column].nunique() > 1:
            raise InputError(
                f"{where}: the store has {dataset} under {listed(block[column].unique())}. Choose "
                f"one with --{column}."
            )
    return block


def _new_outcomes(
    rows: pd.DataFrame, block: pd.DataFrame, outputs: Outputs, name: str
) -> Iterator[tuple[str, Outcome]]:
    by_split, first = dict(list(rows.groupby("split"))), block.iloc[0]
    if extra := sorted(by_split.keys() - {*block["split"]}):
        where = by_split[extra[0]]["where"].iloc[0]
        raise InputError(
            f"{where}: the store has no split {extra[0]} of {first['dataset']}. Remove it."
        )
    for split, cells in block.groupby("split"):
        trial = cells.iloc[0]
        objective = outputs.objective(trial["dataset_id"], trial["draw_id"])
        tested = outputs.test_rows(trial["split_id"])
        title = f"split {split} of {first['dataset']}"
        in_file = outputs.file_rows(trial["dataset_id"])
        given = _in_order(by_split.get(split, rows[:0]), in_file[tested], in_file, title, rows)
        if trial["task"] == "multiclass":
            values = as_actions(given, objective.actions)
            _check_limits(objective, tested, values, trial["protocol"], title)
        else:
            values = as_label_vectors(given, objective.dataset.classes)
        _check_prices(objective, tested, cells, outputs)
        if (known := cells[cells["algo"] == name]).empty:
            outcome = scored(objective, tested, {KIND_OF_TASK[trial["task"]]: values})
            yield (
                trial["trial"],
                replace(outcome, message=_NOTE, fit_seconds=None, predict_seconds=None),
            )
        elif not np.array_equal(outputs.predictions(known["key"].iloc[0])[0], values):
            raise InputError(
                f"{name} already has other predictions for {title}. Choose another --as, or "
                f"remove those with `cscbench forget --algo {name}`."
            )


def _in_order(
    given: pd.DataFrame, tested: Ints, known: Ints, title: str, everything: pd.DataFrame
) -> pd.DataFrame:
    is_other = ~given["row"].isin(tested)
    faults = {
        "is not in the data, or was left out": ~given["row"].isin(known),
        f"is not a test row of {title}": is_other,
        f"has an earlier line in {title}": given["row"].duplicated(),
    }
    for fault, is_wrong in faults.items():
        if is_wrong.any():
            first = given[is_wrong].iloc[0]
            raise InputError(
                f"{first['where']}: row {first['row']} {fault}. Give each test row of "
                "`export --splits` one line."
            )
    if len(missing := np.setdiff1d(tested, given["row"])):
        source = everything["where"].iloc[0].rpartition(",")[0]
        raise InputError(
            f"{source} lacks {len(missing)} of the {len(tested)} test rows of {title}, such as row "
            f"{missing[0]}. Add them."
        )
    return given.set_index("row").loc[tested]


def _check_limits(
    objective: MulticlassObjective, tested: Ints, choices: Ints, protocol: str, title: str
) -> None:
    """The table's other methods kept these limits, so a method that does not has no place in it."""
    step, sizes = DecisionStep.described_in(protocol, objective.costs), objective.sizes(tested)
    if breach := step.breach(choices, sizes, objective.uses(tested)):
        counted = "" if sizes is None else " (weighted to the class shares)"
        raise InputError(
            f"in {title}, the predictions {breach}{counted}. Keep the table's limits in each "
            "split, as cscbench.decide does."
        )
    if breach := step.breach_of_caps(choices, objective.dataset.y[tested]):
        raise InputError(
            f"in {title}, the predictions {breach}. Keep the table's limits, as "
            "cscbench.decide does."
        )


def _check_prices(objective: Any, tested: Ints, cells: pd.DataFrame, outputs: Outputs) -> None:
    """The stored costs must give a stored method the costs that it paid."""
    trained = cells[cells["has_predictions"] & ~cells["algo"].isin(IGNORE_FEATURES)]
    trained = trained[trained["learner"] != IMPORTED]
    if trained.empty and objective.dataset.costs is not None:
        raise InputError(
            f"a method may pay more on {cells['dataset'].iloc[0]} than constant does, such as the "
            "time for features. First run a method that learns."
        )
    for key in trained["key"]:
        predictions, losses = outputs.predictions(key)
        if not np.allclose(objective.losses(tested, predictions), losses, rtol=1e-9, atol=0):
            raise InputError(
                f"the store does not hold all that a method pays on {cells['dataset'].iloc[0]}, "
                "such as the time for features. Run yours as a plug-in instead."
            )
