"""The pool's parts, against refits, peers and known answers. All data is synthetic."""

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.special import expit, softmax
from sklearn import kernel_ridge as peer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import Ridge

from cscbench.learners.linear import Logistic
from cscbench.methods.auto import kernel_ridge, views
from cscbench.methods.auto.blend import Blend
from cscbench.methods.auto.boosting import Boosting
from cscbench.methods.auto.budget import Shape, default_budget
from cscbench.methods.auto.class_shapes import DEGREES_OF_FREEDOM, Discriminant, Nearest
from cscbench.methods.auto.folds import Folds
from cscbench.methods.auto.forest import Forest
from cscbench.methods.auto.kernel_ridge import KernelRidge
from cscbench.methods.auto.landmarks import Landmarks
from cscbench.methods.auto.linear import C_VALUES, Keywords, Linear
from cscbench.methods.auto.pairs import RIDGE, Pairs, weighted_sample
from cscbench.methods.auto.recipe import Recipe
from tests.support import blobs

AS_GIVEN = views.Weighted(np.ones(2))


def marked_blobs(**options):
    X, y = blobs(**options)
    return X, np.eye(y.max() + 1)[y]


def left_out(model, X, targets):
    return np.vstack(
        [
            model.fit(np.delete(X, row, 0), np.delete(targets, row, 0)).predict(X[[row]])
            for row in range(len(X))
        ]
    )


@pytest.mark.parametrize(("metric", "kernel"), [("sqeuclidean", "rbf"), ("cityblock", "laplacian")])
def test_kernel_ridge_gives_what_scikit_learn_gives_without_each_row(metric, kernel):
    X, marks = marked_blobs(per_class=8)
    ours, mean = KernelRidge(AS_GIVEN, metric, 0), marks.mean(axis=0)
    estimates = ours.fit_predict(X, marks)
    theirs = peer.KernelRidge(alpha=ours.ridge, kernel=kernel, gamma=ours.decay)
    assert estimates == pytest.approx(left_out(theirs, X, marks - mean) + mean)
    assert ours.predict(X / 2) == pytest.approx(theirs.fit(X, marks - mean).predict(X / 2) + mean)


@pytest.mark.parametrize("seen", [40, 150])
def test_regions_bound_the_kernel_and_stay_close_to_one_model(monkeypatch, seen):
    X = np.random.default_rng(0).uniform(-3, 3, (300, 2))
    targets = np.sin(X)
    for name, size in {
        "MAX_EXACT_ROWS": 100,
        "REGION_ROWS": 75,
        "ROWS_SEEN_BY_REGION": seen,
    }.items():
        monkeypatch.setattr(kernel_ridge, name, size)
    model = KernelRidge(AS_GIVEN, "sqeuclidean", 0)
    assert np.abs(model.fit_predict(X, targets) - targets).mean() < 0.03
    assert np.abs(model.predict(X / 2) - np.sin(X / 2)).mean() < 0.03
    assert [len(rows) for rows in model.rows] == [seen] * 4


def test_ridge_is_the_mean_of_scikit_learns_fits_on_the_folds():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    targets = X @ [[1.0], [2], [0]] + rng.normal(size=(200, 1))
    estimates = (ours := Linear(0, False)).fit_predict(X, targets)
    fits = []
    for fit, held in Folds().parts(np.zeros(200, int), 3, np.random.default_rng(0)):
        scaled = (X - X[fit].mean(axis=0)) / X[fit].std(axis=0)
        fits.append(Ridge(1 / ours.models[0].C).fit(scaled[fit], targets[fit, 0]).predict(scaled))
        assert estimates[held, 0] == pytest.approx(fits[-1][held])
    assert ours.predict(X)[:, 0] == pytest.approx(np.mean(fits, axis=0))


