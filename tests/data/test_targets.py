"""Classes, bins, cost columns, groups and test files."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from cscbench.data.encoding import FeatureEncoder
from cscbench.data.targets import equal_frequency_edges


def with_classes(*names):
    return "x,k\n" + "".join(f"{index % 7}.5,{name}\n" for index, name in enumerate(names))


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["10", "2.0", "+2", "-1"], ("-1", "2", "10")),
        (["b", "10", "2", "b"], ("10", "2", "b")),
        (["007", "7", "10"], ("007", "7", "10")),
        (["1.10", "1.1", "2"] * 5, ("1.1", "1.10", "2")),
        (["None", "1", "2"], ("1", "2", "None")),
        (["NA", "1", "2"], ("1", "2")),
        (["NA", "EU"], ("EU", "NA")),
        (["no", "yes", "No"], ("No", "no", "yes")),
    ],
)
def test_undeclared_classes_are_named_and_ordered(load, cells, classes):
    dataset = load(with_classes(*cells), header=1)
    assert (dataset.classes, dataset.ordered) == (classes, False)


def test_given_classes_set_the_order_and_may_have_no_rows(load, refusal):
    dataset = load(with_classes("high", "low"), classes=("low", "mid", "high"))
    assert (dataset.classes, dataset.y.tolist(), dataset.ordered) == (("low", "high"), [1, 0], True)
    assert dataset.declared_classes == ("low", "mid", "high")
    assert "no rows: 'mid'" in " ".join(dataset.notes)
    assert "line 2: the class 'high'" in refusal(with_classes("high", "low"), classes=("low", "hi"))
    assert load(with_classes("1", "2"), classes=("2.0", "1")).y.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (with_classes("a", "a", "?"), {}, "single class"),
        (with_classes(*np.arange(30) / 4), {}, "--bins"),
        (with_classes(*range(30)), {}, "--bins"),
        (with_classes("a", "b"), {"bins": 2}, "numeric target"),
        (with_classes("1", "2"), {"bins": 1}, "--bins must be"),
        (with_classes("a", "b"), {"target": "K"}, "Did you mean 'k'"),
        (with_classes("a", "b"), {"drop": ("x",)}, "no column is left"),
        (with_classes("a", "b"), {"target": "k", "drop": ("k",)}, "one role"),
        (with_classes("a", "b"), {"target": "k", "labels": ("x",)}, "cannot go with"),
        ("x,g,k\n1,u,a\n2,,b\n", {"group": "g"}, "line 3: 'g' is missing"),
    ],
    ids=range(10),
)
def test_targets_that_cannot_be_used(refusal, text, options, cause):
    assert cause in refusal(text, **options)


def test_bins_are_ordered_classes(load):
    dataset = load(with_classes(9.5, 0.1, 3, 3, 2, 8), bins=3)
    assert (dataset.classes, dataset.ordered) == (("1", "2", "3"), True)
    assert dataset.y.tolist() == [2, 0, 1, 1, 0, 2]


@given(st.lists(st.integers(0, 15), min_size=1, max_size=80), st.integers(2, 12))
def test_ties_share_a_bin_and_no_bin_is_empty(values, bins):
    edges = equal_frequency_edges(np.array(values), bins)
    sizes = np.bincount(np.searchsorted(edges, values))
    assert len(sizes) == min(bins, len(set(values)))
    assert sizes.all()


@given(st.integers(12, 200), st.integers(2, 12))
def test_without_ties_bins_differ_by_at_most_one_row(rows, bins):
    values = np.arange(rows)
    assert np.ptp(np.bincount(np.searchsorted(equal_frequency_edges(values, bins), values))) <= 1


def test_a_group_is_no_feature(load):
    dataset = load("x,k,g\n1,a,v\n2,b,u\n3,a,v\n", group="g")
    assert (dataset.groups.tolist(), len(dataset.columns)) == ([0, 1, 0], 1)


COSTS = "x,cost_a,cost_b,cost_c,k\n1.5,1,1,9,b\n2.5,5,-2,9,a\n3.5,0,2,9,a\n"
COLUMNS = ("cost_a", "cost_b", "cost_c")


def test_cost_columns_name_the_classes_and_the_cheapest_is_the_truth(load):
    dataset = load(COSTS, cost_columns=COLUMNS, drop=("k",))
    assert (dataset.classes, dataset.y.tolist()) == (COLUMNS, [0, 1, 0])
    assert dataset.costs.tolist() == [[1, 1, 9], [5, -2, 9], [0, 2, 9]]
    assert [column.name for column in dataset.columns] == ["x"]


def test_a_target_is_matched_to_cost_columns_by_name_only(load, refusal):
    assert load(COSTS, cost_columns=COLUMNS[::-1], target="k").y.tolist() == [1, 2, 2]
    unrelated = COSTS.replace(",a\n", ",yes\n").replace(",b\n", ",no\n")
    assert "do not name" in refusal(unrelated, cost_columns=COLUMNS, target="k")


def test_a_class_column_never_becomes_a_feature_silently(load, refusal):
    assert "'k' looks like a class label" in refusal(COSTS, cost_columns=COLUMNS)
    for first, second in (("yes", "no"), ("1", "2")):
        text = COSTS.replace(",a\n", f",{first}\n").replace(",b\n", f",{second}\n")
        assert "'k' is used as a feature" in " ".join(load(text, cost_columns=COLUMNS).notes)


@pytest.mark.parametrize("cell", ["", "?", "NaN", "inf", "dear", "5k"])
def test_every_cost_must_be_a_number(refusal, cell):
    message = refusal(COSTS.replace(",5,", f",{cell},"), cost_columns=COLUMNS, target="k")
    assert "line 3" in message
    assert "'cost_a'" in message


TRAINING = "x,c,k\n1,m,2\n2,n,4\n3,m,4\n"


def test_a_test_file_is_matched_by_name_and_changes_no_training_row(load):
    alone, joined = load(TRAINING), load(TRAINING, test="k,c,x\n1,7,100\n4,n,?\n")
    assert joined.test_rows.tolist() == [3, 4]
    assert_array_equal(joined.features, [*alone.features, [100, 2], [np.nan, 1]])
    assert (joined.classes, joined.y.tolist()) == (("2", "4", "1"), [*alone.y, 2, 1])
    encoded = [FeatureEncoder(d.columns).fit_transform(d.features[:3]) for d in (alone, joined)]
    assert_array_equal(*encoded)


def test_a_headerless_test_file_may_have_one_row(load):
    assert load("1,a\n2,b\n3,a\n", test="9,b\n").features[-1] == 9


def test_bin_edges_come_from_the_training_file(load):
    joined = load(with_classes(1, 2, 3, 4), test=with_classes(50, 60, 70, 2.5, -9), bins=2)
    assert joined.y.tolist() == [0, 0, 1, 1, 1, 1, 1, 1, 0]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("x,k\n1,2\n", "lacks the column 'c'"),
        ("x,c,k\nbig,m,2\nbig,m,4\n", "test-data.csv, line 2, column 'x'"),
        ("x,c,k\n1,m,?\n", "test-data.csv: every row has no class"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(refusal, test, cause):
    assert cause in refusal(TRAINING, test=test)


@pytest.mark.parametrize("training_rows", ["u,a\nv,b", "{}\n{0 v,1 b}"])
def test_a_sparse_test_file_may_declare_its_levels_in_another_order(load, training_rows):
    training = "@attribute c {u,v}\n@attribute k {a,b}\n@data\n" + training_rows
    test = "@attribute k {b,a}\n@attribute c {v,u}\n@data\n{}\n{0 a,1 u}"
    joined = load(training, "d.arff", test=test)
    assert hasattr(joined.features, "nnz") == training_rows.startswith("{")
    assert (joined.features @ np.ones(1)).tolist() == joined.y.tolist() == [0, 1, 1, 0]


def test_libsvm_files_need_not_mention_the_same_columns(load):
    joined = load("1,2 1:1 2:2\n1 1:3\n", "d.svm", test="3 1:4 9:9\n")
    assert joined.features.toarray().tolist() == [[1, 2], [3, 0], [4, 0]]
    assert joined.y.tolist() == [[1, 1, 0], [1, 0, 0], [0, 0, 1]]
