"""What the two faces of ``auto`` share."""

from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_consistent_length

from cscbench.arrays import Features, Floats, Ints
from cscbench.learners.parameters import check_count, check_number
from cscbench.methods.auto.budget import Shape, affordable_rows, default_budget
from cscbench.methods.auto.folds import Folds, thinned
from cscbench.methods.auto.recipe import Recipe
from cscbench.methods.auto.views import Scaling

N_TREES = 160


class Pooled:
    __metadata_request__fit: ClassVar = {"groups": True, "times": True}
    share_of_trees: ClassVar = 1.0

    estimator: Any
    n_trees: int
    time_budget: float | None
    _folds: Folds

    def _fit_with(self, groups: Any, times: Any, *given: Any) -> Any:
        check_consistent_length(*(each for each in (groups, times) if each is not None), given[0])
        self._folds = Folds.of(groups, None if times is None else np.asarray(times))
        try:
            return super().fit(*given)  # type: ignore[misc]
        finally:
            del self._folds

    def _prepare(
        self, X: Features, strata: Ints, n_outputs: int, seed: int
    ) -> tuple[Ints, Floats, Recipe]:
        """The rows for which there is time, their scaled features, and the recipe."""
        if self.estimator is not None:
            raise ValueError("auto has its own learners: leave estimator as None")
        check_count("n_trees", self.n_trees)
        rows, folds = np.arange(X.shape[0]), self._folds
        if (budget := self.time_budget) is not None:
            check_number("time_budget", budget, closed="neither")
            size = affordable_rows(budget, Shape(len(rows), Scaling.width_for(*X.shape), n_outputs))
            if size < len(rows):
                rows = thinned(strata, size, np.random.default_rng(seed))
                X, folds = X[rows], folds.among(rows)
        self.scaling_ = Scaling(X)
        scaled = self.scaling_.transform(X)
        budget = budget or default_budget(Shape.of(scaled, n_outputs))
        return rows, scaled, Recipe(self.n_trees, seed, budget, folds, self.share_of_trees)

    def _takes_frame(self, X: Any) -> bool:
        return True

    def _as_frame(self, X: Any, fitting: bool) -> Features:
        """It has no learner to hand the frame to, so it encodes the columns itself."""
        from cscbench.data.frame_encoder import FrameEncoder

        frame = super()._as_frame(X, fitting)  # type: ignore[misc]
        if fitting:
            self.frame_encoder_ = FrameEncoder(frame)
        return self.frame_encoder_.transform(frame)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse, tags.input_tags.allow_nan = True, False
        return tags
