"""``report`` and ``plot`` in Python: the page as text, and figures as matplotlib's."""

import logging
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from cscbench import __version__
from cscbench.analysis import curves
from cscbench.analysis.comparison import compare_cells
from cscbench.analysis.paired import DEFAULT_TEST
from cscbench.analysis.plain_constants import plain_constants
from cscbench.analysis.series import Series
from cscbench.api.checks import checks
from cscbench.api.results import chosen_cells, open_beside, read_confusions, segments, store_of
from cscbench.data import catalog
from cscbench.errors import InputError, unknown_name
from cscbench.experiment import INCUMBENT, POLICY
from cscbench.methods.registry import ENTRIES
from cscbench.option_types import as_list
from cscbench.options import DEFAULT_STORE
from cscbench.report.bibliography import bibliography
from cscbench.report.html.page import page
from cscbench.report.plots.kinds import CURVES, curve_figure, figure_of
from cscbench.report.plots.paper import PaperFigure
from cscbench.report.plots.regions import regions_figure
from cscbench.report.results import Results
from cscbench.store.runs import read_runs

log = logging.getLogger("cscbench")


def report_page(
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    *,
    baseline: str | None = None,
    test: str = DEFAULT_TEST,
    alpha: float = 0.05,
    volume: int | None = None,
    by: Any = None,
    **filters: Any,
) -> str:
    """The HTML that ``cscbench report`` writes. The filters are those of ``compare``."""
    if volume is not None and volume < 1:
        raise InputError(f"--volume is a number of cases, so at least 1, not {volume}.")
    results = replace(_results(store, baseline, None, test, alpha, by, filters), volume=volume)
    methods = {entry.name: (entry.description, entry.paper) for entry in reversed(ENTRIES)}
    methods[POLICY] = "today's decisions, from a column of the data", ""
    methods[INCUMBENT] = "an existing score, calibrated and turned into decisions", ""
    runs = read_runs(path, results.cells) if (path := store_of(store)) else []
    credits = {source: entry.credit for source, entry in _catalog_entries(results.cells).items()}
    return page(results, runs, methods, credits)


def plot(
    kind: str,
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    *,
    baseline: str | None = None,
    metric: str | None = None,
    test: str = DEFAULT_TEST,
    alpha: float = 0.05,
    columns: int | None = None,
    along: str | None = None,
    nemenyi: bool = False,
    by: Any = None,
    **filters: Any,
) -> PaperFigure:
    """A figure of stored results, as ``cscbench plot`` draws it. Write it with ``savefig``."""
    if kind in CURVES:
        return curve_figure(curve(kind, store, metric=metric, along=along, **filters), columns)
    results = replace(_results(store, baseline, metric, test, alpha, by, filters), nemenyi=nemenyi)
    figure = figure_of(kind, results, columns)
    for ranking in results.rankings if kind in ("ranks", "wins") else ():
        if ranking.baselines:
            message = "The ranks include the baselines %s. To leave them out, use --only."
            log.warning(message, ", ".join(ranking.baselines))
    return figure


def curve(
    kind: str,
    store: str | Path | pd.DataFrame = DEFAULT_STORE,
    *,
    metric: str | None = None,
    along: str | None = None,
    **filters: Any,
) -> pd.DataFrame:
    """The points of a curve, as ``cscbench plot KIND --out FILE.csv`` writes them.

    The kinds are ``parameter``, ``validation``, ``learning``, ``asymmetry`` and ``imbalance``.
    ``along`` names the parameter, if several vary.
    """
    if kind not in CURVES:
        raise unknown_name("kind of curve", kind, CURVES)
    chosen = chosen_cells(store, None, metric, **filters)
    rows = curves.finished(compare_cells(chosen, metric=metric))
    with open_beside(chosen) as (cells, outputs):
        if kind == "validation":
            return curves.along_validation(rows, cells, outputs, along)
        if kind in ("parameter", "learning"):
            return curves.along_parameter(
                rows, cells, "train_size" if kind == "learning" else along
            )
        across = curves.along_asymmetry if kind == "asymmetry" else curves.along_imbalance
        return across(rows, cells, outputs)


def cite(store: str | Path | pd.DataFrame = DEFAULT_STORE, **filters: Any) -> str:
    """The BibTeX that ``cscbench cite`` writes. The filters are those of ``compare``."""
    cells = chosen_cells(store, **filters)
    cells = cells[cells["status"] == "ok"]
    return bibliography(cells, _catalog_entries(cells), __version__)


def plot_regions(features: Any = (), **options: Any) -> PaperFigure:
    """Fit methods and their twins on two features, and draw what they predict where.

    The options are those of ``run``::

        cscbench.plot_regions(algo="abod", cost="bird-flu").savefig("regions.pdf")
    """
    # Imported here, so that the other figures load no learner.
    from cscbench.api.regions import decision_regions
    from cscbench.experiment.experiment_file import load_experiment

    return regions_figure(decision_regions(load_experiment(None, options), as_list(features or ())))


def _results(
    store: str | Path | pd.DataFrame,
    baseline: str | None,
    metric: str | None,
    test: str,
    alpha: float,
    by: Any,
    filters: dict[str, Any],
) -> Results:
    cells = chosen_cells(store, baseline, metric, **filters)
    cost_blind = {entry.name: entry.cost_blind for entry in ENTRIES}
    confusions = cache(partial(read_confusions, cells))
    plain = cache(partial(_plain_constants, cells))
    found = cache(partial(checks, cells)) if store_of(cells) else None
    parts = cache(partial(segments, cells, by, baseline=baseline, alpha=alpha))
    return Results(
        cells, confusions, cost_blind, baseline, metric, test, alpha, plain, parts, found
    )


def _plain_constants(cells: pd.DataFrame) -> dict[tuple[str, ...], Series]:
    if store_of(cells) is None:
        return {}
    with open_beside(cells) as (stored, outputs):
        return plain_constants(stored, outputs)


def _catalog_entries(cells: pd.DataFrame) -> dict[str, catalog.Entry]:
    """By the source, which is a name and any flags: a user's own glass.csv gets no credit."""
    known = catalog.entries()
    names = {source: source.split(" --")[0].lower() for source in cells["source"].unique()}
    return {source: known[name] for source, name in names.items() if name in known}
