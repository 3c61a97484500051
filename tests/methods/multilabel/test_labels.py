"""The forms in which labels are given."""

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.errors import InputError
from tests.methods.multilabel.synthetic import noisy_labels

X, Y = noisy_labels(80, 4)


def test_a_data_frame_of_labels_is_scored_by_name():
    frame = pd.DataFrame(Y, columns=list("abcd"))
    model = cscbench.BinaryRelevance().fit(X, frame)
    assert model.score(X, frame[list("dcba")]) == model.score(X, Y)
    with pytest.raises(InputError, match="was fitted on 'a', 'b'"):
        model.score(X, frame.rename(columns={"a": "z"}))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (Y[:, 0], "a column of 0 and 1 for each label"),
        (2 * np.eye(80, 2, k=-3, dtype=int), "row 3, column 0 holds 2"),
        (2 * Y - 1, "holds -1"),
        (Y.astype(str), "only 0 and 1"),
        (np.full(Y.shape, np.nan), "only NaN"),
        (np.where(Y, np.inf, 0), "infinity"),
        (Y[:5], "inconsistent lengths"),
    ],
)
def test_bad_labels_are_refused(labels, message):
    with pytest.raises(ValueError, match=message):
        cscbench.BinaryRelevance().fit(X, labels)
