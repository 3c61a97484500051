"""The decision step against brute force and simulation. All data here is synthetic."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse, stats
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression

from cscbench import ABOD, InputError, Unsuitable, cost_scorer, decide, mean_cost
from cscbench.costs.allocation import Resources, allocate, at_prices, prices_for
from cscbench.costs.class_shares import (
    calibrated,
    estimated_shares,
    fit_calibration,
    standard_errors,
)
from cscbench.costs.costs import Costs
from cscbench.costs.decision_step import DecisionStep, Estimates, rows_needed, safe_rank
from cscbench.costs.limits import Limits
from tests.support import paid

CLASSES = ["fine", "fraud"]
COSTS = {"fine": {"pass": 0, "check": 1}, "fraud": {"pass": 10, "check": 1}}
HELD_OUT = [[0.5, 0.5]], ["fraud"]
MATRIX = np.array([[0, 1], [10, 1]])


def draw(n, share, seed):
    """One normal feature, whose mean is 2 for a fraud."""
    random = np.random.default_rng(seed)
    y = 1 * (random.random(n) < share)
    return random.normal(2 * y), y


def posterior(x, share):
    p = expit(2 * x - 2 + np.log(share / (1 - share)))
    return pd.DataFrame({"fine": 1 - p, "fraud": p})


def cost_of(decisions, y):
    return MATRIX[y, 1 * (decisions["prediction"] == "check")].mean()


def capacities(shares):
    shares = np.array(shares, float)
    return Resources(np.eye(len(shares))[shares < 1], shares[shares < 1])


def least_cost(costs, resources, sizes):
    """By one linear program over all rows and actions."""
    n, n_actions = costs.shape
    each_row = sparse.kron(sparse.eye(n), np.ones((1, n_actions)))
    use = np.tile(resources.use, n)
    return linprog(costs.ravel(), use, resources.supply * sizes.sum(), each_row, sizes).fun


@given(
    arrays(
        float,
        st.tuples(st.integers(1, 6), st.integers(2, 4)),
        elements=st.integers(-9, 9).map(float),
        fill=st.nothing(),
    ),
    st.lists(st.sampled_from([0, 0.2, 1 / 3, 0.5, 0.8, 1]), min_size=3, max_size=3),
    st.integers(0, 3),
)
def test_decisions_under_capacities_are_the_best_of_all(costs, shares, free):
    n, n_actions = costs.shape
    capacity = np.roll([1, *shares[: n_actions - 1]], free)

    def fits(choices):
        return (np.bincount(choices, minlength=n_actions) <= capacity * n + 1e-9).all()

    best = min(paid(costs, c).sum() for c in product(range(n_actions), repeat=n) if fits(c))
    choices = allocate(costs - costs.min(axis=1, keepdims=True), capacities(capacity), np.ones(n))
    assert fits(choices)
    assert paid(costs, choices).sum() == best


@pytest.mark.parametrize("capacity", [[1, 0.1, 1], [1, 0.1, 0.2], [1, 0.9, 0.9]])
def test_prices_give_single_rows_the_decisions_of_their_batch(capacity):
    costs = np.random.default_rng(0).random((500, 3))
    costs, resources = costs - costs.min(axis=1, keepdims=True), capacities(capacity)
    prices = prices_for(costs, resources, np.ones(500))
    alone = at_prices(costs, resources, prices, np.zeros(costs.shape))
    assert (alone != allocate(costs, resources, np.ones(500))).sum() <= 2  # one is at each price
    assert prices[0] == 0


SHAPES = {
    "even": lambda random, n: random.random((n, 4)),
    "long tails": lambda random, n: random.lognormal(0, 2, (n, 1)) * random.random((n, 4)),
    "near substitutes": lambda random, n: (
        [1, 0, 0, 0] * random.random((n, 1)) + 1e-3 * random.random((n, 4))
    ),
    "many ties": lambda random, n: 1.0 * random.integers(0, 12, (n, 4)),
    "all equal": lambda random, n: np.tile([3.0, 0, 0, 1], (n, 1)),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("capacity", [[1, 0.1, 0.05, 1], [1, 0.002, 0.3, 0]])
def test_many_rows_get_the_optimum_of_the_whole_program(shape, capacity):
    costs, sizes = SHAPES[shape](np.random.default_rng(0), 3000), np.ones(3000)
    costs, resources = costs - costs.min(axis=1, keepdims=True), capacities(capacity)
    choices = allocate(costs, resources, sizes)
    assert resources.suffice_for(choices, sizes)
    assert paid(costs, choices).sum() == pytest.approx(least_cost(costs, resources, sizes), 1e-6)
    assert np.array_equal(allocate(costs * 0.37, resources, sizes), choices)


def test_a_budget_is_a_resource_and_rows_may_stand_for_several():
    random = np.random.default_rng(0)
    costs, sizes = random.random((2000, 3)), random.choice([0.2, 1.5], 2000)
    costs -= costs.min(axis=1, keepdims=True)
    resources = Resources(np.array([[0, 8, 3], [0, 0, 1.0]]), np.array([0.9, 0.1]))
    choices = allocate(costs, resources, sizes)
    assert resources.suffice_for(choices, sizes)
    # The program may split one row for each resource.
    assert 0 <= paid(costs, choices) @ sizes - least_cost(costs, resources, sizes) + 1e-6 < 2 * 1.5


@pytest.mark.parametrize("capacity", [[1, 0.1, 1], [1, 0.1, 0.2], [1, 0, 0.2]])
def test_at_their_prices_equal_rows_share_a_capacity_by_lot(capacity):
    costs, resources = np.tile([5.0, 0, 0], (4000, 1)), capacities(capacity)
    costs[:, 2] = 9 * (capacity[2] == 1)
    prices = prices_for(costs, resources, np.ones(4000))
    choices = at_prices(costs, resources, prices, np.random.default_rng(1).random(costs.shape))
    assert resources.use @ np.bincount(choices, None, 3) / 4000 == pytest.approx(
        resources.supply, abs=0.025
    )


@pytest.mark.parametrize("unit", [1, 10, 0.1, 1 / 3, 1e6])
def test_a_tie_goes_one_way_by_every_route_and_in_every_unit(unit):
    matrix, p = unit * np.array([[0, 3], [7, 0]]), pd.DataFrame([[0.7, 0.3]], columns=["a", "b"])
    named = pd.DataFrame(matrix, ["a", "b"], ["a", "b"]).iloc[::-1, ::-1]
    own = LogisticRegression().fit([[0], [1]], ["a", "b"])
    own.predict_proba = lambda X: p.to_numpy()
    for cost in (matrix, named):
        model = ABOD(FrozenEstimator(own), cost_matrix=cost).fit([[0], [1]], ["a", "b"])
        assert model.predict([[0]]).item() == decide(p, cost)["prediction"].item() == "a"
    assert decide(p[["b", "a"]], named)["prediction"].item() == "a"
    assert decide(p, matrix, capacity={"b": 0.5})["prediction"].item() == "a"


def test_a_capacity_goes_to_the_largest_gains_and_not_to_the_likeliest_rows(tmp_path):
    (spec := tmp_path / "costs.yaml").write_text(
        "{kind: matrix, rows: truth, classes: [fine, fraud], actions: [pass, check],"
        " matrix: [[0, 8], [amount, 8]]}"
    )
    rows = pd.DataFrame({"amount": [20, 1000, 100, 10]}, index=list("abcd"))
    p = [[0.1, 0.9], [0.9, 0.1], [0.5, 0.5], [0.5, 0.5]]
    free = decide(p, spec, rows, classes=CLASSES)
    assert free["cost_pass"].to_dict() == pytest.approx({"a": 18, "b": 100, "c": 50, "d": 5})
    assert free["prediction"].tolist() == ["check", "check", "check", "pass"]
    capped = decide(p, spec, rows, classes=CLASSES, capacity="check=25%")
    assert capped["prediction"].tolist() == ["pass", "check", "pass", "pass"]


@pytest.mark.parametrize(("count", "rate"), [(59, 0.05), (100, 0.1), (1000, 0.02), (5, 0.5)])
def test_the_safe_rank_is_the_highest_that_has_the_confidence(count, rate):
    # The mass below the kth smallest of n draws has the distribution Beta(k, n + 1 - k).
    k = safe_rank(count, rate)
    assert stats.beta.cdf(rate, k, count + 1 - k) >= 0.95 > stats.beta.cdf(rate, k + 1, count - k)


def test_the_cap_on_misses_holds_at_its_confidence_and_is_not_needlessly_strict():
    grid, trials = np.linspace(-4, 4, 1601), 300
    batch, rates = posterior(grid, 0.01), []
    for seed in range(trials):
        x = np.random.default_rng(seed).normal(2, size=100)
        held_out = posterior(x, 0.01), ["fraud"] * 100
        decided = decide(batch, COSTS, max_miss={"fraud": 0.1}, held_out=held_out)
        rates.append(stats.norm.cdf(grid[decided["prediction"] == "pass"].max(), loc=2))
    assert (np.array(rates) > 0.1).mean() <= 0.05
    assert 0.04 < np.mean(rates) < 0.06  # the 5th of 100 misses 5/101
    uncapped = grid[decide(batch, COSTS)["prediction"] == "pass"].max()
    assert stats.norm.cdf(uncapped, loc=2) > 0.5


def test_too_few_held_out_rows_say_how_many_it_takes():
    p = posterior(np.linspace(0, 3, 58), 0.1)
    assert rows_needed(0.01) == 299
    with pytest.raises(Unsuitable, match="needs 59 held-out rows of the class, and there are 58"):
        decide(p, COSTS, max_miss="fraud=0.05", held_out=(p, ["fraud"] * 58))


def test_a_capacity_too_small_for_the_cap_is_refused_with_the_one_that_is_enough():
    p = posterior(np.linspace(0, 3, 100), 0.1)
    cap = {"held_out": (p, ["fraud"] * 100), "max_miss": "fraud=0.1"}
    with pytest.raises(Unsuitable, match=r"It would take --capacity check=0\.96,"):
        decide(p, COSTS, capacity="check=0.95", **cap)
    decided = decide(p, COSTS, capacity="check=0.96", **cap)
    assert decided["prediction"].tolist() == ["pass"] * 4 + ["check"] * 96


@pytest.mark.parametrize("spread", [0, pytest.param(0.5, marks=pytest.mark.full)])
@pytest.mark.parametrize("sizes", [[10] * 120, [2] * 150 + [20] * 30], ids=["equal", "unequal"])
def test_the_cap_on_misses_holds_where_the_rows_of_a_group_are_alike(sizes, spread):
    costs = Costs(tuple(CLASSES), tuple(CLASSES), MATRIX)
    step, groups = (
        DecisionStep(costs, Limits.of(None, "fraud=0.1")),
        np.repeat(range(len(sizes)), sizes),
    )
    random, broken = np.random.default_rng(0), []
    for _ in range(1000):
        x = random.normal(size=len(sizes))[groups] + spread * random.normal(size=len(groups))
        held_out, y = Estimates(np.column_stack([x, 0 * x])), np.ones(len(x), int)
        thresholds = [step.with_threshold(held_out, y, one).threshold for one in (groups, None)]
        broken.append(stats.norm.cdf(thresholds, scale=np.hypot(1, spread)) > 0.1)
    by_groups, by_rows = np.mean(broken, axis=0)
    assert by_groups <= 0.05 < 0.15 < by_rows


@pytest.mark.parametrize("shares", [{"fraud": 0.02}, "estimate"])
def test_corrected_shares_recover_the_bayes_cost(shares):
    x_train, y_train = draw(4000, 0.5, seed=0)
    x, y = draw(40_000, 0.02, seed=1)
    p = LogisticRegression().fit(x_train[:, None], y_train).predict_proba(x[:, None])
    bayes = cost_of(decide(posterior(x, 0.02), COSTS), y)
    known = {"classes": CLASSES, "training_shares": {"fraud": y_train.mean()}}
    assert cost_of(decide(p, COSTS, class_shares=shares, **known), y) < 1.03 * bayes
    assert cost_of(decide(p, COSTS, classes=CLASSES), y) > 3 * bayes


def test_estimated_shares_have_the_highest_likelihood():
    p = posterior(draw(500, 0.2, seed=0)[0], 0.5).to_numpy()
    grid = np.linspace(0.001, 0.999, 999)
    best = grid[np.log(p @ [1 - grid, grid]).sum(axis=0).argmax()]
    assert estimated_shares(p, [0.5, 0.5])[1] == pytest.approx(best, abs=0.001)


def test_calibration_undoes_probabilities_that_are_too_sure():
    x, y = draw(20_000, 0.3, seed=0)
    true, too_sure = posterior(x, 0.3).to_numpy(), posterior(2 * x - 1, 0.1).to_numpy()
    calibration = fit_calibration(too_sure, y, [0.7, 0.3])
    assert np.abs(calibrated(too_sure, calibration) - true).mean() < 0.01


def test_the_standard_error_of_an_estimated_share_is_its_spread():
    batches = [posterior(draw(1000, 0.1, seed)[0], 0.5).to_numpy() for seed in range(100)]
    shares = [estimated_shares(p, [0.5, 0.5]) for p in batches]
    error = standard_errors(batches[0], [0.5, 0.5], shares[0], None)[1]
    assert error == pytest.approx(np.std(shares, axis=0)[1], rel=0.2)


def test_an_estimate_that_the_rows_cannot_support_is_refused():
    x, _ = draw(40, 0.02, seed=0)
    with pytest.raises(Unsuitable, match="cannot tell the share of 'fraud' from 40 rows"):
        decide(posterior(x, 0.5), COSTS, class_shares="estimate", training_shares={"fraud": 0.5})


def test_a_frozen_model_decides_without_being_fitted_again():
    x, y = draw(300, 0.3, seed=0)
    X, names = x[:, None], np.array(CLASSES)[y]
    own = LogisticRegression().fit(X, names)
    before, p = own.coef_.copy(), own.predict_proba(X)
    model = ABOD(FrozenEstimator(own), cost_matrix=MATRIX).fit(X[:20] + 5, names[:20])
    assert np.array_equal(own.coef_, before)
    assert model.predict_costs(X) == pytest.approx(p @ MATRIX)
    assert (model.predict(X) == "fraud").tolist() == (10 * p[:, 1] > 1).tolist()

    by_row = MATRIX * np.ones((300, 1, 1))
    by_row[:, 1, 0] = np.arange(300)
    checked = model.predict(X, cost_matrix=by_row) == "fraud"
    assert checked.tolist() == (np.arange(300) * p[:, 1] > 1).tolist()


def test_decide_keeps_the_labels_type_and_matches_columns_by_name():
    p = pd.DataFrame({1: [0.3, 0.05], 0: [0.7, 0.95]}, index=[7, 3])
    decided = decide(p, {0: {1: 1}, 1: {0: 9}})
    assert decided["prediction"].to_dict() == {7: 1, 3: 0}


@pytest.mark.parametrize("columns", [["1", "0"], ["p_1", "p_0"], [1.0, 0.0]])
def test_columns_of_probabilities_are_matched_however_they_spell_the_classes(columns):
    p = pd.DataFrame([[0.9, 0.1]], columns=columns)
    decided = decide(p, {0: {1: 1}, 1: {0: 4}}, classes=[0, 1])
    assert decided.iloc[0].tolist() == pytest.approx([1, 3.6, 0.1])


def test_classes_named_true_and_false_are_no_mask():
    costs = {True: {False: 4}, False: {True: 1}}
    assert mean_cost([True, False], [False, False], costs) == 2
    assert (
        ABOD(cost_matrix=costs).fit([[0]] * 3, [True, False, False]).predict([[0]]).item() is True
    )
    p = pd.DataFrame([[0.7, 0.3]], columns=[False, True])
    assert decide(p, "zero-one")["prediction"].tolist() == [False]
    assert decide(p, costs)["prediction"].tolist() == [True]


def test_costs_with_no_names_follow_an_ordered_categorical():
    y, matrix = pd.Series(pd.Categorical(["low", "high"], ["low", "high"], True)), [[0, 1], [10, 0]]
    assert mean_cost(y, ["low", "low"], matrix) == 5
    assert ABOD(cost_matrix=matrix).fit([[0], [0]], y).predict([[0]]).item() == "high"
    own = LogisticRegression().fit([[0], [1]], y)
    assert cost_scorer(matrix)(own, [[-9], [-9]], y) == -5


def test_pandas_objects_with_their_rows_in_another_order_are_refused(tmp_path):
    (spec := tmp_path / "costs.yaml").write_text(
        "{kind: matrix, rows: truth, classes: [fine, fraud], matrix: [[0, 8], [amount, 0]]}"
    )
    rows, y = pd.DataFrame({"amount": [1, 1000]}), pd.Series(CLASSES)
    p, costs = posterior(np.zeros(2), 0.5), pd.DataFrame(MATRIX, columns=CLASSES)
    for call in (
        lambda: decide(p, spec, rows[::-1]),
        lambda: decide(p, COSTS, max_miss="fraud=0.99", held_out=(p, y[::-1])),
        lambda: ABOD().fit(rows, y, costs=costs[::-1]),
        lambda: ABOD().fit(rows, y[::-1]),
        lambda: ABOD().fit(rows, y).score(rows, y[::-1]),
        lambda: mean_cost(y, y[::-1], MATRIX),
    ):
        with pytest.raises(InputError, match="different indexes"):
            call()
    assert decide(p, spec, rows.set_axis([7, 9]))["prediction"].tolist() == CLASSES


def test_shares_may_be_a_series():
    shares = pd.Series(["fine"] * 3 + ["fraud"]).value_counts(normalize=True)
    found = [
        decide(posterior(np.zeros(1), 0.25), COSTS, class_shares="fraud=0.1", training_shares=one)
        for one in (shares, dict(shares))
    ]
    pd.testing.assert_frame_equal(*found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": None}, "classes=model.classes_"),
        ({"probabilities": [0.2, 0.8]}, "a column for each class"),
        ({"probabilities": [[0.2, 0.3]]}, "does not add up to 1"),
        ({"capacity": "chek=0.1"}, "check"),
        ({"capacity": "check=0.5,pass=0.5"}, "leave one action free"),
        ({"capacity": "check=2.5"}, "from 0 to 1"),
        ({"capacity": "check=2,000"}, "such as 2000"),
        ({"capacity": "check=1"}, "check=1row, or check=100%"),
        ({"capacity": {"check": 1}}, "one row or all"),
        ({"capacity": "check=5,pass=0.5"}, "leave one action free"),
        ({"budget": 5}, "uses: {check: 5}"),
        ({"budget": -1}, "0 or more"),
        ({"budget_total": float("nan")}, "finite"),
        ({"budget": 1, "budget_total": 9}, "Keep one"),
        ({"max_miss": "fraud=0.1"}, "held_out"),
        ({"max_miss": "fraud=0.1,fine=0.1", "held_out": HELD_OUT}, "fewer classes"),
        ({"max_miss": "fraud+fien=0.1", "held_out": HELD_OUT}, "unknown class 'fien'"),
        ({"max_miss": "fraud=0.5", "held_out": ([[0.5, 0.5]] * 9, ["fraud"] * 8)}, "9 rows.*8"),
        ({"max_miss": "fraud=0.5", "held_out": ([[0.5, 0.5]], [1])}, "unknown class '1'"),
        ({"probabilities": pd.DataFrame({"a": [0.5], "b": [0.5]})}, "Rename them"),
        ({"class_shares": "fraud=0.1"}, "training_shares"),
        ({"class_shares": "fraud=0.1,fine=0.5", "training_shares": "fraud=0.5"}, "add up to 1"),
    ],
)
def test_decide_refuses(options, message):
    with pytest.raises(InputError, match=message):
        decide(**{"probabilities": [[0.5, 0.5]], "cost": COSTS, "classes": CLASSES, **options})


def test_limits_are_the_same_however_they_are_typed():
    assert Limits.of("a\\,b=5%, x=y=0.5") == Limits.of({"a,b": 0.05, "x=y": 0.5})


LEVELS = ["first", "second", "third"]
SHIFTED = {"class_shares": "first=0.1,second=0.1", "training_shares": "first=0.3,second=0.3"}
TRIAGE = Costs(tuple(LEVELS), tuple(LEVELS), 1.0 - np.eye(3))


def by_urgency(x):
    """Expected costs under which avoiding a miss saves ``x``."""
    return Estimates(np.column_stack([0 * x, 0 * x + 9, x]))


@pytest.mark.parametrize(
    ("caps", "means"),
    [
        ({"first": 0.1, "second": 0.1}, [0, 0]),  # both bind
        ({"first": 0.05, "second": 0.2}, [1.5, 0]),
        ({"first+second": 0.1}, [1.5, 0]),
    ],
)
def test_caps_on_several_classes_all_hold_together_at_the_confidence(caps, means):
    step, y = DecisionStep(TRIAGE, Limits.of(None, caps)), np.repeat([0, 1], [130, 260])
    random, trials = np.random.default_rng(0), 1000
    draws = random.normal(np.array(means)[y], size=(trials, len(y)))
    thresholds = np.array([step.with_threshold(by_urgency(x), y).threshold for x in draws])
    first, second = (stats.norm.cdf(thresholds, mean) for mean in means)
    rates = {"first": first, "second": second, "first+second": (first + 2 * second) / 3}
    of_cap = np.max([rates[name] / cap for name, cap in caps.items()], axis=0)
    assert (of_cap > 1).mean() <= 0.05
    assert of_cap.mean() > 0.45


def test_each_of_several_caps_takes_its_part_of_the_risk():
    k = safe_rank(200, 0.1, n_caps=2)
    assert stats.beta.cdf(0.1, k, 201 - k) >= 0.975 > stats.beta.cdf(0.1, k + 1, 200 - k)
    step = DecisionStep(TRIAGE, Limits.of(None, "first=0.05,second=0.05"))
    with pytest.raises(Unsuitable, match="needs 72 held-out rows"):
        step.with_threshold(by_urgency(np.zeros(171)), np.repeat([0, 1], [71, 100]))


def test_one_capped_class_taken_for_another_is_no_miss():
    p = pd.DataFrame([[0.1, 0.3, 0.6], [0.3, 0.1, 0.6], [0, 0.1, 0.9]], columns=LEVELS)
    held_out = p.iloc[[0, 1] * 40].reset_index(drop=True), LEVELS[:2] * 40
    for caps in ("first=0.1,second=0.1", "first + second=0.1"):
        found = decide(p, "zero-one", max_miss=caps, held_out=held_out)
        assert found["prediction"].tolist() == ["second", "first", "third"]
    with pytest.raises(InputError, match="Give each class its own rate"):
        decide(p, "zero-one", max_miss=caps, held_out=held_out, **SHIFTED)
