"""The words that open the page hold for any results. All scores here are made up."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cscbench.report.html.opening import opening
from tests.report.stores import results_of
from tests.support import made_up_cells as cells

pytestmark = pytest.mark.slow

OVO, CSOVO = cells("ovo", [40, 41, 39, 40]), cells("csovo", [10, 12, 9, 9])
CONSTANT = cells("constant", [100] * 4, learner="none")


def words(*series, **options):
    summary, _ = opening(results_of(*series, **options))
    return summary.headline, " ".join(summary.details).replace("\N{NO-BREAK SPACE}", " ")


def on(dataset, *series):
    return [part.assign(dataset=dataset) for part in series]


def test_a_clear_winner():
    # Two methods share the level. The gaps are 90, 88, 91 and 91, and the overlap is a third.
    low, high = stats.t.interval(0.975, 3, 90, np.sqrt(2 * (1 / 4 + 1 / 3)))
    assert words(CONSTANT, OVO, CSOVO) == (
        "toy: csovo saves 90.0 per case over the best constant guess.",
        "Over 4 splits, csovo costs 10.00 ± 0.71 per case, and is wrong 25% of the time. "
        "Against the best constant guess, it saves 90.0 per case "
        f"(95% interval: {low:.1f} to {high:.1f}), or 90%. "
        "Against its cost-blind twin, ovo, it saves 30.0 per case, or 75%. "
        "By the corrected resampled t-test at 0.05, it is better than ovo.",
    )


def test_those_that_cannot_be_told_apart_are_scipys():
    scores = {"wap": [13, 10, 12, 8], "osr": [12, 13.2, 11.8, 11], "ft": [30, 32, 29, 30]}
    p = {name: stats.ttest_rel(own, CSOVO["test_cost"]).pvalue for name, own in scores.items()}
    assert [name for name in p if p[name] >= 0.05] == ["wap"]
    headline, text = words(CSOVO, *(cells(n, own) for n, own in scores.items()), test="paired-t")
    assert headline == "toy: csovo is cheapest, but this may be chance."
    assert "it is better than osr and ft, and cannot be told apart from wap." in text


def test_the_saving_allows_for_the_choice_among_methods():
    near = cells("constant", [13, 14, 13, 11], learner="none")
    assert words(near, CSOVO)[0] == "toy: csovo saves 2.75 per case over the best constant guess."
    headline, text = words(near, CSOVO, *(OVO.assign(algo=name) for name in "abcde"))
    assert headline.endswith("but this may be chance.")
    assert "Alone, that would be significant, but csovo was chosen as the best of 6" in text


def test_one_split_is_not_a_test():
    headline, text = words(OVO[:1], CSOVO[:1])
    assert headline == "toy: csovo is cheapest, but this may be chance."
    assert "Over 1 split, csovo costs 10.00 per case" in text
    assert "There is no verdict: a test needs two or more" in text


def test_a_single_method_wins_nothing():
    headline, text = words(CSOVO, cells("ovo", [None] * 4))
    assert headline == "toy: Only csovo finished, so there is nothing to compare."
    assert "ovo (4 of 4 splits)" in text
    assert "saves" not in text


def test_nothing_finished():
    assert words(cells("ovo", [None] * 2))[0] == "toy: No method finished."


def test_a_mean_over_easy_splits_does_not_win():
    headline, text = words(cells("csovo", [1, 50, 60]), cells("ovo", [3, None, None]))
    assert headline == "toy: csovo is cheapest, but this may be chance."
    assert "it saves 2.00 per case on 1 shared split, or 67%" in text


def test_a_failure_does_not_hand_another_a_plain_win():
    headline, text = words(OVO, cells("csovo", [10, 12, 9, None]))
    assert headline == "toy: ovo is cheapest over all 4 splits, but csovo did better on fewer."
    assert "csovo is cheaper on the 3 splits that they share." in text


@pytest.mark.parametrize("costs", [[100] * 4, [150, 160, 170, 140]])
def test_the_constant_can_win(costs):
    headline, _ = words(CONSTANT, cells("osr", costs))
    assert headline == "toy: No learned policy does better than the best constant guess."


def test_a_tie_has_no_single_winner():
    headline, text = words(CSOVO, CSOVO.assign(algo="ovo", twin=None))
    assert headline == "toy: csovo and ovo are jointly cheapest."
    assert "it gains nothing" in text


def test_a_cost_blind_winner_is_called_so():
    assert "It is cost-blind" in words(OVO, cells("csovo", [50, 52, 49, 51]))[1]


def test_a_soft_method_saves_over_the_twin_of_its_twin():
    _, text = words(OVO, CSOVO, cells("soft-csovo", [8, 9, 7, 8], twin="csovo"))
    assert "its cost-blind twin, ovo, it saves 32.0 per case, or 80%" in text


def test_a_twin_with_another_learner_is_flagged():
    assert "ovo, whose learner differs" in words(OVO.assign(learner="cart"), CSOVO)[1]


@pytest.mark.parametrize("shift", [20, 200])
def test_gains_get_no_percentage(shift):
    _, text = words(*(s.assign(test_cost=s["test_cost"] - shift) for s in (CONSTANT, OVO, CSOVO)))
    assert "ovo, it saves 30.0" in text
    assert ", or " not in text


def test_the_highest_score_wins():
    def f1(algo, scores, **fields):
        return cells(algo, 1 - np.array(scores), f1=scores, headline="f1", **fields)

    headline, text = words(f1("br", [0.5, 0.6]), f1("clems", [0.7, 0.9], twin="br"))
    assert headline.startswith("toy: clems is best")
    assert "has a mean F1 score of 0.800 ± 0.100" in text
    assert "br, it scores 0.250 more." in text


def test_a_test_of_ranks_may_favour_another():
    steady, erratic = cells("csovo", [10] * 12), cells("osr", [*np.linspace(8, 9, 11), 100])
    headline, text = words(steady, erratic, test="wilcoxon")
    assert headline == "toy: csovo is cheapest, but this may be chance."
    assert "By the Wilcoxon signed-rank test at 0.05, it is worse than osr." in text


def test_synthetic_data_and_a_given_test_set_are_disclosed():
    fields = {"synthetic": True, "protocol": "given test set, seed 0"}
    headline, text = words(OVO.assign(**fields), CSOVO.assign(**fields))
    assert headline.startswith("toy (synthetic):")
    assert "no verdict: one test set is tested over its rows" in text


def test_methods_that_share_no_split_have_no_plain_winner():
    elsewhere = OVO.assign(split=OVO["split"] + 4, trial="other " + OVO["trial"])
    headline, text = words(elsewhere, CSOVO)
    assert headline == "toy: csovo has the best mean, but shares no split with ovo."
    assert "The methods finished different splits" in text
    headline, text = words(*on("a", OVO, CSOVO), *on("b", elsewhere, CSOVO))
    assert headline == "csovo has the best mean on 1 of 2 data sets."
    assert "On b, the winner shares no split with some method." in text


def test_an_edited_file_counts_once_in_the_summary():
    upset = cells("csovo", [50, 52, 49, 51])
    earlier = [one.assign(data_tag="#123456") for one in on("a#123456", OVO, upset)]
    current = [*on("a", OVO, CSOVO), *on("b", OVO, CSOVO)]
    summary, cards = opening(results_of(*current, *earlier))
    assert (summary.headline, len(cards)) == ("csovo has the best mean on both data sets.", 2)
    assert summary.details[-1] == "This leaves out earlier versions: a#123456."
    assert words(*on("a", OVO, CSOVO), *earlier)[0] == "a: csovo is cheapest."


def test_the_summary_counts_where_costs_did_not_help():
    upset = cells("csovo", [50, 52, 49, 51])
    headline, text = words(*on("a", OVO, CSOVO), *on("b", OVO, CSOVO), *on("c", OVO, upset))
    assert headline == "csovo has the best mean on 2 of 3 data sets."
    assert "saves 75% on 2 of the 3. On 1 data set, the winner is a cost-blind method." in text
    assert "csovo has the best mean rank, 1.33. These data sets are too few" in text


def test_the_summary_owns_up_to_its_gaps():
    headline, text = words(
        *on("a", OVO, CSOVO),
        *on("b", OVO, cells("csovo", [None] * 4)),
        *on("c", OVO, cells("csovo", [10, 12, 9, None])),
    )
    assert headline == "csovo has the best mean on 1 of 3 data sets."
    assert text.endswith(
        "5 cells failed, which the scores leave out. On b, there is nothing to compare. "
        "On c, a method with fewer splits does better than the winner."
    )


def test_enough_data_sets_tell_methods_apart():
    sets = [on(f"set {n}", OVO.assign(test_cost=OVO["test_cost"] + n), CSOVO) for n in range(7)]
    headline, text = words(*(series for pair in sets for series in pair))
    assert headline == "csovo has the best mean on all 7 data sets."
    assert "csovo differs significantly from each of the others" in text


def test_protocols_are_never_pooled():
    other = [cells("ovo", [1, 2], protocol="folds"), cells("csovo", [3, 5], protocol="folds")]
    headlines = [opening(study)[0].headline for study in results_of(OVO, CSOVO, *other).studies()]
    assert headlines == ["toy: ovo is cheapest, but this may be chance.", "toy: csovo is cheapest."]


@settings(max_examples=25)
@given(
    st.lists(
        st.lists(st.none() | st.integers(-2, 3), min_size=1, max_size=3), min_size=3, max_size=3
    )
)
def test_a_plain_winner_is_beaten_by_none_on_the_splits_they_share(scores):
    named = dict(zip(["ovo", "csovo", "osr"], scores, strict=True))
    headline, text = words(*(cells(name, costs) for name, costs in named.items()))
    assert "nan" not in text
    for winner in named:
        if headline.startswith((f"toy: {winner} is cheapest.", f"toy: {winner} is cheapest,")):
            for costs in named.values():
                pairs = zip(named[winner], costs, strict=False)
                assert sum(a - b for a, b in pairs if None not in (a, b)) <= 0
