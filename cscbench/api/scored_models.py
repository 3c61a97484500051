"""Open what ``score`` was given, name each, and apply the models to the rows."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from cscbench.analysis.comparison import RESERVED_NAMES
from cscbench.api.models import Predicting, load_model
from cscbench.costs.binding import (
    Classes,
    check_task,
    resolve,
    with_uses,
)
from cscbench.costs.limits import Limits
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import NamedFrame
from cscbench.data.files import DATA_SUFFIXES
from cscbench.data.loading import Source
from cscbench.data.table import first_repeat
from cscbench.data.text import without_compression
from cscbench.errors import InputError
from cscbench.experiment import SAVED
from cscbench.frames import as_pandas
from cscbench.hashing import digest, file_digest
from cscbench.model.model import Model
from cscbench.model.probes import answers, make_probes
from cscbench.model.score_cells import Applied
from cscbench.option_types import is_frame
from cscbench.options import PredictOptions
from cscbench.store.database import open_store


@dataclass(frozen=True, eq=False)
class OpenedModel:
    name: str
    version: str
    model: Model


def as_items(models: Any) -> dict[Any, Any]:
    """By the names that the user gave, or else by position."""
    if isinstance(models, Mapping):
        return {str(name): as_pandas(one) for name, one in models.items()}
    return dict(enumerate(map(as_pandas, models if isinstance(models, list | tuple) else [models])))


def opened_and_files(
    models: Any, deciding: PredictOptions, store: str | Path
) -> tuple[list[OpenedModel], dict[str, Path | NamedFrame]]:
    """The models, and the files of decisions."""
    if not (items := as_items(models)):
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
            version = digest(str(asdict(one.card)), str(one.schema.training), probed)
            opened.append(OpenedModel(name, version, one))
        elif is_frame(one):
            files[name] = NamedFrame(one, name)
        elif without_compression(one).suffix.lower() in DATA_SUFFIXES:
            files[name] = one
        else:
            model = load_model(
                one, algo=deciding.algo, learner=deciding.learner, trust=deciding.trust
            )
            opened.append(OpenedModel(name, file_digest(one), model))
    return opened, files


def _names(items: Mapping[Any, Any], store: str | Path) -> list[str]:
    """Each file's, with its suffix or its folders where that is needed to tell it from another."""
    taken = set(RESERVED_NAMES)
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


def applied_to(
    one: OpenedModel, data: Source, deciding: PredictOptions, spec: CostSpec | None
) -> Applied:
    model, card = one.model, one.model.card
    new_cost = None if spec is None or _has_this_cost(model, spec) else spec
    has_probabilities = not card.cautious and hasattr(model.estimator, "predict_proba")
    wanted = replace(deciding, cost=new_cost, probabilities=has_probabilities)
    try:
        predicting, started = Predicting(model, wanted), time.process_time()
        pieces = list(predicting.pieces(data.frame if isinstance(data, NamedFrame) else data))
    except InputError as error:
        raise InputError(f"{one.name}: {error}") from None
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
    return meaning_of(resolve(spec, classes)[0].to_json(), card.classes) == meaning_of(
        card.cost_definition, card.classes
    )


def meaning_of(definition: Mapping[str, Any], classes: Sequence[str]) -> str:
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
