"""Partial vectors and interval orders against enumeration under the costs' definitions."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given

from cscbench.costs.cautious_scores import UNDECIDED
from cscbench.errors import InputError
from cscbench.methods.credal.marginals import MarginalBounds
from cscbench.methods.credal.rules import maximality
from cscbench.methods.credal.sets import ConvexHull, ProbabilityTree
from cscbench.methods.multilabel.chain import all_vectors
from tests.methods.credal.random_sets import KINDS, random_set, seeds

VECTORS, RANKINGS = all_vectors(3), list(permutations(range(3)))


def ranking_cost(truth, ranking):
    return sum(not truth[early] and truth[late] for early, late in combinations(ranking, 2))


def hamming_costs(vectors):
    return (vectors[:, None] != vectors).sum(axis=2)


def ranking_costs(vectors, rankings):
    return [[ranking_cost(truth, ranking) for ranking in rankings] for truth in vectors]


def independent(marginals):
    vectors = all_vectors(marginals.shape[1])
    return np.where(vectors, marginals[:, None], 1 - marginals[:, None]).prod(axis=2)


def test_the_talks_ranking_costs_3():
    truth, ranking = np.array([1, 1, 0, 1, 0, 0]), np.array([4, 3, 1, 5, 2, 6]) - 1
    assert ranking_cost(truth, ranking) == 3
    # The form that the enumeration uses: places, less those of a perfect ranking.
    assert ranking.argsort() @ truth - (0 + 1 + 2) == 3


def test_the_marginal_rule_is_loose_on_the_published_tree():
    tree = ProbabilityTree([0.456, 0.138, 0.613], [0.556, 0.238, 0.713])
    vectors = all_vectors(2).astype(int)
    assert vectors[maximality(tree, hamming_costs(vectors))].tolist() == [[0, 0], [1, 0], [1, 1]]
    assert MarginalBounds.of_joint(tree).partial_vectors().tolist() == [[UNDECIDED, UNDECIDED]]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("constraints", "ratio")])
@given(seed=seeds)
def test_the_outer_approximations_hold_every_maximal_answer(kind, seed):
    joint, _ = random_set(kind, np.random.default_rng(seed), len(VECTORS), width=0.1)
    bounds = MarginalBounds.of_joint(joint)
    [partial], [order] = bounds.partial_vectors(), bounds.interval_orders()
    for vector in VECTORS[maximality(joint, hamming_costs(VECTORS))]:
        assert ((vector == partial) | (partial == UNDECIDED)).all()
    for ranking in np.array(RANKINGS)[maximality(joint, ranking_costs(VECTORS, RANKINGS))]:
        assert not any(order[late, early] for early, late in combinations(ranking, 2))


@given(seed=seeds)
def test_the_exact_sets_equal_maximality_over_the_joint_distributions(seed):
    rng = np.random.default_rng(seed)
    members = 0.6 * rng.random(4) + 0.4 * rng.random((3, 4))
    box = members.min(axis=0), members.max(axis=0)
    corners = np.array(list(product(*np.transpose(box))))
    for bounds, extremes in [
        (MarginalBounds.of_members([members]), members),
        (MarginalBounds(*box), corners),
    ]:
        joint = ConvexHull(independent(extremes))
        vectors, [maximal] = bounds.maximal_vectors()
        assert np.array_equal(maximal, maximality(joint, hamming_costs(vectors)))
        rankings, [maximal] = bounds.maximal_rankings()
        assert np.array_equal(maximal, maximality(joint, ranking_costs(vectors, rankings)))
    minimax = joint.upper_expectation(hamming_costs(vectors)).argmin()
    assert np.array_equal(bounds.minimax_vectors(), [vectors[minimax]])


def test_ties_are_undecided():
    bounds = MarginalBounds([0.5, 0.1 + 0.2, 0.1], [0.9, 0.5, 0.3])
    assert bounds.partial_vectors().tolist() == [[UNDECIDED, UNDECIDED, 0]]
    assert np.argwhere(bounds.interval_orders()[0]).tolist() == [[0, 2]]


def test_log_odds_order_labels_that_are_all_but_certain():
    bounds = MarginalBounds.of_log_odds([-np.inf, -90, 50, 70], [-np.inf, -80, 60, 75])
    assert np.array_equal(bounds.interval_orders()[0], np.tri(4, k=-1))
    rankings, [maximal] = bounds.maximal_rankings()
    assert rankings[maximal].tolist() == [[3, 2, 1, 0]]
    # Leaving the first label on risks 1 - e^-50, and leaving it off risks 1 - e^-60.
    wide = MarginalBounds.of_log_odds([-50, -60], [60, 50])
    assert wide.minimax_vectors().tolist() == [[True, False]]


def test_too_many_labels_to_enumerate_are_refused():
    with pytest.raises(InputError, match="up to 6 labels, and there are 7"):
        MarginalBounds(np.zeros(7), np.ones(7)).maximal_rankings()
