"""Each pair of features is refused with a reason, or keeps the invariants that ``check`` lists.

The features are in tests/crossing.py. This test uses only what the manual shows.
"""

import random
from contextlib import chdir
from functools import cached_property
from itertools import combinations, count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.frozen import FrozenEstimator
from sklearn.preprocessing import MinMaxScaler

import cscbench
from tests.crossing import CLASSES, FEATURES, PARTS, study_with

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]

# Any other refusal fails the test.
REFUSED = {
    ("group", "time"): "--time and --group are different ways to split",
    ("given_shares", "estimated_costs"): "--class-shares needs class probabilities",
    ("estimated_shares", "estimated_costs"): "--class-shares needs class probabilities",
    ("capacity", "no_estimates"): "--capacity needs expected costs",
    ("capacity_in_rows", "no_estimates"): "--capacity needs expected costs",
    ("budget", "no_estimates"): "--budget needs expected costs",
    ("caps_on_two_classes", "no_estimates"): "--max-miss needs expected costs",
    ("max_miss", "no_estimates"): "--max-miss needs expected costs",
    ("given_shares", "no_estimates"): "--class-shares needs class probabilities",
    ("estimated_shares", "no_estimates"): "--class-shares needs class probabilities",
}
PAIRS = [
    (one, other)
    for one, other in combinations(FEATURES, 2)
    if FEATURES[one][1] != FEATURES[other][1] and (one, other) not in REFUSED
]


def covering_sets(size, seed):
    """Sets of at most ``size`` features, among which each pair meets."""
    rng, allowed, unmet, sets = random.Random(seed), set(PAIRS), list(PAIRS), []
    while unmet:
        chosen = list(rng.choice(unmet))
        while len(chosen) < size:
            gains = {}
            for name in rng.sample(list(FEATURES), len(FEATURES)):
                pairs = {(name, other) for other in chosen} | {(other, name) for other in chosen}
                if len(pairs & allowed) == len(chosen):
                    gains[name] = len(pairs.intersection(unmet))
            if not any(gains.values()):
                break
            chosen.append(max(gains, key=gains.get))
        sets.append(tuple(name for name in FEATURES if name in chosen))
        unmet = [pair for pair in unmet if not set(pair) <= set(chosen)]
    return sets


@pytest.mark.parametrize("names", [("formulas",), *covering_sets(13, seed=0)], ids="+".join)
def test_each_pair_among_many_features(names):
    check(study_with(names))


@pytest.mark.full
@pytest.mark.parametrize("names", covering_sets(6, seed=1), ids="+".join)
def test_each_pair_among_few_features(names):
    check(study_with(names, seed=1))


@pytest.mark.parametrize("names", REFUSED, ids="+".join)
def test_a_refused_pair_gets_its_reason_from_run_and_from_fit(names):
    study = study_with(names)
    with pytest.raises(cscbench.InputError, match=REFUSED[names]):
        fit(study, study.rows)
    with pytest.raises((cscbench.InputError, Skipped), match=REFUSED[names]):
        Run(study)


@pytest.mark.parametrize(
    "name", ["capacity", "budget", "caps_on_two_classes", "max_miss", "given_shares", "row_weights"]
)
def test_the_limits_and_weights_are_strong_enough_to_matter(name):
    assert (Run(study_with([name])).decisions != Run(study_with([])).decisions).sum() > 5


def check(study):
    run = Run(study)
    assert run.decisions.nunique() > 1
    the_exported_rows_are_the_users(study, run)
    the_split_keeps_groups_and_times_apart(study, run)
    the_score_is_what_the_decisions_cost(study, run)
    if "by" in study.beside or study.protocol.get("repeats", 1) > 1:
        the_segments_add_up_to_the_table(study, run)
    our_own_predictions_import_at_our_own_scores(study, run)
    has_estimates = study.options["algo"] not in ("cslogit", "csboost")
    if has_estimates:
        a_limit_that_does_not_bind_changes_nothing(study, run)
    units_and_orders_change_nothing(study, run)
    if study.limits.keys() & {"capacity", "budget"} and class_sizes(study, run) is not None:
        # The limit held for test rows that were weighted to the shares. No file is such a batch.
        study = study.with_test_data(run.train, run.test)
        run = Run(study)
    every_route_makes_the_same_decisions(study, run)
    the_saved_model_scores_as_its_cell_did(study, run)
    if study.n_reasons and has_estimates:
        the_reasons_add_up_and_name_the_users_columns(study, run)
    elif study.n_reasons:
        with pytest.raises(cscbench.InputError, match="--explain needs expected costs"):
            predict(study, "saved.model", run.test, explain=study.n_reasons)
    no_test_label_changes_a_decision(study, run)


