"""What ``cscbench inspect`` says about a data set or a cost."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cscbench.arrays import Floats
from cscbench.costs.advice import costliest_mistakes, names_in
from cscbench.costs.binding import bind
from cscbench.costs.experts import disagreements, influences, scale_of
from cscbench.costs.objective import MulticlassObjective
from cscbench.costs.spec import CostSpec
from cscbench.data.dataset import Dataset
from cscbench.report.document import Section
from cscbench.report.folding import narrowed
from cscbench.report.numbers import series

MAX_COLUMNS_SHOWN = 40
MAX_DISAGREEMENTS_SHOWN = 8


def data_sections(summary: Mapping[str, Any]) -> list[Section]:
    targets = "classes" if "classes" in summary else "labels"
    kind = " ".join(word for word in ("synthetic", "ordered") if summary[word])
    title = (
        f"{summary['name']}: {kind + ' ' if kind else ''}{summary['task']} data with "
        f"{summary['rows']:,} rows, {summary['features']:,} features, {len(summary[targets])} "
        f"{targets} and {summary['missing']:,} missing cells."
    )
    counts = [[name, str(count)] for name, count in summary[targets].items()]
    columns = [
        [c["name"], c["type"], str(c["missing"]), "" if c["mean"] is None else f"{c['mean']:.6g}"]
        for c in summary["columns"][:MAX_COLUMNS_SHOWN]
    ]
    hidden = len(summary["columns"]) - len(columns)
    notes = [f"And {hidden:,} more features; --format json has them all."] if hidden else []
    return [
        Section(title, ["class" if targets == "classes" else "label", "rows"], counts, numeric=[1]),
        Section("", ["feature", "type", "missing", "mean"], columns, notes, numeric=[2, 3]),
    ]


def cost_summary(spec: CostSpec, dataset: Dataset | None = None) -> dict[str, Any]:
    """The spec as it is or, given data, as it resolves against that data."""
    summary = {"name": spec.name, "kind": spec.kind, "description": spec.description}
    classes: Sequence[str] | None = spec.classes
    matrix: Floats | None = spec.matrix
    truths, actions = names_in(spec) if matrix is not None or spec.formulas else ((), None)
    experts, explanation, formulas, examples = spec.experts, "", spec.formulas, []
    if dataset is not None:
        objective = bind(spec, dataset)
        classes, explanation = dataset.classes, objective.explanation
        if isinstance(objective, MulticlassObjective):
            costs, examples = objective.costs, _examples(objective)
            truths, actions, matrix = costs.classes, costs.actions, costs.matrix
            experts, formulas = costs.experts, costs.formulas
    return {
        **summary,
        "classes": classes,
        "actions": actions,
        "matrix": None if matrix is None else matrix.tolist(),
        "dearest": []
        if matrix is None or not actions
        else costliest_mistakes(matrix, truths, actions),
        "experts": dict(spec.expert_weights),
        "expert_matrices": {name: own.tolist() for name, own in experts.items()},
        "expert_scales": {name: scale_of(own) for name, own in experts.items()},
        "expert_shares": influences(experts, spec.expert_weights),
        "disagreements": disagreements(experts, actions or ()),
        "settings": dict(spec.settings),
        "explanation": explanation,
        "data": spec.default_data,
        "truths": truths,
        "unit": spec.unit,
        "formulas": formulas and formulas.entries,
        "let": formulas.let if formulas else spec.uses and spec.uses.let,
        "uses": spec.uses and dict(zip(spec.using_actions, spec.uses.entries[0], strict=True)),
        "examples": examples,
    }


def _examples(objective: MulticlassObjective) -> list[str]:
    """The rows with the least, the middle and the most at stake, in words."""
    table, by_row, formulas = objective.dataset.inputs, objective.by_row, objective.costs.formulas
    if table is None or by_row is None or formulas is None:
        return []
    order, examples = np.ptp(by_row, axis=2).sum(axis=1).argsort(kind="stable"), []
    unit = f" {objective.costs.unit}".rstrip()
    for row in dict.fromkeys(order[[0, len(order) // 2, -1]].tolist()):
        given = ((name, *table.as_levels(table.positions[name])) for name in formulas.columns)
        facts = ", ".join(f"{name} is {levels[int(codes[row])]}" for name, levels, codes in given)
        examples.append(f"{table.where(row)}, where {facts}:")
        for truth, costs in zip(objective.dataset.classes, by_row[row], strict=True):
            prices = (
                f"{action!r} {'gains' if cost < 0 else 'costs'} {abs(cost):.6g}{unit}"
                for action, cost in zip(objective.actions, costs, strict=True)
            )
            examples.append(f"- if the truth is {truth!r}, {series(prices)}.")
    return examples


def cost_sections(summary: Mapping[str, Any]) -> list[Section]:
    title = f"{summary['name']} ({summary['kind']}). {summary['description']}"
    notes = [f"{key}: {value}" for key, value in summary["settings"].items()]
    if summary["experts"]:
        experts = (f"{name} (weight {weight:g})" for name, weight in summary["experts"].items())
        notes.append(f"The mean of the experts {', '.join(experts)}.")
    if summary["explanation"]:
        notes.append(f"On this data, {summary['explanation']}.")
    if summary["data"]:
        notes.append(f"Without --data it runs on {', '.join(summary['data'])}.")
    notes += [f"let {name} = {text}" for name, text in (summary["let"] or {}).items()]
    for action, use in (summary["uses"] or {}).items():
        notes.append(f"Of a budget, {action!r} uses {_as_typed(use)}.")
    notes += [f"Costs are in {summary['unit']}."] * bool(summary["unit"])
    if summary["matrix"] is None and summary["formulas"]:
        pairs = zip(summary["truths"], summary["formulas"], strict=True)
        entries = [[name, *map(_as_typed, row)] for name, row in pairs]
        notes += summary["examples"] or ["Add --data to see the costs of some rows."]
        return [Section(title, ["truth \\ prediction", *summary["actions"]], entries, notes)]
    if summary["matrix"] is None:
        if summary["kind"] not in ("columns", "criterion"):
            notes.append("Its matrix depends on the classes: add --data to see one.")
        return [Section(title, [], [], notes)]

    actions = summary["actions"]
    rows = [
        [name, *(f"{cost:.6g}" for cost in costs)]
        for name, costs in zip(summary["truths"], summary["matrix"], strict=True)
    ]
    costliest = ["The most costly mistakes:", *(f"- {mistake}" for mistake in summary["dearest"])]
    headers = ["truth \\ prediction", *actions]
    matrix = Section(title, headers, rows, costliest + notes, numeric=range(1, len(headers)))
    if len(summary["experts"]) < 2:
        return [matrix]
    return [matrix, _scales(summary), *narrowed(_disagreements(summary), keys=2)]


def _as_typed(formula: str) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", formula)


def _scales(summary: Mapping[str, Any]) -> Section:
    scales, shares = summary["expert_scales"], summary["expert_shares"]
    rows = [
        [name, f"{weight:g}", f"{scales[name]:.4g}", f"{shares[name]:.0%}"]
        for name, weight in summary["experts"].items()
    ]
    note = "Scale: the typical cost of a wrong prediction, beyond that of the right one."
    headers = ["expert", "weight", "scale", "share of the mean"]
    return Section("", headers, rows, [note], numeric=[1, 2, 3])


def _disagreements(summary: Mapping[str, Any]) -> Section:
    entries = summary["disagreements"]
    if not entries:
        return Section("Apart from their scales, the experts agree on every entry.", [], [])
    rows = [
        [
            e["truth"],
            e["prediction"],
            f"{e['spread']:.2f}",
            *map("{:.6g}".format, e["costs"].values()),
        ]
        for e in entries[:MAX_DISAGREEMENTS_SHOWN]
    ]
    notes = ["Spread: the highest opinion less the lowest, each in its expert's own scale."]
    if hidden := len(entries) - len(rows):
        notes.append(f"And {hidden:,} more; --format json has them all.")
    headers = ["truth", "prediction", "spread", *summary["experts"]]
    return Section("Where the experts disagree most:", headers, rows, notes, range(2, len(headers)))
