"""A comparison with data sets in rows and methods in columns, and the layouts of that shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cscbench.analysis.comparison import is_ours, over_data_sets, win_tie_loss
from cscbench.analysis.metrics import RELATIVE, described
from cscbench.analysis.naming import Key, key_of, method_names
from cscbench.analysis.protocols import repeats_only_seeds
from cscbench.experiment import FROM_COLUMNS, IMPORTED
from cscbench.methods.registry import IGNORE_FEATURES
from cscbench.report import footnotes
from cscbench.report.document import Section
from cscbench.report.numbers import aligned, decimals_for, marked, mean_and_se
from cscbench.report.text import printable

NO_SCORE = "\N{EN DASH}"


@dataclass(frozen=True)
class Pivot:
    """Of one table of ``compare``. Its methods give text, with nothing for what is missing."""

    table: pd.DataFrame
    names: dict[Key, str]  # of the columns, in their order
    rows: dict[str, dict[Key, Any]]  # the table's rows, by data set
    digits: int | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, digits: int | None = None) -> "Pivot":
        rows: dict[str, dict[Key, Any]] = {name: {} for name in table["dataset"]}
        for row in table.itertuples():
            rows[row.dataset][key_of(row)] = row
        return cls(table, method_names(table), rows, digits)

    def scored(self, dataset: str) -> dict[Key, Any]:
        return {key: row for key, row in self.rows[dataset].items() if row.n}

    def decimals(self, dataset: str) -> int:
        if self.digits is not None:
            return self.digits
        rows = self.scored(dataset).values()
        return decimals_for([row.mean for row in rows], [row.se for row in rows])

    def scores(self, dataset: str) -> dict[Key, str]:
        """Each mean, with its standard error and its marker."""
        decimals = self.decimals(dataset)
        return {
            key: marked(mean_and_se(row.mean, row.se, decimals), row.marker)
            for key, row in self.scored(dataset).items()
        }

    def best(self, dataset: str) -> list[Key]:
        """All that print as the best mean does, among the current methods with the most splits."""
        current = {key: row for key, row in self.scored(dataset).items() if not row.method_tag}
        most, decimals = max((row.n for row in current.values()), default=0), self.decimals(dataset)
        losses = {
            key: float(f"{row.mean:.{decimals}f}") * (-1 if row.higher_is_better else 1)
            for key, row in current.items()
            if row.n == most
        }
        return [key for key, loss in losses.items() if loss == min(losses.values())]

    def means(self) -> dict[Key, str]:
        """Over the data sets that are ranked, so that all methods have the same ones."""
        means = self._over_ranked("mean")
        decimals = decimals_for(means.values()) if self.digits is None else self.digits
        return {key: f"{mean:z.{decimals}f}" for key, mean in means.items()}

    def mean_ranks(self) -> dict[Key, str]:
        return {key: f"{rank:.2f}" for key, rank in self._over_ranked("rank").items()}

    def unranked(self) -> list[str]:
        """The methods and the data sets that the ranks leave out, if there are ranks."""
        ranked, keys = set(self.table.dropna(subset="rank")["dataset"]), self._over_ranked("rank")
        left_out = [name for key, name in self.names.items() if key not in keys]
        return left_out + [name for name in self.rows if name not in ranked] if ranked else []

    def tallies(self) -> dict[Key, str]:
        counts = win_tie_loss(self.table).groupby(["algo", "learner", "variant"])
        totals = counts[["wins", "ties", "losses"]].sum()
        return {key: "/".join(map(str, own)) for key, *own in totals.itertuples()}

    def line(self, name: str, entries: dict[Key, str], missing: str = "") -> list[str]:
        return [name, *(entries.get(key, missing) for key in self.names)]

    def _over_ranked(self, column: str) -> dict[Key, float]:
        ranked = self.table.dropna(subset="rank")
        return dict(ranked.groupby(["algo", "learner", "variant"])[column].mean().items())


def heading(table: pd.DataFrame) -> str:
    first = table.iloc[0]
    direction = "higher" if first["higher_is_better"] else "lower"
    title = described(first["metric"]).title
    over = " over seeds" if repeats_only_seeds(first["protocol"]) else ""
    spread = f", mean ± standard error{over}" if table["se"].notna().any() else ""
    return f"{title} ({direction} is better){spread}.\n{_setting(table)}"


def status_of(row: Any) -> str:
    return "failed" if row.n_failed else "skipped"


def notes_on_screen(pivot: Pivot) -> list[str]:
    notes = footnotes.footnotes(pivot.table)
    if means := _relative_means(pivot):
        count = pivot.table.dropna(subset="rank")["dataset"].nunique()
        each = ", ".join(
            f"{name} {means[key]}" for key, name in pivot.names.items() if key in means
        )
        notes.insert(0, f"Mean over {count} data sets: {each}.")
    return notes


def wide_section(pivot: Pivot) -> Section:
    rows, counts = [], []
    for dataset, row in pivot.rows.items():
        entries = {key: status_of(one) for key, one in row.items()} | _flagged(pivot, dataset)
        rows.append(pivot.line(dataset, entries))
        sizes = sorted({one.n for one in row.values()} - {0}) or [0]
        counts.append("/".join(map(str, sizes)))
    datasets, *scores = map(list, zip(*rows, strict=True))
    rows = [list(row) for row in zip(datasets, counts, *map(aligned, scores), strict=True)]
    headers = ["data", "n", *pivot.names.values()]
    return Section(heading(pivot.table), headers, rows, notes_on_screen(pivot))


def paper_section(pivot: Pivot) -> Section:
    rows = [pivot.line(dataset, _flagged(pivot, dataset), NO_SCORE) for dataset in pivot.rows]
    columns = {key: place for place, key in enumerate(pivot.names, 1)}
    best = {(r, columns[key]) for r, name in enumerate(pivot.rows) for key in pivot.best(name)}
    summaries = _about_columns(pivot) | {"mean": _relative_means(pivot)}
    summaries["mean rank"] = pivot.mean_ranks()
    foot = [pivot.line(name, entries) for name, entries in summaries.items() if entries]

    first, sizes = pivot.table.iloc[0], sorted(set(pivot.table["n"]) - {0})
    about = f"{'higher' if first['higher_is_better'] else 'lower'} is better"
    if sizes not in ([], [1]):
        splits = " to ".join(dict.fromkeys(map(str, [sizes[0], sizes[-1]])))
        unit = "seeds" if repeats_only_seeds(first["protocol"]) else "splits"
        about = f"mean ± standard error over {splits} {unit}; {about}"
    title = f"{described(first['metric']).title} ({about}). {_setting(pivot.table)}"
    notes = list(_notes_for_a_paper(pivot))
    if unranked := pivot.unranked():
        notes.append(f"The ranks leave out {', '.join(unranked)}.")
    headers, label = ["data", *pivot.names.values()], _label(pivot.table)
    return Section(title, headers, rows + foot, notes, best=best, foot=len(foot), label=label)


def slide_section(whole: Pivot) -> Section:
    tested = set(map(key_of, whole.table.dropna(subset="marker").itertuples()))
    names = {key: name for key, name in whole.names.items() if key in tested}
    pivot, rows = Pivot(whole.table, names, whole.rows), []
    for dataset in pivot.rows:
        markers = {
            key: marked("", row.marker).strip() for key, row in pivot.scored(dataset).items()
        }
        rows.append(pivot.line(dataset, markers, NO_SCORE))
    foot = [pivot.line(name, entries) for name, entries in _about_columns(pivot).items() if entries]
    title = f"{described(pivot.table['metric'].iloc[0]).title}. {_setting(pivot.table)}"
    headers, label = ["data", *names.values()], _label(pivot.table) + "-marks"
    notes = list(_notes_for_a_paper(whole))
    return Section(title, headers, rows + foot, notes, foot=len(foot), label=label)


def _flagged(pivot: Pivot, dataset: str) -> dict[Key, str]:
    scores = pivot.scores(dataset)
    for key in scores:
        if pivot.rows[dataset][key].learners_differ:
            scores[key] += footnotes.OTHER_LEARNER
    return scores


def _relative_means(pivot: Pivot) -> dict[Key, str]:
    """Other metrics have no common scale, so their mean would follow the dearest data set."""
    return pivot.means() if pivot.table["metric"].iloc[0] in RELATIVE else {}


def _about_columns(pivot: Pivot) -> dict[str, dict[Key, str]]:
    learned = (key for key in pivot.names if key[0] not in {*FROM_COLUMNS, *IGNORE_FEATURES})
    learners = {key: "its own" if key[1] == "none" else key[1] for key in learned}
    baselines = win_tie_loss(pivot.table).groupby(["algo", "learner", "variant"])["baseline"]
    overall = over_data_sets(pivot.table).dropna(subset="marker")
    return {
        "learner": learners if len(set(learners.values())) > 1 else {},
        "baseline": {} if is_ours(pivot.table) else dict(baselines.agg(", ".join).items()),
        "win/tie/loss": pivot.tallies(),
        "all data sets": {key_of(row): row.marker for row in overall.itertuples()},
    }


def _notes_for_a_paper(pivot: Pivot) -> Iterator[str]:
    """Facts for a paper's reader. Warnings and remedies are for the terminal."""
    table = pivot.table
    if legend := " ".join(footnotes.legend(table)):
        yield legend
    yield from footnotes.about_baselines(table)
    if (table["untested"] != "").any():
        yield "A score that has a baseline but no mark could not be tested."
    if any(len(pivot.scored(dataset)) < len(pivot.names) for dataset in pivot.rows):
        yield f"{NO_SCORE} The method has no score on this data set."
    most = table.groupby("dataset")["n"].transform("max")
    for row in table[(table["n"] > 0) & (table["n"] < most)].itertuples():
        yield f"{pivot.names[key_of(row)]} has only {row.n} of the splits on {row.dataset}."
    if imported := [name for (_, learner, _), name in pivot.names.items() if learner == IMPORTED]:
        yield f"The predictions of {', '.join(imported)} were made elsewhere, and imported."
    yield from footnotes.about_synthetic_data(table)


def _setting(table: pd.DataFrame) -> str:
    return f"Cost: {printable(table['cost'].iloc[0])}. Protocol: {table['protocol'].iloc[0]}."


def _label(table: pd.DataFrame) -> str:
    words = re.findall("[a-z0-9]+", f"{table['cost'].iloc[0]} {table['metric'].iloc[0]}".lower())
    return f"tab:{'-'.join(words)}"
