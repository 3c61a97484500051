"""A data frame as numbers, for an estimator that is given one directly."""

import warnings
from typing import Any

import numpy as np
from sklearn.utils import assert_all_finite

from cscbench.arrays import Floats
from cscbench.data.conforming import conformed
from cscbench.data.encoding import FeatureEncoder, column_means
from cscbench.data.schema import Schema
from cscbench.data.screening import Screening
from cscbench.data.table import Style
from cscbench.data.tabular.frames import read_frame
from cscbench.options import ReadOptions

_NO_TARGET = ReadOptions(target="")


class FrameEncoder:
    """Types and encodes the columns as a run does. A frame of plain numbers keeps its values."""

    def __init__(self, frame: Any):
        self._encoder = None
        if all(dtype.kind in "biuf" for dtype in frame.dtypes):
            self._means = column_means(_numbers(frame))
            return
        table = read_frame(frame, "X", _NO_TARGET, Style(), None)
        self._schema = Schema.of_columns(table)
        self._encoder = FeatureEncoder(table.columns).fit(table.values)

    def transform(self, frame: Any) -> Floats:
        if self._encoder is None:
            numbers = _numbers(frame)
            return np.where(np.isnan(numbers), self._means, numbers)
        table = read_frame(frame, "X", _NO_TARGET, Style(), self._schema)
        rows = conformed(table, self._schema)
        screening = Screening(self._schema)  # it has no profiles, so it finds no column broken
        values, _ = screening.add(rows.values, rows.columns, lambda row: f"row {row}")
        for note in rows.notes + screening.verdict()[1]:
            warnings.warn(note, stacklevel=2)
        return self._encoder.transform(values)


def _numbers(frame: Any) -> Floats:
    numbers = frame.to_numpy(dtype=float, na_value=np.nan)
    assert_all_finite(numbers, allow_nan=True, input_name="X")
    return numbers
