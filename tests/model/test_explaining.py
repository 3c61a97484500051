"""Effects are Shapley values of the margin, by the user's own columns. All data is synthetic."""

import io
from dataclasses import replace
from itertools import combinations
from math import factorial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import cscbench
from cscbench.data import text as text_files
from cscbench.methods.registry import ENTRIES
from cscbench.model import shapley
from cscbench.model.background import background_columns
from tests.support import cli, refusal
from tools.model_fixtures import FIXTURES, NEW_ROWS, name_of, stored_predictions, tagged_models

pytestmark = pytest.mark.usefixtures("workdir")


def loans(n_rows=200, seed=0):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({"income": rng.normal(50, 10, n_rows).round(1)})
    rows["job"] = rng.choice(["clerk", "farmer", "=pilot"], n_rows)
    rows["debt"] = rng.uniform(0, 9, n_rows).round(1)
    rows["amount"] = rng.uniform(10, 90, n_rows).round()
    risk = (50 - rows["income"]) / 8 + (rows["job"] == "farmer") * rows["debt"] / 3 - 1
    return rows.assign(end=np.where(risk + rng.logistic(size=n_rows) > 0, "bad", "good"))


def spec(loss="amount", **more):
    costs = {"kind": "matrix", "rows": "truth", "classes": ["good", "bad"]}
    costs |= {"actions": ["lend", "check", "decline"], "matrix": [[0, 9, 20], [loss, 14, 0]]}
    Path("costs.yaml").write_text(yaml.safe_dump(costs | more), encoding="utf-8")
    return "costs.yaml"


def fit(rows, cost=None, algo="abod", **options):
    quick = {"tune": False, "test_size": 0}
    return cscbench.fit(algo=algo, data=rows, cost=cost or spec(), **quick | options)


def effects_of(row):
    """By column name."""
    pairs = (
        (row[name], row[name.replace("reason", "effect")])
        for name in row.filter(like="reason_").index
    )
    return {text.removesuffix(" is missing").partition(" = ")[0]: e for text, e in pairs if text}


def margins_in(frame, actions, others):
    return np.array(
        [
            frame.loc[i, f"cost_{b}"] - frame.loc[i, f"cost_{a}"]
            for i, a, b in zip(frame.index, actions, others, strict=True)
        ]
    )


def assert_adds_up(frame, weights=1):
    margins = weights * margins_in(frame, frame["prediction"], frame["runner_up"])
    assert_allclose(frame["margin"], margins, atol=1e-4 * np.abs(margins).max())
    total = frame.filter(regex="^(effect_|other_effects|base_value)").sum(axis=1)
    assert_allclose(total, frame["margin"], atol=1e-9)


def by_definition(names, worth):
    """``worth`` takes a set of names."""
    n, effects = len(names), dict.fromkeys(names, 0.0)
    for name in names:
        for size in range(n):
            for some in combinations([other for other in names if other != name], size):
                weight = factorial(size) * factorial(n - size - 1) / factorial(n)
                effects[name] += weight * (worth(frozenset({*some, name})) - worth(frozenset(some)))
    return effects


def background_of(model):
    columns = background_columns(model.schema)
    return pd.DataFrame(
        {
            c.name: [c.levels[int(code)] for code in values] if c.levels else values
            for c, values in zip(columns, model.background.T, strict=True)
        }
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"drop": "amount"},  # it then acts only through the formula
        {"learner": "cart", "class_shares": {"bad": 0.1}},
        {"algo": "regression", "learner": "gbdt", "param": {"max_iter": 5}},
    ],
    ids=str,
)
def test_effects_equal_the_definition_computed_by_predict(options):
    model, new = fit(loans(), **options), loans(3, seed=1).drop(columns="end")
    usual, names = background_of(model), list(new)
    sets = [frozenset(some) for size in range(5) for some in combinations(names, size)]
    explained = cscbench.predict(model, new, explain=4)
    assert_adds_up(explained)
    for index, row in explained.iterrows():
        mixed = pd.concat([usual.assign(**new.loc[index, list(some)]) for some in sets])
        costs = cscbench.predict(model, mixed)
        margins = costs[f"cost_{row['runner_up']}"] - costs[f"cost_{row['prediction']}"]
        worth = dict(zip(sets, margins.to_numpy().reshape(len(sets), -1).mean(axis=1), strict=True))
        found = dict.fromkeys(names, 0) | effects_of(row)
        assert found == pytest.approx(by_definition(names, worth.get), abs=1e-9)
        assert row["base_value"] == pytest.approx(worth[frozenset()])
        assert costs_in_order(row)[:2] == [row["prediction"], row["runner_up"]]


def costs_in_order(row):
    return [name[5:] for name in row.filter(like="cost_").sort_values(kind="stable").index]


