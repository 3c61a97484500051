"""The best learned method on one data set, and how it stands against every other way to decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cscbench.analysis.metrics import column_of, higher_is_better
from cscbench.analysis.series import Series, best_of, fully_run, twin_of
from cscbench.analysis.verdict import BETTER, Verdict, verdict
from cscbench.experiment import FROM_COLUMNS, INCUMBENT, POLICY
from cscbench.methods.registry import IGNORE_FEATURES


class Lead(NamedTuple):
    """The winner against another, on the splits that both finished."""

    other: Series
    verdict: Verdict
    amount: float  # negative if the other does better

    @property
    def is_sure(self) -> bool:
        return self.verdict.marker == BETTER and self.amount > 0


class Saving(NamedTuple):
    lead: Lead  # at a level that allows for the choice of the winner
    alone: Lead  # as a table marks it


@dataclass(frozen=True, eq=False)
class Finding:
    winner: Series
    metric: str
    rivals: list[Lead]  # the other learned methods, best first
    savings: list[Saving]  # over today's policy, an existing score and the best constant
    twin: Lead | None  # the cost-blind one, which is also among the rivals
    unlimited: Lead | None  # the best constant, if a cap on misses rules it out
    no_new_model: Lead | None  # the existing score's own, over the first other way to decide

    @property
    def equal(self) -> list[Lead]:
        """Those with the winner's very mean, over the same splits."""
        n, mean = self.winner.count("ok"), self.winner.finished(column_of(self.metric)).mean()
        same = [
            lead for lead in self.rivals if lead.verdict.n_paired == lead.other.count("ok") == n
        ]
        return [lead for lead in same if abs(lead.amount) <= 1e-12 * abs(mean)]

    @property
    def ahead(self) -> list[Lead]:
        """Those that do better on shared splits, which only unequal splits allow."""
        equal = {lead.other.key for lead in self.equal}
        return [lead for lead in self.rivals if lead.amount < 0 and lead.other.key not in equal]

    @property
    def strangers(self) -> list[Lead]:
        """Those that share no split with the winner, as in one shard of a study."""
        return [lead for lead in self.rivals if not lead.verdict.n_paired]

    @property
    def unbeaten(self) -> Lead | None:
        """A way to decide without learning that does at least as well."""
        return next((one.lead for one in self.savings if one.lead.amount <= 0), None)

    @property
    def saving_to_share(self) -> Lead | None:
        """The winner's, over the same way to decide and the same splits as ``no_new_model``."""
        if (own := self.no_new_model) is None:
            return None
        lead = next(one.lead for one in self.savings if one.lead.other is own.other)
        is_alike = lead.verdict.n_paired == own.verdict.n_paired == own.other.count("ok")
        return lead if is_alike and lead.amount > 0 else None

    @property
    def is_clear(self) -> bool:
        """It must beat each other one, so these tests need no adjustment for their number."""
        return all(lead.is_sure for lead in [*self.rivals, *(one.lead for one in self.savings)])


def find(
    block: Sequence[Series],
    metric: str,
    test: str,
    alpha: float,
    cost_blind: frozenset[str],
    plain: Series | None = None,
) -> Finding | None:
    """``plain`` takes one action for everyone. There is none if no learned method finished."""
    finished = [series for series in block if series.count("ok")]
    policy = [series for series in finished if series["algo"] == POLICY]
    constants = [series for series in finished if series["algo"] in IGNORE_FEATURES]
    scores = [series for series in finished if series["algo"] == INCUMBENT]
    learned = [s for s in finished if s["algo"] not in {*FROM_COLUMNS, *IGNORE_FEATURES}]
    if not learned or (winner := best_of(fully_run(learned), metric)) is None:
        return None
    sign = 1 if higher_is_better(metric) else -1

    def lead_over(other: Series, level: float = alpha) -> Lead:
        found = verdict(winner, other, metric, test, level)
        return Lead(other, found, sign * found.diff + 0.0)

    def saving_over(others: Sequence[Series]) -> list[Saving]:
        leads = [lead for lead in map(lead_over, others) if lead.verdict.n_paired]
        # Any of the methods might have come out best, so each has its share of alpha (Bonferroni).
        least = sorted(leads, key=lambda lead: float(f"{lead.amount:.12g}"))[:1]
        return [Saving(lead_over(lead.other, alpha / len(learned)), lead) for lead in least]

    others = [series for series in learned if series is not winner]
    others.sort(key=lambda series: -sign * series.finished(column_of(metric)).mean())
    rivals, twin = list(map(lead_over, others)), _cost_blind_twin(winner, block, cost_blind)
    unlimited = None
    if plain and plain["breaks_cap"]:
        unlimited = lead_over(plain)
    elif plain:
        constants = [plain, *constants]
    today, incumbent, constant = map(saving_over, (policy, scores, constants))
    no_new_model = None
    if incumbent and (today or constant):
        other = (today or constant)[0].lead.other
        found = verdict(incumbent[0].lead.other, other, metric, test, alpha)
        no_new_model = Lead(other, found, sign * found.diff + 0.0) if found.n_paired else None
    return Finding(
        winner,
        metric,
        rivals,
        today + incumbent + constant,
        next((lead for lead in rivals if lead.other is twin and lead.verdict.n_paired), None),
        unlimited,
        no_new_model,
    )


def _cost_blind_twin(
    winner: Series, block: Sequence[Series], cost_blind: frozenset[str]
) -> Series | None:
    """A soft method's twin knows the costs too, so this may be the twin of its twin."""
    method: Series | None = winner
    for _ in block:
        if method is None or method["algo"] in cost_blind:
            break
        method = twin_of(method, block)
    return method if method and method["algo"] in cost_blind else None
