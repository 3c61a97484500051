"""A data set's finding in plain words. Each sentence says only what holds for these results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from cscbench.analysis.confusions import Breakdown
from cscbench.analysis.findings import Finding, Lead, Saving
from cscbench.analysis.metrics import described
from cscbench.analysis.naming import Key, key_of
from cscbench.analysis.plain_constants import PLAIN
from cscbench.analysis.protocols import ONE_TEST_SET, PERIODS
from cscbench.analysis.series import Series
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE
from cscbench.data.table import counted
from cscbench.experiment import INCUMBENT, POLICY
from cscbench.report.footnotes import name_of_test
from cscbench.report.numbers import (
    amount,
    decimals_for,
    mean_and_se,
    part_of,
    percent,
    series,
)
from cscbench.report.results import COST_BLIND, COST_SENSITIVE

_MOST_ACTIONS = 6
_DOUBT = ", but this may be chance"


def paragraphs(*groups: Iterable[str]) -> list[str]:
    return [text for sentences in groups if (text := " ".join(sentences))]


@dataclass(frozen=True, eq=False)
class Wording:
    finding: Finding
    block: pd.DataFrame  # the data set's comparison, with the methods that did not finish
    breakdown: Breakdown | None
    is_multilabel: bool
    is_job: bool  # its headline is a saving; a benchmark's is a winner
    volume: int | None

    @cached_property
    def rows(self) -> dict[Key, Any]:
        return {key_of(row): row for row in self.block.itertuples()}

    @property
    def winner(self) -> Any:
        return self.rows[self.finding.winner.key]

    @property
    def is_scored(self) -> bool:
        return bool(self.finding.winner["is_scored"])

    @property
    def superlative(self) -> str:
        return "best" if self.winner.higher_is_better else "cheapest"

    def name(self, method: Series) -> str:
        if method["algo"] == PLAIN:
            return f"“{method['variant']}” for everyone"
        if method["algo"] == POLICY:
            return "today's policy"
        if method["algo"] == INCUMBENT:
            return f"the existing score “{method['variant'].removeprefix('column=')}”"
        if method is self.finding.winner or any(method is r.other for r in self.finding.rivals):
            return str(self.rows[method.key].method)
        return "the best constant guess"

    def names(self, leads: Sequence[Lead], limit: int = 6) -> str:
        return series((self.name(lead.other) for lead in leads), limit)

    def share(self, lead: Lead) -> float | None:
        """Of the other's cost; None where a percentage would mislead."""
        has_gains = (self.block["mean"] < 0).any() or (self.breakdown and self.breakdown.has_gains)
        if has_gains or self.winner.higher_is_better or not lead.verdict.baseline_mean > 0:
            return None
        return lead.amount / lead.verdict.baseline_mean

    def headline(self) -> str:
        finding, winner = self.finding, self.winner
        if not finding.rivals and not finding.savings:
            if self.is_scored:
                return f"Only {winner.method} could be scored, so there is no saving to give."
            return f"Only {winner.method} finished, so there is nothing to compare."
        if finding.ahead:
            return (
                f"{winner.method} is {self.superlative} over all {counted(winner.n, 'split')}, but "
                f"{self.names(finding.ahead, 3)} did better on fewer."
            )
        if finding.strangers:
            others = self.names(finding.strangers, 3)
            return f"{winner.method} has the best mean, but shares no split with {others}."
        if finding.unbeaten:
            subject = "scored model" if self.is_scored else "learned policy"
            return f"No {subject} does better than {self.name(finding.unbeaten.other)}."
        if self.is_job and finding.savings and winner.metric == "cost":
            lead = finding.savings[0].lead
            size = f"{self._money(lead.amount)} per case"
            if self.volume:
                size = f"{self._money(lead.amount * self.volume)} on {counted(self.volume, 'case')}"
            if self.is_scored and (self.block["n"] == 0).any():  # others may have none, ever
                size += " with an outcome"
            doubt = "" if lead.is_sure else _DOUBT
            text = f"{winner.method} saves {size} over {self.name(lead.other)}{doubt}."
            if finding.saving_to_share is lead and (own := finding.no_new_model) and own.amount > 0:
                text += f" Of that, {part_of(own.amount, lead.amount)} needs no new model."
            return text
        if finding.equal:
            names = series([winner.method, *(self.name(lead.other) for lead in finding.equal)], 3)
            return f"{names} are jointly {self.superlative}."
        return f"{winner.method} is {self.superlative}{'' if finding.is_clear else _DOUBT}."

    def details(self) -> list[str]:
        savings = [self._saving(saving) for saving in self.finding.savings]
        return paragraphs(
            [self._scores(), *self._conduct()],
            *savings,
            self._standing(),
            self._without_a_new_model(),
            self._caveats(),
        )

    def _scores(self) -> str:
        winner, finished = self.winner, self.block[self.block["n"] > 0]
        score = mean_and_se(winner.mean, winner.se, decimals_for(finished["mean"], finished["se"]))
        score = score.replace(" ", "\N{NO-BREAK SPACE}")
        if winner.metric != "cost":
            what = f"has a mean {_in_a_sentence(described(winner.metric).title)} of {score}"
        else:
            verb = "gains" if winner.mean < 0 else "costs"
            what = f"{verb} {self._with_unit(score.removeprefix('-'))} per case"
        if winner.has_error_rate:
            wrong = "gets some label wrong" if self.is_multilabel else "is wrong"
            if isinstance(winner.actions, dict):
                wrong = "is wrong, or takes an extra action,"
            what += f", and {wrong} {percent(winner.error_mean)} of the time"
        if self.finding.winner["split_kind"] == PERIODS:
            periods = counted(winner.n, "period")
            return f"Over {periods}, knowing only the past, {winner.method} {what}."
        if self.is_scored:
            rows = counted(self.finding.winner["n_test"], "row")
            return f"On the {rows} with an outcome, {winner.method} {what}."
        if self.finding.winner["split_kind"] == ONE_TEST_SET:
            seeds = f" and over {winner.n} seeds" if winner.n > 1 else ""
            return f"On the test set{seeds}, {winner.method} {what}."
        return f"Over {counted(winner.n, 'split')}, {winner.method} {what}."

    def _conduct(self) -> Iterator[str]:
        if not (self.is_job and self.breakdown):
            return
        today = [s.lead.other for s in self.finding.savings if s.lead.other["algo"] == POLICY]
        subjects = [("It", self.finding.winner), *(("Today's policy", one) for one in today)]
        for who, method in subjects:
            if method.key in self.breakdown.rates:
                shares = self.breakdown.rates[method.key].sum(axis=0).round(12)
                taken = sorted(
                    zip(self.breakdown.actions, shares, strict=True), key=lambda s: -s[1]
                )
                parts = [f"“{action}” for {percent(share)}" for action, share in taken if share]
                cases = "these cases" if self.is_scored else "the cases"
                yield f"{who} chooses {series(parts, _MOST_ACTIONS)} of {cases}."

    def _saving(self, saving: Saving) -> Iterator[str]:
        lead, n_methods = saving.lead, len(self.finding.rivals) + 1
        doubt = _DOUBT if lead.amount > 0 and not lead.is_sure else ""
        yield f"Against {self.name(lead.other)}, {self._lead(lead, with_interval=True)}{doubt}."
        if self.volume and self.winner.metric == "cost" and lead.amount:
            size = self._money(abs(lead.amount) * self.volume) + self._interval(lead, self.volume)
            yield f"For {counted(self.volume, 'case')}, that is {size}."
        if saving.alone.is_sure and not lead.is_sure:
            yield (
                f"Alone, that would be significant, but {self.winner.method} was chosen as the "
                f"best of {n_methods} methods."
            )

    def _without_a_new_model(self) -> Iterator[str]:
        if (own := self.finding.no_new_model) is None:
            return
        doubt = _DOUBT if own.amount > 0 and not own.is_sure else ""
        yield (
            "The existing score can decide alone, under the same costs and limits. Against "
            f"{self.name(own.other)}, {self._lead(own, with_interval=True)}{doubt}."
        )
        if (whole := self.finding.saving_to_share) and own.amount > 0:
            part = part_of(own.amount, whole.amount)
            yield f"So {part} of what {self.winner.method} saves there needs no new model."

    def _lead(self, lead: Lead, with_interval: bool = False) -> str:
        shared, where = lead.verdict.n_paired, ""
        if shared < max(self.winner.n, lead.other.count("ok")):
            where = f" on {counted(shared, 'shared split')}"
        if abs(lead.amount) <= 1e-12 * abs(self.winner.mean):
            return f"it gains nothing{where}"
        interval = self._interval(lead) if with_interval else ""
        if self.winner.higher_is_better:
            side = "more" if lead.amount > 0 else "less"
            return f"it scores {amount(abs(lead.amount))} {side}{interval}{where}"
        if lead.amount < 0:
            return f"it costs {self._money(-lead.amount)} more per case{interval}{where}"
        share = "" if (part := self.share(lead)) is None else f", or {percent(part)}"
        return f"it saves {self._money(lead.amount)} per case{interval}{where}{share}"

    def _interval(self, lead: Lead, cases: int = 1) -> str:
        """On the side on which the sentence gives the difference."""
        found = lead.verdict
        if pd.isna(found.low):
            return ""
        sign = -cases if found.diff < 0 else cases
        low, high = sorted([sign * found.low, sign * found.high])
        return f" ({100 * (1 - self.winner.alpha):g}% interval: {amount(low)} to {amount(high)})"

    def _standing(self) -> Iterator[str]:
        """Among the learned methods."""
        finding, winner = self.finding, self.winner
        if twin := finding.twin:
            row = self.rows[twin.other.key]
            other = ", whose learner differs" if row.learner != winner.learner else ""
            yield f"Against its cost-blind twin, {row.method}{other}, {self._lead(twin)}."
        elif winner.role == COST_BLIND and (self.block["role"] == COST_SENSITIVE).any():
            yield "It is cost-blind: it was trained without these costs."
        verbs = {
            BETTER: "is better than",
            LEVEL: "cannot be told apart from",
            WORSE: "is worse than",
        }
        clauses = [
            f"{verb} {self.names(leads)}"
            for marker, verb in verbs.items()
            if (leads := [lead for lead in finding.rivals if lead.verdict.marker == marker])
        ]
        if clauses:
            test = name_of_test(winner.test, (lead.verdict.paired_over for lead in finding.rivals))
            yield f"By the {test} at {winner.alpha:g}, it {', and '.join(clauses)}."

    def _caveats(self) -> Iterator[str]:
        finding, block = self.finding, self.block
        leads = [*(saving.lead for saving in finding.savings), *finding.rivals]
        for reason in dict.fromkeys(filter(None, (lead.verdict.untested for lead in leads))):
            untested = [lead for lead in leads if lead.verdict.untested == reason]
            whom = "" if len(untested) == len(leads) else f" against {self.names(untested)}"
            yield f"There is no verdict{whom}: {reason}."
        if lead := finding.unlimited:
            name = self.name(lead.other)
            yield f"Against {name}, which ignores the cap on misses, {self._lead(lead)}."
        better = "scores higher" if self.winner.higher_is_better else "is cheaper"
        for lead in finding.ahead:
            shared = counted(lead.verdict.n_paired, "split")
            yield f"{self.name(lead.other)} {better} on the {shared} that they share."
        if (failed := block["n_failed"] > 0).any():
            names = (
                f"{row.method} ({row.n_failed} of {row.n + row.n_failed + row.n_skipped} splits)"
                for row in block[failed].itertuples()
            )
            yield f"There were failures, which the scores leave out: {series(names)}."
        if any(lead.verdict.n_paired != self.winner.n for lead in leads):
            yield "The methods finished different splits. Each pair is compared on those it shares."
        if "predicts" in block and block["predicts"].fillna("").any():
            yield "Cautious methods count here with their precise answers."

    def _money(self, value: float) -> str:
        return self._with_unit(amount(value))

    def _with_unit(self, number: str) -> str:
        unit = self.breakdown.unit if self.breakdown else ""
        return f"{number}\N{NO-BREAK SPACE}{unit}" if unit else number


def _in_a_sentence(title: str) -> str:
    return title if title.startswith(("F1", "Hamming")) else title.lower()
