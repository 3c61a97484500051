"""The multilabel naive credal classifier (Antonucci and Corani 2017), and the network it widens.

One root label is the parent of the others, and each label has its own copy of the features:

    P(y, x) = P(y_root) prod_j P(y_j | y_root) prod_j prod_i P(x_i | y_j)

A label is decided if the likeliest vector has the same value for it under every distribution. The
local sets vary independently, so the bounds on that ratio are exact, in time linear in L.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import log_expit, logit

from cscbench.arrays import Array, Estimator, Features, Floats, Ints
from cscbench.costs.arguments import TOLERANCE
from cscbench.costs.cautious_scores import UNDECIDED
from cscbench.errors import InputError
from cscbench.learners.binned_bayes import BinnedBayes
from cscbench.learners.declaration import estimator_class
from cscbench.learners.fitting import fit_binary
from cscbench.learners.parameters import check_count, check_number
from cscbench.learners.single import Fixed
from cscbench.methods.credal.widening import log_odds_bounds
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples

MOST_ROOTS = 31
ROWS_PER_FEATURE = 10


@dataclass
class LabelNetwork:
    """The labels' part of one network, as smoothed counts."""

    root: int
    of_root: Floats  # (2,): by its value
    of_children: Floats  # (2, 2, L): by the root's value, and then the label's

    @classmethod
    def of(cls, truth: Array, root: int, smoothing: float) -> "LabelNetwork":
        values = 1.0 * np.stack([truth == 0, truth == 1])
        pairs = np.einsum("rn,vnl->rvl", values[:, :, root], values)
        return cls(root, values[:, :, root].sum(axis=1) + smoothing, pairs + smoothing)

    def least_ratios(self, evidence: Floats, s: float) -> Floats:
        """(N, L) lower bounds on log(best vector with the label / best vector without it).

        ``evidence`` has (2, N, L) bounds on each label's log likelihood ratio.
        """
        odds = _odds_bounds(self.of_root, s)[:, None] + evidence[:, :, self.root]
        chances = _odds_bounds(self.of_children.swapaxes(0, 1), s)  # by bound, root's value, label
        off, on = chances[:, 0], chances[:, 1]
        pulls = np.stack([_least_pull(on, off, evidence), -_least_pull(off, on, evidence)])
        pulls[:, :, self.root] = 0
        odds = odds + pulls.sum(axis=2)
        # A child's ratio is monotone in what all the other labels say of the root.
        others, (if_off, if_on) = odds[:, :, None] - pulls, chances[0]
        with_it = np.maximum(others + log_expit(if_on), log_expit(if_off))
        without = np.maximum(others + log_expit(-if_on), log_expit(-if_off))
        ratios = evidence[0] + (with_it - without).min(axis=0)
        ratios[:, self.root] = odds[0]
        return ratios

    def ratio_bounds(self, evidence: Floats, s: float) -> tuple[Floats, Floats]:
        """The upper bound is the lower one with 0 and 1 exchanged."""
        mirror = LabelNetwork(self.root, self.of_root[::-1], self.of_children[::-1, ::-1])
        return self.least_ratios(evidence, s), -mirror.least_ratios(-evidence[::-1], s)


def _odds_bounds(counts: Floats, s: float) -> Floats:
    """On the log odds of a 1, from counts whose first axis is the value."""
    return np.log([counts[1] / (counts[0] + s), (counts[1] + s) / counts[0]])


def _least_pull(own: Floats, rival: Floats, evidence: Floats) -> Floats:
    """The least log ratio of a child's best values, under two values of the root.

    ``own`` and ``rival`` bound its log odds under each. Between the points where ``own`` stops
    being able to balance the evidence, the ratio is concave, so four points are enough.
    """
    points = np.stack([*evidence, *(np.clip(-bound, *evidence) for bound in own)])

    def best(odds: Floats) -> Floats:
        return np.maximum(log_expit(odds) + points, log_expit(-odds))

    return (best(np.clip(-points, *own)) - np.maximum(*map(best, rival))).min(axis=0)


