"""The methods that predict partial vectors and partial orders."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

from cscbench import NCC, BinaryRelevance, CredalBR, CredalRank, ThresholdOrder
from cscbench.costs.cautious_scores import UNDECIDED
from cscbench.learners.binned_bayes import BinnedBayes
from cscbench.learners.linear import Logistic
from cscbench.methods.credal.marginals import MarginalBounds
from tests.methods.multilabel.synthetic import noisy_labels

X, Y = noisy_labels(140, 4)
X, Y, X_new = X[:60], Y[:60], X[60:]
each_widening = pytest.mark.parametrize(
    ("learner", "widening"),
    [(BinnedBayes(), "dirichlet"), (Logistic(), "contamination"), (Logistic(), "ensemble")],
)


def is_partial_order(orders):
    return not (orders & orders.swapaxes(1, 2)).any() and (orders @ orders <= orders).all()


@pytest.mark.parametrize("copies", [1, 60])  # many features push the bounds very near to 0 and 1
def test_credal_br_is_an_ncc_for_each_label(copies):
    train, test = np.tile(X, copies), np.tile(X_new, copies)
    model = CredalBR(BinnedBayes()).fit(train, Y)
    partial, precise = model.predict_partial(test), model.predict(test)
    for label, answers, bits in zip(Y.T, partial.T, precise.T, strict=True):
        ncc = NCC().fit(train, label)
        assert np.array_equal(bits, ncc.predict(test))
        sets = ncc.predict_set(test)
        assert np.array_equal(answers, np.where(sets.all(axis=1), UNDECIDED, sets[:, 1]))


@each_widening
def test_decided_labels_agree_with_the_twin_and_with_minimax(learner, widening):
    model = CredalBR(learner, widening=widening).fit(X, Y)
    partial = model.predict_partial(X_new)
    decided = partial != UNDECIDED
    assert 0 < decided.mean() < 1
    for precise in (model, BinaryRelevance(learner).fit(X, Y)):
        assert np.array_equal(partial[decided], precise.predict(X_new)[decided])


@each_widening
@pytest.mark.parametrize("method", [CredalBR, CredalRank])
def test_nothing_escapes_and_only_coupled_labels_are_loose(method, learner, widening):
    scores = method(learner, widening=widening, n_models=3).fit(X, Y).extra_metrics(X_new)
    assert scores["escaped"] == 0
    assert (scores["looseness"] > 0) == (widening == "ensemble")


def test_looseness_by_hand_and_a_wrong_approximation_shows(monkeypatch):
    # Both labels are undecided. 10 dominates 01 if the first is the likelier for every member.
    model = CredalBR().fit(X, Y[:, :2])
    for members, looseness in [([[0.9, 0.8], [0.1, 0.2]], 0), ([[0.9, 0.8], [0.2, 0.1]], 0.25)]:
        bounds = MarginalBounds.of_members([members])
        monkeypatch.setattr(model, "predict_bounds", lambda X, bounds=bounds: bounds)
        assert model.extra_metrics(None) == {"looseness": looseness, "escaped": 0}
    monkeypatch.setattr(bounds, "partial_vectors", lambda: np.array([[1, UNDECIDED]]))
    assert model.extra_metrics(None)["escaped"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("method", [CredalBR, CredalRank])
def test_many_labels_are_not_enumerated(method):
    assert method().fit(*noisy_labels(20, 11)).extra_metrics(X_new) == {}


@each_widening
def test_credal_rank_gives_partial_orders_that_the_twin_extends(learner, widening):
    orders = CredalRank(learner, widening=widening).fit(X, Y).predict_order(X_new)
    p = BinaryRelevance(learner).fit(X, Y).classifiers_.probabilities(X_new)
    assert orders.any()
    assert is_partial_order(orders)
    assert (orders <= (p[:, :, None] > p[:, None, :])).all()


def test_credal_rank_orders_labels_however_near_to_certain_they_are():
    # At x = 0, each feature multiplies the odds by about 1/3 for one label, and 1/5 for the other.
    x, labels = np.repeat([0, 1], 400), np.arange(800)[:, None] >= [200, 300]
    model = CredalRank(BinnedBayes()).fit(np.tile(x[:, None], 100), labels)
    assert model.predict_bounds(np.zeros((1, 100))).upper.max() < 1e-20
    assert model.predict_order(np.zeros((1, 100))).tolist() == [[[False, True], [False, False]]]


def test_threshold_order_by_hand():
    labels = np.arange(10)[:, None] < [8, 5, 3, 0]
    model = ThresholdOrder(DummyClassifier(), threshold=0.75).fit(np.zeros((10, 1)), labels)
    # The odds are 4, 1, 3/7 and 0. P(0 before 1) is 4/5, and P(1 before 2) only 7/10.
    [order] = model.predict_order([[0]])
    assert np.argwhere(order).tolist() == [[0, 1], [0, 2], [0, 3], [1, 3], [2, 3]]


def test_a_higher_threshold_keeps_a_part_of_the_order():
    model = ThresholdOrder().fit(X, Y)
    total, partial, empty = (
        model.set_params(threshold=q).predict_order(X_new) for q in (0.5, 0.9, 1)
    )
    assert (total.sum(axis=(1, 2)) == 6).all()
    assert is_partial_order(partial)
    assert (partial <= total).all()
    assert total.sum() > partial.sum() > empty.sum() == 0
