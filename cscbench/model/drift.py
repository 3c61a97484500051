"""Whether later rows and outcomes are as a model expects, and what to do if they are not.

Each test compares two samples, since the training rows are one too. The tests share one budget of
false alarms, and a difference must also be large enough to matter.
"""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import bdtrc, ndtr
from scipy.stats import hypergeom

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.costs.class_shares import with_shares
from cscbench.costs.limits import Limits
from cscbench.data.dataset import Dataset
from cscbench.data.profiles import Profile, count_at
from cscbench.data.schema import mean_group_size
from cscbench.data.table import Column, counted
from cscbench.experiment import CORRECT, KEEP, REFIT
from cscbench.model.model import Model

# The chances of a false alarm, which add up to 5%.
_OF_COLUMNS, _OF_SHARES, _OF_PREDICTIONS, _OF_COST, _OF_MISSES = 0.02, 0.01, 0.005, 0.01, 0.005
_A_HINT = 0.05  # enough to choose the remedy, once an alarm is raised
_LEAST_MOVE = 0.1  # of a column's share, as Cohen's h: from 50% to 55%, or from 1% to 2.2%
_LEAST_ODDS = 1.2  # of a class, as a ratio
_LEAST_RISE = 0.05  # of the cost, in standard deviations of a row's
_BANDS = (0.0, 0.03, 0.1, 0.3, 0.6, 1.0)
_MOST_SHOWN, _FEW_ROWS = 8, 200


@dataclass(frozen=True, eq=False)
class Batch:
    """What a model was given and what it said, and what then happened."""

    features: Features  # of all rows, with an outcome or not
    dataset: Dataset  # the rows with one. So are those of all that follows.
    actions: Ints | None  # among the model's own, if it decides on one
    probabilities: Floats | None  # with the model's classes as columns
    expected: Floats | None  # what the model expected each decision to cost
    losses: Floats | None  # None if its decisions cannot be scored
    limits: Limits  # those that it decided under
    is_as_fitted: bool  # its costs and limits are those of its held-out cost
    is_pooled: bool  # the cost is no mean of the rows' own
    is_selected: bool  # a decision chose which rows have an outcome
    takes_shares: bool


@dataclass(frozen=True)
class Check:
    check: str  # cost, miss, share, calibration or column
    name: str
    training: float | None = None
    expected: float | None = None  # by the model, for these rows. Of misses, their cap.
    found: float | None = None
    rows: int | None = None
    alarm: bool = False


def checks_of(model: Model, batch: Batch) -> dict[str, Any]:
    """As JSON: the ``checks``, the ``advice`` with its ``reason``, and ``notes``."""
    shares, (cost, cost_p) = _Shares(model, batch), _cost(model, batch)
    columns = _moved_columns(model, batch, shares.own_size)
    misses = list(_misses(model, batch, shares.own_size))
    advice, reason = _broken_cap(misses) or _advice(model, batch, shares, cost_p, columns)
    checks = [*cost, *misses, *shares.checks(), *columns[:_MOST_SHOWN]]
    return {
        "checks": list(map(asdict, checks)),
        "advice": advice,
        "reason": reason,
        "notes": list(_notes(model, batch, len(columns))),
    }


def differ(first: Any, n_first: Any, second: Any, n_second: Any) -> Floats:
    """Fisher's two-sided p-value for two shares, each of so many independent rows."""
    n_first, n_second = np.maximum(np.rint(n_first), 1), np.maximum(np.rint(n_second), 1)
    count = np.rint(second * n_second)
    draws = n_first + n_second, np.rint(first * n_first) + count, n_second
    tails = hypergeom.cdf(count, *draws), hypergeom.sf(count - 1, *draws)
    return np.minimum(2 * np.minimum(*tails), 1)


def _training_size(model: Model) -> float:
    """The rows that count as one."""
    training = model.schema.training
    return training.group_size if training else 1.0


