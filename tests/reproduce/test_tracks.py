"""Tracks, from an experiment file to the page, and a new method's place in them."""

import json
import shutil
from pathlib import Path

import pytest

import cscbench
from cscbench.errors import InputError
from cscbench.learners.families import Family
from cscbench.reproduce.boards import boards_of
from cscbench.reproduce.catalog import shipped_experiments
from cscbench.reproduce.scores import Scores
from cscbench.reproduce.study_file import read_study

pytestmark = pytest.mark.slow

BOARD = """\
description: A small board
options: {algo: [constant, plain, abod], learner: naive-bayes, tune: false}
tracks:
  small:
    title: Small sets
    runs:
      - {data: [iris, wine], cost: zero-one, repeats: 4}
      - {data: [iris, wine], cost: zero-one, repeats: 4, algo: ft, learner: cart}
    parts: {flowers: iris}
  contest:
    title: A contest
    runs:
      - {data: contest.csv, target: class, fold-column: part, cost: heart, repeats: 3}
      - {data: credit-g, cost: german-credit, repeats: 2, algo: [constant, abod],
         capacity: {bad: 0.1}}
    sets:
      contest: {unit: gain, times: -120, record: "-40", unconfirmed: it is made up}
      credit-g: {unranked: it has a capacity}
"""


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr("cscbench.reproduce.folder.time_figure", lambda board: b"<svg/>")
    data = shipped_experiments()["leaderboard"].with_name("contest-synthetic.csv")
    shutil.copy(data, tmp_path / "contest.csv")
    (tmp_path / "board.yaml").write_text(BOARD, encoding="utf-8")
    return tmp_path / "board.yaml"


def page():
    return " ".join(Path("out/board.md").read_text("utf-8").split())


def test_the_page_and_compare_follow_from_the_scores_alone(reproduce, board):
    reproduce(board, "--out", "out", "--repeats", 2, "--data", "contest")
    assert "Provisional" in page()
    assert "Only the first splits of contest are run" in page()
    assert "Not run: iris and wine" in page()

    assert reproduce(board, "--out", "out").exit_code == 0
    assert "Provisional" not in page()
    assert "plain/naive-bayes = abod/naive-bayes" in page()  # under 0/1 costs
    assert "Left out of the ranking: credit-g, since it has a capacity." in page()
    assert "| published record | -40 (unconfirmed) |" in page()
    assert "[board](board.md) | Small sets | no single winner" in Path("out/README.md").read_text()
    assert {v["kind"] for v in json.loads(Path("out/summary.json").read_text())} == {"track"}
    written = page()
    assert reproduce(board, "--out", "out", "--no-fit").exit_code == 0
    assert page() == written

    shutil.copy(board, "out")
    shutil.copy("contest.csv", "out")
    blocks, rows = (
        cscbench.compare(store, data="contest", baseline="constant").dropna(subset="p")
        for store in ("out/board.csv", "results/runs.sqlite")
    )
    assert (set(blocks["paired_over"]), set(rows["paired_over"])) == ({"blocks"}, {"rows"})
    assert list(blocks["diff"]) == pytest.approx(list(rows["diff"]), rel=1e-5)
    assert list(blocks["high"] - blocks["low"]) == pytest.approx(
        list(rows["high"] - rows["low"]), rel=0.3
    )
    cost = rows.set_index("algo")["mean"]["abod"]
    assert f"| abod/naive-bayes | {-120 * cost:.2f} " in page()

    gaps = cscbench.compare(data="iris,wine", metric="pooled-gap").query("algo == 'ft'")["mean"]
    small, _ = boards_of(read_study(board), Scores.read(Path("out/board.csv")))
    assert small.standings.table["gap"]["ft/cart"] == pytest.approx(gaps.mean(), rel=1e-5)


