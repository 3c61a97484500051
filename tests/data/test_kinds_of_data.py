"""Frames, Parquet, KEEL, C4.5, times, two-digit years, sets of labels and free text."""

import io
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from cscbench.data.audit.auditing import audited
from cscbench.data.dataset import NamedFrame
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.loading import load_dataset
from cscbench.data.tabular import parquet
from cscbench.errors import InputError
from cscbench.options import ReadOptions

TYPED = pd.DataFrame(
    {
        "real": [0.1, np.nan, 1e-300, 4.0],
        "whole": pd.array([1, 2, None, 4], "Int64"),
        "flag": pd.array([True, None, False, True], "boolean"),
        "word": pd.array(["b", "a", None, "b"], "string"),
        "kind": pd.Categorical(["z", "y", "z", None], ["z", "y", "unused"]),
        "day": pd.to_datetime(["2024-01-01 00:00", None, "1969-07-20 20:17", "2024-03-01 00:00"]),
        "local": pd.date_range("2024-01-01", periods=4, tz="Asia/Tokyo"),
        "wait": pd.to_timedelta([90, None, 86_401, -60], "s"),
        "k": [1, 0, 1, 0],
    },
    index=[7, 7, 3, 1],
)


def from_frame(frame, **options):
    return load_dataset(NamedFrame(frame), ReadOptions(**options))


def test_a_frame_is_read_as_its_csv_is(load):
    data, same = from_frame(TYPED), load(TYPED.to_csv(index=False))
    np.testing.assert_array_equal(data.features, same.features)
    assert (data.columns, data.classes) == (same.columns, same.classes)
    assert data.features[0].tolist() == [0.1, 1, 1, 1, 1, 1_704_067_200, 1_704_034_800, 90]


def test_a_categorical_of_numbers_is_nominal_and_an_ordered_target_gives_the_order():
    grades = pd.Categorical(["low", "high", "low"], ["low", "middle", "high"], ordered=True)
    data = from_frame(pd.DataFrame({"zip": pd.Categorical([30, 4, 30]), "grade": grades}))
    assert data.columns[0].levels == ("4", "30")
    assert (data.classes, data.ordered) == (("low", "high"), True)
    assert data.declared_classes == ("low", "middle", "high")


def test_a_fault_in_a_frame_names_its_row():
    with pytest.raises(InputError, match="the data frame, row 1, column 'x': 'inf' is not"):
        from_frame(pd.DataFrame({"x": [1.5, np.inf], "k": ["a", "b"]}))


def test_parquet(load, refusal, monkeypatch):
    pytest.importorskip("pyarrow")
    content = TYPED.to_parquet()
    assert load(content, "d.parquet").fingerprint == from_frame(TYPED).fingerprint
    assert "not a readable Parquet file" in refusal(content[:-20], "d.parquet")
    monkeypatch.setattr(parquet, "missing_extra", lambda extra: f"it needs the {extra} extra")
    assert "needs the parquet extra" in refusal(content, "d.parquet")


def test_keel(load):
    attributes = "@attribute k{p,n}\n@attribute x real[0,9]\n@attribute id integer [1, 2]\n"
    data = load(
        f"@relation r\n{attributes}@inputs x\n@output k\n@data\np,<null>,1\nn,2,2\n", "d.dat"
    )
    np.testing.assert_array_equal(data.features, [[np.nan], [2]])
    assert (data.classes, data.y.tolist()) == (("p", "n"), [0, 1])


def test_c45_comments_are_no_part_of_the_class(load):
    assert load("1,t,ill.|10\n2,f,well.|11\n3,t,ill.|12\n", "d.data").classes == ("ill", "well")


@pytest.mark.parametrize("row", ["1:4.0 2:0 | red small", "-1 |f a:1 b:2", "1 2.0 'tag| a b"])
def test_vowpal_wabbit_is_named(refusal, row):
    assert "Vowpal Wabbit" in refusal(f"{row}\n{row}\n", "d.txt")


def test_times_and_durations_of_a_worksheet_are_seconds(load):
    book, content = openpyxl.Workbook(), io.BytesIO()
    rows = [[time(9, 30), timedelta(hours=26), "a"], [time(0, 0, 5), timedelta(minutes=1), "b"]]
    for row in [["at", "took", "k"], *rows]:
        book.active.append(row)
    book.save(content)
    assert load(content.getvalue(), "d.xlsx").features.tolist() == [[34_200, 93_600], [5, 60]]


def test_two_digit_years_lie_within_80_years_back_and_20_ahead(load):
    years = [date.today().year - 79, date.today().year + 19]
    rows = "".join(f"25/03/{year % 100:02},{k}\n" for year, k in zip(years, "ab", strict=True))
    training = "born,k\n25/03/99,a\n26/03/99,b\n"
    arff = "@relation r\n@attribute born date dd/MM/yy\n@attribute k {a,b}\n@data\n"
    for data in (
        load(training, test=f"born,k\n{rows}", header=1, accept=("born",)),
        load(arff + rows, "d.arff"),
    ):
        assert [
            datetime.fromtimestamp(0, UTC) + timedelta(seconds=s) for s in data.features[-2:, 0]
        ] == [datetime(year, 3, 25, tzinfo=UTC) for year in years]
        assert any("two-digit years" in note.lower() for note in data.notes)


@pytest.mark.parametrize(
    "both", ["sea;sky", "sky | sea", '"sea, sky"', "\"['sea', 'sky']\"", "\"{'sky', 'sea'}\""]
)
def test_sets_of_labels_in_one_column(load, both):
    data = load(f"x,tags\n1,{both}\n2,\n3,sky\n4,?\n", test="x,tags\n5,sun\n6,\n", labels=("tags",))
    assert data.classes == ("sea", "sky", "sun")
    assert data.y.tolist() == [[1, 1, 0], [0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]


def test_lists_of_labels_in_a_frame():
    frame = pd.DataFrame({"x": [1, 2, 3], "tags": [["a, b", "c"], [], {"c"}]})
    data = from_frame(frame, labels=("tags",))
    assert (data.classes, data.y.tolist()) == (("a, b", "c"), [[1, 1], [0, 0], [0, 1]])


def test_classes_that_look_like_sets_are_mentioned(load):
    assert any("--labels" in note for note in audited(load("x,k\n1,a\n2,a;b\n3,b\n")).notes)


def test_free_text_is_tfidf_of_the_training_rows_alone():
    texts = [f"the {word} film of {1990 + i}" for i, word in enumerate(["good", "dull"] * 15)]
    frame = pd.DataFrame({"review": texts, "k": ["a", "b"] * 15})
    assert "Read its words with --text" in audited(from_frame(frame)).audit.findings[0].text
    data = from_frame(frame, text=("review",))
    encoded = FeatureEncoder(data.columns).fit(data.features[:9]).transform(data.features)
    expected = TfidfVectorizer().fit(texts[:9]).transform(texts).toarray()
    np.testing.assert_allclose(encoded[:, 1:], expected)
