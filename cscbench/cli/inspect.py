"""cscbench inspect"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from cscbench.cli import flags
from cscbench.cli.terminal import emit, say
from cscbench.options import PREDICT, ReadOptions

if TYPE_CHECKING:
    from cscbench.data.dataset import Dataset


class _Subjects(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands:
            data, cost, model = (f"`inspect {it} {args[0]}`" for it in ("data", "cost", "model"))
            ctx.fail(f"say what it is: {data}, {cost} or {model}.")
        return super().resolve_command(ctx, args)


@click.group(cls=_Subjects)
def inspect() -> None:
    """Show how a data set or a cost spec is read, or what a model is."""


@inspect.command(cls=flags.GroupedHelp)
@click.argument("source", metavar="FILE|NAME")
@flags.table_or_json
@flags.reading
def data(source: str, format_: str, **options: Any) -> None:
    """Show a data set's size, classes and features, and what would stop a run on it."""
    from cscbench.data.audit.auditing import audited, check_accepted, stop_of
    from cscbench.data.loading import load_dataset
    from cscbench.data.summary import summarise
    from cscbench.report.inspection import data_sections

    reading = ReadOptions.from_options(options)
    loaded = load_dataset(source, reading)
    check_accepted([loaded], reading.accept)
    dataset = audited(loaded, reading.accept, is_given=reading.fold_column is not None)
    _say_all(dataset.notes)
    _show(summarise(dataset), format_, data_sections)
    if dataset.audit.findings:
        say(*f"`run` and `fit` will stop. {stop_of([dataset], reading)}".split("\n"))


@inspect.command(cls=flags.GroupedHelp)
@click.argument("source", metavar="FILE|NAME")
@click.option(
    "--data", "data_source", metavar="FILE|NAME", help="Show the costs that this data gets."
)
@flags.table_or_json
@flags.reading
def cost(source: str, data_source: str | None, format_: str, **options: Any) -> None:
    """Show a cost matrix, with rows = truth, and its most costly mistakes."""
    from cscbench.costs.loading import load_with_notes
    from cscbench.report.inspection import cost_sections, cost_summary

    spec = load_with_notes(source, options["decimal"])
    reading = spec.reading(ReadOptions.from_options(options))
    dataset = None if data_source is None else _load(data_source, reading)
    _show(cost_summary(spec, dataset), format_, cost_sections)


@inspect.command(cls=flags.GroupedHelp)
@click.argument("file", metavar="MODEL")
@flags.table_or_json
@flags.of({name: PREDICT[name] for name in ("algo", "learner", "trust")})
def model(file: str, format_: str, **options: Any) -> None:
    """Show how a model was made, what it is expected to cost, and which columns it needs."""
    from cscbench.api.models import inspect_model
    from cscbench.report.inspection import model_sections

    given = {name: value for name, value in options.items() if value is not None}
    _show(inspect_model(file, **given), format_, model_sections)


def _load(source: str, options: ReadOptions) -> "Dataset":
    from cscbench.data.loading import load_dataset

    dataset = load_dataset(source, options)
    _say_all(dataset.notes)
    return dataset


def _say_all(notes: Iterable[str]) -> None:
    for note in notes:
        say(note)


def _show(summary: dict[str, Any], format_: str, lay_out: Callable[..., Any]) -> None:
    from cscbench.report.document import as_text
    from cscbench.report.text import as_json

    if format_ == "json":
        emit(as_json(summary))
    else:
        emit("\n\n".join(map(as_text, lay_out(summary))) + "\n")
