"""Boosting with categories, gaps and held-out rows. All data is synthetic."""

import numpy as np
import pytest
from sklearn.base import clone

from cscbench.errors import InputError, Unsuitable
from cscbench.learners import trees
from cscbench.learners.boosting import DEFAULTS, BoostingClassifier, BoostingRegressor

CATEGORIES = (1, 3)
FEW = {"max_iter": 5, "min_samples_leaf": 5, "max_leaf_nodes": 8, "learning_rate": 0.5}


def mixed_rows(count, seed, levels):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, 4))
    X[:, 1], X[:, 3] = rng.choice(levels, count), rng.integers(40, size=count)
    score = X[:, 0] + 2 * (X[:, 1] % 3 == 0) - 2 * (X[:, 3] % 2) + rng.normal(size=count) / 2
    X[:, :3][rng.random((count, 3)) < 0.1] = np.nan  # the last column has none
    return X, score + 2 * np.isnan(X[:, 1]) - np.isnan(X[:, 2])


X, SCORE = mixed_rows(900, 0, [0, 2, 3, 6, 7])
NEW, _ = mixed_rows(150, 1, [0, 1, 2, 3, 6, 7, 8, 77, 300, 2.5])
NEW[:9, 3] = np.nan
WEIGHTS = np.random.default_rng(2).uniform(0.2, 3, len(X))
TASKS = {
    "two classes": (BoostingClassifier, SCORE > 0),
    "three classes": (BoostingClassifier, np.digitize(SCORE, [-1, 1])),
    "numbers": (BoostingRegressor, SCORE),
}


def scores(model, rows):
    return getattr(model, "decision_function", model.predict)(rows)


def rounds(model):
    return len(model.trees_.roots) - 1


@pytest.mark.parametrize("steps_taken", [-(10**9), 10**9], ids=["interpreted", "compiled"])
@pytest.mark.parametrize("task", TASKS)
def test_categories_gaps_and_unseen_levels_go_as_in_scikit_learn(task, steps_taken, monkeypatch):
    monkeypatch.setattr(trees, "_steps_taken", steps_taken)
    kind, y = TASKS[task]
    ours = kind(**FEW, layout=(CATEGORIES, None), encoding="one-hot").fit(X, y)
    theirs = ours.unfitted().set_params(categorical_features=list(CATEGORIES)).fit(X, y)
    assert len(ours.trees_.left_levels) > 4
    np.testing.assert_allclose(scores(ours, NEW), scores(theirs, NEW), atol=1e-12)


def test_numbers_that_are_cut_into_bins_beforehand_go_as_in_scikit_learn():
    """Equal weights ask for the cut, and leave scikit-learn's own bins as they are without any."""
    ours = BoostingRegressor(**FEW, max_bins=50, layout=(CATEGORIES, None))
    theirs = ours.unfitted().set_params(categorical_features=list(CATEGORIES)).fit(X, SCORE)
    rows = np.vstack([X, NEW])
    found = ours.fit(X, SCORE, np.ones(len(X))).predict(rows)
    np.testing.assert_allclose(found, theirs.predict(rows), atol=1e-12)


def test_levels_beyond_the_histogram_count_as_gaps():
    ours = BoostingRegressor(**FEW, max_bins=8, layout=((3,), None)).fit(X, SCORE)
    counts = np.bincount(X[:, 3].astype(int))
    is_rare = ~np.isin(X[:, 3], np.argsort(-counts, kind="stable")[:8])
    pooled = np.where(is_rare[:, None] & (np.arange(4) == 3), np.nan, X)
    theirs = ours.unfitted().set_params(categorical_features=[3]).fit(pooled, SCORE)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(pooled), atol=1e-12)


def test_levels_of_very_few_rows_are_told_apart():
    levels = np.arange(27.0)[:, None] % 3
    model = BoostingClassifier(**FEW, layout=((0,), None)).fit(levels, levels[:, 0] == 1)
    assert model.predict([[0], [1], [2]]).tolist() == [False, True, False]