@pytest.mark.parametrize(("noise", "C"), [(0, C_VALUES[-1]), (100, C_VALUES[0])])
def test_logistic_regression_is_as_free_as_the_data_allows(noise, C):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 4))
    y = 1 * (X.sum(axis=1) + noise * rng.normal(size=1000) > 0)
    (model := Linear(0, True)).fit_predict(X, np.eye(2)[y])
    assert {one.C for one in model.models} == {C}


def test_in_time_order_logistic_regression_meets_a_late_class_only_in_its_last_fit():
    X, y = blobs(spread=0.3)
    times = np.where(y == 2, len(y), np.arange(len(y)))
    estimates = (model := Linear(0, True)).fit_predict(X, np.eye(3)[y], Folds.of(None, times))
    assert not (estimates[y == 2].argmax(axis=1) == 2).any()
    assert np.array_equal(model.predict(X).argmax(axis=1), y)


def test_a_linear_fit_takes_a_sample_of_many_rows(monkeypatch):
    sizes, fit = [], Logistic.fit
    monkeypatch.setattr("cscbench.methods.auto.linear.MAX_LINEAR_ROWS", 50)
    monkeypatch.setattr(Logistic, "fit", lambda one, X, y: sizes.append(len(X)) or fit(one, X, y))
    X, marks = marked_blobs(per_class=100, spread=0.3)
    assert np.array_equal(
        Linear(0, True).fit_predict(X, marks).argmax(axis=1), marks.argmax(axis=1)
    )
    assert set(sizes) == {50}


def test_pairs_vote_as_weighted_kernel_ridge_does_without_each_row():
    rng = np.random.default_rng(0)
    X, costs = rng.normal(size=(30, 2)), rng.exponential(size=(30, 2))
    votes = (ours := Pairs(AS_GIVEN, 0)).fit_predict(X, costs)
    gaps = costs[:, ours.actions[0]] - costs[:, ours.actions[1]]
    weights = np.abs(gaps) * np.abs(gaps).sum() / (gaps @ gaps)
    kernel = 1 + np.exp(-ours.decay * np.abs(X[:, None] - X).sum(axis=2))

    def refit(rows):
        model = peer.KernelRidge(alpha=RIDGE, kernel="precomputed")
        model.fit(kernel[np.ix_(rows, rows)], np.sign(gaps[rows]), weights[rows])
        return model.predict(kernel[:, rows])

    everyone = np.arange(30)
    assert votes[:, 0] == pytest.approx([refit(np.delete(everyone, n))[n] for n in everyone])
    assert ours.predict(X)[:, 0] == pytest.approx(refit(everyone))


def test_pairs_favour_the_action_that_is_cheaper_on_average_and_not_most_often():
    X, is_bad = np.zeros((200, 2)), np.arange(200) % 10 == 0
    costs = np.c_[100 * is_bad, np.ones(200), np.full(200, 500)]
    (pairs := Pairs(AS_GIVEN, 0)).fit_predict(X, costs)
    assert pairs.extra_costs(pairs.predict(X[:1]), np.zeros((1, 3))).argmin() == 1


def test_a_weighted_sample_keeps_each_rows_weight_on_average():
    sizes, rng, totals = np.array([0.0, 1, 1, 2, 4, 20]), np.random.default_rng(0), np.zeros(6)
    for _ in range(4000):
        rows, weights = weighted_sample(sizes, 3, rng)
        totals[rows] += weights / 4000
    assert totals == pytest.approx(sizes * sizes.sum() / (sizes @ sizes), rel=0.1)


def test_nearest_skips_the_row_itself():
    X = np.array([[0.0, 0], [3, 4], [3, 0], [3, 1]])
    model = Nearest(AS_GIVEN, 0)
    distances = model.fit_predict(X, np.eye(2)[[0, 0, 1, 1]])
    assert distances == pytest.approx(np.array([[5, 3], [5, 3], [3, 1], [3, 1]]))


