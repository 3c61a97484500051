"""The features that tests/test_crossing.py crosses, and a study that has some of them.

A feature is one function that changes a ``Study``. All data here is synthetic.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import yaml

N_ROWS = 600
CLASSES = ["fine", "fraud", "late"]
SHARES = [0.45, 0.3, 0.25]
PARTS = np.resize(["train", "test", "train", "train"], N_ROWS)
FEATURES = {}


@dataclass
class Study:
    """A user's table, costs and options. The rows' index is their place in the user's files."""

    rows: pd.DataFrame
    rng: np.random.Generator
    # For each action, its cost for each of CLASSES: a number, or a formula that pandas can compute.
    costs: dict
    options: dict = field(default_factory=dict)  # those that run and fit share
    protocol: dict = field(default_factory=dict)  # those that only run takes
    beside: dict = field(default_factory=dict)  # those of run that change no method's decisions
    limits: dict = field(default_factory=dict)
    uses: dict = field(default_factory=dict)  # by action, as the costs are
    weights: pd.Series | None = None
    form: str = "csv"
    n_test_rows: int = 0  # the last rows, which are given as test_data
    classes: tuple = tuple(CLASSES)  # as the spec orders them
    unit: float = 1
    entries: str = "costs"  # or gains
    n_reasons: int | None = None  # that predict is asked for

    @property
    def y(self):
        """Each row's class, as a position in CLASSES. An unlabelled row has -1."""
        return pd.Index(CLASSES).get_indexer(self.rows["status"])

    def but(self, **changes):
        return replace(self, **changes)

    def with_test_data(self, train, test):
        """Just these rows, as a training file and a given test file."""
        rows = pd.concat([train, test])
        weights = None if self.weights is None else self.weights[rows.index].reset_index(drop=True)
        changes = {"rows": rows.reset_index(drop=True), "weights": weights}
        return self.but(**changes, n_test_rows=len(test), protocol={})

    def matrices(self, rows):
        """(N, K, A), computed without the product."""
        entries = [[rows.eval(f"0 * x + {cost}") for cost in own] for own in self.costs.values()]
        return self.unit * np.array(entries).T

    def cost(self):
        """Write the spec, and return its path."""
        actions = [name for name in self.costs if name not in CLASSES]
        columns = actions if len(actions) == len(self.costs) else [*self.classes, *actions]
        factor = -self.unit if self.entries == "gains" else self.unit
        matrix = [
            [_times(factor, self.costs[action][CLASSES.index(truth)]) for action in columns]
            for truth in self.classes
        ]
        spec = {"kind": "matrix", "rows": "truth", "classes": list(self.classes), "matrix": matrix}
        spec["entries"] = self.entries
        if actions:
            spec["actions"] = actions
        if self.uses:
            spec["uses"] = self.uses
        Path("costs.yaml").write_text(yaml.safe_dump(spec), encoding="utf-8")
        return "costs.yaml"

    def data(self, rows, name):
        """These rows as the user has them: a frame, or the path of a file."""
        if self.form == "pandas":
            return rows.set_axis(rows.index[::-1] * 2)
        if self.form == "polars":
            columns = rows.astype(object).where(rows.notna(), None)
            return pl.DataFrame(columns.to_dict("list"))
        path = Path(f"{name}.{self.form}")
        if self.form == "csv":
            rows.to_csv(path, index=False)
        else:
            path.write_text(self._arff(rows), encoding="utf-8")
        return str(path)

    def tested(self, rows, option):
        """These rows under that option, with their classes or beside a file of them."""
        if "payment" not in rows:
            return {option: self.data(rows, "test")}
        later = rows[["status", "payment"]].dropna()[::-1]
        later.assign(payment=later["payment"].map("{:05}".format)).to_csv("later.csv", index=False)
        unlabelled = self.data(rows.drop(columns="status"), "test")
        return {option: unlabelled, "outcomes": "later.csv", "key": "payment"}

    def _arff(self, rows):
        lines = ["@relation payments"]
        for name, column in self.rows.items():
            if name == "day":
                kind = "date yyyy-MM-dd"
            elif name == "note":
                kind = "string"
            elif column.dtype.kind in "if":
                kind = "numeric"
            else:
                kind = "{" + ",".join(sorted(column.dropna().unique())) + "}"
            lines += [f"@attribute {name} {kind}"] if name in rows else []
        fields = rows.map(lambda value: "?" if pd.isna(value) else repr(value)).agg(
            ",".join, axis=1
        )
        weights = self.weights[rows.index].map(",{{{}}}".format)
        return "\n".join([*lines, "@data", *(fields + weights), ""])


