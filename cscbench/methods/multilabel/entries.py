"""The registry's multilabel entries, in the order in which tables show them."""

from typing import Any

from cscbench.methods.entry import MethodEntry

_READ_2009 = "Read, Pfahringer, Holmes and Frank 2009"
_DEMBCZYNSKI_2010 = "Dembczynski, Cheng and Hüllermeier 2010"
_LINEAR_EMBEDDING = {"learner": "ridge", "twin": "br", "cost_blind": True}
_POOLED_TOO = ("criterion", "pooled")
_CODE_LENGTHS = {"n_components": (0.25, 0.5, 1.0)}


def _entry(name: str, path: str, description: str, **fields: Any) -> MethodEntry:
    fields = {"costs": ("criterion",), "learner": "logistic", **fields}
    path = f"cscbench.methods.multilabel.{path}"
    return MethodEntry(name, path, "multilabel", description, **fields)


ENTRIES = (
    _entry(
        "constant",
        "constant:MultilabelConstant",
        "the cheapest fixed labels",
        learner=None,
        costs=_POOLED_TOO,
        partial_labels=True,
        ignores_features=True,
    ),
    _entry(
        "br",
        "binary_relevance:BinaryRelevance",
        "binary relevance",
        cost_blind=True,
        partial_labels=True,
    ),
    _entry("lp", "powerset:LabelPowerset", "label powerset", cost_blind=True),
    _entry(
        "cc",
        "classifier_chain:ClassifierChain",
        "classifier chain",
        cost_blind=True,
        paper=_READ_2009,
    ),
    _entry(
        "ecc",
        "classifier_chain:ECC",
        "ensemble of classifier chains",
        cost_blind=True,
        paper=_READ_2009,
    ),
    _entry(
        "pcc",
        "pcc:PCC",
        "probabilistic classifier chain",
        costs=_POOLED_TOO,
        twin="cc",
        paper=_DEMBCZYNSKI_2010,
        revision=2,
    ),
    _entry(
        "epcc",
        "pcc:EPCC",
        "ensemble of pcc",
        costs=_POOLED_TOO,
        twin="ecc",
        paper=_DEMBCZYNSKI_2010,
        revision=2,
    ),
    _entry("cslp-abod", "powerset:PowersetABOD", "abod on the label powerset", twin="lp"),
    _entry("cslp-csovo", "powerset:PowersetCSOVO", "csovo on the label powerset", twin="lp"),
    _entry("cslp-ft", "powerset:PowersetFilterTree", "ft on the label powerset", twin="lp"),
    _entry(
        "csrpe",
        "csrpe:CSRPE",
        "cost-sensitive reference pair encoding",
        learner="cart",
        twin="br",
        paper="Yang, Huang, Chang and Lin 2018",
    ),
    _entry(
        "cft", "cft:CFT", "condensed filter tree", twin="cc", paper="Li and Lin 2014", revision=2
    ),
    _entry(
        "clems",
        "clems:CLEMS",
        "cost-sensitive label embedding",
        learner="forest",
        twin="br",
        paper="Huang and Lin 2017",
    ),
    _entry(
        "plst",
        "plst:PLST",
        "principal label space transformation",
        grid=_CODE_LENGTHS,
        paper="Tai and Lin 2012",
        **_LINEAR_EMBEDDING,
    ),
    _entry(
        "cplst",
        "plst:CPLST",
        "conditional plst",
        grid=_CODE_LENGTHS,
        paper="Chen and Lin 2012",
        **_LINEAR_EMBEDDING,
    ),
    _entry(
        "faie",
        "faie:FaIE",
        "feature-aware implicit label encoding",
        grid={**_CODE_LENGTHS, "alpha": (10.0, 1000.0)},
        paper="Lin, Ding, Hu and Wang 2014",
        **_LINEAR_EMBEDDING,
    ),
    _entry(
        "rakel",
        "rakel:RAkEL",
        "random k-labelsets",
        twin="br",
        cost_blind=True,
        paper="Tsoumakas and Vlahavas 2007",
    ),
    _entry(
        "br-threshold",
        "thresholds:ThresholdedBR",
        "binary relevance with thresholds for the criterion",
        costs=_POOLED_TOO,
        twin="br",
        partial_labels=True,
        paper="Lipton, Elkan and Naryanaswamy 2014",
    ),
)
