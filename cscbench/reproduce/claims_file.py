"""Read an experiment file's tables, published figures and claims."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

from cscbench.analysis.metrics import METRICS, RELATIVE
from cscbench.analysis.paired import DEFAULT_TEST, TESTS
from cscbench.costs.criteria import NAMED
from cscbench.costs.loading import load_cost
from cscbench.data import catalog
from cscbench.data.yaml_document import Node
from cscbench.errors import unknown_name
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.reproduce.entries import AVERAGES
from cscbench.reproduce.study import (
    KINDS,
    OWN_COST,
    PAPER,
    Claim,
    Figure,
    MethodKey,
    ResultColumn,
    ResultTable,
    Rule,
    Run,
    Tolerance,
)
from cscbench.reproduce.verdicts import OF_WHOLE_TABLES, RANK, outcomes_for

_TABLE_KEYS = ["title", "metric", "cost", "columns", "data", "unjudged", "published", "tolerance"]
_TABLE_KEYS += ["test", "average", "summary"]
_UNSIGNED = r"(\d+(?:\.\d+)?|\.\d+)"


def required(node: Node, key: str) -> Node:
    if key not in node.mapping():
        raise node.error(f"the key '{key}:' is missing from the entry that starts here. Add it.")
    return node.mapping()[key]


def read_share(node: Node) -> Fraction:
    share = Fraction(_match(node, rf"{_UNSIGNED} ?%", "a percentage, such as 80%")[1]) / 100
    if not 0 < share <= 1:
        raise node.error(f"a share must be above 0% and at most 100%, not {node.text()}.")
    return share


def read_tables(node: Node, runs: Sequence[Run]) -> dict[str, ResultTable]:
    return {name: _table(table, runs) for name, table in node.mapping().items()}


def read_claims(
    node: Node, tables: dict[str, ResultTable], runs: Sequence[Run]
) -> tuple[Claim, ...]:
    claims = []
    for item in node.items():
        keys = item.mapping(["claim", "kind", "rules"])
        rules = tuple(_rule(rule, tables, runs) for rule in required(item, "rules").one_or_more())
        if not rules:
            raise item.error("this claim has no rule. Give it one.")
        kind = keys["kind"].choice("kind", KINDS) if "kind" in keys else PAPER
        claims.append(Claim(required(item, "claim").text(), rules, kind))
    return tuple(claims)


def _table(node: Node, runs: Sequence[Run]) -> ResultTable:
    keys = node.mapping(_TABLE_KEYS)
    methods = list(dict.fromkeys(method for run in runs for method in run.methods))
    cost = keys["cost"].choice("cost", {m.cost for m in methods}) if "cost" in keys else None
    listed = required(node, "columns")
    columns = tuple(_column(label, listed, runs, cost) for label in listed.names())
    if len({column.rival is None for column in columns}) != 1:
        raise listed.error("list either methods, or pairs such as 'csovo vs ovo', in one table.")
    is_multilabel = any(load_cost(c).task == "multilabel" for r in runs for c in r.experiment.cost)
    metrics = [name for name in METRICS if name not in ("predict-time", "balanced-accuracy")]
    metrics = [name for name in metrics if is_multilabel or name not in NAMED]
    table = ResultTable(
        title=required(node, "title").text(),
        metric=keys["metric"].choice("metric", metrics) if "metric" in keys else "cost",
        columns=columns,
        data=_data(keys.get("data"), runs),
        unjudged=keys["unjudged"].names() if "unjudged" in keys else (),
        test=keys["test"].choice("test", TESTS) if "test" in keys else DEFAULT_TEST,
        average=keys["average"].choice("average", AVERAGES) if "average" in keys else "mean",
        has_summary="summary" in keys and keys["summary"].boolean(),
    )
    if table.is_paired and (table.has_summary or table.average != "mean"):
        raise node.error("a table of pairs takes no 'average:' or 'summary:'. Remove it.")
    if table.average == "pooled" and table.metric not in ("savings", "gap"):
        raise keys["average"].error("only savings and gap can be pooled. Remove this line.")
    if table.metric in RELATIVE and not any(method.algo in IGNORE_FEATURES for method in methods):
        raise keys["metric"].error(f"{table.metric} needs constant. Add it to 'algo:'.")
    if "published" in keys:
        table = _with_published(table, node, runs)
    for name in table.unjudged:
        if name not in [*_datasets(runs), *(dataset for dataset, _ in table.figures)]:
            raise unknown_name("data set", name, _datasets(runs), keys["unjudged"].where)
    return table


def _column(label: str, node: Node, runs: Sequence[Run], cost: str | None) -> ResultColumn:
    first, _, second = label.partition(" vs ")
    rival = _method(second, node, runs, cost) if second else None
    return ResultColumn(label, _method(first, node, runs, cost), rival)


def _method(text: str, node: Node, runs: Sequence[Run], cost: str | None) -> MethodKey:
    """The one method that ``algo[/learner][ for cost]`` names."""
    name, _, own_cost = text.partition(" for ")
    matches = [
        method
        for method in dict.fromkeys(method for run in runs for method in run.methods)
        if name in (method.algo, f"{method.algo}/{method.learner}")
        and (own_cost or cost) in (None, method.cost)
    ]
    if not matches:
        raise node.error(f"no run has the method {text!r}. Add it to 'algo:', or remove it here.")
    uses = {(run.dataset, method) for run in runs for method in run.methods if method in matches}
    if len({method[1:] for method in matches}) == 1 < len(matches) and len(dict(uses)) == len(uses):
        return matches[0]._replace(cost=OWN_COST)
    if len(matches) > 1:
        example = "{0.algo}/{0.learner} for {0.cost}".format(matches[0])
        raise node.error(f"{text!r} runs in several ways. Name one, as in {example!r}.")
    return matches[0]


def _with_published(table: ResultTable, node: Node, runs: Sequence[Run]) -> ResultTable:
    published = required(node, "published").mapping([column.label for column in table.columns])
    if table.is_paired:
        form = r"\d+/\d+/\d+", "wins/ties/losses, such as 7/2/1"
        return replace(table, counts={k: _match(v, *form)[0] for k, v in published.items()})
    known = [*_datasets(runs), *table.unjudged]  # a paper's set that we lack is never judged
    figures = {
        (dataset, label): _figure(figure)
        for label, column in published.items()
        for dataset, figure in column.mapping(known).items()
    }
    form = rf"{_UNSIGNED} ?(se|sd|%|)", "a tolerance, such as 3 se, 10% or 0.02"
    _, amount, unit = _match(required(node, "tolerance"), *form)
    return replace(table, figures=figures, tolerance=Tolerance(float(amount), cast(Any, unit)))


def _figure(node: Node) -> Figure:
    pattern = rf"(-?){_UNSIGNED}(?: ?(?:±|\+-) ?{_UNSIGNED})?"
    text, sign, mean, se = _match(node, pattern, "a figure, such as 0.67 or 36.79 ± 9.09")
    return Figure(text.replace("+-", "±"), float(sign + mean), float(se or 0))


def _rule(node: Node, tables: dict[str, ResultTable], runs: Sequence[Run]) -> Rule:
    keys = node.mapping(["table", "columns", "data", "outcome", "at-least"])
    table = tables[required(node, "table").choice("table", tables)]
    columns = {column.label: column for column in table.columns}
    chosen = keys["columns"].names() if "columns" in keys else columns
    for label in chosen:
        if label not in columns:
            raise unknown_name("column", label, columns, keys["columns"].where)
    outcome, bound = _outcome(required(node, "outcome"), table)
    is_whole = outcome in OF_WHOLE_TABLES
    if is_whole and (len(chosen) != 1 or "at-least" in keys):
        raise node.error(f"{outcome!r} is about one column. Name it, and give no 'at-least:'.")
    if outcome in ("increasing", "decreasing", RANK) and len(columns if is_whole else chosen) < 2:
        raise node.error(f"{outcome!r} needs two columns or more. Add one.")
    return Rule(
        table=table,
        columns=tuple(columns[label] for label in chosen),
        data=_data(keys.get("data"), runs),
        outcome=outcome,
        share=Fraction(1) if is_whole else read_share(required(node, "at-least")),
        bound=bound,
    )


def _outcome(node: Node, table: ResultTable) -> tuple[str, float]:
    known = outcomes_for(table)
    bounded = re.fullmatch(rf"(.+) (-?{_UNSIGNED})", node.text())
    if bounded and f"{bounded[1]} N" in known:
        return f"{bounded[1]} N", float(bounded[2])
    if node.text() in known and node.text().endswith(" N"):
        raise node.error("write a number in place of the N.")
    return node.choice("outcome", known), 0.0


def _datasets(runs: Sequence[Run]) -> list[str]:
    """Catalog names count too, so that a copy with fewer data sets needs no other edit."""
    return [*(run.dataset for run in runs), *catalog.entries()]


def _data(node: Node | None, runs: Sequence[Run]) -> tuple[str, ...]:
    if node is None:
        return ()
    names, known = catalog.expand(node.names()), _datasets(runs)
    for name in names:
        if name not in known:
            raise unknown_name("data set", name, known, node.where)
    return tuple(names)


def _match(node: Node, pattern: str, expected: str) -> tuple[str, ...]:
    """The whole text, then the pattern's groups."""
    match = re.fullmatch(pattern, node.text())
    if match is None:
        raise node.error(f"expected {expected}, found {node.text()!r}.")
    return match[0], *match.groups("")
