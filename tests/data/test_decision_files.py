"""A file of decisions, as it comes back from a spreadsheet."""

import pytest

from cscbench.data.files import read_table
from cscbench.data.prediction_file import read_decisions
from cscbench.data.schema import Schema
from cscbench.data.table import Column, Style
from cscbench.errors import InputError
from cscbench.options import ReadOptions


@pytest.mark.parametrize("header", ["Loan,Prediction", "LOAN,prediction", "loan, PREDICTION"])
def test_a_retyped_header_still_matches_the_rows(tmp_path, header):
    (tmp_path / "rows.csv").write_text("loan,x\nL1,1\nL2,2\n")
    (path := tmp_path / "sorted.csv").write_text(f"{header}\nL2,approve\nL1,decline\n")
    schema = Schema((Column("x", "numeric"),), {}, ("loan",), ("loan", "x"), (), Style())
    rows = read_table(tmp_path / "rows.csv", ReadOptions(), schema)
    assert read_decisions(path, rows, "loan")["prediction"].tolist() == ["decline", "approve"]
    with pytest.raises(InputError, match="the rows are in another order"):
        read_decisions(path, rows, None)
