"""Members that describe where each class lies. They tell best how far a row is from a rare one."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from cscbench.arrays import Floats, Ints
from cscbench.methods.auto.folds import INDEPENDENT, Folds
from cscbench.methods.auto.member import KeepsRows, Member, blocks, squared_distances, tempered
from cscbench.methods.auto.views import View, class_means

FOLDS, FOLDS_OF_MANY_ROWS, MANY_ROWS = 10, 3, 10_000
DEGREES_OF_FREEDOM = 8
MAX_NEIGHBOURS_PER_CLASS = 3000


class Discriminant(Member):
    """A Student's t density for each class, on the leading principal components.

    The classes share one covariance, or if ``quadratic`` each has its own, drawn towards that one.
    """

    def __init__(self, seed: int, *, quadratic: bool) -> None:
        self.seed = seed
        self.quadratic = quadratic

    def fit_predict(self, X: Floats, targets: Floats, folds: Folds = INDEPENDENT) -> Floats:
        width = min(40 if self.quadratic else 250, max(2, len(X) // 4))
        self.axes = None
        if X.shape[1] > width:
            centred = X - X.mean(axis=0)
            self.axes = randomized_svd(centred, width, n_iter=2, random_state=self.seed % 2**32)[2]
        points, y = self._projected(X), targets.argmax(axis=1)
        count = FOLDS if len(X) < MANY_ROWS else FOLDS_OF_MANY_ROWS
        estimates = np.zeros(targets.shape)
        for fit, held in folds.parts(y, count, np.random.default_rng(self.seed)):
            self._fit(points[fit], y[fit], targets.shape[1])
            estimates[held] = self._log_densities(points[held])
        self._fit(points, y, targets.shape[1])
        return estimates

    def predict(self, X: Floats) -> Floats:
        return self._log_densities(self._projected(X))

    def evidence(self, estimates: Floats) -> Floats:
        return tempered(estimates)

    def _projected(self, X: Floats) -> Floats:
        return X if self.axes is None else X @ self.axes.T

    def _fit(self, points: Floats, y: Ints, n_classes: int) -> None:
        width = points.shape[1]
        self.means = class_means(points, y, n_classes)
        residuals = points - self.means[y]
        covariances = [residuals.T @ residuals / len(points)]
        if self.quadratic:
            prior, by_class = width / 2, (residuals[y == k] for k in range(n_classes))
            covariances = [(r.T @ r + prior * covariances[0]) / (len(r) + prior) for r in by_class]
        factors = np.linalg.cholesky(np.array(covariances) + 0.005 * np.eye(width))
        self.whiteners = np.linalg.inv(factors).mT.copy()
        volumes = np.log(factors.diagonal(axis1=1, axis2=2)).sum(axis=1)
        self.offsets = np.log(np.bincount(y, minlength=n_classes) + 0.5) - volumes

    def _log_densities(self, points: Floats) -> Floats:
        if self.quadratic:
            pairs = zip(self.means, self.whiteners, strict=True)
            squares = np.column_stack([(((points - m) @ w) ** 2).sum(axis=1) for m, w in pairs])
        else:
            [whitener] = self.whiteners
            squares = squared_distances(points @ whitener, self.means @ whitener)
        power = (DEGREES_OF_FREEDOM + points.shape[1]) / 2
        return self.offsets - power * np.log1p(squares / DEGREES_OF_FREEDOM)


class Nearest(KeepsRows):
    """The distance to the nearest example of each class."""

    def __init__(self, view: View, seed: int) -> None:
        self.view = view
        self.seed = seed

    def _fit(self, X: Floats, targets: Floats) -> Floats:
        points, rng = self.view.transform(X), np.random.default_rng(self.seed)
        by_class = [
            rng.permutation(np.flatnonzero(marks))[:MAX_NEIGHBOURS_PER_CLASS] for marks in targets.T
        ]
        kept = np.concatenate(by_class)
        self.X, self.kept, self.points = X, kept, points[kept]
        self.starts = np.cumsum([0, *map(len, by_class[:-1])])
        own_places = np.full(len(X), -1)
        own_places[kept] = np.arange(len(kept))
        typical = max(np.sqrt(2 * points.var(axis=0).sum()), 1e-6)  # between two rows
        self.farthest = 2 * typical
        distances = self._distances(points, own_places)
        self.offset = np.median(distances.min(axis=1)) + typical / 20
        return distances

    def predict(self, X: Floats) -> Floats:
        return self._distances(self.view.transform(X), np.full(len(X), -1))

    def evidence(self, estimates: Floats) -> Floats:
        return -3 * np.log(estimates + self.offset)

    def _placed(self) -> Floats:
        return super()._placed()[self.kept]

    def _distances(self, points: Floats, own_places: Ints) -> Floats:
        nearest = np.full((len(points), len(self.starts)), np.inf)
        has_rows = np.diff(self.starts, append=len(self.points)) > 0
        for block in blocks(len(points), len(self.points)):
            squares = squared_distances(points[block], self.points)
            own = own_places[block]
            squares[own >= 0, own[own >= 0]] = np.inf
            nearest[block, has_rows] = np.minimum.reduceat(squares, self.starts[has_rows], axis=1)
        # The root would magnify the rounding in a distance of 0.
        return np.sqrt(np.clip(nearest, 1e-8 * self.farthest**2, self.farthest**2))
