"""Groups, and free text beside a given test set. All data here is synthetic."""

import pandas as pd
import pytest

from cscbench.data.dataset import NamedFrame
from cscbench.data.loading import load_dataset
from cscbench.options import ReadOptions


def labelled(**columns):
    frame = pd.DataFrame(columns)
    return NamedFrame(frame.assign(x=frame.index % 3 / 2, y=["ab"[k % 2] for k in frame.index]))


def test_one_group_in_two_spellings_is_one_group():
    names = ["7", "7.0", "007", "p7", "P7", "a b", "A  b", "70", "7.5", "0", "0.0"]
    names += ["12345678901234567890", "12345678901234567891"]
    dataset = load_dataset(labelled(client=names), ReadOptions(group="client"))
    assert dataset.groups.tolist() == [0, 0, 0, 1, 1, 2, 2, 3, 4, 5, 5, 6, 7]
    assert any("'client'" in note and "one group" in note for note in dataset.notes)


@pytest.mark.parametrize("new", [["a hat", "red box"], ["a", "b", "c d", "old box", "e", "f"]])
def test_each_row_keeps_its_own_text_beside_a_test_set(new):
    old = ["red box", "old box", "wet box", "red box"]
    dataset = load_dataset(labelled(note=old), ReadOptions(text=("note",)), labelled(note=new))
    assert [dataset.columns[0].levels[int(k)] for k in dataset.features[:, 0]] == old + new