@given(st.integers(0, 10**6), st.integers(0, 8))
def test_any_few_columns_are_exact_and_more_are_for_pairwise_interactions(seed, n_columns):
    rng = np.random.default_rng(seed)
    own, *usual = rng.integers(3, size=(4, n_columns))
    usual, pairs, single = (
        np.array(usual),
        rng.normal(size=(n_columns,) * 2),
        rng.normal(size=n_columns),
    )

    def value(origins, is_own):
        mixed = np.where(is_own, own, usual[origins])
        higher = np.sin(mixed @ single) if n_columns <= shapley.MOST_EXACT else 0
        return (((mixed @ pairs) * mixed).sum(axis=1) + higher)[:, None]

    base, effects = shapley.shapley_values(value, usual != own, at_once=7)
    worth = {
        frozenset(some): value(np.arange(3), np.isin(np.arange(n_columns), some)).mean()
        for size in range(n_columns + 1)
        for some in combinations(range(n_columns), size)
    }
    assert_allclose(
        effects[:, 0], [*by_definition(range(n_columns), worth.get).values()], atol=1e-9
    )
    assert base == pytest.approx(worth[frozenset()])


@pytest.mark.parametrize("n_more", [1, 30])
def test_a_column_that_a_tree_never_asks_about_gets_nothing(n_more):
    noise = pd.DataFrame(np.random.default_rng(2).normal(size=(200, n_more))).add_prefix("noise")
    rows = noise.join(loans())
    model = fit(rows, learner="cart", param={"max_depth": 2}, drop="amount")
    explained = cscbench.predict(model, rows[:20], explain=40)
    assert_adds_up(explained)
    named = set().union(*(effects_of(row) for _, row in explained.iterrows()))
    costs = cscbench.predict(model, rows).filter(like="cost_")
    used = {
        name
        for name in rows.columns[:-1]
        if not cscbench.predict(model, rows.assign(**{name: rows[name].to_numpy()[::-1]}))[
            costs.columns
        ].equals(costs)
    }
    assert named == used
    assert 2 <= len(used) <= 4
    assert (explained["other_effects"] == 0).all()


def test_reasons_for_the_decision_come_first_and_the_rest_is_summed():
    model, new = fit(loans()), loans(30, seed=1)
    every, one = (cscbench.predict(model, new, explain=n) for n in (5, 1))
    for _, row in every.iterrows():
        effects = list(effects_of(row).values())
        assert effects == sorted(effects, key=lambda effect: (effect < 0, -abs(effect)))
    assert (every["reason_5"] == "").all()
    assert_allclose(one["other_effects"], every.filter(regex="^effect_[2-5]").sum(axis=1))


def write_messy_file():
    rows, rng = loans(), np.random.default_rng(3)
    rows["income"] = rows["income"].mask(rng.random(200) < 0.2)
    rows["debt"] = rows["debt"].map("{}%".format)
    rows["=due"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(90, size=200), "D")
    rows["note"] = [" ".join(rng.choice(["late", "paid", "gift", "soon"], 15)) for _ in range(200)]
    rows["shop"] = [f"s{k % 110}" for k in range(200)]
    rows.to_csv("rows.csv", index=False)
    rows.loc[57, "job"] = "sailor"
    rows[:60].assign(margin="mine").to_csv("new.csv", index=False)
    return rows


def test_reasons_name_the_users_columns_and_values_however_the_file_is_cut(monkeypatch):
    rows = write_messy_file()
    fit("rows.csv", target="end", text="note", accept="shop", out="m")
    text = cli("predict", "m", "new.csv", "--explain", "7").stdout
    explained = pd.read_csv(io.StringIO(text)).fillna("")
    assert_adds_up(explained)
    assert set(explained["input_margin"]) == {"mine"}
    for index, row in explained.iterrows():
        own = rows.loc[index]
        assert (
            set(row.filter(like="reason_")) - {""}
            <= {
                "income is missing" if pd.isna(own["income"]) else f"income = {own['income']:g}",
                f"job = {own['job']}",
                f"debt = {float(own['debt'][:-1]):g}%",
                f"amount = {own['amount']:g}",
                f"'=due = {own['=due']:%Y-%m-%d}",  # no spreadsheet takes it for a formula
                f"note = {own['note'][:60]}...",
                f"shop = {own['shop']}",
            }
        )
    assert "job = sailor" in text
    assert len(effects_of(explained.loc[0])) == 7

    whole = cscbench.predict("m", "new.csv", explain=7).loc[:, "runner_up":]
    alone = cscbench.predict("m", pd.read_csv("new.csv", dtype=str)[57:58], explain=7)
    pd.testing.assert_frame_equal(alone.loc[:, "runner_up":], whole[57:58], check_exact=True)
    monkeypatch.setattr(text_files, "PIECE_BYTES", 2000)
    in_pieces = cscbench.predict("m", "new.csv", explain=7).loc[:, "runner_up":]
    pd.testing.assert_frame_equal(in_pieces, whole, check_exact=True)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ({"capacity": {"lend": 0.1}}, "capacity lend=0.1"),
        ({"budget_total": 100}, "total budget 100"),
        ({"budget_total": 20, "capacity": "lend=10"}, "total budget 20"),  # the places stay unused
    ],
)
def test_a_forced_decision_names_its_limit(limit, words):
    model, new = fit(loans(), spec(uses={"lend": "amount"})), loans(40, seed=1)
    free, limited = (cscbench.predict(model, new, explain=1, **more) for more in ({}, limit))
    is_forced = free["prediction"] != limited["prediction"]
    assert is_forced.sum() > 3
    assert "forced_by" not in free
    assert limited["forced_by"].tolist() == np.where(is_forced, words, "").tolist()
    assert (limited["margin"] < 0).equals(is_forced)
    assert limited["runner_up"][is_forced].equals(free["prediction"][is_forced])
    assert_adds_up(limited)


