"""``score`` in Python: what saved models, and decisions that were made, cost on later rows."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from cscbench.analysis.comparison import BEST
from cscbench.api.models import Predicting, limits_of, load_model
from cscbench.api.results import read_cells
from cscbench.costs.binding import (
    Classes,
    bind,
    check_task,
    objective_from_json,
    resolve,
    with_uses,
)
from cscbench.costs.limits import Limits
from cscbench.costs.loading import load_cost
from cscbench.costs.spec import CostSpec
from cscbench.data import catalog
from cscbench.data.dataset import Dataset, NamedFrame
from cscbench.data.files import DATA_SUFFIXES
from cscbench.data.labelled_rows import Answers, read_labelled_rows
from cscbench.data.loading import Source
from cscbench.data.outcomes import Outcomes
from cscbench.data.prediction_file import read_decisions
from cscbench.data.schema import Schema
from cscbench.data.table import Style, first_repeat
from cscbench.data.text import without_compression
from cscbench.errors import InputError, listed
from cscbench.experiment import FROM_COLUMNS, SAVED
from cscbench.experiment.cell import Cell, Outcome
from cscbench.experiment.experiment import as_flags
from cscbench.experiment.objects import as_text
from cscbench.experiment.plan import Block
from cscbench.frames import as_pandas
from cscbench.hashing import digest, file_digest
from cscbench.inputs import noting_inputs
from cscbench.methods.registry import GROUPS, NAMES
from cscbench.model.model import Model
from cscbench.model.probes import answers, make_probes
from cscbench.model.scoring import Applied, Made, ScoredTable
from cscbench.option_types import checked, is_frame, takes
from cscbench.options import PREDICT, SCORE, PredictOptions, ScoreOptions
from cscbench.store.database import open_store
from cscbench.store.runs import SCORING
from cscbench.store.writing import StoreWriter

log = logging.getLogger("cscbench")


@dataclass(frozen=True, eq=False)
class _Opened:
    name: str
    version: str
    model: Model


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
    opened, files = _entrants(models, deciding, wanted.store)
    if wanted.data is None:
        if opened:
            raise InputError("name the rows to score the models on with --data.")
        wanted = replace(wanted, data=next(iter(files.values())))
    spec = None if deciding.cost is None else load_cost(deciding.cost, deciding.reading.decimal)
    for note in spec.notes if spec else ():
        log.warning("%s", note)
    spec = spec and replace(spec, notes=())
    if not opened and spec is None:
        raise InputError("say what the decisions cost with --cost, or name their model too.")

    applied = [_applied(one, wanted.data, deciding, spec) for one in opened]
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
    typed = [as_text(one) for one in _as_items(models).values()]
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


def _as_items(models: Any) -> dict[Any, Any]:
    """By the names that the user gave, or else by position."""
    if isinstance(models, Mapping):
        return {str(name): as_pandas(one) for name, one in models.items()}
    return dict(enumerate(map(as_pandas, models if isinstance(models, list | tuple) else [models])))


def _entrants(
    models: Any, deciding: PredictOptions, store: str | Path
) -> tuple[list[_Opened], dict[str, Path | NamedFrame]]:
    """The models, and the files of decisions."""
    if not (items := _as_items(models)):
        raise InputError("name a model to score, or a file that predict wrote.")
    for key, one in items.items():
        if isinstance(one, str | PathLike):
            items[key] = Path(one).expanduser()
        elif not (isinstance(one, Model) or is_frame(one)):
            raise InputError(
                f"score takes what fit or predict returns, or their files, not a "
                f"{type(one).__name__}."
            )
    paths = (str(one.resolve()) for one in items.values() if isinstance(one, Path))
    if (repeat := first_repeat(paths)) is not None:
        raise InputError(f"{Path(repeat).name} is given twice. Name it once.")
    opened, files = [], dict[str, Path | NamedFrame]()
    for name, one in zip(_names(items, store), items.values(), strict=True):
        if isinstance(one, Model):
            probed = answers(one, make_probes(one))
            opened.append(
                _Opened(name, digest(str(asdict(one.card)), str(one.schema.training), probed), one)
            )
        elif is_frame(one):
            files[name] = NamedFrame(one, name)
        elif without_compression(one).suffix.lower() in DATA_SUFFIXES:
            files[name] = one
        else:
            model = load_model(
                one, algo=deciding.algo, learner=deciding.learner, trust=deciding.trust
            )
            opened.append(_Opened(name, file_digest(one), model))
    return opened, files


def _names(items: Mapping[Any, Any], store: str | Path) -> list[str]:
    """Each file's, with its suffix or its folders where that is needed to tell it from another."""
    taken = {*NAMES, *GROUPS, BEST, *FROM_COLUMNS}
    if Path(store).expanduser().is_file():
        with open_store(store) as connection:
            query = "SELECT algo FROM methods WHERE learner != ?"
            taken |= {algo for (algo,) in connection.execute(query, [SAVED])}

    def choices(key: Any, one: Any) -> list[str]:
        if isinstance(key, str):
            return [key]
        if isinstance(one, Path):
            return [without_compression(one).stem, one.name, one.as_posix(), f"./{one.name}"]
        return ["model" if isinstance(one, Model) else "decisions"]

    options, names = [choices(*pair) for pair in items.items()], []
    for own in options:
        others = {name for theirs in options if theirs is not own for name in theirs[:-1] or theirs}
        if (name := next((n for n in own if n.strip() and n not in taken | others), None)) is None:
            raise InputError(
                f"the name {own[0]!r} is taken. Name each model in a dictionary, as in "
                "{'old': first, 'new': second}."
            )
        names.append(name)
    return names


