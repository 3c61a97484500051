"""The deep methods at sizes that keep the tests short."""

import numpy as np
import pytest

from cscbench.methods.deep.entries import ENTRIES
from tests.methods.multilabel.synthetic import noisy_labels
from tests.methods.quick import SMALL_NETWORK
from tests.support import blobs

MULTICLASS = [entry for entry in ENTRIES if entry.task == "multiclass"]
MULTILABEL = [entry for entry in ENTRIES if entry.task == "multilabel"]
MATRIX = np.array([[0.0, 1, 4], [2, 0, 1], [8, 3, 0]])


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.name)


def quick(method, *layers, **params):
    return method(*layers, **SMALL_NETWORK | params)


def examples(entry):
    """Synthetic, and enough of them for a validation part."""
    return blobs(per_class=40) if entry.task == "multiclass" else noisy_labels(120, 3)


def same_weights(first, second):
    assert first.keys() == second.keys()
    return all(np.array_equal(first[name], second[name]) for name in first)
