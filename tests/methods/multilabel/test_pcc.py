from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chisquare
from sklearn import multioutput
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from cscbench import ECC, EPCC, PCC, ClassifierChain, MultilabelConstant
from cscbench.costs.criteria import PricedHamming, as_criterion
from cscbench.learners.linear import Logistic
from cscbench.methods.multilabel import pcc
from cscbench.methods.multilabel.inference import cheapest_listed, exact_rule
from tests.methods.multilabel.synthetic import noisy_labels

WITH_A_RULE = ["subset", "hamming", "rank", "f1", PricedHamming(1, 4)]
WITHOUT_A_RULE = ["accuracy", {"f1": 1, "hamming": 5}]
LEARNERS = pytest.mark.parametrize("learner", [Logistic(), GaussianNB()], ids=["linear", "general"])


def every_vector(n_labels):
    return np.array(list(product([False, True], repeat=n_labels)))


def joint_by_hand(chain, X):
    """The product of the links' probabilities, for one label vector at a time."""
    rows, columns = np.arange(len(X)), []
    for vector in every_vector(len(chain.order)):
        q, path = np.ones(len(X)), vector[chain.order]
        for position, link in enumerate(chain.links):
            of_one = link.on(X).probabilities(rows, np.tile(path[:position], (len(X), 1)))
            q *= of_one if path[position] else 1 - of_one
        columns.append(q)
    return np.transpose(columns)


def regrets(criterion, joint, predicted):
    """How much more each prediction is expected to cost than the best of all 2^L."""
    criterion, vectors = as_criterion(criterion), every_vector(predicted.shape[1])
    least = (joint @ criterion.pairwise(vectors, vectors)).min(axis=1)
    return (joint * criterion.pairwise(vectors, predicted).T).sum(axis=1) - least


@st.composite
def distributions(draw):
    """Any joint over up to 6 labels, with many zeros and ties."""
    size = 2 ** draw(st.integers(1, 6))
    counts = draw(arrays(float, (3, size), elements=st.integers(0, 9), fill=st.just(0)))
    counts[:, draw(st.integers(0, size - 1))] += 1
    return counts / counts.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("criterion", WITH_A_RULE, ids=str)
@given(joint=distributions())
def test_each_rule_matches_brute_force_on_any_distribution(criterion, joint):
    vectors = every_vector(int(np.log2(joint.shape[1])))
    rule = exact_rule(as_criterion(criterion))
    for listed in (vectors[None], np.tile(vectors, (3, 1, 1))):
        assert regrets(criterion, joint, rule(listed, joint)).max() < 1e-12


@LEARNERS
@pytest.mark.parametrize("n_labels", [1, 2, 4, 6])
@pytest.mark.parametrize("method", [PCC(order="random"), EPCC(n_chains=3)], ids=["pcc", "epcc"])
def test_a_full_beam_and_exact_statistics_match_brute_force(method, learner, n_labels):
    X, Y = noisy_labels(120, n_labels)
    model = method.set_params(estimator=learner, beam_width=2**n_labels).fit(X, Y)
    joint = np.mean([joint_by_hand(chain, X) for chain in model.chains_], axis=0)
    for criterion in WITH_A_RULE + WITHOUT_A_RULE:
        predicted = model.set_params(criterion=criterion).predict(X)
        assert regrets(criterion, joint, predicted).max() < 1e-12


@LEARNERS
def test_samples_follow_the_joint_and_not_the_product_of_marginals(learner):
    X, Y = noisy_labels(300, 4)
    Y[:200, 3] = Y[:200, 0]
    (chain,) = PCC(learner, order=[2, 0, 3, 1]).fit(X, Y).chains_
    rows, n_samples, vectors = X[:3] / 4, 20_000, every_vector(4)
    samples = chain.sample(rows, np.random.default_rng(0).random((n_samples, 4)))
    for drawn, joint in zip(samples, joint_by_hand(chain, rows), strict=True):
        counts = np.bincount(drawn @ [8, 4, 2, 1], minlength=16)
        marginals = joint @ vectors
        independent = np.where(vectors, marginals, 1 - marginals).prod(axis=1)
        assert chisquare(counts, n_samples * joint).pvalue > 1e-3
        assert chisquare(counts, n_samples * independent).pvalue < 1e-9


@pytest.mark.parametrize("criterion", WITH_A_RULE + WITHOUT_A_RULE, ids=str)
@pytest.mark.parametrize("method", [PCC(), EPCC(n_chains=3)], ids=["pcc", "epcc"])
def test_the_default_beam_and_samples_come_close_to_brute_force(method, criterion):
    X, Y = noisy_labels(200, 9)
    model = method.set_params(criterion=criterion).fit(X, Y)
    joint = np.mean([chain.joint(X[:40]) for chain in model.chains_], axis=0)
    assert regrets(criterion, joint, model.predict(X[:40])).mean() < 0.005


