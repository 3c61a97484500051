import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from cscbench import CFT
from cscbench.costs.criteria import PricedHamming, as_criterion
from cscbench.learners.linear import Logistic
from cscbench.methods.multilabel import cft
from cscbench.methods.multilabel.links import fit_link
from tests.methods.multilabel.synthetic import noisy_labels


class Scripted(ClassifierMixin, BaseEstimator):
    """Keeps its training set, and answers h1 = 0, h2 = y1 and h3 = not y2 whatever it holds."""

    def fit(self, X, y, sample_weight=None):
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        nodes = [(int(row[0]), "".join(str(int(bit)) for bit in row[1:])) for row in X]
        self.taught_ = sorted(zip(nodes, y.astype(int), weights, strict=True))
        return self

    def predict(self, X):
        level = X.shape[1] - 1
        return [np.zeros(len(X)), X[:, -1], 1 - X[:, -1]][level].astype(bool)


def assert_taught(model, level, expected):
    """``expected`` lists (example, prefix, label, gap in F1). Weights are gaps of mean 1."""
    taught = model.chain_.links[level].classifier.models[0].taught_
    assert [(*node, label) for node, label, _ in taught] == [row[:3] for row in expected]
    gaps = np.array([row[3] for row in expected])
    np.testing.assert_allclose([weight for *_, weight in taught], gaps / gaps.mean())


# Example 0 has the labels 110 and example 1 has 001. The F1 of each leaf:
#
#   leaf        000  001  010  011  100  101  110  111
#   example 0    0    0   2/3  1/2  2/3  1/2   1   4/5
#   example 1    0    1    0   2/3   0   2/3   0   1/2
#
# The scripted classifiers complete 0 and 00 to 001, 01 to 010, 10 to 101, and 1 and 11 to 110.
X, Y = [[0], [1]], [[1, 1, 0], [0, 0, 1]]


def test_the_first_pass_matches_a_hand_worked_tree():
    model = CFT(Scripted(), criterion="f1", max_passes=1).fit(X, Y)
    assert_taught(model, 2, [(0, "11", 0, 1 - 4 / 5), (1, "00", 1, 1 - 0)])
    # Example 0 compares 101 with 110. Flipping one bit of its truth would compare 100 with 110.
    assert_taught(model, 1, [(0, "1", 1, 1 - 1 / 2), (1, "0", 0, 1 - 0)])
    assert_taught(model, 0, [(0, "", 1, 1 - 0), (1, "", 0, 1 - 0)])


def test_later_passes_match_a_hand_worked_tree():
    model = CFT(Scripted(), criterion="f1").fit(X, Y)
    # The tree predicts 001. That adds the nodes 0 and 00 to example 0, and nothing to example 1.
    # At 00 its leaves 000 and 001 tie, which teaches nothing. At 0 it compares 001 with 010.
    assert_taught(model, 2, [(0, "11", 0, 1 / 5), (1, "00", 1, 1)])
    assert_taught(model, 1, [(0, "0", 1, 2 / 3), (0, "1", 1, 1 / 2), (1, "0", 0, 1)])
    assert_taught(model, 0, [(0, "", 1, 1), (1, "", 0, 1)])
    assert model.n_passes_ == 2  # the second pass predicts 001 again
    assert model.predict(X).tolist() == [[0, 0, 1]] * 2


@pytest.mark.parametrize("criterion", ["f1", PricedHamming(1, [2, 5, 9, 3])], ids=str)
def test_the_weights_match_a_plain_restatement_of_the_algorithm(criterion, monkeypatch):
    X, Y = noisy_labels(25, 4)
    fits = []

    def recording(learner, X, problem, prefixes, *rest):
        fits.append((problem, prefixes, fit_link(learner, X, problem, prefixes, *rest)))
        return fits[-1][2]

    def completed(links, row, path):
        for link in links[len(path) :]:
            of_one = link.on(X).probabilities([row], np.array([path]).reshape(1, len(path)))
            path = (*path, bool(of_one[0] > 0.5))
        return path

    monkeypatch.setattr(cft, "fit_link", recording)
    assert CFT(criterion=criterion, max_passes=3).fit(X, Y).n_passes_ == 3
    cost, paths = as_criterion(criterion), {(row, tuple(y == 1)) for row, y in enumerate(Y)}
    for first in range(0, 12, 4):
        levels = fits[first : first + 4][::-1]
        links = [link for *_, link in levels]
        for level, (problem, prefixes, _) in enumerate(levels):
            nodes = list(zip(problem.rows, map(tuple, prefixes), strict=True))
            assert sorted(nodes) == sorted({(row, path[:level]) for row, path in paths})
            leaves = [[completed(links, n, (*path, bit)) for n, path in nodes] for bit in (0, 1)]
            gaps = np.subtract(*(cost.losses(Y[problem.rows], side) for side in leaves))
            signed = np.where(problem.targets, problem.weights, -problem.weights)
            np.testing.assert_allclose(signed, gaps / np.abs(gaps[gaps != 0]).mean(), atol=1e-8)
        paths |= {(row, completed(links, row, ())) for row in range(len(X))}


def test_the_linear_route_equals_the_general_one():
    X, Y = noisy_labels(150, 6)
    linear, general = (
        CFT(learner, criterion="f1", max_passes=3).fit(X, Y).predict(X)
        for learner in (
            Logistic(standardise=False),
            LogisticRegression(solver="newton-cholesky", tol=1e-10),
        )
    )
    assert (linear == general).all()


def test_the_order_of_the_levels_does_not_mix_up_the_labels():
    def first_label_only(y_true, y_pred):
        return float(y_true[0] != y_pred[0])

    X, Y = noisy_labels(60, 3)
    model = CFT(DecisionTreeClassifier(), criterion=first_label_only, order=[1, 2, 0]).fit(X, Y)
    assert (model.predict(X)[:, 0] == Y[:, 0]).all()
