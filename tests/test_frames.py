"""A frame of polars or Arrow gives the results of the same frame of pandas. It is synthetic."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.data.dataset import NamedFrame
from cscbench.data.loading import load_dataset
from cscbench.frames import as_pandas

pl, pa = pytest.importorskip("polars"), pytest.importorskip("pyarrow")
pytestmark = pytest.mark.usefixtures("workdir")
LIBRARIES = pytest.mark.parametrize("frame_of", [pl.DataFrame, pl.LazyFrame, pa.table])

ROWS = {
    "amount": [float(row * 7 % 20) for row in range(40)],
    "shop": ["north", "south", None, "east"] * 10,
    "status": ["late" if row * 7 % 20 + row % 3 > 12 else "paid" for row in range(40)],
}
COSTS = {"truth": ["late", "paid"], "paid": [9, 0], "late": [0, 1]}


def test_each_type_of_column_is_read_as_that_of_pandas():
    frame = pl.DataFrame(
        {
            "whole": [1, None, 3],
            "flag": [True, None, False],
            "kind": pl.Series(["7", "30", None], dtype=pl.Categorical),
            "day": [date(2024, 1, 2), None, date(1969, 1, 1)],
            "sent": pl.Series([datetime(2024, 1, 1), None, datetime(2024, 1, 2)]),
            "wait": [timedelta(hours=1), None, timedelta(days=2)],
            "grade": pl.Series(["low", "high", "low"], dtype=pl.Enum(["low", "high"])),
        }
    ).with_columns(pl.col("sent").dt.replace_time_zone("Asia/Tokyo"))
    ours, theirs = (load_dataset(NamedFrame(f)) for f in (as_pandas(frame), frame.to_pandas()))
    np.testing.assert_array_equal(ours.features, theirs.features)
    assert (ours.columns, ours.classes) == (theirs.columns, ("low", "high"))


@LIBRARIES
def test_predict_takes_its_rows_and_its_cost(frame_of):
    model = cscbench.fit(algo="abod", cost="zero-one", data=pd.DataFrame(ROWS), tune=False)
    expected = cscbench.predict(
        model, pd.DataFrame(ROWS), cost={"late": {"paid": 9}, "paid": {"late": 1}}
    )
    assert cscbench.predict(model, frame_of(ROWS), cost=frame_of(COSTS)).equals(expected)


@LIBRARIES
def test_decide_takes_its_probabilities_and_its_cost(frame_of):
    decided = cscbench.decide(frame_of({"paid": [0.8], "late": [0.2]}), frame_of(COSTS))
    assert decided.loc[0, ["cost_late", "cost_paid"]].tolist() == pytest.approx([0.8, 1.8])
