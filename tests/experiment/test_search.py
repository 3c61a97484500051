"""The default search in whole cells. Its sizes are made small here, and all data is synthetic."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_predict

import cscbench
from cscbench.experiment import evidence, lineup, race, tuning
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.splits import inner_parts
from cscbench.experiment.training import train
from cscbench.learners.families import FAMILIES
from cscbench.learners.svm import rows as svm_rows
from cscbench.methods import registry
from cscbench.store.reading import open_results
from tests.experiment.test_training import assert_nothing_leaks, first_cell
from tests.support import cli

SVM_GRID = list(FAMILIES["svm"].grid["C"])


@pytest.fixture
def small_is_large(monkeypatch):
    monkeypatch.setattr(tuning, "SMALL", 100)
    monkeypatch.setattr(evidence, "ENOUGH_ROWS", 50)
    monkeypatch.setattr(evidence, "ENOUGH_OF_A_CLASS", 10)
    monkeypatch.setattr(race, "FITTED", 100)
    monkeypatch.setattr(race, "VALIDATED", 200)
    for module in (race, lineup):
        monkeypatch.setattr(module, "RACE_FROM", 300)


@pytest.fixture
def too_many_rows(monkeypatch, small_is_large):
    for module in (svm_rows, lineup):
        monkeypatch.setattr(module, "MAX_ROWS", 50)
    monkeypatch.setattr(lineup, "RACE_FROM", 40)


def clouds(n_rows=600, n_columns=2, shares=(0.4, 0.3, 0.3), distance=1.5):
    rng = np.random.default_rng(0)
    y = rng.permutation(
        np.repeat(range(len(shares)), np.rint(np.multiply(shares, n_rows)).astype(int))
    )
    X = rng.normal(size=(len(y), n_columns))
    X[:, 0] += distance * y
    return pd.DataFrame(X).add_prefix("x").assign(kind=np.array(["a", "b", "c"])[y])


def cell_of(data=None, **options):
    data = clouds() if data is None else data
    return first_cell(**{"algo": "csovo", "cost": "random", "target": "kind"} | options, data=data)


def tried(cell, name="C"):
    return [point["params"][name] for point in evaluate(cell).curve]


def test_the_curve_is_the_cost_on_the_folds_that_it_names(small_is_large):
    cell = cell_of(learner="libsvm", param={"tol": 1e-4})
    trial, trained = cell.trial, train(cell.trial, cell.contender)
    data, rows, matrix = trial.problem.dataset, trial.split.train, trial.objective.costs.matrix
    X, y = trained.encoder.transform(data.features[rows]), data.y[rows]
    assert len(trained.curve) < len(SVM_GRID)
    for point in trained.curve:
        model = cell.contender.make(cost_matrix=matrix, estimator__C=point["params"]["C"])
        folds = inner_parts(data, trial.split, trial.protocol)
        paid = matrix[y, cross_val_predict(model, X, y, cv=folds)]
        seen = np.concatenate([validate for _, validate in folds[: point["folds"]]])
        assert point["loss"] == pytest.approx(paid[seen].mean())
    assert trained.params["C"] == min(trained.curve, key=lambda one: one["loss"])["params"]["C"]


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"search": "full"}, SVM_GRID),
        ({"grid": {"C": SVM_GRID}}, SVM_GRID),
        ({"grid": {"C": [1e-4, 1e-3]}}, [1e-4, 1e-3]),
    ],
)
def test_a_stated_grid_is_tried_whole_and_no_further(small_is_large, options, values):
    curve = evaluate(cell_of(**options)).curve
    assert [point["params"] for point in curve] == [{"C": value} for value in values]
    assert {point["folds"] for point in curve} == {5}


def test_regressors_are_judged_at_full_precision(small_is_large):
    quick, full = (
        evaluate(cell_of(algo="osr", learner="svm", search=s, validation_size=0.2))
        for s in ("quick", "full")
    )
    assert quick.curve[:3] == full.curve[:3]


def test_each_value_of_another_stated_grid_gets_its_own_walk(small_is_large):
    cell = cell_of(algo="soft-csovo", learner="svm", grid={"alpha": [1, 0.5]})
    assert set(tried(cell, "alpha")) == {1, 0.5}


def test_the_search_passes_the_end_of_the_grid():
    """What tells the classes apart is the small difference between two columns."""
    data = clouds(200, shares=(0.5, 0.5), distance=3)
    data = data.assign(x0=data["x1"] + 0.003 * data["x0"])
    options = {"algo": "regression", "learner": "ridge", "cost": "absolute"}
    data = data.assign(kind=(data["kind"] == "b").astype(int))
    quick, full = (evaluate(cell_of(data, **options, search=one)) for one in ("quick", "full"))
    assert quick.params["alpha"] < full.params["alpha"] == min(FAMILIES["ridge"].grid["alpha"])
    assert quick.test_cost < full.test_cost


def test_a_key_says_how_the_cell_was_searched_where_that_can_matter(small_is_large):
    def same_key(first, second, data=None):
        return cell_of(data, **first).key == cell_of(data, **second).key

    full, named, few_rows = {"search": "full"}, {"learner": "svm"}, clouds(100)
    assert not same_key({}, full, few_rows)
    assert not same_key({}, named)
    assert same_key({}, named, few_rows)
    assert same_key(full, full | named)
    assert same_key(full, {"grid": {"C": SVM_GRID}})
    for options in ({"tune": False}, {"param": {"C": 2}}, {"grid": {"C": [1, 2]}}):
        assert same_key(options, options | full | named)
    assert same_key({"learner": "forest"}, {"learner": "forest"} | full)


@pytest.mark.full
def test_searches_are_named_where_they_meet_and_are_never_pooled(small_is_large, tmp_path):
    store = tmp_path / "runs.sqlite"
    options = {"algo": "osr", "cost": "random", "repeats": 2, "jobs": 1, "store": store}
    options |= {"data": ["iris", "bird-flu-synthetic"], "baselines": False}
    cscbench.run(**options)
    assert cscbench.compare(store)["variant"].tolist() == ["", ""]
    cscbench.run(**options, learner="svm")
    cscbench.run(**options | {"data": "iris"}, search="full")
    table = cscbench.compare(store)
    assert set(table["n"]) == {2}
    assert table.groupby("dataset")["variant"].agg(sorted).to_dict() == {
        "iris": ["", "full search"],
        "bird-flu-synthetic": ["", "or nystroem"],
    }


def test_the_plot_shows_only_the_values_that_every_split_tried(small_is_large, tmp_path):
    store, options = tmp_path / "runs.sqlite", {"algo": "csovo", "learner": "svm", "repeats": 4}
    data = {"data": "bird-flu-synthetic", "cost": "random", "baselines": False}
    cscbench.run(**options, **data, store=store, jobs=1)
    with open_results(store) as (cells, outputs):
        curves = [{p["params"]["C"]: p["loss"] for p in outputs.curve(k)} for k in cells["key"]]
    assert len({len(curve) for curve in curves}) > 1
    expected = pd.DataFrame(curves).dropna(axis=1).mean()
    points = cscbench.curve("validation", store)
    assert dict(zip(points["value"], points["mean"], strict=True)) == pytest.approx(dict(expected))


@pytest.mark.parametrize("winner", ["svm", "nystroem"])
def test_the_race_is_won_by_validation_cost(small_is_large, monkeypatch, winner):
    """The loser has only values of C that are too small to learn anything."""
    if winner == "svm":
        lamed = replace(FAMILIES["nystroem"], grid={"C": (1e-12, 1e-11)})
        monkeypatch.setitem(FAMILIES, "nystroem", lamed)
    else:
        monkeypatch.setitem(FAMILIES, "svm", replace(FAMILIES["svm"], grid={"C": (1e-12, 1e-11)}))
    for name in ("svm", "nystroem"):
        ladder = replace(FAMILIES[name].ladder, before=(), after=())
        monkeypatch.setitem(FAMILIES, name, replace(FAMILIES[name], ladder=ladder))
    data = clouds(distance=3)
    default, named = (evaluate(cell_of(data, learner=one)) for one in (None, winner))
    assert default.params == {"learner": winner} | named.params
    assert np.array_equal(default.predictions["action"], named.predictions["action"])


def with_day(data):
    return data.assign(day=np.random.default_rng(1).integers(0, 60, len(data)))


FEATURES = {
    "groups": {"group": "day"},
    "times": {"time": "day", "test_size": 0.2},
    "holdout": {"validation_size": 0.2, "refit": False},
    "capacity": {"algo": "regression", "capacity": {"c": 0.1}},
    "cap on misses": {"algo": "regression", "max_miss": {"c": 0.3}},
    "twin": {"algo": "ovo"},
}


@pytest.mark.parametrize("options", FEATURES.values(), ids=FEATURES)
def test_the_race_and_the_walk_see_no_test_row(small_is_large, monkeypatch, options):
    samples, regrets = [], race._regret

    def noting(search, fit, validate):
        samples.append([search.trial.split.train[places] for places in (fit, validate)])
        return regrets(search, fit, validate)

    monkeypatch.setattr(race, "_regret", noting)
    monkeypatch.setattr(lineup, "RACE_FROM", 200)
    monkeypatch.setattr(race, "RACE_FROM", 200)
    monkeypatch.setitem(FAMILIES, "nystroem", with_few_landmarks())
    cell = cell_of(with_day(clouds()), **{"algo": "osr"} | options)
    assert_nothing_leaks(cell)
    data, (fit, validate) = cell.trial.problem.dataset, samples[0]
    assert not {*fit} & {*validate}
    if data.groups is not None:
        assert not {*data.groups[fit]} & {*data.groups[validate]}
    if data.times is not None:
        assert data.times[fit].max() < data.times[validate].min()


def with_few_landmarks():
    own = FAMILIES["nystroem"]
    few = {"n_landmarks": 16}
    return replace(
        own, classifier=lambda: own.classifier(**few), regressor=lambda: own.regressor(**few)
    )


@pytest.mark.parametrize(("n_rare", "cost", "fitted"), [(40, 50, 200), (16, 50, 0), (4, 1, 100)])
def test_a_race_waits_for_a_rare_class_only_if_it_is_costly(
    small_is_large, monkeypatch, tmp_path, n_rare, cost, fitted
):
    sizes = [0]
    monkeypatch.setattr(race, "_regret", lambda _, fit, __: sizes.append(len(fit)) or 1.0)
    monkeypatch.setitem(FAMILIES, "nystroem", with_few_landmarks())
    spec = {"kind": "matrix", "rows": "truth", "classes": ["a", "b", "c"]}
    spec["matrix"] = [[0, 1, 1], [1, 0, 1], [cost, cost, 0]]
    (path := tmp_path / "costs.yaml").write_text(json.dumps(spec), encoding="utf-8")
    data = clouds(shares=(0.5, 0.5 - n_rare / 600, n_rare / 600), distance=1)
    outcome = evaluate(cell_of(data, algo="osr", cost=path))
    assert sizes[-1] == fitted
    assert fitted or (outcome.params["learner"], outcome.curve[0]["folds"]) == ("svm", 5)


@pytest.mark.parametrize(
    "options",
    [{}, {"tune": False}, {"search": "full"}, {"param": {"C": 2}}, {"grid": {"C": [1, 2]}}],
)
def test_too_many_rows_skip_only_a_named_svm(too_many_rows, options):
    default, named, landmarks = (
        evaluate(cell_of(clouds(100), learner=one, **options)) for one in (None, "svm", "nystroem")
    )
    assert named.status == "skipped"
    assert default.params == {"learner": "nystroem"} | landmarks.params
    assert default.test_cost == landmarks.test_cost


@pytest.mark.full
@pytest.mark.parametrize(
    "entry", [one for one in registry.ENTRIES if one.learner == "svm"], ids=lambda one: one.name
)
def test_landmarks_can_stand_in_for_every_method(too_many_rows, entry):
    problem = {"data": "iris", "cost": "reject" if entry.name == "reject" else "random"}
    if entry.task == "multilabel":
        problem = {"data": "yeast", "cost": "hamming", "train_size": 0.05}
    outcome = evaluate(first_cell(algo=entry.name, tune=False, **problem))
    assert outcome.status == "ok", outcome.message


def test_tables_and_models_say_which_learner_was_used(too_many_rows, tmp_path):
    store, path = tmp_path / "runs.sqlite", tmp_path / "iris.model"
    options = {"algo": "csovo", "data": "iris", "cost": "random"}
    cscbench.run(**options, repeats=2, jobs=1, store=store)
    shown = " ".join(cli("compare", "--store", store).stdout.split())
    for algo in ("csovo", "ovo"):
        assert f" {algo} nystroem 2 " in shown
    assert " ovo and csovo: nystroem took the place of svm on 2 of 2 splits" in shown
    cscbench.fit(**options, out=path)
    card = cscbench.load_model(path).card
    assert (card.learner, list(card.params)) == ("nystroem", ["C"])
