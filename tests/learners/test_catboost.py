"""The learner catboost, against the library used directly."""

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench import extras
from cscbench.learners.catboost import CatBoost
from tests.support import refusal
from tools.model_fixtures import FIXTURES, FOLDER

pytestmark = pytest.mark.usefixtures("workdir")


@pytest.fixture
def catboost():
    return pytest.importorskip("catboost")


def shops(n_rows):
    """Synthetic: odd shops sell more, and so do those whose size is missing."""
    random = np.random.default_rng(0)
    shop, size = random.integers(12, size=n_rows), random.normal(size=n_rows)
    size[random.random(n_rows) < 0.2] = np.nan
    y = random.random(n_rows) < 0.1 + 0.5 * (shop % 2) + 0.3 * np.isnan(size)
    return np.column_stack([shop, size, random.permutation(n_rows)]), y


def test_it_predicts_as_the_library_does(catboost):
    X, y = shops(300)
    ours = CatBoost(iterations=20, layout=((0,), 2), random_state=3).fit(X, np.where(y, "b", "a"))
    frame = pd.DataFrame({"shop": X[:, 0].astype(int), "size": X[:, 1]})
    peer = catboost.CatBoostClassifier(20, random_seed=3, silent=True, allow_writing_files=False)
    expected = peer.fit(frame, 1 * y, cat_features=["shop"]).predict_proba(frame)
    assert ours.predict_proba(X) == pytest.approx(expected)
    assert ours.predict(X).tolist() == np.where(expected[:, 1] > 0.5, "b", "a").tolist()


@pytest.mark.usefixtures("catboost")
def test_it_stops_early_on_noise():
    X, y = shops(2500)
    model = CatBoost(layout=((0,), 2)).fit(X, np.random.default_rng(1).permutation(y))
    assert model._model.tree_count_ < 200


@pytest.mark.usefixtures("catboost")
def test_with_no_varied_feature_it_gives_the_weighted_shares():
    model = CatBoost().fit(np.ones((3, 2)), [0, 1, 1], sample_weight=[6, 1, 1])
    assert model.predict_proba(np.ones((1, 2))).tolist() == [[0.75, 0.25]]


@pytest.mark.usefixtures("catboost")
def test_a_saved_model_decides_as_the_run_did(tmp_path):
    X, y = shops(600)
    frame = pd.DataFrame({"shop": [f"s{n:g}" for n in X[:, 0]], "size": X[:, 1]})
    frame["risk"] = np.where(y, "bad", "good")
    options = {"algo": "abod", "learner": "catboost", "cost": "german-credit", "data": frame[:400]}
    options["param"] = {"iterations": 30}
    cells = cscbench.run(test_data=frame[400:], jobs=1, **options).set_index("algo")
    assert cells.loc["abod", "auc"] > 0.75
    assert "catboost" in cells.loc["abod", "versions"]
    cscbench.save_model(cscbench.fit(**options), "shops.model")
    decided = cscbench.predict("shops.model", frame[400:])["prediction"]
    in_run = cscbench.export(what="predictions").query("algo == 'abod'")["prediction"]
    assert decided.tolist() == in_run.tolist()
    assert not list(tmp_path.rglob("catboost_info"))


def test_without_the_extra_the_message_has_the_command(monkeypatch):
    monkeypatch.setitem(extras.LIBRARIES, "catboost", ("no_such_module", "catboost"))
    for command in (["run"], ["fit", "--out", "a.model"]):
        flags = "--algo", "abod", "--learner", "catboost", "--cost", "german-credit"
        assert "pip install catboost" in refusal(*command, *flags, "--data", "credit-g")
    model = FIXTURES / "version-3" / "multiclass-abod.catboost.model"
    assert "pip install catboost" in refusal("predict", model, FOLDER / "synthetic-depots.csv")
