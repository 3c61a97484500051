"""Put the page together. The templates escape every text, so users' names stay text."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from cscbench.analysis.protocols import is_scored
from cscbench.analysis.verdict import BETTER, LEVEL, WORSE
from cscbench.arrays import Floats
from cscbench.report.html import appendix
from cscbench.report.html.evidence import HEADINGS, evidence
from cscbench.report.html.opening import opening
from cscbench.report.numbers import series
from cscbench.report.results import Results
from cscbench.store.runs import StoredRun

_MEANINGS = {BETTER: "better", LEVEL: "level", WORSE: "worse"}
_MARKED = re.compile(rf"(.*\d )([{''.join(_MEANINGS)}])(.?)")
_FIGURE_SPACE = "\u2007"  # as wide as a digit
_SHADES = 6  # as in style.css


def page(
    results: Results,
    runs: Sequence[StoredRun] = (),
    methods: Mapping[str, tuple[str, str]] | None = None,
    credits: Mapping[str, str] | None = None,
) -> str:
    templates = Environment(
        loader=PackageLoader("cscbench.report.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"split_at_mark": _split_at_mark, "levels": _levels}
    studies = []
    for study in results.studies():
        summary, cards = opening(study)
        words = {"title": appendix.study_heading(study), "opening": summary, "cards": cards}
        studies.append(words | {"parts": evidence(study)})
    return templates.get_template("page.html").render(
        subject=series(results.cells["dataset"].unique(), limit=3),
        studies=studies,
        headings=HEADINGS,
        unfinished=appendix.unfinished(results),
        protocols=map(appendix.protocol, results.studies()),
        is_trained=not results.cells["protocol"].map(is_scored).all(),
        runs=runs,
        citations=list(appendix.citations(results, methods or {}, credits or {})),
    )


def _split_at_mark(entry: str) -> tuple[str, str, str, str]:
    """A table's entry as its score, its mark, the mark's meaning and what follows it."""
    entry = _FIGURE_SPACE * (len(entry) - len(entry.lstrip(" "))) + entry.strip(" ")
    if match := _MARKED.fullmatch(entry):
        return match[1], match[2], _MEANINGS[match[2]], match[3]
    return entry, "", "", ""


def _levels(shades: Floats) -> list[int]:
    return np.floor(shades * (_SHADES - 0.1) + 0.9).astype(int).tolist()
