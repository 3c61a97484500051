"""The docs stay true to the product."""

import re
from pathlib import Path

import pytest
import yaml

import cscbench
from cscbench.costs.loading import load_cost
from cscbench.methods.registry import ENTRIES
from tests.tutorials import (
    DOCS,
    all_blocks,
    blocks,
    command_lines,
    commands,
    misquoted,
    run_commands,
    text_of,
)
from tools import reference

ROOT = DOCS.parent
GENERATED = [reference.FOLDER / name for name in reference.PAGES]
WRITTEN = [ROOT / "README.md", *sorted(set(DOCS.rglob("*.md")) - set(GENERATED))]
# The tests of these pages also check what their commands write.
TESTED_ELSEWHERE = {"your-data", "paper", "decisions", "uncertain-costs", "bacteria", "plugins"}
TESTED_ELSEWHERE |= {"models", "report", "production"}
RUN_HERE = [
    page
    for page in WRITTEN
    if page.stem not in TESTED_ELSEWHERE and (blocks(page, "sh") or blocks(page, "python"))
]


def by_name(page):
    return page.name


@pytest.mark.parametrize("page", GENERATED, ids=by_name)
def test_the_reference_is_the_codes(page):
    if page.name == "methods.md" and any(entry.unavailable for entry in ENTRIES):
        pytest.skip("this page needs every extra")
    assert text_of(page) == reference.text_of(page.name), "run: python -m tools.reference"


def test_every_flag_has_a_meaning():
    assert (
        re.findall(r"^\| `-.*` \| (?:\[.*\])? ?\|$", reference.text_of("commands.md"), re.M) == []
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", RUN_HERE, ids=by_name)
def test_the_examples_run(page, workdir):
    """In the page's order. A block that begins with a file's name in a comment is that file."""
    if page.stem == "deep":
        pytest.importorskip("torch")
    names, ran = {}, 0
    for language, block in all_blocks(page):
        if name := re.match(r"# (\S+\.yaml)\n", block):
            Path(name[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, names)
            ran += 1
        elif language == "sh" and not re.match("dask|umask", block):  # test_cluster.py has those
            found = [words for words in command_lines(block) if words[0] != "pip"]
            assert {words[0] for words in found} == {"cscbench"}
            run_commands([words[1:] for words in found], ["--repeats", "2", "--no-tune"])
            ran += 1
    assert ran


@pytest.mark.full
def test_the_readmes_table_is_what_its_commands_print(workdir):
    readme = ROOT / "README.md"
    assert misquoted(readme, run_commands(commands(readme, other="pip"))) == []


def test_the_cost_examples_load(tmp_path):
    kinds = []
    for example in blocks("costs.md", "yaml"):
        (tmp_path / "costs.yaml").write_text(example, encoding="utf-8")
        kinds.append(load_cost(tmp_path / "costs.yaml").kind)
    assert kinds == ["matrix", "matrix", "columns", "criterion", "criterion"]


@pytest.mark.parametrize("page", [*WRITTEN, ROOT / "CHANGELOG.md"], ids=by_name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_release_has_one_version():
    assert yaml.safe_load(text_of(ROOT / "CITATION.cff"))["version"] == cscbench.__version__
    assert f"## {cscbench.__version__}\n" in text_of(ROOT / "CHANGELOG.md")
