"""A test file is read exactly as rows to predict are."""

import json

import numpy as np
import pytest
from scipy import sparse

from cscbench.data.audit.auditing import audited
from cscbench.data.loading import load_dataset
from cscbench.data.new_rows import read_new_rows
from cscbench.data.schema import Schema
from cscbench.errors import InputError
from cscbench.options import ReadOptions

TRAINING = (
    "price,rate,owner,town,k\n$1.5,12%,True,Old town,a\n$3,20%,False,New quay,b\n$4,9%,True,Bay,a\n"
)


def dense(features):
    return features.toarray() if sparse.issparse(features) else features


def both_ways(training, test, options):
    """The features and the notes, or the refusal, after checking that the two agree."""
    schema = Schema.of(load_dataset(training, options))
    try:
        rows = next(read_new_rows(test, schema, ReadOptions()))
    except InputError as error:
        refusal, rows = str(error), None
    if rows is None:
        with pytest.raises(InputError) as same:
            load_dataset(training, options, test)
        assert str(same.value) == refusal
        return None, refusal
    data = load_dataset(training, options, test)
    np.testing.assert_array_equal(dense(data.features[data.test_rows]), dense(rows.features))
    prefixes = f"{test}: ", "In the test file: "
    notes = [n.partition(": ")[2] for n in audited(data).notes if n.startswith(prefixes)]
    notes = [note.replace("test row 1", "line 2") for note in notes]
    assert notes == [note for note in rows.notes if "line by line" not in note]
    return dense(rows.features).tolist(), " ".join(notes)


@pytest.mark.parametrize(
    ("row", "features", "message"),
    [
        ("¥150,12%,True,Bay", None, "is in ¥, but the model learned it in $"),
        ("$2,12,True,Bay", None, "has no % signs"),
        ("2,0.12,True,Bay", [2, 0.12, 1, 0], "0.5 is read as 50%"),
        ("$2,12%,0,Bay", [2, 0.12, 0, 0], "read '0' as 'False'"),
        ("$2,12%,yes,old\N{NO-BREAK SPACE}town", [2, 0.12, 1, 2], "as 'Old town'"),
        ("$2,12%,True,Hill", [2, 0.12, 1, 3], "values that training did not see"),
        ("$2,12%,True,", [2, 0.12, 1, np.nan], "Empty in 1 of 1 row"),
    ],
)
def test_respelt_rows(write, row, features, message):
    test = write(f"price,rate,owner,town,k\n{row},a\n", "new.csv")
    found, said = both_ways(write(TRAINING, "old.csv"), test, ReadOptions())
    np.testing.assert_array_equal(found, features and [features])
    assert message in said


def test_classes_are_respelt_too_and_new_columns_are_left_out(load):
    data = load("x,k\n1,True\n2,False\n", test="id,x,k\nr,3,0\ns,4,TRUE\n")
    assert (data.classes, data.y.tolist()) == (("False", "True"), [1, 0, 0, 1])
    assert any("Left out the new columns 'id'" in note for note in data.notes)


def test_each_reference_file_as_its_own_test_file(shared):
    listed = json.loads((shared / "inputs/EXPECTED.json").read_text(encoding="utf-8"))
    cases = [case for case in listed if case["kind"] == "data" and case["ok"]]
    assert cases
    for case in cases:
        path, flags = shared / "inputs" / case["file"], iter(case["args"])
        options = ReadOptions.from_options({flag[2:]: next(flags) for flag in flags})
        assert both_ways(path, path, options)[0], case["file"]
