"""The pages on bacteria and on uncertain costs: their commands run, and print what they quote."""

import pytest

from tests.tutorials import blocks, commands, misquoted, run_commands

SMALL = ["--repeats", "2", "--no-tune"]

pytestmark = pytest.mark.usefixtures("workdir")


def story(with_micromass):
    found = commands("bacteria.md")
    return [words for words in found if ("micromass" in " ".join(words)) == with_micromass]


def test_the_story_runs_on_the_bundled_data():
    printed = run_commands(story(with_micromass=False), SMALL)
    assert "bacteria-synthetic is synthetic data." in printed
    assert "Sensitivity on bacteria-synthetic (synthetic data)" in printed
    assert "soft-csovo (alpha=0.1)" in printed


def test_the_story_runs_on_micromass(mirror):
    printed = run_commands(story(with_micromass=True), SMALL)
    assert "soft-osr vs osr" in printed


@pytest.mark.full
def test_the_story_quotes_what_its_commands_print(mirror):
    assert misquoted("bacteria.md", run_commands(commands("bacteria.md"))) == []


def test_the_examples_on_uncertain_costs_run(capsys):
    assert "under gram" in run_commands(commands("uncertain-costs.md"))
    [example] = blocks("uncertain-costs.md", "python")
    exec(example.replace("repeats=3", "repeats=2, tune=False, jobs=1"), {})
    assert "**Sensitivity on wine under costs." in capsys.readouterr().out
