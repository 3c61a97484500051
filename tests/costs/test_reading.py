"""Cost files: the right matrix, or one message that says where the fault is."""

import json

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cscbench.costs.loading import load_cost, shipped_specs
from cscbench.errors import InputError
from tests.support import cli_json, refusal

HEAD = "kind: matrix\nrows: truth\n"
AB = HEAD + "classes: [a, b]\n"
EXPERTS = "kind: experts\nrows: truth\nclasses: [a, b]\nexperts:\n  x: [[0, 1], [2, 0]]\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("costs")

    def read(text, suffix=".yaml"):
        path = folder / f"costs{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_cost(path)

    return read


def test_every_shipped_spec_loads_without_a_warning():
    specs = [load_cost(name) for name in shipped_specs()]
    assert len(specs) > 10
    assert [note for spec in specs for note in spec.notes] == []


@pytest.mark.parametrize(
    ("name", "truth", "prediction", "cost"),
    [
        ("bird-flu", "bird flu", "healthy", 100000),
        ("age-group", "infant", "teen", 4),
        ("pedestrian", "pedestrian", "nothing", 10),
        ("pedestrian", "nothing", "pedestrian", 2),
        ("german-credit", "bad", "good", 5),
        ("doctor-averaged", "Ecoli", "Ab", 3),
    ],
)
def test_shipped_matrices_face_the_right_way(name, truth, prediction, cost):
    spec = load_cost(name)
    assert spec.matrix[spec.classes.index(truth), spec.classes.index(prediction)] == cost


def test_names_are_the_text_as_written_and_exponents_are_numbers(read):
    spec = read(
        HEAD + "classes: [no, 1.10, null]\nmatrix: [[0, 1e5, 2.5E2], [.5, 0, 1_000], [+1, 2., 0]]"
    )
    assert spec.classes == ("no", "1.10", "null")
    assert spec.matrix.tolist() == [[0, 1e5, 250], [0.5, 0, 1000], [1, 2, 0]]


@pytest.mark.parametrize(
    "body",
    [
        "rows: truth\nactions: [ask]\nmatrix: [[0, 9, 1], [5, 0, 2]]",
        "rows: truth\nactions: [b, ask, a]\nmatrix: [[9, 1, 0], [0, 2, 5]]",
        "rows: prediction\nactions: ask\nmatrix: [[0, 5], [9, 0], [1, 2]]",
        "rows: prediction\nactions: [ask, a, b]\nmatrix: [[1, 2], [0, 5], [9, 0]]",
    ],
)
def test_extra_actions_in_every_spelling(read, body):
    spec = read("kind: matrix\nclasses: [a, b]\n" + body)
    assert (spec.extra_actions, spec.matrix.tolist()) == (("ask",), [[0, 9, 1], [5, 0, 2]])


@pytest.mark.parametrize("weights", ["weights: {y: 3, x: 1}", "weights: [1, 3]"])
def test_experts_are_averaged_by_weight_and_kept(read, weights):
    spec = read(EXPERTS + "  y: [[0, 5], [10, 0]]\n" + weights)
    assert spec.matrix.tolist() == [[0, 4], [8, 0]]
    assert spec.experts["y"].tolist() == [[0, 5], [10, 0]]


