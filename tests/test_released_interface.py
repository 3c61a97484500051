"""The flags, names and arguments that the latest release's manual shows are still there."""

import inspect
from pathlib import Path
from pkgutil import resolve_name

import click
import pytest
import yaml

from cscbench.cli import main
from cscbench.methods.registry import ENTRIES

[RELEASE] = (Path(__file__).parent / "fixtures" / "documented").glob("*.yaml")
SHOWN = yaml.safe_load(RELEASE.read_text("utf-8"))
WITHOUT_EXTRA = {f"cscbench.{entry.class_name}" for entry in ENTRIES if entry.unavailable}


def lost_flags(name, flags):
    command = main
    for word in name.split():
        command = command.get_command(click.Context(command), word)
    kept = {flag for option in command.params for flag in option.opts + option.secondary_opts}
    return [flag for flag in flags if flag not in kept]


def check_call(name, arguments):
    found = resolve_name(name)
    if arguments:
        signature = inspect.signature(found)
        in_order = arguments[: arguments.index("*")] if "*" in arguments else arguments
        assert list(signature.parameters)[: len(in_order)] == in_order, name
        signature.bind_partial(*in_order, **dict.fromkeys(arguments[len(in_order) + 1 :]))


def test_the_commands_keep_their_flags():
    lost = {name: lost_flags(name, flags) for name, flags in SHOWN["commands"].items()}
    assert {name: flags for name, flags in lost.items() if flags} == {}


def test_the_python_names_keep_their_arguments():
    for name, arguments in SHOWN["python"].items():
        if not (WITHOUT_EXTRA and (name in WITHOUT_EXTRA or ".deep." in name)):
            check_call(name, arguments)


def test_a_lost_flag_or_argument_is_noticed():
    assert lost_flags("inspect data", ["--gone", "--target"]) == ["--gone"]
    with pytest.raises(TypeError, match="gone"):
        check_call("cscbench.mean_cost", ["*", "gone"])