def test_the_cheapest_sample_need_not_be_the_commonest():
    samples = np.array([[[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]]], dtype=bool)
    chosen = cheapest_listed(samples, np.full((1, 5), 0.2), as_criterion("accuracy"))
    assert chosen.tolist() == [[True, True]]  # 0.6, against 0.5 for each of the others


def test_the_linear_walk_equals_the_general_one_on_a_long_chain():
    X, Y = noisy_labels(150, 40)
    draws = np.random.default_rng(0).random((30, 40))
    linear, general = (
        PCC(learner).fit(X, Y).chains_[0]
        for learner in (
            Logistic(standardise=False),
            LogisticRegression(solver="newton-cholesky", tol=1e-10),
        )
    )
    assert (linear.predict(X) == general.predict(X)).all()
    assert (linear.sample(X, draws) == general.sample(X, draws)).all()


@LEARNERS
def test_cc_is_pcc_with_a_beam_of_one(learner):
    X, Y = noisy_labels(200, 6)
    greedy = ClassifierChain(learner, order="random").fit(X, Y).predict(X)
    model = PCC(learner, criterion="subset", order="random", beam_width=1).fit(X, Y)
    assert (model.predict(X) == greedy).all()
    assert (model.set_params(beam_width=8).predict(X) != greedy).any()


@pytest.mark.parametrize("learner", [GaussianNB(), RidgeClassifier()])
def test_cc_equals_scikit_learn(learner):
    X, Y = noisy_labels(200, 5)
    order = [3, 1, 4, 0, 2]
    peer = multioutput.ClassifierChain(learner, order=order).fit(X, Y)
    assert (ClassifierChain(learner, order=order).fit(X, Y).predict(X) == peer.predict(X)).all()


def test_the_joint_equals_that_of_scikit_learns_chain():
    X, Y = noisy_labels(200, 3)
    peer = multioutput.ClassifierChain(GaussianNB(), order=[2, 0, 1]).fit(X, Y)
    predicted, of_one = peer.predict(X).astype(int), peer.predict_proba(X)
    (chain,) = PCC(GaussianNB(), order=[2, 0, 1]).fit(X, Y).chains_
    ours = chain.joint(X)[np.arange(200), predicted @ [4, 2, 1]]
    np.testing.assert_allclose(ours, np.where(predicted, of_one, 1 - of_one).prod(axis=1))


def test_ecc_takes_a_strict_majority_of_different_chains():
    X, Y = noisy_labels(100, 5)
    model = ECC(n_chains=4).fit(X, Y)
    votes = sum(chain.predict(X).astype(int) for chain in model.chains_)
    assert (votes == 2).any()
    assert (model.predict(X) == (votes >= 3)).all()
    assert len({tuple(chain.order) for chain in model.chains_}) > 1


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    X, Y = noisy_labels(30, 10)
    model = PCC(criterion="accuracy").fit(X, Y)
    expected = model.predict(X)
    monkeypatch.setattr(pcc, "_BITS_AT_ONCE", 1)
    assert (model.predict(X) == expected).all()


def test_only_a_criterion_without_a_rule_has_a_caveat():
    def f1(y_true, y_pred):
        return 0.0

    X, Y = noisy_labels(30, 10)
    assert not hasattr(PCC(criterion="accuracy"), "caveat_")
    for criterion in [*WITH_A_RULE, {"f1": 3}]:
        assert not hasattr(PCC(criterion=criterion).fit(X, Y), "caveat_")
    for criterion in [*WITHOUT_A_RULE, f1]:
        assert "approximate" in PCC(criterion=criterion).fit(X, Y).caveat_


@pytest.mark.parametrize(("n_labels", "is_approximate"), [(8, False), (9, True)])
def test_there_is_no_caveat_where_every_vector_is_weighed(n_labels, is_approximate):
    model = PCC(criterion="accuracy").fit(*noisy_labels(30, n_labels))
    assert hasattr(model, "caveat_") == is_approximate


@pytest.mark.parametrize("criterion", WITH_A_RULE + WITHOUT_A_RULE, ids=str)
@pytest.mark.parametrize("n_labels", [5, 11])
def test_the_constant_is_the_best_of_all_vectors(criterion, n_labels):
    X, Y = noisy_labels(60, n_labels)
    least = as_criterion(criterion).pairwise(Y, every_vector(n_labels)).mean(axis=0).min()
    paid = -MultilabelConstant(criterion=criterion).fit(X, Y).score(X, Y)
    exact = n_labels <= 10 or criterion in WITH_A_RULE
    assert paid == pytest.approx(least, rel=1e-12 if exact else 0.02)