def test_a_column_with_no_value_is_ignored():
    empty = np.where([False, True, True, False], np.nan, X)
    ours = BoostingRegressor(**FEW, layout=(CATEGORIES, None)).fit(empty, SCORE, WEIGHTS)
    assert ours.predict(empty).std() > 1
    np.testing.assert_array_equal(ours.predict(X), ours.predict(empty))


def test_the_unit_of_the_weights_changes_nothing():
    learner = BoostingRegressor(**DEFAULTS | {"max_iter": 5}, random_state=0)
    one, other = (clone(learner).fit(X, SCORE, unit * WEIGHTS).predict(NEW) for unit in (1, 1 / 64))
    np.testing.assert_allclose(one, other)


def stopped(X, y, order, weights=None, **settings):
    """At this rate, there are 8 to 50 rounds, and 24 without held-out rows. No features are
    drawn, since each version of scikit-learn draws others."""
    own = {"learning_rate": 0.4, "n_iter_no_change": 4, "max_features": 1.0}
    settings = DEFAULTS | own | settings
    learner = BoostingClassifier(**settings, layout=((), X.shape[1]), random_state=0)
    return learner.fit(np.column_stack([X, order]), y, weights)


rng = np.random.default_rng(3)
POINTS, COINS, ORDER = rng.random((2500, 2)), rng.random(2500) < 0.5, np.arange(2500)
CHEQUERS = (POINTS * 5).astype(int).sum(axis=1) % 2
REVERSED = (POINTS[:, 0] > 0.5) == (ORDER < 2000)  # so each round harms the held-out rows


def test_a_pattern_that_does_not_last_gets_the_fewest_rounds_and_a_hard_one_the_most():
    assert rounds(stopped(POINTS, REVERSED, ORDER)) == 8
    assert rounds(stopped(POINTS, CHEQUERS, ORDER)) > 40


def test_rows_that_tie_in_the_order_cannot_vouch_for_each_other():
    groups = ORDER % 250
    assert rounds(stopped(POINTS[groups], COINS[groups], groups)) == 8
    assert rounds(stopped(POINTS[groups], COINS[groups], ORDER)) > 40  # as if they were unrelated


def test_the_order_is_no_feature():
    model = stopped(POINTS, ORDER >= 1250, ORDER, max_iter=3)
    assert 2 not in model.trees_.columns


def test_rows_that_cannot_judge_do_not_stop_it():
    assert rounds(stopped(POINTS, ORDER % 100 == 0, ORDER)) == 24  # a rare class
    assert rounds(stopped(POINTS, ORDER < 300, ORDER)) == 24  # one that is not held out
    assert rounds(stopped(POINTS, COINS, ORDER, 1 + 1e4 * (ORDER % 100 == 0))) == 24
    assert rounds(stopped(POINTS, COINS, 0 * ORDER)) == 24
    assert rounds(stopped(POINTS[:900], COINS[:900], ORDER[:900])) == 24


def test_a_given_number_of_rounds_is_obeyed():
    assert rounds(stopped(POINTS, COINS, ORDER, max_iter=12)) == 12
    assert rounds(stopped(POINTS, REVERSED, ORDER, max_iter=12, early_stopping=True)) == 8
    assert rounds(stopped(POINTS, COINS, ORDER, early_stopping=False)) == 24
    with pytest.warns(UserWarning, match="cannot hold out"):
        assert rounds(stopped(POINTS, COINS, 0 * ORDER, max_iter=9, early_stopping=True)) == 9


@pytest.mark.parametrize(
    "wrong", [{"encoding": "onehot"}, {"early_stopping": "no"}, {"learning_rate": 0}], ids=str
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises((InputError, Unsuitable), match=next(iter(wrong))):
        stopped(POINTS, COINS, ORDER, **wrong)


def test_a_table_of_levels_that_does_not_fit_the_trees_is_damage():
    fitted = BoostingRegressor(**FEW, layout=(CATEGORIES, None)).fit(X, SCORE).trees_
    fitted.check_arrays()
    fitted.left_levels = fitted.left_levels[1:]
    with pytest.raises(ValueError, match="do not fit"):
        fitted.check_arrays()
