"""Decisions under a budget, against brute force and one linear program. All data is synthetic."""

from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linprog

from cscbench import InputError, Unsuitable, decide
from cscbench.costs.allocation import Budget, Resources, allocate
from cscbench.costs.binding import Classes, resolve
from cscbench.costs.decision_step import DecisionStep, Estimates
from cscbench.costs.limits import Limits
from cscbench.costs.loading import load_cost
from tests.support import paid

pytestmark = pytest.mark.usefixtures("workdir")

CLASSES = ["repaid", "default"]
LOANS = """
kind: matrix
rows: truth
classes: [repaid, default]
actions: [decline, approve, review]
matrix: [[0, -0.1 * amount, 30], [0, 0.5 * amount, 30]]
"""


def spec(uses="{approve: amount}", text=LOANS):
    Path("loans.yaml").write_text(f"{text}uses: {uses}\n", encoding="utf-8")
    return "loans.yaml"


def decided(risks, amounts, uses="{approve: amount}", **limits):
    p, rows = np.column_stack([1 - np.array(risks), risks]), pd.DataFrame({"amount": amounts})
    return decide(p, spec(uses), rows, classes=CLASSES, **limits)["prediction"].tolist()


def capacities(shares):
    shares = np.array(shares, float)
    return Resources(np.eye(len(shares))[shares < 1], shares[shares < 1])


def small_problem(random):
    """Whole numbers give ties, and sums with no rounding."""
    n, n_actions, top = random.integers(1, 7), random.integers(2, 5), random.choice([3, 10, 1000])
    costs = 1.0 * random.integers(0, top, (n, n_actions))
    uses = 1.0 * random.integers(0, top, (n, n_actions)) * (random.random(n_actions) < 0.8)
    budget = Budget(uses, float(random.integers(0, uses.max(axis=1).sum() + 1)))
    everything = np.array(list(product(range(n_actions), repeat=n)))
    return costs - costs.min(axis=1, keepdims=True), budget, everything


def totals(values, everything):
    return values[np.arange(len(values)), everything].sum(axis=1)


@pytest.mark.parametrize("count", [400, pytest.param(4000, marks=pytest.mark.full)])
def test_a_budget_is_never_passed_and_one_rows_gain_is_the_most_that_is_lost(count):
    random, losses = np.random.default_rng(count), []
    for _ in range(count):
        costs, budget, everything = small_problem(random)
        choices = allocate(costs, capacities([1] * costs.shape[1]), np.ones(len(costs)), budget)
        spent, fits = (
            paid(budget.uses, choices).sum(),
            totals(budget.uses, everything) <= budget.total,
        )
        if not fits.any():
            assert spent == budget.uses.min(axis=1).sum()
            continue
        assert spent <= budget.total
        losses.append(paid(costs, choices).sum() - totals(costs, everything)[fits].min())
        assert 0 <= losses[-1] <= paid(costs, choices).max()  # what one row could still gain
    assert np.mean(np.array(losses) == 0) > 0.9


@pytest.mark.parametrize("count", [120, pytest.param(1200, marks=pytest.mark.full)])
def test_with_capacities_and_barred_actions_each_capacity_may_cost_one_more_row(count):
    random, solved = np.random.default_rng(count), 0
    for _ in range(count):
        costs, budget, everything = small_problem(random)
        n, n_actions = costs.shape
        shares = random.permutation([1, *random.choice([0, 0.2, 0.5, 1], n_actions - 1)])
        barred = np.outer(random.random(n) < 0.2, np.arange(n_actions) == 0)
        counts = (everything[:, :, None] == np.arange(n_actions)).sum(axis=1)
        fits = (counts <= shares * n).all(axis=1) & (totals(barred, everything) == 0)
        fits &= totals(budget.uses, everything) <= budget.total
        if fits.any():
            choices, solved = (
                allocate(costs, capacities(shares), np.ones(n), budget, barred),
                solved + 1,
            )
            assert fits[(everything == choices).all(axis=1)].item()
            lost = paid(costs, choices).sum() - totals(costs, everything)[fits].min()
            assert lost <= np.sort(paid(costs, choices))[::-1][: 1 + (shares < 1).sum()].sum()
    assert solved > count / 3


def test_a_barred_action_is_avoided_even_at_the_highest_regret_and_gain():
    regrets, barred = np.array([[0, 1.0]] + [[1, 0]] * 4), np.eye(5, 2, dtype=bool) & [True, False]
    for turn in range(5):
        order = np.roll(range(5), turn)
        choices = allocate(regrets[order], capacities([1, 0.2]), np.ones(5), barred=barred[order])
        assert choices.tolist() == (order == 0).tolist()


