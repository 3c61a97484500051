"""What the three machines share. Each only restates its loss as the solver's one-sided terms."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from cscbench.arrays import Features, Floats, Ints
from cscbench.errors import InputError
from cscbench.learners.declaration import estimator_class
from cscbench.learners.parameters import check_choice, check_count, check_number
from cscbench.learners.sharing import SharedWork
from cscbench.learners.subproblem import Subproblem
from cscbench.learners.svm.model import Machines
from cscbench.learners.svm.rows import canonical
from cscbench.learners.svm.workspace import locate, opened
from cscbench.steps import counted

KERNELS = ("perceptron", "rbf", "linear")
FEATURES: dict[str, Any] = {"accept_sparse": "csr", "dtype": np.float64}
Terms = tuple[Ints, Floats, Floats]


@estimator_class
class KernelMachine(BaseEstimator):
    """A subclass restates its loss in ``_terms``.

    Parameters
    ----------
    C : float
        The price of the loss. An example's dual bound is ``C`` times its weight.
    kernel : str
        ``"perceptron"`` (minus the distance), ``"rbf"`` or ``"linear"``.
    gamma : float or None
        The RBF kernel is ``exp(-gamma * distance**2)``. None means 1 / n_features.
    tol : float
        The largest violation of optimality that is left, as in LIBSVM.
    max_iter : int
        The most steps for one machine, after which a ``ConvergenceWarning`` is given.
    memory_mb : float
        The budget for the Gram matrix. Past it, only recently used rows are kept.

    Attributes
    ----------
    n_features_in_ : int
        The number of features in training.
    n_iter_ : ndarray
        The solver's steps for each machine.
    """

    C: float = field(default=1.0, kw_only=False)
    kernel: str = "perceptron"
    gamma: float | None = None
    tol: float = 1e-3
    max_iter: int = 10_000_000
    memory_mb: float = 2048

    def share_work(self, X: Features) -> AbstractContextManager[SharedWork]:
        """A context in which all fits on rows of ``X`` share one Gram matrix."""
        return opened(canonical(X))

    def fit_batch(self, X: Features, subproblems: Sequence[Subproblem]) -> Machines:
        """Fit one machine for each cleaned subproblem, leaving this estimator as it is."""
        from cscbench.learners.svm.engine import DualProblem

        self._check_parameters()
        X = canonical(X)
        gamma = float(self.gamma or 1 / X.shape[1]) if self.kernel == "rbf" else 0.0
        workspace, point_of = locate(X)
        engine = workspace.engine(self.kernel, gamma, self.memory_mb)
        settings = float(self.C), float(self.tol), int(self.max_iter)
        solutions = []
        for each in counted(subproblems, "model"):
            assert each.rows is not None
            assert each.weights is not None
            problem = DualProblem(*self._terms(each, point_of[each.rows], each.weights), *settings)
            solution = engine.fit_warm(problem, each.id) if workspace.warm else engine.fit(problem)
            solutions.append(solution)
        machines = Machines.of(solutions, workspace.index.points, self.kernel, gamma)
        workspace.outputs[machines] = [solution.values for solution in solutions]
        return machines

    def _terms(self, problem: Subproblem, points: Ints, weights: Floats) -> Terms:
        """Points, targets and weights of the terms max(weight * (target - f(point)), 0)."""
        raise NotImplementedError

    def _check_parameters(self) -> None:
        check_choice("kernel", self.kernel, KERNELS)
        for name in ("C", "tol", "memory_mb", *(() if self.gamma is None else ("gamma",))):
            check_number(name, getattr(self, name), closed="neither")
        check_count("max_iter", self.max_iter)

    def _fit(self, X: Features, subproblems: Sequence[Subproblem]) -> Self:
        self.machines_ = self.fit_batch(X, subproblems)
        self.n_iter_ = self.machines_.steps
        return self

    def _scores(self, X: Features) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **FEATURES)
        return self.machines_.scores(X, np.arange(len(self.n_iter_)))

    def _shared_parameters(self) -> dict[str, Any]:
        names = ("C", "kernel", "gamma", "tol", "max_iter", "memory_mb")
        return {name: getattr(self, name) for name in names}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def checked_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    weights = np.asarray(1.0 if sample_weight is None else sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(count, weights)
    if weights.shape != (count,):
        raise InputError(f"sample_weight has shape {weights.shape}, but X has {count} rows.")
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise InputError("sample_weight is zero for all rows. At least one must be positive.")
    return weights
