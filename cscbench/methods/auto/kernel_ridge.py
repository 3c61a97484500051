"""Kernel ridge regression, whose leave-one-out estimates come with the fit.

With G = (K + ridge I)^-1, the coefficients are G t, and leaving row i out would estimate it as
t[i] - (G t)[i] / G[i, i].
"""

import warnings
from math import ceil
from typing import Literal

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.exceptions import ConvergenceWarning

from cscbench.arrays import Floats, Ints
from cscbench.methods.auto.folds import Folds
from cscbench.methods.auto.member import REFITS, KeepsRows, blocks, squared_distances
from cscbench.methods.auto.views import View
from cscbench.steps import counted

Metric = Literal["sqeuclidean", "cityblock"]

# The kernel is exp(-decay * distance / mean distance).
DECAYS = {"sqeuclidean": (0.25, 1.0, 4.0), "cityblock": (0.5, 2.0)}
RIDGES = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
MIN_TUNING_ROWS, MAX_TUNING_ROWS = 500, 1000
# More rows than the first are cut into regions, each with a model that also sees past its border.
MAX_EXACT_ROWS, REGION_ROWS, ROWS_SEEN_BY_REGION = 4500, 2000, 3000
COEFFICIENT_BITS = 11  # below the targets' spread, where there are regions


class KernelRidge(KeepsRows):
    def __init__(self, view: View, metric: Metric, seed: int) -> None:
        self.view = view
        self.metric = metric
        self.seed = seed

    def _fit(self, X: Floats, targets: Floats) -> Floats:
        self.X, self.points, self.mean = X, self.view.transform(X), targets.mean(axis=0)
        targets = targets - self.mean
        self.centres = self._region_centres()
        to_centres = _distances(self.points, self.centres, "sqeuclidean")
        home = to_centres.argmin(axis=1)
        detours = to_centres - to_centres.min(axis=1, keepdims=True)
        size = len(X) if len(self.centres) == 1 else ROWS_SEEN_BY_REGION
        shuffled = np.random.default_rng(self.seed).permutation(len(X))

        self.rows: list[Ints] = []
        self.coefficients: list[Floats] = []
        estimates = np.empty(targets.shape)
        for region, detour in enumerate(counted(detours.T, "region")):
            rows = shuffled[np.argsort(detour[shuffled], kind="stable")[:size]]
            coefficients, left_out = self._solve(rows, targets[rows])
            if len(self.centres) > 1:
                coefficients = _coarse(coefficients, targets)
            self.rows.append(rows.astype(np.int32))
            self.coefficients.append(coefficients)
            at_home = home[rows] == region
            estimates[rows[at_home]] = left_out[at_home]
            unseen = np.setdiff1d(np.flatnonzero(home == region), rows)
            estimates[unseen] = self._in_region(region, self.points[unseen])
        return estimates + self.mean

    def predict(self, X: Floats) -> Floats:
        points = self.view.transform(X)
        home = _distances(points, self.centres, "sqeuclidean").argmin(axis=1)
        estimates = np.empty((len(X), len(self.mean)))
        for region in np.unique(home):
            estimates[home == region] = self._in_region(region, points[home == region])
        return estimates + self.mean

    def _tune(self, X: Floats, targets: Floats, folds: Folds) -> None:
        """The decay and ridge of least out-of-fold error on a sample."""
        rng = np.random.default_rng(self.seed)
        sample = rng.permutation(len(X))[: np.clip(len(X) // 8, MIN_TUNING_ROWS, MAX_TUNING_ROWS)]
        targets, folds = targets[sample] - targets.mean(axis=0), folds.among(sample)
        parts = folds.parts(np.zeros_like(sample), REFITS, rng) if folds.are_related else []
        distances = _distances_among(self.view.transform(X[sample]), self.metric)
        unit = max(distances.mean(), 1e-12)
        errors = {}
        for decay in DECAYS[self.metric]:
            kernel = np.exp(-decay / unit * distances)
            by_part = [_held_out_errors(kernel, targets, *part) for part in parts]
            by_ridge = np.sum(by_part, axis=0) if parts else _left_out_errors(kernel, targets)
            for ridge, error in zip(RIDGES, by_ridge, strict=True):
                errors[float(decay / unit), ridge] = round(error / targets.size, 12)
        self.decay, self.ridge = min(errors, key=errors.__getitem__)

    def _region_centres(self) -> Floats:
        from sklearn.cluster import KMeans

        if len(self.points) <= MAX_EXACT_ROWS:
            return self.points[:1]
        count = ceil(len(self.points) / REGION_ROWS)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # few distinct rows do no harm
            clusters = KMeans(count, n_init=1, max_iter=20, random_state=self.seed % 2**32)
            return clusters.fit(self.points).cluster_centers_

    def _solve(self, rows: Ints, targets: Floats) -> tuple[Floats, Floats]:
        """The coefficients, and the leave-one-out estimates. One square array serves throughout."""
        kernel = self._kernel(_distances_among(self.points[rows], self.metric))
        kernel[np.diag_indices(len(rows))] += self.ridge
        factor = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
        root, _ = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)  # G = root' root
        coefficients = root.T @ (root @ targets)
        return coefficients, targets - coefficients / np.einsum("ij,ij->j", root, root)[:, None]

    def _in_region(self, region: int, points: Floats) -> Floats:
        known = self.points[self.rows[region]]
        estimates = np.empty((len(points), len(self.mean)))
        for block in blocks(len(points), len(known)):
            kernel = self._kernel(_distances(points[block], known, self.metric))
            estimates[block] = kernel @ self.coefficients[region]
        return estimates

    def _kernel(self, distances: Floats) -> Floats:
        distances *= -self.decay
        # Denormal numbers would slow the factorisation many times over.
        return np.exp(np.maximum(distances, -40, out=distances), out=distances)


def _left_out_errors(kernel: Floats, targets: Floats) -> list[float]:
    values, vectors = linalg.eigh(kernel, driver="evd")
    rotated, squares = vectors.T @ targets, vectors**2
    inverses = (1 / (values[:, None] + ridge) for ridge in RIDGES)
    return [((vectors @ (rotated * one) / (squares @ one)) ** 2).sum() for one in inverses]


def _held_out_errors(kernel: Floats, targets: Floats, fit: Ints, held: Ints) -> list[float]:
    values, vectors = linalg.eigh(kernel[np.ix_(fit, fit)], driver="evd")
    rotated, across = vectors.T @ targets[fit], kernel[np.ix_(held, fit)] @ vectors
    estimates = (across @ (rotated / (values[:, None] + ridge)) for ridge in RIDGES)
    return [((one - targets[held]) ** 2).sum() for one in estimates]


def _coarse(coefficients: Floats, targets: Floats) -> Floats:
    """Without the last digits, which would fill most of a large model's file."""
    step = 2.0 ** (np.round(np.log2(targets.std() + 1e-30)) - COEFFICIENT_BITS)
    return (np.round(coefficients / step) * step).astype(np.float32)


def _distances(A: Floats, B: Floats, metric: Metric) -> Floats:
    return cdist(A, B, metric) if metric == "cityblock" else squared_distances(A, B)


def _distances_among(A: Floats, metric: Metric) -> Floats:
    return squareform(pdist(A, metric)) if metric == "cityblock" else _distances(A, A, metric)
