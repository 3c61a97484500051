"""Random k-labelsets (Tsoumakas and Vlahavas 2007).

Fit a label powerset on each of several small random groups of labels. A label is predicted if more
than half of the groups that hold it say so.
"""

from math import ceil, comb

import numpy as np

from cscbench.arrays import Array, Estimator, Features
from cscbench.errors import InputError
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_count
from cscbench.learners.single import fit_one
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multilabel.base import MultilabelMethod
from cscbench.methods.multilabel.examples import Examples, LabelSets
from cscbench.methods.multilabel.powerset import expecting_many_classes
from cscbench.steps import counted


@estimator_class
class RAkEL(MultilabelMethod):
    """Random k-labelsets: a vote of label powersets on small random groups of labels.

    It is cost-blind.

    Parameters
    ----------
    group_size : int
        The labels in a group.
    n_groups : int or None
        The number of different groups. None means twice the number of labels.

    Attributes
    ----------
    groups_ : list
        The labels of each group.

    Notes
    -----
    The defaults, 2L different triples, are those of the R package utiml. The first triples are
    drawn so that they cover every label.

    References
    ----------
    .. [1] G. Tsoumakas and I. Vlahavas. Random k-labelsets: an ensemble method for multilabel
           classification. ECML 2007.

    Examples
    --------
    >>> RAkEL().fit([[0], [9]], [[1, 0, 0, 1], [0, 1, 0, 1]]).predict([[8]])
    array([[0, 1, 0, 1]])
    """

    learner_sees_classes = False

    group_size: int = 3
    n_groups: int | None = None

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        self.groups_ = self._draw_groups(examples.n_labels, examples.rng("groups"))
        self.powersets_ = []
        for index, group in enumerate(counted(self.groups_, "group")):
            vectors, _, codes = LabelSets.of(examples.Y[:, group])
            problem = Subproblem(("group", index), codes)
            with expecting_many_classes():
                model = fit_one(learner, examples.X, problem, examples.seed)
            self.powersets_.append((vectors, model))

    def _predict(self, X: Features) -> Array:
        lead = np.zeros((X.shape[0], len(self.classes_)), dtype=int)
        for group, (vectors, model) in zip(self.groups_, self.powersets_, strict=True):
            lead[:, group] += np.where(vectors[model.predict(X)], 1, -1)
        return lead > 0

    def _draw_groups(self, n_labels: int, rng: np.random.Generator) -> Array:
        size = min(check_count("group_size", self.group_size), n_labels)
        wanted = 2 * n_labels if self.n_groups is None else check_count("n_groups", self.n_groups)
        needed = ceil(n_labels / size)
        if wanted < needed:
            raise InputError(
                f"n_groups must be at least {needed} to cover {n_labels} labels in groups of {size}"
            )
        # The first groups cover every label: one that no group held could never be predicted.
        cover = np.resize(rng.permutation(n_labels), (needed, size))
        groups = {tuple(sorted(group)) for group in cover}
        while len(groups) < min(wanted, comb(n_labels, size)):
            groups.add(tuple(sorted(rng.choice(n_labels, size, replace=False))))
        return np.array(sorted(groups))
