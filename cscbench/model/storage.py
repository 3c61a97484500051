"""Save and load a model. Plain facts go in the manifest, and the fitted parts beside it."""

import logging
import shlex
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, fields, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import cscbench
from cscbench.data.schema import Schema
from cscbench.errors import InputError, listed
from cscbench.extras import LIBRARIES
from cscbench.inputs import as_files, note_inputs, noting_inputs, seen_from
from cscbench.learners.families import FAMILIES
from cscbench.methods import registry
from cscbench.model import archive, migrations, parts
from cscbench.model.foreign import Source
from cscbench.model.model import Card, Model
from cscbench.model.probes import answers, answers_as_before, make_probes
from cscbench.model.trust import Trust, named_plugins, under_saved_names, untrusted
from cscbench.writing import check_destination, write_file

log = logging.getLogger("cscbench")

_LIBRARIES = ("cscbench", "scikit-learn", "numpy", "scipy", "skops")
_MANY_LEVELS = 100  # so many may name people
_IN_MANIFEST = ("card", "schema", "inputs")


@noting_inputs()
def save(model: Model, path: Path) -> None:
    """The file is read back before it takes its name, so one that exists is known to work."""
    note_inputs(*model.inputs)
    check_destination(path, "model")
    inputs = [name for one in model.inputs for name in (one, seen_from(path.resolve().parent, one))]
    manifest = {
        "card": asdict(model.card),
        "versions": _versions(_libraries(model.card)),
        "schema": asdict(model.schema),
        "inputs": inputs,
    }
    try:
        probes = make_probes(model)
        checks = {"probes": probes, "answers": answers(model, probes)}
        members = parts.write(_fitted(model) | checks)
        source = Source(members, vet=lambda types: [])
        is_faithful = answers_as_before(*_assembled(model.card, model.schema, parts.read(source)))
        fault = None if is_faithful else "a copy of it gives other answers"
    except Exception as error:
        fault = f"{type(error).__name__}: {error}"
    if fault:
        raise InputError(
            f"this model of {model.card.algo} cannot be saved ({fault}). Its predictions must be "
            "repeatable, and its state hold no lambda, local class or open resource."
        )
    write_file(archive.pack(manifest, members), path, "model")
    _say_what_it_holds(path, model, source)
    plugins = {name: sys.modules[name] for name in model.card.plugins.values()}
    if others := untrusted(sorted(source.types), plugins):
        log.warning("To open this model, `predict` will need --trust %s", ",".join(others))


def _fitted(model: Model) -> dict[str, Any]:
    return {f.name: getattr(model, f.name) for f in fields(model) if f.name not in _IN_MANIFEST}


def holds_rows(model: Model) -> bool | None:
    """Whether it holds training rows. None if that is up to an object of the user's own."""
    try:
        parts.read(source := Source(parts.write(_fitted(model)), vet=lambda types: []))
    except Exception:  # only such an object can fail here
        return None
    return source.holds_rows or (None if source.uses_skops else False)


def columns_in_plain_text(model: Model) -> list[str]:
    """Those whose many values or words it holds."""
    columns = model.schema.columns
    return [c.name for c in columns if c.type == "words" or len(c.levels) > _MANY_LEVELS]


def _say_what_it_holds(path: Path, model: Model, source: Source) -> None:
    if names := columns_in_plain_text(model):
        log.warning("%s holds the values or words of %s, as plain text.", path, listed(names))
    if source.holds_rows:
        log.warning(
            "%s holds training rows, since the method predicts from them. Protect it as you "
            "protect the data.",
            path,
        )
    if source.uses_skops:
        log.warning(
            "%s holds an object of your own, with whatever that keeps of the training rows. It "
            "opens for as long as that object's library can read it.",
            path,
        )


