import warnings
from functools import wraps
from unittest.mock import patch

import pytest

from cscbench.experiment.training import collected_warnings
from cscbench.learners.linear import Logistic
from tests.support import cli


def test_warnings_become_a_few_distinct_first_lines():
    with collected_warnings() as remarks:
        for text in ("", "slow\nvery", "slow", "rough", "one too many"):
            warnings.warn(text, stacklevel=1)
        remarks += ["", "approximate"]
    assert remarks == ["approximate", "slow", "rough"]


@pytest.mark.parametrize(
    "command", ["fit --out m.model", "plot regions --features sepallength,petalwidth --out p.svg"]
)
def test_a_warning_is_a_plain_note_in_every_command(workdir, command):
    flags = "--algo abod --learner logistic --data iris --cost zero-one --no-tune"
    fit = Logistic.fit

    def warning_fit(*args, **kwargs):
        warnings.warn("it is rough\nand long", stacklevel=1)
        return fit(*args, **kwargs)

    with patch.object(Logistic, "fit", wraps(fit)(warning_fit)):
        notes = cli(*command.split(), *flags.split()).stderr
    assert notes.count("it is rough\n") == 1
    assert "Warning" not in notes


def test_a_method_that_is_skipped_says_why_whatever_its_parameters(workdir):
    flags = ["--learner", "cart", "--param", "alpha=0", "--data", "iris", "--repeats", "1"]
    result = cli("run", "--algo", "soft-osr", "--cost", "random", *flags)
    assert "no one-sided regressor" in result.stderr
