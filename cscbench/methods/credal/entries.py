"""The registry's cautious entries, in the order in which tables show them."""

from typing import Any

from cscbench.methods.entry import MethodEntry

_COUNTS = "binned-bayes"


def _multiclass(name: str, path: str, description: str, **fields: Any) -> MethodEntry:
    fields = {"learner": "logistic", "twin": "abod", "cautious": "set", **fields}
    path = f"cscbench.methods.credal.{path}"
    return MethodEntry(name, path, "multiclass", description, ("class-dependent",), **fields)


def _multilabel(name: str, path: str, description: str, **fields: Any) -> MethodEntry:
    fields = {"twin": "br", "cost_blind": True, "partial_labels": True, **fields}
    path = f"cscbench.methods.credal.{path}"
    return MethodEntry(name, path, "multilabel", description, ("criterion",), **fields)


ENTRIES: tuple[MethodEntry, ...] = (
    _multiclass(
        "nbc",
        "ncc:NBC",
        "naive Bayes on bins, then the Bayes decision",
        learner=None,
        twin=None,
        cautious=None,
    ),
    _multiclass(
        "ncc", "ncc:NCC", "naive credal classifier", learner=None, twin="nbc", paper="Zaffalon 2002"
    ),
    _multiclass(
        "ordinal-bayes",
        "ordinal:OrdinalBayes",
        "a model for each 'y <= k', then the Bayes decision",
        learner=_COUNTS,
        twin=None,
        cautious=None,
        paper="Frank and Hall 2001",
        ordinal=True,
    ),
    _multiclass(
        "credal-ordinal",
        "ordinal:CredalOrdinal",
        "the ranks between a p-box's medians",
        learner=_COUNTS,
        twin="ordinal-bayes",
        paper="Destercke and Yang 2014",
        ordinal=True,
    ),
    _multiclass("contaminated", "widened:Contaminated", "a credal set by contamination"),
    _multiclass("credal-ensemble", "widened:CredalEnsemble", "a credal set from bootstrap refits"),
    _multiclass(
        "rank-interval",
        "precise_sets:RankInterval",
        "the run of ranks with the best expected F-measure",
        paper="Alonso et al. 2008",
        ordinal=True,
    ),
    _multiclass("set-bayes", "precise_sets:SetBayes", "the set of least expected cost"),
    _multilabel(
        "credal-br",
        "credal_labels:CredalBR",
        "labels of 1, 0 and *, from marginal bounds",
        learner="neighbours",
        cautious="partial vector",
        paper="Destercke 2015",
    ),
    _multilabel(
        "credal-rank",
        "credal_labels:CredalRank",
        "the interval order of marginal bounds",
        learner="neighbours",
        cautious="order",
        paper="Destercke 2015",
    ),
    _multilabel(
        "threshold-order",
        "threshold_order:ThresholdOrder",
        "orders only the pairs of labels that it is sure of",
        learner="logistic",
        cautious="order",
        paper="Cheng, Hüllermeier, Waegeman and Welker 2012",
    ),
    _multilabel(
        "multilabel-nbc",
        "label_network:MultilabelNBC",
        "the likeliest vector of a naive Bayes network",
        learner=None,
        twin=None,
    ),
    _multilabel(
        "multilabel-ncc",
        "label_network:MultilabelNCC",
        "labels of 1, 0 and *, from a naive credal network",
        learner=None,
        twin="multilabel-nbc",
        cautious="partial vector",
        paper="Antonucci and Corani 2017",
    ),
    _multilabel(
        "belief-order",
        "belief_order:BeliefOrder",
        "the most plausible order, from pairwise belief functions",
        learner="neighbours",
        cautious="order",
        paper="Masson, Destercke and Denoeux 2016",
    ),
)
