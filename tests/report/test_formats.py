"""What tables look like, and that users' text stays text."""

import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

import cscbench
from tests.support import made_up_cells

HOSTILE = ["<b>", "=1+1", "a_b&c%", "[red]", "$x$", "a|b", "\\input{x}", "\x1b[2J", "1e3"]


def table_of(*datasets):
    series = [
        made_up_cells(algo, costs, dataset=name)
        for name in datasets
        for algo, costs in (("ovo", [120, 131, 142]), ("csovo", [20, 30, 43]))
    ]
    return cscbench.compare(pd.concat(series, ignore_index=True))


def test_the_long_layout():
    assert cscbench.render(table_of("toy")) == (
        "Test cost (lower is better), mean ± standard error.\n"
        "Cost: random. Protocol: holdout.\n"
        "\n"
        "data    method    learner    n    cost             vs    error\n"
        "------  --------  ---------  ---  ---------------  ----  -------------\n"
        "toy     ovo       svm        3    131.00 ± 6.35          0.250 ± 0.000\n"
        "        csovo     svm        3     31.00 ± 6.66 ○  ovo   0.250 ± 0.000\n"
        "\n"
        "csovo vs ovo: win/tie/loss 1/0/0\n"
        "Against the baseline, by the corrected resampled t-test at 0.05:\n"
        "○ significantly better, ≈ no significant difference, × significantly worse.\n"
    )


def test_the_wide_layout_has_a_row_per_data_set():
    lines = cscbench.render(table_of("a", "b"), "markdown", "wide").splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "|" in line]
    assert cells[0] == ["data", "n", "ovo", "csovo"]
    assert cells[3] == ["b", "3", "131.00 ± 6.35", "31.00 ± 6.66 ○"]


def test_tiny_costs_keep_their_digits_and_synthetic_data_says_so():
    cells = made_up_cells("ovo", [1.2e-7, 1.4e-7], synthetic=True)
    text = cscbench.render(cscbench.compare(cells))
    assert "0.000000130 ± 0.000000010" in text
    assert "toy is synthetic data." in text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("table", ["<b>", "[red]", "\n [2J", "\n1e3 "]),
        ("markdown", ["&lt;b&gt;", r"a\_b&amp;c%", r"\[red\]", r"\$x\$", r"a\|b"]),
        ("latex", [r"a\_b\&c\%", "{[}red{]}", r"\$x\$", r"\textbackslash{}input\{x\}"]),
        ("csv", ["\n'=1+1,", "\n<b>,"]),
    ],
)
def test_names_stay_text(name, expected):
    text = cscbench.render(table_of(*HOSTILE), name)
    assert [piece for piece in expected if piece not in text] == []


def test_latex_is_ascii_with_booktabs_rules():
    text = cscbench.render(table_of("toy"), "latex")
    assert text.isascii()
    assert r"31.00 $\pm$ 6.66 $\bigcirc$" in text
    assert [text.count(f"\\{rule}\n") for rule in ("toprule", "midrule", "bottomrule")] == [1] * 3


@pytest.mark.parametrize("layout", ["long", "wide"])
def test_latex_compiles_and_fits_the_page(tmp_path, layout):
    if not shutil.which("pdflatex") and not os.environ.get("CSCBENCH_REQUIRE_TOOLS"):
        pytest.skip("needs pdflatex")
    series = [
        made_up_cells(f"method-{m}", [120 + m, 131, 142 + 2 * m], dataset=name)
        for name in HOSTILE
        for m in range(12)
    ]
    cells = pd.concat(series, ignore_index=True)
    extras = {"rankings": cscbench.rank(cells), "choices": cscbench.cheapest(cells, max_error=0.5)}
    table = cscbench.render(cscbench.compare(cells, baseline="best"), "latex", layout, **extras)
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(preamble + table + r"\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True)
    assert (tmp_path / "t.pdf").exists()
    log = (tmp_path / "t.log").read_text(errors="replace")
    assert re.findall("Overfull.*|Float too large.*", log) == []
