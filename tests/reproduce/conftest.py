import shutil

import pytest
from click.testing import CliRunner

from cscbench.cli import main
from cscbench.experiment import evaluation
from cscbench.reproduce.catalog import shipped_experiments

TINY = """\
description: A small study
options:
  algo: [constant, plain, abod]
  learner: naive-bayes
  tune: false
  cost: random
  data: [iris, wine]
  repeats: 6
quick:
  - {data: [iris, ecoli], repeats: 5}
tables:
  cost:
    title: Test cost
    columns: [constant, plain, abod]
    tolerance: 3 se
    published:
      abod: {iris: 50 ± 4, wine: 20 ± 4}
  pairs:
    title: Paired tests
    test: paired-t
    columns: [abod vs constant]
claims:
  - claim: Learning helps.
    rules:
      - {table: pairs, outcome: better, at-least: 100%}
"""


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    def refuse(*args, **kwargs):
        pytest.fail("a download was attempted")

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CSCBENCH_DATA", raising=False)
    monkeypatch.setenv("CSCBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("urllib.request.urlopen", refuse)


@pytest.fixture
def tiny(tmp_path):
    """Write the small study, with each (old, new) replacement made, and return its path."""

    def write(*replacements):
        text = TINY
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / "tiny.yaml"
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def reproduce():
    """Run the command in this process, where a patched method takes effect."""

    def invoke(*args):
        jobs = [] if "--no-fit" in args else ["--jobs", "1"]
        arguments = ["reproduce", *map(str, args), *jobs]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


@pytest.fixture
def lin2014_on_glass(tmp_path):
    """The shipped file and its reference scores, cut to CSOVO on one set to save time."""
    source = shipped_experiments()["lin2014"]
    shutil.copy(source.with_suffix(".quick.csv"), tmp_path)
    before, _, rest = source.read_text(encoding="utf-8").partition("\nquick:\n")
    runs = "\nquick:\n  - {data: glass, repeats: 5, algo: [constant, csovo]}\n\ntables:"
    path = tmp_path / source.name
    path.write_text(before + runs + rest.partition("\ntables:")[2], encoding="utf-8")
    return path


@pytest.fixture
def trained(monkeypatch):
    """The data set and split of each cell that is trained."""
    cells, train = [], evaluation.train

    def recording(trial, contender, **options):
        cells.append((trial.problem.dataset.name, trial.split.index))
        return train(trial, contender, **options)

    monkeypatch.setattr(evaluation, "train", recording)
    return cells
