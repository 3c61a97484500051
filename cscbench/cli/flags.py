"""Flags that several commands share, and those that follow from the declared options."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from cscbench import option_types as types
from cscbench.options import COMMON, DEFAULT_STORE, GROUPS, READING

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class GroupedHelp(click.Command):
    """A command whose help lists its flags under headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, records in grouped(self.get_params(ctx), ctx).items():
            with formatter.section(heading):
                formatter.write_dl(records)


def grouped(flags: list[click.Parameter], ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
    """The lines of help under each heading. A command's own flags are among the common ones."""
    groups: dict[str, list[tuple[str, str]]] = {heading: [] for heading in GROUPS}
    for flag in flags:
        if isinstance(flag, click.Option) and (record := flag.get_help_record(ctx)):
            groups[getattr(flag, "group", COMMON)].append(record)
    return {heading: records for heading, records in groups.items() if records}


class _Declared(click.Option):
    """An option's flag. It gives None unless it is typed, so that a file's value can stand."""

    def __init__(self, _: Any, declared: types.Option) -> None:
        self.declared, self.group = declared, declared.group
        flag, kind = declared.flag, declared.type
        settings: dict[str, Any] = {"metavar": declared.metavar or None}
        if kind is types.SWITCH:
            flag += f"/--no-{flag[2:]}" if declared.default else ""
            settings |= {"is_flag": True, "default": None}
        elif kind.items or kind in (types.PARAMETERS, types.SHARES):
            settings |= {"multiple": True, "callback": self._joined}
        elif declared.choices:
            settings["type"] = click.Choice(declared.choices)
        else:
            settings["type"] = {types.INTEGER: int, types.NUMBER: float}.get(kind, str)
        names = [declared.name, flag, *declared.other_flags]
        super().__init__(names, help=declared.description, **settings)

    def _joined(self, _context: Any, _flag: Any, texts: tuple[str, ...]) -> Any:
        """What a repeated flag says, as Python would give it."""
        if not texts:
            return None
        if self.declared.type is types.PARAMETERS:
            return types.parse_assignments(self.declared.flag, texts)
        # A file's name may hold a comma, so each must be looked at alone.
        return texts if self.declared.type is types.SOURCES else ",".join(texts)


def of(options: Mapping[str, types.Option]) -> Decorator:
    """Give a command the flags of these options."""
    flags = [click.option(cls=_Declared, declared=option) for option in options.values()]
    return lambda command: with_all(flags, command)


reading = of(READING)
store_to_read = click.option(
    "--store", default=DEFAULT_STORE, show_default=True, metavar="FILE", help="The result store."
)
out = click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Write here, not to stdout."
)
table_or_json = click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "json"]),
    default="table",
    help="The output format.",
)


def _names(flag: str, metavar: str, help: str) -> Any:
    """A comma list that may also be repeated."""
    return click.option(
        flag,
        multiple=True,
        metavar=metavar,
        help=help,
        callback=lambda _context, _flag, values: ",".join(values) or None,
    )


by = _names(
    "--by", "COLS", "Show the segments of these columns, or each `period`.  [default: all stored]"
)
_FILTERS = [
    _names("--data", "SETS", "Only these data sets or suites."),
    _names("--algo", "NAMES", "These methods, with any baselines that a table needs."),
    _names("--only", "NAMES", "Exactly these methods, labels or variants, in this order."),
    _names("--cost", "NAMES", "Only these costs."),
    _names("--learner", "NAMES", "Only these learners."),
    click.option(
        "--protocol", metavar="TEXT", help="Only protocols whose description contains this text."
    ),
]


_TESTING = [
    click.option(
        "--baseline",
        metavar="ALGO[/LEARNER]",
        help="What each method is tested against: a method, a label or `best`.  "
        "[default: `policy`, `incumbent`, or else its twin]",
    ),
    click.option(
        "--test",
        type=click.Choice(["corrected-t", "paired-t", "wilcoxon"]),
        default="corrected-t",
        help="The significance test. The default suits how the rows were split.",
        show_default=True,
    ),
    click.option("--alpha", default=0.05, show_default=True, help="The significance level."),
]


_STUDY = [
    click.argument("study", required=False, metavar="[EXPERIMENT_FILE]"),
    click.option("--last", is_flag=True, help="Only the cells of the latest run."),
]


def testing(command: Callable[..., None]) -> Callable[..., None]:
    """The flags that decide the significance marks."""
    return with_all(_TESTING, command)


def filters(command: Callable[..., None]) -> Callable[..., None]:
    """The flags that choose among stored cells, as ``analysis.selection.select`` takes them."""
    return with_all(_FILTERS, command)


def study(command: Callable[..., None]) -> Callable[..., None]:
    """The ways to choose one study of a store."""
    return with_all(_STUDY, command)


def store_of(options: dict[str, Any]) -> str:
    """The store to read: as given, or else an experiment file's own."""
    source = click.get_current_context().get_parameter_source("store")
    if options.get("study") and source == click.core.ParameterSource.DEFAULT:
        from cscbench.experiment.experiment_file import load_experiment

        return str(load_experiment(options["study"], {}).store)
    return options["store"]


def with_all(options: list[Any], command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(options):
        command = option(command)
    return command
