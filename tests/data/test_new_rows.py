"""New rows are read as a model's training file was, however few they are."""

import gzip
import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy import sparse
from scipy.io import savemat

from cscbench.data.loading import load_dataset
from cscbench.data.new_rows import read_new_rows
from cscbench.data.schema import Schema
from cscbench.errors import InputError
from cscbench.options import ReadOptions

TRAINING = """id;mass;zone;day;class
a1;1,5;01;25/03/2024;x
a2;2.000,25;02;01/02/2024;y
a3;-9;north;03/02/2024;x
"""
FEBRUARY = datetime(2024, 2, 1, tzinfo=UTC).timestamp()
ARFF = """@relation r
@attribute day date yyyy-MM-dd
@attribute zone numeric
@attribute id string
@attribute mass {'1234',x}
@data
2024-02-01,2,007,1234
"""

pytestmark = pytest.mark.usefixtures("workdir")


def schema_of(text=TRAINING, encoding="utf-8", /, **options):
    Path("old.txt").write_text(text, encoding=encoding)
    if text is TRAINING:
        options = {"drop": ("id",), "missing": ("-9",), "nominal": ("zone",)}
    return Schema.of(load_dataset("old.txt", ReadOptions(**options)))


def read(content, schema=None, keep=None, **options):
    Path("new").write_bytes(content if isinstance(content, bytes) else content.encode())
    return next(read_new_rows(Path("new"), schema or schema_of(), ReadOptions(**options), keep))


def cells(rows):
    return (rows.features.toarray() if sparse.issparse(rows.features) else rows.features).tolist()


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx").read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        "id;mass;zone;day\n007;1.234;02;01/02/2024\n",
        "day;class;zone;mass;id\n01/02/2024;unheard of;02;1234,0;007\n",
        "New cases\n\nid;mass;zone;day;class\n007;1.234;02;01/02/2024;\n",
        "id,mass,zone,day\n007,1234.0,2.0,2024-02-01\n",
        gzip.compress(b"id\tmass\tzone\tday\n007\t1234\t02\t1 Feb 2024\n", mtime=0),
        ARFF,
    ],
    ids=["alike", "shuffled", "titled", "from pandas", "compressed", "arff"],
)
def test_one_row_in_any_form(content):
    rows = read(content)
    assert cells(rows) == [[1234, 1, FEBRUARY]]
    assert rows.kept == {"id": ["007"]}


def test_a_worksheets_numbers_do_not_take_the_decimal_comma():
    rows = read(workbook(["mass", "zone", "day"], [1.234, 2, datetime(2024, 2, 1)]))
    assert cells(rows) == [[1.234, 1, FEBRUARY]]
    assert rows.notes == ("In 'zone', read '2' as '02'.",)


def test_missing_cells_keep_their_spellings():
    assert np.isnan(read("mass;zone;day\n-9;?;none yet\n", missing=("none yet",)).features).all()


def test_the_training_files_encoding_is_tried_after_utf8():
    schema = schema_of("town,class\nŁódź,x\nGdańsk,y\n", "cp1250", encoding="cp1250", header=1)
    for encoding in ("cp1250", "utf-8"):
        assert cells(read("town\nŁódź\n".encode(encoding), schema)) == [[1]]


def test_unseen_categories_are_named_with_what_becomes_of_them():
    rows = read("mass;zone;day\n1;01;\n1;south;\n")
    assert rows.features[:, 1].tolist() == [0, 3]
    assert "in 1 of 2 rows (first: line 3): 'south'. They count as no known one" in rows.notes[-2]
    declared = "@relation r\n@attribute c {a,b,z}\n@attribute y {p,q}\n@data\na,p\nb,q\n"
    assert "'z'. They count as no known one" in read("c\nz\n", schema_of(declared)).notes[0]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("Mass;zone;day\n1;01;\n", "lacks the column 'mass'.* If 'Mass' is 'mass', rename it"),
        ("id;other\na;1\n", "lacks the columns 'mass', 'zone', 'day'"),
        ("1;01;2\n2;02;3\n", "no line names the columns"),
        ("a;b;c\nx;1;2\nday;3;4\n", "lacks the columns 'mass', 'zone', 'day'"),
        ("mass;zone;day\n", "a header, but no rows"),
        (
            "mass;zone;day\n1;01;\nheavy;01;\n",
            "line 3, column 'mass': 'heavy' .* as a missing value\\.$",
        ),
        ("mass;zone;day\nheavy;03;\n1;04;\n2;05;\n", "line 2, column 'mass': 'heavy'"),
        ("mass;zone;day\n1;01;01/02/2024\n1;01;01/13/2024\n", "day or the month first"),
        ("mass;zone;day\n5%;01;\n", "is in %, but the model learned it as plain numbers"),
        (ARFF.replace(",1234", ",x"), "line 7: 'x' is not a number"),
        (
            ARFF.replace("date yyyy-MM-dd", "string"),
            "'day' is text, but the model learned it as date",
        ),
        ("1 1:2 2:3\n2 1:1\n", "lacks the columns 'mass'"),
    ],
)
def test_what_is_refused(content, fault):
    with pytest.raises(InputError, match=fault):
        read(content)


