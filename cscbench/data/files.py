"""Which reader a file or a frame needs. Content counts for more than the suffix."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from cscbench.data import limits
from cscbench.data.arff.labels import mark_labels, xml_beside
from cscbench.data.arff.reader import looks_like_arff, read_arff
from cscbench.data.aslib import is_scenario, read_scenario
from cscbench.data.dataset import NamedFrame, ReadOptions
from cscbench.data.dates import java_century_start
from cscbench.data.libsvm import looks_like_libsvm, read_libsvm
from cscbench.data.matlab import is_matlab, read_matlab
from cscbench.data.schema import Schema
from cscbench.data.table import Style, Table
from cscbench.data.tabular.delimited import SEPARATORS, Delimited, with_gaps_of_r
from cscbench.data.tabular.sheets import is_workbook, sheet_rows
from cscbench.data.text import decode, lines, read_bytes, without_compression
from cscbench.errors import InputError

_LIBSVM_SUFFIXES = (".libsvm", ".svm", ".svmlight")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".xlsx", ".xlsm", ".parquet")
DATA_SUFFIXES = (".arff", ".mat", *_LIBSVM_SUFFIXES, *_TABLE_SUFFIXES)
_TABLE_OPTIONS = ("separator", "decimal", "header", "sheet", "date_format", "missing", "nominal")
_C45_ID = re.compile(r"(?m)\.\|\d*+ *+$")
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
    first_line: int = 1,
) -> Table:
    """Read any data. With the ``schema`` of training data, these are new rows.

    ``content`` is a piece of delimited text, to read in place of the whole file.
    """
    style = Style(options.encoding, missing=options.missing, century_start=java_century_start())
    given, path, notes = options, str(source), list[str]()
    if schema is not None:
        options = replace(options, missing=(*options.missing, *schema.style.missing))
        style = replace(style, century_start=schema.style.century_start)
    if isinstance(source, Path) and is_scenario(source):
        scenario = read_scenario(path, source.iterdir())
        return replace(scenario, notes=unused_options(given) + scenario.notes)
    if not (content or isinstance(source, NamedFrame)):
        content = read_bytes(source, limits.DATA_BYTES)
    if isinstance(source, NamedFrame) or content.startswith(b"PAR1\x15"):
        from cscbench.data.tabular.frames import read_frame, read_parquet

        if isinstance(source, NamedFrame):
            return read_frame(source.frame, path, options, style, schema)
        return read_parquet(content, path, options, style, schema)
    labelled = schema is None or bool(options.target or options.labels)
    if is_matlab(content):
        return replace(read_matlab(content, path, labelled), notes=unused_options(given))
    if is_workbook(content):
        rows: Delimited | list[tuple[int, list[str]]]
        rows = sheet_rows(content, path, options, limits.DATA_BYTES, notes)
    else:
        usual = schema.style.encoding if schema else None
        text = decode(content, path, notes, options.encoding, usual, first_line)
        del content
        if table := _read_declared(text, source, options, style, schema, labelled, xml):
            return replace(table, notes=notes + unused_options(given) + table.notes)
        rows = _delimited(text, path, options, notes, schema, first_line)
        style = replace(style, separator=rows.separator)
    from cscbench.data.tabular.reader import read_rows  # it needs pandas, which is slow to import

    return read_rows(rows, path, options, style, notes, schema)


def unused_options(options: ReadOptions) -> list[str]:
    """A note for data whose types are declared, if options for undeclared tables were given."""
    unused = [name for name in _TABLE_OPTIONS if getattr(options, name) not in (None, ())]
    flags = ", ".join("--" + name.replace("_", "-") for name in unused)
    return [f"Ignored {flags}: only CSV and xlsx files take that."] if unused else []


def _read_declared(
    text: str,
    path: Path,
    options: ReadOptions,
    style: Style,
    schema: Schema | None,
    labelled: bool,
    xml: Path | None,
) -> Table | None:
    """ARFF or LIBSVM, if it is either."""
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty.")
    suffix = without_compression(path).suffix.lower()
    if suffix == ".arff" or looks_like_arff(text):
        table, relation = read_arff(text, str(path), style.century_start)
        if schema is None and not (options.labels or table.labels):
            mark_labels(table, relation, xml or xml_beside(path))
        return table
    is_numbered = schema is not None and "x1" in schema.file_columns
    if suffix in _LIBSVM_SUFFIXES or looks_like_libsvm(text, labelled or not is_numbered):
        multilabel = True if options.labels else False if options.target == "label" else None
        return read_libsvm(text, str(path), multilabel, labelled)
    return None


def _delimited(
    text: str,
    path: str,
    options: ReadOptions,
    notes: list[str],
    schema: Schema | None,
    first_line: int,
) -> Delimited:
    head = list(islice(filter(None, lines(text[: limits.MIB])), 20)) or [""]
    start = text[: limits.MIB].lstrip()[:20].lower()
    if start.startswith(("<!doctype", "<html", "<?xml", "[{", '{"', "{\n")):
        raise InputError(f"{path}: this is a web page, XML or JSON. Save the table as CSV.")
    if text.startswith("version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer. Fetch the file with `git lfs pull`.")
    is_wabbit = all(_WABBIT_COSTS.fullmatch(line) or _WABBIT_ROW.fullmatch(line) for line in head)
    if options.separator is None and (is_wabbit or (path.endswith(".vw") and "|" in head[0])):
        raise InputError(
            f"{path}: this is Vowpal Wabbit's text format, which is not read. Save it as CSV, with "
            "a column for each feature and for each cost, and name those with --cost-columns."
        )
    if all(map(_C45_ID.search, head)) and "," in head[0]:
        notes.append("Left out what follows the class as .|number, which is a comment in C4.5.")
        text = _C45_ID.sub("", text)
    given = options.separator or (_usual_separator(text, schema) if schema else options.separator)
    rows = Delimited(with_gaps_of_r(text, notes), path, given, first_line)
    if given is None and rows.separator not in ",\t":
        name = SEPARATORS.get(rows.separator, repr(rows.separator))
        notes.append(f"The separator is a {name}; --separator names another.")
    return rows


def _usual_separator(text: str, schema: Schema) -> str | None:
    """The training file's, if it gives the columns that are needed. A few rows can fool a guess."""
    separator = schema.style.separator
    if separator is None:
        return None
    with suppress(InputError):
        for _, fields in islice(Delimited(text[: limits.LINE_LENGTH], "", separator).rows(), 20):
            names = {field.strip() for field in fields}
            is_wide_enough = len(fields) in schema.positional_names and len(fields) > 1
            if names >= schema.features.keys() if schema.style.has_header else is_wide_enough:
                return separator
    return None
