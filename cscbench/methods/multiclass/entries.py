"""The registry's multiclass entries, in the order in which tables show them."""

from typing import Any

from cscbench.methods.entry import MethodEntry

_BEYGELZIMER_2009 = "Beygelzimer, Langford and Ravikumar 2009"
_HOEPPNER_2022 = "Höppner, Baesens, Verbeke and Verdonck 2022"
_CLASS_DEPENDENT = ("class-dependent",)
# From 1 down: of equally cheap models, the one that cares most about error wins.
_SOFT = {
    "grid": {"alpha": tuple(step / 10 for step in range(10, -1, -1))},
    "judged_on_error": True,
    "paper": "Jan, Wang, Lin and Lin 2012",
}


def _entry(name: str, path: str, description: str, **fields: Any) -> MethodEntry:
    fields = {"costs": ("class-dependent", "per-example"), "learner": "svm", **fields}
    path = f"cscbench.methods.multiclass.{path}"
    return MethodEntry(name, path, "multiclass", description, **fields)


ENTRIES = (
    _entry(
        "constant",
        "constant:Constant",
        "the cheapest fixed prediction",
        learner=None,
        ignores_features=True,
    ),
    _entry("plain", "plain:Plain", "the learner as it is", cost_blind=True),
    _entry("ova", "ova:OVA", "one versus all", cost_blind=True),
    _entry("ovo", "ovo:OVO", "one versus one", cost_blind=True),
    _entry(
        "abod",
        "abod:ABOD",
        "probabilities, then the Bayes decision",
        costs=_CLASS_DEPENDENT,
        learner="logistic",
        twin="plain",
        paper="Domingos 1999; Elkan 2001",
    ),
    _entry(
        "metacost",
        "metacost:MetaCost",
        "relabel by a bagged Bayes decision",
        costs=_CLASS_DEPENDENT,
        learner="cart",
        twin="plain",
        paper="Domingos 1999",
    ),
    _entry(
        "costing",
        "costing:Costing",
        "cost-proportionate rejection sampling",
        learner="cart",
        twin="plain",
        paper="Zadrozny, Langford and Abe 2003",
    ),
    _entry(
        "dse",
        "dse:DSE",
        "data space expansion",
        learner="cart",
        twin="plain",
        paper="Abe, Zadrozny and Langford 2004",
    ),
    _entry("csovo", "csovo:CSOVO", "cost-sensitive one versus one", twin="ovo", paper="Lin 2014"),
    _entry("wap", "wap:WAP", "weighted all pairs", twin="ovo", paper="Beygelzimer et al. 2005"),
    _entry("ft", "filter_tree:FilterTree", "filter tree", twin="ovo", paper=_BEYGELZIMER_2009),
    _entry(
        "apft",
        "all_pair_filter_tree:AllPairFilterTree",
        "all-pair filter tree",
        twin="ovo",
        paper=_BEYGELZIMER_2009,
    ),
    _entry(
        "tree",
        "divide_and_conquer:DivideAndConquerTree",
        "divide-and-conquer tree",
        twin="ovo",
        paper=_BEYGELZIMER_2009,
    ),
    _entry(
        "secoc",
        "secoc:SECOC",
        "sensitive error-correcting output codes",
        twin="ovo",
        paper="Langford and Beygelzimer 2005",
    ),
    _entry(
        "regression",
        "regression:PerClassRegression",
        "one cost regressor per class",
        twin="ova",
        paper="Tu and Lin 2010",
    ),
    _entry("osr", "osr:OSR", "one-sided regression", twin="ova", paper="Tu and Lin 2010"),
    _entry("soft-osr", "soft:SoftOSR", "osr on a mix of cost and error", twin="osr", **_SOFT),
    _entry(
        "soft-csovo", "soft:SoftCSOVO", "csovo on a mix of cost and error", twin="csovo", **_SOFT
    ),
    _entry("soft-ft", "soft:SoftFilterTree", "ft on a mix of cost and error", twin="ft", **_SOFT),
    _entry(
        "cslogit",
        "direct:CSLogit",
        "a linear model of least expected cost",
        learner="logistic",
        replaces_loss=True,
        twin="plain",
        paper=_HOEPPNER_2022,
    ),
    _entry(
        "csboost",
        "direct:CSBoost",
        "gradient boosting of the expected cost",
        learner="gbdt",
        replaces_loss=True,
        twin="plain",
        grid={"n_rounds": (25, 75, 225)},
        paper=_HOEPPNER_2022,
    ),
    _entry(
        "reject",
        "reject:Reject",
        "classification with a reject option",
        costs=_CLASS_DEPENDENT,
        twin="ova",
        paper="Charoenphakdee, Cui, Zhang and Sugiyama 2021",
    ),
)
