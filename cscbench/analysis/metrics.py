"""The quantities that methods can be compared on."""

from typing import NamedTuple

import pandas as pd

from cscbench.errors import InputError, unknown_name


class Metric(NamedTuple):
    title: str
    higher_is_better: bool = False
    column: str = ""  # in a frame of cells, if that is not its name


METRICS = {
    "cost": Metric("Test cost", column="test_cost"),
    "error": Metric("Error rate"),
    "savings": Metric("Savings over the best constant guess", True),
    "gap": Metric("Gap from the oracle, as a share of the best constant guess's"),
    "pooled-gap": Metric("Gap from the oracle, from the mean costs", column="pooled_gap"),
    "balanced-accuracy": Metric("Balanced accuracy", True, "balanced_accuracy"),
    "macro-f1": Metric("Macro F1", True, "macro_f1"),
    "micro-f1": Metric("Micro F1", True, "micro_f1"),
    "expected-cost": Metric("Average expected cost", column="expected_cost"),
    "auc": Metric("Area under the ROC curve", True),
    "brier": Metric("Brier score"),
    "time": Metric("Training time in CPU seconds", column="fit_seconds"),
    "predict-time": Metric("Prediction time in CPU seconds", column="predict_seconds"),
    "subset": Metric("Subset 0/1 loss"),
    "hamming": Metric("Hamming loss"),
    "f1": Metric("F1 score", True),
    "accuracy": Metric("Accuracy score", True),
    "rank": Metric("Rank loss"),
    "determinacy": Metric("Determinacy", True),
    "set_size": Metric("Mean set size"),
    "coverage": Metric("Coverage", True),
    "discounted_accuracy": Metric("Discounted accuracy", True),
    "u65": Metric("u65 score", True),
    "u80": Metric("u80 score", True),
    "set_cost": Metric("Cost of the predicted sets"),
    "gaps": Metric("Share of sets with a gap"),
    "completeness": Metric("Completeness", True),
    "correctness": Metric("Correctness", True),
    "error_gap": Metric("Extra error of the precise answer where the method abstains", True),
    "looseness": Metric("Looseness of the outer approximation"),
    "escaped": Metric("Share of maximal answers outside the approximation"),
    "certified_cost": Metric("Certified cost"),
}
RELATIVE = ("savings", "gap", "pooled-gap")  # these have one scale on all data sets
OF_COST = ("cost", *RELATIVE)
UNDEFINED = {
    "savings": "savings need a positive cost of `constant` on the split",
    "gap": "a gap needs `constant` to cost more than the oracle on the split",
    "pooled-gap": "a gap needs `constant` to cost more than the oracle",
}
SHARE = "share_"  # followed by an action's name: how often it was taken
RECALL = "recall:"  # followed by a class
OF_CLASSES = ("balanced-accuracy", "macro-f1")
_OF_PROBABILITIES = ("expected-cost", "auc", "brier")
_DIRECTIONS = {"higher": True, "lower": False}  # after the name of a plug-in's own metric


def described(metric: str) -> Metric:
    """
    >>> described("recall:cat").title, described("lift:higher")[1:]
    ('Recall of cat', (True, 'lift'))
    """
    if metric in METRICS:
        return METRICS[metric]
    if metric.startswith(RECALL):
        return Metric(f"Recall of {metric.removeprefix(RECALL)}", True)
    name, _, direction = metric.rpartition(":")
    return Metric(name, _DIRECTIONS[direction], name)


def column_of(metric: str) -> str:
    return described(metric).column or metric


def higher_is_better(metric: str) -> bool:
    return described(metric).higher_is_better


def needs_predictions(metric: str | None) -> bool:
    name = (metric or "").replace("_", "-")
    return name in (*OF_CLASSES, "micro-f1") or name.startswith(RECALL[:-1])


def check_metric(metric: str, cells: pd.DataFrame) -> str:
    """The metric's own name, given that or the name of its column."""
    spellings = (metric, metric.replace("-", "_"))
    known = [name for name in METRICS if column_of(name) in cells.columns]
    for name in known:
        if name in spellings or column_of(name) in spellings:
            return name
    if metric.replace("_", "-") in _OF_PROBABILITIES:
        raise InputError(
            f"{metric} needs the probabilities of classes, and no cell here has them. Run abod or "
            "auto. For cells of version 0.2, run `cscbench forget` first."
        )
    if metric in UNDEFINED:
        raise InputError(f"{UNDEFINED[metric]}, for multiclass data. Run --algo constant.")
    recalls = [name for name in cells.columns if name.startswith(RECALL)]
    own, (name, _, direction) = _own_metrics(cells), metric.rpartition(":")
    is_own = name in own or (name in _OF_PROBABILITIES and name in known)
    if metric in recalls or (is_own and direction in _DIRECTIONS):
        return metric
    if metric in own:
        raise InputError(
            f"{metric} is a plug-in's own metric, so say which is better: --metric {metric}:higher "
            f"or {metric}:lower."
        )
    if needs_predictions(metric) and not recalls:
        task = "multilabel" if metric.startswith("micro") else "multiclass"
        raise InputError(f"{metric} needs stored predictions of {task} data. Choose another.")
    raise unknown_name("metric", metric, [*known, *recalls, *own], "in these results")


def _own_metrics(cells: pd.DataFrame) -> list[str]:
    """A frame of cells has them between these two columns, among ours."""
    names, ours = list(cells.columns), set(map(column_of, METRICS))
    between = names[names.index("params") + 1 : names.index("message")] if "params" in names else []
    is_ours = (SHARE, RECALL, "n_hesitant", "n_sure", "twin_", "covered_")
    return [name for name in between if name not in ours and not name.startswith(is_ours)]
