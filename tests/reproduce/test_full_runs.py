import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import cscbench
from cscbench.analysis.caution import CAUTIOUS_METRICS
from cscbench.api import listings
from cscbench.reproduce.catalog import shipped_experiments
from cscbench.reproduce.study_file import read_study

pytestmark = pytest.mark.slow


def scores_in(folder):
    return pd.read_csv(f"{folder}/tiny.csv").drop(columns="fit_seconds")


def test_the_scores_are_those_of_the_ordinary_runner(reproduce, tiny):
    result = reproduce(tiny(), "--out", "out")
    assert result.exit_code == 0
    assert "REPRODUCED: Learning helps." in result.stdout
    assert "50 ± 4" in result.stdout
    options = {"learner": "naive-bayes", "tune": False, "repeats": 6, "jobs": 1}
    cells = cscbench.run(algo="abod", cost="random", data="iris,wine", store="x.sqlite", **options)
    both = scores_in("out").merge(cells, on=["dataset", "algo", "split"])
    assert len(both) == len(cells) == 36
    assert list(both["test_cost_x"]) == pytest.approx(list(both["test_cost_y"]), rel=1e-6)


def test_a_run_resumes_and_extends_from_its_scores_alone(reproduce, tiny, trained):
    path = tiny()
    reproduce(path, "--out", "parts", "--data", "wine", "--repeats", 5, "--store", "first.sqlite")
    assert set(trained) == {("wine", split) for split in range(5)}
    assert json.loads(Path("parts/summary.json").read_text())[0]["verdict"] == "inconclusive"

    trained.clear()
    reproduce(path, "--out", "parts", "--store", "second.sqlite")
    assert set(trained) == {("wine", 5), *(("iris", split) for split in range(6))}

    trained.clear()
    reproduce(path, "--out", "parts", "--repeats", 2, "--store", "third.sqlite")
    assert trained == []

    reproduce(path, "--out", "whole", "--store", "fourth.sqlite")
    pd.testing.assert_frame_equal(scores_in("parts"), scores_in("whole"))
    assert Path("parts/tiny.md").read_bytes() == Path("whole/tiny.md").read_bytes()


def test_compare_takes_scores_only_with_their_experiment(reproduce, tiny):
    path = tiny()
    reproduce(path, "--out", "out", "--repeats", 2, "--store", "s.sqlite")
    cscbench.export("s.sqlite").to_csv("cells.csv", index=False)
    for file in ("cells.csv", "out/tiny.csv"):
        with pytest.raises(cscbench.InputError, match="give the store of the run"):
            cscbench.compare(file)
    shutil.copy(path, "out/tiny.yaml")
    means = [cscbench.compare(source)["mean"] for source in ("out/tiny.csv", "s.sqlite")]
    assert sorted(means[0]) == pytest.approx(sorted(means[1]), rel=1e-6)


def test_scores_from_other_settings_are_never_pooled(reproduce, tiny):
    reproduce(tiny(), "--out", "out")
    altered = tiny(("repeats: 6", "repeats: 4\n  seed: 1"))
    result = reproduce(altered, "--out", "out", "--repeats", 2)
    assert "dropping 18 scores" in result.stderr
    reproduce(altered, "--out", "fresh", "--repeats", 2)
    pd.testing.assert_frame_equal(scores_in("out"), scores_in("fresh"))


def test_scores_that_no_run_declares_are_kept_and_named(reproduce, tiny):
    reproduce(tiny(), "--out", "out", "--repeats", 1)
    result = reproduce(tiny(("[iris, wine]", "iris")), "--out", "out", "--no-fit")
    assert "'abod on wine'" in result.stderr
    assert "wine" not in result.stdout
    assert set(scores_in("out")["dataset"]) == {"iris", "wine"}


def test_a_failed_cell_is_no_score(reproduce, tiny, monkeypatch):
    monkeypatch.setattr(cscbench.ABOD, "_fit", lambda *args: 1 / 0)
    result = reproduce(tiny(), "--out", "out")
    assert result.exit_code == 1
    assert "INCONCLUSIVE" in result.stdout
    assert set(scores_in("out")["algo"]) == {"constant", "plain"}


def test_the_indexes_keep_other_experiments(reproduce, tiny):
    reproduce(shutil.copy(tiny(), "other.yaml"), "--out", "out")
    reproduce(tiny(), "--out", "out")
    summary = json.loads(Path("out/summary.json").read_text())
    assert [entry["experiment"] for entry in summary] == ["other", "tiny"]
    assert "[other](other.md)" in Path("out/README.md").read_text()


@pytest.mark.parametrize("name", ["README.md", "tiny.md", "tiny.csv", "summary.json"])
@pytest.mark.parametrize("content", ["my own notes\n", ""])
def test_other_files_are_never_replaced(reproduce, tiny, trained, name, content):
    Path(name).write_text(content)
    result = reproduce(tiny(), "--out", ".")
    assert (result.exit_code, Path(name).read_text(), trained) == (2, content, [])
    assert name in result.stderr


@pytest.mark.parametrize(
    "damage", [lambda line: line[:20], lambda line: line.replace(",0,", ",0,x"), lambda s: s * 2]
)
def test_damaged_scores_are_refused_with_their_line(reproduce, tiny, damage):
    reproduce(tiny(), "--out", "out", "--repeats", 1)
    header, line = Path("out/tiny.csv").read_text().splitlines(keepends=True)[:2]
    Path("out/tiny.csv").write_text(header + damage(line))
    result = reproduce(tiny(), "--out", "out", "--no-fit")
    assert result.exit_code == 2
    assert "tiny.csv, line" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lin2015"], "Did you mean 'lin2014'?"),
        (["absent.yaml"], "no such experiment file"),
        (["tu2010", "--data", "glas"], "Did you mean 'glass'?"),
        (["tu2010", "--no-fit"], "needs --out"),
        (["tu2010", "--no-fit", "--out", "empty"], "has no scores"),
        (["--quick", "--repeats", "3"], "--repeats has no use with --quick"),
        (["--save-reference"], "Add --quick"),
    ],
)
def test_bad_arguments(reproduce, arguments, message):
    result = reproduce(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_every_experiment_is_listed_and_shows_constant_in_every_table():
    assert [entry["name"] for entry in listings.experiments()] == list(shipped_experiments())
    others = ["looseness", "escaped", "error_gap", "certified_cost", "time"]
    for study in map(read_study, shipped_experiments().values()):
        assert study.differences
        for table in study.tables:
            # A constant guess has no caution, certificate or training time to speak of.
            if table.metric not in [*CAUTIOUS_METRICS, *others]:
                assert "constant" in " ".join(c.label for c in table.columns), table.title


def test_only_a_papers_claim_counts_as_a_reproduction(reproduce, tiny):
    rule = "rules: {table: pairs, outcome: better, at-least: 100%}"
    more = [f"\n  - {{claim: c, kind: {kind}, {rule}}}" for kind in ("second set-up", "own check")]
    path = tiny(("claims:", "claims:" + "".join(more)))
    Path("bare.yaml").write_text(path.read_text("utf-8").partition("claims:")[0], "utf-8")
    printed = reproduce("bare.yaml", path, "--out", "out").stdout
    assert (printed.count("REPRODUCED"), printed.count("HOLDS")) == (1, 2)
    index = Path("out/README.md").read_text("utf-8")
    assert "1 reproduced, 0 not reproduced, 0 inconclusive" in index
    assert "[bare](bare.md)" in index
