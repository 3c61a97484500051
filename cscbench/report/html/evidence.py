"""The tables and figures of one cost and protocol. A part with nothing to show is left out."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from cscbench.analysis.comparison import BEST, TABLE
from cscbench.analysis.confusions import Breakdown
from cscbench.analysis.metrics import METRICS
from cscbench.analysis.protocols import with_protocol_columns
from cscbench.costs.criteria import STANDARD
from cscbench.report.caution import caution_sections
from cscbench.report.checks import check_sections
from cscbench.report.document import Section
from cscbench.report.heat import Heat, heat_maps
from cscbench.report.numbers import aligned, decimals_for, marked, mean_and_se, percent
from cscbench.report.plots.bars import bar_panels, criterion_panels
from cscbench.report.plots.canvas import Panel, compose, key_alone, key_of_all
from cscbench.report.plots.caution import caution_panels
from cscbench.report.plots.decisions import (
    budget_panels,
    calibration_panels,
    capacity_panels,
    importance_panels,
)
from cscbench.report.plots.paper import PaperFigure
from cscbench.report.plots.ranks import rank_panel
from cscbench.report.plots.scatter import time_panels, tradeoff_panels
from cscbench.report.plots.segments import segment_panels
from cscbench.report.ranking import ranking_sections
from cscbench.report.results import Results, block_of
from cscbench.report.segments import breakdowns, segment_sections
from cscbench.report.tables import sections

HEADINGS = {
    "scores": "Scores",
    "checks": "Expected and found",
    "periods": "Period by period",
    "segments": "By segment",
    "bars": "Scores as bars",
    "tradeoff": "Cost against error",
    "confusions": "Where the cost comes from",
    "capacity": "Cost against capacity",
    "budget": "Cost against budget",
    "calibration": "Calibration",
    "importance": "What the cost depends on",
    "time": "Cost against training time",
    "ranks": "Across data sets",
    "criteria": "Every criterion",
    "caution": "Cautious predictions",
}
_LONGEST_TABLE = 30  # rows; a longer one is folded away behind an overview
_PIXELS_PER_INCH = 104
_PAGE_WIDTH = 7.5  # inches


@dataclass(frozen=True)
class Picture:
    uri: str
    alt: str
    width: int
    height: int
    wide: "Picture | None" = None  # the same for a wide screen, if it stands alone in its row

    @property
    def least_width(self) -> int:
        """Any smaller, it could not be read: a narrower screen scrolls it instead."""
        return round(0.8 * self.width)


@dataclass(frozen=True)
class Fold:
    title: str
    tables: Sequence[Section] = ()
    heats: Sequence[tuple[Heat, str]] = ()
    is_open: bool = False
    pictures: Sequence[Picture] = ()
    key: Sequence[Picture] = ()


@dataclass(frozen=True)
class Part:
    pictures: list[Picture] = field(default_factory=list)
    tables: list[Section] = field(default_factory=list)
    folds: list[Fold] = field(default_factory=list)
    key: list[Picture] = field(default_factory=list)


def evidence(study: Results) -> dict[str, Part]:
    cautious = list(caution_sections(study.comparisons))
    is_job = (
        study.cells["dataset"].nunique() == 1
        or with_protocol_columns(study.cells)["is_rationed"].any()
    )
    parts = {
        "scores": _scores(study, cautious),
        "checks": Part(tables=[] if study.checks is None else check_sections(study.checks)),
        "periods": _segments(study.segments, is_period=True),
        "segments": _segments(study.segments, is_period=False),
        "bars": _figures(bar_panels(study), "bars"),
        "tradeoff": _figures(tradeoff_panels(study), "tradeoff"),
        "confusions": _confusions(study),
        "capacity": _figures(capacity_panels(study) if is_job else (), "capacity"),
        "budget": _figures(budget_panels(study), "budget"),
        "calibration": _figures(calibration_panels(study), "calibration"),
        "importance": _figures(importance_panels(study), "importance"),
        "time": _figures(time_panels(study), "time"),
        "ranks": _ranks(study),
        "criteria": _criteria(study),
        "caution": replace(_figures(caution_panels(study), "caution"), tables=cautious),
    }
    return {name: part for name, part in parts.items() if part != Part()}


def _figures(panels: Iterable[Panel], name: str) -> Part:
    panels = list(panels)
    draw = _alone if len(panels) == 1 else picture
    return Part([draw([panel], HEADINGS[name]) for panel in panels], key=key_picture(panels))


def _alone(row: Sequence[Panel], subject: str) -> Picture:
    wide = [replace(panel, width=max(panel.width, _PAGE_WIDTH)) for panel in row]
    return replace(picture(row, subject), wide=picture(wide, subject))


def _scores(study: Results, shown_elsewhere: list[Section]) -> Part:
    part = Part()
    for _, table in study.comparisons.groupby(TABLE, sort=False):
        long, *actions = (s for s in sections(table) if s not in shown_elsewhere)
        long = _scores_first(_without_study(long))
        if len(long.rows) <= _LONGEST_TABLE or table["dataset"].nunique() == 1:
            part.tables.append(long)
        else:
            part.tables.append(_by_method(table))
            part.folds.append(
                Fold("With learners, baselines and errors", [replace(long, notes=[])])
            )
        part.folds.extend([Fold("How often each action was taken", actions)] if actions else [])
    against_best = study.compare(BEST, None)
    if study.baseline != BEST and against_best["marker"].notna().any():
        tables = [_by_method(table) for _, table in against_best.groupby(TABLE, sort=False)]
        part.folds.append(Fold("Every method against the best mean", tables))
    return part


def _segments(segments: pd.DataFrame, is_period: bool) -> Part:
    folds: list[Fold] = []
    for rows in breakdowns(segments[segments["is_period"] == is_period]):
        [panels], first = segment_panels(rows), rows.iloc[0]
        pictures = [picture([panel], panel.subtitle) for panel in panels]
        folds.append(
            Fold(
                f"{first['dataset']} by {first['by']}",
                list(segment_sections(rows)),
                is_open=not folds,
                pictures=pictures,
                key=key_picture(panels),
            )
        )
    return Part(folds=folds)


def _scores_first(long: Section) -> Section:
    """What a phone shows before any scrolling."""
    order = sorted(range(len(long.headers)), key=lambda c: long.headers[c] in ("learner", "n"))
    headers, *rows = ([row[c] for c in order] for row in [long.headers, *long.rows])
    return replace(long, headers=headers, rows=rows)


def _by_method(table: pd.DataFrame) -> Section:
    """The papers' layout on its side, since method names make wide columns."""
    wide = _without_study(next(sections(table, "wide")))
    columns = [[name, *aligned([entry.strip() for entry in row])] for name, *row in wide.rows]
    headers, *rows = map(list, zip(["method", *wide.headers[1:]], *columns, strict=True))
    return replace(wide, headers=headers, rows=rows)