class _Shares:
    """Each class's share: in training, as predicted for these rows, and as it turned out."""

    def __init__(self, model: Model, batch: Batch):
        card, data, training = model.card, batch.dataset, model.schema.training
        self._batch, self._is_multiclass = batch, card.task == "multiclass"
        self.own_size = mean_group_size(data.groups)
        if data.groups is None:  # its rows may be as alike as the training rows were
            self.own_size = _training_size(model)
        self.names = [*card.classes, *(name for name in data.classes if name not in card.classes)]
        self._places = [data.classes.index(name) for name in self.names]
        counts, self.rows = (one[self._places] for one in data.class_counts)
        self.found = counts / np.maximum(self.rows, 1)

        before: Floats | None = None
        n_before: Any = card.rows
        if training:
            n_before = self._padded(training.known_counts, card.rows)
            before = self._padded(training.class_counts) / np.maximum(n_before, 1)
        elif self._is_multiclass and card.decision_step.training_shares:
            before = self._padded(card.decision_step.training_shares)
        if batch.limits.class_shares:
            before = self._padded(batch.limits.shares_of(card.classes))
        self.before, self._n_before = before, n_before / _training_size(model)
        self.predicted = None
        if batch.probabilities is not None:
            self.predicted = self._padded(batch.probabilities.mean(axis=0))

        self.is_calibrated = card.is_calibrated and data.weights is None
        self.moved = self._differ(None if batch.is_selected else before, _OF_SHARES)
        self.missed = self._differ(self.predicted if self.is_calibrated else None, _OF_PREDICTIONS)

    def _padded(self, values: Any, fill: float = 0) -> Floats:
        return np.append(values, [fill] * (len(self.names) - len(values)))

    def _differ(self, shares: Floats | None, chance: float, n_rows: Any = None) -> Array:
        if shares is None:
            return np.zeros(len(self.names), dtype=bool)
        n_rows = self._n_before if n_rows is None else n_rows
        p = differ(shares, n_rows, self.found, self.rows / self.own_size)
        n_tests = 1 if self._is_multiclass and len(self.names) == 2 else len(self.names)
        odds = self.found * (1 - shares), shares * (1 - self.found)
        return (p < chance / n_tests) & (np.maximum(*odds) > _LEAST_ODDS * np.minimum(*odds))

    @property
    def seem_missed(self) -> bool:
        """Whether the outcomes are unlike the probabilities, if those are taken at their word."""
        return self.seem_unlike(self.predicted)

    def seem_unlike(self, shares: Floats | None) -> bool:
        return bool(self._differ(shares, _A_HINT, 100 * self.rows).any())

    @cached_property
    def corrected(self) -> Floats | None:
        """The predicted shares after Bayes' rule for the new ones, if it closes most of the gap."""
        probabilities = self._batch.probabilities
        if probabilities is None or self.before is None or self.predicted is None:
            return None
        if self.found[(n_classes := probabilities.shape[1]) :].any():
            return None
        before, found = self.before[:n_classes].tolist(), self.found[:n_classes]
        corrected = self._padded(with_shares(probabilities, before, found).mean(axis=0))
        gap, left = (np.abs(one - self.found).sum() for one in (self.predicted, corrected))
        return corrected if left < gap / 2 else None

    @property
    def _rarest(self) -> int:
        shares = self.found if self.before is None else self.before
        return int(np.where(shares > 0, shares, 2).argmin())

    @property
    def telling(self) -> int:
        """The class to name: the rarer of two, or else the one that is the furthest off."""
        if self._is_multiclass and len(self.names) == 2:
            return self._rarest
        shares = self.before if self.predicted is None else self.predicted
        gaps = np.abs(self.found - (0 if shares is None else shares))
        return int((gaps + (self.moved | self.missed)).argmax())

    def in_words(self) -> str:
        k = self.telling
        text = f"{self.names[k]!r} occurred in {_percent(self.found[k])} of the rows"
        if self.predicted is not None:
            return f"{text}, where the model predicted {_percent(self.predicted[k])}"
        assert self.before is not None
        return f"{text}, and in {_percent(self.before[k])} of the training rows"

    def as_flag(self) -> str:
        """A class that has not occurred yet may still do so."""
        counts = np.maximum(self.found * self.rows, 0.5)
        given = np.delete(np.arange(len(counts)), counts.argmax())
        pairs = (f"{self.names[k]}={counts[k] / counts.sum():.2g}" for k in given)
        return "--class-shares " + ",".join(pair.replace(",", "\\,") for pair in pairs)

    def checks(self) -> Iterator[Check]:
        alarms = self.moved | self.missed
        order = np.argsort(-(self.found + alarms), kind="stable")
        shown = np.union1d(order[:_MOST_SHOWN], [self.telling])
        for k in [self.telling] if self._is_multiclass and len(self.names) == 2 else shown:
            before = (
                None if self.before is None or self._batch.is_selected else float(self.before[k])
            )
            predicted = None if self.predicted is None else float(self.predicted[k])
            found, rows = float(self.found[k]), int(self.rows[k])
            yield Check("share", self.names[k], before, predicted, found, rows, bool(alarms[k]))
            if k == self.telling:
                yield from self._calibration()

    def _calibration(self) -> Iterator[Check]:
        """Of the class that is named, by how likely the model thought it."""
        probabilities, y, k = self._batch.probabilities, self._batch.dataset.y, self.telling
        if probabilities is None or k >= probabilities.shape[1]:
            return
        occurred = 1.0 * (y == self._places[k]) if self._is_multiclass else y[:, self._places[k]]
        bands = np.where(np.isnan(occurred), -1, np.digitize(probabilities[:, k], _BANDS[1:-1]))
        for band, (low, high) in enumerate(pairwise(_BANDS)):
            if count := int((rows := bands == band).sum()):
                name = f"{self.names[k]}, where predicted {100 * low:g} to {100 * high:g}%"
                predicted, found = probabilities[rows, k].mean(), occurred[rows].mean()
                yield Check("calibration", name, None, float(predicted), float(found), count)


