"""The awkward files of the reference folder, against what each must give."""

import json

import pytest

from cscbench.data.encoding import FeatureEncoder
from cscbench.data.loading import load_dataset
from cscbench.data.summary import summarise
from cscbench.errors import InputError
from cscbench.options import ReadOptions


def cases(shared, ok):
    listed = json.loads((shared / "inputs/EXPECTED.json").read_text(encoding="utf-8"))
    chosen = [case for case in listed if case["kind"] == "data" and case["ok"] == ok]
    assert chosen
    return chosen


def test_readable_files_give_the_expected_counts_and_sums(shared):
    sums = json.loads((shared / "inputs/SUMS.json").read_text(encoding="utf-8"))
    for case in cases(shared, ok=True):
        flags = dict(zip(case["args"][::2], case["args"][1::2], strict=True))
        labels = tuple(flags["--labels"].split(",")) if "--labels" in flags else ()
        options = ReadOptions(target=flags.get("--target"), labels=labels)
        dataset = load_dataset(shared / "inputs" / case["file"], options)
        summary = summarise(dataset)
        for key in case.keys() & {"task", "rows", "features", "missing", "classes", "labels"}:
            assert summary[key] == case[key], case["file"]

        numeric = [column for column in summary["columns"] if column["type"] == "numeric"]
        total = sum(column["mean"] * (summary["rows"] - column["missing"]) for column in numeric)
        expected = sums[case["file"]]
        assert len(numeric) == expected["numeric_columns"], case["file"]
        assert total == pytest.approx(expected["sum"]), case["file"]
        assert abs(FeatureEncoder(dataset.columns).fit_transform(dataset.features)).max() == 1


def test_faulty_files_are_refused_with_the_cause(shared):
    for case in cases(shared, ok=False):
        with pytest.raises(InputError) as refusal:
            load_dataset(shared / "inputs" / case["file"])
        assert case["mention"] in str(refusal.value).replace(str(shared), "")
