"""What ``cscbench inspect`` says about a data set, a cost or a model."""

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
from cscbench.report.numbers import decimals_for, mean_and_se, percent, series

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


def model_sections(summary: Mapping[str, Any]) -> list[Section]:
    settings = [] if summary["learner"] == "none" else [summary["learner"]]
    settings += [f"{name}={value}" for name, value in summary["params"].items()]
    fitted_at = summary["fitted_at"] and f"{summary['fitted_at'][:16].replace('T', ' ')} UTC"
    facts = {
        "Method": f"{summary['algo']} ({', '.join(settings)})" if settings else summary["algo"],
        "Fitted": fitted_at or "unknown, since it was fitted before models kept their date",
        "Data": _training_data(summary),
        "Cost": summary["cost"]["name"],
        "Limits": summary["limits"] or "none",
        "Expected cost": _expected_cost(summary),
        "Training rows": _what_it_holds(summary),
    }
    lines = [f"{name}: {fact}." for name, fact in facts.items()]
    return [Section("", [], [], lines), _model_costs(summary), _needed_columns(summary["columns"])]


def _training_data(summary: Mapping[str, Any]) -> str:
    rows = f"{summary['rows']:,} {'synthetic rows' if summary['synthetic'] else 'rows'}"
    kind = "classes" if "classes" in summary else "labels"
    names = summary[kind]
    if shares := summary["class_shares"]:
        names = [f"{name} ({percent(share)})" for name, share in shares.items()]
    return f"{rows} of {summary['data']}, with the {kind} {series(names, limit=12)}"


def _expected_cost(summary: Mapping[str, Any]) -> str:
    if (found := summary["expected_cost"]) is None:
        return f"unknown, since {summary['why_no_expected_cost']}"
    mean, se, unit = found["mean"], found["se"], summary["cost"].get("unit")
    cost = f"{mean_and_se(mean, se, decimals_for([mean], [se]))} {unit or ''}".rstrip()
    return (
        f"{cost} for each row (mean ± standard error). A second fit had this cost on "
        f"{found['rows']:,} rows that it never saw ({found['which']})"
    )


def _what_it_holds(summary: Mapping[str, Any]) -> str:
    held = {
        True: "it holds some, so protect it as you protect the data",
        False: "it holds none",
        None: "unknown, since it holds an object of your own",
    }[summary["holds_training_rows"]]
    if names := summary["holds_values_of"]:
        return f"{held}. It has the values or words of {series(names)} as plain text"
    return held


def _model_costs(summary: Mapping[str, Any]) -> Section:
    cost = summary["cost"]
    if "settings" in cost:
        settings = [f"{k}: {value}" for k, value in cost["settings"].items() if k != "behaviour"]
        return Section("", [], [], [*settings, "The cost of a score, such as F1, is 1 - score."])
    uses = {action: _as_typed(text) for action, text in (cost["uses"] or {}).items()}
    notes = [f"let {name} = {text}" for name, text in cost["let"].items()]
    notes += [f"Of a budget, {name!r} uses {use}." for name, use in uses.items() if use != "0"]
    if cost["matrix"] is not None:
        entries = [[f"{entry:.6g}" for entry in row] for row in cost["matrix"]]
    elif cost["formulas"]:
        entries = [[*map(_as_typed, row)] for row in cost["formulas"]]
    else:
        own = f"Each training row had its own costs for {series(cost['actions'], limit=12)}."
        return Section("", [], [], [own, *notes])
    rows = [[name, *row] for name, row in zip(summary["classes"], entries, strict=True)]
    headers = ["truth \\ prediction", *cost["actions"]]
    return Section("", headers, rows, notes, numeric=range(1, len(headers)))


def _needed_columns(columns: Sequence[Mapping[str, Any]]) -> Section:
    roles = {(True, False): "feature", (True, True): "feature, costs", (False, True): "costs"}
    rows = [
        [column["name"], column["type"], roles[column["feature"], column["in_costs"]]]
        for column in columns[:MAX_COLUMNS_SHOWN]
    ]
    hidden = len(columns) - len(rows)
    notes = [f"And {hidden:,} more columns; --format json has them all."] if hidden else []
    return Section("New rows need these columns:", ["column", "type", "used for"], rows, notes)
