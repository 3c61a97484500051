"""Every method by name. The command line, the docs, skips and the common tests derive from this."""

from cscbench.errors import unknown_name
from cscbench.methods.auto.entries import ENTRIES as AUTO
from cscbench.methods.baselines.entries import ENTRIES as BASELINES
from cscbench.methods.credal.entries import ENTRIES as CREDAL
from cscbench.methods.deep.entries import ENTRIES as DEEP
from cscbench.methods.entry import MethodEntry
from cscbench.methods.multiclass.entries import ENTRIES as MULTICLASS
from cscbench.methods.multilabel.entries import ENTRIES as MULTILABEL

ENTRIES: tuple[MethodEntry, ...] = (*MULTICLASS, *MULTILABEL, *DEEP, *CREDAL, *AUTO, *BASELINES)
NAMES = tuple(dict.fromkeys(entry.name for entry in ENTRIES))
# By name, for stored cells: a plug-in or an imported method has no entry, and is in no such set.
IGNORE_FEATURES = frozenset(entry.name for entry in ENTRIES if entry.ignores_features)
CALIBRATED = frozenset(entry.name for entry in ENTRIES if entry.calibrated)
# For each task, the learner with nothing added. It is a plug-in's default twin.
PLAIN = {"multiclass": "plain", "multilabel": "br"}
# For each task, what to suggest in place of a method that cannot run. The first takes any cost.
RECOMMENDED = {"multiclass": ("auto", "abod", "csovo"), "multilabel": ("auto", "clems", "pcc")}

_TUTORIAL = ["abod", "metacost", "dse", "csovo", "wap", "ft", "apft", "tree", "secoc", "regression"]
_TUTORIAL += ["osr", "soft-osr"]
_TUTORIAL += ["pcc", "cslp-abod", "cslp-csovo", "cslp-ft", "csrpe", "cft", "clems"]
GROUPS: dict[str, tuple[MethodEntry, ...]] = {
    "all": ENTRIES,
    "tutorial": tuple(entry for entry in ENTRIES if entry.name in _TUTORIAL),
    "deep": DEEP,
    "cautious": tuple(entry for entry in ENTRIES if entry.cautious),
}


def find(name: str, task: str) -> MethodEntry:
    """The method of that name, preferring the one for ``task``: ``constant`` has one for each."""
    matches = [entry for entry in ENTRIES if entry.name == name]
    if not matches:
        raise unknown_name("method", name, NAMES)
    return next((entry for entry in matches if entry.task == task), matches[0])


def constant_for(task: str) -> MethodEntry:
    """The best fixed prediction, which savings are measured against."""
    return next(entry for entry in ENTRIES if entry.ignores_features and entry.task == task)


def entry_of(method_class: type) -> MethodEntry | None:
    """The entry of a class, or of its nearest registered ancestor."""
    paths = (f"{ancestor.__module__}:{ancestor.__name__}" for ancestor in method_class.__mro__)
    return next((entry for path in paths for entry in ENTRIES if entry.path == path), None)
