"""``score`` in Python: what saved models, and decisions that were made, cost on later rows."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cscbench.api.models import limits_of, spec_of
from cscbench.api.results import read_cells
from cscbench.api.scored_models import applied_to, as_items, meaning_of, opened_and_files
from cscbench.costs.limits import Limits
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import NamedFrame
from cscbench.data.labelled_rows import read_labelled_rows
from cscbench.data.loading import Source
from cscbench.data.outcomes import Outcomes
from cscbench.data.prediction_file import read_decisions
from cscbench.data.schema import Schema
from cscbench.data.table import Style
from cscbench.errors import InputError, listed
from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.experiment import as_flags
from cscbench.experiment.objects import as_text
from cscbench.experiment.plan import Block
from cscbench.frames import as_pandas
from cscbench.hashing import digest
from cscbench.inputs import noting_inputs
from cscbench.model.score_cells import Applied, Made, ScoredTable
from cscbench.model.scored_rows import answers_for, in_known_order, objective_for
from cscbench.option_types import checked, is_frame, takes
from cscbench.options import PREDICT, SCORE, PredictOptions, ScoreOptions
from cscbench.store.database import open_store
from cscbench.store.runs import SCORING
from cscbench.store.writing import StoreWriter

log = logging.getLogger("cscbench")


@takes(SCORE)
@noting_inputs()
def score(models: Any, **options: Any) -> pd.DataFrame:
    """Apply saved models to rows whose outcomes are known, and return the cells, as ``run`` does.

    ``models`` is a model, its file, or what ``predict`` gave, as a frame or a file. Several go in a
    list, or in a dictionary that names them. The options are the flags of ``cscbench score``.
    Nothing is fitted again. ``compare`` and ``checks`` take the result.
    """
    options = checked(options, SCORE)
    for name in options.keys() & {"data", "outcomes"}:
        options[name] = _as_source(name, options[name])
    wanted = ScoreOptions.from_options(options)
    deciding = PredictOptions.from_options({n: v for n, v in options.items() if n in PREDICT})
    opened, files = opened_and_files(models, deciding, wanted.store)
    if wanted.data is None and opened:
        raise InputError("name the rows to score the models on with --data.")
    spec = spec_of(deciding)
    if not opened and spec is None:
        raise InputError("say what the decisions cost with --cost, or name their model too.")
    if wanted.data is None:
        wanted = replace(wanted, data=next(iter(files.values())))

    applied = [applied_to(one, wanted.data, deciding, spec) for one in opened]
    tables: dict[str, list[Applied]] = {} if applied else {"": []}
    for one in applied:
        tables.setdefault(_table_of(one, wanted, spec), []).append(one)
    if len(tables) > 1:
        log.warning(
            "These models differ in their costs, limits or outcomes, so they get %d tables. To "
            "compare them, give one --cost, --capacity or --budget for all.",
            len(tables),
        )
    finished: list[tuple[Cell, Outcome]] = []
    for own in tables.values():
        limits = _shared(own[0].limits if own else limits_of(deciding))
        finished += _cells(own, files, wanted, spec, limits)
    keys = [cell.key for cell, _ in finished]
    typed = [as_text(one) for one in as_items(models).values()]
    record = {SCORING: typed, "keys": keys, "flags": list(as_flags(options | {"store": None}))}
    with open_store(wanted.store, writing=True) as connection:
        StoreWriter(connection, record, list(_blocks(finished))).save(finished)
    return read_cells(wanted.store, keys, in_order=True)


def _as_source(option: str, value: Any) -> Source:
    if isinstance(value, Mapping) and len(value) == 1 and is_frame(as_pandas(*value.values())):
        [(name, frame)] = value.items()
        return NamedFrame(as_pandas(frame), str(name))
    if is_frame(value := as_pandas(value)):
        return NamedFrame(value, None if option == "data" else option)
    if not isinstance(value, str | Path):
        raise InputError(f"{option} takes a file or a data frame, not {type(value).__name__}.")
    return value


def _shared(limits: Limits) -> Limits:
    """Class shares correct a model, and hold no other one back."""
    return replace(limits, class_shares={}, estimates_shares=False)


def _table_of(one: Applied, wanted: ScoreOptions, spec: CostSpec | None) -> str:
    """Equal for models that can be compared."""
    card, found = one.model.card, answers_for(one.model, wanted, spec)
    costs = meaning_of(card.cost_definition, card.classes)
    if spec is not None:
        costs = digest(
            card.classes if card.task == "multilabel" else sorted(found.options.cost_columns)
        )
    columns = found.options.target, sorted(found.options.labels), found.bin_edges
    return digest(costs, columns, str(_shared(one.limits)))


def _cells(
    applied: Sequence[Applied],
    files: Mapping[str, Path | NamedFrame],
    wanted: ScoreOptions,
    spec: CostSpec | None,
    limits: Limits,
) -> Iterator[tuple[Cell, Outcome]]:
    """Of one table. Its first model says how the data is read."""
    model = applied[0].model if applied else None
    found = answers_for(model, wanted, spec)
    every = (name for one in applied for name in one.model.card.classes)
    found = replace(found, classes=tuple(dict.fromkeys([*found.classes, *every])))
    schema = model.schema if model else Schema((), {}, (), (), (), Style())
    outcomes = Outcomes.of(wanted.outcomes, wanted.key)
    rows = read_labelled_rows(wanted.data, found, schema, outcomes, wanted.key)
    said = {note for one in applied for piece, _ in one.pieces for note in piece.notes}
    for note in rows.dataset.notes:
        if note not in said:
            log.warning("%s: %s", rows.table.path, note)
    needed = spec.cost_inputs if spec and wanted.data in files.values() else ()
    if lacking := [name for name in needed if name not in rows.table.positions]:
        raise InputError(
            f"{rows.table.path} lacks {listed(lacking)}, which the cost needs. Name the file that "
            "predict was given with --data."
        )
    rows = replace(rows, dataset=in_known_order(rows.dataset, model, wanted))
    objective = objective_for(rows.dataset, model, spec)
    if rows.dataset.task == "multilabel" and (wanted.reading.policy or wanted.incumbent or limits):
        raise InputError("--policy, --incumbent and limits are not for multilabel data.")
    made = [
        Made(name, read_decisions(file, rows.table, wanted.key)) for name, file in files.items()
    ]
    reading = found.options
    flags = {"target": reading.target, "group": reading.group, "policy": reading.policy}
    source = " ".join(
        [str(wanted.data), *as_flags(flags | {"sheet": reading.sheet, "outcomes": wanted.outcomes})]
    )
    name = spec.name if spec else applied[0].model.card.cost
    return ScoredTable(rows, objective, limits, applied, made).cells(source, name)


def _blocks(finished: Sequence[tuple[Cell, Outcome]]) -> Iterator[Block]:
    for trial in dict.fromkeys(cell.trial for cell, _ in finished):
        contenders = dict.fromkeys(cell.contender for cell, _ in finished if cell.trial is trial)
        yield Block(trial.problem, trial.protocol, contenders, 1, [trial].__iter__)
