"""How a spec meets a data set."""

from dataclasses import replace

import numpy as np
import pytest

from cscbench.costs.binding import bind, fingerprint
from cscbench.costs.loading import load_cost
from cscbench.data.dataset import Dataset
from cscbench.data.table import Column
from cscbench.errors import InputError

ROWS = np.arange(3)


def dataset(classes, y=ROWS, **fields):
    fields = {"declared_classes": tuple(classes), "task": "multiclass", **fields}
    features, columns = np.zeros((len(y), 1)), (Column("x", "numeric"),)
    return Dataset(
        "toy", features=features, columns=columns, y=np.array(y), classes=tuple(classes), **fields
    )


@pytest.fixture
def spec(tmp_path):
    def spec(text):
        (tmp_path / "spec.yaml").write_text(text)
        return load_cost(tmp_path / "spec.yaml")

    return spec


def test_distances_use_values_when_all_classes_are_numbers(spec):
    digits = dataset(["1", "2", "5"])
    by_value = bind(load_cost("absolute"), digits)
    assert by_value.costs.matrix[0].tolist() == [0, 1, 4]
    assert "values" in by_value.explanation
    assert bind(load_cost("squared"), digits).costs.matrix[2].tolist() == [16, 9, 0]
    by_rank = bind(spec("kind: absolute\ndistance: rank"), digits)
    assert by_rank.costs.matrix[0].tolist() == [0, 1, 2]


def test_nominal_classes_are_ranked_in_a_stated_order_where_an_empty_one_keeps_its_place():
    data = dataset(["low", "top", "nan"], declared_classes=("low", "mid", "top", "nan"))
    cost = bind(load_cost("absolute"), data)
    assert cost.costs.matrix[0].tolist() == [0, 2, 3]
    assert "low < mid < top < nan" in cost.explanation


def test_the_random_cost_is_uniform_up_to_the_ratio_of_class_sizes():
    cost, data = load_cost("random"), dataset("ab", [0] * 9 + [1])
    draws = np.array([bind(cost, data, seed).costs.matrix for seed in range(2000)])
    ceilings = np.array([[0, 2000 / 9], [2000 * 9, 0]])
    assert (draws <= ceilings).all()
    assert draws.mean(axis=0) == pytest.approx(ceilings / 2, rel=0.05)
    assert np.array_equal(bind(cost, data, 7).costs.matrix, draws[7])


def test_classes_match_by_name_and_one_without_rows_stays_a_choice():
    objective = bind(load_cost("bird-flu"), dataset(["healthy", "bird flu"], [0, 1, 1]))
    assert objective.actions == ("healthy", "bird flu", "cold")
    assert objective.losses(ROWS, np.array([1, 0, 2])).tolist() == [100, 100000, 1000]
    assert objective.errors(ROWS, np.array([0, 1, 2])).tolist() == [0, 0, 1]


def test_matching_by_position_must_be_asked_for(spec):
    text = "kind: matrix\nrows: truth\nmatrix: [[0, 1, 2], [3, 0, 4], [5, 6, 0]]\n"
    data = dataset("ca", [0, 1, 1], declared_classes=tuple("cba"))
    with pytest.raises(InputError, match="match: position"):
        bind(spec(text), data)
    with pytest.raises(InputError, match="lacks the class 'c', 'a'"):
        bind(spec(text + "classes: [x, y, z]"), data)
    objective = bind(spec(text + "match: position"), data)
    assert objective.costs.matrix.tolist() == [[0, 2, 1], [5, 0, 6]]


def test_gains_are_reported_as_given_and_row_weights_scale_them(spec):
    text = "kind: matrix\nrows: truth\nclasses: [a, b]\nmatrix: [[-2, 1], [5, 3]]"
    data = dataset("ab", [0, 0, 1], weights=np.array([1, 2, 0.5]))
    objective = bind(spec(text), data)
    assert objective.losses(ROWS, np.array([0, 1, 1])).tolist() == [-2, 2, 1.5]
    assert objective.fit_params(ROWS[1:])["costs"].tolist() == [[-4, 2], [2.5, 1.5]]


def test_the_reject_action_never_shares_a_classs_name():
    objective = bind(load_cost("reject"), dataset(["keep", "reject"], [0, 1, 1]))
    assert len(set(objective.actions)) == 3
    assert objective.costs.matrix.tolist() == [[0, 1, 0.2], [1, 0, 0.2]]


LABELS = dataset("xy", [[1, 0], [1, 1], [0, 0]], task="multilabel")
PREDICTED = np.array([[0, 1], [1, 0], [0, 0]])


def test_label_prices_match_by_name(spec):
    text = "kind: criterion\ncriterion: hamming\nfalse_positive: 3\nfalse_negative: "
    objective = bind(spec(text + "{y: 2, x: 10}"), LABELS)
    assert objective.losses(ROWS, PREDICTED).tolist() == [6.5, 1, 0]
    with pytest.raises(InputError, match="no price for 'y'"):
        bind(spec(text + "{x: 10}"), LABELS)


def test_a_weighted_sum_of_criteria(spec):
    cost = bind(spec("kind: criterion\ncriterion: {f1: 1, hamming: 5}"), LABELS)
    assert cost.losses(ROWS, PREDICTED) == pytest.approx([6, 1 / 3 + 2.5, 0])
    assert (cost.headline, bind(load_cost("f1"), LABELS).headline) == ("cost", "f1")
    assert bind(load_cost("f1"), replace(LABELS, weights=np.ones(3))).headline == "cost"


def test_a_python_function_is_known_by_what_it_returns():
    def priced(price):
        return lambda truth, predicted: price * np.sum(truth > predicted)

    specs = [load_cost(priced(price)) for price in (2, 2, 5)]
    prints = [fingerprint(spec, bind(spec, LABELS)) for spec in specs]
    assert prints[0] == prints[1] != prints[2]
