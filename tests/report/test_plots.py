"""The figures show compare's numbers, keep labels apart, and keep users' text as text."""

from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import cscbench
from cscbench.api.publishing import plot, plot_regions
from cscbench.cli import main
from cscbench.report.plots.kinds import CURVES, KINDS, figure_of
from tests.report.stores import AWKWARD, COST, DATASETS, crowd, results_of
from tests.support import blobs, cli, made_up_cells, refusal, write_blobs
from tests.tutorials import blocks, commands, run_commands

pytestmark = pytest.mark.slow

OWN_RUNS = {"capacity", "budget", "importance", "segments"}  # these need other options
AWKWARD_KINDS = sorted(set(KINDS) - OWN_RUNS)


def svg_texts(svg):
    """Matplotlib draws a formula glyph by glyph, so only plain text arrives whole."""
    return [text.text or "" for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.full
def test_the_manuals_commands_run(workdir):
    run_commands(commands("report.md"), ["--repeats", "2", "--no-tune"])
    exec(blocks("report.md", "python")[0], {})
    written = {path.name for path in workdir.glob("*.*")}
    assert written == {
        "report.html",
        "tradeoff.pdf",
        "confusions.svg",
        "regions.png",
        "regions.pdf",
    }


def test_the_command_offers_every_kind():
    assert set(main.commands["plot"].commands) == {*KINDS, *CURVES, "regions"}


@pytest.mark.parametrize(("kind", "name"), [("capacity", "[red]"), ("importance", "$a$<b>")])
def test_awkward_actions_features_and_units_stay_text(kind, name, workdir):
    data = write_blobs("d.csv", AWKWARD[-2:], **{"$a$<b>": [k * k % 7 for k in range(40)]})
    spec = (
        "{kind: matrix, rows: truth, classes: ['[red]', $x$], unit: $u$, matrix: [[0, 1], [3, 0]]}"
    )
    (workdir / "c.yaml").write_text(spec)
    cli("run", "--algo", "abod", "--data", data, "--cost", "c.yaml", "--importance", "--repeats", 2)
    cli("plot", kind, "--out", "figure.svg")
    texts = "\n".join(svg_texts((workdir / "figure.svg").read_bytes()))
    assert name in texts
    assert "$u$" in texts
    assert_legible(plot(kind))


@pytest.mark.parametrize("kind", AWKWARD_KINDS)
def test_awkward_names_stay_text(kind, awkward_store, workdir):
    filters = {"criteria": [], "confusions": ["--data", DATASETS[1], "--algo", "abod"]}
    chosen = filters.get(kind, ["--cost", COST])
    with matplotlib.rc_context({"text.usetex": True}):
        cli("plot", kind, "--store", awkward_store, *chosen, "--out", "figure.svg")
    texts = "\n".join(svg_texts((workdir / "figure.svg").read_bytes()))
    expected = {"criteria": ["$y$<b>"], "ranks": ["<b>$x$"], "wins": ["<b>$x$"]}
    expected["confusions"] = [*(f"\n{name}\n" for name in AWKWARD), DATASETS[1]]
    assert [name for name in expected.get(kind, DATASETS) if name not in texts] == []


def test_awkward_names_stay_text_in_regions(workdir):
    names = [*AWKWARD, "_first", "$\\frac$"]
    X, y = blobs(len(names))
    table = pd.DataFrame(X, columns=["$a$", "<b>"]).assign(kind=np.array(names)[y])
    table.to_csv("$x$.csv", index=False)
    figure = plot_regions(algo="abod", cost="zero-one", data="$x$.csv", tune=False)
    figure.savefig("regions.svg")
    texts = svg_texts((workdir / "regions.svg").read_bytes())
    assert {*names, "$a$", "$x$; cost: zero-one", "plain: cost-blind"} <= set(texts)
    assert texts.index("plain: cost-blind") < texts.index("abod: cost-sensitive")


def test_formats_follow_the_name_and_repeat_exactly(awkward_store, workdir):
    command = "plot", "bars", "--store", awkward_store, "--cost", "f1"
    cli(*command)
    cli(*command, "--out", "again.pdf")
    cli(*command, "--out", "bars.PNG")
    pdf = (workdir / "bars.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Type3" not in pdf
    assert pdf == (workdir / "again.pdf").read_bytes()
    assert (workdir / "bars.PNG").read_bytes().startswith(b"\x89PNG")


def test_bars_and_whiskers_are_compares(awkward_store):
    [axes] = plot("bars", awkward_store, data=DATASETS[0]).axes
    rows = cscbench.compare(awkward_store, data=DATASETS[0]).query("n > 0")
    bars = sorted(axes.patches, key=lambda bar: bar.get_y())
    assert [bar.get_width() for bar in bars] == pytest.approx(list(rows["mean"]))
    lengths = [np.ptp(whisker[:, 0]) for whisker in axes.collections[0].get_segments()]
    assert lengths == pytest.approx(list(2 * rows["se"]))


def test_the_front_and_the_trace_join_the_right_points():
    soft = {"judged_on_error": True}
    results = results_of(
        made_up_cells("ovo", [50], error=0.1),
        made_up_cells("wap", [45], error=0.5),
        made_up_cells("soft-ft", [40], error=0.2, variant="alpha=1.0", **soft),
        made_up_cells("soft-ft", [10], error=0.4, variant="alpha=0.0", **soft),
        made_up_cells("soft-ft", [42], error=0.3, variant="alpha=0.5", **soft),
    )
    [axes] = figure_of("tradeoff", results).axes
    front, trace = (line.get_xydata().tolist() for line in axes.lines if len(line.get_xdata()) == 3)
    assert front == [[0.1, 50], [0.2, 40], [0.4, 10]]
    assert trace == [[0.4, 10], [0.3, 42], [0.2, 40]]


def test_the_front_of_a_score_runs_along_the_top():
    scores = {"br": (0.5, 0.6), "cc": (0.4, 0.7), "pcc": (0.8, 0.8)}
    series = (made_up_cells(a, [0], headline="f1", f1=f, error=e) for a, (f, e) in scores.items())
    [axes] = figure_of("tradeoff", results_of(*series)).axes
    assert {text.get_text() for text in axes.texts if text.get_weight() == "bold"} == {"br", "pcc"}


def test_a_constant_off_the_scale_is_still_told():
    far = made_up_cells("constant", [5000], error=0.9, dataset="toy 0")
    texts = svg_texts(figure_of("tradeoff", results_of(far, *crowd(5, 1)[1:])).as_bytes("svg"))
    assert "Off the scale: constant, 5k at 90%" in texts


def test_the_diagram_joins_the_rankings_groups():
    levels = {"csovo": 10, "osr": 10, "ovo": 50}
    noise = np.random.default_rng(0).normal(size=(9, 3, 2))
    results = results_of(
        *(
            made_up_cells(algo, level + noise[d, m], dataset=f"toy {d}")
            for d in range(9)
            for m, (algo, level) in enumerate(levels.items())
        )
    )
    [axes] = figure_of("ranks", results).axes
    [bar] = [line.get_xdata() for line in axes.lines if line.get_linewidth() > 2]
    ranks = results.rankings[0].mean_ranks
    assert [name for name in levels if bar[0] < ranks[name] < bar[1]] == ["csovo", "osr"]


def test_the_diagram_says_when_its_data_sets_are_too_few():
    cells = (
        made_up_cells(algo, [level, level + 1], dataset=f"toy {d}")
        for d in range(3)
        for algo, level in {"csovo": 1, "osr": 5, "ovo": 9}.items()
    )
    [axes] = figure_of("ranks", results_of(*cells)).axes
    assert "needs 7 data sets to find any difference" in " ".join(axes.get_xlabel().split())


def assert_legible(figure):
    figure.draw_without_rendering()
    unseen = {t for a in figure.axes for axis in (a.xaxis, a.yaxis) for t in beyond_limits(axis)}
    texts = [
        t for t in figure.findobj(Text) if t.get_visible() and t.get_text() and t not in unseen
    ]
    boxes = [(text.get_text(), text.get_window_extent().padded(-0.5)) for text in texts]
    assert [(a, b) for (a, box), (b, other) in combinations(boxes, 2) if box.overlaps(other)] == []
    corners = [(text, corner) for text, box in boxes for corner in box.get_points()]
    assert [text for text, corner in corners if not figure.bbox.contains(*corner)] == []


def beyond_limits(axis):
    low, high = sorted(axis.get_view_interval())
    shown = [t for t in axis.get_major_ticks() if low <= t.get_loc() <= high]
    return [text for tick in axis.majorTicks if tick not in shown for text in tick.findobj(Text)]


@pytest.mark.parametrize("kind", ["bars", "tradeoff", "time", "ranks"])
def test_no_text_collides_with_twenty_methods(kind):
    assert_legible(figure_of(kind, results_of(*crowd(20, 2))))


@pytest.mark.full
@pytest.mark.parametrize("kind", AWKWARD_KINDS)
def test_no_text_collides_in_any_kind(kind, awkward_store):
    assert_legible(plot(kind, awkward_store, algo="abod,soft-ft,ncc,credal-br"))


def test_long_names_give_way_to_numbers_and_a_list():
    series = [cells.assign(variant="max_depth=3; C=8.0") for cells in crowd(20, 1)[1:]]
    figure = figure_of("tradeoff", results_of(*series))
    assert {"1", "19", "1  plain (max_depth=3; C=8.0)"} <= set(svg_texts(figure.as_bytes("svg")))
    assert_legible(figure)


def test_methods_on_one_spot_all_get_a_label():
    same = [made_up_cells(f"method {n}", [0], error=0.0, fit_seconds=0.0) for n in range(12)]
    figure = figure_of("time", results_of(*same))
    assert len(figure.axes[0].texts) == 12
    assert_legible(figure)


def test_a_name_outside_the_font_is_noted_once(caplog):
    figure_of("bars", results_of(made_up_cells("ovo", [1], dataset="ሀሁሂ"))).as_bytes("pdf")
    assert caplog.text.count("font lacks letters") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bars", "--out", "bars.jpg"], "must end in .pdf, .svg or .png"),
        (["bars", "--columns", "0"], "at least 1"),
        (["bars", "--data", "glass"], "unknown data set 'glass'"),
        (["ranks", "--cost", "f1"], "needs two methods that have both finished two data sets"),
        (["confusions", "--cost", "f1"], "multiclass data"),
        (["criteria", "--cost", COST], "multilabel data"),
        (["caution", "--algo", "abod"], "a cautious method"),
    ],
)
def test_refusals(arguments, message, awkward_store, workdir):
    assert message in refusal("plot", *arguments, "--store", awkward_store)
    assert list(workdir.iterdir()) == []