def test_layout_and_comments_do_not_change_a_specs_identity(read):
    plain = read(AB + "matrix: [[0, 1], [5, 0]]").fingerprint
    assert plain == read(f"# hi\n{AB}description: x\nmatrix:\n- [0, 1.0]\n- [5, 0]").fingerprint
    assert plain != read(AB + "matrix: [[0, 1], [6, 0]]").fingerprint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind: matrix\nmatrix: [[0, 1], [1, 0]]", "'rows:' is missing"),
        ("rows: truth", "'kind:' is missing"),
        ("kind: absolut", "line 1: unknown kind 'absolut'. Did you mean 'absolute'"),
        (AB + "matirx: 1", "line 4: unknown key 'matirx'. Did you mean 'matrix'"),
        ("kind: absolute\nscale: 3", "line 2: 'scale:' has no meaning"),
        (AB + "rows: prediction", "line 4: the key 'rows' appears twice"),
        (AB + "matrix: [[0, .inf], [1, 0]]", "line 4: '.inf' is not a finite number"),
        (AB + "matrix: [[0, nan], [1, 0]]", "'nan' is not a finite number"),
        (AB + "matrix: [[0, 1e999], [1, 0]]", "'1e999' is not a finite number"),
        (AB + "matrix: [[0, 1,000], [1,000, 0]]", "thousands separator"),
        (AB + "matrix: [[0, 1, 2], [1, 0, 2]]", "not square.*'actions:'"),
        (AB + "matrix:\n- [0, 1]\n- [1]", "line 6: this row has 1 entries"),
        (AB + "actions: [x, y]\nmatrix: [[0, 1, 2], [1, 0, 2]]", "needs 4 predictions"),
        (AB + "actions: [a, x]\nmatrix: [[0, 1], [1, 0]]", "some classes but not 'b'"),
        (HEAD + "classes: [a, b, c]\nmatrix: [[0, 1], [1, 0]]", "'classes:' names 3"),
        (HEAD + "classes: [a, a]", "'a' is listed twice"),
        (EXPERTS + "  x: [[0, 1], [2, 0]]", "line 6: the key 'x' appears twice"),
        (EXPERTS + "weights: [1, 2]", "one weight for each"),
        (EXPERTS + "weights: [-1]", "negative"),
        ("kind: random\nscale: 0", "above 0"),
        ("kind: criterion\ncriterion: {f1: 1, hamming: -5}", "Each term is a cost"),
        ("kind: criterion\ncriterion: f1\nfalse_positive: 2", "needs 'criterion: hamming'"),
        ("kind: absolute\nversion: 2", "Upgrade"),
        ("kind: !!python/name:os.system x", "tags"),
        ("kind: absolute\n---\nkind: squared", "second YAML document"),
        ("kind: [absolute", "not valid YAML"),
        ("kind: &a [*a]", "refers to nothing"),
        ("# nothing", "empty"),
        ("kind: " + "[" * 30 + "]" * 30, "nested more than"),
        ("kind: " + "[" * 100_000, "nest"),
        (
            "a0: &a0 [1, 1]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases expanded",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_faults_in_yaml(read, text, message):
    with pytest.raises(InputError, match=f"costs.yaml.*{message}"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "truth,None,b\nNone,0,1.5\nb,20,0\n",
        "true \\ predicted,b,None\r\nNone,1.5,0\r\nb,0,20\r\n",
        "predicted \\ actual,None,b\nNone,0,20\nb,1.5,0\n",
        "Our costs;;\n\nactual;None;b;\nNone;0;1,5;\nb;20;0;\n;;;\n".encode("utf-16"),
        'Rows are true\n"None"\t"b"\n"None"\t0\t1.5\n"b"\t20\t0\n',
        " truth , None , b\n None , 0 , 1.5\n b , 2e1 , 0\n",
    ],
    ids=["plain", "reordered", "transposed", "spreadsheet", "no corner", "padded"],
)
def test_sheets(read, text):
    spec = read(text, ".csv")
    assert (spec.classes, spec.matrix.tolist()) == (("None", "b"), [[0, 1.5], [20, 0]])


def test_a_workbook_with_an_extra_action(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Costs"], [], [None, "ask", 2, 1], [1, 0.5, 4, 0], [2, 0.25, 0, 9]]:
        book.active.append(row)
    book.save(tmp_path / "costs.xlsx")
    spec = load_cost(tmp_path / "costs.xlsx")
    assert (spec.classes, spec.extra_actions) == (("1", "2"), ("ask",))
    assert spec.matrix.tolist() == [[0, 4, 0.5], [9, 0, 0.25]]


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".csv", ",a,b\na,0,1\nc,1,0", "line 3: the class 'c' is on one edge"),
        (".csv", ",a,a\na,0,1\nb,1,0", "'a' appears twice"),
        (".csv", ",a,b\na,,1\nb,1,0", "line 2, column 'a': .* row 'a' is not filled in"),
        (".csv", ",a,b\na,0,inf\nb,1,0", "not a finite number"),
        (".csv", ",a,b\na,0,1\nb,1", "line 3"),
        (".csv", "0,1,2\n1,0,1\n2,1,0", "no names"),
        *(
            (".csv", f"{corner},a,b\na,0,1\nb,5,0", "leaves open what a row is")
            for corner in (
                *["predicted", "Predicted → / Actual ↓", "Predicted (across) / Actual (down)"],
                *["Diagnosis \\ Truth", "columns = truth", "Actual →", ",Actual,\n"],
            )
        ),
        (".csv", ",a,b,Total\na,0,1,1\nb,5,0,5", "looks like a sum"),
        (".csv", ",a,b,Total\na,0,1,1\nb,5,0,5\nTotal,5,1,0", "looks like a sum"),
        (".csv", ",a,b,sum\na,-1,1,0\nb,5,-5,0\nsum,4,-4,0", "looks like a sum"),
        (".cost", "2 2\n0 1 7\n1 0", "line 2: this row does not have 2 costs"),
        (".cost", "2 2\n0 a1*2\n1 0", "line 2: 'a1\\*2'"),
        (".cost", "3 3\n0 1 1\n1 0 1", "promises 3 rows"),
        (".cost", "2 3\n0 1 1\n1 0 1", "square"),
        (".doc", "0 1", "must end in"),
    ],
)
def test_faults_in_other_formats(read, suffix, text, message):
    with pytest.raises(InputError, match=message):
        read(text, suffix)


def test_an_apostrophe_is_part_of_a_name_unless_the_sheet_says_otherwise(read):
    sheet, remark = (
        "truth,'=x,'Total\n'=x,0,1\n'Total,5,0",
        "# An apostrophe before a name is no part of it.",
    )
    assert read(sheet, ".csv").classes == ("'=x", "'Total")
    assert read(f"{remark}\n{sheet}", ".csv").classes == ("=x", "Total")