SHAPES = {
    "even": lambda random, n: (random.random((n, 3)), random.random((n, 3)) * [0, 1, 2]),
    "one ratio": lambda random, n: (
        (amounts := random.lognormal(0, 1, (n, 1))) * [1, 0, 2],
        amounts * [0, 1, 0],
    ),
    "all equal": lambda random, n: (np.tile([3.0, 1, 0], (n, 1)), np.tile([0.1, 0.7, 1.3], (n, 1))),
    "many ties": lambda random, n: tuple(1.0 * random.integers(0, 4, (2, n, 3)) * [1, 1, 2]),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("shares", [[1, 1, 1], [1, 0.3, 1], [1, 0.3, 0.05]])
def test_many_rows_come_close_to_the_whole_program_in_every_unit(shape, shares):
    n, resources, sizes = 500, capacities(shares), np.ones(500)
    costs, uses = SHAPES[shape](np.random.default_rng(0), n)
    costs = costs - costs.min(axis=1, keepdims=True)
    most = paid(uses, allocate(costs, resources, sizes)).sum()
    least = paid(uses, allocate(uses, resources, sizes)).sum()
    budget = Budget(uses, 0.63 * least + 0.37 * most)
    choices = allocate(costs, resources, sizes, budget)
    assert resources.suffice_for(choices, sizes)
    assert sum(map(Fraction, paid(uses, choices))) <= budget.total * (1 + 1e-15)
    limits = (
        np.vstack([np.tile(resources.use, n), uses.ravel()]),
        [*resources.supply * n, budget.total],
    )
    best = linprog(costs.ravel(), *limits, sparse.kron(sparse.eye(n), np.ones((1, 3))), sizes).fun
    assert paid(costs, choices).sum() - best <= costs.max() * (1 + len(resources.supply))
    again = allocate(costs / 700, resources, sizes, Budget(uses * 64, budget.total * 64))
    assert again.tolist() == choices.tolist()


def test_rows_that_stand_for_several_use_that_much_more():
    random = np.random.default_rng(0)
    costs, uses = SHAPES["even"](random, 400)
    sizes, resources = random.choice([0.2, 1.8], 400), capacities([1, 0.1, 1])
    choices = allocate(costs, resources, sizes, Budget(uses, 40.0))
    assert 39.5 < paid(uses, choices) @ sizes <= 40
    assert resources.suffice_for(choices, sizes)


def test_the_budget_goes_to_the_largest_gains_for_their_use_and_what_is_left_is_used():
    # For each unit that is lent, these gain 0.094, 0.088, 0.07, 0.04 and -0.02.
    risks, amounts = [0.01, 0.02, 0.05, 0.1, 0.2], [100, 900, 300, 200, 10]
    yes, no = "approve", "decline"
    assert decided(risks, amounts) == [yes, yes, yes, yes, no]
    assert decided(risks, amounts, budget_total=1000) == [yes, yes, no, no, no]
    assert decided(risks, amounts, budget=200) == [yes, yes, no, no, no]
    assert decided(risks, amounts, budget_total=1299.99) == [yes, yes, no, yes, no]
    assert decided(risks, amounts, budget_total=0) == [no] * 5
    two = decided(risks, amounts, budget_total=1250, capacity="approve=2")
    assert two == [no, yes, yes, no, no]


def test_decimal_amounts_fill_a_budget_to_the_cent_and_no_further():
    assert decided([0, 0], [0.1, 0.2], budget_total=0.3) == ["approve"] * 2
    assert decided([0] * 1000, [0.1] * 1000, budget=0.07).count("approve") == 700
    assert decided([0, 0], [4e9, 0.01], budget_total=4e9).count("approve") == 1


def test_equal_rows_are_served_by_lot_and_not_in_the_files_order():
    served = np.array(decided([0] * 400, [5] * 400, budget=2.5)) == "approve"
    assert served.sum() == 200
    assert 80 < served[:200].sum() < 120


def test_a_budget_that_no_decisions_can_keep_is_refused_with_the_least_that_is_enough():
    uses = "{decline: 0.1, approve: amount, review: 5}"
    with pytest.raises(Unsuitable, match=r"within the total budget 0\.2\. .* --budget-total 0\.3$"):
        decided([0] * 3, [7] * 3, uses, budget_total=0.2)
    assert decided([0] * 3, [7] * 3, uses, budget_total=0.3) == ["decline"] * 3
    with pytest.raises(Unsuitable, match=r"under --capacity .* --budget 1\.73334$"):
        decided([0] * 3, [7] * 3, uses, budget=1, capacity="decline=2")


def test_a_cap_on_misses_comes_first_in_a_budget():
    risks = np.linspace(0, 0.1, 10)
    held_out = [[0.87, 0.13]] * 30, ["repaid"] * 30, pd.DataFrame({"amount": [10] * 30})
    cap = {"max_miss": "repaid=0.1", "held_out": held_out}
    uses = "{approve: amount, review: 50}"
    with pytest.raises(Unsuitable, match=r"under --max-miss .* --budget-total 100$"):
        decided(risks, [10] * 10, uses, budget_total=99, **cap)
    found = decided([*risks, 0], [10] * 10 + [1], uses, budget_total=100, **cap)
    assert found == ["approve"] * 10 + ["decline"]


@pytest.mark.parametrize(
    ("uses", "amounts", "message"),
    [
        ("{approve: amount}", [5, -3], "row 1: the use of 'approve' is -3, which would add"),
        ("{approve: amount}", [5, None], "'amount' is missing"),
        ("{approve: amonut}", [5, 3], "the use of 'approve' .* unknown name 'amonut'"),
        ("{approve: 1 / (amount - 5)}", [5, 6], "the use of 'approve' .* is inf"),
        ("{aprove: amount}", [5, 3], "unknown action 'aprove'.*approve"),
        ("{approve: -1}", [5, 3], "line 7: the use of 'approve' is -1"),
        ("{approve: min(amount, 5)}", [5, 3], "Put quotes round"),
        ("{approve: 1,500}", [5, 3], "line 7"),
        ("{approve: }", [5, 3], "line 7"),
        ("[0, amount, 0]", [5, 3], "say what each action uses"),
        ("amount", [5, 3], "say what each action uses"),
        ("{approve: amount}", [5, 3, 1], "data has 3 rows, and the probabilities have 2"),
    ],
)
def test_a_use_that_makes_no_sense_is_refused(uses, amounts, message):
    with pytest.raises(InputError, match=message):
        decided([0, 0], amounts, uses, budget=1)


def test_a_use_takes_terms_and_needs_only_their_columns():
    text = "kind: columns\ncolumns: [a, b]\nlet: {fee: 2 * size, unused: other}\n"
    assert load_cost(spec("{b: fee + 1}", text)).cost_inputs == ("size",)
    with pytest.raises(InputError, match="'uses:' has no meaning"):
        load_cost(spec("{b: 1}", "kind: criterion\ncriterion: f1\n"))


def step_of(**limits):
    costs, _ = resolve(load_cost(spec()), Classes("", (*CLASSES,), (*CLASSES,), False))
    return DecisionStep(costs, Limits.of(**limits))


def test_a_forced_decision_names_its_limit():
    costs = np.array([[9.0, 0, 9], [5, 0, 9], [0, 1, 1], [4, 9, 0], [2, 9, 0]])
    estimates = Estimates(costs, uses=np.tile([0, 10.0, 0], (5, 1)))
    step = step_of(capacity="review=1row", budget_total=15)
    actions = step.decide(estimates)
    assert actions.tolist() == [1, 0, 0, 2, 0]
    reasons = ["", "total budget 15", "", "", "capacity review=1 row"]
    assert step.forced_by(estimates, actions) == reasons


@pytest.mark.parametrize("shape", ["even", "one ratio", "all equal"])
@pytest.mark.parametrize("capacity", [None, "approve=0.15"])
def test_at_their_prices_single_rows_keep_the_budget_on_average(shape, capacity):
    random, step = np.random.default_rng(0), step_of(budget=0.2, capacity=capacity)
    old, new = (
        Estimates(costs, uses=uses) for costs, uses in (SHAPES[shape](random, 8000) for _ in "12")
    )
    actions = step.with_prices(old, old).decide(new, random.random((8000, 3)))
    batch = step.decide(new)
    assert paid(new.uses, actions).mean() == pytest.approx(paid(new.uses, batch).mean(), rel=0.12)
    assert paid(new.costs, actions).mean() == pytest.approx(paid(new.costs, batch).mean(), rel=0.04)
    assert not capacity or (actions == 1).mean() < 0.165


@pytest.mark.parametrize(
    ("capacity", "count"),
    [
        ("review=7", 7),
        ({"review": 7.0}, 7),
        ("review=1 row", 1),
        ("review=1.0", 49),
        ({"review": 1.0}, 49),
        ("review=100%", 49),
        ("review=0", 0),
        ("review=800", 49),
    ],
)
def test_a_capacity_may_count_rows(capacity, count):
    costs = {"a": {"pass": 1, "review": 0}, "b": {"pass": 3, "review": 0}}
    found = decide(np.full((49, 2), 0.5), costs, classes=["a", "b"], capacity=capacity)
    assert (found["prediction"] == "review").sum() == count


def test_a_label_gives_its_limits_again():
    limits = Limits.of("a=1row,rows=0.5,b c=200", "x+y=0.1,z=1e-05", budget=1234567.891)
    for label in (f"holdout, {limits}, seed 0", f"holdout, {limits}"):
        assert Limits.described_in(label, "xyz", ["a", "rows", "b c", "d"]) == limits


@given(seed=st.integers(0, 2**32 - 1), has_budget=st.booleans())
def test_a_capacity_that_never_binds_moves_no_row_of_any_size(seed, has_budget):
    random = np.random.default_rng(seed)
    regrets, sizes = random.exponential(size=(12, 3)), random.uniform(0.5, 2, 12)
    budget = Budget(random.random((12, 3)) * [0, 1, 1], 3) if has_budget else None
    one = Resources(np.array([[0, 0, 1.0]]), np.array([0.2]))
    two = Resources(np.array([[1.0, 0, 0], [0, 0, 1]]), np.array([1, 0.2]))
    alone, beside = (allocate(regrets, each, sizes, budget).tolist() for each in (one, two))
    assert alone == beside