def test_a_rows_weight_is_a_reason():
    header = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"
    lines = [f"{k % 10 + 3 * (k % 2)},{'ab'[k % 2]},{{{1 + 2 * (k % 4 > 1)}}}\n" for k in range(80)]
    Path("rows.arff").write_text(header + "".join(lines))
    explained = cscbench.predict(fit("rows.arff", "zero-one"), "rows.arff", explain=2)
    weights = np.where(np.arange(80) % 4 > 1, 1.5, 0.5)  # as multiples of the mean
    assert_adds_up(explained, weights)
    # The margin is weight * m(x), so the weight's effect is (weight - 1) * (base + m(x)) / 2.
    by_hand = (weights - 1) * (explained["base_value"] + explained["margin"] / weights) / 2
    found = [effects_of(row).get("row weight", 0) for _, row in explained.iterrows()]
    assert_allclose(found, by_hand, atol=1e-9)


def test_a_formula_that_mixed_rows_leave_undefined():
    rows = loans().assign(ceiling=lambda rows: rows["amount"] + 2)
    model = fit(rows, spec("50 * log(ceiling - amount)"), target="end")
    assert_adds_up(cscbench.predict(model, rows[:10], explain=2))


def test_new_costs_count_the_columns_that_the_model_knows(caplog):
    rows = loans().assign(income=lambda rows: rows["income"].mask(rows.index % 4 == 0))
    model, new = fit(rows, "zero-one", drop="amount"), loans(5, seed=1)
    explained = cscbench.predict(model, new, cost=spec("amount + income"), explain=4)
    assert_adds_up(explained)
    assert "no usual values of 'amount'" in caplog.text
    assert set(effects_of(explained.loc[0])) == {"income", "job", "debt"}


def test_sparse_rows_are_compared_with_rows_of_zeros():
    rng = np.random.default_rng(0)
    words = [np.sort(rng.choice(np.arange(1, 200), 9, replace=False)) for _ in range(100)]
    lines = [f"{int(own[0] < 15)} " + " ".join(f"{k}:1" for k in own) + "\n" for own in words]
    Path("rows.svm").write_text("".join(lines))
    Path("new.svm").write_text("".join(lines[:5]))
    explained = cscbench.predict(fit("rows.svm", "zero-one"), "new.svm", explain=20)
    assert_adds_up(explained)
    assert set(effects_of(explained.loc[0])) == {f"x{k}" for k in words[0]}


def test_the_background_follows_each_column_and_holds_no_row():
    rows = loans(320).assign(income=np.random.default_rng(0).lognormal(size=320))
    usual = background_of(fit(rows))
    assert usual["income"].mean() == pytest.approx(rows["income"].mean())
    assert not usual["income"].isin(rows["income"]).any()
    shares = usual["job"].value_counts() / 32 - rows["job"].value_counts() / 320
    assert shares.abs().max() <= 1 / 32
    # It does not know which values came together.
    apart = rows.apply(lambda column: column.sample(frac=1).to_numpy())
    pd.testing.assert_frame_equal(
        background_of(fit(apart))[["income", "debt"]], usual[["income", "debt"]]
    )


@pytest.mark.full
@pytest.mark.parametrize("entry", [e for e in ENTRIES if not e.unavailable], ids=name_of)
def test_each_method_with_expected_costs_is_explained_and_the_others_say_why_not(entry):
    [path] = [path for path in tagged_models() if path.stem == name_of(entry)]
    model, stored = stored_predictions(path)
    has_costs = not entry.cautious and "cost_" in stored.partition("\n")[0]
    model = replace(model, background=np.zeros((2, len(background_columns(model.schema)))))
    if has_costs:
        assert_adds_up(cscbench.predict(model, NEW_ROWS, explain=2))
    else:
        with pytest.raises(cscbench.InputError, match=r"Fit abod, auto|multilabel model"):
            cscbench.predict(model, NEW_ROWS, explain=2)


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_model_says_how_to_get_one_that_explains(version):
    path = FIXTURES / f"version-{version}" / "multiclass-abod.model"
    assert "Fit it again: cscbench fit --" in refusal("predict", path, NEW_ROWS, "--explain", "1")
