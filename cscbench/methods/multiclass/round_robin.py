"""The tournament behind OVO, CSOVO and WAP: one classifier per pair, and a vote."""

from itertools import combinations

import numpy as np

from cscbench.arrays import Estimator, Features, Floats, Ints
from cscbench.learners.fitting import fit_binary
from cscbench.learners.subproblem import Subproblem
from cscbench.methods.multiclass.base import MulticlassMethod
from cscbench.methods.multiclass.examples import Examples


class RoundRobin(MulticlassMethod):
    """The action with the most wins is predicted. A tie goes to the first, as in LIBSVM.

    Attributes
    ----------
    classifiers_ : BinaryClassifiers
        One for each pair of actions.
    """

    learner_sees_classes = False

    def _preferences(self, examples: Examples, i: int, j: int) -> Floats:
        """How much each example prefers j to i: the sign is its label, the size its weight."""
        raise NotImplementedError

    def _n_players(self, examples: Examples) -> int:
        return examples.n_actions

    def _fit(self, learner: Estimator, examples: Examples) -> None:
        pairs = list(combinations(range(self._n_players(examples)), 2))
        games = (game(("pair", i, j), self._preferences(examples, i, j)) for i, j in pairs)
        self.pairs_ = np.array(pairs, dtype=np.intp).reshape(-1, 2)
        self.classifiers_ = fit_binary(learner, examples.X, games, examples.seed, len(pairs))

    def _choose(self, X: Features) -> Ints:
        winners = np.where(self.classifiers_.predict(X), self.pairs_[:, 1], self.pairs_[:, 0])
        n_rows, n_actions = X.shape[0], len(self.actions_)
        ballots = winners + n_actions * np.arange(n_rows)[:, None]
        votes = np.bincount(ballots.ravel(), minlength=n_rows * n_actions)
        return votes.reshape(n_rows, n_actions).argmax(axis=1)


def game(id: tuple[str | int, ...], preferences: Floats, rows: Ints | None = None) -> Subproblem:
    """The weighted question "is the second contestant the better one?"."""
    return Subproblem(id, preferences > 0, np.abs(preferences), rows)
