import gzip
import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

BODY = """
@attribute p {0,1}
@attribute 'it\\'s' {1,0}
@attribute x numeric
@attribute q {0,1}
@data
1,0,5,1
{2 6}
"""


def xml(*names):
    labels = "".join(f'<label name="{name}"/>' for name in names)
    return f'<labels xmlns="http://mulan.sourceforge.net/labels">{labels}</labels>'


@pytest.mark.parametrize(
    ("relation", "labels", "y"),
    [
        ("'a-C: -split 3 -C 2'", ("p", "it's"), [[1, 0], [0, 1]]),
        ("'a: -c -1' % last", ("q",), [[1], [0]]),
    ],
)
def test_meka_counts_labels_from_either_end(load, relation, labels, y):
    dataset = load(f"@relation {relation}{BODY}", "meka.arff")
    assert (dataset.task, dataset.classes, dataset.y.tolist()) == ("multilabel", labels, y)


@pytest.mark.parametrize("relation", ["'a -C 2'", "'a: b-weka.filters.Sort -C 2'"])
def test_other_options_named_c_are_not_mekas(load, relation):
    assert load(f"@relation {relation}{BODY}", "plain.arff").task == "multiclass"


@pytest.mark.parametrize("name", ["mulan.arff", "mulan.arff.gz", "mulan-train.arff"])
def test_the_xml_wins_over_the_relation_with_a_note(load, write, name):
    write(xml("q", "it's"), "mulan.xml")
    dataset = load(gzip.compress(f"@relation 'a: -C 2'{BODY}".encode()), name)
    assert (dataset.classes, dataset.y.tolist()) == (("it's", "q"), [[0, 1], [1, 0]])
    assert any("XML file is followed" in note for note in dataset.notes)


def test_parents_in_a_hierarchy_are_labels_too(load, write):
    write('<labels><label name="q"><label name="p"/></label></labels>', "tree.xml")
    assert load("@relation a" + BODY, "tree.arff").classes == ("p", "q")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xml("p", "qq"), "unknown label 'qq'"),
        (xml("p", "p"), "twice"),
        (xml("p", "x"), "label 'x' has the values '5', '6'"),
        (xml("p")[:-3], "not valid XML"),
        ('<!DOCTYPE a [<!ENTITY b "p">]>' + xml("&b;"), "entities"),
    ],
)
def test_faulty_lists_of_labels_are_refused(refusal, write, text, cause):
    write(text, "faulty.xml")
    assert cause in refusal("@relation a" + BODY, "faulty.arff")


def test_the_files_other_labels_never_become_features(load):
    dataset = load(f"@relation 'a: -C 2'{BODY}", "meka.arff", target="p")
    assert [column.name for column in dataset.columns] == ["x", "q"]


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("TRUE", "false"), ("y", "N"), ("+1", "-1")])
def test_spellings_of_labels_in_a_table(load, yes, no):
    dataset = load(f"a,x,b\n{yes},1,{no}\n{no},2,{no}\n?,3,{yes}\n", labels=("b", "a"))
    assert dataset.y.tolist() == [[0, 1], [0, 0]]
    assert any("1 row with an unknown label" in note for note in dataset.notes)


def test_labels_that_are_unclear_are_refused(refusal):
    assert "write 0" in refusal("x,a,b\n1,1,0\n2,,1\n", labels=("a", "b"))
    assert "line 4" in refusal("x,a,b\n1,1,0\n2,0,1\n3,-1,1\n", labels=("a", "b"))


def test_matlab_files_hold_a_row_for_each_label(load, refusal):
    def saved(**variables):
        savemat(content := io.BytesIO(), variables, do_compression=True)
        return content.getvalue()

    data, target = np.arange(6).reshape(3, 2), np.array([[1, -1, 1], [-1, -1, 1]])
    dataset = load(saved(data=data, target=target), "d.mat")
    assert_array_equal(dataset.features, data)
    assert dataset.y.tolist() == [[1, 0], [0, 0], [1, 1]]
    assert "Transpose" in refusal(saved(data=data, target=target.T), "d.mat")
    assert "variables are 'X'" in refusal(saved(X=data), "d.mat")
    intact = saved(data=data, target=target)
    assert "cut short" in refusal(intact[:-20], "d.mat")
    for position in range(140, len(intact), 7):
        damaged = intact[:position] + bytes([intact[position] ^ 0xFF]) + intact[position + 1 :]
        assert "MATLAB file" in refusal(damaged, "d.mat")


def test_libsvm_classes(load):
    dataset = load("# words\n+1 3:2 1:0.5\n-1 qid:4 2:1 # two\n1.0\n", "d.txt")
    assert_array_equal(dataset.features.toarray(), [[0.5, 0, 2], [0, 1, 0], [0, 0, 0]])
    assert (dataset.classes, dataset.y.tolist()) == (("-1", "1"), [1, 0, 1])


def test_libsvm_label_sets_may_be_empty(load):
    dataset = load("10,2 0:1\n 1:1\n \n2 0:3\n", "d.svm")
    assert (dataset.classes, dataset.y.tolist()) == (("2", "10"), [[1, 1], [0, 0], [0, 0], [1, 0]])
    assert load("1 1:1\n 1:2\n2 1:3\n", "d.svm").task == "multilabel"
    assert len(load("1 1:1\n 1:2\n2 1:3\n", "d.svm", target="label")) == 2


@pytest.mark.parametrize("row", ["1 1:1 1:2", "1 1:", "1 2", "a 1:1", "1 -1:1", "1 1:inf"])
def test_faulty_libsvm_rows_are_refused_by_line(refusal, row):
    assert "line 2:" in refusal(f"0 1:1\n{row}\n", "d.libsvm")
