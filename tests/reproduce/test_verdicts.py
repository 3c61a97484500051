import numpy as np
import pytest
from scipy import stats

from cscbench.reproduce import pages, verdicts
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.scores import Score, Scores
from cscbench.reproduce.study import MethodKey
from cscbench.reproduce.study_file import read_study

ABOD, CONSTANT = MethodKey("random", "abod", "naive-bayes"), MethodKey("random", "constant", "none")
# Six values of mean 0 whose standard error is exactly 3.
NOISE = np.array([1, -1] * 3) * 3 * np.sqrt(5)
WIN, TIE, LOSS = NOISE - 50, NOISE, NOISE + 50


def series(values):
    return {i: Score({"test_cost": v, "f1": v, "error": 0}, "", "") for i, v in enumerate(values)}


def with_gaps(**gaps):
    """Scores in which abod costs this much more than constant."""
    scores = Scores()
    for dataset, values in gaps.items():
        scores.series[dataset, ABOD] = series(100 + values)
        scores.series[dataset, CONSTANT] = series([100.0] * 6)
    return scores


def standing(study, scores, table):
    entry = Entries(study, scores).of(study.tables[table]).query("dataset == 'iris'").iloc[-1]
    return {"○": "better", "≈": "same", "×": "worse"}.get(entry["marker" if table else "match"])


def judge(study, scores):
    return verdicts.judge(study, Entries(study, scores))


def as_page(study, scores):
    return pages.as_page(study, Entries(study, scores))


@pytest.mark.parametrize(
    ("tolerance", "metric", "mean", "expected"),
    [
        # Against 50 ± 4, with our standard error of 3, the allowance is 3 * 5.
        ("3 se", "cost", 64.9, "same"),
        ("3 se", "cost", 65.1, "worse"),
        ("3 se", "cost", 35.1, "same"),
        ("3 se", "cost", 34.9, "better"),
        ("10%", "cost", 54.9, "same"),
        ("10%", "cost", 55.1, "worse"),
        ("0.02", "f1", 49.98, "same"),
        ("0.02", "f1", 49.97, "worse"),
        ("0.02", "f1", 50.03, "better"),
    ],
)
def test_a_figure_matches_within_its_tolerance_on_both_sides(
    tiny, tolerance, metric, mean, expected
):
    edits = [("tolerance: 3 se", f"tolerance: {tolerance}\n    metric: {metric}")]
    if metric == "f1":
        edits += [("cost: random", "cost: f1"), ("plain, abod", "abod")]
    study = read_study(tiny(*edits))
    method = study.tables[0].columns[-1].method
    assert standing(study, Scores({("iris", method): series(mean + NOISE)}), 0) == expected


@pytest.mark.parametrize("shift", [-9, -7.8, -7.6, 0, 7.6, 7.8])
def test_markers_follow_the_paired_t_test(tiny, shift):
    significant = stats.ttest_1samp(NOISE + shift, 0).pvalue < 0.05
    expected = "same" if not significant else "better" if shift < 0 else "worse"
    assert standing(read_study(tiny()), with_gaps(iris=NOISE + shift), 1) == expected


@pytest.mark.parametrize(
    ("rule", "gaps", "expected"),
    [
        ("better, at-least: 100%", {"iris": WIN, "wine": WIN}, "reproduced"),
        ("better, at-least: 100%", {"iris": WIN, "wine": TIE}, "not reproduced"),
        ("better, at-least: 100%", {"iris": WIN}, "inconclusive"),
        ("better, at-least: 100%", {}, "inconclusive"),
        ("better, at-least: 100%", {"iris": LOSS}, "not reproduced"),
        ("better, at-least: 100%", {"iris": WIN, "wine": WIN[:4]}, "inconclusive"),
        ("better, at-least: 100%", {"iris": WIN, "wine": WIN[:5]}, "reproduced"),
        ("better, at-least: 100%", {"iris": WIN, "wine": TIE[:5]}, "inconclusive"),
        ("better, at-least: 50%", {"iris": WIN, "wine": LOSS}, "reproduced"),
        ("better, at-least: 51%", {"iris": WIN, "wine": LOSS}, "not reproduced"),
        ("not worse, at-least: 100%", {"iris": WIN, "wine": TIE}, "reproduced"),
        ("not worse, at-least: 100%", {"iris": WIN, "wine": LOSS}, "not reproduced"),
        ("level, at-least: 100%", {"iris": WIN, "wine": TIE}, "not reproduced"),
        ("better, at-least: 100%, data: iris", {"iris": WIN, "wine": LOSS}, "reproduced"),
        ("better, at-least: 100%, data: glass", {"iris": WIN, "wine": WIN}, "inconclusive"),
    ],
)
def test_verdicts(tiny, rule, gaps, expected):
    study = read_study(tiny(("better, at-least: 100%", rule)))
    assert [judged.verdict for judged in judge(study, with_gaps(**gaps))] == [expected]


