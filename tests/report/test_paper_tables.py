"""The tables for a paper, on made-up scores, and the page that leads to a PDF."""

import io
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import yaml

import cscbench
from cscbench.analysis.ranking import with_nemenyi
from cscbench.methods.registry import ENTRIES
from cscbench.report.bibliography import references
from tests import tutorials
from tests.report.stores import AWKWARD, crowd
from tests.support import cli, made_up_cells

pytestmark = pytest.mark.slow

SCORES = {
    "a": {"mine": [1, 2, 3.1], "osr": [11, 12, 13], "ft": [0.5, 2.5, 3.2]},
    "b": {"mine": [300, 310, 320], "osr": [100, 111, 120], "ft": [400, 411, 420]},
}


def cells_of(scores):
    series = (
        made_up_cells(m, one, dataset=d) for d, own in scores.items() for m, one in own.items()
    )
    return pd.concat(series, ignore_index=True)


def table(layout="paper", cells=None, **options):
    digits = options.pop("digits", None)
    compared = cscbench.compare(cells_of(SCORES) if cells is None else cells, **options)
    [found] = json.loads(cscbench.render(compared, "json", layout, digits=digits))["tables"]
    return found


def test_a_hand_worked_table_is_read_from_our_side():
    found = table(ours="mine", only="ft,mine,osr", digits=1)
    assert found["headers"] == ["data", "ft", "mine", "osr"]
    assert found["rows"] == [
        ["a", "2.1 ± 0.8 ≈", "2.0 ± 0.6", "12.0 ± 0.6 ○"],
        ["b", "410.3 ± 5.8 ○", "310.0 ± 5.8", "110.3 ± 5.8 ×"],
        ["win/tie/loss", "1/1/0", "", "1/0/1"],
        ["mean rank", "2.50", "1.50", "2.00"],
    ]
    assert found["best"] == [[0, 2], [1, 3]]


def test_the_slide_has_the_markers_alone_and_a_baseline_keeps_its_side():
    assert table("slide", baseline="mine")["rows"] == [
        *[["a", "×", "≈"], ["b", "○", "×"]],
        *[["baseline", "mine", "mine"], ["win/tie/loss", "1/0/1", "0/1/1"]],
    ]


def test_every_format_has_the_same_table():
    compared = cscbench.compare(cells_of(SCORES), ours="mine")
    csv = pd.read_csv(io.StringIO(cscbench.render(compared, "csv", "paper")), keep_default_na=False)
    assert csv.to_numpy().tolist() == table(ours="mine")["rows"]
    assert "**110.3 ± 5.8 ×**" in cscbench.render(compared, "markdown", "paper")
    assert "*110.3 ± 5.8 ×" in cscbench.render(compared, "table", "paper")
    assert "mine vs osr: win/tie/loss 1/0/1" in cscbench.render(compared)


@pytest.mark.parametrize(
    ("more", "ranks", "left_out"),
    [
        ({"mine": [0, 0.1], "osr": [5, 6, 7], "ft": [7, 8, 9]}, ["1.33", "2.00", "2.67"], None),
        ({"mine": [1, 2, 3], "osr": [5, 6, 7]}, ["1.33", "1.67", ""], "ft"),
    ],
)
def test_the_mean_ranks_are_those_of_the_ranking(more, ranks, left_out):
    cells = cells_of(SCORES | {"c": more})
    found, [ranking] = table(cells=cells), cscbench.rank(cells)
    assert found["rows"][-1] == ["mean rank", *ranks]
    assert sorted(filter(None, ranks)) == [f"{rank:.2f}" for rank in ranking.mean_ranks]
    assert (f"The ranks leave out {left_out}." in found["notes"]) == bool(left_out)


def test_fewer_splits_win_no_bold():
    scores = SCORES | {"c": {"mine": [0, 0.1], "osr": [5, 6, 7], "ft": [7, 8, 9]}}
    found = table(cells=cells_of(scores))
    assert [2, 2] in found["best"]
    assert "mine has only 2 of the splits on c." in found["notes"]


def test_a_paper_names_learners_that_differ_and_prints_no_warning():
    cells = cells_of(SCORES).assign(warning="Too few rows", message="Try --flag")
    cells["learner"] = cells["learner"].mask(cells["algo"] == "ft", "forest")
    cells["learner"] = cells["learner"].mask(cells["algo"] == "mine", "none")
    found = table(cells=cells, baseline="mine")
    assert ["learner", "its own", "svm", "forest"] in found["rows"]
    assert not re.search("few rows|--flag", " ".join(found["notes"]))