def test_units_must_be_the_training_files():
    schema = schema_of("mass,price,class\n1.5 kg,$3,x\n2.5 kg,$4,y\n3.5 kg,$5,y\n")
    assert cells(read("mass,price\n2 kg,7\n", schema)) == [[2, 7]]
    for row, fault in [("2000 g,$7", "in g, but .* in kg"), ("2,€7", r"in €, but .* in \$")]:
        with pytest.raises(InputError, match=fault):
            read(f"mass,price\n{row}\n", schema)


def test_a_first_row_of_words_is_no_row_of_units():
    schema = schema_of("doors,size,class\n2,s,x\nmore,m,y\n4,l,x\nmore,s,y\n", header=1)
    assert len(read("doors,size\nmore,s\n2,m\n4,l\n", schema).features) == 3


def test_a_file_with_no_header_is_matched_by_position():
    schema = schema_of("1,0.5,7\n2,1.5,8\n1,2.5,9\n", header=0, target="1")
    for content in ("2,0.25,6\n", "0.25,6\n", ",0.25,6\n", "?,0.25,6\n"):
        assert cells(read(content, schema)) == [[0.25, 6]]
    for content in ("2,0.25,\n", "4,3,2,1\n"):
        with pytest.raises(InputError, match="matched by position: it had 3"):
            read(content, schema)


def test_libsvm_rows_need_no_label():
    schema = schema_of("1 1:0.5 3:2\n2 2:1\n")
    for content in ("2:4 9:1\n1:1 2:2\n", "? 2:4 9:1\n? 1:1 2:2\n", "7 2:4 9:1\n1,2 1:1 2:2\n"):
        rows = read(content, schema)
        assert cells(rows) == [[0, 4, 0], [1, 2, 0]]
        assert rows.kept == {}
    assert cells(read("x3,x1,x2\n3,1,2\n", schema)) == [[1, 2, 3]]


def test_matlab_rows_need_no_target():
    savemat("old.mat", {"data": np.eye(3), "target": np.eye(2, 3)}, do_compression=True)
    savemat("new.mat", {"data": [[4.0, 5, 6]]}, do_compression=True)
    schema = Schema.of(load_dataset("old.mat"))
    assert cells(read(Path("new.mat").read_bytes(), schema)) == [[4, 5, 6]]
    assert cells(read(Path("old.mat").read_bytes(), schema)) == np.eye(3).tolist()


def test_each_awkward_reference_file_is_read_again_by_its_own_schema(shared):
    listed = json.loads((shared / "inputs/EXPECTED.json").read_text(encoding="utf-8"))
    cases = [case for case in listed if case["kind"] == "data" and case["ok"]]
    assert cases
    for case in cases:
        path, flags = shared / "inputs" / case["file"], iter(case["args"])
        dataset = load_dataset(
            path, ReadOptions.from_options({flag[2:]: next(flags) for flag in flags})
        )
        schema = Schema.from_json(json.loads(json.dumps(asdict(Schema.of(dataset)))))
        again = next(read_new_rows(path, schema, ReadOptions()))
        np.testing.assert_array_equal(cells(again), cells(dataset), case["file"])


def test_which_columns_are_kept():
    numbered = "".join(f"{row:03},{row % 3 / 2},{'xy'[row % 2]}\n" for row in range(10))
    schema, content = schema_of(f"id,v,class\n{numbered}"), "id,v,remark,class\n042,1,?,x\n"
    assert read(content, schema).kept == {"id": ["042"], "remark": ["?"]}
    assert read(content, schema, keep=["class", "v"]).kept == {"class": ["x"], "v": ["1"]}
    assert read(",v\nfirst,1\n", schema_of("v,class\n1,x\n2,y\n")).kept == {"row": ["first"]}
    with pytest.raises(InputError, match=r"--keep: unknown column 'ID'\. Did you mean 'id'"):
        read(content, schema, keep=["ID"])