class Skipped(Exception):
    pass


class Run:
    """The study's results, in a folder of their own. The rows are those of its first split."""

    numbers = count()

    def __init__(self, study):
        folder = Path(f"run-{next(self.numbers)}").resolve()
        folder.mkdir()
        self.store, algo = folder / "runs.sqlite", study.options["algo"]
        options = study.options | study.protocol | study.limits | study.beside
        self._rows = study.rows
        if "fold_column" in options:
            study = study.but(rows=study.rows.assign(part=PARTS))
        with chdir(folder):
            rows, n_own = study.rows, len(study.rows) - study.n_test_rows
            if study.n_test_rows:
                options |= study.tested(rows[n_own:], "test_data")
            options |= {"data": study.data(rows[:n_own], "payments"), "cost": study.cost()}
            cells = cscbench.run(**options, store=self.store, jobs=1, baselines=False)
        # One score may say too little to estimate the shares, or to keep a cap within a capacity.
        is_weak = (cells["algo"] == "incumbent") & cells["message"].str.contains(
            "cannot (?:tell|be)"
        )
        for cell in cells[~is_weak].itertuples():
            if cell.status == "skipped":
                raise Skipped(cell.message)
            assert cell.status == "ok", cell.message
        self.cells = cells[cells["algo"] == algo].set_index("split")
        predictions = cscbench.export(self.store, "predictions")
        self.predictions = predictions[predictions["algo"] == algo]
        of_score = predictions.query("algo == 'incumbent' and split == 0")
        self.of_score = of_score.set_index("row")["prediction"]
        first = self.predictions.query("split == 0")
        self.decisions = pd.Series(first["prediction"].to_numpy(), first["row"].to_numpy())

    @cached_property
    def _parts(self):
        return cscbench.export(self.store, "splits").query("split == 0").groupby("part")["row"]

    @property
    def train(self):
        return self._rows.loc[self._parts.get_group("train").to_numpy()]

    @property
    def test(self):
        return self._rows.loc[self._parts.get_group("test").to_numpy()]

    def assert_decides(self, decisions):
        assert list(decisions) == self.decisions.tolist()


def fit(study, rows, **changes):
    options = study.options | study.limits | changes
    return cscbench.fit(data=study.data(rows, "past"), cost=study.cost(), **options)


def predict(study, model, rows, **options):
    return cscbench.predict(model, study.data(rows.drop(columns="status"), "new"), **options)


def the_exported_rows_are_the_users(study, run):
    in_file = study.rows.loc[run.predictions["row"], "status"]
    assert run.predictions["truth"].tolist() == in_file.tolist()
    assert run.decisions.index.tolist() == run.test.index.tolist()
    assert [len(run.train), len(run.test)] == run.cells.loc[0, ["n_train", "n_test"]].tolist()


def the_split_keeps_groups_and_times_apart(study, run):
    assert set(run.train["x"]).isdisjoint(run.test["x"]), "copies are on both sides"
    if column := study.options.get("group"):
        assert set(run.train[column]).isdisjoint(run.test[column])
    if column := study.options.get("time"):
        assert run.train[column].max() < run.test[column].min()


def class_sizes(study, run):
    """Under given shares, the rows of a split stand for more or fewer cases of their class."""
    shares, y = study.limits.get("class_shares"), study.y[run.test.index]
    if not isinstance(shares, dict) or study.n_test_rows:
        return None
    return (np.array([shares[name] for name in CLASSES]) / np.bincount(y))[y]


def the_score_is_what_the_decisions_cost(study, run):
    y, actions = study.y[run.test.index], pd.Index(study.costs).get_indexer(run.decisions)
    paid = study.matrices(run.test)[np.arange(len(y)), y, actions]
    if study.weights is not None:
        paid *= study.weights[run.test.index].to_numpy()
    sizes = class_sizes(study, run)
    assert run.cells.loc[0, "test_cost"] == pytest.approx(np.average(paid, weights=sizes))
    for decisions in filter(len, (run.decisions, run.of_score)):
        keep_the_limits(study, run, decisions, sizes)


def keep_the_limits(study, run, decisions, sizes):
    for action, share in study.limits.get("capacity", {}).items():
        assert np.average(decisions == action, weights=sizes) <= as_share(share, run) + 1e-9
    if "budget" in study.limits:
        used = sum(
            (decisions == action) * run.test.eval(f"0 * x + {use}")
            for action, use in study.uses.items()
        )
        assert np.average(used, weights=sizes) <= study.limits["budget"] + 1e-12