def _applied(
    one: _Opened, data: Source, deciding: PredictOptions, spec: CostSpec | None
) -> Applied:
    model, card = one.model, one.model.card
    new_cost = None if spec is None or _has_this_cost(model, spec) else spec
    has_probabilities = not card.cautious and hasattr(model.estimator, "predict_proba")
    try:
        predicting = Predicting(
            model, replace(deciding, cost=new_cost, probabilities=has_probabilities)
        )
    except InputError as error:
        raise InputError(f"{one.name}: {error}") from None
    started = time.process_time()
    pieces = list(predicting.pieces(data.frame if isinstance(data, NamedFrame) else data))
    seconds, method = time.process_time() - started, predicting.predictor.method
    limits = method.step.limits if method else Limits()
    settings: dict[str, Any] = {"one_at_a_time": True} if deciding.one_at_a_time else {}
    if deciding.class_shares is not None:
        settings["class_shares"] = limits.in_words["--class-shares"].removeprefix("class shares ")
    is_as_fitted = new_cost is None and (method is None or limits == card.decision_step.limits)
    takes_shares = method is not None and method.gives_probabilities and not card.cautious
    return Applied(
        one.name, one.version, model, pieces, limits, settings, is_as_fitted, takes_shares, seconds
    )


def _has_this_cost(model: Model, spec: CostSpec) -> bool:
    card = model.card
    check_task(spec, "the model", card.task)
    if card.task == "multilabel":
        if spec.function is not None:  # a method that takes no new cost can only be priced by it
            takes_new_costs = hasattr(model.estimator, "under_criterion")
            return "function" in card.cost_definition and not takes_new_costs
        return digest(dict(spec.settings)) == digest(card.cost_definition)
    if spec.kind == "columns" and not (costs := card.decision_step.costs).has_matrices:
        return with_uses(spec, replace(costs, uses=None)).to_json() == costs.to_json()
    classes = Classes("the model", (*card.classes,), (*card.declared_classes,), card.ordered)
    return _meaning(resolve(spec, classes)[0].to_json(), card.classes) == _meaning(
        card.cost_definition, card.classes
    )


def _meaning(definition: Mapping[str, Any], classes: Sequence[str]) -> str:
    """Equal for the same costs, whatever the order of their classes and actions."""
    if "actions" not in definition:
        return digest(definition, classes)
    formulas, uses = (definition.get(name) or {} for name in ("formulas", "uses"))

    def by_name(rows: Any) -> list[Any]:
        return [dict(zip(definition["actions"], row, strict=True)) for row in rows or ()]

    entries = dict(
        zip(classes, by_name(definition["matrix"] or formulas.get("entries")), strict=False)
    )
    rest = (
        formulas.get("let"),
        by_name(uses.get("entries")),
        uses.get("let"),
        definition.get("unit"),
    )
    return digest(sorted(classes), entries, rest)


def _shared(limits: Limits) -> Limits:
    """Class shares correct a model, and hold no other one back."""
    return replace(limits, class_shares={}, estimates_shares=False)


def _table_of(one: Applied, wanted: ScoreOptions, spec: CostSpec | None) -> str:
    """Equal for models that can be compared."""
    card, found = one.model.card, _answers(one.model, wanted, spec)
    costs = _meaning(card.cost_definition, card.classes)
    if spec is not None:
        costs = digest(
            card.classes if card.task == "multilabel" else sorted(found.options.cost_columns)
        )
    columns = found.options.target, sorted(found.options.labels), found.bin_edges
    return digest(costs, columns, str(_shared(one.limits)))


