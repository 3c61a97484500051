"""The run in results/ is whole, belongs to today's experiment files, and is quoted rightly."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import cscbench
from cscbench.analysis.standings import beaten
from cscbench.experiment.plan import cells_of, plan
from cscbench.reproduce.boards import boards_of
from cscbench.reproduce.catalog import shipped_experiments
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study import MethodKey
from cscbench.reproduce.study_file import read_study

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
RESULTS, FOLLOW_UPS = ROOT / "results", ROOT / "results" / "follow-ups"
FILES = {
    RESULTS: list(shipped_experiments().values()),
    FOLLOW_UPS: sorted(FOLLOW_UPS.glob("*.yaml")),
}

each_experiment = pytest.mark.parametrize(
    ("folder", "file"),
    [pytest.param(folder, file, id=file.stem) for folder in FILES for file in FILES[folder]],
)


@pytest.mark.parametrize("folder", FILES, ids=lambda folder: folder.name)
def test_the_pages_follow_from_the_scores(reproduce, trained, tmp_path, folder):
    """After a change to a file or a layout, `make pages` draws them again."""
    (tmp_path / "out").mkdir()
    for file in FILES[folder]:
        shutil.copy(folder / f"{file.stem}.csv", tmp_path / "out")
    assert reproduce(*FILES[folder], "--no-fit", "--out", "out").exit_code == 0
    assert trained == []
    written = sorted((tmp_path / "out").iterdir())
    figures = {file.name for file in written if file.suffix == ".svg"}
    assert figures == {file.name for file in folder.glob("*.svg")}
    assert len(written) == 2 * len(FILES[folder]) + 2 + len(figures)
    for file in written:
        if file.name not in figures:  # whose bytes follow the version of Matplotlib
            assert file.read_text("utf-8") == (folder / file.name).read_text("utf-8"), file.name


@each_experiment
def test_the_scores_are_those_that_the_file_declares(folder, file):
    scores = Scores.read(folder / f"{file.stem}.csv")
    declared = {
        series: set(range(scores.n_splits(run))) for series, run in read_study(file).run_of.items()
    }
    assert {series: set(splits) for series, splits in scores.series.items()} == declared


@pytest.mark.full
@pytest.mark.usefixtures("mirror")
@each_experiment
def test_no_score_is_from_other_data_settings_or_revisions(folder, file):
    scores = Scores.read(folder / f"{file.stem}.csv")
    for run in read_study(file).runs:
        if run.unavailable:
            pytest.skip(run.unavailable)
        for cell in cells_of(plan(run.experiment)):
            series = run.dataset, MethodKey.of(cell.trial.problem.cost_name, cell.contender)
            assert cell.key.startswith(scores.series[series][cell.trial.split.index].key), series


def test_the_readme_counts_the_verdicts():
    claims = json.loads((RESULTS / "summary.json").read_text("utf-8"))
    counts = Counter(c["verdict"] for c in claims if c["kind"] == "paper")
    assert (
        f"Of {counts.total()} claims that the papers make, {counts['reproduced']} are "
        f"reproduced and {counts['not reproduced']} are not"
    ) in " ".join((ROOT / "README.md").read_text("utf-8").split())


def test_the_readme_quotes_the_leaderboard():
    study = read_study(shipped_experiments()["leaderboard"])
    boards = boards_of(study, Scores.read(RESULTS / "leaderboard.csv"))
    readme = (ROOT / "README.md").read_text("utf-8")
    for board in boards:
        assert board.is_whole
        gaps = board.standings.table["gap"]
        blind = [n for n in gaps.index if n != "constant" and board.entries[n].entry.cost_blind]
        rivals = (f"`{name}` {gaps[name]:.3f}" for name in (gaps.index[1], blind[0]))
        assert " | ".join([f"{gaps['auto']:.3f}", *rivals]) in readme
        assert board.standings.leaders[:2] == ["auto", gaps.index[1]]
        assert not any("auto" in beaten(contest) for contest in board.contests.values())


def test_compare_gives_the_leaderboards_gaps():
    table = cscbench.compare(RESULTS / "leaderboard.csv", cost="columns", metric="pooled-gap")
    gap = table.groupby("algo")["mean"].mean()["auto"]
    assert f"20 data sets is that of auto, {gap:.3f}" in (RESULTS / "leaderboard.md").read_text(
        "utf-8"
    )
