"""Warnings on a study whose class shares may make its scores mislead."""

from collections.abc import Iterator

import numpy as np

from cscbench.data.dataset import Dataset
from cscbench.experiment.protocol import Protocol


def share_warnings(dataset: Dataset, protocol: Protocol) -> Iterator[str]:
    is_random = not (protocol.is_given or protocol.time_ordered)
    if is_random and protocol.limits.estimates_shares:
        yield (
            "the test rows have the file's own class shares, so the scores cannot show what "
            "estimating them gains. Give a --test-data file with the real shares."
        )
    if dataset.test_rows is not None and dataset.y.ndim == 1 and not protocol.limits.has_shares:
        yield from _shifted(dataset)


def _shifted(dataset: Dataset) -> Iterator[str]:
    """A class that is twice as common on one side, by more than chance."""
    parts = dataset.y[dataset.own_rows], dataset.y[dataset.test_rows]
    own, tested = (np.bincount(y, minlength=len(dataset.classes)) / len(y) for y in parts)
    pooled = np.bincount(dataset.y, minlength=len(own)) / len(dataset)
    error = np.sqrt(pooled * (1 - pooled) * sum(1 / len(y) for y in parts))
    is_wide = np.maximum(own, tested) >= 2 * np.minimum(own, tested)
    if (
        gaps := np.where(is_wide & (np.abs(own - tested) > 4 * error), np.abs(own - tested), 0)
    ).any():
        k = int(gaps.argmax())
        yield (
            f"{dataset.classes[k]!r} is {own[k]:.1%} of the training rows, but {tested[k]:.1%} of "
            "the test rows. If the training data was down-sampled, or the shares have changed, "
            "give --class-shares."
        )