def the_segments_add_up_to_the_table(study, run):
    found, algo = cscbench.segments(run.store), study.options["algo"]
    assert set(found["by"]) >= set(study.beside.get("by", ()))
    assert not (found["low"] > found["value"]).any()
    assert not (found["high"] < found["value"]).any()
    for _, own in found[found["algo"] == algo].groupby("by"):
        totals = (own["value"] * own["share"]).groupby(own["measure"]).sum()
        assert totals["cost"] == pytest.approx(run.cells["test_cost"].mean())
        assert totals["action"] == pytest.approx(1)
        assert own.drop_duplicates("segment")["rows"].sum() == run.predictions["row"].nunique()


def as_share(capacity, run):
    return capacity / len(run.test) if capacity > 1 else capacity


def our_own_predictions_import_at_our_own_scores(study, run):
    cscbench.import_predictions(run.predictions, "again", run.store)
    again = cscbench.export(run.store).query("algo == 'again'").set_index("split")
    pd.testing.assert_frame_equal(again[["test_cost", "error"]], run.cells[["test_cost", "error"]])


def every_route_makes_the_same_decisions(study, run):
    """``fit`` gets just the exported training rows, so these must be the rows that were used."""
    # It cannot know the size of a batch, so it tunes under a share, and predict gets the count.
    capacity = study.limits.get("capacity")
    shares = capacity and {name: as_share(limit, run) for name, limit in capacity.items()}
    fit(study, run.train, out="saved.model", capacity=shares)
    run.assert_decides(predict(study, "saved.model", run.test)["prediction"])
    if "budget" in study.limits or shares != capacity:
        total = study.limits["budget"] * len(run.test) if "budget" in study.limits else None
        found = predict(study, "saved.model", run.test, capacity=capacity, budget_total=total)
        run.assert_decides(found["prediction"])
    if study.options["algo"] == "abod" and decide_can_be_told(study):
        run.assert_decides(by_decide(study, run))
        if not study.limits:
            run.assert_decides(by_estimator(study, run))


def the_reasons_add_up_and_name_the_users_columns(study, run):
    found = predict(study, "saved.model", run.test, explain=study.n_reasons)
    run.assert_decides(found["prediction"])
    costs, rows = found[[f"cost_{name}" for name in study.costs]].to_numpy(), np.arange(len(found))
    taken, other = (
        pd.Index(study.costs).get_indexer(found[k]) for k in ("prediction", "runner_up")
    )
    margins = costs[rows, other] - costs[rows, taken]
    if study.weights is not None:  # a weight counts as a multiple of the training rows' mean
        weights = study.weights[run.test.index].to_numpy()
        margins *= weights * np.median(found["margin"] / margins / weights)
    assert found["margin"].tolist() == pytest.approx(margins)
    parts = found.filter(regex="^(effect_|other_effects|base_value)")
    assert parts.sum(axis=1).tolist() == pytest.approx(margins)
    is_forced = found["forced_by"] != "" if "forced_by" in found else np.zeros(len(found), bool)
    assert list(is_forced) == list(margins < 0)
    for reason, (_, row) in zip(found["reason_1"], run.test.iterrows(), strict=True):
        name, _, value = reason.partition(" = ")
        if not value:
            assert pd.isna(row[name.removesuffix(" is missing")])
        elif name != "row weight":
            assert row[name] == type(row[name])(value)


def the_saved_model_scores_as_its_cell_did(study, run):
    if class_sizes(study, run) is not None:  # `score` takes the rows as they are
        study = study.with_test_data(run.train, run.test)
        run = Run(study)
    options = study.tested(run.test, "data") | {"capacity": study.limits.get("capacity")}
    cells = cscbench.score("saved.model", **options, **study.beside, store="scored.sqlite")
    assert "failed" not in set(cells["status"])
    for name in ("test_cost", "error"):
        assert cells[name].iloc[-1] == pytest.approx(run.cells.loc[0, name])
    assert cscbench.checks(cells)["check"].iloc[-1] == "advice"


def decide_can_be_told(study):
    """Its held-out rows are independent and of equal weight, and it has no rows out of fold."""
    is_related = "group" in study.options or study.rows["x"].duplicated().any()
    is_estimated = study.limits.get("class_shares") == "estimate"
    is_plain = not (is_related or is_estimated) and study.weights is None
    return is_plain or "max_miss" not in study.limits


def probabilities(study, model, rows):
    frame = predict(study, model, rows, probabilities=True)
    return frame[[f"p_{name}" for name in CLASSES]].to_numpy()


