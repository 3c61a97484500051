"""AUC, the Brier score and the expected cost, against scikit-learn and by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, roc_auc_score

import cscbench
from cscbench.costs.probability_scores import auc, brier_score
from tests.support import refusal

pytestmark = pytest.mark.usefixtures("workdir")


@given(seed=st.integers(0, 2**32 - 1), n_classes=st.integers(2, 4))
def test_they_are_scikit_learns_with_ties_and_weights(seed, n_classes):
    random = np.random.default_rng(seed)
    y, sizes = np.arange(20) % n_classes, random.exponential(size=20)
    probabilities = random.dirichlet(np.ones(n_classes), 6)[random.integers(6, size=20)]
    given = probabilities[:, 1] if n_classes == 2 else probabilities
    assert auc(probabilities, y, sizes) == pytest.approx(
        roc_auc_score(y, given, sample_weight=sizes, multi_class="ovr")
    )
    assert brier_score(probabilities, y, sizes) == pytest.approx(
        brier_score_loss(y, given, sample_weight=sizes)
    )


def test_one_class_has_no_auc():
    assert auc(np.array([[0.2, 0.8]]), np.array([1])) is None


def test_a_hand_worked_run():
    def rows(*counts):
        cases = [(0, "good"), (0, "bad"), (1, "good"), (1, "bad")]
        return pd.DataFrame(np.repeat(np.array(cases, object), counts, axis=0), columns=["x", "y"])

    options = {"cost": "german-credit", "learner": "cart", "param": {"min_samples_leaf": 1}}
    options |= {"data": rows(18, 2, 10, 10), "test_data": rows(3, 1, 2, 4), "jobs": 1}
    cells = cscbench.run(algo="abod", **options).set_index("algo")
    # The tree gives bad a probability of 0.1 or 0.5, and the training rows 0.3.
    by_tree = [(3 * 0.1 + 5 * 0.9 + 2 * 0.5 + 4 * 5 * 0.5) / 10, 0.7, 0.234]
    by_shares = [(5 * 0.3 + 5 * 5 * 0.7) / 10, 0.5, 0.29]
    found = cells.loc[["abod", "plain", "constant"], ["expected_cost", "auc", "brier"]]
    assert found.to_numpy() == pytest.approx(np.array([by_tree, by_tree, by_shares]))
    for metric in ("auc", "auc:higher"):  # the second is how a plug-in's own is named
        table = cscbench.compare(metric=metric).set_index("algo")
        assert table.loc["abod", "mean"] == pytest.approx(0.7)
    [axes] = cscbench.plot("calibration").axes
    assert axes.get_legend().get_texts()[0].get_text().endswith("Brier 0.234")


def test_without_probabilities_the_message_names_a_method():
    once = {"repeats": 1, "tune": False, "baselines": False, "jobs": 1}
    cscbench.run(algo="tree", learner="cart", data="iris", cost="random", **once)
    assert "Run abod" in refusal("compare", "--metric", "brier")
