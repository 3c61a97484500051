"""What ``cscbench sensitivity`` prints."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from cscbench.analysis.sensitivity import PROBLEM, Sensitivity
from cscbench.errors import unknown_name
from cscbench.report.document import Section, as_markdown, as_text
from cscbench.report.folding import narrowed
from cscbench.report.footnotes import ABOUT_TAGS, has_tags
from cscbench.report.latex import as_latex
from cscbench.report.numbers import decimals_for
from cscbench.report.text import as_json, printable

TOP = 5
NOT_REFITTED = (
    "The models were trained and tuned on the unperturbed matrix, and only their predictions are "
    "priced again. Trained on another matrix, they may rank differently."
)
_FORMATS = ("table", "markdown", "latex", "json")


def render_sensitivity(result: Sensitivity, format: str = "table", top: int = TOP) -> str:
    """What ``cscbench.sensitivity`` returns, as text. ``top`` limits the tables' entries."""
    if format == "json":
        records = {name: _records(frame) for name, frame in result.frames().items()}
        return as_json({"note": NOT_REFITTED, **records})
    if format not in _FORMATS:
        raise unknown_name("format", format, _FORMATS)
    sections = list(sensitivity_sections(result, top))
    if format != "markdown":
        sections = [part for section in sections for part in narrowed(section, _keys(section))]
    if format == "latex":
        return "\n\n".join(part for section in sections for part in as_latex(section)) + "\n"
    return "\n\n".join(map(as_text if format == "table" else as_markdown, sections)) + "\n"


def sensitivity_sections(result: Sensitivity, top: int = TOP) -> Iterator[Section]:
    for winner in result.winners.itertuples():
        problem = [getattr(winner, name) for name in PROBLEM]
        own = Sensitivity(
            *(f[(f[PROBLEM] == problem).all(axis=1)] for f in result.frames().values())
        )
        yield _perturbations(winner, own)
        if not own.experts.empty:
            yield _experts(winner, own.experts)
        yield _entries(winner, own.entries, top)
    if not result.winners.empty:
        yield Section("How to read this:", [], [], list(_legend(result.perturbations.iloc[0])))
    for (*problem, constant), rows in result.constants.groupby([*PROBLEM, "constant"], sort=False):
        yield _constant(problem, constant, rows)
    if not result.not_rescored.empty:
        left = result.not_rescored.itertuples()
        notes = [f"{r.dataset} under {r.cost} ({r.protocol}): {r.reason}." for r in left]
        yield Section("Not rescored:", [], [], notes)


def _constant(problem: list[str], constant: str, found: pd.DataFrame) -> Section:
    methods, decimals = list(found["method"].unique()), decimals_for(found["mean"])
    rows = [
        [
            f"{own['value'].iloc[0]:.4g}" + " (given)" * (factor == 1),
            *(f"{mean:z.{decimals}f}" for mean in own["mean"]),
            ", ".join(own["method"][own["cheapest"]]),
        ]
        for factor, own in found.groupby("factor")
    ]
    data, cost, protocol = map(printable, problem)
    title = f"The cost on {data} under {cost}, by {printable(constant)}.\nProtocol: {protocol}."
    note = "The decisions stay as they were made, and are only priced again."
    headers = [constant, *methods, "cheapest"]
    return Section(title, headers, rows, [note], numeric=range(1, len(headers) - 1))


def _perturbations(winner: Any, own: Sensitivity) -> Section:
    scored = own.methods.dropna(subset="mean").sort_values("mean", kind="stable")
    shares = own.perturbations.pivot(index="method", columns="factor", values="share")
    decimals = decimals_for(scored["mean"])
    rows = [
        [row.method, f"{row.mean:z.{decimals}f}", *map(_percent, shares.loc[row.method])]
        for row in scored.itertuples()
    ]
    headers = ["method", "cost", *(f"wins at ×{factor:g}" for factor in shares.columns)]
    data = winner.dataset + (" (synthetic data)" if winner.synthetic else "")
    title = (
        f"Sensitivity on {printable(data)} under {printable(winner.cost)}.\n"
        f"Protocol: {winner.protocol}. Shared splits: {winner.n}."
    )
    stays = (f"{_percent(s)} at ×{factor:g}" for factor, s in shares.loc[winner.winner].items())
    notes = [
        f"{winner.winner} is the cheapest.",
        *_ties(winner, scored),
        f"How often it stays so: {', '.join(stays)}.",
        _guarantee(winner),
        *_gaps(winner, own.methods),
        *[ABOUT_TAGS] * has_tags(own.methods),
    ]
    return Section(title, headers, rows, notes, numeric=range(1, len(headers)))


