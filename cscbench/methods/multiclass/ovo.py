"""One versus one: cost-blind."""

from cscbench.arrays import Floats
from cscbench.learners.declaration import estimator_class
from cscbench.methods.multiclass.examples import Examples
from cscbench.methods.multiclass.round_robin import RoundRobin


@estimator_class
class OVO(RoundRobin):
    """One versus one: learn each pair of classes from the examples of those two, and vote.

    It is cost-blind.

    Notes
    -----
    A tied vote goes to the first class, as in LIBSVM.

    Examples
    --------
    >>> OVO().fit([[0], [1], [2]], ["a", "b", "c"]).predict([[1.9]]).tolist()
    ['c']
    """

    def _n_players(self, examples: Examples) -> int:
        return examples.n_classes

    def _preferences(self, examples: Examples, i: int, j: int) -> Floats:
        return examples.is_right(j).astype(float) - examples.is_right(i)
