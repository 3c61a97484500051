"""The commands as a newcomer uses them."""

import json
import subprocess
import sys

import pytest

from cscbench.costs.loading import load_cost, shipped_specs
from cscbench.data import catalog
from cscbench.methods.registry import ENTRIES, NAMES
from tests.support import cli, cli_csv, cli_json, refusal, write_blobs

pytestmark = pytest.mark.usefixtures("workdir")


def test_the_main_job():
    ran = cli("run", "--algo", "csovo", "--cost", "absolute", "--repeats", 2, "--jobs", 1)
    assert ran.stdout == "24 cells in results/runs.sqlite: 24 new, 0 cached, 0 skipped, 0 failed.\n"
    assert "24/24" in ran.stderr
    rows = cli_json("compare")["comparisons"]
    assert [(row["dataset"], row["algo"]) for row in rows] == [
        (data, algo)
        for data in ("era", "esl", "lev", "swd")
        for algo in ("constant", "ovo", "csovo")
    ]
    for constant, _, csovo in zip(*[iter(rows)] * 3, strict=True):
        assert csovo["mean"] < constant["mean"]
        assert (csovo["baseline"], csovo["n"]) == ("ovo", 2)
    assert max(map(len, cli("compare").stdout.splitlines())) <= 80


def test_help_and_import_load_nothing_heavy():
    program = (
        "import sys, cscbench.cli; cscbench.cli.main(['run', '--help'], standalone_mode=False);"
        "print({'numpy', 'numba', 'torch', 'sklearn', 'pandas', 'rich'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.splitlines()[-1] == "set()"


DOWNLOADED = {"columns", "kdd99", "coil2000", "dmc2007", "dmc2010", "dmc2019", "heart", "rafdb"}
DOWNLOADED |= set(catalog.suites()["money"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["churn-tv", "bank-marketing", "credit-pakdd"])
def test_a_money_cost_runs_on_its_own_data(name, mirror):
    cli("run", "--algo", "abod", "--cost", name, "--repeats", 1, "--no-tune", "--jobs", 1)
    assert cli_csv("export").set_index("algo")["savings"].astype(float)["abod"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(shipped_specs()) - DOWNLOADED))
def test_every_shipped_cost_runs_on_its_own_bundled_data(name, monkeypatch):
    monkeypatch.delenv("CSCBENCH_DATA", raising=False)
    bundled = {entry["name"] for entry in cli_json("list", "datasets") if entry["bundled"]}
    suites = {entry["name"]: entry["datasets"] for entry in cli_json("list", "suites")}
    assert all(set(suites.get(data, [data])) <= bundled for data in load_cost(name).default_data)
    cli("run", "--algo", "constant", "--cost", name, "--repeats", 1, "--jobs", 1)
    assert set(cli_csv("export")["status"]) == {"ok"}


def test_real_per_example_costs(mirror):
    cli("run", "--algo", "osr", "--data", "aslib-cpmp-2015", "--repeats", 2, "--jobs", 1)
    means = {row["algo"]: row["mean"] for row in cli_json("compare")["comparisons"]}
    assert 0 < means["osr"] < means["constant"] < 3600


@pytest.mark.full
def test_every_loadable_reference_input_also_runs(shared):
    cases = json.loads((shared / "inputs/EXPECTED.json").read_text(encoding="utf-8"))
    loadable = [case for case in cases if case["kind"] == "data" and case["ok"]]
    for case in loadable:
        job = "csovo,abod --cost random" if case["task"] == "multiclass" else "br --cost f1"
        data = ["--data", shared / "inputs" / case["file"], *case["args"]]
        cli("run", "--algo", *job.split(), *data, "--repeats", 1, "--jobs", 1)
    cells = cli_csv("export")
    assert (set(cells["status"]), cells["dataset"].nunique()) == ({"ok"}, len(loadable))


@pytest.mark.slow
@pytest.mark.parametrize("tuning", ["--no-tune", pytest.param("--tune", marks=pytest.mark.full)])
def test_all_methods_run_on_glass(tuning):
    cli("run", "--algo", "all", "--cost", "random", "--data", "glass", "--repeats", 1, tuning)
    statuses = cli_csv("export").groupby("algo")["status"].agg(set)
    assert statuses.to_dict() == {
        entry.name: {
            "skipped" if entry.unavailable or entry.name in ("reject", "threshold") else "ok"
        }
        for entry in ENTRIES
        if entry.task == "multiclass"
    }


def test_an_order_based_cost_says_which_order_it_gives_nominal_classes():
    data = write_blobs("d.csv", ("low", "mid", "high"))
    run = ["run", "--algo", "constant", "--cost", "absolute", "--data", data, "--jobs", 1]
    assert "lowest to the highest in --classes" in refusal(*run)
    assert "low < mid < high." in cli(*run, "--classes", "low,mid,high", "--store", "s").stderr
    assert "low < mid < high" in " ".join(cli("compare", "--store", "s").stdout.split())


@pytest.mark.parametrize(
    "subject", ["algos", "learners", "datasets", "suites", "costs", "experiments"]
)
def test_lists_have_names_and_fit_a_terminal(subject):
    names = [entry["name"] for entry in cli_json("list", subject)]
    text = cli("list", subject).stdout
    assert len(names) > 5
    assert all(name in text for name in names)
    assert max(map(len, text.splitlines())) <= 80
    assert subject != "algos" or set(names) == set(NAMES)


def test_inspect_cost_says_the_most_costly_mistake_in_words():
    words = "predicting 'nothing' when the truth is 'pedestrian' costs 10"
    assert words in cli("inspect", "cost", "pedestrian").stdout
    assert cli_json("inspect", "cost", "absolute")["matrix"] is None
    assert cli_json("inspect", "cost", "squared", "--data", "swd")["matrix"][0] == [0, 1, 4, 9]


def test_inspect_data():
    assert (
        "glass: multiclass data with 214 rows, 9 features, 6 classes"
        in cli("inspect", "data", "glass").stdout
    )
    assert "synthetic multiclass" in cli("inspect", "data", "bacteria-synthetic").stdout
