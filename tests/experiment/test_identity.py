"""Which results are of the same data set or method, and which of its versions is current."""

import shutil
from pathlib import Path

import pytest

import cscbench
from tests.experiment.test_plugins import forget_modules, home  # noqa: F401
from tests.support import cli, write_blobs

pytestmark = pytest.mark.slow

NEIGHBOURS = """
from sklearn.neighbors import KNeighborsClassifier

class Near:
    def __init__(self, k=5):
        self.k = k

    def fit(self, X, y):
        self.model = KNeighborsClassifier(self.k).fit(X, y)

    def predict(self, X):
        return self.model.predict(X)
"""


def run(*flags, algo="abod", data="d.csv"):
    quick = "--learner naive-bayes --no-tune --cost zero-one --repeats 2 --jobs 1"
    cli("run", "--algo", algo, "--data", data, *quick.split(), *flags)


def names(column="dataset"):
    return sorted(set(cscbench.export()[column]))


@pytest.fixture
def edited_method(workdir):
    """Three variants of a plug-in, of which only the default has run since an edit."""
    Path("near.py").write_text(NEIGHBOURS)
    run("--param", "k=1,5,15", algo="./near.py:Near", data="iris,wine")
    forget_modules(workdir)
    Path("near.py").write_text(NEIGHBOURS.replace("(self.k)", "(self.k, p=1)"))
    run(algo="./near.py:Near", data="iris,wine")


@pytest.fixture
def edited_file(workdir):
    """One file, in four versions and under three spellings."""
    for seed, spelling in enumerate(["d.csv", "./d.csv", workdir / "d.csv"]):
        write_blobs("d.csv", seed=seed)
        run(data=spelling)
    run("--drop", "b")


def test_an_edit_outdates_every_variant_of_a_method(edited_method):
    assert names("variant") == ["", "#1", "k=15; #1", "k=1; #1"]
    [ranking] = cscbench.rank()
    assert [variant for _, _, variant in ranking.keys.values() if variant] == []
    assert len(ranking.earlier_methods) == 3


def test_forget_names_one_earlier_version_or_all(edited_method):
    algos = names("algo")
    cli("forget", "--algo", "near:Near (k=1; #1)", "--yes")
    assert names("variant") == ["", "#1", "k=15; #1"]
    cli("forget", "--earlier", "--yes")
    assert (names("variant"), names("algo")) == ([""], algos)


def test_one_file_counts_once(edited_file):
    current, *earlier = names()
    assert (current, [name[:2] for name in earlier]) == ("d", ["d#"] * 3)
    assert cscbench.export().query("dataset == 'd'")["source"].str.contains("--drop b").all()
    [tally] = [line for line in cli("compare").stdout.splitlines() if "win/tie/loss" in line]
    assert sum(map(int, tally.split()[-1].split("/"))) == 1
    run(data="iris")
    [ranking] = cscbench.rank()
    assert sorted(ranking.scores.index) == ["d", "iris"]


def test_forget_names_an_earlier_version_of_a_file(edited_file):
    _, oldest, *others = names()
    cli("forget", "--data", oldest, "--yes")
    assert names() == ["d", *others]


def test_going_back_to_an_earlier_version_makes_it_current_again():
    for seed in (0, 1, 0):
        write_blobs("d.csv", seed=seed)
        run()
    run("--store", "alone.sqlite")
    assert cscbench.compare().query("dataset == 'd'")["mean"].tolist() == (
        cscbench.compare("alone.sqlite")["mean"].tolist()
    )


def test_two_files_of_one_name_are_two_data_sets():
    for seed, folder in enumerate("ab"):
        Path(folder).mkdir()
        run(data=write_blobs(f"{folder}/data.csv", seed=seed))
    assert names() == ["a/data", "b/data"]
    assert len(cscbench.rank()[0].scores) == 2
    assert set(cscbench.compare(data="b/data")["dataset"]) == {"b/data"}


def test_a_file_is_no_version_of_the_catalogs_namesake():
    run(data="iris")
    run(data=write_blobs("./iris.csv"))
    assert names() == ["iris", "iris.csv"]


def test_a_project_can_move(workdir, monkeypatch):
    Path("old").mkdir()
    monkeypatch.chdir("old")
    run(data=write_blobs("d.csv"))
    monkeypatch.chdir(workdir)
    monkeypatch.chdir(shutil.move("old", "new"))
    run(data=write_blobs("d.csv", seed=1))
    assert [name[:2] for name in names()] == ["d", "d#"]


def test_a_run_without_labels_leaves_labels_alone():
    Path("e.yaml").write_text(
        "algo: [{name: abod, label: Bayes}]\nlearner: naive-bayes\ntune: false\n"
        "cost: zero-one\ndata: iris\nrepeats: 2\n"
    )
    cli("run", "e.yaml", "--jobs", 1)
    run(data="iris,wine")
    assert set(cscbench.compare().query("algo == 'abod'")["label"]) == {"Bayes"}
