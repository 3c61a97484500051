"""What users stored with a release opens, whole, in every later one. Never edit these fixtures."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import cscbench
from cscbench.costs.loading import load_cost
from cscbench.experiment.experiment_file import load_experiment
from cscbench.store.migrations import FORMAT_VERSION
from tests.support import refusal

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request, tmp_path):
    return shutil.copytree(FIXTURES / f"version-{request.param}", tmp_path / "copy")


def test_a_store_gives_back_its_cells_predictions_splits_and_matrices(folder):
    cells, expected = cscbench.export(folder / "runs.sqlite"), pd.read_csv(folder / "cells.csv")
    pd.testing.assert_frame_equal(cells[expected.columns], expected, check_dtype=False)
    assert set(cells["status"]) == {"ok", "skipped"}

    finished = cells[cells["status"] == "ok"].set_index(["dataset", "cost", "algo", "split"])
    predictions = cscbench.export(folder / "runs.sqlite", "predictions")
    paid = predictions.groupby(finished.index.names)["paid"].mean()
    assert paid.to_dict() == pytest.approx(finished["test_cost"].to_dict())
    priced = predictions.merge(cscbench.export(folder / "runs.sqlite", "matrices"))
    assert priced["paid"].tolist() == priced["value"].tolist() != []
    splits = cscbench.export(folder / "runs.sqlite", "splits")
    assert splits.groupby("dataset")["row"].nunique().to_dict() == {"iris": 150, "yeast": 2417}


@pytest.mark.slow
def test_a_store_can_be_compared_and_extended(folder):
    store = folder / "runs.sqlite"
    before = cscbench.compare(store)
    assert before["marker"].notna().sum() >= 4
    cscbench.run(algo="constant", cost="zero-one", data="wine", repeats=1, store=store)
    after = cscbench.compare(store).query("dataset != 'wine'")
    assert cscbench.render(after) == cscbench.render(before)


def test_reading_leaves_a_store_as_it_was_and_writing_upgrades_it(folder):
    store = folder / "runs.sqlite"
    before = store.read_bytes()
    cscbench.compare(store)
    assert store.read_bytes() == before
    cscbench.run(algo="ncc", cost="zero-one", data="wine", repeats=1, store=store, jobs=1)
    assert cscbench.compare(store).query("dataset == 'wine'")["coverage"].notna().all()


def test_version_2_keeps_labels_and_cautious_predictions():
    table = cscbench.compare(FIXTURES / "version-2" / "runs.sqlite")
    assert set(table["label"]) == {"", "Bayes"}
    assert set(table["predicts"].dropna()) == {"", "set", "partial vector", "order"}
    assert table["twin_accuracy_hesitant"].notna().sum() == 3


def test_version_3_knows_its_inputs_wherever_it_is(tmp_path):
    folder = shutil.copytree(FIXTURES / "version-3", tmp_path / "moved")
    store, spec = folder / "runs.sqlite", folder / "experts.yaml"
    assert "is an input" in refusal("export", "--store", store, "--out", spec)


def test_version_4_keeps_the_columns_of_formulas_and_the_details():
    store = FIXTURES / "version-4" / "decisions.sqlite"
    given = cscbench.sensitivity(store).constants.query("factor == 1 and constant == 'fee'")
    means = cscbench.compare(store).set_index("algo")["mean"]
    assert given.set_index("method")["mean"].to_dict() == pytest.approx(means.to_dict())
    page = cscbench.report_page(store)
    assert all(f'id="{kind}' in page for kind in ("calibration", "capacity", "importance"))


def test_version_5_keeps_the_groups_the_rows_of_each_split_and_the_audit():
    store = FIXTURES / "version-5" / "splits.sqlite"
    table = cscbench.compare(store, baseline="constant")
    assert set(table["paired_over"].dropna()) == {"groups", "periods"}
    rows = cscbench.export(store, "splits").query("dataset == 'synthetic-days' and split == 0")
    assert rows.query("part == 'train'")["row"].tolist() == list(range(1, 11))
    assert any('"accepted": ["x"]' in facts for facts in cscbench.export(store)["audit"])


def test_version_6_keeps_the_segments_and_the_times():
    found = cscbench.segments(FIXTURES / "version-6" / "segments.sqlite").groupby("by")["segment"]
    assert list(found.unique()["shop"]) == ["a", "b", "(missing)"]
    assert list(found.unique()["period"])[:2] == ["before 2024-02", "2024-02"]
    earlier = cscbench.segments(FIXTURES / "version-5" / "splits.sqlite")
    assert list(earlier["segment"].unique())[:2] == ["before", "period 1"]


def test_a_cost_spec(folder):
    spec = load_cost(folder / "experts.yaml")
    assert spec.matrix.tolist() == [[0, 2, 3, 0.25], [2, 0, 1, 0.25], [4, 3, 0, 0.25]]
    assert spec.extra_actions == ("ask",)


@pytest.mark.parametrize("capacity", ["{ask: 1, a: 0.5}", "ask=1,a=0.5"])
def test_a_capacity_of_1_in_an_experiment_file_is_still_all_rows(tmp_path, capacity):
    (file := tmp_path / "old.yaml").write_text(f"version: 1\nalgo: abod\ncapacity: {capacity}\n")
    limits = load_experiment(file, {}).protocol.limits
    assert (limits.capacity, limits.counts) == ({"ask": 1, "a": 0.5}, {})


def test_an_experiment_file(folder):
    experiment = load_experiment(folder / "experiment.yaml", {})
    assert experiment.protocol.label == "20% holdout, 5-fold tuning, seed 7"
    assert experiment.cost == (str(folder / "experts.yaml"), "random")
    assert [choice.param for choice in experiment.algo] == [{}, {}, {"C": (10,)}]