def test_only_another_test_counts_the_marks_that_survive_the_default():
    cells = cells_of(SCORES)
    assert "survive" not in cscbench.render(cscbench.compare(cells, ours="mine"))
    assert "3 of 3" in cscbench.render(cscbench.compare(cells, ours="mine", test="paired-t"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ours": "mine", "baseline": "osr"}, "Keep one"),
        ({"ours": "mine", "only": "osr,ft"}, "--only leaves out"),
        ({"only": "mine", "algo": "osr"}, "Keep one"),
        ({"only": "mien"}, "Did you mean 'mine'"),
    ],
)
def test_choices_that_clash_are_refused(options, message):
    with pytest.raises(cscbench.InputError, match=message):
        cscbench.compare(cells_of(SCORES), **options)


def test_nemenyis_groups_are_those_within_the_critical_difference():
    [ranking] = cscbench.rank(cells_of({f"d{k}": SCORES["b"] for k in range(6)}))
    found = with_nemenyi(ranking)
    assert found.critical_difference == pytest.approx(2.343 * np.sqrt(12 / 36), abs=1e-3)
    assert found.groups == [["osr", "mine"], ["mine", "ft"]]


def compiled(folder, *command):
    if not shutil.which(command[0]) and not os.environ.get("CSCBENCH_REQUIRE_TOOLS"):
        pytest.skip(f"needs {command[0]}")
    subprocess.run(command, cwd=folder, capture_output=True, check=True, stdin=subprocess.DEVNULL)
    log = (folder / command[-1]).with_suffix(".log").read_text(errors="replace")
    return re.findall("Overfull.*|Float too large.*|.*undefined.*", log)


@pytest.mark.parametrize(
    ("n_methods", "n_sets", "is_one"),
    [(3, 5, True), (10, 20, True), (24, 3, False), (3, 90, False)],
)
def test_latex_fits_the_page(tmp_path, n_methods, n_sets, is_one):
    cells = pd.concat(crowd(n_methods, n_sets), ignore_index=True)
    cells["dataset"] = cells["dataset"].replace({f"toy {k}": n for k, n in enumerate(AWKWARD)})
    text = cscbench.render(cscbench.compare(cells, ours="ova"), "latex", "paper")
    assert (text.count(r"\begin{table}") == 1, text.count(r"\label{tab:")) == (is_one, 1)
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(preamble + text + r"\end{document}")
    assert compiled(tmp_path, "pdflatex", "-halt-on-error", "t.tex") == []


def test_every_method_with_a_paper_has_a_reference():
    cited = set().union(*references().values())
    assert [entry.name for entry in ENTRIES if entry.paper and entry.name not in cited] == []


def test_our_own_entry_says_what_the_citation_file_does(tmp_path):
    release = yaml.safe_load((tutorials.DOCS.parent / "CITATION.cff").read_text("utf-8"))
    options = {"data": "iris", "cost": "zero-one", "repeats": 1, "jobs": 1}
    text = cscbench.cite(cscbench.run(algo="constant", store=tmp_path / "s", **options))
    entry = re.sub("[{}]", "", text.partition("@misc{cscbench,")[2])
    assert dict(re.findall(r"(\w+) = (.*),", entry)) == {
        "author": release["authors"][0]["name"],
        "title": release["title"],
        "year": str(release["date-released"].year),
        "note": f"Version {cscbench.__version__}",
    }


def test_every_reference_compiles(tmp_path):
    (tmp_path / "r.bib").write_text("\n".join(references()))
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{r}"
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    assert [
        line for line in compiled(tmp_path, "latexmk", "-pdf", "t.tex") if "undef" in line
    ] == []
    assert (tmp_path / "t.bbl").read_text().count(r"\bibitem") == len(references())


@pytest.mark.full
@pytest.mark.parametrize("tune", [False, True])
def test_the_page_ends_in_a_pdf(workdir, tune):
    shutil.copytree(tutorials.EXAMPLES / "paper", ".", dirs_exist_ok=True)
    with (workdir / "study.yaml").open("a") as study:
        study.write("" if tune else "tune: false\n")
    found = tutorials.commands("paper.md", other="latexmk")
    assert len(found) + 1 <= 6
    tutorials.run_commands(found)
    assert compiled(workdir, "latexmk", "-pdf", "paper.tex") == []
    cited = re.findall(r"\\bibitem\{(.*)\}", (workdir / "paper.bbl").read_text())
    assert {"lin2014", "ting2002", "data-glass", "demsar2006"} <= {*cited}
    assert "huang2017" not in cited
    assert re.search(r"include the baselines\s[^.]*constant", cli("compare", "--ranking").stdout)
    assert "baselines" not in cli("compare", "--ranking", "--only", "near,constant").stdout