def _without_study(section: Section) -> Section:
    """The second line of a title names the cost and protocol, as the page has already."""
    return replace(section, title=section.title.partition("\n")[0])


def _confusions(study: Results) -> Part:
    folds: list[Fold] = []
    for title, block in study.blocks():
        if breakdown := study.breakdowns.get(block_of(block.iloc[0])):
            heats = [(heat, _dearest(heat, breakdown)) for heat in heat_maps(breakdown, block)]
            folds.append(Fold(title, heats=heats, is_open=not folds))
    return Part(folds=folds)


def _dearest(heat: Heat, breakdown: Breakdown) -> str:
    if heat.method is None:
        return ""
    if (entry := breakdown.costliest(heat.method)) is None:
        return "It paid for nothing."
    truth, action = breakdown.classes[entry[0]], breakdown.actions[entry[1]]
    return (
        f"The largest part: answering “{action}” when the truth is “{truth}”, in "
        f"{percent(breakdown.rates[heat.method][entry])} of all cases."
    )


def _ranks(study: Results) -> Part:
    return Part(
        [
            _alone([rank_panel(ranking)], "Critical-difference diagram")
            for ranking in study.rankings
        ],
        [
            _without_study(table)
            for ranking in study.rankings
            for table in ranking_sections(ranking)
        ],
    )


def _criteria(study: Results) -> Part:
    if not study.multilabel:
        return Part()
    rows = list(criterion_panels(study))
    scores = [study.compare(study.baseline, name).query("n > 0") for name in STANDARD]
    first = scores[0]
    columns = [first["dataset"].mask(first["dataset"].duplicated(), ""), first["method"]]
    columns += [aligned(_entries(table)) for table in scores]
    arrows = {False: "↓", True: "↑"}
    table = Section(
        "Mean ± standard error, with marks against the same baselines. Arrows point to better.",
        [
            "data",
            "method",
            *(f"{METRICS[n].title} {arrows[METRICS[n].higher_is_better]}" for n in STANDARD),
        ],
        [list(row) for row in zip(*columns, strict=True)],
        grouped=True,
    )
    return Part(
        [picture(row, HEADINGS["criteria"]) for row in rows], [table], key=key_picture(rows[0])
    )


def _entries(table: pd.DataFrame) -> list[str]:
    decimals = {n: decimals_for(rows["mean"], rows["se"]) for n, rows in table.groupby("dataset")}
    return [
        marked(mean_and_se(row.mean, row.se, decimals[row.dataset]), row.marker)
        for row in table.itertuples()
    ]


def picture(row: Sequence[Panel], subject: str) -> Picture:
    return _embedded(
        compose([row], with_key=False), ": ".join(filter(None, [subject, row[0].title]))
    )


def key_picture(panels: Sequence[Panel]) -> list[Picture]:
    """One key for all the panels, if they have any."""
    key = key_of_all(panels)
    return [_embedded(key_alone(key), f"Key: {', '.join(key)}")] if key else []


def _embedded(figure: PaperFigure, alt: str) -> Picture:
    width, height = figure.get_size_inches()
    return Picture(
        f"data:image/svg+xml;base64,{b64encode(figure.as_bytes('svg')).decode()}",
        alt,
        round(width * _PIXELS_PER_INCH),
        round(height * _PIXELS_PER_INCH),
    )
