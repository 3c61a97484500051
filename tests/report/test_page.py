"""The page, as text and in a browser."""

import html
import os
import re
import shutil
from importlib.util import find_spec

import pytest

import cscbench
from cscbench.api.publishing import report_page
from cscbench.report.html.page import page
from cscbench.report.numbers import decimals_for, mean_and_se
from tests.report.stores import AWKWARD, COST, DATASETS, results_of
from tests.support import cli, made_up_cells, refusal, write_blobs

pytestmark = pytest.mark.slow

PHONE, DESKTOP = 360, 1280
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


@pytest.fixture(scope="module")
def written(awkward_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    assert cli("report", "--store", awkward_store, "--out", path).stdout == ""
    return path


@pytest.fixture(scope="module")
def opened(written):
    """The page in headless Chromium with every fold open, its complaints and its requests."""
    # Chrome first: Ubuntu's Chromium is a snap, which cannot read temporary files.
    chromium = shutil.which("google-chrome") or shutil.which("chromium")
    if not chromium or not find_spec("playwright"):
        assert not os.environ.get("CSCBENCH_REQUIRE_TOOLS"), "needs chromium and playwright"
        pytest.skip("needs chromium and playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab, complaints, requests = browser.new_page(offline=True), [], []
        tab.set_default_timeout(120_000)
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error.message))
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(written.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        yield tab, complaints, requests
        browser.close()


def each(tab, selector, expression):
    return tab.eval_on_selector_all(selector, f"all => all.map(e => {expression})")


def test_the_browser_has_no_complaint_and_fetches_nothing(opened, written):
    tab, complaints, requests = opened
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [written.as_uri()]
    assert set(each(tab, "img", "e.complete && e.naturalWidth > 0 && e.alt != ''")) == {True}
    assert set(each(tab, "a", "document.getElementById(e.hash.slice(1)) != null")) == {True}


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_it_is_readable_at_this_width(opened, width):
    tab, _, _ = opened
    tab.set_viewport_size({"width": width, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    assert min(each(tab, "p, li, td, th, pre", "parseFloat(getComputedStyle(e).fontSize)")) >= 12
    assert min(each(tab, "img", "e.clientWidth / e.getAttribute('width')")) >= 0.79
    assert tab.locator(".finding h2").first.evaluate("e => e.offsetTop") < 200


def test_awkward_names_stay_text(opened):
    tab, _, _ = opened
    assert set(each(tab, ".heat tbody th", "e.textContent")) == set(AWKWARD)
    assert set(DATASETS) <= set(each(tab, "summary", "e.textContent"))
    assert all(name in tab.title() for name in DATASETS)
    assert f"Cost: {COST}." in tab.inner_text("main")
    assert each(tab, "b:not(figcaption > b), script", "e.outerHTML") == []


def test_every_part_is_there(written):
    markup = written.read_text(encoding="utf-8")
    assert set(re.findall(r' id="([a-z]+)', markup)) == {
        *["scores", "bars", "tradeoff", "confusions", "time", "ranks", "criteria", "caution"],
        *["calibration", "unfinished", "protocol", "repeat", "citations"],
    }
    text = text_of(markup)
    assert "failed 6 <b>=1+1" in text
    assert "br is a multilabel method" in text
    assert "Domingos 1999; Elkan 2001" in text
    assert f"cscbench {cscbench.__version__}" in text


def test_the_numbers_are_compares(written, awkward_store):
    text = text_of(written.read_text(encoding="utf-8"))
    for _, rows in cscbench.compare(awkward_store).query("n > 0").groupby("dataset"):
        decimals = decimals_for(rows["mean"], rows["se"])
        for row in rows.fillna({"marker": ""}).itertuples():
            assert f"{mean_and_se(row.mean, row.se, decimals)} {row.marker}" in text


def test_a_matrix_with_gains_gets_no_percentage_even_if_the_means_are_positive(workdir):
    write_blobs("glass.csv", ["no", "yes"])
    (workdir / "gains.yaml").write_text(
        "kind: matrix\nrows: truth\nclasses: ['no', 'yes']\nmatrix: [[-1, 90], [200, 50]]"
    )
    cells = cscbench.run(
        algo="abod", cost="gains.yaml", data="glass.csv", repeats=4, tune=False, jobs=1
    )
    assert (cells["test_cost"] > 0).all()
    text = text_of(report_page())
    assert re.search(r"for everyone, it saves [\d.]+ per case \([^)]*\)(\.|, but)", text)
    assert "UCI" not in text  # the catalog's glass is another


def test_a_page_of_failures_alone():
    markup = page(results_of(made_up_cells("ovo", [None, None], message="<script>")))
    assert "No method finished." in markup
    assert "<script>" not in markup
    assert "<img" not in markup


def test_a_baseline_that_only_one_study_has():
    *_, study = results_of(
        made_up_cells("ovo", [1, 2], cost="a"),
        made_up_cells("ova", [1, 2], cost="b"),
        baseline="ovo",
    ).studies()
    assert study.comparisons["baseline"].isna().all()


def test_bad_input_writes_nothing(awkward_store, workdir):
    assert "there is no store here" in refusal("report")
    assert "unknown baseline" in refusal("report", "--store", awkward_store, "--baseline", "x")
    assert list(workdir.iterdir()) == []
