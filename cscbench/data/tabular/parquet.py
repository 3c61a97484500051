"""A Parquet file, which is read as a data frame."""

import io
from dataclasses import replace
from typing import Any

from cscbench.data import limits
from cscbench.data.schema import Schema
from cscbench.data.table import Style, Table
from cscbench.data.tabular.frames import read_frame, with_index
from cscbench.data.tabular.raw_column import spelt
from cscbench.errors import InputError, listed
from cscbench.extras import missing_extra
from cscbench.options import ReadOptions


def read_parquet(
    content: bytes, path: str, options: ReadOptions, style: Style, schema: Schema | None
) -> Table:
    if reason := missing_extra("parquet"):
        raise InputError(f"{path}: this is a Parquet file, and {reason}")
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        _check_size(file, content, path)
        frame = file.read().to_pandas(integer_object_nulls=True)
    except InputError:
        raise
    except (ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not a readable Parquet file ({error}). Save it again.") from None
    index = [spelt(name) for name in frame.index.names if name is not None]
    if schema is not None:
        frame = with_index(frame, index)  # it identifies the predictions
    table = read_frame(frame, path, options, style, schema)
    if schema is None and (unused := [name for name in index if name not in table.positions]):
        table.notes.append(f"Left out the saved index, {listed(unused)}.")
    table.style = replace(table.style, class_type=None)  # a model of any file predicts text
    return table


def _check_size(file: Any, content: bytes, path: str) -> None:
    """Before it is unpacked: a small file can repeat one long text in every row."""
    from pyarrow import parquet

    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
    cells = sum(chunk.num_values for chunk in chunks)
    limits.check(cells, limits.CELLS, "cells", path, "Use fewer rows.")
    size = sum(group.total_byte_size for group in groups)
    size += (
        sum(file.schema.column(i).length for i in range(len(file.schema))) * file.metadata.num_rows
    )
    remedy = "Use fewer rows, or leave out the columns of long text."
    limits.check(size, 2 * limits.DATA_BYTES, "bytes once unpacked", path, remedy)
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    # Arrow can leave a text unrepeated only if the file has it in a dictionary.
    deltas = {c.path_in_schema for c in texts if any("DELTA" in name for name in c.encodings)}
    coded = {chunk.path_in_schema for chunk in texts if chunk.has_dictionary_page} - deltas
    file, size = parquet.ParquetFile(io.BytesIO(content), read_dictionary=[*coded]), 0
    for names, rows in ((coded, 2**16), (deltas, 2**8)):
        for batch in file.iter_batches(rows, columns=[*names]) if names else ():
            size += sum(map(_text_size, batch.columns))
            limits.check(size, limits.DATA_BYTES, "bytes of text once unpacked", path, remedy)


def _text_size(cells: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(cells.type):
        lengths = compute.binary_length(cells.dictionary).take(cells.indices)
        return compute.sum(lengths).as_py() or 0
    if types.is_struct(cells.type):
        return sum(map(_text_size, cells.flatten()))
    return _text_size(cells.values) if types.is_nested(cells.type) else cells.nbytes
