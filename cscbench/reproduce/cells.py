"""A study's scores as ordinary cells: the frame that ``export`` gives of a store."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cscbench.analysis.relative import relative
from cscbench.analysis.row_scores import RowScores
from cscbench.costs.criteria import STANDARD
from cscbench.data import catalog
from cscbench.reproduce.scores import ORACLE, Score, Scores
from cscbench.reproduce.study import MethodKey, Run, Study

_FIRST = ["dataset", "cost", "algo", "learner", "split", "status", "test_cost", "error"]


def as_cells(study: Study, scores: Scores) -> pd.DataFrame:
    """Scores that the study does not declare are left out."""
    rows = [row for run in study.runs for row in _rows(run, scores)]
    cells = pd.DataFrame(rows, columns=None if rows else _FIRST)
    if ORACLE in cells:
        constants = cells.dropna(subset=ORACLE).drop_duplicates("split_key").set_index("split_key")
        constant, oracle = (cells["split_key"].map(constants[n]) for n in ("test_cost", ORACLE))
        found = relative(cells["test_cost"], constant, oracle)
        cells = cells.assign(**found, constant_cost=constant, oracle_cost=oracle)
    return cells


def _rows(run: Run, scores: Scores) -> Iterator[dict[str, Any]]:
    protocol, n_splits = run.experiment.protocol, scores.n_splits(run)
    # A file of scores has no sizes, and a test needs only their ratio.
    share = protocol.test_share or 1 / max(n_splits, 2)
    label, splitting = protocol.label, run.splitting
    entry = catalog.entries().get(run.dataset)
    for cost, contender in run.contenders:
        method = contender.entry
        shared = {
            "variant": contender.variant,
            "protocol": label,
            "seed": protocol.seed,
            "message": "",
            "n_train": 1 - share,
            "n_test": share,
            "twin": method.twin,
            "learner_setup": contender.learner,
            "judged_on_error": method.judged_on_error,
            "headline": cost if cost in STANDARD else "cost",
            "cost_note": "",
            "synthetic": entry is not None and entry.synthetic,
            "label": contender.label,
            "predicts": method.cautious or "",
        }
        series = scores.series.get((run.dataset, MethodKey.of(cost, contender)), {})
        for split, score in sorted(series.items()):
            if split < n_splits:
                place = [run.dataset, cost, method.name, contender.learner, split, "ok"]
                yield {
                    **dict(zip(_FIRST, place, strict=False)),
                    **score.values,
                    **shared,
                    "trial": f"{run.dataset} {cost} {label} {split}",
                    "split_key": f"{run.dataset} {cost} {splitting} {split}",
                    "row_scores": _row_scores(score),
                }


def _row_scores(score: Score) -> RowScores | None:
    if "cost" not in score.blocks:
        return None
    values = {name: np.array(costs) for name, costs in score.blocks.items()}
    return RowScores(values, np.arange(len(values["cost"])), "blocks")
