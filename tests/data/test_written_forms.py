"""Gaps, dates, sets and predictions as other programs write them. All rows are synthetic."""

import io
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from cscbench.data import limits
from cscbench.data.dataset import NamedFrame
from cscbench.data.loading import load_dataset
from cscbench.data.prediction_file import as_actions, as_label_vectors, read_predictions_file
from cscbench.errors import InputError
from cscbench.options import ReadOptions


def column(*cells, name="x"):
    return f"{name},v,k\n" + "".join(f'"{c}",{i}.5,{"ab"[i % 2]}\n' for i, c in enumerate(cells))


def from_frame(frame, test=None, **options):
    test = None if test is None else NamedFrame(test)
    return load_dataset(NamedFrame(frame), ReadOptions(**options), test)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (("-999", "-999.0", "-9.99e2", "2"), 2),
        (("-999", "-999.00", "-$999", "$2"), 2),
        (("-999", "-999 kg", "-999.0 kg", "2 kg"), 2),
        (("-999", "-999.0", "-999", "red"), 0),
    ],
)
def test_a_missing_number_is_missing_however_it_is_written(load, cells, first):
    data = load(column(*cells), missing=("-999",), header=1)
    assert_array_equal(data.features[:, 0], [np.nan] * 3 + [first])


def test_missing_and_nominal_apply_to_declared_columns(load):
    text = "@attribute x real\n@attribute z real\n@attribute c {u,unknown}\n@attribute k {a,b}\n"
    rows = "@data\n-999.0,30,u,a\n2,4,unknown,b\n"
    data = load(text + rows, "d.arff", missing=("-999", "unknown"), nominal=("z",))
    assert_array_equal(data.features, [[np.nan, 1, 0], [2, 0, np.nan]])
    assert data.columns[1].levels == ("4", "30")
    assert np.isnan(load_dataset("iris", ReadOptions(missing=("5.1",))).features[0, 0])


@pytest.mark.parametrize("cells", [("5%", "10%"), ("0.05 kg", "0.1 kg")])
def test_two_measurements_are_numbers(load, cells):
    assert load(column(*cells), header=1).features[:, 0].tolist() == [0.05, 0.1]


@pytest.mark.parametrize(
    ("date_format", "cells"),
    [
        ("%d%m%Y", ("01112024", "01012025", "20102024")),
        ("%d%m%Y", ("1112024", "1012025", "20102024")),
        ("%m%d%Y", ("11012024", "01012025", "10202024")),
        ("%m.%Y", ("11.2024", "01.2025", "10.2024")),
    ],
)
def test_dates_of_digits_follow_their_format_or_ask_for_it(load, refusal, date_format, cells):
    text, day = column(*cells), datetime(2024, 11, 1, tzinfo=UTC).timestamp()
    options = {"date_format": date_format, "header": 1}
    assert load(text, **options).features[0, 0] == day
    for data in (
        load(text, time="x", **options),
        load(text, time="x", drop=("x",), **options),
        from_frame(pd.read_csv(io.StringIO(text)), time="x", date_format=date_format),
    ):
        assert (data.times[0], data.times.argsort().tolist()) == (day, [2, 0, 1])
    assert "--date-format" in refusal(text, time="x", header=1)


def test_a_time_is_never_moved_to_another_zone(refusal):
    zoned = column("2024-01-01T09:00+09:00", "2024-01-02T09:00+09:00")
    local = zoned.replace("+09:00", "")
    assert "'x' have no time zone" in refusal(zoned, test=local)
    assert "'x' have a time zone" in refusal(local, test=zoned)
    assert "line 3, column 'x'" in refusal(zoned.replace("02T09:00+09:00", "02T09:00"))
    frames = (pd.read_csv(io.StringIO(text), parse_dates=["x"]) for text in (zoned, local))
    with pytest.raises(InputError, match="no time zone"):
        from_frame(*frames)


def test_an_index_or_a_categorical_can_be_the_time(load):
    frame = pd.read_csv(io.StringIO(column("2024-02-01", "2024-01-01")), dtype={"x": "category"})
    indexed = frame.set_index("x")
    for data in (from_frame(frame, time="x"), from_frame(indexed, time="x")):
        assert data.times[0] - data.times[1] == 31 * 86_400
    pytest.importorskip("pyarrow")
    assert_array_equal(load(indexed.to_parquet(), "d.parquet", time="x").times, data.times)


@pytest.mark.parametrize("kind", ["text", "list", "delta"])
def test_parquet_that_repeats_a_long_text_is_refused_by_its_size(refusal, monkeypatch, kind):
    pytest.importorskip("pyarrow")
    monkeypatch.setattr(limits, "DATA_BYTES", 10**6)
    cell = ["x" * 10_000] if kind == "list" else "x" * 10_000
    delta = {"use_dictionary": False, "column_encoding": {"x": "DELTA_BYTE_ARRAY"}}
    content = pd.DataFrame({"x": [cell] * 200, "k": 1}).to_parquet(
        **delta if kind == "delta" else {}
    )
    assert "of text once unpacked" in refusal(content, "d.parquet")


def tagged(*cells):
    return pd.DataFrame({"x": np.arange(len(cells)) / 2, "tags": cells})


