"""BibTeX for what some results used. Each entry of references.bib says what it is for."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from cscbench.analysis.protocols import ONE_TEST_SET, PERIODS, RESAMPLED
from cscbench.data.catalog import Entry
from cscbench.report.text import for_latex

_HEAD = """\
% Written by cscbench cite. An entry that is not marked was checked against other papers' lists of
% references. A data set's entry gives the credit and the source from cscbench's catalog.
"""
_TESTS = {RESAMPLED: "the corrected test", PERIODS: "backtests", ONE_TEST_SET: "one test set"}
_OURS = {  # as in CITATION.cff
    "author": "{The cscbench developers}",
    "title": "{cscbench}: cost-sensitive classification",
    "year": "2026",
}


def references() -> dict[str, set[str]]:
    """Each entry's text, and what it is for."""
    text = Path(__file__).with_name("references.bib").read_text(encoding="utf-8")
    entries = (f"{entry.strip()}\n" for entry in text.split("\n\n"))
    return {one: set(one.splitlines()[0].removeprefix("% For: ").split(", ")) for one in entries}


def bibliography(cells: pd.DataFrame, datasets: Mapping[str, Entry], version: str) -> str:
    """``datasets`` are the catalog's entries, by the cells' sources."""
    used = {*cells["algo"], *_tests(cells)}
    entries = {entry.name: entry for entry in datasets.values()}.values()
    used |= {"ASlib" for entry in entries if "ASlib" in entry.credit}
    papers = [text for text, uses in references().items() if uses & used]
    tool = _misc("cscbench", _OURS | {"note": f"Version {version}"})
    return "\n".join([_HEAD, *papers, *map(_data_entry, entries), tool])


def _tests(cells: pd.DataFrame) -> Iterator[str]:
    for _, table in cells.groupby(["cost", "protocol"]):
        if table["split"].nunique() > 1:
            yield from (_TESTS[kind] for kind in table["split_kind"].unique())
        if table["dataset"].nunique() > 1:
            yield "ranks across data sets"


def _data_entry(entry: Entry) -> str:
    kind = "synthetic data set" if entry.synthetic else "data set"
    fields = {
        "key": re.sub("[^a-z0-9]+", "-", entry.name),
        "title": f"The {{{for_latex(entry.name)}}} {kind}",
        "note": for_latex(entry.credit),
        "url": next((file.url for file in entry.files if file.url), ""),
    }
    text = _misc(f"data-{fields['key']}", fields)
    return f"% For: {entry.name}\n% Not checked: it is only the catalog's credit.\n{text}"


def _misc(key: str, fields: Mapping[str, str]) -> str:
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key},\n{lines}}}\n"
