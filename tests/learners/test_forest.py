"""Shared forests against scikit-learn's own. All data here is synthetic, or bundled."""

from contextlib import nullcontext
from functools import wraps

import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from cscbench.experiment.training import train
from cscbench.learners.forest import ForestClassifier, ForestRegressor
from cscbench.learners.sharing import NeedsFolds, share_work
from cscbench.learners.single import fit_one
from cscbench.learners.subproblem import Subproblem
from tests.experiment.test_training import assert_nothing_leaks, first_cell
from tests.support import blobs, write_blobs

X, y = blobs(3, per_class=40, spread=1.5)


@pytest.fixture
def grown(monkeypatch):
    """The number of rows of each forest that is really fitted."""
    sizes = []
    for kind in (RandomForestClassifier, RandomForestRegressor):

        @wraps(kind.fit)
        def fit(self, X, *rest, fit=kind.fit):
            sizes.append(X.shape[0])
            return fit(self, X, *rest)

        monkeypatch.setattr(kind, "fit", fit)
    return sizes


@pytest.mark.parametrize("depth", [1, 3, 50])
def test_a_cut_tree_answers_from_the_node_at_that_depth(depth):
    deep = RandomForestClassifier(5, random_state=0).fit(X, y)
    answers = []
    for tree in deep.estimators_:
        paths = tree.decision_path(X)
        nodes = [path[: depth + 1][-1] for path in np.split(paths.indices, paths.indptr[1:-1])]
        answers.append(tree.tree_.value[nodes, 0])
    shallow = ForestClassifier(max_depth=depth).with_trees_of(deep)
    assert shallow.predict_proba(X) == pytest.approx(np.mean(answers, axis=0))


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_a_cut_forest_answers_alike_for_rows_that_it_never_saw_while_it_is_tuned(depth):
    problem, found = Subproblem(("a",), y[20:], rows=np.arange(20, 120)), []
    for leaves_out in (False, True):
        with share_work(ForestClassifier(), X) as work, work.warm_starts(), work.validating():
            with work.leaving_out() if leaves_out else nullcontext():
                for limit in (None, depth):
                    model = fit_one(
                        ForestClassifier(n_estimators=30, max_depth=limit), X, problem, 0
                    )
            found.append(model.predict_proba(X)[:20])
    assert np.array_equal(*found)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("targets", [y, X[:, 0] + y, X + y[:, None]], ids=["class", "one", "two"])
def test_rows_get_scikit_learns_out_of_bag_answers_and_others_the_whole_forests(targets, form):
    is_class, rows, features = targets is y, np.arange(20, 120), form(X)
    ours = (ForestClassifier if is_class else ForestRegressor)(n_estimators=40, random_state=1)
    peer = RandomForestClassifier if is_class else RandomForestRegressor
    peer = peer(40, random_state=1, oob_score=True).fit(features[rows], targets[rows])
    with share_work(ours, features) as work, work.warm_starts(), work.leaving_out():
        model = fit_one(ours, features, Subproblem(("a",), targets[rows], rows=rows), 0)
        with pytest.raises(NeedsFolds):  # a method may not train on them
            model.predict(features)
        with work.validating():
            found = (model.predict_proba if is_class else model.predict)(features)
    assert found[20:] == pytest.approx(
        peer.oob_decision_function_ if is_class else peer.oob_prediction_
    )
    assert found[:20] == pytest.approx((peer.predict_proba if is_class else peer.predict)(X[:20]))


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({"algo": "abod"}, 1),
        ({"algo": "regression"}, 3),
        ({"algo": "csovo"}, 3 * 6),  # its rows have weights, so it needs folds
        ({"algo": "abod", "group": "team"}, 6),
        ({"algo": "abod", "time": "team"}, 6),
        ({"algo": "abod", "validation_size": 0.2}, 4),
    ],
    ids=str,
)
def test_tuning_grows_each_forest_once(options, count, grown, tmp_path):
    data = write_blobs(tmp_path / "d.csv", team=np.arange(60) // 2)
    cell = first_cell(
        data=data, cost="random", learner="forest", param={"n_estimators": 30}, **options
    )
    assert len(train(cell.trial, cell.contender).curve) == 3
    assert len(grown) == count


def test_out_of_bag_tuning_is_not_fooled_by_a_forest_that_memorises(tmp_path):
    noise = np.random.default_rng(0).integers(2, size=60)
    data = write_blobs(tmp_path / "d.csv", noise=noise)
    cell = first_cell(algo="plain", learner="forest", data=data, target="noise", cost="zero-one")
    assert min(point["loss"] for point in train(cell.trial, cell.contender).curve) > 0.25


def test_the_final_forest_has_the_chosen_depth_and_nothing_leaks():
    cell = first_cell(
        algo="abod", learner="forest", data="glass", cost="random", grid={"max_depth": [1, 2, 40]}
    )
    assert_nothing_leaks(cell)
    trained = train(cell.trial, cell.contender)
    assert trained.model.model_.settings["max_depth"] == trained.params["max_depth"]
