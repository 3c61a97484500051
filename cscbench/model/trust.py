"""Whose code a model file may use: ours, and what the user names. Never what the file names."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType

from cscbench.errors import InputError
from cscbench.experiment.contender import NO_LEARNER
from cscbench.experiment.plugins.learners import LearnerMaker, find_learner
from cscbench.experiment.plugins.methods import PluginEntry, find_method
from cscbench.learners.families import Family
from cscbench.methods.entry import MethodEntry
from cscbench.model.model import Card

_FILE_MODULE = "cscbench_plugin_"  # then a hash of the file's text
# skops itself trusts plain values, arrays and scikit-learn's public estimators, which hold these.
_TYPES = {
    "collections.OrderedDict",
    "numpy.dtype",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csr.csr_matrix",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
}


@dataclass(frozen=True)
class Trust:
    """What the user has named, with the flags of ``cscbench predict``."""

    algo: str | None = None
    learner: str | None = None
    types: tuple[str, ...] = ()


def plugin_modules(entry: MethodEntry | None, family: Family | None) -> dict[str, str]:
    modules = {"algo": entry.code.module} if isinstance(entry, PluginEntry) else {}
    if family is not None and isinstance(family.classifier, LearnerMaker):
        modules["learner"] = family.classifier.code.module
    return modules


def named_plugins(card: Card, trust: Trust, path: object) -> dict[str, ModuleType]:
    """Import the plug-ins that the user names. They are keyed by the file's names for them."""
    entry = find_method(trust.algo, card.task) if trust.algo else None
    family = find_learner(trust.learner) if trust.learner not in (None, "", NO_LEARNER) else None
    for role, named, wanted in (("algo", entry, card.algo), ("learner", family, card.learner)):
        if named is not None and named.name != wanted:
            raise InputError(f"{path} was fitted with --{role} {wanted}, not {named.name}.")
    modules = plugin_modules(entry, family)
    if unnamed := [
        role for role in ("algo", "learner") if role in card.plugins and role not in modules
    ]:
        flags = " ".join(f"--{role} {shlex.quote(_as_typed(card, role))}" for role in unnamed)
        raise InputError(
            f"{path} was fitted with a plug-in, and code runs only when you name it. If you trust "
            f"that code, add {flags}"
        )
    return {card.plugins.get(role, name): sys.modules[name] for role, name in modules.items()}


def untrusted(
    types: Iterable[str], plugins: Mapping[str, ModuleType], named: Iterable[str] = ()
) -> list[str]:
    known = _TYPES | set(named)
    return [name for name in types if name not in known and not _is_of_plugin(name, plugins)]


@contextmanager
def under_saved_names(plugins: Mapping[str, ModuleType]) -> Iterator[None]:
    """A plug-in file that was edited has a new module name, and the model knows only the old."""
    renamed = {name: module for name, module in plugins.items() if name.startswith(_FILE_MODULE)}
    before = {name: sys.modules[name] for name in renamed if name in sys.modules}
    sys.modules.update(renamed)
    try:
        yield
    finally:
        for name in renamed:
            del sys.modules[name]
        sys.modules.update(before)


def _is_of_plugin(name: str, plugins: Mapping[str, ModuleType]) -> bool:
    """Whether a named plug-in's package defines this class, in a module that it has imported."""
    place, _, class_name = name.rpartition(".")
    module = plugins.get(place) if place.startswith(_FILE_MODULE) else sys.modules.get(place)
    packages = {plugin.__name__.partition(".")[0] for plugin in plugins.values()}
    packages.discard("cscbench")  # some of our classes import and run whatever code they hold
    if module is None or module.__name__.partition(".")[0] not in packages:
        return False
    found = vars(module).get(class_name)
    return isinstance(found, type) and found.__module__ == module.__name__


def _as_typed(card: Card, role: str) -> str:
    """A plug-in's name as the user would type it, with a file in the working directory."""
    name = getattr(card, role)
    return "./" + name.replace(":", ".py:") if card.plugins[role].startswith(_FILE_MODULE) else name
