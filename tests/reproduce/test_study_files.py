import csv

import pytest

from cscbench.errors import InputError
from cscbench.reproduce.catalog import shipped_experiments
from cscbench.reproduce.study_file import read_study


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("claims:", "claim:", 22, "Did you mean 'claims'?"),
        ("description: A small study", "paper: Mine", 1, "'description:' is missing"),
        ("description:", "version: 2\ndescription:", 1, "Upgrade"),
        ("repeats: 6", "repeats: 0", 8, "at least 1"),
        ("repeats: 6", "repeats: 6\n  test-size: 2", 3, "between 0 and 1"),
        ("repeats: 6", "repeats: 6\n  jobs: 2", 3, "Use --jobs"),
        ("repeats: 6", "repeats: 6\n  param: {smoothing: 1}", 3, "has the parameter 'smoothing'"),
        ("repeats: 6", "param: {var_smoothing: [1, 2]}", 3, "runs twice on iris"),
        ("[iris, wine]", "[iris, wien]", 3, "Did you mean 'wine'?"),
        ("  cost: random\n", "", 3, "no 'cost:'"),
        ("algo: [constant, plain, abod]", "algo: [constant, abod]", 14, "no run has the method"),
        ("naive-bayes", "[naive-bayes, cart]", 14, "as in 'plain/naive-bayes for random'"),
        ("[abod vs constant]", "[abod vs constant, abod]", 21, "either methods, or pairs"),
        ("title: Test cost", "title: Test cost\n    metric: f1", 14, "unknown metric 'f1'"),
        ("50 ± 4", "about 50", 17, "expected a figure"),
        ("iris: 50", "irsi: 50", 17, "Did you mean 'iris'?"),
        ("      abod:", "      abdo:", 17, "Did you mean 'abod'?"),
        ("    tolerance: 3 se\n", "", 13, "'tolerance:' is missing"),
        ("3 se", "3 sigma", 15, "expected a tolerance"),
        ("100%", "0.8", 25, "expected a percentage"),
        ("100%", "120%", 25, "at most 100%"),
        ("outcome: better", "outcome: matched", 25, "unknown outcome"),
        ("    rules:", "    kind: aim\n    rules:", 24, "unknown kind 'aim'"),
        ("table: pairs", "table: pears", 25, "Did you mean 'pairs'?"),
        ("table: pairs", "table: pairs, columns: abod", 25, "unknown column"),
        ("table: pairs", "table: pairs, data: irsi", 25, "Did you mean 'iris'?"),
    ],
)
def test_a_mistake_is_named_with_its_line(tiny, old, new, line, message):
    with pytest.raises(InputError) as caught:
        read_study(tiny((old, new)))
    assert message in str(caught.value)
    assert f"tiny.yaml, line {line}:" in str(caught.value)


def test_runs_override_the_shared_options_and_find_files_beside_them(tiny, tmp_path, monkeypatch):
    (tmp_path / "mine.csv").write_text("x,y\n1,a\n2,b\n")
    path = tiny(("quick:", "runs:\n  - {data: ordinal}\n  - {data: mine.csv, repeats: 2}\nquick:"))
    monkeypatch.chdir(tmp_path.parent)
    runs = [(run.dataset, run.n_splits) for run in read_study(path).runs]
    assert runs == [("era", 6), ("esl", 6), ("lev", 6), ("swd", 6), ("mine", 2)]


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_figures_of_lin2014_are_the_published_ones(shared):
    rows = rows_of(shared / "published/lin2014-random-cost.csv")
    rows += [row | {"dataset": "usps-smoothed"} for row in rows if row["dataset"] == "usps"]
    figures = read_study(shipped_experiments()["lin2014"]).tables[0].figures
    assert {cell: figure[1:] for cell, figure in figures.items()} == {
        (row["dataset"], row["algo"]): (float(row["mean"]), float(row["se"])) for row in rows
    }


def test_the_figures_of_huang2017_are_the_published_ones(shared):
    rows = rows_of(shared / "published/huang2017-multilabel.csv")
    assert {
        (dataset, table.metric, label.removesuffix("/forest")): figure.mean
        for table in read_study(shipped_experiments()["huang2017"]).tables
        for (dataset, label), figure in table.figures.items()
        if label != "clems-by-coordinate"  # it shares the figures of clems
    } == {(row["dataset"], row["criterion"], row["algo"]): float(row["mean"]) for row in rows}


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_experiments())
def test_a_papers_claim_has_the_papers_test_and_our_own_check_the_default(name):
    for claim in read_study(shipped_experiments()[name]).claims:
        tests = {rule.table.test for rule in claim.rules if rule.table.is_paired}
        assert tests <= {"corrected-t" if claim.kind == "own check" else "paired-t"}, claim.text
