"""Write the reference pages of the manual from the code.

    python -m tools.reference

It needs every extra, since it imports every method.
"""

import inspect
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

import click

import cscbench
from cscbench.api import listings
from cscbench.cli import main as commands
from cscbench.cli.flags import grouped
from cscbench.learners.declaration import ENTRY, sections
from cscbench.methods.entry import MethodEntry
from cscbench.methods.registry import ENTRIES
from cscbench.options import COMMON

Flag = tuple[str, str]  # as it is typed, and its meaning

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
STAMP = "<!-- Written by `python -m tools.reference`. Edit the code, not this page. -->"
_SHARED = ("estimator", "cost_matrix", "classes", "actions", "criterion", "random_state")
_FITTED = ("n_features_in_", "classes_", "actions_", "label_names_", "table_")


def table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    cells = ([" ".join(str(cell).split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def code(*names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names if name)


def prose(text: str) -> str:
    """A docstring's paragraphs as Markdown."""
    paragraphs = re.split(r"\n\n+", text.replace("::\n", ":\n").strip())
    return "\n\n".join(
        f"```pycon\n{part}\n```" if part.startswith(">>>") else part.replace("``", "`")
        for part in paragraphs
    )


def entries(text: str, heading: str, left_out: Iterable[str] = ()) -> Iterator[str]:
    found = (entry for entry in ENTRY.findall(text) if entry[0] not in left_out)
    if rows := [(code(name), kind, prose(about)) for name, kind, about in found]:
        yield table([heading, "Type", "Meaning"], rows)


def described(one: Any, shared: Iterable[str] = ()) -> Iterator[str]:
    for heading, text in sections(one.__doc__).items():
        if heading in ("Parameters", "Attributes"):
            yield from entries(text, heading.removesuffix("s"), shared)
        elif heading == "Options":
            yield "The [commands' page](commands.md) explains each option."
        elif heading == "References":
            yield "\n".join(f"- {' '.join(r.split())}" for r in re.split(r"\.\. \[\d\] ", text)[1:])
        else:
            yield prose(text)


def commands_page() -> Iterator[str]:
    yield "# Commands"
    yield (
        "`cscbench COMMAND --help` prints the same text. [Outputs](outputs.md) has the exit codes, "
        "and the columns and keys that the commands write."
    )
    shown: dict[Flag, str] = {}
    for name, command in commands.commands.items():
        yield from _command(f"cscbench {name}", command, "##", shown)


def _command(
    name: str, command: click.Command, level: str, shown: dict[Flag, str]
) -> Iterator[str]:
    """``shown`` has the shared flags that are explained above, each with its command."""
    context, title = click.Context(command, info_name=name), name.removeprefix("cscbench ")
    yield f"{level} {title}"
    yield f"```text\n{name} {' '.join(command.collect_usage_pieces(context))}\n```"
    for part in inspect.cleandoc(command.help or "").split("\n\n"):
        yield f"```text{part[1:]}\n```" if part.startswith("\b") else part
    groups = grouped(command.params, context)
    common = groups.pop(COMMON, [])
    if title == "plot":  # most kinds share these
        common = grouped(command.commands["confusions"].params, context)[COMMON]
        shown |= dict.fromkeys(common, title)
    elif title.startswith("plot") and not groups:
        common = [flag for flag in common if shown.get(flag) != "plot"]
    if common:
        yield table(["Flag", "Meaning"], ((code(flag), about) for flag, about in common))
    for heading, flags in groups.items():
        if new := [(code(flag), about) for flag, about in flags if (flag, about) not in shown]:
            yield table([heading, "Meaning"], new)
    if known := [flag for flags in groups.values() for flag in flags if flag in shown]:
        yield f"As for [`run`](#run): {code(*(flag.split()[0] for flag, _ in known))}."
    if title == "run":
        shown |= {flag: title for flags in groups.values() for flag in flags}
    for own_name, own in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {own_name}", own, "###", shown)


def methods_page() -> Iterator[str]:
    yield "# Methods"
    yield (
        "C(y, k) is the cost of predicting k when the truth is y, and c is one example's row of "
        "costs. K is the number of classes, and L the number of labels. A default, or a rule for "
        "ties, is cscbench's own choice unless a source is named. `run` compares each method with "
        "its [twin](../glossary.md#twin)."
    )
    for task, example in (("multiclass", cscbench.CSOVO), ("multilabel", cscbench.CFT)):
        own = [entry for entry in ENTRIES if entry.task == task]
        yield f"## {task.capitalize()} methods"
        yield table(
            ["Name", "Method", "Learner", "Twin", "Costs", "Paper"],
            (
                [_link(e), e.description, code(e.learner), code(e.twin), _costs(e), e.paper]
                for e in own
            ),
        )
        yield "In Python, these methods share the following parameters."
        yield from entries(sections(example.__doc__)["Parameters"], "Parameter", _own(example))
        explained = set()
        for entry in own:
            cls = entry.load()
            yield f"### {entry.class_name}"
            yield f"`--algo {entry.name}`, or `cscbench.{entry.class_name}`."
            algorithm = (sys.modules[cls.__module__].__doc__ or "").partition("\n\n")[2]
            summary, *details = described(cls, _SHARED + _FITTED)
            yield summary
            if algorithm and cls.__module__ not in explained:
                yield prose(algorithm)
            explained.add(cls.__module__)
            yield from details
            if entry.grid:
                yield f"A run tunes {_grid(entry.grid)}."


def _own(cls: type) -> set[str]:
    return set(inspect.signature(cls).parameters) - set(_SHARED)


def _link(entry: MethodEntry) -> str:
    return f"[`{entry.name}`](#{entry.class_name.lower()})"


def _costs(entry: MethodEntry) -> str:
    if entry.cost_blind:
        return "cost-blind"
    words = {"class-dependent": "matrix", "criterion": "per-example criteria"}
    return ", ".join((words | {"pooled": "macro and micro F1"}).get(k, k) for k in entry.costs)


def _grid(grid: dict[str, Sequence[Any]]) -> str:
    return "; ".join(
        f"{code(name)} over {', '.join(f'{v:g}' if v is not None else 'None' for v in values)}"
        for name, values in grid.items()
    )


def python_page() -> Iterator[str]:
    yield "# Python API"
    yield (
        "Every name here is an attribute of `cscbench`. The [methods](methods.md) have their own "
        "page, and [Use cscbench from Python](../how-to/python.md) has examples."
    )
    methods = {entry.class_name for entry in ENTRIES}
    others = {name: getattr(cscbench, name) for name in cscbench.__all__ if name not in methods}
    others["testing.check_method"] = cscbench.testing.check_method
    for heading, is_class in (("Functions", False), ("Classes", True)):
        yield f"## {heading}"
        for name, one in others.items():
            if inspect.isclass(one) == is_class:
                yield f"### {name}"
                if not (is_class and issubclass(one, Exception)):
                    call = fill(name + _signature(one), 100, subsequent_indent="    ")
                    yield f"```text\n{call}\n```"
                yield from described(one)
                yield from _members(one) if is_class else ()


def _signature(one: Any) -> str:
    signature = inspect.signature(one)
    bare = (p.replace(annotation=p.empty) for n, p in signature.parameters.items() if n != "self")
    text = str(signature.replace(parameters=list(bare), return_annotation=signature.empty))
    return re.sub(r"<function (\w+) at \w+>", r"\1", text)


def _members(cls: type) -> Iterator[str]:
    own = (getattr(cls, name) for name in vars(cls) if not name.startswith("_"))
    rows = [
        (code(f"{one.__name__}{_signature(one)}"), prose(one.__doc__.partition("\n\n")[0]))
        for one in own
        if inspect.isroutine(one) and one.__doc__ and one.__module__.startswith("cscbench")
    ]
    if rows:
        yield table(["Call", "Gives"], rows)


def catalog_page() -> Iterator[str]:
    yield "# Learners, costs, metrics and data sets"
    yield "`cscbench list` prints these lists too."
    yield "## Learners"
    yield (
        "A learner's name is a family. A method takes the classifier or the regressor that it "
        "needs from it. The grid is the same under every method."
    )
    learners = (one for one in listings.learners() if one["grid"])
    rows = ([code(one["name"]), one["description"], _grid(one["grid"])] for one in learners)
    yield table(["Name", "Learner", "A run tunes"], rows)
    yield "## Costs"
    rows = ([code(c["name"]), c["description"], ", ".join(c["data"])] for c in listings.costs())
    yield table(["Name", "Cost", "Default data"], rows)
    yield "## Metrics"
    rows = ([code(m["name"]), m["description"], m["better"]] for m in listings.metrics())
    yield table(["Name", "Score", "Better"], rows)
    yield "## Suites"
    rows = ([code(suite["name"]), ", ".join(suite["datasets"])] for suite in listings.suites())
    yield table(["Name", "Data sets"], rows)
    yield "## Data sets"
    yield (
        "Sets in **bold** come with cscbench. The others are [downloaded](data.md#downloads) once. "
        "Features are counted before encoding. cscbench's licence does not cover the data. UCI "
        "lists its sets under CC BY 4.0, and ASlib is under GPL-3.0. Several other sources state "
        "no licence."
    )
    kinds: dict[str, list[list[Any]]] = {"Multiclass": [], "Ordinal": [], "Multilabel": []}
    for one in listings.datasets():
        name = f"**{code(one['name'])}**" if one["bundled"] else code(one["name"])
        sizes = (f"{one[key]:,}" for key in ("rows", "features", "classes"))
        kind = "Ordinal" if one["ordered"] else one["task"].capitalize()
        kinds[kind].append([name, *sizes, one["description"], one["credit"]])
    for kind, sets in kinds.items():
        answers = "Labels" if kind == "Multilabel" else "Classes"
        yield f"### {kind}"
        yield table(["Name", "Rows", "Features", answers, "What it is", "Credit"], sets)


PAGES = {
    "commands.md": commands_page,
    "methods.md": methods_page,
    "python.md": python_page,
    "catalog.md": catalog_page,
}


def text_of(name: str) -> str:
    return "\n\n".join([STAMP, *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (FOLDER / page).write_text(text_of(page), encoding="utf-8")
