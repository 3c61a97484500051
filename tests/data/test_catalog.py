import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from cscbench.data import catalog
from cscbench.data.files import read_table
from cscbench.data.loading import load_dataset
from cscbench.data.summary import summarise
from cscbench.errors import InputError
from cscbench.options import ReadOptions

pytestmark = pytest.mark.slow

ENTRIES = catalog.entries()


def manifest(mirror):
    with (mirror / "MANIFEST.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("name", ENTRIES)
def test_each_entry_loads_with_its_stated_counts(name, request):
    entry = ENTRIES[name]
    if not entry.bundled:
        request.getfixturevalue("mirror")
    dataset = load_dataset(name.upper())
    counts = (len(dataset), len(dataset.columns), len(dataset.classes))
    assert counts == (entry.rows, entry.features, entry.classes)
    assert (dataset.name, dataset.task, dataset.ordered) == (name, entry.task, entry.ordered)
    assert dataset.test_rows is None
    assert not any("identifier," in note and "Looks" in note for note in dataset.notes)
    json.dumps(summarise(dataset), allow_nan=False)


def test_every_file_of_the_mirror_is_in_the_catalog_or_bundled(mirror):
    pinned = {(file.url, file.sha256) for entry in ENTRIES.values() for file in entry.files}
    for row in manifest(mirror):
        name = row["name"].removesuffix("-labels")
        assert (row["url"], row["sha256"]) in pinned or ENTRIES[name].bundled


def test_every_file_of_the_mirror_reads_by_its_path_with_the_manifests_counts(mirror):
    for row in manifest(mirror):
        if row["rows"] != "NA":
            table = read_table(mirror / row["path"], ReadOptions())
            assert len(table) == int(row["rows"]), row["name"]
            if not row["name"].startswith("aslib"):
                targets = int(row["classes_or_labels"]) if row["task"] == "multilabel" else 1
                assert len(table.columns) - targets == int(row["features"]), row["name"]
                assert len(table.labels) == (targets if row["task"] == "multilabel" else 0)


@pytest.mark.parametrize(
    "name",
    ["glass", "vehicle", "soybean", "segment", "credit-g", "era", "esl", "lev", "swd", "yeast"],
)
def test_bundled_copies_agree_with_the_mirrors(mirror, name):
    path = next(mirror / row["path"] for row in manifest(mirror) if row["name"] == name)
    ours, theirs = load_dataset(name), load_dataset(path)
    for statistic in (
        lambda dataset: np.nansum(dataset.features, axis=0),
        lambda dataset: sorted(np.unique(dataset.y, axis=0, return_counts=True)[1]),
    ):
        assert statistic(ours) == pytest.approx(statistic(theirs))


def test_suites_hold_known_sets_and_the_defaults_need_no_download():
    suites = catalog.suites()
    assert not suites.keys() & ENTRIES.keys()
    for members in suites.values():
        assert len({ENTRIES[name].task for name in members}) == 1
    assert all(ENTRIES[name].bundled for name in catalog.expand(["Ordinal", "small", "bundled"]))


@pytest.mark.parametrize(
    ("source", "cause"),
    [("irs", "Did you mean 'iris'"), ("small", "is a suite"), ("iris.csv", "no such file")],
)
def test_unknown_sources(source, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(source)


def test_a_users_options_apply_over_the_entrys(mirror):
    vowel = load_dataset("vowel", ReadOptions(group="Speaker Number", drop=("Feature 0",)))
    assert (len(set(vowel.groups)), len(vowel.columns)) == (15, 9)
    assert len(load_dataset("boston", ReadOptions(bins=4)).classes) == 4
    assert len(load_dataset("era", ReadOptions(bins=3)).classes) == 3
    by_sex = load_dataset("abalone", ReadOptions(target="Sex"))
    assert (len(by_sex.classes), by_sex.ordered) == (3, False)


def test_aslib_costs_are_the_run_times_of_the_right_instance(mirror):
    dataset = load_dataset("aslib-cpmp-2015")
    features, runs = (
        [line.split(",") for line in (mirror / file.path).read_text().splitlines() if ",1," in line]
        for file in ENTRIES["aslib-cpmp-2015"].files
    )
    rows = [cells[0] for cells in features]
    assert len(runs) == dataset.costs.size
    for instance, _, algorithm, seconds, _ in runs:
        assert dataset.costs[rows.index(instance), dataset.classes.index(algorithm)] == float(
            seconds
        )


@pytest.mark.usefixtures("mirror")
@pytest.mark.parametrize("name", ["optdigits", "usps"])
def test_an_imbalanced_set_is_its_source_less_most_of_four_classes(name):
    whole, thinned = load_dataset(name), load_dataset(f"{name}-imbalanced")
    shares = dict(zip(whole.classes, np.bincount(thinned.y) / np.bincount(whole.y), strict=True))
    assert shares == pytest.approx({d: 0.3 if d in "2457" else 1 for d in "0123456789"}, abs=0.002)
    source_rows = set(zip(map(bytes, whole.features), whole.y, strict=True))
    assert set(zip(map(bytes, thinned.features), thinned.y, strict=True)) <= source_rows


@pytest.mark.usefixtures("mirror")
def test_smoothed_usps_has_the_pixels_of_libsvms_copy():
    sharp, smoothed = load_dataset("usps"), load_dataset("usps-smoothed")
    assert np.array_equal(sharp.y, smoothed.y)
    # By line and feature of LIBSVM's usps.t, which follows the 7291 training rows: corners too.
    pixels = {(1, 1): -0.999999, (1, 10): 0.292162, (2, 201): 0.836488, (4, 161): 0.353146}
    for (line, feature), value in pixels.items():
        assert smoothed.features[7290 + line, feature - 1] == pytest.approx(value, abs=5e-6)


def test_synthetic_bacteria_are_labelled_repeatable_and_overlapping():
    dataset = load_dataset("bacteria-synthetic")
    assert dataset.synthetic
    assert dataset.fingerprint == load_dataset("bacteria-synthetic").fingerprint
    scaled = (dataset.features - dataset.features.mean(axis=0)) / dataset.features.std(axis=0)
    assert 0.15 < 1 - cross_val_score(SVC(), scaled, dataset.y).mean() < 0.30


def test_loading_small_data_imports_neither_scikit_learn_nor_pandas():
    script = (
        "import sys; from cscbench.data.loading import load_dataset; load_dataset('iris');"
        "print({'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