@pytest.mark.parametrize(
    "cells",
    [
        ("[3]", "[ 3 17]", "[]"),
        ("[3.]", "[ 3. 17.]", "[]"),
        ("(3,)", "(3, 17)", "()"),
        ("('3',)", "('17', '3')", "()"),
        ("['3']", "['3' '17']", "[]"),
        ("[np.str_('3')]", "[np.str_('3'), np.str_('17')]", "[]"),
        ("(np.int64(3),)", "(np.int64(3), np.int64(17))", "()"),
        ("3", 'c("3", "17")', "character(0)"),
        ("frozenset({3})", "frozenset({3, 17})", "frozenset()"),
        ("array([3])", "array(['3', '17'], dtype=object)", "array([], dtype=float64)"),
        ([3], np.array([17, 3]), ()),
    ],
    ids=str,
)
def test_sets_as_programs_print_them(load, cells):
    frame = tagged(*cells)
    for data in (
        from_frame(frame, labels=("tags",)),
        load(frame.to_csv(index=False), labels=("tags",)),
    ):
        assert (data.classes, data.y.tolist()) == (("3", "17"), [[1, 0], [1, 1], [0, 0]])


def test_brackets_and_apostrophes_may_be_part_of_a_label():
    data = from_frame(
        tagged("(a);(b)", "[it's, rock (old)]", '["é\\u00e9", "x]"]'), labels=("tags",)
    )
    assert data.classes == ("(a)", "(b)", "it's", "rock (old)", "x]", "éé")


@pytest.mark.parametrize(
    "cells",
    [
        ("[1, 1, 0]", "[0, 1, 0]"),
        ("[1. 1. 0.]", "[0. 1. 0.]"),
        ("1;1;0", "0;1;0"),
        ("[ True  True False]", "[False  True False]"),
        ([1, 1, 0], np.array([0, 1, 0])),
    ],
    ids=str,
)
def test_vectors_of_0_and_1(cells):
    data = from_frame(tagged(*cells), labels=("tags",))
    assert (data.classes, data.y.tolist()) == (("0", "1", "2"), [[1, 1, 0], [0, 1, 0]])


@pytest.mark.parametrize(
    "cell", ["[1, 1, 0]", "[0 1 ... 9]", "[['a'], ['b']]", "{'a': 1}", "['a', 'b'"]
)
def test_what_is_no_set_is_refused(cell):
    with pytest.raises(InputError, match=r"row 1: .* between semicolons"):
        from_frame(tagged("[1, 0]", cell), labels=("tags",))


def predictions(*cells):
    rows = {"dataset": "d", "split": 0, "row": range(len(cells)), "prediction": cells}
    return pd.DataFrame(rows)


@pytest.mark.parametrize(
    "form", ["sep=;\n{}", "Predictions\nby me; in May\n\n{}", "# mine\n{};;;\n"], ids=repr
)
def test_predictions_are_read_as_any_table_is(write, form):
    text = form.format(predictions("07", "None").to_csv(index=False, sep=";"))
    for content in (text, text.replace("dataset;split", "Dataset;Split")):
        rows = read_predictions_file(write(content.encode("utf-16"), "p.csv"))
        assert as_actions(rows, ["None", "07", "7"]).tolist() == [1, 0]


@pytest.mark.parametrize(
    "cells",
    [
        ("0|1", "", "2"),
        ("0|1", np.nan, 2.0),
        ('["0", "1"]', "[]", '["2"]'),
        ("[1, 1, 0]", "[0, 0, 0]", "[0, 0, 1]"),
        ([1, 1, 0], (0, 0, 0), np.array([0, 0, 1])),
    ],
    ids=str,
)
def test_predicted_sets_and_vectors(write, cells):
    frame = predictions(*cells)
    for source in (frame, write(frame.to_csv(index=False), "p.csv")):
        vectors = as_label_vectors(read_predictions_file(source), ["0", "1", "2"])
        assert vectors.tolist() == [[1, 1, 0], [0, 0, 0], [0, 0, 1]]


def test_predictions_that_read_two_ways_are_refused():
    with pytest.raises(InputError, match="may name labels or be a vector"):
        as_label_vectors(read_predictions_file(predictions([0, 1], [1, 0])), ["0", "1"])
    with pytest.raises(InputError, match=r"row 0: .* names a label twice"):
        as_label_vectors(read_predictions_file(predictions([1, 1], [0])), ["0", "1"])
    with pytest.raises(InputError, match="row 1: the prediction is missing"):
        as_actions(read_predictions_file(predictions("a", None)), ["a", "b"])


def test_a_name_typed_with_other_spaces_or_wide_letters_is_one_name(load):
    data = load(column("a b", "a\xa0b", "\uff41 b", "c\xa0d"), header=1)
    assert data.columns[0].levels == ("a b", "c\xa0d")


def test_labels_that_differ_only_in_case_stop_the_run():
    frame = tagged("sea;sky", "Sea")
    with pytest.raises(InputError, match="--accept tags"):
        from_frame(frame, labels=("tags",))
    assert len(from_frame(frame, labels=("tags",), accept=("tags",)).classes) == 3


def test_two_digit_years_that_cross_the_end_of_their_century_are_refused(refusal):
    years = [(datetime.now().year - age) % 100 for age in (85, 70)]
    assert "four digits" in refusal(column(*(f"25/03/{year:02}" for year in years)), header=1)


def test_a_slip_in_the_first_row_is_not_skipped_as_a_unit(refusal):
    assert "line 2, column 'x'" in refusal("x,k\n1.5,a\n2.5,b\n", test="x,k\nheavy,?\n1,b\n2,b\n")


def test_a_merged_cell_holds_for_each_of_its_rows(load):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [["x", "k"], [1, "a"], [2], [3, "b"], [4]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("B4:B5")
    book.save(content)
    assert load(content.getvalue(), "d.xlsx").y.tolist() == [0, 0, 1, 1]


def test_an_unnamed_first_column_stays_if_it_is_asked_for(load):
    assert load(",x,k\n7,1.5,a\n3,2.5,b\n", time="1").times.tolist() == [7, 3]