def test_a_line_that_gives_no_row_is_mentioned_if_nothing_identifies_the_rows():
    assert "No row starts on line 3" in read("mass;zone;day\n1;01;\n;;\n2;01;\n").notes[-2]


def test_a_data_frame_with_no_header_is_matched_by_position():
    schema = schema_of("1.5,2.5,3.5,0\n4.5,5.5,6.5,1\n", header=0)
    frame = pd.read_csv("old.txt", header=None)
    by_the_models_numbers = frame.set_axis(list("1234"), axis=1)[["3", "1", "2"]]
    for rows in (frame, frame[[0, 1, 2]], frame.add_prefix("v"), by_the_models_numbers):
        assert cells(next(read_new_rows(rows, schema, ReadOptions())))[0] == [1.5, 2.5, 3.5]
    with pytest.raises(InputError, match="numbered out of order"):
        next(read_new_rows(frame[[2, 1, 0]], schema, ReadOptions()))


def test_column_numbers_are_not_predicted_as_a_row():
    schema = schema_of("1.5,2.5,3.5,0\n4.5,5.5,6.5,1\n", header=0)
    for content in ("0,1,2\n7,8,9\n", ",0,1,2\n0,7,8,9\n"):
        with pytest.raises(InputError, match="may number the columns"):
            read(content, schema)
    for content in ("0,1,2\n7,8,9\n", ",0,1,2\n0,7,8,9\n", "id,3,2,1\n5,9,8,7\n"):
        assert cells(read(content, schema, header=1)) == [[7, 8, 9]]
    assert len(cells(read("0,1,2\n7,8,9\n", schema, header=0))) == 2


def test_a_number_that_meant_a_gap_does_so_however_it_is_spelt():
    schema = schema_of("a,b,class\n-9.0,-9,x\n1.5,2,y\n", missing=("-9.0",))
    schema = Schema.from_json(json.loads(json.dumps(asdict(schema))))
    arff = "@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n-9.0,-9\n"
    for content in ("a,b\n-9,-9\n", workbook(["a", "b"], [-9.0, -9]), arff):
        np.testing.assert_array_equal(cells(read(content, schema)), [[np.nan, np.nan]])


def test_no_row_is_lost_above_a_later_header():
    schema = schema_of("a,b,class\n1,2,x\n3,4,y\n")
    with pytest.raises(InputError, match="line 3: 3 cells"):
        read("a,b\n1,2\na,b,class\n5,6,x\n", schema)
    assert "Skipped 1 title line above line 2" in read("1,2\na,b\n3,4\n", schema).notes[0]
    assert "first row is on line 3" in read("a,b\n,\n3,4\n", schema).notes[0]


def test_a_known_category_is_neither_a_total_nor_a_rule():
    schema = schema_of("loss,v,class\ntotal,1,x\npartial,2,y\ntotal,3,y\npartial,1,x\n")
    assert cells(read("loss,v\ntotal,2\n", schema)) == [[1, 2]]
    schema = schema_of("a,b,class\n-,+,x\n+,-,y\n-,-,y\n+,+,x\n")
    assert cells(read("a,b\n-,-\n+,+\n", schema)) == [[1, 1], [0, 0]]


def test_a_surplus_cell_shifts_no_column_unsaid():
    schema = schema_of("a,b,class\n1,2,x\n3,4,y\n")
    with pytest.raises(InputError, match="line 2: one cell more than the header"):
        read("a,b\n1,5,2\n", schema)
    rows = read("a,b\n1,5,2\n2,6,3\n3,7,4\n", schema)
    assert rows.kept == {"row": ["1", "2", "3"]}
    assert "its first is taken as its name" in rows.notes[0]


def test_a_thousands_point_is_no_decimal_point_under_another_separator():
    with pytest.raises(InputError, match=r"may be 1\.234 or 1234"):
        read("mass\tzone\tday\n1.234\t01\t\n")


def test_a_category_that_pandas_reads_as_missing_is_not_lost():
    schema = schema_of("region,v,class\nNA,1,x\nEU,2,y\nNA,3,y\n")
    with pytest.raises(InputError, match="keep_default_na"):
        next(read_new_rows(pd.read_csv("old.txt"), schema, ReadOptions()))
    assert next(read_new_rows(pd.read_csv("old.txt"), schema, ReadOptions(accept=("region",))))
