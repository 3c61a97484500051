"""However a table says which edge is the truth, it is read that way or refused."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV, cross_val_predict

from cscbench import ABOD, BinaryRelevance, cost_scorer, mean_cost
from cscbench.costs.binding import Classes, resolve
from cscbench.costs.loading import load_cost
from cscbench.errors import InputError

# Missing a "bad" costs 8, and the reverse 1.
BY_TRUTH, BY_PREDICTION = "good,0,1\nbad,8,0\n", "good,0,8\nbad,1,0\n"
COSTS = pd.DataFrame([[0, 1], [8, 0]], ["good", "bad"], ["good", "bad"])
X = np.random.default_rng(0).normal(size=(60, 2))
Y = (X[:, 0] + np.random.default_rng(1).normal(size=60) > 0).astype(int)


def matrix(tmp_path, text, name="c.csv", classes=("good", "bad"), **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    spec = load_cost(tmp_path / name, **options)
    return resolve(spec, Classes("d", classes, classes, False))[0].matrix.tolist()


@pytest.mark.parametrize(
    "text",
    [
        f"y_pred \\ y_true,good,bad\n{BY_PREDICTION}",
        f"Estimate/Observed,good,bad\n{BY_PREDICTION}",
        f"Rows are predictions\n,good,bad\n{BY_PREDICTION}",
        f'"Columns: actual class, rows: forecast"\n,good,bad\n{BY_PREDICTION}',
        f",good,bad\n{BY_PREDICTION}\nThe true classes run across the top\n",
        f"Real costs in EUR\ntruth,good,bad\n{BY_TRUTH}\nAll amounts in EUR, 2024\n",
        f"Predicted,good,bad\nActual,,\n{BY_TRUTH}",
        ",Predicted good,Predicted bad\nActual good,0,1\nActual bad,8,0\n",
        ",true_good,true_bad\npred_good,0,8\npred_bad,1,0\n",
        ",,Predicted,\n,,good,bad\nActual,good,0,1\n,bad,8,0\n",
        ",,Actual,Actual\n,,good,bad\nPredicted,good,0,8\nPredicted,bad,1,0\n",
        "truth,estimate,cost\ngood,bad,1\nbad,good,8\n",
        "Actual cost,Decision,Class\n8,good,bad\n1,bad,good\n0,bad,bad\n",
        "truth,good,bad\ngood, $-  , $1.00\nbad,$8.00,-\n",
        "truth,good,bad\ngood,0,100%\nbad,800 %,0%\n",
    ],
)
def test_sheets_that_are_read(tmp_path, text):
    assert matrix(tmp_path, text) == [[0, 1], [8, 0]]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"y_pred,good,bad\n{BY_PREDICTION}", "leaves open"),
        (f"PredictedClass,good,bad\n{BY_PREDICTION}", "leaves open"),
        (f"Rows are not predictions\n,good,bad\n{BY_TRUTH}", "leaves open"),
        (f"Rows are predictions\ntruth \\ prediction,good,bad\n{BY_TRUTH}", "disagree"),
        (",Actual good,Actual bad\nTrue good,0,1\nTrue bad,8,0\n", "disagree"),
        (
            "truth,estimate,cost\ngood,bad,1\nbad,bad,0\n",
            "predicting 'good' when the truth is 'bad'",
        ),
        ("truth,estimate,cost\ngood,bad,1\ngood,bad,2\n", "line 3: this pair has a cost"),
        ("truth,good,bad\ngood,0,-\nbad,8,0\n", "'-' is not a finite number"),
        ("truth,good,bad\ngood,0,10%\nbad,8,0\n", "only some costs have a %"),
        (",good,bad,not sure\ngood,0,1,1\nbad,8,0,1\n\nnot sure\n", "is not filled in"),
    ],
)
def test_sheets_that_are_refused(tmp_path, text, fault):
    with pytest.raises(InputError, match=fault):
        matrix(tmp_path, text)


def test_decimal_settles_only_what_a_sheet_leaves_open(tmp_path):
    sheet = 'truth,good,bad\ngood,0,1\nbad,"$5,000",0\n'
    assert matrix(tmp_path, sheet, decimal="point") == [[0, 1], [5000, 0]]
    assert matrix(tmp_path, sheet, decimal="comma") == [[0, 1], [5, 0]]
    assert matrix(tmp_path, sheet.replace('"$5,000"', "1.250"), decimal="comma")[1] == [1.25, 0]


def test_classes_written_as_floats_and_wekas_one_line(tmp_path):
    sheet = "truth,1.0,0.0\n0.0,1,0\n1.0,0,8\n"
    assert matrix(tmp_path, sheet, classes=("0", "1")) == [[0, 1], [8, 0]]
    for line in ("[0.0 1.0; 8.0 0.0]", "[0, 1;\n 8, 0]; % mine"):
        assert matrix(tmp_path, line, "c.cost") == [[0, 1], [8, 0]]


@pytest.mark.parametrize(
    "costs",
    [
        COSTS.T.rename_axis(index="predicted", columns="actual"),
        COSTS.T.rename_axis(columns="y_true"),
        COSTS.T.rename_axis(index="prediction \\ truth"),
        COSTS.rename_axis(index="Actual"),
        COSTS.T.add_prefix("true ").add_prefix("predicted ", axis=0),
        pd.DataFrame({"cost": [1, 8], "truth": ["good", "bad"], "estimate": ["bad", "good"]}),
        {"good": {"bad": 1}, "bad": {"good": 8, "bad": 0}},
    ],
)
def test_named_costs_in_python(costs):
    assert mean_cost(["bad", "bad", "good"], ["good", "good", "bad"], costs) == 17 / 3
    spec = load_cost(costs)
    assert spec.matrix[spec.classes.index("bad")].sum() == 8


def test_a_frame_from_read_csv_has_numbers_on_one_edge_only():
    assert mean_cost([1], [0], pd.read_csv(io.StringIO(",0,1\n0,0,1\n1,8,0"), index_col=0)) == 8


def test_the_scorer_serves_the_threshold_tuner():
    costs = [[0, 1], [8, 0]]
    scorers = cost_scorer(costs), make_scorer(mean_cost, greater_is_better=False, cost_matrix=costs)
    ours, theirs = (
        TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer).fit(X, Y).best_threshold_
        for scorer in scorers
    )
    assert ours == theirs < 0.5


def test_errors_name_their_cause():
    names, model = np.array(["good", "bad"])[Y], ABOD(LogisticRegression(), cost_matrix=COSTS)
    with pytest.raises(ValueError, match="recode y"):
        cross_val_predict(model, X, names, method="predict_proba")
    with pytest.raises(ValueError, match="'0' is text, but the class 0 is a number"):
        mean_cost([0, 1], ["0", "1"], [[0, 1], [8, 0]])
    with pytest.raises(ValueError, match="y is missing at row 59"):
        model.fit(X, pd.Series([*names[:-1], None], dtype="string"))
    with pytest.raises(ValueError, match="leave open"):
        mean_cost(["bad"], ["bad"], COSTS.rename_axis(index="predicted"))
    for lists in ([["a"], [], ["a", "b"]] * 20, [["a"], ["b"]] * 30, pd.Series([{1}, {2}] * 30)):
        with pytest.raises(InputError, match="MultiLabelBinarizer"):
            BinaryRelevance().fit(X, lists)
