"""Any data frame that narwhals takes, such as one of polars or Arrow, as one of pandas."""

from typing import Any

import narwhals as nw
from narwhals.dependencies import is_pandas_dataframe, is_pandas_series


def is_frame(value: Any) -> bool:
    if is_pandas_dataframe(value):  # narwhals would refuse repeated names in words of its own
        return True
    return isinstance(nw.from_native(value, pass_through=True), nw.DataFrame | nw.LazyFrame)


def as_pandas(value: Any) -> Any:
    """A frame or a series of another library as one of pandas. Anything else stays as it is."""
    if is_pandas_dataframe(value) or is_pandas_series(value):
        return value
    wrapped = nw.from_native(value, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        wrapped = wrapped.collect()
    if not isinstance(wrapped, nw.DataFrame | nw.Series):
        return value
    if wrapped.implementation.is_pandas_like():
        return wrapped.to_pandas()
    if isinstance(wrapped, nw.Series):
        return _series(wrapped)
    import pandas as pd

    return pd.DataFrame({column.name: _series(column) for column in wrapped.iter_columns()})


def _series(column: Any) -> Any:
    """Built here because ``to_pandas`` needs pyarrow, which polars does not."""
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        cells = pd.Categorical(column.to_list(), dtype.categories, ordered=True)
    elif isinstance(dtype, nw.Categorical):
        cells = pd.Categorical(column.to_list())
    elif isinstance(dtype, nw.Datetime) and dtype.time_zone:
        cells = pd.to_datetime(column.dt.convert_time_zone("UTC").to_list(), utc=True)
        cells = cells.tz_convert(dtype.time_zone)
    elif dtype.is_integer() and column.null_count():
        cells = pd.array(column.to_list())  # floats would round long identifiers
    elif dtype.is_integer() or dtype.is_float() or isinstance(dtype, nw.Datetime | nw.Duration):
        cells = column.to_numpy()
    else:
        cells = column.to_list()
    return pd.Series(cells, name=column.name)
