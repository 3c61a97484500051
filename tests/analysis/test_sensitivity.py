"""``cscbench sensitivity`` on real stores."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest

import cscbench
from cscbench.api.costs import sensitivity
from tests.support import blobs, cli, cli_json, refusal, write_blobs

pytestmark = pytest.mark.slow

QUICK = {"learner": "logistic", "tune": False, "repeats": 3, "jobs": 1}
NAMES = ["<b>", "=1+1", "a_b&c%", "[red]", "$x$"]
# With gains, and with asking as an extra action.
EXPERTS = {
    "ann": [[-1, 2, 9, 0.5], [1, -2, 1, 0.5], [4, 1, 0, 0.5]],
    "bob": [[0, 1, 1, 1], [8, -1, 3, 1], [2, 9, -1, 1]],
}


def write_experts(path, classes, experts, **more):
    spec = {"kind": "experts", "rows": "truth", "classes": classes, "experts": experts, **more}
    path.write_text(json.dumps(spec))
    return path


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Weighted rows, under the experts' mean and under the random cost."""
    folder = tmp_path_factory.mktemp("sensitivity")
    X, y = blobs(per_class=20, spread=2)
    head = "@relation w\n@attribute p real\n@attribute q real\n@attribute c {a,b,c}\n@data\n"
    rows = (f"{p},{q},{'abc'[y[n]]},{{{0.5 + n % 4}}}\n" for n, (p, q) in enumerate(X))
    (folder / "w.arff").write_text(head + "".join(rows))
    spec = write_experts(folder / "two.json", list("abc"), EXPERTS, actions="ask", weights=[1, 3])
    path = folder / "runs.sqlite"
    cscbench.run(algo="csovo", data=folder / "w.arff", cost=[spec, "random"], store=path, **QUICK)
    return path


def with_failures(store, folder, **splits_of):
    copy = shutil.copy(store, folder / "failed.sqlite")
    with closing(sqlite3.connect(copy)) as connection, connection:
        for algo, splits in splits_of.items():
            connection.executemany(
                "UPDATE cells SET status = 'failed' WHERE method IN (SELECT id FROM methods WHERE "
                "algo = ?) AND trial IN (SELECT id FROM trials WHERE split_index = ?)",
                [(algo, split) for split in splits],
            )
    return copy


def means(frame, column="mean"):
    return frame.groupby(["cost", "algo"])[column].mean().dropna().to_dict()


def flat(text):
    return " ".join(text.split())


def test_the_unperturbed_matrix_gives_the_stored_scores(store):
    result, cells = sensitivity(store, factor=1), cscbench.export(store)
    assert cells["share_ask"].max() > 0
    assert len(result.methods) == 6
    assert means(result.methods) == pytest.approx(means(cells, "test_cost"), rel=1e-12)
    assert result.perturbations["share"].tolist() == result.methods["cheapest"].tolist()
    assert result.winners.set_index("cost")["drawn_per_split"].to_dict() == {
        "random": True,
        "two": False,
    }


def test_each_experts_scores_are_those_of_the_exported_predictions(store):
    rows = cscbench.export(store, "predictions").query("cost == 'two'")
    entries = rows["truth"].map("abc".index), rows["prediction"].map([*"abc", "ask"].index)
    found = sensitivity(store).experts
    for name, matrix in EXPERTS.items():
        paid = np.array(matrix)[entries] * (0.5 + rows["row"] % 4)
        own = found[found["expert"] == name].set_index("method")
        expected = paid.groupby(rows["algo"]).mean()
        assert own["mean"].to_dict() == pytest.approx(expected.to_dict())
        assert own["cheapest"].idxmax() == expected.idxmin()


def test_methods_meet_only_on_the_splits_that_they_share(store, tmp_path):
    damaged = with_failures(store, tmp_path, csovo=[1], constant=[0, 1, 2])
    cells = cscbench.export(store).query("split != 1 and algo != 'constant'")
    assert means(sensitivity(damaged).methods) == pytest.approx(means(cells, "test_cost"))
    text = flat(cli("sensitivity", "--store", damaged).stdout)
    assert "all finished count: 2 of 3. csovo finished 2." in text
    assert "no predictions: constant." in text


