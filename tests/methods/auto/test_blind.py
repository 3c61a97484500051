"""The cost-blind twins of ``auto``, against ``auto`` itself. All data but iris is synthetic."""

import numpy as np
import pytest

import cscbench
from cscbench import Auto, BlindAuto, MultilabelAuto, MultilabelBlindAuto
from tests.support import blobs

X, y = blobs(per_class=20, spread=2)


def test_it_is_autos_pool_with_a_quarter_of_the_trees_and_no_regard_to_costs():
    costs = [[0, 1, 1], [50, 0, 50], [1, 1, 0]]
    blind, auto = BlindAuto(cost_matrix=costs, n_trees=16).fit(X, y), Auto(n_trees=4).fit(X, y)
    assert np.array_equal(blind.predict_proba(X), auto.predict_proba(X))
    assert np.array_equal(blind.predict(X), auto.predict(X))
    assert (blind.predict(X) != auto.predict(X, cost_matrix=costs)).any()


def test_for_labels_it_cuts_autos_estimates_at_a_half():
    Y = np.column_stack([y == 0, y > 0, X[:, 0] > X[:, 1], y < 9])
    blind = MultilabelBlindAuto(criterion="f1", n_trees=16).fit(X, Y)
    auto = MultilabelAuto(n_trees=4).fit(X, Y)
    assert np.array_equal(blind.predict(X), auto._scores(auto._logits(X)) > 0.5)
    assert blind.predict(X)[:, 3].all()


@pytest.mark.usefixtures("workdir")
def test_a_run_adds_only_it_and_the_constant():
    options = {"cost": "random", "data": "iris", "param": {"n_trees": 4}, "repeats": 1, "jobs": 1}
    assert set(cscbench.run(algo="auto", **options)["algo"]) == {"auto", "blind-auto", "constant"}
    assert cscbench.compare().set_index("algo").loc["auto", "baseline"] == "blind-auto"
