"""Where no training row is empty, no cost-sensitive method throws a row away on the empty set."""

import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.naive_bayes import GaussianNB

from cscbench import CFT, PCC
from cscbench.learners.linear import Logistic
from cscbench.methods.registry import ENTRIES
from tests.methods.multilabel.test_pcc import every_vector, joint_by_hand, regrets
from tests.methods.quick import quick

LEARNERS = pytest.mark.parametrize(
    "learner", [Logistic(), GaussianNB(var_smoothing=0.3)], ids=["linear", "general"]
)
COST_SENSITIVE = [
    entry
    for entry in ENTRIES
    if entry.task == "multilabel" and not (entry.cost_blind or entry.extra)
    if entry.load().__module__.split(".")[2] != "credal"
]


def one_label_each(n_rows=160, n_labels=5):
    """Synthetic. The features say little, so that every single label is unlikely."""
    rng = np.random.default_rng(0)
    labels = rng.integers(n_labels, size=n_rows)
    return rng.normal(size=(n_rows, 3)) + 0.2 * labels[:, None], np.eye(n_labels, dtype=int)[labels]


X, Y = one_label_each()


def conditioned_by_hand(chain, rows):
    joint = joint_by_hand(chain, rows)
    joint[:, 0] = 0
    return joint / joint.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("entry", COST_SENSITIVE, ids=lambda entry: entry.name)
def test_no_prediction_is_empty_under_f1(entry):
    model = quick(entry, criterion="f1", random_state=0).fit(X[:100], Y[:100])
    assert model.predict(X[100:]).any(axis=1).all()


@LEARNERS
def test_the_chain_is_conditioned_exactly(learner):
    [chain] = PCC(learner, order=[2, 0, 4, 1, 3]).fit(X, Y).chains_
    assert joint_by_hand(chain, X)[:, 0].mean() > 0.05  # what conditioning has to remove
    expected = conditioned_by_hand(chain, X[:9])
    assert chain.joint(X[:9]) == pytest.approx(expected)
    vectors = np.broadcast_to(every_vector(5), (9, 32, 5))
    assert np.exp(chain.log_probability(X[:9], vectors)) == pytest.approx(expected)
    assert (chain.beam(X[:9], 32)[:, 0] == every_vector(5)[expected.argmax(axis=1)]).all()


@LEARNERS
def test_samples_follow_the_conditioned_chain(learner):
    [chain] = PCC(learner).fit(X, Y).chains_
    [samples] = chain.sample(X[:1], np.random.default_rng(0).random((20_000, 5)))
    counts = np.bincount(samples @ 2 ** np.arange(5)[::-1], minlength=32)
    expected = 20_000 * conditioned_by_hand(chain, X[:1])[0]
    often = expected > 5
    assert counts[0] == 0
    scaled = expected[often] * counts[often].sum() / expected[often].sum()
    assert chisquare(counts[often], scaled).pvalue > 0.001


@pytest.mark.parametrize("criterion", ["f1", "accuracy", "hamming", "subset"])
def test_pcc_takes_the_bayes_decision_under_the_conditioned_chain(criterion):
    model = PCC(criterion=criterion).fit(X, Y)
    joint = conditioned_by_hand(model.chains_[0], X)
    assert regrets(criterion, joint, model.predict(X).astype(bool)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("method", [PCC, CFT])
def test_the_empty_set_stays_where_it_is_the_best_guess_or_occurs(method):
    assert not method(criterion="hamming").fit(X, Y).predict(X).any(axis=1).all()
    with_empty_rows = Y * (np.arange(len(Y)) % 2)[:, None]
    assert not method(criterion="f1").fit(X, with_empty_rows).predict(X).any(axis=1).all()
