"""Another program can follow an export in the user's own file. All data here is synthetic."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from tests.support import cli

pytestmark = pytest.mark.usefixtures("workdir")

OLD_BACKTEST = Path(__file__).parents[1] / "fixtures" / "version-4" / "decisions.sqlite"


def invoices():
    rng = np.random.default_rng(0)
    status = rng.choice(["late", "paid"], 60, p=[0.4, 0.6])
    return pd.DataFrame({"amount": rng.random(60), "status": status})


def run(frame, **options):
    frame.to_csv("invoices.csv", index=False)
    cscbench.run(algo="constant", cost="zero-one", data="invoices.csv", jobs=1, **options)


def training_sizes(store):
    splits = cscbench.export(store, "splits")
    return splits[splits["part"] == "train"].groupby("split").size().tolist()


def test_a_backtest_exports_only_its_past_also_after_a_merge():
    run(invoices().assign(day=np.arange(60)), time="day", target="status", store="a.sqlite")
    cli("merge", "a.sqlite", "--store", "b.sqlite")
    assert training_sizes("a.sqlite") == training_sizes("b.sqlite") == [10, 20, 30, 40, 50]


def test_the_past_of_a_backtest_in_format_4_is_worked_out_or_refused():
    assert training_sizes(OLD_BACKTEST) == [132, 265]
    with closing(sqlite3.connect(shutil.copy(OLD_BACKTEST, "part.sqlite"))) as store, store:
        store.execute("DELETE FROM trials WHERE split_index = 1")
    with pytest.raises(cscbench.InputError, match="lacks some periods"):
        training_sizes("part.sqlite")


@pytest.mark.parametrize("options", [{}, {"imbalance": 4}])
def test_the_files_own_labels_import_at_no_cost(options):
    frame = invoices()
    run(frame.dropna(), repeats=2, **options)
    # The labelled rows stay the same, so the stored cells are reused.
    frame = frame.set_axis(frame.index * 3 // 2).reindex(range(-1, 95)).fillna({"amount": 1})
    run(frame, repeats=2, **options)
    tested = cscbench.export(what="splits").query("part == 'test'")
    truth = frame["status"].to_numpy()[tested["row"]]
    assert cscbench.export(what="predictions")["truth"].tolist() == truth.tolist()
    cscbench.import_predictions(tested.assign(prediction=truth), "perfect")
    assert cscbench.export().query("algo == 'perfect'")["test_cost"].tolist() == [0, 0]
    with pytest.raises(cscbench.InputError, match="row 0 is not in the data, or was left out"):
        cscbench.import_predictions(tested.assign(prediction=truth, row=0), "lost")
