"""A ranking across data sets, as tables or as plain values."""

from collections.abc import Iterator
from itertools import combinations
from string import ascii_lowercase
from typing import Any

from cscbench.analysis.metrics import described
from cscbench.analysis.paired import fewest_for_wilcoxon
from cscbench.analysis.ranking import Ranking
from cscbench.report.document import Section
from cscbench.report.footnotes import name_of_test
from cscbench.report.text import printable


def ranking_sections(ranking: Ranking) -> Iterator[Section]:
    methods = list(ranking.mean_ranks.index)
    test = name_of_test(ranking.test, ranking.paired_over)
    numbered = [f"{place:>{len(str(len(methods)))}} {m}" for place, m in enumerate(methods, 1)]
    yield Section(
        f"Mean ranks over {len(ranking.scores)} data sets, by "
        f"{described(ranking.metric).title.lower()}; 1 is best.\n"
        f"Cost: {printable(ranking.cost)}. Protocol: {ranking.protocol}.",
        ["method", "mean rank", "groups"],
        [
            [name, f"{ranking.mean_ranks[method]:.2f}", _letters(ranking, method)]
            for name, method in zip(numbered, methods, strict=True)
        ],
        list(ranking_notes(ranking)),
        numeric=[1],
    )
    yield Section(
        "On how many data sets the row's method wins/ties/loses against the column's.",
        ["method", *(str(place) for place in range(1, len(methods) + 1))],
        [
            [name, *("/".join(map(str, ranking.tallies.get((first, m), ()))) for m in methods)]
            for name, first in zip(numbered, methods, strict=True)
        ],
        [f"By the {test} at {ranking.alpha:g}, unadjusted."],
    )


def ranking_notes(ranking: Ranking) -> Iterator[str]:
    verdict = "differ" if ranking.friedman_p < ranking.alpha else "cannot be told apart"
    yield (
        f"Friedman's test: chi-squared {ranking.friedman_statistic:.2f}, p = "
        f"{ranking.friedman_p:.2g}. At {ranking.alpha:g}, the methods {verdict}."
    )
    yield (
        "Methods in one group cannot be told apart by Wilcoxon's test over the data sets, with "
        "Holm's adjustment."
    )
    if warning := too_few_data_sets(ranking):
        yield warning
    if ranking.baselines:
        yield f"The ranks and tests include the baselines {', '.join(ranking.baselines)}."
    left_out = [*ranking.methods_left_out, *ranking.data_left_out]
    if left_out:
        yield f"Left out, for failed, skipped or missing cells: {', '.join(left_out)}."
    if ranking.earlier_data:
        yield f"Left out, as earlier versions of a data set: {', '.join(ranking.earlier_data)}."
    if ranking.earlier_methods:
        yield f"Left out, as earlier versions of a method: {', '.join(ranking.earlier_methods)}."
    fewest, most = ranking.n_splits.min(), ranking.n_splits.max()
    splits = fewest if fewest == most else f"{fewest} to {most}"
    yield f"Ranks are of the means over the splits that all these methods share: {splits}."


def too_few_data_sets(ranking: Ranking) -> str:
    """A warning, if Wilcoxon's test could find no difference whatever the scores."""
    n_sets, n_methods = ranking.scores.shape
    n_pairs = n_methods * (n_methods - 1) // 2
    needed = fewest_for_wilcoxon(ranking.alpha / n_pairs)
    if n_sets >= needed:
        return ""
    return (
        f"With {n_methods} methods, that test needs {needed} data sets to find any difference. "
        f"With {n_sets}, read the ranks as a description."
    )


def ranking_record(ranking: Ranking) -> dict[str, Any]:
    settings = ("cost", "protocol", "metric", "test", "alpha", "friedman_statistic", "friedman_p")
    lists = ["groups", "methods_left_out", "data_left_out", "earlier_data", "earlier_methods"]
    lists += ["baselines"]
    return {
        **{name: getattr(ranking, name) for name in settings},
        "datasets": list(ranking.scores.index),
        "methods": [
            {"name": name, "algo": algo, "learner": learner, "variant": variant}
            | {"mean_rank": float(ranking.mean_ranks[name])}
            for name, (algo, learner, variant) in ranking.keys.items()
        ],
        "pairs": [
            {"first": first, "second": second}
            | dict(zip(("wins", "ties", "losses"), ranking.tallies[first, second], strict=True))
            | {"p": float(ranking.p_wilcoxon.loc[first, second])}
            | {"p_holm": float(ranking.p_holm.loc[first, second])}
            for first, second in combinations(ranking.keys, 2)
        ],
        **{name: getattr(ranking, name) for name in lists},
    }


def _letters(ranking: Ranking, method: str) -> str:
    """Each group has a column, so that its members form a bar."""
    marks = (
        ascii_lowercase[index % 26] if method in group else " "
        for index, group in enumerate(ranking.groups)
    )
    return " ".join(marks).rstrip()