def _cost(model: Model, batch: Batch) -> tuple[list[Check], float | None]:
    """With the p-value of a rise, if one can be told."""
    if batch.losses is None:
        return [], None
    held = model.card.held_out if batch.is_as_fitted and not batch.is_selected else None
    p = None if held is None or batch.is_pooled else _rise_within_classes(model, batch)
    check = Check(
        "cost",
        "",
        held.cost if held else None,
        None if batch.expected is None else float(batch.expected.mean()),
        float(batch.losses.mean()),
        len(batch.losses),
    )
    return [replace(check, alarm=p is not None and p < _OF_COST)], p


def _misses(model: Model, batch: Batch, own_size: float) -> Iterator[Check]:
    """For each cap on misses, the share of its rows that were missed."""
    if batch.actions is None or batch.is_selected or not batch.limits.max_miss:
        return
    data, is_missed = batch.dataset, model.card.decision_step.misses[batch.actions]
    caps = batch.limits.guarded(model.card.classes)
    for name, classes in caps.items():
        missed = is_missed[np.isin(data.y, [data.classes.index(one) for one in classes])]
        if len(missed):
            cap, found = batch.limits.max_miss[name], float(missed.mean())
            n_rows = max(round(len(missed) / own_size), 1)
            alarm = bdtrc(round(found * n_rows) - 1, n_rows, cap) < _OF_MISSES / len(caps)
            yield Check("miss", name, None, cap, found, len(missed), bool(alarm))


def _broken_cap(misses: list[Check]) -> tuple[str, str] | None:
    """Only a new fit sets a new threshold, so this comes before any other advice."""
    for one in misses:
        if one.alarm:
            assert one.found is not None
            return REFIT, (
                f"it missed {_percent(one.found)} of the rows of {one.name!r}, beyond its "
                f"--max-miss {one.name}={one.expected:g}"
            )
    return None


def _rise_within_classes(model: Model, batch: Batch) -> float:
    """Against the held-out rows, weighted to these class shares. So new shares are no rise."""
    held, data, losses = model.card.held_out, batch.dataset, batch.losses
    assert held is not None
    assert losses is not None
    parts = [losses]
    if data.task == "multiclass":
        parts = [losses[data.y == data.classes.index(name)] for name in model.card.classes]
    size = _training_size(model)
    own_size = size if data.groups is None else mean_group_size(data.groups)
    rise = variance = spread = 0.0
    for part, n, mean, sd in zip(
        parts, held.class_rows, held.class_means, held.class_sds, strict=True
    ):
        if len(part) and n:
            share = len(part) / len(losses)
            # Costly mistakes are rare, so either sample may have none, and seem not to vary.
            square = max(sd**2, float(np.mean((part - mean) ** 2)))
            rise += share * (part.mean() - mean)
            variance += share**2 * square * (own_size / len(part) + size / n)
            spread += share * square
    if rise <= _LEAST_RISE * math.sqrt(spread) + 1e-9 * np.abs(losses).max():
        return 1.0
    return float(ndtr(-rise / math.sqrt(variance)))


def _moved_columns(model: Model, batch: Batch, own_size: float) -> list[Check]:
    """The furthest first, each with the share of it that shows the move best."""
    profiles, X, moved = model.schema.profiles, batch.features, []
    X = X.tocsc() if sparse.issparse(X) else X
    parts = []
    for position, column in enumerate(model.schema.columns):
        if (profile := profiles.get(column.name)) and profile.known is not None:
            stored = (
                X.data[X.indptr[position] : X.indptr[position + 1]]
                if sparse.issparse(X)
                else X[:, position]
            )
            parts.append((column, *_parts(column, profile, model.card.rows, stored, X.shape[0])))
    if not parts:
        return []
    before, n_before, now, n_now = np.hstack([counts for *_, counts in parts])
    before, now = before / np.maximum(n_before, 1), now / np.maximum(n_now, 1)
    moves = 2 * np.abs(np.arcsin(np.sqrt(before)) - np.arcsin(np.sqrt(now)))
    large = np.flatnonzero((moves > _LEAST_MOVE) & (n_now > 0) & (n_before > 0))
    p = np.ones(len(moves))
    p[large] = differ(
        before[large], n_before[large] / _training_size(model), now[large], n_now[large] / own_size
    )
    start = 0
    for column, names, _ in parts:
        own = start + np.arange(len(names))
        start += len(names)
        sure = own[p[own] < _OF_COLUMNS / len(parts) / len(own)]
        if len(sure):
            k = sure[np.abs(before - now)[sure].argmax()]
            name = f"{column.name} {names[k - own[0]]}"
            check = Check(
                "column", name, float(before[k]), None, float(now[k]), int(n_now[k]), True
            )
            moved.append((-moves[k], check))
    return [check for _, check in sorted(moved, key=lambda pair: pair[0])]


