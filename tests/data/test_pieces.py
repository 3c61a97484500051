"""A file that is read in pieces of any size equals the file read whole. All rows are synthetic."""

import random
from datetime import UTC, datetime
from unittest import mock

import numpy as np
import pytest

from cscbench.data import text
from cscbench.data.files import read_in_pieces, read_table
from cscbench.data.schema import Schema
from cscbench.data.table import Column, Table
from cscbench.data.tabular import layout, reader
from cscbench.errors import InputError
from cscbench.options import ReadOptions

ODD_FIELDS = [
    *("", "?", "NA", "nan", "inf", "1e999", "1,5", "1.5", '"1,234"', "1.234", "x", " 3 ", " a"),
    *("a ", "01", "1_0", "True", "-", "9" * 20, "'a'", '"x\ny"', '5"', '"a"b', "+1", "1e3", "1E"),
    *("1d2", ".", "-9.0", "#N/A", "é", "0x1", "1 2", '""', '" "', "\t"),
    *("Total", '5" pipe', ' "a" ', '"open', "2 kg", "€3", "01/13/2024", "2024-01-02T03:00Z"),
]
OPTIONS = [*[{}] * 9, {"missing": ("-9",)}, {"decimal": "comma"}, {"date_format": "%d/%m/%Y"}]


def schema_of(**types):
    columns = [Column(name, kind) for name, kind in types.items()]
    return Schema.of_columns(Table("", columns, np.empty((0, len(columns))), np.empty(0)))


def messy_table(draw):
    """Its content, and the type of each column."""
    mark = draw.choice(",,,;\t |")
    decimal = draw.choice(".,") if mark in ";\t" else "."
    quoted = ['"a b"', f'"c{mark}d"', '"e""f"', '"g\n\n# h"', 'i"', "Total"]
    kinds = [
        ("nominal", lambda row: draw.choice(["a", "é", "True", "07"])),
        ("nominal", lambda row: draw.choice(quoted)),
        ("numeric", lambda row: draw.choice(["NA", "1", "7", "?", "-9"])),
        ("numeric", lambda row: f"{draw.gauss(0, 3):.2f}".replace(".", decimal)),
        (
            "numeric",
            lambda row: f"{draw.uniform(1, 9):.{3 if row < 35 else 2}f}".replace(".", decimal),
        ),
        ("numeric", lambda row: f"${draw.randint(1, 99)}"),
        ("numeric", lambda row: f"{row}kg" if row < 30 or mark != ";" else str(row)),
        ("date", lambda row: f"2024-01-{draw.randint(10, 28)}"),
        ("date", lambda row: f"{row % 28 + 1:02}/{row // 28 + 1:02}/2024"),
    ]
    columns = draw.choices(kinds, k=draw.randint(2, 4))
    rows = [[cell(row) for _, cell in columns] for row in range(40)]
    for _ in range(draw.randint(0, 1)):
        draw.choice(rows)[draw.randrange(len(columns))] = draw.choice(ODD_FIELDS)
    types = {f"c{i}": kind for i, (kind, _) in enumerate(columns)}
    if draw.random() < 0.15:  # as R writes
        rows = [[f'"{number + 1}"', *row] for number, row in enumerate(rows)]
    lines = [mark.join(row) for row in [types, *rows]]
    others = len(columns) - 1
    extra = ["", "# c", lines[0], "Total" + mark * others, "\n".join([mark * others] * 30)]
    extra += [mark.join(["--"] * len(columns))]
    for _ in range(draw.randint(0, 2)):
        lines.insert(draw.choice([0, len(lines), draw.randrange(len(lines))]), draw.choice(extra))
    lines = draw.choice([[], [], ["A title", ""]]) + lines
    content = ("\n".join(lines) + draw.choice(["\n", ""])).replace(
        "\n", draw.choice(["\n", "\r\n", "\r"])
    )
    return content.encode(draw.choice(["utf-8", "utf-8-sig", "cp1252"])), types


def rows_of(tables):
    """Each row's line, its values and its fields as they were written."""
    rows = []
    for table in tables:
        values = [
            [column.levels[int(v)] if column.levels and v == v else repr(v + 0) for v in fields]
            for column, fields in zip(table.columns, table.values.T.tolist(), strict=True)
        ]
        written = [f() for name, f in table.verbatim.items() if name not in table.positions]
        rows += zip(table.lines.tolist(), *values, *written, strict=True)
    return rows


