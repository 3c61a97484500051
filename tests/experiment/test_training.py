"""Tuning, and that nothing about the test rows reaches it."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_predict

import cscbench
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.splits import inner_parts
from cscbench.experiment.training import train
from cscbench.methods.multiclass.entries import ENTRIES
from tests.support import write_blobs


def first_cell(**options):
    return cells_of(plan(Experiment.from_options({"repeats": 1, **options})))[0]


def with_other_test_rows(trial):
    data, rows = trial.problem.dataset, trial.split.test
    features, y = data.features.copy(), data.y.copy()
    features[rows] = np.where(np.arange(features.shape[1]) % 2, np.nan, 1e6)
    y[rows] = 1 - y[rows] if y.ndim > 1 else (y[rows] + 1) % len(data.classes)
    costs = None if data.costs is None else data.costs.copy()
    if costs is not None:
        costs[rows] = 1e9 * costs[rows, ::-1]
    other = replace(data, features=features, y=y, costs=costs)
    problem, objective = (
        replace(trial.problem, dataset=other),
        replace(trial.objective, dataset=other),
    )
    return replace(trial, problem=problem, objective=objective)


def assert_nothing_leaks(cell):
    clean = train(cell.trial, cell.contender)
    tampered = train(with_other_test_rows(cell.trial), cell.contender)
    assert (clean.params, clean.curve) == (tampered.params, tampered.curve)
    assert pickle.dumps(clean.encoder) == pickle.dumps(tampered.encoder)
    X = clean.encoder.transform(cell.trial.problem.dataset.features)
    assert np.array_equal(clean.model.predict(X), tampered.model.predict(X))
    assert pickle.dumps(clean.model) == pickle.dumps(tampered.model)


@pytest.mark.parametrize("algo", [entry.name for entry in ENTRIES])
def test_nothing_leaks_under_a_matrix(algo):
    few = {"metacost": {"n_models": 3}, "costing": {"n_samples": 3}}.get(algo, {})
    grid = {"alpha": [1, 0.2]} if algo.startswith("soft") else {}
    cost = "reject" if algo == "reject" else "random"
    assert_nothing_leaks(first_cell(algo=algo, cost=cost, data="iris", param=few, grid=grid))


@pytest.mark.parametrize("algo", ["constant", "csovo", "osr", "dse"])
def test_nothing_leaks_under_per_example_costs(algo, tmp_path):
    table = np.random.default_rng(0).random((60, 5))
    pd.DataFrame(table, columns=list("abxyz")).to_csv(tmp_path / "d.csv", index=False)
    assert_nothing_leaks(first_cell(algo=algo, data=tmp_path / "d.csv", cost_columns="x,y,z"))


@pytest.mark.parametrize("algo", ["br", "pcc", "plst"])
def test_nothing_leaks_with_labels(algo, tmp_path):
    labels = np.random.default_rng(0).integers(2, size=(2, 60))
    data = write_blobs(tmp_path / "d.csv", p=labels[0], q=labels[1])
    assert_nothing_leaks(first_cell(algo=algo, cost="f1", data=data, labels="p,q", drop="grade"))


@pytest.mark.parametrize("cost", ["random", "absolute", "reject", "m.yaml"])
def test_a_given_test_file_changes_nothing_about_training(workdir, cost):
    write_blobs("train.csv")
    (workdir / "m.yaml").write_text(
        "kind: matrix\nrows: truth\nclasses: [new, low, mid, top]\n"
        "matrix: [[0, 1, 1, 1], [1, 0, 3, 9], [1, 3, 0, 3], [1, 9, 3, 0]]"
    )
    other_classes = ("top", "top", "low") if cost == "random" else ("top", "new", "low")
    results = []
    for seed, names in ((1, ("low", "mid", "top")), (2, other_classes)):
        test = write_blobs(f"test{seed}.csv", names, seed)
        order = ("low", "mid", "top", "new") if cost == "absolute" else None
        cell = first_cell(algo="csovo", cost=cost, data="train.csv", test_data=test, classes=order)
        trained = train(cell.trial, cell.contender)
        X = trained.encoder.transform(cell.trial.problem.dataset.features[:60])
        actions = np.array(cell.trial.objective.actions)
        results.append((trained.curve, actions[trained.model.predict(X)].tolist()))
    assert results[0] == results[1]


def test_the_random_cost_refuses_a_class_that_only_the_test_file_has(workdir):
    data, test = write_blobs("train.csv"), write_blobs("test.csv", ("low", "new"))
    with pytest.raises(cscbench.InputError, match="no rows of 'new'"):
        first_cell(algo="csovo", cost="random", data=data, test_data=test)


@pytest.mark.parametrize("algo", ["csovo", "ovo"])
def test_the_curve_is_cross_validated_cost_or_for_blind_methods_error(algo):
    cell = first_cell(
        algo=algo, cost="random", data="wine", learner="libsvm", grid={"C": [0.01, 1]}
    )
    trial, trained = cell.trial, train(cell.trial, cell.contender)
    data, rows, matrix = trial.problem.dataset, trial.split.train, trial.objective.costs.matrix
    X, y = trained.encoder.transform(data.features[rows]), data.y[rows]
    folds = inner_parts(data, trial.split, trial.protocol)
    expected = []
    for C in (0.01, 1):
        model = cell.contender.make(cost_matrix=matrix, estimator__C=C)
        predictions = cross_val_predict(model, X, y, cv=folds)
        expected.append(np.mean(matrix[y, predictions] if algo == "csovo" else y != predictions))
    assert [point["loss"] for point in trained.curve] == pytest.approx(expected)
    assert trained.params == {"C": (0.01, 1)[np.argmin(expected)]}
    assert len(folds) == 5


def test_the_final_fit_is_the_one_a_user_would_get_from_the_chosen_parameters():
    cell = first_cell(algo="csovo", cost="random", data="glass")
    trial, outcome = cell.trial, evaluate(cell)
    data, split, encoder = trial.problem.dataset, trial.split, train(trial, cell.contender).encoder
    model = cscbench.CSOVO(
        cscbench.KernelSVC(**outcome.params), cost_matrix=trial.objective.costs.matrix
    )
    model.fit(encoder.transform(data.features[split.train]), data.y[split.train])
    X_test, y_test = encoder.transform(data.features[split.test]), data.y[split.test]
    assert np.array_equal(outcome.predictions["action"], model.predict(X_test))
    assert outcome.test_cost == pytest.approx(-model.score(X_test, y_test))


def test_without_a_refit_the_model_never_sees_the_validation_rows():
    options = {"algo": "plain", "learner": "neighbours", "cost": "zero-one", "data": "iris"}
    for refit, n_rows in ((True, 112), (False, 74)):
        cell = first_cell(**options, validation_size=0.25, refit=refit)
        assert len(train(cell.trial, cell.contender).model.model_.X_) == n_rows
