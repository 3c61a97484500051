"""Which reader a file or a frame needs. Content counts for more than the suffix."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.data import limits
from cscbench.data.arff.labels import mark_labels, xml_beside
from cscbench.data.arff.reader import looks_like_arff, read_arff
from cscbench.data.aslib import is_scenario, read_scenario
from cscbench.data.dataset import NamedFrame
from cscbench.data.dates import check_zones, java_century_start
from cscbench.data.libsvm import looks_like_libsvm, read_libsvm
from cscbench.data.matlab import is_matlab, read_matlab
from cscbench.data.schema import Schema
from cscbench.data.table import CODED, Column, Style, Table, numbers_as_levels
from cscbench.data.tabular.delimited import SEPARATORS, Delimited, RowBatch, start_of
from cscbench.data.tabular.field_numbers import numbers_among
from cscbench.data.tabular.sheets import is_workbook, sheet_rows
from cscbench.data.text import (
    LongText,
    decode,
    is_long_text,
    lines,
    pieces,
    read_bytes,
    without_compression,
)
from cscbench.errors import InputError
from cscbench.options import ReadOptions

_LIBSVM_SUFFIXES = (".libsvm", ".svm", ".svmlight")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".xlsx", ".xlsm", ".parquet")
DATA_SUFFIXES = (".arff", ".mat", *_LIBSVM_SUFFIXES, *_TABLE_SUFFIXES)
_TEXT_OPTIONS = ("separator", "decimal", "header", "sheet", "date_format")
# Labels or costs, perhaps a weight and a tag, and then a namespace with several features.
_WABBIT_ROW = re.compile(r"(?:[-+\d.,:e]++ ++)++(?:'?\w++ ?)?\|[\w:.]*+ ++[^\s|]++ ++[^\s|].*")
_WABBIT_COSTS = re.compile(r"(?:\d++:[-\d.e]++ ++)++(?:'?\w++ ?)?\|.*")


def name_of(source: Path | NamedFrame) -> str:
    """``iris`` for ``data/iris.arff.gz``."""
    if isinstance(source, NamedFrame):
        return source.name or "data"
    path = without_compression(source.resolve() if source.is_dir() else source)
    return path.stem if path.suffix.lower() in DATA_SUFFIXES else path.name


def read_table(
    source: Path | NamedFrame,
    options: ReadOptions,
    schema: Schema | None = None,
    xml: Path | None = None,
    *,
    content: bytes = b"",
) -> Table:
    """Read any data. With the ``schema`` of training data, these are new rows.

    ``content`` is read in place of the file's own.
    """
    (options, style), path, notes = _as_in_training(options, schema), str(source), list[str]()
    if isinstance(source, NamedFrame):
        from cscbench.data.tabular.frames import read_rows

        return read_rows(source.frame, path, options, style, schema)
    if is_scenario(source):
        return with_options(read_scenario(path, source.iterdir()), options)
    content = content or read_bytes(source, limits.DATA_BYTES)
    if content.startswith(b"PAR1\x15"):
        from cscbench.data.tabular.parquet import read_parquet

        return read_parquet(content, path, options, style, schema)
    if is_matlab(content):
        return with_options(read_matlab(content, path, _is_labelled(options, schema)), options)
    if is_workbook(content):
        rows = sheet_rows(content, path, options, limits.DATA_BYTES, notes)
        return _table_reader([RowBatch.of(rows)], path, options, style, notes, schema).whole()
    text = decode(content, path, notes, options.encoding, schema.style.encoding if schema else None)
    del content
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty.")
    if _is_arff(text, source):
        table, relation = read_arff(text, path, style.century_start)
        if schema:
            check_zones(table.style.zoned, schema.style.zoned, path)
        elif not (options.labels or table.labels):
            mark_labels(table, relation, xml or xml_beside(source))
    elif _is_libsvm(text, source, options, schema):
        multilabel = True if options.labels else False if options.target == "label" else None
        table = read_libsvm(text, path, multilabel, _is_labelled(options, schema))
    else:
        texts = list(pieces(text))
        del text
        return _text_reader(texts, path, options, style, notes, schema).whole()
    return with_options(replace(table, notes=notes + table.notes), options)


def read_in_pieces(
    path: Path, options: ReadOptions, schema: Schema
) -> Iterator[tuple[Table, float]]:
    """New rows, each piece with the share of the file that is then read.

    Only long delimited text has more than one piece.
    """
    notes: list[str] = []
    text = LongText(path, notes, options.encoding, schema.style.encoding)
    start = start_of(text) if is_long_text(path) else ""
    if not start.strip() or _is_arff(start, path) or _is_libsvm(start, path, options, schema):
        yield read_table(path, options, schema), 1.0
        return
    reader = _text_reader(text, str(path), *_as_in_training(options, schema), notes, schema)
    tables = reader.pieces()
    table = next(tables)
    for following in tables:
        yield table, min(text.share_read, 0.99)
        table = following
    yield table, 1.0


def with_options(table: Table, options: ReadOptions) -> Table:
    """Apply --missing and --nominal to data that declares its own types."""
    if unused := [name for name in _TEXT_OPTIONS if getattr(options, name) is not None]:
        flags = ", ".join("--" + name.replace("_", "-") for name in unused)
        table.notes.append(f"Ignored {flags}: only CSV and xlsx files take that.")
    time = next((column for column in table.columns if column.name == options.time), None)
    if options.date_format and time and time.type != "date":
        raise InputError(
            f"{table.path} declares {time.name!r} as {time.type}, and --date-format cannot change "
            "that. Declare it as a date, or save the data as CSV."
        )
    if not (options.missing or options.nominal):
        return table
    numbers, columns, changed = numbers_among(options.missing, options.decimal), [], {}
    for position, column in enumerate(table.columns):
        fields = table.fields(position)
        gaps = [code for code, level in enumerate(column.levels) if level in options.missing]
        if (is_missing := np.isin(fields, gaps if column.type in CODED else numbers)).any():
            fields = changed[position] = np.where(is_missing, np.nan, fields)
        if column.name in options.nominal and column.type == "numeric":
            levels, changed[position] = numbers_as_levels(fields)
            column = Column(column.name, "nominal", tuple(levels))
        columns.append(column)
    return replace(table, columns=columns, values=table.under(columns, changed))


def _as_in_training(options: ReadOptions, schema: Schema | None) -> tuple[ReadOptions, Style]:
    style = Style(options.encoding, missing=options.missing, century_start=java_century_start())
    if schema is None:
        return options, style
    options = replace(options, missing=(*options.missing, *schema.style.missing))
    return options, replace(style, century_start=schema.style.century_start)


def _is_labelled(options: ReadOptions, schema: Schema | None) -> bool:
    return schema is None or bool(options.target or options.labels)


def _is_arff(text: str, path: Path) -> bool:
    return without_compression(path).suffix.lower() == ".arff" or looks_like_arff(text)


def _is_libsvm(text: str, path: Path, options: ReadOptions, schema: Schema | None) -> bool:
    if without_compression(path).suffix.lower() in _LIBSVM_SUFFIXES:
        return True
    is_numbered = schema is not None and "x1" in schema.file_columns
    return looks_like_libsvm(text, _is_labelled(options, schema) or not is_numbered)


def _text_reader(
    texts: Iterable[str],
    path: str,
    options: ReadOptions,
    style: Style,
    notes: list[str],
    schema: Schema | None,
) -> Any:
    start = start_of(texts)
    _refuse_other_formats(start, path, options)
    given = options.separator
    if given is None and schema and _has_usual_separator(texts, schema):
        given = schema.style.separator
    blocks = Delimited(texts, path, notes, given)
    if given is None and blocks.separator not in ",\t":
        name = SEPARATORS.get(blocks.separator, repr(blocks.separator))
        notes.append(f"The separator is a {name}; --separator names another.")
    return _table_reader(
        blocks, path, options, replace(style, separator=blocks.separator), notes, schema
    )


def _table_reader(*arguments: Any) -> Any:
    from cscbench.data.tabular.reader import TableReader  # it needs pandas, which is slow to import

    return TableReader(*arguments)


def _refuse_other_formats(start: str, path: str, options: ReadOptions) -> None:
    if start.lstrip()[:20].lower().startswith(("<!doctype", "<html", "<?xml", "[{", '{"', "{\n")):
        raise InputError(f"{path}: this is a web page, XML or JSON. Save the table as CSV.")
    if start.startswith("version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer. Fetch the file with `git lfs pull`.")
    head = list(islice(filter(None, lines(start)), 20)) or [""]
    is_wabbit = all(_WABBIT_COSTS.fullmatch(line) or _WABBIT_ROW.fullmatch(line) for line in head)
    if options.separator is None and (is_wabbit or (path.endswith(".vw") and "|" in head[0])):
        raise InputError(
            f"{path}: this is Vowpal Wabbit's text format, which is not read. Save it as CSV, with "
            "a column for each feature and for each cost, and name those with --cost-columns."
        )


def _has_usual_separator(texts: Iterable[str], schema: Schema) -> bool:
    """Whether the training file's gives the needed columns. A few rows can fool a guess."""
    if schema.style.separator is None:
        return False
    with suppress(InputError):
        for _, fields in islice(Delimited(texts, "", [], schema.style.separator).rows(), 20):
            names = {field.strip() for field in fields}
            is_wide_enough = len(fields) in schema.positional_names and len(fields) > 1
            if names >= schema.features.keys() if schema.style.has_header else is_wide_enough:
                return True
    return False
