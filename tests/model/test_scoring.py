"""`score`: what saved models and real decisions cost on later rows. All data here is synthetic."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from tests.support import cli, cli_json, refusal

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]
COSTS = """kind: matrix
rows: truth
classes: [good, bad]
actions: [approve, decline]
matrix: [[0, 0.1 * amount], [0.6 * amount, 0]]
uses: {approve: amount}
"""
JOINED = {"data": "march.csv", "outcomes": "later.csv", "key": "loan"}
FLAGS = [word for name, value in JOINED.items() for word in (f"--{name}", value)]


def loans(n, seed, share=0.2):
    rng = np.random.default_rng(seed)
    is_bad = rng.random(n) < share
    return pd.DataFrame(
        {
            "loan": [f"L{seed}-{k}" for k in range(n)],
            "amount": rng.integers(1000, 9000, n),
            "x": rng.normal(1.5 * is_bad).round(4),
            "shop": rng.choice(["web", "branch"], n),
            "y": np.where(is_bad, "bad", "good"),
        }
    )


def fit(rows, out=None, **options):
    options = {"algo": "abod", "cost": "costs.yaml", "tune": False, "target": "y"} | options
    return cscbench.fit(data=rows, out=out, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    (folder / "costs.yaml").write_text(COSTS)
    fit(loans(400, 0), folder / "credit.model", cost=folder / "costs.yaml")
    fit(loans(100, 1), folder / "small.model", cost=folder / "costs.yaml")
    return folder


@pytest.fixture
def march(workdir, folder):
    shutil.copytree(folder, workdir, dirs_exist_ok=True)
    rows = loans(300, 2).assign(today=lambda own: np.where(own["x"] > 0, "decline", "approve"))
    rows.drop(columns="y").to_csv("march.csv", index=False)
    rows[["y", "loan"]][:9:-1].to_csv("later.csv", index=False)
    return rows


def by_algo(cells, column="test_cost"):
    return dict(zip(cells["algo"], cells[column], strict=True))


def mean_cost(rows, decisions):
    is_bad, is_approved = rows["y"].to_numpy() == "bad", np.asarray(decisions) == "approve"
    shares = 0.6 * (is_bad & is_approved) + 0.1 * (~is_bad & ~is_approved)
    return np.mean(shares * rows["amount"].to_numpy())


@pytest.mark.parametrize(
    "options",
    [{}, {"budget_total": 500_000}, {"capacity": "decline=20"}, {"class_shares": "bad=0.05"}],
)
def test_the_score_is_what_predicts_decisions_cost(march, options):
    decided = cscbench.predict("credit.model", "march.csv", **options)
    cells = cscbench.score(["credit.model", decided], **JOINED, policy="today", **options)
    costs, known = by_algo(cells), march[10:]
    assert costs["credit"] == costs["decisions"]
    assert costs["credit"] == pytest.approx(mean_cost(known, decided["prediction"][10:]))
    assert costs["policy"] == pytest.approx(mean_cost(known, known["today"]))
    exported = cscbench.export(what="predictions").query("algo == 'credit'")
    assert exported["prediction"].tolist() == decided["prediction"][exported["row"]].tolist()
    [cost] = cscbench.checks(cells).query("check == 'cost'").itertuples()
    expected = [getattr(row, f"cost_{row.prediction}") for row in decided[10:].itertuples()]
    assert [cost.expected, cost.found] == pytest.approx([np.mean(expected), costs["credit"]])
    if not options:
        fixed = [mean_cost(known, [action] * len(known)) for action in ("approve", "decline")]
        assert costs["constant"] == pytest.approx(min(fixed))


def test_it_prints_compares_table_and_ends_with_what_to_do(march):
    result = cli("score", "credit.model", "small.model", *FLAGS, "--policy", "today")
    assert "10 rows with no outcome yet" in result.stderr
    assert "290 of 300 rows" in result.stdout
    assert result.stdout.split("What to do: ")[-1].startswith("keep it")
    scored, stored = (
        cli_json("score", "credit.model", "small.model", *FLAGS, "--policy", "today"),
        cli_json("compare", "--last"),
    )
    assert scored["comparisons"] == stored["comparisons"]
    assert {row["algo"]: row["paired_over"] for row in stored["comparisons"]}["small"] == "rows"
    assert [row["model"] for row in scored["checks"] if row["check"] == "advice"] == [
        "credit",
        "small",
    ]
    cli("report", "--out", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "cscbench score credit.model small.model" in page
    assert "keep it" in page


def test_predicts_file_is_matched_by_key_or_else_must_be_in_order(march):
    cli("predict", "credit.model", "march.csv", "--out", "made.csv")
    made = pd.read_csv("made.csv")
    expected = mean_cost(march[10:], made["prediction"][10:])
    made[::-1].to_csv("made.csv", index=False)
    assert by_algo(cscbench.score("made.csv", **JOINED, cost="costs.yaml"))[
        "made"
    ] == pytest.approx(expected)
    march.to_csv("whole.csv", index=False)
    assert "another order" in refusal("score", "credit.model", "made.csv", "--data", "whole.csv")
    assert "--cost" in refusal("score", "made.csv", *FLAGS)
    made[1:].to_csv("made.csv", index=False)
    assert "no decision for 1 row" in refusal("score", "credit.model", "made.csv", *FLAGS)

    cli("predict", "credit.model", "march.csv", "--keep", "loan,amount", "--out", "alone.csv")
    alone = cscbench.score("alone.csv", outcomes="later.csv", key="loan", cost="costs.yaml")
    assert by_algo(alone)["alone"] == pytest.approx(expected)


def test_a_policy_that_decides_withheld_rows_otherwise_has_no_saving(march):
    march.loc[march["today"] == "approve", ["loan", "y"]][5:].to_csv("later.csv", index=False)
    strict = pd.DataFrame({"prediction": np.where(march["x"] > -0.5, "decline", "approve")})
    models = {"credit": "credit.model", "strict": strict}
    cells = cscbench.score(models, **JOINED, policy="today", incumbent="x")
    assert {algo for algo, status in by_algo(cells, "status").items() if status == "ok"} == {
        "policy",
        "strict",
    }
    assert "where 'decline' left no outcome" in by_algo(cells, "message")["credit"]
    assert "savings" not in cells
    assert cscbench.compare(cells).set_index("algo")["diff"].dropna().index.tolist() == ["strict"]
    assert "cost" not in set(cscbench.checks(cells)["check"])
    page = cscbench.report_page()
    assert "has no saving" in page
    assert "credit saves" not in page
    opening = page.partition("<nav")[0]
    assert "There is no cost for credit" in opening
    assert "for everyone" not in opening
    assert "--policy" in refusal("score", "credit.model", *FLAGS)


def test_withheld_rows_count_in_the_shares_of_the_actions(march):
    march.loc[march["today"] == "approve", ["loan", "y"]].to_csv("later.csv", index=False)
    made = march[["today"]].rename(columns={"today": "prediction"})
    cells = cscbench.score(made, **JOINED, target="y", cost="costs.yaml", by="shop")
    declined = by_algo(cells, "share_decline")["decisions"]
    assert declined == pytest.approx((march["today"] == "decline").mean())
    assert set(cscbench.segments(cells)["measure"]) == {"class", "cost"}


def test_limits_hold_for_the_baselines_of_decisions_alone_and_a_breach_is_said(march):
    made = pd.DataFrame({"prediction": ["approve"] * len(march)})
    options = {"data": march, "target": "y", "cost": "costs.yaml", "incumbent": "x"}
    cells = cscbench.score(made, **options, budget_total=0)
    declining = mean_cost(march, ["decline"] * len(march))
    assert by_algo(cells)["incumbent"] == pytest.approx(declining)
    assert f"they use {march['amount'].sum()} on 300 rows" in by_algo(cells, "message")["decisions"]
    with pytest.raises(cscbench.InputError, match="unknown action 'check'"):
        cscbench.score(made, **options, capacity="check=0.1")


def test_a_model_of_cost_columns_is_not_scored_under_other_uses():
    rows, later = (
        one.assign(a=5.0 * (one["y"] == "bad"), b=1.0 * (one["y"] == "good")).drop(columns="y")
        for one in (loans(100, 0), loans(100, 1))
    )
    for use in (1, 10):
        Path(f"{use}.yaml").write_text(f"kind: columns\ncolumns: [a, b]\nuses: {{a: {use}}}\n")
    model = fit(rows, algo="regression", cost="1.yaml", target=None, test_size=0)
    cscbench.score(model, data=later, cost="1.yaml", budget=1)
    with pytest.raises(cscbench.InputError, match="Fit it again with that cost"):
        cscbench.score(model, data=later, cost="10.yaml", budget=1)


def test_a_model_that_made_the_decisions_is_scored_and_its_rival_is_not(march):
    is_approved = cscbench.predict("credit.model", "march.csv")["prediction"] == "approve"
    march.loc[is_approved, ["loan", "y"]].to_csv("later.csv", index=False)
    cells = cscbench.score(["credit.model"], **JOINED)
    assert by_algo(cells, "status") == {"constant": "skipped", "credit": "ok"}


def test_run_refuses_a_saving_over_a_policy_that_withheld_outcomes(march):
    march.assign(y=march["y"].mask(march["today"] == "decline")).to_csv("past.csv", index=False)
    options = ["--cost", "costs.yaml", "--target", "y", "--policy", "today", "--algo", "abod"]
    assert "0% of the rows that got 'decline'" in refusal("run", "--data", "past.csv", *options)
    assert (
        "0% of the rows that got 'decline'"
        in cli("fit", "--data", "past.csv", *options, "--no-tune", "--out", "m").stderr
    )


@pytest.mark.full
def test_months_add_up_and_a_changed_model_is_a_new_version(march):
    march.to_csv("whole.csv", index=False)
    run = {"algo": "abod", "cost": "costs.yaml", "target": "y", "drop": "today", "tune": False}
    cscbench.run(data="whole.csv", **run, repeats=1, jobs=1, baselines=False)
    loans(200, 3).to_csv("april.csv", index=False)
    for month in ("whole.csv", "april.csv", "april.csv"):
        cscbench.predict("credit.model", month).to_csv("made.csv", index=False)
        cscbench.score(["credit.model", "made.csv"], data=month)
    cscbench.score("small.model", data="april.csv")
    table = cscbench.compare()
    assert "#" not in table[["dataset", "cost", "variant"]].to_csv()
    assert table.groupby("algo").size().to_dict() == {
        "abod": 1,
        "constant": 2,
        "credit": 2,
        "made": 2,
        "small": 1,
    }

    shutil.copy("small.model", "credit.model")
    cscbench.score("credit.model", data="april.csv")
    april = cscbench.compare(data="april").set_index(["algo", "method_tag"])["mean"]
    assert april["credit", ""] == april["small", ""]
    assert april["credit"].nunique() == 2
    march[:200].to_csv("april.csv", index=False)
    cscbench.score("credit.model", data="april.csv")
    assert cscbench.compare()["dataset"].str.startswith("april#").any()


def test_a_model_that_costs_more_than_today_is_not_kept(march):
    march["today"] = np.where(march["y"] == "bad", "decline", "approve")
    found = cscbench.checks(cscbench.score("credit.model", data=march, policy="today"))
    assert not found["alarm"].any()
    assert found["name"].iloc[-1] == "fit again"
    assert "more than policy" in found["text"].iloc[-1]


def test_decisions_alone_take_the_order_of_the_classes(march):
    made = pd.DataFrame({"prediction": ["low", "top", "mid"], "grade": ["top", "top", "low"]})
    cells = cscbench.score(made, cost="absolute", target="grade", classes="low,mid,top")
    assert by_algo(cells)["decisions"] == pytest.approx((2 + 0 + 1) / 3)


def test_decisions_that_lack_the_costs_columns_ask_for_the_data(march):
    march[["loan", "y"]].assign(prediction="approve").to_csv("made.csv", index=False)
    assert "with --data" in refusal("score", "made.csv", "--target", "y", "--cost", "costs.yaml")


def test_names_never_clash(march):
    Path("old").mkdir()
    for name in ("abod.model", "old/credit.model"):
        shutil.copy("small.model", name)
    cells = cscbench.score(["abod.model", "credit.model", "old/credit.model"], **JOINED)
    assert cells["algo"].tolist() == [
        "constant",
        "abod.model",
        "./credit.model",
        "old/credit.model",
    ]
    assert "given twice" in refusal("score", "credit.model", "credit.model", *FLAGS)


def test_models_under_other_costs_get_other_tables_unless_one_cost_is_given(march):
    fit(loans(400, 0), "plain.model", cost="zero-one", classes="good,bad")
    apart = cscbench.score(["credit.model", "plain.model"], **JOINED)
    assert apart.groupby("cost")["algo"].last().to_dict() == {
        "costs": "credit",
        "zero-one": "plain.model",
    }
    together = cscbench.score(["credit.model", "plain.model"], **JOINED, cost="costs.yaml")
    costs = by_algo(together)
    assert together["cost"].nunique() == 1
    assert costs["plain.model"] == pytest.approx(costs["credit"], rel=0.02)


def test_a_new_class_needs_a_cost_and_one_class_is_enough(march):
    odd = march.assign(y=march["y"].mask(march.index < 3, "pending"))
    with pytest.raises(cscbench.InputError, match=r"'pending'.*--missing"):
        cscbench.score("credit.model", data=odd)
    assert set(cscbench.score("credit.model", data=odd, missing="pending")["n_test"]) == {297}
    decided = cscbench.predict("credit.model", odd, cost="zero-one")["prediction"]
    cells = cscbench.score("credit.model", data=odd, cost="zero-one")
    assert by_algo(cells)["credit"] == pytest.approx((decided != odd["y"]).mean())
    for rows in (march[march["y"] == "good"], march[:1]):
        assert set(cscbench.score("credit.model", data=rows)["status"]) == {"ok"}


def test_rows_that_a_model_was_trained_on_are_not_scored(march):
    later = loans(1500, 5)
    models = {"same": fit(later[::-1]), "some": fit(pd.concat([loans(900, 6), later[:1000]]))}
    cells = cscbench.score(models | {"none": "credit.model"}, data=later)
    assert by_algo(cells, "status") == {
        "constant": "ok",
        "same": "skipped",
        "some": "skipped",
        "none": "ok",
    }
    assert "trained on all or most of these rows" in by_algo(cells, "message")["same"]
    with pytest.raises(cscbench.InputError, match="trained on all"):
        cscbench.score("small.model", data=loans(100, 1))


def test_a_numeric_target_is_cut_as_in_training(march):
    past, later = (
        loans(200, seed).drop(columns="y").eval("y = x * 10 + amount / 1000") for seed in (0, 1)
    )
    model, later = fit(past.drop(columns="x"), bins=2, cost="absolute"), later[later["y"] > 0]
    truth = 1 + (later["y"] > np.sort(past["y"])[99])
    decided = cscbench.predict(model, later)["prediction"].astype(int)
    assert by_algo(cscbench.score(model, data=later))["model"] == pytest.approx(
        np.abs(decided - truth).mean()
    )


@pytest.mark.full
def test_columns_of_gains_keep_their_sign(march):
    Path("gains.yaml").write_text("kind: columns\nentries: gains\ncolumns: [a, b]\n")
    past, later = (
        loans(100, seed).drop(columns="y").eval("a = x + 3\nb = 4 - x") for seed in (0, 1)
    )
    model = fit(past, algo="regression", cost="gains.yaml", target=None, accept="x")
    decided = cscbench.predict(model, later)["prediction"]
    gained = np.where(decided == "a", later["a"], later["b"])[5:]
    cells = cscbench.score(
        model, data=later.drop(columns=["a", "b"]), outcomes=later[5:], key="loan"
    )
    assert by_algo(cells)["model"] == pytest.approx(-gained.mean())


@pytest.mark.parametrize("labels", ["u,v", "tags"])
def test_a_multilabel_model(march, labels):
    def tagged(seed):
        rows = loans(150, seed).eval("u = 1 * (x > 0.5)\nv = 1 * (amount > 4000)").drop(columns="y")
        if labels == "u,v":
            return rows, rows[["u", "v"]]
        tags = [";".join(n for n in "uv" if row[n]) for _, row in rows.iterrows()]
        return rows.drop(columns=["u", "v"]).assign(tags=tags), rows[["u", "v"]]

    options = {"algo": "br", "cost": "hamming", "target": None, "accept": "x,amount"}
    model, (later, truth) = fit(tagged(0)[0], labels=labels, **options), tagged(1)
    decided = cscbench.predict(model, later)
    cells = cscbench.score([model, decided], data=later)
    expected = (decided[["u", "v"]] != truth).to_numpy().mean()
    assert [by_algo(cells)[name] for name in ("model", "decisions")] == pytest.approx(
        [expected] * 2
    )
    shares = cscbench.checks(cells).query("check == 'share'")
    assert shares["found"].tolist() == pytest.approx(truth.mean().tolist())
