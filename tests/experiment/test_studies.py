"""One study among many, its curves and its further metrics, and other people's results."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import cscbench
from cscbench.costs.criteria import Criterion
from cscbench.data.loading import load_dataset
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.splits import with_share_of_rows
from tests import tutorials
from tests.support import cli, cli_csv, cli_json, refusal, write_blobs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

QUICK = {"learner": "naive-bayes", "repeats": 3, "tune": False, "jobs": 1}
NEAR = f"{tutorials.EXAMPLES / 'paper' / 'mine.py'}:NearCosts"


def run(**options):
    return cscbench.run(**{"algo": "abod", "data": "glass", "cost": "random", **QUICK, **options})


def shown(*arguments):
    rows = cli_json("compare", *arguments)["comparisons"]
    return [(row["dataset"], row["algo"], row["n"]) for row in rows]


def test_a_file_or_the_last_run_shows_one_study_in_its_own_order():
    Path("s.yaml").write_text(
        "{data: [wine, iris], cost: random, algo: [ft, abod], learner: naive-bayes, repeats: 2, "
        "tune: false, baselines: false}"
    )
    run(data="wine,glass", algo="abod,csovo")
    cli("run", "s.yaml", "--jobs", "1")
    own = [(data, algo, 2) for data in ("wine", "iris") for algo in ("ft", "abod")]
    assert shown("s.yaml") == own
    assert shown("--last") == own[2:] + own[:2]
    run(cost="absolute")
    assert {row[0] for row in shown("--last")} == {"glass"}
    assert "compare --last" in cli("compare").stderr
    assert "--last" not in cli("compare", "--last").stderr


def test_the_commands_repeat_a_store():
    before = run(algo=[{"name": NEAR, "label": "it's", "param": {"k": 3}}], train_size=[0.5, 1])
    script = cli("status", "--commands").stdout
    Path("results/runs.sqlite").unlink()
    subprocess.run(
        ["sh"],
        input=f'cscbench() {{ "{sys.executable}" -m cscbench "$@" --jobs 1; }}\n{script}',
        text=True,
        check=True,
    )
    assert cscbench.export()[["label", "test_cost"]].equals(before[["label", "test_cost"]])


@pytest.mark.parametrize(
    ("group", "has", "lacks"),
    [("tutorial", "secoc", "auto"), ("tutorial", "soft-osr", "dnn"), ("cautious", "ncc", "csovo")],
)
def test_groups_of_methods(group, has, lacks):
    options = {"algo": group, "cost": "random", "data": "iris", "repeats": 1}
    names = {cell.contender.entry.name for cell in cells_of(plan(Experiment.from_options(options)))}
    assert (has in names, lacks in names) == (True, False)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("cost", ["random", "reject"])
def test_the_scores_by_class_are_scikit_learns(cost):
    run(cost=cost)
    splits = cscbench.export(what="predictions").query("algo == 'abod'").groupby("split")
    classes = load_dataset("glass").classes
    peers = {
        "balanced-accuracy": metrics.balanced_accuracy_score,
        "macro-f1": lambda t, p: metrics.f1_score(t, p, labels=classes, average="macro"),
        "recall:headlamps": lambda t, p: (p[t == "headlamps"] == "headlamps").mean(),
    }
    for name, score in peers.items():
        expected = np.mean([score(own["truth"], own["prediction"]) for _, own in splits])
        [row] = cli_json("compare", "--metric", name, "--only", "abod")["comparisons"]
        assert (row["mean"], row["higher_is_better"]) == (pytest.approx(expected), True)
    assert "Did you mean 'recall:headlamps'" in refusal("compare", "--metric", "recall:headlamp")
    cli("plot", "bars", "--metric", "macro-f1")


def test_a_plugins_metric_needs_a_direction_and_its_libraries_are_recorded():
    Path("own.py").write_text(
        "import yaml\nfrom sklearn.naive_bayes import GaussianNB\n"
        "class Own(GaussianNB):\n"
        "    def extra_metrics(self, X, y): return {'rows': len(y)}\n"
    )
    cells = run(algo="./own.py:Own", learner=None, baselines=False)
    assert "PyYAML" in cells["versions"].iloc[0]
    assert "rows:higher or rows:lower" in refusal("compare", "--metric", "rows")
    [row] = cli_json("compare", "--metric", "rows:higher")["comparisons"]
    assert (row["mean"], row["higher_is_better"]) == (54, True)


def test_a_plugin_gets_one_kind_of_criterion_in_a_run_and_in_the_checks():
    Path("labels.py").write_text(tutorials.blocks("plugins.md", "python")[1])
    cells = run(algo="./labels.py:NearLabels", data="yeast", cost="f1", test_size=0.9, repeats=1)
    assert set(cells["status"]) == {"ok"}
    from cscbench import BinaryRelevance

    class Spy(BinaryRelevance):
        def fit(self, X, Y):
            assert isinstance(self.criterion, Criterion)
            assert self.criterion(Y[0], Y[0]) == 0
            return super().fit(X, Y)

    assert len(cscbench.testing.check_method(Spy)) == 3


def test_a_parameters_curve_has_its_default_in_its_place():
    cells = run(algo=[NEAR, "abod"], param={"k": [45, 15, 1]})
    cli("plot", "parameter", "--out", "k.png")
    cli("plot", "parameter", "--out", "k.csv")
    own = pd.read_csv("k.csv").query("method == 'mine:NearCosts'").sort_values("value")
    assert own[["value", "is_default"]].to_numpy().tolist() == [[1, False], [15, True], [45, False]]
    means = cells[cells["algo"] == "mine:NearCosts"].groupby("variant")["test_cost"].mean()
    assert own["mean"].tolist() == pytest.approx(means[["k=1", "", "k=45"]].tolist())
    assert "--train-size" in refusal("plot", "learning")


def test_the_validation_curve_is_least_where_tuning_chose():
    cells = run(learner="cart", tune=True, repeats=1, baselines=False)
    points = cscbench.curve("validation")
    assert points["value"].tolist() == [100, 30, 10, 3, 1]
    assert f'": {points.loc[points["mean"].idxmin(), "value"]}}}' in cells["params"].iloc[0]
    cli("plot", "validation")


def test_a_learning_curve_keeps_the_test_rows_and_pairs_each_size_with_its_twin():
    whole = run(data="vehicle")
    cells = run(data="vehicle", train_size="0.1,0.5,1")
    assert cells["trial"].nunique() == 3
    assert cells.query("variant == ''")["test_cost"].tolist() == whole["test_cost"].tolist()
    compared = cscbench.compare(cells).query("algo == 'abod'")
    assert compared["variant"].tolist() == compared["baseline_variant"].tolist()
    points = cscbench.curve("learning").query("method == 'abod'")
    assert (sorted(points["value"]), points["mean"].nunique()) == ([0.1, 0.5, 1], 3)
    cli("plot", "learning")


@pytest.mark.parametrize("related", [None, "group", "time"])
def test_smaller_shares_are_nested_and_keep_classes_groups_or_the_latest(related):
    data = write_blobs("d.csv", day=np.arange(60) // 3)
    options = {"algo": "abod", "data": data, "cost": "random", related or "drop": "day"}
    trial = cells_of(plan(Experiment.from_options(options)))[-1].trial
    dataset, split = trial.problem.dataset, trial.split
    few, more = (with_share_of_rows(split, dataset, share).train for share in (0.2, 0.6))
    assert {*few} < {*more} < {*split.train}
    if related is None:
        assert np.bincount(dataset.y[few]).tolist() == [3, 3, 3]
    else:
        assert set(np.unique(few // 3, return_counts=True)[1]) == {3}
        assert related == "group" or few.tolist() == split.train[-len(few) :].tolist()


def test_asymmetry_scales_the_rarest_classs_mistakes():
    run(data="credit-g", cost="zero-one", asymmetry="1,5,50")
    matrices = cscbench.export(what="matrices").query(
        "cost == 'zero-one (asymmetry 5)' & split == 0"
    )
    assert matrices.query("truth != prediction").set_index("truth")["value"].to_dict() == {
        "good": 1,
        "bad": 5,
    }
    points = cscbench.curve("asymmetry", metric="savings")
    assert (sorted({*points["value"]}), {*points["cost"]}) == ([1, 5, 50], {"zero-one"})
    cli("plot", "asymmetry")


def test_imbalance_thins_the_rarest_class_into_data_sets_of_their_own():
    cells = run(data="credit-g", cost="german-credit", imbalance=[5, 20])
    assert set(cells["data_tag"]) == {""}
    assert sorted({*cells["n_train"] + cells["n_test"]}) == [735, 840]
    points = cscbench.curve("imbalance")
    assert (sorted({*points["value"]}), {*points["dataset"]}) == ([5, 20], {"credit-g"})
    cli("plot", "imbalance")
    with pytest.raises(cscbench.InputError, match=r"from 2\.33"):
        run(data="credit-g", imbalance=1)


def exported(algo="abod"):
    own = cli_csv("export", "--predictions").query(f"algo == '{algo}'")
    return own[["dataset", "split", "row", "prediction"]].sample(frac=1, random_state=0)


def with_row_costs():
    Path("c.yaml").write_text(
        "{kind: matrix, rows: truth, classes: [a, b], actions: [go, ask, stop], "
        "matrix: [[0, 1, 3], [size, 1, 0]]}"
    )
    return {"data": write_blobs("d.csv", ["a", "b"], size=np.arange(40) + 2), "cost": "c.yaml"}


def with_cost_columns():
    costs = {"p": np.arange(60) % 3, "q": np.arange(60) % 2}
    data = write_blobs("d.csv", **costs)
    return {"data": data, "cost": None, "cost_columns": "p,q", "drop": "grade"}


@pytest.mark.parametrize(
    "options",
    [
        lambda: {},
        lambda: {"cost": "reject", "data": "esl"},
        with_row_costs,
        lambda: with_cost_columns() | {"algo": "ft"},
        lambda: {"algo": "br", "cost": "f1", "data": "yeast", "test_size": 0.1},
    ],
)
def test_a_methods_own_predictions_get_its_scores(options):
    options = options()
    run(**options)
    exported(algo := options.get("algo", "abod")).to_csv("p.csv", index=False, sep=";")
    assert "Added 3 cells" in cli("import", "p.csv", "--as", "theirs").stdout
    assert "Added 0 cells" in cli("import", "p.csv", "--as", "theirs").stdout
    cells = cscbench.export().select_dtypes("number").filter(regex="^(?!.*seconds)")
    cells = cells.drop(columns=["auc", "brier", "expected_cost"], errors="ignore")  # of no file
    ours, theirs = (cells[cscbench.export()["algo"] == name] for name in (algo, "theirs"))
    assert theirs.to_numpy() == pytest.approx(ours.to_numpy(), nan_ok=True)
    for layout in ("long", "paper"):
        assert "imported" in cli("compare", "--last", "--layout", layout).stdout


def test_imported_predictions_reach_every_output():
    run(data="glass,wine")
    assert cscbench.import_predictions(exported(), "theirs") == 6
    for command in ("report", "plot time", "plot ranks", "status", "cite", "compare --metric time"):
        cli(*command.split())
    assert "cscbench import YOUR_FILE --as theirs" in cli("status", "--commands").stdout


def first_as(**values):
    return lambda frame: pd.concat([frame[:1].assign(**values), frame[1:]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame[1:], "lacks 1 of the 54 test rows"),
        (lambda frame: frame[frame["split"] > 0], "lacks 54 of the 54 test rows of split 0"),
        (lambda frame: pd.concat([frame, frame[:1]]), "line 164: row"),
        (lambda frame: frame.assign(split=(frame["split"] + 1) % 3), "is not a test row of"),
        (first_as(row=999), "line 2: row 999 is not in the data"),
        (first_as(split=7), "line 2: the store has no split 7"),
        (first_as(row="x"), "line 2: row is a whole number"),
        (first_as(prediction="headlamp"), "Did you mean 'headlamps'"),
        (first_as(dataset="glas"), "Did you mean 'glass'"),
        (lambda frame: frame.drop(columns="row"), "needs the column 'row'"),
    ],
)
def test_a_faulty_file_is_refused_whole(change, message):
    run()
    change(exported()).to_csv("p.csv", index=False)
    assert message in refusal("import", "p.csv", "--as", "theirs")
    assert "theirs" not in set(cscbench.export()["algo"])


def test_an_import_overwrites_nothing_and_guesses_no_cost():
    run()
    exported().to_csv("p.csv", index=False)
    exported("plain").to_csv("q.csv", index=False)
    cli("import", "p.csv", "--as", "theirs")
    assert "forget --algo theirs" in refusal("import", "q.csv", "--as", "theirs")
    assert "taken" in refusal("import", "p.csv", "--as", "csovo")
    run(cost="zero-one")
    assert "Choose one with --cost" in refusal("import", "p.csv", "--as", "others")


def test_a_new_method_meets_the_committed_scores_and_nothing_else_is_trained():
    cli(
        "reproduce",
        "lin2014",
        "--algo",
        NEAR,
        "--data",
        "zoo,glass",
        "--repeats",
        "5",
        "--jobs",
        "1",
    )
    cells = cscbench.export()
    assert set(cells.dropna(subset="fit_seconds")["algo"]) == {"mine:NearCosts"}
    committed = pd.read_csv(tutorials.DOCS.parent / "results" / "lin2014.csv")
    own = "algo == 'csovo' and dataset == 'zoo' and split < 5"
    assert cells.query(own)["test_cost"].tolist() == committed.query(own)["test_cost"].tolist()
    rows = cli_json("compare", "--ours", "mine:NearCosts", "--only", "mine:NearCosts,csovo")
    assert [row["n_paired"] for row in rows["comparisons"]] == [0, 5, 0, 5]
    for command in ("report", "plot ranks", "plot bars", "export --predictions", "sensitivity"):
        cli(*command.split())