def _times(factor, cost):
    return f"{factor} * ({cost})" if isinstance(cost, str) else factor * cost


def study_with(names, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.choice(len(CLASSES), N_ROWS, p=SHARES)
    points = np.array([[0, 0], [2.2, 0.4], [0.5, 2.2]])[y] + rng.normal(size=(N_ROWS, 2))
    rows = pd.DataFrame(points.round(9), columns=["x", "z"]).assign(status=np.array(CLASSES)[y])
    costs = {"fine": [0, 7.3, 2.1], "fraud": [1.9, 0, 1.3], "late": [1.1, 3.7, 0]}
    options = {"algo": "abod", "learner": "logistic", "target": "status", "tune": False}
    study = Study(rows, rng, costs, options, {"repeats": 1})
    for name, (change, _) in FEATURES.items():
        if name in names:
            change(study)
    return study


def feature(choice=None):
    """Features act in this file's order. Those of one ``choice`` are its alternatives."""

    def register(change):
        FEATURES[change.__name__] = change, choice or change.__name__

    return register


# Costs


@feature()
def decisions_that_are_not_classes(study):
    study.costs = {"pass": [0, 7.3, 1.7], "check": [2.3, 0.9, 2.1], "remind": [0.7, 6.1, 0.3]}


@feature()
def further_action(study):
    study.costs["refer"] = [0.93, 1.03, 0.83]


@feature()
def formulas(study):
    study.rows["amount"] = study.rng.uniform(20, 180, N_ROWS).round(2)
    cheapest_for_fine = next(iter(study.costs.values()))
    cheapest_for_fine[1] = f"{cheapest_for_fine[1]} * amount / 100"


@feature()
def gains(study):
    study.entries = "gains"


# Limits


@feature("capacity")
def capacity(study):
    """It binds, and the other actions can take what it turns away."""
    study.limits["capacity"] = {list(study.costs)[2]: 0.07}


@feature("capacity")
def capacity_in_rows(study):
    study.limits["capacity"] = {list(study.costs)[2]: 9}


@feature()
def budget(study):
    """It binds. One action uses a column, and one a fixed amount."""
    study.rows["hours"] = study.rng.uniform(0.5, 4, N_ROWS).round(2)
    study.uses = dict(zip(list(study.costs)[1:], ["2 * hours", 0.7], strict=False))
    study.limits["budget"] = 0.6


@feature("max_miss")
def caps_on_two_classes(study):
    study.limits["max_miss"] = {"fine": 0.2, "late": 0.25}


@feature("max_miss")
def max_miss(study):
    """It binds, since the costs alone would let many more of this class be missed."""
    study.limits["max_miss"] = {"fine": 0.22}


@feature("shares")
def given_shares(study):
    study.limits["class_shares"] = {"fine": 0.6, "fraud": 0.15, "late": 0.25}


@feature("shares")
def estimated_shares(study):
    study.limits["class_shares"] = "estimate"


# Columns


@feature()
def text(study):
    words = np.array(["paid", "thanks", "urgent", "gift", "sorry", "soon", "card", "order"])
    places = 2 * study.y[:, None] + study.rng.integers(0, 7, (N_ROWS, 4))
    study.rows["note"] = [" ".join(row) for row in words[places % len(words)]]
    study.options["text"] = "note"


@feature()
def wide_category(study):
    study.rows["shop"] = [f"s{k}" for k in 15 * study.y + study.rng.integers(0, 150, N_ROWS)]


@feature()
def missing_values(study):
    channel = pd.Series(study.rng.choice(["app", "phone", "web"], N_ROWS))
    study.rows["channel"] = channel.mask(study.rng.random(N_ROWS) < 0.1)
    study.rows["z"] = study.rows["z"].mask(study.rng.random(N_ROWS) < 0.1)


@feature()
def accepted_column(study):
    """The class hardly varies within a branch, which stops a run that does not accept it."""
    usual = np.where(study.rng.random(N_ROWS) < 0.8, study.y, study.rng.integers(0, 3, N_ROWS))
    study.rows["branch"] = [f"b{k}" for k in 8 * usual + study.rng.integers(0, 8, N_ROWS)]
    study.options["accept"] = "branch"


@feature()
def copies(study):
    originals = study.rng.permutation(N_ROWS) % (N_ROWS * 4 // 5)
    study.rows = study.rows.iloc[originals].reset_index(drop=True)


# Splits


@feature()
def group(study):
    """A client has a few rows, all of one class."""
    clients = 1000 * study.y + study.rng.integers(0, 300, N_ROWS)
    study.rows["client"] = [f"c{k}" for k in clients]
    study.options["group"] = "client"


@feature("repeats")
def time(study):
    """The rows are in no order, and the first period has another after it."""
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(study.rng.integers(0, 90, N_ROWS), "D")
    study.rows["day"] = days.strftime("%Y-%m-%d")
    study.options["time"] = "day"
    study.protocol |= {"repeats": 2, "test_size": 0.2}


@feature()
def test_data(study):
    study.n_test_rows, study.protocol = N_ROWS // 4, {}
    _make_new(study, study.rows.index[-study.n_test_rows :])


@feature("repeats")
def other_seeds(study):
    """One test set is tested twice. Without a file of its own, a column marks its rows."""
    study.protocol = {"repeats": 2}
    if not study.n_test_rows:
        study.protocol["fold_column"] = "part"
        _make_new(study, study.rows.index[PARTS == "test"])


def _make_new(study, tested):
    if "client" in study.rows:
        study.rows.loc[tested, "client"] += "-new"
    if "day" in study.rows:
        study.rows.loc[tested, "day"] = study.rows["day"].str.replace("2024", "2028")


@feature()
def unlabelled_rows(study):
    study.rows["status"] = study.rows["status"].mask(study.rng.random(N_ROWS) < 0.05)


@feature()
def outcomes(study):
    """The test rows' classes come in a file of their own, with the keys spelt in another way."""
    study.rows["payment"] = study.rng.permutation(N_ROWS)
    study.options["drop"] = "payment"


# Methods


@feature("search")
def tuning(study):
    study.options |= {"tune": True, "grid": {"C": [0.03, 1]}}


@feature("search")
def default_search(study):
    """It may pass the grid's ends. tests/experiment/test_search.py crosses it on many rows."""
    study.options["tune"] = True


@feature()
def boosting(study):
    """It splits a category and gaps itself. Drawing features would depend on their order."""
    tariff = pd.Series([f"t{k}" for k in (study.y + study.rng.integers(0, 4, N_ROWS)) % 5])
    tariff = tariff.mask(study.rng.random(N_ROWS) < 0.1 * (1 + study.y))
    # Copies stay copies.
    study.rows["tariff"] = tariff.groupby(study.rows["x"]).transform("first", skipna=False)
    few = {"max_iter": 8, "learning_rate": 0.4, "min_samples_leaf": 20, "max_features": 1.0}
    study.options |= {"learner": "gbdt", "param": few}
    if "grid" in study.options:
        study.options["grid"] = {"max_leaf_nodes": [3, 6]}


@feature("method")
def estimated_costs(study):
    """A method that estimates each action's cost, and has no probabilities."""
    study.options["algo"] = "regression"


@feature("method")
def no_estimates(study):
    """A method that minimises the cost directly, and gives only its action."""
    study.options["algo"] = "cslogit"
    if study.options["learner"] == "gbdt":
        param = study.options["param"] | {"n_rounds": 8}
        study.options |= {"algo": "csboost", "param": param}


@feature()
def explanations(study):
    study.n_reasons = 2


@feature()
def segments(study):
    study.beside["by"] = [name for name in ("z", "channel", "shop", "day") if name in study.rows]


@feature()
def incumbent(study):
    study.beside["incumbent"] = "z"


# Forms of the data. Only ARFF can give a row a weight.


@feature("form")
def row_weights(study):
    study.form = "arff"
    study.weights = pd.Series(study.rng.choice([0.5, 1, 3], N_ROWS) * (1 + (study.y == 2)))


@feature("form")
def pandas_frames(study):
    study.form = "pandas"


@feature("form")
def polars_frames(study):
    study.form = "polars"
