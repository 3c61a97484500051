"""Per-split scores as a small CSV file, from which pages are drawn and runs resume."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from cscbench.analysis.metrics import METRICS, RELATIVE, column_of
from cscbench.analysis.row_scores import ORACLE_ROWS
from cscbench.arrays import Floats
from cscbench.costs.criteria import POOLED, STANDARD
from cscbench.data.text import read_text
from cscbench.errors import InputError
from cscbench.experiment.cell import Outcome
from cscbench.reproduce.study import MethodKey, Run, Study

KEY_LENGTH = 10
ORACLE = "oracle_cost"  # on the rows of `constant`, where savings or gaps are wanted

_IDENTITY = ["dataset", "cost", "algo", "learner", "split"]
_ALWAYS = ["test_cost", "error", "fit_seconds"]
_OPTIONAL = [n for n in dict.fromkeys([*STANDARD, *METRICS]) if column_of(n) == n != "error"]
_OPTIONAL = [name for name in _OPTIONAL if name not in RELATIVE]
_OPTIONAL += [*map(column_of, ("expected-cost", *POOLED)), ORACLE]
_LAST = ["params", "key"]
_BLOCKS = {"cost": "blocks", ORACLE_ROWS: "oracle_blocks"}  # and their columns


@dataclass(frozen=True)
class Score:
    values: Mapping[str, float]
    params: str  # the fixed and the chosen ones
    key: str  # the start of the cell's key, a hash of all that can change its score
    # On one test set, the costs of fixed blocks of its rows, which a test takes in their place.
    blocks: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    @classmethod
    def of_cell(
        cls, key: str, outcome: Outcome, oracle: float | None, blocks: Mapping[str, Floats]
    ) -> "Score":
        """Rounded as in the file, so that a run and a redraw give the same page."""
        values = {name: getattr(outcome, name) for name in _ALWAYS}
        values |= {name: value for name, value in outcome.metrics.items() if name in _OPTIONAL}
        values |= {} if oracle is None else {ORACLE: oracle}
        return cls(
            {name: float(_text(name, value)) for name, value in values.items()},
            " ".join(f"{name}={value}" for name, value in outcome.params.items()),
            key[:KEY_LENGTH],
            {name: _numbers(_joined(costs)) for name, costs in blocks.items()},
        )


@dataclass
class Scores:
    """For each data set and method, the scores by split. See ``as_cells`` for a frame."""

    series: dict[tuple[str, MethodKey], dict[int, Score]] = field(default_factory=dict)

    def n_splits(self, run: Run) -> int:
        """How many the run has when it is complete."""
        if not run.has_given_folds:
            return run.n_splits
        known = (splits for (name, _), splits in self.series.items() if name == run.dataset)
        return 1 + max((max(splits, default=0) for splits in known), default=0)

    def as_csv(self, study: Study) -> str:
        """Series that the study no longer declares are kept, at the end."""
        scores = [score for splits in self.series.values() for score in splits.values()]
        blocks = [name for name in _BLOCKS if any(name in score.blocks for score in scores)]
        present = {name for score in scores for name in score.values}
        measures = [*_ALWAYS, *(name for name in _OPTIONAL if name in present)]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow([*_IDENTITY, *measures, *_LAST, *map(_BLOCKS.get, blocks)])
        for dataset, method in {**study.run_of, **self.series}:
            for split, score in sorted(self.series.get((dataset, method), {}).items()):
                values = [_text(n, score.values[n]) if n in score.values else "" for n in measures]
                values += [score.params, score.key]
                values += [_joined(score.blocks.get(name, ())) for name in blocks]
                writer.writerow([dataset, *method, split, *values])
        return text.getvalue()

    @classmethod
    def read(cls, path: Path) -> "Scores":
        """The scores in a file; none, if there is no such file."""
        scores = cls()
        if not path.exists():
            return scores
        rows = csv.DictReader(io.StringIO(read_text(path), newline=""))
        try:
            header = rows.fieldnames or ()
            if missing := [name for name in _IDENTITY + _ALWAYS + _LAST if name not in header]:
                raise ValueError(f"there is no column {missing[0]!r}")
            n_blocks: dict[tuple[str, str], int] = {}
            for row in rows:
                scores._add_row(row, n_blocks)
        except (ValueError, csv.Error) as error:
            raise InputError(
                f"{path}, line {max(rows.line_num, 1)}: {error}. This is not a file of scores as "
                "cscbench reproduce writes it. Restore it, or move it away."
            ) from None
        return scores

    def _add_row(self, row: Mapping[Any, Any], n_blocks: dict[tuple[str, str], int]) -> None:
        if None in row or None in row.values():
            raise ValueError("the line and the header have different numbers of fields")
        measured = [*_ALWAYS, *(name for name in _OPTIONAL if row.get(name))]
        values = {name: float(row[name]) for name in measured}
        blocks = {
            name: _numbers(row[column]) for name, column in _BLOCKS.items() if row.get(column)
        }
        numbers = chain(values.values(), *blocks.values())
        if not all(map(math.isfinite, numbers)) or not row["split"].isdecimal():
            raise ValueError("a score or the split's number is not a usable number")
        method = MethodKey(row["cost"], row["algo"], row["learner"])
        splits = self.series.setdefault((row["dataset"], method), {})
        if int(row["split"]) in splits:
            raise ValueError("this split has a score on an earlier line too")
        for costs in blocks.values():
            if len(costs) != n_blocks.setdefault((row["dataset"], row["cost"]), len(costs)):
                raise ValueError("the number of blocks is not that of the earlier lines")
        splits[int(row["split"])] = Score(values, row["params"], row["key"], blocks)


def _joined(blocks: Iterable[float]) -> str:
    return " ".join(f"{cost:z.6g}" for cost in blocks)


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(" ")))


def _text(measure: str, value: float) -> str:
    return f"{value:.3g}" if measure == "fit_seconds" else f"{value:.7g}"