@pytest.mark.parametrize("quadratic", [False, True])
def test_the_discriminants_are_scipys_t_densities(quadratic):
    X, marks = marked_blobs()
    model = Discriminant(0, quadratic=quadratic)
    model.fit_predict(X, marks)
    shapes = np.broadcast_to(np.linalg.inv(model.whiteners @ model.whiteners.mT), (3, 2, 2))
    densities = [
        stats.multivariate_t(X[marks[:, k] == 1].mean(axis=0), shape, DEGREES_OF_FREEDOM).logpdf(X)
        for k, shape in enumerate(shapes)
    ]
    assert softmax(model.predict(X), axis=1) == pytest.approx(softmax(densities, axis=0).T)


def test_keywords_find_the_one_telling_column():
    X = 1.0 * (np.random.default_rng(0).random((200, 100)) < 0.1)
    model = Keywords(0)
    assert ((model.fit_predict(X, X[:, [7]]) > 0.5) == X[:, [7]]).all()
    assert np.abs(model.slopes).argmax() == 7


@pytest.mark.parametrize("density", [1.0, 0.05])
def test_no_member_sees_the_label_that_it_estimates(density):
    """The labels are noise, which every member but the discriminants could overfit."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 60)) * (rng.random((300, 60)) < density)
    y = np.arange(300) % 2
    members, estimates = Recipe(40, 0).fit("classes", X, np.eye(2)[y])
    for member, estimate in zip(members, estimates, strict=True):
        assert (member.evidence(estimate).argmax(axis=1) == y).mean() < 0.6
    assert (members[0].predict(X).argmax(axis=1) == y).mean() > 0.9


def every_member():
    view = views.Weighted(np.ones(6))
    return [
        *(Forest(8, 0, exclusive) for exclusive in (True, False)),
        *(Boosting(0, exclusive, 16) for exclusive in (True, False)),
        *(KernelRidge(view, "sqeuclidean", 0), Landmarks(view, 128, 0), Nearest(view, 0)),
        *(Discriminant(0, quadratic=True), Keywords(0), Linear(0, False)),
    ]


def name_of(member):
    return type(member).__name__


@pytest.mark.parametrize("member", every_member()[:7], ids=name_of)
def test_no_row_vouches_for_its_own_group(member):
    """Each group is six near copies, with a label that is noise."""
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(80), 6)
    X, y = rng.normal(size=(80, 6))[groups] + rng.normal(0, 0.01, (480, 6)), groups % 2

    def accuracy(folds):
        estimates = member.fit_predict(X, np.eye(2)[y], folds)
        return (member.evidence(estimates).argmax(axis=1) == y).mean()

    assert accuracy(Folds()) > 0.85
    assert accuracy(Folds.of(groups, None)) < 0.65


@pytest.mark.parametrize("member", every_member(), ids=name_of)
def test_in_time_order_estimates_rest_on_the_past_and_the_model_on_all(member):
    """The rule turns round in the last fifth, and only there does a third class occur."""
    X = np.random.default_rng(0).normal(size=(500, 6))
    times = np.random.default_rng(1).permutation(500)
    is_late = times >= 400
    y = np.where(is_late & (X[:, 1] > 0), 2, (X[:, 0] > 0) ^ is_late)
    X[:, 2] = 4 * (y == 2)
    estimates = member.fit_predict(X, np.eye(3)[y], Folds.of(None, times))
    is_right = member.evidence(estimates).argmax(axis=1) == y
    assert is_right[(times >= 200) & ~is_late].mean() > 0.7
    assert not is_right[y == 2].any()
    assert (member.evidence(member.predict(X[y == 2])).argmax(axis=1) == 2).mean() > 0.9


@pytest.mark.parametrize("n_classes", [2, 4])
def test_boosting_answers_as_scikit_learns_models_do(monkeypatch, n_classes):
    models, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(
        HistGradientBoostingClassifier,
        "fit",
        lambda *given, **held: models.append(fit(*given, **held)),
    )
    X, marks = marked_blobs(n_classes=n_classes, per_class=60, spread=2)
    X = X.astype(np.float32).astype(float)
    (ours := Boosting(0, True, 16)).fit_predict(X, marks)
    best = [[*m.staged_predict_proba(X)][m.validation_score_.argmax() - 1] for m in models]
    assert ours.predict(X) == pytest.approx(np.mean(best, axis=0))


def test_a_long_tail_does_not_hide_the_rest_of_a_column():
    x = np.append(np.linspace(0, 1, 400), 1e9)
    X, y = np.c_[x / 1e9, np.random.default_rng(0).normal(size=401)], 1 * (x > 0.5)
    estimates = Forest(48, 0, exclusive=True).fit_predict(X, np.eye(2)[y])
    assert (estimates.argmax(axis=1) == y).mean() > 0.8  # on values alone, it is chance


def test_a_forest_stays_within_its_memory(monkeypatch):
    monkeypatch.setattr("cscbench.methods.auto.forest.MAX_LEAVES", 100)
    forest = Forest(4, 0, exclusive=True)
    forest.fit_predict(*marked_blobs(per_class=100, spread=5))
    assert np.count_nonzero(forest.trees.counts) == 100


def test_landmarks_learn_a_smooth_function():
    X = np.random.default_rng(0).uniform(-3, 3, (1000, 2))
    model = Landmarks(AS_GIVEN, 128, 0)
    assert np.abs(model.fit_predict(X, np.sin(X) + 5) - np.sin(X) - 5).mean() < 0.05
    assert np.abs(model.predict(X / 2) - np.sin(X / 2) - 5).mean() < 0.05


@pytest.mark.parametrize(
    ("shape", "has", "lacks"),
    [
        (Shape(300, 10, 3), {"rbf", "discriminant", "linear"}, {"boosting", "landmarks"}),
        (Shape(400, 1000, 20), {"rbf"}, {"linear"}),
        (Shape(8000, 40, 2), {"rbf", "boosting"}, {"landmarks", "discriminant"}),
        (Shape(20_000, 16, 26), {"rbf"}, {"boosting"}),
        (Shape(10**6, 30, 5), {"boosting", "linear", "landmarks"}, {"laplacian", "few landmarks"}),
    ],
)
def test_the_members_follow_the_size(shape, has, lacks):
    plan = Recipe(160, 0, default_budget(shape)).plan("classes", shape)
    assert (has - plan.keys(), lacks & plan.keys()) == (set(), set())
    assert sum(Recipe(160, 0, 2).plan("classes", shape).values()) < 2


@pytest.mark.parametrize("exclusive", [True, False])
def test_the_blend_recovers_the_weights_that_made_the_labels(exclusive):
    rng = np.random.default_rng(0)
    evidence = rng.normal(size=(3, 8000, 3))
    logits = 1.5 * evidence[0] + 0.5 * evidence[1] - evidence[2] / 5 + [0.5, 0, -0.5]
    if exclusive:
        truth = rng.multinomial(1, softmax(logits, axis=1))
    else:
        truth = rng.random(logits.shape) < expit(logits)
    blend = Blend(evidence, 1.0 * truth, np.eye(3), exclusive=exclusive)
    assert blend.weights == pytest.approx([1.5, 0.5, 0], abs=0.08)
    assert blend.biases - blend.biases[1] == pytest.approx([0.5, 0, -0.5], abs=0.1)


def test_scaling_keeps_the_most_varied_of_too_many_columns(monkeypatch):
    monkeypatch.setattr(views, "MAX_COLUMNS", 2)
    X = np.column_stack([np.ones(8), np.arange(8) < 4, np.arange(8) < 1, np.arange(8) < 3])
    scaling = views.Scaling(sparse.csr_array(X))
    assert scaling.columns.tolist() == [1, 3]
    assert scaling.transform(X) == pytest.approx(views.Scaling(X).transform(X))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_scaling_undoes_any_unit(unit):
    X, _ = blobs()
    expected = views.Scaling(X).transform(X)
    assert views.Scaling(unit * X).transform(unit * X) == pytest.approx(expected)
