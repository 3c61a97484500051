"""The words that open the page: a finding for each data set, and what they add up to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from cscbench.analysis.findings import Lead, find
from cscbench.analysis.naming import earlier_versions
from cscbench.analysis.ranking import Ranking
from cscbench.analysis.scored import scored_blocks
from cscbench.analysis.series import is_earlier
from cscbench.data.table import counted
from cscbench.experiment import FROM_COLUMNS, SAVED
from cscbench.report.checks import advice_lines
from cscbench.report.html.audit import about_audit
from cscbench.report.html.wording import Wording, paragraphs
from cscbench.report.numbers import percent, series
from cscbench.report.results import COST_BLIND, Results, block_of, dataset_title
from cscbench.report.segments import class_drift


@dataclass(frozen=True)
class Statement:
    headline: str
    details: list[str]
    dataset: str = ""


def opening(study: Results) -> tuple[Statement, list[Statement]]:
    """The summary of one cost and protocol and, if it has several data sets, each one's finding."""
    earlier = is_earlier(study.cells)
    if not earlier.any():
        return _opening(study)
    if earlier.all():
        remedy = "The data or the methods have changed since. Run the study again."
        return Statement("These results are all of earlier versions.", [remedy]), []
    summary, cards = _opening(replace(study, cells=study.cells[~earlier], whole=None))
    data, methods = earlier_versions(study.cells)
    note = f"This leaves out earlier versions: {series([*data, *methods])}."
    return replace(summary, details=[*summary.details, note]), cards


def _opening(study: Results) -> tuple[Statement, list[Statement]]:
    rows = study.compare(None, None)
    cost_blind = frozenset(name for name, is_blind in study.cost_blind.items() if is_blind)
    wordings, statements = [], {}
    for block, metric in scored_blocks(study.cells, None):
        own = rows[rows["dataset"] == block[0]["dataset"]]
        first = own.iloc[0]
        plain, breakdown = study.plain().get(block_of(first)), study.breakdowns.get(block_of(first))
        finding = find(block, metric, study.test, study.alpha, cost_blind, plain)
        unscored = _unscored(own) if block[0]["is_scored"] else []
        advice = _advice(study, first.dataset)
        if finding is None:
            statements[first.dataset] = _without_a_winner(own, unscored + advice)
            continue
        is_job = bool(
            rows["dataset"].nunique() == 1
            or study.volume
            or block[0]["is_scored"]
            or (breakdown and breakdown.unit)
            or own["algo"].isin(FROM_COLUMNS).any()
        )
        is_multilabel = first.dataset in study.multilabel
        words = Wording(finding, own, breakdown, is_multilabel, is_job, study.volume)
        wordings.append(words)
        details = [*unscored, *words.details(), *advice]
        if drift := class_drift(study.segments[study.segments["dataset"] == first.dataset]):
            details.insert(0, f"{drift} The means hide that: see each period below.")
        if audit := about_audit(study.cells[study.cells["dataset"] == first.dataset]):
            details = [*details, " ".join(audit)]
        statements[first.dataset] = Statement(words.headline(), details, dataset_title(first))

    if len(statements) == 1:
        [only] = statements.values()
        return Statement(f"{only.dataset}: {only.headline}", only.details), []
    contests = [words for words in wordings if words.finding.rivals or words.finding.savings]
    return _summary(contests, list(statements), study), list(statements.values())


def _unscored(block: pd.DataFrame) -> list[str]:
    """Why a model has no cost, such as outcomes that a decision withheld. Models come first."""
    rows = block[(block["n"] == 0) & (block["n_skipped"] > 0)]
    rows = rows.sort_values("learner", key=lambda names: names != SAVED, kind="stable")
    return paragraphs(
        f"There is no cost for {series(own['method'])}: {str(reason).rstrip('.')}."
        for reason, own in rows.groupby("message", sort=False)
    )


def _advice(study: Results, dataset: str) -> list[str]:
    if (checks := study.checks) is None:
        return []
    lines = advice_lines(checks[checks["dataset"] == dataset])
    return [f"What to do with {line}" for line in lines]


def _without_a_winner(block: pd.DataFrame, scoring: list[str]) -> Statement:
    if scoring:
        headline = "No model could be scored, so there is no saving to give."
        return Statement(headline, scoring, dataset_title(block.iloc[0]))
    headline = "No learned method finished." if block["n"].any() else "No method finished."
    why = ["Cells that failed or were skipped have their reasons at the end of this page."]
    return Statement(headline, why, dataset_title(block.iloc[0]))


def _summary(contests: Sequence[Wording], datasets: Sequence[str], study: Results) -> Statement:
    words = paragraphs(
        _about_savings(contests, len(datasets)),
        [
            *_about_leads(contests),
            *(s for ranking in study.rankings for s in _about_ranks(ranking)),
        ],
        _about_gaps(contests, study.comparisons[study.comparisons["dataset"].isin(datasets)]),
    )
    return Statement(_most_wins(contests, len(datasets)), words)


