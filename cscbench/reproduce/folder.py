"""The folder that ``--out`` names: a page and a file of scores per study, and two indexes."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cscbench.data.text import read_text
from cscbench.errors import InputError, listed
from cscbench.report.text import as_json
from cscbench.reproduce import pages
from cscbench.reproduce.boards import boards_of
from cscbench.reproduce.catalog import shipped_experiments
from cscbench.reproduce.cells import as_cells
from cscbench.reproduce.entries import Entries
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import PAPER, Study, distinct
from cscbench.reproduce.study_file import read_study
from cscbench.reproduce.track_figure import time_figure
from cscbench.writing import write_file

log = logging.getLogger("cscbench")

INDEX, SUMMARY = "README.md", "summary.json"

# The first line of every page, by whether it is of a quick run.
_STAMPS = {
    False: "<!-- Written by `cscbench reproduce`. Edit the experiment files, not this page. -->",
    True: "<!-- Written by `cscbench reproduce --quick`. -->",
}


@dataclass(frozen=True)
class Folder:
    path: Path

    def check(self, study: Study) -> None:
        """Refuse to replace anything but the results of the same kind of run."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Give --out a folder.")
        if f"{study.name}.md".casefold() == INDEX.casefold():
            raise InputError(f"{study.path}: its page would replace the index. Rename the file.")
        for page in (self.path / INDEX, self.path / f"{study.name}.md"):
            stamp = next(iter(read_text(page).splitlines()), "") if page.exists() else None
            if stamp == _STAMPS[not study.is_quick]:
                kind = "full" if study.is_quick else "quick"
                raise InputError(f"{self.path} holds a {kind} run. Give --out another folder.")
            if stamp not in (None, _STAMPS[study.is_quick]):
                raise InputError(f"{page} is not a page of results. Give --out another folder.")
        if study.is_quick and self._scores_file(study).exists() and not page.exists():
            raise InputError(f"{self._scores_file(study)} exists. Give --out another folder.")
        for board in boards_of(study, Scores()):
            if (figure := self.path / pages.figure_name(board)).exists() and not page.exists():
                raise InputError(f"{figure} exists. Give --out another folder.")
        self._read_summary()
        strays = [series for series in self.read_scores(study).series if series not in study.run_of]
        if strays and not study.is_quick:
            names = listed(distinct(f"{method.algo} on {dataset}" for dataset, method in strays))
            message = "%s: no run declares %s, so those scores are kept and not shown."
            log.warning(message, self._scores_file(study), names)

    def has_scores(self, study: Study) -> bool:
        return self._scores_file(study).exists()

    def read_scores(self, study: Study) -> Scores:
        return Scores.read(self._scores_file(study))

    def write_scores(self, study: Study, scores: Scores) -> None:
        write_file(scores.as_csv(study).encode(), self._scores_file(study), "record")

    def write(self, study: Study, entries: Entries) -> None:
        """The indexes keep what they say of other studies."""
        stamp = _STAMPS[study.is_quick] + "\n\n"
        others = [entry for entry in self._read_summary() if entry["experiment"] != study.name]
        verdicts = sorted(others + pages.summary(study, entries), key=lambda e: e["experiment"])
        scored = (file.stem for file in self.path.glob("*.csv") if file.with_suffix(".md").exists())
        names = sorted({study.name, *scored})
        texts = {
            self.path / f"{study.name}.md": stamp + pages.as_page(study, entries),
            self.path / SUMMARY: as_json(verdicts),
            self.path / INDEX: stamp + pages.as_index(verdicts, names, study.is_quick),
        }
        self.write_scores(study, entries.scores)
        for path, text in texts.items():
            write_file(text.encode(), path, "record")
        for board in entries.boards:
            if board.standings:
                write_file(time_figure(board), self.path / pages.figure_name(board), "record")

    def _scores_file(self, study: Study) -> Path:
        return self.path / f"{study.name}.csv"

    def _read_summary(self) -> list[dict[str, str]]:
        path = self.path / SUMMARY
        if not path.exists():
            return []
        text = read_text(path)
        try:
            entries = json.loads(text)
            if isinstance(entries, list):
                keys = "experiment", "claim", "verdict", "kind"
                return [{key: str(({"kind": PAPER} | e)[key]) for key in keys} for e in entries]
        except (ValueError, TypeError, KeyError):
            pass
        raise InputError(
            f"{path} is not a list of verdicts. Move it, or give --out another folder."
        )


def read_score_file(path: Path) -> pd.DataFrame:
    """The cells in a file that ``reproduce`` wrote. Its experiment says how they came about."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of scores. Check the path.")
    beside = path.with_suffix(".yaml")
    file = beside if beside.is_file() else shipped_experiments().get(path.stem)
    if file is None:
        raise InputError(
            f"{path}: give the store of the run. If `cscbench reproduce` wrote this file, you can "
            f"also copy its experiment file to {beside}."
        )
    return as_cells(read_study(file), Scores.read(path))
