"""Decision regions are those of the models that ``run`` scores."""

import numpy as np
import pytest

import cscbench
from cscbench.api.regions import decision_regions
from cscbench.experiment.experiment import Experiment
from tests.support import refusal

BIRD_FLU = {"algo": "abod", "cost": "bird-flu", "tune": False}


def test_the_scores_and_the_map_are_the_first_splits(tmp_path):
    store = tmp_path / "runs.sqlite"
    plane = decision_regions(Experiment.from_options(BIRD_FLU))
    cells = cscbench.run(**BIRD_FLU, repeats=1, jobs=1, store=store).set_index("algo")
    blind, sensitive = plane.methods
    assert (blind.algo, sensitive.algo) == ("plain", "abod")
    for method in plane.methods:
        assert [method.test_cost, method.error] == list(
            cells.loc[method.algo, ["test_cost", "error"]]
        )
    assert len(plane.points) == cells["n_train"].iloc[0]
    flu = plane.actions.index("bird flu")
    assert (sensitive.choices == flu)[blind.choices == flu].all()
    assert (sensitive.choices == flu).sum() > (blind.choices == flu).sum()


def test_the_first_named_feature_runs_across(workdir):
    a, b, c = np.random.default_rng(0).uniform(size=(3, 80))
    rows = (f"{x},{y},{z},{'high' if z > 0.5 else 'low'}" for x, y, z in zip(a, b, c, strict=True))
    (workdir / "toy.csv").write_text("\n".join(["a,b,c,level", *rows]))
    options = {"algo": "plain", "learner": "cart", "cost": "zero-one", "tune": False}
    options["accept"] = "c"
    plane = decision_regions(Experiment.from_options({**options, "data": "toy.csv"}), ["c", "a"])
    is_high = plane.methods[0].choices == plane.actions.index("high")
    assert is_high[:, plane.xs > 0.6].all()
    assert not is_high[:, plane.xs < 0.4].any()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data iris", "Name two with --features"),
        ("--data glass --features Na,Na", "Name two with --features"),
        ("--data glass --features Na,mg", "Did you mean 'Mg'?"),
        ("--data iris,wine", "one data set under one cost"),
        ("--data glass --algo br", "br is a multilabel method"),
        ("--data glass --features Na,Mg --learner cart --param max_depth=-1", "max_depth"),
    ],
)
def test_refusals(flags, message, workdir):
    assert message in refusal("plot", "regions", "--algo=abod", "--cost=random", *flags.split())
