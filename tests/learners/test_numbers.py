"""Learners predict from their own numbers what scikit-learn's would. All data is synthetic."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import SVC, SVR
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils import get_tags

from cscbench.errors import Unsuitable
from cscbench.learners import calibration, internals, trees
from cscbench.learners.boosting import BoostingClassifier, BoostingRegressor
from cscbench.learners.forest import (
    ForestClassifier,
    ForestRegressor,
    TreeClassifier,
    TreeRegressor,
)
from cscbench.learners.libsvm import LibSVC, LibSVR
from cscbench.learners.linear import LeastSquares, Logistic, RidgeClassifier, RidgeRegressor
from cscbench.learners.naive_bayes import NaiveBayes
from cscbench.learners.trees import Trees, tree_of

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(2, 90, 4)) * (rng.random((2, 90, 4)) < 0.7)
NUMBERS = np.exp(X[:, :2] + rng.normal(size=(90, 2)) / 2)
WEIGHTS = rng.uniform(0.5, 2, 90)
CLASSES = {
    "two": np.where(NUMBERS[:, 0] > 1, "b", "a"),
    "four": 3 + (NUMBERS > 1) @ [1, 4],
}
FEW = {"max_iter": 4, "min_samples_leaf": 3}
CLASSIFIERS = [TreeClassifier(random_state=0), ForestClassifier(n_estimators=7, random_state=0)]
CLASSIFIERS += [BoostingClassifier(**FEW), RidgeClassifier(alpha=3), NaiveBayes()]
REGRESSORS = [TreeRegressor(random_state=0), ForestRegressor(n_estimators=7, random_state=0)]
REGRESSORS += [BoostingRegressor(**FEW), BoostingRegressor(loss="poisson", **FEW), RidgeRegressor()]


def assert_alike(ours, theirs, rows=NEW, tolerance=1e-12):
    for name in ("predict", "predict_proba", "decision_function"):
        assert hasattr(ours, name) == hasattr(theirs, name)
        if hasattr(ours, name):
            found, expected = getattr(ours, name)(rows), getattr(theirs, name)(rows)
            assert found.shape == expected.shape
            if expected.dtype.kind == "f":
                np.testing.assert_allclose(found, expected, tolerance, tolerance)
            else:
                assert found.tolist() == expected.tolist()


def assert_as_the_original(learner, y):
    forms, accepts = [np.array], get_tags(learner).input_tags
    if accepts.sparse:
        forms.append(sparse.csr_array)
    if accepts.allow_nan:
        forms.append(lambda rows: np.where(rows == 0, np.nan, rows))
    for form in forms:
        ours, theirs = (m.fit(form(X), y, WEIGHTS) for m in (clone(learner), learner.unfitted()))
        for other in forms:
            assert_alike(ours, theirs, other(NEW))
    with pytest.raises(ValueError, match="3 features"):
        ours.predict(NEW[:, :3])


@pytest.mark.parametrize("classes", CLASSES)
@pytest.mark.parametrize("learner", CLASSIFIERS, ids=repr)
def test_a_classifier(learner, classes):
    assert_as_the_original(learner, CLASSES[classes])


@pytest.mark.parametrize("learner", REGRESSORS, ids=repr)
def test_a_regressor(learner):
    assert_as_the_original(learner, NUMBERS[:, 0])
    if get_tags(learner).target_tags.multi_output:
        assert_as_the_original(learner, NUMBERS)


def test_a_learner_has_its_originals_parameters():
    learner = clone(TreeClassifier(max_depth=2)).set_params(criterion="entropy")
    assert learner.get_params() == learner.unfitted().get_params()
    assert learner.settings == {"max_depth": 2, "criterion": "entropy"}
    with pytest.raises(ValueError, match="Invalid parameter 'depth'"):
        learner.set_params(depth=2)
    with pytest.raises(Unsuitable, match="categorical_features"):
        BoostingClassifier(categorical_features=[0], **FEW).fit(1 * (X > 0), CLASSES["two"])


@pytest.mark.parametrize("y", CLASSES.values(), ids=CLASSES)
def test_the_classifiers_with_a_c(y):
    plain = Logistic(standardise=False, solver="lbfgs")
    assert_alike(plain.fit(X, y, WEIGHTS), LogisticRegression().fit(X, y, WEIGHTS))
    ours, theirs = LibSVC(kernel="rbf", tol=1e-9), SVC(gamma="auto", tol=1e-9)
    assert_alike(ours.fit(X, y, WEIGHTS), theirs.fit(X, y, WEIGHTS), tolerance=1e-5)
    assert len(ours.vectors_) == len(theirs.support_) < len(X)


@pytest.mark.parametrize("epsilon", [0.1, 1000])
def test_the_regressors_with_a_c(epsilon):
    assert_alike(LeastSquares(4, standardise=False).fit(X, NUMBERS), Ridge(0.25).fit(X, NUMBERS))
    settings = {"kernel": "linear", "epsilon": epsilon, "tol": 1e-9}
    ours, theirs = (kind(**settings).fit(X, NUMBERS[:, 0]) for kind in (LibSVR, SVR))
    assert_alike(ours, theirs, tolerance=1e-5)


@pytest.mark.parametrize("y", CLASSES.values(), ids=CLASSES)
def test_calibration(y, monkeypatch):
    theirs = []
    monkeypatch.setattr(
        calibration, "sigmoids", lambda m: internals.sigmoids(theirs.append(m) or m)
    )
    assert_alike(calibration.Calibrated(RidgeClassifier()).fit(X, y, WEIGHTS), *theirs)


def test_scikit_learn_still_has_the_private_attributes_that_we_read():
    boosting = HistGradientBoostingRegressor(max_iter=2).fit(X, NUMBERS[:, 0])
    calibrated = CalibratedClassifierCV(SVC(), ensemble=False).fit(X, CLASSES["four"])
    try:
        assert internals.boosted_start(boosting) == pytest.approx([NUMBERS[:, 0].mean()])
        [[nodes], _] = internals.boosted_nodes(boosting)
        fields = {"is_leaf", "left", "right", "feature_idx", "num_threshold", "value"}
        assert fields | {"missing_go_to_left", "is_categorical", "bitset_idx"} <= set(
            nodes.dtype.names
        )
        assert internals.boosted_level_sets(boosting)[0][0].shape == (0, 8)
        model, slopes, offsets = internals.sigmoids(calibrated)
        assert isinstance(model, SVC)
        assert slopes.shape == offsets.shape == (4,)
    except (AssertionError, AttributeError, TypeError, ValueError) as error:
        pytest.fail(f"scikit-learn has changed: update cscbench/learners/internals.py ({error!r})")


@pytest.mark.parametrize("steps_taken", [-(10**9), 10**9], ids=["interpreted", "compiled"])
def test_flat_trees_answer_exactly_as_scikit_learns_do(steps_taken, monkeypatch):
    monkeypatch.setattr(trees, "_steps_taken", steps_taken)
    gapped = np.where(X == 0, np.nan, X)
    grown = [ExtraTreeRegressor(random_state=seed).fit(gapped, NUMBERS) for seed in range(3)]
    at_thresholds = np.tile(np.nan_to_num(grown[0].tree_.threshold, posinf=0), (4, 1)).T
    rows = np.vstack([*[gapped] * 23, at_thresholds])
    found = Trees([tree_of(tree.tree_) for tree in grown], 2).predict(rows)
    assert np.array_equal(found, sum(tree.predict(rows) for tree in grown))
