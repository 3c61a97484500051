"""Each contender gets the form of features that it takes. All data is synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cscbench
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.table import Column
from cscbench.data.wide_categories import holdout_order
from cscbench.errors import Unsuitable
from cscbench.experiment.evaluation import evaluate
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.features import encoded
from cscbench.experiment.plan import cells_of, plan
from cscbench.methods.registry import ENTRIES

pytestmark = pytest.mark.usefixtures("workdir")
NAN = np.nan
FEW = {"max_iter": 3, "learning_rate": 1.0, "max_features": 1.0}


def orders(count=240):
    """An order is late from every other depot, or if it has no weight, but not if both hold."""
    rng = np.random.default_rng(0)
    depot, weight = rng.integers(6, size=count), rng.normal(size=count).round(6)
    is_weighed = rng.random(count) < 0.7
    rows = pd.DataFrame({"depot": pd.Categorical([f"d{k}" for k in depot])})
    rows["weight"] = np.where(is_weighed, weight, NAN)
    rows["serial"] = rng.random(count)
    return rows.assign(status=np.where((depot % 2 == 0) == is_weighed, "late", "punctual"))


def cell_of(algo, rows, **options):
    fixed = {"algo": algo, "learner": "gbdt", "data": rows, "cost": "zero-one", "param": FEW}
    fixed |= {"repeats": 1, "baselines": False, "tune": False}
    [cell] = cells_of(plan(Experiment.from_options(fixed | options)))
    return cell


def features_of(cell):
    return encoded(cell.trial.problem.dataset, cell.trial.split.train, cell.contender)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_native_form_by_hand(form):
    columns = [Column("mass", "numeric"), Column("kind", "nominal", tuple("abcde"))]
    columns += [Column("ripe", "nominal", ("no", "yes")), Column("bag", "nominal", ("t",))]
    training = np.array([[-4, 0, 0, 0], [4, 2, 1, NAN], [NAN, 4, NAN, NAN], [0, NAN, 1, 0]])
    encoder = FeatureEncoder(columns, native=True)
    found = encoder.fit_transform(form(training), order=np.array([7.0, 5, 5, 6]))
    expected = [[-1, 0, 0, 0, 7], [1, 1, 1, NAN, 5], [NAN, 2, NAN, NAN, 5], [0, NAN, 1, 0, 6]]
    np.testing.assert_array_equal(found, expected)
    new = encoder.transform(form(np.array([[-3, 1, -3, 0], [2, 9, 0, NAN]])))
    np.testing.assert_array_equal(new, [[-0.75, NAN, NAN, 0, 0], [0.5, NAN, 0, NAN, 0]])
    assert encoder.dense_width == len(encoder.sources) == 5


def test_a_category_with_many_levels_becomes_shares_and_keeps_its_gaps():
    rows = orders(900)
    shop = np.arange(900) % 300
    rows["shop"] = pd.Series([f"s{k}" for k in shop]).mask(shop < 9)
    encoder, X, told = features_of(cell_of("abod", rows, target="status"))
    assert told == {"estimator__layout": ((0,), 6)}
    assert encoder.sources[:6].tolist() == [0, 1, 2, 3, 3, 3]
    assert 0 < np.isnan(X[:, 3]).sum() <= 27
    assert np.isfinite(X[:, 4:]).all()


def test_relatives_tie_in_the_order_and_time_decides_it():
    data = cell_of("abod", orders()).trial.problem.dataset
    rows, units = np.arange(12), np.arange(240) // 3
    assert len(set(holdout_order(data, rows))) == 12
    by_group = holdout_order(replace(data, groups=units), rows).reshape(4, 3)
    assert len(set(by_group[:, 0])) == 4
    assert not np.ptp(by_group, axis=1).any()
    in_time = replace(data, times=100.0 - np.arange(240))
    assert holdout_order(in_time, rows).tolist() == list(range(100, 88, -1))
    with_copies = holdout_order(replace(in_time, copies=units), rows)
    assert with_copies.tolist() == np.repeat([98, 95, 92, 89], 3).tolist()


def test_one_hot_is_what_other_learners_get():
    _, X, told = features_of(cell_of("abod", orders(), param={"encoding": "one-hot"}))
    np.testing.assert_array_equal(
        X, features_of(cell_of("abod", orders(), learner="cart", param={}))[1]
    )
    assert not told
    with pytest.raises(Unsuitable, match="cannot be tuned"):
        features_of(cell_of("abod", orders(), tune=True, grid={"encoding": ["native", "one-hot"]}))


WITH_LEARNERS = [e for e in ENTRIES if e.learner and not (e.unavailable or e.name.endswith("osr"))]
OFTEN = ("csovo", "regression", "metacost", "costing", "smote", "pcc", "cplst", "faie")


@pytest.mark.parametrize(
    "entry",
    [pytest.param(e, marks=[pytest.mark.full] * (e.name not in OFTEN)) for e in WITH_LEARNERS],
    ids=lambda entry: f"{entry.task}-{entry.name}",
)
def test_every_method_takes_categories_and_gaps(entry):
    rows, options = orders(), {"cost": "reject"} if entry.name == "reject" else {}
    if entry.task == "multilabel":
        is_late = rows.pop("status") == "late"
        rows = rows.assign(late=1 * is_late, near=1 * rows["depot"].isin(["d1", "d4"]))
        options = {"labels": "late,near", "cost": "hamming", "accept": "depot"}
    elif entry.ordinal:
        options = {"classes": "late,punctual"}
    cell = cell_of(entry.name, rows, **options)
    few = dict.fromkeys({"n_models", "n_samples", "n_bits"} & cell.contender.defaults.keys(), 4)
    contender = replace(cell.contender, fixed=cell.contender.fixed | few)
    outcome = evaluate(replace(cell, contender=contender))
    if outcome.status == "skipped":
        assert "learner" in outcome.message
        return
    assert outcome.status == "ok", outcome.message
    assert np.isnan(features_of(cell)[1]).any() != (entry.name in ("smote", "cplst", "faie"))
    assert outcome.test_cost < (0.5 if entry.load().reads_features else 0.2)


def test_a_saved_model_takes_gaps_and_unseen_levels_in_one_row():
    rows = orders()
    cscbench.fit(algo="abod", learner="gbdt", data=rows, cost="zero-one", param=FEW, out="m.model")

    def decision(depot, weight):
        row = {"depot": depot, "weight": weight, "serial": 0.5}
        return cscbench.predict("m.model", row)["prediction"].item()

    known = [decision(depot, weight) for depot in ("d2", "d3") for weight in (0.1, None)]
    assert known == ["late", "punctual", "punctual", "late"]
    assert decision("d9", 0.1) == decision(None, 0.1)


@pytest.mark.parametrize("role", ["group", "time"])
def test_held_out_rows_are_no_relatives_of_the_others(role):
    """A visit's rows share features and a class, which says nothing about any other visit."""
    rng, visit = np.random.default_rng(0), np.arange(2400) // 12
    rows = pd.DataFrame(rng.random((200, 2))[visit] + rng.random((2400, 2)) / 1e4, columns=[*"xz"])
    rows["status"] = rng.choice(["late", "punctual"], 200)[visit]
    options = {"algo": "abod", "learner": "gbdt", "cost": "zero-one", "target": "status"}
    options["param"] = {"learning_rate": 0.4, "n_iter_no_change": 4}

    def rounds(rows, **roles):
        model = cscbench.fit(data=rows, **options, **roles)
        return len(model.estimator.model_.trees_.roots) - 1

    assert rounds(rows.assign(visit=visit), **{role: "visit"}) == 8
    assert rounds(rows, accept="x,z") > 40
