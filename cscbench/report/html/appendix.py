"""The page's last tables: unfinished cells, protocols and citations."""

from collections.abc import Iterator, Mapping

import pandas as pd

from cscbench.analysis.series import BLOCK, CONTENDER
from cscbench.data.table import counted
from cscbench.experiment import SAVED
from cscbench.report.document import Section
from cscbench.report.html.audit import about_audit
from cscbench.report.results import Results, dataset_title

_MOST_REASONS = 200
_SAVED = "a saved model, or a file of decisions"


def unfinished(results: Results) -> Section:
    """A row for each method and reason, with failures first."""
    cells = results.cells
    names = results.comparisons[[*BLOCK, *CONTENDER, "method"]]
    left = cells[cells["status"] != "ok"].merge(names, on=BLOCK + CONTENDER)
    counts = cells["status"].value_counts().reindex(["ok", "failed", "skipped"], fill_value=0)
    title = (
        f"A cell is one method on one split. Of {counted(len(cells), 'cell')}, {counts['ok']:,} "
        f"finished, {counts['failed']:,} failed and {counts['skipped']:,} were skipped."
    )
    rows = [
        [method, status, str(len(group)), _places(group, results), message]
        for (status, method, message), group in left.groupby(["status", "method", "message"])
    ]
    rest = len(rows) - _MOST_REASONS
    notes = [f"And {rest:,} more; `cscbench export` has them all."] if rest > 0 else []
    headers = ["method", "status", "cells", "data", "reason"]
    return Section(title, headers, rows[:_MOST_REASONS], notes)


def protocol(study: Results) -> Section:
    rows, notes = [], []
    for _, cells in study.cells.groupby("dataset"):
        first = cells.iloc[0]
        sizes = [str(cells["split"].nunique()), _span(cells["n_train"]), _span(cells["n_test"])]
        rows.append([dataset_title(first), *sizes, first.source])
        if audit := about_audit(cells):
            notes.append(f"{dataset_title(first)}: {' '.join(audit)}")
    headers = ["data", "splits", "training rows", "test rows", "read from"]
    return Section(study_heading(study), headers, rows, notes, numeric=[1, 2, 3])


def study_heading(study: Results) -> str:
    first = study.cells.iloc[0]
    return f"Cost: {first.cost}. Protocol: {first.protocol}."


def citations(
    results: Results, methods: Mapping[str, tuple[str, str]], credits: Mapping[str, str]
) -> Iterator[Section]:
    """``methods`` gives descriptions and papers. ``credits`` is keyed by the data's source."""
    cells = results.cells[results.cells["status"] == "ok"]
    saved = dict.fromkeys(cells.loc[cells["learner"] == SAVED, "algo"], (_SAVED, ""))
    known = {**methods, **saved}
    rows = [[algo, *known.get(algo, ("a plug-in", ""))] for algo in cells["algo"].unique()]
    yield Section("", ["method", "what it is", "paper"], rows)
    sources = cells.drop_duplicates("dataset").itertuples()
    rows = [[dataset_title(row), credits[row.source]] for row in sources if row.source in credits]
    yield Section("", ["data", "credit"], rows)
    yield Section("", ["test", "paper"], _TESTS)


_TESTS = [
    ["corrected resampled t-test", "Nadeau and Bengio 2003"],
    ["tests for correlated periods", "Diebold and Mariano 1995"],
    ["Holm's adjustment", "Holm 1979"],
    ["ranks across data sets", "Demšar 2006; Benavoli, Corani and Mangili 2016"],
]


def _places(cells: pd.DataFrame, results: Results) -> str:
    places = []
    for row in cells.drop_duplicates(BLOCK).itertuples():
        study = results.study_title(row)
        places.append(f"{row.dataset} ({study})" if study else row.dataset)
    return ", ".join(places)


def _span(sizes: pd.Series) -> str:
    return f"{sizes.min():,}" + (f" to {sizes.max():,}" if sizes.max() > sizes.min() else "")