def in_pieces(path, schema, size, **options):
    with mock.patch.object(text, "PIECE_BYTES", size):
        return rows_of(table for table, _ in read_in_pieces(path, ReadOptions(**options), schema))


def outcome(read, *arguments, **options):
    try:
        return read(*arguments, **options)
    except InputError:
        return None


@pytest.mark.parametrize("rounds", [24, pytest.param(150, marks=pytest.mark.full)])
def test_pieces_of_any_size_equal_the_whole(write, rounds, monkeypatch):
    monkeypatch.setattr(layout, "SAMPLE_ROWS", 12)  # so that most rows come after the sample
    draw, read = random.Random(0), 0

    def whole(path, schema, size, **options):
        with mock.patch.object(text, "PIECE_BYTES", size):
            return rows_of([read_table(path, ReadOptions(**options), schema)])

    for _ in range(rounds):
        (content, types), options = messy_table(draw), draw.choice(OPTIONS)
        path, size = write(content, "new.csv"), draw.choice([30, 90, 150, 200])
        expected = outcome(whole, path, schema_of(**types), 10**6, **options)
        assert outcome(in_pieces, path, schema_of(**types), size, **options) == expected, content
        untyped = outcome(whole, path, None, 10**6, **options)
        assert outcome(whole, path, None, 150, **options) == untyped, content
        read += expected is not None
    assert rounds / 3 < read < rounds


SHOPS = schema_of(shop="nominal", amount="numeric")
ROWS = [f"s{row % 7},{row}" for row in range(600)]


@pytest.mark.parametrize(
    ("lines", "options", "first_shop"),
    [
        (["Sales", "of May", "shop,amount", *ROWS], {"header": 3}, "s0"),
        (["shop,amount", *(f'"{n + 1}",{row}' for n, row in enumerate(ROWS))], {}, "s0"),
        (["shop,amount", '5" pipe,0', *ROWS[1:]], {}, '5" pipe'),
        (["shop,amount", *(f"Total,{row}" for row in range(600))], {}, "Total"),
        (["shop,amount", *ROWS[:-1], "Total,599"], {}, "s0"),
        (["shop,amount", *ROWS, "Total,179700"], {}, "s0"),
        (["shop,amount", *ROWS, *[","] * 2000], {}, "s0"),
    ],
    ids=["titles", "row names", "inches", "a shop", "the last shop", "a total", "an empty tail"],
)
def test_no_row_is_lost_or_refused(write, lines, options, first_shop):
    rows = in_pieces(write("\n".join(lines), "new.csv"), SHOPS, 500, **options)
    assert [float(row[2]) for row in rows] == list(range(600))
    assert rows[0][1] == first_shop


def test_the_last_row_settles_the_decimal_mark_and_the_order_of_the_day(write):
    path = write("day;amount\n" + "01/02/2024;1.234\n" * 600 + "13/02/2024;1,5\n", "new.csv")
    rows = in_pieces(path, schema_of(day="date", amount="numeric"), 500)
    assert rows[0] == (2, repr(datetime(2024, 2, 1, tzinfo=UTC).timestamp()), "1234.0")


def test_a_clean_file_is_parsed_once(load):
    rows = "".join(f'{i / 8 if i % 9 else ""},"u, {i % 3}",{"ab"[i % 2]}\n' for i in range(30_000))
    with mock.patch.object(reader, "parse_block", wraps=reader.parse_block) as parse:
        data = load(f"x,s,k\n{rows}")
    assert parse.call_count == 1
    assert data.features[-1].tolist() == [29_999 / 8, 2]


def test_a_late_fault_is_placed(refusal):
    rows = "".join(f"{i}.5,{'ab'[i % 2]}\n" for i in range(20_000))
    assert "line 20002, column 'x': '<1' is not" in refusal(f"x,k\n{rows}<1,a\n{rows}")
    assert "line 20002: 1 cell" in refusal(f"x,k\n{rows}1\n1,a,2\n{rows}")
    assert "line 20002: 'z' is in a column that has no name" in refusal(
        f"x,k\n{rows}".replace("\n", ",\n") + "1.5,a,z\n"
    )