@pytest.mark.parametrize(
    ("outcome", "expected"), [("matched", "not reproduced"), ("matched or better", "reproduced")]
)
def test_a_much_better_figure_is_no_match(tiny, outcome, expected):
    study = read_study(tiny(("pairs, outcome: better", f"cost, outcome: {outcome}")))
    scores = Scores({("iris", ABOD): series(20 + NOISE), ("wine", ABOD): series(20 + NOISE)})
    assert judge(study, scores)[0].verdict == expected
    assert "50 ± 4 ▲" in as_page(study, scores)
    assert "20 ± 4 ✓" in as_page(study, scores)


def test_one_broken_rule_decides_the_claim(tiny):
    second = "100%}\n      - {table: pairs, outcome: not worse, at-least: 100%}"
    study = read_study(tiny(("100%}", second), ("better, at-least: 100%", "better, at-least: 50%")))
    assert judge(study, with_gaps(iris=WIN, wine=LOSS))[0].verdict == "not reproduced"
    assert judge(study, with_gaps(iris=WIN))[0].verdict == "inconclusive"


def test_an_unjudged_row_is_shown_and_not_counted(tiny):
    study = read_study(tiny(("title: Paired tests", "title: Paired tests\n    unjudged: wine")))
    scores = with_gaps(iris=WIN, wine=LOSS)
    assert judge(study, scores)[0].verdict == "reproduced"
    assert "Not judged: wine." in as_page(study, scores)


def test_a_page_shows_how_many_splits_each_cell_has(tiny):
    page = " ".join(as_page(read_study(tiny()), with_gaps(iris=TIE[:2])).split())
    assert "| iris | 6 | 100.0 ± 0.0 | not run | 100.0 ± 6.7 (n=2) |" in page
    assert "| wine | 0 | not run | not run | not run |" in page


RULE = "{table: pairs, outcome: better, at-least: 100%}"
TWO = "table: cost, columns: [constant, abod]"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        # abod's means are 25 and 81, plain's 30 and 90, and constant's 100.
        ("table: pairs, outcome: ratio at most 0.46", "reproduced"),
        ("table: pairs, outcome: ratio at most 0.44", "not reproduced"),
        ("table: pairs, outcome: ahead, at-least: 100%", "reproduced"),
        ("table: cost, columns: abod, outcome: best mean rank", "reproduced"),
        ("table: cost, columns: plain, outcome: best mean rank", "not reproduced"),
        ("table: cost, columns: constant, outcome: at most 100, at-least: 100%", "reproduced"),
        ("table: cost, columns: constant, outcome: above 100, at-least: 50%", "not reproduced"),
        ("table: cost, columns: abod, outcome: at least 80, at-least: 50%", "reproduced"),
        ("table: cost, outcome: decreasing, at-least: 100%", "reproduced"),
        (f"{TWO}, outcome: increasing, at-least: 50%", "not reproduced"),
    ],
)
def test_rules_about_means(tiny, rule, expected):
    study = read_study(tiny((RULE, f"{{{rule}}}")))
    scores = with_gaps(iris=NOISE - 75, wine=NOISE - 19)
    for dataset, mean in (("iris", 30), ("wine", 90)):
        scores.series[dataset, ABOD._replace(algo="plain")] = series(mean + NOISE)
    assert judge(study, scores)[0].verdict == expected
    assert judge(study, Scores())[0].verdict == "inconclusive"


def test_a_table_that_names_no_test_has_the_corrected_one(tiny):
    scores = with_gaps(iris=NOISE - 9, wine=NOISE - 9)  # t is 3, or 1.73 when corrected
    corrected = tiny(("    test: paired-t\n", ""))
    assert judge(read_study(corrected), scores)[0].verdict == "not reproduced"
    assert judge(read_study(tiny()), scores)[0].verdict == "reproduced"


def test_the_same_two_scores_on_every_repeat_decide_nothing(tiny):
    study, scores = read_study(tiny()), with_gaps(iris=np.full(6, -50.0), wine=np.full(6, -50.0))
    assert not standing(study, scores, 1)
    assert [verdict.verdict for verdict in judge(study, scores)] == ["inconclusive"]