def test_weka_files_have_rows_of_truth_and_no_names(read):
    spec = read("% size\r\n2\t2\r\n0 5 first row\r\n1 0 % second\r\n", ".cost")
    assert (spec.classes, spec.by_position) == (None, True)
    assert spec.matrix.tolist() == [[0, 5], [1, 0]]


@pytest.mark.parametrize(
    ("rest", "warning"),
    [
        (
            "entries: costs\nmatrix: [[9, 1], [0, 5]]",
            "when the truth is 'a', 'b', the right answer is not",
        ),
        ("actions: [ask]\nmatrix: [[0, 4, 3], [4, 0, 3]]", "'ask' can never be the best"),
        ("actions: [ask]\nmatrix: [[0, 4, 1], [4, 0, 1]]", None),
        ("matrix: [[-3, 1], [7, 2]]", None),
    ],
)
def test_warnings_about_a_matrix(read, rest, warning):
    notes = read(AB + rest).notes
    assert [warning in note for note in notes] == ([True] if warning else [])


names = st.text(st.sampled_from("abZé1.-_ ,'\"#:%[&*"), min_size=1, max_size=6).map(
    lambda name: f"x{name}x"
)


@given(st.data(), st.lists(names, min_size=2, max_size=5, unique=True))
def test_a_matrix_survives_a_round_trip_through_each_format(read, data, classes):
    finite = st.floats(-1e12, 1e12, allow_subnormal=False)
    matrix = data.draw(arrays(float, (len(classes),) * 2, elements=finite))
    rows = [[repr(cost) for cost in row] for row in matrix.tolist()]
    quoted = ['"' + name.replace('"', '""') + '"' for name in classes]
    sheet = [
        ["truth \\ prediction (costs)", *quoted],
        *([name, *row] for name, row in zip(quoted, rows, strict=True)),
    ]
    as_yaml = {"kind": "matrix", "rows": "truth", "classes": classes, "matrix": matrix.tolist()}
    as_yaml["entries"] = "costs"
    for spec in (read(json.dumps(as_yaml)), read("\n".join(map(",".join, sheet)), ".csv")):
        assert spec.classes == tuple(classes)
        assert np.array_equal(spec.matrix, matrix)
    np.fill_diagonal(matrix, -1e12)  # Weka's format cannot say that odd entries are costs
    rows = [[repr(cost) for cost in row] for row in matrix.tolist()]
    weka = f"{len(rows)} {len(rows)}\n" + "\n".join(map(" ".join, rows))
    assert np.array_equal(read(weka, ".cost").matrix, matrix)


@pytest.mark.parametrize(
    ("suffix", "valid"),
    [
        (".yaml", EXPERTS + "  y: &m\n  - [0, 1e2]\n  - [3, 0]\n  z: *m\nweights: [1, 2, 3]\n"),
        (".yaml", AB + "actions: [ask]\nmatch: name\nmatrix: [[0, 4, 1], [4, 0, 1]]\n"),
        (".yaml", "kind: criterion\ncriterion: hamming\nfalse_negative: {a: 2, b: 3}\n"),
        (".csv", 'truth;a;"b"\na;0;1,5\nb;2;0\n'),
        (".cost", "% c\n2 2\n0 1 % c\n2.5 0\n"),
    ],
)
def test_only_input_errors_come_out_of_damaged_files(read, suffix, valid):
    rng = np.random.default_rng(0)
    pieces = [bytes([byte]) for byte in b"\0\xff\n\r\t \"'[]{},;:-&*!%#e.09?"] + [b"", b"1e400"]
    refused = 0
    for _ in range(400):
        text = bytearray(valid.encode())
        for start in rng.integers(len(text), size=rng.integers(1, 4)):
            text[start : start + rng.integers(4)] = pieces[rng.integers(len(pieces))]
        try:
            read(bytes(text), suffix)
        except InputError:
            refused += 1
    assert 0 < refused < 400


def test_the_reference_inputs_through_the_command_line(shared):
    folder = shared / "inputs"
    sums = json.loads((folder / "SUMS.json").read_text(encoding="utf-8"))
    for case in json.loads((folder / "EXPECTED.json").read_text(encoding="utf-8")):
        command = ["inspect", case["kind"], folder / case["file"], *case.get("args", [])]
        if not case["ok"]:
            assert case["mention"] in refusal(*command)
            continue
        found = cli_json(*command)
        for key in case.keys() - {"file", "kind", "why", "ok", "args"}:
            assert found[key] == case[key], (case["file"], key)
        if case["kind"] == "data":
            numeric = [column for column in found["columns"] if column["type"] == "numeric"]
            total = sum(c["mean"] * (found["rows"] - c["missing"]) for c in numeric)
            assert {"numeric_columns": len(numeric), "sum": total} == pytest.approx(
                sums[case["file"]]
            )
