import json

import numpy as np
import pytest

from cscbench import CSOVO
from cscbench.costs.objective import MulticlassObjective
from cscbench.data import catalog
from cscbench.reproduce import quick
from cscbench.reproduce.catalog import shipped_experiments
from cscbench.reproduce.scores import Score, Scores
from cscbench.reproduce.study import MethodKey
from cscbench.reproduce.study_file import read_study

pytestmark = pytest.mark.slow


def test_the_shipped_reference_passes(reproduce, lin2014_on_glass):
    result = reproduce(lin2014_on_glass, "--quick")
    assert result.exit_code == 0
    assert "10 scores on glass" in result.stdout


def test_training_on_the_transposed_matrix_fails(reproduce, lin2014_on_glass, monkeypatch):
    honest = MulticlassObjective.estimator_params

    def transposed(self):
        params = honest(self)
        return params | {"cost_matrix": np.transpose(params["cost_matrix"])}

    monkeypatch.setattr(MulticlassObjective, "estimator_params", transposed)
    result = reproduce(lin2014_on_glass, "--quick")
    assert result.exit_code == 1
    assert "csovo/svm on glass under random drifted" in result.stdout


def test_dropping_the_weights_of_csovo_fails(reproduce, lin2014_on_glass, monkeypatch):
    weighted = CSOVO._preferences
    monkeypatch.setattr(CSOVO, "_preferences", lambda *args: np.sign(weighted(*args)))
    result = reproduce(lin2014_on_glass, "--quick")
    assert result.exit_code == 1
    assert "csovo/svm on glass under random drifted" in result.stdout
    assert "constant/none" not in result.stdout


def test_a_method_that_raises_fails_and_is_never_saved(reproduce, lin2014_on_glass, monkeypatch):
    reference = lin2014_on_glass.with_suffix(".quick.csv")
    before = reference.read_bytes()
    monkeypatch.setattr(CSOVO, "_preferences", lambda *args: 1 / 0)
    assert reproduce(lin2014_on_glass, "--quick").exit_code == 1
    assert reproduce(lin2014_on_glass, "--quick", "--save-reference").exit_code == 1
    assert reference.read_bytes() == before


def test_it_names_what_it_skips_and_writes_only_to_out(reproduce, tiny, tmp_path):
    path = tiny()
    assert "--save-reference" in reproduce(path, "--quick").stderr
    assert reproduce(path, "--quick", "--save-reference").exit_code == 0
    result = reproduce(path, "--quick", "--out", "out")
    assert result.exit_code == 0
    assert "Skipped ecoli" in result.stdout
    assert {file.name for file in tmp_path.iterdir()} == {"tiny.yaml", "tiny.quick.csv", "out"}
    [entry] = json.loads((tmp_path / "out/summary.json").read_text())
    assert list(entry) == ["experiment", "claim", "verdict", "kind"]
    assert "quick form" in (tmp_path / "out/tiny.md").read_text(encoding="utf-8")


def test_a_reference_made_with_a_mirror_serves_without_one(reproduce, tiny, mirror, monkeypatch):
    path = tiny()
    assert "on iris, ecoli" in reproduce(path, "--quick", "--save-reference").stdout
    monkeypatch.delenv("CSCBENCH_DATA")
    assert reproduce(path, "--quick").exit_code == 0
    reproduce(path, "--quick", "--save-reference")
    assert "ecoli" in path.with_suffix(".quick.csv").read_text()


def test_it_never_replaces_a_full_run(reproduce, tiny, tmp_path):
    path = tiny()
    reproduce(path, "--out", "out")
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    result = reproduce(path, "--quick", "--save-reference", "--out", "out")
    assert (result.exit_code, "holds a full run" in result.stderr) == (2, True)
    assert before == {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}


def scored(constant, abod):
    costs = {("constant", "none"): constant, ("plain", "naive-bayes"): [1] * 5}
    costs["abod", "naive-bayes"] = abod
    return Scores(
        {
            ("iris", MethodKey("random", *name)): {
                split: Score({"test_cost": cost, "error": 0}, "", "")
                for split, cost in enumerate(values)
            }
            for name, values in costs.items()
        }
    )


@pytest.mark.parametrize(
    ("abod", "expected"),
    [
        ([10.1] * 5, []),
        ([10, 10, 10, 13, 13], []),
        ([10, 10, 10.3, 10.3, 10.3], ["drifted by 2.9%"]),
        ([9.7] * 5, ["drifted by 3.0%"]),
        ([10, 10], ["has 2 scores, and 5 in the reference", "from reproduced to inconclusive"]),
        ([10, 10, 10, 10, 999], ["from reproduced to inconclusive"]),
    ],
)
def test_what_counts_as_a_change(tiny, abod, expected):
    study, constant = quick.quick_form(read_study(tiny())), [100, 101, 102, 103, 104]
    found = quick.complaints(study, scored(constant, abod), scored(constant, [10] * 5))
    assert len(found) == len(expected)
    assert all(part in complaint for part, complaint in zip(expected, found, strict=True))


@pytest.mark.parametrize("name", shipped_experiments())
def test_every_method_has_a_quick_run_on_bundled_data_and_a_reference(name):
    study = read_study(shipped_experiments()[name])
    reference = quick.read_reference(study)
    for run in study.quick_runs:
        for method in run.methods:
            assert len(reference.series[run.dataset, method]) == reference.n_splits(run)
    downloaded = [name for name, entry in catalog.entries().items() if not entry.bundled]
    bundled = [run for run in study.quick_runs if run.dataset not in downloaded]
    assert {m.algo for run in bundled for m in run.methods} == {m.algo for _, m in study.run_of}
