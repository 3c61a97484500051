"""Costs that depend on the row, and decisions that are not classes."""

from pathlib import Path

import pandas as pd
import pytest

import cscbench
from cscbench import InputError, decide
from cscbench.costs.binding import bind
from cscbench.costs.loading import load_cost
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions
from tests.support import cli, refusal

pytestmark = pytest.mark.usefixtures("workdir")

ROWS = pd.DataFrame({"amount": [100, 4], "unit price": [2.5, 0], "region": ["north", "south"]})
HEAD = "kind: matrix\nrows: truth\nclasses: [fine, fraud]\nactions: [pass, check]\n"


def spec(entry, more=""):
    Path("costs.yaml").write_text(f"{HEAD}{more}\nmatrix:\n- [0, 8]\n- [{entry}, 8]\n", "utf-8")
    return "costs.yaml"


def values(cost, rows=ROWS):
    sure = [[0, 1]] * len(rows)
    return decide(sure, cost, rows, classes=["fine", "fraud"])["cost_pass"].tolist()


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("amount", [100, 4]),
        ("-0.5 * amount + 1e2", [50, 98]),
        ("2 + amount / 4 ** 0.5", [52, 4]),
        ("2\N{NO-BREAK SPACE}*\N{NO-BREAK SPACE}amount", [200, 8]),
        ("min(amount, 50, 60)", [50, 4]),
        ("max(abs(10 - amount), 7)", [90, 7]),
        ("exp(log(amount))", [100, 4]),
        ("amount * `unit price`", [250, 0]),
        ("where(amount >= 100, 1, 2)", [1, 2]),
        ("where(region == 'north', 5, amount)", [5, 4]),
        ("where(`unit price` != 0, amount / `unit price`, 1)", [40, 1]),
        ('"`unit price` * 2"', [5, 0]),
        ("3 * 4", [12, 12]),
    ],
)
def test_hand_worked_formulas(entry, expected):
    assert values(spec(entry)) == pytest.approx(expected)


def test_terms_use_each_other_in_any_order():
    cost = spec("loss", "let: {loss: share * amount + fee, share: 0.9, fee: 1 + 1}")
    assert values(cost) == pytest.approx([92, 5.6])
    assert load_cost(cost).formulas.constants == {"share": 0.9, "fee": 2}


def test_rows_may_be_the_decisions():
    head = HEAD.replace("rows: truth", "rows: prediction")
    Path("costs.yaml").write_text(f"{head}matrix: [[0, amount], [8, 8]]")
    assert values("costs.yaml") == [100, 4]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("2 * amuont", r"'pass' when the truth is 'fraud' .* unknown name 'amuont'.*'amount'"),
        ("amount / `unit price`", r"row \d.*'pass' when the truth is 'fraud' .* is inf"),
        ("log(amount - 10)", "is nan"),
        ("9 ** 9 ** 9 ** amount", "is inf"),
        ("2 * region", "mixes numbers and text: 'region' holds 'north', 'south'"),
        ("-" * 490 + "amount", "nested too deeply"),
        ("unit price", "backticks"),
        ("amount.real", "may have only"),
        ("amount ^ 2", "may have only"),
        ("1 < amount < 5", "may have only"),
        ("\"open('made', 'w')\"", "the functions are"),
        ("`unit price` * 2", "Put double quotes round"),
        ("abs(amount, 1)", "number of values"),
        ("amount" + " + amount" * 60, "longer than 500"),
    ],
)
def test_bad_formulas_are_refused(entry, message):
    with pytest.raises(InputError, match=message):
        values(spec(entry), ROWS.assign(other=1))
    assert not Path("made").exists()


ORDERS = """day,due,amount,vip,rate,dose_\N{MICRO SIGN}g,net,tax,net-tax,status
2024-12-19,2024-12-22,2000,True,5%,1,7,1,3,fraud
2024-12-20,2024-12-21,100,False,10%,4,8,1,3,fine
"""


