"""In a LIBSVM file, the rows of one query are a group."""

from pathlib import Path

import pytest

import cscbench
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions

pytestmark = pytest.mark.usefixtures("workdir")


def test_a_query_is_a_group_and_never_a_feature():
    rows = [f"{k % 2} qid:{7 + k // 3} 1:{k % 5} 2:{k % 7}\n" for k in range(24)]
    Path("a.svm").write_text("".join(rows))
    Path("b.svm").write_text("1 1:2\n0 qid:1 2:9\n0 qid:1 2:3\n")
    grouped, plain = load_dataset("a.svm"), load_dataset("a.svm", ReadOptions(drop=("qid",)))
    assert (grouped.groups.tolist(), plain.groups) == ([k // 3 for k in range(24)], None)
    for data in (grouped, plain, load_dataset("a.svm", test_data="b.svm")):
        assert [column.name for column in data.columns] == ["x1", "x2"]
    model = cscbench.fit(algo="abod", cost="zero-one", data="a.svm", tune=False)
    assert len(cscbench.predict(model, "b.svm")) == 3