def test_a_new_method_is_trained_once_and_ranked(reproduce, board, trained):
    reproduce(board, "--out", "out", "--store", "first.sqlite")
    before = {file: file.read_bytes() for file in Path("out").iterdir()}
    trained.clear()
    result = reproduce(board, "--out", "out", "--algo", "csovo", "--learner", "cart")
    assert result.exit_code == 0
    wanted = {"iris": 4, "wine": 4, "contest": 3}  # csovo cannot take a capacity
    assert sorted(trained) == sorted((name, k) for name, n in wanted.items() for k in range(n))
    assert "Provisional" not in result.stdout
    assert result.stdout.count("  your csovo/cart  ") == 2
    assert before == {file: file.read_bytes() for file in Path("out").iterdir()}
    table = cscbench.compare(data="contest", baseline="constant")
    assert len(table) == 4
    notes = " ".join(cscbench.render(table).split())
    assert notes.count("copied from") == 1
    assert "constant, plain and abod: copied from" in notes
    assert "No mark: one test set is tested over its rows, which a CSV file or a copied" in notes
    assert "Nothing was trained on 'credit-g'" in result.stderr
    reasons = cscbench.sensitivity().not_rescored.set_index("dataset")["reason"]
    assert reasons["iris"].startswith("only one method has predictions")
    assert reasons["credit-g"].endswith("a copied score")

    trained.clear()
    result = reproduce(
        board, "--out", "out", "--algo", "ft", "--learner", "cart", "--data", "small"
    )
    assert trained == []
    assert "ft/cart = your ft/cart" in result.stdout
    assert "A contest" not in result.stdout
    assert "another --store" in reproduce(board, "--out", "fresh").stderr


def test_an_entry_that_lacks_its_extra_is_ranked_and_stored(reproduce, board, monkeypatch):
    reproduce(board, "--out", "out", "--data", "iris", "--store", "first.sqlite")
    wanted = cscbench.compare("first.sqlite").set_index("algo")["mean"]["ft"]
    lacking = property(lambda family: "install it." if family.name == "cart" else None)
    monkeypatch.setattr(Family, "unavailable", lacking)
    arguments = board, "--out", "out", "--algo", "ovo", "--data", "iris"
    assert "  ft/cart  " in reproduce(*arguments).stdout
    assert cscbench.compare().set_index("algo")["mean"]["ft"] == pytest.approx(wanted)

    board.write_text(BOARD.replace("learner: cart", "learner: cart, param: {max_depth: 1}"))
    said = " ".join(reproduce(*arguments).stderr.split())
    assert "cannot check the score of ft on iris under zero-one. cart: install it." in said


def test_a_method_that_fails_is_named_and_not_ranked(reproduce, board, monkeypatch):
    reproduce(board, "--out", "out", "--data", "small")
    monkeypatch.setattr(cscbench.CSOVO, "_fit", lambda *args: 1 / 0)
    arguments = "--algo", "csovo", "--learner", "cart", "--data", "iris", "--repeats", 2
    result = reproduce(board, "--out", "out", *arguments)
    assert result.exit_code == 1
    assert "for lack of scores on iris: your csovo/cart" in result.stdout


def test_the_figure_names_its_points_and_replaces_no_other_file(reproduce, board, monkeypatch):
    Path("out").mkdir()
    Path("out/board-small.svg").write_text("mine")
    assert "board-small.svg exists" in reproduce(board, "--out", "out").stderr
    reproduce(board, "--out", "other", "--data", "iris")
    from cscbench.reproduce.track_figure import time_figure

    small, _ = boards_of(read_study(board), Scores.read(Path("other/board.csv")))
    assert b">ft/cart<" in time_figure(small)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("  small:", "  ../small:", 5, "Rename '../small'"),
        ("[constant, plain, abod]", "[plain, abod]", 5, "needs constant on iris"),
        ("4, algo: ft", "4, seed: 1, algo: ft", 5, "splits iris in several ways"),
        ("zero-one, repeats: 4, algo", "random, repeats: 4, algo", 5, "several costs"),
        ("flowers: iris", "flowers: irsi", 9, "Did you mean 'iris'?"),
        ("      credit-g:", "      credit:", 18, "Did you mean 'credit-g'?"),
        (" times: -120,", "", 17, "'times:' is missing"),
        ("    title: Small sets", "    titel: Small sets", 5, "Did you mean 'title'?"),
    ],
)
def test_a_mistake_is_named_with_its_line(board, old, new, line, message):
    board.write_text(BOARD.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError) as caught:
        read_study(board)
    assert message in str(caught.value)
    assert f"board.yaml, line {line}:" in str(caught.value)
