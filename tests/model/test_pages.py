"""The pages about models run as they are written."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.tutorials import EXAMPLES, blocks, commands, misquoted, run_commands, text_of

PAGE = "your-data.md"


@pytest.fixture
def examples(workdir):
    shutil.copytree(EXAMPLES / "your-data", workdir, dirs_exist_ok=True)


def test_four_commands_lead_from_a_csv_to_predictions(examples):
    found = commands(PAGE)
    assert [words[0] for words in found] == ["run", "compare", "fit", "predict"]
    printed = run_commands(found, ["--repeats", "2", "--no-tune"])
    assert "csovo" in printed
    assert blocks(PAGE, "text")[-1] in printed

    decisions, page = pd.read_csv("decisions.csv"), text_of(PAGE)
    assert decisions["loan"].equals(pd.read_csv("applications.csv")["loan"])
    shown = decisions.head(3).to_csv(sep="|", index=False, float_format="%.0f")
    for line in shown.splitlines():
        assert f"| {line.replace('|', ' | ')} |" in page
    for name, start in zip(["synthetic-loans", "loan-costs"], blocks(PAGE, "csv"), strict=True):
        assert Path(f"{name}.csv").read_text().startswith(start)


@pytest.mark.full
def test_the_quoted_comparison_is_what_the_commands_print(examples):
    assert misquoted(PAGE, run_commands(commands(PAGE))) == []


def test_the_reference_pages_commands_run(workdir):
    run_commands(commands("models.md"))
    reasons = [f"{name}_{number}" for number in (1, 2, 3) for name in ("reason", "effect")]
    assert list(pd.read_csv("decisions.csv")) == [
        *("class", "prediction", "cost_good", "cost_bad", "runner_up", "margin"),
        *(*reasons, "other_effects", "base_value"),
    ]
    assert "reject" in set(pd.read_csv("with-rejections.csv")["prediction"])


@pytest.mark.slow
def test_a_model_is_inspected_applied_scored_and_reported(workdir):
    shutil.copytree(EXAMPLES / "production", workdir, dirs_exist_ok=True)
    assert misquoted("production.md", run_commands(commands("production.md"))) == []
    [request] = blocks("production.md", "python")
    exec(request, {})
    decisions, march = pd.read_csv("decisions.csv"), pd.read_csv("march.csv")
    assert 2_990_000 < march["amount"][decisions["prediction"] == "approve"].sum() <= 3_000_000
    assert decisions["reason_3"].notna().any()
    assert "correct the shares" in Path("report.html").read_text(encoding="utf-8")
