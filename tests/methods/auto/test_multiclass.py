"""``Auto`` against decisions that are known to be best. All data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn import config_context
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold, cross_validate

from cscbench import Auto, KernelSVC, MultilabelAuto, run
from cscbench.learners.linear import Logistic
from cscbench.methods.auto.recipe import Recipe
from tests.support import blobs, cli, cli_csv, paid

MATRIX = np.array([[0.0, 1, 4], [2, 0, 1], [8, 3, 0]])


def auto(**params):
    return Auto(n_trees=12, **params)


@pytest.fixture(scope="module")
def fitted():
    return auto(cost_matrix=MATRIX).fit(*blobs(per_class=100, spread=1.5))


def test_it_comes_close_to_the_bayes_decision(fitted):
    X, _ = blobs(per_class=500, spread=1.5, seed=1)
    centres, _ = blobs(per_class=1, spread=0)
    truth = softmax(-((X[:, None] - centres) ** 2).sum(axis=2) / (2 * 1.5**2), axis=1)
    expected = truth @ MATRIX
    assert np.abs(fitted.predict_proba(X) - truth).mean() < 0.06
    assert paid(expected, fitted.predict(X)).mean() < 1.08 * expected.min(axis=1).mean()
    assert paid(expected, truth.argmax(axis=1)).mean() > 1.15 * expected.min(axis=1).mean()


def test_new_costs_decide_as_a_refit_would(fitted):
    X, y = blobs(per_class=100, spread=1.5)
    new = {"cost_matrix": np.column_stack([MATRIX.T, [0.6] * 3]), "actions": [9]}
    refit = auto(**new).fit(X, y)
    assert np.array_equal(fitted.predict(X, **new), refit.predict(X))
    assert 9 in refit.predict(X)
    assert fitted.predict_costs(X) == pytest.approx(fitted.predict_proba(X) @ MATRIX)
    assert fitted.predict_costs(X, **new) == pytest.approx(refit.predict_costs(X))


def test_names_units_offsets_and_forms_of_the_same_costs_change_nothing(fitted):
    X, y = blobs(per_class=100, spread=1.5)
    expected, names = fitted.predict(X), np.array(["zebra", "ant", "mole"])
    restated = auto(cost_matrix=7e5 * MATRIX + np.c_[[5, -20, 0]], classes=names)
    assert np.array_equal(restated.fit(X, pd.Series(names[y])).predict(X), names[expected])
    assert restated.predict_proba(X) == pytest.approx(fitted.predict_proba(X)[:, names.argsort()])
    assert np.array_equal(auto().fit(X, y, costs=MATRIX[y]).predict(X), expected)
    rows = sparse.csr_array(X)
    assert (auto(cost_matrix=MATRIX).fit(rows, y).predict(rows) == expected).mean() > 0.98


def loans(n_rows, seed):
    """Lending an amount loses it to a bad customer; refusing a good one costs 1."""
    rng = np.random.default_rng(seed)
    risk, amount = rng.random(n_rows), rng.uniform(0.1, 10, n_rows)
    bad = rng.random(n_rows) < risk
    costs = np.column_stack([bad * amount, ~bad]) + 100
    expected = np.column_stack([risk * amount, 1 - risk]) + 100
    return np.column_stack([risk, amount]), 1 * bad, costs, expected


def test_per_example_costs_are_estimated_in_the_users_unit():
    (X, y, costs, _), (X_new, _, _, expected) = loans(500, 0), loans(1000, 1)
    model = auto().fit(X, y, costs=costs)
    by_class = np.array([costs[y == k].mean(axis=0) for k in (0, 1)])
    ours, blind = (
        (paid(expected, predictions) - expected.min(axis=1)).mean()
        for predictions in (model.predict(X_new), model.predict(X_new, cost_matrix=by_class))
    )
    assert ours < blind / 2
    assert np.abs(model.predict_costs(X_new) - expected).mean() < 0.2
    assert np.array_equal(model.predict_costs(X_new).argmin(axis=1), model.predict(X_new))
    assert set(model.set_params(cost_matrix=[[0, 1], [0, 1]]).predict(X_new)) == {0}


def test_it_is_close_to_a_linear_model_where_that_is_the_truth():
    rng = np.random.default_rng(0)
    X, slopes = rng.normal(size=(2500, 12)), rng.normal(size=(12, 3))
    expected = X @ slopes + 50
    costs = expected[:500] + rng.normal(0, 2, (500, 3))
    ours = auto().fit(X[:500], costs=costs).predict(X[500:])
    theirs = RidgeCV().fit(X[:500], costs).predict(X[500:]).argmin(axis=1)
    regrets = expected[500:] - expected[500:].min(axis=1, keepdims=True)
    behind = paid(regrets, ours).mean() - paid(regrets, theirs).mean()
    assert behind < 0.01 * regrets.mean(axis=0).min()  # of what the best constant loses

    y = 1 * (X @ slopes[:, 0] > 0)
    models = auto(), Logistic(C=1000)
    ours, theirs = ((m.fit(X[:500], y[:500]).predict(X[500:]) != y[500:]).mean() for m in models)
    assert ours < theirs + 0.01


def test_ranks_do_not_hide_a_rare_huge_loss():
    """Action 0 is the cheapest in 19 rows of 20, and the costliest on average."""
    rng = np.random.default_rng(0)
    X, is_bad = rng.normal(size=(600, 3)), np.arange(600) % 20 == 0
    costs = np.c_[200 * is_bad, 2 + rng.random(600), 4 + rng.random(600)]
    assert (auto().fit(X, costs=costs).predict(rng.normal(size=(300, 3))) == 1).mean() > 0.95


def test_ranks_steady_the_choice_among_solvers_that_time_out():
    def solvers(n_rows, seed):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(n_rows, 5))
        times = np.exp(X + rng.normal(0, 0.7, X.shape))
        return X, np.where(times > 3, 30, times)

    (X, costs), (X_new, new_costs) = solvers(200, 0), solvers(3000, 1)
    model = auto().fit(X, costs=costs)
    with_ranks = paid(new_costs, model.predict(X_new)).mean()
    assert "Linear" not in [type(one).__name__ for one in model.cost_pool_.regressors]
    model.cost_pool_.rank_weight = 0
    assert with_ranks < paid(new_costs, model.predict(X_new)).mean()


def test_on_new_groups_it_is_only_as_sure_as_it_should_be():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(60), 6)
    X, y = rng.normal(size=(60, 6))[groups] + rng.normal(0, 0.01, (360, 6)), groups % 2
    new = rng.normal(size=(200, 6))
    aware, unaware = (
        np.abs(auto().fit(X, y, groups=given).predict_proba(new) - 0.5).mean()
        for given in (groups.astype(str), None)
    )
    assert aware < 0.1 < 0.2 < unaware


@pytest.mark.usefixtures("workdir")
@pytest.mark.parametrize(("flag", "field"), [("group", "groups"), ("time", "periods")])
@pytest.mark.parametrize("task", [{"cost": "random"}, {"cost": "f1", "labels": "a,b"}])
def test_a_run_tells_it_which_rows_are_related(monkeypatch, flag, field, task):
    told, fit = [], Recipe.fit
    monkeypatch.setattr(
        Recipe, "fit", lambda one, *given: told.append(one.folds) or fit(one, *given)
    )
    X, y = blobs()
    frame = pd.DataFrame({"x": X[:, 0], "day": np.arange(len(y)) // 3, "a": y % 2, "b": y // 2})
    options = {"repeats": 1, "jobs": 1, "baselines": False, "param": {"n_trees": 4}, flag: "day"}
    assert run(algo="auto", data=frame, **options | task)["status"].tolist() == ["ok"]
    assert getattr(told[0], field) is not None


def test_a_search_routes_groups_and_costs_to_it():
    X, y = blobs()
    given = {"groups": np.arange(len(y)) // 6, "costs": MATRIX[y]}
    with config_context(enable_metadata_routing=True):
        found = cross_validate(Auto(n_trees=4), X, y, cv=GroupKFold(2), params=given)
    assert (found["test_score"] > -0.5).all()


def test_a_small_budget_thins_the_common_class_and_keeps_its_share():
    y = 1 * (np.arange(40_000) % 100 == 0)
    X = np.random.default_rng(0).normal(size=(len(y), 3))
    first, second = (Auto(time_budget=0.2).fit(X, y).predict_proba(X[1:2000]) for _ in range(2))
    assert np.array_equal(first, second)
    assert first[:, 1].mean() == pytest.approx(0.01, abs=0.002)
    assert MultilabelAuto(time_budget=0.2).fit(X, X > 0).score(X[:200], X[:200] > 0) > -0.05


def test_many_rows_get_boosting_and_come_close_to_the_bayes_decision(monkeypatch):
    for module in ("budget", "recipe"):
        monkeypatch.setattr(f"cscbench.methods.auto.{module}.MANY_ROWS", 1000)
    (X, y, costs, _), (X_new, _, _, expected) = loans(2000, 0), loans(1000, 1)
    model = auto(time_budget=6).fit(X, y, costs=costs)
    assert "Boosting" in [type(member).__name__ for member in model.model_.members]
    assert (paid(expected, model.predict(X_new)) - expected.min(axis=1)).mean() < 0.01


def test_ordinal_costs_bring_in_the_order():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1100, 8))
    y = np.digitize(X.sum(axis=1) + rng.normal(size=1100), np.linspace(-4, 4, 9))
    distances = np.abs(np.arange(10) - np.arange(10)[:, None])
    ordered = auto(cost_matrix=distances).fit(X[:100], y[:100]).predict(X[100:])
    unordered = auto().fit(X[:100], y[:100]).predict(X[100:], cost_matrix=distances)
    assert np.abs(ordered - y[100:]).mean() < np.abs(unordered - y[100:]).mean()


@pytest.mark.parametrize("absent", [[0], [3], [0, 2, 3]])
def test_absent_classes_keep_the_columns_aligned(absent):
    X, y = blobs(4, spread=0.2)
    X, y = X[~np.isin(y, absent)], y[~np.isin(y, absent)]
    model = auto(classes=[0, 1, 2, 3]).fit(X, y)
    assert np.array_equal(model.predict(X), y)
    assert not model.predict_proba(X)[:, absent].any()


def awkward():
    rng = np.random.default_rng(0)
    X, y = blobs(spread=0.3)
    return {
        "two rows": (X[:2], y[:2]),
        "a class of one": (np.vstack([X, [9, 9]]), np.append(y, 3)),
        "classes of one": (X[:12], np.arange(12)),
        "constant columns": (np.ones((20, 3)), y[:20]),
        "repeated rows and columns": (np.tile(X[:3], (10, 2)), y[:30]),
        "wide and sparse": (sparse.random_array((30, 20_000), density=0.002, rng=rng), y[:30]),
        "huge and tiny": (X * [1e200, 1e-200], y),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", awkward())
@pytest.mark.parametrize("per_example", [False, True])
@pytest.mark.parametrize("related", [None, "groups", "times"])
def test_awkward_data_gives_finite_answers_and_no_warning(name, per_example, related):
    X, y = awkward()[name]
    costs = 1.0 * np.abs(y[:, None] - np.arange(y.max() + 1))
    if per_example:
        costs *= np.linspace(1, 2, len(y))[:, None]
    model = Auto(n_trees=4).fit(X, y, costs=costs, **({related: y} if related else {}))
    assert model.predict_proba(1e6 * X).sum(axis=1) == pytest.approx(1)
    assert np.isfinite(model.predict_costs(X)).all()
    assert related or paid(costs, model.predict(X)).mean() <= costs.mean(axis=0).max()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Auto(n_trees=0), "n_trees"),
        (Auto(time_budget=0), "time_budget"),
        (Auto(KernelSVC()), "own learners"),
    ],
)
def test_bad_parameters_are_refused(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*blobs())


def test_the_command_line_runs_it(tmp_path):
    store = ["--store", tmp_path / "runs.sqlite"]
    options = "--cost random --data wine --repeats 1 --jobs 1 --param n_trees=12 --no-baselines"
    cli("run", "--algo", "auto", *options.split(), *store)
    [cell] = cli_csv("export", *store).itertuples()
    assert (cell.status, cell.learner) == ("ok", "none")
    assert cell.error < 0.1
