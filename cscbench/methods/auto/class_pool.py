"""Class probabilities from the pool."""

import numpy as np
from scipy.special import softmax

from cscbench.arrays import Floats, Ints
from cscbench.methods.auto.blend import Blend
from cscbench.methods.auto.folds import thinned
from cscbench.methods.auto.member import Member
from cscbench.methods.auto.recipe import Recipe

MIN_ORDERED_CLASSES = 4  # three would often look ordered by chance
EXTRA_ROWS = 5  # added to each class's size, so that no single row rules the blend
MAX_BLENDED_ROWS = 30_000


class ClassPool:
    """If the classes are ``ordered``, regressors of their rank join the pool."""

    def __init__(self, n_classes: int, *, ordered: bool) -> None:
        self.n_classes = n_classes
        self.ordered = ordered

    def fit_predict(self, X: Floats, y: Ints, counts: Ints, recipe: Recipe) -> Floats:
        """Fit, and return out-of-fold probabilities for the rows ``recipe.folds.estimated``.

        ``counts`` are the classes' sizes before any rows were thinned out.
        """
        self.seen, codes = np.unique(y, return_inverse=True)
        estimated, n_seen = recipe.folds.estimated, len(self.seen)
        if n_seen == 1:
            return self.predict(X[estimated])
        marks, counts = np.eye(n_seen)[codes], counts[self.seen]
        self.members, estimates = recipe.with_share(0.7 if self.ordered else 1).fit(
            "classes", X, marks
        )
        self.regressors: list[Member] = []
        ranks: list[Floats] = []
        if self.ordered:
            truth = 1.0 * codes[:, None]
            self.regressors, ranks = recipe.with_share(0.3).fit("ranks", X, truth)
            self.errors = [max(float(np.std(each - truth[estimated])), 0.1) for each in ranks]
        evidence, codes = self._evidence(estimates, ranks), codes[estimated]
        rows = thinned(codes, MAX_BLENDED_ROWS, np.random.default_rng(recipe.seed))
        # A rare class is often costly, so balance the class weights, then correct the priors.
        self.sizes = counts + EXTRA_ROWS
        stands_for = counts / np.maximum(np.bincount(codes[rows], minlength=n_seen), 1)
        importance = (stands_for / self.sizes)[codes[rows]]
        patterns = np.vstack([np.eye(n_seen), np.log(marks.mean(axis=0) * n_seen)])
        truth = marks[estimated][rows]
        self.blend = Blend(
            evidence[:, rows], truth, patterns, exclusive=True, importance=importance
        )
        return self._probabilities(evidence)

    def predict(self, X: Floats) -> Floats:
        """A column for each class. One that had no training rows gets 0."""
        if len(self.seen) == 1:
            return self._for_all_classes(np.ones((len(X), 1)))
        estimates = [member.predict(X) for member in self.members]
        ranks = [member.predict(X) for member in self.regressors]
        return self._probabilities(self._evidence(estimates, ranks))

    def _probabilities(self, evidence: Floats) -> Floats:
        logits = self.blend.logits(evidence) + np.log(self.sizes)
        return self._for_all_classes(softmax(logits, axis=1))

    def _evidence(self, estimates: list[Floats], ranks: list[Floats]) -> Floats:
        layers = [member.evidence(e) for member, e in zip(self.members, estimates, strict=True)]
        for index, rank in enumerate(ranks):
            gaps = (rank - np.arange(len(self.seen))) / self.errors[index]
            layers.append(-4.5 * np.log1p(gaps**2 / 8))  # Student's t, with 8 degrees of freedom
        return np.array(layers)

    def _for_all_classes(self, probabilities: Floats) -> Floats:
        widened = np.zeros((len(probabilities), self.n_classes))
        widened[:, self.seen] = probabilities
        return widened


def is_ordinal(matrix: Floats) -> bool:
    """Whether every row of a square matrix rises with each step away from the diagonal.

    >>> distances = np.abs(np.arange(4) - np.arange(4)[:, None])
    >>> is_ordinal(distances), is_ordinal(1 - np.eye(4))
    (True, False)
    """
    outwards = np.where(np.tri(len(matrix), len(matrix) - 1, -1), -1, 1)
    return len(matrix) >= MIN_ORDERED_CLASSES and bool((np.diff(matrix) * outwards > 0).all())
