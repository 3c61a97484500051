"""A category with many levels. All data here is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cscbench
from cscbench.data import limits
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.table import Column
from tests.experiment.test_training import assert_nothing_leaks, first_cell
from tests.methods.quick import LEARNERS

pytestmark = pytest.mark.usefixtures("workdir")

COLUMNS = [Column("mass", "numeric"), Column("shop", "nominal", tuple(map(str, range(200))))]


def shops(n_rows=900, n_levels=150):
    """Only the shop tells the class."""
    random = np.random.default_rng(0)
    shop, kinds = random.integers(n_levels, size=n_rows), random.choice(["a", "b"], n_levels)
    columns = {"noise": random.random(n_rows), "shop": [f"s{k}" for k in shop]}
    return pd.DataFrame({**columns, "kind": kinds[shop]})


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_indicators_stay_sparse_and_an_unknown_level_has_none(form):
    X = np.c_[np.arange(150), np.arange(150)].astype(float)
    encoder = FeatureEncoder(COLUMNS, keep_sparse=True)
    assert np.array_equal(encoder.fit_transform(form(X))[:, 2:].toarray(), np.eye(150))
    marks = encoder.transform(form([[0, 7], [0, 199], [0, np.nan]]))[:, 2:]
    assert [part.tolist() for part in marks.nonzero()] == [[0], [7]]


def test_shares_are_hand_worked_and_a_training_row_cannot_read_its_own_label():
    X = np.c_[np.zeros(160), np.r_[[0] * 15, 1:146]].astype(float)
    y, encoder = np.r_[[1] * 15, [1] * 65, [0] * 80], FeatureEncoder(COLUMNS)
    assert not encoder.fit_transform(X, y)[15:, 2:].any()  # each is alone in its level
    # The excess over 1/2 is 7.5 / (15 + 5), the largest, and for a lone row 0.5 / (1 + 5).
    new = encoder.transform(np.array([[0, 0], [0, 1], [0, 145], [0, 199.0]]))
    assert new[:, -1] == pytest.approx([1, 2 / 9, -2 / 9, 0])


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_learns_from_it_without_dense_indicators(learner, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 20_000)
    options = {"cost": "zero-one", "repeats": 1, "jobs": 1, "validation_size": 0.2}
    options["accept"] = "shop"
    if learner == "neighbours":  # a shop has about five training rows
        options["param"] = {"n_neighbors": 3}
    costs = cscbench.run(algo="csovo", learner=learner, data=shops(), **options)
    costs = costs.set_index("algo")["test_cost"]
    assert costs["csovo"] < 0.1 < 0.35 < costs["constant"]


def test_labels_are_learned_from_it_too():
    frame = shops().assign(one=lambda f: 1 * (f["kind"] == "a"), two=lambda f: 1 - f["one"])
    options = {"labels": "one,two", "drop": "kind", "cost": "hamming", "repeats": 1, "jobs": 1}
    options["accept"] = "shop"
    cells = cscbench.run(algo="br", learner="cart", data=frame, baselines=False, **options)
    assert cells["test_cost"].item() < 0.1


@pytest.mark.parametrize("learner", ["logistic", "cart"])
def test_nothing_leaks_and_a_saved_model_agrees(learner):
    shops().to_csv("d.csv", index=False)
    options = {"algo": "abod", "learner": learner, "data": "d.csv", "cost": "zero-one"}
    options["accept"] = "shop"
    assert_nothing_leaks(first_cell(**options))
    model = cscbench.fit(**options, out="m.model")
    pd.testing.assert_frame_equal(
        cscbench.predict("m.model", "d.csv"), cscbench.predict(model, "d.csv")
    )


def visits(n_patients=150, each=6):
    """A postcode names one patient, whose class is drawn at random. Visits follow in time."""
    random = np.random.default_rng(0)
    patient = np.arange(n_patients).repeat(each)
    is_ill = (random.random(n_patients) < 0.5)[patient]
    columns = {"patient": patient, "postcode": [f"P{k}" for k in patient]}
    marker = 2 * is_ill + random.normal(size=len(patient))
    return pd.DataFrame({**columns, "marker": marker, "state": np.where(is_ill, "ill", "well")})


def test_related_rows_cannot_read_each_others_labels():
    patient = np.arange(150).repeat(3)
    X, y = np.c_[np.zeros(450), patient], patient % 2
    assert FeatureEncoder(COLUMNS).fit_transform(X, y)[:, 2:].any()
    assert not FeatureEncoder(COLUMNS).fit_transform(X, y, patient)[:, 2:].any()
    assert not FeatureEncoder(COLUMNS).fit_transform(X, y, 0 * patient)[:, 2:].any()


@pytest.mark.parametrize("role", ["group", "time"])
def test_a_category_that_names_a_group_or_a_period_does_no_harm(role):
    options = {"algo": "abod", "learner": "cart", "cost": "zero-one", "data": visits()}
    options |= {role: "patient", "repeats": 1, "test_size": 0.25, "tune": False, "jobs": 1}
    options |= {"baselines": False}
    with_it, without = (cscbench.run(**options, drop=drop) for drop in ([], "postcode"))
    assert with_it["test_cost"].item() == without["test_cost"].item() < 0.3


def test_the_limit_on_levels_is_for_each_column(monkeypatch):
    frame = shops(n_rows=3000).assign(depot=lambda f: f["shop"].to_numpy()[::-1])
    options = {"algo": "constant", "cost": "zero-one", "target": "kind", "data": frame}
    options["accept"] = "shop"
    monkeypatch.setattr(limits, "LEVELS", 150)
    assert cscbench.fit(**options).card.rows == 3000
    monkeypatch.setattr(limits, "LEVELS", 149)
    with pytest.raises(cscbench.InputError, match=r"150 different values in 'shop'.*--drop"):
        cscbench.fit(**options)
