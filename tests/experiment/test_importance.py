"""``--importance`` adds to the cells of a study, and makes no second study."""

import pandas as pd

import cscbench
from cscbench.store.merging import merge_stores
from tests.support import cli

RUN = "run --algo abod --data iris --cost zero-one --repeats 2 --no-tune --jobs 1".split()  # noqa: SIM905


def bars(store="results/runs.sqlite"):
    [axes] = cscbench.plot("importance", store).axes
    return [bar.get_width() for bar in axes.patches]


def test_it_completes_the_stored_cells_that_can_have_it(workdir):
    cli(*RUN)
    before = cscbench.export()
    completing = cli(*RUN, "--importance")
    assert "2 new, 4 cached" in completing.stdout
    assert "2 stored cells" in completing.stderr
    pd.testing.assert_frame_equal(cscbench.export(), before)
    assert len(cscbench.compare(last=True)) == 3
    for flags in ([], ["--importance"]):
        assert "0 new, 6 cached" in cli(*RUN, *flags).stdout

    cli(*RUN, "--importance", "--store", "fresh")
    assert bars() == bars("fresh")
    assert max(bars()) > 0.1


def test_a_merge_keeps_it_in_either_order(workdir):
    cli(*RUN, "--store", "without")
    cli(*RUN, "--store", "with", "--importance")
    for target, inputs in {"one": ["with", "without"], "other": ["without", "with"]}.items():
        assert merge_stores(inputs, target).added == 6
        assert bars(target) == bars("with")