def _ties(winner: Any, scored: pd.DataFrame) -> Iterator[str]:
    if tied := [name for name in scored["method"][scored["cheapest"]] if name != winner.winner]:
        yield f"It ties with {', '.join(tied)}. A tie counts as a win for each."


def _guarantee(winner: Any) -> str:
    if math.isinf(winner.safe_factor):
        return "It pays the least on every entry, so no factor can change the winner."
    if winner.safe_factor < 1 + 1e-9:
        return f"The least change can put {winner.challenger} ahead."
    decimals = max(2, -math.floor(math.log10(winner.safe_factor - 1)))
    factor = math.floor(winner.safe_factor * 10**decimals) / 10**decimals  # down, to stay true
    return (
        f"It is sure to stay so while no entry is off by more than ×{factor:.{decimals}f}. "
        f"Beyond that, {winner.challenger} can be cheaper."
    )


def _gaps(winner: Any, methods: pd.DataFrame) -> Iterator[str]:
    counts = methods["n_finished"]
    if counts.max() > winner.n:
        short = methods[(counts > 0) & (counts < counts.max())].itertuples()
        names = "".join(f" {row.method} finished {row.n_finished}." for row in short)
        yield f"Only the splits that all finished count: {winner.n} of {counts.max()}.{names}"
    if (counts == 0).any():
        yield f"Left out, with no predictions: {', '.join(methods['method'][counts == 0])}."


def _experts(winner: Any, experts: pd.DataFrame) -> Section:
    headers, columns, notes = ["method"], [list(experts["method"].unique())], []
    for expert, own in experts.groupby("expert", sort=False):
        decimals = decimals_for(own["mean"])
        headers.append(expert)
        columns.append([f"{mean:z.{decimals}f}" for mean in own["mean"]])
        notes.append(f"The cheapest for {expert}: {', '.join(own['method'][own['cheapest']])}.")
    kept = experts["cheapest"][experts["method"] == winner.winner]
    notes.append(f"{winner.winner} stays the cheapest for {kept.sum()} of {len(kept)} experts.")
    rows = [list(row) for row in zip(*columns, strict=True)]
    title = "Test cost under each expert's own matrix."
    return Section(title, headers, rows, notes, numeric=range(1, len(headers)))


def _entries(winner: Any, entries: pd.DataFrame, top: int) -> Section:
    if entries.empty:
        return Section("No entry can change the winner alone.", [], [])
    shown = entries.head(top)
    columns = {
        "truth": list(shown["truth"]),
        "prediction": list(shown["prediction"]),
        "cost": list(map(_rounded, shown["value"])),
        "break-even": list(map(_break_even, shown.itertuples())),
        "winner": list(shown["new_winner"]),
    }
    notes = []
    if len(set(columns["winner"])) == 1:
        notes.append(f"The new winner is {columns.pop('winner')[0]}.")
    if winner.drawn_per_split:
        notes.append("Each split has its own matrix: these are means, and a factor applies to all.")
    if len(entries) > top:
        notes.append(f"And {len(entries) - top} more, further off; --top shows them.")
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    title = "The entries to ask about. Past its break-even, each alone changes the winner."
    return Section(title, list(columns), rows, notes, numeric=[2, 3])


def _break_even(entry: Any) -> str:
    factor = "" if math.isnan(entry.factor) else f" (×{_rounded(entry.factor, 3)})"
    return _rounded(entry.break_even) + factor


def _rounded(number: float, digits: int = 4) -> str:
    """
    >>> _rounded(14112.3), _rounded(0.012345, 3)
    ('14110', '0.0123')
    """
    rounded = float(f"{number:.{digits}g}")
    return f"{rounded:.9g}"


def _legend(first: pd.Series) -> Iterator[str]:
    yield NOT_REFITTED
    yield (
        f"Wins at ×F: the share of {first['draws']:,} random matrices (seed {first['seed']}) in "
        "which the method is the cheapest. Each entry is multiplied by its own log-uniform "
        "factor between 1/F and F."
    )
    yield (
        "The test rows never change, so a steady winner may still lead by chance. To test that, "
        "run cscbench compare --baseline best."
    )


def _keys(section: Section) -> int:
    """How many columns it takes to name a row."""
    return min(section.numeric, default=1)


def _percent(share: float) -> str:
    """Only always is 100%, and only never is 0%.

    >>> [_percent(share) for share in (0, 0.001, 0.5, 0.999, 1)]
    ['0%', '<1%', '50%', '>99%', '100%']
    """
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    is_given = frame.notna() & (frame != math.inf)
    return frame.astype(object).where(is_given, None).to_dict("records")