def load(path: Path, trust: Trust) -> Model:
    saved, members = archive.unpack(path)
    is_format_1 = saved["format_version"] == 1
    try:
        manifest = migrations.manifest_of_format_1(saved) if is_format_1 else saved
        card, schema = Card.from_json(manifest["card"]), Schema.from_json(manifest["schema"])
        then, now = manifest["versions"], _versions(_libraries(card))
        changed = {name: str(old) for name, old in then.items() if now.get(name, old) != old}
        inputs = [*as_files([*manifest["inputs"], *card.arguments], path.parent)]
    except (KeyError, TypeError, AttributeError):
        raise archive.damaged(path) from None
    if not card.plugins.keys() <= {"algo", "learner"}:
        raise archive.damaged(path)
    note_inputs(path, *inputs)
    plugins = named_plugins(card, trust, path)
    _check_method_is_here(card, path)
    edited = [name for name, module in plugins.items() if name != module.__name__]
    history = _History(path, card, changed, bool(edited))
    card = replace(
        card, plugins={role: plugins[old].__name__ for role, old in card.plugins.items()}
    )

    source = Source(members, lambda types: untrusted(types, plugins, trust.types))
    try:
        with under_saved_names(plugins):
            found = (
                migrations.parts_of_format_1(source, saved) if is_format_1 else parts.read(source)
            )
        model, probes, before = _assembled(card, schema, found)
        is_faithful = not source.untrusted and answers_as_before(model, probes, before)
    except migrations.TooNew as error:
        raise InputError(
            f"{path} holds {error}, which this cscbench lacks. Upgrade cscbench."
        ) from None
    except archive.Damaged as error:
        raise archive.damaged(path, error) from None
    except Exception as error:
        _check_trusted(source, path)
        raise history.refusal(f"it no longer runs ({type(error).__name__}: {error})") from None
    _check_trusted(source, path)
    if not is_faithful:
        raise history.refusal("it no longer gives the answers that were saved with it")
    if source.uses_skops:  # our own parts do not depend on the libraries' versions
        history.mention()
    model = migrations.with_profiles(model) if is_format_1 else model
    return replace(model, inputs=(path.resolve(),))


def _assembled(card: Card, schema: Schema, found: dict[str, Any]) -> tuple[Model, Any, Any]:
    """The model, its probes, and their saved answers."""
    probes, before = found.pop("probes"), found.pop("answers")
    found["encoder"].columns = schema.columns
    return Model(card, schema, **found), probes, before


def _check_trusted(source: Source, path: Path) -> None:
    if others := source.untrusted:
        raise InputError(
            f"{path} holds types that cscbench does not trust: {listed(others)}. Opening it may "
            "run their code. If you trust both them and the file's maker, name them in --trust."
        )


def _check_method_is_here(card: Card, path: Path) -> None:
    if "algo" in card.plugins:
        return
    if card.algo not in registry.NAMES:
        raise InputError(
            f"{path} needs the method {card.algo!r}, which this cscbench lacks. Upgrade cscbench."
        )
    if reason := registry.find(card.algo, card.task).unavailable:
        raise InputError(f"{path} is a model of {card.algo}, and {reason}")
    if (family := FAMILIES.get(card.learner)) and (reason := family.unavailable):
        raise InputError(f"{path} is a model on {card.learner}, and {reason}")


def _libraries(card: Card) -> list[str]:
    packages = [module.partition(".")[0] for module in card.plugins.values()]
    if card.algo in registry.NAMES and registry.find(card.algo, card.task).extra == "deep":
        packages.append("torch")
    if (family := FAMILIES.get(card.learner)) and family.extra:
        packages.append(LIBRARIES[family.extra][1])
    return [*_LIBRARIES, *packages]


def _versions(names: Iterable[str]) -> dict[str, str]:
    """Those that are installed. Nothing is imported."""
    versions = {}
    for name in names:
        with suppress(PackageNotFoundError):
            versions[name] = cscbench.__version__ if name == "cscbench" else version(name)
    return versions


class _History:
    """What has changed since a model was saved, and what the user can do about it."""

    def __init__(self, path: Path, card: Card, changed: Mapping[str, str], edited: bool) -> None:
        self._path, self._changed = path, changed
        self._refit = f"{card.command} --out {shlex.quote(str(path))}"
        now = _versions(changed)
        causes = [f"{name} {old} (now {now[name]})" for name, old in changed.items()]
        causes += ["another version of its plug-in"] * edited
        self._made = f"was made with {', '.join(causes)}" if causes else ""

    def refusal(self, fault: str) -> InputError:
        pins = [f"{name}=={old}" for name, old in self._changed.items() if name != "cscbench"]
        steps = [f"with `pip install {shlex.join(pins)}`"] if pins else []
        if "cscbench" in self._changed:  # it is not on PyPI
            steps.append(f"to cscbench {self._changed['cscbench']}")
        remedy = f"Go back {' and '.join(steps)}, or fit" if steps else "Fit"
        subject = f"{self._path} {self._made}, and" if self._made else f"{self._path}:"
        return InputError(f"{subject} {fault}. {remedy} it again: {self._refit}")

    def mention(self) -> None:
        if self._made:
            log.warning(
                "%s %s. It still gives the answers that were saved with it, so it is used. "
                "To renew it: %s",
                *(self._path, self._made, self._refit),
            )
