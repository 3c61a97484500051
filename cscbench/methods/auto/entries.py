"""The registry's pooled entries, in the order in which tables show them."""

from cscbench.methods.entry import MethodEntry

ENTRIES: tuple[MethodEntry, ...] = (
    MethodEntry(
        "auto",
        "cscbench.methods.auto.multiclass:Auto",
        "multiclass",
        "a pool of learners, then the cheapest action",
        costs=("class-dependent", "per-example"),
        learner=None,
        twin="csovo",
        calibrated=True,
        revision=2,
    ),
    MethodEntry(
        "auto",
        "cscbench.methods.auto.multilabel:MultilabelAuto",
        "multilabel",
        "a pool of learners, then the cheapest label vector",
        costs=("criterion", "pooled"),
        learner=None,
        twin="clems",
        revision=3,
    ),
)
