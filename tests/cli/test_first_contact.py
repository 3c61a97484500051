"""What a newcomer gets for no arguments, and for a likely mistake."""

import pytest
from click.testing import CliRunner

from cscbench.cli import main
from tests.support import cli, cli_json, refusal
from tests.tutorials import DOCS

pytestmark = pytest.mark.usefixtures("workdir")


@pytest.mark.parametrize("command", sorted(set(main.commands) - {"list", "reproduce"}))
def test_no_arguments_give_a_usage_or_a_remedy(command):
    result = CliRunner().invoke(main, [command], catch_exceptions=False)
    assert result.exit_code == 2
    assert "Usage:" in result.output or "--" in result.output


def test_a_bare_list_says_what_can_be_listed():
    assert "cscbench list algos" in cli("list").stdout
    assert cli_json("list", "methods") == cli_json("list", "algos")


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("run --algo csovo --cost doctor", "Did you mean 'doctor-averaged'?"),
        ("inspect cost credit", "'credit-pakdd'"),
        ("list learner", "'learners'"),
        ("inspect glass", "`inspect data glass`"),
        ("run --method csovo", "--algo"),
        ("run csovo", "A name needs its flag"),
        ("run glass.csv", "Put --data or --out before it"),
        ("compare results/runs.sqlite", "Put --store before it"),
        ("report report.html", "Put --out before it"),
        ("export scores.csv", "Put its flag before it"),
    ],
)
def test_a_likely_mistake_gets_its_remedy(typed, remedy):
    assert remedy in refusal(*typed.split())


def test_a_note_on_several_data_sets_comes_once():
    notes = cli("run", "--algo", "constant", "--cost", "absolute", "--jobs", 1, "--dry-run").stderr
    assert notes.count("distances are between") == 1
    assert "era, esl, lev, swd under absolute" in notes


def test_the_doctors_costs_point_to_the_page_on_their_stand_in():
    cli("run", "--algo", "constant", "--cost", "doctor-averaged", "--repeats", 2, "--jobs", 1)
    assert "docs/how-to/bacteria.md" in cli("compare").stdout
    assert "Why is there no gain?" in (DOCS / "how-to" / "bacteria.md").read_text(encoding="utf-8")