def _answers(model: Model | None, wanted: ScoreOptions, spec: CostSpec | None) -> Answers:
    """Where the outcomes are, as the user says or else as in the model's training data."""
    options = replace(wanted.reading, by=wanted.by, incumbent=wanted.incumbent)
    if model is None:
        assert spec is not None
        options = spec.reading(options)
        known = options.cost_columns or options.classes or spec.classes or ()
        if options.target or options.labels or options.cost_columns:
            return Answers(options, known)
        if spec.task == "multilabel" or spec.kind == "columns" or wanted.outcomes is None:
            raise InputError(
                "name the outcomes' columns with --target, --labels or --cost-columns."
            )
        return Answers(replace(options, target="outcome"), known)

    if options.classes:
        raise InputError("a model has its own classes. Leave out --classes.")
    card, schema, training = model.card, model.schema, model.schema.training
    columns, classes = schema.answer_columns, tuple(card.classes)
    inputs = spec.cost_inputs if spec else tuple(column.name for column in schema.cost_inputs)
    options = replace(options, cost_inputs=inputs)
    if training and options.group is None:
        options = replace(options, group=training.group_column)
    if card.task == "multilabel":
        labels = classes if set(classes) <= set(columns) else options.labels or columns[:1]
        return Answers(replace(options, labels=labels, target=None), classes)
    options = replace(options, labels=(), cost_columns=())
    if card.decision_step.costs.has_matrices:
        edges = _bin_edges(model)
        if options.target is None and len(columns) > 1:
            raise InputError(f"name the outcome's column with --target: one of {listed(columns)}.")
        return Answers(replace(options, target=options.target or columns[0]), classes, edges)
    if not (training or spec or card.cost == "columns"):
        raise InputError(
            f"this model is from an earlier cscbench, and does not know whether its cost columns "
            f"hold gains. Give its --cost, {card.cost}."
        )
    gains = spec.entries == "gains" if spec else bool(training and training.has_gains)
    target = options.target or next((name for name in columns if name not in classes), None)
    return Answers(replace(options, cost_columns=classes, gains=gains, target=target), classes)


def _bin_edges(model: Model) -> tuple[float, ...] | None:
    card, training = model.card, model.schema.training
    if training:
        return None if training.bin_edges is None else tuple(training.bin_edges)
    entry = catalog.entries().get(card.dataset)
    if "--bins" in card.arguments or (entry and entry.options.bins):
        raise InputError(
            "this model is from an earlier cscbench, and does not know where --bins cut its "
            f"target. Fit it again: {card.command}"
        )
    return None


def _cells(
    applied: Sequence[Applied],
    files: Mapping[str, Path | NamedFrame],
    wanted: ScoreOptions,
    spec: CostSpec | None,
    limits: Limits,
) -> Iterator[tuple[Cell, Outcome]]:
    """Of one table. Its first model says how the data is read."""
    model = applied[0].model if applied else None
    found = _answers(model, wanted, spec)
    every = (name for one in applied for name in one.model.card.classes)
    found = replace(found, classes=tuple(dict.fromkeys([*found.classes, *every])))
    schema = model.schema if model else Schema((), {}, (), (), (), Style())
    outcomes = Outcomes.of(wanted.outcomes, wanted.key)
    rows = read_labelled_rows(wanted.data, found, schema, outcomes, wanted.key)
    said = {note for one in applied for piece, _ in one.pieces for note in piece.notes}
    for note in rows.dataset.notes:
        if note not in said:
            log.warning("%s: %s", rows.table.path, note)
    rows = replace(rows, dataset=_in_known_order(rows.dataset, model, wanted))
    objective = _objective(rows.dataset, model, spec)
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


def _in_known_order(dataset: Dataset, model: Model | None, wanted: ScoreOptions) -> Dataset:
    """A distance between classes needs their order, and those that have no rows."""
    declared, ordered = wanted.reading.classes, bool(wanted.reading.classes)
    if model is not None:
        declared, ordered = tuple(model.card.declared_classes), model.card.ordered
    declared = tuple(dict.fromkeys([*declared, *dataset.classes]))
    return replace(dataset, declared_classes=declared, ordered=ordered)


def _objective(dataset: Dataset, model: Model | None, spec: CostSpec | None) -> Any:
    if spec is not None:
        if spec.kind == "random":
            raise InputError(f"{spec.source}: --cost needs fixed costs here, such as a cost sheet.")
        return bind(spec, dataset)
    assert model is not None
    card = model.card
    if "function" in card.cost_definition:
        raise InputError("this model's cost is a Python function. Give it again, as cost=.")
    if card.task == "multiclass" and len(dataset.classes) > len(card.classes):
        new = dataset.classes[len(card.classes) :]
        raise InputError(
            f"{dataset.name} has the outcome {listed(new)}, which the model's costs lack: they "
            f"have {listed(card.classes)}. Name a word for no outcome yet in --missing, or give a "
            "--cost with a row for each class."
        )
    return objective_from_json(card.cost_definition, dataset, "the model")


def _blocks(finished: Sequence[tuple[Cell, Outcome]]) -> Iterator[Block]:
    for trial in dict.fromkeys(cell.trial for cell, _ in finished):
        contenders = dict.fromkeys(cell.contender for cell, _ in finished if cell.trial is trial)
        yield Block(trial.problem, trial.protocol, contenders, 1, [trial].__iter__)
