"""The registry's pooled entries, in the order in which tables show them."""

from cscbench.methods.entry import MethodEntry

ENTRIES: tuple[MethodEntry, ...] = (
    MethodEntry(
        "blind-auto",
        "cscbench.methods.auto.blind:BlindAuto",
        "multiclass",
        "the pool of auto, then the likeliest class",
        costs=("class-dependent", "per-example"),
        learner=None,
        cost_blind=True,
        revision=2,
    ),
    MethodEntry(
        "blind-auto",
        "cscbench.methods.auto.blind:MultilabelBlindAuto",
        "multilabel",
        "the pool of auto, then each label that is likelier than not",
        costs=("criterion",),
        learner=None,
        cost_blind=True,
    ),
    MethodEntry(
        "auto",
        "cscbench.methods.auto.multiclass:Auto",
        "multiclass",
        "a pool of learners, then the cheapest action",
        costs=("class-dependent", "per-example"),
        learner=None,
        twin="blind-auto",
        calibrated=True,
        revision=3,
    ),
    MethodEntry(
        "auto",
        "cscbench.methods.auto.multilabel:MultilabelAuto",
        "multilabel",
        "a pool of learners, then the cheapest label vector",
        costs=("criterion", "pooled"),
        learner=None,
        twin="blind-auto",
        revision=3,
    ),
)
