"""Row costs, limits, backtests and today's policy, through `run`, `fit` and `predict`."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.experiment.experiment import Experiment
from cscbench.experiment.plan import cells_of, plan
from cscbench.experiment.splits import inner_parts
from cscbench.experiment.training import train
from cscbench.methods.multiclass.entries import ENTRIES
from tests.support import cli, cli_csv, refusal
from tests.tutorials import DOCS, EXAMPLES, blocks, commands, misquoted, run_commands, text_of

pytestmark = pytest.mark.slow

PAGE, DATA, STORE = "decisions.md", "synthetic-payments.csv", "results/runs.sqlite"
JOB = {"data": DATA, "cost": "costs.yaml", "time": "day", "policy": "today"}
FLAGS = [part for name, value in JOB.items() for part in (f"--{name}", value)]


@pytest.fixture(autouse=True)
def payments(workdir):
    shutil.copytree(EXAMPLES / "decisions", workdir, dirs_exist_ok=True)
    return pd.read_csv(DATA)


def run(**options):
    return cscbench.run(**{**JOB, "algo": "abod", "tune": False, "jobs": 1, **options})


def fit(**options):
    return cscbench.fit(**{**JOB, "algo": "abod", "tune": False, **options})


def cells(**options):
    return cells_of(plan(Experiment.from_options({**JOB, "algo": "abod", **options})))


def report_text(*flags):
    cli("report", *flags)
    return (
        Path("report.html").read_text(encoding="utf-8").replace("&#39;", "'").replace("\xa0", " ")
    )


def test_the_walk_through_does_the_whole_job():
    assert misquoted(PAGE, run_commands(commands(PAGE))) == []
    page, report = text_of(PAGE), report_text("--volume", 50000)
    quotes = [line[2:] for line in page.splitlines() if line.startswith("> ")]
    assert quotes != []
    assert [quote for quote in quotes if quote not in report] == []
    assert blocks(PAGE, "yaml") == [Path("costs.yaml").read_text(encoding="utf-8")]
    assert Path(DATA).read_text().startswith(blocks(PAGE, "csv")[0])

    decisions = pd.read_csv("decisions.csv")
    assert (decisions["prediction"] == "check").sum() == 10
    shown = decisions.iloc[[0, 18]].to_csv(sep="|", index=False, float_format="%.2f")
    for line in shown.splitlines():
        assert f"| {line.replace('|', ' | ')} |" in page
    exec(blocks(PAGE, "python")[0], {})


def test_every_row_pays_its_own_cost_and_the_policy_is_its_column(payments):
    run(algo="abod,csovo")
    rows = cscbench.export(STORE, "predictions").join(payments, on="row")
    lost = 0.9 * rows["amount"] * (rows["outcome"] == "fraud")
    assert rows["paid"].to_numpy() == pytest.approx(lost.mask(rows["prediction"] == "check", 8))
    today = rows[rows["algo"] == "policy"]
    assert today["prediction"].tolist() == today["today"].tolist() != []
    assert set(cscbench.compare(STORE).query("algo != 'policy'")["baseline"]) == {"policy"}
    assert not {"day", "today"} & {
        column.name for column in cells()[0].trial.problem.dataset.columns
    }


def test_every_method_trains_on_row_costs(payments):
    payments.tail(300).to_csv(DATA, index=False)
    names = [entry.name for entry in ENTRIES if entry.name != "reject"]
    few = {"n_models": 2, "n_samples": 2}
    done = run(algo=names, repeats=1, param=few)
    assert done.loc[done["status"] != "ok", "message"].tolist() == []
    assert set(cscbench.export(STORE, "predictions")["prediction"]) == {"pass", "check"}


def test_all_but_the_policy_keep_the_capacity_and_others_are_skipped():
    done = run(algo="abod,regression,csovo", capacity="check=0.02", repeats=2)
    assert "needs expected costs" in done.query("algo == 'csovo'")["message"].iloc[0]
    rows = cscbench.export(STORE, "predictions")
    shares = (rows["prediction"] == "check").groupby([rows["algo"], rows["split"]]).mean()
    assert shares.drop("policy").max() <= 0.02 < shares["policy"].min()
    assert shares["abod"].min() > 0.018


def test_tuning_obeys_the_capacity():
    def losses(**limits):
        [cell] = [c for c in cells(repeats=1, **limits) if c.contender.entry.name == "abod"]
        return {round(point["loss"], 9) for point in train(cell.trial, cell.contender).curve}

    assert len(losses(capacity="check=0")) == 1 < len(losses())


@pytest.mark.parametrize("shuffled", [False, True])
def test_backtests_and_their_tuning_look_only_back(payments, shuffled):
    payments = payments.sample(frac=1, random_state=0) if shuffled else payments
    payments.to_csv(DATA, index=False)
    days = payments["day"].to_numpy()
    trials = {cell.trial.split.index: cell.trial for cell in cells()}.values()
    tested = np.concatenate([trial.split.test for trial in trials])
    assert len(trials) == 5
    assert len(set(tested)) == len(tested) == pytest.approx(len(days) * 5 / 6, abs=15)
    for trial in trials:
        past = days[trial.split.train]
        assert len(past) == (days < days[trial.split.test].min()).sum()
        assert past.max() < days[trial.split.test].min()
        for earlier, later in inner_parts(trial.problem.dataset, trial.split, trial.protocol):
            assert past[earlier].max() < past[later].min()


@pytest.mark.parametrize(
    "options",
    [
        {"capacity": "check=0.05"},
        {"capacity": "check=0.05", "algo": "regression", "tune": False},
        {"max_miss": "fraud=0.3"},
        {"class_shares": "estimate"},
        {"algo": "metacost", "param": {"n_models": 2}, "tune": False},
    ],
    ids=str,
)
def test_no_later_row_changes_a_model_a_price_or_a_threshold(payments, options):
    def trained():
        found = cells(repeats=2, **options)
        name = options.get("algo", "abod")
        cell = next(c for c in found if c.contender.entry.name == name and c.trial.split.index == 0)
        return cell.trial.split, train(cell.trial, cell.contender, with_prices=True)

    split, clean = trained()
    is_later = payments.index >= split.test.min()
    payments.loc[is_later, "amount"] *= 1000
    payments.loc[is_later, "outcome"] = np.where(payments["abroad"] == "no", "fraud", "fine")[
        is_later
    ]
    payments.to_csv(DATA, index=False)
    _, tampered = trained()
    assert (clean.step, clean.curve) == (tampered.step, tampered.curve)
    assert pickle.dumps(clean.model) == pickle.dumps(tampered.model)
    assert pickle.dumps(clean.encoder) == pickle.dumps(tampered.encoder)
    assert bool(clean.step.prices) == ("capacity" in options)
    assert bool(clean.step.threshold) == ("max_miss" in options)


def test_a_file_in_time_order_that_is_split_at_random_is_stopped():
    quick = ["run", "--algo", "constant", "--data", DATA, "--cost", "costs.yaml", "--repeats", 1]
    assert "--time" in refusal(*quick, "--jobs", 1)
    assert "--time" not in cli(*quick, "--jobs", 1, "--time", "day").stderr


def test_the_cap_on_misses_lowers_them_or_says_how_many_rows_it_takes():
    run(max_miss="fraud=0.2", repeats=1, test_size=0.3, baselines=False)
    run(repeats=1, test_size=0.3, baselines=False, store="free.sqlite")
    capped, free = (
        cscbench.export(store, "predictions").query("algo == 'abod' and truth == 'fraud'")
        for store in (STORE, "free.sqlite")
    )
    assert (capped["prediction"] == "pass").mean() < 0.2 < (free["prediction"] == "pass").mean()
    skipped = run(max_miss="fraud=0.01", repeats=1).query("algo == 'abod'")
    assert "needs 299 held-out rows of 'fraud', so about 897" in skipped["message"].iloc[-1]


def test_down_sampled_training_gets_a_warning_and_shares_repair_it(payments):
    past, later = payments[:1400], payments[1400:]
    past.groupby("outcome").head((past["outcome"] == "fraud").sum()).to_csv("even.csv", index=False)
    later.to_csv("later.csv", index=False)
    flags = ["run", "--algo", "abod", "--data", "even.csv", "--test-data", "later.csv"]
    flags += ["--cost", "costs.yaml", "--drop", "day,today", "--no-tune", "--jobs", 1]
    assert "--class-shares" in cli(*flags).stderr
    assert "--class-shares" not in cli(*flags, "--class-shares", "fraud=0.05").stderr
    costs = cscbench.export(STORE).query("algo == 'abod'").set_index("protocol")["test_cost"]
    is_corrected = costs.index.str.contains("class shares")
    assert costs[is_corrected].item() < costs[~is_corrected].item()


def test_predict_decides_from_each_new_rows_own_matrix():
    model, new = fit(drop="amount"), pd.read_csv("next-month.csv")
    decided = cscbench.predict(model, new, probabilities=True)
    assert decided["cost_pass"].to_numpy() == pytest.approx(
        0.9 * new["amount"] * decided["p_fraud"]
    )
    assert (decided["prediction"] == "check").equals(decided["cost_pass"] > 8)
    larger = cscbench.predict(model, new.assign(amount=100 * new["amount"]))
    assert (
        (larger["prediction"] == "check").sum() > 3 * (decided["prediction"] == "check").sum() > 0
    )
    with pytest.raises(cscbench.InputError, match="amount"):
        cscbench.predict(model, new.drop(columns="amount"))


@pytest.mark.parametrize(
    "limits",
    [[], ["--capacity", "check=0.03"], ["--max-miss", "fraud=0.2"], ["--class-shares", "fine=0.9"]],
    ids=str,
)
def test_a_saved_model_decides_as_a_run_does(payments, limits):
    payments[:2000].to_csv(DATA, index=False)
    payments[2000:].to_csv("later.csv", index=False)
    options = ["--algo", "abod", *FLAGS, *limits]
    cli("run", *options, "--test-data", "later.csv", "--jobs", 1)
    cli("fit", *options, "--out", "m.model")
    ran = cscbench.export(STORE, "predictions").query("algo == 'abod'")["prediction"]
    assert cli_csv("predict", "m.model", "later.csv")["prediction"].tolist() == ran.tolist()


def test_single_rows_keep_the_capacity_by_its_price(payments):
    model = fit(capacity="check=0.05")
    alone = cscbench.predict(model, payments, one_at_a_time=True)["prediction"]
    assert (alone == "check").mean() == pytest.approx(0.05, abs=0.015)
    row = payments[alone == "check"].head(1)
    assert cscbench.predict(model, row, one_at_a_time=True)["prediction"].item() == "check"
    assert cscbench.predict(model, row)["prediction"].item() == "pass"
    with pytest.raises(cscbench.InputError, match="fit --capacity"):
        cscbench.predict(fit(), row, one_at_a_time=True)


def test_predict_takes_new_limits_and_new_formulas():
    model, new = fit(), pd.read_csv("next-month.csv")
    free = cscbench.predict(model, new, probabilities=True)
    capped = cscbench.predict(model, new, capacity="check=0.02")
    assert set(capped.index[capped["prediction"] == "check"]) == set(
        free["cost_pass"].nlargest(4).index
    )
    rarer = cscbench.predict(model, new, class_shares="fraud=0.001", probabilities=True)
    assert (rarer["p_fraud"] < free["p_fraud"]).all()
    Path("half.yaml").write_text(Path("costs.yaml").read_text().replace("0.9", "0.45"))
    half = cscbench.predict(model, new, cost="half.yaml")
    assert half["cost_pass"].to_numpy() == pytest.approx(free["cost_pass"] / 2)


def test_a_released_model_takes_a_capacity():
    folder = DOCS.parent / "tests/fixtures/models/version-1"
    rows = pd.read_csv(folder / "multiclass-abod.csv")
    usual = rows["prediction"].mode()[0]
    model = cscbench.load_model(folder / "multiclass-abod.model")
    decided = cscbench.predict(model, folder / "synthetic-new.csv", capacity={usual: 0})
    assert usual not in set(decided["prediction"])


def test_sensitivity_prices_the_decisions_again_for_other_constants(payments):
    run()
    rows = cscbench.export(STORE, "predictions").query("algo == 'abod'")
    doubled = rows["paid"].mask(rows["prediction"] == "check", 16).groupby(rows["split"]).mean()
    table = cscbench.sensitivity(STORE, factor=[2]).constants
    found = table.query("method == 'abod' and constant == 'fee' and value == 16")
    assert found["mean"].item() == pytest.approx(doubled.mean())


def test_the_report_opens_with_what_the_policy_saves():
    done = run().pivot(index="split", columns="algo", values="test_cost")
    opening = report_text("--volume", 1000).partition("<body")[2].partition("The evidence")[0]
    saving = (done["policy"] - done["abod"]).mean()
    size = f"{float(f'{1000 * saving:.3g}'):,.0f} EUR on 1,000 cases"
    assert f"abod saves {size} over today's policy" in opening
    assert "“pass” for everyone" in opening or "the best constant guess" in opening
    assert "95% interval" in opening


def test_the_report_calls_gains_gains_and_gives_the_share_of_each_action():
    Path("costs.yaml").write_text(
        "{kind: matrix, rows: truth, classes: [fine, fraud], actions: [pass, block, ask],"
        " unit: EUR, matrix: [[-10, 0, -8], [100, 0, 2]]}"
    )
    run(policy=None, drop="today")
    rows = cscbench.export(STORE, "predictions").query("algo == 'abod'")
    text = report_text()
    gain = float(text.partition("abod gains ")[2].split()[0])
    assert gain == pytest.approx(-rows.groupby("split")["paid"].mean().mean(), abs=1e-3)
    assert f"“ask” for {(rows['prediction'] == 'ask').mean():.0%}" in text


def test_importance_finds_the_feature_that_matters(payments):
    noise = np.random.default_rng(0).random(len(payments))
    payments.insert(1, "noise", noise)
    payments.insert(1, "signal", (payments["outcome"] == "fraud") + noise[::-1] / 2)
    payments.to_csv(DATA, index=False)
    run(importance=True, repeats=2, accept="signal")
    [axes] = cscbench.plot("importance").axes
    bars = dict(zip((t.get_text() for t in axes.get_yticklabels()), axes.patches, strict=True))
    assert bars["signal"].get_width() > 10 * abs(bars["noise"].get_width())


def test_a_formula_outdates_no_other_cost_but_an_edit_of_its_column_does(payments):
    Path("fixed.yaml").write_text(Path("costs.yaml").read_text().replace("* amount", "* 99"))
    run(cost="fixed.yaml,costs.yaml", drop="amount", repeats=1)
    assert set(cscbench.export(STORE)["data_tag"]) == {""}
    payments.assign(amount=2 * payments["amount"]).to_csv(DATA, index=False)
    run(drop="amount", repeats=1)
    table = cscbench.compare(STORE).query("cost == 'costs' and algo == 'policy'")
    assert (table["data_tag"] == "").tolist().count(True) == 1 == len(table) - 1


def test_merging_and_forgetting_keep_what_the_report_needs():
    run(store="a.sqlite", repeats=2)
    run(store="b.sqlite", repeats=2, algo="regression")
    cli("merge", "a.sqlite", "b.sqlite", "--store", STORE)
    cli("forget", "--algo", "regression", "--yes")
    assert "Brier" in report_text()
    assert not cscbench.sensitivity(STORE).constants.empty


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--folds", 3], "different protocols"),
        (["--policy", "channel"], "line 2: --policy needs one of the cost's actions"),
        (["--time", "channel"], "channel"),
        (["--capacity", "fraud=0.1"], "action"),
        (["--repeats", 400], "different times"),
    ],
)
def test_refusals(flags, message):
    assert message in refusal("run", "--algo", "abod", *FLAGS, *flags)


@pytest.mark.parametrize(
    ("name", "target", "matrix", "drop"),
    [
        (
            "churn_tv_subscriptions",
            "target",
            "[[C_TN, C_FP], [C_FN, C_TP]]",
            "id,C_TN,C_FP,C_FN,C_TP",
        ),
        ("bankmarketing", "y", "[[0, 1], [max(balance * 0.25 * 0.02463333, 1), 1]]", "duration"),
    ],
)
def test_abod_is_a_threshold_for_each_row_on_real_costs(shared, name, target, matrix, drop):
    path, is_bank = shared / f"datasets/real-costs/money/{name}.csv.gz", target == "y"
    frame = pd.read_csv(path, sep=";" if is_bank else ",")
    frame[target] = (frame[target] == ("yes" if is_bank else 1)).astype(int)
    past, later = frame[::3], frame[1::3]
    Path("c.yaml").write_text(f"{{kind: matrix, rows: truth, classes: [0, 1], matrix: {matrix}}}")
    options = {"algo": "abod", "data": past, "target": target, "cost": "c.yaml", "drop": drop}
    p = cscbench.predict(cscbench.fit(**options), later, probabilities=True)["p_1"]
    done = cscbench.run(**options, test_data=later, baselines=False, jobs=1)

    if is_bank:
        tn, fp, fn, tp = 0, 1, np.maximum(later["balance"] * 0.25 * 0.02463333, 1), 1
    else:
        tn, fp, fn, tp = (later[column] for column in ("C_TN", "C_FP", "C_FN", "C_TP"))
    acts = p * tp + (1 - p) * fp < p * fn + (1 - p) * tn
    paid = np.where(later[target] == 1, np.where(acts, tp, fn), np.where(acts, fp, tn))
    assert 0.01 < acts.mean() < 0.99
    assert (cscbench.export(STORE, "predictions")["prediction"] == "1").tolist() == acts.tolist()
    assert done["test_cost"].item() == pytest.approx(paid.mean())
