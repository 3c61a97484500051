"""Any data frame that narwhals takes, such as one of polars or Arrow, as one of pandas."""

from os import PathLike
from typing import Any


def as_pandas(value: Any) -> Any:
    """A frame or a series of another library as one of pandas. Anything else stays as it is."""
    if isinstance(value, str | PathLike | dict | None) or type(value).__module__.startswith(
        "pandas"
    ):
        return value
    import narwhals as nw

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
    import narwhals as nw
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
