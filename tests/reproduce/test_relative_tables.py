"""Savings and gaps in an experiment's tables, against ``compare`` and by hand."""

import json
from pathlib import Path

import numpy as np
import pytest

import cscbench
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.scores import ORACLE, Scores
from cscbench.reproduce.study_file import read_study
from tests.support import cli, write_blobs

STUDY = """
description: synthetic
options: {algo: [constant, ft], learner: naive-bayes, tune: false, data: d.csv, cost: columns,
          cost-columns: [p, q], fold-column: part}
tables:
  mean: {title: t, metric: gap, columns: [ft, constant]}
  trimmed: {title: t, metric: gap, columns: [ft], average: trimmed, tolerance: 1 sd,
            published: {ft: {d: 5 ± 9}}}
  pooled: {title: t, metric: gap, columns: [ft], average: pooled}
claims:
  - {claim: a, rules: {table: trimmed, outcome: ahead, at-least: 100%}}
  - {claim: b, rules: {table: trimmed, outcome: matched, at-least: 100%}}
  - {claim: c, rules: {table: mean, columns: constant, outcome: mean at most 0.9}}
"""


@pytest.mark.parametrize("n_folds", [1, 5])
def test_given_folds_are_averaged_three_ways_and_judged(workdir, n_folds):
    rng = np.random.default_rng(0)
    part = np.arange(60) % 5 if n_folds > 1 else np.where(np.arange(60) % 4, -1, 0)
    write_blobs("d.csv", p=rng.random(60), q=rng.random(60), part=part)
    Path("s.yaml").write_text(STUDY, encoding="utf-8")
    cli("reproduce", "s.yaml", "--out", "out", "--jobs", "1")

    study, scores, cells = (
        read_study(Path("s.yaml")),
        Scores.read(Path("out/s.csv")),
        cscbench.export(),
    )
    gaps = np.sort(cells.query("algo == 'ft'")["gap"])
    own, constant = (
        cells[cells["algo"] == name]["test_cost"].mean() for name in ("ft", "constant")
    )
    oracle = np.mean([one.values[ORACLE] for one in next(iter(scores.series.values())).values()])
    expected = [
        gaps.mean(),
        gaps[1:-1].mean() if n_folds > 1 else gaps[0],
        (own - oracle) / (constant - oracle),
    ]
    found = [Entries(study, scores).of(table)["mean"][0] for table in study.tables]
    assert found == pytest.approx(expected, rel=1e-5)
    verdicts = [claim["verdict"] for claim in json.loads(Path("out/summary.json").read_text())]
    assert verdicts == ["reproduced", "reproduced", "not reproduced"]