@estimator_class
class MultilabelNBC(MultilabelMethod):
    """The likeliest label vector in a naive Bayes network with one root label. It is cost-blind.

    Parameters
    ----------
    estimator : None
        It takes no learner.
    root : int or None
        The root label's column. None takes each label in turn, up to the 31 most balanced, and
        lets more than half of these networks decide.
    max_features : int
        A label keeps the features with the most information on it: one for every 10 rows of its
        rarer value, and at most this many. With more, the bounds of a rare label hold every value.
    n_bins : int
        The most bins for a feature.
    smoothing : float
        What is added to each count.

    References
    ----------
    .. [1] A. Antonucci and G. Corani. The multilabel naive credal classifier. International
           Journal of Approximate Reasoning, 2017.

    Examples
    --------
    >>> MultilabelNBC().fit([[0], [1]] * 8, [[1, 0], [0, 1]] * 8).predict([[1]])
    array([[0, 1]])
    """

    root: int | None = None
    max_features: int = 10
    n_bins: int = 6
    smoothing: float = 0.1

    def _given_or_default_learner(self) -> Estimator:
        if self.estimator is not None:
            raise InputError(f"{type(self).__name__} takes no learner. Got {self.estimator!r}.")
        return BinnedBayes(self.n_bins, self.smoothing)

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        count = check_count("max_features", self.max_features)
        smoothing = check_number("smoothing", self.smoothing, closed="neither")
        truth = examples.truth
        rarer = np.minimum((truth == 0).sum(axis=0), (truth == 1).sum(axis=0))
        models = fit_binary(learner, examples.X, examples.by_label(), examples.seed).models
        self.models_: list[Any] = [
            model.keep_features(kept) if isinstance(model, BinnedBayes) else model
            for model, kept in zip(models, (rarer // ROWS_PER_FEATURE).clip(1, count), strict=True)
        ]
        roots = np.argsort(-rarer, kind="stable")[:MOST_ROOTS].tolist()
        if self.root is not None:
            if self.root not in range(examples.n_labels):
                raise InputError(f"root must be from 0 to {examples.n_labels - 1}, or None")
            roots = [int(self.root)]
        self.networks_ = [LabelNetwork.of(truth, root, smoothing) for root in roots]

    def _decided(self, X: Features, s: float) -> tuple[Array, Array]:
        """The labels that most networks find surely present, and surely absent."""
        evidence = np.zeros((2, X.shape[0], len(self.models_)))
        for label, model in enumerate(self.models_):
            if not isinstance(model, Fixed):
                prior = logit(model.class_counts_[1] / model.class_counts_.sum())
                evidence[..., label] = log_odds_bounds(model, X, s) - prior
        votes = np.zeros(evidence.shape)
        for network in self.networks_:
            lower, upper = network.ratio_bounds(evidence, s)
            votes += [lower > TOLERANCE, upper < -TOLERANCE]
        present, absent = 2 * votes > len(self.networks_)
        return present, absent

    def _predict(self, X: Features) -> Array:
        return self._decided(X, 0)[0]


@estimator_class
class MultilabelNCC(MultilabelNBC):
    """The multilabel naive credal classifier: labels of 1, 0 and undecided. It is cost-blind.

    Parameters
    ----------
    s : float
        How many unseen examples could contradict each table of counts.

    Notes
    -----
    We could not open the paper. The local sets, which are those of ``NCC``, the choice of features
    and the vote among the roots are ours.

    References
    ----------
    .. [1] A. Antonucci and G. Corani. The multilabel naive credal classifier. International
           Journal of Approximate Reasoning, 2017.

    Examples
    --------
    >>> X, Y = [[0]] * 20 + [[1]] * 20, [[1, 0]] * 30 + [[1, 1]] * 10
    >>> MultilabelNCC().fit(X, Y).predict_partial([[0], [1]]).tolist()
    [[1, 0], [1, -1]]
    """

    s: float = 2.0

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        check_number("s", self.s, 0)
        super()._fit(learner, examples)

    def predict_partial(self, X: Any) -> Ints:
        """(N, L) of 1, 0, and -1 for undecided."""
        X = self._check_features(X, fitting=False)
        return np.select(self._decided(X, check_number("s", self.s, 0)), [1, 0], UNDECIDED)
