"""Frames, matrices and estimators, in place of files and names."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import cscbench
from cscbench import ABOD, CSOVO, Auto, InputError, MultilabelAuto
from cscbench.methods import registry

RANDOM = np.random.default_rng(0)
SIZE, SHOP = RANDOM.normal(size=90), RANDOM.choice(["north", "south", "east"], 90)
IS_BAD = SIZE + 2 * (SHOP == "south") + RANDOM.normal(size=90) > 1
LOANS = pd.DataFrame({"size": SIZE, "shop": SHOP, "outcome": np.where(IS_BAD, "bad", "good")})
COSTS = pd.DataFrame([[0, 1], [5, 0]], ["good", "bad"], ["good", "bad"])
QUICK = {"repeats": 3, "jobs": 1, "tune": False, "baselines": False}

pytestmark = pytest.mark.usefixtures("workdir")


def scores(**options):
    cells = cscbench.run(**{"data": LOANS, "cost": COSTS, "algo": "abod", **QUICK, **options})
    assert set(cells["status"]) == {"ok"}
    return cells["test_cost"].tolist()


def test_objects_give_the_scores_of_files_and_names():
    LOANS.to_csv("loans.csv", index=False)
    COSTS.to_csv("costs.csv", index_label="truth \\ prediction")
    learner = "sklearn.linear_model:LogisticRegression"
    expected = scores(data="loans.csv", cost="costs.csv", learner=learner, param={"C": 0.1})
    assert scores(learner=LogisticRegression(C=0.1)) == expected
    assert scores(algo=ABOD(LogisticRegression(C=0.1)), cost=[[0, 5], [1, 0]]) == expected
    assert scores(data={"a": LOANS, "b": LOANS}, learner=LogisticRegression(C=0.1)) == expected * 2


@pytest.mark.slow
def test_identity_follows_content():
    def new_cells(c=1.0, **options):
        before = len(cscbench.export())
        scores(learner=make_pipeline(StandardScaler(), LogisticRegression(C=c)), **options)
        return len(cscbench.export()) - before

    scores()
    assert new_cells() == 3
    assert new_cells(data=LOANS.copy(), cost=COSTS.copy()) == 0
    assert new_cells(c=2.0) == new_cells(cost=2 * COSTS) == new_cells(data=LOANS[1:]) == 3


@pytest.mark.slow
def test_objects_reach_worker_processes():
    algos = [CSOVO(LogisticRegression()), LogisticRegression()]
    assert scores(algo=algos, jobs=2) == scores(algo=algos, store="other.sqlite")


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"algo": ABOD(cost_matrix=[[0, 1], [1, 0]])}, "give costs in cost="),
        ({"algo": make_pipeline(StandardScaler(), ABOD())}, "would get no costs"),
        ({"data": [LOANS, LOANS]}, "in a dictionary"),
        ({"cost": np.ones((90, 2))}, "cost_columns"),
        (
            {"learner": make_pipeline(FunctionTransformer(lambda x: x), Ridge())},
            "cannot be recorded",
        ),
    ],
)
def test_what_is_refused(options, fault):
    with pytest.raises(InputError, match=fault):
        scores(**options)


@pytest.mark.slow
def test_a_frame_of_results_keeps_its_own_predictions():
    cells = cscbench.run(data=LOANS, cost=COSTS, algo=["abod", "constant"], **QUICK)
    before = cscbench.sensitivity(cells, draws=5).methods
    cscbench.run(data=LOANS[30:], cost=COSTS, algo=["abod", "constant"], **QUICK)
    pd.testing.assert_frame_equal(cscbench.sensitivity(cells, draws=5).methods, before)
    assert "&lt;the data frame&gt;" in cscbench.report_page(cells)
    assert "classes: [bad, good]" in cscbench.init_cost(LOANS)


@pytest.mark.parametrize(
    "target",
    [
        *(
            IS_BAD,
            IS_BAD * 1,
            IS_BAD * 0.5,
            pd.array(IS_BAD * 7, "Int8"),
            (IS_BAD * 1.0).astype(str),
        ),
        pd.Categorical.from_codes(IS_BAD * 1, ["low", "high", "top"], ordered=True),
    ],
)
def test_a_model_predicts_in_the_targets_own_type(target):
    frame = LOANS.assign(outcome=target)
    cscbench.fit(data=frame, cost="zero-one", algo="abod", tune=False, out="m.model")
    predictions = cscbench.predict("m.model", frame)["prediction"]
    assert predictions.dtype == frame["outcome"].dtype
    assert (predictions == frame["outcome"]).mean() > 0.7


def test_a_saved_model_of_free_text():
    words = np.where(IS_BAD, "never paid it", "always paid it")
    frame = LOANS[["outcome"]].assign(remark=words)
    options = {"target": "outcome", "text": "remark", "cost": COSTS, "algo": "abod"}
    model = cscbench.fit(data=frame, out="m.model", **options)
    assert model.schema.columns[0].levels == ()
    new = pd.DataFrame({"remark": ["She never did", "ALWAYS on time"]})
    assert cscbench.predict("m.model", new)["prediction"].tolist() == ["bad", "good"]
    with pytest.raises(InputError, match="pickle"):
        cscbench.save_model(model.estimator, "e.model")


NEED_NUMBERS = ("osr", "soft-osr", "cplst", "faie", "belief-order")
REDUCTIONS = [
    entry
    for entry in registry.ENTRIES
    if entry.learner and not (entry.extra or entry.replaces_loss or entry.name in NEED_NUMBERS)
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("entry", REDUCTIONS, ids=lambda entry: f"{entry.task} {entry.name}")
def test_a_reduction_hands_a_frame_to_its_learner(entry):
    method, X = entry.load(), LOANS[["size", "shop"]].set_axis(range(200, 110, -1))
    y = np.digitize(SIZE + IS_BAD, [0] if entry.name == "threshold" else [0, 1])
    y = y if entry.task == "multiclass" else np.column_stack([IS_BAD, SIZE > 0, y == 1]) * 1
    learner = LinearSVC(random_state=0) if method.learner_role == "classifier" else Ridge()
    encode = make_column_transformer((OneHotEncoder(), ["shop"]), remainder="passthrough")
    encoded = encode.fit_transform(X)
    small = {name: 5 for name in ("n_bits", "n_chains", "n_samples") if hasattr(method, name)}
    expected = method(make_pipeline("passthrough", learner), **small).fit(encoded, y)
    model = method(make_pipeline(encode, learner), **small).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), expected.predict(encoded))


def test_auto_takes_a_typed_frame():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(SIZE, "D")
    X = pd.DataFrame({"shop": pd.Categorical(SHOP), "day": days.where(SIZE < 1.5)})
    y = (SHOP == "south") & (SIZE > 0)
    model = Auto(n_trees=10).fit(X, y)
    assert model.score(X, y) > 0.95
    assert model.predict_costs(X[:2]).shape == (2, 2)
    with pytest.warns(UserWarning, match="did not see"):
        model.predict(X[:1].assign(shop="west"))
    assert MultilabelAuto(n_trees=10).fit(X, np.c_[y, ~y]).score(X, np.c_[y, ~y]) > -0.05
