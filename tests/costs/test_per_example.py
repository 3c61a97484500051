"""Cost columns: ties, columns that leave no choice, and features that give the answer away."""

import numpy as np
import pandas as pd
import pytest

import cscbench
from tests.support import cli, refusal

pytestmark = pytest.mark.usefixtures("workdir")
RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 120))
RUN = "run --algo csovo --learner logistic --no-tune --repeats 2 --jobs 1 --data d.csv"


def write(**columns):
    pd.DataFrame(columns).to_csv("d.csv", index=False)


def test_a_tie_for_the_cheapest_is_no_error_in_either_order():
    likes_a = X + NOISE > 0
    is_tied = np.arange(120) % 3 == 0
    write(x=X, a=1 * (~likes_a & ~is_tied), b=1 * (likes_a & ~is_tied))
    scores = []
    for columns in ("a,b", "b,a"):
        cli(*RUN.split(), "--cost-columns", columns, "--store", columns)
        scores.append(cscbench.export(columns).query("algo == 'csovo'"))
        # Under these costs, a choice is an error exactly when it costs 1.
        assert scores[-1]["error"].tolist() == pytest.approx(scores[-1]["test_cost"].tolist())
    assert scores[0]["error"].tolist() == scores[1]["error"].tolist()


def test_a_column_that_is_always_the_cheapest_is_refused():
    write(x=X, FP=2 + X**2, FN=5 + NOISE**2, TP=1, TN=0)
    message = refusal(*RUN.split(), "--cost-columns", "FP,FN,TP,TN")
    assert "'TN' is the cheapest in every row" in message


@pytest.mark.parametrize(
    "telling", [np.where(X > 0, "paid", "lost"), 1 * (X > 0), 100 * X], ids=["text", "flag", "sum"]
)
def test_any_feature_that_determines_the_choice_is_named(telling):
    write(outcome=telling, x=X + NOISE, count=RNG.integers(9, size=120), a=X, b=-X, z=NOISE)
    message = refusal(*RUN.split(), "--cost-columns", "a,b")
    assert "'outcome' alone gives the cheapest choice" in message


def test_auto_expects_no_negative_cost_where_there_is_none():
    costs = np.maximum(np.column_stack([X, -X]), 0) * 100
    model = cscbench.Auto(n_trees=5).fit(np.column_stack([X, NOISE]), costs=costs)
    new = np.column_stack([np.linspace(-9, 9, 50), np.zeros(50)])
    expected = model.predict_costs(new)
    assert expected.min() >= 0
    assert (expected.argmin(axis=1) == model.predict(new)).all()
