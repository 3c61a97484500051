"""Hierarchies of classes, worked by hand."""

import pytest

import cscbench
from cscbench.costs.loading import load_cost

TREE = "{animal: {pet: [cat, dog], wild: fox}, plant: [oak]}"


def spec_of(folder, text):
    (folder / "c.yaml").write_text(f"kind: tree\n{text}")
    return load_cost(folder / "c.yaml")


@pytest.mark.parametrize(
    ("distance", "of_cat", "of_oak"),
    [
        ("edges", [0, 2, 4, 5, 2, 1, 3, 4], [5, 5, 5, 0, 3, 4, 4, 1]),
        ("height", [0, 1, 2, 3, 2, 1, 2, 3], [3, 3, 3, 0, 3, 3, 3, 1]),
    ],
)
def test_the_costs_of_leaves_and_inner_nodes(tmp_path, distance, of_cat, of_oak):
    spec = spec_of(tmp_path, f"tree: {TREE}\ndistance: {distance}\ninner: true")
    assert spec.classes == ("cat", "dog", "fox", "oak")
    assert spec.extra_actions == ("animal", "pet", "wild", "plant")
    assert spec.matrix[[0, 3]].tolist() == [of_cat, of_oak]


def test_a_list_may_mix_classes_and_branches(tmp_path):
    spec = spec_of(tmp_path, "tree: [normal, {attack: [dos, probe]}]")
    assert spec.matrix.tolist() == [[0, 3, 3], [3, 0, 2], [3, 2, 0]]


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ("{a: [a, b]}", "'a' is in the tree twice"),
        ("{a: [], b: [c, d]}", "'a' has no"),
        ("a", "two"),
    ],
)
def test_a_faulty_tree_is_refused_with_its_line(tmp_path, tree, message):
    with pytest.raises(cscbench.InputError, match=f"line 2: .*{message}"):
        spec_of(tmp_path, f"tree: {tree}")


def test_on_glass_the_bayes_decision_answers_with_a_broader_kind(workdir):
    cells = cscbench.run(algo="abod", cost="glass-tree", repeats=3, tune=False, jobs=1)
    costs = cells.groupby("algo")["test_cost"].mean()
    assert costs["abod"] < costs["constant"]
    assert cells.query("algo == 'abod'")["share_window"].mean() > 0


@pytest.mark.parametrize("inner", ["true", "false"])
def test_a_huge_tree_is_refused_before_its_matrix_is_made(tmp_path, inner):
    leaves = ", ".join(f"c{k}" for k in range(20_000))
    (tmp_path / "t.yaml").write_text(f"kind: tree\ninner: {inner}\ntree: [{leaves}]")
    with pytest.raises(cscbench.InputError, match="400,000,000 costs in its matrix"):
        load_cost(tmp_path / "t.yaml")
