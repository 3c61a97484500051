"""What every method in the registry must do. A new entry meets these checks by itself."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import cscbench
from cscbench.costs.criteria import STANDARD, PricedHamming
from cscbench.costs.predictions import KINDS
from cscbench.errors import Unsuitable
from cscbench.learners.families import FAMILIES, family
from cscbench.methods.registry import ENTRIES
from cscbench.testing import check_method
from tests.methods.multilabel.synthetic import noisy_labels
from tests.methods.quick import LEARNERS, quick, quick_learner
from tests.support import blobs, paid

X, Y = noisy_labels(80, 4)
TWO_CLASSES_ONLY, NEIGHBOURS_ONLY = ["threshold"], ["belief-order"]

ONE_AND_TWO = "its labels are 1 and 2, and ours are 0 and 1"
FLAT = "its y is a flat list of classes, and ours has a column per label"
NOT_FOR_LABELS = {
    "check_estimators_dtypes": ONE_AND_TWO,
    "check_classifier_data_not_an_array": ONE_AND_TWO,
    "check_fit2d_1feature": ONE_AND_TWO,
    "check_classifiers_one_label": FLAT,
    "check_classifiers_classes": FLAT,
    "check_classifiers_regression_target": FLAT,
    "check_classifier_not_supporting_multiclass": FLAT,
    "check_classifiers_train": "it wants flat predictions, and ours have a column per label",
}
ONE_COLUMN = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
    "it wants two probabilities for its one label, and ours have a column per label",
)


def each(task=None, where=lambda entry: True, but=(), full=lambda entry: False, is_binary=False):
    """Run a check on the installed methods that it applies to. ``full`` ones are its long form."""
    cases, but = [], [*but] if is_binary else [*but, *TWO_CLASSES_ONLY]
    for entry in ENTRIES:
        if task in (None, entry.task) and where(entry) and entry.name not in but:
            marks = [pytest.mark.deep] if entry.extra == "deep" else []
            if full(entry) or entry.name.endswith("auto"):
                marks.append(pytest.mark.full)
            if not entry.unavailable:
                cases.append(pytest.param(entry, id=f"{entry.name}-{entry.task}", marks=marks))
    return pytest.mark.parametrize("entry", cases)


def learns(entry):
    return not entry.ignores_features


def has_learner(entry):
    return entry.learner is not None and not entry.replaces_loss


def uses_costs(entry):
    return not entry.cost_blind


def learns_costs(entry):
    return learns(entry) and uses_costs(entry)


def is_variant(entry):
    """It shares most of its code with a method that takes the slow checks by default."""
    package = entry.path.split(".")[2]
    is_first = entry.name in ("dnn", "facle", "ncc", "credal-br")
    return package in ("deep", "credal", "baselines") and not is_first


# Every task


@each(full=lambda entry: is_variant(entry) or entry.name in ("csrpe", "cslp-csovo"))
def test_scikit_learn_checks(entry):
    model, expected = quick(entry), {}
    if entry.task == "multilabel":
        expected = NOT_FOR_LABELS | (ONE_COLUMN if hasattr(model, "predict_proba") else {})
    results = check_estimator(model, expected_failed_checks=expected, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed == {}
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(expected)


@each(where=learns, but=["reject"], full=lambda entry: entry.extra)
def test_it_passes_the_checks_that_we_offer_to_others(entry):
    method = entry.load()
    small = {"n_models": 5, "n_bits": 30}
    if entry.task == "multiclass":
        small["n_samples"] = 5
    params = {name: n for name, n in small.items() if name in method().get_params()}
    if entry.name == "dse":  # a fully grown tree repeats each example's label, whatever the costs
        params["estimator"] = DecisionTreeClassifier(min_samples_leaf=10)
    if entry.name == "robust-dnn":  # at the default weight, costs shape margins and few predictions
        params["alpha"] = 1.0
    assert len(check_method(method, **params)) >= 3


@each(is_binary=True)
def test_the_entry_agrees_with_its_class(entry):
    assert getattr(cscbench, entry.class_name) is entry.load()
    assert entry.load()("learner").estimator == "learner"
    assert entry.twin in {None, *(other.name for other in ENTRIES if other.task == entry.task)}
    assert set(entry.grid) <= set(entry.load()().get_params())


def problem_for(entry):
    """A model with uneven costs, and its features and targets."""
    if entry.task == "multilabel":
        return quick(entry, criterion=PricedHamming(1, [1, 2, 3, 4]), random_state=7), X, Y
    n_classes = 2 if entry.name in TWO_CLASSES_ONLY else 3
    return quick(entry, **costs_for(entry, n_classes)), *blobs(n_classes, spread=0.5)


@each(is_binary=True)
def test_clones_and_pickles_predict_alike(entry):
    model, X, y = problem_for(entry)
    expected = clone(model).fit(X, y).predict(1.5 * X)
    assert np.array_equal(pickle.loads(pickle.dumps(model.fit(X, y))).predict(1.5 * X), expected)


@each(is_binary=True)
def test_bad_parameters_are_refused_by_name(entry):
    model, X, y = problem_for(entry)
    for name in set(model.get_params(deep=False)) - {
        "estimator",
        "random_state",
        "classes",
        "actions",
        "cost_matrix",
    }:
        with pytest.raises(ValueError, match=name):
            clone(model).set_params(**{name: -1}).fit(X, y)


@each(where=lambda entry: entry.learner and entry.cautious, but=NEIGHBOURS_ONLY)
def test_a_cautious_method_takes_a_learner_without_probabilities(entry):
    X, y = blobs(2, spread=0.3)
    y = y if entry.task == "multiclass" else np.eye(2, dtype=int)[y]
    model = quick(entry, family("ridge").make("classifier")).fit(X, y)
    assert np.array_equal(model.predict(X), y)
    answers = getattr(model, KINDS[entry.cautious].predictor)(X[:2])
    assert not np.array_equal(*answers)


# Multiclass methods


def costs_for(entry, n_classes, unit=1.0):
    """Uneven costs, except for the method that takes only 0/1 costs and a rejection."""
    mistakes = 1 - np.eye(n_classes)
    if entry.name == "reject":
        matrix = np.column_stack([mistakes, np.full(n_classes, 0.3)])
        return {"cost_matrix": unit * matrix, "actions": [-1]}
    uneven = np.random.default_rng(0).uniform(1, 3, mistakes.shape)
    return {"cost_matrix": unit * mistakes * uneven}


@each("multiclass", learns, is_binary=True)
def test_two_classes(entry):
    X, y = blobs(2, spread=0.3)
    is_right = quick(entry, **costs_for(entry, 2)).fit(X, y).predict(X) == y
    assert is_right.mean() > 0.9 if entry.cautious else is_right.all()


@each("multiclass")
def test_string_labels_in_any_order_change_nothing(entry):
    X, y = blobs()
    names = np.array(["zebra", "ant", "mole"])
    by_code = quick(entry, **costs_for(entry, 3)).fit(X, y).predict(X)
    by_name = quick(entry, classes=names, **costs_for(entry, 3)).fit(X, pd.Series(names[y]))
    assert by_name.predict(X).tolist() == [-1 if code < 0 else names[code] for code in by_code]


@each("multiclass", learns)
@pytest.mark.parametrize("absent", [0, 1, 3])
def test_a_class_absent_from_training_keeps_the_columns_aligned(entry, absent):
    X, y = blobs(4, spread=0.2)
    X, y = X[y != absent], y[y != absent]
    model = quick(entry, classes=[0, 1, 2, 3], **costs_for(entry, 4)).fit(X, y)
    assert model.classes_.tolist() == [0, 1, 2, 3]
    assert (model.predict(X) == y).mean() > 0.9
    if entry.cautious:
        assert model.predict_set(X)[np.arange(len(y)), y].mean() > 0.9


@each("multiclass")
def test_one_class_in_training_is_always_predicted(entry):
    X, _ = blobs()
    model = quick(entry, classes=[0, 1, 2], **costs_for(entry, 3)).fit(X, np.full(len(X), 1))
    assert set(model.predict(X)) == {1}


@each("multiclass")
@pytest.mark.parametrize(
    "unit",
    [
        2.0**-30,
        pytest.param(2.0**40, marks=pytest.mark.full),
        pytest.param(1e-3, marks=pytest.mark.full),
        7e5,
    ],
)
def test_the_unit_of_cost_changes_no_prediction(entry, unit):
    (X, y), (X_new, _) = blobs(4, spread=1.5), blobs(4, spread=2, seed=1)
    plain, scaled = (quick(entry, **costs_for(entry, 4, u)).fit(X, y) for u in (1, unit))
    assert np.array_equal(plain.predict(X_new), scaled.predict(X_new))


@each("multiclass", but=["reject"])
def test_a_constant_added_to_a_row_changes_no_prediction(entry):
    X, y = blobs(spread=1.5)
    matrix = np.array([[0.0, 1, 4], [2, 0, 1], [8, 3, 0]])
    plain, shifted = (
        quick(entry, cost_matrix=m).fit(X, y) for m in (matrix, matrix + np.c_[[5, -20, 0]])
    )
    assert np.array_equal(plain.predict(X), shifted.predict(X))


@each("multiclass")
def test_a_matrix_equals_its_rows_as_per_example_costs(entry):
    X, y = blobs(spread=1.5)
    params = costs_for(entry, 3)
    by_matrix = quick(entry, **params).fit(X, y)
    costs = params.pop("cost_matrix")[y]
    by_rows = quick(entry, **params).fit(X, y, costs=costs)
    assert np.array_equal(by_matrix.predict(X), by_rows.predict(X))
    assert by_matrix.score(X, y) == by_rows.score(X, y, costs=costs) <= 0


@each("multiclass", learns_costs, but=["reject", "robust-dnn"], is_binary=True)
def test_responds_to_the_costs_and_reads_rows_as_truth(entry):
    X, y = blobs(2, per_class=60, spread=2.5)
    X_new, y_new = blobs(2, per_class=300, spread=2.5, seed=1)
    misses_are_dear = np.array([[0, 1], [20, 0]])
    learner = None if entry.learner != "cart" else family("logistic").make("classifier")
    eager, shy = (
        quick(entry, learner, cost_matrix=m).fit(X, y) for m in (misses_are_dear, misses_are_dear.T)
    )
    right, wrong = eager.predict(X_new), shy.predict(X_new)
    assert right.mean() > wrong.mean()
    assert misses_are_dear[y_new, right].mean() < misses_are_dear[y_new, wrong].mean()
    if entry.cautious and entry.name not in ("credal-ordinal", "rank-interval"):
        assert eager.predict_set(X)[:, 1].mean() > shy.predict_set(X)[:, 1].mean()


@each("multiclass", learns_costs, but=["reject", "robust-dnn"])
def test_per_example_costs_are_used_or_declined(entry):
    X, _ = blobs(per_class=30)
    costs = np.column_stack([np.exp(X[:, 0]), np.exp(-X[:, 0]), np.full(len(X), 9.0)])
    if "per-example" not in entry.costs:
        with pytest.raises(Unsuitable, match="class-dependent"):
            quick(entry).fit(X, costs=costs)
        return
    predictions = quick(entry).fit(X, costs=costs).predict(X)
    assert paid(costs, predictions).mean() < 0.5 * costs.mean(axis=0).min()


# Costing knows only actions that are some example's cheapest, and class weights only classes.
# SECOC's thresholds are too coarse.
@each("multiclass", learns_costs, but=["costing", "class-weight", "secoc", "reject", "robust-dnn"])
def test_takes_an_extra_action_where_it_pays(entry):
    X = np.repeat([[0.0], [1.0], [2.0]], 40, axis=0)
    y = np.array(["a"] * 40 + ["a", "b"] * 20 + ["b"] * 40)
    model = quick(entry, cost_matrix=[[0, 20, 1], [20, 0, 1]], actions=["ask"])
    if "alpha" in model.get_params():
        model.set_params(alpha=0.05)
    assert model.fit(X, y).predict([[1]]).tolist() == ["ask"]


@each("multiclass", has_learner, full=is_variant)
@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.full] * (n in ("forest", "gbdt"))) for n in LEARNERS],
)
def test_works_with_every_learner_that_can_serve_it(entry, name):
    role = entry.load().learner_role
    no_regressor = FAMILIES[name].regressor is None and role != "classifier"
    if no_regressor or (role == "one-sided" and name not in ("svm", "libsvm", "nystroem")):
        with pytest.raises(Unsuitable, match=name):
            family(name).make(role)
        return
    X, y = blobs(per_class=30, spread=0.4)
    model = quick(entry, family(name).make(role), **costs_for(entry, 3)).fit(X, y)
    assert (model.predict(X) == y).mean() > 0.85


@each("multiclass", has_learner, but=["osr", "soft-osr"])
def test_works_with_a_learner_that_takes_no_weights(entry):
    regress = entry.load().learner_role == "regressor"
    X, y = blobs(per_class=30, spread=0.4)
    learner = KNeighborsRegressor() if regress else KNeighborsClassifier()
    assert (quick(entry, learner, **costs_for(entry, 3)).fit(X, y).predict(X) == y).mean() > 0.9


@each("multiclass")
def test_a_search_over_a_pipeline_scores_by_per_example_cost(entry):
    X, y = blobs(spread=1.5)
    params = costs_for(entry, 3)
    costs = params.pop("cost_matrix")[y] * np.linspace(1, 2, len(y))[:, None]
    pipeline = make_pipeline(StandardScaler(), quick(entry, **params))
    folds = list(StratifiedKFold(2).split(X, y))
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(pipeline, {}, cv=folds, error_score="raise").fit(X, y, costs=costs)
        fit, held = folds[0]
        predictions = clone(pipeline).fit(X[fit], y[fit], costs=costs[fit]).predict(X[held])
    expected = -paid(costs[held], predictions).mean()
    assert search.cv_results_["split0_test_score"][0] == pytest.approx(expected)


@each("multiclass", but=["csboost"])  # its learner takes none
def test_takes_sparse_rows(entry):
    model, X, y = problem_for(entry)
    expected, rows = clone(model).fit(X, y).predict(X), sparse.csr_array(X)
    assert (model.fit(rows, y).predict(rows) == expected).mean() > 0.95


# Multilabel methods


def predictions(model, X=X, Y=Y):
    return model.fit(X[:60], Y[:60]).predict(X[60:]).tolist()


@each("multilabel")
def test_the_defaults_predict_label_vectors(entry):
    predicted = entry.load()().fit(X[:20], Y[:20]).predict(X)
    assert predicted.shape == Y.shape
    assert predicted.dtype.kind == "i"
    assert set(predicted.ravel()) <= {0, 1}


@each("multilabel")
def test_a_row_is_predicted_alike_alone_and_in_a_batch(entry):
    wide_X, wide_Y = noisy_labels(20, 10)
    model = quick(entry, criterion="f1").fit(wide_X, wide_Y)
    alone = [model.predict(row[None])[0].tolist() for row in wide_X[:5] / 3]
    assert alone == model.predict(wide_X[:5] / 3).tolist()


@each("multilabel", has_learner)
def test_a_search_over_a_pipeline_tunes_the_learner(entry):
    name, values = next(iter(FAMILIES[entry.learner].grid.items()))
    model = quick(entry, criterion="f1")
    grid = {f"{type(model).__name__.lower()}__estimator__{name}": values[:2]}
    pipeline = make_pipeline(StandardScaler(), model)
    by_score = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, Y)
    by_name = GridSearchCV(pipeline, grid, cv=2, scoring="accuracy", error_score="raise").fit(X, Y)
    assert -1 < by_score.best_score_ < 0 < by_name.best_score_


@each("multilabel")
def test_score_is_minus_the_mean_cost(entry):
    model = quick(entry, criterion="rank").fit(X, Y)
    losses = STANDARD["rank"].losses(Y, model.predict(X))
    assert model.score(X, Y) == pytest.approx(-losses.mean())
    assert model.score(X, Y, sample_weight=np.eye(80)[3]) == pytest.approx(-losses[3])


@each("multilabel", learns)
def test_it_beats_the_best_constant(entry):
    X, Y = noisy_labels(600, 4)
    costs = [
        -model.fit(X[:300], Y[:300]).score(X[300:], Y[300:])
        for model in (quick(entry), cscbench.MultilabelConstant())
    ]
    assert costs[0] < 0.8 * costs[1]


@each("multilabel")
@pytest.mark.parametrize("criterion", ["hamming", "f1"])
def test_labels_that_never_vary_are_predicted_so(entry, criterion):
    labels = np.column_stack([np.zeros(80), Y[:, :2], np.ones(80)])
    predicted = quick(entry, criterion=criterion).fit(X, labels).predict(X)
    assert not predicted[:, 0].any()
    assert predicted[:, 3].all()


@each("multilabel")
@pytest.mark.parametrize("criterion", ["subset", "hamming", "f1", "accuracy"])
@pytest.mark.parametrize("vector", [[0, 0, 0], [1, 0, 1]])
def test_a_single_label_set_is_always_predicted(entry, criterion, vector):
    model = quick(entry, criterion=criterion).fit(X[:6], [vector] * 6)
    assert model.predict(X[6:9]).tolist() == [vector] * 3


@each("multilabel", learns)
@pytest.mark.parametrize("n_labels", [1, 3])
def test_empty_label_sets_are_learned(entry, n_labels):
    features = np.repeat([[-2.0], [2.0]], 15, axis=0)
    labels = np.tile(features > 0, n_labels)
    model = quick(entry, criterion="f1", **{"batch_size": 4} if entry.extra == "deep" else {})
    model.fit(features, labels)
    assert model.predict([[-2], [2]]).tolist() == [[0] * n_labels, [1] * n_labels]


@each("multilabel", but=NEIGHBOURS_ONLY)
def test_sparse_input_gives_the_same_predictions(entry):
    features = np.where(np.abs(X) > 0.5, X, 0)
    learner = FAMILIES["logistic"].make(entry.load().learner_role) if entry.learner else None
    model = quick(entry, estimator=learner, criterion="f1")
    expected = predictions(model, features)
    assert predictions(model, sparse.csr_array(features), sparse.csr_array(Y)) == expected


@each("multilabel", has_learner, but=NEIGHBOURS_ONLY, full=is_variant)
@pytest.mark.parametrize("family", LEARNERS)
def test_every_learner_family_serves_or_declines(entry, family):
    role = entry.load().learner_role
    if role == "regressor" and FAMILIES[family].regressor is None:
        with pytest.raises(Unsuitable, match="needs a regressor"):
            quick(entry, estimator=FAMILIES[family].make("classifier")).fit(X, Y)
        return
    labels = np.repeat([[1, 0], [0, 1], [1, 1]], 14, axis=0)
    features = 4 * labels + X[:42, :2] / 10
    model = quick(entry, estimator=quick_learner(family, role), criterion="f1")
    if model.__sklearn_tags__().input_tags.sparse:
        features = sparse.csr_array(features)
    assert model.fit(features, labels).score(features, labels) > -0.05


@each("multilabel", has_learner, but=NEIGHBOURS_ONLY)
def test_a_learner_without_weights_serves(entry):
    needs_regressor = entry.load().learner_role == "regressor"
    learner = KNeighborsRegressor(1) if needs_regressor else KNeighborsClassifier(1)
    assert quick(entry, estimator=learner).fit(X, Y[:, :2]).score(X, Y[:, :2]) > -0.1


@each("multilabel", uses_costs)
def test_dear_misses_bring_more_labels_and_a_lower_bill(entry):
    X, Y = noisy_labels(800, 4)
    dear_misses, dear_extras = PricedHamming(1, 10), PricedHamming(10, 1)
    learner = FAMILIES["logistic"].make(entry.load().learner_role) if entry.learner else None
    eager, shy = (
        quick(entry, estimator=learner, criterion=criterion).fit(X[:400], Y[:400]).predict(X[400:])
        for criterion in (dear_misses, dear_extras)
    )
    assert eager.sum() > shy.sum()
    assert dear_misses.losses(Y[400:], eager).mean() < dear_misses.losses(Y[400:], shy).mean()
    assert dear_extras.losses(Y[400:], shy).mean() < dear_extras.losses(Y[400:], eager).mean()


@each("multilabel", lambda entry: entry.cost_blind)
def test_a_cost_blind_method_ignores_its_criterion(entry):
    dear_misses = quick(entry, criterion=PricedHamming(1, 10))
    assert predictions(dear_misses) == predictions(quick(entry))


@each("multilabel", uses_costs)
@pytest.mark.parametrize("unit", [2.0**-30, 1000.0])
def test_the_unit_of_a_criterion_changes_no_prediction(entry, unit):
    for given, scaled in [
        ("f1", {"f1": unit}),
        ({"f1": 1, "hamming": 5}, {"f1": unit, "hamming": 5 * unit}),
        (PricedHamming(1, 3), PricedHamming(unit, 3 * unit)),
    ]:
        expected = predictions(quick(entry, criterion=given))
        assert predictions(quick(entry, criterion=scaled)) == expected


def shifted_jaccard(y_true, y_pred):
    union = (y_true | y_pred).sum()
    return 3 * y_true[0] - ((y_true & y_pred).sum() / union if union else 1)


@each("multilabel", uses_costs)
def test_a_function_acts_like_the_criterion_that_it_restates(entry):
    """It also adds a term that depends on the truth alone, which no prediction can change."""
    expected = predictions(quick(entry, criterion="accuracy"))
    assert predictions(quick(entry, criterion=shifted_jaccard)) == expected
