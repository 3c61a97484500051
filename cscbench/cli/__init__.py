"""The command line. Commands import what they need when they run, so that ``--help`` is quick."""

import sys
from typing import Any

import click

from cscbench import __version__
from cscbench.cli.cite import cite
from cscbench.cli.compare import compare
from cscbench.cli.export import export
from cscbench.cli.fit import fit
from cscbench.cli.forget import forget
from cscbench.cli.import_ import import_
from cscbench.cli.init_cost import init_cost
from cscbench.cli.inspect import inspect
from cscbench.cli.list import list_
from cscbench.cli.merge import merge
from cscbench.cli.plot import plot
from cscbench.cli.predict import predict
from cscbench.cli.report import report
from cscbench.cli.reproduce import reproduce
from cscbench.cli.run import run
from cscbench.cli.score import score
from cscbench.cli.sensitivity import sensitivity
from cscbench.cli.status import status
from cscbench.cli.terminal import notes_to_stderr, say
from cscbench.data.findings import StoppedByFindings
from cscbench.errors import InputError, Unsuitable
from cscbench.inputs import noting_inputs

_OUR_FLAGS = {
    **dict.fromkeys(["--method", "--methods", "--model", "--algorithm"], "--algo"),
    **dict.fromkeys(["--dataset", "--datasets", "--input", "--file"], "--data"),
    **dict.fromkeys(["--output", "-o"], "--out"),
}


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: Any) -> Any:  # `list` is a command here
        ctx.meta["command"] = ["cscbench", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with notes_to_stderr(), noting_inputs():
                return super().invoke(ctx)
        except click.NoSuchOption as error:
            ours = _OUR_FLAGS.get(error.option_name, "")
            if error.ctx and any(ours in flag.opts for flag in error.ctx.command.params):
                message = f"No such option '{error.option_name}'. Did you mean '{ours}'?"
                raise click.UsageError(message, error.ctx) from None
            raise
        except click.UsageError as error:
            if error.message.startswith("Got unexpected extra argument"):
                advice = "Put its flag before it, such as --store, --out or --algo."
                raise click.UsageError(f"{error.message}. {advice}", error.ctx) from None
            raise
        except StoppedByFindings as stop:
            say(*f"Error: {stop.with_command(ctx.meta['command'])}".split("\n"))
            sys.exit(2)
        except (InputError, Unsuitable) as error:
            say(f"Error: {error}")
            sys.exit(2)


@click.group(
    cls=_Commands,
    commands=[
        *[run, status, forget, merge],
        *[compare, report, plot, sensitivity, export, import_, cite],
        *[list_, inspect, init_cost, reproduce, fit, predict, score],
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__)
def main() -> None:
    """Benchmark classifiers when mistakes have different prices.

    \b
    cscbench run --algo csovo --cost absolute
    cscbench compare
    """
