"""One tuned csovo cell, against a grid search over the costsensitive package with SVC.

    python -m benchmarks.svm_costsensitive [DATA...]

Both sides use the RBF kernel with gamma = 1 / n_features, since SVC has no perceptron kernel of its
own. costsensitive rescales each pair's weights to mean 1, so the models are close but not equal.
satimage is left out unless named, as the peer takes minutes on it.
"""

import argparse
import sys
from collections.abc import Iterator
from statistics import geometric_mean

from costsensitive import WeightedAllPairs
from sklearn.svm import SVC

from benchmarks.measure import first_cell, verdict
from benchmarks.svm_speed import MEAN_RATIO, Search, race
from cscbench.arrays import Floats, Ints

DATA = ["glass", "vehicle", "vowel", "segment"]


def costsensitive_with_svc(X: Floats) -> Search:
    def search(fit: Ints, costs: Floats, new: Ints, grid: list[float]) -> Iterator[Ints]:
        for C in grid:
            model = WeightedAllPairs(SVC(C=C, gamma="auto"), njobs=1)
            yield model.fit(X[fit], costs).predict(X[new])

    return search


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=DATA)
    options = {"param": {"kernel": "rbf"}, "search": "full"}
    cells = [first_cell("csovo", name, **options) for name in parser.parse_args().data]
    ratios, _ = race(cells, "costsensitive", costsensitive_with_svc)
    return verdict(f"{MEAN_RATIO} times faster on average", geometric_mean(ratios) >= MEAN_RATIO)


if __name__ == "__main__":
    sys.exit(main())
