"""Segments and periods, through `run`, `compare` and the report. All data here is synthetic."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cscbench
from cscbench.analysis.segmenting import segments_of
from cscbench.data.table import Column
from tests.support import cli, cli_csv, cli_json, refusal

pytestmark = pytest.mark.usefixtures("workdir")

AWKWARD = "=<b>&_%"
QUICK = {"algo": "abod", "learner": "logistic", "tune": False, "jobs": 1, "target": "outcome"}
QUICK["cost"] = pd.DataFrame([[0, 1], [5, 0]], ["good", "bad"], ["good", "bad"])


def loans(n=600, rates=(0.2,) * 6):
    random = np.random.default_rng(0)
    month = np.arange(n) * len(rates) // n
    is_bad = np.arange(n) % 100 < 100 * np.array(rates)[month]
    return pd.DataFrame(
        {
            "x": (is_bad + random.normal(size=n)).round(4),
            "channel": random.choice(["web", AWKWARD, "rare", None], n, p=[0.5, 0.39, 0.01, 0.1]),
            "month": [f"2024-0{m + 1}" for m in month],
            "outcome": np.where(is_bad, "bad", "good"),
        }
    )


def run(rows, **options):
    rows.to_csv("loans.csv", index=False)
    return cscbench.run(data="loans.csv", **QUICK | options)


def test_segments_are_the_means_of_the_exported_predictions_and_train_nothing():
    rows = loans()
    options = {"drop": "month,channel", "repeats": 6}
    before = run(rows, **options)
    assert "Repeat the run with --by channel" in refusal("compare", "--by", "channel")
    after = run(rows, **options, by="channel")
    pd.testing.assert_frame_equal(after, before)  # with the same times of training

    tested = cscbench.export(what="predictions")
    tested["segment"] = rows["channel"].fillna("(missing)")[tested["row"]].to_numpy()
    own, twin = (tested[tested["algo"] == algo].groupby("segment") for algo in ("abod", "plain"))
    found = cscbench.segments(after).fillna({"method": ""}).set_index("segment")
    found = found.groupby(["method", "measure", "name"])
    expected = {
        ("abod", "cost", ""): own["paid"].mean(),
        ("abod", "difference", "plain"): own["paid"].mean() - twin["paid"].mean(),
        ("abod", "action", "bad"): own["prediction"].agg(lambda p: (p == "bad").mean()),
        ("", "class", "bad"): own["truth"].agg(lambda truth: (truth == "bad").mean()),
    }
    for key, values in expected.items():
        lines = found.get_group(key)
        assert lines["value"].to_dict() == pytest.approx(values.to_dict())
        assert lines["rows"].to_dict() == own["row"].nunique().to_dict()
        assert lines["low"].isna().tolist() == (lines.index == "rare").tolist()
    assert "They have 'channel'" in refusal("compare", "--by", "chanel")


@pytest.mark.slow
def test_users_text_stays_text_in_every_format():
    run(loans().rename(columns={"channel": "<i>"}), drop="month", repeats=1, by="<i>")
    assert AWKWARD in cli("compare").stdout
    assert r"=&lt;b&gt;&amp;\_%" in cli("compare", "--format", "markdown").stdout
    assert r"=\textless{}b\textgreater{}\&\_\%" in cli("compare", "--format", "latex").stdout
    assert AWKWARD in {row["segment"] for row in cli_json("compare")["segments"]}
    assert f"'{AWKWARD}" in set(cli_csv("compare", "--by", "<i>", "--format", "csv")["segment"])
    assert cli("plot", "segments", "--by", "<i>", "--out", "segments.svg").stdout == ""
    assert "=&lt;b&gt;&amp;_%" in Path("segments.svg").read_text(encoding="utf-8")
    assert "mean" in cli_csv("compare", "--format", "csv")


@pytest.mark.slow
def test_a_backtest_shows_a_falling_rate_unasked():
    run(loans(rates=(0.26, 0.22, 0.18, 0.12, 0.08, 0.04)), time="month", by="channel")
    sentence = "The share of “bad” fell from 26% (before 2024-02) to 4.0% (2024-06)."
    assert sentence in cli("compare").stdout
    opening, _, evidence = cscbench.report_page().partition("<nav")
    assert sentence in opening
    assert all(f'id="{part}-1"' in evidence for part in ("periods", "segments"))
    assert AWKWARD not in evidence
    periods = cscbench.segments(by="period").query("measure == 'cost' and method == 'abod'")
    costs = cscbench.export().query("algo == 'abod'")["test_cost"]
    assert periods["value"].tolist() == pytest.approx(costs.tolist())


@pytest.mark.full
def test_a_steady_rate_is_not_said_to_move():
    run(loans(), time="month")
    assert "by period" in (table := cli("compare").stdout)
    assert "The share of" not in table


@pytest.mark.full
@pytest.mark.parametrize(
    "options", [{"repeats": 2}, {"test_data": "later.csv"}, {"time": "month", "repeats": 3}]
)
def test_a_segment_of_all_rows_has_the_tables_verdict_and_a_part_claims_no_more(options):
    rows = loans().assign(everyone="all", most=lambda own: own.index % 50 > 0)
    rows[500:].to_csv("later.csv", index=False)
    unused = "everyone,most,channel" if "time" in options else "everyone,most,channel,month"
    cells = run(rows[:500], by="everyone,most", drop=unused, **options)
    whole = cscbench.compare(cells, baseline="constant").set_index("algo").loc["abod"]
    parts = cscbench.segments(cells, baseline="constant")
    parts = parts.query("measure == 'difference' and algo == 'abod'")
    [part] = parts.query("by == 'everyone'").itertuples()
    expected = whole[["diff", "low", "high"]].tolist()
    assert [part.value, part.low, part.high] == pytest.approx(expected, nan_ok=True)
    most = parts.query("by == 'most'").nlargest(1, "rows")["marker"]
    markers = pd.Series([whole["marker"], part.marker, *most], dtype=object).fillna("")
    assert markers.tolist() == [markers[0]] * 3


@pytest.mark.full
def test_a_multilabel_score_is_named_and_a_pooled_one_has_no_segments():
    rows = loans().drop(columns="month")
    rows = rows.assign(outcome=1 * (rows["outcome"] == "bad"), late=np.arange(600) % 2)
    options = {"algo": "br", "target": None, "labels": "outcome,late", "by": "channel"}
    for cost, units in (("f1", {"1 - f1"}), ("macro-f1", set())):
        found = cscbench.segments(run(rows, **options, cost=cost, repeats=1))
        assert set(found.query("measure == 'cost'")["name"]) == units
        assert set(found.query("measure == 'class'")["name"]) == {"outcome", "late"}


def cut(kind, fields, levels=()):
    fields = np.asarray(fields, dtype=float)
    names, codes = segments_of(Column("c", kind, levels), fields, np.arange(len(fields)))
    return dict(zip(names, np.bincount(codes).tolist(), strict=True))


def test_many_values_become_few_segments():
    assert cut("numeric", range(100)) == {f"{k} to {k + 19}": 20 for k in range(0, 100, 20)}
    assert cut("numeric", [0] * 170 + list(range(1, 31))) == {"0": 170, "1 to 30": 30}
    assert cut("date", 86400 * np.arange(59)) == {"1970-01": 31, "1970-02": 28}
    levels = tuple(f"shop {k}" for k in range(100))
    shops = cut("text", [*range(100), 7, 7, 50], levels)
    assert shops == {"shop 50": 2, "shop 7": 3, "(98 others)": 98}
    assert cut("nominal", [0, np.nan], ("(missing)",)) == {"(missing)": 1, "((missing))": 1}
    assert cut("numeric", [np.nan]) == cut("date", [np.nan]) == {"(missing)": 1}


@pytest.mark.full
def test_merge_keeps_the_segments_and_forget_removes_them():
    cells = run(loans(), drop="month", repeats=1, by="channel")
    cli("merge", "results/runs.sqlite", "--store", "all.sqlite")
    pd.testing.assert_frame_equal(cscbench.segments("all.sqlite"), cscbench.segments(cells))
    cli("forget", "--data", "loans", "--yes")
    run(loans(), drop="month", repeats=1)
    assert cscbench.segments().empty