def test_leaving_out_a_method_gives_the_others_their_splits_back(store, tmp_path):
    damaged = with_failures(store, tmp_path, csovo=[1])
    found = cli_json("sensitivity", "--store", damaged, "--algo", "ovo,constant", "--cost", "two")
    assert [(row["cost"], row["n"]) for row in found["winners"]] == [("two", 3)]
    assert [row["method"] for row in found["methods"]] == ["constant", "ovo"]


def test_variants_and_labels_are_kept_apart(workdir):
    algo = [{"name": "csovo", "param": {"C": [0.001, 10]}}, {"name": "abod", "label": "mine"}]
    cells = cscbench.run(algo=algo, data="wine", cost="random", baselines=False, **QUICK)
    found = sensitivity().methods
    assert set(found["method"]) == {"mine", "csovo (C=0.001)", "csovo (C=10.0)"}
    assert sorted(found["mean"]) == pytest.approx(
        sorted(cells.groupby(["algo", "variant"])["test_cost"].mean())
    )


@pytest.mark.parametrize(
    ("failures", "reason"),
    [
        ({"csovo": [0], "ovo": [1, 2]}, "no split was finished by all"),
        (dict.fromkeys(["csovo", "ovo"], range(3)), "only one method"),
        (dict.fromkeys(["csovo", "ovo", "constant"], range(3)), "no cell has finished"),
    ],
)
def test_too_few_results_are_explained(store, tmp_path, failures, reason):
    found = cli_json("sensitivity", "--store", with_failures(store, tmp_path, **failures))
    assert found["winners"] == []
    assert [reason in row["reason"] for row in found["not_rescored"]] == [True, True]


def test_costs_without_a_matrix_are_explained(workdir):
    coin = np.arange(60) % 2
    data = write_blobs(workdir / "d.csv", u=coin, v=1 - coin)
    cscbench.run(algo="csovo", data=data, cost_columns="u,v", **QUICK)
    cscbench.run(algo="br", data=data, labels="u,v", cost="hamming", **QUICK)
    text = flat(cli("sensitivity").stdout)
    assert "each example has its own costs" in text
    assert "there are no predicted classes. A multilabel cost has none" in text


def test_the_output_says_what_was_done_and_repeats(store):
    text = cli("sensitivity", "--store", store).stdout
    assert "trained and tuned on the unperturbed matrix" in flat(text)
    assert text == cli("sensitivity", "--store", store).stdout
    found = cli_json("sensitivity", "--store", store, "--factor", "9,3", "--draws", 50, "--seed", 4)
    assert "unperturbed" in found["note"]
    settings = {(row["factor"], row["draws"], row["seed"]) for row in found["perturbations"]}
    assert settings == {(3, 50, 4), (9, 50, 4)}


@pytest.mark.parametrize(
    "flags", ["--factor 0.2", "--factor nan", "--factor two", "--draws 0", "--seed -1", "--top 0"]
)
def test_bad_flags(store, flags):
    assert flags.split()[0] in refusal("sensitivity", "--store", store, *flags.split())


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Each awkward name is a class and an expert."""
    folder = tmp_path_factory.mktemp("awkward")
    rng = np.random.default_rng(0)
    names = [*NAMES, *(f"the consultant of ward {n}" for n in range(3))]
    experts = {name: (rng.integers(1, 30, (5, 5)) * (1 - np.eye(5))).tolist() for name in names}
    spec = write_experts(folder / "[red].json", NAMES, experts)
    data = write_blobs(folder / "<b>$x$.csv", NAMES)
    cscbench.run(algo="csovo,abod", data=data, cost=spec, store=folder / "runs.sqlite", **QUICK)
    return ["sensitivity", "--store", folder / "runs.sqlite", "--top", 50]


def test_awkward_names_stay_text_within_80_columns(awkward):
    text = cli(*awkward).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert "on <b>$x$ under [red]." in text
    assert set(NAMES) <= set(text.partition("to ask about")[2].split())
    assert set(NAMES) < {row["expert"] for row in cli_json(*awkward)["experts"]}
    markdown = cli(*awkward, "--format", "markdown").stdout
    assert [name for name in NAMES if name in markdown] == ["=1+1"]
    assert r"a\_b&amp;c%" in markdown


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(awkward, tmp_path):
    body = cli(*awkward, "--format", "latex").stdout
    assert [name for name in NAMES if name in body] == ["=1+1"]
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(start + body + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-draftmode", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