def _parts(
    column: Column, profile: Profile, n_training: int, stored: Floats, n_rows: int
) -> tuple[list[str], Ints]:
    """Their names, and for each a count and its total: in training, and then in these rows."""
    assert profile.known is not None
    known, n_zeros = stored[~np.isnan(stored)], n_rows - len(stored)
    n_known, marks = len(known) + n_zeros, np.array(profile.marks)
    names = [
        f"is at most {mark:,.10g}" if column.type == "numeric" else f"is {column.levels[int(mark)]}"
        for mark in marks
    ]
    pairs = zip(profile.counts, count_at(marks, column, known, n_zeros), strict=True)
    counts = [(before, profile.known, now, n_known) for before, now in pairs]
    if column.type != "numeric" and counts:
        rest = profile.known - sum(profile.counts), n_known - sum(one[2] for one in counts)
        names.append("is a rare or new category")
        counts.append((rest[0], profile.known, rest[1], n_known))
    counts.append((n_training - profile.known, n_training, n_rows - n_known, n_rows))
    return [*names, "is missing"], np.array(counts).T


def _advice(
    model: Model, batch: Batch, shares: _Shares, cost_p: float | None, columns: list[Check]
) -> tuple[str, str]:
    has_moved, is_off = shares.moved.any(), shares.missed.any()
    if cost_p is not None and cost_p < _OF_COST:
        return REFIT, "its decisions cost more than on its held-out rows, at the same class shares"
    if has_moved and (shares.predicted is None or shares.seem_missed):
        if batch.takes_shares and shares.corrected is not None:
            when = "If that lasts"
            if columns and shares.seem_unlike(shares.corrected):
                when = "New shares close only a part of that gap, so plan a new fit too. Until then"
            return CORRECT, f"{shares.in_words()}. {when}, give predict {shares.as_flag()}"
        if batch.takes_shares:
            return REFIT, f"{shares.in_words()}, and new class shares do not explain that"
        return REFIT, f"{shares.in_words()}, and this model takes no --class-shares"
    if is_off and not columns:
        return REFIT, shares.in_words()
    if columns:
        what = f"{counted(len(columns), 'column')} moved"
        if is_off or shares.seem_missed:
            return REFIT, f"{what}, and {shares.in_words()}"
        if cost_p is not None and cost_p < _A_HINT:
            return REFIT, f"{what}, and its decisions seem to cost more than on its held-out rows"
        if cost_p is None and shares.predicted is None:
            return REFIT, f"{what}, and nothing shows that the model still holds"
        return (
            KEEP,
            f"{what}, but the outcomes show no harm. Check that the data is recorded as before",
        )
    if has_moved:
        return KEEP, "the class shares moved, but its probabilities have followed them"
    reason = "nothing that was checked has changed since training"
    if batch.limits.class_shares:
        reason = "under these --class-shares, the rows are as it expects"
    if batch.is_selected:
        reason += ". But the withheld outcomes may hide a change in the cost or the class shares"
    elif len(batch.dataset) < _FEW_ROWS:
        reason += f". With {counted(len(batch.dataset), 'outcome')}, only a large change can show"
    return KEEP, reason


def _notes(model: Model, batch: Batch, n_columns: int) -> Iterator[str]:
    if n_columns > _MOST_SHOWN:
        yield f"{counted(n_columns - _MOST_SHOWN, 'more column')} moved."
    if batch.limits.class_shares:
        yield "The shares under Training are those that --class-shares gave."
    if batch.is_selected:
        yield "A decision chose the rows with an outcome, so those are not compared with training."
    elif waiting := batch.features.shape[0] - len(batch.dataset):
        yield (
            f"No outcome yet: {counted(waiting, 'row')}. If one class shows sooner than the "
            "others, the shares and the cost will change."
        )
    if model.schema.training is None:
        yield (
            "This model is from an earlier cscbench. Fit it again to learn its held-out cost, the "
            "columns that have moved, and whether it was trained on the scored rows."
        )
    elif not batch.is_as_fitted and batch.losses is not None:
        yield "Its held-out cost was for other costs, limits or class shares, and is left out."


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.1 else f"{share:.0%}"