def by_decide(study, run):
    limits, model, rows = dict(study.limits), "saved.model", run.train
    if "max_miss" in limits:
        rows = run.train[were_fitted_on(study, run.train)]
    if limits.get("class_shares") == "estimate":
        del limits["class_shares"]  # the model's probabilities are corrected already
    elif limits.keys() - {"capacity", "budget"}:
        chosen = cscbench.load_model(model).card.params  # it was tuned under the limits
        model = fit(study.but(limits={}), rows, tune=False, grid=None, param=chosen)
    if "max_miss" in limits:
        held = run.train.drop(rows.index)
        limits["held_out"] = probabilities(study, model, held), held["status"], held
    if "class_shares" in limits:
        limits["training_shares"] = rows["status"].value_counts(normalize=True)
    given = probabilities(study, model, run.test)
    study, new = with_weights_as_costs(study, run)
    return cscbench.decide(given, study.cost(), new, classes=CLASSES, **limits)["prediction"]


def with_weights_as_costs(study, run):
    """A class's mean weight scales its costs, and a new row's weight scales all of that row's."""
    if study.weights is None:
        return study, run.test
    means = study.weights[run.train.index].groupby(run.train["status"]).mean()[CLASSES]
    costs = {
        action: [f"({cost}) * {mean} * weight" for cost, mean in zip(own, means, strict=True)]
        for action, own in study.costs.items()
    }
    return study.but(costs=costs), run.test.assign(weight=study.weights)


class Recogniser(ClassifierMixin, BaseEstimator):
    """It gives the first class to the rows that it was fitted on, and the second to all others."""

    def fit(self, X, y, sample_weight=None):
        self.classes_, self.seen_ = np.unique(y), X[:, 0]
        return self

    def predict_proba(self, X):
        return np.eye(len(self.classes_))[np.where(np.isin(X[:, 0], self.seen_), 0, 1)]

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def were_fitted_on(study, rows):
    """A cap on misses holds some rows out. The learner has no say in which."""
    capped = study.but(limits={"max_miss": study.limits["max_miss"]})
    model = fit(capped, rows, learner=Recogniser(), tune=False, grid=None, param=None)
    return probabilities(study, model, rows)[:, 0] > 0.5


class Given(ClassifierMixin, BaseEstimator):
    """Its features are the probabilities."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return X

    def predict(self, X):
        return self.classes_[X.argmax(axis=1)]


def by_estimator(study, run):
    """It learns for itself from plain numbers. Otherwise it is given the model's probabilities."""
    priced, new = with_weights_as_costs(study, run)
    y, matrices = run.train["status"].to_numpy(), priced.matrices(new)
    numbers = run.train.select_dtypes("number").dropna(axis=1).columns
    numbers = numbers.drop("payment", errors="ignore")
    roles = {"status", "payment", study.options.get("group"), study.options.get("time")}
    is_plain = set(run.train) - roles == set(numbers) and study.weights is None
    if is_plain and not study.options["tune"]:
        method = cscbench.ABOD()
        scale = MinMaxScaler((-1, 1)).fit(run.train[numbers])
        X, X_new = scale.transform(run.train[numbers]), scale.transform(run.test[numbers])
    else:
        X, X_new = (probabilities(study, "saved.model", rows) for rows in (run.train, run.test))
        method = cscbench.ABOD(FrozenEstimator(Given().fit(X, y)))
    actions = [name for name in study.costs if name not in CLASSES]
    if len(actions) == len(study.costs):  # it always offers the classes, so none may pay
        matrices = np.dstack([np.full((*matrices.shape[:2], len(CLASSES)), 1e3), matrices])
    return method.fit(X, y).predict(X_new, cost_matrix=matrices, actions=actions or None)


def a_limit_that_does_not_bind_changes_nothing(study, run):
    slack = {next(iter(study.costs)): 0.99} | study.limits.get("capacity", {})
    limits = study.limits | {"capacity": slack}
    again = Run(study.but(limits=limits, beside={})).decisions
    run.assert_decides(again)


def units_and_orders_change_nothing(study, run):
    classes = study.classes[::-1]
    restated = study.but(
        unit=1 / 700,
        classes=classes,
        costs=dict(reversed(study.costs.items())),
        rows=study.rows.iloc[:, ::-1],
        options=study.options | {"classes": list(classes)},
    )
    again = Run(restated)
    run.assert_decides(again.decisions)
    assert again.of_score.tolist() == run.of_score.tolist()
    assert again.cells["test_cost"].tolist() == pytest.approx(list(run.cells["test_cost"] / 700))


def no_test_label_changes_a_decision(study, run):
    """A random split depends on the labels, so its test rows become a given test set."""
    wrong = run.test["status"].map(dict(zip(CLASSES, np.roll(CLASSES, 1).tolist(), strict=True)))
    changed = study.with_test_data(run.train, run.test.assign(status=wrong))
    run.assert_decides((again := Run(changed)).decisions)
    assert again.of_score.tolist() == run.of_score.tolist()