def _most_wins(contests: Sequence[Wording], n_datasets: int) -> str:
    if not contests:
        return "On no data set did two methods finish, so there is nothing to compare."
    settled = [one for one in contests if not (one.finding.ahead or one.finding.strangers)]
    if not settled:
        return "The methods finished different splits, and the winner depends on which."
    winners = [
        {one.winner.method, *(one.name(lead.other) for lead in one.finding.equal)}
        for one in settled
        if not one.finding.unbeaten
    ]
    if not winners:
        return "On no data set does a learned method do better than deciding without one."
    wins = Counter(name for names in winners for name in sorted(names))
    most = max(wins.values())
    leaders = [name for name, count in wins.items() if count == most]
    is_shared = any(len(names) > 1 and names & {*leaders} for names in winners)
    where = (
        f"{most} of {n_datasets}" if most < n_datasets else "both" if most == 2 else f"all {most}"
    )
    if most == 1 and len(winners) == n_datasets:
        return f"Each of the {n_datasets} data sets has a different winner."
    return (
        f"{series(leaders, limit=3)} {'has' if len(leaders) == 1 else 'each have'} the best mean"
        f"{', alone or jointly,' if is_shared else ''} on {where} data sets."
    )


def _about_ranks(ranking: Ranking) -> Iterator[str]:
    ranks, alpha = ranking.mean_ranks, ranking.alpha
    leaders = list(ranks.index[ranks == ranks.min()])
    is_partial = ranking.methods_left_out or ranking.data_left_out
    left_out = ", leaving out what is incomplete" if is_partial else ""
    yield (
        f"Among {len(ranks)} methods on {len(ranking.scores)} data sets{left_out}, "
        f"{series(leaders)} {'has' if len(leaders) == 1 else 'share'} the best mean rank, "
        f"{ranks.min():.2f}."
    )
    others = ranking.p_holm[leaders[0]].drop(leaders[0])
    level = list(others.index[others >= alpha])
    if ranking.friedman_p >= alpha or len(level) == len(others):
        yield f"These data sets are too few, or too mixed, to tell {leaders[0]} from any other."
    elif level:
        yield f"Across data sets, {series(level, 8)} cannot be told apart from {leaders[0]}."
    else:
        yield f"Across data sets, {leaders[0]} differs significantly from each of the others."


def _about_leads(contests: Sequence[Wording]) -> Iterator[str]:
    if n_clear := sum(one.finding.is_clear for one in contests):
        where = counted(n_clear, "data set")
        yield f"On {where}, the winner is significantly better than all others."
    elif contests:
        yield "On no data set is the winner significantly better than all others."


def _about_gaps(contests: Sequence[Wording], rows: pd.DataFrame) -> Iterator[str]:
    if n_failed := rows["n_failed"].sum():
        yield f"{counted(n_failed, 'cell')} failed, which the scores leave out."
    compared = {one.winner.dataset for one in contests}
    if contests and (rest := [d for d in rows["dataset"].unique() if d not in compared]):
        yield f"On {series(rest)}, there is nothing to compare."
    if unsettled := [one.winner.dataset for one in contests if one.finding.ahead]:
        yield f"On {series(unsettled)}, a method with fewer splits does better than the winner."
    if scarce := list(rows.loc[rows["warning"] != "", "dataset"].unique()):
        yield f"On {series(scarce)}, a costly class has too few test rows to judge."
    if apart := [one.winner.dataset for one in contests if one.finding.strangers]:
        yield f"On {series(apart)}, the winner shares no split with some method."


def _about_savings(contests: Sequence[Wording], n_datasets: int) -> Iterator[str]:
    over_twins = [(one, one.finding.twin) for one in contests if one.finding.twin]
    over_constants = [
        (one, saving.lead)
        for one in contests
        for saving in one.finding.savings
        if saving.lead.other["algo"] not in FROM_COLUMNS
    ]
    for whom, leads in (("its cost-blind twin", over_twins), ("the best constant", over_constants)):
        if leads and (text := _range(leads)):
            where = f" on {len(leads)} of the {n_datasets}" if len(leads) < n_datasets else ""
            yield f"Against {whom}, a data set's winner {text}{where}."
    if count := sum(one.winner.role == COST_BLIND for one in contests if not one.finding.unbeaten):
        yield f"On {counted(count, 'data set')}, the winner is a cost-blind method."
    if count := sum(one.finding.unbeaten is not None for one in contests):
        yield f"On {counted(count, 'data set')}, learning does not pay."


def _range(leads: Sequence[tuple[Wording, Lead]]) -> str:
    """Nothing, unless the leads have a unit in common."""
    if any(lead.amount < 0 for _, lead in leads):
        return ""
    if leads[0][0].winner.higher_is_better:
        ends = (f"{end(lead.amount for _, lead in leads):.3f}" for end in (min, max))
        return f"scores {' to '.join(dict.fromkeys(ends))} more"
    shares = [share for words, lead in leads if (share := words.share(lead)) is not None]
    if len(shares) < len(leads):
        return ""
    return f"saves {' to '.join(dict.fromkeys(percent(end(shares)) for end in (min, max)))}"