def on_orders(cost):
    Path("orders.csv").write_text(ORDERS, encoding="utf-8")
    cost = load_cost(cost)
    objective = bind(cost, load_dataset("orders.csv", cost.reading(ReadOptions())))
    return objective.by_row[:, 1, 0].tolist()


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("amount * rate", [100, 10]),
        ("where(vip, 500, 50)", [500, 50]),
        ("where(vip == True, 500, 50)", [500, 50]),
        ("where(vip != 'True', 500, 50)", [50, 500]),
        ("3 * dose_\N{MICRO SIGN}g", [3, 12]),
        ("where(day >= '2024-12-20', 500, 50)", [50, 500]),
        ("max(due - day, 0) / 86400", [3, 1]),
        ("where(amount>1000,500,100)", [500, 100]),
        ("min(amount,500)", [500, 100]),
        ("net - tax", [6, 7]),
        ("+".join(["1"] * 247) + "+tax", [248, 248]),
    ],
)
def test_formulas_of_flags_percentages_and_dates(entry, expected):
    assert on_orders(spec(entry)) == pytest.approx(expected)


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("where(vip == 'true', 500, 50)", "with 'true', but the data has 'True'"),
        ("where('ture' != vip, 500, 50)", "with 'ture', which no row has. Did you mean 'True'"),
        ("where(amount == '100', 500, 50)", "the text '100'"),
        ("min(amount, 1,500)", "1,500 may be one number"),
        ("max(0,5 * amount, 10)", "0,5 may be one number"),
        ("where(amount > 1,000, 5, 8)", "1,000 may be one number"),
        ("where(day >= 2024-12-20, 500, 50)", "2024-12-20 looks like a date"),
        ("where(day >= 2024-01-05, 500, 50)", "2024-01-05 looks like a date"),
        ("where(day >= 20/12/2024, 500, 50)", "20/12/2024 looks like a date"),
        ("where(day >= 20241220, 500, 50)", "the date 'day' as a number"),
        ("where(day + 30 > due, 500, 50)", "the date 'day' as a number"),
        ("where(day >= '20/12/2024', 500, 50)", "has '20/12/2024' for a date"),
        ("where(due - day > 30, 500, 50)", "gives seconds"),
        ("5 * (due - day)", "gives seconds"),
        ("10-20", "looks like a range"),
        ("2 * net-tax", "net-tax would be computed"),
    ],
)
def test_a_formula_that_cannot_mean_what_it_says_is_refused(entry, message, quote):
    with pytest.raises(InputError, match=message):
        on_orders(spec(quote + entry + quote))


def test_new_rows_may_lack_a_category_but_not_respell_it():
    cost = spec("where(here, 5, 9)", "let:\n  here: region == 'east'")
    assert values(cost) == [9, 9]
    with pytest.raises(InputError, match="but the data has 'East'"):
        values(cost, ROWS.assign(region=["east", "East"]))


def test_a_term_may_not_be_defined_by_itself():
    with pytest.raises(InputError, match="defined by itself"):
        load_cost(spec("a", "let: {a: b + 1, b: 2 * a}"))


def payments(amounts):
    lines = [f"{k},{amount},{['fine', 'fraud'][k % 2]}\n" for k, amount in enumerate(amounts)]
    Path("p.csv").write_text("x,amount,outcome\n" + "".join(lines))
    return [
        "run",
        "--algo",
        "abod",
        "--data",
        "p.csv",
        "--no-tune",
        "--repeats",
        "1",
        "--jobs",
        "1",
    ]


def test_a_missing_value_is_never_imputed_in_a_cost():
    message = refusal(*payments([5, 6, "", 7] * 5), "--cost", spec("amount"))
    assert "p.csv, line 4: 'amount' is missing" in message


def test_a_formula_may_use_a_dropped_column_but_not_the_target():
    run = payments(range(20))
    cli(*run, "--cost", spec("amount"), "--drop", "amount", "--accept", "x")
    predictions = cscbench.export("results/runs.sqlite", "predictions")
    missed = predictions.query("truth == 'fraud' and prediction == 'pass'")
    assert missed["paid"].tolist() == missed["row"].tolist() != []
    assert "is the answer" in refusal(*run, "--cost", spec("where(outcome == 'fraud', 9, 0)"))


def test_inspect_explains_real_rows():
    payments([12345] * 20)
    cost = spec("loss", "unit: EUR\nlet: {loss: 2 * amount}")
    printed = " ".join(cli("inspect", "cost", cost, "--data", "p.csv").stdout.split())
    assert "24690" in printed.replace(",", "")
    assert "EUR" in printed


@pytest.mark.parametrize(
    "text",
    [
        "truth \\ prediction,approve,decline\ngood,0,1\nbad,8,0\n",
        "decision \\ truth,good,bad\napprove,0,8\ndecline,1,0\n",
    ],
)
def test_a_sheet_may_have_decisions(text):
    Path("decisions.csv").write_text(text)
    decided = decide([[1, 0], [0, 1]], "decisions.csv", classes=["good", "bad"])
    assert decided.to_dict("list") == {
        "prediction": ["approve", "decline"],
        "cost_approve": [0, 8],
        "cost_decline": [1, 0],
    }


def test_four_cost_columns_score_as_two_do(shared):
    Path("four.yaml").write_text(
        "{kind: matrix, rows: truth, classes: [0, 1], matrix: [[C_TN, C_FP], [C_FN, C_TP]]}"
    )
    common = {"algo": "csovo", "learner": "logistic", "target": "target", "repeats": 2, "jobs": 1}
    four = cscbench.run(
        data=shared / "cases/costcla.csv", cost="four.yaml", drop="C_TN,C_FP,C_FN,C_TP", **common
    )
    two = cscbench.run(
        data=shared / "cases/costcla_as_two.csv", cost_columns="cost_0,cost_1", **common
    )
    assert four["test_cost"].tolist() == pytest.approx(two["test_cost"].tolist())
    assert four["test_cost"].min() > 0
