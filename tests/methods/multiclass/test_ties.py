"""A tie for the cheapest choice teaches no preference. All data here is synthetic."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench import OVA, OVO, ClassWeight, Costing, Plain, SoftCSOVO
from cscbench.arrays import one_cheapest
from tests.support import Memoriser

TAKE_LABELS = {
    "plain": lambda: Plain(Memoriser()),
    "ovo": lambda: OVO(Memoriser()),
    "ova": lambda: OVA(Memoriser()),
    "costing": lambda: Costing(Memoriser(), n_samples=51),
    "class-weight": lambda: ClassWeight(Memoriser()),
    "soft": lambda: SoftCSOVO(Memoriser(), alpha=1),
}
# At 0 most rows tie in all choices, and at 1 in two. The few others show that the third is best.
X = np.array([[0]] * 10 + [[1]] * 10)
COSTS = np.array([[9, 9, 9]] * 9 + [[9, 9, 1]] + [[9, 1, 1]] * 9 + [[9, 9, 1]])


@pytest.mark.parametrize("method", TAKE_LABELS)
def test_the_rows_that_do_not_tie_decide_in_any_order(method):
    for order in permutations(range(3)):
        model = TAKE_LABELS[method]().fit(X, costs=COSTS[:, order])
        assert model.predict([[0], [1]]).tolist() == [order.index(2)] * 2


@pytest.mark.parametrize("method", TAKE_LABELS)
def test_nothing_but_ties_can_be_fitted(method):
    assert TAKE_LABELS[method]().fit(X, costs=np.ones((20, 3))).predict(X).shape == (20,)


def test_given_labels_are_learnt_whatever_the_costs():
    assert Plain(Memoriser()).fit(X, [0] * 19 + [1], costs=COSTS[:, :2]).predict([[1]]) == [0]


def test_the_draw_is_fair_and_ignores_order_and_unit():
    costs = np.random.default_rng(0).integers(2, size=(3000, 3)).astype(float)
    drawn = one_cheapest(costs)
    assert (costs[np.arange(3000), drawn] == costs.min(axis=1)).all()
    assert np.bincount(drawn) == pytest.approx([1000] * 3, abs=80)  # three standard deviations
    for order in map(np.array, permutations(range(3))):
        assert (order[one_cheapest(60 * costs[:, order])] == drawn).all()


@pytest.mark.parametrize("tune", [False, True])
def test_time_outs_handicap_no_twin_whatever_the_names_and_order(workdir, tune):
    size = np.random.default_rng(0).random(200)
    is_solved = np.arange(200) % 3 == 0
    first, second = (np.where(is_solved & wins, 1, 100) for wins in (size < 0.5, size > 0.5))
    rows = pd.DataFrame({"size": size + (size > 0.5), "first": first, "second": second})
    found = []
    for names, order in (("ab", "ab"), ("ba", "ab"), ("ab", "ba")):
        rows.set_axis(["size", *names], axis=1).to_csv("d.csv", index=False)
        options = {"data": "d.csv", "cost_columns": list(order), "store": f"{names}{order}.sqlite"}
        cells = cscbench.run(
            algo="plain,ovo,ova", learner="cart", tune=tune, repeats=1, jobs=1, **options
        )
        twins = cells[cells["algo"] != "constant"]
        assert twins["error"].tolist() == [0, 0, 0]
        found.append(twins["test_cost"].tolist())
    assert found[0] == found[1] == found[2]
